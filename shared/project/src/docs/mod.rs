//! A feature's documents: which exist, which are written, and what that says about the feature.

mod names;
mod stage;
mod unfilled;
mod written;

pub use names::{Docs, Document};
pub use stage::{STAGE, Stage};
pub use written::Unwritten;
