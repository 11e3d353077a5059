//! Gathering a plan's entries: each label that names a field, with the lines that continue it.
//!
//! ```text
//! plan  = (heading | entry | any other line)*
//! entry = label value wrapped-line* (item wrapped-line* | row | group-label)*
//! ```
//!
//! `line.rs` classifies each line. The entry that is open then decides on a `Step` for it:
//!
//! ```text
//! **Primary Dependencies**:     opens an entry, whose value only announces a list
//! Backend:                      AddGroup
//! - chi, for the                AddItem
//!   routes                      Wrap: the item becomes "chi, for the routes"
//!                               Skip
//! **Storage**: SQLite           End, and this line opens the next entry
//! ```

use base::{Error, Result};
use bstr::ByteSlice;
use markdown::Prose;

use crate::label::{self, Certainty, Field, Meaning, Topic};
use crate::line::{self, Form, Kind, Label, Line, is_colon};

/// The most text that a plan's entries may hold. Split into names, text takes many times its size.
const MAX_ENTRY_BYTES: usize = 1 << 20;

pub struct Entry {
    pub field: Field,
    pub certainty: Certainty,
    pub form: Form,
    pub label: String,
    pub section: Section,
    /// What follows the label, wrapped lines joined.
    pub inline: String,
    /// The list or table below.
    pub items: Vec<Item>,
}

pub struct Item {
    /// 0 for a group's label, and otherwise larger the further the item is indented.
    pub depth: usize,
    pub text: String,
}

/// A stretch of the plan under one major heading.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Section {
    number: usize,
    pub topic: Topic,
    level: usize,
}

/// An entry that further lines may still continue.
struct OpenEntry {
    entry: Entry,
    /// The indentation of the label's bullet, if it has one.
    bullet: Option<usize>,
    after_blank: bool,
}

/// What a line does to the open entry.
#[derive(PartialEq)]
enum Step<'a> {
    Skip,
    Wrap,
    AddItem,
    AddRow,
    /// The row that was added last is a table's header.
    DropHeader,
    AddGroup(&'a str),
    End,
}

impl Entry {
    fn new(label: Label, section: Section) -> Option<Self> {
        let Meaning { field, certainty } = label.meaning?;
        let in_context = section.topic == Topic::TechnicalContext;
        let counts = match certainty {
            Certainty::Part => in_context && label.form != Form::Heading,
            Certainty::Stack => label.form != Form::Heading,
            _ => true,
        };
        counts.then(|| Self {
            field,
            certainty,
            form: label.form,
            label: label.name.into(),
            section,
            inline: label.value.into(),
            items: vec![],
        })
    }

    /// Whether the value stands whole beside the label, so that no list is to be expected.
    fn is_complete(&self) -> bool {
        !self.inline.is_empty() && !self.inline.ends_with(is_colon) && self.items.is_empty()
    }

    /// The text that a wrapped line would continue.
    fn last_text(&self) -> &str {
        self.items.last().map_or(&self.inline, |item| &item.text)
    }
}

impl OpenEntry {
    fn step<'a>(&self, line: &Line<'a>) -> Step<'a> {
        match line.kind {
            Kind::Blank => Step::Skip,
            _ if self.entry.form == Form::Row || self.is_beside(line) => Step::End,
            Kind::Item => self.step_for_item(line),
            Kind::Row | Kind::RowRule if self.entry.is_complete() => Step::End,
            Kind::Row if line.is_surely_a_field() => Step::End,
            Kind::Row => Step::AddRow,
            Kind::RowRule => Step::DropHeader,
            Kind::Rule => Step::End,
            Kind::Text => self.step_for_text(line),
        }
    }

    /// Whether the entry is a list item, and `line` is the next item or the end of that list.
    fn is_beside(&self, line: &Line) -> bool {
        self.bullet.is_some_and(|bullet| line.indent <= bullet)
            && (line.kind == Kind::Item || self.after_blank)
    }

    fn step_for_item(&self, line: &Line) -> Step<'static> {
        let is_complete = self.entry.is_complete();
        let is_next_field =
            line.is_surely_a_field() && (is_complete || self.entry.form == Form::Heading);
        let is_another_list = is_complete && self.after_blank;
        if line.indent < 2 && (is_next_field || is_another_list) {
            Step::End
        } else {
            Step::AddItem
        }
    }

    fn step_for_text<'a>(&self, line: &Line<'a>) -> Step<'a> {
        if let Some(label) = line.label {
            if line.is_surely_a_field() {
                return Step::End;
            }
            if label.value.is_empty() && !self.entry.is_complete() && label::is_group(label.name) {
                return Step::AddGroup(label.name);
            }
            // Bold words alone, in the middle of a paragraph, are only its next line.
            let is_bold_label = label.form == Form::Bold
                && (!label.value.is_empty() || self.after_blank || line.text.contains(is_colon));
            if is_bold_label || self.entry.form == Form::Plain {
                return Step::End;
            }
        }
        let is_new_paragraph =
            self.after_blank && line.indent < 2 && !self.entry.last_text().is_empty();
        if is_new_paragraph { Step::End } else { Step::Wrap }
    }

    fn take(&mut self, step: &Step, line: &Line) {
        let Entry { inline, items, .. } = &mut self.entry;
        self.after_blank = *step == Step::Skip;
        match step {
            Step::Skip | Step::End => {}
            Step::Wrap => wrap(items.last_mut().map_or(inline, |item| &mut item.text), line.text),
            Step::AddItem => items.push(Item { depth: line.indent + 1, text: line.text.into() }),
            Step::AddRow => items.push(Item { depth: 1, text: row_as_item(line.text) }),
            Step::DropHeader => _ = items.pop(),
            Step::AddGroup(name) => items.push(Item { depth: 0, text: format!("{name}:") }),
        }
    }
}

/// Joins a wrapped `line` to `text`. Chinese and Japanese wrap without a space.
fn wrap(text: &mut String, line: &str) {
    let is_wide = |c: char| matches!(c, '\u{3000}'..='\u{9fff}' | '\u{ff00}'..='\u{ffef}');
    if !(text.is_empty() || text.ends_with(is_wide) && line.starts_with(is_wide)) {
        text.push(' ');
    }
    text.push_str(line);
}

/// `| axum | HTTP | 0.8 |` as `axum (HTTP, 0.8)`.
fn row_as_item(row: &str) -> String {
    let mut cells = line::cells(row).filter(|cell| !cell.is_empty());
    let first = cells.next().unwrap_or_default();
    let others = cells.collect::<Vec<_>>().join(", ");
    if others.is_empty() { first.to_owned() } else { format!("{first} ({others})") }
}

/// The state of one pass over a plan.
#[derive(Default)]
struct Gatherer {
    entries: Vec<Entry>,
    open: Option<OpenEntry>,
    section: Section,
    /// The length of the lines that entries have taken.
    bytes: usize,
}

impl Gatherer {
    fn close(&mut self) {
        self.entries.extend(self.open.take().map(|open| open.entry));
    }

    fn open(&mut self, label: Option<Label>, bullet: Option<usize>) {
        let entry = label.and_then(|label| Entry::new(label, self.section));
        self.open = entry.map(|entry| OpenEntry { entry, bullet, after_blank: false });
    }

    /// Counts `text` against the limit, if an entry has it.
    fn count(&mut self, text: &str) -> Result<()> {
        self.bytes += if self.open.is_some() { text.len() } else { 0 };
        if self.bytes > MAX_ENTRY_BYTES {
            let limit = MAX_ENTRY_BYTES >> 20;
            return Err(Error::bad(format!("its fields hold more than the limit of {limit} MiB")));
        }
        Ok(())
    }

    fn line(&mut self, line: &Line) -> Result<()> {
        if let Some(open) = &mut self.open {
            let step = open.step(line);
            let was_header =
                open.entry.form == Form::Row && line.kind == Kind::RowRule && !open.after_blank;
            if step != Step::End {
                self.count(line.text)?;
                self.take(&step, line);
                return Ok(());
            } else if was_header {
                self.open = None;
            }
        }
        self.close();
        self.open(line.label, (line.kind == Kind::Item).then_some(line.indent));
        self.count(line.text)
    }

    /// Gives `line` to the open entry. If it has a field's label, it is also an entry of its own.
    fn take(&mut self, step: &Step, line: &Line) {
        self.open.iter_mut().for_each(|open| open.take(step, line));
        let nested = line.label.and_then(|label| Entry::new(label, self.section));
        let nested = nested.filter(|entry| entry.certainty < Certainty::Stack);
        self.entries.extend(nested.map(|entry| Entry { form: Form::Nested, ..entry }));
    }

    fn heading(&mut self, level: usize, title: &str) -> Result<()> {
        let topic = match label::topic(title) {
            // A plan's own title may mention the constitution.
            Topic::Constitution if level == 1 => Topic::Other,
            topic => topic,
        };
        let in_context = self.section.topic == Topic::TechnicalContext;
        let starts_section = level <= self.section.level.max(2)
            || topic == Topic::Constitution
            || topic == Topic::TechnicalContext && !in_context;
        if starts_section {
            self.section = Section { number: self.section.number + 1, topic, level };
        } else if in_context {
            self.open(Label::of_heading(title), None);
        }
        self.count(title)
    }

    /// Whether this section is a technical context with every field, which nothing can outrank.
    fn has_every_field(&self) -> bool {
        let own = || self.entries.iter().rev().take_while(|entry| entry.section == self.section);
        self.section.topic == Topic::TechnicalContext
            && Field::ALL.iter().all(|&field| own().any(|entry| entry.field == field))
    }
}

pub fn entries(prose: &mut Prose) -> Result<Vec<Entry>> {
    let mut gatherer = Gatherer::default();
    let mut lines = prose.peekable();
    while let Some(mut line) = lines.next() {
        while line::ends_inside_label(&line.text)
            && let Some(next) = lines.next_if(|next| next.text.contains_str("**:"))
        {
            line.text.to_mut().extend([b" ", next.text.trim_ascii_start()].concat());
        }
        if let Some((level, title)) = markdown::heading(&line.text) {
            gatherer.close();
            if level <= gatherer.section.level.max(2) && gatherer.has_every_field() {
                break;
            }
            gatherer.heading(level, &title.to_str_lossy())?;
        } else if gatherer.section.topic != Topic::Constitution
            && (gatherer.open.is_some() || line::may_have_label(&line.text))
        {
            for text in line::unjoined(&line.text.to_str_lossy()) {
                gatherer.line(&Line::classify(text))?;
            }
        }
    }
    gatherer.close();
    Ok(gatherer.entries)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[track_caller]
    fn check(plan: &str, expected: &str) {
        let show = |entry: &Entry| {
            let items = entry.items.iter().map(|item| format!(" {}:{}", item.depth, item.text));
            format!("{}={}{}", entry.label, entry.inline, items.collect::<String>())
        };
        let entries = entries(&mut Prose::new(plan.as_bytes())).unwrap();
        assert_eq!(entries.iter().map(show).collect::<Vec<_>>().join(" / "), expected);
    }

    #[test]
    fn an_entry_takes_the_lines_that_continue_it() {
        check("**Storage**: a\nb\n\nc", "Storage=a b");
        check("**Storage**: a\n**Scale**: b\nc", "Storage=a");
        check("**Storage**:\n\nBackend:\n- a\n  b\n  - c", "Storage= 0:Backend: 1:a b 3:c");
        check("**Storage**: a\n\n- b", "Storage=a");
        check("- **Storage**:\n  - a\n- b", "Storage= 3:a");
        check("**Storage**:\n| Kind | Use |\n|---|---|\n| a | b |", "Storage= 1:a (b)");
        check("| Storage | Size |\n|---|---|\n| Testing | a |", "Testing=a");
        check("**Storage**:\n- Testing: a", "Testing=a / Storage= 1:Testing: a");
        check("**Storage**: a,\nb **Testing**:\nc **Constraints**: d", "Storage=a, b / Testing=c");
        check("**Storage**: a **Target\n  Platform**: b", "Storage=a / Target Platform=b");
        check("**存储**：数据\n目录", "存储=数据目录");
        check("## Technical Context\n### Storage\n\na\n### Scale\nb", "Storage=a");
        check("## Constitution Check\n**Testing**: a", "");
    }
}
