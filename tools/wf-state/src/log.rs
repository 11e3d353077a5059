//! Append-only logs, in JSON Lines.

use bstr::ByteSlice;
use shared::time::Time;
use shared::{Context, Error, Record, Result, input, json, key, record, text};

use crate::store::Workflow;

pub const DIR: &str = "logs";
/// The log of transitions and failures.
pub const EVENTS: &str = "events";
const TIME: &str = "TIME";

fn file(name: &str) -> String {
    format!("{DIR}/{name}.jsonl")
}

pub fn add(workflow: &Workflow, name: &str, data: Record, cx: &mut Context) -> Result<Record> {
    if data.contains_key(TIME) {
        return Err(
            Error::bad(format!("{TIME} is the key of the entry's own time")).hint("use another")
        );
    }
    let time = Time::now().rfc3339();
    let mut entry = record! { TIME => time.as_str() };
    entry.extend(data);
    let target = workflow.target(cx, file(name))?;
    cx.changes.append(&target, json::line(entry));
    Ok(record! { key::NAME => name, TIME => time })
}

/// The entries, oldest first; only the `last` ones, if given, and then only the end is read.
pub fn show(
    workflow: &Workflow,
    name: &str,
    last: Option<u32>,
    cx: &mut Context,
) -> Result<Vec<Record>> {
    let path = workflow.dir.join(file(name));
    let Some((log, size)) = input::open(&path)? else {
        if name != EVENTS {
            cx.warn(format!("nothing has been added to a log '{name}'"));
        }
        return Ok(vec![]);
    };
    let wanted = last.map_or(usize::MAX, |count| count as usize);
    let mut window = if last.is_some() { size.min(4096) } else { size };
    loop {
        if window > input::MAX_BYTES {
            return Err(input::too_large().at(path.display()));
        }
        let mut tail = vec![0; window as usize];
        shared::platform::read_at(&log, &mut tail, size - window)
            .map_err(|e| Error::io("read", &path, e))?;
        let whole_lines = match tail.split_once_str("\n") {
            _ if window == size => input::without_bom(&tail),
            cut => cut.map_or(&[][..], |(_, rest)| rest),
        };
        let (entries, torn) = last_entries(whole_lines, wanted);
        if entries.len() == wanted || window == size {
            if torn > 0 {
                cx.warn(format!("{}: {torn} torn or damaged line(s) skipped", path.display()));
            }
            return Ok(entries);
        }
        window = size.min(window * 8);
    }
}

/// Up to `wanted` entries from the end of `lines`, and how many lines among them were no entries.
fn last_entries(lines: &[u8], wanted: usize) -> (Vec<Record>, usize) {
    let mut torn = 0;
    let lines = lines.lines().rev().filter(|line| !input::is_blank(line));
    let entries =
        lines.filter_map(|line| serde_json::from_slice(line).inspect_err(|_| torn += 1).ok());
    let mut entries: Vec<_> = entries.take(wanted).collect();
    entries.reverse();
    (entries, torn)
}

/// A line an entry: its time, then `KEY=value` for the rest.
pub fn lines(entries: &[Record]) -> String {
    let word = |(key, value): (&String, _)| {
        if key == TIME { record::bare(value) } else { format!("{key}={}", record::bare(value)) }
    };
    entries
        .iter()
        .map(|entry| text::one_line(&entry.iter().map(word).collect::<Vec<_>>().join("  ")) + "\n")
        .collect()
}
