//! How a claim names its task, so that it survives edits that move lines.
//!
//! ```text
//! - [ ] T001 Draw      name "T001", repeat 0
//! - [ ] Run the tests  name "Run the tests", repeat 0
//! - [ ] Run the tests  name "Run the tests", repeat 1
//! ```

use std::collections::HashMap;

use shared::tasks::{List, Task};

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct TaskKey {
    /// The task's id or, if it has none, its text.
    pub name: String,
    /// How many tasks before it have the same name.
    pub repeat: u64,
}

/// The tasks of a list, by their keys.
pub struct Keys<'l> {
    by_name: HashMap<String, Vec<Task<'l>>>,
}

fn name(task: Task) -> String {
    task.id().map_or_else(|| task.text(), str::to_uppercase)
}

impl<'l> Keys<'l> {
    pub fn new(list: &'l List) -> Self {
        let mut by_name: HashMap<_, Vec<_>> = HashMap::new();
        for task in list.entries() {
            by_name.entry(name(task)).or_default().push(task);
        }
        Self { by_name }
    }

    pub fn find(&self, key: &TaskKey) -> Option<Task<'l>> {
        self.by_name.get(&key.name)?.get(usize::try_from(key.repeat).ok()?).copied()
    }

    pub fn of(&self, task: Task) -> TaskKey {
        let name = name(task);
        let repeat = self.by_name[&name].partition_point(|other| other.index() < task.index());
        TaskKey { name, repeat: repeat as u64 }
    }
}
