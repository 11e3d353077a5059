//! Records, and the context keys that travel down a pipeline.

use std::path::Path;

pub use serde_json::Value;

use crate::{Error, Result};

pub type Record = serde_json::Map<String, Value>;

pub const WARNINGS: &str = "WARNINGS";
const CONTEXT: [&str; 7] =
    ["REPO_ROOT", "DESCRIPTION", "SLUG", "FEATURE_NUM", "FEATURE_ID", "FEATURE_DIR", "WORKFLOW_ID"];
const FEATURE: [&str; 3] = ["FEATURE_NUM", "FEATURE_ID", "FEATURE_DIR"];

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

/// Adds to `reply` the context keys of `read` that it did not choose anew.
pub(crate) fn carry(read: &Record, reply: &mut Record) {
    // The feature keys describe one feature, so a new choice of one outdates the others.
    let differs = |key: &&str| read.get(*key).zip(reply.get(*key)).is_some_and(|(a, b)| a != b);
    let other_feature = FEATURE.iter().any(differs);
    for key in CONTEXT.into_iter().filter(|key| !(other_feature && FEATURE.contains(key))) {
        if let Some(value) = read.get(key) {
            reply.entry(key).or_insert_with(|| value.clone());
        }
    }
}
