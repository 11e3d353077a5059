//! Saying where a workflow stands, to programs and to people.

use shared::{Context, Record, Reply, Result, key, record, text};

use crate::state::{RECENT, State};
use crate::store::Workflow;

/// The status, followed by `extra`.
pub fn reply(workflow: &Workflow, state: &State, extra: Record, cx: &Context) -> Result<Reply> {
    let mut keys = record! {
        key::WORKFLOW_ID => workflow.name.as_str(),
        "CURRENT_STATE" => state.current.as_str(),
        "COMPLETED_STATES" => state.completed.clone(),
        "NEXT_STATES" => state.next_states(),
        "TERMINAL_STATE" => state.terminal(),
        "IS_TERMINAL" => state.is_terminal(),
        key::FINISHED => state.is_finished(),
        "FAILED" => state.failed,
        "WORKFLOW_SCOPE" => state.scope.as_deref(),
        "WORKFLOW_DESCRIPTION" => state.description.as_deref(),
        "RETRY_COUNT" => state.retry_count(),
        "LAST_ERROR" => state.last_error.as_deref(),
        "STATE_DIR" => record::path(&workflow.dir)?,
    };
    keys.extend(extra);
    Ok(Reply::new(keys).with_text(cx, || summary(&workflow.name, state)))
}

/// The short status that `list` gives.
pub fn row(workflow: &Workflow, state: &State) -> Result<Record> {
    Ok(record! {
        key::WORKFLOW_ID => workflow.name.as_str(),
        "CURRENT_STATE" => state.current.as_str(),
        key::FINISHED => state.is_finished(),
        "FAILED" => state.failed,
        "WORKFLOW_DESCRIPTION" => state.description.as_deref(),
        "UPDATED" => state.updated.as_str(),
        "STATE_DIR" => record::path(&workflow.dir)?,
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

fn summary(name: &str, state: &State) -> String {
    let mark = if state.failed {
        '✗'
    } else if state.is_finished() {
        '✓'
    } else {
        '▶'
    };
    let mut path: Vec<_> = state.recent.iter().map(|left| format!("✓ {left}")).collect();
    if path.len() == RECENT {
        path[0] = "…".into();
    }
    path.push(format!("{mark} {}", state.current));
    let goal = state
        .scope
        .as_ref()
        .zip(state.terminal())
        .map(|(scope, end)| format!("{scope}, ends at {end}"));
    let rows = [
        ("Path", Some(path.join(" → "))),
        ("State", Some(standing(state))),
        ("Next", Some(state.next_states().join(" or ")).filter(|next| !next.is_empty())),
        ("Scope", goal),
        ("Last error", state.last_error.as_ref().map(|error| text::clip(error, 400))),
    ];
    let rows: Vec<_> = rows
        .into_iter()
        .filter_map(|(label, value)| Some(vec![format!("  {label}"), value?]))
        .collect();
    let about =
        about(state).map(|about| format!(": {}", text::one_line(&about))).unwrap_or_default();
    format!("{name}{about}\n{}", text::table(&rows))
}

pub fn table(workflows: &[(State, Workflow)]) -> String {
    let mut rows =
        vec![["WORKFLOW", "STATE", "UPDATED (UTC)", "DESCRIPTION"].map(String::from).to_vec()];
    rows.extend(workflows.iter().map(|(state, workflow)| {
        let minute: String = state.updated.replace('T', " ").chars().take(16).collect();
        vec![workflow.name.clone(), standing(state), minute, about(state).unwrap_or_default()]
    }));
    text::table(&rows)
}
