//! Starting a workflow, or resuming it.

use base::{Error, Record, Result, record};
use frame::{Changes, Context, IGNORE_FILE, Reply, input, key};
use project::hide_from_git;

use crate::gate::{self, Gate};
use crate::machine::Machine;
use crate::request::Init;
use crate::state::State;
use crate::store::{LockedWorkflow, STATE_FILE, Store, Workflow};
use crate::{checkpoint, feature, log, status, stdin, values};

const START_OVER: &str = "adding --force would wipe it and start over";

pub fn init(store: &Store, name: String, init: Init, cx: &mut Context) -> Result<Reply> {
    let (machine, default_scope) = Machine::load(init.machine.as_deref())?;
    let values = stdin::record_values(cx)?;
    // Wiping never reaches into another worktree.
    let workflow = &if init.force { store.own(name) } else { store.workflow(name) }?;
    let locked = workflow.lock(cx)?;
    if !init.force
        && let Some(state) = workflow.try_read()?
    {
        warn_of_unused_options(workflow, &state, &init, &machine, cx);
        return resume(store, &locked, state, values, cx);
    }

    let scope = init.scope.or(default_scope.map(str::to_owned));
    scope.iter().try_for_each(|scope| machine.check_scope(scope))?;
    let description = init.description.or(cx.given(key::DESCRIPTION)?);
    let mut state = State::new(machine, scope, description, values);
    if let Some(at) = init.at.filter(|at| *at != state.current) {
        check_start(store, &state, &at, cx)?;
        state.current = at;
    }
    clear(&locked, cx)?;
    let reply = reply(workflow, &state, false, cx)?;
    locked.save(state, cx)?;
    Ok(reply)
}

fn reply(workflow: &Workflow, state: &State, is_resumed: bool, cx: &Context) -> Result<Reply> {
    status::reply(workflow, state, record! { "RESUMED" => is_resumed }, cx)
}

/// Refuses to start in a state that no transition could have entered.
fn check_start(store: &Store, state: &State, at: &str, cx: &mut Context) -> Result<()> {
    if !state.machine.has(at) {
        return Err(Error::bad(state.machine.no_such_state(at)));
    }
    if let Some(scope) = &state.scope
        && !state.machine.reaches(at, Some(scope))
    {
        return Err(Error::bad(format!("{at} is not within the scope {scope}")));
    }
    let unmet = Gate::of_guard(store, &state.values, state.machine.guard(at), cx)?;
    gate::pass(&unmet)
        .map_err(|e| e.at(format!("cannot start at {at}")).hint("start at an earlier state"))
}

/// Readies the workflow's directory for a new state file.
fn clear(locked: &LockedWorkflow, cx: &mut Context) -> Result<()> {
    let workflow = locked.workflow;
    let is_foreign =
        |entry: &input::Entry| entry.name != IGNORE_FILE && !Changes::is_temporary(&entry.name);
    let ignore_file = locked.file(IGNORE_FILE, cx)?;
    if workflow.exists()? {
        for history in
            cx.changes.lock(vec![workflow.entry(log::DIR)?, workflow.entry(checkpoint::DIR)?])?
        {
            cx.changes.remove(&history);
        }
    } else if input::entries(&workflow.dir)?.iter().any(is_foreign) {
        // `drop` would take those files with it.
        return Err(Error::bad(format!(
            "{} holds files but no {STATE_FILE}",
            workflow.dir.display()
        ))
        .hint("move them, or use another name"));
    }
    hide_from_git(&ignore_file, &mut cx.changes);
    Ok(())
}

fn warn_of_unused_options(
    workflow: &Workflow,
    state: &State,
    init: &Init,
    machine: &Machine,
    cx: &mut Context,
) {
    if init.machine.is_some() && *machine != state.machine
        || init.scope.is_some() && init.scope != state.scope
        || init.description.is_some() && init.description != state.description
        || init.at.as_ref().is_some_and(|at| *at != state.current)
    {
        cx.warn(format!(
            "workflow '{}' was resumed with its own machine, scope, state and description; {START_OVER}",
            workflow.name
        ));
    }
}

fn resume(
    store: &Store,
    locked: &LockedWorkflow,
    mut state: State,
    mut new: Record,
    cx: &mut Context,
) -> Result<Reply> {
    let workflow = locked.workflow;
    if state.is_finished() {
        return Err(workflow.finished().hint(START_OVER));
    }
    if !store.is_own(workflow) {
        cx.warn(format!(
            "workflow '{}' is {}'s, so commands here must name it with -w",
            workflow.name,
            store.sharer()
        ));
    }
    if let Some(warning) = feature::keep_whole(&mut state.values, &mut new, false) {
        cx.warn(warning);
    }
    let has_gained = values::store(&mut state.values, new, true);
    let reply = reply(workflow, &state, true, cx)?;
    // Resuming a workflow makes it the one that commands without -w mean.
    let is_later = |other: &Workflow| {
        other.name != workflow.name
            && matches!(other.try_read(), Ok(Some(other)) if other.updated > state.updated)
    };
    if has_gained || store.workflows()?.iter().any(is_later) {
        locked.save(state, cx)?;
    }
    Ok(reply)
}
