//! The fill-ins of a template that are still in a document.
//!
//! Brackets are everywhere in real documents, as tags, links and the slots of messages, so a pair
//! is a fill-in only where a template is known to have it:
//!
//! ```text
//! **Created**: [DATE]                 a fill-in of the stock templates
//! **Owner**: [team on call]           one, if the project's own template has this very line
//! Show "Paid on [DATE]"               none: it is a slot of a quoted message
//! - [ ] T001 [P] [US1] See [DATE](x)  none: a box, tags and a link
//! ```

use std::cell::OnceCell;
use std::collections::HashSet;

use bstr::ByteSlice;
use documents::vocabulary::check::{
    EXPLAINED_TAGS, FILL_IN_COMMENTS, FILL_IN_EXAMPLE, FILL_IN_OPENINGS, FILL_INS, OPEN_QUESTION,
    OTHER_FILL_IN_OPENINGS, SAMPLE_TASK_ID, UNFILLED_INPUT,
};
use markdown::Lines;

use super::visible::{Visible, bare, starts_with_any_case};

/// No fill-in is longer, so that looking for its end costs the same on any line.
const LONGEST: usize = 200;

/// The project's own template for a document. Few documents need it, so it is read on demand.
pub struct Template<'a> {
    read: &'a dyn Fn() -> Vec<u8>,
    /// Its lines that have a bracket, without their spacing.
    lines: OnceCell<HashSet<Vec<u8>>>,
}

impl<'a> Template<'a> {
    pub fn new(read: &'a dyn Fn() -> Vec<u8>) -> Self {
        Self { read, lines: OnceCell::new() }
    }

    pub fn has(&self, line: &[u8]) -> bool {
        // Far more than a template has; it bounds the memory that a stray file can take.
        const MOST_LINES: usize = 10_000;
        let lines = self.lines.get_or_init(|| {
            let bytes = (self.read)();
            let lines = Lines::new(&bytes).filter(|line| line.text.contains(&b'['));
            lines.take(MOST_LINES).map(|line| without_spacing(line.text)).collect()
        });
        !lines.is_empty() && lines.contains(&without_spacing(line))
    }
}

fn without_spacing(line: &[u8]) -> Vec<u8> {
    bstr::concat(line.fields_with(char::is_whitespace))
}

pub fn is_comment(comment: &[u8]) -> bool {
    let inside = comment["<!--".len()..].trim_ascii_start();
    FILL_IN_COMMENTS.iter().any(|known| starts_with_any_case(inside, known))
}

pub enum FillIn<'a> {
    /// The stock templates have it.
    Stock(&'a [u8]),
    /// It is one only if the project's template has its line.
    Possible(&'a [u8]),
}

/// The first fill-in of a line.
pub fn find(line: &Visible) -> Option<FillIn<'_>> {
    let visible: &[u8] = &line.text;
    if let Some(fill_in) = sample_id(line).or_else(|| unfilled_input(visible)) {
        return Some(FillIn::Stock(fill_in));
    }
    let (mut at, mut is_quoted, mut possible) = (0, false, None);
    while let Some(next) = visible[at..].iter().position(|b| matches!(b, b'[' | b'{' | b'<' | b'"'))
    {
        let (before, rest) = visible.split_at(at + next);
        let near = &rest[..rest.len().min(LONGEST)];
        at += next + 1;
        match rest[0] {
            // After a word or a stop, it closes a quotation that began on an earlier line.
            b'"' => {
                is_quoted = !is_quoted
                    && !before.last().is_some_and(|b| b.is_ascii_alphanumeric() || *b == b'.')
            }
            b'[' => {
                let Some(brackets) = Brackets::at(before, near) else { continue };
                if brackets.is_stock() && !is_quoted {
                    return Some(FillIn::Stock(brackets.whole));
                }
                // An item may explain a term, as in `- **[Test]**: a test task`.
                let is_term = line.opens_item_at(before.len());
                if !is_term && brackets.could_be_fill_in() {
                    possible = possible.or(Some(brackets.whole));
                }
            }
            _ if OTHER_FILL_IN_OPENINGS.iter().any(|opening| near.starts_with_str(opening)) => {
                let end = near.find("}}").map(|end| end + 2).or(near.find(">").map(|end| end + 1));
                return Some(FillIn::Stock(&near[..end.unwrap_or(near.len())]));
            }
            _ => {}
        }
    }
    possible.map(FillIn::Possible)
}

/// `TXXX` where a task has its id.
fn sample_id(line: &Visible) -> Option<&'static [u8]> {
    bare(line.after_box()?).starts_with_str(SAMPLE_TASK_ID).then_some(SAMPLE_TASK_ID.as_bytes())
}

/// `$ARGUMENTS` where the description of the feature belongs.
fn unfilled_input(line: &[u8]) -> Option<&'static [u8]> {
    let before =
        line.trim_ascii_end().strip_suffix(b"\"")?.strip_suffix(UNFILLED_INPUT.as_bytes())?;
    before.ends_with(b": \"").then_some(UNFILLED_INPUT.as_bytes())
}

/// A pair of square brackets that is no link.
struct Brackets<'a> {
    whole: &'a [u8],
    inside: &'a [u8],
}

impl<'a> Brackets<'a> {
    /// The pair that `text` starts with.
    fn at(before: &[u8], text: &'a [u8]) -> Option<Self> {
        let end = text[1..].find_byteset(b"[]").map_or(text.len(), |end| end + 1);
        if text.get(end) != Some(&b']') {
            // A long fill-in may hold others, or end on a later line.
            let brackets = Self { whole: text, inside: &text[1..end] };
            return brackets.has_stock_opening().then_some(brackets);
        }
        let is_link = before.ends_with(b"]")
            || matches!(text.get(end + 1), Some(b'(' | b'['))
            || before.is_empty() && text.get(end + 1) == Some(&b':');
        let is_escaped = before.ends_with(b"\\");
        (!is_escaped && !is_link).then(|| Self { whole: &text[..=end], inside: &text[1..end] })
    }

    fn is_stock(&self) -> bool {
        FILL_INS.iter().any(|stock| self.inside == stock.as_bytes())
            || self.has_stock_opening()
            || self.inside.contains_str(FILL_IN_EXAMPLE) && !self.is_question()
    }

    fn has_stock_opening(&self) -> bool {
        FILL_IN_OPENINGS.iter().any(|opening| self.inside.starts_with_str(opening))
    }

    fn is_question(&self) -> bool {
        starts_with_any_case(self.inside, OPEN_QUESTION)
    }

    /// Whether it is neither a box, a tag nor a question.
    fn could_be_fill_in(&self) -> bool {
        let is_story = self.inside.starts_with(b"US");
        let is_tag =
            self.inside.len() < 2 || EXPLAINED_TAGS.iter().any(|tag| self.inside == tag.as_bytes());
        !is_story && !is_tag && !self.is_question()
    }
}
