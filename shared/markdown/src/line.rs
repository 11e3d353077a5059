//! Lines, with their numbers and places.
//!
//! ```text
//! document     = [BOM] [front matter] { text ("\n" | "\r\n") } [text]
//! front matter = "---" { blank | "#" comment } key ":" … "---"     each on a line of its own
//!              | "+++" … "+++"
//! ```
//!
//! A CR that no LF follows is text. The bytes `a\r\nb` are two lines: number 1 starts at 0, with the
//! text `a` and the ending `\r\n`; number 2 starts at 3, with the text `b` and no ending.

use base::encoding;
use bstr::ByteSlice;

#[derive(Clone, Copy)]
pub struct Line<'a> {
    /// Counted from 1.
    pub number: usize,
    /// The offset of `text` in the document.
    pub start: usize,
    /// The line without its ending.
    pub text: &'a [u8],
    /// LF, CRLF, or nothing on a last line that lacks one.
    pub ending: &'a [u8],
}

impl Line<'_> {
    /// The offset of the next line.
    pub fn end(&self) -> usize {
        self.start + self.text.len() + self.ending.len()
    }

    pub fn is_blank(&self) -> bool {
        self.text.trim_ascii_start().is_empty()
    }
}

#[derive(Clone)]
pub struct Lines<'a> {
    /// The document, up to where these lines end.
    pub(super) bytes: &'a [u8],
    pub(super) at: usize,
    number: usize,
}

impl<'a> Lines<'a> {
    /// The lines of a document. A BOM is no part of the first.
    pub fn new(bytes: &'a [u8]) -> Self {
        Self { bytes, at: encoding::bom_len(bytes), number: 0 }
    }

    /// Takes the front matter, YAML or TOML, off the start of a document, and gives its lines.
    pub fn front_matter(&mut self) -> Option<Self> {
        let mut after = self.clone();
        let rule = after.next()?.text.trim_ascii_end();
        let inside = after.clone();
        let opens_with_key = || {
            let first = inside.clone().find(|l| !l.is_blank() && !l.text.starts_with(b"#"));
            first.and_then(|line| line.text.split_once_str(":")).is_some_and(|(key, _)| {
                key.iter().all(|&b| b.is_ascii_alphanumeric() || b"_-\"'".contains(&b))
            })
        };
        // Without a key first, `---` is a horizontal rule.
        if !(rule == b"+++" || rule == b"---" && opens_with_key()) {
            return None;
        }
        let close = after.find(|line| line.text.trim_ascii_end() == rule)?;
        *self = after;
        Some(inside.until(close.start))
    }

    pub(super) fn until(self, end: usize) -> Self {
        Self { bytes: &self.bytes[..end], ..self }
    }
}

impl<'a> Iterator for Lines<'a> {
    type Item = Line<'a>;

    #[inline]
    fn next(&mut self) -> Option<Line<'a>> {
        let rest = &self.bytes[self.at..];
        let (length, full) = match rest.find_byte(b'\n') {
            Some(lf) => (lf - usize::from(lf > 0 && rest[lf - 1] == b'\r'), lf + 1),
            None if rest.is_empty() => return None,
            None => (rest.len(), rest.len()),
        };
        self.number += 1;
        let start = self.at;
        self.at += full;
        Some(Line {
            number: self.number,
            start,
            text: &rest[..length],
            ending: &rest[length..full],
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// `expected` has `number@start:text` for each line after the front matter.
    #[track_caller]
    fn check(document: &str, expected: &str) {
        let mut lines = Lines::new(document.as_bytes());
        lines.front_matter();
        let show = |line: Line| {
            assert_eq!(
                document.as_bytes()[line.start..line.end()],
                [line.text, line.ending].concat()
            );
            format!("{}@{}:{}", line.number, line.start, line.text.as_bstr())
        };
        assert_eq!(lines.map(show).collect::<Vec<_>>().join(" "), expected, "{document:?}");
    }

    #[test]
    fn a_line_ends_in_lf_or_crlf() {
        check("", "");
        check("a\r\nb", "1@0:a 2@3:b");
        check("\n\n", "1@0: 2@1:");
        check("a\rb\n", "1@0:a\rb");
        check("\u{feff}a\n", "1@3:a");
    }

    #[test]
    fn front_matter_starts_with_a_key_and_is_closed() {
        check("---\nk: v\n---\na", "4@13:a");
        check("---\n# c\nk: v\n--- \n", "");
        check("+++\nk = 1\n+++\na", "4@14:a");
        check("---\nk: v", "1@0:--- 2@4:k: v");
        check("---\na b: c\n---", "1@0:--- 2@4:a b: c 3@11:---");
    }
}
