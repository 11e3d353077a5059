//! `--since REF`: the features that differ from those at the merge base of REF and `HEAD`, and
//! their documents as they were then.
//!
//! `changes` asks git which files differ, `moves` finds where a feature used to be, and `blobs`
//! reads a file as it was. That takes at most five git processes. A feature with no changed file
//! is never looked at, and a file that has not changed is read from the disk.

mod blobs;
mod changes;
mod merge_base;
mod moves;

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use base::{Error, MAX_BYTES, Result, too_large};
use frame::{Flag, input};

use crate::{Feature, Listed, Part, Project, Reach, Role, read_parts};
use blobs::Blobs;
use changes::{Changes, Ignored};
use merge_base::MergeBase;

pub const SINCE: Flag =
    Flag::value("since", "REF", "Compare with the merge base of REF and HEAD, such as main");

pub struct Since<'a> {
    project: &'a Project,
    base: MergeBase,
    changes: Changes,
    blobs: Blobs,
    /// The paths of the features that exist now, and that have a changed file.
    touched: BTreeSet<PathBuf>,
    /// For the path of each feature that was moved, its path then.
    moved_from: BTreeMap<PathBuf, PathBuf>,
}

impl<'a> Since<'a> {
    /// Compares all the project's features. Files that git ignores do not count.
    pub fn all(project: &'a Project, reference: &str) -> Result<Self> {
        Self::under(project, &project.documents_dir()?, reference, Ignored::LeftOut)
    }

    /// Compares one feature, which may lie anywhere. If git ignores it, it is new.
    pub fn one(project: &'a Project, reference: &str, feature: &Feature) -> Result<Self> {
        let is_listed = project.specs().is_ok_and(|specs| feature.path.starts_with(specs));
        let all = is_listed.then(|| project.documents_dir()).transpose()?;
        let dir =
            all.as_deref().or(feature.dir()).or(feature.path.parent()).unwrap_or(&feature.path);
        Self::under(project, dir, reference, Ignored::New)
    }

    fn under(project: &'a Project, dir: &Path, reference: &str, ignored: Ignored) -> Result<Self> {
        let base = MergeBase::find(dir, reference)?;
        let changes = Changes::since(&base, ignored)?;
        let mut touched = BTreeSet::new();
        for path in changes.paths() {
            touched.extend(feature_around(project, path, &changes)?);
        }
        let (mut new, mut gone) = (BTreeSet::new(), BTreeSet::new());
        for feature in &touched {
            let had_documents = had_documents(project, feature, &changes);
            if !had_documents && feature.exists() {
                new.insert(feature.clone());
            } else if !documents(project, feature).any(|document| document.exists()) {
                gone.insert(feature.clone());
            }
        }
        let moved_from = moves::pair(&new, &gone, &changes);
        // What is left of a feature that is gone, such as an ignored file, is no feature.
        touched.retain(|feature| !gone.contains(feature));
        Ok(Self { project, blobs: Blobs::default(), base, changes, touched, moved_from })
    }

    /// The id of the merge base.
    pub fn commit(&self) -> &str {
        &self.base.commit
    }

    /// The features that differ, in the order of a listing. One that was only removed is not
    /// among them.
    pub fn features(&self, reach: Reach) -> Result<Vec<Listed>> {
        let specs = self.project.specs()?;
        let differing = self.touched.iter().filter(|path| match self.moved_from.get(*path) {
            Some(from) => !self.changes.is_only_moved(from, path),
            None => true,
        });
        let listed = differing.filter_map(|path| {
            Listed::new(self.project.layout, path.strip_prefix(specs).ok()?.to_owned())
        });
        let mut features: Vec<_> =
            listed.filter(|listed| reach == Reach::All || !listed.in_container).collect();
        features.sort_unstable();
        Ok(features)
    }

    /// The document of `feature` that is, or would be, at `path`, as it was; `None` if the feature
    /// had none then.
    pub fn read(&self, feature: &Feature, path: &Path) -> Result<Option<Vec<u8>>> {
        let former = self.former_path(feature, path);
        let Some(change) = self.changes.of(&former) else { return input::try_read_text(&former) };
        let read = |blob| self.blobs.read(&self.base, blob, &former);
        change.then.as_ref().map(read).transpose().map_err(|e| self.unreadable(path, e))
    }

    /// The further parts of the specification as they were, each with the path it would have now.
    pub fn read_parts(&self, feature: &Feature) -> Result<Vec<Part>> {
        let name = self.project.layout_of(feature).spec_parts_dir;
        let Some(dir) = feature.dir().zip(name).map(|(dir, name)| dir.join(name)) else {
            return Ok(vec![]);
        };
        let mut paths: BTreeSet<_> =
            read_parts(self.project, feature)?.into_iter().map(|part| part.path).collect();
        let former_dir = self.former_path(feature, &dir);
        let changed = self.changes.under(&former_dir).map(|(name, _)| dir.join(name));
        paths.extend(changed.filter(|path| markdown::is_markdown(path)));
        let (mut parts, mut size) = (vec![], 0);
        for path in paths {
            let Some(bytes) = self.read(feature, &path)? else { continue };
            size += bytes.len() as u64;
            if size > MAX_BYTES {
                return Err(self.unreadable(&dir, too_large()));
            }
            parts.push(Part { path, bytes });
        }
        Ok(parts)
    }

    /// The error for the document at `path`, which could not be read or parsed as it was.
    pub fn unreadable(&self, path: &Path, cause: Error) -> Error {
        cause
            .at(format!("{} as it was in commit {:.12}", path.display(), self.commit()))
            .hint(format!("give {SINCE} a commit in which it is mended, or leave the flag out"))
    }

    fn former_path(&self, feature: &Feature, path: &Path) -> PathBuf {
        let Some(from) = self.moved_from.get(&feature.path) else { return path.to_owned() };
        if let Some(name) = feature.dir().and_then(|dir| path.strip_prefix(dir).ok()) {
            return from.join(name);
        }
        let mut pairs = documents(self.project, &feature.path).zip(documents(self.project, from));
        pairs.find(|(now, _)| now == path).map_or_else(|| path.to_owned(), |(_, then)| then)
    }
}

/// The paths of the documents of the feature at `path`, which need not exist.
fn documents(project: &Project, path: &Path) -> impl Iterator<Item = PathBuf> {
    let feature = project.feature_at(path.to_owned());
    Role::ALL.into_iter().filter_map(move |role| project.document(&feature, role))
}

fn had_documents(project: &Project, feature: &Path, changes: &Changes) -> bool {
    let names = project.layout.role_documents().map(|name| feature.join(name));
    documents(project, feature).chain(names).any(|document| changes.existed(&document))
}

/// The feature that `file` belongs to, or belonged to.
fn feature_around(project: &Project, file: &Path, changes: &Changes) -> Result<Option<PathBuf>> {
    project.owner_of(file, |dir| had_documents(project, dir, changes))
}
