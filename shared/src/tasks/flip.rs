//! Ticking and unticking boxes: a pure function of bytes that changes nothing else.

use std::collections::{HashMap, HashSet};
use std::ops::Range;

use crate::{Error, Result, text};

use super::list::List;
use super::task::Task;

#[derive(Clone)]
pub struct Edit {
    line: usize,
    /// The bytes between the box's brackets.
    inside: Range<usize>,
    done: bool,
}

/// For each of `lists`, the edits that `flips` come to. Any doubt about any id refuses them all.
pub fn edits(lists: &[List], flips: &[(String, bool)]) -> Result<Vec<Vec<Edit>>> {
    let mut by_id: HashMap<String, Vec<(usize, &Task)>> = HashMap::new();
    for (i, list) in lists.iter().enumerate() {
        for task in &list.tasks {
            task.id
                .iter()
                .for_each(|id| by_id.entry(id.to_uppercase()).or_default().push((i, task)));
        }
    }
    let (mut edits, mut seen) = (vec![vec![]; lists.len()], HashSet::new());
    for (id, done) in flips {
        if !seen.insert(id.to_uppercase()) {
            return Err(Error::bad(format!("{id} is given twice")));
        }
        match by_id.get(&id.to_uppercase()).map_or(&[][..], Vec::as_slice) {
            [] => return Err(Error::no(format!("no task {id}")).hint("--list shows the ids")),
            [(i, task)] => {
                let wrong = || task.marks.iter().filter(|mark| mark.done != *done);
                let count = edits[*i].len();
                edits[*i].extend(wrong().filter_map(|mark| {
                    Some(Edit { line: mark.line, inside: mark.inside.clone()?, done: *done })
                }));
                if edits[*i].len() == count && task.is_done() != *done {
                    let line = wrong().next().map_or(task.line, |mark| mark.line);
                    return Err(Error::bad(format!("{id} on line {line} has no box"))
                        .hint("put [ ] after its id, or in place of its status"));
                }
            }
            several => {
                let lines = text::choices("lines", several.iter().map(|(_, task)| task.line));
                return Err(Error::bad(format!("{id} is the id of several tasks")).hint(lines));
            }
        }
    }
    Ok(edits)
}

pub fn apply(bytes: &[u8], mut edits: Vec<Edit>) -> Result<Vec<u8>> {
    edits.sort_by_key(|edit| edit.inside.start);
    let (mut out, mut at) = (Vec::with_capacity(bytes.len() + edits.len()), 0);
    for Edit { line, inside, done } in edits {
        if done && bytes[inside.end..].starts_with(b"](") {
            return Err(Error::bad(format!("line {line}: a tick would turn the box into a link"))
                .hint("put a space after it"));
        }
        out.extend_from_slice(&bytes[at..inside.start]);
        out.push(if done { b'x' } else { b' ' });
        at = inside.end;
    }
    out.extend_from_slice(&bytes[at..]);
    Ok(out)
}
