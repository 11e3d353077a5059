//! Long lists of records. Each row is written as JSON text when it is produced: kept as values,
//! a list would take ten times the memory.

use base::{Record, json, record};
use serde_json::Value;

#[derive(Clone, Default)]
pub struct Rows {
    /// A row a line. Compact JSON holds no line break of its own.
    lines: Vec<u8>,
}

impl Rows {
    pub fn push(&mut self, row: &Record) {
        json::write(&mut self.lines, row);
        self.lines.push(b'\n');
    }

    /// Adds a row that is compact JSON text already. It must be one valid object.
    pub fn push_json(&mut self, row: &[u8]) {
        self.lines.extend_from_slice(row);
        self.lines.push(b'\n');
    }

    pub(super) fn push_value(&mut self, item: &Value) {
        serde_json::to_writer(&mut self.lines, item).expect("a value serializes");
        self.lines.push(b'\n');
    }

    /// Whether the rows can be held as values without a thought for memory.
    pub(super) fn is_short(&self) -> bool {
        self.lines.len() < 2 << 20
    }

    pub fn is_empty(&self) -> bool {
        self.lines.is_empty()
    }

    /// Adds the rows of `more` after these.
    pub fn append(&mut self, more: Self) {
        self.lines.extend(more.lines);
    }

    /// The rows with commas between them: a JSON array less its brackets.
    pub(super) fn into_json(mut self) -> Vec<u8> {
        self.lines.pop();
        self.lines.iter_mut().filter(|byte| **byte == b'\n').for_each(|byte| *byte = b',');
        self.lines
    }

    /// The rows as `-r` prints them: a line each, with strings bare.
    pub(super) fn into_raw(self) -> Vec<u8> {
        if !self.lines.split(|&byte| byte == b'\n').any(|row| row.starts_with(b"\"")) {
            return self.lines;
        }
        self.values().flat_map(|row| (record::bare(&row) + "\n").into_bytes()).collect()
    }

    /// The rows as values, one at a time.
    pub(super) fn values(&self) -> impl Iterator<Item = Value> {
        let rows = serde_json::Deserializer::from_slice(&self.lines).into_iter();
        rows.map(|row| row.expect("each row is JSON"))
    }
}

impl FromIterator<Record> for Rows {
    fn from_iter<I: IntoIterator<Item = Record>>(records: I) -> Self {
        let mut rows = Self::default();
        records.into_iter().for_each(|row| rows.push(&row));
        rows
    }
}
