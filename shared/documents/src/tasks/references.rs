//! The tasks and the requirements that a task refers to.
//!
//! ```text
//! dependency   = phrase ids      (depends on T012, T013)   after T3   _Depends: 1.1_
//! requirement  = label numbers   _Requirements: 1.2, 3.1-3.3_   Validates: Requirement R4
//!              | FR-004          anywhere; also NFR-1, SC-2 and their like
//! ids, numbers = item ("," | "and" | "/" | "&" item)*,   where an item is one or a range
//! ```
//!
//! A dependency may be another task's, as in `T005 depends on T004`; [`sentence`] tells.

mod sentence;

use std::cell::LazyCell;
use std::collections::BTreeSet;

use super::id::{self, Counter};
use super::id_list::{MOST, Reference, read_list, skip_decoration, strip_phrase, word_starts};
use super::mark::{first_word, is_among};
use super::title::Title;
use sentence::{Sentence, Subject};

/// What follows these can only be something that the task depends on. Longer ones come first.
const DEPENDENCY_PHRASES: [&str; 19] = [
    "depends on",
    "depends upon",
    "depend on",
    "dependent on",
    "depending on",
    "depende de",
    "depends_on",
    "depends",
    "dependencies",
    "dependency",
    "deps",
    "blocked by",
    "blocked on",
    "prerequisites",
    "prerequisite",
    "依赖于",
    "依赖",
    "依存",
    "의존",
];
/// These also come before amounts and versions, as in `after 1.5 seconds`.
const LOOSE_PHRASES: [&str; 3] = ["after", "requires", "needs"];

/// The tasks that a task says it depends on, each once. `text` is its words, then its details.
pub fn dependencies(text: &str) -> Vec<Reference> {
    let (mut found, mut seen) = (vec![], BTreeSet::new());
    let title = LazyCell::new(|| text.lines().next().unwrap_or_default());
    let own = LazyCell::new(|| Title::of(&title).id);
    let (mut read_to, mut subject) = (0, Subject::This);
    for at in word_starts(text, may_open_dependency) {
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

pub fn opens_with_dependency(text: &str) -> bool {
    dependency_at(text).is_some()
}

/// The ids after the phrase that opens `text`, and what follows them.
fn dependency_at(text: &str) -> Option<(Vec<Reference>, &str)> {
    let sure = strip_phrase(text, &DEPENDENCY_PHRASES);
    let rest = skip_decoration(sure.or_else(|| strip_phrase(text, &LOOSE_PHRASES))?);
    let labelled = strip_phrase(rest, &["tasks", "task", "任务"]).map(skip_decoration);
    let is_sure = sure.is_some() || labelled.is_some();
    let split = |text| {
        let text = strip_phrase(text, &["task "]).unwrap_or(text);
        split_lettered(text).or_else(|| {
            // A number that a word follows is an amount, as in `depends on 3 services`.
            let (number, rest) = id::split_number(text)?;
            let next = first_word(rest.trim_start_matches(' '));
            let is_amount = next.starts_with(|c: char| c.is_ascii_alphabetic())
                && !is_among("and to through is are being for", next);
            let is_dotted = number.contains('.');
            let is_id =
                labelled.is_some() || is_sure && is_dotted || !is_amount && (is_sure || is_dotted);
            (is_id && !id::is_amount(number, rest)).then_some((number, rest))
        })
    };
    let (written, rest) = read_list(labelled.unwrap_or(rest), split);
    let mut references = vec![];
    for Reference { id, is_certain } in written {
        // The list may have one task `T150a-c`, or the three that it stands for.
        let parts = id::lettered_parts(&id);
        let is_task = id::is_task_id(&id) || id::is_numbered(&id) && is_sure;
        references.push(Reference { id, is_certain: is_certain && is_task && parts.is_empty() });
        references.extend(parts.into_iter().map(|id| Reference { id, is_certain: false }));
    }
    references.truncate(MOST);
    (!references.is_empty()).then_some((references, rest))
}

/// Like `id::split_lettered`, where words may run on from the id, as in `依赖T003完成`.
fn split_lettered(text: &str) -> Option<(&str, &str)> {
    let ascii = text.bytes().take(64).take_while(u8::is_ascii).count();
    let (id, _) = id::split_lettered(&text[..ascii])?;
    // In `T001-003`, the hyphen makes a range.
    let is_range = |(first, last): &(&str, &str)| match (Counter::of(first), Counter::of(last)) {
        (Some(first), Some(last)) => last.stem.is_empty() && first.width.min(last.width) > 1,
        _ => false,
    };
    let id = id.split_once('-').filter(is_range).map_or(id, |(first, _)| first);
    Some(text.split_at(id.len()))
}

/// Whether the phrase after `before` is denied, or turned round as in `被依赖` (is needed by).
fn is_denied(before: &str) -> bool {
    let before = before.trim_end_matches(' ');
    let in_word = |c: &char| c.is_ascii_alphanumeric() || *c == '\'';
    let length = before.chars().rev().take(40).take_while(in_word).count();
    is_among("no not never doesn't don't without", &before[before.len() - length..])
        || before.ends_with(['不', '无', '被'])
}

/// `of feature 003`, `in 002-maps` or `(spec 4)`, after a list of ids.
fn names_another_feature(after: &str) -> bool {
    let after = after.trim_start_matches([' ', '(']);
    let place = strip_phrase(after, &["of ", "in ", "from "]).map(skip_decoration);
    let is_numbered_name = |name: &str| name.bytes().take_while(u8::is_ascii_digit).count() == 3;
    place.is_some_and(is_numbered_name)
        || strip_phrase(place.unwrap_or(after), &["feature ", "spec ", "specs/", "change "])
            .is_some_and(|name| place.is_some() || id::is_numbered(name))
}

fn may_open_dependency(start: [u8; 3]) -> bool {
    let start = start.map(|byte| byte.to_ascii_lowercase());
    matches!(&start, b"dep" | b"blo" | b"pre" | b"aft" | b"req" | b"nee")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_phrase_and_label_is_found() {
        for phrase in DEPENDENCY_PHRASES.iter().chain(&LOOSE_PHRASES) {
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
            ("It depends on 2.5 GB of memory", ""),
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
