//! What a feature's documents are called, and which of them exist.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use base::{Error, Record, Result, record};
use frame::{input, key};

use crate::layout::Pattern;
use crate::{Feature, Project, Role};

/// A document of a feature, which need not exist.
pub struct Document {
    /// What it is listed as: its path inside the feature, or else the name of its file.
    pub name: String,
    pub path: PathBuf,
    pub role: Option<Role>,
}

pub(super) struct TemplateStart {
    pub file: PathBuf,
    pub start: Vec<u8>,
}

/// Judges documents, looking for each template once.
pub struct Docs<'a> {
    pub(super) project: &'a Project,
    /// By their directories, if any, and their names.
    pub(super) templates: BTreeMap<(Option<&'static str>, String), Option<TemplateStart>>,
    /// Not yet passed on.
    pub(super) warnings: Vec<String>,
}

impl<'a> Docs<'a> {
    pub fn new(project: &'a Project) -> Self {
        Self { project, templates: BTreeMap::new(), warnings: vec![] }
    }

    /// The feature's document with this role; `None` if the layout has no such role.
    pub fn with_role(&self, feature: &Feature, role: Role) -> Result<Option<Document>> {
        Ok(self.project.find_document(feature, role)?.map(|path| {
            let inside = feature.dir().and_then(|dir| path.strip_prefix(dir).ok());
            let name = inside.map_or(path.file_name().unwrap_or_default(), Path::as_os_str);
            Document { name: name.to_string_lossy().into_owned(), path, role: Some(role) }
        }))
    }

    pub(super) fn with_roles(&self, feature: &Feature) -> Result<Vec<Document>> {
        Role::ALL.into_iter().filter_map(|role| self.with_role(feature, role).transpose()).collect()
    }

    /// The document that a word of the user's means: `plan` is a role, `research` is short for
    /// `research.md`, `contracts` is a directory, and in OpenSpec a schema's artifact has an id.
    pub fn named(&self, feature: &Feature, word: &str) -> Result<Document> {
        let layout = feature.layout;
        let is_there = feature.dir().map_or(Ok(false), |dir| input::exists(&dir.join(word)))?;
        if let Some(role) = Role::named(word).filter(|_| !is_there) {
            return self.with_role(feature, role)?.ok_or_else(|| layout.lacks(role));
        }
        let Some(dir) = feature.dir() else {
            let own = self.with_roles(feature)?.into_iter().rfind(|document| document.name == word);
            let problem =
                || format!("the feature {} is a file, and so cannot hold '{word}'", feature.id());
            return own
                .ok_or_else(|| Error::bad(problem()).hint("name a role: spec, plan or tasks"));
        };
        let is_directory =
            layout.other_documents.iter().any(|other| other.name.strip_suffix('/') == Some(word));
        let name = match layout.artifacts.iter().find(|artifact| artifact.id == word) {
            Some(artifact) => artifact.generates.clone(),
            None if is_there || is_directory || word.contains('.') || word.ends_with('/') => {
                word.to_owned()
            }
            None => format!("{word}.md"),
        };
        Ok(Document { path: dir.join(&name), role: layout.role_of(&name), name })
    }

    /// The names of the documents that the layout knows of, in the order in which they are listed.
    pub fn well_known(&self, feature: &Feature) -> Result<Vec<String>> {
        let others = feature.layout.other_documents.iter().map(|other| other.name.to_owned());
        Ok(self
            .with_roles(feature)?
            .into_iter()
            .map(|document| document.name)
            .chain(others)
            .collect())
    }

    /// The names of the feature's documents, the well-known first. A directory's ends in `/`.
    pub fn available(&self, feature: &Feature) -> Result<Vec<String>> {
        let mut names = vec![];
        if let Some(dir) = feature.dir() {
            for entry in input::entries(dir)?.iter().filter(|entry| !entry.is_hidden()) {
                let (path, name) = (dir.join(&entry.name), entry.name.to_string_lossy());
                if entry.is_dir && !input::entries(&path)?.is_empty() {
                    names.push(format!("{name}/"));
                } else if !entry.is_dir && (!entry.is_link || path.exists()) {
                    names.push(name.into_owned());
                }
            }
        }
        let is_elsewhere =
            |pattern: &Pattern| !feature.layout.is_inside(*pattern) || pattern.inside.contains('/');
        for role in Role::ALL {
            if feature.layout.patterns(role).iter().any(is_elsewhere)
                && let Some(Document { name, path, .. }) = self.with_role(feature, role)?
                && input::is_file(&path)?
            {
                names.push(name);
            }
        }
        self.sort(feature, &mut names)?;
        Ok(names)
    }

    pub fn sort(&self, feature: &Feature, names: &mut [String]) -> Result<()> {
        let known = self.well_known(feature)?;
        let rank = |name: &str| known.iter().take_while(|known| *known != name).count();
        names.sort_by(|a, b| (rank(a), a).cmp(&(rank(b), b)));
        Ok(())
    }

    /// The keys that name a feature and the paths of its documents.
    pub fn paths(&self, feature: &Feature) -> Result<Record> {
        let (root, id) = (&self.project.root, feature.id());
        let mut keys = record! {
            key::REPO_ROOT => record::path(&root.dir)?,
            key::HAS_GIT => root.has_git(),
            key::LAYOUT => feature.layout.name,
            key::FEATURE_ID => id.as_str(),
            key::CURRENT_FEATURE => id.as_str(),
            key::BRANCH => id.as_str(),
            key::FEATURE_SOURCE => feature.source.name(),
        };
        keys.extend(feature.place_keys()?);
        for (key, role) in
            [key::FEATURE_SPEC, key::IMPL_PLAN, key::TASKS].into_iter().zip(Role::ALL)
        {
            let path = self.project.find_document(feature, role)?;
            keys.insert(key.into(), path.as_deref().map(record::path).transpose()?.into());
        }
        Ok(keys)
    }
}
