//! Reading one line of a plan: what kind it is, and the label that it starts with.
//!
//! ```text
//! line  = indentation [bullet] (bold | row | plain | text)
//! bold  = "**" label "**" [qualifier] ":" value  |  "**" label ":**" value
//!       | "**" label ":" value "**"  |  "**" label "**" [dash value]
//! row   = "|" label "|" value "|" ...
//! plain = label ":" value           a short label, without the punctuation of a sentence
//! ```
//!
//! `- **Storage** (new): SQLite` is an `Item` whose label is the `Bold` "Storage", with the value
//! "SQLite". The label means the field `Storage`; `**Scale**: small` has a label that means none.

use bstr::ByteSlice;

use crate::label::{self, Certainty, Meaning};

/// No label is longer, in bytes.
pub const LONGEST_LABEL: usize = 120;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Kind {
    Blank,
    Item,
    Row,
    /// `|---|---|`, which makes the row above it a header.
    RowRule,
    /// `---`
    Rule,
    Text,
}

/// How a label is written, the clearest first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Form {
    Bold,
    Row,
    Plain,
    Heading,
    /// As an item in another field's list.
    Nested,
}

#[derive(Clone, Copy)]
pub struct Label<'a> {
    pub name: &'a str,
    pub form: Form,
    /// What follows the label on its line.
    pub value: &'a str,
    pub meaning: Option<Meaning>,
}

pub struct Line<'a> {
    pub kind: Kind,
    /// In columns; a tab is four.
    pub indent: usize,
    /// Without indentation and bullet.
    pub text: &'a str,
    pub label: Option<Label<'a>>,
}

impl<'a> Label<'a> {
    fn new(name: &'a str, form: Form, value: &'a str) -> Option<Self> {
        (name.len() <= LONGEST_LABEL).then(|| Self {
            name,
            form,
            value: value.trim(),
            meaning: label::meaning(name),
        })
    }

    /// `### Storage`, or `### Storage: SQLite`.
    pub fn of_heading(title: &'a str) -> Option<Self> {
        let (name, value) = title.split_once(is_colon).unwrap_or((title, ""));
        Self::new(name, Form::Heading, value).filter(|_| title.len() <= LONGEST_LABEL)
    }
}

impl<'a> Line<'a> {
    pub fn classify(line: &'a str) -> Self {
        let body = line.trim_start_matches(|c: char| c.is_whitespace() || c == '>');
        let margin = &line[..line.len() - body.len()];
        let indent = margin.chars().map(|c| if c == '\t' { 4 } else { 1 }).sum();
        let item =
            markdown::list_item(body.as_bytes()).map(|rest| &body[body.len() - rest.len()..]);
        let text = item.unwrap_or(body).trim();
        let is_rule = text.len() >= 3 && text.bytes().all(|b| b"-=_*|: ".contains(&b));
        let kind = match text.as_bytes().first() {
            None => Kind::Blank,
            Some(_) if item.is_some() => Kind::Item,
            Some(b'|') if is_rule => Kind::RowRule,
            Some(b'|') => Kind::Row,
            Some(_) if is_rule => Kind::Rule,
            Some(_) => Kind::Text,
        };
        let label = bold_label(text).or_else(|| row_label(text)).or_else(|| plain_label(text));
        Self { kind, indent, text, label }
    }

    /// Whether the label names a field wherever it stands, and so cannot be part of a value.
    pub fn is_surely_a_field(&self) -> bool {
        self.label
            .and_then(|label| label.meaning)
            .is_some_and(|meaning| meaning.certainty < Certainty::Loose)
    }
}

/// A quick look that settles most lines: a label is bold from the start, in a row, or before a colon.
pub fn may_have_label(line: &[u8]) -> bool {
    const START_OF_WIDE_COLON: u8 = "：".as_bytes()[0];
    let start = &line[..line.len().min(LONGEST_LABEL)];
    start.find_byteset([b':', b'|', START_OF_WIDE_COLON]).is_some()
        || start.iter().take(16).any(|b| matches!(b, b'*' | b'_'))
}

/// The template's labels that name no field of ours, but end the one before them.
const OTHER_LABELS: [&str; 3] = ["Performance Goals", "Constraints", "Scale/Scope"];

/// The lines that a formatter has joined into `line`. The template has no blank line between its
/// fields, so wrapping them gives `**Storage**: SQLite **Testing**: pytest`.
pub fn unjoined(line: &str) -> impl Iterator<Item = &str> {
    let opens_field = move |&at: &usize| {
        let start = &line.as_bytes()[at + " **".len()..];
        let name = start[..start.len().min(LONGEST_LABEL)].split_once_str("**:");
        let name = name.and_then(|(name, _)| name.to_str().ok()).unwrap_or_default();
        let is_field = label::meaning(name).is_some_and(|found| found.certainty < Certainty::Loose);
        (is_field || OTHER_LABELS.contains(&name)) && !name.contains('*')
    };
    // A label after only a bullet, a number or an emoji opens its line, and a row has its own form.
    let first_word = line.find(char::is_alphabetic).filter(|_| !line.trim_start().starts_with('|'));
    let cuts = line.match_indices(" **").map(|(at, _)| at);
    let cuts = cuts.filter(move |&at| first_word.is_some_and(|word| word < at)).filter(opens_field);
    let mut start = 0;
    cuts.chain([line.len()]).map(move |end| &line[std::mem::replace(&mut start, end + 1)..end])
}

/// Whether `line` was wrapped inside one of the template's labels, as in `Go 1.24 **Primary`.
pub fn ends_inside_label(line: &[u8]) -> bool {
    ["**Primary", "**Target", "**Project", "**Performance"]
        .iter()
        .any(|word| line.ends_with_str(word))
}

pub fn is_colon(c: char) -> bool {
    c == ':' || c == '：'
}

fn bold_label(text: &str) -> Option<Label<'_>> {
    let is_emoji_or_space = |c: char| !c.is_ascii() && !c.is_alphanumeric() || c == ' ';
    let text = text.trim_start_matches(is_emoji_or_space);
    let mark = ["**", "__"].into_iter().find(|mark| text.starts_with(mark))?;
    let opened = &text[mark.len()..];
    let end = opened.as_bytes().windows(2).position(|pair| pair == mark.as_bytes())?;
    let (bold, after) = (&opened[..end], &opened[end + mark.len()..]);
    let in_brackets = |name: &str| name.contains(['(', '（']) && !name.contains([')', '）']);
    let (name, value) = match bold.split_once(is_colon).filter(|(name, _)| !in_brackets(name)) {
        Some((name, inside)) if inside.trim().is_empty() => (name, after),
        Some((name, inside)) => (name, &opened[bold.len() - inside.len()..]),
        None => (bold, value_after_bold(bold, after.trim_start())?),
    };
    Label::new(name, Form::Bold, value)
}

/// The value in what follows `**name**`, if that makes it a label.
fn value_after_bold<'a>(name: &str, after: &'a str) -> Option<&'a str> {
    if after.is_empty() {
        return Some(after);
    }
    if let Some(value) = after.strip_prefix(is_colon) {
        return Some(value);
    }
    if after.trim_start_matches(['*', '_']).starts_with(['(', '（']) {
        return after.match_indices([')', '）']).take(8).find_map(|(at, _)| {
            after[at..].trim_start_matches([')', '）', '*', '_', ' ']).strip_prefix(is_colon)
        });
    }
    let value = after.strip_prefix(['—', '–']).or(after.strip_prefix("- "))?;
    (name.len() <= LONGEST_LABEL && label::meaning(name).is_some()).then_some(value)
}

pub fn cells(row: &str) -> impl Iterator<Item = &str> {
    let cells = markdown::table_cells(row.as_bytes()).into_iter().flatten();
    cells.map(|(at, cell)| &row[at..at + cell.len()])
}

fn row_label(text: &str) -> Option<Label<'_>> {
    let mut cells = cells(text);
    Label::new(cells.next()?, Form::Row, cells.next()?)
}

fn plain_label(text: &str) -> Option<Label<'_>> {
    let (name, value) = text.split_once(is_colon)?;
    let is_sentence = name.len() > LONGEST_LABEL / 2 || name.contains([',', '`', '.', '[']);
    let is_address = value.starts_with("//");
    if is_sentence || is_address {
        return None;
    }
    Label::new(name, Form::Plain, value.trim_start_matches(['*', '_']))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[track_caller]
    fn check(text: &str, expected: &str) {
        let line = Line::classify(text);
        let label = line.label.map(|l| format!(" {:?} {}={}", l.form, l.name, l.value));
        assert_eq!(format!("{:?}{}", line.kind, label.unwrap_or_default()), expected);
    }

    #[test]
    fn joined_fields_are_parted() {
        for (line, expected) in [
            ("chi **Storage**: a **Constraints**: b", "chi/**Storage**: a/**Constraints**: b"),
            ("1. **Storage**: a, **new**: b", "1. **Storage**: a, **new**: b"),
            ("| a | **Storage**: b |", "| a | **Storage**: b |"),
            ("", ""),
        ] {
            assert_eq!(unjoined(line).collect::<Vec<_>>().join("/"), expected);
        }
    }

    #[test]
    fn a_line_is_classified() {
        check("  ", "Blank");
        check("---", "Rule");
        check("|---|", "RowRule");
        check("**Storage**: SQLite", "Text Bold Storage=SQLite");
        check("- **Storage** (new): SQLite", "Item Bold Storage=SQLite");
        check("**Storage:** SQLite", "Text Bold Storage=SQLite");
        check("🗄 **Storage** — SQLite", "Text Bold Storage=SQLite");
        check("**Storage (now: files)**", "Text Bold Storage (now: files)=");
        check("| Storage | SQLite | small |", "Row Row Storage=SQLite");
        check("> Scale: small", "Text Plain Scale=small");
        check("**Never** — not once", "Text");
        check("First, this: that", "Text");
        check("https://example.com", "Text");
    }
}
