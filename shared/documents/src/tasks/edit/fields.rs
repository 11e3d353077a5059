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
use super::table::Row;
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

/// Puts `field` at the end of the cell that has the task's text.
fn in_row(task: Task, field: &str) -> Splice {
    let row = Row::of(task);
    let end = row.cells.get(row.text).map_or(task.own_line().end, |cell| cell.end);
    Splice::new(end..end, format!(" {field}"))
}

/// Puts `text` on a line of its own under `task`, as the first of its details.
pub fn detail_line(task: Task, text: &str) -> Splice {
    let (line, details) = (task.own_line(), task.entry().details.range());
    let mut blocks = Blocks::new(&task.list.texts.input[line.start..details.end]);
    let mut end = task.underline().unwrap_or(line.clone()).end;
    let (mut prefix, mut indent, mut is_item) = (vec![], 0, false);
    if let Some(own) = blocks.read() {
        let margin = margin(&own);
        prefix = margin.to_vec();
        (indent, is_item) = (
            own.indent,
            !matches!(own.kind, Kind::Heading { .. }) && task.entry().shape != Shape::Phase,
        );
        if is_item {
            let bullet = &own.text[margin.len()..own.offset_of(own.content) - own.start];
            prefix.extend(bullet.chars().map(|c| if c == '\t' { b'\t' } else { b' ' }));
            prefix.resize(prefix.len().max(margin.len() + 2), b' ');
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
