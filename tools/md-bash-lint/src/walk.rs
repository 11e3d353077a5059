//! From the paths that were typed to the files to read.

mod excludes;
mod git_config;
mod ignore;

use std::collections::HashSet;
use std::ffi::OsStr;
use std::path::{Path, PathBuf};

use base::word::is_one_of;
use base::{Error, Result};
use frame::input;
use frame::platform::FileId;

use ignore::Ignored;

/// Directories of other people's files, which are skipped even where git would not ignore them.
const SKIPPED: &str = ".git .venv node_modules target";
/// What marks a Python virtual environment, whatever its name.
const VIRTUAL_ENVIRONMENT: &str = "pyvenv.cfg";

#[derive(Default)]
pub struct Found {
    /// Each file once, however many links lead to it.
    pub files: Vec<PathBuf>,
    /// What could not be looked into.
    pub errors: Vec<Error>,
}

/// A typed path is read whatever its name, and even if git ignores it.
pub fn walk(paths: &[PathBuf]) -> Result<Found> {
    let mut walk = Walk::default();
    for path in paths {
        let metadata = input::metadata(path)?.ok_or_else(|| input::missing(path))?;
        let ignored = if metadata.is_dir() { Ignored::above(path) } else { Ok(Ignored::default()) };
        let ignored = walk.or_record_error(ignored).unwrap_or_default();
        walk.pending.push(Pending { path: path.clone(), ignored, is_typed: true });
        while let Some(next) = walk.pending.pop().or_else(|| walk.links.pop()) {
            let visited = walk.visit(next);
            walk.or_record_error(visited);
        }
    }
    Ok(walk.found)
}

struct Pending {
    path: PathBuf,
    ignored: Ignored,
    is_typed: bool,
}

#[derive(Default)]
struct Walk {
    pending: Vec<Pending>,
    /// Links wait until the rest is walked, so that a file goes by its own name where it can.
    links: Vec<Pending>,
    seen: HashSet<FileId>,
    found: Found,
}

impl Walk {
    fn or_record_error<T>(&mut self, result: Result<T>) -> Option<T> {
        result.map_err(|error| self.found.errors.push(error)).ok()
    }

    fn visit(&mut self, Pending { path, mut ignored, is_typed }: Pending) -> Result<()> {
        let Some(metadata) = input::metadata(&path)? else { return Ok(()) };
        if !self.seen.insert(FileId::of(&metadata)) {
            return Ok(());
        }
        if !metadata.is_dir() {
            self.found.files.push(path);
            return Ok(());
        }
        let mut entries = input::entries(&path)?;
        let has = |name: &str| entries.iter().any(|entry| entry.name == name);
        if has(VIRTUAL_ENVIRONMENT) && !is_typed {
            return Ok(());
        }
        if has(".git") && !is_typed {
            // A repository inside another has rules of its own.
            ignored = self.or_record_error(Ignored::above(&path)).unwrap_or(ignored);
        }
        if has(ignore::FILE_NAME) {
            let with_own = ignored.clone().with_file(&path.join(ignore::FILE_NAME));
            ignored = self.or_record_error(with_own).unwrap_or(ignored);
        }
        if is_typed {
            ignored = ignored.unless_everything();
        }
        // The last to be pushed is the first to be visited.
        entries.sort_unstable_by(|a, b| b.name.cmp(&a.name));
        for entry in entries {
            let name = entry.name.as_encoded_bytes();
            let is_wanted =
                if entry.is_dir { !is_one_of(name, SKIPPED) } else { is_prompt(&entry.name) };
            if !is_wanted || ignored.ignores(name, entry.is_dir) {
                continue;
            }
            let ignored = if entry.is_dir { ignored.inside(name) } else { Ignored::default() };
            let next = Pending { path: path.join(&entry.name), ignored, is_typed: false };
            if !entry.is_link {
                self.pending.push(next);
            } else if next.path.exists() {
                self.links.push(next);
            }
        }
        Ok(())
    }
}

/// `a.md` or `CLAUDE.md.template`, but not `a.md.bak`.
fn is_prompt(name: &OsStr) -> bool {
    let name = Path::new(name);
    markdown::is_markdown(name)
        || markdown::without_template_extension(name)
            .is_some_and(|name| markdown::is_markdown(&name))
}
