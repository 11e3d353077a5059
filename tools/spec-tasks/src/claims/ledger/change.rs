//! Changes to the claims. Each is an entry of this worktree's, with the next turn.

use std::collections::HashSet;

use base::time::Time;
use base::{Result, text};
use documents::tasks::{List, Task};
use documents::team::{Keys, Progress};
use frame::Context;

use super::{Claim, Latest, Ledger};
use crate::claims::checkout::Checkout;
use crate::claims::file::{Entry, State};

impl<'a> Ledger<'a> {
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
