//! One command as Claude Code matches it against rules.
//!
//! ```text
//! command = { harmless assignment } { wrapper { flag [value] } { operand } } name { argument }
//! ```
//!
//! Assignments and wrappers are set aside, so rules see `LANG=C timeout -s KILL 30 make all` as
//! `make all`. A wrapper with a flag that `facts` does not list stays, and is itself the command.

use base::word::is_one_of;
use bstr::ByteSlice;

use super::argument::Argument;
use super::cause::{self, Cause};
use super::facts;
use crate::shell::assigned;

/// A command as rules see it. Its arguments keep their quotes, and its name does not.
pub fn written(words: &[Argument]) -> Vec<u8> {
    let [name, arguments @ ..] = words else { return vec![] };
    let is_plain_name = name.text.find_byteset(b"$=/").is_none();
    let name = if is_plain_name { &name.value } else { name.text };
    bstr::join(" ", [name].into_iter().chain(arguments.iter().map(|argument| argument.text)))
}

/// Why Claude Code asks about a command whatever the rules say.
pub struct Objection<'w> {
    pub cause: Cause,
    /// The word that shows it.
    pub word: &'w [u8],
}

pub fn objection<'w>(words: &'w [Argument]) -> Option<Objection<'w>> {
    let [name, arguments @ ..] = words else { return None };
    if is_one_of(&name.value, facts::RUNS_OTHER_COMMANDS) {
        return Some(Objection { cause: cause::RUNS_OTHERS, word: name.text });
    }
    let mut rows = facts::FORBIDDEN_ARGUMENTS.iter();
    let forbidden = rows.find(|(program, _)| program.as_bytes() == name.value);
    arguments.iter().find_map(|argument| {
        let cause = match &name.value[..] {
            _ if forbidden.is_some_and(|(_, flags)| is_one_of(&argument.value, flags)) => {
                cause::FORBIDDEN_ARGUMENT
            }
            b"awk" if argument.value.contains_str("system(") => cause::FORBIDDEN_ARGUMENT,
            b"find" if argument.is_glob => cause::PATTERN,
            b"cp" | b"mv" if argument.is_flag() => cause::COPY_FLAG,
            b"export" | b"printf" if argument.is_dynamic() => cause::DYNAMIC_ARGUMENT,
            _ => return None,
        };
        Some(Objection { cause, word: argument.text })
    })
}

/// For `LANG=C timeout 5 make`, `outer` is `timeout 5 make`, and `words` is `make`.
pub struct Unwrapped<'w, 'a> {
    pub outer: &'w [Argument<'a>],
    /// Never empty.
    pub words: &'w [Argument<'a>],
    pub keeps_read_only: bool,
}

impl<'w, 'a> Unwrapped<'w, 'a> {
    pub fn of(words: &'w [Argument<'a>]) -> Self {
        let is_harmless = |word: &&Argument| {
            assigned(word.text).is_some_and(|name| is_one_of(name, facts::HARMLESS_ASSIGNMENTS))
                && word.text.find_byteset(b"'\"$ ").is_none()
        };
        let outer = &words[words.iter().take_while(is_harmless).count()..];
        let mut unwrapped = Self { outer, words: outer, keeps_read_only: true };
        while let [name, arguments @ ..] = unwrapped.words
            && let Some(wrapper) = facts::WRAPPERS.iter().find(|w| w.name.as_bytes() == name.text)
            && let Some(command) = wrapped_by(wrapper, arguments)
        {
            unwrapped.words = command;
            let has_value_flag = is_one_of(&arguments[0].value, wrapper.value_flags);
            unwrapped.keeps_read_only &= wrapper.keeps_read_only && !has_value_flag;
        }
        unwrapped
    }
}

/// The command among a wrapper's arguments; `None` if it has none, or has an unknown flag.
fn wrapped_by<'w, 'a>(
    wrapper: &facts::Wrapper,
    mut arguments: &'w [Argument<'a>],
) -> Option<&'w [Argument<'a>]> {
    while let Some(flag) = arguments.first().filter(|argument| argument.is_flag()) {
        let flag = &flag.value[..];
        let has_value = || wrapper.value_flags.split_whitespace().any(|f| flag.starts_with_str(f));
        let length = match flag {
            _ if is_one_of(flag, wrapper.value_flags) => 2,
            _ if is_one_of(flag, wrapper.switches) || has_value() => 1,
            _ => return None,
        };
        arguments = arguments.get(length..)?;
    }
    arguments.get(wrapper.operands..).filter(|command| !command.is_empty())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::claude::argument::with_arguments;

    #[track_caller]
    fn check(code: &str, expected: &str) {
        let seen = with_arguments(code, |words| written(Unwrapped::of(words).words));
        assert_eq!(seen.as_bstr(), expected, "{code}");
    }

    #[test]
    fn assignments_and_wrappers_are_set_aside() {
        check("'make' 'a b'", "make 'a b'");
        check("LANG=C timeout -s KILL 30 make all", "make all");
        check("command -p make", "make");
        check("SECRET=1 make", "SECRET=1 make");
        check("timeout --odd 5 make", "timeout --odd 5 make");
        check("timeout 5", "timeout 5");
    }
}
