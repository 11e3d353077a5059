//! The rewrite itself: a pure function from the old bytes and the new text to the new bytes.

use base::{Result, encoding};
use bstr::ByteSlice;

use crate::block::{Block, MarkerLines};
use crate::document::{Document, Region, open_fence_refusal, refusal};
use crate::flags::{BEGIN, END, WHOLE};
use crate::format::{Comment, Format};
use crate::keep::{self, Outlined};
use crate::outline::Outline;
use crate::place::{self, Gap};
use crate::spacing::{self, Layout, Padded, Padding};

#[derive(Clone, Copy, PartialEq)]
pub enum Action {
    Created,
    Appended,
    Updated,
    Removed,
    Unchanged,
}

impl Action {
    pub fn name(self) -> &'static str {
        match self {
            Self::Created => "created",
            Self::Appended => "appended",
            Self::Updated => "updated",
            Self::Removed => "removed",
            Self::Unchanged => "unchanged",
        }
    }
}

/// What to merge, and where.
pub struct Request<'a> {
    pub block: &'a Block,
    /// Whole lines that end in LF, as `prepare` gives them.
    pub text: &'a [u8],
    /// The heading under which the block goes if it is new.
    pub after: Option<&'a str>,
}

pub struct Rewrite {
    pub action: Action,
    pub bytes: Vec<u8>,
    pub warnings: Vec<String>,
}

/// Puts the text in its block of `old`, so that a second run changes nothing.
///
/// That follows where the text has none of the block's markers, and leaves no fence or manual
/// region open. It does not follow where the fences of the text and of the file may pair up with
/// each other, and there the result is put to the test.
pub fn merge(old: Document, request: &Request) -> Result<Rewrite> {
    let Attempt { rewrite, fences_may_interact } = attempt(old, request)?;
    let result = old.with(&rewrite.bytes);
    if fences_may_interact
        && let Some(fence) = result.likeliest_stray_fence()
        && !attempt(result, request).is_ok_and(|second| second.rewrite.action == Action::Unchanged)
    {
        let why = "the code fences from here on would pair up differently in a second run";
        return Err(refusal(fence, why)
            .at("in the result")
            .hint("close each one, and put a longer fence around an example of one"));
    }
    Ok(rewrite)
}

struct Attempt {
    rewrite: Rewrite,
    fences_may_interact: bool,
}

/// Where in the file the text goes.
#[derive(Clone, Copy)]
enum Destination {
    WholeFile,
    Block(Region),
    NewBlock { at: usize },
}

impl Destination {
    fn find(old: Document, outline: &Outline, request: &Request) -> Result<Self> {
        let is_whole = matches!(request.block, Block::Whole);
        match (outline.block, outline.open_fence, request.after) {
            (Some(region), ..) => Ok(Self::Block(region)),
            (None, _, _) if is_whole && outline.manual.is_empty() => Ok(Self::WholeFile),
            (None, Some(fence), _) => Err(open_fence_refusal(fence)),
            (None, None, _) if is_whole => Ok(Self::WholeFile),
            (None, None, None) => Ok(Self::NewBlock { at: old.bytes.len() }),
            (None, None, Some(heading)) => {
                Ok(Self::NewBlock { at: place::end_of_section(old, heading)? })
            }
        }
    }

    /// The blank lines that the markers here need, in order to stay out of the rendered `text`.
    fn padding(self, old: Document, block: &Block, text: &[u8]) -> Padding {
        let is_html = |at: usize| {
            old.bytes[at..].trim_ascii_start().starts_with(Comment::HTML.open.as_bytes())
        };
        match block {
            Block::Named(_) => {
                let is_needed = old.format.needs_padding()
                    && !matches!(self, Self::Block(region) if is_html(region.start));
                Padding { before: is_needed, after: is_needed }
            }
            // `[//]: # (END)` is a link's definition, which cannot interrupt a paragraph.
            Block::Custom(MarkerLines { end, .. })
                if end.starts_with('[') && end.contains("]:") =>
            {
                Padding { before: false, after: old.is_markdown && spacing::ends_open(text) }
            }
            Block::Custom(_) | Block::Whole => Padding::default(),
        }
    }
}

fn attempt(old: Document, request: &Request) -> Result<Attempt> {
    let outline = Outline::of_file(old, request.block)?;
    let destination = Destination::find(old, &outline, request)?;
    let layout = match destination {
        Destination::Block(region) => Layout::of_block(old, region.start),
        _ => Layout::of_file(old),
    };
    let mut warnings = Vec::from_iter(outline.conflict_warning());
    let Parts { preamble, for_block } = split_preamble(old, destination, request, &mut warnings);
    let text = layout.apply(for_block)?;
    let is_all = for_block.len() == request.text.len();
    let source = if is_all { "in the new text" } else { "in the new text, below its preamble" };
    let inner = outline.of_new_text(old.with(&text), request.block).map_err(|e| e.at(source))?;
    let splice = Splice {
        old: Outlined { document: old, outline: &outline },
        new: Outlined { document: old.with(&text), outline: &inner },
        ending: layout.ending,
        padding: destination.padding(old, request.block, for_block),
    };
    keep::check_nothing_is_lost(splice.old, splice.new)?;

    let (action, mut bytes) = match destination {
        Destination::WholeFile => (Action::Updated, splice.whole_file()),
        Destination::Block(region) => (Action::Updated, splice.existing_block(region)),
        Destination::NewBlock { at } => {
            warnings.extend(near_miss(old, request.block));
            if old.format == Format::Unknown && matches!(request.block, Block::Named(_)) {
                warnings.push(format!(
                    "its format is not known, so the markers are HTML comments; {BEGIN} and {END} give others"
                ));
            }
            if old.with(&old.bytes[..at]).has_closed_root() {
                warnings.push(format!(
                    "the new block lies after the root element, where nothing but comments may stand; move the markers of {} inside it",
                    request.block
                ));
            }
            (Action::Appended, splice.new_block(request.block, at)?)
        }
    };
    if !preamble.is_empty() {
        put_on_top(&mut bytes, preamble, Layout::of_file(old))?;
    }
    let action = if bytes == old.bytes { Action::Unchanged } else { action };
    // A marker of the caller's own may open a fence, or prolong a quoted one. An indented fence
    // may end with its list item. A heading may have been found inside a fence that lost its end.
    let fences_may_interact = outline.has_guessed_fence
        || inner.has_guessed_fence
        || matches!(request.block, Block::Custom(_))
        || !layout.indent.is_empty()
        || request.after.is_some();
    Ok(Attempt { rewrite: Rewrite { action, bytes, warnings }, fences_may_interact })
}

/// The new text, as it is shared out.
struct Parts<'a> {
    /// What goes at the top of the file.
    preamble: &'a [u8],
    for_block: &'a [u8],
}

/// A preamble, such as front matter, would lose its meaning below a marker. So the text's goes on
/// top if the block opens the file, and is left out if the file has its own, which is the user's.
fn split_preamble<'a>(
    old: Document,
    destination: Destination,
    request: &Request<'a>,
    warnings: &mut Vec<String>,
) -> Parts<'a> {
    let unsplit = Parts { preamble: b"", for_block: request.text };
    let given = old.with(request.text).preamble();
    let above = match destination {
        Destination::Block(region) if !given.is_empty() => &old.bytes[..region.start],
        Destination::NewBlock { at } if !given.is_empty() => &old.bytes[..at],
        _ => return unsplit,
    };
    let rest = &request.text[given.len()..];
    let for_block = &rest[Padded::of(rest).before.len()..];
    match old.with(above).preamble() {
        _ if encoding::is_blank(above) => Parts { preamble: given, for_block },
        b"" => unsplit,
        own => {
            if !own.lines().eq(given.lines()) {
                let what = if own.lines().count() > 1 { "front matter" } else { "first line" };
                warnings.push(format!(
                    "the file keeps its own {what}, which differs from the text's; {WHOLE} replaces it"
                ));
            }
            Parts { preamble: b"", for_block }
        }
    }
}

fn put_on_top(bytes: &mut Vec<u8>, preamble: &[u8], layout: Layout) -> Result<()> {
    let top = encoding::bom_len(bytes);
    let has_gap = !Padded::of(&bytes[top..]).before.is_empty();
    let gap = if has_gap { b"" } else { layout.ending };
    bytes.splice(top..top, [&layout.apply(preamble)?, gap].concat());
    Ok(())
}

/// Builds the new file out of the old one and the new text.
struct Splice<'a> {
    old: Outlined<'a>,
    new: Outlined<'a>,
    ending: &'a [u8],
    padding: Padding,
}

impl Splice<'_> {
    /// The old file up to `end`, with room for the rest.
    fn start(&self, end: usize) -> Vec<u8> {
        let old = self.old.document.bytes;
        let mut out = Vec::with_capacity(old.len() + self.new.document.bytes.len() + 256);
        out.extend_from_slice(&old[..end]);
        out
    }

    fn write_padded(&self, out: &mut Vec<u8>, old_body: &[u8]) {
        let start = out.len();
        keep::write_with_manual_regions(out, self.old, self.new, self.ending);
        spacing::keep_padding(out, start, old_body, self.padding, self.ending);
    }

    fn whole_file(&self) -> Vec<u8> {
        let old = self.old.document.bytes;
        let mut out = self.start(encoding::bom_len(old));
        keep::write_with_manual_regions(&mut out, self.old, self.new, self.ending);
        keep_missing_final_newline(&mut out, old);
        self.restore_if_only_padding_differs(&mut out, 0, old);
        out
    }

    fn existing_block(&self, region: Region) -> Vec<u8> {
        let (old, body) = (self.old.document.bytes, region.body());
        let mut out = self.start(body.start);
        self.write_padded(&mut out, &old[body.clone()]);
        self.restore_if_only_padding_differs(&mut out, body.start, &old[body.clone()]);
        out.extend_from_slice(&old[body.end..]);
        out
    }

    fn new_block(&self, block: &Block, at: usize) -> Result<Vec<u8>> {
        let old = self.old.document;
        let markers = block.marker_lines(old.format)?;
        let gap = Gap::below(&old.bytes[..at]);
        let mut out = self.start(at);
        out.extend(
            [&self.ending.repeat(gap.before), markers.begin.as_bytes(), self.ending].concat(),
        );
        self.write_padded(&mut out, b"");
        out.extend([markers.end.as_bytes(), self.ending, &self.ending.repeat(gap.after)].concat());
        out.extend_from_slice(&old.bytes[at..]);
        keep_missing_final_newline(&mut out, old.bytes);
        Ok(out)
    }

    /// A formatter also pads the markers inside the block, and that too is no change.
    fn restore_if_only_padding_differs(&self, out: &mut Vec<u8>, start: usize, old_body: &[u8]) {
        let Outlined { outline, document } = self.old;
        let holds_markers = !outline.manual.is_empty() || !outline.nested_markers.is_empty();
        if holds_markers
            && old_body.len() > out.len() - start
            && spacing::differs_only_in_padding(old_body, &out[start..], document.format)
        {
            out.truncate(start);
            out.extend_from_slice(old_body);
        }
    }
}

/// Deletes `block` but for its manual regions.
pub fn remove(old: Document, block: &Block) -> Result<Rewrite> {
    let outline = Outline::of_file(old, block)?;
    let Some(region) = outline.block else {
        let warnings = near_miss(old, block).into_iter().collect();
        return Ok(Rewrite { action: Action::Unchanged, bytes: old.bytes.to_vec(), warnings });
    };
    let nothing = Outlined { document: old.with(b""), outline: &Outline::default() };
    keep::check_nothing_is_lost(Outlined { document: old, outline: &outline }, nothing)?;
    let keeps_nothing = outline.manual.is_empty();
    let deleted = if keeps_nothing { place::with_gap(old, region.outer()) } else { region.outer() };
    let mut bytes = old.bytes[..deleted.start].to_vec();
    for manual in &outline.manual {
        bytes.extend_from_slice(&old.bytes[manual.region.outer()]);
    }
    bytes.extend_from_slice(&old.bytes[deleted.end..]);
    keep_missing_final_newline(&mut bytes, old.bytes);
    Ok(Rewrite {
        action: Action::Removed,
        bytes,
        warnings: Vec::from_iter(outline.conflict_warning()),
    })
}

/// The warning for a file that lacks `block`, but has a line that may have been meant as its marker.
pub fn near_miss(document: Document, block: &Block) -> Option<String> {
    let line = document.lines().find(|line| block.is_near_miss(line.text, document.format))?;
    Some(format!(
        "line {}: this is almost a marker of {block}; to use such lines, give them as {BEGIN} and {END}",
        line.number
    ))
}

/// If `old` has no last line ending, takes that of `out` off, unless a blank line would go with it.
fn keep_missing_final_newline(out: &mut Vec<u8>, old: &[u8]) {
    if encoding::without_bom(old).last().is_none_or(|&last| last == b'\n') {
        return;
    }
    let last = encoding::without_bom(out).lines_with_terminator().next_back().unwrap_or_default();
    let text = last.lines().next().unwrap_or_default();
    if !text.is_empty() {
        out.truncate(out.len() - (last.len() - text.len()));
    }
}

/// What `merge` takes: `text` with LF endings and a final one, inside a fence if `language` is given.
pub fn prepare(mut text: Vec<u8>, language: Option<&str>) -> Vec<u8> {
    text.drain(..text.len() - text.trim_start_with(|c| c == '\u{feff}').len());
    if text.find_byte(b'\r').is_some() {
        // Every CR at a line's end goes, or the next run would take one for the file's own ending.
        let mut plain = Vec::with_capacity(text.len() + 1);
        for line in text.lines() {
            plain.extend_from_slice(line.trim_end_with(|c| c == '\r'));
            plain.push(b'\n');
        }
        text = plain;
    } else if !text.is_empty() && !text.ends_with(b"\n") {
        text.push(b'\n');
    }
    if let Some(language) = language {
        let fence = markdown::fence_for(&text);
        text = [format!("{fence}{language}\n").as_bytes(), &text, fence.as_bytes(), b"\n"].concat();
    }
    text
}
