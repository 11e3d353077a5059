//! The optional settings, at the root or in Spec Kit's directory.

use std::path::{Path, PathBuf};

use base::{Error, Result};
use frame::{Context, Origin, input};
use serde_json::Value;

use crate::layout::{self, SETTINGS_FILE, spec_kit};
use crate::{Layout, Root};

#[derive(Clone, Default)]
pub struct Settings {
    pub(super) specs_dir: Option<PathBuf>,
    pub(super) layout: Option<&'static Layout>,
    pub width: Option<u32>,
    pub git: bool,
}

impl Settings {
    pub(super) fn read(root: &Root, cx: &mut Context) -> Result<Self> {
        let mut settings = Self::default();
        for dir in [&root.dir, &root.dir.join(spec_kit::DIR)] {
            settings.add(&dir.join(SETTINGS_FILE), root, cx)?;
        }
        Ok(settings)
    }

    fn add(&mut self, file: &Path, root: &Root, cx: &mut Context) -> Result<()> {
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
                    let layout = match &value {
                        Value::String(name) => Layout::named(name),
                        Value::Object(roles) => {
                            layout::from_setting(roles).and_then(|layout| inside(root, layout))
                        }
                        _ => return Err(wrong("the name of a layout, or an object of patterns")),
                    };
                    self.layout = Some(layout.map_err(|e| e.at(file.display()))?);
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

/// `layout`, unless a link leads one of its patterns out of the project.
fn inside(root: &Root, layout: &'static Layout) -> Result<&'static Layout> {
    for (role, pattern) in layout.all_patterns() {
        let dir = pattern.dir_under(&root.dir);
        let fixed_part = if pattern.has_name() { dir } else { dir.join(pattern.entry) };
        let real = root.boundary().resolve(&fixed_part)?;
        if root.boundary().target(&fixed_part, Origin::Derived).is_err() {
            let problem = format!(
                "layout.{} leads out of the project's files, to {}",
                role.name(),
                real.display()
            );
            return Err(Error::bad(problem));
        }
    }
    Ok(layout)
}

/// Whether Spec Kit was told to name features by timestamp.
pub fn numbers_by_timestamp(root: &Root) -> Result<bool> {
    let file = root.dir.join(spec_kit::DIR).join(spec_kit::INIT_OPTIONS);
    let options = input::try_read_json(&file)?.unwrap_or_default();
    let keys = ["feature_numbering", "branch_numbering"];
    let numbering = keys.iter().find_map(|key| options.get(*key).and_then(Value::as_str));
    Ok(numbering.is_some_and(|numbering| numbering.trim().eq_ignore_ascii_case("timestamp")))
}
