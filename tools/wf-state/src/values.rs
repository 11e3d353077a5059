//! A workflow's values.

use serde_json::Value;
use shared::{Error, Record, Result, record, text};

use crate::args::{Pair, check_key};

/// The values that a record stands for: all of it but the keys that only say where it was going.
pub fn of_record(record: &Record) -> Result<Record> {
    let kept = record.iter().filter(|(key, _)| {
        !["REPO_ROOT", "WORKFLOW_ID", shared::key::WARNINGS].contains(&key.as_str())
    });
    kept.map(|(key, value)| check_key(key).map(|()| (key.clone(), value.clone()))).collect()
}

/// The values of `keys`, or all of them. With a `default`, the `wanted` keys are there too.
pub fn get(
    values: Record,
    keys: &[String],
    wanted: &[String],
    default: Option<&str>,
) -> Result<Record> {
    let one = |key: &String| match values.get(key).cloned().or(default.map(Value::from)) {
        Some(value) => Ok((key.clone(), value)),
        None => Err(Error::no(format!("no key {key}")).hint(text::choices("keys", values.keys()))),
    };
    match (keys, default) {
        ([], None) => Ok(values),
        ([], Some(_)) if wanted.is_empty() => Err(Error::bad("--default needs a key")),
        ([], Some(_)) => wanted.iter().map(one).collect(),
        _ => keys.iter().map(one).collect(),
    }
}

pub fn check(values: &Record, conditions: &[Pair]) -> Result<()> {
    for Pair { key, value: expected, typed } in conditions {
        let show = |value: &Value| text::clip(&value.to_string(), 60);
        match values.get(key) {
            // `--if N=2` is met by the number 2 as well: it compares what `-r` shows.
            Some(found) if found == expected || !typed && *expected == record::bare(found) => {}
            Some(found) => {
                return Err(Error::no(format!("{key} is {}, not {}", show(found), show(expected))));
            }
            None => return Err(Error::no(format!("{key} is not set"))),
        }
    }
    Ok(())
}

/// Stores `new`, and says whether that changed anything.
pub fn store(values: &mut Record, new: Record, if_absent: bool) -> bool {
    let mut changed = false;
    for (key, value) in new {
        // As text, because objects in another order are equal but do not read back the same.
        if values.get(&key).is_none_or(|old| !if_absent && old.to_string().ne(&value.to_string())) {
            values.insert(key, value);
            changed = true;
        }
    }
    changed
}

pub fn push(values: &mut Record, key: &str, items: Vec<String>) -> Result<Value> {
    let value = values.entry(key).or_insert(Value::Array(vec![]));
    let array = value.as_array_mut().ok_or_else(|| Error::bad(format!("{key} is not an array")))?;
    array.extend(items.into_iter().map(Value::from));
    Ok(value.clone())
}

pub fn incr(values: &mut Record, key: &str, by: i128) -> Result<Value> {
    let value = values.entry(key).or_insert(0.into());
    let old: i128 = record::bare(value)
        .parse()
        .map_err(|_| Error::bad(format!("{key} is not a whole number of at most 38 digits")))?;
    let new = old.checked_add(by).and_then(serde_json::Number::from_i128);
    *value = new.ok_or_else(|| Error::bad(format!("{key} would overflow")))?.into();
    Ok(value.clone())
}
