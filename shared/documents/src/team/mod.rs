//! One task list in the hands of a team, each of whom has a copy: what a worker is to do next, and
//! how two copies are merged.

mod boxes;
mod change;
mod hunk;
mod key;
mod merge;
mod outcome;
mod outline;
mod resolve;
mod teammate;

pub use change::{Change, Progress};
pub use key::{Handle, Keys, TaskKey};
pub use outcome::{Awaited, Branch, Hold, Outcome, Snapshot, outcome};
pub use resolve::{Resolution, resolve};
pub use teammate::Teammate;

#[cfg(test)]
mod properties;
