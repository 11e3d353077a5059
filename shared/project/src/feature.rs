//! A feature: what it is called, where it is, and which documents are its own.

use std::path::{Path, PathBuf};

use base::{Error, Record, Result, record};
use documents::tasks;
use frame::{Context, Origin, input, key};

use crate::layout::{OPENSPEC, Pattern, SPEC_KIT, Shape};
use crate::schemas::Schemas;
use crate::{Layout, Listed, Project, Role};

/// How a feature came to be chosen, in the order in which these are tried.
#[derive(Clone, Copy, PartialEq)]
pub enum Source {
    Argument,
    Record,
    Env,
    Pointer,
    Branch,
    MainPointer,
    Latest,
    Only,
    /// It is one of many, as under `--all`.
    Listing,
}

impl Source {
    /// Whether the feature was named, here or in the stage before, and not left to the state of
    /// the project.
    pub fn is_named(self, cx: &Context) -> bool {
        let named = [Self::Argument, Self::Record, Self::Env];
        match cx.record.get(key::FEATURE_SOURCE).filter(|_| self == Self::Record) {
            Some(before) => named.iter().any(|source| before == source.name()),
            None => named.contains(&self),
        }
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Argument => "argument",
            Self::Record => "record",
            Self::Env => "env",
            Self::Pointer | Self::MainPointer => "pointer",
            Self::Branch => "branch",
            Self::Latest => "latest",
            Self::Only => "only",
            Self::Listing => "listing",
        }
    }
}

#[derive(Clone)]
pub struct Feature {
    /// The feature's directory or, if it has none, its task list. No two features have the same.
    pub path: PathBuf,
    pub source: Source,
    pub origin: Origin,
    pub(crate) layout: &'static Layout,
    /// Why its OpenSpec schema is not followed. Only its task list is then known.
    pub(crate) unfollowed: Option<Error>,
}

impl Feature {
    pub fn id(&self) -> String {
        let entry = self.path.file_name().unwrap_or_default();
        self.layout.name_of(entry).unwrap_or_else(|| entry.to_string_lossy()).into_owned()
    }

    /// Its directory, unless the feature is a file.
    pub fn dir(&self) -> Option<&Path> {
        (self.layout.shape() == Shape::Directory).then_some(&self.path)
    }

    /// Its layout, for a job that needs more of that than the task list.
    pub fn whole_layout(&self) -> Result<&'static Layout> {
        self.unfollowed.clone().map_or(Ok(self.layout), Err)
    }

    /// The keys that say where it is.
    pub fn place_keys(&self) -> Result<Record> {
        let path = record::path(&self.path)?;
        Ok(match self.dir() {
            Some(_) => record! { key::FEATURE_DIR => path },
            None => record! { key::FEATURE_DIR => None::<&str>, key::FEATURE_FILE => path },
        })
    }
}

impl Project {
    /// The feature that a listing has shown.
    pub fn listed(&self, listed: &Listed) -> Result<Feature> {
        let feature = Feature {
            path: self.specs()?.join(&listed.path),
            source: Source::Listing,
            origin: self.specs_origin(),
            layout: self.layout,
            unfollowed: None,
        };
        // Asking each of many changes for its schema is worth it only where there is a choice.
        match &self.schemas {
            Some(schemas) if schemas.has_own => Ok(by_schema(feature, schemas)),
            _ => Ok(feature),
        }
    }

    /// The feature that is, or would be, at `path`.
    pub fn feature_at(&self, path: PathBuf) -> Feature {
        let (layout, specs) = self.home_of(&path);
        let elsewhere =
            specs.filter(|specs| *layout == OPENSPEC && self.specs().ok() != Some(specs));
        let other_schemas =
            elsewhere.and_then(|specs| layout.project_of(specs)).map(Schemas::of_project);
        let feature = Feature {
            path,
            source: Source::Record,
            origin: Origin::Derived,
            layout,
            unfollowed: None,
        };
        match (other_schemas, &self.schemas) {
            (Some(Ok(schemas)), _) => by_schema(feature, &schemas),
            (Some(Err(error)), _) => Feature { unfollowed: Some(error), ..feature },
            (None, Some(schemas)) if *layout == OPENSPEC => by_schema(feature, schemas),
            (None, _) => feature,
        }
    }

    /// The layout of the feature at `path` and, if it lies in one, its specs directory. A path may
    /// name a feature of another layout or package, or a directory anywhere.
    pub(crate) fn home_of<'p>(&self, path: &'p Path) -> (&'static Layout, Option<&'p Path>) {
        let own = self.specs().ok().and_then(|specs| path.ancestors().find(|dir| *dir == specs));
        let fits =
            |layout: &Layout| path.file_name().is_some_and(|entry| layout.name_of(entry).is_some());
        let below_own = |specs: &Path| own.is_none_or(|own| !own.starts_with(specs));
        match Layout::around(path) {
            Some((layout, specs))
                if below_own(specs) && !self.root.dir.starts_with(specs) && fits(layout) =>
            {
                (layout, Some(specs))
            }
            _ if self.layout.is_further() && !fits(self.layout) => (&SPEC_KIT, None),
            _ => (self.layout, own),
        }
    }

    pub fn layout_of(&self, feature: &Feature) -> &'static Layout {
        feature.layout
    }

    /// The feature's document with this role, which need not exist; `None` if the layout has no
    /// such role.
    pub fn document(&self, feature: &Feature, role: Role) -> Option<PathBuf> {
        // Where a look failed, reading the usual path gives the error.
        self.find_document(feature, role)
            .unwrap_or_else(|_| self.candidates(feature, role).into_iter().next())
    }

    /// Like [`Self::document`], for a path that is printed or written.
    pub fn find_document(&self, feature: &Feature, role: Role) -> Result<Option<PathBuf>> {
        let candidates = self.candidates(feature, role);
        for path in candidates.iter().filter(|_| candidates.len() > 1) {
            if input::exists(path)? {
                return Ok(Some(path.clone()));
            }
        }
        Ok(candidates.into_iter().next())
    }

    /// The paths that the document with this role may have, the usual one first.
    pub(crate) fn candidates(&self, feature: &Feature, role: Role) -> Vec<PathBuf> {
        let mut paths = vec![];
        for &pattern in feature.layout.patterns(role) {
            if feature.layout.is_inside(pattern) {
                paths.push(feature.path.join(pattern.inside));
            } else if pattern == feature.layout.tasks {
                paths.push(feature.path.clone());
            } else {
                paths.extend(self.beside(feature, pattern));
                if feature.layout.is_optional(pattern) {
                    for alias in self.aliases().get(&feature.path).into_iter().flatten() {
                        let path =
                            feature.path.with_file_name(feature.layout.tasks.entry_for(alias));
                        paths.extend(self.beside(&Feature { path, ..feature.clone() }, pattern));
                    }
                }
            }
        }
        paths
    }

    /// The paths of a document outside the feature. When `plans/a.md` is put away in `plans/done/`,
    /// `specs/a.md` may go to `specs/done/` or stay.
    fn beside(&self, feature: &Feature, pattern: Pattern) -> Vec<PathBuf> {
        let (layout, parent) = (feature.layout, feature.path.parent().unwrap_or(&feature.path));
        let specs = self.home_of(&feature.path).1.unwrap_or(parent);
        let dir = layout.dir_of(pattern, specs, self.base_of(layout, specs));
        let container = parent.strip_prefix(specs).ok().filter(|_| pattern.has_name());
        let in_container =
            container.filter(|path| path.iter().next().is_some()).map(|path| dir.join(path));
        in_container.iter().chain([&dir]).map(|dir| pattern.path_in(dir, &feature.id())).collect()
    }

    /// The feature's task list, which need not exist. Every layout has one.
    pub fn task_list(&self, feature: &Feature) -> PathBuf {
        match feature.dir() {
            Some(dir) => dir.join(feature.layout.tasks.inside),
            None => feature.path.clone(),
        }
    }

    /// The files and directories that bear the feature's name: its own path, and those of the
    /// documents that lie apart from it.
    pub fn entries_of(&self, feature: &Feature) -> Result<Vec<PathBuf>> {
        let mut entries = vec![feature.path.clone()];
        for pattern in feature.layout.patterns_outside() {
            for document in self.beside(feature, pattern) {
                if input::exists(&document)? {
                    entries.extend(pattern.entry_of(&document).map(Path::to_owned));
                }
            }
        }
        entries.dedup();
        Ok(entries)
    }

    /// Whether the feature has a directory, or a document of its own.
    pub fn exists(&self, feature: &Feature) -> Result<bool> {
        if input::metadata(&feature.path)?
            .is_some_and(|meta| meta.is_dir() == feature.dir().is_some())
        {
            return Ok(true);
        }
        for pattern in feature.layout.patterns_outside() {
            // The first is the one in the feature's own container.
            if input::is_file(&self.beside(feature, pattern)[0])? {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// Whether the feature has an open task, or no task yet. One that cannot be read may have.
    pub fn is_unfinished(&self, feature: &Feature) -> bool {
        let list = input::try_read_text(&self.task_list(feature));
        !matches!(list, Ok(Some(bytes)) if tasks::is_finished(&bytes))
    }

    /// The short form of a feature's keys, for tools whose job is one of its documents.
    pub fn feature_keys(&self, feature: &Feature) -> Result<Record> {
        let mut keys = record! {
            key::REPO_ROOT => record::path(&self.root.dir)?,
            key::FEATURE_ID => feature.id(),
            key::FEATURE_SOURCE => feature.source.name(),
        };
        keys.extend(feature.place_keys()?);
        Ok(keys)
    }
}

fn by_schema(feature: Feature, schemas: &Schemas) -> Feature {
    match schemas.of_change(&feature.path) {
        Ok(layout) => Feature { layout, ..feature },
        Err(error) => Feature { layout: &OPENSPEC, unfollowed: Some(error), ..feature },
    }
}
