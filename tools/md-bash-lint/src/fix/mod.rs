//! `--fix`: rewriting a block as labelled one-line blocks, where that changes nothing that runs.
//!
//! `content` makes sure that the block holds commands, `independence` finds where it may be split,
//! `join` puts each part on a line, and `label` turns the comments into prose. Any of them may
//! refuse with an `Obstacle`, and then the block stays as it is.

mod content;
mod independence;
mod join;
mod label;
mod obstacle;

use std::io::{self, Write};
use std::ops::Range;

use base::encoding;
use bstr::ByteSlice;
use markdown::{Fence, Line, Lines};

use crate::shell::Script;

pub use obstacle::Obstacle;

/// Each command gets a copy of the opening fence's line, so a huge one would multiply the file.
const LONGEST_OPENING: usize = 200;

enum Part {
    Prose(label::Paragraph),
    Command(Vec<u8>),
    SlashCommand(Vec<u8>),
}

/// A block as it will be.
pub struct Rewrite {
    parts: Vec<Part>,
}

impl Rewrite {
    pub fn plan(script: &Script, fence: &Fence) -> Result<Self, Obstacle> {
        check_fence(fence)?;
        if script.code.contains(&b'\r') {
            return Err(Obstacle { why: "it holds a stray CR", advice: "remove that" });
        }
        content::check(script)?;
        let (mut labels, mut parts) = (label::Labels::new(script), vec![]);
        for run in independence::split(script)? {
            let statements = &script.statements[run.clone()];
            let line = join::line(script, statements)?;
            parts.extend(labels.above(&run)?.into_iter().map(Part::Prose));
            if statements[0].lines.len() > 1 {
                content::check_joined(&line)?;
            }
            let is_slash_command = statements[0].is_slash_command;
            parts.push(if is_slash_command {
                Part::SlashCommand(line)
            } else {
                Part::Command(line)
            });
        }
        parts.extend(labels.below()?.into_iter().map(Part::Prose));
        Ok(Self { parts })
    }

    /// Writes what replaces `extent(fence)` in `document`.
    pub fn write(&self, fence: &Fence, document: &[u8], out: &mut impl Write) -> io::Result<()> {
        let margin = margin(fence.prefix);
        let mut is_first = true;
        let mut write_line = |text: &[u8]| {
            let (ending, start) = match std::mem::take(&mut is_first) {
                true => (&[][..], fence.prefix),
                false => (fence.open.ending, &margin[..]),
            };
            let start = if text.is_empty() { start.trim_ascii_end() } else { start };
            [ending, start, text].iter().try_for_each(|bytes| out.write_all(bytes))
        };

        // Prose must not run into the prose around it.
        let is_prose = |part| matches!(part, Some(&Part::Prose(_)));
        let has_text = |line: &[u8]| !markdown::unquote(line).is_empty();
        let above = encoding::without_bom(&document[..fence.open.start]).lines().next_back();
        let below = Lines::new(&document[closing_line(fence).end()..]).next();

        if is_prose(self.parts.first()) && above.is_some_and(has_text) && margin == fence.prefix {
            write_line(b"")?;
        }
        let shell_opening = &fence.open.text[fence.prefix.len()..];
        let text_opening = [fence.run, b"text"].concat();
        for (index, part) in self.parts.iter().enumerate() {
            if index > 0 {
                write_line(b"")?;
            }
            let lines: Vec<&[u8]> = match part {
                Part::Prose(lines) => lines.iter().map(Vec::as_slice).collect(),
                Part::Command(line) => vec![shell_opening, line, fence.run],
                Part::SlashCommand(line) => vec![&text_opening, line, fence.run],
            };
            lines.into_iter().try_for_each(&mut write_line)?;
        }
        if is_prose(self.parts.last()) && below.is_some_and(|line| has_text(line.text)) {
            write_line(b"")?;
        }
        Ok(())
    }
}

/// The bytes of its document that a fence takes up, less the last line's ending.
pub fn extent(fence: &Fence) -> Range<usize> {
    let close = closing_line(fence);
    fence.open.start..close.start + close.text.len()
}

fn closing_line<'a>(fence: &Fence<'a>) -> Line<'a> {
    fence.close.unwrap_or(fence.open)
}

/// What stands before the lines below the first: `> 1. ` becomes `>    `.
fn margin(prefix: &[u8]) -> Vec<u8> {
    prefix.chars().map(|c| if matches!(c, '\t' | '>') { c as u8 } else { b' ' }).collect()
}

fn check_fence(fence: &Fence) -> Result<(), Obstacle> {
    let is_only_fence = |line: Line| {
        markdown::unquote(line.text).trim_ascii_end().iter().all(|&b| b == fence.run[0])
    };
    let (why, advice) = if fence.close.is_none() || fence.reopened {
        ("its fence is not closed where it should be", "close it after its last command")
    } else if fence.prefix.contains(&b'<') || !fence.close.is_some_and(is_only_fence) {
        ("its fence shares a line with a tag", "put the tag on a line of its own")
    } else if fence.open.text.len() > LONGEST_OPENING {
        ("the line of its opening fence is too long to repeat", "shorten that")
    } else {
        return Ok(());
    };
    Err(Obstacle { why, advice })
}
