//! Writing text so that it stays text. Code spans are kept, since they hold nothing else.

use crate::syntax::code_span;

/// Where text is to stand.
#[derive(Clone, Copy, PartialEq)]
pub enum Place {
    /// In a line that is meant as Markdown. Only a comment is kept from starting or ending.
    Markdown,
    /// Inside emphasis, in a file that people read as it is. Only what would act is escaped.
    Emphasis,
    /// Anywhere in a page that is rendered, a table included.
    Report,
}

/// One line of `text`, with a backslash before whatever would act as Markdown in its `place`.
pub fn escape(text: &str, place: Place) -> String {
    let escaped = outside_code(text, |part, escaped| {
        for (at, c) in part.char_indices() {
            let (before, after) = (&part[..at], &part[at + c.len_utf8()..]);
            let is_between =
                |test: fn(char) -> bool| before.ends_with(test) && after.starts_with(test);
            let acts = match c {
                '!' => before.ends_with('<') && after.starts_with("--"),
                '>' => before.ends_with("--"),
                _ if place == Place::Markdown => false,
                '_' => !is_between(char::is_alphanumeric),
                '*' => !is_between(char::is_whitespace),
                '\\' => !after.starts_with(char::is_alphanumeric),
                '<' => !after.starts_with([' ', '=']),
                '`' => true,
                '[' | ']' | '~' | '&' | '$' => place == Place::Report,
                _ => false,
            };
            escaped.extend(acts.then_some('\\').into_iter().chain([c]));
        }
    });
    let line = escaped.replace(char::is_control, " ");
    if place == Place::Report { escape_pipes(&line) } else { line }
}

/// `text` as it must stand in a cell of a table, where even code does not hide a pipe.
pub fn escape_pipes(text: &str) -> String {
    text.replace('|', "\\|")
}

pub fn unescape_pipes(cell: &str) -> String {
    cell.replace("\\|", "|")
}

/// `text` without the backslashes that escape.
pub fn unescape(text: &str) -> String {
    outside_code(text, |part, plain| {
        let mut chars = part.chars().peekable();
        while let Some(c) = chars.next() {
            let escaped = chars.next_if(|next| c == '\\' && next.is_ascii_punctuation());
            plain.push(escaped.unwrap_or(c));
        }
    })
}

/// Copies the code spans of `text`, and has `rewrite` add what lies between them.
fn outside_code(text: &str, rewrite: impl Fn(&str, &mut String)) -> String {
    let (mut result, mut from, mut at) = (String::with_capacity(text.len()), 0, 0);
    while let Some(start) = text[at..].find('`').map(|found| at + found) {
        let is_escaped = text[..start].ends_with('\\');
        at = start + if is_escaped { 1 } else { code_span(&text.as_bytes()[start..]) };
        let span = &text[start..at];
        if !span.trim_matches('`').is_empty() {
            rewrite(&text[from..start], &mut result);
            result.push_str(span);
            from = at;
        }
    }
    rewrite(&text[from..], &mut result);
    result
}

#[test]
fn what_would_act_is_escaped_and_comes_back() {
    for (text, place, expected) in [
        ("[P] *a* <!-- b --> `<!--`", Place::Markdown, r"[P] *a* <\!-- b --\> `<!--`"),
        ("no API_KEY, 2 * 3 < $7 [a]", Place::Emphasis, "no API_KEY, 2 * 3 < $7 [a]"),
        (r"_a_ `_b` <i> c:\d \", Place::Emphasis, r"\_a\_ `_b` \<i> c:\d \\"),
        ("[a](b) `c|d` | ~e &lt; `", Place::Report, r"\[a\](b) `c\|d` \| \~e \&lt; \`"),
    ] {
        assert_eq!(escape(text, place), expected);
        assert_eq!(unescape(&unescape_pipes(expected)), text);
    }
}
