//! Temporary names beside a target: for its new content, and for its old content until the commit
//! is certain.
//!
//! Under the lock a fixed name is safe, and it keeps killed writers from piling up files:
//!
//! ```text
//! .spec-tools-tmp0, .spec-tools-tmp1, …     where files that exist are only replaced
//! .spec-tools-tmp/0, .spec-tools-tmp/1, …   where anything is made, renamed or removed
//! ```
//!
//! The directory of the second form holds a `.gitignore`, so git never sees half a feature. It
//! makes a synced write about half as slow again, which the frequent small edits are spared.

use std::collections::BTreeMap;
use std::fs;
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};

use super::lock::Locks;
use super::locked::Locked;
use crate::platform::{self, FileId};

pub const IGNORE_FILE: &str = ".gitignore";

pub(super) const PREFIX: &str = ".spec-tools-tmp";

pub(super) struct Staging {
    hidden_from_git: bool,
    /// How many names have been given out in each directory.
    counts: BTreeMap<FileId, usize>,
    /// What to remove at the end, the last first.
    temporary: Vec<PathBuf>,
}

impl Staging {
    pub fn new(hidden_from_git: bool) -> Self {
        Self { hidden_from_git, counts: BTreeMap::new(), temporary: vec![] }
    }

    /// A free name on the file system of `file`. Whatever is there at the end is removed.
    pub fn name(&mut self, file: &Locked, locks: &Locks) -> io::Result<PathBuf> {
        let count = self.counts.entry(file.directory).or_default();
        let index = *count;
        *count += 1;
        let name = if !locks.is_held(file.directory) {
            file.parent().join(format!("{PREFIX}-{}-{index}", std::process::id()))
        } else if self.hidden_from_git {
            let dir = file.parent().join(PREFIX);
            if index == 0 {
                self.make_hidden_dir(&dir, locks)?;
            }
            dir.join(index.to_string())
        } else {
            file.parent().join(format!("{PREFIX}{index}"))
        };
        remove(&name)?;
        self.temporary.push(name.clone());
        Ok(name)
    }

    fn make_hidden_dir(&mut self, dir: &Path, locks: &Locks) -> io::Result<()> {
        remove(dir)?;
        platform::make_dir(dir, locks.mode(0o777))?;
        self.temporary.push(dir.to_owned());
        platform::create_at_once(&dir.join(IGNORE_FILE), b"*\n")
    }

    /// Takes note that a directory, which may hold temporary names, has been renamed.
    pub fn follow_rename(&mut self, from: &Path, to: &Path) {
        for name in &mut self.temporary {
            if let Ok(inside) = name.strip_prefix(from) {
                *name = to.join(inside);
            }
        }
    }

    /// Removes the temporary names, and gives those that would not go.
    pub fn clear(&mut self) -> Vec<(PathBuf, io::Error)> {
        let names = self.temporary.drain(..).rev();
        names.filter_map(|name| remove(&name).err().map(|error| (name, error))).collect()
    }
}

/// Removes a file, or a directory and all in it, without following links.
pub(super) fn remove(path: &Path) -> io::Result<()> {
    match fs::symlink_metadata(path) {
        Ok(meta) if meta.is_dir() => fs::remove_dir_all(path),
        Ok(_) => fs::remove_file(path),
        Err(e) if e.kind() == ErrorKind::NotFound => Ok(()),
        Err(e) => Err(e),
    }
}
