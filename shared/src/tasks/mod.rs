//! Reading and ticking task lists.

pub mod flip;
mod list;
mod mark;
mod shape;
mod task;

pub use list::List;
pub use task::Task;
