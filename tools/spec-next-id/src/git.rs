//! Counting a directory in every worktree and branch, with four git processes at most.

use std::collections::BTreeSet;
use std::ffi::OsStr;
use std::io::{self, BufReader, Read, Write};
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};

use bstr::ByteSlice;
use shared::project::{CORE_DOCS, MAX_CONTAINERS, Stamp, WorkTree};
use shared::{Error, Result};

use crate::census::Census;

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
    pub fn shared_dir(&self) -> PathBuf {
        self.tree.common_dir()
    }

    pub fn count(&self, census: &mut Census) -> Result<()> {
        let dir = self.dir.as_os_str().as_bytes();
        if dir.contains(&b'\n') {
            return Err(Error::bad("--git cannot count a directory with a line break in its path"));
        }
        let worktrees = self.output(&["worktree", "list", "--porcelain", "-z"], &[])?;
        let tips = self.output(
            &["for-each-ref", "--format=%(objectname)", "refs/heads", "refs/remotes"],
            &[],
        )?;
        let mut commits: BTreeSet<&[u8]> = tips.lines().collect();
        for field in worktrees.split_str("\0") {
            if let Some(top) = field.strip_prefix(b"worktree ") {
                let top = Path::new(OsStr::from_bytes(top));
                if top != self.tree.top {
                    census.add_directory(&top.join(&self.dir))?;
                }
            }
            // A detached HEAD is on no branch.
            commits.extend(field.strip_prefix(b"HEAD "));
        }
        // Most branches share their tree with another, so find the distinct ones before reading.
        let questions: Vec<u8> =
            commits.iter().flat_map(|commit| [commit, &b":"[..], dir, b"\n"].concat()).collect();
        let answers = self.output(
            &["cat-file", "--buffer", "--batch-check=%(objecttype) %(objectname)"],
            &questions,
        )?;
        let trees: BTreeSet<_> =
            answers.lines().filter_map(|line| line.strip_prefix(b"tree ")).collect();
        let mut trees_of = Trees::new(self.spawn(&["cat-file", "--batch"])?);
        let walked = trees.iter().try_for_each(|id| trees_of.walk(&id.to_str_lossy(), 0, census));
        finish(trees_of.git, "cat-file")?;
        walked.map_err(|e| Error::io("read the branches of", &self.tree.top, e))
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
            scope.spawn(move || stdin.map(|mut stdin| stdin.write_all(input)));
            finish(git, args[0])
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

/// Reads tree objects from a running `git cat-file --batch`.
struct Trees {
    git: Child,
    seen: BTreeSet<(String, usize)>,
}

impl Trees {
    fn new(git: Child) -> Self {
        Self { git, seen: BTreeSet::new() }
    }

    fn read(&mut self, id: &str) -> io::Result<Vec<u8>> {
        let (Some(stdin), Some(stdout)) = (&mut self.git.stdin, &mut self.git.stdout) else {
            return Err(io::ErrorKind::BrokenPipe.into());
        };
        stdin.write_all(format!("{id}\n").as_bytes())?;
        let (mut answer, mut header) = (BufReader::new(stdout), String::new());
        io::BufRead::read_line(&mut answer, &mut header)?;
        let size = header.trim_end().rsplit(' ').next().and_then(|size| size.parse::<usize>().ok());
        let mut tree =
            vec![0; size.ok_or_else(|| io::Error::other(format!("tree {id} is missing")))? + 1];
        answer.read_exact(&mut tree)?;
        tree.pop();
        Ok(tree)
    }

    /// Counts a tree that lies inside `containers` containers, as `project::scan` would.
    fn walk(&mut self, id: &str, containers: usize, census: &mut Census) -> io::Result<()> {
        if containers > MAX_CONTAINERS || !self.seen.insert((id.to_owned(), containers)) {
            return Ok(());
        }
        let tree = self.read(id)?;
        let entries =
            || entries(&tree, id.len() / 2).filter(|(_, name, _)| !name.starts_with(b"."));
        if containers > 0
            && entries().any(|(_, name, _)| CORE_DOCS.iter().any(|doc| doc.as_bytes() == name))
        {
            return Ok(());
        }
        for (mode, name, hash) in entries() {
            if mode == b"40000" && Stamp::of(name).is_none() {
                let id: String = hash.iter().map(|byte| format!("{byte:02x}")).collect();
                self.walk(&id, containers + 1, census)?;
            } else {
                census.add(name, mode.starts_with(b"100"));
            }
        }
        Ok(())
    }
}

/// The mode, name and hash of each entry of a tree object.
fn entries(mut tree: &[u8], hash_bytes: usize) -> impl Iterator<Item = (&[u8], &[u8], &[u8])> {
    std::iter::from_fn(move || {
        let (head, rest) = tree.split_at_checked(tree.find_byte(0)? + 1)?;
        let (mode, name) = head[..head.len() - 1].split_at(head.find_byte(b' ')?);
        let hash;
        (hash, tree) = rest.split_at_checked(hash_bytes)?;
        Some((mode, &name[1..], hash))
    })
}
