//! Making a list of changes, all or nothing.
//!
//! 1. Write and sync all new content under temporary names. A full disk fails here.
//! 2. Take each step with one call that cannot be seen half done, and note how to undo it.
//! 3. If a step fails, undo those before it. Otherwise remove the old content.
//!
//! For `transition`, which logs an event and replaces the state, that is:
//!
//! ```text
//! write .tmp0
//! append to events.jsonl                    undo: cut it back to its old length
//! exchange .tmp0 and state.json             undo: rename .tmp0 back
//! remove .tmp0
//! ```
//!
//! A kill runs no undo, so it may leave some steps taken and others not; each file is whole.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::PathBuf;

use base::{Error, Result};

use super::changes::{Action, Changes, Step};
use super::lock::Locks;
use super::locked::{Locked, Version};
use super::staging::{self, Staging};
use crate::input::found;
use crate::platform;

enum Undo {
    /// Rename the old content back from where it is kept.
    Restore {
        kept: PathBuf,
    },
    Remove,
    Truncate {
        length: u64,
    },
    RenameBack {
        from: PathBuf,
    },
}

/// Changes that are in place, and still locked. Unless they are kept, dropping this undoes them.
pub(crate) struct Committed {
    staging: Staging,
    journal: Vec<(Locked, Undo)>,
    emptied: Vec<PathBuf>,
    locks: Locks,
    /// Whether old content could not be put back, and so must stay under its temporary name.
    keeps_old_content: bool,
}

impl Changes {
    pub(crate) fn commit(self) -> Result<Committed> {
        let Self { locks, steps, emptied, .. } = self;
        for step in &steps {
            if Version::at(&step.file.path).map_err(|e| failure(step, e))? != step.file.seen {
                return Err(changed_meanwhile(step));
            }
        }
        let only_edits = steps.iter().all(|step| match step.action {
            Action::Replace { .. } => step.file.seen.is_some(),
            Action::Append(_) => true,
            _ => false,
        });
        let mut committed = Committed {
            staging: Staging::new(!only_edits),
            journal: vec![],
            emptied,
            locks,
            keeps_old_content: false,
        };
        match committed.take_all(&steps) {
            Ok(()) => Ok(committed),
            Err(error) => Err(committed.undo_because(error)),
        }
    }
}

fn changed_meanwhile(step: &Step) -> Error {
    Error::changed(format!("another program keeps changing {}", step.file.path.display()))
}

fn failure(step: &Step, cause: io::Error) -> Error {
    let verb = match step.action {
        Action::Remove => "remove",
        Action::Rename { .. } => "rename",
        _ => "write",
    };
    Error::io(verb, &step.file.path, cause)
}

impl Committed {
    /// Makes the changes final and lets go of the locks. Gives a warning for each temporary
    /// file that is left.
    pub(crate) fn keep(mut self) -> Vec<String> {
        self.journal.clear();
        let left = self.staging.clear().into_iter();
        for dir in &self.emptied {
            // This fails, rightly, where something is left in it.
            let _ = fs::remove_dir(dir);
        }
        left.map(|(name, cause)| Error::io("remove", &name, cause).to_string()).collect()
    }

    /// Undoes the changes, and gives `error` with the names of any that could not be undone.
    pub(crate) fn undo_because(mut self, error: Error) -> Error {
        match &self.undo_all()[..] {
            [] => error,
            failures => Error::bad(error.to_string()).hints(failures),
        }
    }

    /// Gives a sentence for each change that is still in place.
    fn undo_all(&mut self) -> Vec<String> {
        let mut failures = vec![];
        while let Some((file, undo)) = self.journal.pop() {
            let old_content = match &undo {
                Undo::Restore { kept } => format!(", and its old content is in {}", kept.display()),
                _ => String::new(),
            };
            if let Err(cause) = self.undo(&file, undo) {
                let failure = Error::io("undo the change to", &file.path, cause);
                failures.push(format!("{failure}{old_content}"));
            }
        }
        self.keeps_old_content |= !failures.is_empty();
        failures
    }

    fn take_all(&mut self, steps: &[Step]) -> Result<()> {
        let mut staged = vec![];
        for step in steps {
            staged.push(self.stage(step).map_err(|e| failure(step, e))?);
        }
        for (step, new) in steps.iter().zip(staged) {
            if !self.take(step, new).map_err(|e| failure(step, e))? {
                return Err(changed_meanwhile(step));
            }
        }
        Ok(())
    }

    /// Writes a step's new content, if it has any, and gives its temporary name.
    fn stage(&mut self, Step { file, action }: &Step) -> io::Result<Option<PathBuf>> {
        match action {
            Action::Replace { content, model, executable } => {
                let name = self.staging.name(file, &self.locks)?;
                let old = found(fs::metadata(model))?;
                let mode = if old.is_some() { 0o600 } else { self.locks.mode(0o666) };
                let mut new = platform::create_new(&name, mode)?;
                if let Some(old) = old {
                    platform::copy_access(model, &old, &new)?;
                }
                if *executable {
                    platform::make_executable(&new)?;
                }
                fill(&mut new, content).map(|()| Some(name))
            }
            Action::CreateDirectory(files) => {
                let dir = self.staging.name(file, &self.locks)?;
                platform::make_dir(&dir, self.locks.mode(0o777))?;
                for (name, content) in files {
                    let mode = self.locks.mode(0o666);
                    fill(&mut platform::create_new(&dir.join(name), mode)?, content)?;
                }
                Ok(Some(dir))
            }
            Action::Append(_) | Action::Rename { .. } | Action::Remove => Ok(None),
        }
    }

    /// Takes one step; `false` if someone else has changed its file.
    fn take(&mut self, Step { file, action }: &Step, new: Option<PathBuf>) -> io::Result<bool> {
        let _lock = self.locks.retake(file.directory, file.parent())?;
        match (action, new) {
            (Action::Append(line), _) => self.append(file, line).map(|()| true),
            (Action::Rename { to }, _) => self.rename(file, to),
            (_, Some(new)) if file.seen.is_some() => self.replace(file, new),
            _ if !file.is_as_seen()? => Ok(false),
            (_, Some(new)) => {
                fs::rename(new, &file.path)?;
                self.journal.push((file.clone(), Undo::Remove));
                Ok(true)
            }
            (_, None) => {
                let kept = self.staging.name(file, &self.locks)?;
                fs::rename(&file.path, &kept)?;
                self.journal.push((file.clone(), Undo::Restore { kept }));
                Ok(true)
            }
        }
    }

    fn replace(&mut self, file: &Locked, new: PathBuf) -> io::Result<bool> {
        if !file.is_as_seen()? {
            return Ok(false);
        }
        let kept = if platform::exchange(&new, &file.path)? {
            new
        } else {
            // Where two names cannot be exchanged, the old content is kept as a copy.
            let kept = self.staging.name(file, &self.locks)?;
            fs::copy(&file.path, &kept)?;
            if !file.is_as_seen()? {
                return Ok(false);
            }
            fs::rename(new, &file.path)?;
            self.journal.push((file.clone(), Undo::Restore { kept }));
            return Ok(true);
        };
        // An editor takes no lock, and may have written between the last look and the exchange.
        self.journal.push((file.clone(), Undo::Restore { kept: kept.clone() }));
        Ok(Version::at(&kept)? == file.seen)
    }

    fn rename(&mut self, from: &Locked, to: &Locked) -> io::Result<bool> {
        if to.seen.is_some() {
            return Err(io::ErrorKind::AlreadyExists.into());
        }
        let was_just_replaced = self.journal.iter().any(|(file, _)| file.path == from.path);
        if !(was_just_replaced || from.is_as_seen()?) || !to.is_as_seen()? {
            return Ok(false);
        }
        fs::rename(&from.path, &to.path)?;
        self.staging.follow_rename(&from.path, &to.path);
        self.journal.push((from.clone(), Undo::RenameBack { from: to.path.clone() }));
        Ok(true)
    }

    fn append(&mut self, file: &Locked, line: &[u8]) -> io::Result<()> {
        let mut log = platform::open_to_append(&file.path, self.locks.mode(0o666))?;
        if file.seen.is_none() {
            self.journal.push((file.clone(), Undo::Remove));
        }
        let meta = log.metadata()?;
        if !meta.is_file() {
            return Err(io::Error::other("not a regular file"));
        }
        let length = meta.len();
        if file.seen.is_some() {
            self.journal.push((file.clone(), Undo::Truncate { length }));
        }
        let mut last = [b'\n'];
        if length > 0 {
            platform::read_at(&log, &mut last, length - 1)?;
        }
        // A line that a crash tore is ended, so that it cannot spoil this one.
        let bytes = if last == [b'\n'] { line } else { &[b"\n", line].concat() };
        check_size(length + bytes.len() as u64)?;
        log.write_all(bytes)?;
        log.sync_data()
    }

    fn undo(&mut self, file: &Locked, undo: Undo) -> io::Result<()> {
        let _lock = self.locks.retake(file.directory, file.parent())?;
        match undo {
            Undo::Restore { kept } => fs::rename(kept, &file.path),
            Undo::Remove => staging::remove(&file.path),
            Undo::Truncate { length } => {
                File::options().write(true).open(&file.path)?.set_len(length)
            }
            Undo::RenameBack { from } => {
                fs::rename(&from, &file.path)?;
                self.staging.follow_rename(&from, &file.path);
                Ok(())
            }
        }
    }
}

impl Drop for Committed {
    fn drop(&mut self) {
        self.undo_all();
        if !self.keeps_old_content {
            self.staging.clear();
        }
    }
}

fn fill(file: &mut File, content: &[u8]) -> io::Result<()> {
    check_size(content.len() as u64)?;
    file.write_all(content)?;
    file.sync_all()
}

/// Refuses a file that could not be read back, or that `ulimit -f` forbids.
fn check_size(size: u64) -> io::Result<()> {
    if size > base::MAX_BYTES {
        return Err(io::Error::other(format!("it would be {}", base::too_large())));
    }
    match platform::file_size_limit() {
        Some(limit) if size > limit => Err(io::Error::other(format!(
            "file too large for this process's file size limit of {limit} bytes"
        ))),
        _ => Ok(()),
    }
}
