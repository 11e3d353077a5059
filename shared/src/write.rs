//! The only code that changes files. A tool locks, reads, and lists its changes; `commit` makes them.

use std::fs::{self, DirBuilder, File, OpenOptions, Permissions};
use std::io::{self, ErrorKind, Write};
use std::os::unix::fs::{
    DirBuilderExt, FileExt, MetadataExt, OpenOptionsExt, PermissionsExt, fchown,
};
use std::path::{Path, PathBuf};
use std::time::Instant;

use tempfile::TempPath;

use crate::{Error, Result, input, lock};

const TEMPORARY: &str = ".spec-tools-tmp";

/// Changes to make, and the locks that keep what they were computed from current.
///
/// Paths must be free of links: see `Boundary::target`. Dropped without a commit, this leaves
/// nothing behind.
#[derive(Default)]
pub struct Changes {
    /// Whether new files and directories are for their owner alone.
    pub private: bool,
    locks: Vec<(PathBuf, File)>,
    made: Vec<PathBuf>,
    appends: Vec<(PathBuf, Vec<u8>)>,
    removals: Vec<PathBuf>,
    replacements: Vec<(PathBuf, Vec<u8>)>,
}

impl Changes {
    /// Locks each directory once, making it if need be. Sorted order rules out deadlock.
    pub fn lock<'a>(&mut self, dirs: impl IntoIterator<Item = &'a Path>) -> Result<()> {
        let mut dirs: Vec<_> = dirs.into_iter().collect();
        dirs.sort();
        let deadline = Instant::now() + lock::PATIENCE;
        for dir in dirs {
            let mut tries = 0..100;
            while !self.locks.iter().any(|(held, _)| held == dir) {
                match self.make_dir(dir).and_then(|()| lock::lock(dir, deadline)) {
                    Ok(file) => self.locks.push((dir.to_owned(), file)),
                    // The last holder removed the directory: make it again.
                    Err(e) if e.kind() == ErrorKind::NotFound && tries.next().is_some() => {}
                    Err(e) => return Err(Error::io("write in", dir, e)),
                }
            }
        }
        Ok(())
    }

    /// Locks the directory of each file.
    pub fn lock_files<'a>(&mut self, files: impl IntoIterator<Item = &'a Path>) -> Result<()> {
        self.lock(files.into_iter().filter_map(Path::parent))
    }

    fn make_dir(&mut self, dir: &Path) -> io::Result<()> {
        match fs::metadata(dir) {
            Ok(meta) if meta.is_dir() => return Ok(()),
            Ok(_) => return Err(ErrorKind::NotADirectory.into()),
            Err(_) => dir.parent().map_or(Ok(()), |parent| self.make_dir(parent))?,
        }
        match DirBuilder::new().mode(self.mode(0o777)).create(dir) {
            Ok(()) => self.made.push(dir.to_owned()),
            Err(e) if e.kind() == ErrorKind::AlreadyExists => {}
            Err(e) => return Err(e),
        }
        Ok(())
    }

    fn mode(&self, open: u32) -> u32 {
        if self.private { open & 0o700 } else { open }
    }

    /// Replaces or creates a file in a locked directory.
    pub fn replace(&mut self, path: PathBuf, content: Vec<u8>) {
        self.replacements.push((path, content));
    }

    /// Adds a line to a file in a locked directory, at a cost that does not depend on its length.
    pub fn append(&mut self, path: PathBuf, line: Vec<u8>) {
        self.appends.push((path, line));
    }

    /// Removes a file, or a directory and all in it, without following links.
    pub fn remove(&mut self, path: PathBuf) {
        self.removals.push(path);
    }

    /// Whether `name` is what a killed writer may leave, until the next write in that directory.
    pub fn is_temporary(name: &std::ffi::OsStr) -> bool {
        name.as_encoded_bytes().starts_with(TEMPORARY.as_bytes())
    }

    pub(crate) fn is_pending(&self) -> bool {
        self.made.len() + self.appends.len() + self.removals.len() + self.replacements.len() > 0
    }

    /// Writes all the new content first, so that a full disk fails before any file has changed.
    pub(crate) fn commit(mut self) -> Result<()> {
        let writing = |path: &Path, e| Error::io("write", path, e);
        let mut staged = vec![];
        for (i, (path, content)) in self.replacements.iter().enumerate() {
            staged.push((self.stage(i, path, content).map_err(|e| writing(path, e))?, path));
        }
        for (path, line) in &self.appends {
            self.add_line(path, line).map_err(|e| writing(path, e))?;
        }
        for path in &self.removals {
            remove(path).map_err(|e| Error::io("remove", path, e))?;
        }
        for (temporary, path) in staged {
            temporary.persist(path).map_err(|e| writing(path, e.error))?;
        }
        self.made.clear();
        Ok(())
    }

    fn stage(&self, index: usize, path: &Path, content: &[u8]) -> io::Result<TempPath> {
        check_size(content.len() as u64)?;
        // Under the lock a fixed name is safe, and it keeps killed writers from piling up litter.
        let name = format!("{TEMPORARY}{index}");
        let dir = path.parent().unwrap_or(path);
        let old = fs::metadata(path).ok();
        let mode = old.as_ref().map_or(self.mode(0o666), |_| 0o600);
        let mut builder = tempfile::Builder::new();
        builder.prefix(&name).rand_bytes(0).permissions(Permissions::from_mode(mode));
        remove(&dir.join(&name))?;
        // tempfile adds the temporary name to its errors, where it would only confuse.
        let (mut file, temporary) = builder.tempfile_in(dir).map_err(|e| e.kind())?.into_parts();
        if let Some(old) = old {
            // Only root may give a file away; anyone else keeps at least the group, if in it.
            let _ = fchown(&file, Some(old.uid()), Some(old.gid()))
                .or_else(|_| fchown(&file, None, Some(old.gid())));
            file.set_permissions(old.permissions())?;
        }
        file.write_all(content)?;
        file.sync_all()?;
        Ok(temporary)
    }

    fn add_line(&self, path: &Path, line: &[u8]) -> io::Result<()> {
        let mut file = OpenOptions::new()
            .read(true)
            .append(true)
            .create(true)
            .mode(self.mode(0o666))
            .open(path)?;
        let meta = file.metadata()?;
        if !meta.is_file() {
            return Err(io::Error::other("not a regular file"));
        }
        let mut last = [b'\n'];
        if meta.len() > 0 {
            file.read_exact_at(&mut last, meta.len() - 1)?;
        }
        // A line that a crash tore is ended, so that it cannot spoil this one.
        let bytes = if last == [b'\n'] { line } else { &[b"\n", line].concat() };
        check_size(meta.len() + bytes.len() as u64)?;
        file.write_all(bytes).and_then(|()| file.sync_data()).inspect_err(|_| {
            let _ = file.set_len(meta.len());
        })
    }
}

impl Drop for Changes {
    fn drop(&mut self) {
        for dir in self.made.iter().rev() {
            // This fails, rightly, if another process has put something there.
            let _ = fs::remove_dir(dir);
        }
    }
}

fn remove(path: &Path) -> io::Result<()> {
    match fs::symlink_metadata(path) {
        Ok(meta) if meta.is_dir() => fs::remove_dir_all(path),
        Ok(_) => fs::remove_file(path),
        Err(e) if e.kind() == ErrorKind::NotFound => Ok(()),
        Err(e) => Err(e),
    }
}

/// Refuses a file that could not be read back, or that `ulimit -f` forbids.
fn check_size(size: u64) -> io::Result<()> {
    if size > input::MAX_BYTES {
        return Err(io::Error::other(format!("it would be {}", input::too_large())));
    }
    // Passing the process's limit raises SIGXFSZ, which safe Rust cannot catch. Linux says in
    // advance; elsewhere the signal ends the process, with the old content in place.
    let limits = fs::read_to_string("/proc/self/limits").unwrap_or_default();
    let soft =
        limits.split_once("Max file size").and_then(|(_, rest)| rest.split_whitespace().next());
    match soft.and_then(|limit| limit.parse::<u64>().ok()) {
        Some(limit) if size > limit => Err(io::Error::other(format!(
            "file too large for this process's file size limit of {limit} bytes"
        ))),
        _ => Ok(()),
    }
}
