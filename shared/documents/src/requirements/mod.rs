//! The requirements and user stories that a specification defines.
//!
//! ```text
//! ### User Story 1 - Export (Priority: P1)     the story US1 (Spec Kit)
//! - **FR-001**: Rows are sorted by date        the requirement FR-001
//!
//! ### Requirement 2: Import                    the requirement 2 (Kiro)
//! 1. WHEN a file is chosen THEN it is read     the requirement 2.1, a criterion of 2
//!
//! ### Requirement: Monthly totals              the requirement "Monthly totals" (OpenSpec)
//! ```
//!
//! [`shape`] tells what a single line looks like, [`read`] follows the lines of a document,
//! [`choose`] picks each id's definition, [`id`] knows the spellings of an id, and [`mentions`]
//! finds ids in running text. All of that is a pure function of bytes.

mod choose;
mod definition;
pub mod id;
mod mention;
mod read;
mod shape;
mod spec;
mod whose;
mod wording;
pub(crate) mod words;

pub use definition::{Citation, Definition, Duplicate, Kind};
pub use mention::{Mention, mentions, possible_names};
pub use read::{MAX_IDS, too_many_ids};
pub use spec::Spec;
pub use whose::feature_named;
pub use wording::wording;

#[cfg(test)]
mod tests;
