//! What says whether a task is done: a box, a tick or a status.

use std::ops::Range;

use crate::word::is_one_of;
use bstr::ByteSlice;

const TICKS: [char; 5] = ['✅', '✓', '✔', '☑', '\u{fe0f}'];
const DONE_WORDS: &str = "x ｘ done complete completed 完成 已完成 完了 완료 completado completada \
    hecho concluído concluída feito готово выполнено";
const STATUS_WORDS: &str = "status 状态 狀態 状態 ステータス 상태 estado статус";

pub struct Mark {
    pub line: usize,
    pub done: bool,
    /// For a box, the bytes between its brackets.
    pub inside: Option<Range<usize>>,
}

/// A box such as `[x]`.
pub struct Checkbox<'a> {
    /// The length of what is between the brackets.
    pub width: usize,
    pub done: bool,
    /// Whether it holds a word or a letter, as `[WIP]` does, and so may be no box at all.
    pub doubtful: bool,
    pub rest: &'a [u8],
}

impl<'a> Checkbox<'a> {
    /// The box that `text` starts with.
    pub fn at(text: &'a [u8]) -> Option<Self> {
        let width = text.strip_prefix(b"[")?.iter().take(24).position(|&b| b == b']')?;
        let (inner, rest) = (text[1..=width].to_str_lossy(), &text[width + 2..]);
        let inner = inner.trim();
        let is_link = !inner.is_empty() && rest.starts_with(b"(");
        let done = means_done(inner);
        let doubtful =
            !done && (inner.contains(char::is_alphanumeric) || inner.chars().count() > 2);
        (!is_link && !inner.contains('[')).then_some(Self { width, done, doubtful, rest })
    }

    /// The first sure box in `text` and its offset there; `list[x]` and code hold none.
    pub fn within(text: &'a [u8]) -> Option<(usize, Self)> {
        let mut in_code = false;
        text.iter().enumerate().find_map(|(at, &byte)| {
            in_code ^= byte == b'`';
            let is_index = text[..at].last().is_some_and(u8::is_ascii_alphabetic);
            let found = Self::at(&text[at..]).filter(|found| !found.doubtful && found.width > 0)?;
            (!in_code && !is_index).then_some((at, found))
        })
    }

    /// The mark of this box, whose `[` is at `offset` in the document.
    pub fn mark(&self, offset: usize, line: usize) -> Mark {
        Mark { line, done: self.done, inside: Some(offset + 1..offset + 1 + self.width) }
    }
}

impl Mark {
    pub fn tick(line: usize) -> Self {
        Self { line, done: true, inside: None }
    }

    /// What a status such as `✅ Done`, `In progress` or `[ ]` says, if anything.
    pub fn of_status(value: &[u8], offset: usize, line: usize) -> Option<Self> {
        let start = value.iter().take_while(|b| b"*_`- \t".contains(b)).count();
        if let Some(checkbox) = Checkbox::at(&value[start..]) {
            return Some(checkbox.mark(offset + start, line));
        }
        let value = value[start..].to_str_lossy();
        let words = value.trim_start_matches(|c| TICKS.contains(&c) || "*_ —–".contains(c));
        let ticked = value.starts_with(TICKS);
        let first = words.split(|c: char| !c.is_alphanumeric()).next().unwrap_or_default();
        let done = means_done(first) || ticked && words.is_empty();
        // A tick also stands before `Ready to start`, so with other words it settles nothing.
        (done || !ticked && !words.is_empty()).then_some(Self { line, done, inside: None })
    }
}

fn is_among(words: &str, word: &str) -> bool {
    is_one_of(word.to_lowercase().as_bytes(), words)
}

fn means_done(word: &str) -> bool {
    !word.is_empty() && (word.chars().all(|c| TICKS.contains(&c)) || is_among(DONE_WORDS, word))
}

/// Whether `label` is `Status`, in any emphasis.
pub fn is_status_label(label: &[u8]) -> bool {
    is_among(STATUS_WORDS, label.to_str_lossy().trim_matches(['*', '_', '`', ' ']))
}

/// Whether a table's column with this title holds statuses.
pub fn is_status_column(title: &[u8]) -> bool {
    is_status_label(title) || means_done(title.to_str_lossy().trim_matches(['*', '?']))
}
