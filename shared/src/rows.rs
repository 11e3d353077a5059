//! Long lists of records, kept as JSON text: as values they would take ten times the memory.

use serde_json::Value;

use crate::{Record, json};

#[derive(Default)]
pub struct Rows {
    /// The rows, with a comma after each.
    json: Vec<u8>,
}

impl Rows {
    pub fn push(&mut self, row: &Record) {
        json::write(&mut self.json, row);
        self.json.push(b',');
    }

    /// The line of `record` with these rows as its last key.
    pub(crate) fn after(mut self, record: &Record, key: &str) -> Vec<u8> {
        let mut start = vec![];
        json::write(&mut start, record);
        start.pop();
        start.extend(format!("{}\"{key}\":[", if record.is_empty() { "" } else { "," }).bytes());
        self.json.pop();
        self.json.splice(..0, start);
        self.json.extend(b"]}\n");
        self.json
    }

    pub(crate) fn into_value(self) -> Value {
        // A row at a time, so that the list adds nothing to their depth.
        let (mut rows, mut rest) = (vec![], &self.json[..]);
        while !rest.is_empty() {
            let mut stream = serde_json::Deserializer::from_slice(rest).into_iter();
            rows.extend(
                stream.next().map(|row| row.map(Value::Object).expect("push wrote an object")),
            );
            rest = &rest[stream.byte_offset() + 1..];
        }
        Value::Array(rows)
    }
}

impl FromIterator<Record> for Rows {
    fn from_iter<I: IntoIterator<Item = Record>>(records: I) -> Self {
        let mut rows = Self::default();
        records.into_iter().for_each(|row| rows.push(&row));
        rows
    }
}
