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
mod nearby;
mod parts;
mod place;
mod pointer;
mod preset;
mod root;
mod schemas;
mod settings;
pub mod since;
mod template;
mod work_tree;
mod yaml;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

pub use current::Need;
pub use docs::{Docs, Document, STAGE, Stage, Unwritten};
pub use feature::{Feature, Source};
pub use features::{Found, Listed, Listing, MAX_CONTAINERS, NameSays, Reach, scan};
pub use layout::{Layout, Role};
pub use local::hide_from_git;
pub use markers::USUAL_MARKERS;
pub use name::{MAX_NUMBER, Stamp};
pub use nearby::Sighting;
pub use parts::{Part, read_parts};
pub use pointer::LockedPointer;
pub use root::Root;
pub use settings::{Settings, numbers_by_timestamp};
pub use template::Template;
pub use work_tree::WorkTree;

use base::Result;
use frame::{Context, Origin, input, paths};

use detect::{Detected, Detector, Home, Purpose};
use features::Aliases;
use layout::{OPENSPEC, SETTINGS_FILE, spec_kit};
use schemas::Schemas;

pub struct Project {
    pub root: Root,
    pub settings: Settings,
    pub layout: &'static Layout,
    /// An error where two layouts both hold features. It stops only what needs the directory.
    own_specs: Result<PathBuf>,
    /// `--dir`.
    typed_dir: Option<PathBuf>,
    /// Whether the layout is Spec Kit only because nothing says otherwise.
    is_default: bool,
    /// The specs directories of the other layouts that a warning has named.
    told_of: Vec<PathBuf>,
    /// Only in an OpenSpec project.
    schemas: Option<Schemas>,
    layers: OnceLock<template::Layers>,
    /// The paths of the features in containers, by their names.
    put_away: OnceLock<BTreeMap<String, PathBuf>>,
    aliases: OnceLock<Aliases>,
}

impl Project {
    /// Opens the project. Standard input, if it is to be read, must have been.
    pub fn open(cx: &mut Context) -> Result<Self> {
        Self::at(Root::find(cx)?, cx)
    }

    /// Opens the project to name something new in it. That is done in one of the further layouts
    /// only if `--layout` or the settings say so.
    pub fn open_to_name(cx: &mut Context) -> Result<Self> {
        let (project, rivals) = Self::detect(Root::find(cx)?, Purpose::Name, cx)?;
        project.warned_of(rivals, cx)
    }

    pub fn at(root: Root, cx: &mut Context) -> Result<Self> {
        let (project, rivals) = Self::detect(root, Purpose::Find, cx)?;
        project.warned_of(rivals, cx)
    }

    /// The project, and where else it may have features.
    fn detect(root: Root, purpose: Purpose, cx: &mut Context) -> Result<(Self, Vec<Home>)> {
        let settings = Settings::read(&root, cx)?;
        let as_typed = cx.args.path(flag::DIR)?;
        let typed_dir =
            as_typed.as_ref().map(|dir| paths::without_dots(&root.dir.join(dir))).transpose()?;
        if let Some((dir, from_here)) = typed_dir.as_ref().zip(as_typed)
            && !input::exists(dir)?
            && input::is_dir(&from_here)?
        {
            cx.warn(format!("--dir is relative to the root, so it means {}", dir.display()));
        }
        let detector =
            Detector { root: &root, settings: &settings, typed_dir: typed_dir.as_deref(), purpose };
        let mut detected = detector.detect(cx)?;
        let rivals = std::mem::take(&mut detected.rivals);
        Ok((Self::new(root, settings, typed_dir, detected)?, rivals))
    }

    fn new(
        root: Root,
        settings: Settings,
        typed_dir: Option<PathBuf>,
        detected: Detected,
    ) -> Result<Self> {
        let Detected { mut layout, specs: mut own_specs, is_default, .. } = detected;
        let mut schemas = None;
        if let Some(specs) = own_specs.as_ref().ok().filter(|_| *layout == OPENSPEC) {
            let schemas =
                schemas.insert(Schemas::of_project(layout.project_of(specs).unwrap_or(&root.dir))?);
            if !input::is_dir(specs)? {
                own_specs = schemas.refuse_store().and(own_specs);
            }
            // A schema that cannot be followed is the fault only of the changes that have it.
            if schemas.has_own {
                layout = schemas.usual().unwrap_or(layout);
            }
        }
        let (layers, put_away) = (OnceLock::new(), OnceLock::new());
        Ok(Self {
            root,
            settings,
            layout,
            own_specs,
            typed_dir,
            is_default,
            told_of: vec![],
            schemas,
            layers,
            put_away,
            aliases: OnceLock::new(),
        })
    }

    /// The same root, with the features of another layout or package.
    fn with_home(&self, home: Home) -> Result<Self> {
        Self::new(self.root.clone(), self.settings.clone(), None, home.into())
    }

    /// Warns of work that is not seen because another layout was taken: an unfinished feature or,
    /// if this layout has none at all, any feature.
    fn warned_of(mut self, rivals: Vec<Home>, cx: &mut Context) -> Result<Self> {
        for home in rivals {
            let (name, specs) = (home.layout.name, home.specs.clone());
            let rival = self.with_home(home)?;
            // What cannot be read there is no reason to fail here.
            let listing = rival.listing(Reach::OutsideContainers);
            let mut features = listing.into_iter().flat_map(|listing| listing.features);
            let what = match features.find(|listed| rival.may_be_unfinished(listed)) {
                Some(open) => format!("the unfinished feature {}", open.id()),
                None if !self.has_features()? && rival.has_features().unwrap_or(false) => {
                    "the features".into()
                }
                None => continue,
            };
            cx.warn_even_on_error(format!(
                "the layout is taken to be {}, but {} has {what}; pass --layout {name}, or set \"layout\" in {SETTINGS_FILE}",
                self.layout.name,
                specs.display(),
            ));
            self.told_of.push(specs);
        }
        Ok(self)
    }

    /// The layout of a new feature. In OpenSpec, also the name of its schema.
    pub fn layout_for_new(&self) -> Result<(&'static Layout, Option<String>)> {
        match &self.schemas {
            Some(schemas) => Ok((schemas.usual()?, Some(schemas.usual_name()?))),
            None => Ok((self.layout, None)),
        }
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
        let specs = self.specs()?;
        features::list(self.layout, specs, self.base_of(self.layout, specs), reach)
    }

    /// A listing that fails has none, and is reported by whatever needs the features.
    fn aliases(&self) -> &Aliases {
        self.aliases
            .get_or_init(|| self.listing(Reach::All).map(|all| all.aliases).unwrap_or_default())
    }

    pub fn has_features(&self) -> Result<bool> {
        let specs = self.specs()?;
        features::has_any(self.layout, specs, self.base_of(self.layout, specs))
    }

    /// The features, for a command that reports on each. An unreadable one is [`Context::skip`]ped.
    pub fn features(&self, reach: Reach, cx: &mut Context) -> Result<Vec<Listed>> {
        let Listing { features, unreadable, .. } = self.listing(reach)?;
        if features.is_empty() && unreadable.is_empty() {
            self.warn_if_empty(cx)?;
        }
        unreadable.into_iter().for_each(|error| cx.skip(error));
        Ok(features)
    }

    /// Warns if the project has no feature, with anything near by that may have been meant.
    fn warn_if_empty(&self, cx: &mut Context) -> Result<()> {
        if !self.has_features()? && !self.warn_of_sightings(cx)? {
            cx.warn(format!("there is no feature in {}", self.specs()?.display()));
        }
        Ok(())
    }

    /// Like that, where having no feature yet is usual: it warns only of what is near by.
    pub fn warn_of_nearby(&self, cx: &mut Context) -> Result<()> {
        if self.is_own_specs() && !self.has_features()? {
            self.warn_of_sightings(cx)?;
        }
        Ok(())
    }

    /// Warns of each thing near by, in a project that has no feature. Says whether there was any.
    fn warn_of_sightings(&self, cx: &mut Context) -> Result<bool> {
        let sightings = if self.is_own_specs() { self.untold().collect() } else { vec![] };
        for sighting in &sightings {
            cx.warn(format!("no feature in {}, but {sighting}", self.specs()?.display()));
        }
        Ok(!sightings.is_empty())
    }

    /// The directory that the patterns of `layout` start from, where its features are in `specs`.
    /// It may be a package below the root.
    fn base_of<'p>(&'p self, layout: &Layout, specs: &'p Path) -> &'p Path {
        layout.project_of(specs).filter(|_| layout.name != layout::CUSTOM).unwrap_or(&self.root.dir)
    }

    /// Where Spec Kit keeps its files, whether or not it exists.
    pub fn specify_dir(&self) -> PathBuf {
        self.root.dir.join(spec_kit::DIR)
    }

    /// `path` from the root, if it is below it.
    pub fn relative<'a>(&self, path: &'a Path) -> &'a Path {
        path.strip_prefix(&self.root.dir).unwrap_or(path)
    }
}
