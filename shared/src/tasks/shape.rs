//! The ways of writing a task on one line. Each `offset` is that of the text in the document.

use bstr::ByteSlice;

use super::mark::{self, Checkbox, Mark};
use super::task::{Task, is_task_id};

/// Where one id has several shapes, the one listed first here is the task.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub enum Shape {
    Box,
    Heading,
    Row,
    Line,
}

/// The task in a list item or, if it has an id, on a line with no bullet.
pub fn item(item: &[u8], offset: usize, line: usize, bulleted: bool) -> Option<(Shape, Task)> {
    let bare = &item[item.iter().take_while(|b| b"*_~".contains(b)).count()..];
    if let Some(checkbox) = Checkbox::at(bare) {
        let mark = checkbox.mark(offset + item.len() - bare.len(), line);
        let task = Task::new(checkbox.rest, line).with([mark]);
        if !checkbox.doubtful && (bulleted || task.id.is_some()) {
            return Some((Shape::Box, task));
        }
        // `[P]` and `[US1]` are tags, and flipping one would lose it.
        let tag = Task::new(&bare[..checkbox.width + 2], line);
        if bulleted && task.id.is_some() && !tag.text.is_empty() {
            return Some((Shape::Line, task));
        }
    }
    plain(item, offset, line, bulleted).map(|task| (Shape::Line, task))
}

/// `T001: Add x` or `- T001 Add x [x]`, but not `- T003 blocks T007`.
fn plain(item: &[u8], offset: usize, line: usize, bulleted: bool) -> Option<Task> {
    // Most lines are settled here.
    item.iter().take(64).find(|b| b.is_ascii_digit())?;
    let task = marked(item, offset, line, false);
    let id = task.id.as_deref()?;
    let after = item[item.find(id)? + id.len()..].to_str_lossy();
    let set_off = after.starts_with(['*', '.'])
        || after.trim_start().starts_with([':', '：', '[', '-', '–', '—']);
    let is_sentence = !bulleted
        || id.len() < 3
        || task.text.starts_with(char::is_lowercase)
        || other_ids(&task.text).next().is_some();
    (task.has_box() || names_one_task(&task) && !task.text.is_empty() && (set_off || !is_sentence))
        .then_some(task)
}

/// `### T001: Add x` or `### Task 1: Add x`.
pub fn heading(title: &[u8], offset: usize, line: usize) -> Option<Task> {
    let task = marked(title, offset, line, true);
    let numbered =
        task.text.strip_prefix("Task ").is_some_and(|rest| rest.starts_with(char::is_numeric));
    (names_one_task(&task) || task.id.is_none() && numbered).then_some(task)
}

/// `| T001 | [X] | Add x |`, with the index of the column of statuses if the table has one.
pub fn row(cells: &[(usize, &[u8])], status: Option<usize>, line: usize) -> Option<Task> {
    let (mut marks, mut words) = (vec![], vec![]);
    for (column, &(offset, cell)) in cells.iter().enumerate() {
        let inner = cell.strip_prefix(b"- ").unwrap_or(cell);
        if let Some(checkbox) = Checkbox::at(inner).filter(|checkbox| !checkbox.doubtful) {
            marks.push(checkbox.mark(offset + cell.len() - inner.len(), line));
            words.push(checkbox.rest);
        } else if Some(column) == status {
            marks.extend(Mark::of_status(cell, offset, line));
        } else if column > 0 || !cell.iter().all(u8::is_ascii_digit) {
            words.push(cell);
        }
    }
    words.retain(|cell| !matches!(*cell, b"" | b"-"));
    let task = Task::new(&bstr::join(" ", words), line).with(marks);
    // With no status, a row about a check only traces it to the tasks that meet it.
    let is_trace = task.id.as_ref()?.starts_with("CHK") && task.marks.is_empty();
    (task.has_box() || names_one_task(&task) && !is_trace).then_some(task)
}

/// `**Status**: Complete`.
pub fn status(item: &[u8], offset: usize, line: usize) -> Option<Mark> {
    let (_, end, _) = item.char_indices().take(24).find(|(.., c)| matches!(c, ':' | '：'))?;
    let label = item[..end].trim_end_with(|c| matches!(c, ':' | '：'));
    Mark::of_status(&item[end..], offset + end, line).filter(|_| mark::is_status_label(label))
}

/// The task in `text`, marked by a box in it or else by a ✅. Unless that may be `anywhere`, it
/// must stand before or after the words.
fn marked(text: &[u8], offset: usize, line: usize, anywhere: bool) -> Task {
    let (words, mark) = match Checkbox::within(text) {
        Some((at, checkbox)) => (
            [text[..at].trim_ascii_end(), b" ", checkbox.rest.trim_ascii_start()].concat(),
            Some(checkbox.mark(offset + at, line)),
        ),
        None => (text.to_vec(), None),
    };
    let words = words.to_str_lossy();
    let read = |words: &str| {
        let words =
            words.trim_start_matches(|c: char| !c.is_ascii() && !c.is_alphanumeric() || c == ' ');
        Task::new(words.as_bytes(), line)
    };
    let ticked = words.split_once('✅').is_some_and(|(before, after)| {
        anywhere || read(before).text.is_empty() || !after.contains(char::is_alphanumeric)
    });
    let words = if ticked { words.replace('✅', "").into() } else { words };
    read(&words).with(mark.or(ticked.then(|| Mark::tick(line))))
}

/// Lines also start with the ids of stories and requirements, and with ranges and lists of tasks.
fn names_one_task(task: &Task) -> bool {
    let goes_on = task.text.starts_with(['-', '–', '~', ',', '、'])
        || other_ids(&task.text).next() == task.text.find(char::is_alphanumeric).or(Some(0));
    let is_range =
        |id: &str| id.split_once('-').is_some_and(|(from, _)| from.ends_with(char::is_lowercase));
    task.id.as_deref().is_some_and(|id| is_task_id(id) && !is_range(id)) && !goes_on
}

/// The offsets of the ids of tasks in `text`.
fn other_ids(text: &str) -> impl Iterator<Item = usize> {
    let starts = text.match_indices('T').map(|(at, _)| at);
    starts.filter(|&at| {
        text[at + 1..].trim_start_matches('-').starts_with(|c: char| c.is_ascii_digit())
    })
}
