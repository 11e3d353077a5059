//! The end of a long message, which is where a test runner or a compiler gives its verdict.

/// The end of `text`, in at most `most` characters. Where that is not all, it opens with an
/// ellipsis and, if it can, with a whole line: the last 8 of "one⏎two⏎three" are "…three".
pub fn ending(text: &str, most: usize) -> String {
    let text = text.trim();
    let mut starts = text.char_indices().rev().map(|(at, _)| at);
    // The character `most` from the end gives way to the ellipsis, if any other comes before it.
    let Some(cut) = starts.nth(most.saturating_sub(1)).filter(|&cut| cut > 0) else {
        return text.to_owned();
    };
    let kept = match text[cut..].split_once('\n') {
        Some((_, whole_lines)) => whole_lines,
        None => &text[cut + text[cut..].chars().next().map_or(0, char::len_utf8)..],
    };
    format!("…{kept}")
}

#[test]
fn a_long_message_keeps_its_end() {
    for (text, most, kept) in [
        ("short\n", 5, "short"),
        ("one\ntwo\nthree", 13, "one\ntwo\nthree"),
        ("one\ntwo\nthree", 10, "…two\nthree"),
        ("one\ntwo\nthree", 8, "…three"),
        ("abcdef", 4, "…def"),
        ("导出月度报告", 3, "…报告"),
    ] {
        assert_eq!(ending(text, most), kept, "{text}");
    }
}
