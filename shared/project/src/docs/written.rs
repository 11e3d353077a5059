//! Whether a document is written.

use std::fmt;
use std::path::Path;

use base::{Error, Result, encoding};
use bstr::ByteSlice;
use frame::{Context, input};

use super::names::{Docs, Document, TemplateStart};
use super::unfilled::{self, without_spacing};
use crate::layout::{KIRO, Templates, cc_sdd, glob_matches, is_glob};
use crate::{Feature, Layout, Role, Template};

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

impl Docs<'_> {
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

    pub(super) fn passing_on<T>(&mut self, cx: &mut Context, answer: T) -> T {
        self.take_warnings().into_iter().for_each(|warning| cx.warn(warning));
        answer
    }

    /// The warnings of [`Self::next_given`].
    pub fn take_warnings(&mut self) -> Vec<String> {
        std::mem::take(&mut self.warnings)
    }

    pub(super) fn judge_in(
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
    pub(super) fn judge(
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
