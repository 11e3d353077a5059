//! `--fix`: rewriting a block as labelled one-line blocks, where that changes nothing that runs.

mod content;
mod group;
mod label;

use std::ops::Range;

use shared::markdown::{self, Fence, Lines};

use crate::shell::Script;

/// Each command gets a copy of the opening fence's line, so a huge one would multiply the file.
const LONGEST_OPENING: usize = 200;

/// Why a block has to stay as it is, and what its author can write instead.
pub struct Obstacle {
    pub why: &'static str,
    pub advice: &'static str,
}

impl Obstacle {
    const ALTERNATIVES: Self = Self {
        why: "its commands may be alternatives",
        advice: "give each its own labelled block, or choose between them in a script",
    };
}

impl From<&'static str> for Obstacle {
    fn from(why: &'static str) -> Self {
        Self { why, advice: "move it to a script, and call that in one line" }
    }
}

enum Piece {
    Paragraph(Vec<Vec<u8>>),
    Command { line: Vec<u8>, is_shell: bool },
}

/// A block as it will be.
pub struct Plan {
    pieces: Vec<Piece>,
}

impl Plan {
    pub fn new(script: &Script, fence: &Fence) -> Result<Self, Obstacle> {
        let is_bare = |close: markdown::Line| {
            markdown::unquote(close.text).trim_ascii_end().iter().all(|&b| b == fence.run[0])
        };
        if fence.close.is_none() || fence.reopened {
            let why = "its fence is not closed where it should be";
            return Err(Obstacle { why, advice: "close it after its last command" });
        } else if fence.prefix.contains(&b'<') || !fence.close.is_some_and(is_bare) {
            let why = "its fence shares a line with a tag";
            return Err(Obstacle { why, advice: "put the tag on a line of its own" });
        } else if fence.open.text.len() > LONGEST_OPENING {
            let why = "the line of its opening fence is too long to repeat";
            return Err(Obstacle { why, advice: "shorten that" });
        } else if script.code.contains(&b'\r') {
            return Err(Obstacle { why: "it holds a stray CR", advice: "remove that" });
        }
        content::check(script)?;
        let (mut labels, mut pieces) = (label::Labels::new(script), vec![]);
        for group in group::groups(script)? {
            pieces.extend(labels.above(&group.statements)?.into_iter().map(Piece::Paragraph));
            let first = &script.statements[group.statements.start];
            if first.lines.len() > 1 {
                content::check_joined(&group.line)?;
            }
            pieces.push(Piece::Command { line: group.line, is_shell: !first.is_slash_command });
        }
        pieces.extend(labels.below()?.into_iter().map(Piece::Paragraph));
        Ok(Self { pieces })
    }

    /// The bytes of `document` that `fence` takes up, and what replaces them.
    pub fn render(&self, fence: &Fence, document: &[u8]) -> (Range<usize>, Vec<u8>) {
        let close = fence.close.unwrap_or(fence.open);
        // A list marker on the fence's line stays on the first line, and is spaces below that.
        let margin = fence
            .prefix
            .iter()
            .filter(|b| !(0x80..0xC0).contains(*b))
            .map(|&b| if b"\t>".contains(&b) { b } else { b' ' });
        let margin: Vec<u8> = margin.collect();
        let mut lines: Vec<Vec<u8>> = vec![];
        for piece in &self.pieces {
            lines.extend((!lines.is_empty()).then(Vec::new));
            match piece {
                Piece::Paragraph(text) => lines.extend_from_slice(text),
                Piece::Command { line, is_shell } => {
                    let open = if *is_shell {
                        fence.open.text[fence.prefix.len()..].to_vec()
                    } else {
                        [fence.run, b"text"].concat()
                    };
                    lines.extend([open, line.clone(), fence.run.to_vec()]);
                }
            }
        }
        // Prose must not run into the prose around it.
        let is_prose = |piece: Option<&Piece>| matches!(piece, Some(Piece::Paragraph(_)));
        let has_text =
            |line: Option<&[u8]>| line.is_some_and(|line| !markdown::unquote(line).is_empty());
        let before = shared::input::without_bom(&document[..fence.open.start])
            .rsplit(|&b| b == b'\n')
            .nth(1);
        if is_prose(self.pieces.first()) && has_text(before) && margin == fence.prefix {
            lines.insert(0, vec![]);
        }
        if is_prose(self.pieces.last())
            && has_text(Lines::new(&document[close.end()..]).next().map(|line| line.text))
        {
            lines.push(vec![]);
        }
        let lines = lines.iter().enumerate().map(|(i, line)| match i {
            _ if line.is_empty() => margin.trim_ascii_end().to_vec(),
            0 => [fence.prefix, line].concat(),
            _ => [&margin[..], line].concat(),
        });
        (fence.open.start..close.start + close.text.len(), bstr::join(fence.open.ending, lines))
    }
}
