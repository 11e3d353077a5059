//! Finding the project root.

use std::fs;
use std::path::{Path, PathBuf};

use super::{Boundary, WorkTree, boundary};
use crate::{Context, Error, Result, input, record};

const MARKERS: [&str; 2] = [".specify", ".git"];

pub struct Root {
    /// Absolute, and free of links.
    pub dir: PathBuf,
    pub marker: Option<String>,
    /// Whether a flag or the environment named the root outright.
    pub pinned: bool,
    allow_outside: bool,
}

impl Root {
    pub fn find(cx: &mut Context) -> Result<Self> {
        Self::find_marked(cx, &[])
    }

    /// Finds the root by `markers`, or by the usual ones if there are none.
    pub fn find_marked(cx: &mut Context, markers: &[String]) -> Result<Self> {
        let root = Self::search(cx, markers)?;
        // The next stage must be told of the root that was used, not the one that was offered.
        if let Some(offered) = cx.record.get_mut("REPO_ROOT") {
            *offered = record::path(&root.dir)?;
        }
        Ok(root)
    }

    fn search(cx: &Context, markers: &[String]) -> Result<Self> {
        let markers: Vec<&str> = if markers.is_empty() {
            MARKERS.into()
        } else {
            markers.iter().map(String::as_str).collect()
        };
        let root = |dir, marker, pinned| Self {
            dir,
            marker,
            pinned,
            allow_outside: cx.place.allow_outside,
        };
        if let Some((source, named)) = named(cx)? {
            let dir =
                fs::canonicalize(&named).map_err(|e| Error::io("open", &named, e).at(source))?;
            if !dir.is_dir() {
                return Err(Error::bad(format!(
                    "{source}: {} is not a directory",
                    named.display()
                )));
            }
            let (marker, pinned) = (marker_in(&dir, &markers)?, source != "REPO_ROOT");
            if !pinned && !cx.place.allow_outside && boundary::is_in_git(&dir) && marker.is_none() {
                return Err(Error::bad(format!("REPO_ROOT {} is inside .git", dir.display()))
                    .hint("pass --allow-outside if that is meant"));
            }
            return Ok(root(dir, marker, pinned));
        }
        let start = boundary::working_dir()?;
        for dir in start.ancestors() {
            let marker = marker_in(dir, &markers)?;
            // Tools and dotfile repositories leave markers in $HOME, which is still no project.
            if marker.is_some() && (dir == start || !is_home(dir)) {
                return Ok(root(dir.to_owned(), marker, false));
            }
        }
        Ok(root(start, None, false))
    }

    pub fn boundary(&self) -> Boundary {
        self.boundary_at(&self.dir)
    }

    /// The same guard for writes, drawn around another directory.
    pub fn boundary_at(&self, dir: &Path) -> Boundary {
        Boundary { root: dir.to_owned(), allow_outside: self.allow_outside }
    }

    /// A string, as Spec Kit's scripts have it.
    pub fn has_git(&self) -> &'static str {
        if WorkTree::around(&self.dir).is_some() { "true" } else { "false" }
    }
}

/// The root that was named outright, and what named it.
fn named(cx: &Context) -> Result<Option<(&'static str, PathBuf)>> {
    if let Some(dir) = &cx.place.root {
        return Ok(Some(("--root", dir.clone())));
    }
    if cx.place.moved {
        return Ok(None);
    }
    if let Some(dir) = cx.given("REPO_ROOT")? {
        return Ok(Some(("REPO_ROOT", dir.into())));
    }
    let variables = ["SPECIFY_REPO_ROOT", "SPECIFY_INIT_DIR"];
    Ok(variables.into_iter().find_map(|name| Some((name, input::env(name)?.into()))))
}

fn marker_in(dir: &Path, markers: &[&str]) -> Result<Option<String>> {
    for &marker in markers {
        if input::metadata(&dir.join(marker))?
            .is_some_and(|meta| meta.is_dir() || marker != ".specify")
        {
            return Ok(Some(marker.to_owned()));
        }
    }
    Ok(None)
}

/// The root of the project that `path` is in, wherever the command was started.
pub(super) fn around(path: &Path) -> Option<&Path> {
    path.ancestors()
        .skip(1)
        .find(|dir| matches!(marker_in(dir, &MARKERS), Ok(Some(_))) && !is_home(dir))
}

fn is_home(dir: &Path) -> bool {
    input::env("HOME").and_then(|home| fs::canonicalize(home).ok()).is_some_and(|home| home == dir)
}
