//! What the tools have in common: the command-line frame, records, safe writes, the project
//! model and the Markdown reader.
//!
//! Items are `pub` only so that the sibling crates, which pin this exact version, can reach them.
//! They are no interface for anyone else.
#![doc(hidden)]

mod args;
mod cli;
mod complete;
mod context;
mod encoding;
mod error;
mod flags;
mod help;
pub mod input;
pub mod json;
pub mod key;
pub mod markdown;
mod output;
pub mod platform;
pub mod project;
pub mod record;
pub mod requirements;
pub mod tasks;
pub mod text;
pub mod time;
pub mod word;
mod write;

pub use args::Args;
pub use cli::{Command, Tool};
pub use context::Context;
pub use error::{Error, Result};
pub use flags::Flag;
pub use output::{Reply, Rows, find_dotted};
pub use record::Record;
pub use write::{Changes, Locked};
