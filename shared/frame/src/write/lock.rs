//! Locking directories. The kernel holds a lock, so it ends with its process and leaves no file.
//! A file could not carry the lock, because the rename that replaces it would drop it.

use std::collections::{BTreeMap, BTreeSet};
use std::fs::{self, File, TryLockError};
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};
use std::sync::mpsc;
use std::thread;
use std::time::{Duration, Instant};

use base::{Error, Result};

use crate::input::found;
use crate::platform::{self, FileId};

const PATIENCE: Duration = Duration::from_secs(30);
/// Open files that are left for reading and writing, however many locks there are.
const SPARE_FILES: u64 = 16;

#[derive(Default)]
pub(super) struct Locks {
    /// Whether new files and directories are for their owner alone.
    pub private: bool,
    /// `None` stands for a lock that was let go because the process may open no more files. It is
    /// taken again for each step there, and the step first checks that its file has not changed.
    held: BTreeMap<FileId, Option<File>>,
    most_held: Option<u64>,
    /// The directories that were made in order to be locked, each after its parent.
    made: Vec<PathBuf>,
}

impl Locks {
    /// Locks each of `dirs`, and `shared`, once and in sorted order. Identifies each of `dirs`.
    pub fn take(&mut self, dirs: &[PathBuf], shared: Option<&Path>) -> Result<Vec<FileId>> {
        let sorted: BTreeSet<&Path> = dirs.iter().map(PathBuf::as_path).chain(shared).collect();
        let deadline = Instant::now() + PATIENCE;
        let mut ids = BTreeMap::new();
        for dir in sorted {
            let may_make = Some(dir) != shared;
            let mut tries = 0..100;
            let id = loop {
                match self.take_one(dir, may_make, deadline) {
                    Ok(id) => break id,
                    // The last holder removed the directory: make it again.
                    Err(e) if e.kind() == ErrorKind::NotFound && tries.next().is_some() => {}
                    Err(e) if may_make => return Err(Error::io("write in", dir, e)),
                    Err(e) => return Err(Error::io("lock", dir, e)),
                }
            };
            ids.insert(dir, id);
        }
        Ok(dirs.iter().map(|dir| ids[dir.as_path()]).collect())
    }

    fn take_one(&mut self, dir: &Path, may_make: bool, deadline: Instant) -> io::Result<FileId> {
        if may_make {
            self.make_dir(dir)?;
        }
        let file = File::open(dir)?;
        let id = FileId::of(&file.metadata()?);
        // A directory may have two names, and a second lock on it would wait for the first.
        if !self.held.contains_key(&id) {
            let file = lock(file, deadline)?;
            if FileId::of(&fs::metadata(dir)?) != id {
                return Err(ErrorKind::NotFound.into());
            }
            let keep = self.may_hold_another();
            self.held.insert(id, keep.then_some(file));
        }
        Ok(id)
    }

    fn may_hold_another(&mut self) -> bool {
        let count = self.held.len() as u64;
        // Under the lowest limits there is still room for the few locks that most commands take.
        count < 4
            || count + SPARE_FILES < *self.most_held.get_or_insert_with(platform::most_open_files)
    }

    pub fn is_held(&self, id: FileId) -> bool {
        self.held.get(&id).is_some_and(Option::is_some)
    }

    /// Holds the lock of `dir` until the result is dropped, if it had to be let go.
    pub fn retake(&self, id: FileId, dir: &Path) -> io::Result<Option<File>> {
        if self.is_held(id) {
            return Ok(None);
        }
        lock(File::open(dir)?, Instant::now() + PATIENCE).map(Some)
    }

    /// `open`, or its owner's part for private files.
    pub fn mode(&self, open: u32) -> u32 {
        if self.private { open & 0o700 } else { open }
    }

    fn make_dir(&mut self, dir: &Path) -> io::Result<()> {
        match found(fs::metadata(dir))? {
            Some(meta) if meta.is_dir() => return Ok(()),
            Some(_) => return Err(ErrorKind::NotADirectory.into()),
            None => dir.parent().map_or(Ok(()), |parent| self.make_dir(parent))?,
        }
        match platform::make_dir(dir, self.mode(0o777)) {
            Ok(()) => self.made.push(dir.to_owned()),
            Err(e) if e.kind() == ErrorKind::AlreadyExists => {}
            Err(e) => return Err(e),
        }
        Ok(())
    }
}

impl Drop for Locks {
    fn drop(&mut self) {
        for dir in self.made.iter().rev() {
            // This fails, rightly, if we or another process have put something there.
            let _ = fs::remove_dir(dir);
        }
    }
}

fn lock(file: File, deadline: Instant) -> io::Result<File> {
    match file.try_lock() {
        Ok(()) => Ok(file),
        Err(TryLockError::WouldBlock) => wait(file, deadline),
        Err(TryLockError::Error(e)) => Err(e),
    }
}

/// `File::lock` has no timeout, and polling starves under load, so a thread does the waiting.
fn wait(file: File, deadline: Instant) -> io::Result<File> {
    let (sender, receiver) = mpsc::channel();
    thread::Builder::new().spawn(move || sender.send(file.lock().map(|()| file)))?;
    receiver.recv_timeout(deadline.saturating_duration_since(Instant::now())).map_err(|_| {
        io::Error::other(format!("another process has held it for {} s", PATIENCE.as_secs()))
    })?
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_held_lock_is_waited_for_and_never_stolen() {
        let dir = tempfile::tempdir().unwrap();
        let open = || File::open(dir.path()).unwrap();
        let soon = || Instant::now() + Duration::from_millis(20);
        let held = lock(open(), soon()).unwrap();
        assert!(lock(open(), soon()).unwrap_err().to_string().contains("another process"));
        drop(held);
        lock(open(), Instant::now() + PATIENCE).unwrap();
    }

    #[test]
    fn two_names_of_a_directory_share_one_lock() {
        let dir = tempfile::tempdir().unwrap();
        fs::create_dir(dir.path().join("a")).unwrap();
        let names = [dir.path().to_owned(), dir.path().join("a/..")];
        let ids = Locks::default().take(&names, None).unwrap();
        assert_eq!(ids[0], ids[1]);
    }
}
