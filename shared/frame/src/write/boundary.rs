//! Where a write really lands, and whether it may.
//!
//! In a project at `/src/app` whose `notes.md` is a link to `/etc/motd`:
//!
//! ```text
//! /src/app/specs/a.md   allowed
//! /tmp/out.md           allowed if the caller typed it, refused if a pointer or record named it
//! notes.md              refused either way: the project's own link leads out
//! ```

use std::path::{Component, Path, PathBuf};

use base::{Error, Result};

use crate::{input, paths};

const MAX_LINKS: u32 = 40;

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
    root: PathBuf,
    allow_outside: bool,
    root_around: RootAround,
}

/// Finds the root of whatever project a path is in.
type RootAround = fn(&Path) -> Result<Option<&Path>>;

/// A path that may be written. Only a [`Boundary`] makes one.
#[derive(Clone)]
pub struct Target {
    real: PathBuf,
    named: PathBuf,
    origin: Origin,
    boundary: Boundary,
    /// For an entry of the directory `named`, its name, which is not followed if it is a link.
    entry: Option<PathBuf>,
}

impl Target {
    /// The real path, which need not exist yet.
    pub fn path(&self) -> &Path {
        &self.real
    }

    /// The real path, if the links on the way still lead where they did.
    pub(super) fn confirm(self) -> Result<PathBuf> {
        let mut now = self.boundary.check(&self.named, self.origin)?;
        now.extend(&self.entry);
        if now != self.real {
            return Err(Error::changed(format!("{} keeps moving", self.named.display())));
        }
        Ok(now)
    }
}

/// What was met on the way along a path.
#[derive(Default)]
struct Trail {
    links: u32,
    /// A link inside a project, this or another, pointed out of it.
    led_out: bool,
}

impl Boundary {
    /// A boundary around `root`, which must be free of links.
    pub fn new(root: &Path, allow_outside: bool, root_around: RootAround) -> Self {
        Self { root: root.to_owned(), allow_outside, root_around }
    }

    /// The file that writing to `path` would change.
    pub fn target(&self, path: &Path, origin: Origin) -> Result<Target> {
        let named = paths::rooted(path)?;
        let real = self.check(&named, origin)?;
        Ok(Target { real, named, origin, boundary: self.clone(), entry: None })
    }

    /// `path` itself, even if it is a link: for making, renaming or removing that name.
    pub fn entry(&self, path: &Path, origin: Origin) -> Result<Target> {
        let path = paths::rooted(path)?;
        let (Some(dir), Some(name)) = (path.parent(), path.file_name()) else {
            return Err(Error::bad(format!("{} does not end in a name", path.display())));
        };
        let dir = self.target(dir, origin)?;
        Ok(Target { real: dir.real.join(name), entry: Some(name.into()), ..dir })
    }

    /// `path` with its links followed, wherever they lead. This is for reading.
    pub fn resolve(&self, path: &Path) -> Result<PathBuf> {
        self.follow(PathBuf::new(), &paths::rooted(path)?, &mut Trail::default())
    }

    fn check(&self, path: &Path, origin: Origin) -> Result<PathBuf> {
        let mut trail = Trail::default();
        let real = self.follow(PathBuf::new(), path, &mut trail)?;
        let is_as_typed = origin == Origin::Typed && !trail.led_out;
        if self.allow_outside || is_as_typed || contains(&self.root, &real)? {
            return Ok(real);
        }
        let place = if real.starts_with(&self.root) { "into .git" } else { "outside the project" };
        let landing = if real == path { String::new() } else { format!(", to {}", real.display()) };
        let refusal = format!("writing {} would go {place}{landing}", path.display());
        Err(Error::bad(refusal).hint("pass --allow-outside if that is meant"))
    }

    fn follow(&self, mut real: PathBuf, rest: &Path, trail: &mut Trail) -> Result<PathBuf> {
        for part in rest.components() {
            match part {
                Component::CurDir => continue,
                Component::ParentDir => _ = real.pop(),
                _ => real.push(part),
            }
            if let Some(link) = input::link(&real)? {
                trail.links += 1;
                if trail.links > MAX_LINKS {
                    return Err(Error::bad("too many levels of symbolic links").at(real.display()));
                }
                let home = if contains(&self.root, &real)? {
                    Some(&*self.root)
                } else {
                    (self.root_around)(&real)?
                };
                let end = self.follow(real.parent().unwrap_or(&real).to_owned(), &link, trail)?;
                if let Some(root) = home {
                    trail.led_out |= !contains(root, &end)?;
                }
                real = end;
            }
        }
        Ok(real)
    }
}

/// Whether `real` is among the project's own files, which git's are not, whatever they are called.
fn contains(root: &Path, real: &Path) -> Result<bool> {
    if !real.strip_prefix(root).is_ok_and(|rest| !paths::is_in_dot_git(rest)) {
        return Ok(false);
    }
    for dir in real.ancestors().take_while(|dir| *dir != root) {
        if paths::holds_repository(dir)? {
            return Ok(false);
        }
    }
    Ok(true)
}
