//! Calls that the claims show to be mistaken.

use std::path::Path;

use base::{Error, Result};
use documents::tasks::List;
use documents::tasks::edit::{Request, Verb};
use frame::Context;

use super::board::Board;
use crate::args::{Action, Options};

/// Guards a call that takes `file`, the list of the current feature, without naming it. The current
/// feature may have moved on since an agent claimed its task, and most lists have a T002.
pub fn check_feature(
    board: &Board,
    file: &Path,
    options: &Options,
    cx: &mut Context,
) -> Result<()> {
    let current = file.parent().and_then(Path::file_name).unwrap_or_default().display();
    for held in board.held_on_other_lists(file)? {
        let (agent, task, list) = (&held.agent, &held.task.name, &held.list);
        let problem =
            format!("the current feature is {current}, but {agent} holds {task} of {list}");
        let is_ticked = |Request { name, verb }: &Request| {
            *verb != Verb::Undo && name.trim_end_matches('.').eq_ignore_ascii_case(task)
        };
        if options.requests.iter().any(is_ticked) {
            return Err(Error::bad(problem).hint("name the feature that is meant"));
        }
        if options.action.agent() == Some(agent) {
            cx.warn(format!("{problem}; name that feature to work on it"));
        }
    }
    Ok(())
}

/// Warns where `--claim` or `--release` was given a task in place of an agent. Agents may well be
/// called 1 and 2.
pub fn warn_of_id_as_name(list: &List, action: &Action, cx: &mut Context) {
    let name = action.agent().filter(|name| name.parse::<u64>().is_err());
    if let Some(name) = name.filter(|name| !list.with_id(name).is_empty()) {
        cx.warn(format!("{name} is a task's id, but was taken as the name of an agent"));
    }
}
