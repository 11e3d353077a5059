//! What Claude Code asks about before it looks at any command.

use bstr::ByteSlice;

use super::cause::{self, Cause};
use super::facts;
use crate::shell::{ConstructKind, Redirection, RedirectionKind, Script};

/// The first thing on each line that it objects to in the bare text, in comments and quotes too.
pub fn in_text(code: &[u8]) -> impl Iterator<Item = (usize, Cause)> {
    let mut braces = BraceWatch::default();
    code.lines().enumerate().filter_map(move |(number, line)| {
        let has_quote_after_brace = braces.read(line);
        let is_unusual =
            |c| facts::UNUSUAL_SPACES.iter().any(|&(from, to)| (from..=to).contains(&c));
        let ends_word_with_backslash =
            matches!(line, [.., last, b'\\'] if !b" \t\\".contains(last));
        let cause = if line.chars().any(is_unusual) {
            cause::UNUSUAL_SPACE
        } else if line.contains_str("\\ ") || line.contains_str("\\\t") || ends_word_with_backslash
        {
            cause::ESCAPED_SPACE
        } else if has_zsh_expansion(line) {
            cause::ZSH_SYNTAX
        } else if has_quote_after_brace {
            cause::QUOTE_AFTER_BRACE
        } else {
            return None;
        };
        Some((number, cause))
    })
}

/// `=name`, `~[` or `<1-9>`.
fn has_zsh_expansion(line: &[u8]) -> bool {
    let is_number = |text: &[u8]| text.iter().all(u8::is_ascii_digit);
    let is_range = |after: &[u8]| {
        let bounds = after.split_once_str(">").and_then(|(inner, _)| inner.split_once_str("-"));
        bounds.is_some_and(|(from, to)| is_number(from) && is_number(to))
    };
    line.contains_str("~[")
        || line.windows(3).any(|three| three.starts_with(b" =") && three[2].is_ascii_alphabetic())
        || line.split_str("<").skip(1).any(is_range)
}

/// Looks for a quote between an unquoted `{` and its `}`. Like the harness, it follows quotes and
/// nothing else, so the JSON in a here-document counts.
#[derive(Default)]
struct BraceWatch {
    open_quote: Option<u8>,
    in_braces: bool,
}

impl BraceWatch {
    fn read(&mut self, line: &[u8]) -> bool {
        let (mut bytes, mut found) = (line.iter().copied(), false);
        while let Some(byte) = bytes.next() {
            match (self.open_quote, byte) {
                (None | Some(b'"'), b'\\') => _ = bytes.next(),
                (Some(mark), _) => self.open_quote = (byte != mark).then_some(mark),
                (None, b'{' | b'}') => self.in_braces = byte == b'{',
                (None, b'\'' | b'"') => {
                    self.open_quote = Some(byte);
                    found |= std::mem::take(&mut self.in_braces);
                }
                (None, _) => {}
            }
        }
        found
    }
}

pub fn of_construct(kind: ConstructKind) -> Option<Cause> {
    match kind {
        ConstructKind::If | ConstructKind::Loop => None,
        ConstructKind::Case => Some(cause::CASE),
        ConstructKind::Function => Some(cause::FUNCTION),
        ConstructKind::Subshell | ConstructKind::Group => Some(cause::GROUP),
        ConstructKind::Background => Some(cause::BACKGROUND),
        ConstructKind::EscapeQuotes => Some(cause::ESCAPE_QUOTES),
    }
}

/// What it objects to in the form of a redirection, wherever that leads.
pub fn of_redirection(script: &Script, redirection: &Redirection) -> Option<Cause> {
    let target = script.text(&redirection.target);
    let after = &script.code[redirection.target.end..];
    let next = after.iter().find(|b| !matches!(b, b' ' | b'\t')).copied().unwrap_or(b'\n');
    let before = script.code[..redirection.operator.start].iter().rfind(|b| !b" \t".contains(b));
    let starts_command = before.is_none_or(|b| b"\n|&;(".contains(b));
    let is_followed_by_word = !b"\n|&;)`<>\\".contains(&next) && !next.is_ascii_digit();
    match redirection.kind {
        _ if redirection.is_of_compound => Some(cause::COMPOUND_REDIRECTION),
        RedirectionKind::Heredoc if target.find_byteset(b"'\"\\").is_none() => {
            Some(cause::HEREDOC_UNQUOTED)
        }
        RedirectionKind::Heredoc => (next != b'\n').then_some(cause::HEREDOC_LINE),
        RedirectionKind::Duplicate if target == b"-" => Some(cause::REDIRECTION),
        _ => (is_followed_by_word && !starts_command).then_some(cause::REDIRECTION),
    }
}
