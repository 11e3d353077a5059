//! What a worker that nobody watches is to do next: a pure function of a [`Snapshot`].
//!
//! A tick is committed with its code, so the list of a worktree says what code is there. The
//! *preview* is that list as it would be after merging all that teammates have committed. A task is
//! handed out only if it may start in both. For bob, once ann has committed T002:
//!
//! ```text
//! his list                  the preview               if nobody holds T003   if cy does
//! - [ ] T002 [P] Draw       - [x] T002 [P] Draw
//! - [ ] T003 [P] Zoom       - [ ] T003 [P] Zoom       claimed                wait, since no
//! - [ ] T004 Ship           - [ ] T004 Ship                                  merge frees T004
//! ```
//!
//! A worker that follows this stops. After a merge, that teammate has changed nothing since the new
//! merge base; a wait is for an agent that will commit, or else expire; and each task is closed once.

use std::collections::HashSet;

use base::Result;

use super::change::{Change, Progress};
use super::key::{Handle, Keys};
use super::teammate::{News, Teammate, fewest, preview};
use crate::tasks::{List, Scope, Taken, Task, schedule_unattended};

pub struct Snapshot<'a> {
    /// This worktree's copy of the list. Nothing here is left to commit.
    pub list: &'a List<'a>,
    /// What `list` was read from.
    pub bytes: &'a [u8],
    pub story: Option<&'a str>,
    pub phase: Option<&'a str>,
    pub holds: Vec<Hold>,
    pub teammates: Vec<Teammate>,
    /// After how many seconds a hold, or a change that is not committed, is given up on.
    pub expire: Option<u64>,
}

#[derive(Clone)]
pub struct Hold {
    pub task: Handle,
    pub agent: String,
    /// The [`Teammate::name`] of the worktree in which it was claimed.
    pub worktree: String,
    /// Whether it is held by the agent that asks.
    pub is_own: bool,
    /// In seconds.
    pub age: u64,
}

#[derive(Debug, PartialEq)]
pub enum Outcome<'a> {
    Claimed {
        task: Task<'a>,
        /// The agent or worktree that was given up on.
        from: Option<String>,
    },
    /// In the order in which to merge them.
    Merge(Vec<Branch>),
    Wait(Vec<Awaited>),
    Blocked,
    Finished,
}

#[derive(Debug, PartialEq)]
pub struct Branch {
    /// What to give `git merge`.
    pub name: String,
    pub changes: Vec<Change>,
}

/// A task that another agent is not through with.
#[derive(Clone, Debug, PartialEq)]
pub struct Awaited {
    pub agent: String,
    pub task: Handle,
    /// What people call the task.
    pub name: String,
    /// Whether it is held; otherwise it was changed, and that is not committed.
    pub is_held: bool,
    /// In seconds.
    pub age: u64,
}

pub fn outcome<'a>(snapshot: &Snapshot<'a>) -> Result<Outcome<'a>> {
    let (list, keys) = (snapshot.list, Keys::new(snapshot.list));
    let news = snapshot.teammates.iter().map(|teammate| teammate.news(&keys));
    let news = news.collect::<Result<Vec<_>>>()?;
    let changes = news.iter().flat_map(|news| &news.changes);
    let closed: Vec<_> =
        changes.filter(|change| change.to != Progress::Open).map(|change| &change.task).collect();
    if let Some(task) = snapshot.own_task(&keys, &closed) {
        return Ok(Outcome::Claimed { task, from: None });
    }

    let to_merge = fewest(&news);
    let (merged, has_conflict) = preview(snapshot.bytes, &to_merge)?;
    let preview = List::parse(&merged)?;
    let preview_keys = Keys::new(&preview);
    let mut awaited = snapshot.held(&news, &keys, &preview_keys);
    for teammate in &snapshot.teammates {
        let (agent, age) = (&teammate.name, teammate.idle);
        for Change { task, name, .. } in teammate.uncommitted(&preview_keys)? {
            awaited.push(Awaited { agent: agent.clone(), task, name, is_held: false, age });
        }
    }
    let is_expired = |awaited: &Awaited| snapshot.expire.is_some_and(|limit| awaited.age >= limit);
    let (expired, awaited): (Vec<_>, Vec<_>) = awaited.into_iter().partition(is_expired);

    let taken: Vec<_> =
        closed.into_iter().chain(awaited.iter().map(|awaited| &awaited.task)).collect();
    let next_in_preview: HashSet<_> =
        snapshot.next(&preview, &preview_keys, &taken)?.into_iter().map(Task::index).collect();
    let mut ready = snapshot.next(list, &keys, &taken)?;
    // What is free here and closed in the preview has been overruled.
    ready.retain(|&task| {
        preview_keys.counterpart(task, &keys).is_some_and(|task| {
            next_in_preview.contains(&task.index()) || Progress::of(task) != Progress::Open
        })
    });
    let begun = expired.into_iter().find_map(|awaited| {
        let task = keys.find(&awaited.task).filter(|task| ready.contains(task))?;
        Some(Outcome::Claimed { task, from: Some(awaited.agent) })
    });
    if let Some(claimed) =
        begun.or(ready.first().map(|&task| Outcome::Claimed { task, from: None }))
    {
        return Ok(claimed);
    }

    let may_free_a_task = has_conflict || !next_in_preview.is_empty();
    let is_any_held = awaited.iter().any(|awaited| awaited.is_held);
    Ok(if !to_merge.is_empty() && (may_free_a_task || !is_any_held) {
        let branch =
            |news: &News| Branch { name: news.from.branch.clone(), changes: news.changes.clone() };
        Outcome::Merge(to_merge.into_iter().map(branch).collect())
    } else if !awaited.is_empty() {
        Outcome::Wait(awaited)
    } else if snapshot.is_finished()? {
        Outcome::Finished
    } else {
        Outcome::Blocked
    })
}

impl<'a> Snapshot<'a> {
    /// The task that the agent holds, if it is still fit to go on with.
    fn own_task(&self, keys: &Keys<'a>, closed_elsewhere: &[&Handle]) -> Option<Task<'a>> {
        let own = self.holds.iter().filter(|hold| hold.is_own);
        own.filter_map(|hold| keys.find(&hold.task)).find(|&task| {
            !(task.is_set_aside() || task.needs_person())
                && schedule_unattended(self.list, &Scope::default(), &[]).due.contains(&task)
                && !closed_elsewhere.iter().any(|closed| keys.find(closed) == Some(task))
        })
    }

    /// The open tasks that others hold, here or in the preview.
    fn held(&self, news: &[News], here: &Keys, preview: &Keys) -> Vec<Awaited> {
        let awaited = |hold: &Hold| {
            let task = here.find(&hold.task).or(preview.find(&hold.task))?;
            // A box that was ticked by hand has not ended its claim.
            let holder = news.iter().filter(|news| news.from.name == hold.worktree);
            let is_over = holder
                .flat_map(|news| &news.changes)
                .any(|change| change.to == Progress::Done && change.task.key == hold.task.key);
            (!task.is_closed() && !is_over).then(|| Awaited {
                agent: hold.agent.clone(),
                task: hold.task.clone(),
                name: task.name(),
                is_held: true,
                age: hold.age,
            })
        };
        self.holds.iter().filter(|hold| !hold.is_own).filter_map(awaited).collect()
    }

    /// What may start in `list`, beside the tasks that are `taken`.
    fn next<'l>(&self, list: &'l List, keys: &Keys, taken: &[&Handle]) -> Result<Vec<Task<'l>>> {
        let taken = taken.iter().filter_map(|task| keys.find(task));
        let taken =
            taken.map(|task| Taken { task: task.index(), agent: String::new(), finished_in: None });
        let scope = Scope::new(list, self.story, self.phase)?;
        Ok(schedule_unattended(list, &scope, &taken.collect::<Vec<_>>()).next)
    }

    fn is_finished(&self) -> Result<bool> {
        let scope = Scope::new(self.list, self.story, self.phase)?;
        let mut tasks = self.list.tasks().filter(|&task| scope.contains(task)).peekable();
        Ok(tasks.peek().is_some() && !tasks.any(Task::is_outstanding))
    }
}
