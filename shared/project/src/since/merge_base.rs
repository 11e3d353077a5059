//! Finding the commit to compare with, or why there is none.

use std::path::{Path, PathBuf};

use base::{Error, Result};
use bstr::ByteSlice;
use frame::input;

use crate::WorkTree;
use crate::git::Git;

const DEEPEN: &str = "run git fetch --unshallow, or give actions/checkout fetch-depth: 0";

pub struct MergeBase {
    pub commit: String,
    /// The top of the work tree, where git is run.
    pub top: PathBuf,
    /// The directory that is compared, as the project spells it, and as git does from `top`. They
    /// differ in more than their start where a link leads to it.
    dir: PathBuf,
    pub dir_from_top: PathBuf,
}

impl MergeBase {
    /// The merge base of `reference` and `HEAD`, in the repository that holds `dir`, which need
    /// not exist.
    pub fn find(dir: &Path, reference: &str) -> Result<Self> {
        if reference.trim().is_empty() || reference.starts_with('-') {
            return Err(Error::bad(format!("'{reference}' is not the name of a commit"))
                .hint("name a branch, tag or commit, as in --since main"));
        }
        let real = real_path(dir)?;
        let Some(WorkTree { top, .. }) = WorkTree::find(&real)? else {
            return Err(Error::bad(format!("{} is not in a git repository", dir.display()))
                .hint("run git init and commit, or leave out --since"));
        };
        let git = Git::at(&top);
        let found = git.run(&["merge-base", "--end-of-options", reference, "HEAD"], b"")?;
        if !found.status.success() {
            return Err(why_none(git, reference)?);
        }
        Ok(Self {
            commit: found.stdout.trim_ascii().to_str_lossy().into_owned(),
            dir: dir.to_owned(),
            dir_from_top: real.strip_prefix(&top).unwrap_or(&real).to_owned(),
            top,
        })
    }

    pub fn git(&self) -> Git<'_> {
        Git::at(&self.top)
    }

    /// Our path for one that git printed.
    pub fn path_of(&self, from_top: &Path) -> PathBuf {
        self.dir.join(from_top.strip_prefix(&self.dir_from_top).unwrap_or(from_top))
    }

    /// Git's path for one of ours.
    pub fn name_of(&self, path: &Path) -> PathBuf {
        self.dir_from_top.iter().chain(path.strip_prefix(&self.dir).unwrap_or(path)).collect()
    }
}

/// `path` free of links, as far as it exists.
fn real_path(path: &Path) -> Result<PathBuf> {
    for above in path.ancestors() {
        if let Some(mut real) = input::real_path(above)? {
            real.extend(path.strip_prefix(above).into_iter().flatten());
            return Ok(real);
        }
    }
    Ok(path.to_owned())
}

fn why_none(git: Git, reference: &str) -> Result<Error> {
    let is_shallow =
        git.output(&["rev-parse", "--is-shallow-repository"], b"")?.starts_with(b"true");
    let is_commit = |name: &str| {
        let commit = format!("{name}^{{commit}}");
        let found = git.run(&["rev-parse", "--verify", "--end-of-options", &commit], b"");
        found.map(|found| found.status.success())
    };
    if !is_commit("HEAD")? {
        return Ok(Error::bad("this branch has no commit yet to compare with")
            .hint("commit first, or leave out --since"));
    }
    Ok(match (is_commit(reference)?, is_shallow) {
        (false, false) => Error::bad(format!("git knows no commit '{reference}'"))
            .hint("check the name with git branch -a, or git fetch it"),
        (false, true) => Error::bad(format!("this shallow clone has no commit '{reference}'"))
            .hint(format!("check the name, fetch its branch, and {DEEPEN}")),
        (true, true) => {
            Error::bad(format!("this shallow clone lacks the merge base of '{reference}' and HEAD"))
                .hint(DEEPEN)
        }
        (true, false) => Error::bad(format!("'{reference}' and HEAD have no commit in common"))
            .hint("name the branch that this one started from"),
    })
}
