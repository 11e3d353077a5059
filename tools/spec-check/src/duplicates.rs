//! `duplicate-id`, for tasks. The reader of tasks takes whatever opens a box for an id, so two
//! boxes may share one without a fault:
//!
//! ```text
//! - [ ] T004 Add x           - [ ] T004 Add y          a duplicate
//! - [ ] T004 Add x           - [x] T004-T006 Done      the second sums up several tasks
//! - [ ] T004 Add x           - [x] T004 Added          the second stands under `## Progress log`
//! - [ ] P95 is under 1 s     - [ ] P95 is logged       a word, in a list whose ids are T001, …
//! - [ ] 2. Add x             - [ ] 2. Add y            steps, if the count began again at 1
//! ```

use std::collections::{HashMap, HashSet};
use std::ops::Range;

use base::word::is_one_of;
use bstr::ByteSlice;
use documents::requirements::id::{family, key, labelled_len};
use documents::tasks::{Duplicate, List, Task};
use markdown::Prose;

use crate::finding::{Findings, Rule, excerpt};

/// Ids with the same letters are the list's own if one task in this many has such an id.
const TASKS_PER_ID: usize = 5;

/// The words by which a heading says that it goes over tasks again.
const RECAP_WORDS: &str = "changelog checklist completed completion done history log next notes \
    order overview progress recap remaining report results status summary tracking";
/// The same in scripts that have no spaces.
const RECAP_PARTS: &str =
    "実行ログ 作業ログ 進捗 履歴 サマリ まとめ 进度 進度 记录 紀錄 总结 總結 摘要 진행 요약";

/// `bytes` is the document that `list` was read from.
pub fn check(list: &List, bytes: &[u8], findings: &mut Findings) {
    let duplicates = list.duplicates();
    if duplicates.is_empty() || !findings.rules.has(Rule::DuplicateId) {
        return;
    }
    let (own_letters, runs) = (own_letters(list), runs(list));
    let recaps = recaps(bytes);
    let recap_of = |task: Task| {
        let index = recaps.partition_point(|lines| lines.end <= task.line());
        recaps.get(index).filter(|lines| lines.contains(&task.line()))
    };
    for Duplicate { first, again } in duplicates {
        let id = again.name();
        let is_counted_anew = runs.get(&first.index()) != runs.get(&again.index());
        let is_summary = sums_up(first) || sums_up(again) || recap_of(first) != recap_of(again);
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

/// The lines of each section that goes over tasks again, in order.
fn recaps(bytes: &[u8]) -> Vec<Range<usize>> {
    let (mut recaps, mut open_level) = (Vec::<Range<usize>>::new(), None);
    for line in Prose::new(bytes) {
        let Some((level, title)) = markdown::heading(&line.text) else { continue };
        if open_level.take_if(|open| level <= *open).is_some()
            && let Some(ended) = recaps.last_mut()
        {
            ended.end = line.number;
        }
        // The document's own title names the feature, which may well be a log.
        if open_level.is_none() && level > 1 && is_recap_title(title) {
            recaps.push(line.number..usize::MAX);
            open_level = Some(level);
        }
    }
    recaps
}

/// `Progress log (May 3)` is one. `Phase 3: Status page` is not: a number comes first.
fn is_recap_title(title: &[u8]) -> bool {
    let title = title.split(u8::is_ascii_digit).next().unwrap_or_default().to_ascii_lowercase();
    title.fields_with(|c| !c.is_alphabetic()).any(|word| is_one_of(word, RECAP_WORDS))
        || RECAP_PARTS.split(' ').any(|part| title.contains_str(part))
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
