//! Ticking and unticking. Either spreads, so that the list never contradicts itself:
//!
//! ```text
//! - [ ] 2. Writer          ticked with its last open child, and unticked with any
//!   - [ ] 2.1 Write rows   ticking this ...
//!     - [ ] Odd ones too   ... ticks its checklist
//!   - [ ]* 2.2 Test rows   optional, so the parent does not wait for it
//! ```

use std::collections::{BTreeMap, BTreeSet};

use base::Result;

use super::splice::Splice;
use super::{fields, marks};
use crate::tasks::entry::{Role, State};
use crate::tasks::field::FieldName;
use crate::tasks::list::List;
use crate::tasks::task::Task;

/// Whether each task is to be done, by its index.
pub type States = BTreeMap<usize, bool>;

#[derive(Default)]
pub struct Spread {
    pub splices: Vec<Splice>,
    /// The indices of the blocked tasks that are ticked without having been named.
    pub unblocked: Vec<usize>,
}

/// The edits that make `asked` so, with all that follows from it.
pub fn spread(list: &List, asked: States) -> Result<Spread> {
    let mut states = asked.clone();
    spread_down(list, &mut states);
    spread_up(list, &mut states);
    let mut spread = Spread::default();
    for (index, done) in states {
        let task = list.task(index);
        let is_asked = asked.contains_key(&index);
        // What was skipped stays so, unless it is named.
        if !is_asked && task.state() == State::Skipped {
            continue;
        }
        spread.splices.extend(marks::set_with_boxes(task, done)?);
        if !is_asked && done && task.state() == State::Blocked {
            spread.splices.extend(fields::change(task, &[FieldName::Blocked], None));
            spread.unblocked.push(index);
        }
    }
    Ok(spread)
}

/// The tasks below `task` that stand for it: its checklist or, if it is not counted itself, all.
fn flipped_with(task: Task) -> Vec<Task> {
    let is_group = task.entry().role == Role::Group;
    let (mut found, mut parents) = (vec![], vec![task]);
    while let Some(parent) = parents.pop() {
        for part in parent.parts().filter(|part| is_group || part.entry().in_checklist) {
            found.push(part);
            parents.push(part);
        }
    }
    found
}

fn spread_down(list: &List, states: &mut States) {
    // From the end, so that the nearest task that was named decides.
    for (index, done) in states.clone().into_iter().rev() {
        for below in flipped_with(list.task(index)) {
            states.entry(below.index()).or_insert(done);
        }
    }
}

fn spread_up(list: &List, states: &mut States) {
    let parent_of = |index: usize| list.task(index).parent().map(Task::index);
    let mut parents: BTreeSet<_> = states.keys().filter_map(|&index| parent_of(index)).collect();
    // From the end, so that children are settled before their parents.
    while let Some(index) = parents.pop_last() {
        let parent = list.task(index);
        let parts = || parent.parts();
        // A parent may be blocked for a reason of its own, unless it is no more than its boxes.
        let is_held_back = parent.state() == State::Blocked && parent.entry().role == Role::Counted;
        let state = |part: Task| states.get(&part.index()).copied();
        let done = if parts().any(|part| state(part) == Some(false)) {
            false
        } else if !is_held_back
            && parts().any(|part| state(part) == Some(true))
            && parts().all(|part| part.is_closed() || state(part) == Some(true))
        {
            true
        } else {
            continue;
        };
        states.entry(index).or_insert(done);
        parents.extend(parent_of(index));
    }
}

/// The first of the children that `parent` waits for that is still open.
pub fn open_child(parent: Task) -> Option<Task> {
    parent.parts().find(|child| !child.is_closed())
}
