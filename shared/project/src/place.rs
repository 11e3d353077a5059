//! From a path to the feature that it belongs to, and from a layout to the paths that it covers.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use base::{Error, Result};
use frame::{Context, input, paths};

use crate::detect::{Home, Purpose};
use crate::features::{self, is_feature};
use crate::layout::{CUSTOM, Pattern, Shape};
use crate::{Feature, Layout, MAX_CONTAINERS, Project, Reach, Role, Root, Stamp, markers};

impl Project {
    /// The feature of this project that the file at `path` belongs to, and its role if it has one.
    /// The file need not exist. A document that all features share belongs to none.
    pub fn place_of(&self, path: &Path) -> Result<Option<(Feature, Option<Role>)>> {
        let has_it =
            |dir: &Path| self.layout.role_documents().any(|inside| dir.join(inside) == path);
        let found = self.owner_of(path, has_it)?;
        Ok(found.map(|found| {
            let feature = self.feature_at(found);
            let is_its =
                |role: &Role| self.candidates(&feature, *role).iter().any(|other| other == path);
            let role = Role::ALL.into_iter().rfind(is_its);
            (feature, role)
        }))
    }

    /// Every feature, if `file` is a document that they all share; otherwise none.
    pub(crate) fn sharers_of(&self, file: &Path) -> Result<Vec<Feature>> {
        let is_it = |(pattern, dir): &(Pattern, PathBuf)| {
            !pattern.has_name() && dir.join(pattern.entry) == file
        };
        if !self.pattern_dirs()?.iter().any(is_it) {
            return Ok(vec![]);
        }
        self.listing(Reach::All)?.features.iter().map(|listed| self.listed(listed)).collect()
    }

    /// The path of the feature that `file` belongs to. A directory for which `was_feature` holds
    /// counts as one, whatever is in it now.
    pub(crate) fn owner_of(
        &self,
        file: &Path,
        was_feature: impl Fn(&Path) -> bool,
    ) -> Result<Option<PathBuf>> {
        match self.feature_by_pattern(file)? {
            None if self.layout.shape() == Shape::Directory => {
                self.feature_above(file, was_feature)
            }
            found => Ok(found),
        }
    }

    /// The path of the feature that has `document` as a file outside any directory of its own.
    pub(crate) fn feature_by_pattern(&self, document: &Path) -> Result<Option<PathBuf>> {
        let (layout, specs) = (self.layout, self.specs()?);
        for (_, pattern) in layout.all_patterns().filter(|(_, pattern)| !layout.is_inside(*pattern))
        {
            let dir = layout.dir_of(pattern, specs, self.base_of(layout, specs));
            let found = pattern.entry_of(document).and_then(|entry| {
                let container = entry.parent()?.strip_prefix(&dir).ok()?;
                let name = layout.name_by(pattern, entry.file_name()?)?;
                let is_shared = !pattern.has_name() && layout.tasks.has_name();
                (self.may_contain(container) && !is_shared).then_some((container, name))
            });
            let Some((container, name)) = found else { continue };
            let path = specs.join(container).join(layout.tasks.entry_for(&name));
            if pattern != layout.tasks && !input::exists(&path)? {
                let mut lists = self.aliases().iter();
                let list = lists.rfind(|(_, aliases)| aliases.iter().any(|alias| *alias == name));
                let list = list.map(|(list, _)| list.clone());
                return Ok(Some(self.put_away(&name)?.or(list).unwrap_or(path)));
            }
            return Ok(Some(path));
        }
        Ok(None)
    }

    /// The path of the feature `name`, if it is in a container.
    fn put_away(&self, name: &str) -> Result<Option<PathBuf>> {
        if self.put_away.get().is_none() {
            let features = self.listing(Reach::All)?.features.into_iter();
            let inside = features.filter(|listed| listed.in_container);
            let paths: BTreeMap<_, _> =
                inside.map(|listed| (listed.id().into_owned(), listed.path)).collect();
            self.put_away.get_or_init(|| paths);
        }
        let specs = self.specs()?;
        Ok(self.put_away.get().and_then(|paths| paths.get(name)).map(|path| specs.join(path)))
    }

    /// The features in containers beside `path` that once had its name, such as
    /// `archive/2026-03-01-add-login`. A name with a number is never given out again.
    pub fn archived_namesakes(root: &Root, path: &Path, cx: &mut Context) -> Result<Vec<String>> {
        let (mut found, entry) = (vec![], path.file_name().unwrap_or_default());
        if Stamp::of(entry.as_encoded_bytes()).is_some() {
            return Ok(found);
        }
        // The caller needs no project. Without one, the path may still show a layout.
        let home = match Self::detect(root.clone(), Purpose::Find, cx) {
            Ok((project, _)) => Some(project.home_of(path)),
            Err(_) => Layout::around(path).map(|(layout, specs)| (layout, Some(specs))),
        };
        let Some((layout, Some(specs))) = home.filter(|(_, specs)| *specs == path.parent()) else {
            return Ok(found);
        };
        let (own, are_files) = (layout.name_of(entry), layout.shape() != Shape::Directory);
        let mut unreadable = features::scan(layout, specs, &mut |other| {
            let Some(name) = layout.name_of(other.name) else { return };
            let slug = Stamp::split(name.as_bytes()).map_or(name.as_bytes(), |(_, slug)| slug);
            if own.as_ref().is_some_and(|own| own.as_bytes() == slug)
                && other.is_file == are_files
                && !other.container.as_os_str().is_empty()
            {
                found.push(other.container.join(other.name).to_string_lossy().into_owned());
            }
        })?;
        found.sort();
        unreadable.pop().map_or(Ok(found), Err)
    }

    /// The outermost directory around `file` that is or was a feature.
    fn feature_above(
        &self,
        file: &Path,
        was_feature: impl Fn(&Path) -> bool,
    ) -> Result<Option<PathBuf>> {
        let (layout, specs) = (self.layout, self.specs()?);
        let mut container = PathBuf::new();
        for name in file.parent().and_then(|dir| dir.strip_prefix(specs).ok()).into_iter().flatten()
        {
            if !self.may_contain(&container) {
                break;
            }
            let parent = specs.join(&container);
            let dir = parent.join(name);
            if is_feature(layout, &parent, name)?
                || layout.name_of(name).is_some() && was_feature(&dir)
            {
                return Ok(Some(dir));
            }
            container.push(name);
        }
        Ok(None)
    }

    /// Whether a listing looks into `container`, a path from the specs directory.
    pub(crate) fn may_contain(&self, container: &Path) -> bool {
        let most = if self.layout.has_containers() { MAX_CONTAINERS } else { 0 };
        container.iter().count() <= most
            && !container.iter().any(|name| name.as_encoded_bytes().starts_with(b"."))
    }

    /// The project and the features that `file` belongs to, wherever the command was started. The
    /// project may be a package of a larger one, and need not have a marker of its own.
    pub fn of_file(file: &Path, cx: &mut Context) -> Result<Option<(Self, Vec<Feature>)>> {
        let file = paths::absolute(file)?;
        let mut root = Root::find(cx)?;
        if !root.pinned && (markers::root_around(&file)?.is_some() || !file.starts_with(&root.dir))
        {
            root = Root::of_file(&file, cx)?;
        }
        if let Some(own) = Self::of_file_under(root.clone(), &file, cx)? {
            return Ok(Some(own));
        }
        let Some(package) = root.package_with(&file, cx)? else { return Ok(None) };
        Ok(Self::of_file_under(package, &file, cx).map_err(|error| cx.skip(error)).unwrap_or(None))
    }

    fn of_file_under(
        root: Root,
        file: &Path,
        cx: &mut Context,
    ) -> Result<Option<(Self, Vec<Feature>)>> {
        let mut project = Self::detect(root, Purpose::Find, cx)?.0;
        let mut found = None;
        if project.specs().is_ok() {
            let sharers = project.sharers_of(file)?;
            if !sharers.is_empty() {
                return Ok(Some((project, sharers)));
            }
            found = project.place_of(file)?;
        }
        if found.is_none()
            && let Some((layout, base)) = Layout::project_around(file)
            && base.starts_with(&project.root.dir)
        {
            project = project.with_home(Home::under(base, layout))?;
            // Any project may have a directory `specs`, with numbered files of tests in it.
            let is_sure = |feature: &Feature| match feature.dir() {
                Some(dir) if layout.numbered => features::has_document(layout, dir),
                _ => Ok(true),
            };
            if let Some(place) = project.place_of(file)? {
                found = is_sure(&place.0)?.then_some(place);
            }
        }
        Ok(found.map(|(feature, _)| (project, vec![feature])))
    }

    /// The feature that has, or would have, `list` as its task list.
    pub fn feature_of_list(&self, list: &Path) -> Result<Feature> {
        let list = paths::absolute(list)?;
        let (layout, specs) = self.home_of(&list);
        let entry =
            [layout.tasks, self.layout.tasks].into_iter().find_map(|tasks| tasks.entry_of(&list));
        let is_in_place = specs.is_some() || layout.shape() == Shape::Directory;
        Ok(self.feature_at(
            entry.filter(|_| is_in_place).or(list.parent()).unwrap_or(&list).to_owned(),
        ))
    }

    /// The innermost directory that holds all the documents of all features.
    pub fn documents_dir(&self) -> Result<PathBuf> {
        let specs = self.specs()?;
        let dirs = self.pattern_dirs()?;
        let common =
            specs.ancestors().find(|common| dirs.iter().all(|(_, dir)| dir.starts_with(common)));
        Ok(common.unwrap_or(specs).to_owned())
    }

    fn pattern_dirs(&self) -> Result<Vec<(Pattern, PathBuf)>> {
        let (layout, specs) = (self.layout, self.specs()?);
        let with_dir =
            |(_, pattern)| (pattern, layout.dir_of(pattern, specs, self.base_of(layout, specs)));
        Ok(layout.all_patterns().map(with_dir).collect())
    }

    /// Globs from the root that cover the features' files and as little else as can be, such as
    /// `specs/**`, `docs/plans/*.md` and `TODO.md`.
    pub fn document_globs(&self) -> Result<Vec<String>> {
        let mut globs = vec![];
        for (pattern, dir) in self.pattern_dirs()? {
            let dir = self.relative(&dir);
            // In a project's own layout, the directory may be one of code: `src/{name}/TODO.md`.
            let is_all_documents = self.layout.name != CUSTOM
                && self.layout.is_inside(pattern)
                && self.layout.has_containers();
            let glob = if is_all_documents { dir.join("**") } else { pattern.path_in(dir, "*") };
            globs.push(glob.to_string_lossy().into_owned());
        }
        globs.dedup();
        Ok(globs)
    }

    /// The patterns, in git's form and from the root, that match the task lists.
    pub fn list_patterns(&self) -> Result<Vec<String>> {
        let specs = self.specs()?;
        let Ok(dir) = specs.strip_prefix(&self.root.dir) else {
            return Err(Error::bad(format!("{} is outside the project", specs.display())));
        };
        let mut layouts = vec![self.layout];
        for listed in self.listing(Reach::All)?.features {
            layouts.push(self.listed(&listed)?.layout);
        }
        let pattern = |layout: &&Layout| attribute_pattern(dir, layout);
        let patterns: BTreeSet<_> = layouts.iter().map(pattern).collect();
        Ok(patterns.into_iter().collect())
    }
}

/// `specs/**/tasks.md`, for the lists of `layout` in `specs`.
fn attribute_pattern(specs: &Path, layout: &Layout) -> String {
    // No path has a NUL, so that can stand for a star until the others are escaped.
    let dir = if layout.has_containers() { specs.join("\0\0") } else { specs.to_owned() };
    let path = match layout.tasks {
        Pattern { entry: "{name}", inside, .. }
            if layout.has_containers() && !inside.is_empty() =>
        {
            dir.join(inside)
        }
        tasks => tasks.path_in(&dir, "\0"),
    };
    let mut pattern = String::new();
    for c in path.to_string_lossy().chars() {
        pattern.extend("*?[\\".contains(c).then_some('\\'));
        pattern.push(if c == '\0' { '*' } else { c });
    }
    pattern
}
