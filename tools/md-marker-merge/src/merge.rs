//! The rewrite itself: a pure function from the old bytes and the new text to the new bytes.

use std::borrow::Cow;
use std::collections::{HashMap, HashSet};
use std::hash::Hasher;
use std::ops::Range;

use bstr::ByteSlice;
use shared::{Result, input};

use crate::marker::{Block, Name};
use crate::outline::{Document, Outline, Region, open_fence_refusal, refusal};

#[derive(Clone, Copy, PartialEq)]
pub enum Action {
    Created,
    Appended,
    Updated,
    Removed,
    Unchanged,
}

impl Action {
    pub fn name(self) -> &'static str {
        match self {
            Self::Created => "created",
            Self::Appended => "appended",
            Self::Updated => "updated",
            Self::Removed => "removed",
            Self::Unchanged => "unchanged",
        }
    }
}

/// Puts `text`, whole lines that end in LF, in `block` of `old`.
///
/// A second run changes nothing. The text has none of the block's markers, and leaves no fence or
/// manual region open. But where the end of a fence is a guess, it depends on the fences before
/// and after it, and a marker of the caller's own may open a fence or prolong a quoted one. Then
/// the result is put to the test.
pub fn merge(old: Document, block: &Block, text: &[u8]) -> Result<(Action, Vec<u8>)> {
    let (action, bytes, loose_fence) = merge_once(old, block, text)?;
    let result = Document { bytes: &bytes, ..old };
    if (loose_fence || matches!(block, Block::Custom { .. }))
        && let Some(fence) = result.likeliest_stray_fence()
        && !matches!(merge_once(result, block, text), Ok((Action::Unchanged, ..)))
    {
        let why = "the code fences from here on would pair up differently in a second run";
        return Err(refusal(fence, why.into())
            .at("in the result")
            .hint("close each one, and put a longer fence around an example of one"));
    }
    Ok((action, bytes))
}

fn merge_once(old: Document, block: &Block, text: &[u8]) -> Result<(Action, Vec<u8>, bool)> {
    let outline = find(old, block)?;
    let (bytes, start) = (old.bytes, input::bom_len(old.bytes));
    let body = match (block, outline.block, outline.open_fence) {
        (Block::Whole, _, Some(fence)) if !outline.manual.is_empty() => {
            return Err(open_fence_refusal(fence));
        }
        (Block::Whole, ..) => start..bytes.len(),
        (_, Some(region), _) => region.body(),
        (_, None, Some(fence)) => return Err(open_fence_refusal(fence)),
        (_, None, None) => bytes.len()..bytes.len(),
    };
    let eol = line_ending(bytes, outline.block.map_or(0, |region| region.outer().start));
    let text: Cow<[u8]> = if eol == b"\n" { text.into() } else { text.replace("\n", eol).into() };
    let new = Document { bytes: &text, ..old };
    let inner = new.outline_as_new_text(block).map_err(|e| e.at("in the new text"))?;
    keep_near_misses(bytes, &outline, &text, &inner)?;
    // Text that is generated again has the same markers, which saves looking each one up.
    let digest = |outline: &Outline| outline.nested.as_ref().map(Hasher::finish);
    if digest(&outline) != digest(&inner) {
        keep_nested(old, &outline, body.clone(), new)?;
    }

    let mut out = Vec::with_capacity(bytes.len() + text.len() + 256);
    out.extend_from_slice(&bytes[..body.start]);
    let is_open_ended = start < bytes.len() && !bytes.ends_with(b"\n");
    let appending = outline.block.is_none() && !matches!(block, Block::Whole);
    let [begin, end] = block.lines();
    if appending {
        set_apart(&mut out, start, eol);
        out.extend([begin.as_bytes(), eol].concat());
    }
    fill(&mut out, bytes, &outline.manual, &text, &inner.manual, eol);
    if appending {
        out.extend([end.as_bytes(), eol].concat());
    }
    out.extend_from_slice(&bytes[body.end..]);
    if is_open_ended && outline.block.is_none() {
        keep_open_ended(&mut out, start);
    }
    let changed = if appending { Action::Appended } else { Action::Updated };
    let action = if out == bytes { Action::Unchanged } else { changed };
    Ok((action, out, outline.loose_fence || inner.loose_fence))
}

/// Deletes `block` but for its manual regions.
pub fn remove(old: Document, block: &Block) -> Result<(Action, Vec<u8>)> {
    let outline = find(old, block)?;
    let Some(region) = outline.block else { return Ok((Action::Unchanged, old.bytes.to_vec())) };
    keep_near_misses(old.bytes, &outline, b"", &Outline::default())?;
    keep_nested(old, &outline, region.body(), Document { bytes: b"", ..old })?;
    let mut out = old.bytes[..region.outer().start].to_vec();
    outline.manual.iter().for_each(|kept| out.extend_from_slice(&old.bytes[kept.outer()]));
    out.extend_from_slice(&old.bytes[region.outer().end..]);
    Ok((Action::Removed, out))
}

/// The outline, unless the block may only seem to be missing.
pub fn find(document: Document, block: &Block) -> Result<Outline> {
    let outline = document.outline(block)?;
    match outline.hiding_fence {
        Some(fence) if outline.block.is_none() => Err(open_fence_refusal(fence)),
        _ => Ok(outline),
    }
}

/// Refuses to delete a line that its writer took for a manual marker, and so the text behind it.
fn keep_near_misses(old: &[u8], outline: &Outline, new: &[u8], inner: &Outline) -> Result<()> {
    let kept: HashSet<_> = inner.near_misses.iter().map(|(_, at)| &new[at.clone()]).collect();
    let lost = outline.near_misses.iter().find(|(_, at)| !kept.contains(&old[at.clone()]));
    lost.map_or(Ok(()), |(line, _)| {
        Err(refusal(*line, "this is not quite a manual marker, and would be deleted".into())
            .hint("put <!-- MANUAL START --> and <!-- MANUAL END --> on lines of their own"))
    })
}

/// Refuses to delete another block that lies in `body`, outside its manual regions.
fn keep_nested(old: Document, outline: &Outline, body: Range<usize>, new: Document) -> Result<()> {
    if outline.nested.is_none() {
        return Ok(());
    }
    let mut kept = HashSet::new();
    new.pairs(0..new.bytes.len(), |name, _, _| _ = kept.insert(name));
    let mut lost = None;
    old.pairs(body, |name, begin, end| {
        let region = outline.manual.partition_point(|region| region.outer().end <= end.start);
        let is_manual =
            outline.manual.get(region).is_some_and(|region| region.outer().contains(&end.start));
        if !is_manual && !kept.contains(&name) {
            lost.get_or_insert((begin, name));
        }
    });
    lost.map_or(Ok(()), |(line, name)| {
        Err(refusal(line, format!("block {name} is nested here, and would be deleted"))
            .hint("move it out, or --remove it first"))
    })
}

/// Writes `text`, each of its `slots` holding the manual region of that name, and then the
/// regions that found no slot.
fn fill(
    out: &mut Vec<u8>,
    old: &[u8],
    manual: &[Region],
    text: &[u8],
    slots: &[Region],
    eol: &[u8],
) {
    let mut free: HashMap<Name, Vec<usize>> = HashMap::new();
    if !manual.is_empty() {
        slots
            .iter()
            .enumerate()
            .rev()
            .for_each(|(i, slot)| free.entry(slot.name(text)).or_default().push(i));
    }
    let (mut placed, mut homeless) = (vec![], vec![]);
    for region in manual {
        match free.get_mut(&region.name(old)).and_then(Vec::pop) {
            Some(slot) => placed.push((slot, region)),
            None => homeless.push(region),
        }
    }
    placed.sort_unstable_by_key(|(slot, _)| *slot);
    let mut at = 0;
    for (slot, region) in placed {
        out.extend_from_slice(&text[at..slots[slot].body().start]);
        out.extend_from_slice(&old[region.body()]);
        at = slots[slot].body().end;
    }
    out.extend_from_slice(&text[at..]);
    for region in homeless {
        out.extend_from_slice(&old[region.outer()]);
        if !out.ends_with(b"\n") {
            out.extend_from_slice(eol);
        }
    }
}

/// The ending of the line at `from`, which new lines take.
fn line_ending(bytes: &[u8], from: usize) -> &'static [u8] {
    match bytes[from..].find_byte(b'\n') {
        Some(at) if bytes[..from + at].ends_with(b"\r") => b"\r\n",
        _ => b"\n",
    }
}

/// Ends the text that begins at `start` with a blank line, if there is any text.
fn set_apart(out: &mut Vec<u8>, start: usize, eol: &[u8]) {
    let Some(last) = out[start..].lines_with_terminator().next_back() else { return };
    let missing = usize::from(!last.ends_with(b"\n")) + usize::from(!input::is_blank(last));
    out.extend(eol.repeat(missing));
}

/// Takes the ending off the last line, unless that would take a blank line with it.
fn keep_open_ended(out: &mut Vec<u8>, start: usize) {
    let last = out[start..].lines_with_terminator().next_back().unwrap_or_default();
    let text = last.lines().next().unwrap_or_default();
    if !text.is_empty() {
        out.truncate(out.len() - (last.len() - text.len()));
    }
}

/// What `merge` takes: `text` with LF endings and a final one, inside a fence if `language` is given.
pub fn prepare(mut text: Vec<u8>, language: Option<&str>) -> Vec<u8> {
    text.drain(..text.len() - text.trim_start_with(|c| c == '\u{feff}').len());
    if text.find_byte(b'\r').is_some() {
        // Every CR at a line's end goes, or the next run would take one for the file's own ending.
        let mut plain = Vec::with_capacity(text.len() + 1);
        for line in text.lines() {
            plain.extend_from_slice(line.trim_end_with(|c| c == '\r'));
            plain.push(b'\n');
        }
        text = plain;
    } else if !text.is_empty() && !text.ends_with(b"\n") {
        text.push(b'\n');
    }
    if let Some(language) = language {
        let fence = shared::markdown::fence_for(&text);
        text = [format!("{fence}{language}\n").as_bytes(), &text, fence.as_bytes(), b"\n"].concat();
    }
    text
}
