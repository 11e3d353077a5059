//! Telling an open question from a sentence about open questions.
//!
//! ```text
//! Keep rows for [NEEDS CLARIFICATION: how long?]     a marker: it asks something
//! Who may export? [NEEDS CLARIFICATION]              a marker: it follows a sentence
//! Retention is [NEEDS CLARIFICATION].                a marker: it stands for a value
//! **Storage**: NEEDS CLARIFICATION                   a field whose value is those words
//! - [x] No [NEEDS CLARIFICATION] markers remain      a mention
//! Search the plan for [NEEDS CLARIFICATION].         a mention: `search` speaks of markers
//! ```

use std::ops::Range;

use bstr::{ByteSlice, Finder};
use documents::requirements::id;
use documents::vocabulary::check::{
    BEFORE_A_VALUE, NO_MARKER, NO_QUESTION, OPEN_QUESTION, TALK_OF_MARKERS,
    TRANSLATED_OPEN_QUESTION,
};

use super::visible::{Visible, bare, starts_with_any_case};

const WORDS_LEN: usize = OPEN_QUESTION.len();

/// A few words on each side decide, which keeps a line with many mentions linear.
const NEAR: usize = 200;

pub struct Markers {
    /// The end of the second word, in capitals and not.
    endings: [Finder<'static>; 2],
}

impl Markers {
    pub fn new() -> Self {
        let ending = OPEN_QUESTION.split_once(' ').map_or(OPEN_QUESTION, |(_, word)| &word[1..]);
        let finder = |text: &str| Finder::new(text).into_owned();
        Self { endings: [finder(&ending.to_uppercase()), finder(ending)] }
    }

    /// Whether the words may be in `text`.
    pub fn are_in(&self, text: &[u8]) -> bool {
        self.endings.iter().any(|ending| ending.find(text).is_some())
    }

    /// The place of an open question in a line.
    pub fn find(&self, visible: &Visible) -> Option<Range<usize>> {
        let line: &[u8] = &visible.text;
        let english = self.endings.iter().flat_map(|ending| places(ending, line));
        let mut english = english.filter_map(|end| {
            let start = end.checked_sub(WORDS_LEN)?;
            let mut pairs = OPEN_QUESTION.bytes().zip(&line[start..end]);
            let is_words = pairs.all(|(known, b)| known == b' ' || known.eq_ignore_ascii_case(b));
            (is_words && is_open(visible, start..end)).then_some(start)
        });
        let start = english.next().or_else(|| translated(line))?;
        let start = start - usize::from(line[..start].ends_with(b"["));
        let length = match line[start] {
            b'[' => line[start..].find_byte(b']').map_or(line.len() - start, |end| end + 1),
            _ => WORDS_LEN,
        };
        Some(start..start + length)
    }
}

/// The offset after each match.
fn places(finder: &Finder, line: &[u8]) -> impl Iterator<Item = usize> {
    let mut at = 0;
    std::iter::from_fn(move || {
        at += finder.find(&line[at..])? + finder.needle().len();
        Some(at)
    })
}

fn translated(line: &[u8]) -> Option<usize> {
    if line.is_ascii() {
        return None;
    }
    line.find_iter("[").find(|&start| {
        let inside = line[start + 1..line.len().min(start + NEAR)].to_str_lossy();
        TRANSLATED_OPEN_QUESTION.strip(&inside).is_some_and(|rest| asks(rest.as_bytes()))
    })
}

/// Whether the words at `words` stand for an open question.
fn is_open(visible: &Visible, words: Range<usize>) -> bool {
    let line: &[u8] = &visible.text;
    let before = bare(&line[words.start.saturating_sub(NEAR)..words.start]);
    let after = bare(&line[words.end..line.len().min(words.end + NEAR)]);
    let is_capitals = line[words.end - 1].is_ascii_uppercase();
    let Some(before) = before.strip_suffix(b"[") else {
        let is_aside = ["(", " -", "—"].iter().any(|mark| before.ends_with_str(mark));
        let is_whole_value = after.is_empty() || after.starts_with(b"|") || after == b".";
        let has_remark = asks(after) || after.starts_with(b"(") && is_question(&after[1..]);
        return is_field(before) && is_whole_value
            || is_capitals && (is_field(before) && has_remark || is_aside && asks(after));
    };
    let Some(after) = after.strip_prefix(b"]").map(bare) else { return asks(after) };
    let before = bare(before);
    let is_checklist = visible.after_box().is_some();
    let goes_on = after.first().is_some_and(|b| b.is_ascii_lowercase() || *b == b'(');
    let follows_sentence = [".", "?", "。", "？"].iter().any(|end| before.ends_with_str(end));
    let opening = &visible.content()[..visible.content().len().min(NEAR)];
    let is_requirement = id::labelled_len(bare(opening)).is_some();
    let opens_item = visible.opens_item_at(words.start - "[".len());
    let stands_alone = follows_sentence || is_field(before) || is_requirement || opens_item;
    !is_checklist
        && is_question(after.strip_prefix(b":").unwrap_or(after))
        && (stands_alone && !goes_on || stands_for_value(before, after))
}

/// Whether a bare marker between these texts stands where its sentence needs a value.
fn stands_for_value(before: &[u8], after: &[u8]) -> bool {
    let words = |text: &[u8]| -> Vec<_> {
        let words = text.fields_with(|c| !c.is_alphanumeric());
        words.map(<[u8]>::to_ascii_lowercase).collect()
    };
    let is_talk = |word: &Vec<u8>| {
        TALK_OF_MARKERS.iter().any(|start| word.starts_with(start.as_bytes()))
            || NO_MARKER.has_bytes(word)
    };
    let ends_in_word = before.last().is_some_and(u8::is_ascii_alphabetic);
    let (before, after) = (words(before), words(after));
    ends_in_word
        && before.last().is_some_and(|word| BEFORE_A_VALUE.has_bytes(word))
        && !before.iter().chain(&after).any(is_talk)
}

/// Whether `after`, which follows the words, goes on to a question. That may be on the next line.
fn asks(after: &[u8]) -> bool {
    let separators = [":", "：", "- ", "—", "–"];
    separators.iter().find_map(|mark| after.strip_prefix(mark.as_bytes())).is_some_and(is_question)
}

fn is_question(text: &[u8]) -> bool {
    let text = text.trim_ascii_start();
    !NO_QUESTION.iter().any(|start| starts_with_any_case(text, start))
}

/// Whether `before` ends with the label of a field, or the edge of a table's cell.
fn is_field(before: &[u8]) -> bool {
    let is_first_cell = before == b"|";
    [":", "：", "|"].iter().any(|end| before.ends_with_str(end)) && !is_first_cell
}
