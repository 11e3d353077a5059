//! What a command can do to the shell that runs it, in bash or in zsh.
//!
//! A program runs in a process of its own, and can change nothing in the shell. So a command is
//! harmless if its name is written out and is no builtin, or is one of a few builtins that only
//! print or test. Whatever cannot be shown to be one of the known kinds is `Effect::Unknown`.

use std::borrow::Cow;

use base::word::{is_identifier, is_one_of};
use bstr::ByteSlice;

use super::{Command, Piece, Script, Span, assigned};

/// Builtins that only print or test.
const HARMLESS_BUILTINS: &str = ": [ [[ echo false printf pwd test true type which";

/// The other builtins and reserved words of bash and zsh.
const BUILTINS: &str = "\
    - . alias autoload bg bind bindkey break builtin bye caller cd chdir command compctl compgen \
    complete compopt continue coproc declare dirs disable disown emulate enable end eval exec exit \
    export fc fg float foreach functions getln getopts hash history integer jobs kill let limit \
    local logout mapfile nocorrect noglob popd print private pushd pushln r read readarray \
    readonly rehash repeat return sched set setopt shift shopt source suspend time times trap \
    ttyctl typeset ulimit umask unalias unfunction unhash unlimit unset unsetopt vared wait \
    zcompile zformat zle zmodload zparseopts zregexparse zstyle";

/// Commands that are commonly functions of the user's shell, or that start another shell.
const SHELL_FUNCTIONS: &str = "\
    activate autojump chruby deactivate j mkvirtualenv ml module newgrp nvm rvm sdk su workon z zi";

/// Programs that act on the shell when their first argument is one of `SHELL_SUBCOMMANDS`.
const VERSION_MANAGERS: &str = "\
    asdf conda fnm goenv hatch jenv mamba micromamba mise nodenv pipenv pixi poetry pyenv rbenv spack";
const SHELL_SUBCOMMANDS: &str = "activate deactivate env load shell unload use";

/// Variables that every shell has in its environment, whichever block last set them.
const INHERITED_VARIABLES: &str = "\
    CDPATH EDITOR GLOBIGNORE GOPATH HOME IFS JAVA_HOME LANG PAGER PATH PWD PYTHONPATH SHELL TERM \
    TMPDIR TZ USER";

/// Variables that the shell acts on when they are set, or will not let be set.
const SPECIAL_VARIABLES: &str = "\
    BASHOPTS EUID GID OPTIND POSIXLY_CORRECT PPID RANDOM SECONDS SHELLOPTS TMOUT UID USERNAME \
    aliases argv cdpath commands dirstack fignore fpath functions mailpath manpath module_path \
    options path pipestatus psvar status watch";

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Effect {
    None,
    /// Any later program may see these, for a variable may have been exported already.
    SetsVariables,
    ChangesDirectory,
    /// May change anything, end the shell, or look at what ran before.
    Unknown,
}

impl<'a> Script<'a> {
    /// A command's name and arguments, after any `time -p`, `command` or `builtin`.
    fn unwrapped<'c>(&self, command: &'c Command) -> &'c [Span] {
        let mut words = self.invocation(command);
        while let [wrapper, rest @ ..] = words
            && matches!(self.text(wrapper), b"time" | b"command" | b"builtin" | b"noglob")
        {
            words = match rest.first().map(|word| self.text(word)) {
                Some(b"-p" | b"--") if rest.len() > 1 => &rest[1..],
                None | Some([b'-', ..]) => break,
                Some(_) => rest,
            };
        }
        words
    }

    pub fn effect(&self, command: &Command) -> Effect {
        match self.effect_outside_subshell(command) {
            Effect::SetsVariables | Effect::ChangesDirectory if command.in_subshell => Effect::None,
            effect => effect,
        }
    }

    fn effect_outside_subshell(&self, command: &Command) -> Effect {
        let sets_variables = || {
            let is_special =
                self.variables_set(command).any(|(name, _)| is_one_of(name, SPECIAL_VARIABLES));
            if is_special { Effect::Unknown } else { Effect::SetsVariables }
        };
        let [name_word, arguments @ ..] = self.unwrapped(command) else { return sets_variables() };
        let Some(name) = self.literal(name_word) else {
            // Whatever `$DIR` is, `$DIR/tool` is no builtin.
            let is_path = self.pieces(name_word).any(|piece| piece.byte() == Some(b'/'));
            return if is_path { Effect::None } else { Effect::Unknown };
        };
        let first = arguments.first().map_or(Some(b"".into()), |word| self.literal(word));
        let has_option = first.as_ref().is_some_and(|word| word.starts_with(b"-"));
        // Whether `time cd x` and `command cd x` work depends on the shell.
        let is_wrapped = arguments.len() + 1 < self.invocation(command).len();
        match &*name {
            b"cd" | b"export" if is_wrapped => Effect::Unknown,
            b"cd" if !has_option => Effect::ChangesDirectory,
            b"export" if !has_option && !arguments.is_empty() => sets_variables(),
            b"for" | b"select" | b"read" => sets_variables(),
            b"command" if matches!(first.as_deref(), Some(b"-v" | b"-V")) => Effect::None,
            b"printf" if self.printf_may_assign(arguments) => Effect::Unknown,
            // A POSIX shell keeps the assignment in `A=1 :`.
            b":" if !self.assignments(command).is_empty() => Effect::Unknown,
            name if is_one_of(name, HARMLESS_BUILTINS) => {
                if self.may_end_zsh(name, arguments) {
                    Effect::Unknown
                } else {
                    Effect::None
                }
            }
            name if name.contains(&b'/') && assigned(name).is_none() => Effect::None,
            name if is_one_of(name, BUILTINS) || is_one_of(name, SHELL_FUNCTIONS) => {
                Effect::Unknown
            }
            name if is_one_of(name, VERSION_MANAGERS) => {
                let changes_shell = first.is_none_or(|word| is_one_of(&word, SHELL_SUBCOMMANDS));
                if changes_shell { Effect::Unknown } else { Effect::None }
            }
            // `{cd,x}`, `c?`, `$'cd'`, `%1`, and the assignment of `time A=1`.
            name if name.find_byteset(b"*?[$%=,(").is_some() => Effect::Unknown,
            _ => Effect::None,
        }
    }

    /// `printf -v NAME` and the format `%n` set a variable.
    fn printf_may_assign(&self, arguments: &[Span]) -> bool {
        arguments.first().is_some_and(|format| {
            let first = self.pieces(format).find(|piece| !matches!(piece, Piece::Quote));
            first.and_then(Piece::byte).is_none_or(|byte| byte == b'-')
                || self.text(format).contains_str("%n")
        })
    }

    /// zsh stops a script where a builtin is given a pattern that matches no file, so that
    /// `echo *.lock` guards the lines below it.
    fn may_end_zsh(&self, builtin: &[u8], arguments: &[Span]) -> bool {
        builtin != b"[[" && arguments.iter().any(|word| self.is_glob(word))
    }

    /// The variables that a command sets, each with the word that sets it.
    pub fn variables_set<'c>(
        &'c self,
        command: &'c Command,
    ) -> impl Iterator<Item = (&'a [u8], &'c Span)> {
        let (name, arguments) = match self.unwrapped(command) {
            [name, arguments @ ..] => (self.text(name), arguments),
            [] => (&[][..], &[][..]),
        };
        let words = match (name, arguments) {
            (b"", _) => self.assignments(command),
            (b"export" | b"readonly" | b"declare" | b"typeset" | b"local", _)
            | (b"read" | b"mapfile" | b"readarray" | b"getopts", _) => arguments,
            (b"for" | b"select", [_, ..]) => &arguments[..1],
            (b"printf", [option, _, ..]) if self.text(option) == b"-v" => &arguments[1..2],
            _ => &[],
        };
        // `read X` gives X a value, and `export X` does not.
        let bare_names_count = !matches!(name, b"export" | b"readonly");
        words.iter().filter_map(move |word| {
            let text = self.text(word);
            let bare_name = (bare_names_count && is_identifier(text)).then_some(text);
            Some((assigned(text).or(bare_name)?, word))
        })
    }

    /// Whether a command may bring in variables and functions from elsewhere.
    pub fn loads_state(&self, command: &Command) -> bool {
        let [name, arguments @ ..] = self.unwrapped(command) else { return false };
        matches!(self.text(name), b"." | b"source" | b"eval")
            && !arguments.first().is_some_and(|word| self.text(word).ends_with(b"activate"))
    }

    /// The name of what a command runs: empty if it only assigns, `None` if it is computed.
    pub fn program(&self, command: &Command) -> Option<Cow<'a, [u8]>> {
        self.unwrapped(command).first().map_or(Some(b"".into()), |word| self.literal(word))
    }

    /// Whether the program that a command runs is `name`.
    pub fn runs(&self, command: &Command, name: &str) -> bool {
        self.program(command).is_some_and(|program| program == name.as_bytes())
    }
}

pub fn is_inherited_variable(name: &[u8]) -> bool {
    is_one_of(name, INHERITED_VARIABLES) || name.starts_with(b"LC_") || name.starts_with(b"LD_")
}
