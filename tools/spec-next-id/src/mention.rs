//! Finding a name or a number in text, as a whole word.

use base::word;
use bstr::ByteSlice;

/// Where `name` stands whole in `text`: `002-api` is not in `002-api-keys`.
fn places<'a>(text: &'a [u8], name: &'a str) -> impl Iterator<Item = usize> + 'a {
    text.find_iter(name).filter(|&start| {
        !goes_on(text[..start].chars().rev()) && !goes_on(text[start + name.len()..].chars())
    })
}

/// Whether the characters beyond one end of a name are more of the same word.
fn goes_on(mut beyond: impl Iterator<Item = char>) -> bool {
    match beyond.next() {
        // Emphasis is no part of a name: `_002-api_`.
        Some('-' | '_') => beyond.next().is_some_and(|c| c.is_ascii_alphanumeric()),
        next => next.is_some_and(|c| c.is_ascii_alphanumeric() || word::is_mark(c)),
    }
}

pub fn holds_name(text: &[u8], name: &str) -> bool {
    places(text, name).next().is_some()
}

/// Whether a run of digits in `text` is `value`, however it is padded.
pub fn holds_figure(text: &[u8], value: u32) -> bool {
    let mut figures = text.split(|byte| !byte.is_ascii_digit());
    figures.any(|digits| digits.to_str_lossy().parse() == Ok(value))
}

/// The stretches of `text` that have a quotation mark at each end.
pub fn quoted(text: &[u8]) -> impl Iterator<Item = &[u8]> {
    let mut pieces = text.split(|byte| b"'\"".contains(byte));
    pieces.next();
    pieces.next_back();
    pieces
}

/// `text` with `new` wherever `old` stands whole.
pub fn replace_name(text: &[u8], old: &str, new: &str) -> Vec<u8> {
    let (mut replaced, mut copied) = (Vec::with_capacity(text.len()), 0);
    for start in places(text, old) {
        replaced.extend_from_slice(&text[copied..start]);
        replaced.extend_from_slice(new.as_bytes());
        copied = start + old.len();
    }
    replaced.extend_from_slice(&text[copied..]);
    replaced
}

#[test]
fn only_the_whole_name_is_replaced() {
    for (text, expected) in [
        ("`002-api`, specs/002-api/plan.md\r\n", "`004-api`, specs/004-api/plan.md\r\n"),
        ("_002-api_ 002-api.", "_004-api_ 004-api."),
        ("002-api-keys 1002-api 002-apis x-002-api", "002-api-keys 1002-api 002-apis x-002-api"),
    ] {
        assert_eq!(replace_name(text.as_bytes(), "002-api", "004-api").as_bstr(), expected);
    }
}
