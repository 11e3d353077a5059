//! Finding a plan's labelled entries, each with the wrapped lines, list or table that continue it.

use bstr::ByteSlice;
use shared::markdown::{self, Prose};

use crate::label::{self, Field, Fit};

/// No label is longer, in bytes.
const LONGEST_LABEL: usize = 120;

/// How a label is written, the clearest first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Form {
    Bold,
    Row,
    Plain,
    Heading,
    /// An item in another field's list.
    Nested,
}

pub struct Entry {
    pub field: Field,
    pub fit: Fit,
    pub form: Form,
    pub label: String,
    pub section: Section,
    /// What follows the label, wrapped lines joined.
    pub inline: String,
    /// The list or table below, with each item's indentation.
    pub items: Vec<(usize, String)>,
    /// The indentation of the label's bullet, if it has one.
    bullet: Option<usize>,
    after_blank: bool,
    line: usize,
}

/// A stretch of the plan under one major heading.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Section {
    pub number: usize,
    pub is_context: bool,
    is_constitution: bool,
    level: usize,
}

/// A line, taken apart.
struct Shape<'a> {
    indent: usize,
    is_item: bool,
    /// Without indentation and bullet.
    text: &'a str,
    /// The label, how it is written, and what follows it.
    labelled: Option<(&'a str, Form, &'a str)>,
    field: Option<(Field, Fit)>,
}

impl<'a> Shape<'a> {
    fn of(line: &'a str) -> Self {
        let body = line.trim_start_matches(|c: char| c.is_whitespace() || c == '>');
        let indent =
            line[..line.len() - body.len()].chars().map(|c| if c == '\t' { 4 } else { 1 }).sum();
        let item =
            markdown::list_item(body.as_bytes()).map(|rest| &body[body.len() - rest.len()..]);
        let text = item.unwrap_or(body).trim();
        let labelled = bold_label(text).or_else(|| row_label(text)).or_else(|| plain_label(text));
        let field = labelled.and_then(|(label, ..)| label::field(label));
        Self { indent, is_item: item.is_some(), text, labelled, field }
    }
}

fn is_colon(c: char) -> bool {
    c == ':' || c == '：'
}

/// `**Label**: x`, `**Label:** x`, `**Label** (new): x`, `**Label: x**`, or `**Label**` alone.
fn bold_label(text: &str) -> Option<(&str, Form, &str)> {
    let text = text.trim_start_matches(|c: char| !c.is_ascii() && !c.is_alphanumeric() || c == ' ');
    let mark = ["**", "__"].into_iter().find(|mark| text.starts_with(mark))?;
    let (inner, rest) = text[2..].split_once(mark)?;
    if let Some((label, value)) = inner
        .split_once(is_colon)
        .filter(|(label, _)| !label.contains(['(', '（']) || label.contains([')', '）']))
    {
        let value =
            if value.trim().is_empty() { rest } else { &text[2 + inner.len() - value.len()..] };
        return (label.len() <= LONGEST_LABEL).then_some((label, Form::Bold, value.trim()));
    }
    let rest = rest.trim_start();
    let qualified = rest.trim_start_matches(['*', '_']).starts_with(['(', '（']);
    let after = |(at, _): (usize, &str)| {
        rest[at..].trim_start_matches([')', '）', '*', '_', ' ']).strip_prefix(is_colon)
    };
    let value = match rest.strip_prefix(is_colon) {
        None if qualified => rest.match_indices([')', '）']).take(8).find_map(after),
        None if rest.is_empty() => Some(rest),
        None => rest
            .strip_prefix(['—', '–'])
            .or(rest.strip_prefix("- "))
            .filter(|_| label::field(inner).is_some()),
        value => value,
    };
    (inner.len() <= LONGEST_LABEL).then_some((inner, Form::Bold, value?.trim()))
}

fn cells(text: &str) -> Option<impl Iterator<Item = &str>> {
    Some(markdown::table_cells(text.as_bytes())?.map(|(at, cell)| &text[at..at + cell.len()]))
}

fn row_label(text: &str) -> Option<(&str, Form, &str)> {
    let mut cells = cells(text)?;
    Some((cells.next().filter(|label| label.len() <= LONGEST_LABEL)?, Form::Row, cells.next()?))
}

fn plain_label(text: &str) -> Option<(&str, Form, &str)> {
    let (label, value) = text.split_once(is_colon)?;
    let is_label = label.len() <= LONGEST_LABEL / 2
        && !label.contains([',', '`', '.', '['])
        && !value.starts_with("//");
    is_label.then_some((label, Form::Plain, value.trim_start_matches(['*', '_']).trim()))
}

fn is_rule(text: &str) -> bool {
    text.len() >= 3 && text.bytes().all(|b| b"-=_*|: ".contains(&b))
}

impl Entry {
    fn new(line: &Shape, section: Section) -> Option<Self> {
        let ((label, form, value), (field, fit)) = (line.labelled?, line.field?);
        if fit == Fit::Part && (!section.is_context || form == Form::Heading) {
            return None;
        }
        let bullet = line.is_item.then_some(line.indent);
        Some(Self {
            field,
            fit,
            form,
            label: label.into(),
            section,
            inline: value.into(),
            items: vec![],
            bullet,
            after_blank: false,
            line: 0,
        })
    }

    /// Whether what has been read so far only announces a list.
    fn awaits_list(&self) -> bool {
        self.inline.is_empty() || self.inline.ends_with(is_colon)
    }

    /// Takes `line` as part of this entry, if it is.
    fn take(&mut self, line: &Shape) -> bool {
        if line.text.is_empty() {
            self.after_blank = true;
            return true;
        }
        let after_blank = std::mem::take(&mut self.after_blank);
        let sibling = self
            .bullet
            .is_some_and(|indent| line.indent <= indent && (line.is_item || after_blank));
        let complete = !self.awaits_list() && self.items.is_empty();
        let is_field = line.field.is_some_and(|(_, fit)| fit < Fit::Loose);
        if self.form == Form::Row || sibling {
            return false;
        }
        if line.is_item {
            let is_new = (complete || self.form == Form::Heading) && is_field && line.indent < 2;
            return !(is_new || complete && after_blank && line.indent < 2)
                && self.add_item(line.indent + 1, line.text);
        }
        if let Some(cells) = cells(line.text) {
            return !complete && !is_field && self.add_row(line.text, cells);
        }
        match line.labelled {
            _ if is_rule(line.text) => return false,
            Some((label, _, "")) if !complete && !is_field && label::is_group(label) => {
                return self.add_item(0, &format!("{label}:"));
            }
            Some((_, Form::Bold, value))
                if !value.is_empty() || after_blank || line.text.contains(is_colon) =>
            {
                return false;
            }
            Some(_) if is_field || self.form == Form::Plain => return false,
            _ => {}
        }
        let text = self.items.last_mut().map_or(&mut self.inline, |(_, text)| text);
        let continues = !after_blank || text.is_empty() || line.indent >= 2;
        if continues {
            // Chinese and Japanese wrap without a space.
            let is_wide = |c: Option<char>| {
                c.is_some_and(|c| matches!(c, '\u{3000}'..='\u{9fff}' | '\u{ff00}'..='\u{ffef}'))
            };
            if !(text.is_empty()
                || is_wide(text.chars().next_back()) && is_wide(line.text.chars().next()))
            {
                text.push(' ');
            }
            text.push_str(line.text);
        }
        continues
    }

    fn add_item(&mut self, indent: usize, text: &str) -> bool {
        self.items.push((indent, text.to_owned()));
        true
    }

    /// A row becomes an item: its first cell, and the others in brackets.
    fn add_row<'a>(&mut self, row: &str, cells: impl Iterator<Item = &'a str>) -> bool {
        if is_rule(row) {
            // The row before was the table's header.
            self.items.pop();
            return true;
        }
        let mut cells = cells.filter(|cell| !cell.is_empty());
        let (first, rest) =
            (cells.next().unwrap_or_default(), cells.collect::<Vec<_>>().join(", "));
        self.add_item(
            1,
            &if rest.is_empty() { first.to_owned() } else { format!("{first} ({rest})") },
        )
    }
}

fn is_complete(entries: &[Entry], section: Section) -> bool {
    let own = entries.iter().rev().take_while(|entry| entry.section == section);
    own.fold(0_u8, |fields, entry| fields | 1 << entry.field as u8).count_ones() == 6
}

/// A quick look that settles most lines: a label is bold from the start, in a row, or before a colon.
fn may_start_entry(line: &[u8]) -> bool {
    let start = &line[..line.len().min(LONGEST_LABEL)];
    // 0xEF starts the full-width colon.
    start.find_byteset(b":|\xEF").is_some() || start.iter().take(16).any(|b| b"*_".contains(b))
}

pub fn entries(prose: &mut Prose) -> Vec<Entry> {
    let (mut entries, mut open, mut section) = (vec![], None::<Entry>, Section::default());
    for line in prose {
        if let Some((level, title)) = markdown::heading(&line.text) {
            entries.extend(open.take());
            let title = title.to_str_lossy();
            let (is_context, is_constitution) = label::section_kind(&title);
            let is_constitution = is_constitution && level > 1;
            if level <= section.level.max(2) || is_context && !section.is_context || is_constitution
            {
                // Nothing later can outrank a technical context that has every field.
                if section.is_context && is_complete(&entries, section) {
                    break;
                }
                section =
                    Section { number: section.number + 1, is_context, is_constitution, level };
            } else if section.is_context && title.len() <= LONGEST_LABEL {
                let (label, value) = title.split_once(is_colon).unwrap_or((&title, ""));
                let labelled = Some((label, Form::Heading, value.trim()));
                open = Entry::new(
                    &Shape {
                        indent: 0,
                        is_item: false,
                        text: &title,
                        labelled,
                        field: label::field(label),
                    },
                    section,
                );
            }
        } else if !section.is_constitution && (open.is_some() || may_start_entry(&line.text)) {
            let text = line.text.to_str_lossy();
            let shape = Shape::of(&text);
            if open.as_mut().is_some_and(|entry| entry.take(&shape)) {
                entries.extend(
                    Entry::new(&shape, section)
                        .filter(|entry| entry.fit != Fit::Part)
                        .map(|entry| Entry { form: Form::Nested, ..entry }),
                );
            } else {
                entries.extend(open.take());
                if shape.text.starts_with('|') && is_rule(shape.text) {
                    // The row before was a table's header, whatever its first cell said.
                    entries
                        .pop_if(|entry| entry.form == Form::Row && entry.line + 1 == line.number);
                }
                open =
                    Entry::new(&shape, section).map(|entry| Entry { line: line.number, ..entry });
            }
        }
    }
    entries.extend(open);
    entries
}
