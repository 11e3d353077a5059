//! The envelope of every stored file: a JSON object with a format version.

use std::path::Path;

use serde_json::Value;
use shared::{Error, Record, Result, input, json, record};

const VERSION: u64 = 1;

/// The fields of a stored file, to be taken out one by one.
pub struct Fields(pub Record);

impl Fields {
    pub fn take<T>(&mut self, key: &str, read: fn(Value) -> Option<T>) -> Result<T> {
        self.0
            .shift_remove(key)
            .and_then(read)
            .ok_or_else(|| Error::bad(format!("\"{key}\" is missing or wrong")))
    }
}

pub fn string(value: Value) -> Option<String> {
    if let Value::String(text) = value { Some(text) } else { None }
}

pub fn optional_string(value: Value) -> Option<Option<String>> {
    if value.is_null() { Some(None) } else { string(value).map(Some) }
}

pub fn strings(value: Value) -> Option<Vec<String>> {
    if let Value::Array(items) = value { items.into_iter().map(string).collect() } else { None }
}

pub fn object(value: Value) -> Option<Record> {
    if let Value::Object(record) = value { Some(record) } else { None }
}

/// Reads a stored file; `None` if there is none.
pub fn read<T>(path: &Path, parse: fn(Fields) -> Result<T>) -> Result<Option<T>> {
    let Some(bytes) = input::try_read(path)? else { return Ok(None) };
    let damaged =
        |why: Error| why.at(format!("{} is damaged, and is left as it is", path.display()));
    // Not `json::object`: the envelope may take a value past the depth allowed for input.
    let record = serde_json::from_slice(input::without_bom(&bytes));
    let mut fields =
        Fields(record.map_err(|e| {
            damaged(json::object(&bytes).err().unwrap_or(Error::bad(e.to_string())))
        })?);
    match fields
        .take("version", |version| version.as_u64().filter(|version| *version > 0))
        .map_err(damaged)?
    {
        VERSION => parse(fields).map(Some).map_err(damaged),
        newer => Err(Error::bad(format!(
            "format version {newer} is newer than this wf-state's {VERSION}"
        ))
        .hint("upgrade spec-tools")
        .at(path.display())),
    }
}

pub fn bytes(fields: Record) -> Vec<u8> {
    let mut file = record! { "version" => VERSION };
    file.extend(fields);
    json::line(file)
}
