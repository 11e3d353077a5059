//! A bundle is the files and settings of one operand. Its receipt tells ours from the user's.
//!
//! | A file that is | Installing | Removing |
//! |---|---|---|
//! | missing | writes it | |
//! | as this release has it | | removes it, if the receipt names it |
//! | as the receipt has it | updates it | removes it |
//! | anything else | refuses | refuses, if the receipt names it |

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use shared::project::absolute;
use shared::{Error, Result, input};

use crate::plan::{Direction, Plan};
use crate::receipt::{Receipt, checksum};
use crate::settings::{Addition, Settings};

const RECEIPT: &str = "spec-setup.json";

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

    pub fn has_receipt(&self) -> bool {
        self.base.join(self.path(RECEIPT)).exists()
    }
}

pub struct Bundle {
    base: PathBuf,
    pub settings: Option<SettingsFile>,
    receipt: String,
    files: BTreeMap<String, Vec<u8>>,
}

pub struct SettingsFile {
    pub path: String,
    pub settings: Settings,
}

impl Bundle {
    pub fn new(place: &Place) -> Result<Self> {
        let receipt = place.path(RECEIPT);
        Ok(Self { base: absolute(&place.base)?, settings: None, receipt, files: BTreeMap::new() })
    }

    pub fn add(&mut self, path: String, content: impl Into<Vec<u8>>) {
        self.files.insert(path, content.into());
    }

    pub fn plan(&self, direction: Direction) -> Result<Plan> {
        let file = self.base.join(&self.receipt);
        let stored = input::try_read(&file)?;
        let parse = |bytes| Receipt::parse(bytes).map_err(|e| e.at(file.display()));
        let old = stored.as_deref().map(parse).transpose()?.unwrap_or_default();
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
        let spent = old.directories.iter().rev().filter(|dir| !kept.contains(*dir));
        plan.spent_dirs = spent.map(|dir| self.base.join(dir)).filter(|dir| dir.is_dir()).collect();
        Ok(plan)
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
            directories: self.own_directories(old),
            files,
            settings: self.merge_settings(old, plan)?,
        })
    }

    fn merge_settings(&self, old: &Receipt, plan: &mut Plan) -> Result<Vec<Addition>> {
        let Some(SettingsFile { path, settings }) = &self.settings else { return Ok(vec![]) };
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
        let Some(SettingsFile { path, settings }) = settings else { return Ok(()) };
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
        let written = receipt.files.get(path);
        if written == Some(&sum) || self.files.get(path).is_some_and(|text| checksum(text) == sum) {
            return Ok(Some(found));
        }
        let reason = if written.is_some() { "was edited" } else { "is not spec-setup's" };
        Err(Error::bad(format!(
            "{} {reason}, so it is kept and nothing is changed",
            file.display()
        ))
        .hint("move it away and run this again"))
    }

    /// The directories on the way to our files that an earlier run made, or that this one will.
    fn own_directories(&self, old: &Receipt) -> BTreeSet<String> {
        let settings = self.settings.iter().map(|file| &file.path);
        let paths = self.files.keys().chain(settings).chain([&self.receipt]);
        let dirs = paths.flat_map(|path| Path::new(path).ancestors().skip(1));
        dirs.map(|dir| dir.display().to_string())
            .filter(|dir| old.directories.contains(dir) || !self.base.join(dir).exists())
            .collect()
    }
}
