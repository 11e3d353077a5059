//! The feature that an id is said to belong to.
//!
//! ```text
//! spec 007 FR-002        feature #7's FR-002        007-search/FR-002
//! FR-002 of spec 007     FR-002 (feature 7)         FR-002 in `007-search`
//! ```

use bstr::ByteSlice;

use crate::vocabulary::requirement::{FEATURE, OF};

/// No name of a feature is longer, so that looking for one costs the same on any line.
const LONGEST: usize = 100;

/// The number of the feature that is named just `before` some ids, or just `after` them.
pub fn feature_named(before: &[u8], after: &[u8]) -> Option<u32> {
    let before = before[before.len().saturating_sub(LONGEST)..].to_str_lossy();
    let after = after[..after.len().min(LONGEST)].to_str_lossy();
    let mut earlier = words(before.rsplit('\n').next()?).rev().skip_while(|word| *word == "s");
    let last = earlier.next().filter(|_| !before.trim_end().ends_with([',', ';', '.', '(', ')']));
    if let Some(number) = last.and_then(|last| number(earlier.next(), last)) {
        return Some(number);
    }
    let after = after.lines().next()?.trim_start();
    let mut later = words(after);
    if !after.starts_with('(') && !later.next().is_some_and(|word| OF.has(word)) {
        return None;
    }
    match later.next()? {
        word if FEATURE.has(word) => number(Some(word), later.next()?),
        word => number(None, word),
    }
}

fn words(text: &str) -> impl DoubleEndedIterator<Item = &str> {
    let words = text.split(|c: char| !c.is_alphanumeric() && !matches!(c, '-' | '.'));
    words.map(|word| word.trim_end_matches(['-', '.'])).filter(|word| !word.is_empty())
}

/// The number in `name`, if that is `007-search` or `spec-007`, or `7` after the word `spec`.
fn number(word_before: Option<&str>, name: &str) -> Option<u32> {
    let (first, rest) = name.split_once('-').unwrap_or((name, ""));
    if FEATURE.has(first) {
        return rest.parse().ok();
    }
    let is_padded_name = first.len() >= 3 && first.starts_with('0') && !rest.is_empty();
    first.parse().ok().filter(|_| is_padded_name || word_before.is_some_and(|w| FEATURE.has(w)))
}

#[test]
fn a_feature_is_named_right_beside_the_ids() {
    for (text, expected) in [
        ("see spec 007 ID", Some(7)),
        ("as Feature #7's ID says", Some(7)),
        ("(007-search/ID)", Some(7)),
        ("spec-007: **ID**", Some(7)),
        ("ID of spec 007.", Some(7)),
        ("ID (feature 7)", Some(7)),
        ("ID in `007-search`", Some(7)),
        ("like spec 007, meet ID", None),
        ("like spec 007 (ID)", None),
        ("in specs/007-search/spec.md ID", None),
        ("spec 3.1 ID", None),
        ("T007 ID in 10 ms", None),
        ("ID (404-page)", None),
        ("spec 007\nID\nof spec 008", None),
    ] {
        let (before, after) = text.split_once("ID").unwrap();
        assert_eq!(feature_named(before.as_bytes(), after.as_bytes()), expected, "{text}");
    }
}
