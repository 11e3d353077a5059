//! The lowest layer: errors, bytes, text and JSON. It knows nothing of files.
//!
//! The items of every layer are `pub` only so that the sibling crates, which pin this exact
//! version, can reach them. They are no interface for anyone else.
#![doc(hidden)]

pub mod encoding;
mod error;
pub mod json;
mod limit;
pub mod record;
pub mod text;
pub mod time;
pub mod word;

pub use error::{Error, Result};
pub use limit::{MAX_BYTES, too_large};
pub use record::Record;
