//! Words that only look like ids. Alone, a line cannot tell, so its neighbours decide.
//!
//! ```text
//! - [ ] 1.1 Add the form
//! - [ ] 1.2 min and max checks     an id, since 1.1 is near
//! - [ ] 2.5 GB at most             none: no 2.3 to 2.7, and no title with a capital
//! - [ ] ESP32 port                 none: nothing else counts in ESP
//! - [ ] B07 Add x                  an id, since a leading zero is a sign of counting
//! - [x] 1.1-1.2 are merged         none: 1.1 is another task's, and this only sums up
//! ```

use std::collections::{BTreeSet, HashMap, HashSet};

use crate::requirements;
use crate::tasks::entry::{Shape, Span};
use crate::tasks::id::{self, Counter};
use crate::tasks::list::List;
use crate::tasks::task::Task;
use crate::tasks::title;

/// How far a number may be from its neighbour, since lists have gaps.
const NEAR: u32 = 2;
/// This many different ids with the same letters are a count, wherever it starts.
const FEWEST_IN_COUNT: usize = 3;

pub fn drop_false(list: &mut List) {
    let boxes =
        || list.entries().filter(|task| task.entry().shape == Shape::Box && task.id().is_some());
    let mut false_ids: Vec<_> = boxes().filter(|&task| is_in_doubt(task)).collect();
    if !false_ids.is_empty() {
        let counts = Counts::of(list);
        false_ids.retain(|task| !task.id().is_some_and(|id| counts.bear_out(id)));
    }
    let citing: Vec<_> = boxes().filter(|&task| may_only_cite(task)).collect();
    if !citing.is_empty() {
        let mut uses = HashMap::new();
        boxes().for_each(|task| *uses.entry(task.id()).or_insert(0) += 1);
        false_ids.extend(citing.into_iter().filter(|task| uses[&task.id()] > 1));
    }
    for index in false_ids.into_iter().map(Task::index).collect::<Vec<_>>() {
        list.entries[index].id = Span::default();
    }
}

/// What follows the id in the words of a task that has one.
fn after_id(task: Task<'_>) -> &str {
    let entry = task.entry();
    &task.words()[(entry.id.end - entry.words.start) as usize..]
}

/// Whether nothing on its own line shows that its id is one.
fn is_in_doubt(task: Task) -> bool {
    let (id, after) = (task.id().unwrap_or_default(), after_id(task));
    if id::is_task_id(id) {
        return false;
    }
    let is_set_off = after.starts_with([':', '：', '.', ')', ']', '\\'])
        || after.trim_start().starts_with(['[', '(']);
    if is_set_off {
        return false;
    }
    let mut letters = after.trim_start_matches([' ', '*', '_', '-', '–', '—']).chars();
    let has_title = letters.next().is_some_and(char::is_uppercase)
        && letters.next().is_some_and(char::is_lowercase);
    !has_title && (!id::is_numbered(id) || id.matches('.').count() == 1)
}

/// Whether it opens with a range or a list of ids, or with the id of a requirement or a story.
fn may_only_cite(task: Task) -> bool {
    let id = task.id().unwrap_or_default();
    let rest = after_id(task).strip_prefix(['-', '–', '~', ',', '、', '/', '+', '&']);
    rest.is_some_and(|rest| id::is_numbered(rest.trim_start_matches([' ', 'T'])))
        || !id::is_task_id(id)
            && !id::is_numbered(id)
            && (requirements::id::labelled_len(id.as_bytes()).is_some()
                || title::story_number(id).is_some())
}

/// The ids of a list, by what stands before their last number.
struct Counts<'l> {
    numbers: HashMap<&'l str, BTreeSet<u32>>,
    /// The stems that have a number such as `1` or `007`.
    started: HashSet<&'l str>,
}

impl<'l> Counts<'l> {
    fn of(list: &'l List) -> Self {
        let mut counts = Self { numbers: HashMap::new(), started: HashSet::new() };
        for id in list.entries().filter_map(Task::id) {
            let Some(Counter { stem, number, width }) = Counter::ignoring_suffix(id) else {
                continue;
            };
            counts.numbers.entry(stem).or_default().insert(number);
            if number == 1 || width > 1 && id[stem.len()..].starts_with('0') {
                counts.started.insert(stem);
            }
        }
        counts
    }

    /// Whether `id` is one of a count.
    fn bear_out(&self, id: &str) -> bool {
        // Nothing else is written as `4.A` is.
        let Some(Counter { stem, number, .. }) = Counter::ignoring_suffix(id) else { return true };
        let numbers = &self.numbers[stem];
        if !id::is_numbered(id) {
            return self.started.contains(stem) || numbers.len() >= FEWEST_IN_COUNT;
        }
        let near = numbers.range(number.saturating_sub(NEAR)..=number.saturating_add(NEAR));
        number == 1 || near.count() > 1
    }
}

#[test]
fn the_neighbours_decide() {
    for (tasks, ids) in [
        ("1.1 Add x|1.2 min and max|1.3 day picker|1.5 添加", "1.1 1.2 1.3 1.5"),
        ("1.1 Add x|2.5 GB at most|1.5 hours of review|6.5小时|3.5s to start", "1.1 - - - -"),
        ("4.4 Add x|7.7 [P] api|2.2. gb|1.2.3 MB labels", "4.4 7.7 2.2 1.2.3"),
        ("H.264 encoder|H.265 encoder|ESP32 port|SHA256 sums", "- - - -"),
        ("T001 a|P95 is low|P95 is logged", "T001 - -"),
        ("B07 a|B10 b|C11 a|C12 b|C13 c|D14: a", "B07 B10 C11 C12 C13 D14"),
        ("T004 a|T004-T006 done|T007-T009 b|FR-001 a|FR-001 b|FR-002 c", "T004 - T007 - - FR-002"),
    ] {
        let text: String = tasks.split('|').map(|task| format!("- [ ] {task}\n")).collect();
        let list = List::parse(text.as_bytes()).unwrap();
        let found: Vec<_> = list.tasks().map(|task| task.id().unwrap_or("-")).collect();
        assert_eq!(found.join(" "), ids, "{tasks}");
        let mut without_id =
            list.tasks().zip(tasks.split('|')).filter(|(task, _)| task.id().is_none());
        assert!(without_id.all(|(task, words)| task.text() == words), "{tasks}");
    }
}
