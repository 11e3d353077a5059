//! The optional settings, at the root or in Spec Kit's directory.

use std::path::{Path, PathBuf};

use base::{Error, Result};
use frame::{Context, input};
use serde_json::Value;

use crate::layout::{SETTINGS_FILE, spec_kit};
use crate::{Layout, detect};

#[derive(Default)]
pub struct Settings {
    pub(super) specs_dir: Option<PathBuf>,
    pub(super) layout: Option<&'static Layout>,
    pub width: Option<u32>,
    pub git: bool,
}

impl Settings {
    pub(super) fn read(root: &Path, cx: &mut Context) -> Result<Self> {
        let mut settings = Self::default();
        for dir in [root, &root.join(spec_kit::DIR)] {
            settings.add(&dir.join(SETTINGS_FILE), cx)?;
        }
        Ok(settings)
    }

    fn add(&mut self, file: &Path, cx: &mut Context) -> Result<()> {
        for (key, value) in input::try_read_json(file)?.unwrap_or_default() {
            let wrong = |kind| Error::bad(format!("{key} must be {kind}")).at(file.display());
            match key.as_str() {
                _ if value.is_null() => {}
                "specs_dir" => {
                    let dir = value.as_str().filter(|dir| !dir.is_empty());
                    self.specs_dir =
                        Some(dir.ok_or_else(|| wrong("a path"))?.replace('\\', "/").into());
                }
                "layout" => {
                    let name = value.as_str().ok_or_else(|| wrong("the name of a layout"))?;
                    self.layout =
                        Some(detect::layout_named(name).map_err(|e| e.at(file.display()))?);
                }
                "width" => {
                    let width = value.as_u64().filter(|width| (1..=7).contains(width));
                    self.width = Some(width.ok_or_else(|| wrong("a number from 1 to 7"))? as u32);
                }
                "git" => self.git = value.as_bool().ok_or_else(|| wrong("true or false"))?,
                _ => cx.warn(format!("{}: unknown setting '{key}'", file.display())),
            }
        }
        Ok(())
    }
}

impl crate::Project {
    /// Whether Spec Kit was told to name features by timestamp.
    pub fn numbers_by_timestamp(&self) -> Result<bool> {
        let options = input::try_read_json(&self.specify_dir().join(spec_kit::INIT_OPTIONS))?
            .unwrap_or_default();
        let keys = ["feature_numbering", "branch_numbering"];
        let numbering = keys.iter().find_map(|key| options.get(*key).and_then(Value::as_str));
        Ok(numbering.is_some_and(|numbering| numbering.trim().eq_ignore_ascii_case("timestamp")))
    }
}
