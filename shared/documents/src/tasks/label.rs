//! The labels of the headings that may be phases.
//!
//! ```text
//! worded      ## Phase 1: Setup    ## Phase 3.1    ## Phase A    ## 阶段 2    ## 第二阶段
//! numbered    ## 1. Parser         only the outermost, and only where no worded phase has a task
//! neither     ## Phase Dependencies
//! ```

use super::id;
use crate::vocabulary::order::{NUMERALS, PHASE};

fn without_decoration(title: &str) -> &str {
    title.trim_start_matches(|c: char| !c.is_alphanumeric())
}

fn is_numeral(c: char) -> bool {
    c.is_numeric() || !c.is_ascii() && NUMERALS.contains(c)
}

/// The number or letter, in lower case, of a title that has a word for "phase".
pub fn worded_label(title: &str) -> Option<Box<str>> {
    let start: String = without_decoration(title).chars().take(24).collect();
    let title = start.to_lowercase();
    if let Some(rest) = PHASE.strip(&title) {
        let text = rest.trim_start_matches(|c: char| c.is_whitespace() || c == '-');
        let label = text.split(|c: char| !c.is_alphanumeric() && c != '.').next()?;
        let letters = label.trim_end_matches(|c: char| c.is_ascii_digit() || c == '.');
        let is_roman = !letters.is_empty() && letters.chars().all(|c| "ivx".contains(c));
        let is_letter = rest.starts_with(char::is_whitespace) && (letters.len() == 1 || is_roman);
        return (text.starts_with(is_numeral) || is_letter)
            .then(|| label.trim_end_matches('.').into());
    }
    // In Chinese, Japanese and Korean the number may come first.
    let counted = title.trim_start_matches('第').trim_start();
    let (label, rest) =
        counted.split_at(counted.len() - counted.trim_start_matches(is_numeral).len());
    let is_word = |word: &str| !word.is_ascii() && rest.trim_start().starts_with(word);
    (!label.is_empty() && PHASE.iter().any(is_word)).then(|| label.into())
}

/// The number that a title opens with. `## 3 open questions` and `## 2026 plan` have none.
pub fn numbered_label(title: &str) -> Option<Box<str>> {
    let title = without_decoration(title);
    let bare = || {
        let (number, rest) = id::split_number(title)?;
        let is_title =
            number.len() <= 2 && !rest.strip_prefix(' ')?.starts_with(char::is_lowercase);
        is_title.then_some((number, rest))
    };
    Some(id::split_numbered(title).or_else(bare)?.0.to_lowercase().into())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn labels() {
        for (title, label) in [
            ("Phase 1: Setup", Some("1")),
            ("🚀 **PHASE 3.1.** Tests", Some("3.1")),
            ("Phase A", Some("a")),
            ("Phase IV - Polish", Some("iv")),
            ("阶段 2：核心", Some("2")),
            ("第二阶段", Some("二")),
            ("Phase Dependencies", None),
            ("1. Parser", Some("1")),
            ("2 Writer", Some("2")),
            ("3 open questions", None),
            ("2026 Plan", None),
        ] {
            assert_eq!(worded_label(title).or(numbered_label(title)).as_deref(), label, "{title}");
        }
    }
}
