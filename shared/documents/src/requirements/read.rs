//! Following a document: which lines open with an id, where the section of each ends, and which
//! numbered items are criteria.
//!
//! ```text
//! - **FR-001**: Rows are sorted        FR-001, and its section
//!   by date.                           takes in this line
//! ### Requirement 1                    1
//! 1.1 rows load within                 its criterion 1.1, since that is its next number
//! 1.5 seconds                          and this is not
//! ##### 1.2 Totals                     its criterion 1.2
//! 1. They are shown                    1.2.1, a criterion of that
//! ```

use base::{Error, Result};
use bstr::ByteSlice;
use markdown::{Block, Blocks};

use super::choose::{Candidate, Certainty, Form, Place};
use super::definition::{Definition, Kind};
use super::shape::{Opening, Shape, is_criteria_label};
use crate::vocabulary::requirement::EARS;

/// The most lines of one specification that may open with an id.
pub const MAX_IDS: usize = 200_000;

pub fn too_many_ids() -> Error {
    Error::bad(format!("more than {MAX_IDS} requirements and stories")).hint("split the feature")
}

/// The numbered items under the heading of a requirement.
struct Criteria {
    /// The heading's index among the candidates.
    requirement: usize,
    /// The indentation of the first item. Deeper ones are details.
    indent: Option<usize>,
    count: usize,
    /// The last part of the id of the latest criterion, in whichever form that was written.
    latest: u32,
    /// Every item so far was written `1.`, which Markdown numbers by itself.
    all_ones: bool,
    /// A second list has begun, such as notes after the criteria.
    is_over: bool,
}

impl Criteria {
    fn under(requirement: usize) -> Self {
        Self { requirement, indent: None, count: 0, latest: 0, all_ones: true, is_over: false }
    }

    /// The number of the criterion that an item is, if it is one.
    fn number(&mut self, written: &[u8], indent: usize) -> Option<String> {
        if indent > *self.indent.get_or_insert(indent) + 1 {
            return None;
        }
        self.all_ones &= written == b"1";
        self.is_over |= written == b"1" && self.count > 0 && !self.all_ones;
        self.count += 1;
        let number = if self.all_ones { self.count.to_string() } else { lossy(written) };
        (!self.is_over).then_some(number)
    }
}

#[derive(Default)]
struct Reader {
    candidates: Vec<Candidate>,
    /// The candidates whose sections have not ended, outermost first.
    open: Vec<usize>,
    /// The candidate whose first paragraph goes on.
    wrapping: Option<usize>,
    /// For each of those that is the heading of a requirement.
    criteria: Vec<Criteria>,
    /// A heading such as `### 2. Import`, which is a requirement if criteria turn up under it.
    undecided: Option<Candidate>,
    place: Place,
    after_blank: bool,
}

/// The lines that open with an id, in order.
pub fn candidates(bytes: &[u8]) -> Result<Vec<Candidate>> {
    let mut reader = Reader { after_blank: true, ..Reader::default() };
    let mut blocks = Blocks::new(bytes);
    while let Some(block) = blocks.read() {
        reader.take(&block);
        if reader.candidates.len() > MAX_IDS {
            return Err(too_many_ids());
        }
    }
    reader.close_while(bytes.len(), |_| true);
    Ok(reader.candidates)
}

impl Reader {
    fn take(&mut self, block: &Block) {
        let Block { indent, content, .. } = *block;
        let form = match block.kind {
            markdown::Kind::Blank | markdown::Kind::Underline | markdown::Kind::Rule => {
                (self.wrapping, self.after_blank) = (None, true);
                return;
            }
            markdown::Kind::Heading { level } if !block.is_closing_remark() => {
                Form::Heading { level }
            }
            markdown::Kind::Item => Form::Item { indent },
            markdown::Kind::Row => Form::Row,
            _ => Form::Paragraph { indent },
        };
        let candidate = self.candidate(block, form);
        let is_wrapped =
            matches!(form, Form::Paragraph { .. }) && candidate.is_none() && !self.after_blank;
        if !is_wrapped {
            self.wrapping = None;
            self.close_while(block.start, |open| ends(open, form, indent));
        } else if let Some(wrapping) = self.wrapping {
            let paragraph = &mut self.candidates[wrapping].definition.text;
            paragraph.push(' ');
            paragraph.push_str(&content.to_str_lossy());
        }
        if let Form::Heading { level } = form {
            self.place.heading = block.number;
            self.place.chapter = if level <= 2 { block.number } else { self.place.chapter };
        }
        self.after_blank = matches!(form, Form::Heading { .. });

        let is_label = !matches!(form, Form::Item { .. })
            && self.undecided.is_some()
            && is_criteria_label(content);
        if is_label {
            self.begin_criteria();
        } else if let Some(candidate) = candidate.or_else(|| self.criterion(block, form)) {
            self.add(candidate);
        }
    }

    /// Ends, at the offset `end`, the innermost sections for whose form `is_ended` holds.
    fn close_while(&mut self, end: usize, is_ended: impl Fn(Form) -> bool) {
        self.undecided.take_if(|heading| is_ended(heading.form));
        while let Some(index) = self.open.pop_if(|index| is_ended(self.candidates[*index].form)) {
            self.candidates[index].definition.section.end = end;
            self.criteria.pop_if(|criteria| criteria.requirement == index);
        }
    }

    /// At the label of a list of criteria: the numbered heading above it is a requirement.
    fn begin_criteria(&mut self) {
        if let Some(mut heading) = self.undecided.take()
            && self.criteria.is_empty()
        {
            heading.certainty = Certainty::Heading;
            self.add(heading);
        }
    }

    fn add(&mut self, mut candidate: Candidate) {
        let index = self.candidates.len();
        let is_heading = matches!(candidate.form, Form::Heading { .. });
        if is_heading && candidate.certainty == Certainty::Loose {
            self.undecided = Some(candidate);
            return;
        }
        let definition = &mut candidate.definition;
        if let Some((whole, rest)) = self.whole_of(definition.id.as_bytes()) {
            let criteria = &mut self.criteria[whole];
            definition.parent = Some(criteria.requirement);
            criteria.latest = first_number(rest).unwrap_or(criteria.latest);
        }
        if is_heading && definition.kind == Kind::Requirement && !definition.is_named() {
            self.criteria.push(Criteria::under(index));
        }
        self.wrapping = (!is_heading && candidate.form != Form::Row).then_some(index);
        candidate.place.holder = self.open.last().copied();
        self.open.push(index);
        self.candidates.push(candidate);
    }

    /// The innermost of `self.criteria` whose requirement has `id` as a part, as 2 has `2.1.3`;
    /// and the rest of the id, `1.3`.
    fn whole_of<'i>(&self, id: &'i [u8]) -> Option<(usize, &'i [u8])> {
        self.criteria.iter().enumerate().rev().find_map(|(index, criteria)| {
            let whole = &self.candidates[criteria.requirement].definition.id;
            Some((index, id.strip_prefix(whole.as_bytes())?.strip_prefix(b".")?))
        })
    }

    /// What a line would define by the id that it opens with.
    fn candidate(&self, block: &Block, form: Form) -> Option<Candidate> {
        let is_heading = matches!(form, Form::Heading { .. });
        let mut cells = block.cells();
        let shape = Shape::of(cells.next().unwrap_or(block.content), is_heading)?;
        let is_wrapped = matches!(form, Form::Paragraph { indent: 1.. }) && !self.after_blank;
        let (mut certainty, text) = match form {
            Form::Heading { .. } => (Certainty::Heading, shape.text),
            // The id must be alone in its cell.
            Form::Row => (Certainty::Loose, cells.next().filter(|_| shape.text.is_empty())?),
            _ if is_wrapped && !shape.is_emphasised => return None,
            _ if shape.is_titled => (Certainty::Titled, shape.text),
            _ if shape.is_emphasised || matches!(shape.opening, Opening::Number(_)) => {
                (Certainty::Loose, shape.text)
            }
            _ => return None,
        };
        let (kind, id) = match shape.opening {
            Opening::Labelled(id) | Opening::Numbered(id) => (Kind::Requirement, lossy(id)),
            Opening::Coined(id) if shape.is_titled && form != Form::Row => {
                (Kind::Requirement, lossy(id))
            }
            Opening::Coined(_) => return None,
            Opening::Story(number) => (Kind::Story, format!("US{}", number.as_bstr())),
            Opening::Named if text.is_empty() => return None,
            Opening::Named => (Kind::Requirement, lossy(text)),
            Opening::Number(number) => {
                let is_set_off = is_heading || shape.is_titled || shape.is_emphasised;
                if self.is_criterion(number, text, is_set_off) {
                    certainty = if is_heading { certainty } else { Certainty::Titled };
                } else if is_heading && !number.contains(&b'.') {
                    certainty = Certainty::Loose;
                } else {
                    return None;
                }
                (Kind::Requirement, lossy(number))
            }
        };
        let definition = Definition { kind, is_struck: shape.is_struck, ..at(block, id, text) };
        let runs_on = !shape.is_titled && text.first().is_some_and(|byte| b"-/,&+".contains(byte));
        if block.text.trim_ascii_start().starts_with(b">") && !is_heading {
            certainty = Certainty::Loose;
        }
        let is_coined = matches!(shape.opening, Opening::Coined(_));
        Some(Candidate { definition, form, certainty, place: self.place, runs_on, is_coined })
    }

    /// Whether a line that opens with `number` is a criterion, as `2.1 WHEN …` is and the wrapped
    /// line `2.5 seconds` is not.
    fn is_criterion(&self, number: &[u8], text: &[u8], is_set_off: bool) -> bool {
        let is_capital = |b: &u8| !b.is_ascii_lowercase();
        if let Some((whole, rest)) = self.whole_of(number) {
            let latest = self.criteria[whole].latest;
            let is_next = first_number(rest).is_some_and(|number| {
                number.checked_sub(1) == Some(latest) || number == latest && rest.contains(&b'.')
            });
            return is_next || is_set_off || text.first().is_some_and(is_capital);
        }
        let word = text.split(|b| !b.is_ascii_alphabetic()).next().unwrap_or_default();
        number.contains(&b'.') && word.iter().all(is_capital) && EARS.has_bytes(word)
    }

    /// The criterion that a numbered item is, under the heading of a requirement.
    fn criterion(&mut self, block: &Block, form: Form) -> Option<Candidate> {
        let (Form::Item { indent }, Some(criteria)) = (form, self.criteria.last_mut()) else {
            return None;
        };
        let (marker, content) = (block.text.trim_start_with(char::is_whitespace), block.content);
        let written = &marker[..marker.iter().position(|b| !b.is_ascii_digit())?];
        let number = criteria.number(Some(written).filter(|n| !n.is_empty())?, indent)?;
        let id = format!("{}.{number}", self.candidates[criteria.requirement].definition.id);
        let definition =
            Definition { is_struck: content.starts_with(b"~~"), ..at(block, id, content) };
        let certainty = Certainty::Titled;
        Some(Candidate {
            definition,
            form,
            certainty,
            place: self.place,
            runs_on: false,
            is_coined: false,
        })
    }
}

/// A requirement that starts at `block`.
fn at(block: &Block, id: String, text: &[u8]) -> Definition {
    Definition {
        kind: Kind::Requirement,
        id,
        line: block.number,
        text: lossy(text.trim_ascii()),
        section: block.start..block.start,
        parent: None,
        has_criteria: false,
        is_struck: false,
    }
}

fn lossy(text: &[u8]) -> String {
    text.to_str_lossy().into_owned()
}

/// `3` for `3.1` and `3a`.
fn first_number(id: &[u8]) -> Option<u32> {
    id.split(|b| !b.is_ascii_digit()).next()?.to_str().ok()?.parse().ok()
}

/// Whether a line of the form `next`, indented by `next_indent`, ends a section of the form `open`.
fn ends(open: Form, next: Form, next_indent: usize) -> bool {
    match (open, next) {
        (Form::Heading { level }, Form::Heading { level: next }) => next <= level,
        (Form::Heading { .. }, _) => false,
        (Form::Row, _) | (_, Form::Heading { .. }) => true,
        (Form::Item { indent } | Form::Paragraph { indent }, _) => next_indent <= indent,
    }
}
