//! Making typed paths absolute and tidy, and telling git's own from the rest.

use std::path::{Component, Path, PathBuf};

use base::{Error, Result};

use crate::input;

pub const DOT_GIT: &str = ".git";

pub fn working_dir() -> Result<PathBuf> {
    std::env::current_dir().map_err(|e| Error::io("find", Path::new("the working directory"), e))
}

pub fn rooted(path: &Path) -> Result<PathBuf> {
    Ok(if path.is_absolute() { path.to_owned() } else { working_dir()?.join(path) })
}

/// A typed path as it is printed: absolute and tidy.
pub fn absolute(path: &Path) -> Result<PathBuf> {
    without_dots(&rooted(path)?)
}

/// `path` without `.` and `..`. Links stay, but for one that `..` steps out of.
pub fn without_dots(path: &Path) -> Result<PathBuf> {
    let mut tidy = PathBuf::new();
    for part in path.components() {
        if part == Component::ParentDir {
            tidy = input::real_path(&tidy)?.unwrap_or(tidy);
            tidy.pop();
        } else {
            tidy.push(part);
        }
    }
    Ok(tidy)
}

/// Whether `path`, joined to a directory, names something inside it.
pub fn stays_inside(path: &Path) -> bool {
    path.components().all(|part| matches!(part, Component::Normal(_) | Component::CurDir))
}

pub fn is_in_dot_git(path: &Path) -> bool {
    path.iter().any(|part| part.eq_ignore_ascii_case(DOT_GIT))
}

/// Whether `dir` holds a repository's own files, as `.git` does.
pub fn holds_repository(dir: &Path) -> Result<bool> {
    Ok(input::is_file(&dir.join("HEAD"))?
        && (input::is_dir(&dir.join("objects"))? || input::is_file(&dir.join("commondir"))?))
}
