//! A bundle is the files and settings of one operand. Its receipt tells ours from the user's.
//!
//! | A file that is | Installing | Removing |
//! |---|---|---|
//! | missing | writes it | |
//! | as this release has it | | removes it, if the receipt names it |
//! | as the receipt has it | updates it | removes it |
//! | anything else | refuses | refuses, if the receipt names it |
//!
//! A receipt is committed with the project, so anyone may have written it. It is believed only about
//! paths and settings that the operand itself writes: one that names `src/main.rs` is refused.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use base::{Error, Result};
use frame::input;
use frame::paths::absolute;

use crate::plan::{Direction, Plan};
use crate::receipt::{Receipt, checksum};
use crate::rules;
use crate::settings::{Addition, Settings};

const RECEIPT: &str = "spec-setup.json";
/// How the name of a directory starts that holds only our files.
const OWN_DIR_PREFIX: &str = "spec-tools";

/// Where a bundle goes.
pub struct Place {
    /// The directory that the bundle's paths are relative to, such as the project's root.
    pub base: PathBuf,
    /// The bundle's own directory, such as `.claude/`. It is empty, or ends in a slash.
    pub dir: String,
}

impl Place {
    /// The path from the base to a file of the bundle's own directory.
    pub fn path(&self, name: &str) -> String {
        format!("{}{name}", self.dir)
    }

    pub fn has_receipt(&self) -> Result<bool> {
        input::exists(&self.base.join(self.path(RECEIPT)))
    }
}

pub struct Bundle {
    base: PathBuf,
    pub settings: Option<SettingsFile>,
    receipt: String,
    files: BTreeMap<String, Vec<u8>>,
    /// Patterns for the other files that an earlier run may have written.
    reserved: Vec<String>,
}

pub struct SettingsFile {
    pub path: String,
    pub settings: Settings,
    /// Why an entry is not among the settings.
    pub warnings: Vec<String>,
}

impl Bundle {
    pub fn new(place: &Place) -> Result<Self> {
        Ok(Self {
            base: absolute(&place.base)?,
            settings: None,
            receipt: place.path(RECEIPT),
            files: BTreeMap::new(),
            reserved: vec![],
        })
    }

    pub fn add(&mut self, path: String, content: impl Into<Vec<u8>>) {
        self.files.insert(path, content.into());
    }

    /// Lets a receipt name the files that fit `pattern`, in which one `*` may stand for any text.
    pub fn reserve(&mut self, pattern: String) {
        self.reserved.push(pattern);
    }

    pub fn plan(&self, direction: Direction) -> Result<Plan> {
        let file = self.base.join(&self.receipt);
        let stored = input::try_read(&file)?;
        let parse = |bytes| Receipt::parse(bytes).map_err(|e| e.at(file.display()));
        let old = stored.as_deref().map(parse).transpose()?.unwrap_or_default();
        if let Some(entry) = self.foreign_entry(&old) {
            let why = format!("it names {entry}, which this command never writes");
            return Err(Error::bad(format!("{why}, so nothing is changed"))
                .at(file.display())
                .hint("take that entry out of it"));
        }
        let mut plan = Plan::default();
        let new = match direction {
            Direction::Install => Some(self.install(&old, &mut plan)?),
            Direction::Remove => self.remove(&old, &mut plan).map(|()| None)?,
        };
        if new.as_ref() != Some(&old) {
            let is_first = stored.is_none();
            plan.change(&file, stored, new.as_ref().map(Receipt::to_bytes));
            // If the run is killed, every file of ours must still be named by the receipt on disk.
            if is_first && new.is_some() {
                plan.changes.rotate_right(1);
            }
        }
        let kept = new.unwrap_or_default().directories;
        let unused = old.directories.iter().rev().filter(|dir| !kept.contains(*dir));
        for dir in unused.map(|dir| self.base.join(dir)) {
            plan.dirs_to_remove.extend(input::is_dir(&dir)?.then_some(dir));
        }
        Ok(plan)
    }

    /// The first file, directory or setting of `receipt` that no run of this operand can have added.
    fn foreign_entry(&self, receipt: &Receipt) -> Option<String> {
        let is_own_file = |path: &str| {
            self.files.contains_key(path) || self.reserved.iter().any(|pattern| fits(pattern, path))
        };
        if let Some(path) = receipt.files.keys().find(|path| !is_own_file(path)) {
            return Some(format!("the file {path}"));
        }
        let own_dirs =
            directories_of(self.paths().chain(&self.reserved).chain(receipt.files.keys()));
        if let Some(dir) = receipt.directories.difference(&own_dirs).next() {
            return Some(format!("the directory {dir}"));
        }
        let setting = receipt.settings.iter().find(|addition| !rules::may_add(addition))?;
        Some(format!("the setting {}", setting.at.join(".")))
    }

    fn install(&self, old: &Receipt, plan: &mut Plan) -> Result<Receipt> {
        let mut files = BTreeMap::new();
        for (path, content) in &self.files {
            let found = self.read_if_ours(path, old)?;
            // A copy that was there before us, as from a package, is not ours to remove.
            if found.is_none() || old.files.contains_key(path) {
                files.insert(path.clone(), checksum(content));
            }
            if found.as_deref().is_none_or(|found| checksum(found) != checksum(content)) {
                plan.change(&self.base.join(path), found, Some(content.clone()));
            }
        }
        for path in old.files.keys().filter(|path| !self.files.contains_key(*path)) {
            plan.change(&self.base.join(path), self.read_if_ours(path, old)?, None);
        }
        Ok(Receipt {
            directories: self.own_directories(old)?,
            files,
            settings: self.merge_settings(old, plan)?,
        })
    }

    fn merge_settings(&self, old: &Receipt, plan: &mut Plan) -> Result<Vec<Addition>> {
        let Some(SettingsFile { path, settings, warnings }) = &self.settings else {
            return Ok(vec![]);
        };
        plan.warnings.extend_from_slice(warnings);
        let file = self.base.join(path);
        let found = input::try_read(&file)?;
        let merged =
            settings.merge(found.as_deref(), &old.settings).map_err(|e| e.at(file.display()))?;
        plan.change(&file, found, Some(merged.text));
        plan.warnings.extend(merged.warnings.iter().map(|w| format!("{}: {w}", file.display())));
        Ok(merged.additions)
    }

    fn remove(&self, old: &Receipt, plan: &mut Plan) -> Result<()> {
        for path in old.files.keys() {
            plan.change(&self.base.join(path), self.read_if_ours(path, old)?, None);
        }
        let settings = self.settings.as_ref().filter(|_| !old.settings.is_empty());
        let Some(SettingsFile { path, settings, .. }) = settings else { return Ok(()) };
        let file = self.base.join(path);
        if let Some(found) = input::try_read(&file)? {
            let rest =
                settings.take_back(&found, &old.settings).map_err(|e| e.at(file.display()))?;
            plan.change(&file, Some(found), rest);
        }
        Ok(())
    }

    /// The file's content, if it has any. One that is not as we wrote it, or would, is refused.
    fn read_if_ours(&self, path: &str, receipt: &Receipt) -> Result<Option<Vec<u8>>> {
        let file = self.base.join(path);
        let Some(found) = input::try_read(&file)? else { return Ok(None) };
        let sum = checksum(&found);
        if self.files.get(path).is_some_and(|text| checksum(text) == sum) {
            return Ok(Some(found));
        }
        let reason = match receipt.files.get(path) {
            None => "is not spec-setup's",
            Some(written) if *written != sum => "was edited",
            Some(_) if self.is_behind_link(path)? => "is reached through a link",
            Some(_) => return Ok(Some(found)),
        };
        Err(Error::bad(format!(
            "{} {reason}, so it is kept and nothing is changed",
            file.display()
        ))
        .hint("move it away and run this again"))
    }

    /// Whether the file, or a directory of our own above it, is a link. We make none, and a write
    /// follows it. Links further up, as at `.claude/skills`, are the user's way to share files.
    fn is_behind_link(&self, path: &str) -> Result<bool> {
        let is_own = |dir: &&Path| {
            dir.iter().any(|name| name.as_encoded_bytes().starts_with(OWN_DIR_PREFIX.as_bytes()))
        };
        let own_dirs = Path::new(path).ancestors().skip(1).take_while(is_own);
        for path in own_dirs.chain([Path::new(path)]) {
            if input::own_metadata(&self.base.join(path))?.is_some_and(|meta| meta.is_symlink()) {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// Every file that an install writes.
    fn paths(&self) -> impl Iterator<Item = &String> {
        let settings = self.settings.iter().map(|file| &file.path);
        self.files.keys().chain(settings).chain([&self.receipt])
    }

    /// The directories on the way to our files that an earlier run made, or that this one will.
    fn own_directories(&self, old: &Receipt) -> Result<BTreeSet<String>> {
        let mut own = BTreeSet::new();
        for dir in directories_of(self.paths()) {
            if old.directories.contains(&dir) || !input::exists(&self.base.join(&dir))? {
                own.insert(dir);
            }
        }
        Ok(own)
    }
}

/// The directories on the way to each of `paths`.
fn directories_of<'a>(paths: impl Iterator<Item = &'a String>) -> BTreeSet<String> {
    let dirs = paths.flat_map(|path| Path::new(path).ancestors().skip(1));
    dirs.map(|dir| dir.display().to_string()).collect()
}

fn fits(pattern: &str, path: &str) -> bool {
    match pattern.split_once('*') {
        Some((start, end)) => path.strip_prefix(start).is_some_and(|rest| rest.ends_with(end)),
        None => pattern == path,
    }
}
