//! What the fields of a task list may be taken to cite.
//!
//! ```text
//! - **Implements:** 1.2, R3          1.2 and 3: ids after any name
//! - _Requirements: Allocation 1.1_   1.1
//! - _Requirements: all_              every requirement
//! - _Depends: 2.1_                   nothing, since that is a task
//! ```

use std::collections::HashSet;

use bstr::ByteSlice;
use documents::requirements::{feature_named, id, mentions};
use documents::tasks::{FieldName, List};
use documents::vocabulary::Words;
use documents::vocabulary::requirement::{
    ALL, IN_CITING_FIELD, IN_TASK_FIELD, JOINERS, REQUIREMENT, REQUIREMENTS,
};
use markdown::{Blocks, Field, Kind};

use super::cited::is_skipped;

#[derive(Default)]
pub struct Loose {
    /// As [`id::key`] gives them.
    pub keys: HashSet<String>,
    pub is_all: bool,
}

impl Loose {
    /// Reads `bytes`, which are those of the `list`, and keeps the keys that are defined.
    pub fn read(list: &List, bytes: &[u8], is_defined: impl Fn(&str) -> bool) -> Self {
        let (mut loose, mut blocks) = (Self::default(), Blocks::new(bytes));
        let (mut tasks, mut in_skipped_task) = (list.entries().peekable(), false);
        while let Some(block) = blocks.read() {
            if let Some(task) = tasks.next_if(|task| task.line() <= block.number) {
                in_skipped_task = is_skipped(task);
            } else if matches!(block.kind, Kind::Heading { .. }) && !block.is_closing_remark() {
                in_skipped_task = false;
            }
            // The last field of a section is a heading, if a rule stands right below it.
            let field = if block.is_underlined { Field::of(block.content) } else { block.field() };
            if let Some(field) = field.filter(|field| !field.name.starts_with(b"["))
                && !in_skipped_task
                && FieldName::split(block.content).is_none()
            {
                loose.add(field, &is_defined);
            }
        }
        loose
    }

    fn add(&mut self, field: Field, is_defined: impl Fn(&str) -> bool) {
        let name = field.name.to_str_lossy().to_lowercase();
        let value = field.value.trim_start_with(|c| " *_".contains(c));
        let name_has = |parts: Words| parts.iter().any(|part| name.contains(part));
        let is_citing = name_has(IN_CITING_FIELD);
        self.is_all |= is_citing && says_all(&value.to_str_lossy());
        let opens_with_id = id::labelled_len(value).or(id::number_len(value)).is_some();
        if !(opens_with_id || is_citing) || name_has(IN_TASK_FIELD) {
            return;
        }
        // Where the last id ended, if it was another feature's, as the rest of its list then is.
        let mut foreign_end = None;
        for mention in mentions(value) {
            let (before, after) = (&value[..mention.start], &value[mention.end..]);
            let is_foreign = feature_named(before, after).is_some()
                || foreign_end.is_some_and(|end| JOINERS.has_bytes(before[end..].trim_ascii()));
            foreign_end = is_foreign.then_some(mention.end);
            // A whole number with no letter before it is more often an amount.
            let is_id = mention.key.contains('.') || value[mention.start].is_ascii_alphabetic();
            if is_id && !is_foreign && is_defined(&mention.key) {
                self.keys.insert(mention.key);
            }
        }
    }
}

/// `All`, `all (1.1-9.4)` and `all requirements, and 2.1 most` do. `All users 1.1` names one.
fn says_all(value: &str) -> bool {
    let Some(rest) = ALL.strip(value) else { return false };
    let next = rest.trim_start_matches([' ', '-']);
    let goes_on = next.starts_with(char::is_alphabetic)
        && REQUIREMENT.strip(next).or(REQUIREMENTS.strip(next)).is_none();
    let is_longer_word = rest.starts_with(|c: char| c.is_ascii_alphabetic());
    let names_some = goes_on && rest.contains(|c: char| c.is_ascii_digit());
    !(is_longer_word || names_some)
}
