//! A plan's technology: for each field, the entries that speak for it.
//!
//! A plan may use a label such as Testing several times. Its *home* is the section where it states
//! its technology, and an entry there outranks one elsewhere.

use std::collections::BTreeSet;

use shared::Result;
use shared::markdown::Prose;

use crate::entry::{self, Entry, Section};
use crate::label::{Field, Fit, Topic};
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
        let mut prose = Prose::new(plan);
        let entries = entry::entries(&mut prose)?;
        let home = home(&entries);
        let chosen = |field| choose(&entries, home, field);
        let text = |field| {
            let texts = distinct(chosen(field).into_iter().filter_map(value::text));
            (!texts.is_empty()).then(|| texts.join("; "))
        };
        Ok(Self {
            language: text(Field::Language),
            dependencies: distinct(
                chosen(Field::Dependencies).into_iter().flat_map(list::dependencies),
            ),
            database: text(Field::Storage),
            testing: text(Field::Testing),
            platform: text(Field::Platform),
            project_type: text(Field::ProjectType),
            has_fields: entries.iter().any(|entry| counts(entry, home)),
            warnings: prose.warnings,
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
    let mut texts: Vec<_> = texts.collect();
    if texts.len() > 1 {
        let mut seen = BTreeSet::new();
        texts.retain(|text| seen.insert(text.clone()));
    }
    texts
}

/// The first section with the best score, if that is 3 or more. Each field that a section has
/// scores 1, and the title of a technical context scores 2.
fn home(entries: &[Entry]) -> Option<Section> {
    let score = |own: &&[Entry]| {
        let has = |field: &&Field| own.iter().any(|entry| entry.field == **field);
        let is_titled = own[0].section.topic == Topic::TechnicalContext;
        Field::ALL.iter().filter(has).count() + 2 * usize::from(is_titled)
    };
    let sections = entries.chunk_by(|a, b| a.section == b.section);
    sections.filter(|own| score(own) >= 3).rev().max_by_key(score).map(|own| own[0].section)
}

/// Away from home, `**Testing**:` is more likely a step of the plan than a field.
fn counts(entry: &Entry, home: Option<Section>) -> bool {
    match (entry.fit, home) {
        (Fit::Distinct | Fit::Stack, _) => true,
        (_, Some(home)) => entry.section == home,
        (fit, None) => fit < Fit::Loose,
    }
}

/// Of two entries for a field, the one with the smaller rank is believed. The first member decides.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Rank {
    only_stands_in: bool,
    is_away_from_home: bool,
    is_nested: bool,
    fit: Fit,
    form: Form,
    section: Section,
}

/// The best entry for `field`, and its equals, as where a plan has one for each part of the system.
fn choose(entries: &[Entry], home: Option<Section>, field: Field) -> Vec<&Entry> {
    let rank = |entry: &Entry| Rank {
        only_stands_in: entry.fit >= Fit::Stack,
        is_away_from_home: Some(entry.section) != home,
        is_nested: entry.form == Form::Nested,
        // `Stack` and `Part` are equals.
        fit: entry.fit.min(Fit::Stack),
        form: entry.form,
        section: entry.section,
    };
    let candidates = || entries.iter().filter(|entry| entry.field == field && counts(entry, home));
    let Some(best) = candidates().min_by_key(|entry| rank(entry)) else { return vec![] };
    // Away from home, the very same label again belongs to the plan's next step.
    let is_repeat = |entry: &Entry| {
        rank(best).is_away_from_home && !std::ptr::eq(entry, best) && entry.label == best.label
    };
    candidates().filter(|entry| rank(entry) == rank(best) && !is_repeat(entry)).collect()
}
