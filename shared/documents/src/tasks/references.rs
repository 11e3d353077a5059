//! The tasks that a task says it depends on.
//!
//! ```text
//! dependency = phrase list      (depends on T012, T013)   after T3   _Depends: 1.1_
//! ```
//!
//! A dependency may be another task's, as in `T005 depends on T004`; [`sentence`] tells.

mod phrase;
mod sentence;

use std::cell::LazyCell;
use std::collections::BTreeSet;

pub use phrase::{dependency_at, split_lettered};
use sentence::{Sentence, Subject};

use super::id;
use super::id_list::{MOST, Reference, skip_decoration, word_starts};
use super::title::Title;
use crate::vocabulary::order::{FEATURE, NOT, OF};

/// The tasks that a task says it depends on, each once. `text` is its words, then its details.
pub fn dependencies(text: &str) -> Vec<Reference> {
    let (mut found, mut seen) = (vec![], BTreeSet::new());
    let title = LazyCell::new(|| text.lines().next().unwrap_or_default());
    let own = LazyCell::new(|| Title::of(&title).id);
    let (mut read_to, mut subject) = (0, Subject::This);
    for at in word_starts(text, |start| phrase::may_open(&start)) {
        if at >= read_to
            && found.len() < MOST
            && let Some((references, rest)) = dependency_at(&text[at..])
        {
            let sentence = Sentence {
                own: *own,
                before: &text[read_to..at],
                after: rest,
                is_in_title: at < title.len(),
                previous: (read_to > 0).then_some(subject),
            };
            subject = sentence.subject();
            if !is_denied(&text[..at]) && !names_another_feature(rest) {
                let is_new = |new: &Reference| seen.insert(new.id.clone());
                found.extend(sentence.own_dependencies(subject, references).filter(is_new));
            }
            read_to = text.len() - rest.len();
        }
    }
    found
}

/// Whether the phrase after `before` is denied, or turned round as in `被依赖` (is needed by).
fn is_denied(before: &str) -> bool {
    let before = before.trim_end_matches(' ');
    let in_word = |c: &char| c.is_ascii_alphanumeric() || *c == '\'';
    let length = before.chars().rev().take(40).take_while(in_word).count();
    NOT.has(&before[before.len() - length..])
        || NOT.iter().any(|word| !word.is_ascii() && before.ends_with(word))
}

/// `of feature 003`, `in 002-maps` or `(spec 4)`, after a list of ids.
fn names_another_feature(after: &str) -> bool {
    let after = after.trim_start_matches([' ', '(']);
    let place = OF.strip(after).map(skip_decoration);
    let is_numbered_name = |name: &str| name.bytes().take_while(u8::is_ascii_digit).count() == 3;
    place.is_some_and(is_numbered_name)
        || FEATURE
            .strip(place.unwrap_or(after))
            .is_some_and(|name| place.is_some() || id::is_numbered(name))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::vocabulary::order::{AFTER, DEPENDS_ON};

    #[test]
    fn every_phrase_and_label_is_found() {
        for phrase in DEPENDS_ON.iter().chain(AFTER.iter()) {
            assert_eq!(dependencies(&format!("a {phrase} T1")).len(), 1, "{phrase}");
        }
    }

    #[test]
    fn written_dependencies() {
        // A question mark follows an id that counts only if the list has it.
        for (text, expected) in [
            ("Add x (depends on T012, T013)", "T012 T013"),
            ("Add x after T3.", "T3"),
            ("T9 after T3", "T3"),
            ("**Dependencies**: `T001` (the model) and T002", "T001 T002"),
            ("Blocked by T001-T003", "T001 T002? T003"),
            ("Deps: T001–003", "T001 T002? T003"),
            ("Deps: T001-003", "T001 T002? T003"),
            ("Deps: T150a-c, T151", "T150a-c? T150a? T150b? T150c? T151"),
            ("_Depends: 1.1, 2_", "1.1 2"),
            ("Run it after task 2 is merged", "2"),
            ("Run it (after 2.1)", "2.1?"),
            ("添加（依赖T003完成）", "T003"),
            ("Requires FR-001", "FR-001?"),
            ("Retry after 1.5 seconds, or after 3", ""),
            ("It depends on 3 services", ""),
            ("It depends on 2.5 GB of memory", "2.5?"),
            ("Beta (depends on 002-export)", ""),
            ("It depends on 2-factor login, and needs 1.2_old", ""),
            ("被依赖：T003", ""),
            ("Dependencies: None\nT004", ""),
            ("It does not depend on T003", ""),
            ("Add x; T007 depends on T003", ""),
            ("Add x (depends on T003 of feature 002)", ""),
        ] {
            let show = |found: Reference| found.id + if found.is_certain { "" } else { "?" };
            let found: Vec<_> = dependencies(text).into_iter().map(show).collect();
            assert_eq!(found.join(" "), expected, "{text}");
        }
    }
}
