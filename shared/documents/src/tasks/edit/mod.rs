//! Edits to a list: pure functions of bytes, which change nothing outside the lines of their task.
//!
//! Each gives [`Splice`]s. [`apply`] makes them, and the caller reads the result back.

mod add;
mod fields;
mod marks;
mod new_id;
mod splice;
mod table;
mod tick;

use std::collections::BTreeSet;

use base::{Error, Result};

pub use add::{Addition, add};
pub use splice::{Splice, apply};
pub use tick::open_child;

use super::entry::State;
use super::field::FieldName;
use super::list::List;
use super::name::not_one_task;
use super::task::Task;

#[derive(Clone, Copy, PartialEq)]
pub enum Verb {
    Done,
    Undo,
    Block,
    Skip,
    /// Only adds the note.
    Note,
}

/// What is to become of one task.
#[derive(Clone)]
pub struct Request {
    /// An id, a `REF`, or `@` and a line.
    pub name: String,
    pub verb: Verb,
}

/// What the requests come to in one list.
pub struct Plan {
    pub splices: Vec<Splice>,
    /// The tasks that were named, by their indices, which no edit of a plan changes.
    pub named: Vec<(usize, Verb)>,
    /// The blocked tasks that are ticked along with those, and so lose their reasons.
    pub unblocked: Vec<usize>,
    outline: Outline,
}

/// What no edit of a plan may change.
#[derive(PartialEq)]
struct Outline {
    entries: usize,
    tasks: usize,
    children: usize,
    headings: usize,
}

impl Outline {
    fn of(list: &List) -> Self {
        Self {
            entries: list.entries.len(),
            tasks: list.entries().count(),
            children: list.children.len(),
            headings: list.sections.len(),
        }
    }
}

/// For each of `lists`, what `requests` come to. If any name is unknown, ambiguous or repeated,
/// all are refused. The `note` is the reason for any block or skip. With neither, it is a `Note`.
pub fn plan(lists: &[List], requests: &[Request], note: Option<&str>) -> Result<Vec<Plan>> {
    let mut plans: Vec<_> = lists
        .iter()
        .map(|list| Plan {
            splices: vec![],
            named: vec![],
            unblocked: vec![],
            outline: Outline::of(list),
        })
        .collect();
    let mut seen = BTreeSet::new();
    for Request { name, verb } in requests {
        let found: Vec<_> = lists.iter().map(|list| list.named(name)).collect();
        let tasks = found.concat();
        let [task] = tasks[..] else { return Err(not_one_task(name, &tasks)) };
        let list = found.iter().position(|tasks| !tasks.is_empty()).expect("one list has it");
        if !seen.insert((list, task.index())) {
            return Err(Error::bad(format!("{name} is given twice")));
        }
        plans[list].named.push((task.index(), *verb));
    }
    let gives_reason = |verb| matches!(verb, Verb::Block | Verb::Skip);
    let is_reason = requests.iter().any(|request| gives_reason(request.verb));
    for (list, plan) in lists.iter().zip(&mut plans) {
        let mut spreading = tick::States::new();
        for &(index, verb) in &plan.named {
            let task = list.task(index);
            plan.splices.extend(own_splices(
                task,
                verb,
                note.filter(|_| gives_reason(verb) == is_reason),
            )?);
            if verb == Verb::Done || verb == Verb::Undo && !was_only_marked(task) {
                spreading.insert(index, verb == Verb::Done);
            }
        }
        let spread = tick::spread(list, spreading)?;
        plan.splices.extend(spread.splices);
        plan.unblocked = spread.unblocked;
    }
    Ok(plans)
}

/// Whether `task` was blocked or skipped, which changed no other task, and so is taken back alone.
fn was_only_marked(task: Task) -> bool {
    let has_field = |name| task.fields().iter().any(|field| field.name == name);
    has_field(if task.is_done() { FieldName::Skipped } else { FieldName::Blocked })
}

/// The edits to the fields of `task`, and to its marks where those do not spread.
fn own_splices(task: Task, verb: Verb, note: Option<&str>) -> Result<Vec<Splice>> {
    use FieldName::{Blocked, Note, Skipped};

    let is_refused = match verb {
        Verb::Block => task.is_done(),
        Verb::Skip => task.state() == State::Done,
        Verb::Done | Verb::Undo | Verb::Note => false,
    };
    if is_refused {
        let name = task.name();
        return Err(Error::bad(format!("{name} is ticked"))
            .hint(format!("reopen it first, with --undo {name}")));
    }
    let (mut splices, removed, added): (_, &[_], _) = match verb {
        Verb::Done => (vec![], &[Blocked], Some(Note)),
        Verb::Undo if was_only_marked(task) => {
            (marks::set(task, false)?, &[Blocked, Skipped], None)
        }
        Verb::Undo => (vec![], &[Blocked, Skipped], None),
        Verb::Block => (vec![], &[Blocked], Some(Blocked)),
        Verb::Skip if task.is_done() => (vec![], &[Skipped], Some(Skipped)),
        Verb::Skip => (marks::tick_for_skip(task)?, &[], Some(Skipped)),
        Verb::Note => (vec![], &[], Some(Note)),
    };
    splices.extend(fields::change(task, removed, added.zip(note)));
    Ok(splices)
}

impl Plan {
    /// Refuses the edited `list` unless it has the outline that it had, and each task that was
    /// named reads as it should.
    pub fn check(&self, list: &List) -> Result<()> {
        let advice = "nothing was changed; edit it by hand, or use other words";
        if Outline::of(list) != self.outline {
            return Err(
                Error::bad("the edit would change which lines are tasks or headings").hint(advice)
            );
        }
        for &(index, verb) in &self.named {
            let task = list.task(index);
            let is_right = match verb {
                Verb::Done => task.is_done(),
                Verb::Undo => !task.is_done(),
                Verb::Block => task.state() == State::Blocked,
                Verb::Skip => task.state() == State::Skipped,
                Verb::Note => true,
            };
            if !is_right {
                let problem = format!(
                    "line {}: {} would not read back as it was meant",
                    task.line(),
                    task.name()
                );
                return Err(Error::bad(problem).hint(advice));
            }
        }
        Ok(())
    }
}

#[cfg(test)]
mod properties;
#[cfg(test)]
mod tests;
