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

use crate::requirements;

use super::id::{self, Counter};
use super::mark::{first_word, is_among};
use super::title::Title;
use sentence::{Sentence, Subject};

/// The most references of one kind, and the most files, that are read from one task.
pub const MOST: usize = 1000;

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
const REQUIREMENT_LABELS: [&str; 15] = [
    "requirements",
    "requirement",
    "requisitos",
    "requisito",
    "requisiti",
    "reqs",
    "req",
    "anforderungen",
    "exigences",
    "Требования",
    "Yêu cầu",
    "需求",
    "要件",
    "要求",
    "요구사항",
];

pub struct Reference {
    pub id: String,
    /// If not, it is a reference only where the list has such a task.
    pub is_certain: bool,
}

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

/// The requirements that `text` cites, each once.
pub fn requirements(text: &str) -> Vec<String> {
    let (mut found, mut seen) = (vec![], BTreeSet::new());
    let mut read_to = 0;
    for at in word_starts(text, may_open_requirement) {
        if at < read_to || found.len() >= MOST {
            continue;
        }
        let (references, rest) = match strip_phrase(&text[at..], &REQUIREMENT_LABELS) {
            Some(rest) if !rest.starts_with('-') => {
                read_list(skip_decoration(rest), split_criterion)
            }
            _ => read_list(&text[at..], split_requirement),
        };
        if !references.is_empty() {
            read_to = text.len() - rest.len();
        }
        let ids = references.into_iter().map(|reference| reference.id);
        found.extend(ids.filter(|id| seen.insert(id.clone())));
    }
    found
}

/// `FR-004` or `SC-B2`. With no label before it, `R2` is more often an item of research.
fn split_requirement(text: &str) -> Option<(&str, &str)> {
    let is_bare_r = matches!(text.as_bytes(), [b'R', b'-' | b'0'..=b'9', ..]);
    let length = requirements::id::labelled_len(text.as_bytes()).filter(|_| !is_bare_r)?;
    Some(text.split_at(length))
}

/// What may follow a label: `1.2`, `R1`, `Req 3` or `FR-004`.
fn split_criterion(text: &str) -> Option<(&str, &str)> {
    let number = strip_phrase(text, &REQUIREMENT_LABELS).or(text.strip_prefix('R')).unwrap_or(text);
    split_requirement(text).or_else(|| id::split_number(number.trim_start_matches(' ')))
}

/// Reads items for as long as `split` finds one, and gives what follows the last.
fn read_list<'a>(
    text: &'a str,
    split: impl Fn(&'a str) -> Option<(&'a str, &'a str)>,
) -> (Vec<Reference>, &'a str) {
    let (mut items, mut rest, mut next) = (vec![], text, Some(text));
    let certain = |id: &str| Reference { id: id.to_owned(), is_certain: true };
    while items.len() < MOST
        && let Some((first, after)) = next.and_then(&split)
    {
        items.push(certain(first));
        rest = after.trim_start_matches(['*', '`']);
        if let Some((last, after)) = range_end(first, rest, &split) {
            let inside = id::between(first, &last).into_iter();
            items.extend(inside.map(|id| Reference { id, is_certain: false }));
            items.push(certain(&last));
            rest = after;
        }
        next = after_separator(rest);
    }
    (items, rest)
}

/// The end of a range from `first`, if `text` goes on with one: `-T005`, ` to T005` or `–005`.
fn range_end<'a>(
    first: &str,
    text: &'a str,
    split: impl Fn(&'a str) -> Option<(&'a str, &'a str)>,
) -> Option<(String, &'a str)> {
    let marks = ["-", "–", "~", "〜", "...", "..", "…", "to ", "through "];
    let after_mark = strip_phrase(text.trim_start_matches(' '), &marks)?;
    let end = after_mark.trim_start_matches([' ', '`', '*']);
    let counter = Counter::of(first);
    // A bare number keeps the stem of the start: `T001-005`, `3.1-3`.
    let short = id::split_number(end).filter(|_| !text.starts_with(' '));
    let short = short.and_then(|(number, rest)| Some((number.parse().ok()?, rest)));
    match (counter, short) {
        (Some(counter), Some((number, rest))) => {
            (number > counter.number).then(|| (counter.with(number), rest))
        }
        _ => split(end).map(|(last, rest)| (last.to_owned(), rest)),
    }
}

/// Where the next item would start, past a short remark in brackets and a comma or an `and`.
fn after_separator(text: &str) -> Option<&str> {
    let mut text = text.trim_start_matches(' ');
    if text.starts_with('(') {
        text = &text[text.bytes().take(80).position(|byte| byte == b')')? + 1..];
    }
    let separators = [", and ", ",", "and ", "&", "+", "/", "，", "、", "和"];
    Some(
        strip_phrase(text.trim_start_matches(' '), &separators)?
            .trim_start_matches([' ', '`', '*']),
    )
}

fn skip_decoration(text: &str) -> &str {
    text.trim_start_matches([' ', ':', '：', '*', '_', '`', '[', '#', '§', '\u{a0}'])
}

/// What follows the first of `phrases` that opens `text`, in either case.
fn strip_phrase<'a>(text: &'a str, phrases: &[&str]) -> Option<&'a str> {
    let bytes = text.as_bytes();
    let first = bytes.first()?.to_ascii_lowercase();
    let opens = |phrase: &[u8]| {
        phrase[0].to_ascii_lowercase() == first
            && bytes.get(..phrase.len()).is_some_and(|start| start.eq_ignore_ascii_case(phrase))
    };
    Some(&text[phrases.iter().find(|phrase| opens(phrase.as_bytes()))?.len()..])
}

/// The offsets of the words whose first three bytes pass `wanted`, and of each letter beyond
/// Latin, since some scripts have no spaces.
fn word_starts(text: &str, wanted: impl Fn([u8; 3]) -> bool) -> impl Iterator<Item = usize> {
    let mut in_word = false;
    text.as_bytes().windows(3).enumerate().filter_map(move |(at, start)| {
        let is_first = !in_word;
        in_word = start[0].is_ascii_alphanumeric();
        let is_wanted = in_word && is_first && wanted([start[0], start[1], start[2]]);
        (is_wanted || start[0] >= 0xD0).then_some(at)
    })
}

fn may_open_dependency(start: [u8; 3]) -> bool {
    let start = start.map(|byte| byte.to_ascii_lowercase());
    matches!(&start, b"dep" | b"blo" | b"pre" | b"aft" | b"req" | b"nee")
}

fn may_open_requirement(start: [u8; 3]) -> bool {
    let is_id = start[0].is_ascii_uppercase() && start[1].is_ascii_uppercase();
    let start = start.map(|byte| byte.to_ascii_lowercase());
    is_id || matches!(&start, b"req" | b"anf" | b"exi") || start == "yê".as_bytes()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_phrase_and_label_is_found() {
        for phrase in DEPENDENCY_PHRASES.iter().chain(&LOOSE_PHRASES) {
            assert_eq!(dependencies(&format!("a {phrase} T1")).len(), 1, "{phrase}");
        }
        for label in REQUIREMENT_LABELS {
            assert_eq!(requirements(&format!("_{label}: 1_")), ["1"], "{label}");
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

    #[test]
    fn cited_requirements() {
        for (text, expected) in [
            ("_Requirements: 1.2, 3.1-3.3_", "1.2 3.1 3.2 3.3"),
            ("_Requirements: R1, R2.1–R2.2_", "1 2.1 2.2"),
            ("**Validates: Requirements 4.1 (rows), 4.2**", "4.1 4.2"),
            ("_需求：1.1、1.2_", "1.1 1.2"),
            ("_Requisitos: 2_", "2"),
            ("[US2/FR-004] Add x (FR-004, NFR-001a; SC-2)", "FR-004 NFR-001a SC-2"),
            ("Covers FR-001–FR-003 and FR-007..008", "FR-001 FR-002 FR-003 FR-007 FR-008"),
            ("Pin requirements.txt for FRAME 2", ""),
        ] {
            assert_eq!(requirements(text).join(" "), expected, "{text}");
        }
    }
}
