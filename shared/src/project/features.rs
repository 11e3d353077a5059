//! Listing the features of a specs directory.

use std::borrow::Cow;
use std::ffi::OsStr;
use std::path::{Path, PathBuf};

use super::{CORE_DOCS, Stamp};
use crate::{Result, input};

/// How many containers may lie between the specs directory and a feature.
pub const MAX_CONTAINERS: usize = 3;

/// A feature or a file, as the scan meets it.
pub struct Found<'a> {
    /// The container it is in, from the specs directory; empty at the top.
    pub container: &'a Path,
    pub name: &'a OsStr,
    pub is_file: bool,
}

/// Shows `visit` every feature, and every file beside one, in no order.
pub fn scan(specs: &Path, visit: &mut dyn FnMut(Found)) -> Result<()> {
    scan_container(specs, Path::new(""), visit)
}

fn scan_container(dir: &Path, container: &Path, visit: &mut dyn FnMut(Found)) -> Result<()> {
    for entry in input::entries(dir)?.iter().filter(|entry| !entry.is_hidden()) {
        let name = &*entry.name;
        if !entry.is_dir || is_feature(dir, name)? {
            visit(Found { container, name, is_file: !entry.is_dir });
        } else if container.iter().count() < MAX_CONTAINERS {
            scan_container(&dir.join(name), &container.join(name), visit)?;
        }
    }
    Ok(())
}

/// Whether the directory `name` in `parent` is a feature.
pub(super) fn is_feature(parent: &Path, name: &OsStr) -> Result<bool> {
    if Stamp::of(name.as_encoded_bytes()).is_some() {
        return Ok(true);
    }
    for doc in CORE_DOCS {
        if input::is_file(&parent.join(name).join(doc))? {
            return Ok(true);
        }
    }
    Ok(false)
}

#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub struct Listed {
    pub in_container: bool,
    pub stamp: Option<Stamp>,
    /// From the specs directory.
    pub path: PathBuf,
}

impl Listed {
    pub fn id(&self) -> Cow<'_, str> {
        self.path.file_name().unwrap_or_default().to_string_lossy()
    }
}

/// Every feature: those outside containers first, then unnumbered, numbered and dated, in order.
pub fn features(specs: &Path) -> Result<Vec<Listed>> {
    let mut features = vec![];
    scan(specs, &mut |Found { container, name, is_file }| {
        if !is_file {
            let in_container = !container.as_os_str().is_empty();
            let stamp = Stamp::of(name.as_encoded_bytes());
            features.push(Listed { in_container, stamp, path: container.join(name) });
        }
    })?;
    features.sort_unstable();
    Ok(features)
}
