//! Every word and mark that carries a meaning in a document, by meaning and language. No reader
//! spells one itself, so all agree on them.
//!
//! The lists name exact forms: labels, statuses and tags. They do not grow to guess at sentences.

pub mod check;
pub mod file;
pub mod order;
pub mod plan;
pub mod requirement;
pub mod state;

/// The ways to say one thing. Each row is a language, by its ISO 639 code, and its words in lower
/// case, with `|` between them:
///
/// ```text
/// const PHASE: Words = Words(&[("en", "phase|stage"), ("vi", "giai đoạn")]);
/// ```
#[derive(Clone, Copy)]
pub struct Words(&'static [(&'static str, &'static str)]);

impl Words {
    pub fn iter(self) -> impl Iterator<Item = &'static str> + Clone {
        self.0.iter().flat_map(|(_language, words)| words.split('|'))
    }

    /// Whether `word`, in any case, is one of these.
    pub fn has(self, word: &str) -> bool {
        self.iter().any(|known| after(known, word) == Some(""))
    }

    /// Like `has`, for text as a file has it.
    pub fn has_bytes(self, word: &[u8]) -> bool {
        str::from_utf8(word).is_ok_and(|word| self.has(word))
    }

    /// What follows the longest of these that opens `text`, in any case.
    pub fn strip(self, text: &str) -> Option<&str> {
        self.iter().filter_map(|known| after(known, text)).min_by_key(|rest| rest.len())
    }
}

/// What follows `known`, which is in lower case, if `text` opens with it in any case.
fn after<'t>(known: &str, text: &'t str) -> Option<&'t str> {
    let (start, rest) = text.split_at_checked(known.len())?;
    let is_same = start.eq_ignore_ascii_case(known)
        || !known.is_ascii() && start.chars().flat_map(char::to_lowercase).eq(known.chars());
    is_same.then_some(rest)
}

#[test]
fn words_match_in_any_case_and_the_longest_wins() {
    let words = Words(&[("en", "need|need for"), ("ru", "этап")]);
    assert!(words.has("NEED") && words.has("Этап") && !words.has("needs") && !words.has(""));
    assert_eq!(words.strip("Need for x"), Some(" x"));
}
