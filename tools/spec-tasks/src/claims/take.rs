//! `--claim` and `--release`: choosing what an agent gets, and giving it back.

use documents::tasks::{List, Schedule, Scope, Task, schedule};
use frame::Context;

use super::ledger::{Claim, Ledger, taken};

pub enum Taking<'a> {
    Got {
        task: Task<'a>,
        /// The agent whose claim on it had expired.
        from: Option<String>,
    },
    /// What the open tasks wait for, in sentences.
    Waiting(Vec<String>),
}

/// Gives `agent` the task that it holds, or else one whose claim is `expire` seconds old, or else
/// the first that may start.
pub fn take<'a>(
    ledger: &mut Ledger<'a>,
    list: &'a List,
    scope: &Scope,
    agent: &str,
    expire: Option<u64>,
    cx: &mut Context,
) -> Taking<'a> {
    ledger.finish_ticked();
    ledger.release_strays(agent);
    let claims = ledger.claims();
    if let Some(own) = claims.iter().find(|claim| claim.is_held() && claim.agent == agent) {
        if !own.is_here {
            let (name, dir) = (own.task.name(), own.worktree.display());
            cx.warn(format!(
                "{agent} claimed {name} in the worktree {dir}; each agent needs a name of its own"
            ));
        }
        return Taking::Got { task: own.task, from: None };
    }
    if let Some(old) = expire.and_then(|expire| first_expired(list, scope, &claims, expire)) {
        ledger.hold(old.task, agent);
        return Taking::Got { task: old.task, from: Some(old.agent.clone()) };
    }
    let Schedule { next, waiting, .. } = schedule(list, scope, &taken(&claims));
    let Some(&task) = next.first() else { return Taking::Waiting(waiting) };
    ledger.hold(task, agent);
    Taking::Got { task, from: None }
}

/// The first expired claim whose task may start. Until it is taken over a claim still keeps its
/// files from other tasks, since its agent may only be slow.
fn first_expired<'c, 'a>(
    list: &'a List,
    scope: &Scope,
    claims: &'c [Claim<'a>],
    expire: u64,
) -> Option<&'c Claim<'a>> {
    let (expired, standing): (Vec<_>, Vec<_>) =
        claims.iter().partition(|claim| claim.is_held() && claim.age() >= expire);
    if expired.is_empty() {
        return None;
    }
    let ready = schedule(list, scope, &taken(standing)).next;
    let find =
        |task: &Task| expired.binary_search_by_key(&task.index(), |claim| claim.task.index()).ok();
    ready.iter().find_map(find).map(|at| expired[at])
}

/// Frees the tasks that `agent` holds, and gives their names.
pub fn release(ledger: &mut Ledger, agent: &str) -> Vec<String> {
    let mut names = ledger.release_strays(agent);
    for claim in ledger.claims().iter().filter(|claim| claim.is_held() && claim.agent == agent) {
        ledger.release(claim.task);
        names.push(claim.task.name());
    }
    names
}
