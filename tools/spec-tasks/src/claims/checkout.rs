//! The project as it is in one worktree.

use std::path::{Path, PathBuf};

use base::{Error, Result};
use frame::input;
use project::WorkTree;
use project::layout::LOCAL_DIR;

use super::file::{self, Entry};
use super::list_name::ListName;
use super::worktree;

pub const FILE_NAME: &str = "claims.json";

pub struct Checkout {
    /// The project's root there.
    pub dir: PathBuf,
    /// `None` without git.
    pub tree: Option<WorkTree>,
    pub is_main: bool,
    pub entries: Vec<Entry>,
    /// Why its claims are not known.
    pub damage: Option<Error>,
}

impl Checkout {
    /// This worktree. A failure to read is no damage here, but an error like any other.
    pub fn own(dir: PathBuf, tree: Option<WorkTree>) -> Result<Self> {
        let bytes = input::try_read(&claims_file(&dir))?;
        Ok(Self::new(dir, tree, Ok(bytes)))
    }

    pub fn other(dir: PathBuf, tree: WorkTree) -> Self {
        let bytes = input::try_read(&claims_file(&dir));
        Self::new(dir, Some(tree), bytes)
    }

    fn new(dir: PathBuf, tree: Option<WorkTree>, bytes: Result<Option<Vec<u8>>>) -> Self {
        let parse = |bytes: Vec<u8>| file::parse(&bytes, &claims_file(&dir));
        let (entries, damage) = match bytes.and_then(|bytes| bytes.map_or(Ok(vec![]), parse)) {
            Ok(entries) => (entries, None),
            Err(damage) => (vec![], Some(damage)),
        };
        let is_main = tree.as_ref().is_none_or(|tree| !tree.is_linked());
        Self { dir, tree, is_main, entries, damage }
    }

    /// What `.` stands for there.
    pub fn name(&self) -> String {
        worktree::name(self.tree.as_ref(), &self.dir)
    }

    pub fn claims_file(&self) -> PathBuf {
        claims_file(&self.dir)
    }

    pub fn branch(&self) -> Result<Option<String>> {
        self.tree.as_ref().map_or(Ok(None), WorkTree::try_branch)
    }

    pub fn has(&self, list: &str) -> Result<bool> {
        input::exists(&self.dir.join(list))
    }

    pub fn has_claimed(&self, list: &ListName) -> bool {
        self.entries.iter().any(|entry| entry.is_of_claim() && list.is(&entry.list))
    }

    /// Where its copy of a list is, or would be.
    pub fn path_of(&self, list: &ListName) -> PathBuf {
        let name = list.all().find(|name| self.has(name).unwrap_or(false));
        self.dir.join(name.unwrap_or(&list.own))
    }

    /// Its copy of a list. Another worktree's may be in any state, and that is no error of ours.
    pub fn copy_of(&self, list: &ListName) -> Option<Vec<u8>> {
        input::try_read(&self.path_of(list)).ok()?
    }
}

fn claims_file(dir: &Path) -> PathBuf {
    dir.join(LOCAL_DIR).join(FILE_NAME)
}
