//! Which workflow a command means. The manual has the rules, under "Choosing the workflow".

use base::{Error, Result, text};
use frame::{Context, input, key};
use project::Project;

use crate::namesake::Namesake;
use crate::request::{Action, Data, Set, Update};
use crate::store::{self, Store, Workflow};

/// The name that the caller gave for `action`, in one way or another; `typed` is the strongest.
pub fn name(action: &Action, typed: Option<String>, cx: &Context) -> Result<Option<String>> {
    let feature = match action {
        // What `set` stores may well be about some other feature.
        Action::Update(Update::Set(_)) => None,
        _ => cx.given(key::FEATURE_ID)?,
    };
    let name = typed.or(cx.given(key::WORKFLOW_ID)?).or(feature);
    // What is to be removed or renamed is never taken from the environment.
    if name.is_some()
        || matches!(
            action,
            Action::Drop { .. } | Action::DropFinished | Action::Rename { .. } | Action::List
        )
    {
        return Ok(name);
    }
    Ok(store::variable("WF_STATE_ID")?.map(|name| name.to_string_lossy().into_owned()))
}

/// Refuses where the piped feature would reach, by its name alone, the workflow of a namesake.
pub fn refuse_namesake(store: &Store, action: &Action, cx: &mut Context) -> Result<()> {
    let is_by_feature = match action {
        Action::Update(Update::Set(set)) => !matches!(set.data, Data::Record),
        Action::List | Action::DropFinished | Action::Rename { .. } => false,
        _ => true,
    };
    if !is_by_feature
        || !cx.record.contains_key(key::FEATURE_DIR)
        || cx.given(key::WORKFLOW_ID)?.is_some()
    {
        return Ok(());
    }
    let Some(name) = cx.given(key::FEATURE_ID)? else { return Ok(()) };
    let wipes = matches!(action, Action::Init(init) if init.force);
    let is_removal = wipes || matches!(action, Action::Drop { .. });
    let workflow = if wipes { store.own(name) } else { store.workflow(name) };
    // The command itself says what is wrong with the name, and may remove a damaged file.
    let Ok(workflow) = workflow else { return Ok(()) };
    let state =
        workflow.try_read().or_else(|error| if is_removal { Ok(None) } else { Err(error) })?;
    let Some(state) = state else { return Ok(()) };
    match Namesake::find(store.judging(&workflow), &workflow, &state, cx)? {
        None => Ok(()),
        Some(Namesake::Archived(_)) if is_removal => Ok(()),
        Some(other) if matches!(action, Action::Init(_)) => {
            Err(Error::no(other.message(&workflow.name)))
        }
        Some(other) => Err(Error::bad(other.message(&workflow.name))),
    }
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
    if chosen.name != feature
        && store.workflow(feature.clone()).map_or(Ok(false), |own| own.exists())?
    {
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
    let shared = store.shared_workflows().unwrap_or_default();
    if shared.is_empty() {
        return error;
    }
    let names = shared.iter().map(|workflow| &workflow.name);
    error.hint(text::choices(&format!("or name one of {}'s with -w", store.sharer()), names))
}

/// Warns of the signs that `workflow`, which nobody named, is not what a transition was meant for.
pub fn warn_of_guess(workflow: &Workflow, cx: &mut Context) -> Result<()> {
    if cx.unread_pipe() {
        cx.warn("the pipe was not read, so a failed check in it stops nothing; add the operand -");
    }
    // A workflow needs no project, so one that cannot be read only goes without this warning.
    let Ok(project) = Project::open(cx) else { return Ok(()) };
    let Ok(Some(current)) = project.pointer() else { return Ok(()) };
    let (name, other) = (&workflow.name, project.feature_at(current.clone()).id());
    // Features that have no number are known by their directories.
    if *name != other && (workflow.is_of_feature || input::is_dir(&current.with_file_name(name))?) {
        cx.warn(format!(
            "this is workflow {name}, but the current feature is {other}; for its own, use: spec-docs | wf-state transition STATE -"
        ));
    }
    Ok(())
}
