//! The list of changes that a tool asks for.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};

use base::Result;

use super::boundary::Target;
use super::lock::Locks;
use super::locked::Locked;
use super::staging;

pub(super) enum Action {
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

pub(super) struct Step {
    pub file: Locked,
    pub action: Action,
}

/// Changes to make, in order, and the locks that keep what they were computed from current.
/// Dropped without a commit, this leaves nothing behind.
#[derive(Default)]
pub struct Changes {
    pub(super) locks: Locks,
    pub(super) steps: Vec<Step>,
    pub(super) emptied: Vec<PathBuf>,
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
            Locked::new(target.confirm()?, directory)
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
        let name = file.path.display();
        self.warnings.extend(file.losses.iter().map(|loss| format!("{name} {loss}")));
    }
}
