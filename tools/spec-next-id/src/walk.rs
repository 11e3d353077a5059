//! Listing files at any depth, which the scan for features does not.

use std::path::{Path, PathBuf};

use base::{Error, Result};
use frame::input;

/// The files at any depth below `dir`, in order, less hidden ones and those in linked directories.
/// Adds the errors of the directories that cannot be read to `unreadable`.
pub fn files_below(dir: &Path, unreadable: &mut Vec<Error>) -> Vec<PathBuf> {
    let (mut files, mut pending) = (vec![], vec![dir.to_owned()]);
    while let Some(dir) = pending.pop() {
        let entries = input::entries(&dir).map_err(|error| unreadable.push(error));
        for entry in entries.iter().flatten().filter(|entry| !entry.is_hidden()) {
            if !entry.is_dir {
                files.push(dir.join(&entry.name));
            } else if !entry.is_link {
                pending.push(dir.join(&entry.name));
            }
        }
    }
    files.sort();
    files
}

/// Like [`files_below`], where a directory that cannot be read is an error.
pub fn all_files_below(dir: &Path) -> Result<Vec<PathBuf>> {
    let mut unreadable = vec![];
    let files = files_below(dir, &mut unreadable);
    unreadable.pop().map_or(Ok(files), Err)
}

pub fn name_of(path: &Path) -> String {
    path.file_name().unwrap_or_default().to_string_lossy().into_owned()
}
