//! A copy of a list as a merge sees it. Each line that is not blank is a *row*, with an id that it
//! also has in the other copies. It is in one *part*: a task, or the prose of a section.
//!
//! ```text
//!                             part      id
//! ## Setup                    Setup     Setup, and its words
//! - [ ] T001 Draw             T001      T001, however it is worded
//!   - in blue                 T001      T001, and its words
//!   - _Note: ask ann_         T001      the same; but a field is not among the words of its part
//! **Checkpoint**: it draws    Setup     Setup, and its words
//! ```

use std::collections::HashMap;
use std::ops::Range;

use base::{Error, Result};
use markdown::{Block, Blocks, Kind, Line, Lines};

use super::boxes::without_boxes;
use super::key::{self, digest};
use crate::tasks::{FieldName, List, Task};

const MAX_ROWS: usize = 2_000_000;

/// A [`digest`] of what tells a row or a part from the others.
pub type Id = u64;

/// Where two sides have added rows in one place, the deeper go first, so that none of them ends up
/// under a row of the other side.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Depth {
    Heading { level: u8 },
    Prose,
    Item { indent: u16 },
}

pub struct Row<'a> {
    pub line: Line<'a>,
    pub id: Id,
    /// What it shares with the rows that only their order tells it from.
    pub stem: Id,
    pub part: Id,
    pub depth: Depth,
    pub is_field: bool,
}

#[derive(Clone, Copy, Default)]
pub struct Part {
    /// A digest of its rows, without its fields and boxes.
    pub words: u64,
    /// A digest of its rows as they are.
    pub whole: u64,
    /// For a task with an id, a digest of its text.
    pub title: Option<u64>,
}

#[derive(Default)]
pub struct Outline<'a> {
    pub bytes: &'a [u8],
    pub rows: Vec<Row<'a>>,
    places: HashMap<Id, usize>,
    stems: HashMap<Id, usize>,
    parts: HashMap<Id, Part>,
    titles: HashMap<u64, usize>,
}

/// The part that the rows are being read into.
#[derive(Clone, Copy)]
struct Within {
    section: Id,
    task: Option<(Id, Depth)>,
}

impl<'a> Outline<'a> {
    pub fn new(bytes: &'a [u8]) -> Result<Self> {
        let list = List::parse(bytes)?;
        let mut outline = Self { bytes, ..Self::default() };
        let mut within = Within { section: 0, task: None };
        let mut tasks = list.entries().peekable();
        let mut ids_of_tasks = HashMap::new();
        let mut blocks = Blocks::new(bytes);
        let mut next_block = blocks.read().map(Shape::of);
        for line in Lines::new(bytes).filter(|line| !line.is_blank()) {
            if outline.rows.len() == MAX_ROWS {
                return Err(Error::bad(format!(
                    "more than the limit of {MAX_ROWS} lines to merge"
                )));
            }
            while next_block.is_some_and(|shape| shape.number < line.number) {
                next_block = blocks.read().map(Shape::of);
            }
            // The lines of a code fence or a comment are no blocks.
            let shape = next_block.filter(|shape| shape.number == line.number);
            let depth = shape.map_or(Depth::Prose, |shape| shape.depth);
            if let Some(task) = tasks.next_if(|task| task.line() == line.number) {
                let parent = task.parent().and_then(|parent| ids_of_tasks.get(&parent.index()));
                let id = outline.add_task(task, line, depth, *parent.unwrap_or(&within.section));
                ids_of_tasks.insert(task.index(), id);
                within.task = Some((id, depth));
                continue;
            }
            let words = without_boxes(line.text);
            if let Some(shape) = shape {
                within.task.take_if(|(_, task_depth)| shape.ends_task_at(*task_depth));
            }
            if matches!(depth, Depth::Heading { .. }) && within.task.is_none() {
                within.section = outline.numbered(digest(&words));
            }
            let part = within.task.map_or(within.section, |(id, _)| id);
            let stem = digest((part, words));
            let is_field = within.task.is_some() && shape.is_some_and(|shape| shape.is_field);
            let id = outline.numbered(stem);
            outline.add(Row { line, id, stem, part, depth, is_field });
        }
        Ok(outline)
    }

    /// An id for the next thing that has `stem`.
    fn numbered(&mut self, stem: Id) -> Id {
        let count = self.stems.entry(stem).or_default();
        *count += 1;
        digest((stem, *count))
    }

    /// A task with no id is known by its text and by what it is `under`.
    fn add_task(&mut self, task: Task, line: Line<'a>, depth: Depth, under: Id) -> Id {
        let under = task.id().is_none().then_some(under);
        let stem = digest((under, without_boxes(key::name(task).as_bytes())));
        let id = self.numbered(stem);
        if task.id().is_some() {
            let title = digest(task.text());
            self.parts.entry(id).or_default().title = Some(title);
            *self.titles.entry(title).or_default() += 1;
        }
        self.add(Row { line, id, stem, part: id, depth, is_field: false });
        id
    }

    fn add(&mut self, row: Row<'a>) {
        let part = self.parts.entry(row.part).or_default();
        part.whole = digest((part.whole, row.line.text));
        if !row.is_field {
            part.words = digest((part.words, without_boxes(row.line.text)));
        }
        self.places.insert(row.id, self.rows.len());
        self.rows.push(row);
    }

    /// Where the row with `id` is among the rows.
    pub fn place(&self, id: Id) -> Option<usize> {
        self.places.get(&id).copied()
    }

    pub fn part(&self, id: Id) -> Option<Part> {
        self.parts.get(&id).copied()
    }

    /// How many rows have `stem`.
    pub fn count(&self, stem: Id) -> usize {
        self.stems.get(&stem).copied().unwrap_or(0)
    }

    /// How many tasks have this [`Part::title`].
    pub fn count_titled(&self, title: u64) -> usize {
        self.titles.get(&title).copied().unwrap_or(0)
    }

    /// The places of the rows that start in these `bytes`.
    pub fn places_in(&self, bytes: &Range<usize>) -> Range<usize> {
        let before = |offset| self.rows.partition_point(|row| row.line.start < offset);
        before(bytes.start)..before(bytes.end)
    }
}

/// What is kept of a block.
#[derive(Clone, Copy)]
struct Shape {
    number: usize,
    depth: Depth,
    is_blank: bool,
    is_indented: bool,
    is_field: bool,
}

impl Shape {
    fn of(block: Block) -> Self {
        let depth = match block.kind {
            Kind::Heading { level } => Depth::Heading { level },
            Kind::Item | Kind::Row => {
                Depth::Item { indent: block.indent.try_into().unwrap_or(u16::MAX) }
            }
            _ => Depth::Prose,
        };
        Self {
            number: block.number,
            depth,
            is_blank: block.kind == Kind::Blank,
            is_indented: block.indent > 0,
            is_field: block.field().and_then(|_| FieldName::split(block.content)).is_some(),
        }
    }

    /// A heading has all down to the next that is no lower. Any other task has what is indented,
    /// and its fields.
    fn ends_task_at(self, task: Depth) -> bool {
        match (task, self.depth) {
            (Depth::Heading { .. }, own) => own <= task,
            (_, Depth::Heading { .. }) => true,
            _ => !(self.is_blank || self.is_indented || self.is_field),
        }
    }
}
