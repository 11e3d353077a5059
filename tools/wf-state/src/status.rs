//! Saying where a workflow stands, to programs and to people.

use base::{Record, Result, record, text};
use frame::{Context, Reply, Rows, key};

use crate::state::{RECENT_COUNT, State};
use crate::store::{Store, Workflow};
use crate::{excerpt, keys};

// The keys that are both in the status and in a row of the list.
const CURRENT_STATE: &str = "CURRENT_STATE";
const FAILED: &str = "FAILED";
const WORKFLOW_DESCRIPTION: &str = "WORKFLOW_DESCRIPTION";

/// The status, followed by `extra`.
pub fn reply(workflow: &Workflow, state: &State, extra: Record, cx: &Context) -> Result<Reply> {
    let mut status = record! {
        CURRENT_STATE => state.current.as_str(),
        "COMPLETED_STATES" => state.completed.clone(),
        "NEXT_STATES" => state.next_states(),
        "TERMINAL_STATE" => state.terminal(),
        "IS_TERMINAL" => state.is_terminal(),
        key::FINISHED => state.is_finished(),
        FAILED => state.failed,
        "WORKFLOW_SCOPE" => state.scope.as_deref(),
        WORKFLOW_DESCRIPTION => state.description.as_deref(),
        keys::RETRY_COUNT => state.retry_count(),
        "LAST_ERROR" => state.last_error.as_deref(),
        keys::STATE_DIR => record::path(&workflow.dir)?,
    };
    status.extend(extra);
    Ok(workflow.reply(status).with_text(cx, || summary(&workflow.name, state)))
}

/// A short status for each workflow here, and then for those that only a shared store has.
pub fn list(store: &Store, cx: &mut Context) -> Result<Reply> {
    let own = store.workflows()?;
    let mut shared = store.shared_workflows()?;
    shared.retain(|workflow| own.binary_search_by(|own| own.name.cmp(&workflow.name)).is_err());
    let mut rows = Rows::default();
    let mut table =
        vec![["WORKFLOW", "STATE", "UPDATED (UTC)", "DESCRIPTION"].map(String::from).to_vec()];
    for workflow in own.iter().chain(&shared) {
        // One damaged file must not hide the others.
        let state = workflow.try_read().inspect_err(|error| cx.warn(error.to_string()));
        let Ok(Some(state)) = state else { continue };
        if cx.wants_text() {
            let minute = state.updated.replace('T', " ").chars().take(16).collect();
            table.push(vec![
                workflow.name.clone(),
                standing(&state),
                minute,
                about(&state).unwrap_or_default(),
            ]);
        } else {
            rows.push(&row(workflow, &state)?);
        }
    }
    Ok(Reply::new(Record::new()).with_rows("WORKFLOWS", rows).with_text(cx, || text::table(&table)))
}

fn row(workflow: &Workflow, state: &State) -> Result<Record> {
    Ok(record! {
        key::WORKFLOW_ID => workflow.name.as_str(),
        CURRENT_STATE => state.current.as_str(),
        key::FINISHED => state.is_finished(),
        FAILED => state.failed,
        WORKFLOW_DESCRIPTION => state.description.as_deref(),
        "UPDATED" => state.updated.as_str(),
        keys::STATE_DIR => record::path(&workflow.dir)?,
    })
}

fn standing(state: &State) -> String {
    let note = match state.retry_count() {
        _ if state.failed => " (failed for good)".to_owned(),
        _ if state.is_finished() => " (finished)".to_owned(),
        0 => String::new(),
        1 => " (failed once)".to_owned(),
        count => format!(" (failed {count} times)"),
    };
    format!("{}{note}", state.current)
}

fn about(state: &State) -> Option<String> {
    Some(text::clip(state.description.as_ref()?.lines().next()?, 72))
}

/// What the states that may follow will demand.
fn guards(state: &State) -> Option<String> {
    let demand = |next| Some(format!("{next} needs {}", state.machine.guard(next)?.summary()));
    let demands: Vec<_> = state.next_states().into_iter().filter_map(demand).collect();
    (!demands.is_empty()).then(|| demands.join("; "))
}

fn summary(name: &str, state: &State) -> String {
    let mark = if state.failed {
        '✗'
    } else if state.is_finished() {
        '✓'
    } else {
        '▶'
    };
    let mut path: Vec<_> = state.recent.iter().map(|left| format!("✓ {left}")).collect();
    if path.len() == RECENT_COUNT {
        path[0] = "…".into();
    }
    path.push(format!("{mark} {}", state.current));
    let goal = state
        .scope
        .as_ref()
        .zip(state.terminal())
        .map(|(scope, end)| format!("{scope}, ends at {end}"));
    let error = state.last_error.as_ref().filter(|_| state.is_mending());
    let rows = [
        ("Path", Some(path.join(" → "))),
        ("State", Some(standing(state))),
        ("Next", Some(state.next_states().join(" or ")).filter(|next| !next.is_empty())),
        ("Guards", guards(state)),
        ("Scope", goal),
        ("Last error", error.map(|error| excerpt::ending(error, 400))),
    ];
    let rows: Vec<_> = rows
        .into_iter()
        .filter_map(|(label, value)| Some(vec![format!("  {label}"), value?]))
        .collect();
    let about =
        about(state).map(|about| format!(": {}", text::one_line(&about))).unwrap_or_default();
    format!("{name}{about}\n{}", text::table(&rows))
}
