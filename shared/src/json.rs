//! Parsing JSON within the depth limit.

use std::path::Path;

use serde_json::Value;

use crate::{Error, Record, Result, input};

/// serde_json reads 128 levels, which leaves room for the stores that wrap a value.
const MAX_DEPTH: usize = 100;

fn too_deep() -> Error {
    Error::bad(format!("JSON is nested deeper than the limit of {MAX_DEPTH} levels"))
}

pub(crate) fn not_an_object() -> Error {
    Error::bad("expected a JSON object")
}

fn depth(value: &Value) -> usize {
    match value {
        Value::Array(items) => 1 + items.iter().map(depth).max().unwrap_or(0),
        Value::Object(map) => 1 + map.values().map(depth).max().unwrap_or(0),
        _ => 0,
    }
}

/// The outer error is the limit, the inner one a fault of syntax.
fn within_limit(bytes: &[u8]) -> Result<serde_json::Result<Value>> {
    match serde_json::from_slice(input::without_bom(bytes)) {
        Ok(value) if depth(&value) > MAX_DEPTH => Err(too_deep()),
        Err(e) if e.to_string().starts_with("recursion limit") => Err(too_deep()),
        parsed => Ok(parsed),
    }
}

pub fn parse(bytes: &[u8]) -> Result<Value> {
    input::refuse_utf16(bytes)?;
    within_limit(bytes)?.map_err(|e| Error::bad(format!("not valid JSON: {e}")))
}

pub fn object(bytes: &[u8]) -> Result<Record> {
    match parse(bytes)? {
        Value::Object(record) => Ok(record),
        _ => Err(not_an_object()),
    }
}

/// The record that `bytes` hold; `None` if they are anything but one JSON object.
pub fn record(bytes: &[u8]) -> Result<Option<Record>> {
    if !input::without_bom(bytes).trim_ascii_start().starts_with(b"{") {
        return Ok(None);
    }
    Ok(match within_limit(bytes)? {
        Ok(Value::Object(record)) => Some(record),
        _ => None,
    })
}

/// The object in a file; `None` if there is no such file.
pub fn try_read(path: &Path) -> Result<Option<Record>> {
    input::try_read(path)?.map(|bytes| object(&bytes).map_err(|e| e.at(path.display()))).transpose()
}

pub(crate) fn write(out: &mut Vec<u8>, record: &Record) {
    serde_json::to_writer(out, record).expect("a map with string keys serializes");
}

/// A record as one compact line.
pub fn line(record: Record) -> Vec<u8> {
    let mut line = Vec::with_capacity(1024);
    write(&mut line, &record);
    line.push(b'\n');
    line
}
