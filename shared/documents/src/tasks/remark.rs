//! The remark by which a task or a heading says that it is not for now.
//!
//! The word opens a clause, and ends it or gives a reason. No sentence runs on around it.
//!
//! ```text
//! a remark   Print (SKIPPED)     [Deferred] Print     Print — postponed to v2     ~~Print~~
//!            (Optional) Print    and, as a detail,    Deferred: no printer        Status: Deferred
//! none       Count skipped rows     Add a name (optional)     Print (blocked by T003)
//!            Show a (skipped) badge     Retry jobs (dropped by a worker)
//! ```

use bstr::ByteSlice;
use markdown::{Field, without_bullets};

use super::mark::first_word;
use super::{id, references};
use crate::vocabulary::state::{
    BECAUSE, BECAUSE_OR_DESCRIBING, MANUAL, NO, OPTIONAL, SET_ASIDE, SET_ASIDE_IN_BRACKETS, SKIP,
    STATUS,
};

/// The most bytes of a clause that are read, which keeps a long line linear.
const LONGEST: usize = 200;

/// The remark in `text`, with its reason.
pub fn in_text(text: &str) -> Option<&str> {
    let start = text.trim_start_matches(['(', '[', '*', '_']);
    let opening = first_word(start);
    if OPTIONAL.has(opening) && ends_or_gives_reason(start, opening) {
        return Some(opening);
    }
    let mut in_code = false;
    let mut later = text.char_indices().filter_map(|(at, c)| {
        in_code ^= c == '`';
        let is_dash = c == '-' && text[..at].ends_with([' ', '-']);
        let is_sign = !c.is_ascii() && !c.is_alphanumeric() && !"“‘„«「『".contains(c);
        if in_code || !(matches!(c, '(' | '[' | '*') || is_dash || is_sign) {
            return None;
        }
        let clause = &text[at + c.len_utf8()..];
        let clause = clause.strip_prefix(' ').unwrap_or(clause);
        let remark = remark_opening(clause)?;
        let is_enclosed = matches!(c, '(' | '[' | '*' | '（' | '【');
        (!is_enclosed || !runs_on(&text[..at], &clause[remark.len()..])).then_some(remark)
    });
    remark_opening(text).or_else(|| later.next())
}

/// Whether there is a word both `before` and `after` a remark and its brackets.
fn runs_on(before: &str, after: &str) -> bool {
    let after = after.trim_start_matches([')', ']', '*', '）', '】']).trim_start();
    before.trim_end_matches([' ', '*']).ends_with(char::is_alphanumeric)
        && after.starts_with(char::is_alphanumeric)
}

/// The remark that `clause` opens with, up to the end of the clause.
fn remark_opening(clause: &str) -> Option<&str> {
    let word = first_word(clause);
    if word.is_empty() {
        return None;
    }
    let is_phrase =
        SET_ASIDE_IN_BRACKETS.strip(clause).is_some_and(|rest| rest.starts_with([')', ']']));
    let is_remark = is_phrase
        || (SET_ASIDE.has(word) || word == SKIP)
            && ends_or_gives_reason(clause, word)
            && references::dependency_at(clause).is_none();
    let ends = |(at, c): &(usize, char)| *at >= LONGEST || ")]*）】".contains(*c);
    is_remark
        .then(|| &clause[..clause.char_indices().find(ends).map_or(clause.len(), |(at, _)| at)])
}

/// Whether nothing but a reason follows the `word` that opens `clause`.
fn ends_or_gives_reason(clause: &str, word: &str) -> bool {
    let after = &clause[word.len()..];
    let rest = after.trim_start_matches([' ', ',', '-', '_', '/']);
    let next = first_word(rest);
    // `Blocked on the vendor` and `superseded by T009` describe nothing.
    let stands_out = || {
        word.starts_with(char::is_uppercase)
            || id::split_lettered(rest[next.len()..].trim_start()).is_some()
    };
    after.starts_with(" - ")
        || next.is_empty()
        || BECAUSE.has(next)
        || BECAUSE_OR_DESCRIBING.has(next) && stands_out()
}

/// The remark that a detail is: `Deferred: no printer` or `**Status**: Deferred`.
pub fn in_detail(line: &str) -> Option<String> {
    let bare = |text| {
        str::trim_start_matches(text, |c: char| !c.is_alphanumeric() && c != '_' && c != '*')
    };
    let line = without_bullets(line.as_bytes()).to_str().ok()?;
    let Field { name, value, .. } = Field::of(bare(line).as_bytes())?;
    let (name, value) = (name.to_str().ok()?, value.to_str().ok()?);
    if STATUS.has(name) {
        return remark_opening(value.trim_start_matches(|c: char| !c.is_alphanumeric()))
            .map(str::to_owned);
    }
    (SET_ASIDE.has(name) && !is_denial(value)).then(|| format!("{name}: {value}"))
}

/// Whether the value of a field takes it back, as in `Blocked: no`.
pub fn is_denial(value: &str) -> bool {
    NO.has(value.trim_matches(|c: char| !c.is_alphanumeric()))
}

/// The `[manual]` or `(human)` among the tags that open or end `text`.
pub fn manual_tag(text: &str) -> Option<&str> {
    const BRACKETS: [(char, char); 2] = [('[', ']'), ('(', ')')];
    let is_filler = |c| matches!(c, ' ' | '*' | '_' | '.' | '\\');
    let first = |text: &str| {
        let (_, close) = BRACKETS.iter().find(|(open, _)| text.starts_with(*open))?;
        Some(text.find(*close)? + 1)
    };
    let last =
        |text: &str| text.rfind(BRACKETS.iter().find(|(_, close)| text.ends_with(*close))?.0);
    let is_manual = |tag: &str| MANUAL.has(tag[1..tag.len() - 1].trim_matches(is_filler));

    let mut rest = text.trim_start_matches(is_filler);
    while let Some((tag, after)) = first(rest).map(|end| rest.split_at(end)) {
        // `[manual](docs/manual.md)` is a link.
        if is_manual(tag) && !after.starts_with('(') {
            return Some(tag);
        }
        rest = after.trim_start_matches(is_filler);
    }
    rest = rest.trim_end_matches(is_filler);
    while let Some((before, tag)) = last(rest).map(|start| rest.split_at(start)) {
        // So is `[the guide](manual)`, and `modes[manual]` is code.
        if before.ends_with(|c: char| c.is_ascii_alphanumeric() || c == ']' && tag.starts_with('('))
        {
            return None;
        }
        if is_manual(tag) {
            return Some(tag);
        }
        rest = before.trim_end_matches(is_filler);
    }
    None
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn remarks() {
        for (text, expected) in [
            ("Print (SKIPPED)", "SKIPPED"),
            ("[Deferred] Print", "Deferred"),
            ("Print — postponed to v2", "postponed to v2"),
            ("Print - **BLOCKED**: no printer", "BLOCKED"),
            ("SKIPPED - Print", "SKIPPED - Print"),
            ("(Optional) Print", "Optional"),
            ("Print (withdrawn)", "withdrawn"),
            ("Print (Blocked on the vendor)", "Blocked on the vendor"),
            ("Print (superseded by T009)", "superseded by T009"),
            ("Print (N/A)", "N/A"),
            ("Print [Out of scope]", "Out of scope"),
            ("Show N/A (out of scope rows too)", ""),
            ("Count skipped rows", ""),
            ("Blocked users see a notice", ""),
            ("Add the states (blocked, active)", ""),
            ("Add a name (optional)", ""),
            ("Optional fields are checked", ""),
            ("Print (blocked by T003)", ""),
            ("Show a (skipped) badge, a [BLOCKED] tag and a **dropped** row", ""),
            ("Show “skipped” or `[skipped]`", ""),
            ("Handle jobs (dropped by worker)", ""),
            ("Retry steps (skipped on failure)", ""),
        ] {
            assert_eq!(in_text(text).unwrap_or_default(), expected, "{text}");
        }
    }

    #[test]
    fn details() {
        for (line, expected) in [
            ("_Deferred: no printer_", "Deferred: no printer"),
            ("**Status**: ⏸ Deferred", "Deferred"),
            ("Blocked by: none", ""),
            ("Blocked: no", ""),
        ] {
            assert_eq!(in_detail(line).unwrap_or_default(), expected, "{line}");
        }
    }

    #[test]
    fn manual_tags() {
        for (text, expected) in [
            ("[manual] Try it", "[manual]"),
            ("[QA] **(Human)** Try it", "(Human)"),
            ("Try it (manual) (after T3).", "(manual)"),
            ("Try the [manual] mode", ""),
            ("[manual](docs/a.md) is read", ""),
            ("Read modes[manual]", ""),
            ("Try it (manual test)", ""),
        ] {
            assert_eq!(manual_tag(text).unwrap_or_default(), expected, "{text}");
        }
    }
}
