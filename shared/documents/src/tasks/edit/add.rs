//! Adding a task, in the shape of the one that it follows.
//!
//! ```text
//! 3. [x] **T013**: Ship it          | T013 | Ship it | Done |        ### Task 3: Ship it
//! 4. [ ] **T014**: Tell them        | T014 | Tell them | Pending |   ### Task 4: Tell them
//! ```

use base::Result;
use bstr::ByteSlice;
use markdown::{Blocks, Kind, Place};

use super::fields::margin;
use super::new_id;
use super::splice::{Splice, apply};
use super::table::Row;
use crate::tasks::entry::Shape;
use crate::tasks::id;
use crate::tasks::list::List;
use crate::tasks::scope::sections_named;
use crate::tasks::task::Task;
use crate::vocabulary::order::TASK;
use crate::vocabulary::state::WRITTEN_OPEN;

pub struct Addition<'a> {
    /// One line of Markdown.
    pub text: &'a str,
    /// The task that it is to follow.
    pub after: Option<&'a str>,
    /// The phase at whose end it goes, if it follows no task.
    pub phase: Option<&'a str>,
    /// The ids that other copies of the list have.
    pub taken: &'a [String],
}

/// The list with a new task, and the line that has it.
pub fn add(list: &List, addition: &Addition) -> Result<(Vec<u8>, usize)> {
    let section = match addition.phase.filter(|_| addition.after.is_none()) {
        Some(phase) => sections_named(list, phase).last().copied(),
        None => None,
    };
    let anchor = match addition.after {
        Some(name) => Some(list.find(name)?),
        None => last_task(list, section, addition.phase)?,
    };
    let anchor =
        anchor.filter(|anchor| anchor.entry().shape != Shape::Phase || addition.after.is_some());
    let model = id_model(list, anchor);
    let first_of_section = || Some(format!("{}.0", list.labels()[section?].as_deref()?));
    let is_by_section = anchor.is_none()
        && list.entries().filter_map(Task::id).any(|id| id::is_numbered(id) && id.contains('.'));
    let like = if is_by_section {
        first_of_section()
    } else {
        model.and_then(Task::id).map(str::to_owned)
    };
    let id = like.and_then(|like| new_id::next(list, &like, addition.taken));
    let text = markdown::escape(addition.text, Place::Markdown);
    let words = match (&id, model) {
        (Some(id), Some(model)) => words_like(model, id, &text),
        (Some(id), None) => format!("{id} {text}"),
        (None, _) => text.clone(),
    };
    let (end, is_spaced, line) = match anchor {
        Some(anchor) => {
            (end_of(anchor), is_spaced(anchor), line_like(anchor, id.as_deref(), &text, &words))
        }
        None => (
            end_of_section(list, section.unwrap_or(0)),
            true,
            format!("- [ ] {words}").into_bytes(),
        ),
    };
    let input = list.texts.input;
    if base::encoding::is_blank(input) {
        return Ok(([input, &line, b"\n"].concat(), 1 + input.find_iter("\n").count()));
    }
    let blank = anchor.map_or(&b""[..], |anchor| quote_marks(list, anchor));
    let mut lines = if is_spaced { vec![blank, &line] } else { vec![&line[..]] };
    let number = 1 + input[..end].find_iter("\n").count() + lines.len();
    lines.extend(anchor.and_then(Task::underline).map(|underline| &input[underline]));
    // A line of text right below would read as the rest of the new task's words.
    let mut below = Blocks::new(input[end..].lines().nth(1).unwrap_or_default());
    lines.extend(below.read().filter(|block| block.kind == Kind::Text).map(|_| blank));
    Ok((apply(input, &mut [Splice::lines_after(list, end, &lines)]), number))
}

/// The last task at the top of the list or of a section. Boxes that follow all the tasks with ids
/// are only a closing checklist, and a heading that is set aside would put the new task off too.
fn last_task<'l>(
    list: &'l List,
    section: Option<usize>,
    phase: Option<&str>,
) -> Result<Option<Task<'l>>> {
    if let (None, Some(phase)) = (section, phase) {
        // In a list with no phases, phase 3 is task 3.
        let parent = list.find(phase)?;
        return Ok(parent.children().filter(|child| child.id().is_some()).last().or(Some(parent)));
    }
    let all =
        || list.tasks_under(section.unwrap_or(0)).rev().filter(|task| task.parent().is_none());
    let is_for_now = |task: &Task| task.heading_remark().is_none();
    let has_any_for_now = all().any(|task| is_for_now(&task));
    let tops = || all().filter(|task| is_for_now(task) || !has_any_for_now);
    let last_with_id = tops().find(|task| task.id().is_some());
    let is_beside =
        |task: &Task| last_with_id.is_none_or(|last| last.entry().section == task.entry().section);
    Ok(tops().find(is_beside))
}

/// The task whose id the new one's is to be like.
fn id_model<'l>(list: &'l List, anchor: Option<Task<'l>>) -> Option<Task<'l>> {
    let is_sibling = |task: &Task| {
        let Some(id) = task.id() else { return false };
        let is_in_section =
            anchor.is_none_or(|anchor| anchor.entry().section == task.entry().section);
        task.parent() == anchor.and_then(Task::parent) && (is_in_section || id::is_task_id(id))
    };
    let before = list
        .entries()
        .take_while(|task| anchor.is_none_or(|anchor| task.index() <= anchor.index()));
    before.filter(is_sibling).last().or_else(|| list.entries().find(is_sibling))
}

/// `id` and `text`, with what `model` has around its id: `**T013**: `, `[T013] `, `Task 3. `.
fn words_like(model: Task, id: &str, text: &str) -> String {
    let (entry, words) = (model.entry(), model.words());
    let (start, end) = (
        (entry.id.start - entry.words.start) as usize,
        (entry.id.end - entry.words.start) as usize,
    );
    let before = words[..start].rsplit([']', ')']).next().unwrap_or_default().replace('~', "");
    let before = before.trim_start();
    let rest =
        words[end..].trim_start_matches(['*', '_', '`', ']', ')', '.', ':', '：', '、', '\\']);
    let after = &words[end..words.len() - rest.len()];
    let dash = [" - ", " — ", " – "].into_iter().find(|dash| rest.starts_with(dash)).unwrap_or(" ");
    // In `**T013: Ship it**`, the emphasis takes in the text.
    let marks = |text: &str| text.chars().filter(|c| "*_`".contains(*c)).collect::<String>();
    let closing = if marks(after).is_empty() { marks(before) } else { String::new() };
    // A bare `3` is an id only before a stop, or after the word `Task`.
    let is_bare = after.is_empty()
        && !id.contains('.')
        && id::is_numbered(id)
        && TASK.strip(before.trim_start_matches(['*', '_'])).is_none();
    format!("{before}{id}{}{dash}{text}{closing}", if is_bare { "." } else { after })
}

/// A line in the shape of that of `anchor`.
fn line_like(anchor: Task, id: Option<&str>, text: &str, words: &str) -> Vec<u8> {
    let mut blocks = Blocks::new(&anchor.list.texts.input[anchor.own_line()]);
    let Some(block) = blocks.read().filter(|_| anchor.entry().shape != Shape::Phase) else {
        return format!("- [ ] {words}").into_bytes();
    };
    if block.kind == Kind::Row {
        return [margin(&block), row_like(anchor, id.unwrap_or_default(), text).as_bytes()]
            .concat();
    }
    let opening = block.text[margin(&block).len()..block.offset_of(block.content)].to_str_lossy();
    // The number of an item in an ordered list goes on.
    let opening = match id::Counter::of(opening.trim_end().trim_end_matches(['.', ')'])) {
        Some(item) if item.stem.is_empty() => item.with(item.number + 1) + &opening[item.width..],
        _ if opening == "-" => "- ".into(),
        _ => opening.into_owned(),
    };
    let has_box = anchor.entry().has_box || anchor.entry().shape == Shape::Box || id.is_none();
    // With no box, only a colon makes a task of any words.
    let words = match id.filter(|id| !has_box && words.starts_with(&format!("{id} "))) {
        Some(id) => format!("{id}:{}", &words[id.len()..]),
        None => words.to_owned(),
    };
    [margin(&block), opening.as_bytes(), if has_box { b"[ ] " } else { b"" }, words.as_bytes()]
        .concat()
}

/// A row with the id, the text and an open mark in the columns where `anchor` has its own.
fn row_like(anchor: Task, id: &str, text: &str) -> String {
    let row = Row::of(anchor);
    let cells = row.cells.iter().enumerate().map(|(column, cell)| {
        let has_box = anchor
            .marks()
            .iter()
            .any(|mark| mark.is_box() && cell.contains(&(mark.offset as usize)));
        let parts = [
            if has_box {
                Some("[ ]")
            } else {
                (Some(column) == row.status).then_some(WRITTEN_OPEN)
            },
            (column == row.id).then_some(id),
            (column == row.text).then_some(text),
        ];
        markdown::escape_pipes(&parts.into_iter().flatten().collect::<Vec<_>>().join(" "))
    });
    format!("| {} |", cells.collect::<Vec<_>>().join(" | "))
}

/// The end of the last line that has words and belongs to `task` or to a task under it.
fn end_of(task: Task) -> usize {
    let list = task.list;
    let later = (task.index() + 1..list.entries.len()).map(|index| list.task(index));
    // By its number, a task under a later heading may be a child too. That one is not followed.
    let is_under = |inner: &Task| {
        inner.entry().section == task.entry().section
            && inner.ancestors().any(|above| above == task)
    };
    let last = later.take_while(is_under).chain([task]).map(|task| task.entry().details.end).max();
    end_of_words(list, last.unwrap_or_default() as usize)
}

fn end_of_section(list: &List, section: usize) -> usize {
    let after = list.sections.get(list.section_end(section));
    end_of_words(list, after.map_or(list.texts.input.len(), |after| after.heading.start as usize))
}

/// The end of the last line before `offset` that is not blank.
fn end_of_words(list: &List, offset: usize) -> usize {
    let input = list.texts.input;
    let last = input[..offset].trim_end_with(|c| c.is_whitespace() || c == '>').len();
    last + input[last..].lines().next().unwrap_or_default().len()
}

/// Whether a blank line belongs between `task` and the next.
fn is_spaced(task: Task) -> bool {
    let (list, start) = (task.list, task.own_line().start);
    let follows_sibling =
        task.index().checked_sub(1).map(|index| list.task(index)).is_some_and(|before| {
            before.entry().section == task.entry().section
                && before.entry().details.end as usize >= start
        });
    let above = list.texts.input[..start].lines().next_back().unwrap_or_default();
    let is_item =
        markdown::list_item(markdown::unquote(&list.texts.input[task.own_line()])).is_some();
    task.entry().shape != Shape::Row
        && (!is_item || follows_sibling && markdown::unquote(above).is_empty())
}

/// What a blank line has, inside the quote that `task` may be in.
fn quote_marks<'l>(list: &'l List, task: Task) -> &'l [u8] {
    let line = &list.texts.input[task.own_line()];
    line[..line.len() - markdown::unquote(line).len()].trim_ascii_end()
}
