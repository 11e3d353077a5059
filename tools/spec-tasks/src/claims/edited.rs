//! What the edits of a call mean for the claims.

use documents::tasks::edit::Verb;
use documents::tasks::{List, Task};
use frame::Context;

use super::ledger::Ledger;
use super::mistakes;
use crate::document::Document;

/// Ends the claims on the tasks of `list` that were ticked or blocked, and frees those that were
/// undone.
pub fn note_edits(
    ledger: &mut Ledger,
    document: &Document,
    list: &List,
    caller: Option<&str>,
    cx: &mut Context,
) {
    let flipped: Vec<_> = document.flipped(list).collect();
    let mut undone = vec![];
    for (task, verb) in document.named(list) {
        match verb {
            Verb::Done | Verb::Skip => {
                let is_new =
                    flipped.binary_search_by_key(&task.index(), |task| task.index()).is_ok();
                mistakes::warn_of_closing(ledger, task, is_new, caller, cx);
            }
            Verb::Block => {
                mistakes::warn_of_closing(ledger, task, false, caller, cx);
                ledger.block(task);
            }
            Verb::Undo => undone.push(task),
            Verb::Note => {}
        }
    }
    let ticked = document.named(list).filter(|(_, verb)| matches!(verb, Verb::Done | Verb::Skip));
    let (done, open): (Vec<Task>, Vec<Task>) =
        ticked.map(|(task, _)| task).chain(flipped).partition(|task| task.is_done());
    done.into_iter().for_each(|task| ledger.finish(task));
    undone.extend(open);
    undone.sort_by_key(|task| task.index());
    undone.dedup();
    ledger.reopen(&undone);
}
