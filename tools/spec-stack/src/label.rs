//! What the labels and titles of a plan mean.
//!
//! They are compared in lower case, without spaces or the accents of Latin letters. So
//! `Lenguaje / Versión` is looked up as `lenguaje/version`, and means `Aspect::Language`.

use std::sync::LazyLock;

use documents::vocabulary::{Words, plan};

/// What a field is about.
#[derive(Clone, Copy, PartialEq)]
pub enum Aspect {
    Language,
    Dependencies,
    Storage,
    Testing,
    Platform,
    ProjectType,
}

pub const ASPECT_COUNT: usize = 6;

/// How surely a label means its aspect, the surest first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Certainty {
    /// The template's label, which means nothing else.
    Distinct,
    /// The template's label, but a word that plans use elsewhere too.
    Common,
    /// Stands in where the template's label is absent.
    Substitute,
    /// Means it only among other fields.
    Loose,
    /// Names all of the technology, which stands in for absent dependencies.
    Stack,
    /// Names a part of the system. In the technical context, it stands in as `Stack` does.
    Part,
}

/// What a section is about.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Topic {
    #[default]
    Other,
    TechnicalContext,
    /// The constitution check has items called Testing and Architecture that are no fields.
    Constitution,
}

const LABELS: [(Words, Aspect, Certainty); 14] = [
    (plan::LANGUAGE_VERSION, Aspect::Language, Certainty::Distinct),
    (plan::LANGUAGE, Aspect::Language, Certainty::Loose),
    (plan::PRIMARY_DEPENDENCIES, Aspect::Dependencies, Certainty::Distinct),
    (plan::DEPENDENCIES, Aspect::Dependencies, Certainty::Loose),
    (plan::TECH_STACK, Aspect::Dependencies, Certainty::Stack),
    (plan::PART_OF_SYSTEM, Aspect::Dependencies, Certainty::Part),
    (plan::STORAGE, Aspect::Storage, Certainty::Common),
    (plan::DATABASE, Aspect::Storage, Certainty::Loose),
    (plan::TESTING, Aspect::Testing, Certainty::Common),
    (plan::TESTS, Aspect::Testing, Certainty::Loose),
    (plan::TARGET_PLATFORM, Aspect::Platform, Certainty::Distinct),
    (plan::PLATFORM, Aspect::Platform, Certainty::Loose),
    (plan::PROJECT_TYPE, Aspect::ProjectType, Certainty::Distinct),
    (plan::ARCHITECTURE, Aspect::ProjectType, Certainty::Substitute),
];

fn fold(text: &str) -> String {
    let without_accent = |c| match c {
        'á' | 'à' | 'â' | 'ã' | 'ä' => 'a',
        'é' | 'è' | 'ê' => 'e',
        'í' => 'i',
        'ó' | 'ô' | 'õ' | 'ö' => 'o',
        'ú' | 'ü' => 'u',
        'ç' => 'c',
        '／' => '/',
        _ => c,
    };
    let letters = text.chars().flat_map(char::to_lowercase).map(without_accent);
    letters.filter(|&c| c.is_alphabetic() || "/&・".contains(c)).collect()
}

fn lookup(name: &str) -> Option<(Aspect, Certainty)> {
    static KNOWN: LazyLock<Vec<(&str, (Aspect, Certainty))>> = LazyLock::new(|| {
        let rows = LABELS.iter().flat_map(|&(words, aspect, certainty)| {
            words.iter().map(move |word| (word, (aspect, certainty)))
        });
        rows.collect()
    });
    let name = fold(name);
    let fits = |known: &str| known.strip_suffix('*').map_or(name == known, |s| name.starts_with(s));
    let mut alike = KNOWN.iter().filter(|(known, _)| known.bytes().next() == name.bytes().next());
    alike.find(|(known, _)| fits(known)).map(|(_, meaning)| *meaning)
}

/// What `label` names: alone, with a qualifier in brackets, or in two languages.
pub fn meaning(label: &str) -> Option<(Aspect, Certainty)> {
    let mut parts = label.split(['(', ')', '（', '）']);
    let head = parts.next()?;
    // In brackets after an English label, a field's name is a qualifier: `Constraints (storage)`.
    let translation = parts.next().filter(|_| !head.is_ascii());
    let meanings = [lookup(head), translation.and_then(lookup)];
    meanings.into_iter().flatten().min_by_key(|(_, certainty)| *certainty).or_else(|| {
        let (first, second) = head.split_once(" / ").or(head.split_once('/'))?;
        lookup(first).or_else(|| lookup(second).filter(|_| !first.is_ascii()))
    })
}

/// Whether `label` names a field wherever it stands, and so cannot be part of a value.
pub fn is_surely_a_field(label: &str) -> bool {
    meaning(label).is_some_and(|(_, certainty)| certainty < Certainty::Loose)
}

/// Whether `label` only sorts dependencies, as `Backend` and `New client (web)` do.
pub fn is_group(label: &str) -> bool {
    let head = label.split(['(', '（']).next().unwrap_or(label);
    let is_one = |word: &str| plan::GROUP.has(&fold(word)) || lookup(word).is_some();
    !head.contains('`') && (is_one(head) || head.trim().split(' ').all(is_one))
}

pub fn topic(title: &str) -> Topic {
    let title = fold(title);
    let mentions = |words: Words| words.iter().any(|word| title.contains(word));
    if mentions(plan::CONSTITUTION) {
        Topic::Constitution
    } else if mentions(plan::TECHNICAL_CONTEXT) || mentions(plan::TECH_STACK) {
        Topic::TechnicalContext
    } else {
        Topic::Other
    }
}
