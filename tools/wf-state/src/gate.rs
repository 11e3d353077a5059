//! What may stop a move that the machine allows: conditions, and files that are not yet written.
//!
//! A [`Gate`] gathers every demand that is not met, so that one message can name them all.

use std::path::{Path, PathBuf};

use base::{Error, Record, Result, text};
use frame::{Context, find_dotted, input};
use project::{Docs, Feature, Project, Role, Unwritten};
use serde_json::Value;

use crate::feature;
use crate::guard::Guard;
use crate::pair::Pair;
use crate::request::Transition;
use crate::store::Store;

/// How many unmet demands a message names.
const NAMED: usize = 10;

pub struct Gate<'a> {
    store: &'a Store,
    values: &'a Record,
    /// Each demand that is not met, as in "plan.md is missing".
    unmet: Vec<String>,
}

impl<'a> Gate<'a> {
    fn new(store: &'a Store, values: &'a Record, conditions: &[Pair]) -> Self {
        Self { store, values, unmet: unmet_conditions(conditions, values) }
    }

    /// What the options of a transition demand in vain.
    pub fn of_options(
        store: &'a Store,
        values: &'a Record,
        asked: &Transition,
        cx: &mut Context,
    ) -> Result<Vec<String>> {
        let mut gate = Self::new(store, values, &asked.conditions);
        if !asked.files.is_empty() || !asked.file_lists.is_empty() {
            let project = store.project(cx)?;
            let mut files = vec![];
            for path in &asked.files {
                files.extend(gate.typed_files(path, &project, &cx.record)?);
            }
            for key in &asked.file_lists {
                files.extend(gate.listed_files(key)?);
            }
            gate.need_written(&files, &project, cx)?;
        }
        Ok(gate.unmet)
    }

    /// What a state's guard demands in vain.
    pub fn of_guard(
        store: &'a Store,
        values: &'a Record,
        guard: Option<&Guard>,
        cx: &mut Context,
    ) -> Result<Vec<String>> {
        let Some(guard) = guard else { return Ok(vec![]) };
        let mut gate = Self::new(store, values, &guard.values);
        if !guard.files.is_empty() {
            let project = store.project(cx)?;
            let feature = gate.feature(values, &project)?;
            let feature = feature.unwrap_or_else(|| project.feature_at(store.base.clone()));
            let dir = feature.dir().unwrap_or(&store.base);
            let mut files = vec![];
            for name in &guard.files {
                match Role::named(name) {
                    Some(role) if !input::is_file(&dir.join(name))? => {
                        files.extend(document(&project, &feature, role)?);
                    }
                    _ => files.push(dir.join(name)),
                }
            }
            gate.need_written(&files, &project, cx)?;
        }
        Ok(gate.unmet)
    }

    /// The feature that `values` describe. One that is a file may have come by its name alone.
    fn feature(&self, values: &Record, project: &Project) -> Result<Option<Feature>> {
        match (feature::path(values), feature::id_of_file(values)) {
            (Some(path), _) => Ok(Some(project.feature_at(self.store.base.join(path)))),
            (None, Some(id)) => project.feature_named(id),
            (None, None) => Ok(None),
        }
    }

    /// The files that `--need` means: the one at `path` or, for `spec,plan`, those of the stored
    /// feature, or else of the piped one.
    fn typed_files(&self, path: &Path, project: &Project, piped: &Record) -> Result<Vec<PathBuf>> {
        let roles = path
            .to_str()
            .and_then(|text| text.split(',').map(Role::named).collect::<Option<Vec<_>>>());
        let itself = vec![path.to_owned()];
        let Some(roles) = roles else { return Ok(itself) };
        if input::is_file(path)? {
            return Ok(itself);
        }
        let feature = match self.feature(self.values, project)? {
            None => self.feature(piped, project)?,
            stored => stored,
        };
        let Some(feature) = feature else { return Ok(itself) };
        roles.into_iter().filter_map(|role| document(project, &feature, role).transpose()).collect()
    }

    /// The files that `--need-each` means. A list that would let anything pass is itself unmet.
    fn listed_files(&mut self, key: &str) -> Result<Vec<PathBuf>> {
        let items = match find_dotted(self.values, key) {
            Some(Value::Array(items)) => items,
            Some(_) => return Err(Error::bad(format!("{key} is not an array"))),
            None => {
                self.unmet.push(format!("{key} is not set"));
                return Ok(vec![]);
            }
        };
        if items.is_empty() {
            self.unmet.push(format!("{key} is empty"));
        } else if skips_items(self.values, key) {
            self.unmet.push(format!("{key} is not set in every item"));
        }
        items.iter().map(|item| Ok(self.store.base.join(path_in(item, key)?))).collect()
    }

    fn need_written(
        &mut self,
        files: &[PathBuf],
        project: &Project,
        cx: &mut Context,
    ) -> Result<()> {
        let mut docs = Docs::new(project);
        for file in files {
            let may_be_dir = file.as_os_str().as_encoded_bytes().ends_with(b"/");
            let why = match input::metadata(file)? {
                None => Some(Unwritten::Missing.to_string()),
                Some(meta) if meta.is_file() || meta.is_dir() && may_be_dir => {
                    docs.unwritten(cx, file)?.map(|why| why.to_string())
                }
                Some(_) => Some("not a file".into()),
            };
            self.unmet.extend(why.map(|why| format!("{} is {why}", file.display())));
        }
        Ok(())
    }
}

/// The document that a role demands. A role that the layout lacks demands nothing.
fn document(project: &Project, feature: &Feature, role: Role) -> Result<Option<PathBuf>> {
    if role != Role::Tasks {
        feature.whole_layout()?;
    }
    project.find_document(feature, role)
}

/// Whether `key`, such as `REPORTS.path`, passes over items of a list that lack the field.
fn skips_items(values: &Record, key: &str) -> bool {
    let Some((list, field)) = key.rsplit_once('.').filter(|_| !values.contains_key(key)) else {
        return false;
    };
    let lacks_field = |item: &Value| item.get(field).is_none();
    let is_index = field.parse::<usize>().is_ok();
    !is_index
        && matches!(find_dotted(values, list), Some(Value::Array(items)) if items.iter().any(lacks_field))
}

fn path_in<'v>(item: &'v Value, key: &str) -> Result<&'v str> {
    // A path that was pushed from a pipe still has the end of its line.
    let path = item.as_str().map(|text| text.trim_end_matches(['\r', '\n']));
    path.filter(|path| !path.is_empty()).ok_or_else(|| {
        let error =
            Error::bad(format!("{key}: {} is not a path", text::clip(&item.to_string(), 60)));
        match item.as_object().and_then(|object| object.keys().next()) {
            Some(field) => error.hint(format!("name the field that holds it, as in {key}.{field}")),
            None => error,
        }
    })
}

pub fn unmet_conditions(conditions: &[Pair], values: &Record) -> Vec<String> {
    conditions.iter().filter_map(|condition| condition.unmet_in(values)).collect()
}

/// The unmet demands as one line.
pub fn reason(unmet: &[String]) -> String {
    match unmet.split_at(unmet.len().min(NAMED)) {
        (named, []) => named.join("; "),
        (named, others) => format!("{}; and {} more", named.join("; "), others.len()),
    }
}

/// Exit status 1, unless every demand is met.
pub fn pass(unmet: &[String]) -> Result<()> {
    if unmet.is_empty() { Ok(()) } else { Err(Error::no(reason(unmet))) }
}

#[test]
fn a_reason_names_the_first_demands() {
    let unmet: Vec<_> = (1..=12).map(|number| number.to_string()).collect();
    for (count, line) in [
        (1, "1"),
        (10, "1; 2; 3; 4; 5; 6; 7; 8; 9; 10"),
        (12, "1; 2; 3; 4; 5; 6; 7; 8; 9; 10; and 2 more"),
    ] {
        assert_eq!(reason(&unmet[..count]), line);
    }
}
