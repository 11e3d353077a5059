//! The requirements that a task cites.
//!
//! ```text
//! citation = label list     _Requirements: 1.2, 3.1-3.3_   Validates: Requirement R4
//!          | FR-004         anywhere; also NFR-1, SC-2 and their like
//!          | AUTH-01        anywhere, but only if the specification defines such ids
//! ```
//!
//! With a feature named beside it, as in `spec 007 FR-002`, it is that feature's requirement.

use std::collections::BTreeSet;

use super::id;
use super::id_list::{MOST, read_list, skip_decoration, word_starts};
use super::task::Task;
use crate::requirements::id::{coined_len, labelled_len};
use crate::requirements::{Citation, feature_named, words};

impl Task<'_> {
    /// All the ids that it may cite, for a caller that knows the specification.
    pub fn citations(self) -> Vec<Citation> {
        citations(&self.prose())
    }
}

/// The requirements of its own feature that `text` surely cites, each once.
pub fn requirements(text: &str) -> Vec<String> {
    let sure = citations(text).into_iter().filter(|cited| cited.is_sure && cited.feature.is_none());
    sure.map(|cited| cited.id).collect()
}

/// All that `text` may cite, each once.
fn citations(text: &str) -> Vec<Citation> {
    let (mut found, mut seen) = (vec![], BTreeSet::new());
    let mut read_to = 0;
    for at in word_starts(text, may_open_citation) {
        if at < read_to || found.len() >= MOST {
            continue;
        }
        let (before, from) = text.split_at(at);
        // `REQ-1` is an id, though it opens with a label.
        let after_label = after_label(from).filter(|rest| !rest.starts_with('-'));
        let (references, rest) = match after_label {
            Some(list) => read_list(skip_decoration(list), split_criterion),
            None => read_list(from, split_requirement),
        };
        if references.is_empty() {
            continue;
        }
        read_to = text.len() - rest.len();
        let feature = feature_named(before.as_bytes(), rest.as_bytes());
        for id in references.into_iter().map(|reference| reference.id) {
            let is_sure = after_label.is_some() || labelled_len(id.as_bytes()).is_some();
            let citation = Citation { id, feature, is_sure };
            found.extend(seen.insert(citation.clone()).then_some(citation));
        }
    }
    found
}

fn may_open_citation(start: [u8; 3]) -> bool {
    start[0].is_ascii_uppercase() && start[1].is_ascii_uppercase() || words::CITING.may_open(&start)
}

fn after_label(text: &str) -> Option<&str> {
    Some(&text[text.len() - words::CITING.strip(text.as_bytes())?.len()..])
}

/// `FR-004`, `SC-B2` or `AUTH-01`. With no label before it, `R2` is more often an item of research.
fn split_requirement(text: &str) -> Option<(&str, &str)> {
    let is_bare_r = matches!(text.as_bytes(), [b'R', b'-' | b'0'..=b'9', ..]);
    let length = labelled_len(text.as_bytes()).or_else(|| coined_len(text.as_bytes()));
    Some(text.split_at(length.filter(|_| !is_bare_r)?))
}

/// What may follow a label: `1.2`, `R1`, `Req 3` or `FR-004`.
fn split_criterion(text: &str) -> Option<(&str, &str)> {
    let number = after_label(text).or(text.strip_prefix('R')).unwrap_or(text);
    split_requirement(text).or_else(|| id::split_number(number.trim_start_matches(' ')))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::requirements::Spec;
    use crate::vocabulary::requirement::{REQUIREMENT, REQUIREMENTS};

    #[test]
    fn headings_and_citations_know_the_same_languages() {
        for label in REQUIREMENT.iter().chain(REQUIREMENTS.iter()) {
            assert_eq!(requirements(&format!("_{}: 1_", label.to_uppercase())), ["1"], "{label}");
        }
        for word in REQUIREMENT.iter() {
            let heading = format!("### {word} 1");
            assert_eq!(Spec::parse(heading.as_bytes()).unwrap().position("1"), Some(0), "{word}");
        }
    }

    #[test]
    fn cited_requirements() {
        for (text, expected) in [
            ("_Requirements: 1.2, 3.1-3.3_", "1.2 3.1 3.2 3.3"),
            ("_Requirements: R1, R2.1–R2.2_", "1 2.1 2.2"),
            ("**Validates: Requirements 4.1 (rows), 4.2**", "4.1 4.2"),
            ("_需求：1.1、1.2_", "1.1 1.2"),
            ("_Requisitos: 2_", "2"),
            ("[US2/FR-004] Add x (FR-004, NFR-001a; SC-2)", "FR-004 NFR-001a SC-2"),
            ("Covers FR-001–FR-003 and FR-007..008", "FR-001 FR-002 FR-003 FR-007 FR-008"),
            ("Save as UTF-8\n_Requirements: AUTH-01–AUTH-02_", "AUTH-01 AUTH-02"),
            ("Meet FR-001; see spec 007 FR-002, FR-003 and FR-004 too", "FR-001"),
            ("Pin requirements.txt for FRAME 2", ""),
        ] {
            assert_eq!(requirements(text).join(" "), expected, "{text}");
        }
    }
}
