//! The ids of tasks.
//!
//! ```text
//! lettered = 1 to 5 capitals, then digits and parts     T001  T012a  T1.2  T-201  CHK001  C-1:
//! numbered = digits, then parts after dots              1.2   2.1a   3.4.1   1.   2)   3:
//! ```
//!
//! `S3 is set up` and `3 retries are enough` open with no id. Whether `2.5 GB at most` or
//! `ESP32 port` does, only the other tasks of the list can tell.

use std::cmp::Ordering;

use crate::vocabulary::order::TASK_LETTERS;

/// No id is longer, which keeps each look at a word short.
const LONGEST: usize = 40;

/// The end of the run of bytes from `from` that pass `test`.
fn run_end(bytes: &[u8], from: usize, test: fn(&u8) -> bool) -> usize {
    from + bytes[from..].iter().take(LONGEST + 1).take_while(|byte| test(byte)).count()
}

/// The lettered id that `text` starts with, and what follows it.
pub fn split_lettered(text: &str) -> Option<(&str, &str)> {
    let bytes = text.as_bytes();
    let letters = match bytes {
        [b't', b'0', b'0'..=b'9', ..] => 1,
        _ => run_end(bytes, 0, u8::is_ascii_uppercase),
    };
    if !(1..=5).contains(&letters) {
        return None;
    }
    let mut end = letters;
    while end <= LONGEST {
        match bytes[end..] {
            [b'0'..=b'9', ..] => {}
            [b'-' | b'.' | b'_', next, ..] if next.is_ascii_alphanumeric() => {
                // In `T001-setup` and `T001-T005`, the id ends at the hyphen.
                let is_word = run_end(bytes, end + 1, u8::is_ascii_lowercase) > end + 2;
                let is_next_id = end > letters && bytes[end + 1..].starts_with(&bytes[..letters]);
                if is_word || is_next_id {
                    break;
                }
            }
            _ => break,
        }
        end = run_end(bytes, end + 1, u8::is_ascii_alphanumeric);
    }
    let (id, rest) = text.split_at(end);
    let is_label = || id.contains('-') && rest.trim_start_matches('*').starts_with([':', '：']);
    // `S3`, `E2E` and `UTF-8` start sentences; an id is a T and a number, has a longer number, or
    // is a label such as `C-1:`.
    let is_id = match id.bytes().filter(u8::is_ascii_digit).count() {
        0 => false,
        2.. if !bytes[end - 1].is_ascii_uppercase() => true,
        _ => is_task_id(id) || is_label(),
    };
    // In scripts without spaces, a sentence about a task runs on from its id.
    (is_id && end <= LONGEST && !rest.starts_with(char::is_alphabetic)).then_some((id, rest))
}

/// The number that `text` starts with, such as `3`, `2.1` or `2.1a`, and what follows it.
pub fn split_number(text: &str) -> Option<(&str, &str)> {
    let bytes = text.as_bytes();
    bytes.first().filter(|byte| byte.is_ascii_digit())?;
    let mut end = 0;
    loop {
        // A part is a few digits and letters, as in `2b.1` and `4.A`, but no word.
        let digits = run_end(bytes, end, u8::is_ascii_digit);
        let part = run_end(bytes, digits, u8::is_ascii_alphanumeric);
        let letters = bytes[digits..part].iter().filter(|byte| byte.is_ascii_alphabetic()).count();
        let is_factor = bytes[digits..part] == *b"x";
        if part == end || letters > 1 || is_factor || part > LONGEST {
            // `1.Setup` is number 1, but `1.5GB` is no number.
            return (end > 0 && digits == end).then(|| text.split_at(end - 1));
        }
        if bytes.get(part) != Some(&b'.') {
            return Some(text.split_at(part));
        }
        end = part + 1;
    }
}

/// Like `split_number`, for a number that is written as an id: dotted, or with a mark after it.
pub fn split_numbered(text: &str) -> Option<(&str, &str)> {
    let (number, rest) = split_number(text)?;
    // As in `3 (P). Add x`.
    let mark = [" (P)", " [P]"].iter().find_map(|tag| rest.strip_prefix(tag)).unwrap_or(rest);
    let is_id = match mark.trim_start_matches(['*', '\\']).strip_prefix(['.', ')', ':', '：', '、'])
    {
        // `10:30` is a time.
        Some(after) => !after.starts_with(|c: char| c.is_ascii_digit()),
        None => {
            number.contains('.')
                && !rest.trim_start().starts_with(['%', '×'])
                && !rest.starts_with(['+', '/'])
        }
    };
    is_id.then_some((number, rest))
}

pub fn is_numbered(id: &str) -> bool {
    id.starts_with(|c: char| c.is_ascii_digit())
}

/// Whether `id` can only name a task or a check, where others may name a story or a requirement.
pub fn is_task_id(id: &str) -> bool {
    let letters = id.bytes().take_while(u8::is_ascii_alphabetic).count();
    // As in `US1-T005`.
    let ends_in_task = || id.split_once("-T").is_some_and(|(_, number)| is_numbered(number));
    TASK_LETTERS.contains(&&id[..letters]) || ends_in_task()
}

/// Whether `inner` is numbered below `outer`, as `2.1` is below `2`.
pub fn is_below(inner: &[u8], outer: &[u8]) -> bool {
    inner.strip_prefix(outer).is_some_and(|rest| rest.starts_with(b"."))
}

/// An order that ignores case, and that the ids of most lists are already in.
pub fn compare(a: &[u8], b: &[u8]) -> Ordering {
    let upper = u8::to_ascii_uppercase;
    let first_difference = || a.iter().zip(b).find(|(a, b)| a != b && upper(a) != upper(b));
    a.len()
        .cmp(&b.len())
        .then_with(|| first_difference().map_or(Ordering::Equal, |(a, b)| upper(a).cmp(&upper(b))))
}

/// Which of two ids is numbered first, if they have the same letters: `T3` before `T003a` before
/// `T010`, and `1.10` before `2.1`.
pub fn order(a: &str, b: &str) -> Option<Ordering> {
    let take_apart = |id: &str| {
        let (letters, rest) = id.split_at(id.find(|c: char| c.is_ascii_digit())?);
        let parts = rest.split(['.', '-', '_']).map(|part| {
            let (digits, suffix) = part.split_at(run_end(part.as_bytes(), 0, u8::is_ascii_digit));
            (digits.parse::<u64>().ok(), suffix.to_ascii_lowercase())
        });
        Some((letters.trim_end_matches('-').to_ascii_uppercase(), parts.collect::<Vec<_>>()))
    };
    let (a, b) = (take_apart(a)?, take_apart(b)?);
    (a.0 == b.0).then(|| a.1.cmp(&b.1))
}

/// The ids that a range of letters stands for: `T150a`, `T150b` and `T150c` for `T150a-c`.
pub fn lettered_parts(id: &str) -> Vec<String> {
    match *id.as_bytes() {
        [.., b'0'..=b'9', first @ b'a'..=b'z', b'-', last @ b'a'..=b'z'] => {
            let stem = &id[..id.len() - "a-c".len()];
            (first..=last).map(|letter| format!("{stem}{}", char::from(letter))).collect()
        }
        _ => vec![],
    }
}

/// An id taken apart at its last number: `T012` is `T` and 12, three digits wide.
#[derive(Clone, Copy)]
pub struct Counter<'a> {
    pub stem: &'a str,
    pub number: u32,
    pub width: usize,
}

impl<'a> Counter<'a> {
    pub fn of(id: &'a str) -> Option<Self> {
        let stem = id.trim_end_matches(|c: char| c.is_ascii_digit());
        let digits = &id[stem.len()..];
        Some(Self { stem, number: digits.parse().ok()?, width: digits.len() })
    }

    /// Like `of`, where letters may follow the number, as in `T012a`.
    pub fn ignoring_suffix(id: &'a str) -> Option<Self> {
        Self::of(id.trim_end_matches(|c: char| c.is_ascii_alphabetic()))
    }

    /// The id that differs from this one only in having `number`.
    pub fn with(self, number: u32) -> String {
        format!("{}{number:0width$}", self.stem, width = self.width)
    }
}

/// The ids strictly between the ends of a range: `T002` and `T003` for `T001-T004`. A range of
/// more than a hundred stands for its ends alone.
pub fn between(first: &str, last: &str) -> Vec<String> {
    match (Counter::of(first), Counter::of(last)) {
        (Some(first), Some(last))
            if first.stem == last.stem && last.number.saturating_sub(first.number) <= 100 =>
        {
            (first.number..last.number).skip(1).map(|number| first.with(number)).collect()
        }
        _ => vec![],
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn lettered_ids() {
        for (text, id) in [
            ("T001 a", Some("T001")),
            ("t001 a", Some("t001")),
            ("T012a: a", Some("T012a")),
            ("T1.2. a", Some("T1.2")),
            ("T-201", Some("T-201")),
            ("T001-T005", Some("T001")),
            ("T001-setup", Some("T001")),
            ("C-1: a", Some("C-1")),
            ("S3 is set up", None),
            ("E2E runs", None),
            ("UTF-8 works", None),
            ("T003を見直す", None),
        ] {
            assert_eq!(split_lettered(text).map(|(id, _)| id), id, "{text}");
        }
    }

    #[test]
    fn numbered_ids() {
        for (text, id) in [
            ("1.1 a", Some("1.1")),
            ("1.1. a", Some("1.1")),
            ("3.4.1", Some("3.4.1")),
            ("2.1a a", Some("2.1a")),
            ("2b.1 a", Some("2b.1")),
            ("1. a", Some("1")),
            ("1.Setup", Some("1")),
            ("2) a", Some("2")),
            ("3: a", Some("3")),
            ("1.2添加", Some("1.2")),
            ("3 retries are enough", None),
            ("10:30 is the hour", None),
            ("99.9% uptime", None),
            ("1.5x faster", None),
            ("1.5GB at most", None),
            ("2FA: on", None),
            ("1.5 × faster", None),
            ("3 (P). Add x", Some("3")),
            ("3 (P) retries", None),
        ] {
            assert_eq!(split_numbered(text).map(|(id, _)| id), id, "{text}");
        }
    }

    #[test]
    fn ids_are_ordered_by_their_numbers() {
        for (a, b, expected) in [
            ("T3", "T003", Some(Ordering::Equal)),
            ("T003", "T003a", Some(Ordering::Less)),
            ("T-10", "t009", Some(Ordering::Greater)),
            ("1.10", "2.1", Some(Ordering::Less)),
            ("FR-001", "T001", None),
        ] {
            assert_eq!(order(a, b), expected, "{a} {b}");
        }
    }

    #[test]
    fn ranges() {
        for (first, last, inside) in [
            ("T008", "T011", "T009 T010"),
            ("3.1", "3.3", "3.2"),
            ("3.1", "4.3", ""),
            ("T5", "T2", ""),
            ("T1", "T999", ""),
        ] {
            assert_eq!(between(first, last).join(" "), inside);
        }
    }
}
