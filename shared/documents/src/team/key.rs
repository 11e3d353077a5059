//! How a task is found again in another copy of its list, where lines may have moved.
//!
//! ```text
//! - [ ] T001 Draw      name "T001", repeat 0, words "Draw"
//! - [ ] Run the tests  name "Run the tests", repeat 0
//! - [ ] Run the tests  name "Run the tests", repeat 1
//! ```
//!
//! Where the words now stand under another id, as in a list that was generated anew, that is the
//! task. Where they are gone it was only reworded, and the id counts.

use std::cell::OnceCell;
use std::hash::{DefaultHasher, Hash, Hasher};

use crate::tasks::{List, Task};

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct TaskKey {
    /// The task's id or, if it has none, its text.
    pub name: String,
    /// How many tasks before it have the same name.
    pub repeat: u64,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Handle {
    pub key: TaskKey,
    /// The text of a task with an id, unless another task had the same.
    pub words: Option<String>,
}

/// The tasks of a list, by their keys.
pub struct Keys<'l> {
    /// In the order of the names, and then of the list.
    by_name: Vec<(String, Task<'l>)>,
    /// For each task with an id, a digest of its text and its place in `by_name`, sorted.
    by_words: OnceCell<Vec<(u64, usize)>>,
}

/// Stands for `value` where many are compared, and keeping them all would take too much room.
pub(super) fn digest(value: impl Hash) -> u64 {
    let mut hasher = DefaultHasher::new();
    value.hash(&mut hasher);
    hasher.finish()
}

pub(super) fn name(task: Task) -> String {
    task.id().map_or_else(|| task.text(), str::to_uppercase)
}

/// The pairs of `sorted` that start with `first`.
fn with_first<'s, K: Ord, T>(sorted: &'s [(K, T)], first: &K) -> &'s [(K, T)] {
    let rest = &sorted[sorted.partition_point(|(other, _)| other < first)..];
    &rest[..rest.partition_point(|(other, _)| other == first)]
}

impl<'l> Keys<'l> {
    pub fn new(list: &'l List) -> Self {
        let mut by_name: Vec<_> = list.entries().map(|task| (name(task), task)).collect();
        by_name.sort_by(|a, b| a.0.cmp(&b.0));
        Self { by_name, by_words: OnceCell::new() }
    }

    /// The task that has `key`, whatever its words.
    pub fn at(&self, key: &TaskKey) -> Option<Task<'l>> {
        let named = with_first(&self.by_name, &key.name);
        named.get(usize::try_from(key.repeat).ok()?).map(|(_, task)| *task)
    }

    pub fn of(&self, task: Task) -> TaskKey {
        let name = name(task);
        let named = with_first(&self.by_name, &name);
        let repeat = named.partition_point(|(_, other)| other.index() < task.index());
        TaskKey { name, repeat: repeat as u64 }
    }

    /// The task with an id whose text is `words`, if there is just one.
    fn only_with(&self, words: &str) -> Option<Task<'l>> {
        let by_words = self.by_words.get_or_init(|| {
            let tasks = self.by_name.iter().map(|(_, task)| task).enumerate();
            let tasks = tasks.filter(|(_, task)| task.id().is_some());
            let mut all: Vec<_> = tasks.map(|(at, task)| (digest(task.text()), at)).collect();
            all.sort_unstable();
            all
        });
        match with_first(by_words, &digest(words)) {
            [(_, only)] => Some(self.by_name[*only].1),
            _ => None,
        }
    }

    pub fn handle(&self, task: Task) -> Handle {
        let words = task.id().map(|_| task.text()).filter(|words| self.only_with(words).is_some());
        Handle { key: self.of(task), words }
    }

    pub fn find(&self, Handle { key, words }: &Handle) -> Option<Task<'l>> {
        let by_key = self.at(key);
        match words {
            Some(words) if by_key.is_none_or(|task| task.text() != *words) => {
                self.only_with(words).or(by_key)
            }
            _ => by_key,
        }
    }

    /// What `task`, of the list that `theirs` belong to, is in this list.
    pub fn counterpart(&self, task: Task, theirs: &Keys) -> Option<Task<'l>> {
        if let Some(same) = self.at(&theirs.of(task)).filter(|same| same.text() == task.text()) {
            return Some(same);
        }
        // A new task may have been given the id of one that has moved on.
        let leads_back = |found: &Task| theirs.find(&self.handle(*found)) == Some(task);
        self.find(&theirs.handle(task)).filter(leads_back)
    }
}

#[test]
fn a_task_goes_with_its_words_and_else_with_its_id() {
    let old = List::parse(b"- [ ] T1 a\n- [ ] T2 b\n- [ ] T3 c\n- [ ] T4 c\n- [ ] d").unwrap();
    for (new, expected) in [
        ("- [ ] T1 a\n- [ ] T2 new\n- [ ] T3 b\n- [ ] d", [Some(1), Some(3), None, None, Some(4)]),
        ("- [ ] T2 b, reworded\n- [ ] T3 e\n- [ ] T4 c", [None, Some(1), Some(2), Some(3), None]),
    ] {
        let new = List::parse(new.as_bytes()).unwrap();
        let (old_keys, new_keys) = (Keys::new(&old), Keys::new(&new));
        let found = old.tasks().map(|task| new_keys.counterpart(task, &old_keys).map(Task::line));
        assert_eq!(found.collect::<Vec<_>>(), expected);
    }
}
