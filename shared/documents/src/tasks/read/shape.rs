//! Whether a line holds a task, and in which shape.
//!
//! ```text
//! - [ ] anything          Box        with no bullet, it needs an id
//! - [ ]* 2.2 Test it      Box        optional
//! ### T002: Add x ✅      Heading    also `### Task 2: Add x`
//! | T003 | [x] | Add x |  Row
//! - T004: Add x [x]       Line
//! - T003 blocks T007      Sentence   about a task, and none itself
//! - ~~T005~~ (dropped)    nothing
//! ```

use std::borrow::Cow;
use std::ops::Range;

use base::encoding::offset_in;
use bstr::ByteSlice;
use markdown::{Block, Kind, without_bullets};

use crate::tasks::entry::Shape;
use crate::tasks::mark::{self, Checkbox, Form, Mark};
use crate::tasks::title::{self, Title};
use crate::tasks::{field, id};
use crate::vocabulary::order::CHECK_LETTERS;
use crate::vocabulary::state::{BEFORE_A_NOUN, DRAWN_OPEN, DRAWN_TICKED, GREEN_TICK, STATUS};

/// The cells of a table row that are looked at.
const MOST_COLUMNS: usize = 1000;

/// A task as its own line gives it.
pub struct Found<'a> {
    pub shape: Shape,
    pub words: Cow<'a, str>,
    /// Where the id is in `words`; empty if there is none.
    pub id: Range<usize>,
    pub parallel: bool,
    pub optional: bool,
    pub mark: Option<Mark>,
    /// Only a table row can have more than one.
    pub more_marks: Vec<Mark>,
}

impl<'a> Found<'a> {
    pub fn new(shape: Shape, words: Cow<'a, str>, mark: Option<Mark>) -> Self {
        let words = title::with_plain_spaces(words);
        let Title { id, parallel, .. } = Title::of(&words);
        let id = id.map_or(0..0, |id| {
            let start = offset_in(words.as_bytes(), id.as_bytes());
            start..start + id.len()
        });
        Self { shape, words, id, parallel, optional: false, mark, more_marks: vec![] }
    }

    fn id(&self) -> &str {
        &self.words[self.id.clone()]
    }

    fn before_id(&self) -> &str {
        &self.words[..self.id.start]
    }

    fn has_lettered_id(&self) -> bool {
        !self.id.is_empty() && !id::is_numbered(self.id())
    }

    pub fn has_box(&self) -> bool {
        self.mark.iter().chain(&self.more_marks).any(Mark::is_box)
    }

    /// Struck out, and with no box that would count all the same.
    fn is_dropped(&self) -> bool {
        self.before_id().contains("~~") && !self.has_box()
    }

    /// Lines also open with the ids of stories and requirements, and with ranges and lists of tasks.
    fn names_one_task(&self) -> bool {
        let text = title::text(&self.words);
        let first_word = text.find(char::is_alphanumeric).unwrap_or(0);
        let goes_on = text.starts_with(['-', '–', '~', ',', '、'])
            || task_ids_in(&text).next() == Some(first_word);
        // As in `T013a-c`.
        let is_range =
            self.id().split_once('-').is_some_and(|(from, _)| from.ends_with(char::is_lowercase));
        id::is_task_id(self.id()) && !is_range && !goes_on
    }
}

/// The task in a list item or on a line of text.
pub fn item<'a>(line: &Block<'a>) -> Option<Found<'a>> {
    let bulleted = line.kind == Kind::Item;
    let emphasis = line.content.iter().take_while(|b| b"*_~".contains(b)).count();
    let bare = &line.content[emphasis..];
    if let Some(checkbox) = Checkbox::at(bare) {
        let starred = after_star(checkbox.rest).filter(|_| emphasis == 0);
        let words = field::strip(starred.unwrap_or(checkbox.rest)).to_str_lossy();
        let mut found = Found::new(Shape::Box, words, Some(checkbox.mark(line)));
        found.optional = starred.is_some();
        let has_id = !found.id.is_empty();
        if !checkbox.may_be_tag && (bulleted || has_id) {
            return Some(found);
        }
        // `[WIP] T009` has a box. In `[P] T009` that is a tag, which a tick would wipe out.
        let brackets = &bare[..bare.len() - checkbox.rest.len()];
        if bulleted && has_id && !title::text(&brackets.to_str_lossy()).is_empty() {
            return Some(Found { shape: Shape::Line, ..found });
        }
    }
    drawn_box(line).or_else(|| plain(line))
}

/// `- ⬜ 1.2 Add x`: a numbered task whose box is a picture.
fn drawn_box<'a>(line: &Block<'a>) -> Option<Found<'a>> {
    let (_, end, picture) =
        line.content.char_indices().next().filter(|_| line.kind == Kind::Item)?;
    let done = DRAWN_TICKED.contains(&picture);
    if !done && !DRAWN_OPEN.contains(&picture) {
        return None;
    }
    let words = without_emoji(field::strip(&line.content[end..]).to_str().ok()?);
    let found = Found::new(
        Shape::Box,
        words.into(),
        Some(Mark::new(Form::Sign, &line.content[..end], done, line)),
    );
    (id::is_numbered(found.id()) && found.id().contains('.')).then_some(found)
}

/// What follows the star of `[ ]* 2.2`, which a formatter may have escaped or spaced.
fn after_star(after_box: &[u8]) -> Option<&[u8]> {
    let text = after_box.trim_ascii_start();
    let rest = text.strip_prefix(b"\\").unwrap_or(text).strip_prefix(b"*")?;
    // In `[ ] *soon*` and `[ ]**T001**`, it opens emphasis.
    let next = rest.chars().next()?;
    let is_alone = next.is_whitespace() || next.is_ascii_digit() && !rest.contains(&b'*');
    is_alone.then_some(rest)
}

/// A task that opens with its id: `T001: Add x` or `- T001 Add x [x]`.
fn plain<'a>(line: &Block<'a>) -> Option<Found<'a>> {
    if !may_open_with_id(line.content) {
        return None;
    }
    let found = marked(Shape::Line, line.content, line);
    if !found.has_lettered_id() || found.is_dropped() {
        return None;
    }
    if found.has_box() {
        return Some(found);
    }
    let text = title::text(&found.words);
    if !found.names_one_task() || text.is_empty() {
        return None;
    }
    let after_id = &found.words[found.id.end..];
    let is_set_off = after_id.starts_with(['*', '.'])
        || after_id.trim_start().starts_with([':', '：', '[', '-', '–', '—']);
    let opens_like_a_task = match line.kind {
        Kind::Item => !text.starts_with(char::is_lowercase),
        _ => line.indent == 0 && text.starts_with(char::is_uppercase),
    };
    if is_set_off || opens_like_a_task && found.id.len() >= 3 && task_ids_in(&text).next().is_none()
    {
        Some(found)
    } else {
        (line.indent == 0).then_some(Found { shape: Shape::Sentence, mark: None, ..found })
    }
}

/// A quick look that settles most lines of prose.
fn may_open_with_id(text: &[u8]) -> bool {
    let start = text.iter().position(|&b| b.is_ascii_alphanumeric() || b == b'[');
    match &text[start.unwrap_or(text.len())..] {
        [b'[', ..] | [b't', b'0', ..] | [b'T', b'a', b's', b'k', ..] => true,
        [b'A'..=b'Z', next, ..] => !next.is_ascii_lowercase() && *next != b' ',
        _ => false,
    }
}

/// The task in a heading.
pub fn heading<'a>(line: &Block<'a>) -> Option<Found<'a>> {
    let title = without_bullets(line.content);
    if !may_open_with_id(title) && !title.contains(&b'[') {
        return None;
    }
    let found = marked(Shape::Heading, title, line);
    let is_task = if id::is_numbered(found.id()) {
        found.has_box() || found.before_id().to_ascii_lowercase().ends_with("task ")
    } else {
        found.names_one_task()
    };
    (is_task && !found.is_dropped()).then_some(found)
}

/// The column of statuses that this first row of a table names.
pub fn status_column(line: &Block) -> Option<usize> {
    line.cells().take(MOST_COLUMNS).position(mark::is_status_column)
}

/// The task in a table row.
pub fn row<'a>(line: &Block<'a>, status_column: Option<usize>) -> Option<Found<'a>> {
    let (mut marks, mut words) = (vec![], vec![]);
    for (column, cell) in line.cells().take(MOST_COLUMNS).map(field::strip).enumerate() {
        let is_row_number = column == 0 && cell.iter().all(u8::is_ascii_digit);
        let checkbox = Checkbox::at(cell.strip_prefix(b"- ").unwrap_or(cell));
        if let Some(checkbox) = checkbox.filter(|checkbox| !checkbox.may_be_tag) {
            marks.push(checkbox.mark(line));
            words.push(checkbox.rest);
        } else if Some(column) == status_column {
            marks.extend(Mark::of_status(cell, line));
        } else if !is_row_number {
            words.push(cell);
        }
    }
    words.retain(|cell| !matches!(*cell, b"" | b"-"));
    words.first().filter(|first| may_open_with_id(first))?;
    let words = bstr::join(" ", words).to_str_lossy().into_owned();
    let found = Found { more_marks: marks, ..Found::new(Shape::Row, words.into(), None) };
    // With no status, a row about a check only traces it to the tasks that meet it.
    let is_trace = found.id().starts_with(CHECK_LETTERS) && found.more_marks.is_empty();
    let is_task = found.has_box() || found.names_one_task() && !is_trace;
    (found.has_lettered_id() && is_task && !found.is_dropped()).then_some(found)
}

/// The mark of a line such as `**Status**: Complete`.
pub fn status(line: &Block) -> Option<Mark> {
    let field = line.field().filter(|field| STATUS.has_bytes(field.name))?;
    Mark::of_status(field.value, line)
}

/// The mark that ends a heading: `Phase 2 [PENDING]`, `Phase 2 (pending)` or `Phase 2 - pending`.
pub fn status_in_title(line: &Block) -> Option<Mark> {
    let title = line.content;
    if title.ends_with(b"]") {
        let checkbox = Checkbox::at(&title[title.rfind_byte(b'[')?..])?;
        let is_status = !checkbox.may_be_tag || mark::means_open(checkbox.inside);
        return is_status.then(|| checkbox.mark(line));
    }
    let (before, remark) = match title.strip_suffix(b")") {
        Some(rest) => rest.rsplit_once_str("(")?,
        None => title.rsplit_once_str(" - ").or_else(|| title.rsplit_once_str("—"))?,
    };
    let with_brackets = title[before.len()..].trim_ascii_start();
    mark::means_open(remark).then(|| Mark::new(Form::Sign, with_brackets, false, line))
}

/// The task in `text`, without the box or the ✅ that marks it.
fn marked<'a>(shape: Shape, text: &'a [u8], line: &Block) -> Found<'a> {
    let text = field::strip(text);
    let (mut words, mut mark) = (text.to_str_lossy().into_owned(), None);
    if let Some((at, checkbox)) = Checkbox::within(text) {
        let (before, after) = (text[..at].to_str_lossy(), checkbox.rest.to_str_lossy());
        if !is_in_sentence(&before, &after) {
            words = format!("{} {}", before.trim_ascii_end(), after.trim_ascii_start());
            mark = Some(checkbox.mark(line));
        }
    }
    let mut ticks = words.match_indices(GREEN_TICK).take(8);
    if ticks.any(|(at, tick)| !is_in_sentence(&words[..at], &words[at + tick.len()..])) {
        words = words.replace(GREEN_TICK, "");
        let tick = text.char_indices().rfind(|(.., c)| *c == GREEN_TICK);
        mark = mark
            .or(tick.map(|(start, end, _)| Mark::new(Form::Sign, &text[start..end], true, line)));
    }
    Found::new(shape, without_emoji(&words).to_owned().into(), mark)
}

fn without_emoji(words: &str) -> &str {
    words.trim_start_matches(|c: char| !c.is_ascii() && !c.is_alphanumeric() || c == ' ')
}

/// Whether a mark between these texts is a word of the sentence, as in `Show a ✅ next to it`. One
/// that marks the task stands before its text, after it, or before a verdict such as `PASSED`.
fn is_in_sentence(before: &str, after: &str) -> bool {
    let text_before = title::text(without_emoji(before));
    if !text_before.contains(char::is_alphanumeric) {
        return false;
    }
    let previous = text_before.rsplit(' ').next().unwrap_or_default();
    let next = mark::first_word(after.trim_start_matches([' ', '*', '\u{fe0f}']));
    let is_verdict = mark::means_done(next) || next.bytes().all(|b| b.is_ascii_uppercase());
    let goes_on = next.starts_with(char::is_alphabetic) && !is_verdict;
    goes_on || previous != text_before && BEFORE_A_NOUN.has(previous)
}

/// The offsets of the ids of tasks in `text`.
fn task_ids_in(text: &str) -> impl Iterator<Item = usize> {
    let starts = text.match_indices('T').map(|(at, _)| at);
    starts.filter(|&at| id::is_numbered(text[at + 1..].trim_start_matches('-')))
}

#[cfg(test)]
mod tests {
    use markdown::Blocks;

    use super::*;

    /// The shape, the id, and what the line's own marks say.
    fn describe(text: &str) -> String {
        let mut blocks = Blocks::new(text.as_bytes());
        let line = blocks.read().unwrap();
        let found = match line.kind {
            Kind::Heading { .. } => heading(&line),
            Kind::Row => row(&line, None),
            _ => item(&line),
        };
        let Some(found) = found else { return "nothing".into() };
        let done = found.mark.iter().chain(&found.more_marks).any(|mark| mark.done);
        let state = if done {
            "done"
        } else if found.optional {
            "optional"
        } else {
            "open"
        };
        format!("{:?} {} {state}", found.shape, found.id())
    }

    #[test]
    fn shapes() {
        for (line, expected) in [
            ("- [x] T001 Add x", "Box T001 done"),
            ("[ ] 1.2 Add x", "Box 1.2 open"),
            ("[ ] Add x", "nothing"),
            ("- [\u{a0}]*\u{a0}2.2\u{a0}Test it", "Box 2.2 optional"),
            ("### Task\u{a0}2: Add x", "Heading 2 open"),
            ("- [ ]* 2.2 Test it", "Box 2.2 optional"),
            ("- [ ]\\* 2.2 Test it", "Box 2.2 optional"),
            ("- [ ] *2.2* Test it", "Box 2.2 open"),
            ("- [ ]**T001** Add x", "Box T001 open"),
            ("- ⬜ 1.2 Add x", "Box 1.2 open"),
            ("- ✅ Works well", "nothing"),
            ("### US1-T005: Add x", "Heading US1-T005 open"),
            ("- [WIP] T009 Add x", "Line T009 open"),
            ("- [P] means parallel", "nothing"),
            ("### T002: Add x ✅", "Heading T002 done"),
            ("### T002: Add x ✅ PASSED", "Heading T002 done"),
            ("### ✅ T002: Add x", "Heading T002 done"),
            ("### T002: Show a ✅ next to finished rows", "Heading T002 open"),
            ("### T002: Mark rows with ✅", "Heading T002 open"),
            ("### T002: Print [x] beside finished rows", "Heading T002 open"),
            ("### Task 2: Add pins [P]", "Heading 2 open"),
            ("### [x] 1.2 Add pins", "Heading 1.2 done"),
            ("### 1.2 Pins", "nothing"),
            ("| T003 | [x] | Add x |", "Row T003 done"),
            ("| FR-001 | Add x |", "nothing"),
            ("- T004: Add x [x]", "Line T004 done"),
            ("T004 Write docs", "Line T004 open"),
            ("- T003 blocks T007", "Sentence T003 open"),
            ("- T003, T004 together", "nothing"),
            ("- ~~T005~~ (dropped)", "nothing"),
            ("### ~~T005: Add x~~", "nothing"),
            ("| ~~T005~~ | Add x |", "nothing"),
            ("- [ ] ~~T005~~ Add x", "Box T005 open"),
        ] {
            assert_eq!(describe(line), expected, "{line}");
        }
    }
}
