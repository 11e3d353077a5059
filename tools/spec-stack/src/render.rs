//! `MARKDOWN`: a stack in few enough words to keep in an agent's context.

use shared::text;

use crate::list::ungroup;
use crate::stack::Stack;

/// The most characters of a field. The plan is named, for whoever wants the rest.
const FIELD: usize = 240;
const RECENT_ITEM: usize = 48;

/// `text` cut to `most` characters, with no code span left open.
fn clip(text: &str, most: usize) -> String {
    let clipped = text::clip(text, most);
    if clipped.len() != text.len() && clipped.matches('`').count() % 2 == 1 {
        clipped + "`"
    } else {
        clipped
    }
}

/// `text` up to its first remark, for where there is little room.
fn gist(text: &str) -> &str {
    let marks = [" (", "（", " — ", " – ", " - ", "; ", "；", ". ", "。"];
    let end = marks.iter().filter_map(|mark| text.find(mark)).filter(|&at| at > 0).min();
    &text[..end.unwrap_or(text.len())]
}

/// A dependency without its description.
fn name(dependency: &str) -> &str {
    let gist = gist(dependency);
    gist.split_once(": ").or(gist.split_once('：')).map_or(gist, |(name, _)| name)
}

fn dependencies(stack: &Stack) -> Option<String> {
    let whole = stack.dependencies.join(", ");
    let short = || stack.dependencies.iter().map(|item| name(item)).collect::<Vec<_>>().join(", ");
    (!whole.is_empty()).then(|| if whole.chars().count() <= FIELD { whole } else { short() })
}

/// What a feature uses, in a few words.
pub fn summary(stack: &Stack) -> String {
    let [language, database] = [&stack.language, &stack.database]
        .map(|field| field.as_deref().map(|text| gist(ungroup(text, false).unwrap_or(text))));
    let names = stack.dependencies.iter().take(3).map(|item| name(item));
    let used = language.into_iter().chain(names).chain(database);
    used.map(|item| clip(item, RECENT_ITEM)).collect::<Vec<_>>().join(", ")
}

/// `recent` holds features and their summaries, the newest first.
pub fn markdown(stack: &Stack, plan: Option<&str>, recent: &[(String, String)]) -> String {
    let fields = [
        ("Language", stack.language.clone()),
        ("Dependencies", dependencies(stack)),
        ("Storage", stack.database.clone()),
        ("Testing", stack.testing.clone()),
        ("Platform", stack.platform.clone()),
        ("Project type", stack.project_type.clone()),
    ];
    let mut lines = vec!["## Technology".to_owned(), String::new()];
    lines.extend(plan.map(|plan| format!("- Plan: `{}`", text::one_line(plan))));
    lines.extend(
        fields
            .into_iter()
            .filter_map(|(label, value)| Some(format!("- {label}: {}", clip(&value?, FIELD)))),
    );
    if !recent.is_empty() {
        lines.extend(["", "Recent features:", ""].map(String::from));
        let line = |(id, uses): &(String, String)| {
            format!("- `{}`{}{uses}", text::one_line(id), if uses.is_empty() { "" } else { ": " })
        };
        lines.extend(recent.iter().map(line));
    }
    lines.join("\n")
}
