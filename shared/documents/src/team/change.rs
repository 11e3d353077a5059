//! What a teammate has changed in a list: the tasks that it ticked, blocked, reopened or added.

use super::key::{Handle, Keys};
use crate::tasks::{List, State, Task};

/// How far a task has come. Where two sides have changed that, the further one wins.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Progress {
    Open,
    /// Left for a person or for later.
    Blocked,
    Done,
}

impl Progress {
    pub fn of(task: Task) -> Self {
        match task.state() {
            State::Open => Self::Open,
            State::Blocked | State::Manual | State::Deferred => Self::Blocked,
            State::Done | State::Skipped => Self::Done,
        }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Change {
    pub task: Handle,
    /// What people call the task.
    pub name: String,
    pub to: Progress,
}

/// The changes from `bases` to `theirs` that would also change the list of `ours`. After merges
/// that cross there are several bases.
pub fn between(bases: &[List], theirs: &List, ours: &Keys) -> Vec<Change> {
    let (bases, their_keys): (Vec<_>, _) =
        (bases.iter().map(Keys::new).collect(), Keys::new(theirs));
    let is_news = |task: &Task| {
        let now = Progress::of(*task);
        let in_bases = bases.iter().filter_map(|base| base.counterpart(*task, &their_keys));
        let before = in_bases.map(Progress::of).max();
        before != Some(now)
            && match ours.counterpart(*task, &their_keys) {
                None => before.is_none(),
                Some(own) if before == Some(Progress::of(own)) => true,
                Some(own) => {
                    now > Progress::of(own) || before.is_none() && own.text() != task.text()
                }
            }
    };
    let change =
        |task| Change { task: their_keys.handle(task), name: task.name(), to: Progress::of(task) };
    theirs.entries().filter(is_news).map(change).collect()
}
