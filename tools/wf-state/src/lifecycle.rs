//! Starting, resuming, listing and dropping workflows.

use shared::project::{IGNORE_FILE, hide_from_git};
use shared::{Changes, Context, Error, Record, Reply, Result, input, key, record};

use crate::args::{Init, check_name};
use crate::machine::Machine;
use crate::state::State;
use crate::store::{STATE_FILE, Store, Workflow};
use crate::{checkpoint, log, status, values};

pub fn init(store: &Store, name: String, init: Init, cx: &mut Context) -> Result<Reply> {
    let (machine, default_scope) = Machine::load(init.machine.as_deref())?;
    let values = values::of_record(&cx.record)?;
    // Wiping never reaches into another worktree.
    let workflow = &if init.force {
        store.own(check_name("workflow", name)?)
    } else {
        store.workflow(name)?
    };
    workflow.lock(cx)?;
    let (name, dir) = (&workflow.name, &workflow.dir);
    let start_over = "adding --force would wipe it and start over";
    if !init.force
        && let Some(mut state) = workflow.try_read()?
    {
        if state.is_finished() {
            return Err(Error::no(format!("workflow '{name}' is finished")).hint(start_over));
        }
        if init.machine.is_some() && machine != state.machine
            || init.scope.is_some() && init.scope != state.scope
            || init.description.is_some() && init.description != state.description
        {
            cx.warn(format!(
                "workflow '{name}' was resumed with its own machine, scope and description; {start_over}"
            ));
        }
        if !workflow.dir.starts_with(&store.dir) {
            cx.warn(format!(
                "workflow '{name}' is the main worktree's, so commands here must name it with -w"
            ));
        }
        let added = values::store(&mut state.values, values, true);
        let reply = status::reply(workflow, &state, record! { "RESUMED" => true }, cx)?;
        // Resuming a workflow makes it the one that commands without -w mean.
        let is_later = |other: &Workflow| matches!(other.try_read(), Ok(Some(other)) if other.updated > state.updated);
        if added || store.workflows()?.iter().any(is_later) {
            workflow.save(cx, state)?;
        }
        return Ok(reply);
    }

    let scope = init.scope.or(default_scope.map(str::to_owned));
    scope.iter().try_for_each(|scope| machine.check_scope(scope))?;
    let ignore = workflow.target(cx, IGNORE_FILE)?;
    if workflow.exists()? {
        for kept in
            cx.changes.lock(vec![workflow.entry(log::DIR)?, workflow.entry(checkpoint::DIR)?])?
        {
            cx.changes.remove(&kept);
        }
    } else if input::entries(dir)?
        .iter()
        .any(|entry| entry.name != IGNORE_FILE && !Changes::is_temporary(&entry.name))
    {
        // `drop` would take those files with it.
        return Err(Error::bad(format!("{} holds files but no {STATE_FILE}", dir.display()))
            .hint("move them, or use another name"));
    }
    hide_from_git(&ignore, &mut cx.changes);
    let state =
        State::new(machine, scope, init.description.or(cx.given(key::DESCRIPTION)?), values);
    let reply = status::reply(workflow, &state, record! { "RESUMED" => false }, cx)?;
    workflow.save(cx, state).map(|()| reply)
}

pub fn list(store: &Store, cx: &mut Context) -> Result<Reply> {
    let mut workflows = store.workflows()?;
    let shared = store.main().map(|main| main.workflows()).transpose()?.unwrap_or_default();
    let own = workflows.len();
    for workflow in shared {
        if workflows[..own].binary_search_by(|w| w.name.cmp(&workflow.name)).is_err() {
            workflows.push(workflow);
        }
    }
    let readable: Vec<_> =
        workflows.into_iter().filter_map(|w| Some((readable(&w, cx)?, w))).collect();
    let rows: Vec<Record> = readable
        .iter()
        .map(|(state, workflow)| status::row(workflow, state))
        .collect::<Result<_>>()?;
    Ok(Reply::new(record! { "WORKFLOWS" => rows }).with_text(cx, || status::table(&readable)))
}

/// A workflow's state, or a warning in its place.
fn readable(workflow: &Workflow, cx: &mut Context) -> Option<State> {
    workflow.try_read().inspect_err(|error| cx.warn(error.to_string())).ok().flatten()
}

pub fn drop_one(workflow: &Workflow, force: bool, cx: &mut Context) -> Result<Reply> {
    let name = workflow.name.as_str();
    if !workflow.exists()? {
        return Err(workflow.missing());
    }
    if !force {
        workflow
            .read()
            .map_err(|e| e.hint(format!("remove it anyway with: wf-state drop {name} --force")))?;
    }
    if workflow.dir.is_symlink() {
        return Err(link_refusal(workflow));
    }
    let locked = cx.changes.lock(workflow.targets()?.into())?;
    cx.changes.remove(&locked[0]);
    Ok(Reply::new(
        record! { key::WORKFLOW_ID => name, "DROPPED" => vec![name], "STATE_DIR" => record::path(&workflow.dir)? },
    ))
}

pub fn drop_finished(store: &Store, cx: &mut Context) -> Result<Reply> {
    let (links, workflows): (Vec<_>, Vec<_>) =
        store.workflows()?.into_iter().partition(|workflow| workflow.dir.is_symlink());
    links.iter().for_each(|link| cx.warn(link_refusal(link).to_string()));
    let targets = workflows.iter().map(Workflow::targets).collect::<Result<Vec<_>>>()?;
    let locked = cx.changes.lock(targets.concat())?;
    let mut dropped = vec![];
    for (workflow, directory) in workflows.into_iter().zip(locked.iter().step_by(2)) {
        if readable(&workflow, cx).is_some_and(|state| state.is_finished()) {
            cx.changes.remove(directory);
            dropped.push(workflow.name);
        }
    }
    Ok(Reply::new(record! { "DROPPED" => dropped }))
}

fn link_refusal(workflow: &Workflow) -> Error {
    Error::bad(format!("{} is a link, which is not followed to remove", workflow.dir.display()))
}
