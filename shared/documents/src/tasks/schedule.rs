//! Which tasks may start now: a pure function of the list and of what others have taken.
//!
//! Each open task has a *turn*. That is its step, or the turn of a task that it needs if that is
//! later, or the very last if it is set aside. The earliest turn of any open task is the *front*.
//! A task may start if its turn is the front, it needs no open task, nobody has taken it, and its
//! files are free.
//!
//! ```text
//!                                  step   turn
//! - [ ] T1 Announce (after T3)       1      3     it holds up nothing before T3
//! - [ ] T2 Print (SKIPPED)           2    last
//! - [ ] T3 [P] Draw in a.rs          3      3     may start
//! - [ ] T4 [P] Zoom in a.rs          3      3     a.rs is not free
//! - [ ] T5 [P] Pan in b.rs           3      3     may start
//! - [ ] T6 Ship                      4      4
//! ```
//!
//! If no such task is left, those that are set aside are offered, once the steps before theirs are
//! done. Within a cycle, only what a task needs of earlier ones counts. So following needs from any
//! task at the front ends at one that needs nothing, and the list cannot stall.

use std::collections::BTreeMap;

use super::files::FileSet;
use super::graph::{Node, Search};
use super::list::List;
use super::scope::Scope;
use super::task::Task;

/// The most sentences that `waiting` has.
const MOST_REASONS: usize = 50;

/// A task that is open here, but that an agent holds or has finished in another worktree.
pub struct Taken {
    /// Its [`Task::index`].
    pub task: usize,
    pub agent: String,
    /// The branch that has its tick, if it is finished.
    pub finished_in: Option<String>,
}

pub struct Schedule<'l> {
    /// What may start now, all at once.
    pub next: Vec<Task<'l>>,
    /// If nothing may and tasks are open, what they wait for.
    pub waiting: Vec<String>,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Turn {
    Step(u32),
    Last,
}

/// An open task that needs no other.
struct Candidate<'l> {
    task: Task<'l>,
    turn: Turn,
}

pub fn schedule<'l>(list: &'l List<'l>, scope: &Scope, taken: &[Taken]) -> Schedule<'l> {
    let Front { turn: front, mut candidates } = find_front(list, scope);
    let mut offer = Offer::new(list, taken);
    // Optional work comes before work that someone has put off.
    candidates.sort_unstable_by_key(|Candidate { task, turn }| {
        (*turn, *turn == Turn::Last && !task.is_optional(), task.entry().step, task.index())
    });
    candidates.retain(|Candidate { task, turn }| match turn {
        Turn::Step(_) => *turn == front,
        Turn::Last => Turn::Step(task.entry().step) <= front,
    });
    let together = |a: &Candidate, b: &Candidate| {
        a.turn == b.turn && a.task.entry().step == b.task.entry().step
    };
    for batch in candidates.chunk_by(together) {
        if offer.next.is_empty() {
            batch.iter().for_each(|candidate| offer.consider(candidate.task));
        }
    }
    let waiting = if offer.next.is_empty() { offer.reasons } else { vec![] };
    Schedule { next: offer.next, waiting }
}

struct Front<'l> {
    turn: Turn,
    /// All whose step is not past the front, and perhaps some more.
    candidates: Vec<Candidate<'l>>,
}

/// Goes through the open tasks step by step, and stops once no later one can be at the front.
fn find_front<'l>(list: &'l List<'l>, scope: &Scope) -> Front<'l> {
    let open = list.entries().filter(|&task| !task.is_done() && scope.needs(task));
    let mut open: Vec<_> = open.map(|task| task.unit().index() as u32).collect();
    open.sort_unstable_by_key(|&index| (list.entries[index as usize].step, index));

    let mut front = Front { turn: Turn::Last, candidates: vec![] };
    let mut search = Search::new(list, false);
    // Both are by the index of each task, and filled in as the search reaches it.
    let mut turns: Vec<Option<Turn>> = vec![None; list.entries.len()];
    let mut set_aside: Vec<Option<bool>> = vec![None; list.entries.len()];
    for task in open.into_iter().map(|index| list.task(index as usize)) {
        if Turn::Step(task.entry().step) > front.turn {
            break;
        }
        search.visit(task, |mut group| {
            group.sort_unstable_by_key(|node| order_in_cycle(node.task));
            for Node { task, needs } in group {
                let mut lineage = [task].into_iter().chain(task.ancestors());
                let is_aside = lineage.any(|task| {
                    *set_aside[task.index()].get_or_insert_with(|| task.is_set_aside())
                });
                let own = if is_aside { Turn::Last } else { Turn::Step(task.entry().step) };
                // What has no turn yet is later in the same cycle, and is passed over.
                let needed = needs.iter().filter_map(|&need| turns[need as usize]).max();
                let turn = needed.map_or(own, |needed| needed.max(own));
                turns[task.index()] = Some(turn);
                front.turn = front.turn.min(turn);
                if needed.is_none() {
                    front.candidates.push(Candidate { task, turn });
                }
            }
        });
    }
    front
}

/// The order of the steps and then of the file, but with each parent after its children.
fn order_in_cycle(task: Task) -> impl Ord + use<> {
    let index = task.index() as isize;
    let is_parent = task.entry().is_parent;
    (task.entry().step, is_parent, if is_parent { -index } else { index })
}

/// The tasks that are offered so far, and why others are not.
struct Offer<'l, 't> {
    list: &'l List<'l>,
    next: Vec<Task<'l>>,
    reasons: Vec<String>,
    taken: BTreeMap<usize, &'t Taken>,
    /// The files of the tasks that are taken or offered, each with the index of its task.
    busy: FileSet<u32>,
}

impl<'l, 't> Offer<'l, 't> {
    fn new(list: &'l List<'l>, taken: &'t [Taken]) -> Self {
        let mut offer = Self {
            list,
            next: vec![],
            reasons: vec![],
            taken: BTreeMap::new(),
            busy: FileSet::default(),
        };
        for claim in taken {
            let task = list.task(claim.task);
            if !task.is_done() {
                offer.taken.insert(claim.task, claim);
                task.files().iter().for_each(|file| offer.busy.insert(file, task.index() as u32));
            }
        }
        offer
    }

    fn consider(&mut self, task: Task<'l>) {
        if let Some(claim) = self.taken.get(&task.index()) {
            return self.explain(format!("{} is {}.", task.name(), self.describe(claim)));
        }
        let files = task.files();
        match files.iter().find_map(|file| Some((file, self.busy.owner(file)?))) {
            None => {
                files.iter().for_each(|file| self.busy.insert(file, task.index() as u32));
                self.next.push(task);
            }
            Some((file, owner)) => {
                if let Some(claim) = self.taken.get(&(owner as usize)) {
                    let (name, owner) = (task.name(), self.list.task(claim.task).name());
                    self.explain(format!(
                        "{name} shares {file} with {owner}, which is {}.",
                        self.describe(claim)
                    ));
                }
            }
        }
    }

    fn explain(&mut self, reason: String) {
        if self.reasons.len() < MOST_REASONS {
            self.reasons.push(reason);
        }
    }

    fn describe(&self, Taken { task, agent, finished_in }: &Taken) -> String {
        let Some(branch) = finished_in else { return format!("held by {agent}") };
        let name = self.list.task(*task).name();
        format!(
            "finished elsewhere ({agent} claimed it): merge {branch} once it is committed, or give it up with --undo {name}"
        )
    }
}

#[cfg(test)]
mod properties;
#[cfg(test)]
mod tests;
