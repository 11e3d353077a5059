//! Locking a directory. The kernel holds the lock, so it ends with its process and leaves no file.

use std::fs::{self, File, TryLockError};
use std::io;
use std::os::unix::fs::MetadataExt;
use std::path::Path;
use std::sync::mpsc;
use std::thread;
use std::time::{Duration, Instant};

pub(crate) const PATIENCE: Duration = Duration::from_secs(30);

/// Locks `dir` until the result is dropped. `NotFound` means that it was removed meanwhile.
pub(crate) fn lock(dir: &Path, deadline: Instant) -> io::Result<File> {
    let file = File::open(dir)?;
    let file = match file.try_lock() {
        Ok(()) => file,
        Err(TryLockError::WouldBlock) => wait(file, deadline)?,
        Err(TryLockError::Error(e)) => return Err(e),
    };
    let (held, named) = (file.metadata()?, fs::metadata(dir)?);
    if (held.dev(), held.ino()) != (named.dev(), named.ino()) {
        return Err(io::ErrorKind::NotFound.into());
    }
    Ok(file)
}

/// `File::lock` has no timeout, and polling starves under load, so a thread does the waiting.
fn wait(file: File, deadline: Instant) -> io::Result<File> {
    let (sender, receiver) = mpsc::channel();
    thread::Builder::new().spawn(move || sender.send(file.lock().map(|()| file)))?;
    receiver.recv_timeout(deadline.saturating_duration_since(Instant::now())).map_err(|_| {
        io::Error::other(format!("another process has held it for {} s", PATIENCE.as_secs()))
    })?
}

#[test]
fn a_held_lock_is_waited_for_and_never_stolen() {
    let dir = tempfile::tempdir().unwrap();
    let soon = || Instant::now() + Duration::from_millis(20);
    let held = lock(dir.path(), soon()).unwrap();
    assert!(lock(dir.path(), soon()).unwrap_err().to_string().contains("another process"));
    drop(held);
    lock(dir.path(), Instant::now() + PATIENCE).unwrap();
}
