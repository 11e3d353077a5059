//! What is kept of each task and heading. There may be a million, so numbers are 32 bits wide,
//! and text stays in the input.

use std::cell::OnceCell;
use std::ops::Range;

use base::encoding::offset_in;

/// A run of bytes in a list's [`Texts`].
#[derive(Clone, Copy, Default)]
pub struct Span {
    pub start: u32,
    pub end: u32,
}

impl Span {
    pub fn new(range: Range<usize>) -> Self {
        Self { start: range.start as u32, end: range.end as u32 }
    }

    pub fn range(self) -> Range<usize> {
        self.start as usize..self.end as usize
    }

    pub fn is_empty(self) -> bool {
        self.start >= self.end
    }
}

/// The input, followed by the few texts that are not in it as they stand, such as the cells of a
/// table row joined together.
#[derive(Default)]
pub struct Texts<'a> {
    pub input: &'a [u8],
    /// The input again, if all of it is UTF-8, so that its parts need no second look.
    as_text: Option<&'a str>,
    copies: String,
}

impl<'a> Texts<'a> {
    pub fn new(input: &'a [u8]) -> Self {
        Self { input, as_text: str::from_utf8(input).ok(), copies: String::new() }
    }

    /// Where `text` can be found again. It is copied unless it is a part of the input.
    pub fn keep(&mut self, text: &str) -> Span {
        let start = if self.input.as_ptr_range().contains(&text.as_ptr()) {
            offset_in(self.input, text.as_bytes())
        } else {
            self.copies.push_str(text);
            self.input.len() + self.copies.len() - text.len()
        };
        Span::new(start..start + text.len())
    }

    pub fn bytes(&self, span: Span) -> &[u8] {
        let Range { start, end } = span.range();
        match start.checked_sub(self.input.len()) {
            None => &self.input[start..end],
            Some(start) => &self.copies.as_bytes()[start..end - self.input.len()],
        }
    }

    /// A text that was kept, or a part of one.
    pub fn get(&self, span: Span) -> &str {
        let known = self.as_text.and_then(|text| text.get(span.range()));
        known.unwrap_or_else(|| str::from_utf8(self.bytes(span)).expect("only text is kept"))
    }
}

/// How a task is written. Where one id has several shapes, the one listed first is the task.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Shape {
    Box,
    Heading,
    Row,
    Line,
    /// A phase that has a status and no task, and so is a piece of work itself.
    Phase,
    /// `T008 needs the schema`: it opens with an id, but is never a task.
    Sentence,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Role {
    Counted,
    /// A heading or line whose boxes are counted in its place.
    Group,
    /// It only speaks of a task that is written elsewhere.
    Mention,
}

/// How a task stands.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum State {
    Open,
    /// Open, with the field `Blocked`.
    Blocked,
    /// Open, and for a person.
    Manual,
    /// Open, and set aside by a remark.
    Deferred,
    Done,
    /// Ticked, but not done.
    Skipped,
}

impl State {
    /// Its name, if it says more than whether the task is ticked.
    pub fn name(self) -> Option<&'static str> {
        match self {
            Self::Open | Self::Done => None,
            Self::Blocked => Some("blocked"),
            Self::Manual => Some("manual"),
            Self::Deferred => Some("deferred"),
            Self::Skipped => Some("skipped"),
        }
    }
}

pub struct Entry {
    /// The id, tags and text, without the bullet, the box and any field.
    pub words: Span,
    /// Empty if it has none.
    pub id: Span,
    /// The lines below it that belong to it.
    pub details: Span,
    pub line: u32,
    /// The index of the heading that it stands under.
    pub section: u32,
    /// Always an earlier entry.
    pub parent: Option<u32>,
    /// Steps run in the order of these numbers. A parent has that of its last child.
    pub step: u32,
    pub shape: Shape,
    pub role: Role,
    /// Whether its own line has a box.
    pub has_box: bool,
    pub done: bool,
    pub parallel: bool,
    pub optional: bool,
    /// Whether it is one of the boxes without ids under a task that has one.
    pub in_checklist: bool,
    /// Whether its work is that of its children.
    pub is_parent: bool,
    /// Worked out when it is first asked for, since a count does not need it.
    pub state: OnceCell<State>,
}

impl Entry {
    /// Whether a status line or the boxes below it can say that it is done. A line with a box of
    /// its own speaks for itself.
    pub fn is_marked_from_below(&self) -> bool {
        self.shape == Shape::Heading || self.shape == Shape::Line && !self.has_box
    }
}

/// A heading that is no task. The first section is the document itself, at level 0.
#[derive(Clone, Copy, Default)]
pub struct Section {
    pub title: Span,
    pub level: u8,
    /// The heading's own lines.
    pub heading: Span,
    pub line: u32,
    /// The index of the first entry after the heading.
    pub first_entry: u32,
    /// The index of the section that holds it.
    pub outer: u32,
}

/// The most tasks that a list may have. Headings and marks have the same limit.
pub const MAX_TASKS: usize = 1_000_000;
/// Tasks that are nested deeper are taken as siblings.
pub const MAX_NESTING: usize = 16;
