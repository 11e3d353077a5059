//! Which workflow a command means. The manual has the rules, under "Choosing the workflow".

use std::path::Path;

use base::{Error, Result, text};
use frame::{Context, input, key};
use project::Project;

use crate::request::{Action, Data, Set, Update};
use crate::store::{Store, Workflow};

/// The name that the caller gave for `action`, in one way or another; `typed` is the strongest.
pub fn name(action: &Action, typed: Option<String>, cx: &Context) -> Result<Option<String>> {
    let feature = match action {
        // What `set` stores may well be about some other feature.
        Action::Update(Update::Set(_)) => None,
        _ => cx.given(key::FEATURE_ID)?,
    };
    let inherited = match action {
        // What is to be removed is never taken from the environment.
        Action::Drop { .. } => None,
        _ => input::env("WF_STATE_ID").map(|name| name.to_string_lossy().into_owned()),
    };
    Ok(typed.or(cx.given(key::WORKFLOW_ID)?).or(feature).or(inherited))
}

/// The workflow of this name or, without one, the one that was changed last.
pub fn workflow(store: &Store, name: Option<String>, cx: &Context) -> Result<Workflow> {
    let Some(name) = name else { return last_changed(store) };
    let is_piped_feature = cx.record.get(key::FEATURE_ID).is_some_and(|id| *id == *name);
    let mut workflow = store.workflow(name)?;
    workflow.is_of_feature |= is_piped_feature;
    Ok(workflow)
}

/// Like `workflow`. A piped feature counts only if it is not itself what is stored, and only
/// where nothing else decides.
pub fn for_set(
    store: &Store,
    name: Option<String>,
    set: &Set,
    cx: &mut Context,
) -> Result<Workflow> {
    let feature = if matches!(set.data, Data::Record) { None } else { cx.given(key::FEATURE_ID)? };
    let Some(feature) = feature else { return workflow(store, name, cx) };
    let chosen = match name {
        Some(name) => store.workflow(name)?,
        None => last_changed(store).or_else(|_| workflow(store, Some(feature.clone()), cx))?,
    };
    let has_its_own = || store.workflow(feature.clone()).and_then(|own| own.exists());
    if chosen.name != feature && has_its_own().unwrap_or(false) {
        cx.warn(format!(
            "this went to workflow {}, not to that of the piped feature; for that one, use -w {feature}",
            chosen.name
        ));
    }
    Ok(chosen)
}

struct Candidate {
    workflow: Workflow,
    updated: String,
    is_finished: bool,
}

/// The workflow changed last, provided that no other is unfinished.
fn last_changed(store: &Store) -> Result<Workflow> {
    let mut workflows = store.workflows()?;
    if workflows.len() <= 1 {
        return workflows.pop().ok_or_else(|| no_workflow(store));
    }
    let mut candidates = vec![];
    for workflow in workflows {
        if let Some(state) =
            workflow.try_read().map_err(|e| e.hint("name another workflow with -w"))?
        {
            candidates.push(Candidate {
                workflow,
                is_finished: state.is_finished(),
                updated: state.updated,
            });
        }
    }
    candidates.sort_by(|a, b| b.updated.cmp(&a.updated));
    let mut candidates = candidates.into_iter();
    let last = candidates.next().ok_or_else(|| no_workflow(store))?;
    let rivals: Vec<_> = candidates.filter(|other| !other.is_finished).collect();
    if rivals.is_empty() {
        return Ok(last.workflow);
    }
    let names = [last].into_iter().chain(rivals).map(|candidate| {
        candidate.workflow.name + if candidate.is_finished { " (finished)" } else { "" }
    });
    Err(Error::bad("more than one workflow could be meant")
        .hint(text::choices("name one with -w", names)))
}

fn no_workflow(store: &Store) -> Error {
    let error = Error::bad(format!("no workflow in {}", store.dir.display()))
        .hint("start one with: wf-state init NAME");
    let in_main = store.main().and_then(|main| main.workflows().ok()).unwrap_or_default();
    if in_main.is_empty() {
        return error;
    }
    let names = in_main.iter().map(|workflow| &workflow.name);
    error.hint(text::choices("or name one of the main worktree's with -w", names))
}

/// Warns of the signs that `workflow`, which nobody named, is not what a transition was meant for.
pub fn warn_of_guess(workflow: &Workflow, cx: &mut Context) {
    if cx.unread_pipe() {
        cx.warn("the pipe was not read, so a failed check in it stops nothing; add the operand -");
    }
    let current = Project::open(cx).and_then(|project| project.pointer()).ok().flatten();
    let Some(current) = current else { return };
    // Features that have no number are known by their directories.
    let is_of_feature = workflow.is_of_feature || current.with_file_name(&workflow.name).is_dir();
    if is_of_feature && !current.ends_with(Path::new(&workflow.name)) {
        let (name, other) = (&workflow.name, current.file_name().unwrap_or_default().display());
        cx.warn(format!(
            "this is workflow {name}, but the current feature is {other}; for its own, use: spec-docs | wf-state transition STATE -"
        ));
    }
}
