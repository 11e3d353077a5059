//! Replacing runs of bytes.

use std::ops::Range;

use bstr::ByteSlice;

use crate::tasks::list::List;

pub struct Splice {
    pub(super) range: Range<usize>,
    pub(super) text: Vec<u8>,
}

impl Splice {
    /// What it takes out of `bytes`, if that is all that it does.
    pub fn removed<'b>(&self, bytes: &'b [u8]) -> Option<&'b [u8]> {
        self.text.is_empty().then(|| bytes[self.range.clone()].trim_ascii())
    }

    pub(super) fn new(range: Range<usize>, text: impl Into<Vec<u8>>) -> Self {
        Self { range, text: text.into() }
    }

    /// Puts `lines` after the line whose ending starts at `end`. Each comes with an ending before
    /// it and not after, so a file that lacks a last one still does.
    pub(super) fn lines_after(list: &List, end: usize, lines: &[&[u8]]) -> Self {
        let input = list.texts.input;
        let near = input[end..].find_byte(b'\n').map(|lf| end + lf).or(input.rfind_byte(b'\n'));
        let is_crlf = near.is_some_and(|lf| input[..lf].ends_with(b"\r"));
        let ending: &[u8] = if is_crlf { b"\r\n" } else { b"\n" };
        Self::new(end..end, bstr::concat(lines.iter().flat_map(|line| [ending, line])))
    }
}

/// `bytes` with `splices` made. Those at one place are made in their order.
pub fn apply(bytes: &[u8], splices: &mut [Splice]) -> Vec<u8> {
    splices.sort_by_key(|splice| splice.range.start);
    let added: usize = splices.iter().map(|splice| splice.text.len()).sum();
    let (mut out, mut at) = (Vec::with_capacity(bytes.len() + added), 0);
    for Splice { range, text } in splices {
        out.extend_from_slice(&bytes[at..range.start.max(at)]);
        out.extend_from_slice(text);
        at = at.max(range.end);
    }
    out.extend_from_slice(&bytes[at..]);
    out
}
