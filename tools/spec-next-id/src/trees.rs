//! Reading tree objects from a running `git cat-file --batch`.

use std::collections::HashSet;
use std::io::{self, BufRead, BufReader, Read, Write};
use std::path::Path;
use std::process::Child;

use bstr::ByteSlice;
use project::{Layout, MAX_CONTAINERS, NameSays, Stamp};

use crate::used_names::{Entry, UsedNames};

/// Starts `git cat-file --batch`.
pub type StartGit<'a> = &'a dyn Fn() -> base::Result<Child>;

pub struct Trees<'a> {
    pub git: Child,
    /// Only in a partial clone, where an older git dies when it is asked for a missing tree.
    restart: Option<StartGit<'a>>,
    /// How many trees the repository lacks, as a partial clone may.
    pub missing: usize,
    /// The trees that were walked, each with the number of containers that it was inside.
    walked: HashSet<(String, usize)>,
    /// The trees whose files were counted at any depth.
    searched: HashSet<String>,
}

/// A tree object: for each entry, `MODE NAME`, a NUL, and the bytes of a hash.
#[derive(Default)]
struct Tree {
    bytes: Vec<u8>,
    hash_length: usize,
}

struct TreeEntry<'a> {
    mode: &'a [u8],
    name: &'a [u8],
    hash: &'a [u8],
}

impl TreeEntry<'_> {
    fn is_tree(&self) -> bool {
        self.mode == b"40000"
    }

    fn is_hidden(&self) -> bool {
        self.name.starts_with(b".")
    }

    fn id(&self) -> String {
        self.hash.iter().map(|byte| format!("{byte:02x}")).collect()
    }
}

impl Tree {
    fn entries(&self) -> impl Iterator<Item = TreeEntry<'_>> {
        let mut rest = &self.bytes[..];
        std::iter::from_fn(move || {
            let (head, after) = rest.split_once_str("\0")?;
            let (mode, name) = head.split_once_str(" ")?;
            let hash;
            (hash, rest) = after.split_at_checked(self.hash_length)?;
            Some(TreeEntry { mode, name, hash })
        })
    }

    /// Whether it holds a document with a role, or another of the layout's marks of a feature.
    fn is_marked(&self, layout: &Layout) -> bool {
        let marks = || layout.role_documents().chain(layout.feature_marks.iter().copied());
        self.entries().any(|entry| marks().any(|mark| mark.as_bytes() == entry.name))
    }
}

impl<'a> Trees<'a> {
    pub fn new(git: Child, restart: Option<StartGit<'a>>) -> Self {
        Self { git, restart, missing: 0, walked: HashSet::new(), searched: HashSet::new() }
    }

    /// The tree that `name` names. One that is missing is counted as such, and is empty.
    fn read(&mut self, name: &str) -> io::Result<Tree> {
        let (Some(stdin), Some(stdout)) = (&mut self.git.stdin, &mut self.git.stdout) else {
            return Err(io::ErrorKind::BrokenPipe.into());
        };
        stdin.write_all(format!("{name}\n").as_bytes())?;
        let (mut answer, mut header) = (BufReader::new(stdout), String::new());
        answer.read_line(&mut header)?;
        match header.split_whitespace().collect::<Vec<_>>()[..] {
            [id, _, size] => {
                let mut bytes = vec![0; size.parse::<usize>().map_err(io::Error::other)? + 1];
                answer.read_exact(&mut bytes)?;
                bytes.pop();
                Ok(Tree { bytes, hash_length: id.len() / 2 })
            }
            [_, "missing"] => {
                self.missing += 1;
                Ok(Tree::default())
            }
            _ => {
                let start_git = self.restart.ok_or(io::ErrorKind::UnexpectedEof)?;
                self.git.wait()?;
                self.git = start_git().map_err(|error| io::Error::other(error.to_string()))?;
                self.missing += 1;
                Ok(Tree::default())
            }
        }
    }

    /// The tree of `dir` in `commit`, found level by level so that a missing one is noticed.
    pub fn descend(&mut self, commit: &str, dir: &Path) -> io::Result<Option<String>> {
        let mut id = format!("{commit}^{{tree}}");
        for part in dir {
            let tree = self.read(&id)?;
            let is_part =
                |entry: &TreeEntry| entry.is_tree() && entry.name == part.as_encoded_bytes();
            let Some(inner) = tree.entries().find(is_part) else { return Ok(None) };
            id = inner.id();
        }
        Ok(Some(id))
    }

    /// The rule of `project::scan`, for a tree in place of a directory.
    fn is_feature(&mut self, entry: &TreeEntry, layout: &Layout) -> io::Result<bool> {
        let says = if layout.numbered { NameSays::of(entry.name) } else { NameSays::Nothing };
        if says == NameSays::Feature {
            return Ok(true);
        }
        let tree = self.read(&entry.id())?;
        if tree.is_marked(layout) {
            return Ok(true);
        }
        if says == NameSays::Nothing {
            return Ok(false);
        }
        for inner in tree.entries().filter(|inner| inner.is_tree() && !inner.is_hidden()) {
            if Stamp::of(inner.name).is_some() || self.read(&inner.id())?.is_marked(layout) {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// Counts a tree that lies inside `containers` containers, as `project::scan` would.
    pub fn walk(&mut self, id: &str, containers: usize, used: &mut UsedNames) -> io::Result<()> {
        if containers > MAX_CONTAINERS || !self.walked.insert((id.to_owned(), containers)) {
            return Ok(());
        }
        if containers == 0 && used.counts_files() {
            self.add_inner_files(id, used)?;
        }
        let (tree, layout) = (self.read(id)?, used.layout);
        for entry in tree.entries().filter(|entry| !entry.is_hidden()) {
            let name = entry.name.to_str_lossy().into_owned();
            let found = Entry {
                name,
                is_file: entry.mode.starts_with(b"100"),
                in_container: containers > 0,
            };
            if used.entries.contains(&found) {
                continue;
            }
            if entry.is_tree() && !self.is_feature(&entry, layout)? {
                if containers == 0 {
                    used.add_if_timestamp(&found.name);
                }
                self.walk(&entry.id(), containers + 1, used)?;
            } else {
                used.add(found);
            }
        }
        Ok(())
    }

    /// Counts the files in the trees below `top`, at any depth.
    fn add_inner_files(&mut self, top: &str, used: &mut UsedNames) -> io::Result<()> {
        let mut pending = vec![top.to_owned()];
        while let Some(id) = pending.pop() {
            for entry in self.read(&id)?.entries().filter(|entry| !entry.is_hidden()) {
                if entry.is_tree() {
                    pending.extend(self.searched.insert(entry.id()).then(|| entry.id()));
                } else if id != top {
                    let name = entry.name.to_str_lossy().into_owned();
                    used.entries.insert(Entry { name, is_file: true, in_container: true });
                }
            }
        }
        Ok(())
    }
}
