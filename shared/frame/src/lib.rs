//! The frame around every tool: arguments, input, output, locks, the write boundary and the
//! commit. It knows nothing of specs, but for the keys that travel down a pipeline.
#![doc(hidden)]

mod args;
mod carry;
mod cli;
mod complete;
mod context;
mod dotted;
mod flags;
mod format;
mod help;
pub mod input;
pub mod key;
mod output;
pub mod paths;
pub mod platform;
mod tool;
mod write;

pub use args::Args;
pub use context::Context;
pub use dotted::find_dotted;
pub use flags::Flag;
pub use output::{Reply, Rows};
pub use tool::{Command, Tool};
pub use write::{Boundary, Changes, IGNORE_FILE, Locked, Origin, Target};
