//! `--since REF`: the features that differ from those at the merge base of REF and `HEAD`, and
//! their documents as they were then.
//!
//! `changes` asks git which files differ, `moves` finds where a feature used to be, and `blobs`
//! reads a file as it was. That takes at most six git processes. A feature with no changed file
//! is never looked at, and a file that has not changed is read from the disk.

mod blobs;
mod changes;
mod merge_base;
mod moves;

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use base::{Error, MAX_BYTES, Result, too_large};
use bstr::ByteSlice;
use frame::{Context, Flag, input};

use crate::{Feature, Listed, Part, Project, Reach, Role, read_parts};
use blobs::Blobs;
use changes::Changes;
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
        Self::under(project, &project.documents_dir()?, reference, &[])
    }

    /// Compares one feature, which may lie anywhere. If git ignores it, it is new.
    pub fn one(project: &'a Project, reference: &str, feature: &Feature) -> Result<Self> {
        let is_listed = project.specs().is_ok_and(|specs| feature.path.starts_with(specs));
        let all = is_listed.then(|| project.documents_dir()).transpose()?;
        let dir =
            all.as_deref().or(feature.dir()).or(feature.path.parent()).unwrap_or(&feature.path);
        let mut own = documents(project, &feature.path);
        own.retain(|document| document.starts_with(dir));
        own.push(feature.path.clone());
        Self::under(project, dir, reference, &own)
    }

    fn under(
        project: &'a Project,
        dir: &Path,
        reference: &str,
        even_if_ignored: &[PathBuf],
    ) -> Result<Self> {
        let base = MergeBase::find(dir, reference)?;
        let changes = Changes::since(&base, even_if_ignored)?;
        let mut touched = BTreeSet::new();
        for path in changes.paths() {
            // A look that fails here fails again below.
            let was_feature = |dir: &Path| had_documents(project, dir, &changes).unwrap_or(true);
            touched.extend(project.owner_of(path, was_feature)?);
            touched.extend(project.sharers_of(path)?.into_iter().map(|feature| feature.path));
        }
        let (mut new, mut gone) = (BTreeSet::new(), BTreeSet::new());
        for feature in &touched {
            let had_documents = had_documents(project, feature, &changes)?;
            let has_documents = first(own_documents(project, feature), input::exists)?.is_some();
            if !had_documents && input::exists(feature)? {
                new.insert(feature.clone());
            } else if !has_documents
                && (had_documents || first(documents(project, feature), input::exists)?.is_none())
            {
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
    pub fn features(&self, reach: Reach, cx: &mut Context) -> Result<Vec<Listed>> {
        let specs = self.project.specs()?;
        let mut differing = vec![];
        for path in &self.touched {
            differing.extend((!self.is_only_moved(path)?).then_some(path));
        }
        let listed = differing.into_iter().filter_map(|path| {
            Listed::new(self.project.layout, path.strip_prefix(specs).ok()?.to_owned())
        });
        let mut features: Vec<_> =
            listed.filter(|listed| reach == Reach::All || !listed.in_container).collect();
        features.sort_unstable();
        if features.is_empty() {
            self.project.warn_if_empty(cx)?;
        }
        Ok(features)
    }

    /// The document of `feature` that is, or would be, at `path`, as it was; `None` if the feature
    /// had none then.
    pub fn read(&self, feature: &Feature, path: &Path) -> Result<Option<Vec<u8>>> {
        let Some(former) = self.former_path(feature, path)? else { return Ok(None) };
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
        let former_dir = self.former_path(feature, &dir)?.unwrap_or_else(|| dir.clone());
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
            .hint(format!("to go on without it, name a later commit or leave out {SINCE}"))
    }

    fn is_only_moved(&self, path: &Path) -> Result<bool> {
        let Some(from) = self.moved_from.get(path) else { return Ok(false) };
        let feature = self.project.feature_at(path.to_owned());
        let names = [self.project.feature_at(from.clone()).id(), feature.id()];
        let mut is_same = self.is_only_renamed(&feature, from, path, &names);
        let documents =
            Role::ALL.into_iter().filter_map(|role| self.project.document(&feature, role));
        for now in documents.filter(|document| !document.starts_with(path)) {
            is_same &= match self.former_path(&feature, &now)? {
                Some(then) => self.is_only_renamed(&feature, &then, &now, &names),
                None => !input::exists(&now)?,
            };
        }
        Ok(is_same)
    }

    /// Whether `to` holds what `from` held, but for the feature's `names`, the old and the new.
    /// Renumbering puts the one for the other in its documents.
    fn is_only_renamed(
        &self,
        feature: &Feature,
        from: &Path,
        to: &Path,
        names: &[String; 2],
    ) -> bool {
        let nameless = |text: Vec<u8>| {
            names.iter().fold(text.replace("\r\n", "\n"), |text, name| text.replace(name, "\0"))
        };
        // What cannot be read differs, and is reported when it is read again.
        let is_same = |file: &PathBuf| match (self.read(feature, file), input::read_text(file)) {
            (Ok(Some(then)), Ok(now)) => nameless(then) == nameless(now),
            _ => false,
        };
        self.changes.edited_in_move(from, to).is_some_and(|edited| edited.iter().all(is_same))
    }

    /// Where `path`, a file or directory of `feature`, was; `None` for a role that it then lacked.
    fn former_path(&self, feature: &Feature, path: &Path) -> Result<Option<PathBuf>> {
        let project = self.project;
        let from = self.moved_from.get(&feature.path).unwrap_or(&feature.path);
        let has_path =
            |role: &Role| project.candidates(feature, *role).iter().any(|own| own == path);
        if let Some(role) = Role::ALL.into_iter().find(has_path) {
            let mut former = feature.clone();
            former.path.clone_from(from);
            return first(project.candidates(&former, role), |path| self.changes.existed(path));
        }
        let name = feature.dir().and_then(|dir| path.strip_prefix(dir).ok());
        Ok(Some(name.map_or_else(|| path.to_owned(), |name| from.join(name))))
    }
}

/// The paths that the documents of the feature at `path` may have. It need not exist.
fn documents(project: &Project, path: &Path) -> Vec<PathBuf> {
    let feature = project.feature_at(path.to_owned());
    Role::ALL.into_iter().flat_map(|role| project.candidates(&feature, role)).collect()
}

/// Those that move with it. A plan that is one file may leave its specification behind.
fn own_documents(project: &Project, path: &Path) -> Vec<PathBuf> {
    documents(project, path).into_iter().filter(|document| document.starts_with(path)).collect()
}

fn had_documents(project: &Project, path: &Path, changes: &Changes) -> Result<bool> {
    Ok(first(own_documents(project, path), |document| changes.existed(document))?.is_some())
}

fn first(paths: Vec<PathBuf>, test: impl Fn(&Path) -> Result<bool>) -> Result<Option<PathBuf>> {
    for path in paths {
        if test(&path)? {
            return Ok(Some(path));
        }
    }
    Ok(None)
}
