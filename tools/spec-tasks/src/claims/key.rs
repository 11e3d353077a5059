//! How a claim names its task, so that it survives edits that move lines.
//!
//! ```text
//! - [ ] T001 Draw      name "T001", repeat 0
//! - [ ] Run the tests  name "Run the tests", repeat 0
//! - [ ] Run the tests  name "Run the tests", repeat 1
//! ```

use documents::tasks::{List, Task};

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct TaskKey {
    /// The task's id or, if it has none, its text.
    pub name: String,
    /// How many tasks before it have the same name.
    pub repeat: u64,
}

/// The tasks of a list, by their keys.
pub struct Keys<'l> {
    /// In the order of the names, and then of the list.
    sorted: Vec<(String, Task<'l>)>,
}

fn name(task: Task) -> String {
    task.id().map_or_else(|| task.text(), str::to_uppercase)
}

impl<'l> Keys<'l> {
    pub fn new(list: &'l List) -> Self {
        let mut sorted: Vec<_> = list.entries().map(|task| (name(task), task)).collect();
        sorted.sort_by(|a, b| a.0.cmp(&b.0));
        Self { sorted }
    }

    fn named(&self, name: &str) -> &[(String, Task<'l>)] {
        let rest = &self.sorted[self.sorted.partition_point(|(other, _)| other.as_str() < name)..];
        &rest[..rest.partition_point(|(other, _)| other == name)]
    }

    pub fn find(&self, key: &TaskKey) -> Option<Task<'l>> {
        self.named(&key.name).get(usize::try_from(key.repeat).ok()?).map(|(_, task)| *task)
    }

    pub fn of(&self, task: Task) -> TaskKey {
        let name = name(task);
        let repeat = self.named(&name).partition_point(|(_, other)| other.index() < task.index());
        TaskKey { name, repeat: repeat as u64 }
    }
}
