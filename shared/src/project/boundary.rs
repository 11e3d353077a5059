//! Where a write really lands, and whether it may.

use std::fs;
use std::path::{Component, Path, PathBuf};

use crate::{Error, Result};

/// Who chose a path.
#[derive(Clone, Copy, PartialEq)]
pub enum Origin {
    /// The caller, in an argument or the environment.
    Typed,
    /// A pointer, a record, a setting or a default.
    Derived,
}

#[derive(Clone)]
pub struct Boundary {
    pub(super) root: PathBuf,
    pub(super) allow_outside: bool,
}

/// What was met on the way along a path.
#[derive(Default)]
struct Trail {
    links: u32,
    /// A link inside a project, this or another, pointed out of it.
    led_out: bool,
}

impl Boundary {
    /// The file that writing to `path` would change, which need not exist yet.
    pub fn target(&self, path: &Path, origin: Origin) -> Result<PathBuf> {
        let path = &rooted(path)?;
        let mut trail = Trail::default();
        // The root is known to be free of links, which saves asking about each of its parts.
        let real = match path.strip_prefix(&self.root) {
            Ok(rest) => self.follow(self.root.clone(), rest, &mut trail),
            Err(_) => self.follow(PathBuf::new(), path, &mut trail),
        }?;
        if self.allow_outside
            || contains(&self.root, &real)
            || origin == Origin::Typed && !trail.led_out
        {
            return Ok(real);
        }
        let place = if real.starts_with(&self.root) { "into .git" } else { "outside the project" };
        let landing =
            if real == *path { String::new() } else { format!(", to {}", real.display()) };
        let refusal = format!("writing {} would go {place}{landing}", path.display());
        Err(Error::bad(refusal).hint("pass --allow-outside if that is meant"))
    }

    /// `path` with its links followed, wherever they lead.
    pub fn resolve(&self, path: &Path) -> Result<PathBuf> {
        Self { allow_outside: true, ..self.clone() }.target(path, Origin::Typed)
    }

    fn follow(&self, mut real: PathBuf, rest: &Path, trail: &mut Trail) -> Result<PathBuf> {
        for part in rest.components() {
            match part {
                Component::CurDir => continue,
                Component::ParentDir => _ = real.pop(),
                _ => real.push(part),
            }
            if let Ok(link) = fs::read_link(&real) {
                trail.links += 1;
                if trail.links > 40 {
                    return Err(Error::bad("too many levels of symbolic links").at(real.display()));
                }
                let home = if contains(&self.root, &real) {
                    Some(&*self.root)
                } else {
                    super::root::around(&real)
                };
                let end = self.follow(real.parent().unwrap_or(&real).to_owned(), &link, trail)?;
                trail.led_out |= home.is_some_and(|root| !contains(root, &end));
                real = end;
            }
        }
        Ok(real)
    }
}

pub(super) fn working_dir() -> Result<PathBuf> {
    std::env::current_dir().map_err(|e| Error::io("find", Path::new("the working directory"), e))
}

fn rooted(path: &Path) -> Result<PathBuf> {
    Ok(if path.is_absolute() { path.to_owned() } else { working_dir()?.join(path) })
}

/// A typed path as it is printed: absolute and tidy.
pub fn absolute(path: &Path) -> Result<PathBuf> {
    Ok(tidy(&rooted(path)?))
}

/// `path` without `.` and `..`. Links stay, but for one that `..` steps out of.
pub(super) fn tidy(path: &Path) -> PathBuf {
    let mut tidy = PathBuf::new();
    for part in path.components() {
        if part == Component::ParentDir {
            tidy = fs::canonicalize(&tidy).unwrap_or(tidy);
            tidy.pop();
        } else {
            tidy.push(part);
        }
    }
    tidy
}

pub(super) fn is_in_git(path: &Path) -> bool {
    path.iter().any(|part| part.eq_ignore_ascii_case(".git"))
}

fn contains(root: &Path, real: &Path) -> bool {
    real.strip_prefix(root).is_ok_and(|rest| !is_in_git(rest))
}
