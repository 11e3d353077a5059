//! The conflicts that git leaves in a file.
//!
//! ```text
//! hunk = "<<<<<<<" label, our lines, ["|||||||" label, base lines], "=======", their lines, ">>>>>>>" label
//! ```
//!
//! A marker is seven or more of its sign, and all those of a hunk are of one length. The base is
//! shown in the styles `diff3` and `zdiff3`.

use std::ops::Range;

use base::{Error, Result};
use markdown::{ConflictMarker, Line, Lines, MarkerKind};

/// The most lines that one hunk may have, and the most hunks.
const MAX_LINES: usize = 1_000_000;

/// Each range is of the bytes of the file.
pub struct Hunk {
    pub whole: Range<usize>,
    pub ours: Range<usize>,
    pub base: Option<Range<usize>>,
    pub theirs: Range<usize>,
}

/// The length of the marker, if `line` opens a hunk.
pub fn opening(line: &Line) -> Option<usize> {
    let marker = ConflictMarker::of(line.text)?;
    (marker.kind == MarkerKind::Open).then_some(marker.length)
}

/// The hunks whose markers are all there, and in order.
pub fn read(bytes: &[u8]) -> Result<Vec<Hunk>> {
    let (mut hunks, mut opened) = (vec![], 0);
    let mut lines = Lines::new(bytes);
    while let Some(open) = lines.next() {
        let Some(length) = opening(&open) else { continue };
        opened += 1;
        let found = Hunk::read(open, &mut lines, length);
        let longest = found.as_ref().map_or(0, |(_, close)| close.number - open.number);
        if longest.max(opened) > MAX_LINES {
            let limit = format!("the conflicts pass the limit of {MAX_LINES} lines");
            return Err(Error::bad(format!("line {}: {limit}", open.number)));
        }
        hunks.extend(found.map(|(hunk, _)| hunk));
    }
    Ok(hunks)
}

impl Hunk {
    /// Reads on from an opening marker, and also gives the closing one.
    fn read<'a>(open: Line, lines: &mut Lines<'a>, length: usize) -> Option<(Self, Line<'a>)> {
        let (kind, after_ours) = next_marker(lines, length)?;
        let has_base = kind == MarkerKind::Base;
        let (kind, divider) =
            if has_base { next_marker(lines, length)? } else { (kind, after_ours) };
        if kind != MarkerKind::Divider {
            return None;
        }
        let (kind, close) = next_marker(lines, length)?;
        let hunk = Self {
            whole: open.start..close.end(),
            ours: open.end()..after_ours.start,
            base: has_base.then(|| after_ours.end()..divider.start),
            theirs: divider.end()..close.start,
        };
        (kind == MarkerKind::Close).then_some((hunk, close))
    }
}

/// Takes the lines up to the next marker of this length, and that marker. One that opens another
/// hunk is not taken.
fn next_marker<'a>(lines: &mut Lines<'a>, length: usize) -> Option<(MarkerKind, Line<'a>)> {
    loop {
        let before = lines.clone();
        let line = lines.next()?;
        match ConflictMarker::of(line.text).filter(|marker| marker.length == length) {
            Some(ConflictMarker { kind: MarkerKind::Open, .. }) => {
                *lines = before;
                return None;
            }
            Some(marker) => return Some((marker.kind, line)),
            None => {}
        }
    }
}

/// The file as one side has it.
pub struct Version {
    pub bytes: Vec<u8>,
    /// For each hunk, where that side's lines are in `bytes`.
    pub hunks: Vec<Range<usize>>,
}

impl Version {
    /// `file` with `side` in place of each hunk.
    pub fn of(file: &[u8], hunks: &[Hunk], side: impl Fn(&Hunk) -> Range<usize>) -> Self {
        let (mut version, mut copied) = (Self { bytes: vec![], hunks: vec![] }, 0);
        for hunk in hunks {
            version.bytes.extend_from_slice(&file[copied..hunk.whole.start]);
            let start = version.bytes.len();
            version.bytes.extend_from_slice(&file[side(hunk)]);
            version.hunks.push(start..version.bytes.len());
            copied = hunk.whole.end;
        }
        version.bytes.extend_from_slice(&file[copied..]);
        version
    }
}
