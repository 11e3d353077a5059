//! Flags, and those that every tool has.
//!
//! A flag is a constant, which both lists it and looks it up, so a mistyped one does not compile:
//!
//! ```text
//! const FIX: Flag = Flag::switch("fix", "Rewrite the blocks");
//! Tool { flags: &[FIX, Flag::DIRECTORY], .. }
//! Options { fix: args.has(FIX) }
//! ```

use std::fmt;

#[derive(Clone, Copy)]
pub struct Flag {
    pub(crate) long: &'static str,
    second_name: Option<&'static str>,
    pub(crate) short: Option<char>,
    /// What the value is called; `a|b` lists its choices. Empty for a switch.
    pub(crate) value: &'static str,
    pub(crate) help: &'static str,
}

impl Flag {
    pub const fn switch(long: &'static str, help: &'static str) -> Self {
        Self::value(long, "", help)
    }

    pub const fn value(long: &'static str, value: &'static str, help: &'static str) -> Self {
        Self { long, second_name: None, short: None, value, help }
    }

    pub const fn short(self, letter: char) -> Self {
        Self { short: Some(letter), ..self }
    }

    /// Gives the flag a second long name.
    pub const fn or(self, name: &'static str) -> Self {
        Self { second_name: Some(name), ..self }
    }

    pub(crate) fn names(&self) -> impl Iterator<Item = &'static str> + use<> {
        [Some(self.long), self.second_name].into_iter().flatten()
    }

    pub const DIRECTORY: Self =
        Self::value("directory", "DIR", "Run as if started in DIR").short('C');

    pub const JSON: Self = Self::switch("json", "Print one JSON object (the default)");
    pub const TEXT: Self = Self::switch("text", "Print for people");
    pub const RAW: Self =
        Self::value("raw", "KEY", "Print one value, bare; dots reach inside, as in NEXT.0.ID")
            .short('r');
    pub const PICK: Self =
        Self::value("pick", "KEYS", "Print only these keys; NEW=KEY renames one");
    pub const SHELL: Self = Self::switch("shell", "Print export lines for sh, bash and zsh");
    pub(crate) const GENERATE: Self = Self::value(
        "generate",
        "man|bash|zsh|fish",
        "Print the manual page or a completion script",
    );
    pub(crate) const HELP: Self = Self::switch("help", "Print this help").short('h');
    pub(crate) const VERSION: Self = Self::switch("version", "Print the version").short('V');
}

impl PartialEq for Flag {
    fn eq(&self, other: &Self) -> bool {
        self.long == other.long
    }
}

/// The flag as it is typed: `--fix`.
impl fmt::Display for Flag {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "--{}", self.long)
    }
}

pub(crate) const COMMON: &[Flag] = &[
    Flag::JSON,
    Flag::TEXT,
    Flag::RAW,
    Flag::PICK,
    Flag::SHELL,
    Flag::GENERATE,
    Flag::HELP,
    Flag::VERSION,
];
