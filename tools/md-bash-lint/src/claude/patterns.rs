//! A set of patterns in which `*` stands for any text, and a final ` *` also for none.
//!
//! Trying every pattern on every command would be quadratic. So each pattern is filed under a few
//! bytes that any text it matches must hold: `npm run lint *` may be filed under `run lint`. Only
//! the patterns filed under some part of a command are then tried on it.

use std::collections::{BTreeSet, HashMap, HashSet};

use bstr::ByteSlice;

const KEY_LENGTH: usize = 8;

#[derive(Default)]
pub struct Patterns {
    patterns: Vec<Vec<u8>>,
    known: HashSet<Vec<u8>>,
    /// Indexes into `patterns`.
    by_key: HashMap<Vec<u8>, Vec<usize>>,
    key_lengths: BTreeSet<usize>,
}

impl Patterns {
    pub fn add(&mut self, pattern: Vec<u8>) {
        if !self.known.insert(pattern.clone()) {
            return;
        }
        let required = pattern.strip_suffix(b" *").unwrap_or(&pattern);
        let runs = required.split_str("*").filter(|run| !run.is_empty());
        let keys = runs.flat_map(|run| run.windows(run.len().min(KEY_LENGTH)));
        let least_used = keys.min_by_key(|&key| self.by_key.get(key).map_or(0, Vec::len));
        let key = least_used.unwrap_or_default();
        self.key_lengths.insert(key.len());
        self.by_key.entry(key.to_vec()).or_default().push(self.patterns.len());
        self.patterns.push(pattern);
    }

    /// Whether this very pattern is in the set.
    pub fn contains(&self, pattern: &[u8]) -> bool {
        self.known.contains(pattern)
    }

    /// A pattern that matches `text`.
    pub fn find(&self, text: &[u8]) -> Option<&[u8]> {
        let mut tried = HashSet::new();
        let starts = 0..=text.len();
        let parts = self.key_lengths.iter().flat_map(|length| {
            starts.clone().filter_map(move |start| text.get(start..start + length))
        });
        parts
            .filter_map(|part| self.by_key.get(part).filter(|_| tried.insert(part)))
            .flatten()
            .map(|&index| &self.patterns[index][..])
            .find(|pattern| matches(pattern, text))
    }
}

fn matches(pattern: &[u8], text: &[u8]) -> bool {
    matches_whole(pattern, text)
        || pattern.strip_suffix(b" *").is_some_and(|start| matches_whole(start, text))
}

fn matches_whole(pattern: &[u8], text: &[u8]) -> bool {
    let Some((first, rest)) = pattern.split_once_str("*") else { return pattern == text };
    let (middle, last) = rest.rsplit_once_str("*").unwrap_or((b"", rest));
    let Some(between) = text.strip_prefix(first).and_then(|text| text.strip_suffix(last)) else {
        return false;
    };
    let mut runs = middle.split_str("*");
    runs.try_fold(between, |text, run| Some(&text[text.find(run)? + run.len()..])).is_some()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[track_caller]
    fn check(pattern: &str, text: &str, expected: bool) {
        let mut patterns = Patterns::default();
        patterns.add(pattern.into());
        assert_eq!(patterns.find(text.as_bytes()).is_some(), expected, "{pattern} / {text}");
    }

    #[test]
    fn matching() {
        check("make", "make", true);
        check("make", "make all", false);
        check("npm run lint *", "npm run lint", true);
        check("npm run lint *", "npm run lint --fix", true);
        check("npm run lint *", "npm run linter", false);
        check("git * main", "git push origin main", true);
        check("git * main", "git main", false);
        check("* --version", "go --version", true);
        check("*", "", true);
    }

    #[test]
    fn like_patterns_are_filed_apart() {
        let mut patterns = Patterns::default();
        for number in 0..10_000 {
            patterns.add(format!("npm run --silent task{number} *").into());
            patterns.add(format!("git * branch{number}").into());
        }
        assert!(patterns.by_key.values().all(|filed| filed.len() < 10));
    }
}
