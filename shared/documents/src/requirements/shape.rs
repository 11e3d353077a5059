//! What a line that may define something looks like, without regard to the lines around it.
//!
//! ```text
//! line    = ( "#"… | bullet [ box ] | "|" | nothing ) [ "~~" ] [ emphasis ] opening [ ":" ] text
//! opening = labelled id                   FR-001
//!         | coined id                     AUTH-01
//!         | story word, number            User Story 1, US1, 用户故事 1
//!         | requirement word, number      Requirement 2, Requisito 2
//!         | "Requirement:"                the text is its name
//!         | number                        2.1
//! ```
//!
//! So `- **FR-001** (export): Rows are sorted` has the opening `FR-001`, and is *titled*, because a
//! colon follows the id and its remark. `FR-001 and FR-002 overlap` is not: it only mentions one.

use bstr::ByteSlice;

use super::{id, words};

#[derive(Debug, PartialEq)]
pub enum Opening<'a> {
    Labelled(&'a [u8]),
    Coined(&'a [u8]),
    /// With its number.
    Story(&'a [u8]),
    /// `Requirement 2`, with its number.
    Numbered(&'a [u8]),
    /// `Requirement: name`.
    Named,
    /// A number alone.
    Number(&'a [u8]),
}

pub struct Shape<'a> {
    pub opening: Opening<'a>,
    pub text: &'a [u8],
    /// The id is set off from the text as a definition's is, by a colon or a dash.
    pub is_titled: bool,
    pub is_emphasised: bool,
    pub is_struck: bool,
}

impl<'a> Shape<'a> {
    /// The shape of `content`: a line without its `#`, bullet or `|`.
    pub fn of(content: &'a [u8], is_heading: bool) -> Option<Self> {
        let content = match content {
            [b'[', _, b']', b' ', rest @ ..] => rest,
            _ => content,
        };
        let start = if is_heading { skip_symbols(content) } else { skip_emphasis(content) };
        let marks = &content[..content.len() - start.len()];
        let (opening, after) = opening(start, is_heading)?;
        let after = skip_emphasis(after);
        let text = after_separator(after);
        let is_titled = text.is_some() || after_remark(after).and_then(after_separator).is_some();
        Some(Self {
            opening,
            text: text.unwrap_or(after).trim_ascii_end(),
            is_titled,
            is_emphasised: marks.contains_str("**") || marks.contains_str("__"),
            is_struck: marks.contains_str("~~") || text.is_some_and(|text| text.starts_with(b"~~")),
        })
    }
}

/// The opening of `text`, and what follows it.
fn opening(text: &[u8], is_heading: bool) -> Option<(Opening<'_>, &[u8])> {
    if let Some(end) = id::labelled_len(text) {
        return Some((Opening::Labelled(&text[..end]), &text[end..]));
    }
    if let Some((number, after)) = words::STORY.strip(text).and_then(split_number) {
        return Some((Opening::Story(number), after));
    }
    let numbered = || words::REQUIREMENT.strip(text).and_then(split_number);
    if let Some(end) = id::coined_len(text).filter(|_| numbered().is_none()) {
        return Some((Opening::Coined(&text[..end]), &text[end..]));
    }
    if let Some(end) = id::number_len(text) {
        return Some((Opening::Number(&text[..end]), &text[end..]));
    }
    if !is_heading {
        return None;
    }
    if let Some((number, after)) = numbered() {
        return Some((Opening::Numbered(number), after));
    }
    match words::REQUIREMENT.strip(text) {
        Some(after) => after_colon(after.trim_ascii_start()).map(|_| (Opening::Named, after)),
        None => story_in_any_language(text),
    }
}

/// Spec Kit's story heading, known by its priority: `Kullanıcı Hikayesi 2 - Giriş (Öncelik: P1)`.
fn story_in_any_language(title: &[u8]) -> Option<(Opening<'_>, &[u8])> {
    let (_, priority) = title.rsplit_once_str(": P")?;
    let digits = title.iter().position(u8::is_ascii_digit)?;
    let (number, after) = split_number(&title[digits..])?;
    let is_story = matches!(priority, [b'0'..=b'9', b')', ..])
        && title[..digits].ends_with(b" ")
        && after_separator(after.trim_ascii_start()).is_some();
    is_story.then_some((Opening::Story(number), after))
}

/// For `text` that opens with `US2`, `User Story 2` or `Stories 2`: the number, and what follows.
pub fn story_number(text: &[u8]) -> Option<(&[u8], &[u8])> {
    words::STORY_OR_STORIES.strip(text).and_then(split_number)
}

/// Whether `content` is the label above a list of acceptance criteria.
pub fn is_criteria_label(content: &[u8]) -> bool {
    words::CRITERIA.strip(skip_emphasis(content)).is_some()
}

/// The number in ` 2: Import`, `-2` or ` #2`, and what follows it.
fn split_number(text: &[u8]) -> Option<(&[u8], &[u8])> {
    let text = text.trim_start_with(|c| c.is_whitespace() || c == '-' || c == '#');
    id::number_len(text).map(|end| text.split_at(end))
}

fn skip_emphasis(text: &[u8]) -> &[u8] {
    text.trim_start_with(|c| matches!(c, '*' | '_' | '`' | '~') || c.is_whitespace())
}

/// A heading may open with an emoji.
fn skip_symbols(text: &[u8]) -> &[u8] {
    text.trim_start_with(|c| !c.is_alphanumeric())
}

fn after_colon(text: &[u8]) -> Option<&[u8]> {
    text.strip_prefix(b":").or_else(|| text.strip_prefix("：".as_bytes()))
}

fn after_separator(text: &[u8]) -> Option<&[u8]> {
    let others = ["- ", "-\u{a0}", "-- ", "–", "—", ". "];
    let rest = after_colon(text)
        .or_else(|| others.iter().find_map(|mark| text.strip_prefix(mark.as_bytes())))?;
    // The colon may stand inside the emphasis: `**FR-001:** text`.
    let closed = rest.strip_prefix(b"**").or_else(|| rest.strip_prefix(b"__"));
    Some(closed.unwrap_or(rest).trim_start_with(char::is_whitespace))
}

/// What follows a remark such as `(export)` or `[P1]` that `text` starts with.
fn after_remark(text: &[u8]) -> Option<&[u8]> {
    let pairs = [("(", ")"), ("[", "]"), ("（", "）")];
    let (_, close) = pairs.iter().find(|(open, _)| text.starts_with(open.as_bytes()))?;
    Some(skip_emphasis(text.split_once_str(close)?.1))
}
