//! Which of several lines that open with one id is its definition.
//!
//! ```text
//! ## Requirements
//! - **FR-001**: Rows are sorted        defines FR-001
//! - **FR-001**: Totals are shown       a duplicate: the same form, in its only chapter
//! - **AUTH-01**: Users log in          defines AUTH-01, since AUTH is counted from 1
//! - **UTF-8**: An encoding             defines nothing
//! ## Coverage
//! | FR-001 | US1 |                     a mention, since FR-001 has a definition
//! | FR-002 | Export is quick |         defines FR-002, since nothing else does
//! ```

use std::collections::hash_map::Entry;
use std::collections::{HashMap, HashSet};

use super::definition::{Definition, Duplicate};
use super::id;
use crate::vocabulary::requirement::CRITERION_LABEL;

#[derive(Clone, Copy, PartialEq)]
pub enum Form {
    Heading { level: u8 },
    Item { indent: usize },
    Paragraph { indent: usize },
    Row,
}

/// How surely a line defines the id that it opens with.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub enum Certainty {
    /// A table row, a quotation, or an id with no colon after it.
    Loose,
    Titled,
    Heading,
}

/// A line that opens with an id.
pub struct Candidate {
    pub definition: Definition,
    pub form: Form,
    pub certainty: Certainty,
    pub place: Place,
    /// Its id is the start of a longer one or of a list, as in `FR-1-2` or `FR-1 / FR-9`.
    pub runs_on: bool,
    /// Its label is the project's own, as in `AUTH-01`.
    pub is_coined: bool,
}

/// What a line stands under.
#[derive(Clone, Copy, Default)]
pub struct Place {
    /// The line of the `#` or `##` heading above it.
    pub chapter: usize,
    /// The line of the nearest heading above it.
    pub heading: usize,
    /// The index of the candidate in whose section it is.
    pub holder: Option<usize>,
}

#[derive(Default)]
pub struct Chosen {
    pub definitions: Vec<Definition>,
    /// Indexes into `definitions`, by [`id::key`].
    pub by_key: HashMap<String, usize>,
    pub duplicates: Vec<Duplicate>,
}

/// Keeps, of the candidates for each id, the first of those that are surest.
pub fn choose(bytes: &[u8], candidates: Vec<Candidate>) -> Chosen {
    let mut spec = Chosen::default();
    let mut chosen: HashMap<String, usize> = HashMap::with_capacity(candidates.len());
    let mut is_kept = vec![false; candidates.len()];
    // The ids that have a title in several chapters, of which all but one only discuss them.
    let mut discussed = HashSet::new();
    let counted = counted_labels(&candidates);
    for (index, again) in candidates.iter().enumerate() {
        let key = id::key(&again.definition.id);
        if again.is_coined && !counted.contains(id::family(&key)) {
            continue;
        }
        let mut entry = match chosen.entry(key) {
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
    Chosen { by_key: chosen, ..spec }
}

/// The families of the coined ids that count things: one of them is 1, or has a leading zero.
fn counted_labels(candidates: &[Candidate]) -> HashSet<String> {
    let coined =
        candidates.iter().filter(|found| found.is_coined).map(|found| &found.definition.id);
    let counting = coined.filter(|id| {
        let number = &id[id::family(id).len()..];
        number.starts_with('0') || number.split('.').next() == Some("1")
    });
    counting.map(|id| id::family(&id::key(id)).to_owned()).collect()
}

/// A summary or a table of coverage repeats ids in another form or another chapter. The criteria
/// of a repeated requirement are no duplicates of their own.
fn is_duplicate(first: &Candidate, again: &Candidate) -> bool {
    let starts_again = again.definition.id.starts_with(CRITERION_LABEL)
        && again.place.heading != first.place.heading;
    again.certainty != Certainty::Loose
        && again.certainty == first.certainty
        && again.form == first.form
        && is_in_one_chapter(first, again)
        && again.place.holder == first.place.holder
        && !(again.definition.is_struck || starts_again || first.runs_on || again.runs_on)
}

/// Whether a labelled requirement has a title in a second chapter, such as one of clarifications.
fn is_discussed(first: &Candidate, again: &Candidate) -> bool {
    (again.is_coined || id::labelled_len(again.definition.id.as_bytes()).is_some())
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
