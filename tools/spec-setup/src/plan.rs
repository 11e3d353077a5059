//! What a run would change. Making a plan only reads, so `--check` and a real run share it.

use std::path::{Path, PathBuf};

use base::{Error, Result};
use frame::{Boundary, Changes, Origin, input};

/// Whether to put something in place, or to take it back.
#[derive(Clone, Copy, PartialEq)]
pub enum Direction {
    Install,
    Remove,
}

#[derive(Default)]
pub struct Plan {
    pub changes: Vec<Change>,
    /// Directories of ours to remove if nothing is left in them, the deepest first.
    pub dirs_to_remove: Vec<PathBuf>,
    /// Lines for the user to run next.
    pub run: Vec<String>,
    pub warnings: Vec<String>,
    /// What is out of date, where only the lines of `run` can mend it.
    pub outdated: Option<String>,
}

/// A file's content before and after; `None` where there is no file.
pub struct Change {
    pub file: PathBuf,
    pub before: Option<Vec<u8>>,
    pub after: Option<Vec<u8>>,
    pub access: Access,
}

/// The permissions that a file is written with.
pub enum Access {
    /// Those that it has, or that a new file gets.
    Usual,
    Executable,
    /// Those of this other file.
    Like(PathBuf),
}

impl Change {
    pub fn action(&self) -> &'static str {
        match (&self.before, &self.after) {
            (None, _) => "created",
            (_, None) => "removed",
            _ => "updated",
        }
    }
}

impl Plan {
    /// Adds a change, if it is one.
    pub fn change(&mut self, file: &Path, before: Option<Vec<u8>>, after: Option<Vec<u8>>) {
        if before != after {
            self.changes.push(Change {
                file: file.to_owned(),
                before,
                after,
                access: Access::Usual,
            });
        }
    }

    /// Why the set-up is not as it should be; `None` if it is.
    pub fn failure_reason(&self) -> Option<String> {
        self.outdated.clone().or_else(|| match self.changes.as_slice() {
            [] => None,
            [only] => Some(format!("{} would be {}", only.file.display(), only.action())),
            several => Some(format!("{} files would change", several.len())),
        })
    }

    /// Lists the plan's changes for the frame to commit.
    pub fn apply(&self, boundary: &Boundary, origin: Origin, changes: &mut Changes) -> Result<()> {
        let files = self.changes.iter().map(|change| boundary.target(&change.file, origin));
        let dirs = self.dirs_to_remove.iter().map(|dir| boundary.entry(dir, origin));
        let locked = changes.lock(files.chain(dirs).collect::<Result<_>>()?)?;
        let (files, dirs_to_remove) = locked.split_at(self.changes.len());
        for (change, file) in self.changes.iter().zip(files) {
            // The plan was made before the locks were taken.
            if input::try_read(file.path())? != change.before {
                return Err(Error::changed(format!("{} keeps changing", change.file.display())));
            }
            match (change.after.clone(), &change.access) {
                (None, _) => changes.remove(file),
                (Some(content), Access::Usual) => changes.replace(file, content),
                (Some(content), Access::Executable) => changes.replace_executable(file, content),
                (Some(content), Access::Like(model)) => {
                    let model = changes.lock_one(boundary.target(model, origin)?)?;
                    changes.replace_like(file, content, &model);
                }
            }
        }
        dirs_to_remove.iter().for_each(|dir| changes.remove_if_empty(dir));
        Ok(())
    }
}
