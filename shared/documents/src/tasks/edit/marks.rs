//! Making one task's own marks say done or open. What is not a box is kept in a comment, from
//! which the opposite edit takes it back.
//!
//! ```text
//! - [ ] T001 Add x             - [x] T001 Add x
//! **Status**: In progress      **Status**: Done <!-- was: In progress -->
//! - ⬜ 1.2 Add x               - [x] <!-- was: ⬜ --> 1.2 Add x
//! ### T002 Add x               the same, and below it the line **Status**: Done
//! ```

use std::ops::Range;

use base::{Error, Result};
use bstr::ByteSlice;

use super::fields::detail_line;
use super::splice::Splice;
use super::table::Row;
use crate::tasks::entry::{Role, Shape};
use crate::tasks::mark::{Form, Mark};
use crate::tasks::task::Task;
use crate::vocabulary::state::{WRITTEN_DONE, WRITTEN_OPEN, WRITTEN_STATUS};

const WAS_OPEN: &str = " <!-- was: ";
const WAS_CLOSE: &str = " -->";

pub fn set(task: Task, done: bool) -> Result<Vec<Splice>> {
    let wrong = task.marks().iter().filter(|mark| mark.done != done);
    let mut splices = wrong.map(|mark| turn(task, mark)).collect::<Result<Vec<_>>>()?;
    if done && task.marks().is_empty() {
        splices.push(first_mark(task));
    }
    Ok(splices)
}

/// Ticks `task` so that even a box such as `[~]` can be given back.
pub fn tick_for_skip(task: Task) -> Result<Vec<Splice>> {
    let mut splices = set(task, true)?;
    for mark in task.marks().iter().filter(|mark| mark.is_box() && !mark.done) {
        let whole = mark.range().start - 1..mark.range().end + 1;
        let was = &task.list.texts.input[whole.clone()];
        if let Some(tick) =
            splices.iter_mut().find(|tick| tick.range == mark.range() && was != b"[ ]")
        {
            *tick = with_comment(whole, "[x]", was);
        }
    }
    Ok(splices)
}

fn with_comment(range: Range<usize>, now: &str, was: &[u8]) -> Splice {
    Splice::new(range, [now.as_bytes(), WAS_OPEN.as_bytes(), was, WAS_CLOSE.as_bytes()].concat())
}

/// Like `set`, for a task that is ticked along with the boxes under it. If they stand for it, it
/// needs no mark of its own.
pub fn set_with_boxes(task: Task, done: bool) -> Result<Vec<Splice>> {
    if task.entry().role == Role::Group && task.marks().is_empty() {
        Ok(vec![])
    } else {
        set(task, done)
    }
}

fn status_line() -> String {
    format!("**{WRITTEN_STATUS}**: {WRITTEN_DONE}")
}

/// Marks as done a task that has no mark.
fn first_mark(task: Task) -> Splice {
    if task.entry().shape != Shape::Row {
        return detail_line(task, &status_line());
    }
    let row = Row::of(task);
    let empty_status =
        row.status.map(|column| &row.cells[column]).filter(|cell| cell.start == cell.end);
    let (cell, mark) =
        empty_status.map_or((row.cells.first(), "[x]"), |cell| (Some(cell), WRITTEN_DONE));
    let at = cell.map_or(task.own_line().end, |cell| cell.start);
    Splice::new(at..at, format!("{mark}{WAS_OPEN}{WAS_CLOSE} "))
}

/// Makes `mark` say the opposite.
fn turn(task: Task, mark: &Mark) -> Result<Splice> {
    let (input, range) = (task.list.texts.input, mark.range());
    let whole = if mark.is_box() { range.start - 1..range.end + 1 } else { range.clone() };
    let rest_of_line = input[whole.end..].lines().next().unwrap_or_default();
    if let Some((was, _)) = rest_of_line
        .strip_prefix(WAS_OPEN.as_bytes())
        .and_then(|rest| rest.split_once_str(WAS_CLOSE))
    {
        // Where there was nothing, a space was added too.
        let length = WAS_OPEN.len() + was.len().max(1) + WAS_CLOSE.len();
        return Ok(Splice::new(whole.start..whole.end + length.min(rest_of_line.len()), was));
    }
    let refuse = |problem| Error::bad(format!("line {}: {problem}", mark.line));
    let now = match (mark.form, mark.done) {
        (Form::Box, false) if rest_of_line.starts_with(b"(") => {
            return Err(
                refuse("a tick would turn the box into a link").hint("put a space after it")
            );
        }
        (Form::Box, was_done) => return Ok(Splice::new(range, if was_done { " " } else { "x" })),
        (Form::Sign, false) => "[x]",
        (Form::Sign, true) => "[ ]",
        (Form::Status, false) => WRITTEN_DONE,
        (Form::Status, true) => match added_status(task, mark) {
            Some(removal) => return Ok(removal),
            None => WRITTEN_OPEN,
        },
    };
    let was = &input[range.clone()];
    if was.contains_str("-->") {
        return Err(refuse("the status has a comment in it").hint("change it by hand"));
    }
    Ok(with_comment(range, now, was))
}

/// The removal of the line that has `mark`, if it is just what `first_mark` writes.
fn added_status(task: Task, mark: &Mark) -> Option<Splice> {
    let Splice { range, text } = detail_line(task, &status_line());
    let written = range.start..range.start + text.len();
    let is_ours = task.entry().shape != Shape::Phase
        && written.end == mark.range().end
        && task.list.texts.input[written.clone()] == text
        && task.list.texts.input[written.end..].lines().next().is_none_or(<[u8]>::is_empty);
    is_ours.then(|| Splice::new(written, ""))
}
