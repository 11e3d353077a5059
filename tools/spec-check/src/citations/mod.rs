//! Which tasks cite which requirements and stories.
//!
//! ```text
//! - [ ] T004 [US1] Sort rows (FR-002)       cites the story US1 and the requirement FR-002
//! - [ ] 2.1 Write rows
//!   - _Requirements: 1.2, 3_                cites the criterion 1.2, and 3 with all its criteria
//! - [ ] 1.1 Build "Monthly totals"          cites the OpenSpec requirement of that name
//! ```
//!
//! `cited` collects them. `unknown` reports citations of what is not defined, `coverage` definitions
//! that are not cited, and `stale` ticked tasks that cite what has changed.

mod cited;
mod coverage;
mod loose;
mod stale;
mod unknown;

pub use cited::{Citations, whole_of};
