//! Ticking and unticking: a pure function of bytes that changes nothing but what is in boxes.
//!
//! A flip spreads, so that the list never contradicts itself:
//!
//! ```text
//! - [ ] 2. Writer          ticked with its last open child, and unticked with any
//!   - [ ] 2.1 Write rows   ticking this ...
//!     - [ ] Odd ones too   ... ticks its checklist
//!   - [ ]* 2.2 Test rows   optional, so the parent does not wait for it
//! ```

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use base::{Error, Result};

use super::entry::Role;
use super::list::{List, not_one_task};
use super::task::Task;

#[derive(Clone)]
pub struct Edit {
    line: u32,
    /// The bytes between the box's brackets.
    inside: Range<usize>,
    done: bool,
}

/// Whether each task is to be done, by its index.
type States = BTreeMap<usize, bool>;

/// A request to tick or untick one task.
pub struct Flip {
    /// An id, or `@` and a line.
    pub name: String,
    pub done: bool,
}

/// For each of `lists`, the edits that `flips` come to. If any name is unknown, ambiguous or
/// repeated, all are refused.
pub fn edits(lists: &[List], flips: &[Flip]) -> Result<Vec<Vec<Edit>>> {
    let mut asked = vec![States::new(); lists.len()];
    for Flip { name, done } in flips {
        let found: Vec<_> = lists.iter().map(|list| list.named(name)).collect();
        let tasks = found.concat();
        let [task] = tasks[..] else { return Err(not_one_task(name, &tasks)) };
        let list = found.iter().position(|tasks| !tasks.is_empty()).expect("one list has it");
        if asked[list].insert(task.index(), *done).is_some() {
            return Err(Error::bad(format!("{name} is given twice")));
        }
        check_has_box(task, name, *done)?;
    }
    let edits = lists.iter().zip(asked).map(|(list, mut states)| {
        spread_down(list, &mut states);
        spread_up(list, &mut states);
        states.into_iter().flat_map(|(index, done)| edits_of(list.task(index), done)).collect()
    });
    Ok(edits.collect())
}

/// The edits to the boxes of `task` itself.
fn edits_of(task: Task, done: bool) -> impl Iterator<Item = Edit> {
    task.marks().iter().filter(move |mark| mark.done != done).filter_map(move |mark| {
        let start = mark.offset as usize;
        Some(Edit { line: mark.line, inside: start..start + usize::from(mark.box_width?), done })
    })
}

fn check_has_box(task: Task, name: &str, done: bool) -> Result<()> {
    let mut flipped = [task].into_iter().chain(flipped_with(task));
    if task.is_done() == done || flipped.any(|task| edits_of(task, done).next().is_some()) {
        return Ok(());
    }
    let wrong = task.marks().iter().find(|mark| mark.done != done);
    let line = wrong.map_or(task.line(), |mark| mark.line as usize);
    Err(Error::bad(format!("{name} on line {line} has no box"))
        .hint("put [ ] after its id, or in place of its status"))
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
        let parts = || list.task(index).parts();
        let state = |part: Task| states.get(&part.index()).copied();
        let done = if parts().any(|part| state(part) == Some(false)) {
            false
        } else if parts().any(|part| state(part) == Some(true))
            && parts().all(|part| part.is_done() || state(part) == Some(true))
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
    parent.parts().find(|child| !child.is_done())
}

/// The line of a status without a box that keeps `task` open, and that no tick can change.
pub fn open_status(task: Task) -> Option<usize> {
    task.marks().iter().find(|mark| !mark.done && !mark.is_box()).map(|mark| mark.line as usize)
}

pub fn apply(bytes: &[u8], mut edits: Vec<Edit>) -> Result<Vec<u8>> {
    edits.sort_by_key(|edit| edit.inside.start);
    let (mut out, mut at) = (Vec::with_capacity(bytes.len() + edits.len()), 0);
    for Edit { line, inside, done } in edits {
        if done && bytes[inside.end..].starts_with(b"](") {
            return Err(Error::bad(format!("line {line}: a tick would turn the box into a link"))
                .hint("put a space after it"));
        }
        out.extend_from_slice(&bytes[at..inside.start]);
        out.push(if done { b'x' } else { b' ' });
        at = inside.end;
    }
    out.extend_from_slice(&bytes[at..]);
    Ok(out)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn flips_spread() {
        let kiro = "- [?] 2. a\n  - [?] 2.1 b\n  - [?] 2.2 c\n    - [?] d\n  - [?]* 2.3 e";
        let heading = "### T1 a\n- [?] b\n- [?] c\n### T2 d\n- [?] e";
        // Each ? is a box. Below, a dot is an open one, and a minus before a name unticks.
        for (tasks, before, names, after) in [
            (kiro, ".....", "2.1", ".x..."),
            (kiro, ".x...", "2.2", "xxxx."),
            (kiro, ".x...", "@4", "xxxx."),
            (kiro, ".....", "2.", "x...."),
            (kiro, "xxxxx", "-2.2", ".x..x"),
            (kiro, "xxxxx", "-2.3", "xxxx."),
            (kiro, ".....", "2.1 2.2 -2", ".xxx."),
            ("- [?] 1. a\n  - [?]* 1.1 b", "..", "1.1", ".x"),
            (heading, "...", "t1", "xx."),
            (heading, "xxx", "-T1", "..x"),
        ] {
            let fill = |boxes: &str| {
                let fill_one =
                    |text: String, mark| text.replacen('?', if mark == 'x' { "x" } else { " " }, 1);
                boxes.chars().fold(tasks.to_owned(), fill_one).into_bytes()
            };
            let flip = |name: &str| Flip {
                name: name.trim_start_matches('-').to_owned(),
                done: !name.starts_with('-'),
            };
            let (bytes, flips) = (fill(before), names.split(' ').map(flip).collect::<Vec<_>>());
            let edits = edits(&[List::parse(&bytes).unwrap()], &flips).unwrap().remove(0);
            assert!(apply(&bytes, edits).unwrap() == fill(after), "{before} {names}");
        }
    }
}
