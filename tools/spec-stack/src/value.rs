//! From an entry's text to its value, if it states one. These state none:
//!
//! ```text
//! placeholder    = "[" … ("e.g" | "if applicable" | …) … "]"
//! not applicable = ("N/A" | "none" | "TBD" | …) [punctuation remark]
//! unchanged      = ("unchanged" | "same as" | …) [earlier feature] [punctuation denial]
//! ```
//!
//! So `None (std only)` and `Same as feature 002` name nothing. `None of our own` is a sentence, and
//! `Unchanged (PostgreSQL 17)` goes on to name something, so both are values.

use std::borrow::Cow;

use base::word::is_one_of;

use crate::clause;
use crate::entry::Entry;
use crate::phrases::Phrases;

static UNFILLED: Phrases = Phrases::new(
    "needs clarification|tbd|todo|需要澄清|需要釐清|待定|要確認|要明確化|\
    necesita aclaración|precisa de esclarecimento",
);
/// What gives a value in square brackets away as the template's own.
static PLACEHOLDER: Phrases = Phrases::new(
    "e.g|if applicable|determines|single/web|例如|例：|例:|如适用|如適用|决定|決定|예:|ej.|ex.|ex:",
);
static NOTHING: Phrases = Phrases::new(
    "n/a|n.a|na|none|none required|none needed|none new|none added|not applicable|\
    无|無|不适用|不適用|なし|該当なし|없음|해당 없음|해당없음|\
    ninguno|ninguna|ninguna nueva|no aplica|nenhum|nenhuma|nenhuma nova|não se aplica|aucun|нет",
);

/// How a value starts that says the feature changes nothing here.
static UNCHANGED: Phrases = Phrases::new(
    "unchanged|no changes|no change|same as|as before|nothing new|\
    sin cambios|sem alterações|sem mudanças|不变|不變|无变化|无变更|変更なし|변경 없음",
);

/// Whether `text` says that there is nothing, nothing new, or nothing yet.
pub fn names_nothing(text: &str) -> bool {
    let lower = text.to_lowercase();
    let says_no_more = |rest: &str| rest.is_empty() || clause::is_denial(rest);
    !text.contains(char::is_alphanumeric)
        || is_placeholder(&lower)
        || is_not_applicable(lower.trim_start_matches(['[', '`', '_', '*', '【']))
        || after_unchanged(text).is_some_and(says_no_more)
}

/// `[e.g., Python 3.11]`, but no link.
fn is_placeholder(lower: &str) -> bool {
    if !lower.starts_with('[') || lower.contains("](") {
        return false;
    }
    let inside = lower.split(']').next().unwrap_or_default();
    PLACEHOLDER.all().chain(UNFILLED.all()).any(|sign| inside.contains(sign))
}

/// `n/a`, perhaps with a remark that is set off by punctuation. Further words make it a sentence:
/// `none of the others`.
fn is_not_applicable(lower: &str) -> bool {
    let ends_there = |rest: &str| {
        let is_compound =
            rest.strip_prefix(['-', '.']).is_some_and(|r| r.starts_with(char::is_alphanumeric));
        !is_compound && !rest.trim_start().starts_with(char::is_alphanumeric)
    };
    let is_all_of_it = |phrase: &str| lower.strip_prefix(phrase).is_some_and(ends_there);
    // These two start no sentence, so any remark may follow them, but not a second value.
    let has_remark = |phrase: &str| {
        lower.strip_prefix(phrase).is_some_and(|rest| rest.starts_with(' ') && !rest.contains(';'))
    };
    UNFILLED.find(lower, is_all_of_it).is_some()
        || NOTHING.find(lower, is_all_of_it).is_some()
        || has_remark("n/a")
        || has_remark("needs clarification")
}

/// What `text` goes on to say, if it starts by saying that nothing changes. That is `chi, pgx` for
/// `Unchanged from 002 (chi, pgx)`, and nothing for `same as before`.
pub fn after_unchanged(text: &str) -> Option<&str> {
    let rest = UNCHANGED.after(text.trim_start_matches(['_', '*']))?;
    let is_mark = |c| "—–:：(（;；,，.。".contains(c);
    let (reference, rest) = rest.split_at(rest.find(is_mark).unwrap_or(rest.len()));
    let points_back = !reference.contains(char::is_alphanumeric)
        || reference.split([' ', '`', '[']).any(|word| {
            word.starts_with('0') || is_one_of(word.as_bytes(), "before existing previous feature")
        });
    let rest = rest.trim_end_matches(['.', '。']);
    let in_brackets = rest.strip_prefix(['(', '（']).and_then(|r| r.strip_suffix([')', '）']));
    let rest = in_brackets.unwrap_or(rest);
    points_back.then(|| rest.trim_start_matches(|c| c == ' ' || c != '(' && is_mark(c)))
}

/// `text` without bold marks, outside code, and with single spaces.
pub fn clean(text: &str) -> String {
    let is_plain = |b: u8| matches!(b, b' '..=b'~') && !matches!(b, b'\\' | b'<' | b'*' | b';');
    if text.bytes().all(is_plain) && !text.as_bytes().windows(2).any(|pair| pair == b"  ") {
        return text.trim_ascii().to_owned();
    }
    let mut text = Cow::from(text.trim_end_matches('\\'));
    if text.contains(['\\', '<', '*']) {
        let plain = text.replace("\\|", "|").replace("<br>", "; ").replace("<br/>", "; ");
        let parts = plain
            .split('`')
            .enumerate()
            .map(|(i, part)| if i % 2 == 0 { unbold(part) } else { part.to_owned() });
        text = parts.collect::<Vec<_>>().join("`").into();
    }
    text.split_whitespace().collect::<Vec<_>>().join(" ").trim_end_matches(';').to_owned()
}

/// Drops `**`, except from a glob such as `src/**/*.rs`.
fn unbold(text: &str) -> String {
    if text.contains("/**") { text.to_owned() } else { text.replace("**", "") }
}

/// The entry as one text.
pub fn text(entry: &Entry) -> Option<String> {
    let parts = [&entry.inline].into_iter().chain(entry.items.iter().map(|item| &item.text));
    let mut whole = String::new();
    for part in parts.map(|part| clean(part)).filter(|part| !names_nothing(part)) {
        if !whole.is_empty() {
            whole += if whole.ends_with([':', '：', '.', ';', '。']) { " " } else { "; " };
        }
        whole += &part;
    }
    (!whole.is_empty()).then_some(whole)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[track_caller]
    fn check(text: &str, expected: bool) {
        assert_eq!(names_nothing(text), expected, "{text}");
    }

    #[test]
    fn a_value_may_name_nothing() {
        check("N/A", true);
        check("None (std only)", true);
        check("[e.g., pytest]", true);
        check("unchanged — nothing new.", true);
        check("Same as feature 002", true);
        check("No changes.", true);
        check("Unchanged (PostgreSQL 17)", false);
        check("Same as the production database", false);
        check("None of our own", false);
        check("[SQLite](https://example.com/e.g)", false);
    }
}
