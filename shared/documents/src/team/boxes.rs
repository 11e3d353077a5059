//! The boxes in one line, as two sides of a merge have them.

use std::ops::Range;

use crate::tasks::Checkbox;

struct BoxInLine<'a> {
    /// Where `content` lies in the line.
    inside: Range<usize>,
    content: &'a [u8],
    done: bool,
}

fn boxes(line: &[u8]) -> impl Iterator<Item = BoxInLine<'_>> {
    let mut from = 0;
    std::iter::from_fn(move || {
        let (at, found) = Checkbox::within(&line[from..])?;
        let inside = from + at + 1..from + at + 1 + found.inside.len();
        from = inside.end;
        Some(BoxInLine { content: found.inside, inside, done: found.done })
    })
}

/// `line` with a line feed, which no line holds, in place of the content of each box.
pub fn without_boxes(line: &[u8]) -> Vec<u8> {
    with_contents(line, std::iter::repeat(&b"\n"[..]))
}

fn with_contents<'a>(line: &[u8], contents: impl Iterator<Item = &'a [u8]>) -> Vec<u8> {
    let (mut filled, mut copied) = (Vec::with_capacity(line.len()), 0);
    for (found, content) in boxes(line).zip(contents) {
        filled.extend_from_slice(&line[copied..found.inside.start]);
        filled.extend_from_slice(content);
        copied = found.inside.end;
    }
    filled.extend_from_slice(&line[copied..]);
    filled
}

/// The line `worded`, with each box as the side that changed it has it. Where both did, or there is
/// no base, a tick wins. `None` unless the two have as many boxes.
pub fn merged(worded: &[u8], other: &[u8], base: Option<&[u8]>) -> Option<Vec<u8>> {
    let count = boxes(worded).count();
    let mut base = base.filter(|base| boxes(base).count() == count).into_iter().flat_map(boxes);
    let pairs = boxes(worded).zip(boxes(other));
    let winners = pairs.map(|(one, other)| winner(&one, &other, base.next()));
    (boxes(other).count() == count).then(|| with_contents(worded, winners))
}

fn winner<'a>(one: &BoxInLine<'a>, other: &BoxInLine<'a>, base: Option<BoxInLine>) -> &'a [u8] {
    // A tick says more than a mark such as `[-]`, and that says more than a blank.
    let progress = |side: &BoxInLine| (side.done, !side.content.trim_ascii().is_empty());
    match base {
        Some(base) if base.content == one.content => other.content,
        Some(base) if base.content == other.content => one.content,
        _ if progress(other) > progress(one) => other.content,
        _ => one.content,
    }
}
