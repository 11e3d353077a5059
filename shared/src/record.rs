//! Records, and the context keys that travel down a pipeline.

use std::path::Path;

pub use serde_json::Value;

use crate::{Error, Result};

pub type Record = serde_json::Map<String, Value>;

pub const WARNINGS: &str = "WARNINGS";
const CONTEXT: [&str; 7] =
    ["REPO_ROOT", "DESCRIPTION", "SLUG", "FEATURE_NUM", "FEATURE_ID", "FEATURE_DIR", "WORKFLOW_ID"];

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
    let outdated = outdated(read, reply);
    for key in CONTEXT.into_iter().filter(|key| !outdated.contains(key)) {
        if let Some(value) = read.get(key) {
            reply.entry(key).or_insert_with(|| value.clone());
        }
    }
}

/// The keys of `read` that describe another feature than the one of `reply`.
fn outdated(read: &Record, reply: &Record) -> &'static [&'static str] {
    const KEYS: [&str; 5] = ["FEATURE_NUM", "FEATURE_ID", "FEATURE_DIR", "SLUG", "DESCRIPTION"];
    let [old, new] =
        [read, reply].map(|record| KEYS.map(|key| record.get(key).and_then(Value::as_str)));
    let is_same = match (old, new) {
        ([_, Some(old), ..], [_, Some(new), ..]) | ([Some(old), ..], [Some(new), ..]) => old == new,
        ([Some(number), ..], [_, Some(id), ..]) | ([_, Some(id), ..], [Some(number), ..]) => {
            id.starts_with(number)
        }
        _ => true,
    };
    // A new feature may have been named from this very slug.
    let keeps_slug =
        old[3].zip(new[1]).is_none_or(|(slug, id)| id.ends_with(slug) || new[3].is_some());
    &KEYS[..if is_same {
        0
    } else if keeps_slug {
        3
    } else {
        5
    }]
}
