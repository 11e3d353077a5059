//! `--markdown`: the report for a pull request or a job summary. It holds no time and no absolute
//! path, so it changes only when the list does.

use base::text;
use documents::tasks::{List, Scope, Task};
use markdown::Place;

use crate::report::{self, Counts};
use crate::since::{self, Changed};

/// The most rows of tasks in one table, since a description has a limit too.
const MOST_ROWS: usize = 50;
/// Mermaid draws no more edges than this.
const MOST_EDGES: usize = 500;

/// The report on one list.
pub fn of_list(name: &str, list: &List, scope: &Scope, changed: Option<&Changed>) -> String {
    let counts = Counts::of(list.tasks().filter(|&task| scope.contains(task)));
    let phases = report::phases(list, scope);
    let parts =
        [title(name, counts), progress("Phase", &phases), particulars(list, scope, changed)];
    paragraphs(parts)
}

/// The report on many features, each with its counts, and with what [`of_feature`] gave.
pub fn of_features(features: &[(String, Counts)], sum: Counts, parts: Vec<String>) -> String {
    let name = text::count(features.len(), "feature");
    paragraphs([title(&name, sum), progress("Feature", features)].into_iter().chain(parts))
}

/// What there is to say of one feature among many, beyond its counts.
pub fn of_feature(name: &str, list: &List, changed: Option<&Changed>) -> String {
    match particulars(list, &Scope::default(), changed) {
        nothing if nothing.is_empty() => nothing,
        particulars => format!("#### {}\n\n{particulars}", plain(name)),
    }
}

fn paragraphs(parts: impl IntoIterator<Item = String>) -> String {
    parts.into_iter().filter(|part| !part.is_empty()).collect::<Vec<_>>().join("\n")
}

fn plain(words: &str) -> String {
    markdown::escape(words, Place::Report)
}

fn title(name: &str, counts: Counts) -> String {
    format!("### {}: {} of {} done\n", plain(name), counts.done, text::count(counts.total, "task"))
}

/// A table of `rows`, whose cells are Markdown already; nothing if there are none.
fn table(columns: [&str; 3], rows: impl IntoIterator<Item = [String; 3]>) -> String {
    let rows: String =
        rows.into_iter().map(|cells| format!("| {} |\n", cells.join(" | "))).collect();
    if rows.is_empty() {
        rows
    } else {
        format!("| {} |\n|---|---|---|\n{rows}", columns.join(" | "))
    }
}

fn progress(what: &str, parts: &[(String, Counts)]) -> String {
    let row = |(name, counts): &(String, Counts)| {
        [plain(name), format!("{}/{}", counts.done, counts.total), counts.bar(10)]
    };
    table([what, "Done", "Progress"], parts.iter().map(row))
}

/// The graph of phases, the tasks that have a state, and what has changed.
fn particulars(list: &List, scope: &Scope, changed: Option<&Changed>) -> String {
    let with_state = list.entries().filter(|&task| scope.contains(task)).filter_map(|task| {
        Some([words(task), task.state().name()?.to_owned(), plain(&report::why(task)?)])
    });
    let changes = changed.into_iter().flatten().flat_map(|(key, tasks)| {
        let row = |&task: &Task| {
            [
                words(task),
                since::caption(key).to_lowercase(),
                plain(&task.phase().unwrap_or_default()),
            ]
        };
        at_most(tasks.iter().map(row))
    });
    paragraphs([
        graph(list).unwrap_or_default(),
        table(["Task", "State", "Why"], at_most(with_state)),
        table(["Task", "Change", "Phase"], changes),
    ])
}

fn at_most(mut rows: impl Iterator<Item = [String; 3]>) -> Vec<[String; 3]> {
    let mut shown: Vec<_> = rows.by_ref().take(MOST_ROWS).collect();
    let more = rows.count();
    shown.extend((more > 0).then(|| [format!("and {more} more"), String::new(), String::new()]));
    shown
}

fn words(task: Task) -> String {
    let text = plain(&text::clip(&task.text(), 200));
    task.id().map_or(text.clone(), |id| format!("**{}** {text}", plain(id)))
}

/// The phases in Mermaid, if they say what they wait for.
fn graph(list: &List) -> Option<String> {
    let phases = list.phases();
    let order = list.phase_order(&phases)?;
    let mut lines = vec![];
    for (place, before) in order.iter().enumerate() {
        lines.extend(before.iter().map(|earlier| format!("  p{earlier} --> p{place}\n")));
    }
    if lines.len() > MOST_EDGES {
        return None;
    }
    let nodes = phases.iter().enumerate().map(|(place, phase)| {
        let counts = Counts::of(phase.tasks.iter().copied());
        let tick = if counts.is_complete() { " ✓" } else { "" };
        format!(
            "  p{place}[\"{}<br>{}/{}{tick}\"]\n",
            label(&phase.name),
            counts.done,
            counts.total
        )
    });
    Some(format!("```mermaid\nflowchart TD\n{}```\n", nodes.chain(lines).collect::<String>()))
}

/// `name` for Mermaid, which reads `#34;` as the character with that code.
fn label(name: &str) -> String {
    let safe = |c: char| match c.is_alphanumeric() || c == ' ' || !c.is_ascii() && !c.is_control() {
        true => c.to_string(),
        false => format!("#{};", u32::from(c)),
    };
    text::clip(name, 60).chars().map(safe).collect()
}
