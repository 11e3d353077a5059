//! A feature's documents: which exist, and which are written.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use super::{Feature, Project};
use crate::{Context, Record, Result, input, record};

/// The documents of the workflow, in the order they are written.
pub const CORE_DOCS: [&str; 3] = ["spec.md", "plan.md", "tasks.md"];
pub const OTHER_DOCS: [&str; 4] = ["research.md", "data-model.md", "quickstart.md", "contracts/"];

const PEEK: u64 = 256;

/// Judges documents, looking for each template once.
pub struct Docs<'a> {
    project: &'a Project,
    /// For each document, its template's file and first bytes.
    templates: BTreeMap<String, Option<(PathBuf, Vec<u8>)>>,
}

impl<'a> Docs<'a> {
    pub fn new(project: &'a Project) -> Self {
        Self { project, templates: BTreeMap::new() }
    }

    /// The names in a feature's directory, the well-known first. A directory's name ends in `/`.
    pub fn available(dir: &Path) -> Result<Vec<String>> {
        let mut names = vec![];
        for entry in input::entries(dir)?.iter().filter(|entry| !entry.is_hidden()) {
            let (path, name) = (dir.join(&entry.name), entry.name.to_string_lossy());
            if entry.is_dir && !input::entries(&path)?.is_empty() {
                names.push(format!("{name}/"));
            } else if !entry.is_dir && (!entry.is_link || path.exists()) {
                names.push(name.into_owned());
            }
        }
        Self::sort(&mut names);
        Ok(names)
    }

    pub fn sort(names: &mut [String]) {
        let rank = |name: &str| {
            CORE_DOCS.iter().chain(&OTHER_DOCS).take_while(|doc| **doc != name).count()
        };
        names.sort_by(|a, b| (rank(a), a).cmp(&(rank(b), b)));
    }

    /// Why the document `name` in `dir` is not written; `None` if it is.
    pub fn unwritten(
        &mut self,
        cx: &mut Context,
        dir: &Path,
        name: &str,
    ) -> Result<Option<&'static str>> {
        let path = dir.join(name);
        let Some(stem) = name.strip_suffix(".md") else {
            return Ok(match input::metadata(&path)? {
                None => Some("missing"),
                Some(meta) if meta.is_dir() => input::entries(&path)?.is_empty().then_some("empty"),
                Some(meta) => (meta.len() == 0).then_some("empty"),
            });
        };
        let Some(start) = input::try_read_start(&path, PEEK)? else { return Ok(Some("missing")) };
        let template = self.templates.entry(stem.to_owned()).or_insert_with(|| {
            let peek =
                |file: PathBuf| Ok(input::try_read_start(&file, PEEK)?.map(|start| (file, start)));
            let found = self.project.template_file(stem);
            found.and_then(|file| file.map_or(Ok(None), peek)).unwrap_or_else(|error| {
                cx.warn(format!("{name} was not compared with its template: {error}"));
                None
            })
        });
        // The first lines nearly always settle it.
        let differs =
            |(_, other): &(PathBuf, Vec<u8>)| solid(&start).zip(solid(other)).any(|(a, b)| a != b);
        if !input::is_blank(&start) && template.as_ref().is_none_or(differs) {
            return Ok(None);
        }
        let content = input::read(&path)?;
        Ok(match template {
            _ if input::is_blank(&content) => Some("empty"),
            Some((file, _)) if solid(&content).eq(solid(&input::read(file)?)) => {
                Some("still the template")
            }
            _ => None,
        })
    }

    /// The first core document that is not written.
    pub fn next(&mut self, cx: &mut Context, dir: &Path) -> Result<Option<&'static str>> {
        for doc in CORE_DOCS {
            if self.unwritten(cx, dir, doc)?.is_some() {
                return Ok(Some(doc));
            }
        }
        Ok(None)
    }

    /// The keys that name a feature and the paths of its core documents.
    pub fn paths(&self, feature: &Feature) -> Result<Record> {
        let (root, id) = (&self.project.root, feature.id());
        let [spec, plan, tasks] = CORE_DOCS.map(|doc| record::path(&feature.dir.join(doc)));
        Ok(record! {
            "REPO_ROOT" => record::path(&root.dir)?,
            "HAS_GIT" => root.has_git(),
            "FEATURE_ID" => id.as_str(),
            "CURRENT_FEATURE" => id.as_str(),
            "BRANCH" => id.as_str(),
            "FEATURE_SOURCE" => feature.source.name(),
            "FEATURE_DIR" => record::path(&feature.dir)?,
            "FEATURE_SPEC" => spec?,
            "IMPL_PLAN" => plan?,
            "TASKS" => tasks?,
        })
    }

    /// The keys that say how far the documents in `dir` have come.
    pub fn progress(
        &mut self,
        cx: &mut Context,
        dir: &Path,
        available: Vec<String>,
    ) -> Result<Record> {
        Ok(record! { "AVAILABLE_DOCS" => available, "NEXT_DOC" => self.next(cx, dir)? })
    }
}

/// A text without its spacing, which an editor may change by merely saving it.
fn solid(text: &[u8]) -> impl Iterator<Item = &u8> {
    input::without_bom(text).iter().filter(|byte| !byte.is_ascii_whitespace())
}

impl Project {
    /// The short form of a feature's keys, for tools whose job is one of its documents.
    pub fn feature_keys(&self, feature: &Feature) -> Result<Record> {
        Ok(record! {
            "REPO_ROOT" => record::path(&self.root.dir)?,
            "FEATURE_ID" => feature.id(),
            "FEATURE_SOURCE" => feature.source.name(),
            "FEATURE_DIR" => record::path(&feature.dir)?,
        })
    }
}
