//! Gathering a plan's entries: each label that names a field, with the lines that continue it.
//!
//! ```text
//! **Primary Dependencies**:     opens an entry, whose value only announces a list
//! Backend:                      an item, as the label of a group
//! - chi, for the                an item
//!   routes                      wrapped: that item becomes "chi, for the routes"
//! **Storage**: SQLite           ends the entry, and opens the next
//! ```

use base::{Error, Result};
use bstr::ByteSlice;
use markdown::{Block, Blocks, Kind};

use crate::label::{self, ASPECT_COUNT, Aspect, Certainty, Topic};
use crate::line::{self, Form, Label, Line, is_colon};

/// The most text that a plan's entries may hold. Split into names, text takes many times its size.
const MAX_ENTRY_BYTES: usize = 1 << 20;
/// How much of a longer line is read, which is enough to tell that it passes that limit.
const LONGEST_LINE: usize = 2 * MAX_ENTRY_BYTES;

pub struct Entry {
    pub aspect: Aspect,
    pub certainty: Certainty,
    pub form: Form,
    pub label: String,
    pub section: Section,
    /// What follows the label, wrapped lines joined.
    pub inline: String,
    /// The list or table below.
    pub items: Vec<Item>,
    /// The indentation of the label's bullet, if it has one.
    bullet: Option<usize>,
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
    level: u8,
}

impl Entry {
    fn new(label: &Label, section: Section, bullet: Option<usize>) -> Option<Self> {
        let (aspect, certainty) = label::meaning(&label.name)?;
        let counts = certainty < Certainty::Stack
            || label.form != Form::Heading
                && (certainty == Certainty::Stack || section.topic == Topic::TechnicalContext);
        let (form, inline, label) = (label.form, label.value.clone(), label.name.clone());
        counts.then(|| Self {
            aspect,
            certainty,
            form,
            label,
            section,
            inline,
            items: vec![],
            bullet,
        })
    }

    /// Takes `line` into the entry, unless it ends it.
    fn take(&mut self, line: &Line, after_blank: bool) -> bool {
        let is_beside = self.bullet.is_some_and(|bullet| line.indent <= bullet)
            && (line.kind == Kind::Item || after_blank);
        // The value stands whole beside the label, so that no list is to be expected.
        let is_complete =
            !self.inline.is_empty() && !self.inline.ends_with(is_colon) && self.items.is_empty();
        let is_at_margin = line.indent < 2;
        let mut add = |depth, text| self.items.push(Item { depth, text });
        match (line.kind, &line.label) {
            _ if self.form == Form::Row || is_beside => return false,
            (Kind::Item, _) if is_at_margin && is_complete && after_blank => return false,
            (Kind::Item, _) => {
                let may_end = is_at_margin && (is_complete || self.form == Form::Heading);
                if may_end && line.is_surely_a_field() {
                    return false;
                }
                add(line.indent + 1, line.text.clone());
            }
            _ if line.is_surely_a_field() => return false,
            (Kind::Row, _) if !is_complete => add(1, line.text.clone()),
            (Kind::Underline, _) if !is_complete => _ = self.items.pop(),
            (Kind::Text, Some(Label { name, value, .. }))
                if value.is_empty() && !is_complete && label::is_group(name) =>
            {
                add(0, format!("{name}:"));
            }
            // Bold words alone, in the middle of a paragraph, are only its next line.
            (Kind::Text, Some(label))
                if self.form == Form::Plain
                    || label.form == Form::Bold && (after_blank || line.text != label.name) =>
            {
                return false;
            }
            (Kind::Text, _) => {
                let text = self.items.last_mut().map_or(&mut self.inline, |item| &mut item.text);
                if after_blank && is_at_margin && !text.is_empty() {
                    return false;
                }
                wrap(text, &line.text);
            }
            _ => return false,
        }
        true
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

/// How many aspects `entries` have between them.
pub fn aspect_count(entries: &[Entry]) -> usize {
    let bits = entries.iter().fold(0_u8, |bits, entry| bits | 1 << entry.aspect as u8);
    bits.count_ones() as usize
}

/// The state of one pass over a plan.
#[derive(Default)]
struct Gatherer {
    entries: Vec<Entry>,
    open: Option<Entry>,
    section: Section,
    /// How many entries came before this section.
    earlier_count: usize,
    after_blank: bool,
    /// The start of a label that the line before ended with.
    broken_label: Option<String>,
    /// The length of the lines that entries have taken.
    bytes: usize,
}

impl Gatherer {
    /// Reads one block; `false` once nothing further on could outrank what was found.
    fn block(&mut self, block: &Block) -> Result<bool> {
        let content = block.content[..block.content.len().min(LONGEST_LINE)].to_str_lossy();
        // A field with a rule right below it was not meant as a heading.
        let is_field = block.is_underlined && content.contains(is_colon);
        let kind = if is_field || block.is_closing_remark() { Kind::Text } else { block.kind };
        match kind {
            Kind::Heading { level } => return self.heading(level, &line::clean(&content)),
            _ if self.section.topic == Topic::Constitution => {}
            Kind::Blank => self.after_blank = true,
            Kind::Row => self.line(Line::of_row(block))?,
            Kind::Text | Kind::Item if !content.bytes().all(|b| b"*_ ".contains(&b)) => {
                let mut text = self.broken_label.take().unwrap_or_default() + &content;
                self.broken_label = line::take_broken_label(&mut text);
                let mut start = (kind, block.indent);
                for part in line::unjoined(&text) {
                    let (kind, indent) = std::mem::replace(&mut start, (Kind::Text, 0));
                    self.line(Line::of_text(kind, indent, part))?;
                }
            }
            _ => self.entries.extend(self.open.take()),
        }
        Ok(true)
    }

    fn line(&mut self, line: Line) -> Result<()> {
        let after_blank = std::mem::take(&mut self.after_blank);
        let bullet = (line.kind == Kind::Item).then_some(line.indent);
        let own = line.label.as_ref().and_then(|label| Entry::new(label, self.section, bullet));
        if self.open.as_mut().is_some_and(|open| open.take(&line, after_blank)) {
            let nested = own.filter(|entry| entry.certainty < Certainty::Stack);
            self.entries.extend(nested.map(|entry| Entry { form: Form::Nested, ..entry }));
        } else {
            let is_header = |row: &Entry| row.form == Form::Row && line.kind == Kind::Underline;
            let ended = std::mem::replace(&mut self.open, own);
            self.entries.extend(ended.filter(|entry| !is_header(entry)));
        }
        self.count(&line.text)
    }

    fn heading(&mut self, level: u8, title: &str) -> Result<bool> {
        self.entries.extend(self.open.take());
        let topic = match label::topic(title) {
            // A plan's own title may mention the constitution.
            Topic::Constitution if level == 1 => Topic::Other,
            topic => topic,
        };
        let in_context = self.section.topic == Topic::TechnicalContext;
        if level <= self.section.level.max(2)
            || topic == Topic::Constitution
            || topic == Topic::TechnicalContext && !in_context
        {
            if in_context && aspect_count(&self.entries[self.earlier_count..]) == ASPECT_COUNT {
                return Ok(false);
            }
            self.section = Section { number: self.section.number + 1, topic, level };
            self.earlier_count = self.entries.len();
        } else if in_context {
            let label = Label::of_field(title, Form::Heading)
                .or_else(|| Label::of_field(&format!("{title}:"), Form::Heading));
            self.open = label.and_then(|label| Entry::new(&label, self.section, None));
        }
        self.count(title).map(|()| true)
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
}

pub fn entries(blocks: &mut Blocks) -> Result<Vec<Entry>> {
    let mut gatherer = Gatherer::default();
    while let Some(block) = blocks.read()
        && gatherer.block(&block)?
    {}
    gatherer.entries.extend(gatherer.open);
    Ok(gatherer.entries)
}
