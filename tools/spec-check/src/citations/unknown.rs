//! `unknown-id`, for the stories and requirements that tasks cite.
//!
//! Where the specification defines only FR-001 and FR-002a:
//!
//! ```text
//! FR-009              unknown
//! FR-002              the whole of which FR-002a is a part
//! SC-001              no SC is defined here, so they must be defined elsewhere
//! spec 004 FR-009     another feature's
//! ```

use std::cell::LazyCell;
use std::collections::HashSet;

use base::text;
use bstr::ByteSlice;
use documents::requirements::{Kind, id, mentions};
use documents::tasks::List;
use documents::vocabulary::requirement::FEATURE;

use super::cited::{Citations, Unknown, whole_of};
use crate::documents::Document;
use crate::finding::{Findings, Rule, excerpt};

impl Citations<'_> {
    /// Adds to the `findings` of the tasks. The `others` are the specification and the plan: a
    /// labelled id that stands anywhere in them may be defined in a form that we do not read.
    pub fn unknown_ids(&self, list: &List, others: &[Document], findings: &mut Findings) {
        if self.unknown.is_empty() {
            return;
        }
        let families: HashSet<_> = self.tasks.keys().map(|key| id::family(key)).collect();
        let wholes: HashSet<_> = self.tasks.keys().filter_map(|key| whole_of(key)).collect();
        let mentioned = LazyCell::new(|| {
            let wanted: HashSet<_> = self.unknown.iter().map(|cited| id::key(&cited.id)).collect();
            let all = others.iter().flat_map(|other| mentions(&other.bytes));
            all.map(|mention| mention.key)
                .filter(|key| wanted.contains(key))
                .collect::<HashSet<_>>()
        });
        let foreign_stories = LazyCell::new(|| foreign_stories(list));
        let has_no_parts = |whole: &str| self.tasks.contains_key(whole) && !wholes.contains(whole);
        let may_exist = |kind: Kind, key: &str| {
            let is_labelled = kind == Kind::Requirement && !id::family(key).is_empty();
            // As in `requirement 500 ms`.
            let is_amount = key.parse::<u64>().is_ok_and(|number| number >= 100);
            !families.contains(id::family(key))
                || wholes.contains(key)
                || whole_of(key).is_some_and(has_no_parts)
                || is_amount
                || kind == Kind::Story && foreign_stories.contains(key)
                || is_labelled && mentioned.contains(key)
        };
        for of_one_task in self.unknown.chunk_by(|a, b| a.task == b.task) {
            let task = of_one_task[0].task;
            let own = LazyCell::new(|| own_ids(&task.prose()));
            for Unknown { kind, id, .. } in of_one_task {
                let key = id::key(id);
                if may_exist(*kind, &key) || *kind == Kind::Requirement && !own.contains(&key) {
                    continue;
                }
                findings.add(task.line(), Rule::UnknownId, &key, || {
                    let (task, id) = (excerpt(task.name()), excerpt(id));
                    let kind = if *kind == Kind::Story { "story" } else { "requirement" };
                    format!(
                        "task {task} cites {kind} {id}, which the spec does not define; \
                         correct the id or add the {kind}"
                    )
                });
            }
        }
    }
}

/// The keys of the ids in headings such as `Phase 7: User Story 13 of spec 011`.
fn foreign_stories(list: &List) -> HashSet<String> {
    let mut keys = HashSet::new();
    for phase in list.phases() {
        let name = text::clip(&phase.name, 200);
        if other_feature(name.as_bytes()).is_some() {
            keys.extend(
                mentions(name.as_bytes())
                    .map(|mention| mention.key)
                    .filter(|key| id::family(key) == "us")
                    .take(1),
            );
        }
    }
    keys
}

/// The keys of the ids that are written out in a task's text, and not said to be another feature's.
/// The inside of a range is not written out: `FR-001–FR-020` may pass over gaps.
fn own_ids(text: &str) -> HashSet<String> {
    // The feature may also be named just after the id, as in `FR-009 of 002-search`.
    const JUST_AFTER: usize = 40;
    let mut own = HashSet::new();
    for line in text.lines().map(str::as_bytes) {
        let other_feature = other_feature(line);
        let is_own = |start: usize| other_feature.is_none_or(|named| start + JUST_AFTER < named);
        own.extend(mentions(line).filter(|m| is_own(m.start)).map(|mention| mention.key));
    }
    own
}

/// The offset at which a line first names another feature: `spec 002`, `feature #7`, `002-search`,
/// or a bare `002`.
fn other_feature(line: &[u8]) -> Option<usize> {
    let digits = (0..line.len()).filter(|&at| line[at].is_ascii_digit());
    let mut numbers = digits.filter(|&at| at == 0 || b" (#/`[".contains(&line[at - 1]));
    numbers.find(|&at| {
        let before = line[at.saturating_sub(12)..at].to_ascii_lowercase();
        let before = before.trim_end_with(|c| c == ' ' || c == '#');
        let is_padded =
            matches!(line[at..], [b'0', b'0'..=b'9', b'0'..=b'9', b' ' | b'-' | b'\'' | b'/', ..]);
        is_padded || FEATURE.iter().any(|word| before.ends_with_str(word))
    })
}
