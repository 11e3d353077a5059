//! What kind of line a line is, taken by itself.
//!
//! ```text
//! <<<<<<< HEAD        Conflict
//! ## Setup            Heading
//! --- or ===          Rule, or the underline of a heading
//! | a | b |           Row
//! - a, or 1. a        Item
//! anything else       Text, or Blank
//! ```

use bstr::ByteSlice;
use markdown::{ConflictMarker, ProseLine};

use super::entry::offset_in;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Kind {
    Blank,
    Conflict,
    Heading {
        level: u8,
    },
    /// `level` is that of the heading that it would make of the line above.
    Rule {
        level: u8,
    },
    Row,
    Item,
    Text,
}

pub struct Line<'a> {
    pub kind: Kind,
    /// What follows the indentation, and the `#` or the bullet.
    pub content: &'a [u8],
    /// In columns.
    pub indent: usize,
    pub number: usize,
    /// The offset of the line in the document.
    pub start: usize,
    whole: &'a [u8],
}

impl<'a> Line<'a> {
    pub fn classify(line: &'a ProseLine) -> Self {
        let whole: &[u8] = &line.text;
        let trimmed = match whole.last() {
            Some(byte) if byte.is_ascii_graphic() => whole,
            _ => whole.trim_end_with(char::is_whitespace),
        };
        let mut text = markdown::unquote(trimmed);
        while let Some(rest) = WIDE_SPACES.iter().find_map(|space| text.strip_prefix(*space)) {
            text = markdown::unquote(rest);
        }
        let margin = &trimmed[..trimmed.len() - text.len()];
        let indent = margin.chars().map(|c| if c == '\t' { 4 } else { 1 }).sum();
        let (kind, content) = match text {
            [] => (Kind::Blank, text),
            [b'<', ..] if trimmed.starts_with(b"<") && ConflictMarker::of(trimmed).is_some() => {
                (Kind::Conflict, text)
            }
            [b'|', ..] => (Kind::Row, text),
            [b'-', b'-', b'-', ..] => (Kind::Rule { level: 2 }, text),
            [b'=', b'=', b'=', ..] => (Kind::Rule { level: 1 }, text),
            [b'#', ..] => match markdown::heading(text) {
                Some((level, title)) => (Kind::Heading { level: level as u8 }, title),
                None => (Kind::Text, text),
            },
            _ => match without_bullets(text) {
                item if item.len() < text.len() => (Kind::Item, item),
                _ => (Kind::Text, text),
            },
        };
        Self { kind, content, indent, number: line.number, start: line.start, whole }
    }

    /// The offset in the document of `part`, which is a slice of this line.
    pub fn offset_of(&self, part: &[u8]) -> usize {
        self.start + offset_in(self.whole, part)
    }

    /// The offset at which the line's ending starts.
    pub fn end(&self) -> usize {
        self.start + self.whole.len()
    }
}

const WIDE_SPACES: [&[u8]; 2] = ["\u{a0}".as_bytes(), "\u{3000}".as_bytes()];

pub fn without_bullets(mut text: &[u8]) -> &[u8] {
    while let Some(inner) = markdown::list_item(text) {
        text = inner;
    }
    // `-[ ] x` does not render as a box, but is meant as one.
    text.strip_prefix(b"-").filter(|rest| rest.starts_with(b"[")).unwrap_or(text)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn kinds() {
        for (text, kind, content, indent) in [
            (" \u{a0}", Kind::Blank, "", 0),
            ("<<<<<<< HEAD", Kind::Conflict, "<<<<<<< HEAD", 0),
            ("<<<<<<<<<<!", Kind::Text, "<<<<<<<<<<!", 0),
            ("### Setup ", Kind::Heading { level: 3 }, "Setup", 0),
            ("#12 is fixed", Kind::Text, "#12 is fixed", 0),
            ("====", Kind::Rule { level: 1 }, "====", 0),
            ("  | a |", Kind::Row, "| a |", 2),
            ("\t1. - [ ] a", Kind::Item, "[ ] a", 4),
            ("\u{a0}\u{a0}- a", Kind::Item, "a", 2),
            ("> -[x] a", Kind::Item, "[x] a", 2),
            ("**Note**", Kind::Text, "**Note**", 0),
        ] {
            let prose = ProseLine { number: 1, start: 0, text: text.as_bytes().into() };
            let line = Line::classify(&prose);
            let found = (line.kind, line.content.as_bstr(), line.indent);
            assert_eq!(found, (kind, content.into(), indent), "{text}");
        }
    }
}
