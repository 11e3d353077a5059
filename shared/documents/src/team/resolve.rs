//! Settling the [conflicts](super::hunk) that git leaves in a list, by [merging](super::merge) the
//! two sides of each. A rebase swaps the sides, which makes no difference.
//!
//! ```text
//! <<<<<<< HEAD
//! - [x] T001 Draw                - [x] T001 Draw
//! - [ ] T002 Zoom                - [ ] T002 Zoom
//! =======              becomes     - _Blocked: no lens_
//! - [ ] T001 Draw
//! - [ ] T002 Zoom
//!   - _Blocked: no lens_
//! >>>>>>> zoom
//! ```

use std::borrow::Cow;
use std::ops::Range;

use base::Result;
use markdown::Lines;

use super::hunk::{self, Version};
use super::merge::Copies;

/// How often merges that cross are followed into the conflicts of their bases.
const MOST_NESTED: usize = 4;

pub struct Resolution {
    pub bytes: Vec<u8>,
    pub settled: usize,
    /// For each hunk that stays, the line of `bytes` on which it opens.
    pub left: Vec<usize>,
}

/// `base` is the whole file that both sides came from. Without it, what the hunks show is used.
pub fn resolve(bytes: &[u8], base: Option<&[u8]>) -> Result<Resolution> {
    let (bytes, settled) = settle(bytes, base, MOST_NESTED)?;
    let opened = Lines::new(&bytes).filter(|line| hunk::opening(line).is_some());
    Ok(Resolution { left: opened.map(|line| line.number).collect(), bytes, settled })
}

/// A committed copy of a list as it would be with its conflicts settled. Git makes such a copy as
/// the base of merges that cross. Where it does not show a base of its own, all counts as added.
pub(super) fn flattened(bytes: &[u8]) -> Result<Cow<'_, [u8]>> {
    flatten(bytes, MOST_NESTED)
}

fn flatten(bytes: &[u8], depth: usize) -> Result<Cow<'_, [u8]>> {
    let mut flat = Cow::Borrowed(bytes);
    for depth in (0..depth).rev() {
        let Some(first) = hunk::read(&flat)?.into_iter().next() else { break };
        flat = settle(&flat, first.base.is_none().then_some(b""), depth)?.0.into();
    }
    Ok(flat)
}

/// The new bytes, and how many hunks are gone from them.
fn settle(bytes: &[u8], base: Option<&[u8]>, depth: usize) -> Result<(Vec<u8>, usize)> {
    let hunks = hunk::read(bytes)?;
    if hunks.is_empty() {
        return Ok((bytes.to_vec(), 0));
    }
    let ours = Version::of(bytes, &hunks, |hunk| hunk.ours.clone());
    let theirs = Version::of(bytes, &hunks, |hunk| hunk.theirs.clone());
    let shown = (base.is_none() && hunks.iter().all(|hunk| hunk.base.is_some()))
        .then(|| Version::of(bytes, &hunks, |hunk| hunk.base.clone().unwrap_or_default()).bytes);
    let base = base.or(shown.as_deref()).map(|base| flatten(base, depth)).transpose()?;
    let copies = Copies::new(&ours.bytes, &theirs.bytes, base.as_deref())?;

    let (mut out, mut copied, mut settled) = (Vec::with_capacity(bytes.len()), 0, 0);
    let mut first = 0;
    while first < hunks.len() {
        let Reach { last, beyond } = Reach::of(first, &copies, &ours, &theirs);
        let span = |side: &Version| side.hunks[first].start..side.hunks[last].end + beyond;
        if let Some(merged) = copies.merge(&span(&ours), &span(&theirs)) {
            out.extend_from_slice(&bytes[copied..hunks[first].whole.start]);
            out.extend(merged);
            copied = hunks[last].whole.end + beyond;
            settled += last + 1 - first;
        }
        first = last + 1;
    }
    out.extend_from_slice(&bytes[copied..]);
    Ok((out, settled))
}

/// How far a conflict really goes. Git leaves out of a hunk the lines that end both sides alike,
/// though each side may have them under a task of its own:
///
/// ```text
/// <<<<<<< HEAD
/// - [ ] T014 Draw
/// =======
/// - [ ] T015 Zoom
/// >>>>>>> zoom
///   - _Requirements: 1.1_      both tasks must keep this
/// ```
struct Reach {
    /// The index of its last hunk.
    last: usize,
    /// How many bytes after that hunk belong to it.
    beyond: usize,
}

impl Reach {
    fn of(first: usize, copies: &Copies, ours: &Version, theirs: &Version) -> Self {
        let (our_rows, their_rows) = (&copies.ours.rows, &copies.theirs.rows);
        // The bytes between a hunk and the next, which are the same on both sides.
        let after = |side: &Version, hunk: usize| -> Range<usize> {
            side.hunks[hunk].end
                ..side.hunks.get(hunk + 1).map_or(side.bytes.len(), |next| next.start)
        };
        let mut reach = Self { last: first, beyond: 0 };
        loop {
            let our_places = copies.ours.places_in(&after(ours, reach.last));
            let their_places = copies.theirs.places_in(&after(theirs, reach.last));
            for (our, their) in
                our_rows[our_places.clone()].iter().zip(&their_rows[their_places.clone()])
            {
                if our.id == their.id {
                    return reach;
                }
                reach.beyond = our.line.end() - ours.hunks[reach.last].end;
            }
            let our_last = our_rows[..our_places.end].last().map(|row| row.part);
            let their_last = their_rows[..their_places.end].last().map(|row| row.part);
            if our_last == their_last || reach.last + 1 == ours.hunks.len() {
                return reach;
            }
            reach = Self { last: reach.last + 1, beyond: 0 };
        }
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
            let resolution = resolve(before.as_bytes(), None).unwrap();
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
                "- [ ] a",
            ),
            ("<<<<<<<<<< a;- [x] a;==========;- [ ] a;>>>>>>>>>> b", "- [x] a"),
            ("Title;=;> quote;<<<<<<<no marker", "Title;=;> quote;<<<<<<<no marker"),
        ] {
            check(before, after, &[]);
        }
    }

    #[test]
    fn fields_and_tasks_are_settled_alike_from_either_side() {
        for (top, ours, base, theirs, end, after) in [
            (
                "",
                "- [x] T1 a",
                "- [ ] T1 a",
                "- [ ] T1 a;  - _Note: n_",
                "",
                "- [x] T1 a;  - _Note: n_",
            ),
            // A block that was lifted stays lifted.
            (
                "- [ ] T1 a;",
                "- [ ] T2 b",
                "  - _Blocked: k_;- [ ] T2 b",
                "  - _Blocked: k_;- [x] T2 b",
                "",
                "- [ ] T1 a;- [x] T2 b",
            ),
            (
                "- [ ] T1 a;",
                "  - _Note: y_",
                "",
                "  - _Note: x_",
                "",
                "- [ ] T1 a;  - _Note: x_;  - _Note: y_",
            ),
            (
                "- [ ] T1 a;",
                "- [ ] T2 b",
                "",
                "  - _Note: x_",
                "",
                "- [ ] T1 a;  - _Note: x_;- [ ] T2 b",
            ),
            (
                "",
                "- [ ] 2.10 b",
                "",
                "- [x] 2.9 a;- [ ] 2.11 c",
                "",
                "- [x] 2.9 a;- [ ] 2.10 b;- [ ] 2.11 c",
            ),
            ("- [ ] a;", "- [ ] b", "", "  - [ ] c", "", "- [ ] a;  - [ ] c;- [ ] b"),
            (
                "- [ ] T1 a;",
                ";## More;;- [ ] T2 b",
                "",
                "- [ ] T3 c",
                "",
                "- [ ] T1 a;- [ ] T3 c;;## More;;- [ ] T2 b",
            ),
            (
                "### T1 a;;",
                "### T2 b;;In b.;",
                "",
                "### T3 c;;In c.;",
                ";## End",
                "### T1 a;;### T2 b;;In b.;;### T3 c;;In c.;;## End",
            ),
            ("", "- [x] T2 b", "", "- [ ] T2 b", "", "- [x] T2 b"),
            ("", "- [x] T1 a", "- [ ] T1 a", "- [ ] T1 a, reworded", "", "- [x] T1 a, reworded"),
            ("", "- [x] T1 a;- [ ] T2 b", "- [ ] T1 a;- [ ] T2 b", "- [ ] T1 a", "", "- [x] T1 a"),
        ] {
            for (ours, theirs) in [(ours, theirs), (theirs, ours)] {
                let base = if base.is_empty() { String::new() } else { format!("{base};") };
                check(&format!("{top}<;{ours};|;{base}=;{theirs};>{end}"), after, &[]);
            }
        }
    }

    #[test]
    fn two_added_tasks_each_keep_the_lines_that_end_both() {
        let before = text("- [ ] T1 a;<;- [ ] T2 b;=;- [ ] T3 c;>;  - both;;End");
        let resolution = resolve(before.as_bytes(), Some(b"- [ ] T1 a\n\nEnd\n")).unwrap();
        let after = text("- [ ] T1 a;- [ ] T2 b;  - both;- [ ] T3 c;  - both;;End");
        assert_eq!(String::from_utf8(resolution.bytes).unwrap(), after);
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
            "<;- [ ] T1 b;|;- [ ] T1 a;=;- [ ] T1 c;>",
            "<;- [ ] T1 a;  - b;|;- [ ] T1 a;=;- [ ] T1 a;  - c;>",
            "<;- [ ] T2 b;|;=;- [ ] T2 c;>",
            "<;- [x] T1 a;|;- [ ] T1 a;=;>",
            "<;- [x] a;|;- [ ] a;=;- [ ] a, reworded;>",
            "<;- [x] T1 a;|;- [ ] T1 a;=;- [ ] T1 new;- [ ] T2 a;>",
            "<;- [x] T1 a;- [ ] T2 b;|;- [ ] T1 a;- [ ] T2 b;=;- [ ] T2 b;- [ ] T1 a;>",
            "<;- [ ] b;|;- [ ] a;=;- [ ] c;>",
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
