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

use std::collections::{HashMap, HashSet};
use std::path::Path;

use base::time::Time;
use base::{Result, text};
use documents::tasks::{List, Taken, Task};
use frame::{Context, input};

use super::board::{Board, Checkout};
use super::file::{Entry, State};
use super::key::{Keys, TaskKey};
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
struct Latest<'a> {
    entry: Entry,
    checkout: &'a Checkout,
}

pub struct Ledger<'a> {
    board: &'a Board,
    list_name: ListName,
    keys: Keys<'a>,
    latest: HashMap<TaskKey, Latest<'a>>,
    changed: bool,
}

impl<'a> Ledger<'a> {
    /// The claims on `list`, which is this worktree's copy of `file`.
    pub fn new(board: &'a Board, file: &Path, list: &'a List) -> Result<Self> {
        let list_name = board.name_of(file)?;
        let mut latest: HashMap<TaskKey, Latest> = HashMap::new();
        for checkout in board.checkouts() {
            for entry in checkout.entries.iter().filter(|entry| list_name.is(&entry.list)) {
                if latest.get(&entry.task).is_none_or(|other| other.entry.turn < entry.turn) {
                    latest.insert(entry.task.clone(), Latest { entry: entry.clone(), checkout });
                }
            }
        }
        Ok(Self { board, list_name, keys: Keys::new(list), latest, changed: false })
    }

    fn is_here(&self, checkout: &Checkout) -> bool {
        checkout.dir == self.board.here.dir
    }

    /// The claims on tasks that are open here, in the order of the list.
    pub fn claims(&self) -> Vec<Claim<'a>> {
        let mut claims = vec![];
        for checkout in self.board.checkouts() {
            let entries = self.latest.values().filter(|latest| {
                latest.checkout.dir == checkout.dir && latest.entry.state != State::Released
            });
            let open: Vec<_> = entries
                .filter_map(|Latest { entry, .. }| Some((entry, self.keys.find(&entry.task)?)))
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
        let name = self.list_name.all().find(|name| checkout.has(name));
        let file = checkout.dir.join(name.unwrap_or(&self.list_name.own));
        // Another worktree's list may be in any state, and that is no error of ours.
        let read = || (!is_here).then(|| input::try_read(&file).ok()?).flatten();
        let bytes = read();
        let list = bytes.as_deref().and_then(|bytes| List::parse(bytes).ok());
        let keys = list.as_ref().filter(|list| list.conflict().is_none()).map(Keys::new);
        let keys = if is_here { Some(&self.keys) } else { keys.as_ref() };
        // A rebase hides a tick for a moment, so a missing one counts only if git was at rest.
        let is_at_rest = std::cell::LazyCell::new(|| {
            checkout.tree.as_ref().is_none_or(|tree| !tree.is_busy()) && read() == bytes
        });
        let branch = checkout.branch();
        let source = |branch: &Option<String>| {
            branch.clone().unwrap_or_else(|| format!("the HEAD of {}", checkout.dir.display()))
        };
        for &(entry, task) in open {
            let is_ticked = keys.and_then(|keys| keys.find(&entry.task)).map(Task::is_done);
            let finished_in = match (entry.state, is_ticked) {
                (_, Some(true)) => Some(source(&branch)),
                (State::Held, _) => None,
                (_, Some(false)) if entry.branch == branch && *is_at_rest => continue,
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

    /// Gives `task` to `agent`, whoever had it.
    pub fn hold(&mut self, task: Task, agent: &str) {
        let key = self.keys.of(task);
        let entry = Entry {
            list: self.list_name.own.clone(),
            turn: self.latest.get(&key).map_or(0, |latest| latest.entry.turn),
            task: key,
            agent: agent.to_owned(),
            since: Time::now().seconds(),
            state: State::Held,
            branch: None,
        };
        self.supersede(entry, State::Held);
    }

    /// Ends this worktree's claims on tasks that were ticked by hand.
    pub fn finish_ticked(&mut self) {
        let own = self.latest.values().filter(|latest| self.is_here(latest.checkout));
        let tasks = own.filter_map(|latest| self.keys.find(&latest.entry.task));
        for task in tasks.filter(|task| task.is_done()).collect::<Vec<_>>() {
            self.change(task, State::Held, State::Finished);
        }
    }

    /// The claims on tasks that are not in the list here, as after a task without an id is reworded.
    fn strays(&self) -> Vec<Entry> {
        let entries = self.latest.values().map(|latest| &latest.entry);
        let is_stray =
            |entry: &&Entry| entry.state == State::Held && self.keys.find(&entry.task).is_none();
        let mut strays: Vec<_> = entries.filter(is_stray).cloned().collect();
        strays.sort_by(|a, b| a.task.cmp(&b.task));
        strays
    }

    pub fn warn_of_strays(&self, cx: &mut Context) {
        for Entry { agent, task, .. } in self.strays() {
            let name = text::clip(&task.name, 60);
            cx.warn(format!("{agent} holds '{name}', which is not in this copy of the list"));
        }
    }

    /// Frees the strays of `agent`, and gives their names.
    pub fn release_strays(&mut self, agent: &str) -> Vec<String> {
        let mut names = vec![];
        for entry in self.strays().into_iter().filter(|entry| entry.agent == agent) {
            names.push(entry.task.name.clone());
            self.supersede(entry, State::Released);
        }
        names
    }

    pub fn release(&mut self, task: Task) {
        self.change(task, State::Held, State::Released);
    }

    /// Notes that `task` was ticked here, if it was ever claimed.
    pub fn finish(&mut self, task: Task, cx: &mut Context) {
        let Some(Latest { entry, checkout }) = self.latest.get(&self.keys.of(task)) else { return };
        if entry.state == State::Held && !self.is_here(checkout) {
            let (name, agent, dir) = (task.name(), &entry.agent, checkout.dir.display());
            cx.warn(format!("{name} was held by {agent} in the worktree {dir}"));
        }
        if entry.state != State::Finished || !self.is_here(checkout) {
            self.supersede(entry.clone(), State::Finished);
        }
    }

    /// Notes that `tasks` were unticked here, so that they are to be done again.
    pub fn reopen(&mut self, tasks: &[Task]) {
        if tasks.is_empty() {
            return;
        }
        // One that was ticked by hand in another worktree is finished, though its entry says held.
        let finished = self.claims().into_iter().filter(|claim| !claim.is_held());
        let finished: HashSet<_> = finished.map(|claim| claim.task.index()).collect();
        for &task in tasks {
            self.change(task, State::Finished, State::Released);
            if finished.contains(&task.index()) {
                self.release(task);
            }
        }
    }

    fn change(&mut self, task: Task, from: State, to: State) {
        let latest = self.latest.get(&self.keys.of(task));
        if let Some(latest) = latest.filter(|latest| latest.entry.state == from) {
            self.supersede(latest.entry.clone(), to);
        }
    }

    fn supersede(&mut self, old: Entry, state: State) {
        let checkout = &self.board.here;
        let (list, branch) = (self.list_name.own.clone(), checkout.branch());
        let entry = Entry { list, turn: old.turn + 1, state, branch, ..old };
        self.latest.insert(entry.task.clone(), Latest { entry, checkout });
        self.changed = true;
    }

    /// The new content of this worktree's claims file, if anything has changed.
    pub fn new_file(&self) -> Result<Option<Vec<u8>>> {
        if !self.changed {
            return Ok(None);
        }
        let own = self.latest.values().filter(|latest| self.is_here(latest.checkout));
        let mut entries: Vec<_> = own.map(|latest| latest.entry.clone()).collect();
        entries.sort_by(|a, b| a.task.cmp(&b.task));
        self.board.rewritten(&self.list_name, entries).map(Some)
    }
}
