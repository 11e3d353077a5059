//! The paths among stored values, which are texts like any other.

use std::path::Path;

use base::Record;
use serde_json::Value;

/// Calls `visit` for each text of one line, at any depth.
pub fn each_line(values: &mut Record, visit: &mut impl FnMut(&mut String)) {
    let mut pending: Vec<_> = values.values_mut().collect();
    while let Some(value) = pending.pop() {
        match value {
            // A path that was pushed from a pipe still has the end of its line.
            Value::String(text) if !text.trim_end().contains('\n') => visit(text),
            Value::Array(items) => pending.extend(items),
            Value::Object(map) => pending.extend(map.values_mut()),
            _ => {}
        }
    }
}

/// Makes each path to `old`, or into it, lead to `new`.
pub fn redirect(values: &mut Record, old: &Path, new: &Path) {
    let goes_deeper = new.starts_with(old);
    let (old, new) = (old.to_string_lossy(), new.to_string_lossy());
    let (old, new) = (old.trim_end_matches('/'), new.trim_end_matches('/'));
    let is_in = |path: &str, dir: &str| {
        path.strip_prefix(dir)
            .is_some_and(|rest| rest.trim_end().is_empty() || rest.starts_with('/'))
    };
    each_line(values, &mut |text| {
        // From `/app` to `/app/copy`, a path that is in the copy has arrived already.
        if is_in(text, old) && !(goes_deeper && is_in(text, new)) {
            text.replace_range(..old.len(), new);
        }
    });
}
