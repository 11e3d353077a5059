//! Where a document's block and manual regions lie, and whether its markers make sense.

use std::collections::HashMap;
use std::hash::{DefaultHasher, Hasher};
use std::ops::Range;
use std::path::Path;

use shared::markdown::{self, Fence, Item, Line, Lines, Reader};
use shared::{Error, Result};

use crate::marker::{self, Block, Edge, Name};

/// A document, and whether it is of a kind that has code fences.
#[derive(Clone, Copy)]
pub struct Document<'a> {
    pub bytes: &'a [u8],
    pub fenced: bool,
}

/// A pair of marker lines. Documents are within the size limit, so offsets are small.
#[derive(Clone, Copy)]
pub struct Region([u32; 4]);

impl Region {
    fn open(begin: &Line) -> Self {
        Self([begin.start, begin.end(), 0, 0].map(|offset| offset as u32))
    }

    fn close(self, end: &Line) -> Self {
        Self([self.0[0], self.0[1], end.start as u32, end.end() as u32])
    }

    /// With the marker lines.
    pub fn outer(self) -> Range<usize> {
        self.0[0] as usize..self.0[3] as usize
    }

    /// Between the marker lines.
    pub fn body(self) -> Range<usize> {
        self.0[1] as usize..self.0[2] as usize
    }

    pub fn name(self, bytes: &[u8]) -> Name<'_> {
        marker::parse(&bytes[self.0[0] as usize..self.0[1] as usize])
            .map_or(Name(b""), |(_, name)| name)
    }
}

#[derive(Default)]
pub struct Outline {
    pub block: Option<Region>,
    /// The outermost manual regions inside the block, in order.
    pub manual: Vec<Region>,
    /// A digest of the block's other markers, outside its manual regions, if it has any.
    pub nested: Option<DefaultHasher>,
    /// In new text, the first line that is a marker of the block that it is meant for.
    pub own_marker: Option<usize>,
    /// The line of a fence that nothing closes.
    pub open_fence: Option<usize>,
    /// The line of a fence that seems to have lost its end, and hides a marker of the block.
    pub hiding_fence: Option<usize>,
    /// Whether there is a fence whose end is a guess.
    pub loose_fence: bool,
    /// The number and place of each line in the block that only resembles a manual marker.
    pub near_misses: Vec<(usize, Range<usize>)>,
}

pub fn refusal(line: usize, why: String) -> Error {
    Error::bad(why).at(format!("line {line}"))
}

pub fn open_fence_refusal(line: usize) -> Error {
    refusal(line, "this code fence is never closed".into())
        .hint("close it, so that markers can be told from code")
}

/// The state of one pass over a document.
struct Scan<'a> {
    block: &'a Block,
    /// Whether the whole document is to go inside the block.
    is_new_text: bool,
    outline: Outline,
    /// The block's start marker and its line, until its end is met.
    begun: Option<(Region, usize)>,
    /// The manual regions that are open, the innermost last.
    manual: Vec<(Region, usize, Name<'a>)>,
}

impl<'a> Document<'a> {
    /// Markers of the caller's own suggest another kind of file, where `~~~` is no fence.
    pub fn of(bytes: &'a [u8], file: &Path, block: &Block) -> Self {
        Self {
            bytes,
            fenced: !matches!(block, Block::Custom { .. }) || markdown::is_markdown(file),
        }
    }

    fn items(self) -> Reader<'a> {
        let lines = Lines::new(self.bytes);
        if self.fenced { Reader::new(lines) } else { Reader::plain(lines) }
    }

    fn lines(self) -> impl Iterator<Item = Line<'a>> {
        self.items().filter_map(|item| if let Item::Line(line) = item { Some(line) } else { None })
    }

    /// The line of the first fence that seems to have lost its end, or else of the first of all.
    pub fn likeliest_stray_fence(self) -> Option<usize> {
        let fences = self.items().filter_map(|item| match item {
            Item::Line(_) => None,
            Item::Fence(fence) => Some((!fence.reopened, fence.open.number)),
            Item::Unclosed(fence) => Some((false, fence.open.number)),
        });
        fences.min().map(|(_, line)| line)
    }

    /// Finds `block`, refusing markers that leave any doubt about what may be replaced.
    pub fn outline(self, block: &'a Block) -> Result<Outline> {
        self.scan(block, false)
    }

    /// The outline that this text will have inside `block`, if it cannot disturb the markers there.
    pub fn outline_as_new_text(self, block: &'a Block) -> Result<Outline> {
        let outline = self.scan(block, true)?;
        if let Some(line) = outline.own_marker {
            let why = format!("a marker of {block} cannot stand inside it");
            return Err(refusal(line, why).hint("quote it with --fence"));
        }
        outline.open_fence.map_or(Ok(outline), |fence| Err(open_fence_refusal(fence)))
    }

    fn scan(self, block: &'a Block, is_new_text: bool) -> Result<Outline> {
        let mut scan =
            Scan { block, is_new_text, outline: Outline::default(), begun: None, manual: vec![] };
        let mut items = self.items();
        for item in &mut items {
            match item {
                Item::Line(line) => scan.line(&line)?,
                Item::Fence(fence) if fence.reopened => scan.suspect_fence(fence)?,
                Item::Fence(_) => {}
                Item::Unclosed(fence) => scan.outline.open_fence = Some(fence.open.number),
            }
        }
        scan.outline.loose_fence = !items.all_paired();
        match (scan.manual.first(), scan.begun) {
            (Some((_, line, name)), _) => {
                Err(refusal(*line, format!("manual region {name} has no end marker")))
            }
            (_, Some((_, line))) => {
                Err(refusal(line, format!("{block} has no end marker outside a code fence")))
            }
            _ => Ok(scan.outline),
        }
    }

    /// Shows `visit` the name and marker lines of each pair within `range`, as each closes, and
    /// gives the markers that have no partner.
    pub fn pairs(
        self,
        range: Range<usize>,
        mut visit: impl FnMut(Name<'a>, usize, Line<'a>),
    ) -> Vec<(usize, Name<'a>)> {
        let (mut open, mut lone) = (HashMap::new(), vec![]);
        for line in self
            .lines()
            .skip_while(|line| line.start < range.start)
            .take_while(|line| line.start < range.end)
        {
            match marker::parse(line.text) {
                Some((Edge::Begin, name)) => {
                    lone.extend(open.insert(name, line.number).map(|earlier| (earlier, name)))
                }
                Some((Edge::End, name)) => match open.remove_entry(&name) {
                    Some((name, begin)) => visit(name, begin, line),
                    None => lone.push((line.number, name)),
                },
                None => {}
            }
        }
        lone.extend(open.into_iter().map(|(name, line)| (line, name)));
        lone.sort_by_key(|(line, _)| *line);
        lone
    }
}

impl<'a> Scan<'a> {
    fn inside_block(&self) -> bool {
        self.is_new_text || self.begun.is_some() || matches!(self.block, Block::Whole)
    }

    #[inline]
    fn line(&mut self, line: &Line<'a>) -> Result<()> {
        let marker = marker::parse(line.text);
        match (self.block.edge(line.text, marker), marker) {
            (Some(_), _) if self.is_new_text => {
                self.outline.own_marker.get_or_insert(line.number);
                Ok(())
            }
            (Some(edge), _) => self.block_marker(edge, line),
            (None, Some((edge, name))) if name.is_manual() => self.manual_marker(edge, name, line),
            _ if !self.inside_block() || !self.manual.is_empty() => Ok(()),
            (None, Some(_)) => {
                self.outline.nested.get_or_insert_default().write(line.text);
                Ok(())
            }
            (None, None) => {
                if marker::resembles_manual(line.text) {
                    let place = line.start..line.start + line.text.len();
                    self.outline.near_misses.push((line.number, place));
                }
                Ok(())
            }
        }
    }

    fn block_marker(&mut self, edge: Edge, line: &Line) -> Result<()> {
        let block = self.block;
        if let Some(fence) = self.outline.open_fence {
            return Err(open_fence_refusal(fence));
        }
        let why = match (edge, self.begun.take(), self.manual.first()) {
            (_, _, Some((_, from, name))) => {
                format!("a marker of {block} lies in manual region {name}, open since line {from}")
            }
            (Edge::Begin, None, _) if self.outline.block.is_none() => {
                self.begun = Some((Region::open(line), line.number));
                return Ok(());
            }
            (Edge::End, Some((region, _)), _) => {
                self.outline.block = Some(region.close(line));
                return Ok(());
            }
            (Edge::Begin, ..) => format!("{block} starts a second time"),
            (Edge::End, ..) => format!(
                "{block} ends here, but has no start marker before this outside a code fence"
            ),
        };
        Err(refusal(line.number, why))
    }

    fn manual_marker(&mut self, edge: Edge, name: Name<'a>, line: &Line) -> Result<()> {
        if edge == Edge::Begin {
            self.manual.push((Region::open(line), line.number, name));
            return Ok(());
        }
        match self.manual.pop() {
            None => Err(refusal(line.number, format!("manual region {name} has no start marker"))),
            Some((_, from, open)) if open != name => {
                Err(refusal(from, format!("manual region {open} has no end marker")))
            }
            Some((region, ..)) => {
                if self.manual.is_empty() && self.inside_block() {
                    self.outline.manual.push(region.close(line));
                }
                Ok(())
            }
        }
    }

    fn suspect_fence(&mut self, fence: Fence) -> Result<()> {
        for line in fence.body {
            let marker = marker::parse(line.text);
            if self.block.edge(line.text, marker).is_some() {
                self.outline.hiding_fence.get_or_insert(fence.open.number);
            } else if self.inside_block()
                && self.manual.is_empty()
                && marker.is_some_and(|(_, name)| name.is_manual())
            {
                return Err(open_fence_refusal(fence.open.number));
            }
        }
        Ok(())
    }
}
