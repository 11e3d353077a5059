//! The integration tests, which run the real executables as separate processes.

mod md_bash_lint;
mod spec_stack;
mod spec_tasks;
mod util;
