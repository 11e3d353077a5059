//! The block that a call is about, and which lines are its markers.
//!
//! ```text
//! --block toc                 any marker that `marker` reads with the name "toc"
//! --begin LINE --end LINE     just these two lines, at any indentation
//! --whole                     no line: the block is the file
//! ```
//!
//! A *near miss* is a line that is no marker, but was probably meant as one: for the block `toc`,
//! `<!-- START toc, keep this line -->`.

use std::fmt::{self, Display};

use base::{Error, Result};
use bstr::ByteSlice;

use crate::flags::{BEGIN, BLOCK, END, WHOLE};
use crate::format::Format;
use crate::marker::{Edge, Marker, Name, trim};

/// A longer line is no attempt at a marker.
const LONGEST_NEAR_MISS: usize = 500;

pub enum Block {
    /// `--block`
    Named(String),
    /// `--begin` and `--end`
    Custom(MarkerLines),
    /// `--whole`
    Whole,
}

#[derive(Clone)]
pub struct MarkerLines {
    pub begin: String,
    pub end: String,
}

impl Block {
    pub fn named(name: &str) -> Result<Self> {
        if name.contains(char::is_control) || name.contains("<!--") {
            return Err(bad_name(name));
        }
        let block = Self::Named(name.trim().to_owned());
        block.marker_lines(Format::Markdown)?;
        Ok(block)
    }

    pub fn custom(begin: &str, end: &str) -> Result<Self> {
        let [begin, end] = [begin, end].map(|line| line.trim().to_owned());
        let is_one_line = |line: &str| !line.is_empty() && !line.contains(['\n', '\r']);
        if begin == end || !is_one_line(&begin) || !is_one_line(&end) {
            return Err(Error::bad(format!("{BEGIN} and {END} take two different lines")));
        }
        Ok(Self::Custom(MarkerLines { begin, end }))
    }

    /// The lines that mark this block when it is new in a file of `format`.
    pub fn marker_lines(&self, format: Format) -> Result<MarkerLines> {
        match (self, format.comment()) {
            (Self::Custom(lines), _) => Ok(lines.clone()),
            (Self::Named(name), Some(comment)) => {
                let begin = comment.around(&format!("BEGIN {name}"));
                let read_back = Marker::parse(begin.as_bytes(), format);
                if read_back.is_none_or(|marker| marker.name != Name(name.as_bytes())) {
                    return Err(bad_name(name));
                }
                Ok(MarkerLines { begin, end: comment.around(&format!("END {name}")) })
            }
            _ => Err(Error::bad("its format has no comments, so a block cannot be marked in it")
                .hint(format!("use {WHOLE}, or name two of its lines with {BEGIN} and {END}"))),
        }
    }

    pub fn is_manual(&self) -> bool {
        let marks_manual = |line: &String| {
            Marker::parse(line.as_bytes(), Format::Markdown).is_some_and(|m| m.name.is_manual())
        };
        match self {
            Self::Named(name) => Name(name.as_bytes()).is_manual(),
            Self::Custom(lines) => marks_manual(&lines.begin) || marks_manual(&lines.end),
            Self::Whole => false,
        }
    }

    /// `line` as a marker of this block, if it is one. `parsed` is what `Marker::parse` made of it.
    #[inline]
    pub fn marker_on<'a>(
        &self,
        line: &'a [u8],
        parsed: Option<Marker<'a>>,
        format: Format,
    ) -> Option<Marker<'a>> {
        match self {
            Self::Named(name) => {
                let (parsed, name) = (parsed?, Name(name.as_bytes()));
                if parsed.name == name {
                    Some(parsed)
                } else if name.starts_with("END") || name.starts_with("BEGIN") {
                    Marker::parse_name_first(line, format).filter(|marker| marker.name == name)
                } else {
                    None
                }
            }
            Self::Custom(lines) => {
                let edge = match trim(line) {
                    line if line == lines.begin.as_bytes() => Edge::Begin,
                    line if line == lines.end.as_bytes() => Edge::End,
                    _ => return None,
                };
                Some(Marker { edge, name: Name(line), is_certain: true })
            }
            Self::Whole => None,
        }
    }

    /// Whether `line`, which is no marker of this block, may have been meant as one. For the block
    /// `toc` these are `<!-- START toc, keep this line -->`, `> <!-- BEGIN TOC -->` and `<!-- toc -->`.
    pub fn is_near_miss(&self, line: &[u8], format: Format) -> bool {
        if line.len() > LONGEST_NEAR_MISS {
            return false;
        }
        match self {
            Self::Named(name) => {
                let own_comment = format.comment().and_then(|comment| line.find(comment.open));
                let Some(at) = line.find("<!--").or(own_comment) else { return false };
                let is_quoted = line[..at].contains(&b'`');
                let (comment, name) = (words(&line[at..]), words(name.as_bytes()));
                let keywords = [" begin ", " beginning ", " start ", " end "];
                let has_keyword = keywords.iter().any(|keyword| comment.contains(keyword));
                let is_tag = comment == name && !matches!(format, Format::Code(_));
                let has_name = name != " " && comment.contains(&name);
                !is_quoted && has_name && (has_keyword || is_tag)
            }
            Self::Custom(lines) => Name(trim(line)) == Name(lines.begin.as_bytes()),
            Self::Whole => false,
        }
    }
}

/// The words of `text` in lower case, with one space before and after each.
fn words(text: &[u8]) -> String {
    let text = text.to_str_lossy().to_lowercase();
    let words = text.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty());
    words.fold(" ".to_owned(), |all, word| all + word + " ")
}

fn bad_name(name: &str) -> Error {
    Error::bad(format!("'{name}' cannot name a block"))
        .hint(format!("{BLOCK} takes the name alone, without its markers"))
}

impl Display for Block {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Named(name) => write!(f, "block {name}"),
            Self::Custom(lines) => write!(f, "block '{}'", lines.begin),
            Self::Whole => write!(f, "the file"),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[track_caller]
    fn check(name: &str, line: &str, expected: bool) {
        let block = Block::named(name).unwrap();
        assert_eq!(block.is_near_miss(line.as_bytes(), Format::Markdown), expected, "{line}");
    }

    #[test]
    fn near_misses() {
        check("doctoc", "<!-- START doctoc generated TOC, keep this comment -->", true);
        check("tf docs", "<!-- BEGIN_TF_DOCS -->", true);
        check("X", "> <!-- BEGIN X -->", true);
        check("toc", "<!-- toc -->", true);
        check("B1", "<!-- BEGIN B10 -->", false);
        check("X", "Write `<!-- BEGIN X -->` above it.", false);
        check("stack", "<!-- The stack is listed below. -->", false);
        check("stack", "## Begin with the stack", false);
    }
}
