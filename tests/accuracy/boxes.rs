//! The tools' reading of a list beside a plain one, which knows only `- [ ]` and `- [x]`.

use serde_json::Value;

use crate::Tally;
use crate::corpus::{Scratch, rows};

/// The number of each line that has such a box outside a fence or a comment, and if it is ticked.
fn plain_boxes(text: &str) -> Vec<(usize, bool)> {
    let (mut boxes, mut in_fence, mut in_comment) = (vec![], false, false);
    for (line, number) in text.lines().map(str::trim_start).zip(1..) {
        in_fence ^= line.starts_with("```");
        in_comment = (in_comment || line.starts_with("<!--")) && !line.contains("-->");
        match line.as_bytes() {
            _ if in_fence || in_comment => {}
            [b'-' | b'*', b' ', b'[', mark @ (b' ' | b'x' | b'X'), b']', b' ', ..] => {
                boxes.push((number, *mark != b' '))
            }
            _ => {}
        }
    }
    boxes
}

pub fn compare(text: &str, record: &Value, scratch: &Scratch, tally: &mut Tally) {
    let (boxes, items) = (plain_boxes(text), rows(&record["ITEMS"]));
    let item_at = |line: usize| items.iter().find(|item| item["LINE"] == line);
    for &(line, is_ticked) in &boxes {
        tally.add(
            "Boxes read as tasks, in the same state",
            item_at(line).is_some_and(|item| item["DONE"] == is_ticked),
        );
    }
    let is_required = |line| item_at(line).is_none_or(|item| item["OPTIONAL"] != true);
    if boxes.iter().any(|&(line, is_ticked)| !is_ticked && is_required(line)) {
        let fails = !scratch.tasks(&["--require-done"])["FAILED_CHECK"].is_null();
        tally.add("Lists with an open box that fail the gate", fails);
    }
}

/// The list as it was before any work.
pub fn unticked(text: &str) -> String {
    ["[x]", "[X]"].iter().fold(text.to_owned(), |text, old| text.replace(old, "[ ]"))
}
