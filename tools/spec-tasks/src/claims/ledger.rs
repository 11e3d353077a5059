//! The claims on one task list: what the entries of all worktrees come to, and changes to them.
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

use std::cell::LazyCell;
use std::collections::{BTreeMap, HashMap, HashSet};
use std::path::Path;

use base::time::Time;
use base::{Result, text};
use documents::tasks::{List, Taken, Task};
use documents::team::{Keys, Progress, TaskKey};
use frame::Context;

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
                let key = keys.find(&entry.task).map(|task| keys.of(task));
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
            let is_ticked = keys.and_then(|keys| keys.find(&entry.task)).map(Task::is_done);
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

    /// The entry for `task`, or one of no agent if it has none.
    fn entry_for(&self, task: Task) -> Entry {
        let blank = || Entry {
            list: self.list_name.own.clone(),
            task: self.keys.handle(task),
            turn: 0,
            agent: String::new(),
            since: Time::now().seconds(),
            state: State::Released,
            branch: None,
            taken_from: None,
            overruled: vec![],
        };
        self.latest(task).map_or_else(blank, |latest| latest.entry.clone())
    }

    /// Gives `task` to `agent`, whoever had it.
    pub fn hold(&mut self, task: Task, agent: &str) {
        let before = self.latest(task).filter(|latest| self.is_here(latest.checkout));
        let before = before.map(|latest| &latest.entry);
        let ousted = before.filter(|entry| entry.state == State::Held && entry.agent != agent);
        let entry = Entry {
            agent: agent.to_owned(),
            since: Time::now().seconds(),
            taken_from: ousted.map(|entry| entry.agent.clone()),
            ..self.entry_for(task)
        };
        self.write(task, entry, State::Held);
    }

    /// Notes that the agent who holds `task` has been shown it again, under the id that it has now.
    pub fn renew(&mut self, task: Task) {
        let own = self.latest(task).filter(|latest| self.is_here(latest.checkout));
        if own.is_some_and(|latest| latest.entry.task.key != self.keys.of(task)) {
            self.change(task, State::Held, State::Held);
        }
    }

    /// Ends this worktree's claims on tasks that were ticked by hand.
    pub fn finish_ticked(&mut self) {
        let own = self.entries().filter(|(_, latest)| self.is_here(latest.checkout));
        for task in
            own.filter_map(|(task, _)| task).filter(|task| task.is_done()).collect::<Vec<_>>()
        {
            self.change(task, State::Held, State::Finished);
        }
    }

    /// The claims on tasks that are not in the list here, as after a task without an id is reworded.
    fn strays(&self) -> impl Iterator<Item = &Entry> {
        let strays = self.entries().filter(|(task, _)| task.is_none());
        strays.map(|(_, latest)| &latest.entry).filter(|entry| entry.state == State::Held)
    }

    pub fn warn_of_strays(&self, cx: &mut Context) {
        for Entry { agent, task, .. } in self.strays() {
            let name = text::clip(&task.key.name, 60);
            cx.warn(format!("{agent} holds '{name}', which is not in this copy of the list"));
        }
    }

    /// Frees the strays of `agent`, and gives their names.
    pub fn release_strays(&mut self, agent: &str) -> Vec<String> {
        let mut names = vec![];
        for entry in self.strays().filter(|entry| entry.agent == agent).cloned().collect::<Vec<_>>()
        {
            names.push(entry.task.key.name.clone());
            self.supersede(entry, State::Released);
        }
        names
    }

    pub fn release(&mut self, task: Task) {
        self.change(task, State::Held, State::Released);
    }

    /// Notes that `task` was blocked here. That ends any claim, and no earlier `--undo` overrules it.
    pub fn block(&mut self, task: Task) {
        self.change(task, State::Released, State::Released);
        self.release(task);
    }

    /// Notes that `task` was ticked here, if it was ever claimed.
    pub fn finish(&mut self, task: Task) {
        let Some(Latest { entry, checkout }) = self.latest(task) else { return };
        if !entry.is_of_claim() {
            self.change(task, State::Released, State::Released);
        } else if entry.state != State::Finished || !self.is_here(checkout) {
            self.write(task, entry.clone(), State::Finished);
        }
    }

    /// Notes that `tasks` were undone here, so that they are to be done again, whatever teammates'
    /// copies say now.
    pub fn reopen(&mut self, tasks: &[Task]) {
        if tasks.is_empty() {
            return;
        }
        // One that was ticked by hand in another worktree is finished, though its entry says held.
        let held = self.claims().into_iter().filter(Claim::is_held);
        let held: HashSet<_> = held.map(|claim| claim.task.index()).collect();
        for (&task, closed) in tasks.iter().zip(self.closed_by_teammates(tasks)) {
            let entry = self.entry_for(task);
            if !held.contains(&task.index())
                && (entry.state != State::Released || !closed.is_empty())
            {
                let closed = closed.into_iter().map(|(teammate, to)| (teammate.name(), to));
                self.write(task, Entry { overruled: closed.collect(), ..entry }, State::Released);
            }
        }
    }

    /// For each of `tasks`, the teammates in whose copy it is ticked or blocked.
    pub fn closed_by_teammates(&self, tasks: &[Task]) -> Vec<Vec<(&'a Checkout, Progress)>> {
        let mut closed = vec![vec![]; tasks.len()];
        for teammate in self.board.teammates(&self.list_name) {
            let bytes = teammate.copy_of(&self.list_name).unwrap_or_default();
            let Ok(list) = List::parse(&bytes) else { continue };
            let keys = Keys::new(&list);
            for (&task, closed) in tasks.iter().zip(&mut closed) {
                let progress = keys.counterpart(task, &self.keys).map(Progress::of);
                closed.extend(progress.filter(|to| *to != Progress::Open).map(|to| (teammate, to)));
            }
        }
        closed
    }

    fn change(&mut self, task: Task, from: State, to: State) {
        if let Some(latest) = self.latest(task).filter(|latest| latest.entry.state == from) {
            self.write(task, latest.entry.clone(), to);
        }
    }

    fn write(&mut self, task: Task, entry: Entry, state: State) {
        self.supersede(Entry { task: self.keys.handle(task), ..entry }, state);
    }

    fn supersede(&mut self, mut old: Entry, state: State) {
        let checkout = &self.board.here;
        // What this worktree does with the task from now on counts again.
        old.overruled.retain(|(worktree, _)| *worktree != checkout.name());
        let entry = Entry { list: self.list_name.own.clone(), turn: old.turn + 1, state, ..old };
        self.written.insert(entry.task.key.clone());
        self.latest.insert(entry.task.key.clone(), Latest { entry, checkout });
    }

    /// The new content of this worktree's claims file, if anything has changed.
    pub fn new_file(&self) -> Result<Option<Vec<u8>>> {
        if self.written.is_empty() {
            return Ok(None);
        }
        let branch = self.board.here.branch()?;
        let own = self.latest.iter().filter(|(_, latest)| self.is_here(latest.checkout));
        let entry = |(key, Latest { entry, .. }): (_, &Latest)| match self.written.contains(key) {
            true => Entry { branch: branch.clone(), ..entry.clone() },
            false => entry.clone(),
        };
        let entries = own.map(entry).collect();
        self.board.rewritten(&self.list_name, entries).map(Some)
    }
}
