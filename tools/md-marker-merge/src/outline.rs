//! Where one block and its manual regions lie in a document, and whether its markers make sense.
//!
//! ```text
//! document = (text | manual)* [BEGIN body END] (text | manual)*
//! body     = (text | manual | another block's marker)*
//! manual   = MANUAL-BEGIN (any line but BEGIN or END | manual)* MANUAL-END
//! ```
//!
//! A line inside a code fence is always text. Each other line is first given a `Role`, and then
//! `Scan` acts on that role. With the block X:
//!
//! ```text
//! <!-- BEGIN X -->        Own(Begin)     the block opens
//! <!-- MANUAL START -->   Manual         a manual region opens
//! <!-- BEGIN Y -->        OtherBlock     ignored: it is kept with the manual region around it
//! <!-- MANUAL END -->     Manual         the region is added to `manual`
//! <!-- /MANUAL -->        AlmostManual   added to `almost_manual`
//! <!-- END X -->          Own(End)       `block` is set
//! ```

use base::Result;
use markdown::{ConflictMarker, Fence, Item, Line, MarkerKind};

use crate::block::Block;
use crate::document::{
    Document, MAX_MARKERS, Region, open_fence_refusal, refusal, too_many_markers,
};
use crate::flags::FENCE;
use crate::marker::{self, Edge, Marker, Name};

#[derive(Default)]
pub struct Outline<'a> {
    pub block: Option<Region>,
    /// Whether the block is one whose markers are uncertain.
    pub is_uncertain: bool,
    /// The outermost manual regions inside the block, in order.
    pub manual: Vec<Manual<'a>>,
    /// The markers of other blocks inside the block, outside its manual regions.
    pub nested_markers: Vec<&'a [u8]>,
    /// The lines inside the block that only resemble a manual marker.
    pub almost_manual: Vec<Line<'a>>,
    /// The line of a fence that nothing closes.
    pub open_fence: Option<usize>,
    /// Whether there is a fence whose end is a guess.
    pub has_guessed_fence: bool,
    /// The first line of a git conflict that replacing the block would not end.
    conflict: Option<usize>,
}

pub struct Manual<'a> {
    pub name: Name<'a>,
    pub region: Region,
}

/// A manual region whose end marker is still to come.
struct OpenManual<'a> {
    name: Name<'a>,
    begin: Line<'a>,
}

/// What a line means to the block.
enum Role<'a> {
    Own(Edge),
    /// An uncertain marker of the block, in a scan that accepts none.
    MaybeOwn(Edge),
    Manual(Marker<'a>),
    AlmostManual,
    OtherBlock,
    Text,
}

#[derive(Clone, Copy, PartialEq)]
enum Subject {
    File,
    /// All of it is to go inside the block.
    NewText,
}

/// The state of one pass over a document.
struct Scan<'a, 'b> {
    document: Document<'a>,
    block: &'b Block,
    subject: Subject,
    outline: Outline<'a>,
    /// The block's begin marker, until its end is met.
    open_block: Option<Line<'a>>,
    /// The begin markers of the manual regions that are open, the innermost last.
    open_manual: Vec<OpenManual<'a>>,
    /// The line of a fence that seems to have lost its end, and hides a marker of the block.
    hiding_fence: Option<usize>,
    /// The marker that opened a git conflict, and whether it would be replaced with the block.
    open_conflict: Option<(usize, bool)>,
    saw_uncertain_begin: bool,
    saw_uncertain_pair: bool,
    markers: usize,
}

impl<'a> Outline<'a> {
    /// Finds `block`, refusing markers that leave it unclear what may be replaced.
    pub fn of_file(document: Document<'a>, block: &Block) -> Result<Self> {
        let mut scan = Scan::new(document, block, Subject::File, false).run()?;
        if scan.outline.block.is_none() && scan.saw_uncertain_pair {
            scan = Scan::new(document, block, Subject::File, true).run()?;
        }
        match scan.hiding_fence {
            Some(fence) if scan.outline.block.is_none() => Err(open_fence_refusal(fence)),
            _ => Ok(scan.outline),
        }
    }

    /// In a file with a conflict, the block may be one side's only, however right it looks.
    pub fn conflict_warning(&self) -> Option<String> {
        self.conflict.map(|line| format!("line {line}: this git conflict is not resolved"))
    }

    /// The outline that `text` will have inside the block of this file, if it cannot disturb the
    /// markers there.
    pub fn of_new_text<'t>(&self, text: Document<'t>, block: &Block) -> Result<Outline<'t>> {
        let outline = Scan::new(text, block, Subject::NewText, self.is_uncertain).run()?.outline;
        match outline.open_fence {
            Some(fence) => Err(open_fence_refusal(fence)),
            None => Ok(outline),
        }
    }
}

impl<'a, 'b> Scan<'a, 'b> {
    fn new(document: Document<'a>, block: &'b Block, subject: Subject, is_uncertain: bool) -> Self {
        Self {
            document,
            block,
            subject,
            outline: Outline { is_uncertain, ..Outline::default() },
            open_block: None,
            open_manual: vec![],
            hiding_fence: None,
            open_conflict: None,
            saw_uncertain_begin: false,
            saw_uncertain_pair: false,
            markers: 0,
        }
    }

    fn run(mut self) -> Result<Self> {
        let mut items = self.document.items();
        for item in &mut items {
            match item {
                Item::Line(line) => self.line(line)?,
                Item::Fence(fence) if fence.reopened => self.suspect_fence(fence)?,
                Item::Fence(_) => {}
                Item::Unclosed(fence) => self.outline.open_fence = Some(fence.open.number),
            }
        }
        self.outline.has_guessed_fence = !items.all_paired();
        if let Some(OpenManual { name, begin }) = self.open_manual.first() {
            return Err(refusal(begin.number, format!("manual region {name} has no end marker")));
        }
        if let Some(line) = self.open_block {
            let why = format!("{} has no end marker outside a code fence", self.block);
            return Err(refusal(line.number, why));
        }
        Ok(self)
    }

    #[inline]
    fn role(&self, line: &Line<'a>) -> Role<'a> {
        let format = self.document.format;
        let parsed = Marker::parse(line.text, format);
        match (self.block.marker_on(line.text, parsed, format), parsed) {
            (Some(own), _) if own.is_certain || self.outline.is_uncertain => Role::Own(own.edge),
            (Some(own), _) => Role::MaybeOwn(own.edge),
            (_, Some(other)) if other.is_certain && other.name.is_manual() => Role::Manual(other),
            (_, Some(other)) if other.is_certain => Role::OtherBlock,
            _ if self.would_be_replaced() && marker::resembles_manual(line.text, format) => {
                Role::AlmostManual
            }
            _ => Role::Text,
        }
    }

    /// Whether the scan is inside the block, and outside any manual region.
    fn would_be_replaced(&self) -> bool {
        let inside_block = self.subject == Subject::NewText
            || self.open_block.is_some()
            || matches!(self.block, Block::Whole);
        inside_block && self.open_manual.is_empty()
    }

    #[inline]
    fn line(&mut self, line: Line<'a>) -> Result<()> {
        match self.role(&line) {
            Role::Text => {
                self.note_conflict(&line);
                return Ok(());
            }
            Role::Own(edge) => self.own_marker(edge, line)?,
            Role::MaybeOwn(Edge::Begin) => self.saw_uncertain_begin = true,
            Role::MaybeOwn(Edge::End) => self.saw_uncertain_pair |= self.saw_uncertain_begin,
            Role::Manual(marker) => self.manual_marker(marker, line)?,
            Role::AlmostManual => self.outline.almost_manual.push(line),
            Role::OtherBlock if self.would_be_replaced() => {
                self.outline.nested_markers.push(line.text);
            }
            Role::OtherBlock => {}
        }
        self.markers += 1;
        if self.markers > MAX_MARKERS { Err(too_many_markers()) } else { Ok(()) }
    }

    fn note_conflict(&mut self, line: &Line) {
        match (ConflictMarker::of(line.text).map(|marker| marker.kind), self.open_conflict) {
            (Some(MarkerKind::Open), _) => {
                self.open_conflict = Some((line.number, self.would_be_replaced()));
            }
            (Some(MarkerKind::Close), Some((start, is_replaced)))
                if !is_replaced || !self.would_be_replaced() =>
            {
                self.outline.conflict.get_or_insert(start);
            }
            _ => {}
        }
    }

    fn own_marker(&mut self, edge: Edge, line: Line<'a>) -> Result<()> {
        let block = self.block;
        let refuse = |why: String| refusal(line.number, why);
        if let Some(fence) = self.outline.open_fence {
            return Err(open_fence_refusal(fence));
        }
        if self.subject == Subject::NewText {
            return Err(refuse(format!("a marker of {block} cannot stand inside it"))
                .hint(format!("quote it with {FENCE}")));
        }
        if let Some(OpenManual { name, begin }) = self.open_manual.first() {
            return Err(refuse(format!(
                "a marker of {block} lies in manual region {name}, open since line {}",
                begin.number
            )));
        }
        match (edge, self.open_block.take()) {
            (Edge::Begin, None) if self.outline.block.is_none() => self.open_block = Some(line),
            (Edge::Begin, _) => return Err(refuse(format!("{block} starts a second time"))),
            (Edge::End, Some(begin)) => self.outline.block = Some(Region::between(&begin, &line)),
            (Edge::End, None) => {
                return Err(refuse(format!(
                    "{block} ends here, but has no start marker before this outside a code fence"
                )));
            }
        }
        Ok(())
    }

    fn manual_marker(&mut self, marker: Marker<'a>, line: Line<'a>) -> Result<()> {
        if marker.edge == Edge::Begin {
            self.open_manual.push(OpenManual { name: marker.name, begin: line });
            return Ok(());
        }
        let Some(OpenManual { name, begin }) = self.open_manual.pop() else {
            let why = format!("manual region {} has no start marker", marker.name);
            return Err(refusal(line.number, why));
        };
        if name != marker.name {
            return Err(refusal(begin.number, format!("manual region {name} has no end marker")));
        }
        if self.would_be_replaced() {
            self.outline.manual.push(Manual { name, region: Region::between(&begin, &line) });
        }
        Ok(())
    }

    /// Looks for markers inside a fence that may have lost its end: they may be real ones.
    fn suspect_fence(&mut self, fence: Fence<'a>) -> Result<()> {
        for line in fence.body {
            match self.role(&line) {
                Role::Own(_) => _ = self.hiding_fence.get_or_insert(fence.open.number),
                Role::Manual(_) if self.would_be_replaced() => {
                    return Err(open_fence_refusal(fence.open.number));
                }
                _ => {}
            }
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use bstr::ByteSlice;

    use super::*;
    use crate::format::Format;

    /// How many lines block X and each manual region in it hold, or the refusal. `|` ends a line.
    fn outline(short: &str) -> String {
        let text = short.replace('[', "<!-- ").replace(']', " -->").replace('|', "\n");
        let block = Block::named("X").unwrap();
        let document = Document::new(text.as_bytes(), Format::Markdown, &block);
        match Outline::of_file(document, &block) {
            Err(error) => error.to_string(),
            Ok(outline) => {
                let manual = outline.manual.iter().map(|manual| manual.region);
                let lines = |region: Region| text.as_bytes()[region.body()].lines().count();
                format!(
                    "{:?}",
                    outline.block.into_iter().chain(manual).map(lines).collect::<Vec<_>>()
                )
            }
        }
    }

    #[track_caller]
    fn check(document: &str, expected: &str) {
        let found = outline(document);
        assert!(found.starts_with(expected), "{document}: {found}");
    }

    #[test]
    fn regions_are_found_or_refused() {
        check("a|b", "[]");
        check("[BEGIN X]|a|b|[END X]", "[2]");
        check("[BEGIN X]|[MANUAL START]|a|[MANUAL END]|[END X]", "[3, 1]");
        check("[MANUAL START]|[MANUAL END]|[BEGIN X]|[END X]", "[0]");
        check("```|[BEGIN X]|```", "[]");
        check("[x-start]|a|[x-end]", "[1]");
        check("[x-end]", "[]");
        check("[x-start]|[BEGIN X]|[END X]|[x-end]", "[0]");
        check("a|[BEGIN X]", "line 2: block X has no end marker");
        check("[BEGIN X]|[BEGIN X]", "line 2: block X starts a second time");
        check("[MANUAL A START]|[MANUAL B END]", "line 1: manual region MANUAL A has no end");
        check("```|[BEGIN X]|[END X]", "line 1: this code fence is never closed");
    }
}
