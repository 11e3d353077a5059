//! The spellings of an id.
//!
//! ```text
//! number   = digits { "." digits } [ lower-case letter ]        2, 2.3, 001a
//! labelled = label [ "-" ] { CAPITALS [ "-" ] } number           FR-001, FR1, FR-AUTH-01, SC-B2
//! coined   = CAPITALS "-" { CAPITALS [ "-" ] } number            AUTH-01, but also UTF-8
//! ```
//!
//! Only a specification can tell whether a coined id is a requirement, by defining it.

use crate::vocabulary::requirement::{LABELS, OTHER_LABELS};

/// No id is longer, so that looking for one costs the same on any line.
const LONGEST: usize = 40;

/// The length of the number that `text` starts with.
pub fn number_len(text: &[u8]) -> Option<usize> {
    let text = &text[..text.len().min(LONGEST)];
    let digits = |from: usize| text[from..].iter().take_while(|b| b.is_ascii_digit()).count();
    let mut end = Some(digits(0)).filter(|&count| count > 0)?;
    while text.get(end) == Some(&b'.') && digits(end + 1) > 0 {
        end += 1 + digits(end + 1);
    }
    end += usize::from(text.get(end).is_some_and(u8::is_ascii_lowercase));
    (end < LONGEST && !text.get(end).is_some_and(u8::is_ascii_alphanumeric)).then_some(end)
}

/// The length of the labelled requirement id that `text` starts with.
pub fn labelled_len(text: &[u8]) -> Option<usize> {
    let (label, length) = with_label(text)?;
    // Projects name more kinds of Requirement: SR for security, DR for data.
    let is_a_kind = matches!(text, [_, b'R', b'-', ..]);
    (is_a_kind || LABELS.iter().any(|known| known.as_bytes() == label)).then_some(length)
}

/// The length of the id with a hyphen that `text` starts with, whatever its label.
pub fn coined_len(text: &[u8]) -> Option<usize> {
    let (label, length) = with_label(text)?;
    (label.len() > 1 && text[label.len()] == b'-').then_some(length)
}

/// The label that `text` starts with, and the length of its id.
fn with_label(text: &[u8]) -> Option<(&[u8], usize)> {
    let head = text.iter().take(LONGEST).take_while(|&&b| b.is_ascii_uppercase() || b == b'-');
    let head = &text[..head.count()];
    let label = head.split(|&b| b == b'-').next().filter(|label| !label.is_empty())?;
    let length = head.len() + number_len(&text[head.len()..])?;
    OTHER_LABELS.iter().all(|other| other.as_bytes() != label).then_some((label, length))
}

/// What all spellings of an id share: `FR-004` and `fr4` give `fr4`, `REQ-2.1` and `R2.1` give
/// `2.1`, and `US-01` gives `us1`.
pub fn key(id: &str) -> String {
    let mut key = String::with_capacity(id.len());
    let mut chars = id.chars().flat_map(char::to_lowercase).peekable();
    while let Some(c) = chars.next() {
        let in_number = key.ends_with(|last: char| last.is_ascii_digit());
        let before_digit = chars.peek().is_some_and(char::is_ascii_digit);
        let is_padding = c == '0' && !in_number && before_digit;
        let is_spacing = (c == '-' || c.is_whitespace()) && !(in_number && before_digit);
        if !is_padding && !is_spacing {
            key.push(c);
        }
    }
    match family(&key) {
        plain @ ("r" | "req") => key[plain.len()..].to_owned(),
        _ => key,
    }
}

/// What stands before the number in a [`key`]: `fr` for `fr4`, nothing for `2.1`.
pub fn family(key: &str) -> &str {
    &key[..key.find(|c: char| c.is_ascii_digit()).unwrap_or(key.len())]
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn labelled_ids_end_with_their_number() {
        for (text, id) in [
            ("FR-001: a", Some("FR-001")),
            ("FR-001a**", Some("FR-001a")),
            ("FR-2.1.", Some("FR-2.1")),
            ("FR1 a", Some("FR1")),
            ("NFR-AUTH-01)", Some("NFR-AUTH-01")),
            ("SC-B2", Some("SC-B2")),
            ("SR-003", Some("SR-003")),
            ("PR-12", None),
            ("ADR-002", None),
            ("UTF-8", None),
            ("FR-XXX", None),
            ("FR-12abc", None),
        ] {
            assert_eq!(labelled_len(text.as_bytes()).map(|end| &text[..end]), id, "{text}");
        }
    }

    #[test]
    fn spellings_of_one_id_share_a_key() {
        for (id, expected) in [
            ("FR-004", "fr4"),
            ("fr 4", "fr4"),
            ("FR-100", "fr100"),
            ("FR-000", "fr0"),
            ("REQ-02.01", "2.1"),
            ("R2", "2"),
            ("2.10", "2.10"),
            ("US-01", "us1"),
            ("Monthly  Totals", "monthlytotals"),
        ] {
            assert_eq!(key(id), expected, "{id}");
        }
    }
}
