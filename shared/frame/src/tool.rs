//! A tool's description: its flags, commands and examples.

use crate::flags::{self, Flag};

/// Everything the frame, the help and the completions know about a tool.
pub struct Tool {
    pub name: &'static str,
    pub about: &'static str,
    /// What follows the name, a line for each form.
    pub usage: &'static [&'static str],
    pub commands: &'static [Command],
    pub flags: &'static [Flag],
    pub examples: &'static [&'static str],
    pub man: &'static str,
}

impl Tool {
    pub(crate) fn all_flags(&self) -> impl Iterator<Item = &'static Flag> + Clone {
        self.flags.iter().chain(flags::COMMON)
    }
}

/// A subcommand.
#[derive(Clone, Copy)]
pub struct Command {
    /// One or two words.
    pub name: &'static str,
    pub operands: &'static str,
    pub help: &'static str,
    /// The flags that go only with the commands that name them.
    pub flags: &'static [Flag],
}

impl Command {
    /// The commands of a table that pairs each with a value of the tool's own enum.
    pub const fn all<T, const N: usize>(table: &[(T, Self); N]) -> [Self; N] {
        let mut commands = [table[0].1; N];
        let mut index = 1;
        while index < N {
            commands[index] = table[index].1;
            index += 1;
        }
        commands
    }
}
