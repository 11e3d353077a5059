//! Getting the new text, from a file, a pipe or a record.

use base::record::{self, Value};
use base::{Error, Record, Result, json, text};
use frame::{Context, input};

use crate::args::Options;
use crate::flags::{FROM, KEY, LITERAL};

pub fn new_text(options: &Options, cx: &mut Context) -> Result<Vec<u8>> {
    let key = options.key.as_deref().unwrap_or(frame::key::MARKDOWN);
    let Some(path) = options.from.as_ref().filter(|path| !input::is_dash(path)) else {
        if options.from.is_none() && !options.dash && !input::stdin_is_offered() {
            return Err(
                Error::bad("no text to merge").hint(format!("pipe it in, or give {FROM} PATH"))
            );
        }
        let text = if options.literal { Some(cx.stdin_text()?) } else { cx.read(true)? };
        return match text {
            Some(text) if options.key.is_none() => Ok(text),
            Some(text) => json::object(&text).and_then(|record| value(&record, key)),
            None => value(&cx.record, key),
        }
        .map_err(|e| e.at(input::STDIN));
    };
    cx.read_record(options.dash)?;
    let bytes = input::read_text(path)?;
    // A JSON file is shown as it is, unless it is plainly a saved record.
    let record = match options.key {
        Some(_) => json::object(&bytes).map(Some),
        None if options.literal => Ok(None),
        None => json::record(&bytes).map(|record| record.filter(|record| record.contains_key(key))),
    };
    record
        .and_then(|record| record.map_or(Ok(bytes), |record| value(&record, key)))
        .map_err(|e| e.at(path.display()))
}

fn value(record: &Record, key: &str) -> Result<Vec<u8>> {
    match record.get(key) {
        Some(Value::String(text)) => Ok(text.as_bytes().to_vec()),
        Some(value) if !value.is_null() => Ok(record::raw(value).into_bytes()),
        _ => Err(Error::bad(format!("the record has no {key}")).hint(format!(
            "use {LITERAL}, or {KEY} KEY ({})",
            text::choices("keys", record.keys())
        ))),
    }
}
