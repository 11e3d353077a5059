//! What became of the tasks between two versions of a list.
//!
//! A task is the same if it has the same id and text. Failing that the same text will do, as after
//! a renumbering, and then the same id, as after a rewording.

use std::collections::{HashMap, VecDeque};

use super::list::List;
use super::task::Task;

#[derive(Default)]
pub struct Changes<'l> {
    pub ticked: Vec<Task<'l>>,
    pub reopened: Vec<Task<'l>>,
    /// Whether or not they are ticked.
    pub added: Vec<Task<'l>>,
    /// These are tasks of the old list.
    pub removed: Vec<Task<'l>>,
}

impl<'l> Changes<'l> {
    pub fn between(old: &'l List<'l>, new: &'l List<'l>) -> Self {
        fn text(task: Task) -> String {
            task.text().split_whitespace().collect::<Vec<_>>().join(" ")
        }
        let ways: [fn(Task) -> Option<String>; 3] = [
            |task| Some(format!("{} {}", task.id()?.to_uppercase(), text(task))),
            |task| Some(text(task)),
            |task| Some(task.id()?.to_uppercase()),
        ];
        let mut changes = Self {
            added: new.tasks().collect(),
            removed: old.tasks().collect(),
            ..Self::default()
        };
        ways.into_iter().for_each(|key| changes.pair_by(key));
        for tasks in [&mut changes.ticked, &mut changes.reopened, &mut changes.removed] {
            tasks.sort_unstable_by_key(|task| task.index());
        }
        changes
    }

    /// Pairs, in their order, the tasks that seem added and removed but have the same `key`.
    fn pair_by(&mut self, key: fn(Task) -> Option<String>) {
        let mut old = HashMap::<_, VecDeque<_>>::new();
        self.removed.sort_unstable_by_key(|task| task.index());
        self.removed.drain(..).for_each(|task| old.entry(key(task)).or_default().push_back(task));
        self.added.retain(|&task| {
            let Some(was) = key(task).and_then(|key| old.get_mut(&Some(key))?.pop_front()) else {
                return true;
            };
            match (was.is_done(), task.is_done()) {
                (false, true) => self.ticked.push(task),
                (true, false) => self.reopened.push(task),
                _ => {}
            }
            false
        });
        self.removed.extend(old.into_values().flatten());
    }
}

#[test]
fn a_task_is_followed_through_a_renumbering_or_a_rewording() {
    let old = List::parse(b"- [ ] T1 Read\n- [x] T2 Write\n- [ ] T7 Draw\n- [ ] Test\n- [ ] Test")
        .unwrap();
    let new =
        List::parse(b"- [x] T1 Plan\n- [x] T2 Read\n- [ ] T3  Write\n- [x] T7 Paint\n- [ ] Test")
            .unwrap();
    let Changes { ticked, reopened, added, removed } = Changes::between(&old, &new);
    assert_eq!(format!("{ticked:?} {reopened:?} {added:?} {removed:?}"), "[T2, T7] [T3] [T1] [@5]");
}
