//! From an entry's text to its value, if it states one. These state none:
//!
//! ```text
//! placeholder    = "[" … ("e.g" | "if applicable" | …) … "]"
//! not applicable = ("N/A" | "none" | "TBD" | …) [punctuation remark]
//! unchanged      = ("unchanged" | "same as" | …) [earlier feature] [punctuation denial]
//! ```
//!
//! So `None (std only)` and `Same as feature 002` name nothing. `None of our own` is a sentence, and
//! `Unchanged (PostgreSQL 17)` goes on to name something, so both are values.

use documents::vocabulary::{Words, plan};

use crate::entry::Entry;

/// What follows one of `words`, if `text` opens with it as a word of its own.
pub fn after(words: Words, text: &str) -> Option<&str> {
    let goes_on = |rest: &str| {
        rest.strip_prefix(['-', '.']).unwrap_or(rest).starts_with(char::is_alphanumeric)
    };
    words.strip(text).filter(|rest| !goes_on(rest))
}

/// Whether `text` says that there is nothing, nothing new, or nothing yet.
pub fn names_nothing(text: &str) -> bool {
    let bare = text.trim_start_matches(['[', '`', '_', '*', '【']);
    let is_all_of_it = |words| {
        after(words, bare).is_some_and(|rest| !rest.trim_start().starts_with(char::is_alphanumeric))
    };
    !text.contains(char::is_alphanumeric)
        || is_placeholder(text)
        || is_all_of_it(plan::UNFILLED)
        || is_all_of_it(plan::NOTHING)
        || after(plan::NEVER_A_SENTENCE, bare).is_some_and(|remark| !remark.contains(';'))
        || after(plan::UNCHANGED, bare).is_some_and(says_no_more)
}

/// `[e.g., Python 3.11]`, but no link.
fn is_placeholder(text: &str) -> bool {
    let inside = text.split(']').next().unwrap_or_default().to_lowercase();
    let mut signs = plan::PLACEHOLDER.iter().chain(plan::UNFILLED.iter());
    text.starts_with('[') && !text.contains("](") && signs.any(|sign| inside.contains(sign))
}

/// Whether `rest`, which follows "unchanged", at most names an earlier feature and adds a denial.
fn says_no_more(rest: &str) -> bool {
    let is_mark = |c| "—–:：(（;；,，.。".contains(c);
    let (reference, remark) = rest.split_once(is_mark).unwrap_or((rest, ""));
    let is_earlier = |word: &str| word.starts_with('0') || plan::EARLIER.has(word);
    let remark = remark.trim_start_matches(|c: char| !c.is_alphanumeric());
    (!reference.contains(char::is_alphanumeric) || reference.split([' ', '`', '[']).any(is_earlier))
        && (remark.is_empty() || after(plan::NO, remark).is_some())
}

/// The entry as one text.
pub fn text(entry: &Entry) -> Option<String> {
    let parts = [&entry.inline].into_iter().chain(entry.items.iter().map(|item| &item.text));
    let mut whole = String::new();
    for part in parts.filter(|part| !names_nothing(part)) {
        if !whole.is_empty() {
            whole += if whole.ends_with([':', '：', '.', '。']) { " " } else { "; " };
        }
        whole += part.trim_end_matches(';');
    }
    (!whole.is_empty()).then_some(whole)
}
