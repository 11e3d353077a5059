//! Marker lines, and the block that a call is about.

use std::fmt::{self, Display};
use std::hash::{Hash, Hasher};

use bstr::ByteSlice;
use shared::{Error, Result, text};

#[derive(Clone, Copy, PartialEq)]
pub enum Edge {
    Begin,
    End,
}

/// A block's name as it is written. Letter case and spacing do not tell two names apart.
#[derive(Clone, Copy)]
pub struct Name<'a>(pub &'a [u8]);

impl Name<'_> {
    fn folded(&self) -> String {
        self.0.to_str_lossy().split_whitespace().collect::<Vec<_>>().join(" ").to_lowercase()
    }

    /// Folding allocates, and one ASCII word, the usual name, has no need of it.
    fn is_simple(&self) -> bool {
        self.0.iter().all(u8::is_ascii_graphic)
    }

    pub fn is_manual(&self) -> bool {
        self.0.get(..6).is_some_and(|start| start.eq_ignore_ascii_case(b"MANUAL"))
    }
}

impl PartialEq for Name<'_> {
    fn eq(&self, other: &Self) -> bool {
        self.0.eq_ignore_ascii_case(other.0)
            || !self.is_simple() && !other.is_simple() && self.folded() == other.folded()
    }
}

impl Eq for Name<'_> {}

impl Hash for Name<'_> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        if self.is_simple() {
            self.0.iter().for_each(|b| state.write_u8(b.to_ascii_lowercase()));
        } else {
            self.folded().hash(state);
        }
    }
}

impl Display for Name<'_> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&text::clip(&self.0.to_str_lossy(), 80))
    }
}

/// The marker that stands alone on `line`, if one does.
#[inline]
pub fn parse(line: &[u8]) -> Option<(Edge, Name<'_>)> {
    let inner = comment(line)?;
    // In this order `END QUICK START` ends "QUICK START", and `START HERE END` ends "START HERE".
    let (edge, name) = (before(inner, "BEGIN").map(|name| (Edge::Begin, name)))
        .or_else(|| Some((Edge::End, before(inner, "END")?)))
        .or_else(|| name_first(inner))
        .or_else(|| Some((Edge::Begin, before(inner, "START")?)))?;
    let two_comments = name.contains(&b'>') && name.contains_str("-->");
    (!name.is_empty() && !two_comments).then_some((edge, Name(name)))
}

#[inline]
fn comment(line: &[u8]) -> Option<&[u8]> {
    Some(trim(trim(line).strip_prefix(b"<!--")?.strip_suffix(b"-->")?))
}

/// Reads `NAME START` and `NAME END`.
fn name_first(inner: &[u8]) -> Option<(Edge, &[u8])> {
    let start = after(inner, "START").or_else(|| after(inner, "BEGIN"));
    start.map(|name| (Edge::Begin, name)).or_else(|| Some((Edge::End, after(inner, "END")?)))
}

/// Whether `line`, which is no marker, was probably meant as one of a manual region.
#[inline]
pub fn resembles_manual(line: &[u8]) -> bool {
    let line = line.trim_ascii_start();
    let Some(end) = line.strip_prefix(b"<!--").and_then(|rest| rest.find("-->")) else {
        return false;
    };
    let closed = trim(&line[4..4 + end]).strip_prefix(b"/").map(|name| Name(trim(name)));
    closed.or_else(|| Some(parse(&line[..end + 7])?.1)).is_some_and(|name| name.is_manual())
}

#[inline]
fn trim(text: &[u8]) -> &[u8] {
    let text = text.trim_ascii();
    let is_ascii = |edge: Option<&u8>| edge.is_none_or(u8::is_ascii);
    if is_ascii(text.first()) && is_ascii(text.last()) {
        text
    } else {
        text.trim_with(char::is_whitespace)
    }
}

/// The name, where `keyword` stands before it.
fn before<'a>(inner: &'a [u8], keyword: &str) -> Option<&'a [u8]> {
    let (word, rest) = inner
        .split_at_checked(keyword.len())
        .filter(|(word, _)| word.eq_ignore_ascii_case(keyword.as_bytes()))?;
    let name = trim(trim(rest).strip_prefix(b":").unwrap_or(rest));
    (word.len() + name.len() < inner.len()).then_some(name)
}

/// The name, where `keyword` stands after it.
fn after<'a>(inner: &'a [u8], keyword: &str) -> Option<&'a [u8]> {
    let (rest, word) = inner.split_at(inner.len().checked_sub(keyword.len())?);
    let name = word
        .eq_ignore_ascii_case(keyword.as_bytes())
        .then(|| trim(trim(rest).strip_suffix(b":").unwrap_or(rest)))?;
    (name.len() < rest.len()).then_some(name)
}

pub enum Block {
    Named(String),
    Custom { begin: String, end: String },
    Whole,
}

impl Block {
    pub fn named(name: &str) -> Result<Self> {
        let block = Self::Named(name.trim().to_owned());
        let [begin, _] = block.lines();
        if name.contains(char::is_control)
            || name.contains("<!--")
            || block.edge(begin.as_bytes(), parse(begin.as_bytes())).is_none()
        {
            return Err(Error::bad(format!("'{name}' cannot name a block"))
                .hint("--block takes the name alone, without its markers"));
        }
        Ok(block)
    }

    pub fn custom(begin: &str, end: &str) -> Result<Self> {
        let [begin, end] = [begin, end].map(|line| line.trim().to_owned());
        if begin == end
            || [&begin, &end].iter().any(|line| line.is_empty() || line.contains(['\n', '\r']))
        {
            return Err(Error::bad("--begin and --end take two different lines"));
        }
        Ok(Self::Custom { begin, end })
    }

    /// The marker lines of a new block.
    pub fn lines(&self) -> [String; 2] {
        match self {
            Self::Named(name) => [format!("<!-- BEGIN {name} -->"), format!("<!-- END {name} -->")],
            Self::Custom { begin, end } => [begin.clone(), end.clone()],
            Self::Whole => Default::default(),
        }
    }

    pub fn is_manual(&self) -> bool {
        self.lines()
            .iter()
            .any(|line| parse(line.as_bytes()).is_some_and(|(_, name)| name.is_manual()))
    }

    /// Which edge of this block `line` is, if any. `marker` is what `parse` made of the line.
    #[inline]
    pub fn edge(&self, line: &[u8], marker: Option<(Edge, Name)>) -> Option<Edge> {
        match self {
            Self::Named(own) => {
                let ((edge, name), own) = (marker?, Name(own.as_bytes()));
                if name == own {
                    return Some(edge);
                }
                // `END USER START` also starts the block "END USER".
                before(own.0, "END").or_else(|| before(own.0, "BEGIN"))?;
                let (edge, name) = name_first(comment(line)?)?;
                (Name(name) == own).then_some(edge)
            }
            Self::Custom { begin, .. } if trim(line) == begin.as_bytes() => Some(Edge::Begin),
            Self::Custom { end, .. } if trim(line) == end.as_bytes() => Some(Edge::End),
            _ => None,
        }
    }
}

impl Display for Block {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Named(name) => write!(f, "block {name}"),
            Self::Custom { begin, .. } => write!(f, "block '{begin}'"),
            Self::Whole => write!(f, "the file"),
        }
    }
}
