//! A feature: what it is called, where it is, and which documents are its own.

use std::path::{Path, PathBuf};

use base::Result;
use frame::{Context, Origin, key, paths};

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
    /// The directory or file that is the feature. No two features have the same.
    pub path: PathBuf,
    pub source: Source,
    pub origin: Origin,
}

impl Feature {
    pub fn id(&self) -> String {
        self.path.file_name().unwrap_or_default().to_string_lossy().into_owned()
    }

    /// Its directory, unless the feature is a file.
    pub fn dir(&self) -> Option<&Path> {
        Some(&self.path)
    }
}

impl Project {
    /// The feature that a listing has shown.
    pub fn listed(&self, listed: &Listed) -> Result<Feature> {
        let path = self.specs()?.join(&listed.path);
        Ok(Feature { path, source: Source::Listing, origin: self.specs_origin() })
    }

    /// The feature that is, or would be, at `path`.
    pub fn feature_at(&self, path: PathBuf) -> Feature {
        Feature { path, source: Source::Record, origin: Origin::Derived }
    }

    /// The feature that has, or would have, `list` as its task list.
    pub fn feature_of_list(&self, list: &Path) -> Result<Feature> {
        let list = paths::absolute(list)?;
        Ok(self.feature_at(list.parent().unwrap_or(&list).to_owned()))
    }

    pub fn layout_of(&self, feature: &Feature) -> &Layout {
        self.layout_in(&feature.path)
    }

    /// The feature's document with this role, which need not exist; `None` if the layout has no
    /// such role.
    pub fn document(&self, feature: &Feature, role: Role) -> Option<PathBuf> {
        Some(self.document_in(&feature.path, role))
    }

    /// The feature's task list, which need not exist. Every layout has one.
    pub fn task_list(&self, feature: &Feature) -> PathBuf {
        self.document_in(&feature.path, Role::Tasks)
    }

    /// Whether the feature has an open task, or no task yet.
    pub fn is_unfinished(&self, feature: &Feature) -> bool {
        self.is_unfinished_in(&feature.path)
    }
}
