//! Counting a directory in every worktree and branch, with a few git processes for all of them.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use base::{Error, Result, text};
use bstr::ByteSlice;
use frame::{Context, platform};
use project::WorkTree;
use project::git::{self, Git};

use crate::trees::Trees;
use crate::used_names::UsedNames;

pub struct Repository {
    tree: WorkTree,
    /// The counted directory, from the top of a work tree.
    dir: PathBuf,
}

impl Repository {
    /// The repository that `dir`, a path free of links, is in.
    pub fn around(dir: &Path) -> Result<Option<Self>> {
        let Some(tree) = WorkTree::find(dir)? else { return Ok(None) };
        Ok(dir.strip_prefix(&tree.top).ok().map(|dir| Self { dir: dir.to_owned(), tree }))
    }

    /// The directory whose lock all worktrees share.
    pub fn shared_dir(&self) -> Option<PathBuf> {
        self.tree.common_dir()
    }

    pub fn count(&self, used: &mut UsedNames, cx: &mut Context) -> Result<()> {
        if self.dir.as_os_str().as_encoded_bytes().contains(&b'\n') {
            return Err(Error::bad("--git cannot count a directory with a line break in its path"));
        }
        let worktrees = self.output(&["worktree", "list", "--porcelain", "-z"], &[])?;
        let tips = self.output(
            &["for-each-ref", "--format=%(objectname)", "refs/heads", "refs/remotes"],
            &[],
        )?;
        let mut commits: BTreeSet<&[u8]> = tips.lines().collect();
        // git gives its own directory in place of the main work tree of a submodule.
        let mut tops: BTreeSet<_> = self.tree.main().map(|main| main.top).into_iter().collect();
        for field in worktrees.split_str("\0") {
            tops.extend(
                field
                    .strip_prefix(b"worktree ")
                    .map(|top| platform::path_from_bytes(top).to_owned()),
            );
            // A detached HEAD is on no branch. One with no commit yet is all zeros.
            commits.extend(field.strip_prefix(b"HEAD ").filter(|id| id.iter().any(|&b| b != b'0')));
        }
        for top in tops.iter().filter(|top| **top != self.tree.top) {
            used.add_directory(&top.join(&self.dir))?;
        }
        if self.tree.has_lost_main() {
            cx.warn(
                "the main worktree was not found, so what it has not committed was not counted",
            );
        }
        self.count_commits(&commits, used, cx)
    }

    fn count_commits(
        &self,
        commits: &BTreeSet<&[u8]>,
        used: &mut UsedNames,
        cx: &mut Context,
    ) -> Result<()> {
        // Most branches share their tree with another, so find the distinct ones before reading.
        // An older git dies at the first tree that a partial clone lacks, so that is not asked.
        let is_partial = self.tree.is_partial();
        let answers = if is_partial { vec![] } else { self.look_up_dir_in(commits)? };
        let mut answers = answers.lines();
        let start_git =
            || Git::at(&self.tree.top).spawn(&["cat-file", "--batch"]).map_err(with_way_out);
        let mut trees = Trees::new(start_git()?, is_partial.then_some(&start_git));
        let walked = commits.iter().try_for_each(|commit| {
            let id = match answers.next().and_then(|answer| answer.strip_prefix(b"tree ")) {
                Some(id) => Some(id.to_str_lossy().into_owned()),
                None => trees.descend(&commit.to_str_lossy(), &self.dir)?,
            };
            id.map_or(Ok(()), |id| trees.walk(&id, 0, used))
        });
        git::finish(trees.git, "cat-file").map_err(with_way_out)?;
        if trees.missing > 0 {
            cx.warn(format!(
                "this partial clone lacks {} of other branches, so their numbers were not counted; fetch them with: git fetch --refetch --filter=blob:none",
                text::count(trees.missing, "tree")
            ));
        }
        walked.map_err(|e| Error::io("read the branches of", &self.tree.top, e))
    }

    /// For each commit, a line with the type and id of the counted directory in it.
    fn look_up_dir_in(&self, commits: &BTreeSet<&[u8]>) -> Result<Vec<u8>> {
        let dir = self.dir.as_os_str().as_encoded_bytes();
        let questions: Vec<u8> =
            commits.iter().flat_map(|commit| [commit, &b":"[..], dir, b"\n"].concat()).collect();
        self.output(
            &["cat-file", "--buffer", "--batch-check=%(objecttype) %(objectname)"],
            &questions,
        )
    }

    fn output(&self, args: &[&str], input: &[u8]) -> Result<Vec<u8>> {
        Git::at(&self.tree.top).output(args, input).map_err(with_way_out)
    }
}

fn with_way_out(error: Error) -> Error {
    error.hint("--no-git counts without git")
}
