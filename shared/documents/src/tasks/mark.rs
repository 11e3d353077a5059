//! What says whether a task is done: a box, a green tick or a status.
//!
//! ```text
//! done    [x]  [X]  [✓]  [DONE]    ✅    Status: Complete    Status: ✅
//! open    [ ]  []   [-]  [~]             Status: Blocked     Status: Completed 2 of 5
//! ```

use std::ops::Range;

use bstr::ByteSlice;
use markdown::Block;

use crate::vocabulary::Words;
use crate::vocabulary::state::{DONE, HEDGE, NONE_LEFT, OPEN, OUT_OF, STATUS, TICKS, WORK_LEFT};

/// How a mark is written.
#[derive(Clone, Copy, PartialEq)]
pub enum Form {
    Box,
    /// The value of a status line or column.
    Status,
    /// A picture, or a remark in a heading. A box could stand in its place.
    Sign,
}

#[derive(Clone, Copy)]
pub struct Mark {
    /// The index of the entry that it marks.
    pub owner: u32,
    pub line: u32,
    /// Where its text is in the list. That of a box is what stands between the brackets.
    pub offset: u32,
    pub length: u16,
    pub form: Form,
    pub done: bool,
}

/// A box such as `[x]`.
pub struct Checkbox<'a> {
    /// What is between the brackets.
    pub inside: &'a [u8],
    pub done: bool,
    /// Whether it holds a word or a letter, as `[WIP]` does, and so may be a tag instead.
    pub may_be_tag: bool,
    /// What follows it.
    pub rest: &'a [u8],
}

impl<'a> Checkbox<'a> {
    /// The box that `text` starts with.
    pub fn at(text: &'a [u8]) -> Option<Self> {
        let width = text.strip_prefix(b"[")?.iter().take(24).position(|&b| b == b']')?;
        let (inside, rest) = (&text[1..=width], &text[width + 2..]);
        let (done, may_be_tag) = match inside {
            b" " => return Some(Self { inside, done: false, may_be_tag: false, rest }),
            b"x" | b"X" => (true, false),
            _ => {
                let word = inside.to_str_lossy();
                let word = word.trim();
                let done = means_done(word);
                (done, !done && (word.contains(char::is_alphanumeric) || word.chars().count() > 2))
            }
        };
        let is_link = rest.starts_with(b"(") && !inside.trim_ascii().is_empty();
        (!is_link && !inside.contains(&b'[')).then_some(Self { inside, done, may_be_tag, rest })
    }

    /// The first sure box in `text` and its offset there; `list[x]` and code hold none.
    pub fn within(text: &'a [u8]) -> Option<(usize, Self)> {
        let mut in_code = false;
        text.iter().enumerate().find_map(|(at, &byte)| {
            in_code ^= byte == b'`';
            let found = Self::at(&text[at..])?;
            let is_index = text[..at].last().is_some_and(u8::is_ascii_alphabetic);
            let is_sure = !found.may_be_tag && !found.inside.is_empty();
            (is_sure && !in_code && !is_index).then_some((at, found))
        })
    }

    /// The mark of this box, which stands on `line`.
    pub(super) fn mark(&self, line: &Block) -> Mark {
        Mark::new(Form::Box, self.inside, self.done, line)
    }
}

impl Mark {
    /// `text` is a slice of `line`.
    pub fn new(form: Form, text: &[u8], done: bool, line: &Block) -> Self {
        let (offset, length) =
            (line.offset_of(text) as u32, text.len().min(u16::MAX.into()) as u16);
        Self { owner: 0, line: line.number as u32, offset, length, form, done }
    }

    pub fn is_box(&self) -> bool {
        self.form == Form::Box
    }

    pub fn range(&self) -> Range<usize> {
        self.offset as usize..self.offset as usize + usize::from(self.length)
    }

    /// What a status such as `✅ Done`, `In progress` or `[ ]` says, if anything.
    pub fn of_status(value: &[u8], line: &Block) -> Option<Self> {
        let bare = &value[value.iter().take_while(|b| b"*_`- \t".contains(b)).count()..];
        match Checkbox::at(bare) {
            Some(checkbox) => Some(checkbox.mark(line)),
            None => {
                Some(Self::new(Form::Status, value, status_is_done(&bare.to_str_lossy())?, line))
            }
        }
    }
}

fn status_is_done(status: &str) -> Option<bool> {
    let ticked = status.starts_with(TICKS);
    let text = status.trim_start_matches(|c| TICKS.contains(&c) || "*_ \u{a0}—–".contains(c));
    let (first, rest) = text.split_at(first_word(text).len());
    if shows_work_left(text) {
        Some(false)
    } else if means_done(first) {
        let rest = rest.trim_start_matches(|c: char| !c.is_alphanumeric());
        // Further on, a share is more often a result: `Done, with 80% coverage`.
        let is_share =
            split_figure(rest).is_some_and(|(part, rest)| part < 100 && rest.starts_with('%'));
        Some(!HEDGE.has(first_word(rest)) && !is_share)
    } else if text.is_empty() {
        ticked.then_some(true)
    } else {
        // A tick also stands before `Ready to start`, so with other words it settles nothing.
        (!ticked).then_some(false)
    }
}

/// Whether any part of a status says that some is left: `pending`, `except`, `2 of 5`.
fn shows_work_left(status: &str) -> bool {
    const LONGEST_CLAUSE: usize = 40;
    let status = status.replace(['-', '_'], " ");
    let is_denied = |at: usize| {
        let clause = status.as_bytes()[..at].iter().rev().take(LONGEST_CLAUSE);
        let length = clause.take_while(|byte| !b",;:()".contains(byte)).count();
        status
            .get(at - length..at)
            .is_some_and(|clause| NONE_LEFT.has(first_word(clause.trim_start())))
    };
    let opens_word =
        |at: &usize| !status[..*at].ends_with(|c: char| c.is_alphanumeric() || c == '/');
    status.char_indices().map(|(at, _)| at).filter(opens_word).any(|at| {
        let text = &status[at..];
        let opens_with =
            |words: Words| words.strip(text).is_some_and(|rest| first_word(rest).is_empty());
        (opens_with(OPEN) || opens_with(WORK_LEFT)) && !is_denied(at)
            || is_partial_count(text) == Some(true)
    })
}

/// Whether the `2 of 5` or `2/5` that opens `text` is short of the whole. `3/10/2026` is a date.
fn is_partial_count(text: &str) -> Option<bool> {
    let (part, rest) = split_figure(text)?;
    let (whole, after) = split_figure(OUT_OF.strip(rest)?.trim_start())?;
    Some(part < whole && !after.starts_with('/'))
}

fn split_figure(text: &str) -> Option<(u32, &str)> {
    let (digits, rest) = text.split_at(text.bytes().take_while(u8::is_ascii_digit).count());
    Some((digits.parse().ok()?, rest.trim_start()))
}

pub fn first_word(text: &str) -> &str {
    text.split(|c: char| !c.is_alphanumeric()).next().unwrap_or_default()
}

pub fn means_done(word: &str) -> bool {
    !word.is_empty() && (word.chars().all(|c| TICKS.contains(&c)) || DONE.has(word))
}

pub fn means_open(status: &[u8]) -> bool {
    OPEN.has(&status.to_str_lossy().trim().replace(['_', '-'], " "))
}

/// Whether a table's column with this title holds statuses.
pub fn is_status_column(title: &[u8]) -> bool {
    let title = title.to_str_lossy();
    let title = title.trim_matches(['*', '_', '`', ' ', '?']);
    STATUS.has(title) || means_done(title)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn statuses() {
        for (status, done) in [
            ("Complete", Some(true)),
            ("✅", Some(true)),
            ("✅ **Done** (3/10/2026)", Some(true)),
            ("Completed 5 of 5", Some(true)),
            ("Done, with 80% coverage", Some(true)),
            ("Completed 2 of 5", Some(false)),
            ("Done (2/5)", Some(false)),
            ("Complete: 40%", Some(false)),
            ("Done, except the docs", Some(false)),
            ("Done for 1 of 3 formats", Some(false)),
            ("Complete (pending review)", Some(false)),
            ("✅ Done; docs are in-progress", Some(false)),
            ("Done on 2026/03/10, with a button", Some(true)),
            ("Done (tests failing)", Some(false)),
            ("Done, needs review", Some(false)),
            ("Done, 2 left", Some(false)),
            ("Done, 0 failing; nothing left", Some(true)),
            ("Done (no tests), review pending", Some(false)),
            ("Done - added the missing index", Some(true)),
            ("Not complete", Some(false)),
            ("✅ Ready to start", None),
            ("", None),
        ] {
            assert_eq!(status_is_done(status), done, "{status}");
        }
    }
}
