//! The files that mark a directory as the root of a project.

use std::fs::{self, Metadata};
use std::io::ErrorKind::{NotADirectory, NotFound, PermissionDenied};
use std::path::Path;

use base::{Error, Result};
use frame::input;
use frame::paths::DOT_GIT;

use crate::layout::spec_kit;

/// Jujutsu's directory, which need not have git's beside it.
const DOT_JJ: &str = ".jj";

pub const USUAL_MARKERS: [&str; 3] = [spec_kit::DIR, DOT_GIT, DOT_JJ];

/// The first of `markers` that `dir` holds.
pub(super) fn marker_in<'m>(dir: &Path, markers: &[&'m str]) -> Result<Option<&'m str>> {
    for &marker in markers {
        let is_there = match marker {
            DOT_GIT => dot_git_in(dir)?.is_some(),
            spec_kit::DIR | DOT_JJ => input::is_dir(&dir.join(marker))?,
            _ => input::metadata(&dir.join(marker))?.is_some(),
        };
        if is_there {
            return Ok(Some(marker));
        }
    }
    Ok(None)
}

/// The `.git` in `dir`, if it counts. A sandbox may put an empty one in any directory that it
/// guards, so an empty one counts only where there is no real repository above it.
pub(super) fn dot_git_in(dir: &Path) -> Result<Option<Metadata>> {
    let Some(meta) = input::metadata(&dir.join(DOT_GIT))? else { return Ok(None) };
    if !is_real(dir, &meta)? {
        for above in dir.ancestors().skip(1) {
            let has_git = match input::metadata(&above.join(DOT_GIT))? {
                Some(meta) => is_real(above, &meta)?,
                None => false,
            };
            if (has_git || input::is_dir(&above.join(DOT_JJ))?) && !is_home(above)? {
                return Ok(None);
            }
        }
    }
    Ok(Some(meta))
}

/// Whether `dot_git`, the `.git` in `dir`, holds a repository or can name one.
fn is_real(dir: &Path, dot_git: &Metadata) -> Result<bool> {
    if dot_git.is_dir() {
        input::is_file(&dir.join(DOT_GIT).join("HEAD"))
    } else {
        Ok(dot_git.len() > 0)
    }
}

/// The marker by which releases up to 1.1.0 took `dir` for a root: any `.git`, and no `.jj`.
pub(super) fn former_marker_in(dir: &Path) -> Result<Option<&'static str>> {
    if input::is_dir(&dir.join(spec_kit::DIR))? {
        return Ok(Some(spec_kit::DIR));
    }
    Ok(input::metadata(&dir.join(DOT_GIT))?.map(|_| DOT_GIT))
}

/// The root of the project that `path` is in, wherever the command was started.
pub(super) fn root_around(path: &Path) -> Result<Option<&Path>> {
    for dir in path.ancestors().skip(1) {
        if marker_in(dir, &USUAL_MARKERS)?.is_some() && !is_home(dir)? {
            return Ok(Some(dir));
        }
    }
    Ok(None)
}

/// Tools and dotfile repositories leave markers in `$HOME`, which is still no project.
pub(super) fn is_home(dir: &Path) -> Result<bool> {
    // Another user's home, as under sudo, may be closed to us, and then is not `dir`.
    let Some(home) = input::env("HOME") else { return Ok(false) };
    match fs::canonicalize(&home) {
        Ok(home) => Ok(home == dir),
        Err(e) if matches!(e.kind(), NotFound | NotADirectory | PermissionDenied) => Ok(false),
        Err(e) => Err(Error::io("read", home.as_ref(), e)),
    }
}
