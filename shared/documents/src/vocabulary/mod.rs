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
/// const PHASE: Words = Words::new(&[("en", "phase|stage"), ("vi", "giai đoạn")]);
/// ```
#[derive(Clone, Copy)]
pub struct Words {
    rows: &'static [(&'static str, &'static str)],
    /// For the [`slot`] of a word's first byte, a bit for that of its second. Most text is ruled out
    /// by this alone.
    openings: [u32; 32],
}

impl Words {
    const fn new(rows: &'static [(&'static str, &'static str)]) -> Self {
        let (mut openings, mut row) = ([0; 32], 0);
        while row < rows.len() {
            let (words, mut at) = (rows[row].1.as_bytes(), 0);
            while at < words.len() {
                if at == 0 || words[at - 1] == b'|' {
                    let is_alone = at + 1 == words.len() || words[at + 1] == b'|';
                    let seconds = if is_alone { u32::MAX } else { 1 << slot(words[at + 1]) };
                    openings[slot(words[at])] |= seconds;
                }
                at += 1;
            }
            row += 1;
        }
        Self { rows, openings }
    }

    pub fn iter(self) -> impl Iterator<Item = &'static str> + Clone {
        self.rows.iter().flat_map(|(_language, words)| words.split('|'))
    }

    /// Whether `word`, in any case, is one of these.
    pub fn has(&self, word: &str) -> bool {
        self.strip(word) == Some("")
    }

    /// Like `has`, for text as a file has it.
    pub fn has_bytes(&self, word: &[u8]) -> bool {
        str::from_utf8(word).is_ok_and(|word| self.has(word))
    }

    /// What follows the longest of these that opens `text`, in any case.
    pub fn strip<'t>(&self, text: &'t str) -> Option<&'t str> {
        if !self.may_open(text.as_bytes()) {
            return None;
        }
        self.iter().filter_map(|known| after(known, text)).min_by_key(|rest| rest.len())
    }

    /// A quick look, which never says no where `strip` would find a word.
    pub fn may_open(&self, text: &[u8]) -> bool {
        let Some(&first) = text.first() else { return false };
        self.openings[slot(first)] & 1 << text.get(1).map_or(0, |&second| slot(second)) != 0
    }
}

/// A number below 32 that is the same for both cases of a letter: 1 for `a` and `A`.
const fn slot(byte: u8) -> usize {
    if byte.is_ascii() { byte as usize % 32 } else { 0 }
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
    let words = Words::new(&[("en", "need|need for"), ("ru", "этап")]);
    assert!(words.has("NEED") && words.has("Этап") && !words.has("needs") && !words.has(""));
    assert_eq!(Words::new(&[("en", "&|x")]).strip("&é"), Some("é"));
    assert_eq!(words.strip("Need for x"), Some(" x"));
}
