//! Keeping stored paths in their project when it is moved, copied or mounted elsewhere.
//!
//! Paths are stored as they were given, most of them absolute. So each file says where it was saved:
//!
//! ```text
//! "home": {"root": "/src/app", "store": "/src/app/.wf-state"}
//! ```
//!
//! Read from `/mnt/.wf-state`, its `/src/app/specs/001-a` is `/mnt/specs/001-a`.

use std::path::{Path, PathBuf};

use base::{Record, Result, record};
use frame::input;
use project::Root;
use serde_json::Value;

use crate::{feature, paths};

/// The field of a stored file.
pub const HOME: &str = "home";
const ROOT: &str = "root";
const STORE: &str = "store";
/// How many paths are looked at, in a file that does not say where it was saved.
const MOST_CLUES: usize = 16;

#[derive(Clone)]
pub struct Home {
    pub root: PathBuf,
    pub store: PathBuf,
}

impl Home {
    pub fn from_json(value: Value) -> Option<Self> {
        let path = |key| value.get(key)?.as_str().map(PathBuf::from);
        Some(Self { root: path(ROOT)?, store: path(STORE)? })
    }

    pub fn to_json(&self) -> Value {
        let [root, store] = [&self.root, &self.store].map(|path| path.to_string_lossy());
        record! { ROOT => root, STORE => store }.into()
    }

    /// Brings here the `values` of workflow `name`, which were `saved` somewhere, and gives their
    /// home from now on. `caller` is the project that the command runs in.
    pub fn bring(
        &self,
        values: &mut Record,
        saved: Option<Self>,
        name: &str,
        caller: &Root,
    ) -> Result<Self> {
        let (old, new) = match saved {
            Some(saved) => (Some(saved.root.clone()), self.root_after(saved, caller)?),
            None => (self.root_shown_by(values, name, caller)?, self.root.clone()),
        };
        // Every path lies in `/`, and is not the project's for that.
        if let Some(old) = old.filter(|old| *old != new && old.parent().is_some()) {
            paths::redirect(values, &old, &new);
        }
        Ok(Self { root: new, store: self.store.clone() })
    }

    /// Where the root of `saved` is now. A store inside a project travels with it. One outside may
    /// serve several projects, and so follows only a project that has left its place.
    fn root_after(&self, saved: Self, caller: &Root) -> Result<PathBuf> {
        if let Ok(inside) = saved.store.strip_prefix(&saved.root)
            && let Some(root) = without_end(&self.store, inside)
        {
            return Ok(root.to_owned());
        }
        let has_left = caller.marker.is_some() && !input::exists(&saved.root)?;
        Ok(if has_left { self.root.clone() } else { saved.root })
    }

    /// The root that `values` were saved under by a release up to 1.1.0, if they show another.
    fn root_shown_by(
        &self,
        values: &mut Record,
        name: &str,
        caller: &Root,
    ) -> Result<Option<PathBuf>> {
        let Ok(store) = self.store.strip_prefix(&self.root) else { return Ok(None) };
        let feature = feature::dir(values).filter(|dir| dir.is_absolute()).map(Path::to_owned);
        if let Some(dir) = &feature
            && (dir.starts_with(&self.root) && input::exists(dir)?
                || other_checkouts(caller).iter().any(|root| dir.starts_with(root)))
        {
            return Ok(None);
        }
        // The original of a copy still has the workflow.
        let mut clues = Vec::from_iter(feature.clone());
        paths::each_line(values, &mut |text| {
            if clues.len() < MOST_CLUES
                && text.starts_with('/')
                && !Path::new(text).starts_with(&self.root)
            {
                clues.push(PathBuf::from(text.as_str()));
            }
        });
        for dir in clues.iter().flat_map(|clue| clue.ancestors()).filter(|dir| *dir != self.root) {
            // Any text may look like a path, so one that cannot be looked at is just no clue.
            if input::is_dir(&dir.join(store).join(name)).unwrap_or(false) {
                return Ok(Some(dir.to_owned()));
            }
        }
        // Otherwise `/old/specs/001-a` shows `/old`, if there is a `specs/001-a` here.
        let Some(dir) = feature else { return Ok(None) };
        let roots: Vec<_> = dir.ancestors().skip(2).collect();
        for root in roots.into_iter().rev() {
            if input::is_dir(&self.root.join(dir.strip_prefix(root).unwrap_or(&dir)))? {
                return Ok(Some(root.to_owned()));
            }
        }
        Ok(None)
    }
}

/// Where `root` is in the other worktrees of its repository.
pub fn other_checkouts(root: &Root) -> Vec<PathBuf> {
    let Some(own) = root.work_tree() else { return vec![] };
    own.others().iter().map(|other| root.dir_in(&own, other)).collect()
}

/// `/a` for `/a/b/c` and `b/c`.
fn without_end<'a>(path: &'a Path, end: &Path) -> Option<&'a Path> {
    path.ancestors().nth(end.iter().count()).filter(|_| path.ends_with(end))
}
