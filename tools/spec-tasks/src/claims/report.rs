//! Claims as JSON, and as text for people.

use std::collections::HashMap;

use base::time::Time;
use base::{Record, Result, record, text};
use frame::key;

use super::ledger::Claim;
use crate::duration;

pub fn row(claim: &Claim) -> Result<Record> {
    Ok(record! {
        key::ID => claim.task.id(),
        key::LINE => claim.task.line(),
        "AGENT" => claim.agent.as_str(),
        "SINCE" => Time::from_seconds(claim.since).rfc3339(),
        "WORKTREE" => record::path(claim.worktree)?,
        key::FINISHED => !claim.is_held(),
    })
}

/// The agent that has each claimed task, by the task's index.
pub fn holders<'c>(claims: &'c [Claim]) -> HashMap<usize, &'c str> {
    claims.iter().map(|claim| (claim.task.index(), claim.agent.as_str())).collect()
}

/// A line for each claim: the task, who has it, for how long, and where.
pub fn table(claims: &[Claim]) -> String {
    let row = |claim: &Claim| {
        let state = match &claim.finished_in {
            Some(branch) => format!("finished; merge {branch}"),
            None => {
                format!("for {} in {}", duration::rounded(claim.age()), claim.worktree.display())
            }
        };
        let task = format!("{} {}", claim.task.name(), claim.task.text());
        vec![format!("  {}", text::clip(&task, 40)), claim.agent.clone(), state]
    };
    text::table(&claims.iter().map(row).collect::<Vec<_>>())
}
