//! Who holds which task, across the worktrees of a repository.
//!
//! An agent may be able to write only its own worktree. So each worktree has a claims file, which
//! it alone writes and all read. To end or take over a claim in another's file, a worktree writes
//! an entry with a higher *turn* in its own:
//!
//! ```text
//! worktree   task   turn   agent   state
//! a          T002   1      ann     held        ann claims it, and dies
//! b          T002   2      bob     held        bob takes it over
//! b          T002   3      bob     finished    bob ticks it, which replaces turn 2
//! ```
//!
//! Turns are given out under one lock for the whole repository, so they need no clock.

mod board;
mod checkout;
mod edited;
mod file;
mod ledger;
mod list_name;
pub mod mistakes;
mod report;
mod take;
pub mod worktree;

pub use board::Board;
pub use checkout::Checkout;
pub use edited::note_edits;
pub use file::State;
pub use ledger::{Claim, Latest, Ledger, taken};
pub use list_name::ListName;
pub use report::{holders, row, table};
pub use take::{Manner, Taking, release, take};
