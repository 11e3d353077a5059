//! Short lists of words and phrases, and asking whether a text starts with one.
//!
//! Every label and value of a plan is tried against several lists, and nearly none is in any. So a
//! list knows, from compile time, which first two bytes its phrases have, and most texts are turned
//! away on those alone.

/// Phrases in lower case, with `|` between them.
pub struct Phrases {
    list: &'static str,
    /// A bit for each of the 256 buckets, set if a phrase falls in it.
    buckets: [u64; 4],
}

/// A number for a text's first two bytes, the same in either case of ASCII letters.
const fn bucket(first: u8, second: u8) -> usize {
    const CASE_BIT: u8 = 0x20;
    (first | CASE_BIT).wrapping_mul(27).wrapping_add(second | CASE_BIT) as usize
}

impl Phrases {
    pub const fn new(list: &'static str) -> Self {
        let (bytes, mut buckets, mut at) = (list.as_bytes(), [0; 4], 0);
        while at < bytes.len() {
            if at == 0 || bytes[at - 1] == b'|' {
                let has_second = at + 1 < bytes.len() && bytes[at + 1] != b'|';
                let bucket = bucket(bytes[at], if has_second { bytes[at + 1] } else { 0 });
                buckets[bucket / 64] |= 1 << (bucket % 64);
            }
            at += 1;
        }
        Self { list, buckets }
    }

    pub fn all(&self) -> impl Iterator<Item = &'static str> {
        self.list.split('|')
    }

    /// The first phrase that `text` may start with and that passes `test`.
    #[inline]
    pub fn find(&self, text: &str, test: impl Fn(&str) -> bool) -> Option<&'static str> {
        let byte = |at| text.as_bytes().get(at).copied().unwrap_or(0);
        let is_set = |bucket: usize| self.buckets[bucket / 64] >> (bucket % 64) & 1 == 1;
        let is_possible = is_set(bucket(byte(0), byte(1))) || is_set(bucket(byte(0), 0));
        if is_possible { self.all().find(|phrase| test(phrase)) } else { None }
    }

    pub fn has(&self, word: &str) -> bool {
        self.find(word, |phrase| phrase == word).is_some()
    }

    /// What follows the first phrase that `text` starts with, in either case of ASCII letters.
    pub fn after<'a>(&self, text: &'a str) -> Option<&'a str> {
        let starts_it = |phrase: &str| {
            text.get(..phrase.len()).is_some_and(|start| start.eq_ignore_ascii_case(phrase))
        };
        self.find(text, starts_it).map(|phrase| &text[phrase.len()..])
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_phrase_is_found() {
        let phrases = Phrases::new("a|no |none|无|x");
        assert!(phrases.all().all(|phrase| phrases.has(phrase)));
        assert!(!phrases.has("no") && !phrases.has(""));
        for (text, expected) in [("No ORM", "ORM"), ("无需", "需"), ("ab", "b"), ("note", "")] {
            assert_eq!(phrases.after(text).unwrap_or_default(), expected);
        }
    }
}
