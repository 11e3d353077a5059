//! Reading and ticking task lists.

pub mod flip;
mod list;
mod mark;
mod shape;
mod task;

pub use list::List;
pub use task::Task;

/// Whether the list in `bytes` has tasks, and all are done.
pub fn is_finished(bytes: &[u8]) -> bool {
    let tasks = List::parse(bytes).tasks;
    !tasks.is_empty() && tasks.iter().all(Task::is_done)
}
