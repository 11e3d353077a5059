//! A word as Claude Code reads it: it works out the value, or gives up and asks.
//!
//! ```text
//! 'a b'          the value is `a b`
//! $HOME/a        the value is `~/a`
//! "in $(pwd)"    a part of the value is unknown, which is tolerated beside quoted text
//! $DIR           refused: a variable that it does not know
//! K='{a,b}'      refused: it looks like a brace expansion
//! ```

use std::collections::HashMap;

use base::word::is_one_of;
use bstr::ByteSlice;

use super::cause::{self, Cause};
use super::facts;
use crate::page::Page;
use crate::shell::{Expansion, ExpansionKind, Piece, Script, Span, assigned};

/// Stands in a value for text that is known only when the command runs.
const UNKNOWN: u8 = 0;

pub struct Argument<'a> {
    /// As it is written.
    pub text: &'a [u8],
    /// Without its quotes, and with `~` for `$HOME`.
    pub value: Vec<u8>,
    pub is_glob: bool,
    /// Why the value cannot be worked out.
    pub refusal: Option<Cause>,
}

impl Argument<'_> {
    /// Whether a part of the value is known only when the command runs.
    pub fn is_dynamic(&self) -> bool {
        self.value.contains(&UNKNOWN)
    }

    pub fn is_flag(&self) -> bool {
        matches!(self.value[..], [b'-', _, ..])
    }
}

/// Where a word stands.
#[derive(Clone, Copy, PartialEq)]
pub enum Slot {
    Ordinary,
    /// In `X=$?` and `for x in $(ls)` an expansion needs no quotes.
    Value,
    /// After a flag such as `-m`.
    Message,
}

/// What an expansion comes to.
enum Meaning {
    Text(u8),
    /// Tolerated in double quotes, beside some text.
    Unknown,
    Refused(Cause),
}

/// What the block sets one of its variables to.
#[derive(PartialEq)]
enum SetTo {
    Text,
    Expansion,
}

pub struct WordReader<'s, 'a> {
    pub script: &'s Script<'a>,
    page: Page,
    own_variables: HashMap<&'a [u8], SetTo>,
}

impl<'s, 'a> WordReader<'s, 'a> {
    pub fn new(script: &'s Script<'a>, page: Page) -> Self {
        let commands = script.commands.iter().filter(|command| script.name(command) != b"for");
        let set = commands.flat_map(|command| script.variables_set(command));
        let value =
            |word| if script.literal(word).is_some() { SetTo::Text } else { SetTo::Expansion };
        Self { script, page, own_variables: set.map(|(name, word)| (name, value(word))).collect() }
    }

    pub fn read(&self, word: &Span, slot: Slot) -> Argument<'a> {
        let text = self.script.text(word);
        let (mut value, mut refusal) = (vec![], None);
        // Where in `value` the quotes that are open began.
        let mut quote_start = None;
        let mut quote_count = 0;
        let mut has_bare_brace = false;
        for piece in self.script.pieces(word) {
            let mut refuse = |cause| refusal = refusal.or(Some(cause));
            match piece {
                Piece::Bare(byte) => {
                    has_bare_brace |= byte == b'{';
                    value.push(byte);
                }
                Piece::Quoted(byte) => value.push(byte),
                Piece::Quote => {
                    quote_count += 1;
                    match quote_start.take() {
                        None => quote_start = Some(value.len()),
                        Some(start) if has_too_little_text(&value[start..]) => {
                            refuse(self.cause_of_unknown(word));
                        }
                        Some(_) => {}
                    }
                }
                Piece::Expansion(expansion) => {
                    let is_whole_value = slot == Slot::Value
                        && expansion.span.end == word.end
                        && (value.is_empty() || value.ends_with(b"="));
                    // After `D=docs`, `"in $D"` runs and `"$D/a"` does not.
                    let set_to = self.own_variables.get(self.script.text(&expansion.name));
                    match self.meaning(expansion, slot) {
                        _ if value.is_empty() && set_to == Some(&SetTo::Text) => {
                            refuse(cause::VARIABLE)
                        }
                        Meaning::Text(byte) => value.push(byte),
                        Meaning::Unknown if quote_start.is_some() || is_whole_value => {
                            value.push(UNKNOWN);
                        }
                        Meaning::Unknown => refuse(self.cause_of_unknown(word)),
                        Meaning::Refused(cause) => refuse(cause),
                    }
                }
            }
        }
        let is_one_quotation = quote_count == 2 && matches!(text, [b'\'' | b'"', .., b'\'' | b'"']);
        let refusal = refusal.or_else(|| {
            if !is_one_quotation && looks_like_brace_expansion(&value, has_bare_brace) {
                Some(cause::BRACES)
            } else if value.starts_with(b"-") && value.contains(&UNKNOWN) {
                Some(cause::DYNAMIC_ARGUMENT)
            } else if slot != Slot::Message && has_hash_line(&value) {
                Some(cause::HASH_IN_QUOTES)
            } else {
                text.starts_with(b"$\"").then_some(cause::ESCAPE_QUOTES)
            }
        });
        let is_glob = assigned(text).is_none() && self.script.is_glob(word);
        Argument { text, value, is_glob, refusal }
    }

    fn meaning(&self, expansion: &Expansion, slot: Slot) -> Meaning {
        let name = self.script.text(&expansion.name);
        let text = self.script.text(&expansion.span);
        match expansion.kind {
            _ if self.page.fills_in(self.script, expansion) => Meaning::Text(b'x'),
            ExpansionKind::Parameter if name == b"HOME" => Meaning::Text(b'~'),
            ExpansionKind::Parameter
                if is_one_of(name, facts::KNOWN_VARIABLES)
                    || self.own_variables.contains_key(name) =>
            {
                Meaning::Unknown
            }
            ExpansionKind::Parameter | ExpansionKind::BracedParameter => {
                Meaning::Refused(cause::VARIABLE)
            }
            ExpansionKind::Arithmetic | ExpansionKind::ArithmeticName => {
                let is_constant =
                    text.starts_with(b"$") && self.script.expansions_in(&expansion.span).len() == 1;
                if is_constant { Meaning::Text(b'0') } else { Meaning::Refused(cause::ARITHMETIC) }
            }
            ExpansionKind::Command if text.starts_with(b"$(cat <<") => match slot {
                Slot::Message => Meaning::Text(b'x'),
                _ => Meaning::Refused(cause::SUBSTITUTION),
            },
            ExpansionKind::Command if has_pipe_or_semicolon(text) => {
                Meaning::Refused(cause::LIST_IN_SUBSTITUTION)
            }
            ExpansionKind::Command if !text.starts_with(b"$(<") => Meaning::Unknown,
            ExpansionKind::Command | ExpansionKind::Process => {
                Meaning::Refused(cause::SUBSTITUTION)
            }
        }
    }

    fn cause_of_unknown(&self, word: &Span) -> Cause {
        let first = self.script.expansions_in(word).first();
        if first.is_some_and(Expansion::is_substitution) {
            cause::SUBSTITUTION
        } else {
            cause::VARIABLE
        }
    }
}

fn has_too_little_text(quoted: &[u8]) -> bool {
    let known = quoted.iter().filter(|&&byte| byte != UNKNOWN).count();
    known < quoted.len() && known < facts::TEXT_BESIDE_EXPANSION
}

fn has_pipe_or_semicolon(substitution: &[u8]) -> bool {
    let mut open_quote = None;
    substitution.windows(3).any(|three| {
        match (open_quote, three[1]) {
            (None, mark @ (b'\'' | b'"')) => open_quote = Some(mark),
            (Some(mark), byte) if byte == mark => open_quote = None,
            _ => {}
        }
        let is_pipe = three[1] == b'|' && three[0] != b'|' && three[2] != b'|';
        open_quote.is_none() && (is_pipe || three[1] == b';')
    })
}

fn has_hash_line(value: &[u8]) -> bool {
    value.lines().skip(1).any(|line| line.trim_ascii_start().starts_with(b"#"))
}

/// It takes quoted braces for an expansion too, as in `K='{a,b}'`.
fn looks_like_brace_expansion(value: &[u8], has_bare_brace: bool) -> bool {
    let has_list = |text: &[u8]| text.contains(&b',') || text.contains_str("..");
    if has_bare_brace { has_list(value) } else { braced_parts(value).any(has_list) }
}

/// What stands between each `{` and the next `}`, if that has no space.
pub fn braced_parts(value: &[u8]) -> impl Iterator<Item = &[u8]> {
    let parts = value.split_str("{").skip(1).filter_map(|rest| Some(rest.split_once_str("}")?.0));
    parts.filter(|part| !part.iter().any(u8::is_ascii_whitespace))
}

/// Gives `inspect` the words of the last command in `code`.
#[cfg(test)]
pub fn with_arguments<T>(code: &str, inspect: impl FnOnce(&[Argument]) -> T) -> T {
    let script = Script::parse(code.as_bytes());
    let reader = WordReader::new(&script, Page::Steps);
    let words = script.commands.last().unwrap().words.iter();
    inspect(&words.map(|word| reader.read(word, Slot::Ordinary)).collect::<Vec<_>>())
}

#[cfg(test)]
mod tests {
    use super::*;

    /// `expected` is the value, with `?` for an unknown part, or `None` for a refusal.
    #[track_caller]
    fn check(word: &str, expected: Option<&str>) {
        let value = with_arguments(&format!("echo {word}"), |words| {
            words[1].refusal.is_none().then(|| words[1].value.replace([UNKNOWN], "?"))
        });
        assert_eq!(value.as_deref(), expected.map(str::as_bytes), "{word}");
    }

    #[test]
    fn a_value_is_worked_out_or_refused() {
        check("'a b'", Some("a b"));
        check("$HOME/a", Some("~/a"));
        check("\"in $(pwd)\"", Some("in ?"));
        check("'K={a,b}'", Some("K={a,b}"));
        check("$(pwd)", None);
        check("$DIR", None);
        check("K='{a,b}'", None);
    }
}
