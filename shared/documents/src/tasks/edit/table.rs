//! The cells of a task that is a row of a table.

use std::ops::Range;

use bstr::ByteSlice;
use markdown::{Blocks, Kind};

use crate::tasks::mark::{Checkbox, is_status_column};
use crate::tasks::task::Task;
use crate::vocabulary::state::TEXT_COLUMN;

pub struct Row {
    /// Where each cell is in the list.
    pub cells: Vec<Range<usize>>,
    /// The column of the id, of the text and, if the header names one, of the status.
    pub id: usize,
    pub text: usize,
    pub status: Option<usize>,
}

impl Row {
    pub fn of(task: Task) -> Self {
        let (input, line) = (task.list.texts.input, task.own_line());
        let cells = cells_in(input, line.clone());
        let mut first = line;
        while first.start > 0
            && let Some(above) = row_above(task, first.start)
        {
            first = above;
        }
        let titles = cells_in(input, first);
        let own_id = task.id().unwrap_or_default();
        let id =
            cells.iter().position(|cell| input[cell.clone()].contains_str(own_id)).unwrap_or(0);
        let status = titles
            .iter()
            .take(cells.len())
            .position(|title| is_status_column(&input[title.clone()]));
        let is_mark = |column: usize| {
            Some(column) == status
                || Checkbox::at(&input[cells[column].clone()])
                    .is_some_and(|checkbox| checkbox.rest.is_empty())
        };
        // A column titled `Task` may hold only the id.
        let by_title = (0..cells.len().min(titles.len())).find(|&column| {
            column != id
                && TEXT_COLUMN.has_bytes(input[titles[column].clone()].trim_with(|c| c == '*'))
        });
        let beside_id = |column: usize| {
            cells[column].len().saturating_sub(if column == id { own_id.len() } else { 0 })
        };
        let longest = (0..cells.len())
            .filter(|&column| !is_mark(column))
            .max_by_key(|&column| beside_id(column));
        Self { id, text: by_title.or(longest).unwrap_or(id), status, cells }
    }
}

/// The line before the one at `start`, if it is a row.
fn row_above(task: Task, start: usize) -> Option<Range<usize>> {
    let above = task.list.line_start(start - 1)..start - 1;
    markdown::unquote(task.list.texts.input.get(above.clone())?).starts_with(b"|").then_some(above)
}

fn cells_in(input: &[u8], line: Range<usize>) -> Vec<Range<usize>> {
    let mut blocks = Blocks::new(&input[line.clone()]);
    let Some(row) = blocks.read().filter(|block| block.kind == Kind::Row) else { return vec![] };
    let place = |cell: &[u8]| {
        let start = line.start + row.offset_of(cell);
        start..start + cell.len()
    };
    row.cells().map(place).collect()
}
