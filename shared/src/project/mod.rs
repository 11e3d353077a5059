//! The project: its root, settings, features and templates.

mod boundary;
mod current;
mod docs;
mod features;
mod git;
mod name;
mod preset;
mod root;
mod settings;
mod template;

use std::cell::OnceCell;
use std::path::{Path, PathBuf};

pub use boundary::{Boundary, Origin, absolute};
pub use current::{Feature, Need, Source};
pub use docs::{CORE_DOCS, Docs, OTHER_DOCS};
pub use features::{Found, Listed, MAX_CONTAINERS, features, scan};
pub use git::WorkTree;
pub use name::{MAX_NUMBER, Stamp};
pub use root::Root;
pub use settings::Settings;
pub use template::Template;

use crate::{Args, Context, Result, input};

/// The flags that say where the project is.
pub(crate) struct Options {
    root: Option<PathBuf>,
    moved: bool,
    dir: Option<PathBuf>,
    allow_outside: bool,
}

impl Options {
    pub(crate) fn new(args: &Args) -> Result<Self> {
        Ok(Self {
            root: args.path("root")?,
            moved: args.has("directory"),
            dir: args.path("dir")?,
            allow_outside: args.has("allow-outside"),
        })
    }
}

pub struct Project {
    pub root: Root,
    pub settings: Settings,
    /// The directory to work in: `--dir`, or else the project's own specs directory.
    pub specs: PathBuf,
    pub specs_origin: Origin,
    layers: OnceCell<[Vec<PathBuf>; 2]>,
}

impl Project {
    /// Opens the project. Standard input, if it is to be read, must have been.
    pub fn open(cx: &mut Context) -> Result<Self> {
        Self::at(Root::find(cx)?, cx)
    }

    pub fn at(root: Root, cx: &mut Context) -> Result<Self> {
        let settings = Settings::read(&root.dir, cx)?;
        let (specs, specs_origin) = match &cx.place.dir {
            Some(dir) => (boundary::tidy(&root.dir.join(dir)), Origin::Typed),
            None => (own_specs(&root.dir, &settings)?, Origin::Derived),
        };
        if specs_origin == Origin::Typed
            && !specs.exists()
            && cx.place.dir.as_ref().is_some_and(|dir| dir.is_dir())
        {
            cx.warn(format!("--dir is relative to the root, so it means {}", specs.display()));
        }
        Ok(Self { root, settings, specs, specs_origin, layers: OnceCell::new() })
    }

    /// Whether `specs` is the project's own specs directory, not another that `--dir` named.
    pub fn is_own_specs(&self) -> Result<bool> {
        Ok(self.specs == own_specs(&self.root.dir, &self.settings)?)
    }

    /// Where Spec Kit keeps its files, whether or not it exists.
    pub fn specify_dir(&self) -> PathBuf {
        self.root.dir.join(".specify")
    }

    /// `path` from the root, if it is below it.
    pub fn relative<'a>(&self, path: &'a Path) -> &'a Path {
        path.strip_prefix(&self.root.dir).unwrap_or(path)
    }
}

fn own_specs(root: &Path, settings: &Settings) -> Result<PathBuf> {
    if let Some(dir) = &settings.specs_dir {
        return Ok(boundary::tidy(&root.join(dir)));
    }
    let (usual, tucked) = (root.join("specs"), root.join(".specify/specs"));
    Ok(if !input::is_dir(&usual)? && input::is_dir(&tucked)? { tucked } else { usual })
}
