//! The optional settings in `.specify/`.

use std::path::{Path, PathBuf};

use serde_json::Value;

use crate::{Context, Error, Result, json};

#[derive(Default)]
pub struct Settings {
    pub(super) specs_dir: Option<PathBuf>,
    pub width: Option<u32>,
    pub git: bool,
}

impl Settings {
    pub(super) fn read(root: &Path, cx: &mut Context) -> Result<Self> {
        let file = root.join(".specify/spec-tools.json");
        let mut settings = Self::default();
        for (key, value) in json::try_read(&file)?.unwrap_or_default() {
            let wrong = |kind| Error::bad(format!("{key} must be {kind}")).at(file.display());
            match key.as_str() {
                _ if value.is_null() => {}
                "specs_dir" => {
                    let dir = value.as_str().filter(|dir| !dir.is_empty());
                    settings.specs_dir =
                        Some(dir.ok_or_else(|| wrong("a path"))?.replace('\\', "/").into());
                }
                "width" => {
                    let width = value.as_u64().filter(|width| (1..=7).contains(width));
                    settings.width =
                        Some(width.ok_or_else(|| wrong("a number from 1 to 7"))? as u32);
                }
                "git" => settings.git = value.as_bool().ok_or_else(|| wrong("true or false"))?,
                _ => cx.warn(format!("{}: unknown setting '{key}'", file.display())),
            }
        }
        Ok(settings)
    }
}

impl super::Project {
    /// Whether Spec Kit was told to name features by timestamp.
    pub fn numbers_by_timestamp(&self) -> Result<bool> {
        let options =
            json::try_read(&self.specify_dir().join("init-options.json"))?.unwrap_or_default();
        let keys = ["feature_numbering", "branch_numbering"];
        let numbering = keys.iter().find_map(|key| options.get(*key).and_then(Value::as_str));
        Ok(numbering.is_some_and(|numbering| numbering.trim().eq_ignore_ascii_case("timestamp")))
    }
}
