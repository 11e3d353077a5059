//! The directory that is being numbered: locking it, and counting what is in it.

use std::path::{Path, PathBuf};

use base::{Error, Record, Result, record};
use frame::{Context, Locked, Origin, Target, input, key};
use project::layout::SPEC_KIT;
use project::{Feature, Layout, Need, Project, Reach};

use crate::args::Options;
use crate::git::Repository;
use crate::used_names::UsedNames;

/// The longest file name that Linux and macOS allow.
const MAX_NAME: usize = 255;

pub struct Place<'a> {
    pub options: &'a Options,
    pub project: &'a Project,
    /// As it is printed.
    pub dir: PathBuf,
    origin: Origin,
    /// With `--in-feature`, the feature that it lies in.
    feature: Option<Feature>,
    /// With `--git`, where else its names are counted.
    repository: Option<Repository>,
}

impl<'a> Place<'a> {
    pub fn find(options: &'a Options, project: &'a Project, cx: &mut Context) -> Result<Self> {
        let need = if options.writes { Need::Write } else { Need::Read };
        let feature =
            options.in_feature.as_ref().map(|_| project.feature(cx, None, need)).transpose()?;
        let (dir, origin) = match feature.as_ref().zip(options.in_feature.as_ref()) {
            Some((feature, inside)) => {
                let Some(dir) = feature.dir() else {
                    let problem = format!("the feature {} is a file", feature.id());
                    return Err(Error::bad(problem).at("--in-feature").hint("use --dir"));
                };
                (dir.join(inside).components().collect(), feature.origin)
            }
            None => (project.specs()?.to_owned(), project.specs_origin()),
        };
        let mut repository = None;
        if options.git.unwrap_or(project.settings.git) {
            repository = Repository::around(&project.root.boundary().resolve(&dir)?)?;
            if repository.is_none() {
                let problem = format!("{} is not in a git work tree", dir.display());
                // The setting travels with a project into places that git does not, such as an archive.
                if options.git.is_some() {
                    return Err(Error::bad(problem).at("--git"));
                }
                cx.warn(format!("{problem}, so no branches were counted"));
            }
        }
        Ok(Self { options, project, dir, origin, feature, repository })
    }

    /// Whether what is numbered here is the project's features, not files or other directories.
    pub fn holds_features(&self) -> bool {
        self.options.extensions.is_empty() && self.project.is_own_specs()
    }

    /// The layout that says how names here are read. Outside its features, they are numbered.
    pub fn layout(&self) -> &'static Layout {
        if self.holds_features() { self.project.layout } else { &SPEC_KIT }
    }

    /// The target for `path`, a name in or below this directory.
    pub fn entry(&self, path: &Path) -> Result<Target> {
        self.project.root.boundary().entry(path, self.origin)
    }

    /// Locks this directory, the other worktrees' way to it, and `targets`.
    pub fn lock(&self, mut targets: Vec<Target>, cx: &mut Context) -> Result<Vec<Locked>> {
        // The new name is not known yet. Any name here locks the directory.
        targets.insert(0, self.entry(&self.dir.join("new"))?);
        let shared = self.repository.as_ref().and_then(Repository::shared_dir);
        Ok(cx.changes.lock_with(targets, shared.as_deref())?.split_off(1))
    }

    pub fn count(&self, cx: &mut Context) -> Result<UsedNames<'a>> {
        let mut used =
            UsedNames::new(self.layout(), &self.options.extensions, self.holds_features());
        used.add_directory(&self.dir)?;
        if self.layout().is_further() {
            used.add_features(&self.project.listing(Reach::All)?.features);
        }
        if let Some(repository) = &self.repository {
            repository.count(&mut used, cx)?;
        }
        for error in std::mem::take(&mut used.unreadable) {
            if self.options.writes {
                return Err(error.hint("a number may be in use there"));
            }
            cx.skip(error);
        }
        Ok(used)
    }

    /// The keys for a number, and for the name that it begins. Inside a feature, the context keys
    /// stay that feature's, so that the next command of a pipeline still works on it.
    pub fn keys(&self, number: Option<String>, name: Option<&str>) -> Result<Record> {
        let (mut keys, name_key) = match &self.feature {
            Some(feature) => (self.project.feature_keys(feature)?, key::NAME),
            None => (Record::new(), key::FEATURE_ID),
        };
        let number_key = if self.feature.is_some() { "NUMBER" } else { key::FEATURE_NUM };
        keys.extend(record! { number_key => number, key::REPO_ROOT => record::path(&self.project.root.dir)? });
        keys.extend(name.map(|name| (name_key.to_owned(), name.into())));
        Ok(keys)
    }

    /// The name of the directory, or the names of the files, that `id` stands for.
    pub fn names_for(&self, id: &str) -> Vec<String> {
        match &self.options.extensions[..] {
            [] => vec![self.layout().tasks.entry_for(id)],
            extensions => extensions.iter().map(|extension| format!("{id}.{extension}")).collect(),
        }
    }
}

/// Refuses a path that cannot be made, or that exists.
pub fn check_free(path: &Path) -> Result<()> {
    if path.file_name().is_some_and(|name| name.len() > MAX_NAME) {
        return Err(Error::bad(format!("the name is longer than {MAX_NAME} bytes"))
            .hint("shorten the slug with spec-slug --max-bytes"));
    }
    if input::own_metadata(path)?.is_some() {
        return Err(Error::no(format!("{} already exists", path.display())));
    }
    Ok(())
}
