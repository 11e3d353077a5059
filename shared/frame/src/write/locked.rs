//! A path under its lock, and what was there when the lock was taken.

use std::ffi::OsString;
use std::fs::{self, Metadata};
use std::io;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use base::{Error, Result};

use crate::input::found;
use crate::platform::{self, FileId};

/// A file or directory, which need not exist, in a directory whose lock has been taken.
#[derive(Clone)]
pub struct Locked {
    pub(super) path: PathBuf,
    pub(super) directory: FileId,
    /// What was there when the lock was taken, and so before the tool read it.
    pub(super) seen: Option<Version>,
    /// What a replacement would not be able to keep, each as the end of a warning.
    pub(super) losses: Vec<&'static str>,
}

impl Locked {
    pub(super) fn new(path: PathBuf, directory: FileId) -> Result<Self> {
        let failed = |e| Error::io("read", &path, e);
        let meta = found(fs::symlink_metadata(&path)).map_err(failed)?;
        let file = meta.as_ref().filter(|meta| meta.is_file());
        let losses = file.map_or(Ok(vec![]), |meta| losses(&path, meta)).map_err(failed)?;
        Ok(Self { seen: meta.as_ref().map(Version::of), path, directory, losses })
    }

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

    pub(super) fn parent(&self) -> &Path {
        self.path.parent().unwrap_or(&self.path)
    }

    /// Whether the file is as it was when it was locked. A directory need only be the same one,
    /// since our own temporary files change its time.
    pub(super) fn is_as_seen(&self) -> io::Result<bool> {
        Ok(match (Version::at(&self.path)?, self.seen) {
            (Some(now), Some(seen)) if seen.is_dir => now.id == seen.id,
            (now, seen) => now == seen,
        })
    }
}

fn losses(path: &Path, meta: &Metadata) -> io::Result<Vec<&'static str>> {
    let mut losses = vec![];
    if platform::has_other_names(meta) {
        losses.push("was a hard link, and is now a file of its own");
    }
    if !platform::can_keep_owner(meta) {
        losses.push("was another user's, and you are now its owner");
    } else if platform::is_read_only(path, meta)? {
        losses.push("is read-only, and was replaced all the same");
    }
    Ok(losses)
}

/// Enough about a file to tell that someone has changed it.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Version {
    id: FileId,
    is_dir: bool,
    size: u64,
    modified: Option<SystemTime>,
}

impl Version {
    /// `None` only if nothing is there: a look that fails is an error.
    pub fn at(path: &Path) -> io::Result<Option<Self>> {
        Ok(found(fs::symlink_metadata(path))?.as_ref().map(Self::of))
    }

    fn of(meta: &Metadata) -> Self {
        let modified = meta.modified().ok();
        Self { id: FileId::of(meta), is_dir: meta.is_dir(), size: meta.len(), modified }
    }
}
