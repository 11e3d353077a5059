//! Where a new block goes, and the blank line that comes and goes with it.
//!
//! Adding a block and then removing it gives the first bytes back. For that, a new block brings
//! exactly one blank line: before it or, if one is there already, after it.
//!
//! ```text
//! text⏎     becomes   text⏎⏎BLOCK⏎
//! text⏎⏎    becomes   text⏎⏎BLOCK⏎⏎
//! text      becomes   text⏎⏎BLOCK      a file without a last line ending stays so
//! ```

use std::ops::Range;

use base::{Error, Result, encoding, text};
use bstr::ByteSlice;
use markdown::{Block, Blocks, Kind};

use crate::document::{Document, Pair, refusal};
use crate::marker::{Marker, Name};
use crate::spacing::is_blank;

/// The line endings to write before and after a new block's lines.
pub struct Gap {
    pub before: usize,
    pub after: usize,
}

impl Gap {
    /// The gap for a block that follows the text `above`.
    pub fn below(above: &[u8]) -> Self {
        match last_line(above) {
            None => Self { before: 0, after: 0 },
            Some(line) if !line.ends_with(b"\n") => Self { before: 2, after: 0 },
            Some(line) if is_blank(line) => Self { before: 0, after: 1 },
            Some(_) => Self { before: 1, after: 0 },
        }
    }
}

fn last_line(bytes: &[u8]) -> Option<&[u8]> {
    encoding::without_bom(bytes).lines_with_terminator().next_back()
}

/// `block`, the place of a block that is to be removed, with the blank line that it brought.
pub fn with_gap(document: Document, block: Range<usize>) -> Range<usize> {
    let above = last_line(&document.bytes[..block.start]);
    let below = document.bytes[block.end..].lines_with_terminator().next();
    let stands_apart = |line: &[u8]| {
        Heading::opening(&document.bytes[block.end..]).is_some()
            || Marker::parse(line, document.format).is_some()
    };
    match (above, below) {
        (_, Some(below)) if is_blank(below) && above.is_none_or(is_blank) => {
            block.start..block.end + below.len()
        }
        // Between two paragraphs the blank line stays, or they would become one.
        (Some(above), _) if is_blank(above) && below.is_none_or(stands_apart) => {
            block.start - above.len()..block.end
        }
        _ => block,
    }
}

struct Heading {
    level: u8,
    title: Vec<u8>,
    line: usize,
    /// The offset of the title's line.
    start: usize,
}

impl Heading {
    /// A heading in a quotation is none of the document's own.
    fn of(block: Block) -> Option<Self> {
        let Kind::Heading { level } = block.kind else { return None };
        let is_quoted = block.text.trim_ascii_start().starts_with(b">");
        let Block { content, number, start, .. } = block;
        (!is_quoted).then(|| Self { level, title: content.to_vec(), line: number, start })
    }

    /// The heading that `bytes` open with.
    fn opening(bytes: &[u8]) -> Option<Self> {
        Blocks::new(bytes).read().and_then(Self::of).filter(|heading| heading.line == 1)
    }
}

fn headings(bytes: &[u8]) -> impl Iterator<Item = Heading> {
    let mut blocks = Blocks::new(bytes);
    std::iter::from_fn(move || blocks.read().map(Heading::of)).flatten()
}

/// The offset at which the text under the heading `wanted` ends: that of the next heading, of the
/// block that holds the next heading, or of the file's end. `wanted` may give a level: `## Usage`.
pub fn end_of_section(document: Document, wanted: &str) -> Result<usize> {
    let typed = Heading::opening(wanted.as_bytes());
    let level = typed.as_ref().map(|heading| heading.level);
    let title = typed.as_ref().map_or(wanted.as_bytes(), |heading| &heading.title);
    let blocks = outermost(document.pairing()?.pairs);
    let block_around = |heading: &Heading| {
        let index = blocks.partition_point(|block| block.region.end <= heading.start);
        blocks.get(index).filter(|block| block.region.start <= heading.start)
    };
    let (mut found, mut in_block, mut end) = (None, None, None);
    for heading in headings(document.bytes) {
        let block = block_around(&heading);
        if found.is_some() {
            end.get_or_insert(block.map_or(heading.start, |block| block.region.start));
        }
        if Name(&heading.title) != Name(title) || level.is_some_and(|l| l != heading.level) {
            continue;
        }
        match (block, found) {
            (Some(block), _) => _ = in_block.get_or_insert((heading.line, block.name)),
            (None, None) => found = Some(heading.line),
            (None, Some(first)) => {
                let why = format!("the heading '{wanted}' is also on line {first}");
                return Err(refusal(heading.line, why).hint(
                    "give its level, as in '## Usage', or write the markers where they belong",
                ));
            }
        }
    }
    match (found, in_block) {
        (Some(_), _) => Ok(end.unwrap_or(document.bytes.len())),
        (None, Some((line, name))) => {
            Err(refusal(line, format!("the heading '{wanted}' lies inside block {name}"))
                .hint("name a heading outside it"))
        }
        (None, None) => {
            let titles = headings(document.bytes).map(|heading| Name(&heading.title).to_string());
            Err(Error::no(format!("no heading '{wanted}'")).hint(text::choices("headings", titles)))
        }
    }
}

/// The certain pairs that start outside any other.
fn outermost(mut pairs: Vec<Pair>) -> Vec<Pair> {
    let mut covered = 0;
    pairs.retain(|pair| {
        let is_outermost = pair.is_certain && pair.region.start >= covered;
        if is_outermost {
            covered = pair.region.end;
        }
        is_outermost
    });
    pairs
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::block::Block;
    use crate::format::Format;

    #[track_caller]
    fn check(wanted: &str, marked: &str) {
        let text = marked.replace('^', "");
        let document = Document::new(text.as_bytes(), Format::Markdown, &Block::Whole);
        assert_eq!(end_of_section(document, wanted).ok(), marked.find('^'), "{marked}");
    }

    #[test]
    fn a_section_ends_at_the_next_heading() {
        // `^` marks the expected offset.
        check("Usage", "# Usage\ntext\n^");
        check("usage", "## Usage ##\ntext\n\n^### Flags\n");
        check("## Usage", "# Usage\n## Usage\n^## Other\n");
        check("Usage", "## Usage\n> # Note\n\nOne\ntwo\n---\n^");
        check("C#", "## C\n## C#\n^");
        check("Usage", "Usage\n=====\n- a\n---\n\n^Other\n---\n");
        check("Usage", "## Usage\n```\n# code\n```\n<!--\n# hidden\n-->\n^");
        check("Usage", "## Usage\n\n^<!-- BEGIN Y -->\n## Usage\n<!-- END Y -->\n");
    }
}
