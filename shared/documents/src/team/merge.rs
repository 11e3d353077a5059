//! Merging two copies of a list, [row](super::outline) by row, with the copy that both came from.
//!
//! ```text
//! what differs            is merged
//! a box                   as the side that changed it has it; else a tick wins
//! a field                 kept if a side added it, and dropped if a side removed it
//! the words of a part     as the side that changed them has them; if both did, not at all
//! a task on one side      kept if it was added; dropped if it was removed and not touched
//! ```
//!
//! With no base, only boxes are merged. What both sides added in one place is put in the order of
//! its ids, so that the result is the same whichever side does the merging.

use std::cmp::Reverse;
use std::ops::Range;

use base::{Result, encoding};

use super::boxes::{self, without_boxes};
use super::outline::{Id, Outline, Part, Row};

pub struct Copies<'a> {
    pub ours: Outline<'a>,
    pub theirs: Outline<'a>,
    pub base: Option<Outline<'a>>,
}

/// The bytes of one copy that are to be merged.
#[derive(Clone, Copy)]
struct Side<'c, 'a> {
    copy: &'c Outline<'a>,
    bytes: &'c Range<usize>,
}

/// A row that is kept, by its place in its side's copy.
#[derive(Clone, Copy)]
struct Kept<'c, 'a> {
    side: Side<'c, 'a>,
    place: usize,
}

impl<'c, 'a> Kept<'c, 'a> {
    fn row(self) -> &'c Row<'a> {
        &self.side.copy.rows[self.place]
    }

    /// Which of two added rows goes first after a row of `part`.
    fn order(self, part: Option<Id>) -> impl Ord + use<> {
        let row = self.row();
        let starts_part = part != Some(row.part);
        // 2.9 goes before 2.10.
        let words = without_boxes(row.line.text);
        let number = words.iter().skip_while(|byte| !byte.is_ascii_digit());
        let digits = number.take_while(|byte| byte.is_ascii_digit() || **byte == b'.').count();
        (starts_part, row.is_field, Reverse(row.depth), digits, words)
    }
}

impl<'a> Side<'_, 'a> {
    /// The blank lines between the row at `place` and the one before it, or the end.
    fn blanks_before(self, place: usize) -> Range<usize> {
        let Outline { rows, bytes, .. } = self.copy;
        let start = place.checked_sub(1).map_or(0, |before| rows[before].line.end());
        start..rows.get(place).map_or(bytes.len(), |row| row.line.start)
    }

    /// What it has of those blank lines.
    fn own(self, blanks: Range<usize>) -> &'a [u8] {
        let own = blanks.start.max(self.bytes.start)..blanks.end.min(self.bytes.end);
        self.copy.bytes.get(own).unwrap_or_default()
    }

    fn leading_blanks(self) -> &'a [u8] {
        self.own(self.blanks_before(self.copy.places_in(self.bytes).start))
    }

    fn trailing_blanks(self) -> &'a [u8] {
        self.own(self.blanks_before(self.copy.places_in(self.bytes).end))
    }
}

/// The merged bytes so far.
struct Output<'c, 'a> {
    bytes: Vec<u8>,
    /// The part of the last row.
    part: Option<Id>,
    /// The side that the last row came from.
    last: Option<Side<'c, 'a>>,
}

impl<'c, 'a> Output<'c, 'a> {
    fn push(&mut self, kept: Kept<'c, 'a>, text: &[u8]) {
        let Kept { side, place } = kept;
        if self.last.is_none() {
            self.bytes.extend_from_slice(side.leading_blanks());
        } else {
            if !self.bytes.ends_with(b"\n") {
                self.bytes.extend_from_slice(side.copy.rows[0].line.ending);
            }
            if !self.bytes.ends_with(b"\n") {
                self.bytes.push(b'\n');
            }
            self.bytes.extend(encoding::without_bom(&side.copy.bytes[side.blanks_before(place)]));
        }
        self.bytes.extend_from_slice(text);
        self.bytes.extend_from_slice(kept.row().line.ending);
        (self.part, self.last) = (Some(kept.row().part), Some(side));
    }

    /// Adds what each side has between two rows that both have.
    fn interleave<'k>(&mut self, mut ours: &'k [Kept<'c, 'a>], mut theirs: &'k [Kept<'c, 'a>]) {
        loop {
            let from = match (ours, theirs) {
                ([our, ..], [their, ..]) if their.order(self.part) < our.order(self.part) => {
                    &mut theirs
                }
                ([_, ..], _) => &mut ours,
                ([], _) => &mut theirs,
            };
            let Some(&kept) = from.split_off_first() else { return };
            self.push(kept, kept.row().line.text);
        }
    }
}

impl<'a> Copies<'a> {
    pub fn new(ours: &'a [u8], theirs: &'a [u8], base: Option<&'a [u8]>) -> Result<Self> {
        let base = base.map(Outline::new).transpose()?;
        Ok(Self { ours: Outline::new(ours)?, theirs: Outline::new(theirs)?, base })
    }

    /// The whole of both copies as one; `None` if they conflict.
    pub fn merge_all(&self) -> Option<Vec<u8>> {
        self.merge(&(0..self.ours.bytes.len()), &(0..self.theirs.bytes.len()))
    }

    /// What these bytes of our copy and those of theirs come to; `None` if they conflict.
    pub fn merge(&self, ours: &Range<usize>, theirs: &Range<usize>) -> Option<Vec<u8>> {
        let (mut our_places, mut their_places) =
            (self.ours.places_in(ours), self.theirs.places_in(theirs));
        let (ours, theirs) =
            (Side { copy: &self.ours, bytes: ours }, Side { copy: &self.theirs, bytes: theirs });
        let before = our_places.start.checked_sub(1).map(|place| self.ours.rows[place].part);
        let mut output = Output { bytes: vec![], part: before, last: None };
        loop {
            let above = our_places.start.checked_sub(1).map(|place| self.ours.rows[place].id);
            let our_own = self.own_rows(ours, &mut our_places, theirs.copy)?;
            let their_own = self.own_rows(theirs, &mut their_places, ours.copy)?;
            let adds_words = our_own.iter().chain(&their_own).any(|kept| !kept.row().is_field);
            if adds_words && self.have_both_replaced(above) {
                return None;
            }
            let is_after_theirs = !their_own.is_empty();
            output.interleave(&our_own, &their_own);
            let (our, their) = match (our_places.next(), their_places.next()) {
                (None, None) => break,
                (our, their) => {
                    (Kept { side: ours, place: our? }, Kept { side: theirs, place: their? })
                }
            };
            let text = self.shared_row(our.row(), their.row())?;
            output.push(if is_after_theirs { their } else { our }, &text);
        }
        output.bytes.extend(output.last.unwrap_or(ours).trailing_blanks());
        Some(output.bytes)
    }

    /// Takes from `places` the rows that the `other` copy lacks, and gives those that are kept.
    fn own_rows<'c>(
        &self,
        side: Side<'c, 'a>,
        places: &mut Range<usize>,
        other: &Outline,
    ) -> Option<Vec<Kept<'c, 'a>>> {
        let mut kept = vec![];
        for place in places.clone() {
            let row = &side.copy.rows[place];
            if other.place(row.id).is_some() {
                break;
            }
            places.start += 1;
            if self.is_kept(row, side.copy, other)? {
                kept.push(Kept { side, place });
            }
        }
        Some(kept)
    }

    /// Whether a row of the copy `own`, which the `other` lacks, is kept.
    fn is_kept(&self, row: &Row, own: &Outline, other: &Outline) -> Option<bool> {
        let base = self.base.as_ref().filter(|_| !self.has_new_task(row.part))?;
        let [own, other, before] = [own, other, base].map(|copy| copy.part(row.part));
        let words = |part: Option<Part>| part.map(|part| part.words);
        match (own?, other, before) {
            (own, None, Some(before)) => (own.whole == before.whole).then_some(false),
            _ if row.is_field => Some(base.place(row.id).is_none()),
            _ if words(other) == words(before) => Some(true),
            _ => (words(own) == words(before)).then_some(false),
        }
    }

    /// Whether both sides lack a row that stood right below the row `above`, or at the top. What
    /// they have there may then be two rewordings of it.
    fn have_both_replaced(&self, above: Option<Id>) -> bool {
        let Some(base) = &self.base else { return false };
        let Some(start) = above.map_or(Some(0), |id| Some(base.place(id)? + 1)) else {
            return false;
        };
        let holders = |row: &Row| {
            [&self.ours, &self.theirs]
                .into_iter()
                .filter(|copy| copy.place(row.id).is_some())
                .count()
        };
        let mut below = base.rows[start..].iter().take_while(|row| holders(row) < 2);
        below.any(|row| !row.is_field && holders(row) == 0 && base.count(row.stem) == 1)
    }

    /// The text for a row that both sides have.
    fn shared_row(&self, our: &Row, their: &Row) -> Option<Vec<u8>> {
        let (our_text, their_text) = (our.line.text, their.line.text);
        if our.id != their.id {
            return None;
        }
        if our_text == their_text {
            return Some(our_text.to_vec());
        }
        // Rows that are alike are paired in order, which holds only if there are as many.
        let count = self.ours.count(our.stem);
        if self.theirs.count(our.stem) != count || self.has_new_task(our.part) {
            return None;
        }
        let base = self.base.as_ref().filter(|base| base.count(our.stem) == count);
        let before = base.and_then(|base| Some(base.rows[base.place(our.id)?].line.text));
        if without_boxes(our_text) == without_boxes(their_text) {
            return boxes::merged(our_text, their_text, before);
        }
        let words = |copy: &Outline| copy.part(our.part).map(|part| part.words);
        if words(&self.ours) == words(base?) {
            boxes::merged(their_text, our_text, before)
        } else {
            boxes::merged(our_text, their_text, before)
                .filter(|_| words(&self.theirs) == base.and_then(words))
        }
    }

    /// Whether one side has given this id to another task, and moved the old words to a new id. The
    /// other side's tick must not go to the newcomer.
    fn has_new_task(&self, part: Id) -> bool {
        let title = |copy: &Outline| copy.part(part)?.title;
        let Some((base, old)) = self.base.as_ref().and_then(|base| Some((base, title(base)?)))
        else {
            return false;
        };
        let has_moved_it = |copy: &Outline| {
            title(copy) != Some(old) && copy.count_titled(old) >= base.count_titled(old)
        };
        let is_touched = |copy: &Outline| {
            copy.part(part).map(|part| part.whole) != base.part(part).map(|part| part.whole)
        };
        title(&self.ours) != title(&self.theirs)
            && (has_moved_it(&self.ours) && is_touched(&self.theirs)
                || has_moved_it(&self.theirs) && is_touched(&self.ours))
    }
}
