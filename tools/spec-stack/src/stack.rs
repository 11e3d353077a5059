//! A plan's technology: for each field, the entries that state it.
//!
//! A plan may use a label such as Testing several times. Its *main section* is the one where it
//! states its technology, and an entry there outranks one elsewhere:
//!
//! ```text
//! ## Technical Context      the main section
//! **Testing**: pytest       chosen
//! ## Phase 1
//! **Testing**: by hand      passed over
//! ```

use std::collections::BTreeSet;

use base::Result;
use markdown::Blocks;

use crate::entry::{self, Entry, Section};
use crate::label::{Aspect, Certainty, Topic};
use crate::line::Form;
use crate::{list, value};

#[derive(Clone)]
pub struct Stack {
    pub language: Option<String>,
    pub dependencies: Vec<String>,
    pub database: Option<String>,
    pub testing: Option<String>,
    pub platform: Option<String>,
    pub project_type: Option<String>,
    /// Whether the plan has any of the fields, filled or not.
    pub has_fields: bool,
    pub warnings: Vec<String>,
}

impl Stack {
    pub fn of(plan: &[u8]) -> Result<Self> {
        let mut blocks = Blocks::new(plan);
        let entries = entry::entries(&mut blocks)?;
        let main_section = main_section(&entries);
        let chosen = |aspect| choose(&entries, main_section, aspect);
        let text = |aspect| {
            let texts = distinct(chosen(aspect).into_iter().filter_map(value::text));
            (!texts.is_empty()).then(|| texts.join("; "))
        };
        Ok(Self {
            language: text(Aspect::Language),
            dependencies: distinct(
                chosen(Aspect::Dependencies).into_iter().flat_map(list::dependencies),
            ),
            database: text(Aspect::Storage),
            testing: text(Aspect::Testing),
            platform: text(Aspect::Platform),
            project_type: text(Aspect::ProjectType),
            has_fields: entries.iter().any(|entry| counts(entry, main_section)),
            warnings: blocks.into_warnings(),
        })
    }

    /// Whether no field has a value, as in the untouched template.
    pub fn is_empty(&self) -> bool {
        let texts =
            [&self.language, &self.database, &self.testing, &self.platform, &self.project_type];
        self.dependencies.is_empty() && texts.iter().all(|text| text.is_none())
    }
}

/// Plans repeat themselves: in a second language, or for each part of the system.
fn distinct(texts: impl Iterator<Item = String>) -> Vec<String> {
    let mut seen = BTreeSet::new();
    texts.filter(|text| seen.insert(text.clone())).collect()
}

/// The first section with the best score, if that is 3 or more. Each field that a section has
/// scores 1, and the title of a technical context scores 2.
fn main_section(entries: &[Entry]) -> Option<Section> {
    let score = |own: &&[Entry]| {
        let is_titled = own[0].section.topic == Topic::TechnicalContext;
        entry::aspect_count(own) + 2 * usize::from(is_titled)
    };
    let sections = entries.chunk_by(|a, b| a.section == b.section);
    sections.filter(|own| score(own) >= 3).rev().max_by_key(score).map(|own| own[0].section)
}

/// Outside the main section, `**Testing**:` is more likely a step of the plan than a field.
fn counts(entry: &Entry, main_section: Option<Section>) -> bool {
    match (entry.certainty, main_section) {
        (Certainty::Distinct | Certainty::Stack, _) => true,
        (_, Some(main_section)) => entry.section == main_section,
        (certainty, None) => certainty < Certainty::Loose,
    }
}

/// Of two entries for a field, the one with the smaller rank is believed. The first member decides.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Rank {
    is_fallback: bool,
    is_outside_main_section: bool,
    is_nested: bool,
    certainty: Certainty,
    form: Form,
    section: Section,
}

/// The best entry for `aspect`, and its equals, as where a plan has one for each part of the system.
fn choose(entries: &[Entry], main_section: Option<Section>, aspect: Aspect) -> Vec<&Entry> {
    let rank = |entry: &Entry| Rank {
        is_fallback: entry.certainty >= Certainty::Stack,
        is_outside_main_section: Some(entry.section) != main_section,
        is_nested: entry.form == Form::Nested,
        // `Stack` and `Part` are equals.
        certainty: entry.certainty.min(Certainty::Stack),
        form: entry.form,
        section: entry.section,
    };
    let candidates =
        || entries.iter().filter(|entry| entry.aspect == aspect && counts(entry, main_section));
    let Some(best) = candidates().min_by_key(|entry| rank(entry)) else { return vec![] };
    // Outside the main section, the very same label again belongs to the plan's next step.
    let is_repeat = |entry: &Entry| {
        rank(best).is_outside_main_section
            && !std::ptr::eq(entry, best)
            && entry.label == best.label
    };
    candidates().filter(|entry| rank(entry) == rank(best) && !is_repeat(entry)).collect()
}
