//! The layout that an OpenSpec schema describes:
//!
//! ```yaml
//! artifacts:
//!   - id: idea               # the first plain file has the role spec, unless one is the proposal
//!     generates: idea.md
//!     template: idea.md
//!   - id: steps
//!     generates: steps.md
//!     requires: [idea]
//! apply:
//!   tracks: steps.md         # the role tasks
//! ```
//!
//! The artifact `design` or `plan`, if there is one, has the role plan.

use std::path::Path;

use base::{Error, Result};
use frame::paths;

use super::built_in::{OPENSPEC, openspec};
use super::glob::is_glob;
use super::pattern::Pattern;
use super::row::{Artifact, Layout, Templates};
use crate::yaml::{Document, Node};

const MAX_ARTIFACTS: usize = 100;

/// The layout of the schema `name`, whose file holds `bytes`. With `skips_specs`, it is that of a
/// change which says that it needs nothing under `specs/`.
pub(crate) fn from_schema(name: &str, bytes: &[u8], skips_specs: bool) -> Result<&'static Layout> {
    let document = Document::new(bytes);
    let lines = document.lines();
    let top = Node::top(&lines);
    let mut artifacts = artifacts(top.get("artifacts")?)?;
    let with_id = |id: &str| artifacts.iter().find(|artifact| artifact.id == id);
    let tracked = path(top.get("apply")?.get("tracks")?)?;
    let tasks = tracked.or(with_id("tasks").map(|tasks| tasks.generates.clone()));
    let tasks = tasks.unwrap_or(OPENSPEC.tasks.inside.into());
    if is_glob(&tasks) {
        return Err(Error::bad(format!("the tasks are in several files, {tasks}")));
    }
    let files = artifacts.iter().filter(|artifact| !is_glob(&artifact.generates));
    let others = files.filter(|artifact| artifact.generates != tasks);
    let plan = others.clone().find(|artifact| ["design", "plan"].contains(&&*artifact.id));
    let spec = others.filter(|&artifact| Some(artifact) != plan);
    let spec = spec.min_by_key(|artifact| artifact.id != "proposal");
    let pattern = |inside: &str| Pattern { inside: inside.to_owned().leak(), ..OPENSPEC.tasks };
    let patterns = |artifact: Option<&Artifact>| {
        &*Vec::from_iter(artifact.map(|a| pattern(&a.generates))).leak()
    };
    let (spec, plan) = (patterns(spec), patterns(plan));
    artifacts.retain(|artifact| !(skips_specs && artifact.generates.starts_with("specs/")));
    // Changes that were made under the usual schema are changes still.
    let marks = OPENSPEC.feature_marks.iter().copied().chain(OPENSPEC.role_documents());
    let templates = format!("{}/{}/{name}/templates", openspec::DIR, openspec::SCHEMAS);
    let layout = Layout {
        spec,
        plan,
        tasks: pattern(&tasks),
        optional_roles: &[],
        artifacts: artifacts.leak(),
        feature_marks: Vec::from_iter(marks).leak(),
        templates: Templates::In(templates.leak()),
        ..OPENSPEC
    };
    Ok(layout.keep())
}

/// The artifacts in the order of the file, but each after those that it requires.
fn artifacts(list: Node) -> Result<Vec<Artifact>> {
    let items = list.items()?;
    if !(1..=MAX_ARTIFACTS).contains(&items.len()) {
        return Err(Error::bad(format!("a schema must have 1 to {MAX_ARTIFACTS} artifacts")));
    }
    let mut waiting = vec![];
    for item in items {
        let lacks = |key| item.error(&format!("an artifact has no '{key}'"));
        let artifact = Artifact {
            id: item.get("id")?.text()?.ok_or_else(|| lacks("id"))?,
            generates: path(item.get("generates")?)?.ok_or_else(|| lacks("generates"))?,
            template: path(item.get("template")?)?,
        };
        let mut requires = item.get("requires")?.texts()?;
        requires.sort();
        requires.dedup();
        waiting.push((artifact, requires));
    }
    let mut ordered: Vec<Artifact> = vec![];
    while let Some((first, _)) = waiting.first() {
        let is_met = |id: &String| ordered.iter().any(|earlier| earlier.id == *id);
        let Some(ready) = waiting.iter().position(|(_, requires)| requires.iter().all(is_met))
        else {
            return Err(Error::bad(format!("'{}' requires what is missing, or itself", first.id)));
        };
        ordered.push(waiting.remove(ready).0);
    }
    Ok(ordered)
}

/// The path, inside a change or a directory of templates, that `node` holds.
fn path(node: Node) -> Result<Option<String>> {
    let Some(text) = node.text()? else { return Ok(None) };
    let path = text.replace('\\', "/").trim_start_matches("./").to_owned();
    if !paths::stays_inside(Path::new(&path)) || Path::new(&path).file_name().is_none() {
        return Err(node.error(&format!("'{text}' is no path inside its directory")));
    }
    if path.contains(['{', '[', '?']) || path.len() > 255 {
        return Err(node
            .error(&format!("'{text:.255}' is too long, or has a wildcard other than * and **")));
    }
    Ok(Some(path))
}
