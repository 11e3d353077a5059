//! Telling a dependency's name from prose, by its shape alone. What is in brackets does not count.
//!
//! A *plain* word is all lower-case letters, as most words of a sentence are. A name may be one
//! plain word, with or without a version. Otherwise it has none, but for a last word after a
//! *marked* one, which no sentence would have: `FastAPI`, `date-fns`, `2.x` or code.
//!
//! ```text
//! names   chi    tokio 1.4    React Hook Form 7    SQLAlchemy 2.x async    Zod for the forms
//! prose   for now    chosen for speed    The router    no ORM    既存のパーサー
//! ```
//!
//! This loses `shadcn components`, but a missing name does less harm than a false one.

use documents::vocabulary::plan;

use crate::value::after;

/// Few packages have a name of more words.
const MOST_WORDS: usize = 6;

/// The characters of `text` that are in neither brackets nor backticks, with their offsets. A code
/// span leaves its last backtick.
pub fn outside_brackets(text: &str) -> impl Iterator<Item = (usize, char)> {
    let (mut depth, mut in_code) = (0_usize, false);
    text.char_indices().filter(move |&(_, c)| {
        let was_outside = depth == 0;
        match c {
            '`' => in_code = !in_code,
            _ if in_code => {}
            '(' | '[' | '{' | '（' | '【' | '「' => depth += 1,
            ')' | ']' | '}' | '）' | '】' | '」' => depth = depth.saturating_sub(1),
            _ => {}
        }
        was_outside && depth == 0 && !in_code
    })
}

fn is_plain(word: &str) -> bool {
    word.bytes().all(|b| b.is_ascii_lowercase())
}

fn is_version(word: &str) -> bool {
    let number = word.trim_start_matches(['v', '^', '~', '>', '<', '=', '≥']);
    number.chars().next().is_none_or(|c| c.is_ascii_digit())
}

/// Whether `text` has a word that is more than a word of the language, capitalised or not.
pub fn is_marked(text: &str) -> bool {
    let has_mark = |word: &str| word.chars().skip(1).any(|c| !c.is_lowercase());
    text.contains(|c: char| c == '`' || c.is_ascii_digit()) || text.split(' ').any(has_mark)
}

/// Whether `text` pins a package down, as `Qt 6.5` and code do.
pub fn is_exact(text: &str) -> bool {
    text.starts_with('`') || text.split(' ').any(|word| is_version(word) && word.contains('.'))
}

/// Whether `text` opens by saying that there is nothing, or nothing to list.
pub fn is_denial(text: &str) -> bool {
    let text = text.trim_start_matches(|c: char| !c.is_alphanumeric());
    let words = [plan::NO, plan::NOTHING, plan::UNFILLED, plan::UNCHANGED, plan::REMARK];
    words.into_iter().any(|words| after(words, text).is_some())
}

pub fn is_name(text: &str) -> bool {
    // A link's words are its name.
    let link = text.strip_prefix('[').and_then(|rest| rest.split_once("]("));
    let text = link.map_or(text, |(words, _)| words);
    let bare: String = outside_brackets(text).map(|(_, c)| c).collect();
    let words =
        bare.split(' ').filter(|word| word.contains(|c: char| c.is_alphanumeric() || c == '`'));
    let all: Vec<_> = words.collect();
    let words = all.split(|word| plan::FOR.has(word)).next().unwrap_or_default();
    let names: Vec<_> = words.split(|word| plan::BETWEEN_NAMES.has(word)).collect();
    // `chosen for speed` and `small and fast` have plain words where the names would be.
    let is_alone = names.len() == 1 && words.len() == all.len();
    let has_more_than_plain = names.iter().copied().flatten().any(|word| !is_plain(word));
    !words.is_empty()
        && (is_alone || has_more_than_plain)
        && names.iter().all(|name| is_one_name(name))
        && !is_denial(text)
}

fn is_one_name(words: &[&str]) -> bool {
    let is_latin = |word: &&str| word.chars().all(|c| c.is_ascii() || !c.is_alphabetic());
    let fits = match words {
        [first, rest @ ..] if is_plain(first) => rest.iter().all(|word| is_version(word)),
        [start @ .., last] if is_plain(last) => {
            start.iter().any(|word| is_marked(word)) && !start.iter().any(|word| is_plain(word))
        }
        _ => !words.iter().any(|word| is_plain(word)),
    };
    fits && words.len() <= MOST_WORDS && words.iter().all(is_latin)
}
