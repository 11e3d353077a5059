//! A feature's documents: which exist, and which are written.

use std::collections::BTreeMap;
use std::fmt;
use std::path::{Path, PathBuf};

use base::{Record, Result, encoding, record};
use documents::tasks;
use frame::{Context, input, key};

use crate::unfilled::{self, without_spacing};
use crate::{Feature, Project, Role};

pub const STAGE: &str = "STAGE";

/// How much of a document, and of its template, is read to see that they differ.
const PEEK: u64 = 256;

/// A larger file that is not Markdown is taken to have content, and is not read.
const LARGEST_BLANK: u64 = 64 << 10;

/// Why a document does not count as written.
#[derive(Clone, Copy, PartialEq)]
pub enum Unwritten {
    Missing,
    Empty,
    StillTemplate,
}

/// What follows `NAME is` in a message.
impl fmt::Display for Unwritten {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(match self {
            Self::Missing => "missing",
            Self::Empty => "empty",
            Self::StillTemplate => "still the template",
        })
    }
}

#[derive(Clone, Copy, PartialEq)]
pub enum Stage {
    Specify,
    Plan,
    Tasks,
    Implement,
    Complete,
}

impl Stage {
    pub fn name(self) -> &'static str {
        match self {
            Self::Specify => "specify",
            Self::Plan => "plan",
            Self::Tasks => "tasks",
            Self::Implement => "implement",
            Self::Complete => "complete",
        }
    }
}

struct TemplateStart {
    file: PathBuf,
    start: Vec<u8>,
}

/// Judges documents, looking for each template once.
pub struct Docs<'a> {
    project: &'a Project,
    templates: BTreeMap<String, Option<TemplateStart>>,
    /// Not yet passed on.
    warnings: Vec<String>,
}

impl<'a> Docs<'a> {
    pub fn new(project: &'a Project) -> Self {
        Self { project, templates: BTreeMap::new(), warnings: vec![] }
    }

    /// The documents that the layout knows of, in the order in which they are listed.
    pub fn well_known(&self, dir: &Path) -> Vec<&'static str> {
        let layout = self.project.layout_in(dir);
        let others = layout.other_documents.iter().map(|other| other.name);
        Role::ALL.into_iter().map(|role| layout.name_in(dir, role)).chain(others).collect()
    }

    /// The names in a feature's directory, the well-known first. A directory's name ends in `/`.
    pub fn available(&self, dir: &Path) -> Result<Vec<String>> {
        let mut names = vec![];
        for entry in input::entries(dir)?.iter().filter(|entry| !entry.is_hidden()) {
            let (path, name) = (dir.join(&entry.name), entry.name.to_string_lossy());
            if entry.is_dir && !input::entries(&path)?.is_empty() {
                names.push(format!("{name}/"));
            } else if !entry.is_dir && (!entry.is_link || path.exists()) {
                names.push(name.into_owned());
            }
        }
        self.sort(dir, &mut names);
        Ok(names)
    }

    pub fn sort(&self, dir: &Path, names: &mut [String]) {
        let known = self.well_known(dir);
        let rank = |name: &str| known.iter().take_while(|known| **known != name).count();
        names.sort_by(|a, b| (rank(a), a).cmp(&(rank(b), b)));
    }

    /// The name in the feature at `dir` that a word of the user's means: `plan` is a role,
    /// `research` is short for `research.md`, and `contracts` is a directory.
    pub fn name_for(&self, dir: &Path, word: &str) -> String {
        let layout = self.project.layout_in(dir);
        let is_directory =
            layout.other_documents.iter().any(|other| other.name.strip_suffix('/') == Some(word));
        match Role::named(word) {
            Some(role) if !dir.join(word).exists() => layout.name_in(dir, role).to_owned(),
            _ if is_directory
                || word.contains('.')
                || word.ends_with('/')
                || dir.join(word).exists() =>
            {
                word.to_owned()
            }
            _ => format!("{word}.md"),
        }
    }

    /// Why the file or directory at `path` is not written; `None` if it is.
    pub fn unwritten(&mut self, cx: &mut Context, path: &Path) -> Result<Option<Unwritten>> {
        let answer = self.judge(path, None);
        self.take_warnings().into_iter().for_each(|warning| cx.warn(warning));
        answer
    }

    /// The warnings of [`Self::next_given`].
    pub fn take_warnings(&mut self) -> Vec<String> {
        std::mem::take(&mut self.warnings)
    }

    /// `bytes` are those of the file, if they have been read already.
    fn judge(&mut self, path: &Path, bytes: Option<&[u8]>) -> Result<Option<Unwritten>> {
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        let Some(stem) = name.strip_suffix(".md") else {
            return Ok(match input::metadata(path)? {
                None => Some(Unwritten::Missing),
                Some(_) => (!has_content(path)?).then_some(Unwritten::Empty),
            });
        };
        let start = match bytes {
            Some(bytes) => Some(bytes[..bytes.len().min(PEEK as usize)].to_vec()),
            None => input::try_read_start(path, PEEK)?,
        };
        let Some(start) = start else {
            return Ok(Some(Unwritten::Missing));
        };
        let template = self.template(stem);
        // The first lines nearly always settle it.
        let differs = |template: &TemplateStart| {
            without_spacing(&start).zip(without_spacing(&template.start)).any(|(a, b)| a != b)
        };
        if !encoding::is_blank(&start)
            && template.is_none_or(differs)
            && !unfilled::has_unfilled_title(&start)
        {
            return Ok(None);
        }
        let content = input::read(path)?;
        if encoding::is_blank(&content) {
            return Ok(Some(Unwritten::Empty));
        }
        let template = template.map(|template| input::read(&template.file)).transpose()?;
        let is_copy = template
            .as_ref()
            .is_some_and(|text| without_spacing(&content).eq(without_spacing(text)));
        let is_template = is_copy || unfilled::is_some_template(&content, template.as_deref());
        Ok(is_template.then_some(Unwritten::StillTemplate))
    }

    fn template(&mut self, stem: &str) -> Option<&TemplateStart> {
        let look = || {
            let Some(file) = self.project.template_file(stem)? else { return Ok(None) };
            Ok(input::try_read_start(&file, PEEK)?.map(|start| TemplateStart { file, start }))
        };
        let found = self.templates.entry(stem.to_owned()).or_insert_with(|| {
            look().unwrap_or_else(|error: base::Error| {
                self.warnings
                    .push(format!("{stem}.md was not compared with its template: {error}"));
                None
            })
        });
        found.as_ref()
    }

    /// The name of the first document that the layout requires and that is not written.
    pub fn next(&mut self, cx: &mut Context, feature: &Feature) -> Result<Option<&'static str>> {
        let answer = self.next_given(feature, None);
        self.take_warnings().into_iter().for_each(|warning| cx.warn(warning));
        answer
    }

    /// Like `next`, for a thread that has no context, and that may have read the `tasks` already.
    pub fn next_given(
        &mut self,
        feature: &Feature,
        tasks: Option<&[u8]>,
    ) -> Result<Option<&'static str>> {
        let dir = &feature.path;
        let layout = self.project.layout_in(dir);
        for role in Role::ALL.into_iter().filter(|role| !layout.optional_roles.contains(role)) {
            let name = layout.name_in(dir, role);
            if self.judge(&dir.join(name), tasks.filter(|_| role == Role::Tasks))?.is_some() {
                return Ok(Some(name));
            }
        }
        Ok(None)
    }

    /// How far the work on `feature` has come, by its files alone.
    pub fn stage(&mut self, cx: &mut Context, feature: &Feature) -> Result<Stage> {
        let list = self.project.task_list(feature);
        let bytes = input::try_read_text(&list)?.unwrap_or_default();
        if tasks::is_finished(&bytes) {
            return Ok(Stage::Complete);
        }
        // Only a list with too many tasks fails to parse, and a template's are mere examples.
        let has_tasks =
            tasks::List::parse(&bytes).map_or(true, |list| list.tasks().next().is_some());
        if has_tasks && self.judge(&list, Some(&bytes))?.is_none() {
            return Ok(Stage::Implement);
        }
        let layout = self.project.layout_of(feature);
        Ok(match self.next(cx, feature)?.and_then(|name| layout.role_of(name)) {
            Some(Role::Spec) => Stage::Specify,
            Some(Role::Plan) => Stage::Plan,
            Some(Role::Tasks) | None => Stage::Tasks,
        })
    }

    /// The value of `STAGE`. A list that cannot be read leaves it unknown, and is no error, since
    /// the other keys are still of use.
    pub fn stage_name(&mut self, cx: &mut Context, feature: &Feature) -> Option<&'static str> {
        let stage = self.stage(cx, feature);
        stage.map_err(|e| cx.warn(format!("the stage is not known: {e}"))).ok().map(Stage::name)
    }

    /// The keys that name a feature and the paths of its documents.
    pub fn paths(&self, feature: &Feature) -> Result<Record> {
        let (root, id) = (&self.project.root, feature.id());
        let document = |role| record::path(&self.project.document_in(&feature.path, role));
        Ok(record! {
            key::REPO_ROOT => record::path(&root.dir)?,
            key::HAS_GIT => root.has_git(),
            key::LAYOUT => self.project.layout_in(&feature.path).name,
            key::FEATURE_ID => id.as_str(),
            key::CURRENT_FEATURE => id.as_str(),
            key::BRANCH => id.as_str(),
            key::FEATURE_SOURCE => feature.source.name(),
            key::FEATURE_DIR => record::path(&feature.path)?,
            key::FEATURE_SPEC => document(Role::Spec)?,
            key::IMPL_PLAN => document(Role::Plan)?,
            key::TASKS => document(Role::Tasks)?,
        })
    }
}

/// Whether `path` is a file with something in it, or a directory with such a file at any depth.
fn has_content(path: &Path) -> Result<bool> {
    let mut pending = vec![path.to_owned()];
    while let Some(path) = pending.pop() {
        match input::metadata(&path)? {
            Some(meta) if meta.is_dir() => {
                // A link to a directory could lead in a circle.
                let entries = input::entries(&path)?.into_iter();
                let visible =
                    entries.filter(|entry| !(entry.is_hidden() || entry.is_dir && entry.is_link));
                pending.extend(visible.map(|entry| path.join(entry.name)));
            }
            Some(meta) if meta.len() > LARGEST_BLANK => return Ok(true),
            Some(meta) if meta.is_file() && !encoding::is_blank(&input::read(&path)?) => {
                return Ok(true);
            }
            _ => {}
        }
    }
    Ok(false)
}

impl Project {
    /// The short form of a feature's keys, for tools whose job is one of its documents.
    pub fn feature_keys(&self, feature: &Feature) -> Result<Record> {
        Ok(record! {
            key::REPO_ROOT => record::path(&self.root.dir)?,
            key::FEATURE_ID => feature.id(),
            key::FEATURE_SOURCE => feature.source.name(),
            key::FEATURE_DIR => record::path(&feature.path)?,
        })
    }
}
