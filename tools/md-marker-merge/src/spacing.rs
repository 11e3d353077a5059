//! The white space around a block's text, which belongs to the file and not to the text.
//!
//! ```text
//! - A list item
//!   <!-- BEGIN X -->     the indentation of this marker is that of each line of the text
//!                        padding: a formatter put it there, and would put it back
//!   the text
//!                        padding
//!   <!-- END X -->
//! ```

use std::borrow::Cow;

use base::{Result, encoding};
use bstr::ByteSlice;
use markdown::{Blocks, Kind};

use crate::document::Document;
use crate::format::Format;
use crate::marker::Marker;

pub fn is_blank(line: &[u8]) -> bool {
    line.trim_ascii_start().is_empty()
}

/// Whole lines, with the blank ones at each end set apart. If all are blank, they are `before`.
pub struct Padded<'a> {
    pub before: &'a [u8],
    pub text: &'a [u8],
    pub after: &'a [u8],
}

impl<'a> Padded<'a> {
    pub fn of(lines: &'a [u8]) -> Self {
        let leading = lines.lines_with_terminator().take_while(|line| is_blank(line));
        let (before, rest) = lines.split_at(leading.map(<[u8]>::len).sum());
        let trailing = rest.lines_with_terminator().rev().take_while(|line| is_blank(line));
        let (text, after) = rest.split_at(rest.len() - trailing.map(<[u8]>::len).sum::<usize>());
        Self { before, text, after }
    }
}

/// The ends of a block's text at which there must be a blank line.
#[derive(Clone, Copy, Default)]
pub struct Padding {
    pub before: bool,
    pub after: bool,
}

/// Whether a line of words right below Markdown `text` would continue its paragraph, list or table.
pub fn ends_open(text: &[u8]) -> bool {
    let (mut blocks, mut is_open) = (Blocks::new(text), false);
    while let Some(block) = blocks.read() {
        is_open = matches!(block.kind, Kind::Text | Kind::Item | Kind::Row);
    }
    is_open
}

/// Gives the new body, which is `out[start..]`, the padding that `old_body` has. Where that has
/// none, the new body keeps its own, or else gets an `ending` if one is `needed`.
pub fn keep_padding(
    out: &mut Vec<u8>,
    start: usize,
    old_body: &[u8],
    needed: Padding,
    ending: &[u8],
) {
    let (old, new) = (Padded::of(old_body), Padded::of(&out[start..]));
    let choose = |old: &[u8], new: &[u8], is_needed: bool| {
        let default = if is_needed { ending } else { b"" };
        [old, new].into_iter().find(|lines| !lines.is_empty()).unwrap_or(default).to_vec()
    };
    let old_after = if old.text.is_empty() { old.before } else { old.after };
    let before = choose(old.before, new.before, needed.before);
    let after =
        if new.text.is_empty() { vec![] } else { choose(old_after, new.after, needed.after) };
    let text_start = start + new.before.len();
    out.truncate(text_start + new.text.len());
    out.extend(after);
    out.splice(start..text_start, before);
}

/// Whether `old` is `new` with more blank lines next to the markers that both hold.
pub fn differs_only_in_padding(old: &[u8], new: &[u8], format: Format) -> bool {
    let is_marker = |line: &[u8]| Marker::parse(line, format).is_some();
    let mut old_lines = old.lines_with_terminator().peekable();
    let mut follows_marker = false;
    for line in new.lines_with_terminator() {
        let may_be_padded = follows_marker || is_marker(line);
        while old_lines.next_if(|old| may_be_padded && *old != line && is_blank(old)).is_some() {}
        if old_lines.next() != Some(line) {
            return false;
        }
        follows_marker = is_marker(line) || follows_marker && is_blank(line);
    }
    old_lines.next().is_none()
}

/// How a file lays out the lines of a block.
#[derive(Clone, Copy)]
pub struct Layout<'a> {
    pub indent: &'a [u8],
    pub ending: &'static [u8],
    is_markdown: bool,
}

impl<'a> Layout<'a> {
    /// The layout of the block whose begin marker is the line at `start`.
    pub fn of_block(document: Document<'a>, start: usize) -> Self {
        let line = document.bytes[start..].lines_with_terminator().next().unwrap_or_default();
        let indent = &line[..line.iter().take_while(|b| matches!(b, b' ' | b'\t')).count()];
        let ending: &[u8] = if line.ends_with(b"\r\n") { b"\r\n" } else { b"\n" };
        Self { indent, ending, is_markdown: document.is_markdown }
    }

    /// The layout of a new block, or of the whole file.
    pub fn of_file(document: Document<'a>) -> Self {
        Self { indent: b"", ..Self::of_block(document, 0) }
    }

    /// In code and settings, text that comes indented like the markers is indented no further.
    fn is_indented_already(&self, text: &[u8]) -> bool {
        !self.is_markdown
            && text.lines().all(|line| is_blank(line) || line.starts_with(self.indent))
    }

    /// `text`, whose lines end in LF, as it stands in the file.
    pub fn apply<'t>(&self, text: &'t [u8]) -> Result<Cow<'t, [u8]>> {
        let is_plain = self.indent.is_empty() || self.is_indented_already(text);
        let indent = if is_plain { b"" } else { self.indent };
        if is_plain && self.ending == b"\n" {
            return Ok(text.into());
        }
        let mut laid_out = Vec::with_capacity(text.len());
        for line in text.lines() {
            for part in [if line.is_empty() { b"" } else { indent }, line, self.ending] {
                laid_out.extend_from_slice(part);
            }
            if laid_out.len() as u64 > base::MAX_BYTES {
                return Err(base::too_large());
            }
        }
        Ok(laid_out.into())
    }

    /// The text that `apply` would turn into `body`, without the padding.
    pub fn undo(&self, body: &[u8]) -> Vec<u8> {
        let text = encoding::plain(Padded::of(body).text);
        if self.indent.is_empty() || !text.starts_with(self.indent) {
            return text.into_owned();
        }
        let lines = text.lines_with_terminator();
        let unindented: Vec<u8> =
            bstr::concat(lines.map(|line| line.strip_prefix(self.indent).unwrap_or(line)));
        if self.is_indented_already(&unindented) { text.into_owned() } else { unindented }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[track_caller]
    fn check(old: &str, new: &str, expected: &str) {
        let mut out = format!("top\n{new}").into_bytes();
        keep_padding(&mut out, 4, old.as_bytes(), Padding::default(), b"\n");
        assert_eq!(out[4..].as_bstr(), expected, "{old:?} and {new:?}");
    }

    #[test]
    fn padding_is_kept() {
        check("a\n", "b\n", "b\n");
        check("\na\n\n", "b\n", "\nb\n\n");
        check("\na\n", "b\n\n", "\nb\n\n");
        check("\na\n\n", "\n\nb\n\n\n", "\nb\n\n");
        check("\n", "b\n", "\nb\n\n");
        check("\na\n\n", "", "\n");
        check("", "", "");
    }

    #[test]
    fn only_blank_lines_next_to_a_marker_are_padding() {
        let new = "a\nb\n<!-- BEGIN Y -->\nc\n<!-- END Y -->\n";
        for (old, expected) in [
            (new, true),
            ("a\nb\n\n<!-- BEGIN Y -->\n\nc\n\n<!-- END Y -->\n", true),
            ("a\n\nb\n<!-- BEGIN Y -->\nc\n<!-- END Y -->\n", false),
            ("a\nb\n<!-- BEGIN Y -->\nc\n<!-- END Y -->\nd\n", false),
        ] {
            let same = differs_only_in_padding(old.as_bytes(), new.as_bytes(), Format::Markdown);
            assert_eq!(same, expected, "{old}");
        }
    }
}
