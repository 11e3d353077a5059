//! Records: the JSON objects that the tools print and read.

use std::path::Path;

pub use serde_json::Value;

use crate::{Error, Result};

pub type Record = serde_json::Map<String, Value>;

/// Builds a [`Record`] from `"KEY" => value` pairs.
#[macro_export]
macro_rules! record {
    ($($key:expr => $value:expr),* $(,)?) => {
        $crate::Record::from_iter([$((String::from($key), $crate::record::Value::from($value))),*])
    };
}

/// A path as JSON. One that JSON cannot carry is refused, as a near miss would name another file.
pub fn path(path: &Path) -> Result<Value> {
    let refusal =
        || Error::bad("the path is not UTF-8, so JSON cannot carry it").at(path.display());
    path.to_str().map(Value::from).ok_or_else(refusal)
}

/// A value as bare text: a string as it is, anything else as JSON.
pub fn bare(value: &Value) -> String {
    value.as_str().map_or_else(|| value.to_string(), str::to_owned)
}

/// A value as `-r` prints it: a line, or for an array a line an item.
pub fn raw(value: &Value) -> String {
    let items = value.as_array().map_or(std::slice::from_ref(value), Vec::as_slice);
    items.iter().map(|item| bare(item) + "\n").collect()
}
