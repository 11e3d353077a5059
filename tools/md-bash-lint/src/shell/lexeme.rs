//! What the next bytes are, where commands are being read. Nothing here has state.
//!
//! ```text
//! lexeme        = blank | newline | comment | operator | slash command | placeholder | word part
//! operator      = "&&" | "||" | "|" | ";" | "&" | ";;" | "(" | ")" | "<" | ">" | "<<" | ">&" | …
//! slash command = ["> "] "/" name               only at the start of a statement
//! placeholder   = "<" letter { text } ">"       unless it reads as two redirections
//! ```
//!
//! The same bytes may be several things, and a `Position` says which. `#x` is a comment between
//! words, but a word part after `a`. `&&` is an operator, but a word part inside `[[ ]]`.

use base::word::is_identifier_byte;
use bstr::ByteSlice;

use super::RedirectionKind::{self, Duplicate, HereString, Heredoc, Read, Write};

#[derive(Debug, PartialEq)]
pub enum Lexeme {
    /// Backslash-newline, which neither starts nor ends a word.
    Continuation,
    Blank,
    Newline,
    Comment,
    SlashCommand,
    /// `<(` or `>(`
    ProcessSubstitution,
    /// `((`
    ArithmeticCommand,
    /// The `(` of an array, of a pattern such as `!(a|b)`, or inside `[[ ]]`.
    ParenthesisInWord,
    Placeholder {
        length: usize,
    },
    Operator {
        operator: Operator,
        length: usize,
    },
    /// Text, a quote or an expansion.
    WordPart,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Operator {
    And,
    Or,
    Pipe,
    Semicolon,
    Background,
    /// `;;` and its like, which end a branch of a `case`.
    EndOfBranch,
    Open,
    Close,
    Redirect(RedirectionKind),
}

/// The longer ones first.
const OPERATORS: [(&str, Operator); 23] = [
    ("<<<", Operator::Redirect(HereString)),
    ("<<-", Operator::Redirect(Heredoc)),
    ("&>>", Operator::Redirect(Write)),
    (";;&", Operator::EndOfBranch),
    ("<<", Operator::Redirect(Heredoc)),
    (">>", Operator::Redirect(Write)),
    ("<&", Operator::Redirect(Duplicate)),
    (">&", Operator::Redirect(Duplicate)),
    ("&>", Operator::Redirect(Write)),
    (">|", Operator::Redirect(Write)),
    ("<>", Operator::Redirect(Write)),
    ("&&", Operator::And),
    ("||", Operator::Or),
    ("|&", Operator::Pipe),
    (";;", Operator::EndOfBranch),
    (";&", Operator::EndOfBranch),
    ("<", Operator::Redirect(Read)),
    (">", Operator::Redirect(Write)),
    ("|", Operator::Pipe),
    ("&", Operator::Background),
    (";", Operator::Semicolon),
    ("(", Operator::Open),
    (")", Operator::Close),
];

/// What the meaning of the next bytes depends on.
#[derive(Default)]
pub struct Position<'a> {
    /// The part of a word that has been read; empty between words.
    pub word: &'a [u8],
    /// Between `[[` and `]]`, where `<` and `&&` belong to the test.
    pub in_test: bool,
    pub starts_statement: bool,
}

impl Lexeme {
    /// The lexeme that `rest` starts with.
    pub fn classify(rest: &[u8], position: &Position) -> Self {
        let Position { word, in_test, starts_statement } = *position;
        let starts_word = word.is_empty();
        match rest {
            [b'\\', b'\n', ..] => Self::Continuation,
            [b' ' | b'\t', ..] => Self::Blank,
            [b'\n', ..] => Self::Newline,
            [b'#', ..] if starts_word => Self::Comment,
            [b'/' | b'>', ..] if starts_word && starts_statement && is_slash_command(rest) => {
                Self::SlashCommand
            }
            [b'<' | b'>', b'(', ..] if !in_test => Self::ProcessSubstitution,
            [b'(', b'(', ..] if starts_word && !in_test => Self::ArithmeticCommand,
            [b'(', ..] if in_test || word.last().is_some_and(|b| b"=?*+@!".contains(b)) => {
                Self::ParenthesisInWord
            }
            [b'<', ..] if placeholder_length(rest) > 0 => {
                Self::Placeholder { length: placeholder_length(rest) }
            }
            [b'<' | b'>' | b'|' | b'&' | b';', ..] if in_test => Self::WordPart,
            [b'<' | b'>' | b'|' | b'&' | b';' | b'(' | b')', ..] => {
                OPERATORS.iter().find(|(text, _)| rest.starts_with(text.as_bytes())).map_or(
                    Self::WordPart,
                    |&(text, operator)| Self::Operator { operator, length: text.len() },
                )
            }
            _ => Self::WordPart,
        }
    }
}

/// `/plan x`, `/speckit.plan` or, after a prompt, `> /plan`; but not `/usr/bin/x` or `/start.sh`.
fn is_slash_command(text: &[u8]) -> bool {
    let Some(text) = text.strip_prefix(b"> /").or(text.strip_prefix(b"/")) else { return false };
    let in_name = |b: &&u8| is_identifier_byte(**b) || b":.-".contains(b);
    let (name, rest) = text.split_at(text.iter().take_while(in_name).count());
    let is_script = [".sh", ".bash", ".py", ".js"].iter().any(|ending| name.ends_with_str(ending));
    name.first().is_some_and(u8::is_ascii_alphabetic)
        && rest.first().is_none_or(u8::is_ascii_whitespace)
        && !is_script
}

/// The length of the `<name>` that `text` starts with, if that stands for something to fill in and
/// is no pair of redirections. Otherwise 0.
pub fn placeholder_length(text: &[u8]) -> usize {
    const LONGEST: usize = 80;
    let Some(rest) = text.strip_prefix(b"<") else { return 0 };
    let Some(end) = rest.iter().take(LONGEST).position(|&b| b == b'>') else { return 0 };
    let inner = &rest[..end];
    let starts_with_letter = inner.first().is_some_and(|b| b.is_ascii_alphabetic() || *b >= 0x80);
    let is_plain = inner.find_byteset(b"<;&$'\"`#\\\n").is_none();
    // In `cat <in 2>err` and `sort <in | x >out` the shell's own reading is the likely one.
    let is_redirection =
        inner.ends_with(b" ") || inner.ends_with(b" 2") || inner.contains_str(" | ");
    if starts_with_letter && is_plain && !is_redirection { inner.len() + 2 } else { 0 }
}

/// A word that has a meaning of its own at the start of a command.
#[derive(Clone, Copy, PartialEq)]
pub enum Reserved {
    If,
    /// `while` or `until`
    While,
    /// `for` or `select`
    For,
    Case,
    OpenBrace,
    /// `then`, `elif`, `else` or `do`
    Middle,
    /// `fi`, `done`, `esac` or `}`
    End,
    Function,
    Not,
}

impl Reserved {
    pub fn classify(word: &[u8]) -> Option<Self> {
        Some(match word {
            b"if" => Self::If,
            b"while" | b"until" => Self::While,
            b"for" | b"select" => Self::For,
            b"case" => Self::Case,
            b"{" => Self::OpenBrace,
            b"then" | b"elif" | b"else" | b"do" => Self::Middle,
            b"fi" | b"done" | b"esac" | b"}" => Self::End,
            b"function" => Self::Function,
            b"!" => Self::Not,
            _ => return None,
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[track_caller]
    fn check(position: Position, table: &[(&str, Lexeme)]) {
        for (rest, expected) in table {
            assert_eq!(Lexeme::classify(rest.as_bytes(), &position), *expected, "{rest}");
        }
    }

    #[test]
    fn between_words() {
        let operator = |operator, length| Lexeme::Operator { operator, length };
        check(
            Position::default(),
            &[
                ("#x", Lexeme::Comment),
                ("&& b", operator(Operator::And, 2)),
                ("<<<b", operator(Operator::Redirect(HereString), 3)),
                ("<(b)", Lexeme::ProcessSubstitution),
                ("<branch name> b", Lexeme::Placeholder { length: 13 }),
                ("<in 2>err", operator(Operator::Redirect(Read), 1)),
                ("/plan", Lexeme::WordPart),
            ],
        );
    }

    #[test]
    fn the_position_changes_the_meaning() {
        check(
            Position { word: b"a=", ..Position::default() },
            &[("#x", Lexeme::WordPart), ("(1)", Lexeme::ParenthesisInWord)],
        );
        check(Position { in_test: true, ..Position::default() }, &[("&& b", Lexeme::WordPart)]);
        check(
            Position { starts_statement: true, ..Position::default() },
            &[
                ("> /plan x", Lexeme::SlashCommand),
                ("/usr/bin/x", Lexeme::WordPart),
                ("/start.sh", Lexeme::WordPart),
            ],
        );
    }
}
