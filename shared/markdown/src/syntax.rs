//! The shapes of a single line: quotes, list items, headings, table rows, code spans.
//!
//! ```text
//! quote     = { ">" | white space } text
//! list item = ("-" | "*" | "+" | "•" | digits ("." | ")")) space text     at most nine digits
//! heading   = "#"… space title                                            one to six marks
//! table row = "|" { cell "|" } [cell]                                     "\|" ends no cell
//! code span = backticks text backticks                                    as many as opened it
//! ```
//!
//! Any of the first four may be indented. Each function reads one shape, so callers combine them:
//! for `> 2. Build`, `unquote` gives `2. Build`, and `list_item` of that gives `Build`.

use bstr::ByteSlice;

/// `text` without its indentation and block quote marks.
pub fn unquote(text: &[u8]) -> &[u8] {
    &text[text.iter().take_while(|&&b| b == b'>' || b.is_ascii_whitespace()).count()..]
}

/// What follows the bullet or number, if `text` is a list item.
pub fn list_item(text: &[u8]) -> Option<&[u8]> {
    let text = text.trim_ascii_start();
    let digits = text.iter().take(9).take_while(|b| b.is_ascii_digit()).count();
    let rest = match (digits, &text[digits..]) {
        (0, [b'-' | b'*' | b'+', rest @ ..]) | (1.., [b'.' | b')', rest @ ..]) => rest,
        (0, rest) => rest.strip_prefix("•".as_bytes())?,
        _ => return None,
    };
    let rest = rest
        .strip_prefix("\u{a0}".as_bytes())
        .or(rest.strip_prefix(b" "))
        .or(rest.strip_prefix(b"\t"))?;
    Some(rest.trim_ascii_start())
}

/// The level and title of a `#` heading.
pub fn heading(text: &[u8]) -> Option<(usize, &[u8])> {
    let text = text.trim_ascii_start();
    let level = text.iter().take_while(|&&b| b == b'#').count();
    let spaced = text.get(level).is_some_and(|b| b.is_ascii_whitespace() || !b.is_ascii());
    ((1..=6).contains(&level) && spaced)
        .then(|| (level, text[level..].trim_with(char::is_whitespace)))
}

/// The cells of a table row, each with its offset in `text`.
pub fn table_cells(text: &[u8]) -> Option<impl Iterator<Item = (usize, &[u8])>> {
    let mut at = text.len() - text.trim_ascii_start().strip_prefix(b"|")?.len();
    Some(std::iter::from_fn(move || {
        let rest = text.get(at..).filter(|rest| !rest.trim_ascii_start().is_empty())?;
        let is_edge = |&i: &usize| rest[i] == b'|' && (i == 0 || rest[i - 1] != b'\\');
        let cell = &rest[..(0..rest.len()).find(is_edge).unwrap_or(rest.len())];
        let start = at + cell.len() - cell.trim_ascii_start().len();
        at += cell.len() + 1;
        Some((start, cell.trim_ascii()))
    }))
}

/// For `text` that starts with backticks: the length of the code span they open, or of the
/// backticks alone if nothing closes it.
pub fn code_span(text: &[u8]) -> usize {
    let ticks = |from: usize| text[from..].iter().take_while(|&&b| b == b'`').count();
    let open = ticks(0);
    // A length can fail only once a line, so capping the lengths keeps a line linear.
    let mut at = if open <= 4 { open } else { text.len() };
    while at < text.len() {
        match ticks(at) {
            run if run == open => return at + run,
            run => at += run.max(1),
        }
    }
    open
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Compares what `read` makes of each line, which is "-" where the line is not of its shape.
    #[track_caller]
    fn check(read: impl Fn(&[u8]) -> Option<String>, table: &[(&str, &str)]) {
        for (line, expected) in table {
            assert_eq!(read(line.as_bytes()).as_deref().unwrap_or("-"), *expected, "{line}");
        }
    }

    fn show(text: &[u8]) -> String {
        text.to_str_lossy().into()
    }

    #[test]
    fn quotes() {
        check(|line| Some(show(unquote(line))), &[(" > >a > b", "a > b"), ("a", "a"), (">", "")]);
    }

    #[test]
    fn list_items() {
        let table = [
            ("  - a", "a"),
            ("12)\ta", "a"),
            ("•\u{a0}a", "a"),
            ("* ", ""),
            ("-a", "-"),
            ("1.5 a", "-"),
            ("1234567890. a", "-"),
        ];
        check(|line| list_item(line).map(show), &table);
    }

    #[test]
    fn headings() {
        let table =
            [("## A b ", "2 A b"), ("  #\u{3000}題", "1 題"), ("#a", "-"), ("####### a", "-")];
        check(
            |line| heading(line).map(|(level, title)| format!("{level} {}", show(title))),
            &table,
        );
    }

    #[test]
    fn table_rows() {
        let cell = |(at, text): (usize, &[u8])| format!("[{at}:{}]", show(text));
        let table = [
            ("| a | b |", "[2:a][6:b]"),
            (" |a||b", "[2:a][4:][5:b]"),
            (r"|a\|b|", r"[1:a\|b]"),
            ("a | b", "-"),
        ];
        check(|line| Some(table_cells(line)?.map(cell).collect()), &table);
    }

    #[test]
    fn code_spans() {
        let table =
            [("`a` b", "`a`"), ("``a`b`` c", "``a`b``"), ("`a``", "`"), ("`````a`````", "`````")];
        check(|line| Some(show(&line[..code_span(line)])), &table);
    }
}
