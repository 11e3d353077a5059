//! Long lists of records. Each row is written as JSON text when it is produced: kept as values,
//! a list would take ten times the memory.

use serde_json::Value;

use crate::{Record, json};

#[derive(Default)]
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

    /// The rows as they are, a line each.
    pub(super) fn into_lines(self) -> Vec<u8> {
        self.lines
    }

    /// The rows as values, one at a time.
    pub(super) fn values(&self) -> impl Iterator<Item = Value> {
        let rows = serde_json::Deserializer::from_slice(&self.lines).into_iter();
        rows.map(|row| Value::Object(row.expect("push wrote an object")))
    }
}

impl FromIterator<Record> for Rows {
    fn from_iter<I: IntoIterator<Item = Record>>(records: I) -> Self {
        let mut rows = Self::default();
        records.into_iter().for_each(|row| rows.push(&row));
        rows
    }
}
