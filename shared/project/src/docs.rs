//! A feature's documents: which exist, and which are written.

use std::collections::BTreeMap;
use std::fmt;
use std::path::{Path, PathBuf};

use base::{Error, Record, Result, encoding, record};
use bstr::ByteSlice;
use documents::tasks;
use frame::{Context, input, key};

use crate::layout::{KIRO, Pattern, Templates, cc_sdd, glob_matches, is_glob};
use crate::unfilled::{self, without_spacing};
use crate::{Feature, Layout, Project, Role, Source, Template};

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

/// A document of a feature, which need not exist.
pub struct Document {
    /// What it is listed as: its path inside the feature, or else the name of its file.
    pub name: String,
    pub path: PathBuf,
    pub role: Option<Role>,
}

struct TemplateStart {
    file: PathBuf,
    start: Vec<u8>,
}

/// Judges documents, looking for each template once.
pub struct Docs<'a> {
    project: &'a Project,
    /// By their directories, if any, and their names.
    templates: BTreeMap<(Option<&'static str>, String), Option<TemplateStart>>,
    /// Not yet passed on.
    warnings: Vec<String>,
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

    fn with_roles(&self, feature: &Feature) -> Result<Vec<Document>> {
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

    /// Why the file or directory at `path` is not written; `None` if it is.
    pub fn unwritten(&mut self, cx: &mut Context, path: &Path) -> Result<Option<Unwritten>> {
        let (layout, name) = (self.project.layout, path.file_name().unwrap_or_default());
        let fitting = layout.all_patterns().filter(|(_, pattern)| pattern.entry_of(path).is_some());
        let role = fitting.max_by_key(|(_, pattern)| pattern.rank()).map(|(role, _)| role);
        let document =
            Document { name: name.to_string_lossy().into_owned(), path: path.to_owned(), role };
        let answer = self.judge(layout, &document, None);
        self.passing_on(cx, answer)
    }

    /// Why this document of `feature` is not written; `None` if it is.
    pub fn unwritten_in(
        &mut self,
        cx: &mut Context,
        feature: &Feature,
        document: &Document,
    ) -> Result<Option<Unwritten>> {
        let answer = self.judge_in(feature, document, None);
        self.passing_on(cx, answer)
    }

    fn passing_on<T>(&mut self, cx: &mut Context, answer: T) -> T {
        self.take_warnings().into_iter().for_each(|warning| cx.warn(warning));
        answer
    }

    /// The warnings of [`Self::next_given`].
    pub fn take_warnings(&mut self) -> Vec<String> {
        std::mem::take(&mut self.warnings)
    }

    fn judge_in(
        &mut self,
        feature: &Feature,
        document: &Document,
        bytes: Option<&[u8]>,
    ) -> Result<Option<Unwritten>> {
        if feature.layout.artifacts.is_empty() || !is_glob(&document.name) {
            return self.judge(feature.layout, document, bytes);
        }
        let fits = |file: &Path| {
            let inside = file.strip_prefix(&feature.path).unwrap_or(file);
            glob_matches(&document.name, &inside.to_string_lossy())
        };
        Ok((!has_content(&feature.path, fits)?).then_some(Unwritten::Missing))
    }

    /// `bytes` are those of the file, if they have been read already.
    fn judge(
        &mut self,
        layout: &Layout,
        document: &Document,
        bytes: Option<&[u8]>,
    ) -> Result<Option<Unwritten>> {
        let path = &document.path;
        if !document.name.ends_with(".md") {
            return Ok(match input::metadata(path)? {
                None => Some(Unwritten::Missing),
                Some(_) => (!has_content(path, |_| true)?).then_some(Unwritten::Empty),
            });
        }
        let start = match bytes {
            Some(bytes) => Some(bytes[..bytes.len().min(PEEK as usize)].to_vec()),
            None => input::try_read_start(path, PEEK)?,
        };
        let Some(start) = start else {
            return Ok(Some(Unwritten::Missing));
        };
        if *layout == KIRO
            && document.role == Some(Role::Spec)
            && self.is_first_draft(path, &start)?
        {
            return Ok(Some(Unwritten::StillTemplate));
        }
        let template =
            self.template(layout, Template::name_for(layout, document.role, &document.name));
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

    /// Whether the file that begins with `start` is what cc-sdd starts a feature with.
    fn is_first_draft(&mut self, path: &Path, start: &[u8]) -> Result<bool> {
        let Some(draft) = self.template(&KIRO, cc_sdd::FIRST_DRAFT.into()) else {
            return Ok(false);
        };
        let field = cc_sdd::DESCRIPTION_FIELD;
        let opening = draft.start.split_str(field).next().unwrap_or_default();
        let opens_alike = without_spacing(start).zip(without_spacing(opening)).all(|(a, b)| a == b);
        Ok(opens_alike
            && unfilled::is_only_filled_in(&input::read(path)?, &input::read(&draft.file)?, field))
    }

    fn template(&mut self, layout: &Layout, name: String) -> Option<&TemplateStart> {
        let dir = match layout.templates {
            Templates::In(dir) => Some(dir),
            Templates::Layered => None,
        };
        let found = self.templates.entry((dir, name)).or_insert_with_key(|(_, name)| {
            let look = || {
                let Some(file) = self.project.template_file(layout, name)? else { return Ok(None) };
                Ok(input::try_read_start(&file, PEEK)?.map(|start| TemplateStart { file, start }))
            };
            look().unwrap_or_else(|error: Error| {
                let stem = name.trim_end_matches(".md");
                self.warnings
                    .push(format!("{stem}.md was not compared with its template: {error}"));
                None
            })
        });
        found.as_ref()
    }

    /// The name of the first document that the layout requires and that is not written.
    pub fn next(&mut self, cx: &mut Context, feature: &Feature) -> Result<Option<String>> {
        let answer = self.next_given(feature, None);
        self.passing_on(cx, answer)
    }

    /// Like `next`, for a thread that has no context, and that may have read the `tasks` already.
    pub fn next_given(
        &mut self,
        feature: &Feature,
        tasks: Option<&[u8]>,
    ) -> Result<Option<String>> {
        Ok(self.first_unwritten(feature, tasks)?.map(|document| document.name))
    }

    fn first_unwritten(
        &mut self,
        feature: &Feature,
        tasks: Option<&[u8]>,
    ) -> Result<Option<Document>> {
        let layout = match feature.whole_layout() {
            Ok(layout) => layout,
            // A change may have been archived long before its schema was dropped.
            Err(error) if feature.source == Source::Listing => {
                self.warnings.push(format!("{}: {error}", feature.id()));
                return Ok(None);
            }
            Err(error) => return Err(error),
        };
        let of_artifact = |name: &String| Document {
            name: name.clone(),
            path: feature.path.join(name),
            role: layout.role_of(name),
        };
        let required = match layout.artifacts {
            [] => self.with_roles(feature)?,
            artifacts => {
                artifacts.iter().map(|artifact| of_artifact(&artifact.generates)).collect()
            }
        };
        for document in required {
            let is_optional =
                document.role.is_some_and(|role| layout.optional_roles.contains(&role));
            let bytes = tasks.filter(|_| document.role == Some(Role::Tasks));
            if !is_optional && self.judge_in(feature, &document, bytes)?.is_some() {
                return Ok(Some(document));
            }
        }
        Ok(None)
    }

    /// How far the work on `feature` has come, by its files alone.
    pub fn stage(&mut self, cx: &mut Context, feature: &Feature) -> Result<Stage> {
        let answer = self.find_stage(feature);
        self.passing_on(cx, answer)
    }

    fn find_stage(&mut self, feature: &Feature) -> Result<Stage> {
        let bytes = input::try_read_text(&self.project.task_list(feature))?.unwrap_or_default();
        if tasks::is_finished(&bytes) {
            return Ok(Stage::Complete);
        }
        // Only a list with too many tasks fails to parse, and a template's are mere examples.
        if tasks::List::parse(&bytes).map_or(true, |list| list.tasks().next().is_some())
            && let Some(list) = self.with_role(feature, Role::Tasks)?
            && self.judge(feature.layout, &list, Some(&bytes))?.is_none()
        {
            return Ok(Stage::Implement);
        }
        Ok(match self.first_unwritten(feature, None)?.map(|document| document.role) {
            Some(Some(Role::Spec)) => Stage::Specify,
            // What a schema asks for besides the spec and the tasks is planning.
            Some(Some(Role::Plan) | None) => Stage::Plan,
            Some(Some(Role::Tasks)) | None => Stage::Tasks,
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

/// Whether `path` is a file with something in it, or a directory with such a file at any depth.
/// Only the files that `counts` picks are looked at.
fn has_content(path: &Path, counts: impl Fn(&Path) -> bool) -> Result<bool> {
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
            Some(_) if !counts(&path) => {}
            Some(meta) if meta.len() > LARGEST_BLANK => return Ok(true),
            Some(meta) if meta.is_file() && !encoding::is_blank(&input::read(&path)?) => {
                return Ok(true);
            }
            _ => {}
        }
    }
    Ok(false)
}
