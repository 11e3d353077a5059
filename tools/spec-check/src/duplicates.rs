//! `duplicate-id`, for tasks. The reader of tasks takes whatever opens a box for an id, so two
//! boxes may share one without a fault:
//!
//! ```text
//! - [ ] T004 Add x           - [ ] T004 Add y          a duplicate
//! - [ ] T004 Add x           - [x] T004-T006 Done      the second sums up several tasks
//! - [ ] P95 is under 1 s     - [ ] P95 is logged       a word, in a list whose ids are T001, …
//! - [ ] 2. Add x             - [ ] 2. Add y            steps, if the count began again at 1
//! ```

use std::collections::{HashMap, HashSet};

use shared::requirements::id::{family, key, labelled_len};
use shared::tasks::{Duplicate, List, Task};

use crate::finding::{Findings, Rule, excerpt};

/// Ids with the same letters are the list's own if one task in this many has such an id.
const TASKS_PER_ID: usize = 5;

pub fn check(list: &List, findings: &mut Findings) {
    let duplicates = list.duplicates();
    if duplicates.is_empty() || !findings.rules.has(Rule::DuplicateId) {
        return;
    }
    let (own_letters, runs) = (own_letters(list), runs(list));
    for Duplicate { first, again } in duplicates {
        let id = again.name();
        let is_counted_anew = runs.get(&first.index()) != runs.get(&again.index());
        let is_summary = sums_up(first) || sums_up(again);
        if own_letters.contains(&letters(&id)) && !is_counted_anew && !is_summary {
            findings.add(again.line(), Rule::DuplicateId, || {
                let (id, first) = (excerpt(id), first.line());
                format!("task {id} is also defined on line {first}; give one of them a new id")
            });
        }
    }
}

/// What stands before the number: `t` for `T-004`, nothing for `2.1`.
fn letters(id: &str) -> String {
    family(&key(id)).to_owned()
}

/// The [`letters`] of the ids that this list gives its tasks.
fn own_letters(list: &List) -> HashSet<String> {
    let (mut counts, mut total) = (HashMap::new(), 0);
    for task in list.entries().filter(|task| task.id().is_some() || task.parent().is_none()) {
        total += 1;
        // A box that opens with `FR-004` or `US10` cites it.
        let id = task.id().filter(|id| labelled_len(id.as_bytes()).is_none());
        if let Some(letters) = id.map(letters).filter(|letters| letters != "us") {
            *counts.entry(letters).or_insert(0) += 1;
        }
    }
    counts.retain(|letters, count| letters == "t" || *count * TASKS_PER_ID >= total);
    counts.into_keys().collect()
}

/// Whether its id is only the first of a range or a list, as in `T004-T006` or `2.1, 2.2`.
fn sums_up(task: Task) -> bool {
    let text = task.text();
    let rest = text.strip_prefix(['-', '–', '~', ',', '、', '/', '+', '&']).unwrap_or_default();
    rest.trim_start_matches([' ', 'T']).starts_with(|c: char| c.is_ascii_digit())
}

/// For the index of each task with a whole number, how many times the list has begun at 1 by then.
/// A `1` straight after a `1` begins nothing, unless it has another parent.
fn runs(list: &List) -> HashMap<usize, usize> {
    let is_whole = |id: &str| id.bytes().all(|byte| byte.is_ascii_digit());
    let (mut runs, mut run, mut previous) = (HashMap::new(), 0, None);
    for task in list.entries().filter(|task| task.id().is_some_and(is_whole)) {
        let this = Some((task.id(), task.parent()));
        run += usize::from(task.id() == Some("1") && previous != this);
        runs.insert(task.index(), run);
        previous = this;
    }
    runs
}
