//! The blocks of a document, a line at a time. Every reader of headings, items and tables uses this.
//!
//! ```text
//! <<<<<<< HEAD        Conflict
//! ## Setup            Heading, with the content `Setup`
//! Setup               Heading too, since it is a paragraph of one line above
//! -----               Underline
//! ---                 Rule
//! | a | b |           Row
//! - a, or 1. a        Item, with the content `a`
//! anything else       Text, or Blank
//! ```
//!
//! It reads [`Prose`], so a comment is white space and a code fence is one blank line.

use bstr::ByteSlice;

use crate::conflict::ConflictMarker;
use crate::field::Field;
use crate::prose::{Prose, ProseLine};
use crate::syntax::{heading, list_item, table_cells, unquote};

const WIDE_SPACES: [&[u8]; 2] = ["\u{a0}".as_bytes(), "\u{3000}".as_bytes()];

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Kind {
    Blank,
    Conflict,
    Heading {
        level: u8,
    },
    /// The second line of a heading that has no `#`.
    Underline,
    Rule,
    Row,
    Item,
    Text,
}

#[derive(Clone, Copy)]
pub struct Block<'a> {
    pub kind: Kind,
    /// What follows the indentation, any `>`, and the `#` or the bullets.
    pub content: &'a [u8],
    /// The whole line, with spaces in place of its comments.
    pub text: &'a [u8],
    /// In columns.
    pub indent: usize,
    /// The number of the line.
    pub number: usize,
    /// The offset of the line in the document.
    pub start: usize,
    /// Whether it is a heading by its underline.
    pub is_underlined: bool,
}

impl<'a> Block<'a> {
    /// What a line is, taken by itself.
    #[inline]
    pub fn of(line: &'a ProseLine) -> Self {
        let whole: &[u8] = &line.text;
        let trimmed = match whole.last() {
            Some(byte) if byte.is_ascii_graphic() => whole,
            _ => whole.trim_end_with(char::is_whitespace),
        };
        let mut text = unquote(trimmed);
        while let Some(rest) = WIDE_SPACES.iter().find_map(|space| text.strip_prefix(*space)) {
            text = unquote(rest);
        }
        let margin = &trimmed[..trimmed.len() - text.len()];
        let indent = margin.chars().map(|c| if c == '\t' { 4 } else { 1 }).sum();
        let (kind, content) = match text {
            [] => (Kind::Blank, text),
            [b'<', ..] if trimmed.starts_with(b"<") && ConflictMarker::of(trimmed).is_some() => {
                (Kind::Conflict, text)
            }
            [b'|', ..] => (Kind::Row, text),
            [b'-', b'-', b'-', ..] | [b'=', b'=', b'=', ..] => (Kind::Rule, text),
            [b'#', ..] => match heading(text) {
                Some((level, title)) => {
                    (Kind::Heading { level: level as u8 }, without_closing_marks(title))
                }
                None => (Kind::Text, text),
            },
            _ => match without_bullets(text) {
                item if item.len() < text.len() => (Kind::Item, item),
                _ => (Kind::Text, text),
            },
        };
        let ProseLine { number, start, .. } = *line;
        Self { kind, content, text: whole, indent, number, start, is_underlined: false }
    }

    /// The offset in the document of `part`, which is a slice of this line.
    pub fn offset_of(&self, part: &[u8]) -> usize {
        self.start + base::encoding::offset_in(self.text, part)
    }

    /// The offset at which the line's ending starts.
    pub fn end(&self) -> usize {
        self.start + self.text.len()
    }

    /// Whether it is a heading only by accident. A sentence that closes a section often has a rule
    /// right below it: `**Checkpoint**: all pass`, or `That is all.`
    pub fn is_closing_remark(&self) -> bool {
        self.is_underlined && (self.content.contains_str("**") || self.content.ends_with(b"."))
    }

    /// The `Name: value` that an item or a line of text is.
    pub fn field(&self) -> Option<Field<'a>> {
        matches!(self.kind, Kind::Item | Kind::Text).then(|| Field::of(self.content))?
    }

    /// The cells of a row; none for any other kind.
    pub fn cells(&self) -> impl Iterator<Item = &'a [u8]> + use<'a> {
        let cells = table_cells(self.content).filter(|_| self.kind == Kind::Row);
        cells.into_iter().flatten().map(|(_, cell)| cell)
    }
}

/// `text` without the bullets or numbers that open it.
pub fn without_bullets(mut text: &[u8]) -> &[u8] {
    while let Some(inner) = list_item(text) {
        text = inner;
    }
    // `-[ ] x` does not render as a box, but is meant as one.
    text.strip_prefix(b"-").filter(|rest| rest.starts_with(b"[")).unwrap_or(text)
}

/// `Setup` for `Setup ##`. In `C#`, the mark is a part of the title.
fn without_closing_marks(title: &[u8]) -> &[u8] {
    let bare = title.trim_end_with(|c| c == '#');
    if bare.ends_with(b" ") { bare.trim_ascii_end() } else { title }
}

/// The level of the heading that `line` makes of the line above it.
fn underline_level(line: &[u8]) -> Option<u8> {
    let marks = line.trim_ascii();
    let level = match marks {
        [b'=', b'=', ..] => 1,
        [b'-', b'-', ..] => 2,
        _ => return None,
    };
    marks.iter().all(|mark| *mark == marks[0]).then_some(level)
}

/// Reads the blocks of a document. Each borrows from the reader, so this is no `Iterator`:
///
/// ```text
/// let mut blocks = Blocks::new(bytes);
/// while let Some(block) = blocks.read() { … }
/// ```
pub struct Blocks<'a> {
    prose: Prose<'a>,
    line: Option<ProseLine<'a>>,
    /// Whether the line before was one that a line of text would continue.
    follows_words: bool,
    underline_is_next: bool,
}

impl<'a> Blocks<'a> {
    pub fn new(bytes: &'a [u8]) -> Self {
        Self {
            prose: Prose::new(bytes),
            line: None,
            follows_words: false,
            underline_is_next: false,
        }
    }

    #[inline]
    pub fn read(&mut self) -> Option<Block<'_>> {
        let mut block = Block::of(self.line.insert(self.prose.next()?));
        if std::mem::take(&mut self.underline_is_next) {
            block.kind = Kind::Underline;
        } else if block.kind == Kind::Text
            && !self.follows_words
            && block.indent == 0
            && let Some(level) = self.prose.peek().and_then(underline_level)
        {
            (block.kind, block.is_underlined) = (Kind::Heading { level }, true);
            self.underline_is_next = true;
        }
        self.follows_words = matches!(block.kind, Kind::Item | Kind::Text);
        Some(block)
    }

    /// The fences and comments so far that were never closed, and so were read as prose.
    pub fn into_warnings(self) -> Vec<String> {
        self.prose.warnings
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_line_by_itself() {
        for (text, kind, content, indent) in [
            (" \u{a0}", Kind::Blank, "", 0),
            ("<<<<<<< HEAD", Kind::Conflict, "<<<<<<< HEAD", 0),
            ("<<<<<<<<<<!", Kind::Text, "<<<<<<<<<<!", 0),
            ("### Setup ", Kind::Heading { level: 3 }, "Setup", 0),
            ("## Setup ##", Kind::Heading { level: 2 }, "Setup", 0),
            ("## C#", Kind::Heading { level: 2 }, "C#", 0),
            ("#12 is fixed", Kind::Text, "#12 is fixed", 0),
            ("====", Kind::Rule, "====", 0),
            ("  | a |", Kind::Row, "| a |", 2),
            ("\t1. - [ ] a", Kind::Item, "[ ] a", 4),
            ("\u{a0}\u{a0}- a", Kind::Item, "a", 2),
            ("> -[x] a", Kind::Item, "[x] a", 2),
            ("**Note**", Kind::Text, "**Note**", 0),
        ] {
            let mut blocks = Blocks::new(text.as_bytes());
            let block = blocks.read().unwrap();
            let found = (block.kind, block.content.as_bstr(), block.indent);
            assert_eq!(found, (kind, content.into(), indent), "{text}");
        }
    }

    #[test]
    fn an_underline_makes_a_heading_of_a_paragraph_of_one_line() {
        for (text, expected) in [
            (
                "a\r\n===\r\nb\n---",
                "Heading { level: 1 }, Underline, Heading { level: 2 }, Underline",
            ),
            ("a\n\n---", "Text, Blank, Rule"),
            ("a\nb\n---", "Text, Text, Rule"),
            ("- a\n---", "Item, Rule"),
            ("a\n--- b", "Text, Rule"),
            ("a\n```\n---\n```", "Text, Blank"),
        ] {
            let (mut blocks, mut kinds) = (Blocks::new(text.as_bytes()), vec![]);
            while let Some(block) = blocks.read() {
                kinds.push(format!("{:?}", block.kind));
            }
            assert_eq!(kinds.join(", "), expected, "{text}");
        }
    }
}
