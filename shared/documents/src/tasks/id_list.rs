//! Lists of ids in running text.
//!
//! ```text
//! list = item ("," | "and" | "/" | "&" item)*
//! item = id | id ("-" | "to" | "..") id          T001-T003, 3.1-3
//! ```

use super::id::{self, Counter};
use crate::vocabulary::order::{SEPARATOR, UP_TO};

/// The most references of one kind, and the most files, that are read from one task.
pub const MOST: usize = 1000;

pub struct Reference {
    pub id: String,
    /// If not, it is a reference only where the list has such a task.
    pub is_certain: bool,
}

/// Reads items for as long as `split` finds one, and gives what follows the last.
pub fn read_list<'a>(
    text: &'a str,
    split: impl Fn(&'a str) -> Option<(&'a str, &'a str)>,
) -> (Vec<Reference>, &'a str) {
    let (mut items, mut rest, mut next) = (vec![], text, Some(text));
    let certain = |id: &str| Reference { id: id.to_owned(), is_certain: true };
    while items.len() < MOST
        && let Some((first, after)) = next.and_then(&split)
    {
        items.push(certain(first));
        rest = after.trim_start_matches(['*', '`']);
        if let Some((last, after)) = range_end(first, rest, &split) {
            let inside = id::between(first, &last).into_iter();
            items.extend(inside.map(|id| Reference { id, is_certain: false }));
            items.push(certain(&last));
            rest = after;
        }
        next = after_separator(rest);
    }
    (items, rest)
}

/// The end of a range from `first`, if `text` goes on with one: `-T005`, ` to T005` or `–005`.
fn range_end<'a>(
    first: &str,
    text: &'a str,
    split: impl Fn(&'a str) -> Option<(&'a str, &'a str)>,
) -> Option<(String, &'a str)> {
    let after_mark = UP_TO.strip(text.trim_start_matches(' '))?;
    let end = after_mark.trim_start_matches([' ', '`', '*']);
    let counter = Counter::of(first);
    // A bare number keeps the stem of the start: `T001-005`, `3.1-3`.
    let short = id::split_number(end).filter(|_| !text.starts_with(' '));
    let short = short.and_then(|(number, rest)| Some((number.parse().ok()?, rest)));
    match (counter, short) {
        (Some(counter), Some((number, rest))) => {
            (number > counter.number).then(|| (counter.with(number), rest))
        }
        _ => split(end).map(|(last, rest)| (last.to_owned(), rest)),
    }
}

/// Where the next item would start, past a short remark in brackets and a comma or an `and`.
fn after_separator(text: &str) -> Option<&str> {
    let mut text = text.trim_start_matches(' ');
    if text.starts_with('(') {
        text = &text[text.bytes().take(80).position(|byte| byte == b')')? + 1..];
    }
    Some(SEPARATOR.strip(text.trim_start_matches(' '))?.trim_start_matches([' ', '`', '*']))
}

pub fn skip_decoration(text: &str) -> &str {
    text.trim_start_matches([' ', ':', '：', '*', '_', '`', '[', '#', '§', '\u{a0}'])
}

/// The offsets of the words whose first three bytes pass `wanted`, and of each letter beyond
/// Latin, since some scripts have no spaces.
pub fn word_starts(text: &str, wanted: impl Fn([u8; 3]) -> bool) -> impl Iterator<Item = usize> {
    let mut in_word = false;
    text.as_bytes().windows(3).enumerate().filter_map(move |(at, start)| {
        let is_first = !in_word;
        in_word = start[0].is_ascii_alphanumeric();
        let is_wanted = in_word && is_first && wanted([start[0], start[1], start[2]]);
        (is_wanted || start[0] >= 0xD0).then_some(at)
    })
}
