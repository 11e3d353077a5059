//! Counting a directory in every worktree and branch, with a few git processes for all of them.

use std::collections::BTreeSet;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};

use bstr::ByteSlice;
use shared::project::WorkTree;
use shared::{Context, Error, Result, platform, text};

use crate::trees::Trees;
use crate::used_names::UsedNames;

pub struct Repository {
    tree: WorkTree,
    /// The counted directory, from the top of a work tree.
    dir: PathBuf,
}

impl Repository {
    /// The repository that `dir`, a path free of links, is in.
    pub fn around(dir: &Path) -> Option<Self> {
        let tree = WorkTree::around(dir)?;
        Some(Self { dir: dir.strip_prefix(&tree.top).ok()?.to_owned(), tree })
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
        let start_git = || self.spawn(&["cat-file", "--batch"]);
        let mut trees = Trees::new(start_git()?, is_partial.then_some(&start_git));
        let walked = commits.iter().try_for_each(|commit| {
            let id = match answers.next().and_then(|answer| answer.strip_prefix(b"tree ")) {
                Some(id) => Some(id.to_str_lossy().into_owned()),
                None => trees.descend(&commit.to_str_lossy(), &self.dir)?,
            };
            id.map_or(Ok(()), |id| trees.walk(&id, 0, used))
        });
        finish(trees.git, "cat-file")?;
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

    fn spawn(&self, args: &[&str]) -> Result<Child> {
        let mut git = Command::new("git");
        // A partial clone would fetch what it lacks. A hook's variables name another repository.
        git.args(["-c", "protocol.allow=never"]).args(args).env("GIT_NO_LAZY_FETCH", "1");
        git.env_remove("GIT_DIR").env_remove("GIT_WORK_TREE").env_remove("GIT_COMMON_DIR");
        git.current_dir(&self.tree.top)
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped());
        git.spawn().map_err(|e| {
            Error::io("run", Path::new("git"), e).hint("install git, or pass --no-git")
        })
    }

    fn output(&self, args: &[&str], input: &[u8]) -> Result<Vec<u8>> {
        let mut git = self.spawn(args)?;
        let stdin = git.stdin.take();
        // git answers while it reads, so writing everything first could fill both pipes. If the
        // write fails, git has died, and its status says why.
        std::thread::scope(|scope| {
            let write = move || stdin.map(|mut stdin| stdin.write_all(input));
            let writer = std::thread::Builder::new().spawn_scoped(scope, write);
            let output = finish(git, args[0]);
            writer.map_err(|e| Error::io("start a thread for", Path::new("git"), e)).and(output)
        })
    }
}

fn finish(git: Child, command: &str) -> Result<Vec<u8>> {
    let output = git.wait_with_output().map_err(|e| Error::io("run", Path::new("git"), e))?;
    if !output.status.success() {
        let why = output.stderr.lines().next().unwrap_or_default().to_str_lossy();
        return Err(
            Error::bad(format!("git {command} failed: {why}")).hint("--no-git counts without git")
        );
    }
    Ok(output.stdout)
}
