//! The project: its root, layout, settings, features and templates.
#![doc(hidden)]

mod current;
mod detect;
mod docs;
mod feature;
mod features;
pub mod flag;
pub mod git;
pub mod layout;
mod local;
mod lookup;
mod markers;
mod name;
mod parts;
mod pointer;
mod preset;
mod root;
mod settings;
pub mod since;
mod template;
mod unfilled;
mod work_tree;

use std::path::{Path, PathBuf};
use std::sync::OnceLock;

pub use current::Need;
pub use docs::{Docs, STAGE, Stage, Unwritten};
pub use feature::{Feature, Source};
pub use features::{Found, Listed, Listing, MAX_CONTAINERS, NameSays, Reach, scan};
pub use layout::{Layout, Role};
pub use local::hide_from_git;
pub use markers::USUAL_MARKERS;
pub use name::{MAX_NUMBER, Stamp};
pub use parts::{Part, read_parts};
pub use pointer::LockedPointer;
pub use root::Root;
pub use settings::Settings;
pub use template::Template;
pub use work_tree::WorkTree;

use base::Result;
use frame::{Context, Origin, paths};

pub struct Project {
    pub root: Root,
    pub settings: Settings,
    pub layout: &'static Layout,
    /// An error where two layouts both hold features. It stops only what needs the directory.
    own_specs: Result<PathBuf>,
    /// `--dir`.
    typed_dir: Option<PathBuf>,
    layers: OnceLock<template::Layers>,
}

impl Project {
    /// Opens the project. Standard input, if it is to be read, must have been.
    pub fn open(cx: &mut Context) -> Result<Self> {
        Self::at(Root::find(cx)?, cx)
    }

    pub fn at(root: Root, cx: &mut Context) -> Result<Self> {
        let settings = Settings::read(&root.dir, cx)?;
        let as_typed = cx.args.path(flag::DIR)?;
        let typed_dir = as_typed.as_ref().map(|dir| paths::tidy(&root.dir.join(dir)));
        if let Some(dir) = &typed_dir
            && !dir.exists()
            && as_typed.is_some_and(|from_here| from_here.is_dir())
        {
            cx.warn(format!("--dir is relative to the root, so it means {}", dir.display()));
        }
        let detect::Detected { layout, specs } =
            detect::detect(&root, &settings, typed_dir.as_deref(), cx)?;
        Ok(Self { root, settings, layout, own_specs: specs, typed_dir, layers: OnceLock::new() })
    }

    /// The directory to work in: `--dir`, or else the project's own specs directory.
    pub fn specs(&self) -> Result<&Path> {
        self.typed_dir
            .as_deref()
            .map_or_else(|| self.own_specs.as_deref().map_err(Clone::clone), Ok)
    }

    pub fn specs_origin(&self) -> Origin {
        if self.typed_dir.is_some() { Origin::Typed } else { Origin::Derived }
    }

    /// Whether `specs` is the project's own specs directory, not another that `--dir` named.
    pub fn is_own_specs(&self) -> bool {
        self.typed_dir
            .as_ref()
            .is_none_or(|typed| self.own_specs.as_ref().is_ok_and(|own| own == typed))
    }

    /// The features, with the errors of any directories that could not be read.
    pub fn listing(&self, reach: Reach) -> Result<Listing> {
        features::list(self.layout, self.specs()?, reach)
    }

    /// The features, for a command that reports on each. An unreadable one is [`Context::skip`]ped.
    pub fn features(&self, reach: Reach, cx: &mut Context) -> Result<Vec<Listed>> {
        let Listing { features, unreadable } = self.listing(reach)?;
        unreadable.into_iter().for_each(|error| cx.skip(error));
        Ok(features)
    }

    /// The layout of the feature at `dir`, which a path may have named outside the project's own.
    pub fn layout_in(&self, dir: &Path) -> &'static Layout {
        Layout::around(self.relative(dir)).map_or(self.layout, |(layout, _)| layout)
    }

    /// The document with this role in the feature at `dir`. It need not exist.
    pub fn document_in(&self, dir: &Path, role: Role) -> PathBuf {
        dir.join(self.layout_in(dir).name_in(dir, role))
    }

    /// Where Spec Kit keeps its files, whether or not it exists.
    pub fn specify_dir(&self) -> PathBuf {
        self.root.dir.join(layout::spec_kit::DIR)
    }

    /// `path` from the root, if it is below it.
    pub fn relative<'a>(&self, path: &'a Path) -> &'a Path {
        path.strip_prefix(&self.root.dir).unwrap_or(path)
    }
}
