//! What says whether a task is done: a box, a green tick or a status.
//!
//! ```text
//! done    [x]  [X]  [✓]  [DONE]    ✅    Status: Complete    Status: ✅
//! open    [ ]  []   [-]  [~]             Status: Blocked     Status: Completed 2 of 5
//! ```

use base::word::is_one_of;
use bstr::ByteSlice;

use super::classify::Line;

const TICKS: [char; 5] = ['✅', '✓', '✔', '☑', '\u{fe0f}'];
const DONE_WORDS: &str = "x ｘ done complete completed 完成 已完成 完了 완료 completado completada \
    hecho concluído concluída feito готово выполнено";
/// With `_` for a space.
const OPEN_WORDS: &str = "pending todo to_do wip in_progress not_started blocked";
const STATUS_WORDS: &str = "status 状态 狀態 状態 ステータス 상태 estado статус";
/// After a word such as `Done`, these take it back.
const HEDGES: &str = "when once if except but partly partially only soon";

#[derive(Clone, Copy)]
pub struct Mark {
    /// The index of the entry that it marks.
    pub owner: u32,
    pub line: u32,
    /// For a box, the offset of what is between its brackets.
    pub offset: u32,
    /// For a box, the length of what is between its brackets.
    pub box_width: Option<u8>,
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
    pub(super) fn mark(&self, line: &Line) -> Mark {
        Mark {
            offset: line.offset_of(self.inside) as u32,
            box_width: Some(self.inside.len() as u8),
            ..Mark::without_box(self.done, line)
        }
    }
}

impl Mark {
    pub fn without_box(done: bool, line: &Line) -> Self {
        Self { owner: 0, line: line.number as u32, offset: 0, box_width: None, done }
    }

    pub fn is_box(&self) -> bool {
        self.box_width.is_some()
    }

    /// What a status such as `✅ Done`, `In progress` or `[ ]` says, if anything.
    pub fn of_status(value: &[u8], line: &Line) -> Option<Self> {
        let value = &value[value.iter().take_while(|b| b"*_`- \t".contains(b)).count()..];
        match Checkbox::at(value) {
            Some(checkbox) => Some(checkbox.mark(line)),
            None => Some(Self::without_box(status_is_done(&value.to_str_lossy())?, line)),
        }
    }
}

fn status_is_done(status: &str) -> Option<bool> {
    let ticked = status.starts_with(TICKS);
    let text = status.trim_start_matches(|c| TICKS.contains(&c) || "*_ \u{a0}—–".contains(c));
    let (first, rest) = text.split_at(first_word(text).len());
    if means_done(first) {
        let second = first_word(rest.trim_start_matches(|c: char| !c.is_alphanumeric()));
        Some(!is_among(HEDGES, second) && !has_partial_count(rest))
    } else if text.is_empty() {
        ticked.then_some(true)
    } else {
        // A tick also stands before `Ready to start`, so with other words it settles nothing.
        (!ticked).then_some(false)
    }
}

/// Whether the first figure in `text` says that some is left: `2 of 5`, `2/5` or `40%`.
fn has_partial_count(text: &str) -> bool {
    fn split_figure(text: &str) -> Option<(u32, &str)> {
        let (digits, rest) = text.split_at(text.bytes().take_while(u8::is_ascii_digit).count());
        Some((digits.parse().ok()?, rest.trim_start()))
    }
    let text = text.trim_start_matches(|c: char| !c.is_alphanumeric());
    let Some((part, rest)) = split_figure(text) else { return false };
    let whole = ["/", "of", "out of"].iter().find_map(|word| rest.strip_prefix(word));
    match whole.and_then(|whole| split_figure(whole.trim_start())) {
        // `3/10/2026` is a date.
        Some((whole, after)) => part < whole && !after.starts_with('/'),
        None => part < 100 && rest.starts_with('%'),
    }
}

pub fn first_word(text: &str) -> &str {
    text.split(|c: char| !c.is_alphanumeric()).next().unwrap_or_default()
}

/// Whether `word`, in any case, is one of the space-separated `words`.
pub fn is_among(words: &str, word: &str) -> bool {
    is_one_of(word.to_lowercase().as_bytes(), words)
}

pub fn means_done(word: &str) -> bool {
    !word.is_empty() && (word.chars().all(|c| TICKS.contains(&c)) || is_among(DONE_WORDS, word))
}

pub fn means_open(status: &[u8]) -> bool {
    is_among(OPEN_WORDS, &status.to_str_lossy().trim().replace([' ', '-'], "_"))
}

/// Whether `label` is `Status`, in any emphasis.
pub fn is_status_label(label: &[u8]) -> bool {
    is_among(STATUS_WORDS, label.to_str_lossy().trim_matches(['*', '_', '`', ' ']))
}

/// Whether a table's column with this title holds statuses.
pub fn is_status_column(title: &[u8]) -> bool {
    is_status_label(title) || means_done(title.to_str_lossy().trim_matches(['*', '?']))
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
            ("Not complete", Some(false)),
            ("✅ Ready to start", None),
            ("", None),
        ] {
            assert_eq!(status_is_done(status), done, "{status}");
        }
    }
}
