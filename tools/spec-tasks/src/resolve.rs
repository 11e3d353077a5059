//! Settling the conflicts that ticks cause in git: a pure function of bytes.
//!
//! ```text
//! hunk = "<<<<<<<" label, our lines, ["|||||||" label, base lines], "=======", their lines, ">>>>>>>" label
//! ```
//!
//! A marker is seven or more of its sign, and all those of a hunk are of one length. The base is
//! shown in the styles `diff3` and `zdiff3`. A hunk is settled if its two sides are the same lines
//! but for what their boxes hold. For each box the side that changed it wins; where both did, or
//! the base is not shown, a tick wins.
//!
//! ```text
//! <<<<<<< HEAD
//! - [x] T001 Draw
//! - [ ] T002 Zoom                - [x] T001 Draw
//! =======              becomes   - [x] T002 Zoom
//! - [ ] T001 Draw
//! - [x] T002 Zoom
//! >>>>>>> zoom
//! ```
//!
//! A rebase swaps the sides, which makes no difference to these rules.

use std::collections::HashMap;
use std::ops::Range;

use base::{Error, Result};
use documents::tasks::Checkbox;
use markdown::{ConflictMarker, Line, Lines, MarkerKind};

/// The most lines that one hunk may have, and the most hunks that may stay.
const MAX_LINES: usize = 1_000_000;

pub struct Resolution {
    pub bytes: Vec<u8>,
    pub settled: usize,
    /// For each hunk that stays, the line of `bytes` on which it opens.
    pub left: Vec<usize>,
}

pub fn resolve(bytes: &[u8]) -> Result<Resolution> {
    let mut out = Resolution { bytes: Vec::with_capacity(bytes.len()), settled: 0, left: vec![] };
    let (mut copied, mut lines_dropped) = (0, 0);
    let mut lines = Lines::new(bytes);
    while let Some(line) = lines.next() {
        let Some(ConflictMarker { kind: MarkerKind::Open, length }) = ConflictMarker::of(line.text)
        else {
            continue;
        };
        let hunk = Hunk::read(&mut lines, length);
        let longest = hunk.as_ref().map_or(0, |hunk| hunk.close.number - line.number);
        if longest.max(out.left.len()) > MAX_LINES {
            let limit = format!("the conflicts pass the limit of {MAX_LINES} lines");
            return Err(Error::bad(format!("line {}: {limit}", line.number)));
        }
        match hunk.as_ref().and_then(|hunk| Some((hunk, hunk.settle()?))) {
            Some((hunk, settled)) => {
                out.bytes.extend_from_slice(&bytes[copied..line.start]);
                out.bytes.extend(settled);
                out.settled += 1;
                copied = hunk.close.end();
                lines_dropped += hunk.close.number + 1 - line.number - hunk.ours.count;
            }
            None => out.left.push(line.number - lines_dropped),
        }
    }
    out.bytes.extend_from_slice(&bytes[copied..]);
    Ok(out)
}

/// The lines between two markers.
struct Side<'a> {
    start: Lines<'a>,
    count: usize,
}

impl<'a> Side<'a> {
    /// Takes the lines up to the next marker of this length, and that marker. One that opens
    /// another hunk is not taken.
    fn read(lines: &mut Lines<'a>, length: usize) -> Option<(Self, MarkerKind, Line<'a>)> {
        let mut side = Self { start: lines.clone(), count: 0 };
        loop {
            let before = lines.clone();
            let line = lines.next()?;
            match ConflictMarker::of(line.text).filter(|marker| marker.length == length) {
                Some(ConflictMarker { kind: MarkerKind::Open, .. }) => {
                    *lines = before;
                    return None;
                }
                Some(marker) => return Some((side, marker.kind, line)),
                None => side.count += 1,
            }
        }
    }

    fn lines(&self) -> impl Iterator<Item = Line<'a>> {
        self.start.clone().take(self.count)
    }
}

struct Hunk<'a> {
    ours: Side<'a>,
    base: Option<Side<'a>>,
    theirs: Side<'a>,
    close: Line<'a>,
}

impl<'a> Hunk<'a> {
    /// Reads on from an opening marker; `None` if the other markers do not follow in order.
    fn read(lines: &mut Lines<'a>, length: usize) -> Option<Self> {
        let (ours, after_ours, _) = Side::read(lines, length)?;
        let (base, after_base) = match after_ours {
            MarkerKind::Base => {
                Side::read(lines, length).map(|(base, kind, _)| (Some(base), kind))?
            }
            kind => (None, kind),
        };
        if after_base != MarkerKind::Divider {
            return None;
        }
        let (theirs, after_theirs, close) = Side::read(lines, length)?;
        (after_theirs == MarkerKind::Close).then_some(Self { ours, base, theirs, close })
    }

    /// The lines that replace this hunk, if its sides differ only in boxes.
    fn settle(&self) -> Option<Vec<u8>> {
        if self.ours.count != self.theirs.count {
            return None;
        }
        let mut base = Base::new(self);
        let mut settled = vec![];
        for (ours, theirs) in self.ours.lines().zip(self.theirs.lines()) {
            let words = without_boxes(ours.text);
            if words != without_boxes(theirs.text) {
                return None;
            }
            let mut base_boxes = base.next_line(&words).into_iter().flat_map(boxes);
            let mut copied = 0;
            for (our_box, their_box) in boxes(ours.text).zip(boxes(theirs.text)) {
                settled.extend_from_slice(&ours.text[copied..our_box.inside.start]);
                settled.extend_from_slice(winner(&our_box, &their_box, base_boxes.next()));
                copied = our_box.inside.end;
            }
            settled.extend_from_slice(&ours.text[copied..]);
            settled.extend_from_slice(ours.ending);
        }
        Some(settled)
    }
}

/// The lines of a hunk's base, found by their words: in `zdiff3` the base keeps lines that both
/// sides have had moved out of the hunk, so places do not match.
#[derive(Default)]
struct Base<'a> {
    by_words: HashMap<Vec<u8>, SameWords<'a>>,
}

#[derive(Default)]
struct SameWords<'a> {
    in_base: Vec<&'a [u8]>,
    count_in_ours: usize,
    taken: usize,
}

impl<'a> Base<'a> {
    fn new(hunk: &Hunk<'a>) -> Self {
        let mut base = Self::default();
        let Some(side) = &hunk.base else { return base };
        for line in side.lines().filter(|line| boxes(line.text).next().is_some()) {
            base.by_words.entry(without_boxes(line.text)).or_default().in_base.push(line.text);
        }
        for line in hunk.ours.lines() {
            if let Some(same) = base.by_words.get_mut(&without_boxes(line.text)) {
                same.count_in_ours += 1;
            }
        }
        base
    }

    /// What the next line with these words was. Repeated lines are paired in order, and only if
    /// there are as many as before.
    fn next_line(&mut self, words: &[u8]) -> Option<&'a [u8]> {
        let same = self.by_words.get_mut(words)?;
        same.taken += 1;
        (same.in_base.len() == same.count_in_ours).then(|| same.in_base[same.taken - 1])
    }
}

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
fn without_boxes(line: &[u8]) -> Vec<u8> {
    let (mut words, mut copied) = (Vec::with_capacity(line.len()), 0);
    for found in boxes(line) {
        words.extend_from_slice(&line[copied..found.inside.start]);
        words.push(b'\n');
        copied = found.inside.end;
    }
    words.extend_from_slice(&line[copied..]);
    words
}

fn winner<'a>(ours: &BoxInLine<'a>, theirs: &BoxInLine<'a>, base: Option<BoxInLine>) -> &'a [u8] {
    // A tick says more than a mark such as `[-]`, and that says more than a blank.
    let progress = |side: &BoxInLine| (side.done, !side.content.trim_ascii().is_empty());
    match base {
        Some(base) if base.content == ours.content => theirs.content,
        Some(base) if base.content == theirs.content => ours.content,
        _ if progress(theirs) > progress(ours) => theirs.content,
        _ => ours.content,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Writes `<`, `|`, `=` and `>` out as markers, and `;` as the end of a line.
    fn text(short: &str) -> String {
        let line = |line| match line {
            "<" => "<<<<<<< HEAD\n".to_owned(),
            "|" => "||||||| base\n".to_owned(),
            "=" => "=======\n".to_owned(),
            ">" => ">>>>>>> 1a2b3c4 (Tick a)\n".to_owned(),
            _ => format!("{line}\n"),
        };
        short.split(';').map(line).collect()
    }

    #[track_caller]
    fn check(before: &str, after: &str, left: &[usize]) {
        for ending in ["\n", "\r\n"] {
            let [before, after] = [before, after].map(|short| text(short).replace('\n', ending));
            let resolution = resolve(before.as_bytes()).unwrap();
            assert_eq!(String::from_utf8(resolution.bytes).unwrap(), after);
            assert_eq!(resolution.left, left, "{before}");
        }
    }

    #[test]
    fn boxes_are_settled() {
        for (before, after) in [
            ("top;<;- [x] a;- [ ] b;=;- [ ] a;- [X] b;>;end", "top;- [x] a;- [X] b;end"),
            ("<;- [x] a;  note;- [ ] b;=;- [ ] a;  note;- [x] b;>", "- [x] a;  note;- [x] b"),
            ("<;- [ ] a;- [-] b;=;- [-] a;- [✓] b;>", "- [-] a;- [✓] b"),
            ("<;| T1 | [x] | [ ] |;=;| T1 | [ ] | [x] |;>", "| T1 | [x] | [x] |"),
            // The base shows that a was unticked on purpose.
            ("<;- [ ] a;- [ ] b;|;- [x] a;- [ ] b;=;- [x] a;- [x] b;>", "- [ ] a;- [x] b"),
            ("<;- [x] a;- [x] b;|;- [x] a;- [ ] b;=;- [ ] a;- [ ] b;>", "- [ ] a;- [x] b"),
            ("<;- [-] a;|;- [ ] a;=;- [x] a;>", "- [x] a"),
            // zdiff3 has moved a out of both sides.
            ("- [x] a;<;- [ ] b;|;- [ ] a;- [x] b;=;- [x] b;>", "- [x] a;- [ ] b"),
            ("<;- [ ] t;- [ ] t;|;- [x] t;- [ ] t;=;- [x] t;- [x] t;>", "- [ ] t;- [x] t"),
            ("<;- [ ] t;|;- [x] t;- [ ] t;=;- [x] t;>", "- [x] t"),
            // After merges that cross, the base holds a conflict of its own.
            (
                "<;- [x] a;|;<<<<<<<<< 1;- [x] a;=========;- [ ] a;>>>>>>>>> 2;=;- [ ] a;>",
                "- [x] a",
            ),
            ("<<<<<<<<<< a;- [x] a;==========;- [ ] a;>>>>>>>>>> b", "- [x] a"),
            ("Title;=;> quote;<<<<<<<no marker", "Title;=;> quote;<<<<<<<no marker"),
        ] {
            check(before, after, &[]);
        }
    }

    #[test]
    fn other_hunks_stay() {
        for hunk in [
            "<;- [x] a;=;- [ ] a, reworded;>",
            "<;- [x] a;=;- [ ] a;- [ ] new;>",
            "<;- [ ] T1 [P] a;=;- [ ] T1 [ ] a;>",
            "<;- [ ] Read `a[x]`;=;- [ ] Read `a[ ]`;>",
            "<;- [x] a;=;- [ ] a",
            "<;- [x] a;>",
            "<;- [x] a;=;- [ ] a;=;>",
        ] {
            check(hunk, hunk, &[1]);
        }
    }

    #[test]
    fn a_hunk_that_stays_is_named_by_its_new_line() {
        check("<;- [x] a;=;- [ ] a;>;<;b;=;c;>", "- [x] a;<;b;=;c;>", &[2]);
        check("<;stray;<;- [x] a;=;- [ ] a;>", "<;stray;- [x] a", &[1]);
    }
}
