//! What stands under a task, and what is read from there: its fields, files and references.
//!
//! ```text
//! - [ ] 2. Writer                  its own line
//!   - in src/rows.rs               a detail
//!   - _Blocked: no disk_           a detail that is a field, and so names no file
//!   - [ ] 2.1 Write rows           a child, whose lines are its own
//! ```

use std::borrow::Cow;
use std::ops::Range;

use bstr::ByteSlice;
use markdown::{Block, Blocks, Kind, Lines};

use super::entry::{Entry, Role, Shape};
use super::field::{self, FieldName};
use super::id_list::Reference;
use super::mark::Checkbox;
use super::task::Task;
use super::{citations, files, id, references, title};

/// A field of a task.
pub struct WrittenField {
    pub name: FieldName,
    pub value: String,
    /// What to take out of the list to remove it, with the line ending or the space before it.
    pub range: Range<usize>,
}

/// The details of a task, with its fields apart.
#[derive(Default)]
pub(super) struct Details {
    /// Without code fences and comments, each line after a line feed.
    pub prose: String,
    /// Where `prose` has the lines that stand under no other detail.
    outer: Vec<Range<usize>>,
    pub fields: Vec<WrittenField>,
}

impl Details {
    pub fn outer_lines(&self) -> impl Iterator<Item = &str> {
        self.outer.iter().map(|line| &self.prose[line.clone()])
    }
}

impl<'l> Task<'l> {
    /// Where its own line is in the list, without the ending.
    pub(super) fn own_line(self) -> Range<usize> {
        let end = self.entry().details.start as usize;
        self.list.line_start(end)..end
    }

    /// Where the line is that makes a heading of its own line, if it has one.
    pub(super) fn underline(self) -> Option<Range<usize>> {
        let heading = Some(self.entry()).filter(|entry| entry.shape == Shape::Heading)?;
        let start = self.own_line().start;
        let mut blocks = Blocks::new(&self.list.texts.input[start..heading.details.end as usize]);
        blocks.read().filter(|own| own.is_underlined)?;
        blocks.read().map(|line| start + line.start..start + line.end())
    }

    /// The runs of lines below the entry at `holder`, without the entries among them that
    /// `stand_apart`. Each starts with the ending of the line before it.
    fn runs_below(self, holder: usize, stand_apart: fn(&Entry) -> bool) -> Vec<Range<usize>> {
        let (entries, input) = (&self.list.entries, self.list.texts.input);
        let span = entries[holder].details;
        if input[span.range()].trim_ascii().is_empty() {
            return vec![];
        }
        let inside =
            entries[holder + 1..].iter().take_while(|entry| entry.details.start <= span.end);
        let underline = self.list.task(holder).underline();
        let (mut runs, mut from) = (vec![], underline.map_or(span.start as usize, |line| line.end));
        for inner in inside.filter(|entry| entry.role != Role::Mention && stand_apart(entry)) {
            let Range { start: line_end, end } = inner.details.range();
            runs.push(from..self.list.line_start(line_end));
            from = from.max(end);
        }
        runs.push(from..span.end as usize);
        runs.retain(|run| !run.is_empty());
        runs
    }

    /// Its details with its checklist. If it has none, those of a heading with its id stand in.
    fn all_runs(self) -> Vec<Range<usize>> {
        let holder = self.list.explained_by.get(&(self.index() as u32));
        self.runs_below(holder.map_or(self.index(), |&at| at as usize), |entry| !entry.in_checklist)
    }

    /// Its details without its checklist, whose fields and remarks are not its own.
    pub(super) fn own_details(self) -> Details {
        let mut details = self.read_runs(self.runs_below(self.index(), |_| true));
        details.fields.splice(..0, self.fields_in_line());
        details
    }

    /// Its fields, in the order of the file.
    pub fn fields(self) -> Vec<WrittenField> {
        self.own_details().fields
    }

    fn fields_in_line(self) -> Vec<WrittenField> {
        let (line, mut fields) = (self.own_line(), vec![]);
        let bytes = &self.list.texts.input[line.clone()];
        if !markdown::Field::may_be_in(bytes) {
            return fields;
        }
        let mut blocks = Blocks::new(bytes);
        let Some(block) = blocks.read() else { return fields };
        let parts =
            if block.kind == Kind::Row { block.cells().collect() } else { vec![block.content] };
        for part in parts {
            let starts = field::starts_in_line(part);
            let ends = starts.iter().skip(1).map(|next| next - 1).chain([part.len()]);
            for (&start, end) in starts.iter().zip(ends) {
                let at = line.start + block.offset_of(part);
                let text = part[start..end].to_str_lossy();
                let text = if block.kind == Kind::Row {
                    markdown::unescape_pipes(&text).into()
                } else {
                    text
                };
                fields.extend(written(text.as_bytes(), at + start - 1..at + end));
            }
        }
        fields
    }

    fn read_runs(self, runs: Vec<Range<usize>>) -> Details {
        let (mut details, input) = (Details::default(), self.list.texts.input);
        for run in runs {
            let mut blocks = Blocks::new(&input[run.clone()]);
            // The field that the line may go on with: its indentation, text and range so far.
            let mut open: Option<(usize, Vec<u8>, Range<usize>)> = None;
            // The indentation of the outermost detail that is an item, while lines are under it.
            let mut item = None;
            while let Some(block) = blocks.read() {
                if let Some((indent, text, range)) = &mut open
                    && block.kind == Kind::Text
                    && block.indent > *indent
                    && block.field().is_none()
                    && !is_closed(text)
                {
                    text.extend([b" ", block.content].concat());
                    range.end = run.start + block.end();
                    continue;
                }
                details
                    .fields
                    .extend(open.take().and_then(|(_, text, range)| written(&text, range)));
                item = item.filter(|item| block.kind == Kind::Blank || block.indent > item + 1);
                // Under `- Show the counts:`, a plain `- Skipped: grey` is part of that detail.
                if is_field(&block) && (item.is_none() || block.content.starts_with(b"_")) {
                    let line_start = run.start + block.start;
                    let ending = if input[..line_start].ends_with(b"\r\n") { 2 } else { 1 };
                    open = Some((
                        block.indent,
                        block.content.into(),
                        line_start - ending..run.start + block.end(),
                    ));
                } else if block.kind != Kind::Blank {
                    let text = title::with_plain_spaces(field::strip(block.text).to_str_lossy());
                    details.prose.extend(["\n", &text]);
                    if item.is_none() {
                        details.outer.push(details.prose.len() - text.len()..details.prose.len());
                    }
                    if block.kind == Kind::Item && Checkbox::at(block.content).is_none() {
                        item.get_or_insert(block.indent);
                    }
                }
            }
            details.fields.extend(open.and_then(|(_, text, range)| written(&text, range)));
        }
        details
    }

    /// The lines below it that belong to it, without the indentation that they share.
    pub fn details(self) -> String {
        let input = self.list.texts.input;
        let bytes = bstr::concat(self.all_runs().into_iter().map(|run| &input[run]));
        let lines = || Lines::new(bytes.trim_ascii_end()).skip_while(|line| line.is_blank());
        let indent = |text: &[u8]| text.len() - text.trim_ascii_start().len();
        let filled = lines().filter(|line| !line.is_blank());
        let shared = filled.map(|line| indent(line.text)).min().unwrap_or(0);
        let lines =
            lines().map(|line| line.text.get(shared..).unwrap_or_default().trim_ascii_end());
        bstr::join("\n", lines).to_str_lossy().into_owned()
    }

    /// Its words and its details, without fields, code fences and comments.
    pub fn prose(self) -> Cow<'l, str> {
        match self.read_runs(self.all_runs()).prose {
            details if details.is_empty() => self.words().into(),
            details => (self.words().to_owned() + &details).into(),
        }
    }

    /// The files that it names, each once.
    pub fn files(self) -> Vec<String> {
        files::named_in(&self.prose())
    }

    /// The requirements that it cites, such as `1.2` or `FR-004`.
    pub fn requirements(self) -> Vec<String> {
        citations::requirements(&self.prose())
    }

    /// The ids of the tasks that it says it depends on, whether or not there are such tasks.
    pub fn depends_on(self) -> Vec<String> {
        let is_known = |id: &str| self.resolve(id).is_some();
        let is_meant = |reference: &Reference| reference.is_certain || is_known(&reference.id);
        let references = references::dependencies(&self.prose()).into_iter().filter(is_meant);
        references.map(|reference| reference.id).collect()
    }

    /// The task that this one means by `id`. Of several, that is the nearest before it. `T3` means
    /// `T003` where ids are written so.
    pub fn resolve(self, id: &str) -> Option<Self> {
        let mut same = self.list.indices_with_id(id);
        if same.is_empty() {
            let (written, own) = (id::Counter::of(id)?, id::Counter::of(self.id()?)?);
            let letters = |stem: &str| stem.trim_end_matches('-').to_ascii_uppercase();
            if letters(written.stem) == letters(own.stem) {
                same = self.list.indices_with_id(&own.with(written.number));
            }
        }
        let before = same.partition_point(|&index| (index as usize) < self.index());
        Some(self.list.task(*same.get(before.saturating_sub(1))? as usize))
    }
}

/// Whether the emphasis that opens a field has closed around all of it, so that no line goes on.
fn is_closed(field: &[u8]) -> bool {
    matches!(field, [first @ (b'_' | b'*'), .., last] if first == last)
}

fn is_field(block: &Block) -> bool {
    let is_words = matches!(block.kind, Kind::Item | Kind::Text) || block.is_underlined;
    is_words && FieldName::split(block.content).is_some()
}

fn written(text: &[u8], range: Range<usize>) -> Option<WrittenField> {
    let (name, value) = FieldName::split(text)?;
    Some(WrittenField { name, value: markdown::unescape(&value.to_str_lossy()), range })
}
