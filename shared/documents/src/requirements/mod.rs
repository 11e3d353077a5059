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
//! [`shape`] tells what a single line looks like, [`read`] follows the lines of a document, [`id`]
//! knows the spellings of an id, and [`mentions`] finds ids in running text. All of that is a pure
//! function of bytes.

pub mod id;
mod mention;
mod read;
mod shape;

use std::collections::{BTreeSet, HashMap};
use std::ops::Range;

use base::{Error, Result};
use bstr::ByteSlice;

pub use mention::{Mention, mentions, possible_names};

/// The most lines of one specification that may open with an id.
pub const MAX_IDS: usize = 200_000;

pub fn too_many_ids() -> Error {
    Error::bad(format!("more than {MAX_IDS} requirements and stories")).hint("split the feature")
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Kind {
    Requirement,
    Story,
}

#[derive(Debug)]
pub struct Definition {
    pub kind: Kind,
    /// `FR-001`, `2.1`, `US1`, or the name of an OpenSpec requirement.
    pub id: String,
    pub line: usize,
    /// The title of a heading or the first paragraph of an item, on one line and without the id.
    pub text: String,
    /// The bytes of the document that belong to it: all under a heading, or a whole list item.
    pub section: Range<usize>,
    /// For a criterion, the index in [`Spec::definitions`] of the requirement that it stands under.
    pub parent: Option<usize>,
    /// Whether it is the parent of another.
    pub has_criteria: bool,
    /// Whether it is struck through.
    pub is_struck: bool,
}

impl Definition {
    /// Whether it has a name in place of a number, as OpenSpec's requirements do.
    pub fn is_named(&self) -> bool {
        self.id == self.text
    }
}

/// An id that is defined a second time.
#[derive(Debug)]
pub struct Duplicate {
    pub id: String,
    pub first_line: usize,
    pub line: usize,
}

#[derive(Default)]
pub struct Spec<'a> {
    bytes: &'a [u8],
    definitions: Vec<Definition>,
    /// Indexes into `definitions`, by [`id::key`].
    by_key: HashMap<String, usize>,
    duplicates: Vec<Duplicate>,
}

impl<'a> Spec<'a> {
    /// Reads a document of any layout. It fails only past the limit on the number of ids.
    pub fn parse(bytes: &'a [u8]) -> Result<Self> {
        read::read(bytes)
    }

    /// Each requirement and story once, in the order of the document.
    pub fn definitions(&self) -> &[Definition] {
        &self.definitions
    }

    pub fn duplicates(&self) -> &[Duplicate] {
        &self.duplicates
    }

    /// The index in [`Self::definitions`] of what `cited` names. `fr4` finds `FR-004`.
    pub fn position(&self, cited: &str) -> Option<usize> {
        self.by_key.get(&id::key(cited)).copied()
    }

    /// The whole sections of the cited ids as Markdown, each once and in the order of the document.
    /// A criterion comes after the heading of its requirement. Unknown ids add nothing.
    pub fn context(&self, cited: impl IntoIterator<Item = impl AsRef<str>>) -> String {
        let (mut spans, mut parents) = (vec![], BTreeSet::new());
        for index in cited.into_iter().filter_map(|id| self.position(id.as_ref())) {
            spans.push(self.definitions[index].section.clone());
            parents.extend(self.definitions[index].parent);
        }
        spans.extend(parents.into_iter().map(|parent| self.first_line(parent)));
        spans.sort_unstable_by_key(|span| (span.start, std::cmp::Reverse(span.end)));

        let (mut context, mut shown_until) = (String::new(), 0);
        for span in spans {
            if span.start < shown_until {
                continue;
            }
            shown_until = span.end;
            if !context.is_empty() {
                context += "\n\n";
            }
            context += &self.bytes[span].replace("\r\n", "\n").to_str_lossy();
        }
        context
    }

    fn first_line(&self, index: usize) -> Range<usize> {
        let section = &self.definitions[index].section;
        let line = self.bytes[section.clone()].lines().next().unwrap_or_default();
        section.start..section.start + line.len()
    }
}

#[cfg(test)]
mod tests;
