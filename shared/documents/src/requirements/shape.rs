//! What a line that may define something looks like, without regard to the lines around it.
//!
//! ```text
//! line    = ( "#"… | bullet [ box ] | "|" | nothing ) [ "~~" ] [ emphasis ] opening [ ":" ] text
//! opening = labelled id                   FR-001
//!         | story word, number            User Story 1, US1, 用户故事 1
//!         | requirement word, number      Requirement 2, Requisito 2
//!         | "Requirement:"                the text is its name
//!         | number                        2.1
//! ```
//!
//! So `- **FR-001** (export): Rows are sorted` has the opening `FR-001`, and is *titled*, because a
//! colon follows the id and its remark. `FR-001 and FR-002 overlap` is not: it only mentions one.

use bstr::ByteSlice;

use super::id;

/// In lower case. A longer word stands before one that it starts with.
const STORY_WORDS: &[&str] = &[
    "user story",
    "user-story",
    "story",
    "us",
    "historia de usuario",
    "história de usuário",
    "história do usuário",
    "historia",
    "história",
    "récit utilisateur",
    "histoire utilisateur",
    "storia utente",
    "benutzergeschichte",
    "пользовательская история",
    "история",
    "用户故事",
    "用戶故事",
    "使用者故事",
    "ユーザーストーリー",
    "사용자 스토리",
    "유저 스토리",
];

const REQUIREMENT_WORDS: &[&str] = &[
    "requirement",
    "req",
    "requisito",
    "requerimiento",
    "exigence",
    "anforderung",
    "vereiste",
    "wymaganie",
    "gereksinim",
    "persyaratan",
    "kebutuhan",
    "yêu cầu",
    "требование",
    "вимога",
    "المتطلب",
    "متطلب",
    "需求",
    "要件",
    "要求",
    "요구사항",
    "요구 사항",
];

const CRITERIA_WORDS: &[&str] = &[
    "acceptance criteria",
    "criterios de aceptación",
    "critérios de aceit",
    "critères d",
    "akzeptanzkriterien",
    "критерии при",
    "验收标准",
    "驗收標準",
    "受け入れ",
    "受入",
    "수용 기준",
    "인수 조건",
];

#[derive(Debug, PartialEq)]
pub enum Opening<'a> {
    Labelled(&'a [u8]),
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
    if let Some((number, after)) = after_word(text, STORY_WORDS).and_then(split_number) {
        return Some((Opening::Story(number), after));
    }
    if let Some(end) = id::number_len(text) {
        return Some((Opening::Number(&text[..end]), &text[end..]));
    }
    if !is_heading {
        return None;
    }
    match after_word(text, REQUIREMENT_WORDS) {
        Some(after) => match split_number(after) {
            Some((number, after)) => Some((Opening::Numbered(number), after)),
            None => after_colon(after.trim_ascii_start()).map(|_| (Opening::Named, after)),
        },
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
    after_word(text, STORY_WORDS).or_else(|| after_word(text, &["stories"])).and_then(split_number)
}

/// Whether `content` is the label above a list of acceptance criteria.
pub fn is_criteria_label(content: &[u8]) -> bool {
    after_word(skip_emphasis(content), CRITERIA_WORDS).is_some()
}

/// What follows the first of `words` that `text` starts with, in any letter case.
fn after_word<'a>(text: &'a [u8], words: &[&str]) -> Option<&'a [u8]> {
    let first = text.first()?.to_ascii_lowercase();
    let could_match = |word: &&&str| !first.is_ascii() || word.as_bytes()[0] == first;
    words.iter().filter(could_match).find_map(|word| {
        let mut chars = text.chars();
        let same = |wanted: char| {
            chars.next().is_some_and(|c| {
                c.to_lowercase().eq([wanted]) || wanted == ' ' && c.is_whitespace()
            })
        };
        word.chars().all(same).then(|| chars.as_bytes())
    })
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
