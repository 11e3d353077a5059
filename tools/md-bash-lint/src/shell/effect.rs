//! What a command changes in the shell that runs it.

use shared::word::{is_identifier, is_one_of};

use super::{Command, Script, Span, assigned};

/// Variables that are in the environment already or steer the shell, so that merely assigning to
/// one reaches later commands.
const AMBIENT: &str = "PATH HOME IFS LANG TZ TERM TMPDIR USER SHELL EDITOR PAGER PWD CDPATH PYTHONPATH GOPATH JAVA_HOME GLOBIGNORE";

#[derive(Clone, Copy, PartialEq)]
pub enum Effect {
    None,
    /// Sets shell variables, which reach only the commands that name them.
    Assigns,
    /// Sets variables that every later program sees.
    Exports,
    ChangesDirectory,
    /// May change anything, or end the shell.
    Unknown,
}

impl<'a> Script<'a> {
    /// The name that says what a command does, and its arguments.
    fn invocation<'c>(&self, command: &'c Command) -> (&'a [u8], &'c [Span]) {
        let words = self.split(command).1;
        let wrappers = words
            .iter()
            .take_while(|word| {
                matches!(self.text(word), b"time" | b"builtin" | b"command" | b"noglob")
            })
            .count();
        words[wrappers..]
            .split_first()
            .map_or((b"", &[]), |(name, arguments)| (self.text(name), arguments))
    }

    pub fn effect(&self, command: &Command) -> Effect {
        let (name, arguments) = self.invocation(command);
        let first = arguments.first().map_or(&[][..], |word| self.text(word));
        let sets_ambient = || self.variables_set(command).any(|(name, _)| is_ambient(name));
        match name.strip_prefix(b"\\").unwrap_or(name) {
            _ if command.in_subshell => Effect::None,
            b"cd" => Effect::ChangesDirectory,
            b"export" if !first.starts_with(b"-") => Effect::Exports,
            b"" if sets_ambient() => Effect::Exports,
            b"" => Effect::Assigns,
            b"for" | b"select" if !sets_ambient() => Effect::Assigns,
            b"printf" if first == b"-v" => Effect::Unknown,
            b"conda" | b"mamba" | b"micromamba" | b"pyenv" | b"rbenv" | b"nvm" | b"fnm"
            | b"rvm" | b"sdk" | b"asdf" | b"module"
                if is_one_of(first, "activate deactivate shell use load unload install")
                    && (first != b"install" || name == b"nvm") =>
            {
                Effect::Unknown
            }
            b"." | b"source" | b"eval" | b"exec" | b"exit" | b"return" | b"logout" | b"export"
            | b"unset" | b"set" | b"shopt" | b"setopt" | b"unsetopt" | b"alias" | b"unalias"
            | b"trap" | b"umask" | b"ulimit" | b"pushd" | b"popd" | b"shift" | b"read"
            | b"mapfile" | b"readarray" | b"getopts" | b"let" | b"declare" | b"typeset"
            | b"local" | b"readonly" | b"hash" | b"enable" | b"coproc" | b"for" | b"select"
            | b"deactivate" | b"workon" | b"su" | b"newgrp" => Effect::Unknown,
            // A name that is computed or quoted may turn out to be any of the above.
            name if matches!(name.first(), Some(b'$' | b'"' | b'\'' | b'`'))
                && !name.contains(&b'/')
                || name.contains(&b'\n') =>
            {
                Effect::Unknown
            }
            _ => Effect::None,
        }
    }

    /// The variables that a command sets, each with the word that sets it.
    pub fn variables_set<'c>(
        &'c self,
        command: &'c Command,
    ) -> impl Iterator<Item = (&'a [u8], &'c Span)> {
        let (name, arguments) = self.invocation(command);
        let (words, bare_names): (&[Span], bool) = match name {
            b"" => (self.split(command).0, false),
            b"export" | b"readonly" => (arguments, false),
            b"declare" | b"typeset" | b"local" | b"read" | b"mapfile" | b"readarray"
            | b"getopts" => (arguments, true),
            b"for" | b"select" => (&arguments[..arguments.len().min(1)], true),
            b"printf" if arguments.len() > 1 && self.text(&arguments[0]) == b"-v" => {
                (&arguments[1..2], true)
            }
            _ => (&[], false),
        };
        words.iter().filter_map(move |word| {
            let text = self.text(word);
            Some((assigned(text).or((bare_names && is_identifier(text)).then_some(text))?, word))
        })
    }

    /// Whether a command may bring in variables and functions from elsewhere.
    pub fn loads_state(&self, command: &Command) -> bool {
        let (name, arguments) = self.invocation(command);
        matches!(name, b"." | b"source" | b"eval")
            && !arguments.first().is_some_and(|word| self.text(word).ends_with(b"activate"))
    }
}

pub fn is_ambient(name: &[u8]) -> bool {
    is_one_of(name, AMBIENT) || name.starts_with(b"LC_") || name.starts_with(b"LD_")
}
