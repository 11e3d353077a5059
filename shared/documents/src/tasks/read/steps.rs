//! Steps: the order that a list gives its tasks. The tasks of one step may run together.
//!
//! ```text
//! - [ ] T1        step 1
//! - [ ] T2 [P]    step 2    a run of parallel tasks under one heading and one parent
//! - [ ] T3 [P]    step 2
//! ### Tests
//! - [ ] T4 [P]    step 3
//! ```
//!
//! Where the list has waves, they are the steps. A task that no wave names, such as a checkpoint,
//! comes after every wave that has a task above it.

use std::collections::BTreeMap;

use super::waves;
use crate::tasks::entry::Role;
use crate::tasks::list::List;
use crate::tasks::task::Task;

/// Gives each entry its step.
pub fn number(list: &mut List) {
    number_in_file_order(list);
    let wave_of = waves::read(list);
    if !wave_of.is_empty() {
        number_by_waves(list, &wave_of);
    }
    // From the end, so that a parent has its own step before it passes that on.
    for index in (0..list.entries.len()).rev() {
        let task = list.task(index);
        if task.entry().is_parent {
            let last = task.parts().map(|part| part.entry().step).max();
            list.entries[index].step = last.expect("a parent has parts");
        }
    }
}

fn number_in_file_order(list: &mut List) {
    let mut step = 0;
    // The section and parent of the run of parallel tasks that is open.
    let mut run = None;
    for index in 0..list.entries.len() {
        let entry = &list.entries[index];
        if entry.role == Role::Mention {
            continue;
        }
        // A box left open under a ticked task is what remains of that task.
        if !entry.in_checklist {
            let place = entry.parallel.then_some((entry.section, entry.parent));
            step += u32::from(place.is_none() || place != run);
            run = place.filter(|_| !entry.is_parent);
        }
        list.entries[index].step = match entry.parent {
            Some(parent) if entry.in_checklist => list.entries[parent as usize].step,
            _ => step,
        };
    }
}

/// A task's place among the waves. The fields are compared in this order.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Place {
    /// `None` before the first wave.
    wave: Option<u32>,
    /// Whether no wave names it, so that it follows this one.
    is_after: bool,
    /// Keeps the order of the file among such tasks, and among the children of a named task.
    turn: u32,
}

fn number_by_waves(list: &mut List, wave_of: &BTreeMap<u32, u32>) {
    let mut latest = None;
    let mut places = vec![];
    for task in list.entries().filter(|task| !task.entry().is_parent) {
        let named = |task: Task| {
            let first_step = task.entry().step + u32::from(task.entry().is_parent);
            Some((first_step, *wave_of.get(&(task.index() as u32))?))
        };
        let step = task.entry().step;
        let place = match [task].into_iter().chain(task.ancestors()).find_map(named) {
            Some((first_step, wave)) => {
                Place { wave: Some(wave), is_after: false, turn: step.saturating_sub(first_step) }
            }
            None => Place { wave: latest, is_after: true, turn: step },
        };
        latest = latest.max(place.wave);
        places.push((place, task.index()));
    }
    places.sort_unstable();
    for (step, same) in places.chunk_by(|(a, _), (b, _)| a == b).enumerate() {
        same.iter().for_each(|&(_, index)| list.entries[index].step = step as u32);
    }
}

impl List<'_> {
    /// The steps in order, with their done tasks too. Parents and checklists are in none.
    pub fn steps(&self) -> Vec<Vec<Task<'_>>> {
        let is_work = |task: &Task| !task.entry().is_parent && !task.entry().in_checklist;
        let mut work: Vec<_> = self.entries().filter(is_work).collect();
        work.sort_by_key(|task| task.entry().step);
        work.chunk_by(|a, b| a.entry().step == b.entry().step).map(<[_]>::to_vec).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn steps() {
        let kiro = "- [ ] 1. a\n- [ ] 1.1 a\n- [ ] 1.2 a\n- [ ] 2. a\n- [ ] 3. a\n- [ ] 3.1 a\n";
        let waves = |json: &str| {
            format!("{kiro}## Task Dependency Graph\n```json\n{{\"waves\":{json}}}\n```")
        };
        for (tasks, expected) in [
            ("- [ ] T1\n- [x] T2 [P]\n- [ ] T3 [P]\n### B\n- [ ] T4 [P]", "[[T1], [T2, T3], [T4]]"),
            ("### T1 [P] a\n- [ ] b\n#### Notes\n### T2 [P] c\n- [ ] d", "[[T1, T2]]"),
            ("- [ ] 1. a\n- [ ] 1.1 (P) a\n- [ ] 2. (P) a\n- [ ] 2.1 (P) a", "[[1.1], [2.1]]"),
            (kiro, "[[1.1], [1.2], [2], [3.1]]"),
            (&waves(r#"[["1.1","3.1"],["1.2"]]"#), "[[1.1, 3.1], [1.2], [2]]"),
            (&waves(r#"[["2"],["1","3"]]"#), "[[2], [1.1, 3.1], [1.2]]"),
        ] {
            let list = List::parse(tasks.as_bytes()).unwrap();
            assert_eq!(format!("{:?}", list.steps()), expected, "{tasks}");
        }
    }
}
