//! Following a document: where each section ends, which numbered items are criteria, and which of
//! several lines that open with one id is its definition.
//!
//! ```text
//! ## Requirements
//! - **FR-001**: Rows are sorted        defines FR-001, and its section
//!   by date.                           takes in this line
//! - **FR-001**: Totals are shown       a duplicate: the same form, in its only chapter
//! ## Coverage
//! | FR-001 | US1 |                     a mention, since FR-001 has a definition
//! | FR-002 | Export is quick |         defines FR-002, since nothing else does
//! ```

use std::collections::hash_map::Entry;
use std::collections::{HashMap, HashSet};

use base::Result;
use bstr::ByteSlice;
use markdown::{Prose, ProseLine};

use super::shape::{Opening, Shape, is_criteria_label};
use super::{Definition, Duplicate, Kind, MAX_IDS, Spec, id, too_many_ids};

/// The words that open a criterion in the EARS style, which Kiro keeps in other languages.
const EARS_WORDS: [&str; 5] = ["when", "if", "while", "where", "the"];

#[derive(Clone, Copy, PartialEq)]
enum Form {
    Heading { level: usize },
    Item { indent: usize },
    Paragraph { indent: usize },
    Row,
}

/// How surely a line defines the id that it opens with.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum Certainty {
    /// A table row, or an id with no colon after it.
    Loose,
    Titled,
    Heading,
}

/// A line that opens with an id.
struct Candidate {
    definition: Definition,
    form: Form,
    certainty: Certainty,
    place: Place,
    /// Its id is the start of a longer one or of a list, as in `FR-1-2` or `FR-1 / FR-9`.
    runs_on: bool,
}

/// What a line stands under.
#[derive(Clone, Copy, Default)]
struct Place {
    /// The line of the `#` or `##` heading above it.
    chapter: usize,
    /// The line of the nearest heading above it.
    heading: usize,
    /// The index of the candidate in whose section it is.
    holder: Option<usize>,
}

/// The numbered items under the heading of a requirement.
struct Criteria {
    /// The heading's index among the candidates.
    requirement: usize,
    /// The indentation of the first item. Deeper ones are details.
    indent: Option<usize>,
    count: usize,
    /// Every item so far was written `1.`, which Markdown numbers by itself.
    all_ones: bool,
    /// A second list has begun, such as notes after the criteria.
    is_over: bool,
}

impl Criteria {
    fn under(requirement: usize) -> Self {
        Self { requirement, indent: None, count: 0, all_ones: true, is_over: false }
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
    criteria: Option<Criteria>,
    /// A heading such as `### 2. Import`, which is a requirement if criteria turn up under it.
    undecided: Option<Candidate>,
    place: Place,
    after_blank: bool,
}

pub fn read(bytes: &[u8]) -> Result<Spec<'_>> {
    let mut reader = Reader { after_blank: true, ..Reader::default() };
    for line in Prose::new(bytes) {
        reader.take(&line);
        if reader.candidates.len() > MAX_IDS {
            return Err(too_many_ids());
        }
    }
    reader.close_while(bytes.len(), |_| true);
    Ok(choose(bytes, reader.candidates))
}

impl Reader {
    fn take(&mut self, line: &ProseLine) {
        let text = line.text.trim_ascii_start();
        if text.is_empty() {
            (self.wrapping, self.after_blank) = (None, true);
            return;
        }
        let indent = line.text.len() - text.len();
        let (form, content) = if let Some((level, title)) = markdown::heading(text) {
            (Form::Heading { level }, title)
        } else if let Some(item) = markdown::list_item(text) {
            (Form::Item { indent }, item)
        } else if let Some(cells) = text.strip_prefix(b"|") {
            (Form::Row, cells)
        } else {
            (Form::Paragraph { indent }, text)
        };
        let candidate = self.candidate(line, form, content);
        let is_wrapped =
            matches!(form, Form::Paragraph { .. }) && candidate.is_none() && !self.after_blank;
        if !is_wrapped {
            self.wrapping = None;
            self.close_while(line.start, |open| ends(open, form, indent));
        } else if let Some(wrapping) = self.wrapping {
            let paragraph = &mut self.candidates[wrapping].definition.text;
            paragraph.push(' ');
            paragraph.push_str(&text.trim_ascii_end().to_str_lossy());
        }
        if let Form::Heading { level } = form {
            self.place.heading = line.number;
            self.place.chapter = if level <= 2 { line.number } else { self.place.chapter };
        }
        self.after_blank = matches!(form, Form::Heading { .. });

        let is_label = !matches!(form, Form::Item { .. })
            && self.undecided.is_some()
            && is_criteria_label(content);
        if is_label {
            self.begin_criteria();
        } else if let Some(candidate) = candidate.or_else(|| self.criterion(line, form, content)) {
            self.add(candidate);
        }
    }

    /// Ends, at the offset `end`, the innermost sections for whose form `is_ended` holds.
    fn close_while(&mut self, end: usize, is_ended: impl Fn(Form) -> bool) {
        self.undecided.take_if(|heading| is_ended(heading.form));
        while let Some(index) = self.open.pop_if(|index| is_ended(self.candidates[*index].form)) {
            self.candidates[index].definition.section.end = end;
            self.criteria.take_if(|criteria| criteria.requirement == index);
        }
    }

    /// At the label of a list of criteria: the numbered heading above it is a requirement.
    fn begin_criteria(&mut self) {
        if let Some(mut heading) = self.undecided.take()
            && self.criteria.is_none()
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
        if let Some(criteria) = &self.criteria {
            let requirement = &self.candidates[criteria.requirement].definition;
            let rest = definition.id.strip_prefix(&requirement.id);
            let is_child = rest.is_some_and(|rest| rest.starts_with('.'));
            definition.parent = is_child.then_some(criteria.requirement);
        }
        if is_heading && definition.kind == Kind::Requirement && !definition.is_named() {
            self.criteria = Some(Criteria::under(index));
        }
        self.wrapping = (!is_heading && candidate.form != Form::Row).then_some(index);
        candidate.place.holder = self.open.last().copied();
        self.open.push(index);
        self.candidates.push(candidate);
    }

    /// What a line would define by the id that it opens with.
    fn candidate(&self, line: &ProseLine, form: Form, content: &[u8]) -> Option<Candidate> {
        let is_heading = matches!(form, Form::Heading { .. });
        let shape = Shape::of(content, is_heading)?;
        let is_wrapped = matches!(form, Form::Paragraph { indent: 1.. }) && !self.after_blank;
        let (mut certainty, text) = match form {
            Form::Heading { .. } => (Certainty::Heading, shape.text),
            Form::Row => (Certainty::Loose, next_cell(shape.text)?),
            _ if is_wrapped && !shape.is_emphasised => return None,
            _ if shape.is_titled => (Certainty::Titled, shape.text),
            _ if shape.is_emphasised || matches!(shape.opening, Opening::Number(_)) => {
                (Certainty::Loose, shape.text)
            }
            _ => return None,
        };
        let (kind, id) = match shape.opening {
            Opening::Labelled(id) | Opening::Numbered(id) => (Kind::Requirement, lossy(id)),
            Opening::Story(number) => (Kind::Story, format!("US{}", number.as_bstr())),
            Opening::Named if text.is_empty() => return None,
            Opening::Named => (Kind::Requirement, lossy(text)),
            Opening::Number(number) => {
                if self.is_criterion(number, text) {
                    certainty = if is_heading { certainty } else { Certainty::Titled };
                } else if is_heading && !number.contains(&b'.') {
                    certainty = Certainty::Loose;
                } else {
                    return None;
                }
                (Kind::Requirement, lossy(number))
            }
        };
        let definition = Definition { kind, is_struck: shape.is_struck, ..at(line, id, text) };
        let runs_on = !shape.is_titled && text.first().is_some_and(|byte| b"-/,&+".contains(byte));
        Some(Candidate { definition, form, certainty, place: self.place, runs_on })
    }

    /// Whether a line that opens with `number` is a criterion, as `2.1 WHEN …` is and the wrapped
    /// line `2.5 seconds` is not.
    fn is_criterion(&self, number: &[u8], text: &[u8]) -> bool {
        let Some((major, _)) = number.split_once_str(".") else { return false };
        let is_under_its_requirement = self.criteria.as_ref().is_some_and(|criteria| {
            self.candidates[criteria.requirement].definition.id.as_bytes() == major
        });
        let word = text.split(|b| !b.is_ascii_alphabetic()).next().unwrap_or_default();
        let is_ears = EARS_WORDS.iter().any(|ears| word.eq_ignore_ascii_case(ears.as_bytes()));
        let is_capital = |b: &u8| !b.is_ascii_lowercase();
        is_under_its_requirement && text.first().is_some_and(is_capital)
            || is_ears && word.iter().all(is_capital)
    }

    /// The criterion that a numbered item is, under the heading of a requirement.
    fn criterion(&mut self, line: &ProseLine, form: Form, content: &[u8]) -> Option<Candidate> {
        let (Form::Item { indent }, Some(criteria)) = (form, &mut self.criteria) else {
            return None;
        };
        let marker = &line.text[indent..];
        let written = &marker[..marker.iter().position(|b| !b.is_ascii_digit())?];
        let number = criteria.number(Some(written).filter(|n| !n.is_empty())?, indent)?;
        let id = format!("{}.{number}", self.candidates[criteria.requirement].definition.id);
        let definition =
            Definition { is_struck: content.starts_with(b"~~"), ..at(line, id, content) };
        let certainty = Certainty::Titled;
        Some(Candidate { definition, form, certainty, place: self.place, runs_on: false })
    }
}

/// A requirement that starts on `line`.
fn at(line: &ProseLine, id: String, text: &[u8]) -> Definition {
    Definition {
        kind: Kind::Requirement,
        id,
        line: line.number,
        text: lossy(text.trim_ascii()),
        section: line.start..line.start,
        parent: None,
        has_criteria: false,
        is_struck: false,
    }
}

fn lossy(text: &[u8]) -> String {
    text.to_str_lossy().into_owned()
}

/// The second cell of a row, given what follows the id, if the id is alone in the first.
fn next_cell(after_id: &[u8]) -> Option<&[u8]> {
    markdown::table_cells(after_id)?.next().map(|(_, cell)| cell)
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

/// Keeps, of the candidates for each id, the first of those that are surest.
fn choose(bytes: &[u8], candidates: Vec<Candidate>) -> Spec<'_> {
    let mut spec = Spec { bytes, ..Spec::default() };
    let mut chosen: HashMap<String, usize> = HashMap::with_capacity(candidates.len());
    let mut is_kept = vec![false; candidates.len()];
    // The ids that have a title in several chapters, of which all but one only discuss them.
    let mut discussed = HashSet::new();
    for (index, again) in candidates.iter().enumerate() {
        let mut entry = match chosen.entry(id::key(&again.definition.id)) {
            Entry::Occupied(entry) => entry,
            Entry::Vacant(entry) => {
                is_kept[*entry.insert(index)] = true;
                continue;
            }
        };
        let first = &candidates[*entry.get()];
        if is_discussed(first, again) {
            discussed.insert(entry.key().clone());
        }
        if again.certainty > first.certainty || first.definition.is_struck {
            is_kept[entry.insert(index)] = false;
            is_kept[index] = true;
        } else if is_duplicate(first, again) {
            spec.duplicates.push(Duplicate {
                id: again.definition.id.clone(),
                first_line: first.definition.line,
                line: again.definition.line,
            });
        }
    }
    spec.duplicates.retain(|duplicate| !discussed.contains(&id::key(&duplicate.id)));
    let mut new_index = vec![None; candidates.len()];
    for (index, Candidate { mut definition, .. }) in candidates.into_iter().enumerate() {
        if is_kept[index] {
            new_index[index] = Some(spec.definitions.len());
            definition.parent = definition.parent.and_then(|parent| new_index[parent]);
            if let Some(parent) = definition.parent {
                spec.definitions[parent].has_criteria = true;
            }
            definition.section.end =
                definition.section.start + trimmed(&bytes[definition.section.clone()]).len();
            spec.definitions.push(definition);
        }
    }
    for index in chosen.values_mut() {
        *index = new_index[*index].unwrap_or_default();
    }
    Spec { by_key: chosen, ..spec }
}

/// A summary or a table of coverage repeats ids in another form or another chapter. The criteria
/// of a repeated requirement are no duplicates of their own.
fn is_duplicate(first: &Candidate, again: &Candidate) -> bool {
    // Acceptance criteria are often numbered from AC-1 under each heading.
    let starts_again =
        again.definition.id.starts_with("AC") && again.place.heading != first.place.heading;
    again.certainty != Certainty::Loose
        && again.certainty == first.certainty
        && again.form == first.form
        && is_in_one_chapter(first, again)
        && again.place.holder == first.place.holder
        && !(again.definition.is_struck || starts_again || first.runs_on || again.runs_on)
}

/// Whether a labelled requirement has a title in a second chapter, such as one of clarifications.
fn is_discussed(first: &Candidate, again: &Candidate) -> bool {
    id::labelled_len(again.definition.id.as_bytes()).is_some()
        && first.certainty != Certainty::Loose
        && again.certainty != Certainty::Loose
        && !is_in_one_chapter(first, again)
}

/// Two definitions that are chapters themselves count as in one.
fn is_in_one_chapter(first: &Candidate, again: &Candidate) -> bool {
    let is_chapter = matches!(again.form, Form::Heading { level: 1..=2 });
    is_chapter && again.form == first.form || again.place.chapter == first.place.chapter
}

/// A section without the blank lines and the horizontal rule that part it from the next.
fn trimmed(section: &[u8]) -> &[u8] {
    let section = section.trim_ascii_end();
    section.strip_suffix(b"\n---").map_or(section, <[u8]>::trim_ascii_end)
}
