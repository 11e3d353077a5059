//! The claims on one task list: what the entries of all worktrees come to.
//!
//! A box can be ticked or cleared by hand, so an entry is checked against its own worktree's list:
//!
//! ```text
//! entry      its box there                        the task is
//! held       ticked                               finished
//! held       open, or not to be found             held
//! finished   open, on the branch that ticked it   free: the tick was thrown away
//! finished   anything else                        finished
//! released   anything                             free
//! ```

mod change;

use std::cell::LazyCell;
use std::collections::{BTreeMap, HashMap, HashSet};
use std::path::Path;

use base::Result;
use base::time::Time;
use documents::tasks::{List, Taken, Task};
use documents::team::{Keys, TaskKey};

use super::board::Board;
use super::checkout::Checkout;
use super::file::{Entry, State};
use super::list_name::ListName;

/// A task that is open here and is not free.
#[derive(Clone)]
pub struct Claim<'a> {
    pub task: Task<'a>,
    pub agent: String,
    /// In seconds since 1970.
    pub since: u64,
    /// The project's root in the worktree that has the claim.
    pub worktree: &'a Path,
    pub is_here: bool,
    /// If the task is finished, what to merge to get its tick.
    pub finished_in: Option<String>,
}

impl Claim<'_> {
    pub fn is_held(&self) -> bool {
        self.finished_in.is_none()
    }

    /// In seconds.
    pub fn age(&self) -> u64 {
        Time::now().seconds().saturating_sub(self.since)
    }
}

/// Claims as the scheduler wants them.
pub fn taken<'a>(claims: impl IntoIterator<Item = &'a Claim<'a>>) -> Vec<Taken> {
    let taken = |claim: &Claim| Taken {
        task: claim.task.index(),
        agent: claim.agent.clone(),
        finished_in: claim.finished_in.clone(),
    };
    claims.into_iter().map(taken).collect()
}

/// The entry that counts for a task, and the worktree that wrote it.
pub struct Latest<'a> {
    pub entry: Entry,
    pub checkout: &'a Checkout,
}

pub struct Ledger<'a> {
    pub board: &'a Board,
    pub list_name: ListName,
    pub keys: Keys<'a>,
    /// By the key that each task has in this worktree's copy.
    latest: BTreeMap<TaskKey, Latest<'a>>,
    /// The keys of the entries that this call has written.
    written: HashSet<TaskKey>,
}

impl<'a> Ledger<'a> {
    /// The claims on `list`, which is this worktree's copy of `file`.
    pub fn new(board: &'a Board, file: &Path, list: &'a List) -> Result<Self> {
        let (list_name, keys) = (board.name_of(file)?, Keys::new(list));
        let mut all = vec![];
        for checkout in board.checkouts() {
            for entry in checkout.entries.iter().filter(|entry| list_name.is(&entry.list)) {
                let key = list_name.find(&keys, &entry.task).map(|task| keys.of(task));
                all.push((key.unwrap_or_else(|| entry.task.key.clone()), entry, checkout));
            }
        }
        // Where a task has moved to another id, entries for the task that had this id are void.
        let moved = all.iter().filter(|(key, entry, _)| *key != entry.task.key);
        let moved: HashMap<_, _> =
            moved.map(|(key, entry, _)| (key.clone(), &entry.task.words)).collect();
        let mut latest: BTreeMap<TaskKey, Latest> = BTreeMap::new();
        for (key, entry, checkout) in all {
            let words = &entry.task.words;
            let is_void = words.is_some() && moved.get(&key).is_some_and(|now| *now != words);
            if !is_void && latest.get(&key).is_none_or(|other| other.entry.turn < entry.turn) {
                latest.insert(key, Latest { entry: entry.clone(), checkout });
            }
        }
        Ok(Self { board, list_name, keys, latest, written: HashSet::new() })
    }

    pub fn is_here(&self, checkout: &Checkout) -> bool {
        checkout.dir == self.board.here.dir
    }

    /// Each entry that counts, with its task if this copy of the list has it.
    pub fn entries(&self) -> impl Iterator<Item = (Option<Task<'a>>, &Latest<'a>)> {
        self.latest.iter().map(|(key, latest)| (self.keys.at(key), latest))
    }

    pub fn latest(&self, task: Task) -> Option<&Latest<'a>> {
        self.latest.get(&self.keys.of(task))
    }

    /// The claims on tasks that are open here, in the order of the list.
    pub fn claims(&self) -> Vec<Claim<'a>> {
        let mut claims = vec![];
        for checkout in self.board.checkouts() {
            let entries = self.entries().filter(|(_, latest)| {
                latest.checkout.dir == checkout.dir && latest.entry.state != State::Released
            });
            let open: Vec<_> = entries
                .filter_map(|(task, latest)| Some((&latest.entry, task?)))
                .filter(|(_, task)| !task.is_done())
                .collect();
            if !open.is_empty() {
                self.check_in(checkout, &open, &mut claims);
            }
        }
        claims.sort_by_key(|claim| claim.task.index());
        claims
    }

    /// Adds to `claims` those of a worktree's entries that still hold, by the table above.
    fn check_in(
        &self,
        checkout: &'a Checkout,
        open: &[(&Entry, Task<'a>)],
        claims: &mut Vec<Claim<'a>>,
    ) {
        let is_here = self.is_here(checkout);
        let read = || (!is_here).then(|| checkout.copy_of(&self.list_name)).flatten();
        let bytes = read();
        let list = bytes.as_deref().and_then(|bytes| List::parse(bytes).ok());
        let keys = list.as_ref().filter(|list| list.conflict().is_none()).map(Keys::new);
        let keys = if is_here { Some(&self.keys) } else { keys.as_ref() };
        // A rebase hides a tick for a moment, so a missing one counts only if git was at rest.
        let is_at_rest = LazyCell::new(|| {
            checkout.tree.as_ref().is_none_or(|tree| !tree.is_busy()) && read() == bytes
        });
        let branch = LazyCell::new(|| checkout.branch().ok().flatten());
        let source = |branch: &Option<String>| {
            branch.clone().unwrap_or_else(|| format!("the HEAD of {}", checkout.dir.display()))
        };
        for &(entry, task) in open {
            let is_ticked =
                keys.and_then(|keys| self.list_name.find(keys, &entry.task)).map(Task::is_done);
            let finished_in = match (entry.state, is_ticked) {
                (_, Some(true)) => Some(source(&branch)),
                (State::Held, _) => None,
                (_, Some(false)) if entry.branch == *branch && *is_at_rest => continue,
                _ => Some(source(&entry.branch)),
            };
            let (agent, since) = (entry.agent.clone(), entry.since);
            claims.push(Claim {
                task,
                agent,
                since,
                worktree: &checkout.dir,
                is_here,
                finished_in,
            });
        }
    }
}
