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
//! The modules stand in layers, each of which uses only those before it:
//!
//! 1. A line's words: `id`, `id_list`, `title`, `label`, `mark`, `field`, `files`, `references`,
//!    `citations`, `remark` and `depends`.
//! 2. The list: `entry`, `list`, `task`, `details`, `state`, `name`, `duplicates`, `phase`
//!    and `changes`.
//! 3. Its order: `stories`, `scope`, `search`, `lanes`, `graph`, `file_set` and `schedule`.
//! 4. `read` makes a list of bytes, and `edit` makes new bytes of a list.
//!
//! An entry holds places in the input, not copies. Its text, details, files and references are read
//! from there when a [`Task`] is asked for them, which for most tasks is never.

mod changes;
mod citations;
mod depends;
mod details;
mod duplicates;
pub mod edit;
mod entry;
mod field;
mod file_set;
mod files;
mod graph;
mod id;
mod id_list;
mod label;
mod lanes;
mod list;
mod mark;
mod name;
mod phase;
mod read;
mod references;
mod remark;
mod schedule;
mod scope;
mod search;
mod state;
mod stories;
mod task;
mod title;

pub use changes::Changes;
pub use duplicates::Duplicate;
pub use entry::{MAX_TASKS, State};
pub use field::FieldName;
pub use file_set::FileSet;
pub use graph::UnknownDependency;
pub use lanes::{PhaseFault, PhaseFaultKind};
pub use list::List;
pub use mark::Checkbox;
pub use phase::Phase;
pub use remark::in_text as remark_in;
pub use schedule::{Schedule, Taken, schedule, schedule_unattended};
pub use scope::Scope;
pub use task::Task;

/// Whether the list in `bytes` has tasks, and none is outstanding.
pub fn is_finished(bytes: &[u8]) -> bool {
    List::parse(bytes).is_ok_and(|list| list.is_finished())
}
