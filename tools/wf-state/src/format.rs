//! The envelope of every stored file: a JSON object with a format version.
//!
//! A file is written with the lowest version that can hold it, so that earlier releases go on
//! opening whatever they can run correctly.

use std::path::Path;

use base::json::Outline;
use base::{Error, Record, Result, encoding, json};
use frame::platform;
use serde_json::Value;

const VERSION: &str = "version";
/// Half of what input may have, since a command can hold a stored file, its input and a copy.
const MAX_VALUES: usize = json::MAX_VALUES / 2;

/// The fields of a stored file, to be taken out one by one.
pub struct Fields(pub Record);

impl Fields {
    pub fn take<T>(&mut self, key: &str, read: fn(Value) -> Option<T>) -> Result<T> {
        self.0
            .shift_remove(key)
            .and_then(read)
            .ok_or_else(|| Error::bad(format!("\"{key}\" is missing or wrong")))
    }

    /// A field that the files of earlier releases lack.
    pub fn take_optional<T>(&mut self, key: &str, read: fn(Value) -> Option<T>) -> Option<T> {
        self.take(key, read).ok()
    }

    pub fn take_string_or_null(&mut self, key: &str) -> Result<Option<String>> {
        let value =
            self.take(key, |value| (value.is_string() || value.is_null()).then_some(value))?;
        Ok(string(value))
    }
}

pub fn string(value: Value) -> Option<String> {
    if let Value::String(text) = value { Some(text) } else { None }
}

pub fn strings(value: Value) -> Option<Vec<String>> {
    if let Value::Array(items) = value { items.into_iter().map(string).collect() } else { None }
}

pub fn object(value: Value) -> Option<Record> {
    if let Value::Object(record) = value { Some(record) } else { None }
}

/// Reads the `bytes` of the stored file at `path`, of a version up to `newest`.
pub fn parse<T>(
    bytes: Vec<u8>,
    path: &Path,
    newest: u64,
    parse: fn(Fields) -> Result<T>,
) -> Result<T> {
    let damaged =
        |why: Error| why.at(format!("{} is damaged, and is left as it is", path.display()));
    check_readable(&bytes).map_err(|e| e.at(path.display()))?;
    // Not `json::object`, but for its message: the envelope adds to the depth of a value.
    let record = serde_json::from_slice(encoding::without_bom(&bytes))
        .map_err(|e| json::object(&bytes).err().unwrap_or(Error::bad(e.to_string())));
    let mut fields = Fields(record.map_err(damaged)?);
    let version = fields.take(VERSION, |version| version.as_u64().filter(|version| *version > 0));
    match version.map_err(damaged)? {
        version if version <= newest => parse(fields).map_err(damaged),
        newer => Err(Error::bad(format!(
            "format version {newer} is newer than this wf-state's {newest}"
        ))
        .hint("upgrade spec-tools")
        .at(path.display())),
    }
}

/// The bytes of a stored file. `fields` gain the version.
pub fn bytes(version: u64, fields: &mut Record) -> Result<Vec<u8>> {
    fields.shift_insert(0, VERSION.into(), version.into());
    line(fields)
}

/// An object as a line to store, unless it could not be read back.
pub fn line(object: &Record) -> Result<Vec<u8>> {
    let mut line = serde_json::to_vec(object).expect("a map with string keys serializes");
    line.push(b'\n');
    check_limits(&line).map_err(|e| e.at("cannot store that much"))?;
    Ok(line)
}

/// A stored file must open even if it has more values than may be written. So a text past the limit
/// is refused only where `ulimit -v` might end the process halfway through it.
pub fn check_readable(json: &[u8]) -> Result<()> {
    match check_limits(json) {
        Err(error) if platform::is_memory_limited() => {
            Err(error.hint("it can be read without ulimit -v"))
        }
        _ => Ok(()),
    }
}

fn check_limits(json: &[u8]) -> Result<()> {
    if json.len() as u64 > base::MAX_BYTES {
        return Err(base::too_large());
    }
    // A value takes at least a byte, so a short text needs no counting.
    if json.len() > MAX_VALUES && Outline::of(json).values > MAX_VALUES {
        return Err(Error::bad(format!("more than the limit of {MAX_VALUES} JSON values")));
    }
    Ok(())
}
