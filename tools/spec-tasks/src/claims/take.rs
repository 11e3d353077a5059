//! `--claim` and `--release`: choosing what an agent gets, and giving it back.

use base::Result;
use documents::tasks::{FileSet, List, Schedule, Scope, Task, schedule};
use frame::Context;

use super::ledger::{Claim, Ledger, taken};
use super::mistakes;

/// How an agent wants to claim.
#[derive(Default)]
pub struct Manner {
    /// Whether its name stands for this worktree, so that a namesake elsewhere is another agent.
    pub is_worktree: bool,
    /// After how many seconds the claim of another may be taken over.
    pub expire: Option<u64>,
    /// The task that it asks for.
    pub task: Option<String>,
    /// For how many seconds it will wait.
    pub wait: Option<u64>,
}

impl Manner {
    fn is_own(&self, claim: &Claim, agent: &str) -> bool {
        claim.is_held() && claim.agent == agent && (claim.is_here || !self.is_worktree)
    }

    fn is_expired(&self, claim: &Claim) -> bool {
        claim.is_held() && self.expire.is_some_and(|expire| claim.age() >= expire)
    }
}

pub enum Taking<'a> {
    Got {
        task: Task<'a>,
        /// The agent whose claim on it had expired.
        from: Option<String>,
    },
    /// What the open tasks wait for, in sentences.
    Waiting(Vec<String>),
}

/// Gives `agent` the task that it asks for, or else the one that it holds, or else one whose claim
/// has expired, or else the first that may start.
pub fn take<'a>(
    ledger: &mut Ledger<'a>,
    list: &'a List,
    scope: &Scope,
    agent: &str,
    manner: &Manner,
    cx: &mut Context,
) -> Result<Taking<'a>> {
    ledger.finish_ticked();
    ledger.release_strays(agent);
    let claims = ledger.claims();
    let own = claims.iter().find(|claim| manner.is_own(claim, agent));
    let asked = manner.task.as_deref().map(|name| list.find(name)).transpose()?;
    if let Some(own) = own.filter(|own| asked.is_none_or(|asked| asked == own.task)) {
        if !own.is_here {
            let (name, dir) = (own.task.name(), own.worktree.display());
            cx.warn(format!(
                "{agent} claimed {name} in the worktree {dir}; each agent needs a name of its own"
            ));
        }
        ledger.renew(own.task);
        return Ok(Taking::Got { task: own.task, from: None });
    }
    let task = if let Some(task) = asked {
        let obstacles = obstacles(task, &claims, agent, manner);
        if !obstacles.is_empty() {
            return Ok(Taking::Waiting(obstacles));
        }
        if !schedule(list, &Scope::default(), &[]).due.contains(&task.unit()) {
            cx.warn(format!("{} is early: work that comes before it is open", task.name()));
        }
        if let Some(own) = own {
            cx.warn(format!("{agent} no longer holds {}", own.task.name()));
            ledger.release(own.task);
        }
        task
    } else if let Some(task) = first_expired(list, scope, &claims, manner) {
        task
    } else {
        let Schedule { next, waiting, .. } = schedule(list, scope, &taken(&claims));
        let Some(&task) = next.first() else { return Ok(Taking::Waiting(waiting)) };
        task
    };
    mistakes::warn_if_ticked_elsewhere(ledger, task, cx);
    ledger.hold(task, agent);
    let from = claims.iter().find(|claim| claim.task == task).map(|claim| claim.agent.clone());
    Ok(Taking::Got { task, from })
}

/// Why `agent` cannot have the `task` that it asks for, in sentences.
fn obstacles(task: Task, claims: &[Claim], agent: &str, manner: &Manner) -> Vec<String> {
    let name = task.name();
    if task.is_done() {
        return vec![format!("{name} is done; reopen it with --undo {name}.")];
    }
    let mut files = FileSet::default();
    task.files().iter().for_each(|file| files.insert(file, 0_u32));
    let obstacle = |claim: &Claim| {
        let state = match &claim.finished_in {
            Some(branch) => format!("finished elsewhere: merge {branch}"),
            None => format!("held by {}", claim.agent),
        };
        if claim.task == task {
            return (!manner.is_expired(claim)).then(|| format!("{name} is {state}."));
        }
        let shared = claim.task.files().into_iter().find(|file| files.owner(file).is_some())?;
        Some(format!("{name} shares {shared} with {}, which is {state}.", claim.task.name()))
    };
    claims.iter().filter(|claim| !manner.is_own(claim, agent)).filter_map(obstacle).collect()
}

/// The first expired claim whose task may start. Until it is taken over a claim still keeps its
/// files from other tasks, since its agent may only be slow.
fn first_expired<'a>(
    list: &'a List,
    scope: &Scope,
    claims: &[Claim<'a>],
    manner: &Manner,
) -> Option<Task<'a>> {
    let (expired, standing): (Vec<_>, Vec<_>) =
        claims.iter().partition(|claim| manner.is_expired(claim));
    if expired.is_empty() {
        return None;
    }
    let ready = schedule(list, scope, &taken(standing)).next;
    ready.into_iter().find(|task| {
        expired.binary_search_by_key(&task.index(), |claim| claim.task.index()).is_ok()
    })
}

/// Frees the tasks that `agent` holds, and gives their ids or lines.
pub fn release(ledger: &mut Ledger, agent: &str) -> Vec<String> {
    let mut names = ledger.release_strays(agent);
    for claim in ledger.claims().iter().filter(|claim| claim.is_held() && claim.agent == agent) {
        ledger.release(claim.task);
        names
            .push(claim.task.id().map_or_else(|| format!("@{}", claim.task.line()), str::to_owned));
    }
    names
}
