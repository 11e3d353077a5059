//! A plan's technology: for each field, the entries that speak for it.

use std::collections::{BTreeMap, HashSet};

use shared::markdown::Prose;

use crate::entry::{self, Entry, Form, Section};
use crate::label::{Field, Fit};
use crate::{list, value};

pub struct Stack {
    pub language: Option<String>,
    pub dependencies: Vec<String>,
    pub database: Option<String>,
    pub testing: Option<String>,
    pub platform: Option<String>,
    pub project_type: Option<String>,
    /// Whether the plan has any of the fields, filled or not.
    pub has_fields: bool,
    pub doubts: Vec<String>,
}

impl Stack {
    pub fn of(plan: &[u8]) -> Self {
        let mut prose = Prose::new(plan);
        let entries = entry::entries(&mut prose);
        let home = home(&entries);
        let chosen = |field| choose(&entries, home, field);
        let text = |field| {
            let texts = distinct(chosen(field).into_iter().filter_map(value::text));
            (!texts.is_empty()).then(|| texts.join("; "))
        };
        Self {
            language: text(Field::Language),
            dependencies: distinct(
                chosen(Field::Dependencies).into_iter().flat_map(list::dependencies),
            ),
            database: text(Field::Storage),
            testing: text(Field::Testing),
            platform: text(Field::Platform),
            project_type: text(Field::ProjectType),
            has_fields: entries.iter().any(|entry| counts(entry, home)),
            doubts: prose.doubts,
        }
    }
}

/// Plans repeat themselves: in a second language, or for each part of the system.
fn distinct(texts: impl Iterator<Item = String>) -> Vec<String> {
    let mut seen = HashSet::new();
    texts.filter(|text| seen.insert(text.clone())).collect()
}

/// The section where the plan states its technology: the one so titled, or with the most fields.
fn home(entries: &[Entry]) -> Option<Section> {
    let mut fields: BTreeMap<Section, u8> = BTreeMap::new();
    for entry in entries {
        *fields.entry(entry.section).or_default() |= 1 << entry.field as u8;
    }
    let scored = fields.into_iter().map(|(section, fields)| {
        (section, fields.count_ones() + 2 * u32::from(section.is_context))
    });
    scored
        .filter(|(_, score)| *score >= 3)
        .rev()
        .max_by_key(|(_, score)| *score)
        .map(|(section, _)| section)
}

/// Away from home, `**Testing**:` is more likely a step of the plan than a field.
fn counts(entry: &Entry, home: Option<Section>) -> bool {
    match home {
        Some(home) => entry.section == home || entry.fit == Fit::Distinct,
        None => entry.fit < Fit::Loose,
    }
}

/// The best entry for `field`, and its equals, as where a plan has one for each part of the system.
fn choose(entries: &[Entry], home: Option<Section>, field: Field) -> Vec<&Entry> {
    let rank = |entry: &Entry| {
        (
            entry.fit == Fit::Part,
            Some(entry.section) != home,
            entry.form == Form::Nested,
            entry.fit,
            entry.form,
            entry.section,
        )
    };
    let candidates = || entries.iter().filter(|entry| entry.field == field && counts(entry, home));
    let Some(best) = candidates().min_by_key(|entry| rank(entry)) else { return vec![] };
    let at_home = Some(best.section) == home;
    candidates()
        .filter(|entry| {
            rank(entry) == rank(best)
                && (at_home || std::ptr::eq(*entry, best) || entry.label != best.label)
        })
        .collect()
}
