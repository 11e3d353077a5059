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
use markdown::Lines;

use super::{bare, starts_with_any_case};

/// The fill-ins in brackets of Spec Kit and cc-sdd that nobody would write for another reason.
const STOCK: &[&str] = &[
    "DATE",
    "FEATURE",
    "FEATURE NAME",
    "FEATURE_NAME",
    "Brief Title",
    "Entity 1",
    "Entity 2",
    "Entity1",
    "Entity2",
    "boundary condition",
    "endpoint/feature",
    "error scenario",
    "expected outcome",
    "initial state",
    "response/action",
    "user journey",
];

/// How the longer ones begin.
const STOCK_OPENINGS: &[&str] = &[
    "###-feature",
    "Add more user stor",
    "Brief description of what",
    "Describe how this can",
    "Describe the main user",
    "Describe this user",
    "Document the selected",
    "Explain the value",
    "Extract from feature",
    "Gates determined",
    "How to verify this",
    "What it represents",
    "e.g.,",
    "single/web/mobile",
];

/// How the fill-ins that are not in square brackets begin: cc-sdd's, then OpenSpec's.
const OTHER_OPENINGS: &[&str] = &[
    "{{BENEFIT}",
    "{{CAPABILITY}",
    "{{DETAIL_ITEM_",
    "{{INTRODUCTION}",
    "{{MAJOR_",
    "{{PROJECT_DESCRIPTION}",
    "{{REQUIREMENT_",
    "{{SUB_TASK_",
    "{{TASK_DESCRIPTION}",
    "<brief description of",
    "<what requirement is",
];

/// The comments that OpenSpec and cc-sdd leave where a text is to go.
const COMMENTS: &[&str] = &[
    "condition -->",
    "expected outcome -->",
    "requirement name -->",
    "requirement text -->",
    "scenario name -->",
    "Task description -->",
    "Task Group Name -->",
    "Will be generated in /kiro",
];

/// The tags that a finished list of tasks still explains.
const TAGS: &[&str] = &["ID", "P?", "Story", "Story?", "US?", "USn", "USx", "US#"];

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
    let mut line = line.to_vec();
    line.retain(|b| !b.is_ascii_whitespace());
    line
}

pub fn is_comment(comment: &[u8]) -> bool {
    let inside = comment["<!--".len()..].trim_ascii_start();
    COMMENTS.iter().any(|known| starts_with_any_case(inside, known))
}

pub enum FillIn<'a> {
    /// The stock templates have it.
    Stock(&'a [u8]),
    /// It is one only if the project's template has its line.
    Possible(&'a [u8]),
}

/// The first fill-in of a line. `visible` is the line without its code.
pub fn find(visible: &[u8]) -> Option<FillIn<'_>> {
    if let Some(fill_in) = sample_id(visible).or_else(|| unfilled_input(visible)) {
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
                possible = possible.or(brackets.could_be_fill_in(before).then_some(brackets.whole));
            }
            _ if OTHER_OPENINGS.iter().any(|opening| near.starts_with_str(opening)) => {
                let end = near.find("}}").map(|end| end + 2).or(near.find(">").map(|end| end + 1));
                return Some(FillIn::Stock(&near[..end.unwrap_or(near.len())]));
            }
            _ => {}
        }
    }
    possible.map(FillIn::Possible)
}

/// `TXXX` where a task has its id.
fn sample_id(line: &[u8]) -> Option<&[u8]> {
    let [b'[', _, b']', text @ ..] = markdown::list_item(line)? else { return None };
    bare(text).get(..4).filter(|id| id == b"TXXX")
}

/// `$ARGUMENTS` where the description of the feature belongs.
fn unfilled_input(line: &[u8]) -> Option<&'static [u8]> {
    line.trim_ascii_end().ends_with(b": \"$ARGUMENTS\"").then_some(b"$ARGUMENTS")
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
        STOCK.iter().any(|stock| self.inside == stock.as_bytes())
            || self.has_stock_opening()
            || self.inside.contains(&b',')
                && self.inside.contains_str(", e.g., ")
                && !self.is_question()
    }

    fn has_stock_opening(&self) -> bool {
        STOCK_OPENINGS.iter().any(|opening| self.inside.starts_with_str(opening))
    }

    fn is_question(&self) -> bool {
        starts_with_any_case(self.inside, "needs clarification")
    }

    /// Whether it is neither a box, a tag, a question, nor the term that an item explains.
    fn could_be_fill_in(&self, before: &[u8]) -> bool {
        let is_story = self.inside.starts_with(b"US");
        let is_tag = self.inside.len() < 2 || TAGS.iter().any(|tag| self.inside == tag.as_bytes());
        let is_term =
            before.len() < 12 && markdown::list_item(before).is_some_and(|b| bare(b).is_empty());
        !is_story && !is_tag && !is_term && !self.is_question()
    }
}
