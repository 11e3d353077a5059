//! Keys with dots, which reach into values.
//!
//! A name takes a key of an object, or that key of every item of an array. A number takes one item
//! of an array. A key that holds a dot itself wins over a reading that splits it.
//!
//! ```text
//! {"NEXT":[{"ID":"T1","LINE":3},{"ID":"T2","LINE":4}]}
//!
//! find  NEXT.0.ID   "T1"
//! find  NEXT.ID     ["T1","T2"]
//! prune NEXT.ID     {"NEXT":[{"ID":"T1"},{"ID":"T2"}]}
//! ```

use std::borrow::Borrow;

use base::Record;
use serde_json::Value;

use crate::key;

/// Splits `path` into the longest start that `is_key`, and what follows its dot.
pub(crate) fn split(path: &str, is_key: impl Fn(&str) -> bool) -> Option<(&str, Option<&str>)> {
    if is_key(path) {
        return Some((path, None));
    }
    let mut cuts = path.rmatch_indices('.').map(|(at, _)| (&path[..at], Some(&path[at + 1..])));
    cuts.find(|(start, _)| is_key(start))
}

/// The index that `path` starts with, and what follows it.
pub(crate) fn split_index(path: &str) -> Option<(usize, Option<&str>)> {
    let (first, rest) =
        path.split_once('.').map_or((path, None), |(first, rest)| (first, Some(rest)));
    let is_number = first.bytes().all(|byte| byte.is_ascii_digit());
    Some((first.parse().ok().filter(|_| is_number)?, rest))
}

/// The value at `path` in `record`.
pub fn find_dotted(record: &Record, path: &str) -> Option<Value> {
    let (key, rest) = split(path, |key| record.contains_key(key))?;
    find(&record[key], rest)
}

/// The value at `path`, which is `value` itself if there is no path.
pub(crate) fn find(value: &Value, path: Option<&str>) -> Option<Value> {
    let Some(path) = path else { return Some(value.clone()) };
    match (value, split_index(path)) {
        (Value::Object(record), _) => find_dotted(record, path),
        (Value::Array(items), Some((index, rest))) => find(items.get(index)?, rest),
        (Value::Array(items), None) => {
            let mut found = vec![];
            find_in_each(items.iter(), path, |value| found.push(value))
                .then_some(Value::Array(found))
        }
        _ => None,
    }
}

/// Gives `take` what `path` leads to in each item. Says whether the path makes sense here.
pub(crate) fn find_in_each(
    items: impl Iterator<Item = impl Borrow<Value>>,
    path: &str,
    mut take: impl FnMut(Value),
) -> bool {
    let (mut is_known, mut is_empty) = (may_be_absent(path), true);
    for item in items {
        is_empty = false;
        match find(item.borrow(), Some(path)) {
            Some(Value::Array(several)) => several.into_iter().for_each(&mut take),
            Some(one) => take(one),
            None => continue,
        }
        is_known = true;
    }
    is_known || is_empty
}

/// Whether `path` leads to a key that rows leave out where it would be empty.
pub(crate) fn may_be_absent(path: &str) -> bool {
    path.rsplit('.').next().is_some_and(|last| key::LEFT_OUT_WHEN_EMPTY.contains(&last))
}

/// `value` with only what `paths` lead to. An absent path stands for all of it.
pub(crate) fn prune(value: &Value, paths: &[Option<&str>]) -> Value {
    let Some(paths) = paths.iter().copied().collect::<Option<Vec<_>>>() else {
        return value.clone();
    };
    match value {
        Value::Object(record) => Value::Object(prune_record(record, &paths)),
        Value::Array(items) => prune_items(items.iter(), &paths).collect(),
        _ => value.clone(),
    }
}

fn prune_record(record: &Record, paths: &[&str]) -> Record {
    let steps: Vec<_> =
        paths.iter().filter_map(|path| split(path, |key| record.contains_key(key))).collect();
    let mut pruned = Record::new();
    for (key, _) in &steps {
        let inside: Vec<_> =
            steps.iter().filter(|step| step.0 == *key).map(|step| step.1).collect();
        pruned.entry(*key).or_insert_with(|| prune(&record[*key], &inside));
    }
    pruned
}

pub(crate) fn prune_items(
    items: impl Iterator<Item = impl Borrow<Value>>,
    paths: &[&str],
) -> impl Iterator<Item = Value> {
    items.enumerate().filter_map(move |(position, item)| {
        let inside = paths.iter().filter_map(|&path| match split_index(path) {
            Some((index, rest)) => (index == position).then_some(rest),
            None => Some(Some(path)),
        });
        let inside: Vec<_> = inside.collect();
        (!inside.is_empty()).then(|| prune(item.borrow(), &inside))
    })
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    fn sample() -> Value {
        json!({"L": [{"A": 1, "B": [2, 3]}, {"A": 4, "B": [5]}, {"C": 6}], "O": {"k": 7}, "O.k": 8, "E": []})
    }

    #[test]
    fn a_path_finds_its_value() {
        for (path, expected) in [
            ("L.0.A", Some(json!(1))),
            ("L.A", Some(json!([1, 4]))),
            ("L.B", Some(json!([2, 3, 5]))),
            ("L.1.B.0", Some(json!(5))),
            ("O.k", Some(json!(8))),
            ("E.A", Some(json!([]))),
            ("L.CLAIMED_BY", Some(json!([]))),
            ("L.TYPO", None),
            ("L.3", None),
            ("L.+1", None),
            ("O.", None),
        ] {
            assert_eq!(find(&sample(), Some(path)), expected, "{path}");
        }
    }

    #[test]
    fn pruning_keeps_the_shape() {
        for (paths, expected) in [
            (&["L.A"][..], json!({"L": [{"A": 1}, {"A": 4}, {}]})),
            (&["L.1.A", "L.1.B"], json!({"L": [{"A": 4, "B": [5]}]})),
            (&["O", "L.2"], json!({"O": {"k": 7}, "L": [{"C": 6}]})),
        ] {
            let paths: Vec<_> = paths.iter().copied().map(Some).collect();
            assert_eq!(prune(&sample(), &paths), expected);
        }
    }
}
