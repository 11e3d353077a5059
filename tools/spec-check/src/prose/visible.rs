//! A line as the rules of prose see it.

use bstr::ByteSlice;
use markdown::{Block, Kind};

const NO_BREAK_SPACE: &str = "\u{a0}";

pub struct Visible {
    /// The line without its comments, and with plain spaces.
    pub written: Vec<u8>,
    /// That, with backticks in place of its code and of what is struck through.
    pub text: Vec<u8>,
    /// The offset of what follows any bullet or `#`.
    content_start: usize,
    is_item: bool,
}

impl Visible {
    pub fn of(block: &Block) -> Self {
        // Empty content is no slice of the line, and so has no offset.
        let start =
            if block.content.is_empty() { block.end() } else { block.offset_of(block.content) };
        let (margin, content) = block.text.split_at(start - block.start);
        let [margin, content] = [margin, content].map(|part| part.replace(NO_BREAK_SPACE, " "));
        let written = [&margin[..], &content].concat();
        let is_item = block.kind == Kind::Item;
        Self { text: without_code(&written), written, content_start: margin.len(), is_item }
    }

    pub fn content(&self) -> &[u8] {
        &self.text[self.content_start..]
    }

    /// What follows the box, if the line is an item that has one.
    pub fn after_box(&self) -> Option<&[u8]> {
        let [b'[', _, b']', rest @ ..] = self.content() else { return None };
        self.is_item.then_some(rest)
    }

    /// Whether the line is an item in which nothing but emphasis stands before `offset`.
    pub fn opens_item_at(&self, offset: usize) -> bool {
        const LONGEST_EMPHASIS: usize = 6;
        let before = self.text.get(self.content_start..offset);
        self.is_item
            && before.is_some_and(|text| text.len() <= LONGEST_EMPHASIS && bare(text).is_empty())
    }
}

/// `text` with backticks in place of its code spans and struck-through parts, so that offsets hold.
fn without_code(text: &[u8]) -> Vec<u8> {
    let (mut visible, mut at) = (text.to_vec(), 0);
    while let Some(next) = text[at..].find_byteset(b"`~") {
        let start = at + next;
        let length = match &text[start..] {
            [b'`', ..] => markdown::code_span(&text[start..]),
            [b'~', b'~', rest @ ..] => rest.find("~~").map_or(2, |end| end + 4),
            _ => 1,
        };
        at = start + length;
        if length > 2 {
            visible[start..at].fill(b'`');
        }
    }
    visible
}

/// `text` without the spaces and emphasis at its ends.
pub fn bare(text: &[u8]) -> &[u8] {
    text.trim_with(|c| c.is_whitespace() || c == '*' || c == '_')
}

pub fn starts_with_any_case(text: &[u8], start: &str) -> bool {
    text.get(..start.len()).is_some_and(|head| head.eq_ignore_ascii_case(start.as_bytes()))
}
