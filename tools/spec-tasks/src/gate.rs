//! What `--require-done` says when it fails: the tasks that are left, and how to close them.

use base::text;
use documents::tasks::Task;

use crate::report;

/// The most tasks that are named.
const SHOWN: usize = 10;

/// `T004 (blocked: no key), T006; close each with …`. `command` is what would go before `--done`.
pub fn what_is_left<'l>(tasks: impl Iterator<Item = Task<'l>>, command: &str) -> Option<String> {
    let mut left: Vec<_> = tasks.filter(|task| task.is_outstanding()).map(Task::unit).collect();
    left.dedup();
    let more = left.split_off(left.len().min(SHOWN)).len();
    let describe = |task: &Task| match report::state(*task) {
        Some(state) => format!("{} ({})", task.name(), text::clip(&state, 70)),
        None => task.name(),
    };
    let names = left.iter().map(describe).collect::<Vec<_>>().join(", ");
    let more = if more > 0 { format!(" and {more} more") } else { String::new() };
    let first = left.first()?.name();
    Some(format!(
        "{names}{more}; close one with '{command} --done {first}', or with '--skip {first} --note WHY'"
    ))
}
