//! The files that mark a directory as the root of a project.

use std::fs;
use std::path::Path;

use base::Result;
use frame::input;
use frame::paths::DOT_GIT;

use crate::layout::spec_kit;

pub const USUAL_MARKERS: [&str; 2] = [spec_kit::DIR, DOT_GIT];

/// The first of `markers` that `dir` holds.
pub(super) fn marker_in<'m>(dir: &Path, markers: &[&'m str]) -> Result<Option<&'m str>> {
    for &marker in markers {
        let found = input::metadata(&dir.join(marker))?;
        if found.is_some_and(|meta| meta.is_dir() || marker != spec_kit::DIR) {
            return Ok(Some(marker));
        }
    }
    Ok(None)
}

/// The root of the project that `path` is in, wherever the command was started.
pub(super) fn root_around(path: &Path) -> Option<&Path> {
    let is_marked = |dir: &Path| matches!(marker_in(dir, &USUAL_MARKERS), Ok(Some(_)));
    path.ancestors().skip(1).find(|dir| is_marked(dir) && !is_home(dir))
}

/// Tools and dotfile repositories leave markers in `$HOME`, which is still no project.
pub(super) fn is_home(dir: &Path) -> bool {
    input::env("HOME").and_then(|home| fs::canonicalize(home).ok()).is_some_and(|home| home == dir)
}
