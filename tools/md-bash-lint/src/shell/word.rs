//! What one word says, once its quotes are taken off.
//!
//! ```text
//! word       = { byte | "\" byte | '…' | "…" | expansion }
//! assignment = name ["[" … "]"] ("=" | "+=") word
//! ```
//!
//! A program is given `a b*` for the word `"a b"\*`, which is no pattern since its star is quoted.
//! What it is given for `a$X` cannot be known.

use std::borrow::Cow;

use base::word::{is_identifier, is_identifier_byte};
use bstr::ByteSlice;

use super::{Command, Expansion, Script, Span};

/// The word `a"$X b"` is `Bare('a')`, `Quote`, `Expansion`, `Quoted(' ')`, `Quoted('b')`, `Quote`.
#[derive(Clone, Copy)]
pub enum Piece<'s> {
    /// A byte that may mean something to the shell, as `*` does.
    Bare(u8),
    /// A byte in quotes or after a backslash.
    Quoted(u8),
    /// An opening or closing quotation mark.
    Quote,
    Expansion(&'s Expansion),
}

impl Piece<'_> {
    pub fn byte(self) -> Option<u8> {
        match self {
            Self::Bare(byte) | Self::Quoted(byte) => Some(byte),
            Self::Quote | Self::Expansion(_) => None,
        }
    }
}

impl<'a> Script<'a> {
    pub fn pieces<'s>(&'s self, word: &Span) -> impl Iterator<Item = Piece<'s>> + use<'s, 'a> {
        let mut expansions = self.expansions_in(word).iter().peekable();
        let (mut at, end) = (word.start, word.end);
        let mut open_quote = None;
        std::iter::from_fn(move || {
            while open_quote != Some(b'\'') && at < end && self.code[at..end].starts_with(b"\\\n") {
                at += 2;
            }
            // Those inside an earlier one have been passed.
            while expansions.next_if(|expansion| expansion.span.start < at).is_some() {}
            if let Some(expansion) = expansions.next_if(|expansion| expansion.span.start == at) {
                at = expansion.span.end;
                return Some(Piece::Expansion(expansion));
            }
            let (length, piece) = match (open_quote, self.code.get(at..end)?) {
                (_, []) => return None,
                (None, [b'\\', byte, ..])
                | (Some(b'"'), [b'\\', byte @ (b'$' | b'`' | b'"' | b'\\'), ..]) => {
                    (2, Piece::Quoted(*byte))
                }
                (None, [mark @ (b'\'' | b'"'), ..]) => {
                    open_quote = Some(*mark);
                    (1, Piece::Quote)
                }
                (Some(mark), [byte, ..]) if *byte == mark => {
                    open_quote = None;
                    (1, Piece::Quote)
                }
                (Some(_), [byte, ..]) => (1, Piece::Quoted(*byte)),
                (None, [byte, ..]) => (1, Piece::Bare(*byte)),
            };
            at += length;
            Some(piece)
        })
    }

    /// What a program is given for `word`; `None` if that depends on an expansion.
    pub fn literal(&self, word: &Span) -> Option<Cow<'a, [u8]>> {
        let text = self.text(word);
        if !self.expansions_in(word).is_empty() {
            None
        } else if text.find_byteset(b"'\"\\").is_none() {
            Some(text.into())
        } else {
            Some(self.pieces(word).filter_map(Piece::byte).collect())
        }
    }

    /// Whether the shell matches `word` against file names.
    pub fn is_glob(&self, word: &Span) -> bool {
        let mut in_brackets = false;
        self.pieces(word).any(|piece| {
            in_brackets |= matches!(piece, Piece::Bare(b'['));
            matches!(piece, Piece::Bare(b'*' | b'?'))
                || in_brackets && matches!(piece, Piece::Bare(b']'))
        })
    }
}

impl<'a> Script<'a> {
    /// The `NAME=value` words that a command starts with.
    pub fn assignments<'c>(&self, command: &'c Command) -> &'c [Span] {
        let is_assignment = |word: &&Span| assigned(self.text(word)).is_some();
        &command.words[..command.words.iter().take_while(is_assignment).count()]
    }

    /// A command's words after its assignments.
    pub fn invocation<'c>(&self, command: &'c Command) -> &'c [Span] {
        &command.words[self.assignments(command).len()..]
    }

    /// The word that says what a command runs; empty if it only assigns.
    pub fn name(&self, command: &Command) -> &'a [u8] {
        self.invocation(command).first().map_or(b"", |word| self.text(word))
    }
}

/// The variable that `word` assigns to, if it is `NAME=…`, `NAME+=…` or `NAME[…]=…`.
pub fn assigned(word: &[u8]) -> Option<&[u8]> {
    let (name, rest) = word.split_at(word.iter().take_while(|&&b| is_identifier_byte(b)).count());
    let assigns = match rest {
        [b'=', ..] | [b'+', b'=', ..] => true,
        [b'[', ..] => rest.contains_str("]=") || rest.contains_str("]+="),
        _ => false,
    };
    (assigns && is_identifier(name)).then_some(name)
}

/// `word` without its quotes and the braces of `${X}`, for comparing two ways to write a path.
pub fn unquoted(word: &[u8]) -> Vec<u8> {
    word.iter().copied().filter(|b| !b"'\"{}\\".contains(b)).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    /// `expected` is the word's literal text or `?`, and then what else is true of it.
    #[track_caller]
    fn check(word: &str, expected: &str) {
        let script = Script::parse(word.as_bytes());
        let span = &script.tokens[0];
        let mut found = script.literal(span).unwrap_or(b"?".into()).to_str_lossy().into_owned();
        found.extend(script.is_glob(span).then_some(", a pattern"));
        found.extend(assigned(word.as_bytes()).map(|name| format!(", sets {}", name.as_bstr())));
        assert_eq!(found, expected, "{word}");
    }

    #[test]
    fn a_word_is_read_without_its_quotes() {
        check(r#""a b"\*"#, "a b*");
        check("'$X'", "$X");
        check("a$X", "?");
        check("'a'*.md", "a*.md, a pattern");
        check("a[bc]", "a[bc], a pattern");
        check("A+='b c'", "A+=b c, sets A");
        check("1A=b", "1A=b");
    }
}
