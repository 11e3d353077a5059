//! Moving through the machine, and failing in it.

use std::path::{Path, PathBuf};

use shared::project::{Project, Stamp};
use shared::{Context, Error, Record, Reply, Result, input, key, record, text};

use crate::state::State;
use crate::store::Workflow;
use crate::{log, status};

/// How much of a required file is looked at for something other than white space.
const BLANK_LIMIT: u64 = 4096;

/// Warns if `workflow`, which nobody named, is that of a feature other than the selected one.
pub fn doubt_feature(workflow: &Workflow, cx: &mut Context) {
    let is_features = Stamp::of(workflow.name.as_bytes()).is_some();
    let selected = is_features
        .then(|| Project::open(cx).and_then(|project| project.pointer()).ok()?)
        .flatten();
    if let Some(other) =
        selected.as_deref().and_then(Path::file_name).filter(|id| **id != *workflow.name)
    {
        let (name, other) = (&workflow.name, other.display());
        cx.warn(format!("this is workflow {name}, but the current feature is {other}; for its own, use: spec-docs | wf-state transition STATE -"));
    }
}

pub fn transition(
    workflow: &Workflow,
    mut state: State,
    to: &str,
    require: &[PathBuf],
    force: bool,
    cx: &mut Context,
) -> Result<Reply> {
    for path in require {
        let why = match input::metadata(path)? {
            None => "is missing",
            Some(meta) if !meta.is_file() => "is not a file",
            Some(meta) if meta.len() <= BLANK_LIMIT && input::is_blank(&input::read(path)?) => {
                "is empty"
            }
            Some(_) => continue,
        };
        return Err(Error::no(format!("cannot move to {to}: {} {why}", path.display())));
    }
    let from = state.current.clone();
    if from == to && !state.failed {
        return status::reply(workflow, &state, Record::new(), cx);
    }
    let allowed = state.next_states().contains(&to);
    if !allowed && !force {
        let hint = match state.next_states() {
            _ if state.failed => {
                "the workflow has failed for good, and only --force revives it".into()
            }
            next if next.is_empty() => "the workflow is finished".into(),
            next => text::choices("allowed", next),
        };
        return Err(Error::no(format!("cannot move from {from} to {to}")).hint(hint));
    }
    if !state.machine.has(to) {
        return Err(Error::bad(state.machine.no_such_state(to)));
    }
    state.move_to(to);
    let event =
        record! { "EVENT" => "transition", "FROM" => from, "TO" => to, "FORCED" => !allowed };
    record_event(workflow, state, event, cx)
}

pub fn fail(
    workflow: &Workflow,
    mut state: State,
    message: &str,
    max_retries: Option<u32>,
    is_final: bool,
    cx: &mut Context,
) -> Result<Reply> {
    if state.is_finished() {
        return Err(Error::no(format!("workflow '{}' is finished", workflow.name)));
    }
    state.fail(message, is_final);
    let (at, count) = (state.current.clone(), state.retry_count());
    let event = record! { "EVENT" => "fail", "STATE" => at.as_str(), key::MESSAGE => message, "RETRY_COUNT" => count, "FINAL" => is_final };
    let reply = record_event(workflow, state, event, cx)?;
    match max_retries.filter(|&most| count > most.into()) {
        None => Ok(reply),
        Some(most) => {
            // The failure that ends the retries is still one to remember, so this is no `Err`.
            let message = text::clip(message, 200);
            let reason = format!("failure {count} in {at} is past --max-retries {most}: {message}");
            Ok(Reply::document(vec![]).check(false, || reason))
        }
    }
}

fn record_event(
    workflow: &Workflow,
    state: State,
    event: Record,
    cx: &mut Context,
) -> Result<Reply> {
    let reply = status::reply(workflow, &state, Record::new(), cx)?;
    log::add(workflow, log::EVENTS, event, cx)?;
    workflow.save(cx, state).map(|()| reply)
}
