//! Two features with one name, of which only one has the workflow of that name: `auth` in two
//! packages, or a new `add-login` after the old one was archived.

use std::path::{Path, PathBuf};

use base::Result;
use frame::{Context, input};
use project::{Project, Stamp};

use crate::state::State;
use crate::store::{Store, Workflow};
use crate::{feature, home};

/// The feature that a workflow is about, where that is not the piped one of the same name.
pub enum Namesake {
    Elsewhere(PathBuf),
    Archived(PathBuf),
}

impl Namesake {
    pub fn find(
        store: &Store,
        workflow: &Workflow,
        state: &State,
        cx: &mut Context,
    ) -> Result<Option<Self>> {
        let is_named_after = |values| feature::id(values) == Some(&workflow.name);
        let Some((stored, piped)) = feature::path(&state.values).zip(feature::path(&cx.record))
        else {
            return Ok(None);
        };
        if !is_named_after(&state.values) || !is_named_after(&cx.record) {
            return Ok(None);
        }
        let (stored, piped) = (store.base.join(stored), store.base.join(piped));
        if stored != piped && !is_one_feature(&stored, &piped, store, &workflow.store.base)? {
            return Ok(Some(Self::Elsewhere(stored)));
        }
        let is_since_start = |path: &String| match &state.archived {
            Some(before) => !before.contains(path),
            // Releases up to 1.1.0 kept no list, but an archive's names have dates.
            None => day_of(path)
                .zip(day_of(&state.created))
                .is_some_and(|(archived, started)| archived >= started),
        };
        let archived = Project::archived_namesakes(&store.root, &piped, cx)?;
        let archived = archived.into_iter().find(is_since_start);
        Ok(archived.map(|path| Self::Archived(piped.with_file_name(path))))
    }

    /// What is wrong, and what to do about it.
    pub fn message(&self, name: &str) -> String {
        match self {
            Self::Elsewhere(dir) => format!(
                "workflow '{name}' is that of {}; give this feature another with: wf-state init NAME -, and name it with -w",
                dir.display()
            ),
            Self::Archived(dir) => format!(
                "workflow '{name}' is that of the feature now at {}; reach it with -w, or remove it with: wf-state drop {name}",
                dir.display()
            ),
        }
    }
}

/// Whether two paths are one feature: through a link, in two worktrees, or before and after it was
/// moved into a container.
fn is_one_feature(stored: &Path, piped: &Path, store: &Store, home: &Path) -> Result<bool> {
    let real = input::real_path(stored)?;
    if real.is_some() && real == input::real_path(piped)? {
        return Ok(true);
    }
    let mut roots = home::other_checkouts(&store.root);
    roots.extend([store.base.clone(), home.to_owned()]);
    // One worktree may lie in another, and then the inner one counts.
    let from_root = |path: &Path| {
        let inner = roots.iter().filter_map(|root| path.strip_prefix(root).ok());
        inner.min_by_key(|inner| inner.as_os_str().len()).map(Path::to_owned)
    };
    let Some(piped) = from_root(piped) else { return Ok(false) };
    Ok(match from_root(stored) {
        Some(stored) if stored == piped => true,
        _ if real.is_some() => false,
        // It has gone into a container, or with a worktree that was removed.
        inner => {
            stored.ends_with(&piped) && is_gone(stored, &piped)?
                || inner.is_some_and(|inner| {
                    inner.parent().is_some_and(|specs| piped.starts_with(specs))
                })
        }
    })
}

/// Whether the checkout is gone in which `path` was `inner`.
fn is_gone(path: &Path, inner: &Path) -> Result<bool> {
    path.ancestors().nth(inner.iter().count()).map_or(Ok(false), |root| Ok(!input::exists(root)?))
}

/// The date that the last name of `path`, or a time, begins with.
fn day_of(path: &str) -> Option<Stamp> {
    let name = path.rsplit('/').next()?;
    Stamp::of(name.as_bytes().get(..10)?).filter(|stamp| stamp.number().is_none())
}
