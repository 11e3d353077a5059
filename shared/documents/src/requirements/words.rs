//! The vocabulary's words, made ready to be looked for at each word of a document.

use std::cmp::Reverse;
use std::sync::LazyLock;

use bstr::ByteSlice;

use crate::vocabulary::Words;
use crate::vocabulary::requirement as vocabulary;

pub static STORY: LazyLock<Phrases> = LazyLock::new(|| Phrases::of(&[vocabulary::STORY]));
pub static STORY_OR_STORIES: LazyLock<Phrases> =
    LazyLock::new(|| Phrases::of(&[vocabulary::STORY, vocabulary::STORIES]));
pub static REQUIREMENT: LazyLock<Phrases> =
    LazyLock::new(|| Phrases::of(&[vocabulary::REQUIREMENT]));
pub static CITING: LazyLock<Phrases> =
    LazyLock::new(|| Phrases::of(&[vocabulary::REQUIREMENT, vocabulary::REQUIREMENTS]));
pub static CRITERIA: LazyLock<Phrases> = LazyLock::new(|| Phrases::of(&[vocabulary::CRITERIA]));

pub struct Phrases {
    /// Each with its first letter, the longest first.
    phrases: Vec<(char, &'static str)>,
    /// By [`opening`], whether one may open so. That settles most words.
    openings: [bool; 1 << 10],
}

/// A number for the first two bytes of a word that opens with an ASCII letter, in either case.
fn opening(first: u8, second: u8) -> usize {
    usize::from(first & 31) << 5 | usize::from(second & 31)
}

impl Phrases {
    fn of(lists: &[Words]) -> Self {
        let all = lists.iter().flat_map(|words| words.iter());
        let mut phrases: Vec<_> =
            all.filter_map(|phrase| Some((phrase.chars().next()?, phrase))).collect();
        phrases.sort_by_key(|(_, phrase)| Reverse(phrase.len()));
        let mut openings = [false; 1 << 10];
        for (_, phrase) in &phrases {
            if let [first @ b'a'..=b'z', second, ..] = *phrase.as_bytes() {
                openings[opening(first, second)] = true;
            }
        }
        Self { phrases, openings }
    }

    /// Whether a phrase may open `text`.
    pub fn may_open(&self, text: &[u8]) -> bool {
        matches!(*text, [first, second, ..] if !first.is_ascii() || self.openings[opening(first, second)])
    }

    /// What follows the longest phrase that opens `text`, in any letter case, and with any kind of
    /// space between its words.
    pub fn strip<'a>(&self, text: &'a [u8]) -> Option<&'a [u8]> {
        let first = text.chars().next().filter(|_| self.may_open(text))?.to_lowercase().next()?;
        self.phrases.iter().filter(|(letter, _)| *letter == first).find_map(|(_, phrase)| {
            let mut chars = text.chars();
            let is_next = |wanted: char| {
                chars.next().is_some_and(|c| {
                    c.to_lowercase().eq([wanted]) || wanted == ' ' && c.is_whitespace()
                })
            };
            phrase.chars().all(is_next).then(|| chars.as_bytes())
        })
    }
}
