//! A requirement or a story, as a specification defines it and as a task cites it.

use std::ops::Range;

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
    /// For a criterion, the index among the definitions of the requirement that it stands under.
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

/// An id in a task's words.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct Citation {
    pub id: String,
    /// The number of the feature that is named beside it.
    pub feature: Option<u32>,
    /// If not, it has a coined label, and is a requirement only where such ids are defined.
    pub is_sure: bool,
}
