//! The fields that record what became of a task. They are no part of its words.
//!
//! ```text
//! - [ ] T004 Call the bank _Note: ask for the sandbox_      wholly in emphasis, one may end the line
//!   - _Blocked: no API key yet_                             a detail, in any emphasis or none
//! ```

use bstr::ByteSlice;
use markdown::Field;

use crate::vocabulary::state::{BLOCKED_FIELD, NOTE_FIELD, SKIPPED_FIELD};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum FieldName {
    Blocked,
    Skipped,
    Note,
}

impl FieldName {
    const ALL: [Self; 3] = [Self::Blocked, Self::Skipped, Self::Note];

    pub fn as_str(self) -> &'static str {
        match self {
            Self::Blocked => BLOCKED_FIELD,
            Self::Skipped => SKIPPED_FIELD,
            Self::Note => NOTE_FIELD,
        }
    }

    /// The field that `text` is, if it is one of these, and its value as it is written.
    pub fn split(text: &[u8]) -> Option<(Self, &[u8])> {
        let Field { name, value, .. } = Field::of(text)?;
        let known = Self::ALL
            .into_iter()
            .find(|known| name.eq_ignore_ascii_case(known.as_str().as_bytes()))?;
        Some((known, value))
    }
}

/// Where each field that ends a task's own `line` starts. Each runs up to the next.
pub fn starts_in_line(line: &[u8]) -> Vec<usize> {
    let mut starts = vec![];
    if !Field::may_be_in(line) {
        return starts;
    }
    let (mut end, mut in_code) = (line.trim_ascii_end().len(), false);
    let mut candidates = vec![];
    for (at, pair) in line.windows(2).enumerate() {
        in_code ^= pair[0] == b'`';
        if !in_code && matches!(pair, [b' ', b'*' | b'_']) {
            candidates.push(at + 1);
        }
    }
    for start in candidates.into_iter().rev() {
        let text = &line[start..end.max(start)];
        if FieldName::split(text).is_none() {
            continue;
        }
        // In `Show the **Note:** label` and `Show _Note: this_ as a hint`, a sentence goes on.
        let name = text.trim_start_with(|c| c == '*' || c == '_');
        let name_is_closed = name
            .split(|byte| *byte == b' ')
            .next()
            .is_some_and(|name| name.find_byteset(b"*_").is_some());
        if name_is_closed || !text.ends_with(&text[..1]) {
            break;
        }
        starts.push(start);
        end = line[..start].trim_ascii_end().len();
    }
    starts.reverse();
    starts
}

/// A task's own `line` without the fields that end it.
pub fn strip(line: &[u8]) -> &[u8] {
    starts_in_line(line).first().map_or(line, |&start| line[..start].trim_ascii_end())
}

#[test]
fn fields_in_emphasis_end_a_line() {
    for (line, words) in [
        ("Call _Blocked: no key_", "Call"),
        ("Call [P] *note: a* **SKIPPED: b**", "Call [P]"),
        ("Show the **Blocked:** label in *bold*", "Show the **Blocked:** label in *bold*"),
        ("Add a **Note**: callout", "Add a **Note**: callout"),
        ("Call, Blocked: no key", "Call, Blocked: no key"),
        ("Show _Note: this_ as a hint", "Show _Note: this_ as a hint"),
        ("Write ` _Note: a_`", "Write ` _Note: a_`"),
        ("Call _Note: _", "Call"),
        ("Call _Notes: a_", "Call _Notes: a_"),
    ] {
        assert_eq!(strip(line.as_bytes()).as_bstr(), words);
    }
}
