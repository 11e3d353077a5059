//! The lines that a reader of the rendered page sees: no front matter, code or comments.
//!
//! ```text
//! document = [front matter] { fence | { text | code span | comment } NEWLINE }
//! comment  = "<!--" … "-->"     one that starts in mid-line must end within its paragraph
//! ```
//!
//! What is never closed hides nothing: it is read as text, with a warning. Each line keeps its
//! number and its offsets:
//!
//! ```text
//! a <!-- b --> c     line 1: "a            c"
//! ~~~sh              line 2: ""
//! ls
//! ~~~
//! <!-- d             line 5: "<!-- d", and a warning
//! ```

use std::borrow::Cow;

use bstr::ByteSlice;

use super::{Item, Line, Lines, Reader, code_span, list_item};

pub struct ProseLine<'a> {
    pub number: usize,
    /// The offset of `text` in the document.
    pub start: usize,
    /// The line, with spaces in place of its comments so that offsets hold. A fence is one
    /// empty line.
    pub text: Cow<'a, [u8]>,
}

pub struct Prose<'a> {
    reader: Reader<'a>,
    /// The body of a fence that lost its end or wraps the document, while it is read as prose.
    fence_body: Option<Reader<'a>>,
    /// The offset at which the comment that is open ends.
    comment_end: usize,
    /// Up to this offset, a comment that starts in the middle of a line is known to find no end.
    unclosed_until: usize,
    no_more_comments: bool,
    /// Fences and comments that were never closed, and so were read as prose.
    pub warnings: Vec<String>,
}

impl<'a> Prose<'a> {
    pub fn new(bytes: &'a [u8]) -> Self {
        let mut lines = Lines::new(bytes);
        lines.front_matter();
        Self {
            reader: Reader::of_prose(lines),
            fence_body: None,
            comment_end: 0,
            unclosed_until: 0,
            no_more_comments: false,
            warnings: vec![],
        }
    }

    /// The next line as it is written.
    pub(crate) fn peek(&self) -> Option<&'a [u8]> {
        let reader = self.fence_body.as_ref().unwrap_or(&self.reader);
        let line = reader.lines.clone().next()?;
        (line.start >= self.comment_end).then_some(line.text)
    }

    fn unclosed(&mut self, what: &str, line: usize) {
        const MOST: usize = 20;
        if self.warnings.len() < MOST {
            self.warnings.push(format!(
                "line {line}: a {what} is never closed, so what follows it is read as text"
            ));
        }
    }

    /// The offset after the `-->` that ends a comment opened at `column` of `line`.
    fn end_of_comment(&mut self, line: &Line, column: usize) -> Option<usize> {
        let (from, lines) = (line.start + column + 2, &self.reader.lines);
        if self.no_more_comments {
            return None;
        }
        if line.text[..column].iter().rev().all(u8::is_ascii_whitespace) {
            let end = lines.bytes[from..].find("-->").map(|at| from + at + 3);
            if end.is_none() {
                self.no_more_comments = true;
                self.unclosed("comment", line.number);
            }
            return end;
        }
        // In the middle of a line, a comment cannot outlast its paragraph.
        if from < self.unclosed_until {
            return None;
        }
        let first = Line { start: from, text: &line.text[column + 2..], ..*line };
        let rest =
            lines.clone().take_while(|next| !next.is_blank() && list_item(next.text).is_none());
        for line in [first].into_iter().chain(rest.filter(|_| self.fence_body.is_none())) {
            match line.text.find("-->") {
                Some(at) => return Some(line.start + at + 3),
                None => self.unclosed_until = line.end(),
            }
        }
        None
    }

    fn without_comments(&mut self, line: Line<'a>) -> Cow<'a, [u8]> {
        let mut text = Cow::Borrowed(line.text);
        if self.comment_end <= line.start && line.text.find_byte(b'<').is_none() {
            return text;
        }
        let mut at = 0;
        while at < line.text.len() {
            let rest = &line.text[at..];
            if self.comment_end > line.start + at {
                let end = (self.comment_end - line.start).min(line.text.len());
                text.to_mut()[at..end].fill(b' ');
                at = end;
            } else if rest[0] == b'`' {
                at += code_span(rest);
            } else if rest.starts_with(b"<!--")
                && let Some(end) = self.end_of_comment(&line, at)
            {
                self.comment_end = end;
            } else {
                at += 1;
            }
        }
        text
    }
}

impl<'a> Iterator for Prose<'a> {
    type Item = ProseLine<'a>;

    fn next(&mut self) -> Option<ProseLine<'a>> {
        self.fence_body.take_if(|body| body.lines.at == body.lines.bytes.len());
        let reader = self.fence_body.as_mut().unwrap_or(&mut self.reader);
        let in_comment = reader.lines.at < self.comment_end;
        let item = if in_comment { Item::Line(reader.lines.next()?) } else { reader.next()? };
        let (line, text) = match item {
            Item::Line(line) => (line, self.without_comments(line)),
            Item::Fence(fence) => {
                // An example of Markdown shows fences on purpose. Anything else lost its end, and
                // the fence that seemed to close it belongs to the one that reopened it.
                let is_markdown = fence.is_language(&["markdown", "md"]);
                let is_titled =
                    fence.body.clone().next().is_some_and(|l| l.text.starts_with(b"# "));
                if is_markdown && is_titled && fence.open.number == 1 {
                    // Agents sometimes save a document with the fence that they wrote it in.
                    self.fence_body = Some(Reader::of_prose(fence.body));
                } else if fence.reopened && !is_markdown && self.fence_body.is_none() {
                    self.unclosed("code fence", fence.open.number);
                    let end = fence.close.map_or(fence.body.bytes.len(), |close| close.end());
                    let mut body = fence.body;
                    body.bytes = &self.reader.lines.bytes[..end];
                    self.fence_body = Some(Reader::of_prose(body));
                } else if fence.close.is_none() && !fence.is_quoted() {
                    self.unclosed("code fence", fence.open.number);
                }
                (fence.open, Cow::default())
            }
            Item::Unclosed(fence) => {
                self.unclosed("code fence", fence.open.number);
                (fence.open, Cow::default())
            }
        };
        Some(ProseLine { number: line.number, start: line.start, text })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// In `document`, `|` ends a line. `expected` has each line's number and words, and then `!` for
    /// each warning.
    #[track_caller]
    fn check(document: &str, expected: &str) {
        let text = document.replace('|', "\n");
        let mut prose = Prose::new(text.as_bytes());
        let show = |line: ProseLine| {
            let words = bstr::join(" ", line.text.fields_with(char::is_whitespace));
            format!("{}:{}", line.number, words.as_bstr())
        };
        let lines: Vec<_> = prose.by_ref().map(show).collect();
        assert_eq!(lines.join(" ") + &"!".repeat(prose.warnings.len()), expected, "{document}");
    }

    #[test]
    fn front_matter_code_and_comments_are_hidden() {
        check("---|k: v|---|a", "4:a");
        check("a|```|b|```|c", "1:a 2: 5:c");
        check("a <!-- b --> c", "1:a c");
        check("<!-- a||```|b --> c|d", "1: 2: 3: 4:c 5:d");
        check("`<!--` a -->", "1:`<!--` a -->");
    }

    #[test]
    fn what_is_never_closed_hides_nothing() {
        check("<!-- a|b", "1:<!-- a 2:b!");
        check("a <!-- b||c -->", "1:a <!-- b 2: 3:c -->");
        check("```|a", "1: 2:a!");
        check("```sh|a|```sh|b|```|c", "1: 2:a 3: 6:c!");
        check("- a|  ```|  b|- [ ] c", "1:- a 2: 4:- [ ] c!");
    }

    #[test]
    fn a_fence_around_the_whole_document_is_looked_through() {
        check("```markdown|# A|b|```", "1: 2:# A 3:b");
        check("```markdown|b|```", "1:");
    }
}
