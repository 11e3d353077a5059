//! What git's own files say about a work tree. Git is run only for the branch of a repository
//! that keeps its references in a reftable.
//!
//! ```text
//! main/.git/                          the common directory
//! main/.git/worktrees/b/gitdir        "/path/b/.git"                        the link back
//! main/.git/worktrees/b/commondir     "../.."
//! b/.git                              "gitdir: /path/main/.git/worktrees/b"
//! ```
//!
//! Anyone can ship a `.git` file, so one leads to other work trees only where the link back
//! confirms it.

use std::fs;
use std::path::{Path, PathBuf};

use base::Result;
use bstr::ByteSlice;
use frame::paths::DOT_GIT;
use frame::{input, platform};

use crate::git::Git;
use crate::markers;

/// The branch that `HEAD` names where the real `HEAD` is in a reftable.
const IN_REFTABLE: &str = ".invalid";

#[derive(Clone, PartialEq)]
pub struct WorkTree {
    /// Free of links.
    pub top: PathBuf,
    git_dir: PathBuf,
}

impl WorkTree {
    /// The work tree that `dir`, a path free of links, is in.
    pub fn find(dir: &Path) -> Result<Option<Self>> {
        dir.ancestors().find_map(|top| Self::try_at(top).transpose()).transpose()
    }

    fn try_at(top: &Path) -> Result<Option<Self>> {
        let Some(meta) = markers::dot_git_in(top)? else { return Ok(None) };
        let dot_git = top.join(DOT_GIT);
        let named = if meta.is_file() { try_path_in(&dot_git, "gitdir: ")? } else { None };
        let git_dir = named.map_or(dot_git, |dir| real(top.join(dir)));
        Ok(Some(Self { top: top.to_owned(), git_dir }))
    }

    fn at(top: &Path) -> Option<Self> {
        Self::try_at(top).ok().flatten()
    }

    /// The directory of git's own files for this work tree.
    pub fn git_dir(&self) -> &Path {
        &self.git_dir
    }

    /// Whether `git worktree add` made this one.
    pub fn is_linked(&self) -> bool {
        self.git_dir != self.top.join(DOT_GIT)
            && linked_top(&self.git_dir).is_some_and(|top| top == self.top)
    }

    /// The directory that all the work trees of a repository share. It exists, and is only ever
    /// locked, never written.
    pub fn common_dir(&self) -> Option<PathBuf> {
        let named =
            self.is_linked().then(|| path_in(&self.git_dir.join("commondir"), "")).flatten();
        fs::canonicalize(self.git_dir.join(named.unwrap_or_default()))
            .ok()
            .filter(|dir| dir.is_dir())
    }

    /// The repository's main work tree, if this is a linked one and the repository is not bare.
    pub fn main(&self) -> Option<Self> {
        let common = self.is_linked().then(|| self.common_dir()).flatten()?;
        // The record of this work tree must lie in the repository that it claims.
        if self.git_dir.parent()?.parent()? != common {
            return None;
        }
        let owns_common =
            |top: &Path| Self::at(top).filter(|tree| real(tree.git_dir.clone()) == common);
        if let Some(main) = common.parent().and_then(owns_common) {
            return Some(main);
        }
        if let Some(top) = setting(&common, "worktree") {
            // A submodule.
            return owns_common(&real(common.join(top)));
        }
        if self.is_bare() {
            return None;
        }
        // After `--separate-git-dir`, git itself keeps no note of the main work tree. It is looked
        // for above and beside the two directories that are known.
        [&common, &self.top].into_iter().find_map(|known| {
            let parent = known.parent()?;
            let beside =
                input::entries(parent).ok()?.into_iter().filter(|e| e.is_dir && !e.is_link);
            let mut near =
                parent.ancestors().map(Path::to_owned).chain(beside.map(|e| parent.join(e.name)));
            near.find_map(|top| owns_common(&top))
        })
    }

    pub fn is_bare(&self) -> bool {
        self.common_dir().and_then(|dir| setting(&dir, "bare")).is_some_and(|bare| bare == *"true")
    }

    /// Whether the repository is a partial clone, which may lack objects.
    pub fn is_partial(&self) -> bool {
        self.common_dir().and_then(|dir| setting(&dir, "promisor")).is_some_and(|is| is == *"true")
    }

    /// Whether the repository has a main work tree that could not be found.
    pub fn has_lost_main(&self) -> bool {
        self.is_linked() && !self.is_bare() && self.main().is_none()
    }

    /// The repository's other work trees that still exist: the main one, then the rest by path.
    pub fn others(&self) -> Vec<Self> {
        let main = self.main();
        if !self.is_linked()
            && self.git_dir != self.top.join(DOT_GIT)
            && self.belongs_to_other_work_tree()
        {
            return vec![];
        }
        let Some(records) = self.common_dir().map(|dir| dir.join("worktrees")) else {
            return vec![];
        };
        let mut linked = vec![];
        for entry in input::entries(&records).unwrap_or_default() {
            let record = records.join(entry.name);
            let tree = linked_top(&record).and_then(|top| Self::at(&top));
            linked.extend(tree.filter(|tree| tree.git_dir == record && tree.top != self.top));
        }
        linked.sort_by(|a, b| a.top.cmp(&b.top));
        main.into_iter().chain(linked).collect()
    }

    /// Whether a `.git` file names a repository that has another main work tree.
    fn belongs_to_other_work_tree(&self) -> bool {
        match setting(&self.git_dir, "worktree") {
            Some(top) => real(self.git_dir.join(top)) != self.top,
            None => self.git_dir.ends_with(DOT_GIT),
        }
    }

    /// Whether git is changing the files here, or has stopped halfway through a rebase.
    pub fn is_busy(&self) -> bool {
        let signs = ["index.lock", "rebase-merge", "rebase-apply", "MERGE_AUTOSTASH"];
        signs.iter().any(|name| self.git_dir.join(name).exists())
    }

    /// The branch that is checked out, such as `team/003-maps`.
    pub fn try_branch(&self) -> Result<Option<String>> {
        let name = try_path_in(&self.git_dir.join("HEAD"), "ref: refs/heads/")?;
        let name = name.map(|name| name.to_string_lossy().into_owned());
        if name.as_deref() != Some(IN_REFTABLE) {
            return Ok(name);
        }
        let name = Git::at(&self.top).output(&["branch", "--show-current"], b"")?;
        Ok(Some(name.trim_ascii_end().to_str_lossy().into_owned()).filter(|name| !name.is_empty()))
    }
}

/// The top of the linked work tree that `git_dir` belongs to.
fn linked_top(git_dir: &Path) -> Option<PathBuf> {
    let dot_git = git_dir.join(path_in(&git_dir.join("gitdir"), "")?);
    fs::canonicalize(dot_git.parent()?).ok()
}

fn real(path: PathBuf) -> PathBuf {
    fs::canonicalize(&path).unwrap_or(path)
}

/// What follows `prefix` in a one-line file.
fn try_path_in(file: &Path, prefix: &str) -> Result<Option<PathBuf>> {
    let bytes = input::try_read(file)?.unwrap_or_default();
    let rest = bytes.strip_prefix(prefix.as_bytes()).map(<[u8]>::trim_ascii_end);
    Ok(rest.filter(|rest| !rest.is_empty()).map(|rest| platform::path_from_bytes(rest).into()))
}

fn path_in(file: &Path, prefix: &str) -> Option<PathBuf> {
    try_path_in(file, prefix).ok().flatten()
}

/// A setting of the repository, in the form that git itself writes: `\tworktree = ../../lib`.
fn setting(git_dir: &Path, name: &str) -> Option<PathBuf> {
    let config = input::try_read(&git_dir.join("config")).ok()??;
    config.lines().find_map(|line| {
        let (key, value) = line.split_once_str("=")?;
        let value = value.trim_ascii().trim_with(|c| c == '"');
        (key.trim_ascii() == name.as_bytes()).then(|| platform::path_from_bytes(value).into())
    })
}
