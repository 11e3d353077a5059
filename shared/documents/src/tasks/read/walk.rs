//! The walk over the lines, which finds what each task stands under and what stands under it.
//!
//! Each line has a [`Depth`]. A task stays open, and takes the lines that follow as its own, until
//! a line comes that lies no deeper than it does:
//!
//! ```text
//! ### T001 Draw            Heading(3)   opens T001
//! - [ ] It zooms           Indent(0)    opens a box under T001
//!   with the wheel         Indent(2)    a detail of both
//! **Status**: Blocked      Indent(0)    closes the box, and marks T001
//! ### Notes                Heading(3)   closes T001, and opens a section
//! ```

use std::cell::OnceCell;

use base::{Error, Result};
use bstr::ByteSlice;
use markdown::{Block, Blocks, Kind};

use super::shape::{self, Found};
use crate::tasks::entry::{Entry, MAX_NESTING, MAX_TASKS, Role, Section, Shape, Span, Texts};
use crate::tasks::label;
use crate::tasks::list::List;
use crate::tasks::mark::Mark;

/// From the outermost to the innermost.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum Depth {
    Heading(u8),
    /// A task with no bullet, such as `**T001: Draw**`, holds the list that follows it.
    Paragraph,
    Indent(usize),
}

struct OpenEntry {
    index: usize,
    depth: Depth,
    is_underlined: bool,
}

/// What the line before was, where that matters to this one.
#[derive(Clone, Copy, Default)]
enum Previous {
    /// A blank line, a heading or a rule.
    #[default]
    Break,
    Row {
        status_column: Option<usize>,
    },
    Words,
}

struct Parser<'a> {
    list: List<'a>,
    /// The entries that the line is under, the innermost last.
    open: Vec<OpenEntry>,
    /// The innermost section that the line is in.
    section: usize,
    /// Whether that section is new, and has had neither a task nor a status.
    section_is_empty: bool,
    /// The entry that stands for a phase with a status, until the next task is seen.
    phase_entry: Option<usize>,
    previous: Previous,
}

/// The entries, sections and marks of `bytes`, each as its own line gives it.
pub fn read(bytes: &[u8]) -> Result<List<'_>> {
    if bytes.len() as u64 > base::MAX_BYTES {
        return Err(base::too_large());
    }
    let sections = vec![Section::default()];
    let mut parser = Parser {
        list: List { texts: Texts::new(bytes), sections, ..List::default() },
        open: vec![],
        section: 0,
        section_is_empty: false,
        phase_entry: None,
        previous: Previous::Break,
    };
    let mut blocks = Blocks::new(bytes);
    while let Some(line) = blocks.read() {
        parser.previous = parser.line(&line);
        let List { entries, sections, marks, .. } = &parser.list;
        if entries.len().max(sections.len() - 1).max(marks.len()) > MAX_TASKS {
            let message = format!("more than the limit of {MAX_TASKS} tasks, boxes or headings");
            return Err(Error::bad(message).hint("split the list"));
        }
    }
    parser.close(Depth::Heading(0), bytes.len());
    blocks.into_warnings().into_iter().for_each(|warning| parser.list.warn(|_| warning));
    Ok(parser.list)
}

impl Parser<'_> {
    /// Takes in a line, and says what the next should know of it.
    fn line(&mut self, line: &Block) -> Previous {
        match line.kind {
            Kind::Blank => {}
            Kind::Conflict => _ = self.list.conflict.get_or_insert(line.number),
            Kind::Heading { .. } if line.is_underlined && self.is_only_words(line) => {
                return self.words(&Block { kind: Kind::Text, ..*line });
            }
            Kind::Heading { level } => self.heading(level, line),
            Kind::Underline if self.section_line() + 1 == line.number => {
                self.list.sections[self.section].heading.end = line.end() as u32;
            }
            // That of a heading which is a task.
            Kind::Underline if matches!(self.previous, Previous::Break) => {}
            Kind::Underline | Kind::Rule => self.close(Depth::Heading(0), line.start),
            Kind::Row => return self.row(line),
            Kind::Item | Kind::Text => return self.words(line),
        }
        Previous::Break
    }

    /// Whether a line with a rule below it is a task, a detail or a closing remark, and no heading.
    fn is_only_words(&self, line: &Block) -> bool {
        // After a task whose own heading is underlined, an underline is no mere rule.
        let is_in_task =
            self.open.iter().any(|open| open.depth <= Depth::Paragraph && !open.is_underlined);
        label::worded_label(&line.content.to_str_lossy()).is_none()
            && (is_in_task
                || line.is_closing_remark()
                || shape::item(&Block { kind: Kind::Text, ..*line })
                    .is_some_and(|task| task.has_box() || shape::heading(line).is_none()))
    }

    fn section_line(&self) -> usize {
        self.list.sections[self.section].line as usize
    }

    fn heading(&mut self, level: u8, line: &Block) {
        self.close(Depth::Heading(level), line.start);
        self.leave_sections(level);
        match shape::heading(line) {
            Some(found) => self.add(found, line, Some(Depth::Heading(level))),
            None => {
                let title = self.list.texts.keep(&line.content.to_str_lossy());
                self.enter_section(title, level, line);
                if let Some(mark) = shape::status_in_title(line) {
                    self.add_phase(mark, line);
                }
            }
        }
    }

    fn row(&mut self, line: &Block) -> Previous {
        self.close(Depth::Indent(line.indent), line.start);
        let status_column = match self.previous {
            Previous::Row { status_column } => status_column,
            _ => None,
        };
        if let Some(found) =
            shape::row(line, status_column).filter(|found| !self.is_detail(found, line))
        {
            self.add(found, line, None);
        }
        match self.previous {
            Previous::Row { .. } => self.previous,
            _ => Previous::Row { status_column: shape::status_column(line) },
        }
    }

    /// A list item or a line of text.
    fn words(&mut self, line: &Block) -> Previous {
        if let Some(found) = shape::item(line).filter(|found| !self.is_detail(found, line)) {
            self.task(found, line);
            return Previous::Words;
        }
        let follows_words = matches!(self.previous, Previous::Words);
        let belongs_above = match line.kind {
            // A sentence may wrap with no indentation, but a bold label starts something new.
            Kind::Text => !line.content.starts_with(b"**"),
            // So may a field such as `- _Requirements: 1.2_`.
            _ => line.indent == 0 && line.content.starts_with(b"_"),
        };
        if !(follows_words && belongs_above) {
            self.close(Depth::Indent(line.indent), line.start);
        }
        self.status(line);
        Previous::Words
    }

    /// Whether what looks like a task has no mark, and is indented under a box that has an id, as
    /// a test case `T1: an empty key gives nil` is.
    fn is_detail(&self, found: &Found, line: &Block) -> bool {
        let is_under = |open: &OpenEntry| {
            let entry = &self.list.entries[open.index];
            entry.shape == Shape::Box
                && !entry.id.is_empty()
                && open.depth < Depth::Indent(line.indent.saturating_sub(1))
        };
        found.mark.is_none() && found.more_marks.is_empty() && self.open.iter().any(is_under)
    }

    fn task(&mut self, found: Found, line: &Block) {
        // One stray space before a bullet does not nest it.
        self.close(Depth::Indent(line.indent.saturating_sub(1)), line.start);
        if found.shape == Shape::Sentence {
            return self.add(found, line, None);
        }
        if !found.id.is_empty() && line.indent == 0 {
            self.close(Depth::Paragraph, line.start);
        }
        let is_paragraph = line.kind == Kind::Text && !found.has_box() && self.open.is_empty();
        let depth = if is_paragraph { Depth::Paragraph } else { Depth::Indent(line.indent) };
        self.add(found, line, Some(depth));
    }

    /// Gives the mark of a status line to the task that it is under, or to an empty phase.
    fn status(&mut self, line: &Block) {
        let mut open = self.open.iter().rev().map(|open| open.index);
        let entries = &self.list.entries;
        let phase = self.phase_entry.filter(|&at| entries[at].section as usize == self.section);
        let owner = open.find(|&index| entries[index].is_marked_from_below()).or(phase);
        if owner.is_none() && !self.section_is_empty {
            return;
        }
        let Some(mark) = shape::status(line) else { return };
        if let Some(owner) = owner {
            return self.list.marks.push(Mark { owner: owner as u32, ..mark });
        }
        self.add_phase(mark, line);
    }

    /// Makes the section a piece of work with this mark, if it is a phase.
    fn add_phase(&mut self, mark: Mark, line: &Block) {
        self.section_is_empty = false;
        let title = self.list.texts.get(self.list.sections[self.section].title).to_owned();
        if label::worded_label(&title).or_else(|| label::numbered_label(&title)).is_some() {
            self.add(Found::new(Shape::Phase, title.into(), Some(mark)), line, None);
            let index = self.list.entries.len() - 1;
            self.list.entries[index].line = self.section_line() as u32;
            self.phase_entry = Some(index);
        }
    }

    /// Ends the entries at `depth` or deeper, whose details run up to the offset `end`.
    fn close(&mut self, depth: Depth, end: usize) {
        while let Some(open) = self.open.pop_if(|open| open.depth >= depth) {
            self.list.entries[open.index].details.end = end as u32;
        }
        // A phase that is a task holds no other, and has the lines up to the next heading.
        if let (Depth::Heading(_), Some(phase)) = (depth, self.phase_entry)
            && self.list.entries[phase].details.is_empty()
        {
            self.list.entries[phase].details.end = end as u32;
        }
    }

    fn leave_sections(&mut self, level: u8) {
        while self.list.sections[self.section].level >= level {
            self.section = self.list.sections[self.section].outer as usize;
        }
    }

    fn enter_section(&mut self, title: Span, level: u8, line: &Block) {
        self.list.sections.push(Section {
            title,
            level,
            heading: Span::new(line.start..line.end()),
            line: line.number as u32,
            first_entry: self.list.entries.len() as u32,
            outer: self.section as u32,
        });
        self.section = self.list.sections.len() - 1;
        self.section_is_empty = true;
    }

    /// With a `depth`, the deeper lines that follow belong to the entry.
    fn add(&mut self, found: Found, line: &Block, depth: Option<Depth>) {
        if found.shape != Shape::Sentence {
            self.drop_status_of_phase();
            self.section_is_empty = false;
        }
        let index = self.list.entries.len();
        let words = self.list.texts.keep(&found.words);
        let words_start = words.start as usize;
        self.list.entries.push(Entry {
            words,
            id: Span::new(words_start + found.id.start..words_start + found.id.end),
            details: Span::new(line.end()..line.end()),
            line: line.number as u32,
            section: self.section as u32,
            parent: self.open.last().map(|open| open.index as u32),
            step: 0,
            shape: found.shape,
            role: Role::Counted,
            has_box: found.has_box(),
            done: false,
            parallel: found.parallel,
            optional: found.optional,
            in_checklist: false,
            is_parent: false,
            state: OnceCell::new(),
        });
        let marks = found.mark.into_iter().chain(found.more_marks);
        self.list.marks.extend(marks.map(|mark| Mark { owner: index as u32, ..mark }));
        if let Some(depth) = depth.filter(|_| self.open.len() < MAX_NESTING) {
            self.open.push(OpenEntry { index, depth, is_underlined: line.is_underlined });
        }
    }

    /// A phase that turns out to have tasks is not one itself.
    fn drop_status_of_phase(&mut self) {
        let Some(index) = self.phase_entry.take() else { return };
        let phase = self.list.entries[index].section as usize;
        if self.list.sections_around(self.section).any(|section| section == phase) {
            self.list.entries[index].role = Role::Mention;
        }
    }
}
