//! The only code that changes files.
//!
//! A write passes through three types, and no step can be left out:
//!
//! ```text
//! let target: Target = boundary.target(path, origin)?;   // it may be written
//! let file: Locked = cx.changes.lock_one(target)?;       // no other tool is writing there
//! let old = input::try_read(file.path())?;
//! cx.changes.replace(&file, edit(old));                  // listed, not yet made
//! ```
//!
//! The frame then commits the list, all or nothing: see [`commit`]. If a file is no longer as it
//! was when it was locked, the frame runs the tool's work again.

mod boundary;
mod commit;
mod lock;
mod staging;

use std::ffi::{OsStr, OsString};
use std::fs;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

pub use boundary::{Boundary, Origin, Target};
use lock::Locks;
pub use staging::IGNORE_FILE;

use crate::platform::{self, FileId};
use base::{Error, Result};

/// A file or directory, which need not exist, in a directory whose lock has been taken.
#[derive(Clone)]
pub struct Locked {
    path: PathBuf,
    directory: FileId,
    /// What was there when the lock was taken, and so before the tool read it.
    seen: Option<Version>,
}

impl Locked {
    /// The real path, free of links.
    pub fn path(&self) -> &Path {
        &self.path
    }

    pub fn exists(&self) -> bool {
        self.seen.is_some()
    }

    /// A value that is equal for two paths to one file, even through a bind mount.
    pub fn place(&self) -> (FileId, OsString) {
        (self.directory, self.path.file_name().unwrap_or_default().to_owned())
    }

    fn parent(&self) -> &Path {
        self.path.parent().unwrap_or(&self.path)
    }
}

/// Enough about a file to tell that someone has changed it.
#[derive(Clone, Copy, PartialEq)]
struct Version {
    id: FileId,
    is_dir: bool,
    size: u64,
    modified: Option<SystemTime>,
}

impl Version {
    fn at(path: &Path) -> Option<Self> {
        let meta = fs::symlink_metadata(path).ok()?;
        let modified = meta.modified().ok();
        Some(Self { id: FileId::of(&meta), is_dir: meta.is_dir(), size: meta.len(), modified })
    }
}

enum Action {
    /// The new file takes its access from `model`, where that exists.
    Replace {
        content: Vec<u8>,
        model: PathBuf,
        executable: bool,
    },
    Append(Vec<u8>),
    CreateDirectory(Vec<(String, Vec<u8>)>),
    Rename {
        to: Locked,
    },
    Remove,
}

struct Step {
    file: Locked,
    action: Action,
}

/// Changes to make, in order, and the locks that keep what they were computed from current.
/// Dropped without a commit, this leaves nothing behind.
#[derive(Default)]
pub struct Changes {
    locks: Locks,
    steps: Vec<Step>,
    emptied: Vec<PathBuf>,
    /// What a replacement will not be able to keep.
    pub(crate) warnings: Vec<String>,
}

impl Changes {
    /// Makes new files and directories for their owner alone.
    pub fn keep_private(&mut self) {
        self.locks.private = true;
    }

    /// Locks the directory of each target, making it if need be. Give all the targets of a command
    /// in one call, or a directory's before those below it: that order rules out deadlock.
    pub fn lock(&mut self, targets: Vec<Target>) -> Result<Vec<Locked>> {
        self.lock_with(targets, None)
    }

    pub fn lock_one(&mut self, target: Target) -> Result<Locked> {
        Ok(self.lock(vec![target])?.remove(0))
    }

    /// Like `lock`, and also locks `shared`: a directory that is not written, on which commands in
    /// several worktrees wait for each other.
    pub fn lock_with(
        &mut self,
        targets: Vec<Target>,
        shared: Option<&Path>,
    ) -> Result<Vec<Locked>> {
        let parent = |target: &Target| target.path().parent().unwrap_or(target.path()).to_owned();
        let directories =
            self.locks.take(&targets.iter().map(parent).collect::<Vec<_>>(), shared)?;
        let locked = targets.into_iter().zip(directories).map(|(target, directory)| {
            // A directory on the way may have become a link while we waited.
            let path = target.confirm()?;
            Ok(Locked { seen: Version::at(&path), path, directory })
        });
        locked.collect()
    }

    /// Replaces or creates a file.
    pub fn replace(&mut self, file: &Locked, content: Vec<u8>) {
        self.replace_like(file, content, file);
    }

    /// Replaces or creates a file, with the owner and access that `model` has before any change.
    pub fn replace_like(&mut self, file: &Locked, content: Vec<u8>, model: &Locked) {
        self.warn_of_losses(file);
        self.add(file, Action::Replace { content, model: model.path.clone(), executable: false });
    }

    /// Replaces or creates a script, which whoever may read it may run.
    pub fn replace_executable(&mut self, file: &Locked, content: Vec<u8>) {
        self.warn_of_losses(file);
        self.add(file, Action::Replace { content, model: file.path.clone(), executable: true });
    }

    /// Adds a line to a file, at a cost that does not depend on the file's length.
    pub fn append(&mut self, file: &Locked, line: Vec<u8>) {
        self.add(file, Action::Append(line));
    }

    /// Makes a directory that appears with all of `files` in it, each a plain name and a content.
    pub fn create_directory(&mut self, directory: &Locked, files: Vec<(String, Vec<u8>)>) {
        self.add(directory, Action::CreateDirectory(files));
    }

    /// Gives a file or directory a name that is free. List the changes inside it first.
    pub fn rename(&mut self, from: &Locked, to: &Locked) {
        self.add(from, Action::Rename { to: to.clone() });
    }

    /// Removes a file, or a directory and all in it, if it exists. List no change inside it.
    pub fn remove(&mut self, file: &Locked) {
        if file.seen.is_some() {
            self.add(file, Action::Remove);
        }
    }

    /// Once all else is done, removes `directory` if it is empty. List the deepest first.
    pub fn remove_if_empty(&mut self, directory: &Locked) {
        self.emptied.push(directory.path.clone());
    }

    /// Whether `name` is what a killed writer may leave, until the next write in that directory.
    pub fn is_temporary(name: &OsStr) -> bool {
        name.as_encoded_bytes().starts_with(staging::PREFIX.as_bytes())
    }

    fn add(&mut self, file: &Locked, action: Action) {
        self.steps.push(Step { file: file.clone(), action });
    }

    fn warn_of_losses(&mut self, file: &Locked) {
        let Some(meta) = file.seen.and_then(|_| fs::metadata(&file.path).ok()) else { return };
        let name = file.path.display();
        if platform::has_other_names(&meta) {
            self.warnings.push(format!("{name} was a hard link, and is now a file of its own"));
        }
        if !platform::can_keep_owner(&meta) {
            self.warnings.push(format!("{name} was another user's, and you are now its owner"));
        } else if platform::is_read_only(&file.path, &meta) {
            self.warnings.push(format!("{name} is read-only, and was replaced all the same"));
        }
    }
}

fn changed_meanwhile(path: &Path) -> Error {
    Error::changed(format!("another program keeps changing {}", path.display()))
}
