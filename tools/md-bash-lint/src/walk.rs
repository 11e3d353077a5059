//! From the paths that were typed to the files to read.
//!
//! In a repository git lists the files, and so leaves out what it ignores and what lies in another
//! repository or worktree. Anywhere else, the directories are walked.

use std::collections::HashSet;
use std::ffi::OsStr;
use std::path::{Path, PathBuf};

use base::word::is_one_of;
use base::{Error, Result};
use bstr::ByteSlice;
use frame::input;
use frame::paths::{self, DOT_GIT};
use frame::platform::{FileId, path_from_bytes};
use project::WorkTree;
use project::git::{self, Git};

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
        if !input::exists(path)? {
            return Err(input::missing(path));
        }
        walk.pending.push((path.clone(), Reached::Typed));
        while let Some((path, reached)) = walk.pending.pop().or_else(|| walk.links.pop()) {
            if let Err(error) = walk.visit(path, reached) {
                walk.found.errors.push(error);
            }
        }
    }
    Ok(walk.found)
}

/// How the walk came to a path.
#[derive(Clone, Copy, PartialEq)]
enum Reached {
    Typed,
    Found,
    /// From a typed directory that git ignores.
    InIgnored,
}

#[derive(Default)]
struct Walk {
    /// The last is the first to be visited.
    pending: Vec<(PathBuf, Reached)>,
    /// Links wait until the rest is walked, so that a file goes by its own name where it can.
    links: Vec<(PathBuf, Reached)>,
    seen: HashSet<FileId>,
    found: Found,
}

impl Walk {
    fn visit(&mut self, path: PathBuf, reached: Reached) -> Result<()> {
        let Some(metadata) = input::metadata(&path)? else { return Ok(()) };
        if !self.seen.insert(FileId::of(&metadata)) {
            return Ok(());
        }
        if !metadata.is_dir() {
            self.found.files.push(path);
            return Ok(());
        }
        if reached != Reached::Typed && input::exists(&path.join(VIRTUAL_ENVIRONMENT))? {
            return Ok(());
        }
        let real = input::real_path(&path)?.ok_or_else(|| input::missing(&path))?;
        let Some(tree) = repository_around(&real)? else {
            return self.read_directory(&path, Reached::Found);
        };
        let is_top = tree.top == real;
        if reached == Reached::InIgnored {
            return if is_top { Ok(()) } else { self.read_directory(&path, reached) };
        }
        let names = self.listed_by_git(&path)?;
        // Someone who types an ignored directory, such as `.claude`, wants it read.
        let has_prompts = names.iter().any(|name| is_prompt(name.as_os_str()));
        if reached == Reached::Typed && !is_top && !has_prompts && ignores_all(&path)? {
            return self.read_directory(&path, Reached::InIgnored);
        }
        names.iter().rev().try_for_each(|name| self.add_listed(&path, name))
    }

    fn read_directory(&mut self, dir: &Path, reached: Reached) -> Result<()> {
        let mut entries = input::entries(dir)?;
        entries.sort_unstable_by(|a, b| b.name.cmp(&a.name));
        for entry in entries {
            let path = dir.join(&entry.name);
            if entry.is_link {
                self.add_link(path)?;
            } else if is_wanted(&entry.name, entry.is_dir) {
                self.pending.push((path, reached));
            }
        }
        Ok(())
    }

    /// Takes the entry `name` of git's list for `dir`, if it is wanted.
    fn add_listed(&mut self, dir: &Path, name: &Path) -> Result<()> {
        let path = dir.join(name);
        if name.parent().is_some_and(|parents| parents.iter().any(is_skipped)) {
            return Ok(());
        }
        // The list also has files that were deleted, and the directories of other repositories.
        let Some(metadata) = input::own_metadata(&path)? else { return Ok(()) };
        if !(metadata.is_symlink() || metadata.is_file() && is_prompt(name.as_os_str())) {
            return Ok(());
        }
        for parent in path.ancestors().skip(1).take(name.iter().count() - 1) {
            if input::exists(&parent.join(VIRTUAL_ENVIRONMENT))? {
                return Ok(());
            }
        }
        if metadata.is_symlink() {
            return self.add_link(path);
        }
        self.pending.push((path, Reached::Found));
        Ok(())
    }

    fn add_link(&mut self, link: PathBuf) -> Result<()> {
        let name = link.file_name().unwrap_or_default();
        let leads_on =
            input::target_of_link(&link)?.is_some_and(|target| is_wanted(name, target.is_dir()));
        self.links.extend(leads_on.then_some((link, Reached::Found)));
        Ok(())
    }

    /// The paths below `dir`, sorted, that no ignore rule names, be they tracked or not.
    fn listed_by_git(&mut self, dir: &Path) -> Result<Vec<PathBuf>> {
        let run = |which| {
            Git::at(dir).run(&["ls-files", "-z", "--exclude-standard", "--cached", which], b"")
        };
        let listed = |output| git::succeeded(output, "ls-files").map_err(|e| e.at(dir.display()));
        let (ignored, all) = (listed(run("--ignored")?)?, run("--others")?);
        // git only warns of a directory or an ignore file that it cannot read. It names those of
        // the repository by a relative path in quotes.
        let warnings = all.stderr.lines().map(ByteSlice::to_str_lossy);
        let unread = warnings.filter(|line| line.contains('\'') && !line.contains("'/"));
        let errors = unread.map(|line| Error::bad(line).at("git").at(dir.display()));
        self.found.errors.extend(errors);
        let all = listed(all)?;
        let ignored: HashSet<_> = ignored.split_str("\0").collect();
        let names = all.split_str("\0").filter(|name| !name.is_empty() && !ignored.contains(name));
        let mut names: Vec<_> = names.map(|name| path_from_bytes(name).to_owned()).collect();
        names.sort_unstable();
        Ok(names)
    }
}

/// An empty `.git`, which some sandboxes make, marks a work tree to us but not to git.
fn repository_around(dir: &Path) -> Result<Option<WorkTree>> {
    let Some(tree) = WorkTree::find(dir)? else { return Ok(None) };
    let dot_git = tree.top.join(DOT_GIT);
    Ok((input::is_file(&dot_git)? || paths::holds_repository(&dot_git)?).then_some(tree))
}

/// Whether git ignores a file in `dir` whatever its name, as it does after `dir/` or `dir/*`.
fn ignores_all(dir: &Path) -> Result<bool> {
    let output = Git::at(dir).run(&["check-ignore", "--quiet", "--no-index", "\u{1}"], b"")?;
    if output.status.code() == Some(1) {
        return Ok(false);
    }
    git::succeeded(output, "check-ignore").map(|_| true)
}

fn is_wanted(name: &OsStr, is_dir: bool) -> bool {
    if is_dir { !is_skipped(name) } else { is_prompt(name) }
}

fn is_skipped(name: &OsStr) -> bool {
    is_one_of(name.as_encoded_bytes(), SKIPPED)
}

/// `a.md` or `CLAUDE.md.template`, but not `a.md.bak`.
fn is_prompt(name: &OsStr) -> bool {
    let name = Path::new(name);
    markdown::is_markdown(name)
        || markdown::without_template_extension(name)
            .is_some_and(|name| markdown::is_markdown(&name))
}
