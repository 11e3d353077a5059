//! Moving through the machine, and failing in it. Both leave an event in the log.

use base::{Error, Record, Result, record, text};
use frame::{Context, Reply, key};

use crate::gate::{self, Gate};
use crate::request::{Fail, Transition};
use crate::state::State;
use crate::store::{LockedWorkflow, Store, Workflow};
use crate::{excerpt, keys, log, status};

pub fn transition(
    store: &Store,
    workflow: &Workflow,
    asked: Transition,
    cx: &mut Context,
) -> Result<Reply> {
    let to = asked.to.as_str();
    let cannot_move = |error: Error| error.at(format!("cannot move to {to}"));
    if let Some(reason) = cx.given(key::FAILED_CHECK)? {
        return Err(cannot_move(Error::no(format!("a check before it failed: {reason}"))));
    }
    if !workflow.exists()? {
        return Err(workflow.needs_init(Some(to)));
    }
    let (locked, mut state) = workflow.open(cx)?;
    gate::pass(&Gate::of_options(store, &state.values, &asked, cx)?).map_err(cannot_move)?;
    if state.current == to && !state.failed {
        return status::reply(workflow, &state, Record::new(), cx);
    }

    // `--force` overrules the machine, its guards included, and nothing that was asked for above.
    let is_allowed = state.next_states().contains(&to);
    if !is_allowed && !asked.force {
        return Err(not_allowed(&state, to));
    }
    if !state.machine.has(to) {
        return Err(Error::bad(state.machine.no_such_state(to)));
    }
    let unmet = Gate::of_guard(store, &state.values, state.machine.guard(to), cx)?;
    if !asked.force {
        gate::pass(&unmet).map_err(cannot_move)?;
    }

    let is_forced = !is_allowed || !unmet.is_empty();
    let mut details =
        record! { "FROM" => state.current.as_str(), "TO" => to, "FORCED" => is_forced };
    if !unmet.is_empty() {
        details.insert("UNMET".into(), unmet.into());
    }
    if let Some(note) = asked.note {
        details.insert("NOTE".into(), note.into());
    }
    state.move_to(to);
    save_with_event(&locked, state, "transition", details, cx)
}

fn not_allowed(state: &State, to: &str) -> Error {
    let hint = match state.next_states() {
        _ if state.failed => "the workflow has failed for good, and only --force revives it".into(),
        next if next.is_empty() => "the workflow is finished".into(),
        next => text::choices("allowed", next),
    };
    Error::no(format!("cannot move from {} to {to}", state.current)).hint(hint)
}

pub fn fail(workflow: &Workflow, asked: Fail, cx: &mut Context) -> Result<Reply> {
    let message = asked.message.read(cx)?;
    let (locked, mut state) = workflow.open(cx)?;
    if state.is_finished() {
        return Err(workflow.finished());
    }
    state.fail(&message, asked.is_final);
    let (at, count) = (state.current.clone(), state.retry_count());
    let details = record! {
        keys::STATE => at.as_str(),
        key::MESSAGE => message.as_str(),
        keys::RETRY_COUNT => count,
        "FINAL" => asked.is_final,
    };
    let reply = save_with_event(&locked, state, "fail", details, cx)?;
    match asked.max_retries.filter(|&most| count > most.into()) {
        None => Ok(reply),
        // The failure that ends the retries is still one to remember, so this is no `Err`.
        Some(most) => Ok(Reply::document(vec![]).check(false, || {
            let message = excerpt::ending(&message, 200);
            format!("failure {count} in {at} is past --max-retries {most}: {message}")
        })),
    }
}

fn save_with_event(
    locked: &LockedWorkflow,
    state: State,
    kind: &str,
    details: Record,
    cx: &mut Context,
) -> Result<Reply> {
    let reply = status::reply(locked.workflow, &state, Record::new(), cx)?;
    let mut event = record! { "EVENT" => kind };
    event.extend(details);
    log::add(locked, log::EVENTS, event, cx)?;
    locked.save(state, cx)?;
    Ok(reply)
}
