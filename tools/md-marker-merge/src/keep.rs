//! What a block holds that is not the caller's to replace: manual regions and other blocks.

use std::collections::{HashMap, HashSet, VecDeque};

use base::Result;

use crate::document::{Document, Pair, refusal};
use crate::flags::REMOVE;
use crate::format::Comment;
use crate::marker::Name;
use crate::outline::Outline;

/// A document with the outline of the block in it.
#[derive(Clone, Copy)]
pub struct Outlined<'a> {
    pub document: Document<'a>,
    pub outline: &'a Outline<'a>,
}

/// Refuses to put `new` in the block of `old` if something of someone else's would go with it.
pub fn check_nothing_is_lost(old: Outlined, new: Outlined) -> Result<()> {
    let kept: HashSet<_> = new.outline.almost_manual.iter().map(|line| line.text).collect();
    if let Some(lost) = old.outline.almost_manual.iter().find(|line| !kept.contains(line.text)) {
        let comment = old.document.format.comment().unwrap_or(Comment::HTML);
        let [begin, end] = ["MANUAL START", "MANUAL END"].map(|words| comment.around(words));
        return Err(refusal(
            lost.number,
            "this is not quite a manual marker, and would be deleted",
        )
        .hint(format!("put {begin} and {end} on lines of their own")));
    }
    // Text that is generated again has the same markers, which saves looking each one up.
    let nested = &old.outline.nested_markers;
    if nested.is_empty() || *nested == new.outline.nested_markers {
        return Ok(());
    }
    let kept: HashSet<_> = new.document.pairing()?.pairs.iter().map(|pair| pair.name).collect();
    let is_lost = |pair: &&Pair| {
        pair.is_certain && would_be_replaced(pair, old.outline) && !kept.contains(&pair.name)
    };
    match old.document.pairing()?.pairs.iter().find(is_lost) {
        Some(Pair { name, begin_line, .. }) => {
            Err(refusal(*begin_line, format!("block {name} is nested here, and would be deleted"))
                .hint(format!("move it out, or {REMOVE} it first")))
        }
        None => Ok(()),
    }
}

/// Whether `pair` lies in the block, and ends outside its manual regions.
fn would_be_replaced(pair: &Pair, outline: &Outline) -> bool {
    let is_in_block = outline.block.is_none_or(|block| {
        block.body().start <= pair.region.start && pair.region.end <= block.body().end
    });
    let end_marker = pair.region.body().end;
    let index = outline.manual.partition_point(|manual| manual.region.end <= end_marker);
    let is_manual = outline.manual.get(index).is_some_and(|m| m.region.start <= end_marker);
    is_in_block && !is_manual
}

/// Writes the new text with the old block's manual regions in it.
///
/// A manual region of the new text is a *slot*: it takes the text of the old region of its name,
/// the first that of the first and so on. Old regions that find no slot follow the text, whole.
pub fn write_with_manual_regions(out: &mut Vec<u8>, old: Outlined, new: Outlined, ending: &[u8]) {
    let mut waiting: HashMap<Name, VecDeque<usize>> = HashMap::new();
    for (index, manual) in old.outline.manual.iter().enumerate() {
        waiting.entry(manual.name).or_default().push_back(index);
    }
    let mut has_slot = vec![false; old.outline.manual.len()];
    let mut written = 0;
    for slot in &new.outline.manual {
        if let Some(index) = waiting.get_mut(&slot.name).and_then(VecDeque::pop_front) {
            out.extend_from_slice(&new.document.bytes[written..slot.region.body().start]);
            out.extend_from_slice(&old.document.bytes[old.outline.manual[index].region.body()]);
            written = slot.region.body().end;
            has_slot[index] = true;
        }
    }
    out.extend_from_slice(&new.document.bytes[written..]);
    for (manual, _) in old.outline.manual.iter().zip(has_slot).filter(|(_, has_slot)| !has_slot) {
        out.extend_from_slice(&old.document.bytes[manual.region.outer()]);
        if !out.ends_with(b"\n") {
            out.extend_from_slice(ending);
        }
    }
}
