//! A file's bytes with its format: its lines outside code fences, and the markers that pair up.
//!
//! ```text
//! document = [preamble] { marker | code fence | any other line }
//! preamble = front matter | a "#!", "<?php" or "<?xml" line
//! ```
//!
//! Each name is paired by itself, so pairs may nest or overlap:
//!
//! ```text
//! <!-- BEGIN A -->     unpaired: the next line begins A again
//! <!-- BEGIN A -->     a pair with line 4
//! <!-- END B -->       unpaired
//! <!-- END A -->
//! ```

use std::collections::HashMap;
use std::ops::Range;
use std::path::Path;

use base::{Error, Result, encoding};
use bstr::ByteSlice;
use markdown::{Item, Line, Lines, Reader};

use crate::block::Block;
use crate::format::Format;
use crate::marker::{Edge, Marker, Name};

/// The most marker lines in a document. Each takes memory, and real files have a few.
pub const MAX_MARKERS: usize = 1_000_000;

#[derive(Clone, Copy)]
pub struct Document<'a> {
    pub bytes: &'a [u8],
    pub format: Format,
    /// Whether it is read as Markdown, which has code fences and front matter.
    pub is_markdown: bool,
}

/// Where a pair of marker lines lies, in offsets.
#[derive(Clone, Copy)]
pub struct Region {
    pub start: usize,
    body_start: usize,
    body_end: usize,
    pub end: usize,
}

impl Region {
    pub fn between(begin: &Line, end: &Line) -> Self {
        Self { start: begin.start, body_start: begin.end(), body_end: end.start, end: end.end() }
    }

    /// With the marker lines.
    pub fn outer(self) -> Range<usize> {
        self.start..self.end
    }

    /// Between the marker lines.
    pub fn body(self) -> Range<usize> {
        self.body_start..self.body_end
    }
}

pub struct Pair<'a> {
    pub name: Name<'a>,
    pub region: Region,
    pub begin_line: usize,
    pub end_line: usize,
    pub is_certain: bool,
}

/// A certain marker that has no partner.
pub struct Unpaired<'a> {
    pub name: Name<'a>,
    pub line: usize,
}

/// The markers of a document, each list in the order of its first lines.
#[derive(Default)]
pub struct Pairing<'a> {
    pub pairs: Vec<Pair<'a>>,
    pub unpaired: Vec<Unpaired<'a>>,
}

pub fn refusal(line: usize, why: impl Into<String>) -> Error {
    Error::bad(why.into()).at(format!("line {line}"))
}

pub fn open_fence_refusal(line: usize) -> Error {
    refusal(line, "this code fence is never closed")
        .hint("close it, so that markers can be told from code")
}

pub fn too_many_markers() -> Error {
    Error::bad(format!("more marker lines than the limit of {MAX_MARKERS}"))
}

impl<'a> Document<'a> {
    pub fn new(bytes: &'a [u8], format: Format, block: &Block) -> Self {
        let is_markdown = match format {
            Format::Markdown | Format::Mdx => true,
            // Markers of the caller's own suggest another kind of file, where `~~~` is no fence.
            Format::Text | Format::Xml | Format::Unknown => !matches!(block, Block::Custom(_)),
            Format::Code(_) | Format::NoComments => false,
        };
        Self { bytes, format, is_markdown }
    }

    pub fn of_file(bytes: &'a [u8], file: &Path, block: &Block) -> Self {
        Self::new(bytes, Format::of(file, bytes), block)
    }

    /// Other bytes, read in the same way.
    pub fn with<'b>(self, bytes: &'b [u8]) -> Document<'b> {
        Document { bytes, format: self.format, is_markdown: self.is_markdown }
    }

    pub fn items(self) -> Reader<'a> {
        let lines = Lines::new(self.bytes);
        if self.is_markdown { Reader::new(lines) } else { Reader::plain(lines) }
    }

    /// The lines outside code fences.
    pub fn lines(self) -> impl Iterator<Item = Line<'a>> {
        self.items().filter_map(|item| if let Item::Line(line) = item { Some(line) } else { None })
    }

    /// What has a meaning only at the very top of a file.
    pub fn preamble(self) -> &'a [u8] {
        let mut lines = Lines::new(self.bytes);
        let has_one = self.is_markdown && lines.front_matter().is_some()
            || lines.next().is_some_and(|first| match first.text.trim_ascii_end() {
                [b'#', b'!', ..] => !self.is_markdown,
                b"<?php" => !self.is_markdown,
                line => line.starts_with(b"<?xml ") && line.ends_with(b"?>"),
            });
        let end = lines.next().map_or(self.bytes.len(), |line| line.start);
        if has_one { encoding::without_bom(&self.bytes[..end]) } else { b"" }
    }

    /// Whether the text ends with its root element, after which XML and HTML allow no content.
    pub fn has_closed_root(self) -> bool {
        let text = encoding::without_bom(self.bytes);
        let has = |tag: &str| text.contains_str(tag);
        match self.format {
            Format::Markdown | Format::Mdx | Format::Code(_) | Format::NoComments => false,
            format if format == Format::Xml || text.starts_with(b"<?xml ") => {
                has("</") || has("/>")
            }
            _ => has("</html>") || has("</HTML>"),
        }
    }

    /// The line of the first fence that seems to have lost its end, or else of the first of all.
    pub fn likeliest_stray_fence(self) -> Option<usize> {
        let mut first = None;
        for item in self.items() {
            match item {
                Item::Line(_) => {}
                Item::Fence(fence) if !fence.reopened => _ = first.get_or_insert(fence.open.number),
                Item::Fence(fence) | Item::Unclosed(fence) => return Some(fence.open.number),
            }
        }
        first
    }

    /// Pairs each end marker with the nearest begin marker of its name before it.
    pub fn pairing(self) -> Result<Pairing<'a>> {
        let mut pairing = Pairing::default();
        let mut open: HashMap<Name, (Marker, Line)> = HashMap::new();
        let mut note_unpaired = |(marker, line): (Marker<'a>, Line)| {
            if marker.is_certain {
                pairing.unpaired.push(Unpaired { name: marker.name, line: line.number });
            }
        };
        let markers =
            self.lines().filter_map(|line| Some((Marker::parse(line.text, self.format)?, line)));
        for (index, (marker, line)) in markers.enumerate() {
            if index == MAX_MARKERS {
                return Err(too_many_markers());
            }
            match (marker.edge, open.remove(&marker.name)) {
                (Edge::Begin, earlier) => {
                    earlier.into_iter().for_each(&mut note_unpaired);
                    open.insert(marker.name, (marker, line));
                }
                (Edge::End, Some((begin, begin_line))) => pairing.pairs.push(Pair {
                    name: begin.name,
                    region: Region::between(&begin_line, &line),
                    begin_line: begin_line.number,
                    end_line: line.number,
                    is_certain: begin.is_certain && marker.is_certain,
                }),
                (Edge::End, None) => note_unpaired((marker, line)),
            }
        }
        open.into_values().for_each(note_unpaired);
        pairing.pairs.sort_by_key(|pair| pair.begin_line);
        pairing.unpaired.sort_by_key(|unpaired| unpaired.line);
        Ok(pairing)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// In `short`, `[` and `]` open and close a comment, and `|` ends a line.
    #[track_caller]
    fn check(short: &str, expected: &str) {
        let text = short.replace('[', "<!-- ").replace(']', " -->").replace('|', "\n");
        let document = Document::new(text.as_bytes(), Format::Markdown, &Block::Whole);
        let Pairing { pairs, unpaired } = document.pairing().unwrap();
        let pairs =
            pairs.iter().map(|pair| format!("{} {}-{}", pair.name, pair.begin_line, pair.end_line));
        let unpaired =
            unpaired.iter().map(|unpaired| format!("{} {}", unpaired.name, unpaired.line));
        assert_eq!(pairs.chain(unpaired).collect::<Vec<_>>().join(", "), expected, "{short}");
    }

    #[test]
    fn markers_pair_up_by_name() {
        check("[BEGIN A]|[BEGIN B]|[END b]|[A END]", "A 1-4, B 2-3");
        check("[BEGIN A]|[BEGIN B]|[END A]|[END B]", "A 1-3, B 2-4");
        check("[BEGIN A]|[BEGIN A]|[END B]|[END A]", "A 2-4, A 1, B 3");
        check("[BEGIN A]|```|[END A]|```", "A 1");
        check("[front-end]|[a-start]|[a-end]", "a 2-3");
    }
}
