//! Reading one line as a marker.
//!
//! ```text
//! marker    = OPEN words CLOSE           alone on its line: an HTML comment, or the file's own kind
//! words     = keyword separator name | name separator keyword
//! keyword   = "BEGIN" | "START" | "END"  in any letter case
//! separator = spaces | ":" | "_" | "-"
//! ```
//!
//! In `<!-- OPENSPEC:START -->` the comment's words are `OPENSPEC:START`. They end in a keyword
//! with a colon before it, so the line begins the block `OPENSPEC`.
//!
//! Ordinary comments can fit this grammar too: `<!-- front-end -->`, or `# start the server` in a
//! script. So a marker is *uncertain* if a hyphen is its separator, or if it stands in a comment
//! of source code and its keyword is not in capitals. Such a marker counts only with a partner.

use std::fmt::{self, Display};
use std::hash::{Hash, Hasher};

use base::text;
use bstr::ByteSlice;

use crate::format::{Comment, Format};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Edge {
    Begin,
    End,
}

#[derive(Clone, Copy)]
pub struct Marker<'a> {
    pub edge: Edge,
    pub name: Name<'a>,
    pub is_certain: bool,
}

#[derive(Clone, Copy, PartialEq)]
enum Order {
    KeywordFirst,
    NameFirst,
}

#[derive(Clone, Copy, PartialEq)]
enum Separator {
    SpaceOrColon,
    Underscore,
    Hyphen,
}

/// One way to write a marker's words.
struct Style {
    keyword: &'static str,
    order: Order,
    edge: Edge,
}

/// The first style that fits decides. In this order, `END QUICK START` ends "QUICK START", and
/// `START HERE END` ends "START HERE".
const STYLES: [Style; 6] = [
    Style { keyword: "BEGIN", order: Order::KeywordFirst, edge: Edge::Begin },
    Style { keyword: "END", order: Order::KeywordFirst, edge: Edge::End },
    Style { keyword: "START", order: Order::NameFirst, edge: Edge::Begin },
    Style { keyword: "BEGIN", order: Order::NameFirst, edge: Edge::Begin },
    Style { keyword: "END", order: Order::NameFirst, edge: Edge::End },
    Style { keyword: "START", order: Order::KeywordFirst, edge: Edge::Begin },
];

impl Style {
    /// The name in `words`, if they are written in this style and with this separator.
    #[inline]
    fn name_in<'a>(&self, words: &'a [u8], separator: Separator) -> Option<&'a [u8]> {
        let (keyword, rest) = self.split(words)?;
        if !keyword.eq_ignore_ascii_case(self.keyword.as_bytes()) {
            return None;
        }
        let without = |mark: &[u8], text: &'a [u8]| match self.order {
            Order::KeywordFirst => text.strip_prefix(mark),
            Order::NameFirst => text.strip_suffix(mark),
        };
        let name = trim(match separator {
            Separator::SpaceOrColon => without(b":", trim(rest)).unwrap_or(rest),
            Separator::Underscore => without(b"_", rest)?,
            Separator::Hyphen => without(b"-", rest)?,
        });
        (name.len() < rest.len() && !name.is_empty()).then_some(name)
    }

    /// The end of `words` where the keyword would stand, and the rest.
    #[inline]
    fn split<'a>(&self, words: &'a [u8]) -> Option<(&'a [u8], &'a [u8])> {
        let rest_length = words.len().checked_sub(self.keyword.len())?;
        Some(match self.order {
            Order::KeywordFirst => words.split_at(self.keyword.len()),
            Order::NameFirst => (&words[rest_length..], &words[..rest_length]),
        })
    }

    fn is_in_capitals(&self, words: &[u8]) -> bool {
        self.split(words).is_some_and(|(keyword, _)| keyword == self.keyword.as_bytes())
    }
}

impl<'a> Marker<'a> {
    /// The marker that stands alone on `line`, if one does.
    #[inline]
    pub fn parse(line: &'a [u8], format: Format) -> Option<Self> {
        let CommentText { comment, text: words } = sole_comment(line, format)?;
        Self::of_words(words, comment, |_| true)
    }

    /// Like `parse`, in the styles that put the name first. `END USER START` reads as the end of
    /// "USER START", but to someone who asks for the block "END USER" it is that block's start.
    pub fn parse_name_first(line: &'a [u8], format: Format) -> Option<Self> {
        let CommentText { comment, text: words } = sole_comment(line, format)?;
        Self::of_words(words, comment, |style| style.order == Order::NameFirst)
    }

    fn of_words(words: &'a [u8], comment: Comment, allows: fn(&Style) -> bool) -> Option<Self> {
        let is_markup = comment == Comment::HTML || comment == Comment::JSX;
        for separator in [Separator::SpaceOrColon, Separator::Underscore, Separator::Hyphen] {
            for style in STYLES.iter().filter(|style| allows(style)) {
                if let Some(name) = style.name_in(words, separator) {
                    let is_certain = separator != Separator::Hyphen
                        && (is_markup || style.is_in_capitals(words));
                    return Some(Self { edge: style.edge, name: Name(name), is_certain });
                }
            }
        }
        None
    }
}

/// A kind of comment, and text that stands in one.
struct CommentText<'a> {
    comment: Comment,
    text: &'a [u8],
}

/// The kind and the words of the comment that is all there is on `line`.
#[inline]
fn sole_comment(line: &[u8], format: Format) -> Option<CommentText<'_>> {
    let CommentText { comment, text: rest } = comment_start(line, format)?;
    let words = rest.strip_suffix(comment.close.as_bytes())?;
    let closes_earlier = comment.close.as_bytes().last().is_some_and(|last| words.contains(last))
        && words.contains_str(comment.close);
    (!closes_earlier).then(|| CommentText { comment, text: trim(words) })
}

/// The kind of comment that `line` starts with, and what follows its opening.
#[inline]
fn comment_start(line: &[u8], format: Format) -> Option<CommentText<'_>> {
    let line = trim(line);
    if let Some(rest) = line.strip_prefix(Comment::HTML.open.as_bytes()) {
        return Some(CommentText { comment: Comment::HTML, text: rest });
    }
    let own = format.comment().filter(|own| own.open.as_bytes().first() == line.first())?;
    Some(CommentText { comment: own, text: line.strip_prefix(own.open.as_bytes())? })
}

/// Whether `line`, which is no certain marker, was probably meant as one of a manual region. It
/// starts with such a marker and has text behind it, or it is a closing tag: `<!-- /MANUAL -->`.
#[inline]
pub fn resembles_manual(line: &[u8], format: Format) -> bool {
    let Some(CommentText { comment, text: rest }) = comment_start(line, format) else {
        return false;
    };
    let end = if comment.close.is_empty() { Some(rest.len()) } else { rest.find(comment.close) };
    let Some(words) = end.map(|end| trim(&rest[..end])) else { return false };
    let name = match words.strip_prefix(b"/") {
        Some(closed) => Some(Name(trim(closed))),
        None => Marker::of_words(words, comment, |_| true).map(|marker| marker.name),
    };
    name.is_some_and(|name| name.is_manual())
}

/// `text` without white space at its ends, including that outside ASCII.
#[inline]
pub fn trim(text: &[u8]) -> &[u8] {
    let text = text.trim_ascii();
    let is_ascii = |edge: Option<&u8>| edge.is_none_or(u8::is_ascii);
    if is_ascii(text.first()) && is_ascii(text.last()) {
        text
    } else {
        text.trim_with(char::is_whitespace)
    }
}

/// A name as it is written. Letter case and spacing do not tell two names apart.
#[derive(Clone, Copy)]
pub struct Name<'a>(pub &'a [u8]);

impl Name<'_> {
    /// In lower case, with single spaces.
    fn folded(&self) -> String {
        self.0.to_str_lossy().split_whitespace().collect::<Vec<_>>().join(" ").to_lowercase()
    }

    pub fn is_manual(&self) -> bool {
        self.starts_with("MANUAL")
    }

    pub fn starts_with(&self, word: &str) -> bool {
        self.0.get(..word.len()).is_some_and(|start| start.eq_ignore_ascii_case(word.as_bytes()))
    }
}

impl PartialEq for Name<'_> {
    fn eq(&self, other: &Self) -> bool {
        self.folded() == other.folded()
    }
}

impl Eq for Name<'_> {}

impl Hash for Name<'_> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.folded().hash(state);
    }
}

impl Display for Name<'_> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&text::clip(&self.0.to_str_lossy(), 80))
    }
}

#[cfg(test)]
mod tests {
    use std::path::Path;

    use super::*;

    /// `expected` is the edge and the name, with `?` after an uncertain marker's.
    #[track_caller]
    fn check(file: &str, cases: &[(&str, &str)]) {
        for (line, expected) in cases {
            let marker = Marker::parse(line.as_bytes(), Format::of(Path::new(file), b""));
            let shown = marker.map_or(String::new(), |Marker { edge, name, is_certain }| {
                format!("{edge:?} {name}{}", if is_certain { "" } else { "?" })
            });
            assert_eq!(shown, *expected, "{line}");
        }
    }

    #[test]
    fn markers_in_markdown() {
        check(
            "a.md",
            &[
                ("<!-- BEGIN X -->", "Begin X"),
                ("  <!--end   x y-->  ", "End x y"),
                ("<!-- OPENSPEC:START -->", "Begin OPENSPEC"),
                ("<!-- start : X -->", "Begin X"),
                ("<!-- BEGIN_TF_DOCS -->", "Begin TF_DOCS"),
                ("<!-- TF_DOCS_END -->", "End TF_DOCS"),
                ("<!-- BEGIN_X END -->", "End BEGIN_X"),
                ("<!-- END QUICK START -->", "End QUICK START"),
                ("<!-- START HERE END -->", "End START HERE"),
                ("<!-- toc-start -->", "Begin toc?"),
                ("<!-- BEGIN -->", ""),
                ("<!-- BEGINNER -->", ""),
                ("<!-- backend -->", ""),
                ("<!-- BEGIN X --> text", ""),
                ("<!-- BEGIN X --> text <!-- END X -->", ""),
                ("# BEGIN X", ""),
            ],
        );
    }

    #[test]
    fn markers_in_other_formats() {
        check("a.mdx", &[("{/* begin X */}", "Begin X"), ("<!-- END X -->", "End X")]);
        check("a.css", &[("/* X END */", "End X"), ("/* BEGIN X */ a /* b */", "")]);
        check(
            "a.sh",
            &[
                ("# BEGIN X", "Begin X"),
                ("# start the server", "Begin the server?"),
                ("<!-- begin X -->", "Begin X"),
                ("ls # BEGIN X", ""),
                ("// BEGIN X", ""),
            ],
        );
    }

    #[test]
    fn lines_that_resemble_a_manual_marker() {
        for (line, expected) in [
            ("<!-- MANUAL START --> mine", true),
            ("<!-- /manual -->", true),
            ("<!-- manual-start -->", true),
            ("<!-- MANUAL -->", false),
            ("<!-- BEGIN X --> MANUAL", false),
        ] {
            assert_eq!(resembles_manual(line.as_bytes(), Format::Markdown), expected, "{line}");
        }
    }
}
