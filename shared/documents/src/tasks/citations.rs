//! The requirements that a task cites.
//!
//! ```text
//! citation = label list     _Requirements: 1.2, 3.1-3.3_   Validates: Requirement R4
//!          | FR-004         anywhere; also NFR-1, SC-2 and their like
//! ```

use std::collections::BTreeSet;

use super::id;
use super::id_list::{MOST, read_list, skip_decoration, strip_phrase, word_starts};
use crate::requirements;

const REQUIREMENT_LABELS: [&str; 15] = [
    "requirements",
    "requirement",
    "requisitos",
    "requisito",
    "requisiti",
    "reqs",
    "req",
    "anforderungen",
    "exigences",
    "Требования",
    "Yêu cầu",
    "需求",
    "要件",
    "要求",
    "요구사항",
];

/// The requirements that `text` cites, each once.
pub fn requirements(text: &str) -> Vec<String> {
    let (mut found, mut seen) = (vec![], BTreeSet::new());
    let mut read_to = 0;
    for at in word_starts(text, may_open_requirement) {
        if at < read_to || found.len() >= MOST {
            continue;
        }
        let (references, rest) = match strip_phrase(&text[at..], &REQUIREMENT_LABELS) {
            Some(rest) if !rest.starts_with('-') => {
                read_list(skip_decoration(rest), split_criterion)
            }
            _ => read_list(&text[at..], split_requirement),
        };
        if !references.is_empty() {
            read_to = text.len() - rest.len();
        }
        let ids = references.into_iter().map(|reference| reference.id);
        found.extend(ids.filter(|id| seen.insert(id.clone())));
    }
    found
}

/// `FR-004` or `SC-B2`. With no label before it, `R2` is more often an item of research.
fn split_requirement(text: &str) -> Option<(&str, &str)> {
    let is_bare_r = matches!(text.as_bytes(), [b'R', b'-' | b'0'..=b'9', ..]);
    let length = requirements::id::labelled_len(text.as_bytes()).filter(|_| !is_bare_r)?;
    Some(text.split_at(length))
}

/// What may follow a label: `1.2`, `R1`, `Req 3` or `FR-004`.
fn split_criterion(text: &str) -> Option<(&str, &str)> {
    let number = strip_phrase(text, &REQUIREMENT_LABELS).or(text.strip_prefix('R')).unwrap_or(text);
    split_requirement(text).or_else(|| id::split_number(number.trim_start_matches(' ')))
}

fn may_open_requirement(start: [u8; 3]) -> bool {
    let is_id = start[0].is_ascii_uppercase() && start[1].is_ascii_uppercase();
    let start = start.map(|byte| byte.to_ascii_lowercase());
    is_id || matches!(&start, b"req" | b"anf" | b"exi") || start == "yê".as_bytes()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_label_is_found() {
        for label in REQUIREMENT_LABELS {
            assert_eq!(requirements(&format!("_{label}: 1_")), ["1"], "{label}");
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
            ("Pin requirements.txt for FRAME 2", ""),
        ] {
            assert_eq!(requirements(text).join(" "), expected, "{text}");
        }
    }
}
