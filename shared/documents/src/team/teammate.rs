//! Another worktree's copies of the list, and what merging them would bring.

use std::borrow::Cow;
use std::cmp::Reverse;
use std::collections::HashSet;

use base::Result;

use super::change::{self, Change, Progress};
use super::key::{Handle, Keys};
use super::merge::Copies;
use super::resolve::flattened;
use crate::tasks::List;

#[derive(Clone, Default)]
pub struct Teammate {
    /// The name of its worktree.
    pub name: String,
    /// What to give `git merge`.
    pub branch: String,
    /// The list at each of its merge bases with this worktree.
    pub bases: Vec<Vec<u8>>,
    pub committed: Vec<u8>,
    /// The list in its worktree, if that differs.
    pub working: Option<Vec<u8>>,
    /// For how many seconds `working` has been as it is.
    pub idle: u64,
    /// Its ticks and blocks that `--undo` has overruled.
    pub overruled: Vec<(Handle, Progress)>,
}

/// What a teammate's commits would change here.
pub struct News<'t> {
    pub from: &'t Teammate,
    pub changes: Vec<Change>,
}

impl Teammate {
    /// Its changes from `before` to `after` that count, and that would change the list of `ours`.
    fn changes(&self, before: &[Vec<u8>], after: &[u8], ours: &Keys) -> Result<Vec<Change>> {
        if before.iter().all(|before| before == after) {
            return Ok(vec![]);
        }
        let before = before.iter().map(|bytes| flattened(bytes)).collect::<Result<Vec<_>>>()?;
        let before = before.iter().map(|bytes| List::parse(bytes)).collect::<Result<Vec<_>>>()?;
        let mut changes = change::between(&before, &List::parse(&flattened(after)?)?, ours);
        changes.retain(|change| {
            !self.overruled.iter().any(|(task, to)| task.key == change.task.key && *to == change.to)
        });
        Ok(changes)
    }

    pub(super) fn news(&self, ours: &Keys) -> Result<News<'_>> {
        let changes = self.changes(&self.bases, &self.committed, ours);
        Ok(News { from: self, changes: changes.map_err(|error| error.at(&self.branch))? })
    }

    pub(super) fn uncommitted(&self, ours: &Keys) -> Result<Vec<Change>> {
        let Some(working) = &self.working else { return Ok(vec![]) };
        let changes = self.changes(std::slice::from_ref(&self.committed), working, ours);
        changes.map_err(|error| error.at(&self.name))
    }
}

/// The teammates with the most news first, less those who would then bring none.
pub fn fewest<'n, 't>(news: &'n [News<'t>]) -> Vec<&'n News<'t>> {
    let mut chosen: Vec<_> = news.iter().collect();
    chosen.sort_by_key(|news| Reverse(news.changes.len()));
    let mut brought = HashSet::new();
    chosen.retain(|news| {
        let before = brought.len();
        brought.extend(news.changes.iter().map(|change| (&change.task.key, change.to)));
        brought.len() > before
    });
    chosen
}

/// `list` with the teammates' copies merged in, and whether any was left out for a conflict.
pub fn preview<'l>(list: &'l [u8], news: &[&News]) -> Result<(Cow<'l, [u8]>, bool)> {
    let (mut list, mut has_conflict) = (Cow::Borrowed(list), false);
    for News { from, .. } in news {
        match merged(&list, from)? {
            Some(merged) => list = merged.into(),
            None => has_conflict = true,
        }
    }
    Ok((list, has_conflict))
}

fn merged(list: &[u8], teammate: &Teammate) -> Result<Option<Vec<u8>>> {
    let mut base = vec![];
    for other in &teammate.bases {
        let other = flattened(other)?;
        let joined = match base[..] {
            [] => Some(other.into_owned()),
            _ => Copies::new(&base, &other, Some(b""))?.merge_all(),
        };
        let Some(joined) = joined else { return Ok(None) };
        base = joined;
    }
    Ok(Copies::new(list, &flattened(&teammate.committed)?, Some(&base))?.merge_all())
}
