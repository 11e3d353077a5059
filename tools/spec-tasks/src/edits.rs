//! The edits that a call asks for, and what is worth a warning after them.

use base::{Error, Result};
use documents::tasks::edit::{self, Addition, Request, Verb};
use documents::tasks::{List, State, Task};
use documents::vocabulary::state::WRITTEN_DONE;
use frame::Context;

use crate::document::Document;

/// Ticks, unticks, blocks and skips tasks. [`Document::parse`] then checks the result.
pub fn apply(
    documents: &mut [Document],
    requests: &[Request],
    note: Option<&str>,
    cx: &mut Context,
) -> Result<()> {
    let lists = documents.iter().map(Document::parse).collect::<Result<Vec<_>>>()?;
    let plans = edit::plan(&lists, requests, note)?;
    for (list, plan) in lists.iter().zip(&plans) {
        for task in plan.unblocked.iter().map(|&index| list.task(index)) {
            let (name, reason) = (task.name(), task.reason().unwrap_or_default());
            cx.warn(format!("{name} is ticked too, and so no longer blocked for: {reason}"));
        }
    }
    if note.is_some() && plans.iter().all(|plan| plan.splices.is_empty()) {
        cx.warn("the list says that already, so nothing was written");
    }
    let states: Vec<_> =
        lists.into_iter().map(|list| list.entries().map(Task::is_done).collect()).collect();
    for ((document, mut plan), was_done) in documents.iter_mut().zip(plans).zip(states) {
        // A line that we wrote ends in emphasis or is our status. Any other may be a mere detail.
        let removed = plan.splices.iter().filter_map(|splice| splice.removed(&document.bytes));
        for line in
            removed.filter(|line| !line.ends_with(b"_") && !line.ends_with(WRITTEN_DONE.as_bytes()))
        {
            cx.warn(format!(
                "this was taken for a field, and removed: {}",
                String::from_utf8_lossy(line)
            ));
        }
        if !plan.splices.is_empty() {
            document.edit(edit::apply(&document.bytes, &mut plan.splices));
            document.was_done = was_done;
        }
        document.plan = Some(plan);
    }
    Ok(())
}

/// Adds a task, and gives its line.
pub fn add(document: &mut Document, addition: &Addition, cx: &mut Context) -> Result<usize> {
    if document.bytes.is_empty() {
        cx.warn(format!("{} was started with this task", document.path.display()));
    }
    let (bytes, line) = edit::add(&document.parse()?, addition)?;
    document.edit(bytes);
    Ok(line)
}

/// The task that was added on `line`, if it reads as one that is open.
pub fn added<'l>(list: &'l List, line: usize) -> Result<Task<'l>> {
    list.find(&format!("@{line}")).ok().filter(|task| !task.is_closed()).ok_or_else(|| {
        Error::bad(format!("line {line} would not read back as an open task"))
            .hint("nothing was changed; put it after another task, or use other words")
    })
}

/// The first open task that `task` says it depends on.
pub fn open_need(task: Task) -> Option<Task> {
    let mut needs = task.depends_on().into_iter().filter_map(|id| task.resolve(&id));
    needs.find(|need| !need.is_closed() && task.ancestors().all(|above| above != *need))
}

/// Warns where an edit has done less than may have been meant.
pub fn warn_of_work_left(document: &Document, list: &List, cx: &mut Context) {
    for (task, verb) in document.named(list) {
        let name = task.name();
        if verb == Verb::Done && task.state() == State::Skipped {
            cx.warn(format!("{name} stays skipped; --undo {name} takes that back"));
        } else if let Some(child) = edit::open_child(task).filter(|_| verb == Verb::Done) {
            cx.warn(format!("{name} is ticked, but its child {} is open", child.name()));
        }
        if let Some(need) = open_need(task).filter(|_| verb == Verb::Done) {
            cx.warn(format!("{name} is ticked, but depends on {}, which is open", need.name()));
        }
        let is_left = |parent: &Task| {
            (verb == Verb::Skip || verb == Verb::Done && parent.state() == State::Blocked)
                && parent.is_outstanding()
                && edit::open_child(*parent).is_none()
        };
        if let Some(parent) = task.ancestors().find(is_left) {
            let parent = parent.name();
            cx.warn(format!("nothing under {parent} is open now; close it with --done {parent}"));
        }
    }
}
