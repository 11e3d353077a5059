//! Tasks and counts as JSON, and as text for people.

use base::{Record, json, record, text};
use documents::tasks::{List, Scope, State, Task};
use frame::key;

pub const BLOCKED: &str = "BLOCKED";
pub const SKIPPED: &str = "SKIPPED";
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

    /// Why the work is not done. `left` names the tasks.
    pub fn failure_reason(self, left: Option<String>) -> String {
        let Some(left) = left else { return "a task list is missing or has no task".into() };
        format!("{} of {} still open: {left}", self.outstanding, text::count(self.total, "task"))
    }

    /// `keys`, followed by the counts.
    pub fn after(self, mut keys: Record) -> Record {
        keys.extend(record! { "TASK_COUNT" => self.total, "DONE_COUNT" => self.done, "OPEN_COUNT" => self.open() });
        keys
    }

    /// A bar and a percentage. Both round down, so only finished work looks finished.
    pub fn bar(self, width: usize) -> String {
        let share = |whole: usize| (whole * self.done).checked_div(self.total).unwrap_or(0);
        format!(
            "{}{} {:>3}%",
            "█".repeat(share(width)),
            "░".repeat(width - share(width)),
            share(100)
        )
    }

    /// A row of a table for people.
    pub fn row(self, name: &str) -> Vec<String> {
        vec![text::clip(name, 60), self.bar(BAR), format!("{:>3}/{}", self.done, self.total)]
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
        let name = parent.id().map_or_else(|| format!("@{}", parent.line()), str::to_owned);
        row.insert(key::PARENT.into(), name.into());
    }
    let state = task.state().name().map(str::to_owned);
    for (key, text) in
        [(key::REF, task.reference()), (key::STATE, state), (key::REASON, task.reason())]
    {
        row.extend(text.filter(|text| !text.is_empty()).map(|text| (key.into(), text.into())));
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

/// Whether `task` is among those of `BLOCKED`: open, and not simply so.
pub fn is_blocked(task: &Task) -> bool {
    !task.is_closed() && task.state().name().is_some()
}

pub fn is_skipped(task: &Task) -> bool {
    task.state() == State::Skipped
}

/// A task on one line, after the name by which it is ticked.
pub fn line(task: Task) -> String {
    let (reference, text) = (task.reference(), task.text());
    let words = [reference.as_deref(), task.id(), task.is_parallel().then_some("[P]"), Some(&text)];
    text::one_line(&words.into_iter().flatten().collect::<Vec<_>>().join(" "))
}

/// `blocked: no key`, unless `task` is simply open or done.
pub fn state(task: Task) -> Option<String> {
    Some(text::one_line(&format!("{}: {}", task.state().name()?, why(task)?)))
}

/// The reason for the state of `task`, as people are told it.
pub fn why(task: Task) -> Option<String> {
    if task.state() == State::Manual { Some("it needs a person".into()) } else { task.reason() }
}

/// A line for each of `tasks`, with its box and any state.
pub fn lines<'a>(tasks: impl IntoIterator<Item = Task<'a>>) -> String {
    let boxed = |task: Task| {
        let state = state(task).map(|state| format!(" ({state})")).unwrap_or_default();
        format!("  [{}] {}{state}\n", if task.is_done() { 'x' } else { ' ' }, line(task))
    };
    tasks.into_iter().map(boxed).collect()
}

/// `lines` under a caption, or nothing if there are none.
pub fn section(caption: &str, lines: &str) -> String {
    if lines.is_empty() { String::new() } else { format!("\n{caption}:\n{lines}") }
}

/// A bar for the whole and for each part.
pub fn bars(name: &str, whole: Counts, parts: Vec<(String, Counts)>) -> String {
    let mut rows = vec![whole.row(name)];
    rows.extend(parts.into_iter().map(|(name, counts)| counts.row(&format!("  {name}"))));
    text::table(&rows)
}
