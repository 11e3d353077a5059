//! Task lists: reading them, ticking them, and saying what may start.
//!
//! A task is written in one of four shapes. A *box* is `[ ]` or `[x]`.
//!
//! ```text
//! - [ ] T001 [P] [US1] A list item that opens with a box
//! ### T002: A heading
//! | T003 | [x] | A table row |
//! - T004: A line that opens with an id
//! ```
//!
//! Tasks nest by number, by indentation, and under a heading that is a task:
//!
//! ```text
//! ## 1. Reading                 a phase
//! - [ ] 1. Parser               a parent: it waits for 1.1 and 1.2
//! - [x] 1.1 Read the header     its child, by number
//! - [ ] 1.2 Read the rows       the next task to do
//!   - in src/rows.rs            a detail of 1.2, and so one of its files
//!   - [ ] Odd rows too          no id, so the checklist of 1.2: counted, but done along with it
//! ```
//!
//! A list is read in three passes, each in linear time:
//!
//! 1. `classify` says what kind of line each is, and `shape` whether it holds a task.
//! 2. `parse` walks the lines, and keeps an entry for each task, under its heading and its parent.
//! 3. `settle` looks at all entries together: which only mention a task, and which are done.
//!
//! An entry holds places in the input, not copies. Its text, details, files and references are read
//! from there when a [`Task`] is asked for them, which for most tasks is never.

mod aside;
mod citations;
mod classify;
mod entry;
mod files;
pub mod flip;
mod graph;
mod id;
mod id_list;
mod list;
mod mark;
mod parse;
mod phase;
mod references;
mod schedule;
mod scope;
mod settle;
mod shape;
mod steps;
mod task;
mod title;
mod waves;

pub use files::FileSet;
pub use graph::UnknownDependency;
pub use list::{Duplicate, List};
pub use mark::Checkbox;
pub use parse::MAX_TASKS;
pub use phase::Phase;
pub use schedule::{Schedule, Taken, schedule};
pub use scope::Scope;
pub use task::Task;

/// Whether the list in `bytes` has tasks, and all but the optional ones are done.
pub fn is_finished(bytes: &[u8]) -> bool {
    List::parse(bytes).is_ok_and(|list| {
        let has_tasks = list.tasks().next().is_some();
        has_tasks && list.conflict().is_none() && !list.tasks().any(Task::is_outstanding)
    })
}
