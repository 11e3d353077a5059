//! Whether a task says that it is not for now.
//!
//! The word must be a remark on the task: it opens a clause, and ends it or gives a reason.
//!
//! ```text
//! set aside    Print (SKIPPED)     [Deferred] Print     Print — postponed to v2     ~~Print~~
//!              (Optional) Print    and, as a detail,    _Blocked: no printer_       Status: Deferred
//! not          Count skipped rows     Add a name (optional)     Print (blocked by T003)
//! ```

use super::entry::offset_in;
use super::mark::{first_word, is_among, is_status_label};
use super::{references, title};

const WORDS: &str = "skipped deferred blocked postponed cancelled canceled descoped dropped \
    obsolete superseded wontfix 已跳过 延期 暂缓 スキップ 보류";
/// These count only as the whole of a clause in brackets.
const PHRASES: [&str; 4] = ["n/a", "not needed", "on hold", "out of scope"];
/// The words that may follow one of those and lead to its reason.
const REASONS: &str = "to until by on for per in as pending because due";

pub fn is_set_aside(words: &str, details: &str) -> bool {
    let text = title::text(words);
    let opening = first_word(text.trim_start_matches(['(', '[', '*', '_']));
    let is_optional = opening.eq_ignore_ascii_case("optional") && !continues(&text, opening);
    let is_struck = [words.trim_start(), &text].iter().any(|text| text.starts_with("~~"));
    is_optional || is_struck || has_remark(&text) || details.lines().any(is_field)
}

/// Whether a sentence goes on after `word`, which is a slice of `text`.
fn continues(text: &str, word: &str) -> bool {
    let after = &text[offset_in(text.as_bytes(), word.as_bytes()) + word.len()..];
    let next = first_word(after.trim_start_matches([' ', ',', '-', '_', '/']));
    !after.starts_with(" - ") && !next.is_empty() && !is_among(REASONS, next)
}

fn has_remark(text: &str) -> bool {
    let opens_clause = |(at, c): (usize, char)| {
        let is_dash = c == '-' && text[..at].ends_with([' ', '-']);
        let opens =
            matches!(c, '(' | '[' | '*') || is_dash || !c.is_ascii() && !c.is_alphanumeric();
        opens.then(|| &text[at + c.len_utf8()..])
    };
    let mut clauses = [text].into_iter().chain(text.char_indices().filter_map(opens_clause));
    clauses.any(|clause| is_remark(clause.strip_prefix(' ').unwrap_or(clause)))
}

/// Whether `clause` opens with one of the words, used as a remark.
fn is_remark(clause: &str) -> bool {
    let word = first_word(clause);
    let is_word = word.len() >= 4 && (is_among(WORDS, word) || word == "SKIP");
    let is_phrase = PHRASES.iter().any(|phrase| {
        clause.split_at_checked(phrase.len()).is_some_and(|(start, rest)| {
            start.eq_ignore_ascii_case(phrase) && rest.starts_with([')', ']'])
        })
    });
    is_phrase || is_word && !continues(clause, word) && !references::opens_with_dependency(clause)
}

/// `_Blocked: reason_` or `**Status**: Deferred`, but not `Blocked by: none`.
fn is_field(line: &str) -> bool {
    let bare = |text| str::trim_start_matches(text, |c: char| !c.is_alphanumeric());
    let Some((label, value)) = bare(line).split_once([':', '：']) else { return false };
    if is_status_label(label.as_bytes()) {
        return is_remark(bare(value));
    }
    let is_denied = is_among("no none false", value.trim_matches(|c: char| !c.is_alphanumeric()));
    is_among(WORDS, label.trim_end_matches(['*', '_'])) && !is_denied
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn remarks() {
        for (words, details, expected) in [
            ("T1 Print (SKIPPED)", "", true),
            ("T1 [Deferred] Print", "", true),
            ("T1 Print — postponed to v2", "", true),
            ("T1 Print - **BLOCKED**: no printer", "", true),
            ("T1 SKIPPED - Print", "", true),
            ("~~T1 Print~~", "", true),
            ("T1 (Optional) Print", "", true),
            ("1.1 Print", "\n  - _Blocked: no printer_", true),
            ("T1 Print", "\n**Status**: ⏸ Deferred", true),
            ("T1 Print (WONTFIX)", "", true),
            ("T1 Print (N/A)", "", true),
            ("T1 Print [Out of scope]", "", true),
            ("T1 Show N/A (out of scope rows too)", "", false),
            ("T1 Count skipped rows", "", false),
            ("T1 Blocked users see a notice", "", false),
            ("T1 Add the states (blocked, active)", "", false),
            ("T1 Add a name (optional)", "", false),
            ("T1 Optional fields are checked", "", false),
            ("T1 Print (blocked by T003)", "", false),
            ("T1 Print", "\n- Blocked by: none\n- Blocked: no", false),
        ] {
            assert_eq!(is_set_aside(words, details), expected, "{words}{details}");
        }
    }
}
