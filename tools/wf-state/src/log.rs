//! Append-only logs, in JSON Lines.
//!
//! Each line that is a JSON object is an entry. A blank line is nothing, and any other is torn:
//!
//! ```text
//! {"TIME":"2026-03-01T14:25:00.000000Z","WORKER":"api"}
//! {"TIME":"2026-03-01T14:2                                  the writer was killed here
//! {"TIME":"2026-03-01T14:26:00.000000Z","WORKER":"ui"}
//! ```

use std::path::Path;

use base::time::Time;
use base::{Error, Record, Result, encoding, record, text};
use bstr::ByteSlice;
use frame::{Context, Reply, Rows, input, key, platform};
use serde_json::Value;

use crate::format;
use crate::keys::TIME;
use crate::store::{LockedWorkflow, Workflow};

pub const DIR: &str = "logs";
/// The log of transitions and failures.
pub const EVENTS: &str = "events";
/// How many bytes of a log's end are read at first for `--last`.
const FIRST_WINDOW: u64 = 4096;

fn file(name: &str) -> String {
    format!("{DIR}/{name}.jsonl")
}

pub fn add(locked: &LockedWorkflow, name: &str, data: Record, cx: &mut Context) -> Result<Record> {
    if data.contains_key(TIME) {
        return Err(
            Error::bad(format!("{TIME} is the key of the entry's own time")).hint("use another")
        );
    }
    let time = Time::now().rfc3339();
    let mut entry = record! { TIME => time.as_str() };
    entry.extend(data);
    let log = locked.file(&file(name), cx)?;
    cx.changes.append(&log, format::line(&entry)?);
    Ok(record! { key::NAME => name, TIME => time })
}

/// Prints the entries, oldest first; only the `last` ones, if given.
pub fn show(workflow: &Workflow, name: &str, last: Option<u32>, cx: &mut Context) -> Result<Reply> {
    let path = workflow.dir.join(file(name));
    let lines = match last {
        Some(count) => read_last(&path, count as usize)?,
        None => input::try_read(&path)?,
    };
    if lines.is_none() && name != EVENTS {
        cx.warn(format!("nothing has been added to a log '{name}'"));
    }
    // Each entry is written out and dropped before the next is parsed.
    let (mut rows, mut text, mut torn) = (Rows::default(), String::new(), 0);
    for line in encoding::without_bom(&lines.unwrap_or_default()).lines() {
        match classify(line).map_err(|e| e.at(path.display()))? {
            Line::Entry(entry) if cx.wants_text() => text += &as_text(&entry),
            Line::Entry(entry) => rows.push(&entry),
            Line::Torn => torn += 1,
            Line::Blank => {}
        }
    }
    if torn > 0 {
        let count = text::count(torn, "torn or damaged line");
        cx.warn(format!("{}: {count} skipped", path.display()));
    }
    Ok(workflow
        .reply(record! { key::NAME => name })
        .with_rows("ENTRIES", rows)
        .with_text(cx, || text))
}

enum Line {
    Entry(Record),
    Blank,
    Torn,
}

fn classify(line: &[u8]) -> Result<Line> {
    if encoding::is_blank(line) {
        return Ok(Line::Blank);
    }
    format::check_readable(line)?;
    Ok(match serde_json::from_slice(line) {
        Ok(Value::Object(entry)) => Line::Entry(entry),
        _ => Line::Torn,
    })
}

/// The end of a log, from the first of its last `count` entries. No more is read than that takes.
fn read_last(path: &Path, count: usize) -> Result<Option<Vec<u8>>> {
    let Some((log, size)) = input::open(path)? else { return Ok(None) };
    let mut window = size.min(FIRST_WINDOW);
    loop {
        let mut tail = vec![0; window as usize];
        platform::read_at(&log, &mut tail, size - window)
            .map_err(|e| Error::io("read", path, e))?;
        if let Some(start) = start_of_last(&tail, count).map_err(|e| e.at(path.display()))? {
            tail.drain(..start);
            return Ok(Some(tail));
        }
        if window == size {
            return Ok(Some(tail));
        }
        if window == base::MAX_BYTES {
            return Err(base::too_large().at(path.display()));
        }
        window = size.min(window * 8).min(base::MAX_BYTES);
    }
}

/// Where the last `count` entries start, if they all come after the first line of `tail`. That
/// line does not count, since the window may have cut it.
fn start_of_last(tail: &[u8], count: usize) -> Result<Option<usize>> {
    let (mut start, mut found) = (tail.len(), 0);
    let mut lines = tail.lines_with_terminator().rev();
    while found < count {
        let Some(line) = lines.next().filter(|line| line.len() < start) else { return Ok(None) };
        start -= line.len();
        found += usize::from(matches!(classify(line)?, Line::Entry(_)));
    }
    Ok(Some(start))
}

/// An entry on one line: its time, then `KEY=value` for the rest.
fn as_text(entry: &Record) -> String {
    let word = |(key, value): (&String, _)| {
        if key == TIME { record::bare(value) } else { format!("{key}={}", record::bare(value)) }
    };
    text::one_line(&entry.iter().map(word).collect::<Vec<_>>().join("  ")) + "\n"
}

#[test]
fn the_last_entries_are_counted_past_torn_and_blank_lines() {
    for (tail, count, rest) in [
        ("{}\n{}\n", 0, Some("")),
        ("{}\n{}\n", 1, Some("{}\n")),
        ("{}\n{}\n", 2, None),
        ("}\n{}\r\n\n[1]\n{\"a", 1, Some("{}\r\n\n[1]\n{\"a")),
        ("}\n{}\n{}", 2, Some("{}\n{}")),
        ("", 1, None),
    ] {
        let start = start_of_last(tail.as_bytes(), count).unwrap();
        assert_eq!(start.map(|start| &tail[start..]), rest, "{tail:?} {count}");
    }
}
