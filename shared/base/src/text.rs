//! Text for people: fields, tables, and the wording that messages share.

use std::fmt::Display;

use serde_json::Value;

use crate::{Record, record, word};

/// `KEY: value` lines, with lists indented below their key and lists of records as tables.
pub fn fields(record: &Record) -> String {
    let mut out = String::new();
    for (key, value) in record {
        let body = match value {
            Value::Null => String::new(),
            Value::Array(items) if items.iter().all(Value::is_object) => records(items),
            _ => record::raw(value),
        };
        out += &format!("{key}:");
        if value.is_array() || body.lines().count() > 1 {
            out.extend(body.lines().map(|line| format!("\n  {line}")));
        } else if !body.trim().is_empty() {
            out += &format!(" {}", body.trim_end());
        }
        out.push('\n');
    }
    out
}

fn records(items: &[Value]) -> String {
    let Some(Value::Object(first)) = items.first() else { return String::new() };
    if !items.iter().filter_map(Value::as_object).all(|item| item.keys().eq(first.keys())) {
        return items.iter().map(|item| format!("{item}\n")).collect();
    }
    let cell = |value: &Value| match value {
        Value::Null => "-".to_owned(),
        Value::Array(items) => items.iter().map(record::bare).collect::<Vec<_>>().join(", "),
        _ => record::bare(value),
    };
    let mut rows = vec![first.keys().cloned().collect()];
    rows.extend(items.iter().map(|item| first.keys().map(|key| cell(&item[key])).collect()));
    table(&rows)
}

/// Rows with their columns aligned.
pub fn table(rows: &[Vec<String>]) -> String {
    // One huge cell must not pad every other row to its size.
    const WIDEST: usize = 100;
    let rows: Vec<Vec<_>> =
        rows.iter().map(|row| row.iter().map(|cell| one_line(cell)).collect()).collect();
    let columns = rows.iter().map(Vec::len).max().unwrap_or(0);
    let widest = |i| rows.iter().filter_map(|row| row.get(i)).map(|c: &String| width(c)).max();
    let widths: Vec<usize> = (0..columns).map(|i| widest(i).unwrap_or(0).min(WIDEST)).collect();
    let lines = rows.iter().map(|row| {
        let padded = row.iter().zip(&widths).map(|(cell, full)| {
            format!("{cell}{}  ", " ".repeat(full.saturating_sub(width(cell))))
        });
        padded.collect::<String>().trim_end().to_owned() + "\n"
    });
    lines.collect()
}

/// The terminal columns that `text` takes: none for a mark, two for East Asian letters and emoji.
fn width(text: &str) -> usize {
    let columns = |c: char| match u32::from(c) {
        _ if word::is_mark(c) => 0,
        0x1100..=0x115F | 0x2E80..=0xA4CF | 0xAC00..=0xD7A3 | 0xF900..=0xFAFF | 0xFE30..=0xFE6F => {
            2
        }
        0xFF00..=0xFF60 | 0x1F300..=0x1FAFF | 0x20000..=0x3FFFD => 2,
        0x2705 | 0x2728 | 0x274C | 0x26A1 | 0x2B50 | 0x23F3 => 2,
        _ => 1,
    };
    text.chars().map(columns).sum()
}

/// `text` with control characters spelled out, so that it stays on its line.
pub fn one_line(text: &str) -> String {
    let mut line = String::with_capacity(text.len());
    for c in text.chars() {
        if c.is_control() { line.extend(c.escape_default()) } else { line.push(c) }
    }
    line
}

/// `text` with control characters other than tabs and line ends spelled out, so that nothing in a
/// file or a value can steer the terminal.
pub fn printable(text: Vec<u8>) -> Vec<u8> {
    // The controls above ASCII start with 0xC2 in UTF-8.
    let may_be_control = |b: &u8| b.is_ascii_control() && !b"\n\t".contains(b) || *b == 0xC2;
    if !text.iter().any(may_be_control) {
        return text;
    }
    let mut safe = String::with_capacity(text.len());
    for c in String::from_utf8_lossy(&text).replace("\r\n", "\n").chars() {
        if c.is_control() && !"\n\t".contains(c) {
            safe.extend(c.escape_default())
        } else {
            safe.push(c)
        }
    }
    safe.into_bytes()
}

/// `1 task`, `2 tasks`.
pub fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}

/// At most `most` characters of `text`, ending in an ellipsis if that is not all.
pub fn clip(text: &str, most: usize) -> String {
    match text.char_indices().nth(most) {
        Some(_) => text.chars().take(most - 1).collect::<String>().trim_end().to_owned() + "…",
        None => text.to_owned(),
    }
}

pub fn tick(yes: bool) -> char {
    if yes { '✓' } else { '✗' }
}

/// `word` for a line that the user is told to run: in quotes, if a shell would act on any of it.
pub fn shell_word(word: &str) -> String {
    let is_plain = |c: char| c.is_alphanumeric() || "-_./:@+,".contains(c);
    if !word.is_empty() && word.chars().all(is_plain) {
        return word.to_owned();
    }
    format!("'{}'", word.replace('\'', r"'\''"))
}

/// The end of a message that lists what there is to choose from.
pub fn choices(what: &str, names: impl IntoIterator<Item = impl Display>) -> String {
    const SHOWN: usize = 30;
    let mut names = names.into_iter();
    let shown: Vec<_> = names.by_ref().take(SHOWN).map(|name| name.to_string()).collect();
    match names.count() {
        _ if shown.is_empty() => format!("there are no {what}"),
        0 => format!("{what}: {}", shown.join(", ")),
        more => format!("{what}: {} and {more} more", shown.join(", ")),
    }
}

/// The name that `typed` is most likely a slip for.
pub fn nearest<'a>(typed: &str, names: impl Iterator<Item = &'a str>) -> Option<&'a str> {
    let typed = clip(typed, 64).to_lowercase();
    let scored = names.map(|name| {
        let begun = typed.len() > 1 && name.starts_with(&typed);
        (if begun { 1 } else { distance(typed.as_bytes(), name.as_bytes()) }, name)
    });
    scored
        .min_by_key(|(edits, _)| *edits)
        .filter(|(edits, _)| *edits <= typed.len() / 2)
        .map(|(_, name)| name)
}

/// The number of bytes to insert, delete or replace to turn `a` into `b`.
fn distance(a: &[u8], b: &[u8]) -> usize {
    let mut row: Vec<usize> = (0..=b.len()).collect();
    for (i, x) in a.iter().enumerate() {
        let mut diagonal = std::mem::replace(&mut row[0], i + 1);
        for (j, y) in b.iter().enumerate() {
            let best = (diagonal + usize::from(x != y)).min(row[j] + 1).min(row[j + 1] + 1);
            diagonal = std::mem::replace(&mut row[j + 1], best);
        }
    }
    row[b.len()]
}
