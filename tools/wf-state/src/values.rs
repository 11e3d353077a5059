//! The commands that read and change a workflow's values.

use std::collections::BTreeSet;

use base::{Error, Record, Result, record, text};
use frame::{Context, Reply, find_dotted, key};
use serde_json::Value;

use crate::request::{Data, Items, Set};
use crate::state::State;
use crate::store::{LockedWorkflow, Workflow};
use crate::{feature, gate};

/// The values of `keys`, or all of them. With a `default`, the `wanted` keys are there too.
pub fn get(
    mut values: Record,
    keys: &[String],
    wanted: &[String],
    default: Option<&str>,
) -> Result<Record> {
    match default {
        Some(_) if keys.is_empty() && wanted.is_empty() => {
            return Err(Error::bad("--default needs a key"));
        }
        Some(default) if keys.is_empty() => {
            let missing: Vec<_> =
                wanted.iter().filter(|path| find_dotted(&values, path).is_none()).collect();
            values.extend(missing.into_iter().map(|path| (path.clone(), default.into())));
        }
        _ => {}
    }
    if keys.is_empty() {
        return Ok(values);
    }
    let mut found = Record::new();
    for key in keys {
        let Some(value) = values.get_mut(key).map(Value::take).or(default.map(Value::from)) else {
            return Err(
                Error::no(format!("no key {key}")).hint(text::choices("keys", values.keys()))
            );
        };
        found.entry(key).or_insert(value);
    }
    Ok(found)
}

pub fn set(workflow: &Workflow, asked: Set, cx: &mut Context) -> Result<Reply> {
    let is_record = matches!(asked.data, Data::Record);
    let mut new = asked.data.into_values(cx)?;
    let (locked, mut state) = workflow.open(cx)?;
    gate::pass(&gate::unmet_conditions(&asked.conditions, &state.values))?;
    if is_record
        && let Some(warning) = feature::keep_whole(&mut state.values, &mut new, !asked.if_absent)
    {
        cx.warn(warning);
    }
    let is_changed = store(&mut state.values, new, asked.if_absent);
    save_if_changed(&locked, state, is_changed, cx)
}

pub fn unset(workflow: &Workflow, keys: Vec<String>, cx: &mut Context) -> Result<Reply> {
    let (locked, mut state) = workflow.open(cx)?;
    let (keys, count) = (BTreeSet::from_iter(keys), state.values.len());
    state.values.retain(|key, _| !keys.contains(key));
    let is_changed = state.values.len() < count;
    save_if_changed(&locked, state, is_changed, cx)
}

fn save_if_changed(
    locked: &LockedWorkflow,
    state: State,
    is_changed: bool,
    cx: &mut Context,
) -> Result<Reply> {
    if is_changed {
        locked.save(state, cx)?;
    }
    Ok(locked.workflow.reply(record! { key::CHANGED => is_changed }))
}

pub fn push(workflow: &Workflow, key: &str, items: Items, cx: &mut Context) -> Result<Reply> {
    let items = items.read(cx)?;
    let (locked, mut state) = workflow.open(cx)?;
    let list = state.values.entry(key).or_insert(Value::Array(vec![]));
    list.as_array_mut().ok_or_else(|| Error::bad(format!("{key} is not an array")))?.extend(items);
    let list = locked.save(state, cx)?.swap_remove(key);
    Ok(workflow.reply(record! { key => list }))
}

pub fn incr(workflow: &Workflow, key: &str, by: i128, cx: &mut Context) -> Result<Reply> {
    let (locked, mut state) = workflow.open(cx)?;
    let sum = add(state.values.get(key).unwrap_or(&0.into()), by)
        .map_err(|why| Error::bad(format!("{key} {why}")))?;
    state.values.insert(key.into(), sum.clone());
    locked.save(state, cx)?;
    Ok(workflow.reply(record! { key => sum }))
}

/// The sum, or what is wrong with `counter`.
fn add(counter: &Value, by: i128) -> std::result::Result<Value, &'static str> {
    let old: i128 =
        record::bare(counter).parse().map_err(|_| "is not a whole number of at most 38 digits")?;
    let sum = old.checked_add(by).and_then(serde_json::Number::from_i128);
    sum.map(Value::Number).ok_or("would overflow")
}

/// Stores `new`, and says whether that changed anything.
pub fn store(values: &mut Record, new: Record, if_absent: bool) -> bool {
    let mut is_changed = false;
    for (key, value) in new {
        if values.get(&key).is_none_or(|old| !if_absent && !reads_the_same(old, &value)) {
            values.insert(key, value);
            is_changed = true;
        }
    }
    is_changed
}

/// Stricter than `==`, for which the order of an object's keys does not count.
fn reads_the_same(a: &Value, b: &Value) -> bool {
    a == b && a.to_string().eq(&b.to_string())
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn a_counter_is_a_whole_number_or_its_digits() {
        for (counter, by, sum) in [
            (json!(1), 2, Ok(json!(3))),
            (json!("007"), -8, Ok(json!(-1))),
            (json!(1), i128::MAX, Err("would overflow")),
            (json!(1.5), 1, Err("is not a whole number of at most 38 digits")),
            (json!(null), 1, Err("is not a whole number of at most 38 digits")),
        ] {
            assert_eq!(add(&counter, by), sum, "{counter}");
        }
    }

    #[test]
    fn a_change_is_whatever_would_read_back_differently() {
        for (new, if_absent, is_changed) in [
            (json!({"a": 1, "b": 2}), false, false),
            (json!({"b": 2, "a": 1}), false, true),
            (json!("other"), true, false),
        ] {
            let mut values = record! { "K" => json!({"a": 1, "b": 2}) };
            assert_eq!(store(&mut values, record! { "K" => new }, if_absent), is_changed);
        }
    }

    #[test]
    fn a_default_stands_in_only_for_what_is_missing() {
        let values = || record! { "A" => json!({"b": 1}) };
        let names = |names: &[&str]| names.iter().map(|name| name.to_string()).collect::<Vec<_>>();
        for (keys, wanted, found) in [
            (&["A", "B", "A"][..], &[][..], json!({"A": {"b": 1}, "B": "none"})),
            (&[], &["A.b"], json!({"A": {"b": 1}})),
            (&[], &["A.c"], json!({"A": {"b": 1}, "A.c": "none"})),
        ] {
            let got = get(values(), &names(keys), &names(wanted), Some("none"));
            assert_eq!(Value::from(got.unwrap()), found);
        }
    }
}
