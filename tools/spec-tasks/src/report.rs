//! Tasks and counts as JSON, and as text for people.

use base::{Record, json, record, text};
use documents::tasks::{List, Scope, Task};
use frame::key;

pub const ITEMS: &str = "ITEMS";
pub const NEXT: &str = "NEXT";
pub const PHASES: &str = "PHASES";

const BAR: usize = 20;

#[derive(Clone, Copy, Default)]
pub struct Counts {
    pub total: usize,
    pub done: usize,
    /// The open tasks that are not optional.
    pub outstanding: usize,
}

impl Counts {
    pub fn of<'a>(tasks: impl IntoIterator<Item = Task<'a>>) -> Self {
        tasks.into_iter().fold(Self::default(), |sum, task| {
            sum.plus(Self {
                total: 1,
                done: task.is_done().into(),
                outstanding: task.is_outstanding().into(),
            })
        })
    }

    pub fn plus(self, other: Self) -> Self {
        Self {
            total: self.total + other.total,
            done: self.done + other.done,
            outstanding: self.outstanding + other.outstanding,
        }
    }

    pub fn open(self) -> usize {
        self.total - self.done
    }

    pub fn is_complete(self) -> bool {
        self.total > 0 && self.outstanding == 0
    }

    /// Why the work is not done.
    pub fn failure_reason(self) -> String {
        match self.outstanding {
            0 => "a task list is missing or has no task".into(),
            open => format!("{open} of {} still open", text::count(self.total, "task")),
        }
    }

    /// `keys`, followed by the counts.
    pub fn after(self, mut keys: Record) -> Record {
        keys.extend(record! { "TASK_COUNT" => self.total, "DONE_COUNT" => self.done, "OPEN_COUNT" => self.open() });
        keys
    }

    /// A table row. Both figures round down, so only finished work looks finished.
    pub fn row(self, name: &str) -> Vec<String> {
        let share = |whole: usize| (whole * self.done).checked_div(self.total).unwrap_or(0);
        let bar = "█".repeat(share(BAR)) + &"░".repeat(BAR - share(BAR));
        vec![
            text::clip(name, 60),
            format!("{bar} {:>3}%", share(100)),
            format!("{:>3}/{}", self.done, self.total),
        ]
    }
}

/// A task as a row. The keys after `STORIES` are left out where they would be empty or false.
pub fn item(task: Task) -> Record {
    let mut row = record! {
        key::ID => task.id(),
        key::TEXT => task.text(),
        key::LINE => task.line(),
        "DONE" => task.is_done(),
        "PARALLEL" => task.is_parallel(),
        key::STORIES => task.stories(),
    };
    if task.is_optional() {
        row.insert(key::OPTIONAL.into(), true.into());
    }
    if let Some(parent) = task.parent() {
        row.insert(key::PARENT.into(), parent.name().into());
    }
    for (key, names) in [
        (key::FILES, task.files()),
        (key::DEPENDS_ON, task.depends_on()),
        (key::REQUIREMENTS, task.requirements()),
    ] {
        if !names.is_empty() {
            row.insert(key.into(), names.into());
        }
    }
    row
}

/// The JSON text of `row`, which is not empty, with `tasks` as its last key. They may be too many
/// to keep as values.
pub fn with_items<'a>(row: &Record, key: &str, tasks: impl Iterator<Item = Task<'a>>) -> Vec<u8> {
    let mut text = vec![];
    json::write(&mut text, row);
    text.pop_if(|last| *last == b'}');
    text.extend([",\"", key, "\":["].concat().bytes());
    for task in tasks {
        json::write(&mut text, &item(task));
        text.push(b',');
    }
    text.pop_if(|last| *last == b',');
    text.extend(b"]}");
    text
}

/// The name and the counts of each phase, less those whose tasks are all outside `scope`.
pub fn phases(list: &List, scope: &Scope) -> Vec<(String, Counts)> {
    let counted = list.phases().into_iter().filter_map(|phase| {
        let counts = Counts::of(phase.tasks.iter().copied().filter(|&task| scope.contains(task)));
        (counts.total > 0 || phase.tasks.is_empty()).then_some((phase.name, counts))
    });
    counted.collect()
}

/// A task on one line.
pub fn line(task: Task) -> String {
    let text = task.text();
    let words = [task.id(), task.is_parallel().then_some("[P]"), Some(&text)];
    text::one_line(&words.into_iter().flatten().collect::<Vec<_>>().join(" "))
}

/// A bar for the whole and for each part, and then the tasks under `caption`.
pub fn progress<'a>(
    name: &str,
    whole: Counts,
    parts: Vec<(String, Counts)>,
    caption: &str,
    tasks: impl Iterator<Item = Task<'a>>,
) -> String {
    let mut rows = vec![whole.row(name)];
    rows.extend(parts.into_iter().map(|(name, counts)| counts.row(&format!("  {name}"))));
    let tasks: String =
        tasks.map(|task| format!("  {} {}\n", text::tick(task.is_done()), line(task))).collect();
    text::table(&rows) + &if tasks.is_empty() { tasks } else { format!("\n{caption}:\n{tasks}") }
}
