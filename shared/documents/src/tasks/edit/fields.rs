//! Writing and removing the fields of a task.
//!
//! ```text
//! - [ ] T004 Call the          ### T004 Call the bank        | T004 | Call _Blocked: no key_ | [ ] |
//!   bank                       _Blocked: no key_
//!   - _Blocked: no key_
//! ```

use bstr::ByteSlice;
use markdown::{Block, Blocks, Kind, Place};

use super::splice::Splice;
use crate::tasks::entry::Shape;
use crate::tasks::field::FieldName;
use crate::tasks::remark::is_denial;
use crate::tasks::task::Task;

/// Takes out the fields with the names `removed`, and writes `added` unless it is there.
pub fn change(task: Task, removed: &[FieldName], added: Option<(FieldName, &str)>) -> Vec<Splice> {
    let (mut splices, mut to_add) = (vec![], added);
    for field in task.fields() {
        if to_add == Some((field.name, &field.value)) {
            to_add = None;
        } else if removed.contains(&field.name) && !is_denial(&field.value) {
            splices.push(Splice::new(field.range, ""));
        }
    }
    let Some((name, value)) = to_add else { return splices };
    let field = format!("_{}: {}_", name.as_str(), markdown::escape(value, Place::Emphasis));
    let splice = match task.entry().shape {
        Shape::Row => in_row(task, &markdown::escape_pipes(&field)),
        _ => detail_line(task, &field),
    };
    splices.insert(0, splice);
    splices
}

/// Puts `field` at the end of the longest cell that holds no mark.
fn in_row(task: Task, field: &str) -> Splice {
    let line = task.own_line();
    let mut blocks = Blocks::new(&task.list.texts.input[line.clone()]);
    let end = blocks
        .read()
        .and_then(|row| text_cell(task, &row).map(|cell| row.offset_of(cell) + cell.len()));
    let end = line.start + end.unwrap_or(line.len());
    Splice::new(end..end, format!(" {field}"))
}

/// The cell of the task's `row` that has its text: the longest that is no status.
pub fn text_cell<'a>(task: Task, row: &Block<'a>) -> Option<&'a [u8]> {
    let is_status = |cell: &[u8]| {
        let start = task.own_line().start + row.offset_of(cell);
        task.marks().iter().any(|mark| !mark.is_box() && mark.offset as usize == start)
    };
    row.cells().filter(|cell| !is_status(cell)).max_by_key(|cell| cell.len())
}

/// Puts `text` on a line of its own under `task`, as the first of its details.
pub fn detail_line(task: Task, text: &str) -> Splice {
    let (line, details) = (task.own_line(), task.entry().details.range());
    let mut blocks = Blocks::new(&task.list.texts.input[line.start..details.end]);
    let (mut end, mut prefix, mut indent, mut is_item) = (line.end, vec![], 0, false);
    if let Some(own) = blocks.read() {
        let margin = margin(&own);
        prefix = margin.to_vec();
        (indent, is_item) = (
            own.indent,
            !matches!(own.kind, Kind::Heading { .. }) && task.entry().shape != Shape::Phase,
        );
        if is_item {
            let bullet =
                own.text[margin.len()..own.offset_of(own.content) - own.start].chars().count();
            prefix.extend(b" ".repeat(bullet.max(2)));
        }
    }
    // The lines that a long title is wrapped over stay together, and details keep their depth.
    let mut is_wrapped = is_item;
    while let Some(block) = blocks.read().filter(|_| is_item) {
        match block.kind {
            Kind::Text if is_wrapped && FieldName::split(block.content).is_none() => {
                end = line.start + block.end()
            }
            Kind::Blank => is_wrapped = false,
            Kind::Item if block.indent > indent + 1 => {
                prefix = margin(&block).to_vec();
                break;
            }
            _ => break,
        }
    }
    let bullet = if is_item { "- " } else { "" };
    Splice::lines_after(task.list, end, &[&[&prefix, bullet.as_bytes(), text.as_bytes()].concat()])
}

/// The indentation and quote marks that open a line.
pub fn margin<'a>(block: &Block<'a>) -> &'a [u8] {
    let rest = block.text.trim_start_with(|c| c.is_whitespace() || c == '>');
    &block.text[..block.text.len() - rest.len()]
}
