//! `--claim --wait`: a claim for an agent that nobody watches.
//!
//! Each *round* takes the lock, looks at the worktrees and their commits, and comes to an outcome.
//! If that is to wait, the lock is let go, and the next round starts when a file has changed that
//! the outcome rests on.

mod advice;
mod round;
mod team;
mod unsettled;
mod watch;

pub use round::{claim, in_conflict};
pub use watch::Watch;
