//! Listing the features of a specs directory.
//!
//! Where features are files, they are those that fit the layout's pattern, and any directory is a
//! container. Otherwise a directory is a feature or a container, which is searched for more features:
//!
//! ```text
//! specs/003-maps/                a feature, by its number (where the layout numbers them)
//! specs/login/spec.md            a feature, by its document
//! specs/done/2025/001-first/     two containers and a feature
//! specs/current -> 003-maps      a second name, which is left out
//! ```

use std::borrow::Cow;
use std::collections::{BTreeMap, BTreeSet};
use std::ffi::OsStr;
use std::path::{Path, PathBuf};

use base::{Error, Result};
use frame::input;

use crate::layout::Shape;
use crate::{Layout, Stamp, name};

/// How many containers may lie between the specs directory and a feature.
pub const MAX_CONTAINERS: usize = 3;

/// A feature or a file, as the scan meets it.
pub struct Found<'a> {
    /// The container it is in, from the specs directory; empty at the top.
    pub container: &'a Path,
    pub name: &'a OsStr,
    pub is_file: bool,
}

struct Scan<'a> {
    layout: &'a Layout,
    specs: &'a Path,
    max_containers: usize,
    visit: &'a mut dyn FnMut(Found),
    /// Where the links that were followed lead. Filled only once a link is met.
    covered: BTreeSet<PathBuf>,
    unreadable: Vec<Error>,
}

/// Shows `visit` every feature, and every file beside one, in no order. Gives the errors of the
/// directories in `specs` that could not be read.
pub fn scan(layout: &Layout, specs: &Path, visit: &mut dyn FnMut(Found)) -> Result<Vec<Error>> {
    scan_to_depth(layout, specs, MAX_CONTAINERS, visit)
}

fn scan_to_depth(
    layout: &Layout,
    specs: &Path,
    max_containers: usize,
    visit: &mut dyn FnMut(Found),
) -> Result<Vec<Error>> {
    let max_containers = if layout.has_containers() { max_containers } else { 0 };
    let mut scan =
        Scan { layout, specs, max_containers, visit, covered: BTreeSet::new(), unreadable: vec![] };
    scan.container(specs, Path::new(""))?;
    Ok(scan.unreadable)
}

impl Scan<'_> {
    fn container(&mut self, dir: &Path, container: &Path) -> Result<()> {
        let (mut links, others): (Vec<_>, Vec<_>) =
            input::entries(dir)?.into_iter().partition(|entry| entry.is_dir && entry.is_link);
        // Of two links to one directory, the same one must count every time.
        links.sort_by(|a, b| a.name.cmp(&b.name));
        let shows_hidden = self.layout.tasks.entry.starts_with('.');
        for entry in others.iter().chain(&links).filter(|entry| shows_hidden || !entry.is_hidden())
        {
            let name = &*entry.name;
            if !entry.is_dir {
                (self.visit)(Found { container, name, is_file: true });
            } else if (!entry.is_link || self.leads_somewhere_new(&dir.join(name))?)
                && let Err(error) = self.directory(dir, container, name)
            {
                self.unreadable.push(error);
            }
        }
        Ok(())
    }

    fn directory(&mut self, parent: &Path, container: &Path, name: &OsStr) -> Result<()> {
        if is_feature(self.layout, parent, name)? {
            (self.visit)(Found { container, name, is_file: false });
        } else if container.iter().count() < self.max_containers {
            self.container(&parent.join(name), &container.join(name))?;
        }
        Ok(())
    }

    fn leads_somewhere_new(&mut self, link: &Path) -> Result<bool> {
        if self.covered.is_empty() {
            self.covered.extend(input::real_path(self.specs)?);
        }
        let Some(end) = input::real_path(link)? else { return Ok(false) };
        let is_hidden =
            |path: &Path| path.iter().any(|part| part.as_encoded_bytes().starts_with(b"."));
        let lies_in_known = end.ancestors().any(|dir| {
            self.covered.contains(dir) && end.strip_prefix(dir).is_ok_and(|rest| !is_hidden(rest))
        });
        // The paths below a directory sort right after it.
        let holds_known =
            self.covered.range(end.clone()..).next().is_some_and(|known| known.starts_with(&end));
        let is_new = !lies_in_known && !holds_known;
        self.covered.extend(is_new.then_some(end));
        Ok(is_new)
    }
}

/// What a directory's name alone says about it.
#[derive(Clone, Copy, PartialEq)]
pub enum NameSays {
    /// `003-maps`.
    Feature,
    /// `7`, `2025-q1`: a feature, unless it has features inside and no document of its own.
    FeatureOrContainer,
    /// `login`, `archive`, `2025`: only a document makes it a feature.
    Nothing,
}

impl NameSays {
    pub fn of(name: &[u8]) -> Self {
        match Stamp::split(name) {
            None => Self::Nothing,
            Some((stamp, b"")) if name::is_year(stamp) => Self::Nothing,
            Some((stamp, slug)) if slug.is_empty() || name::is_year(stamp) => {
                Self::FeatureOrContainer
            }
            Some(_) => Self::Feature,
        }
    }
}

/// Whether the directory `name` in `parent` is a feature.
pub(super) fn is_feature(layout: &Layout, parent: &Path, name: &OsStr) -> Result<bool> {
    if layout.shape() != Shape::Directory || layout.name_of(name).is_none() {
        return Ok(false);
    }
    let says =
        if layout.numbered { NameSays::of(name.as_encoded_bytes()) } else { NameSays::Nothing };
    if says == NameSays::Feature {
        return Ok(true);
    }
    let dir = parent.join(name);
    if is_marked(layout, &dir)? {
        return Ok(true);
    }
    if says == NameSays::Nothing {
        return Ok(false);
    }
    for inner in input::entries(&dir)?.iter().filter(|entry| entry.is_dir && !entry.is_hidden()) {
        if Stamp::of(inner.name.as_encoded_bytes()).is_some()
            || is_marked(layout, &dir.join(&inner.name))?
        {
            return Ok(false);
        }
    }
    Ok(true)
}

fn is_marked(layout: &Layout, dir: &Path) -> Result<bool> {
    if has_document(layout, dir)? {
        return Ok(true);
    }
    for mark in layout.feature_marks {
        if input::metadata(&dir.join(mark))?.is_some() {
            return Ok(true);
        }
    }
    Ok(false)
}

pub(super) fn has_document(layout: &Layout, dir: &Path) -> Result<bool> {
    for document in layout.role_documents() {
        if input::is_file(&dir.join(document))? {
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
    name: String,
}

impl Listed {
    /// The feature at `path`, from the specs directory, if its name fits the layout.
    pub(crate) fn new(layout: &Layout, path: PathBuf) -> Option<Self> {
        let name = layout.name_of(path.file_name()?)?.into_owned();
        let in_container = path.parent().is_some_and(|parent| !parent.as_os_str().is_empty());
        Some(Self { in_container, stamp: Stamp::of(name.as_bytes()), path, name })
    }

    pub fn id(&self) -> Cow<'_, str> {
        Cow::Borrowed(&self.name)
    }

    /// Its name, after those of its containers: what a person is shown, and may type.
    pub fn label(&self) -> String {
        self.path.with_file_name(&self.name).to_string_lossy().into_owned()
    }
}

/// Which features to list.
#[derive(Clone, Copy, PartialEq)]
pub enum Reach {
    OutsideContainers,
    All,
}

pub struct Listing {
    /// Those outside containers first; then unnumbered, numbered and dated, each in order.
    pub features: Vec<Listed>,
    pub unreadable: Vec<Error>,
    pub(crate) aliases: Aliases,
}

/// For the path of a task list, the other names that its optional documents have, latest first.
/// The plan `2026-02-28-maps` may follow a design of the day before, `2026-02-27-maps`.
pub(crate) type Aliases = BTreeMap<PathBuf, Vec<String>>;

/// The features in `specs`, of the project at `base`.
pub(super) fn list(layout: &Layout, specs: &Path, base: &Path, reach: Reach) -> Result<Listing> {
    let apart = names_apart(layout, specs, base)?;
    let depth = if reach == Reach::All || !apart.is_empty() { MAX_CONTAINERS } else { 0 };
    let (mut features, are_files) = (vec![], layout.shape() != Shape::Directory);
    let unreadable = scan_to_depth(layout, specs, depth, &mut |found| {
        if found.is_file == are_files {
            features.extend(Listed::new(layout, found.container.join(found.name)));
        }
    })?;
    let mut aliases = Aliases::new();
    if !apart.is_empty() {
        let known: BTreeSet<_> = features.iter().map(|listed| listed.name.clone()).collect();
        let mut lone = BTreeMap::<_, Vec<_>>::new();
        for name in apart.iter().rev().filter(|name| !known.contains(*name)) {
            lone.entry(name::undated(name)).or_default().push(name.clone());
        }
        if layout.patterns_outside().all(|pattern| layout.is_optional(pattern)) {
            for listed in &features {
                let names = lone.get(name::undated(&listed.name));
                aliases.extend(names.map(|names| (specs.join(&listed.path), names.clone())));
            }
            let taken: BTreeSet<_> = known.iter().map(|name| name::undated(name)).collect();
            lone.retain(|slug, _| !taken.contains(slug));
        }
        let entries = lone.values().flatten().map(|name| layout.tasks.entry_for(name));
        features.extend(entries.filter_map(|entry| Listed::new(layout, entry.into())));
        features.retain(|listed| reach == Reach::All || !listed.in_container);
    }
    features.sort_unstable();
    Ok(Listing { features, unreadable, aliases })
}

/// The names of the features that have a document in another place than their task list. It may be
/// their only one so far.
fn names_apart(layout: &Layout, specs: &Path, base: &Path) -> Result<BTreeSet<String>> {
    let mut names = BTreeSet::new();
    for pattern in layout.patterns_outside() {
        let dir = layout.dir_of(pattern, specs, base);
        for entry in
            input::entries(&dir)?.iter().filter(|entry| entry.is_dir != pattern.inside.is_empty())
        {
            if let Some(name) = layout.name_by(pattern, &entry.name)
                && (!entry.is_dir || input::is_file(&pattern.path_in(&dir, &name))?)
            {
                names.insert(name.into_owned());
            }
        }
    }
    Ok(names)
}

/// Whether `specs` holds a feature. What is merely called `specs` may be a file.
pub(super) fn has_any(layout: &Layout, specs: &Path, base: &Path) -> Result<bool> {
    if !input::is_dir(specs)? {
        return Ok(!names_apart(layout, specs, base)?.is_empty());
    }
    // Usually the first entry settles it.
    for entry in input::entries(specs)?.iter().filter(|entry| entry.is_dir) {
        if is_feature(layout, specs, &entry.name).unwrap_or(false) {
            return Ok(true);
        }
    }
    Ok(!list(layout, specs, base, Reach::All)?.features.is_empty())
}
