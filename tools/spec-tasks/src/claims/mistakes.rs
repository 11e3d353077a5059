//! Calls that the claims show to be mistaken.

use std::path::Path;

use base::{Error, Result};
use documents::tasks::{List, Task};
use documents::team::{Keys, Progress};
use frame::Context;

use super::board::Board;
use super::file::{Entry, State};
use super::ledger::{Latest, Ledger};
use crate::repository;

/// Whether `name`, as it was typed, is the id that `entry` has.
fn is_id_of(name: &str, entry: &Entry) -> bool {
    name.trim_end_matches('.').eq_ignore_ascii_case(&entry.task.key.name)
}

/// Guards a call that takes `file`, the list of the `current` feature, without naming it. The
/// current feature may have moved on since an agent claimed its task, and most lists have a T002.
/// `closed` are the names of the tasks that the call ticks or blocks.
pub fn check_feature(
    board: &Board,
    file: &Path,
    current: &str,
    closed: &[&str],
    caller: Option<&str>,
    cx: &mut Context,
) -> Result<()> {
    for held in board.held_on_other_lists(file)? {
        let (agent, task, list) = (&held.agent, &held.task.key.name, &held.list);
        let problem =
            format!("the current feature is {current}, but {agent} holds {task} of {list}");
        if closed.iter().any(|name| is_id_of(name, held)) {
            return Err(Error::bad(problem).hint("name the feature that is meant"));
        }
        if caller == Some(agent) {
            cx.warn(format!("{problem}; name that feature to work on it"));
        }
    }
    Ok(())
}

/// Refuses to close a task by the id under which an agent here claimed another. The `caller` may
/// show that it is not that agent.
pub fn check_ids(ledger: &Ledger, closed: &[&str], caller: Option<&str>) -> Result<()> {
    for (task, Latest { entry, checkout }) in ledger.entries() {
        let (agent, old) = (&entry.agent, &entry.task.key.name);
        if let Some(task) = task
            && entry.state == State::Held
            && ledger.is_here(checkout)
            && caller.is_none_or(|caller| caller == agent)
            && ledger.keys.of(task).name != *old
            && closed.iter().any(|name| is_id_of(name, entry))
        {
            let new = task.name();
            let other = ledger
                .keys
                .at(&entry.task.key)
                .map(|other| format!("the new {old} is @{}", other.line()));
            return Err(Error::bad(format!("the task that {agent} claimed as {old} is now {new}"))
                .hint(format!("name it as {new}"))
                .hints(other));
        }
    }
    Ok(())
}

/// Warns where the tick or block of `task`, which is not yet in the `ledger`, may end another's work.
pub fn warn_of_closing(
    ledger: &Ledger,
    task: Task,
    is_new_tick: bool,
    caller: Option<&str>,
    cx: &mut Context,
) {
    let Some(Latest { entry, checkout }) = ledger.latest(task) else { return };
    let (name, agent, dir) = (task.name(), &entry.agent, checkout.dir.display());
    let warning = match (entry.state, ledger.is_here(checkout), caller) {
        (State::Released, ..) => return,
        (State::Finished, false, _) if !is_new_tick => return,
        (State::Held, false, _) => format!("{name} was held by {agent} in the worktree {dir}"),
        (State::Finished, false, _) => {
            format!("{name} was already finished by {agent} in the worktree {dir}")
        }
        (State::Held, true, Some(caller)) if caller != agent => {
            format!("{name} was held by {agent}, not by {caller}")
        }
        (_, true, _) => match entry.taken_from.as_ref().filter(|_| caller != Some(agent)) {
            Some(from) => format!("{name} had been taken over from {from} by {agent}"),
            None => return,
        },
    };
    cx.warn(warning);
}

/// Warns where a plain `--claim` hands out a `task` that a teammate has committed as done. Its claim
/// may have gone with its worktree. Git is asked only once a teammate's copy shows the tick.
pub fn warn_if_ticked_elsewhere(ledger: &Ledger, task: Task, cx: &mut Context) {
    let overruled = ledger.latest(task).map_or(&[][..], |latest| &latest.entry.overruled);
    let has_tick = |bytes: Vec<u8>| {
        let done = |list: List| {
            Keys::new(&list).counterpart(task, &ledger.keys).is_some_and(Task::is_done)
        };
        List::parse(&bytes).is_ok_and(done)
    };
    let closed = ledger.closed_by_teammates(&[task]).concat();
    let ticked = closed.iter().find(|(teammate, to)| {
        *to == Progress::Done
            && !overruled.contains(&(teammate.name(), *to))
            && repository::committed(&teammate.path_of(&ledger.list_name)).map_or(true, has_tick)
    });
    if let Some((teammate, _)) = ticked {
        let (name, dir) = (task.name(), teammate.dir.display());
        let branch = teammate.branch().ok().flatten().unwrap_or_else(|| "its HEAD".into());
        cx.warn(format!("{name} is already ticked in the worktree {dir}; merge {branch} first"));
    }
}

/// Warns where `--claim` or `--release` was given a task in place of an agent. Agents may well be
/// called 1 and 2.
pub fn warn_of_id_as_name(list: &List, agent: Option<&str>, cx: &mut Context) {
    let name = agent.filter(|name| name.parse::<u64>().is_err());
    if let Some(name) = name.filter(|name| !list.with_id(name).is_empty()) {
        cx.warn(format!("{name} is a task's id, but was taken as the name of an agent"));
    }
}
