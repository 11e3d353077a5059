//! The pointer: a small file that remembers the current feature of one checkout.
//!
//! ```text
//! {"feature_directory":"specs/003-maps"}
//! ```

use std::path::{Path, PathBuf};

use base::{Error, Record, Result, encoding, json, record};
use frame::{Changes, IGNORE_FILE, Locked, Origin, Target, input, paths};
use serde_json::Value;

use crate::layout::{LOCAL_DIR, POINTER_FILE, POINTER_KEY};
use crate::{Project, hide_from_git};

/// The files that moving the pointer may write, once they are locked.
pub struct LockedPointer {
    file: Locked,
    ignore_file: Locked,
}

impl LockedPointer {
    /// Takes them off the end of `locked`, where [`Project::pointer_targets`] were locked last.
    pub fn take_from(locked: &mut Vec<Locked>) -> Option<Self> {
        let ignore_file = locked.pop()?;
        Some(Self { file: locked.pop()?, ignore_file })
    }
}

impl Project {
    /// The pointer's file, from the root.
    pub(super) fn pointer_file(&self) -> PathBuf {
        Path::new(self.layout.pointer_dir).join(POINTER_FILE)
    }

    /// The feature that this checkout's pointer names.
    pub fn pointer(&self) -> Result<Option<PathBuf>> {
        self.pointer_in(&self.root.dir)
    }

    /// The feature, in this checkout, that the pointer of the checkout at `root` names.
    pub(super) fn pointer_in(&self, root: &Path) -> Result<Option<PathBuf>> {
        let file = root.join(self.pointer_file());
        let named = match input::try_read_json(&file)?
            .as_ref()
            .and_then(|pointer| pointer.get(POINTER_KEY))
        {
            None | Some(Value::Null) => return Ok(None),
            Some(Value::String(dir)) if dir.is_empty() => return Ok(None),
            Some(Value::String(dir)) => PathBuf::from(dir.replace('\\', "/")),
            Some(_) => {
                return Err(Error::bad(format!("{POINTER_KEY} must be a path")).at(file.display()));
            }
        };
        let dir =
            paths::without_dots(&self.root.dir.join(named.strip_prefix(root).unwrap_or(&named)))?;
        // Spec Kit lets a feature be anywhere. Our own pointer is shared by every other layout and
        // package of the project, and so may be about another.
        let must_be_inside = self.typed_dir.is_some() || self.layout.pointer_dir == LOCAL_DIR;
        if !must_be_inside {
            return Ok(Some(dir));
        }
        let is_ours = dir.strip_prefix(self.specs()?).is_ok_and(|path| {
            !self.layout.is_further()
                || path.parent().is_some_and(|container| self.may_contain(container))
                    && path.file_name().is_some_and(|entry| self.layout.name_of(entry).is_some())
        });
        Ok(is_ours.then_some(dir))
    }

    /// Whether a new feature gets the pointer. Spec Kit's directory is not made just to hold it.
    pub fn keeps_pointer(&self) -> Result<bool> {
        Ok(self.layout.pointer_dir == LOCAL_DIR || input::is_dir(&self.specify_dir())?)
    }

    pub fn pointer_targets(&self) -> Result<[Target; 2]> {
        let dir = self.root.dir.join(self.layout.pointer_dir);
        let boundary = self.root.boundary();
        Ok([
            boundary.target(&dir.join(POINTER_FILE), Origin::Derived)?,
            boundary.entry(&dir.join(IGNORE_FILE), Origin::Derived)?,
        ])
    }

    /// The new content of the pointer at `file`, if pointing it at `dir` changes it. All else in it
    /// is kept.
    pub fn repointed(&self, file: &Path, dir: &Path) -> Result<Option<Vec<u8>>> {
        let old = input::try_read(file)?.unwrap_or(b"{}\n".into());
        let (mut pointer, value) = (parse(&old, file)?, record::path(self.relative(dir))?);
        let changed = pointer.insert(POINTER_KEY.into(), value.clone()) != Some(value);
        Ok(changed.then(|| saved_like(&old, pointer)))
    }

    /// Removes the pointer, and its file unless that holds more. Says whether there was one.
    pub fn unselect(&self, changes: &mut Changes) -> Result<bool> {
        // With two layouts in use, it is not known whose pointer is meant.
        self.specs()?;
        let file = self.root.dir.join(self.pointer_file());
        if !input::exists(&file)? {
            return Ok(false);
        }
        let file = changes.lock_one(self.root.boundary().target(&file, Origin::Derived)?)?;
        let Some(old) = input::try_read(file.path())? else { return Ok(false) };
        let mut pointer = parse(&old, file.path())?;
        if pointer.shift_remove(POINTER_KEY).is_none() {
            return Ok(false);
        }
        if pointer.is_empty() {
            changes.remove(&file);
        } else {
            changes.replace(&file, saved_like(&old, pointer));
        }
        Ok(true)
    }

    /// Points at the feature in `dir`, and keeps a new pointer out of git's sight.
    pub fn point_at(
        &self,
        dir: &Path,
        pointer: &LockedPointer,
        changes: &mut Changes,
    ) -> Result<()> {
        let LockedPointer { file, ignore_file } = pointer;
        let Some(content) = self.repointed(file.path(), dir)? else { return Ok(()) };
        if self.layout.pointer_dir == LOCAL_DIR {
            hide_from_git(ignore_file, changes);
        } else if !file.exists() && !ignore_file.exists() && self.root.work_tree().is_some() {
            changes.replace(ignore_file, format!("/{POINTER_FILE}\n/{IGNORE_FILE}\n").into_bytes());
        }
        changes.replace(file, content);
        Ok(())
    }
}

fn parse(bytes: &[u8], file: &Path) -> Result<Record> {
    json::object(bytes).map_err(|e| e.at(file.display()).hint("mend or delete it"))
}

/// `pointer` as a file, with the BOM and the line ending that `old` has.
fn saved_like(old: &[u8], pointer: Record) -> Vec<u8> {
    let (bom, ending) = (&old[..encoding::bom_len(old)], &old[old.trim_ascii_end().len()..]);
    [bom, json::line(pointer).trim_ascii_end(), ending].concat()
}
