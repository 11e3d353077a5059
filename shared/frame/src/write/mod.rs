//! The only code that changes files.
//!
//! A write passes through three types, and no step can be left out:
//!
//! ```text
//! let target: Target = boundary.target(path, origin)?;   // it may be written
//! let file: Locked = cx.changes.lock_one(target)?;       // no other tool is writing there
//! let old = input::try_read(file.path())?;
//! cx.changes.replace(&file, edit(old));                  // listed, not yet made
//! ```
//!
//! The frame then commits the list, all or nothing: see [`commit`]. If a file is no longer as it
//! was when it was locked, the frame runs the tool's work again.

mod boundary;
mod changes;
mod commit;
mod lock;
mod locked;
mod staging;

pub use boundary::{Boundary, Origin, Target};
pub use changes::Changes;
pub use locked::Locked;
pub use staging::IGNORE_FILE;
