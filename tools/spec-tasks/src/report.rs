//! Tasks and counts as JSON, and as text for people.

use shared::{Record, record, text};

use shared::tasks::List;
use shared::tasks::Task;

const BAR: usize = 20;

#[derive(Clone, Copy, Default)]
pub struct Counts {
    pub total: usize,
    pub done: usize,
}

impl Counts {
    pub fn of<'a>(tasks: impl IntoIterator<Item = &'a Task>) -> Self {
        tasks.into_iter().fold(Self::default(), |sum, task| {
            sum.plus(Self { total: 1, done: task.is_done().into() })
        })
    }

    pub fn plus(self, other: Self) -> Self {
        Self { total: self.total + other.total, done: self.done + other.done }
    }

    pub fn open(self) -> usize {
        self.total - self.done
    }

    pub fn is_complete(self) -> bool {
        self.total > 0 && self.open() == 0
    }

    /// Why the work is not done.
    pub fn shortfall(self) -> String {
        match self.open() {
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

pub fn items(tasks: &[Task]) -> impl Iterator<Item = Record> {
    let item = |task: &Task| {
        record! {
            "ID" => task.id.as_deref(),
            "TEXT" => task.text.as_str(),
            "LINE" => task.line,
            "DONE" => task.is_done(),
            "PARALLEL" => task.parallel,
            "STORIES" => task.stories.clone(),
        }
    };
    tasks.iter().map(item)
}

pub fn phases(list: &List) -> Vec<Record> {
    list.by_phase()
        .into_iter()
        .map(|(name, tasks)| Counts::of(tasks).after(record! { "NAME" => name }))
        .collect()
}

/// A task on one line.
pub fn line(task: &Task) -> String {
    let words = [task.id.as_deref(), task.parallel.then_some("[P]"), Some(&task.text)];
    text::one_line(&words.into_iter().flatten().collect::<Vec<_>>().join(" "))
}

/// A bar for the whole and for each part, and then the tasks under `caption`.
pub fn progress<'a>(
    name: &str,
    whole: Counts,
    parts: Vec<(&str, Counts)>,
    caption: &str,
    tasks: impl Iterator<Item = &'a Task>,
) -> String {
    let mut rows = vec![whole.row(name)];
    rows.extend(parts.into_iter().map(|(name, counts)| counts.row(&format!("  {name}"))));
    let tasks: String =
        tasks.map(|task| format!("  {} {}\n", text::tick(task.is_done()), line(task))).collect();
    text::table(&rows) + &if tasks.is_empty() { tasks } else { format!("\n{caption}:\n{tasks}") }
}
