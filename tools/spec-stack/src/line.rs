//! One line of a plan, and the label that it starts with.
//!
//! `- **Storage** (new): SQLite` is an `Item` with the text `Storage (new): SQLite`. Its label is
//! the `Bold` "Storage (new)", with the value "SQLite".

use bstr::ByteSlice;
use documents::vocabulary::plan;
use markdown::{Block, Field, Kind};

use crate::label;

/// No label is longer, in bytes.
const LONGEST_LABEL: usize = 120;

/// How a label is written, the clearest first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Form {
    Bold,
    Row,
    Plain,
    Heading,
    /// As an item in another field's list.
    Nested,
}

pub struct Label {
    pub name: String,
    pub form: Form,
    /// What follows the label on its line.
    pub value: String,
}

pub struct Line {
    pub kind: Kind,
    pub indent: usize,
    /// Without bullet and bold. For the row `| axum | HTTP | 0.8 |` it is `axum (HTTP, 0.8)`.
    pub text: String,
    pub label: Option<Label>,
}

impl Label {
    fn new(name: &str, form: Form, value: &str) -> Option<Self> {
        (name.len() <= LONGEST_LABEL).then(|| Self { name: name.into(), form, value: value.into() })
    }

    /// The label of the field that `text` is. Its qualifier may be long, or hold a colon.
    pub fn of_field(text: &str, form: Form) -> Option<Self> {
        let start = text.find(['(', '（', ':', '：'])?;
        let (head, rest) = text.split_at(start);
        let is_qualified = rest.starts_with(['(', '（']);
        let qualifier = rest.split_inclusive([')', '）']).next().filter(|_| is_qualified);
        let qualifier = qualifier.unwrap_or_default();
        let unqualified = [head, &rest[qualifier.len()..]].concat();
        let Field { name, value, .. } = Field::of(unqualified.as_bytes())?;
        let is_sentence = head.contains([',', '`', '.', '[']) || value.starts_with(b"//");
        let name = format!("{}{qualifier}", name.as_bstr());
        Self::new(&name, form, &value.to_str_lossy())
            .filter(|_| form != Form::Plain || !is_sentence)
    }

    /// `**Storage**` alone, or `**Storage** — SQLite`.
    fn without_colon(bold: &str) -> Option<Self> {
        let (name, rest) = bold.strip_prefix("**")?.split_once("**")?;
        let value = rest.trim_start().strip_prefix(['—', '–', '-']).map(clean);
        let label = Self::new(name, Form::Bold, value.as_deref().unwrap_or_default())?;
        let is_label = rest.is_empty() || value.is_some() && label::meaning(name).is_some();
        (is_label && !name.contains(is_colon)).then_some(label)
    }
}

impl Line {
    pub fn of_text(kind: Kind, indent: usize, written: &str) -> Self {
        let is_emoji_or_space = |c: char| !c.is_ascii() && !c.is_alphanumeric() || c == ' ';
        let start = written.trim_start_matches(is_emoji_or_space);
        let is_bold = start.starts_with("**") || start.starts_with("__");
        let (form, text) = (if is_bold { Form::Bold } else { Form::Plain }, clean(written));
        let label = Label::without_colon(start).or_else(|| Label::of_field(&text, form));
        Self { kind, indent, text, label }
    }

    /// The rule below a table's header is an `Underline`.
    pub fn of_row(row: &Block) -> Self {
        let cells: Vec<_> = row.cells().take(100).map(|cell| clean(&cell.to_str_lossy())).collect();
        let filled: Vec<_> = cells.iter().map(String::as_str).filter(|c| !c.is_empty()).collect();
        let text = match &filled[..] {
            [first, others @ ..] if !others.is_empty() => {
                format!("{first} ({})", others.join(", "))
            }
            _ => filled.concat(),
        };
        let label = cells.get(1).and_then(|value| Label::new(&cells[0], Form::Row, value));
        let is_rule = row.content.iter().all(|b| b"-=|: ".contains(b));
        Self {
            kind: if is_rule { Kind::Underline } else { Kind::Row },
            indent: row.indent,
            text,
            label,
        }
    }

    pub fn is_surely_a_field(&self) -> bool {
        self.label.as_ref().is_some_and(|label| label::is_surely_a_field(&label.name))
    }
}

/// The lines that a formatter has joined into `line`. The template has no blank line between its
/// fields, so wrapping them gives `**Storage**: SQLite **Testing**: pytest`.
pub fn unjoined(line: &str) -> impl Iterator<Item = &str> {
    let opens_field = move |&at: &usize| {
        let start = &line.as_bytes()[at + " **".len()..];
        let name = start[..start.len().min(LONGEST_LABEL)].split_once_str("**:");
        name.and_then(|(name, _)| name.to_str().ok()).is_some_and(|name| {
            !name.contains('*') && (label::is_surely_a_field(name) || plan::OTHER_LABELS.has(name))
        })
    };
    // A label after only an emoji opens its line.
    let first_word = line.find(char::is_alphabetic).unwrap_or(line.len());
    let cuts = line.match_indices(" **").map(|(at, _)| at).filter(move |&at| at > first_word);
    let mut start = 0;
    let ends = cuts.filter(opens_field).chain([line.len()]);
    ends.map(move |end| &line[std::mem::replace(&mut start, end + 1)..end])
}

/// If `line` was wrapped inside a label, as `Go 1.24 **Primary` is, takes that label's start off.
pub fn take_broken_label(line: &mut String) -> Option<String> {
    let (before, word) = line.rsplit_once(" **")?;
    let (at, is_broken) = (before.len(), plan::LABEL_STARTS.has(word));
    is_broken.then(|| line.split_off(at).trim_start().to_owned() + " ")
}

pub fn is_colon(c: char) -> bool {
    c == ':' || c == '：'
}

/// `text` with single spaces, and without the marks of bold. Those in code stay, and so do those
/// of a pattern such as `src/**/*.rs`.
pub fn clean(text: &str) -> String {
    let text = text.trim_end_matches('\\').replace("\\|", "|");
    let text = text.replace("<br>", "; ").replace("<br/>", "; ");
    let unbold = |(index, part): (usize, &str)| match index % 2 {
        0 => part.split("/**").map(|s| s.replace("**", "")).collect::<Vec<_>>().join("/**"),
        _ => part.to_owned(),
    };
    let text = text.split('`').enumerate().map(unbold).collect::<Vec<_>>().join("`");
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}
