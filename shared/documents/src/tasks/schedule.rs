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
//!
//! Where phases run side by side, each [lane](super::lanes) has a front of its own, and is held
//! back while one that it waits for has work. If that holds back every task, as a cycle of phases
//! does, the one front of the whole list decides.

use std::collections::BTreeMap;

use super::file_set::FileSet;
use super::graph;
use super::lanes::Lanes;
use super::list::List;
use super::scope::Scope;
use super::search::Node;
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
    /// All whose time has come, whatever their states, the claims and the files.
    pub due: Vec<Task<'l>>,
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
    schedule_some(list, scope, taken, |_| true)
}

/// The schedule for an agent that nobody watches, which leaves alone what is optional, set aside
/// or for a person.
pub fn schedule_unattended<'l>(list: &'l List<'l>, scope: &Scope, taken: &[Taken]) -> Schedule<'l> {
    schedule_some(list, scope, taken, |task| !task.is_set_aside() && !task.needs_person())
}

fn schedule_some<'l>(
    list: &'l List<'l>,
    scope: &Scope,
    taken: &[Taken],
    is_wanted: fn(Task) -> bool,
) -> Schedule<'l> {
    let mut due = find_due(list, scope);
    // Optional work comes before work that someone has put off.
    due.sort_unstable_by_key(|Candidate { task, turn }| {
        (*turn, *turn == Turn::Last && !task.is_optional(), task.entry().step, task.index())
    });
    let together = |a: &Candidate, b: &Candidate| match (a.turn, b.turn) {
        (Turn::Step(_), Turn::Step(_)) => true,
        _ => a.turn == b.turn && a.task.entry().step == b.task.entry().step,
    };
    let mut offer = Offer::new(list, taken);
    for batch in due.chunk_by(together) {
        if offer.next.is_empty() {
            let tasks = batch.iter().map(|candidate| candidate.task);
            tasks.filter(|&task| is_wanted(task)).for_each(|task| offer.consider(task));
        }
    }
    let waiting = if offer.next.is_empty() { offer.reasons } else { vec![] };
    Schedule {
        next: offer.next,
        waiting,
        due: due.iter().map(|candidate| candidate.task).collect(),
    }
}

/// The open tasks that wait for no other.
fn find_due<'l>(list: &'l List<'l>, scope: &Scope) -> Vec<Candidate<'l>> {
    let lanes = Lanes::of(list);
    let Turns { front, of_tasks, mut candidates } = find_turns(list, scope, lanes.as_ref());
    let has_come = |candidate: &Candidate, front: Turn| match candidate.turn {
        Turn::Step(_) => candidate.turn <= front,
        Turn::Last => Turn::Step(candidate.task.entry().step) <= front,
    };
    if let Some(lanes) = &lanes {
        let fronts = fronts_of_lanes(list, lanes, &of_tasks);
        let is_due = |candidate: &Candidate| {
            fronts[lanes.of_task(candidate.task)].is_some_and(|front| has_come(candidate, front))
        };
        if candidates.iter().any(|candidate| candidate.turn != Turn::Last && is_due(candidate)) {
            candidates.retain(is_due);
            return candidates;
        }
    }
    candidates.retain(|candidate| has_come(candidate, front));
    candidates
}

/// The front of each lane; `None` while it is held back.
fn fronts_of_lanes(list: &List, lanes: &Lanes, turns: &[Option<Turn>]) -> Vec<Option<Turn>> {
    let mut earliest = vec![Turn::Last; lanes.count()];
    for task in list.entries() {
        let lane = lanes.of_task(task);
        earliest[lane] = earliest[lane].min(turns[task.index()].unwrap_or(Turn::Last));
    }
    let waiting = lanes.waiting(|lane| earliest[lane] != Turn::Last);
    let mut earliest_so_far = Turn::Last;
    let front = |lane: usize| {
        earliest_so_far = earliest_so_far.min(earliest[lane]);
        match lanes.has_line(lane) {
            true => (!waiting[lane]).then_some(earliest[lane]),
            false => Some(earliest_so_far),
        }
    };
    (0..lanes.count()).map(front).collect()
}

struct Turns<'l> {
    front: Turn,
    /// By the index of each task that the search has reached.
    of_tasks: Vec<Option<Turn>>,
    /// All whose step is not past the front, and perhaps some more.
    candidates: Vec<Candidate<'l>>,
}

/// Goes through the open tasks step by step. Without lanes, it stops once no later one can be at
/// the front.
fn find_turns<'l>(list: &'l List<'l>, scope: &Scope, lanes: Option<&Lanes>) -> Turns<'l> {
    let open = list.entries().filter(|&task| !task.is_closed() && scope.needs(task));
    let mut open: Vec<_> = open.map(|task| task.unit().index() as u32).collect();
    open.sort_unstable_by_key(|&index| (list.entries[index as usize].step, index));

    let of_tasks = vec![None; list.entries.len()];
    let mut turns = Turns { front: Turn::Last, of_tasks, candidates: vec![] };
    let mut search = graph::search(list, lanes, false);
    for task in open.into_iter().map(|index| list.task(index as usize)) {
        if lanes.is_none() && Turn::Step(task.entry().step) > turns.front {
            break;
        }
        search.visit(task.index(), |mut group| {
            group.sort_unstable_by_key(|node| order_in_cycle(list.task(node.index)));
            for Node { index, needs } in group {
                let task = list.task(index);
                let own =
                    if task.is_set_aside() { Turn::Last } else { Turn::Step(task.entry().step) };
                // What has no turn yet is later in the same cycle, and is passed over.
                let needed = needs.iter().filter_map(|&need| turns.of_tasks[need as usize]).max();
                let turn = needed.map_or(own, |needed| needed.max(own));
                turns.of_tasks[index] = Some(turn);
                turns.front = turns.front.min(turn);
                if needed.is_none() {
                    turns.candidates.push(Candidate { task, turn });
                }
            }
        });
    }
    turns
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
            if !task.is_closed() {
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
