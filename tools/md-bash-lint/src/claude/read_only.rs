//! The commands that Claude Code runs without a rule.
//!
//! Some only read whatever their arguments, as `ls` does. For others, `facts` lists the flags that
//! are accepted, and any other flag needs a rule: `git log --oneline -5` runs, and
//! `git log --output=a` does not.

use base::word::is_one_of;
use bstr::ByteSlice;

use super::argument::{Argument, braced_parts};
use super::facts::{self, Operands, ReadOnly};

pub fn is_read_only(words: &[Argument]) -> bool {
    let [name, arguments @ ..] = words else { return false };
    let name = &name.value[..];
    let has = |names| arguments.iter().any(|argument| is_one_of(&argument.value, names));
    let is_written_out = |argument: &Argument| !argument.is_glob && !argument.is_dynamic();
    match name {
        b"[" | b"test" if has("-a -o") => false,
        b"printf" if has("-v") || arguments.first().is_some_and(formats_number) => false,
        b"jq" if arguments.iter().any(|argument| argument.value.contains_str("env")) => false,
        // With `--arg`, the filter is no longer the first operand, and is taken for a path.
        b"jq" if has("--arg --argjson") && arguments.iter().any(has_dollar) => false,
        b"echo" if arguments.iter().any(has_special_parameter) => false,
        b"jq" if arguments.iter().all(Argument::is_flag) => false,
        b"cd" if arguments.len() > 1 => false,
        b"sed" => is_read_only_sed(arguments),
        _ if is_one_of(name, facts::READ_ONLY) => true,
        _ if is_one_of(name, facts::READ_ONLY_WITHOUT_PATTERNS) => {
            arguments.iter().all(is_written_out)
        }
        _ if facts::READ_ONLY_LINES
            .iter()
            .any(|line| after(words, line).is_some_and(<[_]>::is_empty)) =>
        {
            true
        }
        _ => facts::READ_ONLY_WITH_FLAGS
            .iter()
            .any(|row| after(words, row.command).is_some_and(|arguments| row.accepts(arguments))),
    }
}

/// Whether the word after `flag` is its value, as far as the table knows `program`.
pub fn takes_value(program: &[u8], flag: &[u8]) -> bool {
    let mut rows = facts::READ_ONLY_WITH_FLAGS.iter();
    rows.any(|row| row.command.as_bytes() == program && row.flag(flag) == Some(Flag::WithValue))
}

/// What follows `command`, if `words` start with it.
fn after<'w, 'a>(words: &'w [Argument<'a>], command: &str) -> Option<&'w [Argument<'a>]> {
    command.split(' ').try_fold(words, |words, expected| {
        let (first, rest) = words.split_first()?;
        (first.value == expected.as_bytes()).then_some(rest)
    })
}

fn has_dollar(argument: &Argument) -> bool {
    argument.value.contains(&b'$')
}

fn has_special_parameter(argument: &Argument) -> bool {
    argument.is_dynamic() && (argument.text.contains_str("$?") || argument.text.contains_str("$$"))
}

fn formats_number(format: &Argument) -> bool {
    let conversion = |rest: &[u8]| rest.iter().copied().find(u8::is_ascii_alphabetic);
    format.value.split_str("%").skip(1).any(|rest| conversion(rest) == Some(b'd'))
}

/// `sed -n 1,5p FILE`, or one plain `s/a/b/` on standard input.
fn is_read_only_sed(arguments: &[Argument]) -> bool {
    let (flags, operands): (Vec<_>, Vec<_>) = arguments.iter().partition(|a| a.is_flag());
    let has_only = |names| flags.iter().all(|flag| is_one_of(&flag.value, names));
    let [script, files @ ..] = &operands[..] else { return false };
    let prints_lines = |command: &[u8]| {
        command
            .strip_suffix(b"p")
            .is_some_and(|lines| lines.find_not_byteset(b"0123456789,").is_none())
    };
    if !flags.is_empty() && has_only("-n") {
        return script.value.split_str(";").all(prints_lines) && files.iter().all(|f| !f.is_glob);
    }
    let parts: Vec<_> = script.value.splitn_str(5, "/").collect();
    matches!(parts[..], [b"s", _, _, options] if options.find_not_byteset(b"giI123456789").is_none())
        && script.value.find_byteset(b"$#{};\n").is_none()
        && files.is_empty()
        && has_only("-E -r")
}

#[derive(PartialEq)]
enum Flag {
    Switch,
    WithValue,
}

impl ReadOnly {
    fn flag(&self, name: &[u8]) -> Option<Flag> {
        let mut known = self.flags.iter().flat_map(|flags| flags.split(' '));
        known.find_map(|flag| match flag.as_bytes().strip_prefix(name)? {
            b"" => Some(Flag::Switch),
            b"=" => Some(Flag::WithValue),
            _ => None,
        })
    }

    fn accepts(&self, arguments: &[Argument]) -> bool {
        let is_unchecked = |argument: &Argument| {
            argument.is_dynamic()
                || argument.value.find_byteset(b"$`\n").is_some()
                || braced_parts(&argument.value)
                    .any(|part| part.contains(&b',') && !part.ends_with(b","))
                || argument.is_glob && self.operands != Operands::Any
        };
        let Some(operands) = self.operands_of(arguments) else { return false };
        let lists = arguments.iter().any(|argument| is_one_of(&argument.value, "-l --list"));
        let takes_operands = match (self.command, &self.operands) {
            ("date", _) => operands.iter().all(|format| format.starts_with(b"+")),
            ("xargs", _) => {
                operands.first().is_none_or(|name| is_one_of(name, facts::READ_ONLY_UNDER_XARGS))
            }
            (_, Operands::None) => operands.is_empty(),
            (_, Operands::Listed) => operands.is_empty() || lists,
            (_, Operands::Literal | Operands::Any) => true,
        };
        takes_operands && !arguments.iter().any(is_unchecked)
    }

    /// The arguments that are no flags or their values; `None` if some flag is not accepted.
    fn operands_of<'w>(&self, arguments: &'w [Argument]) -> Option<Vec<&'w [u8]>> {
        let (mut arguments, mut operands) = (arguments.iter().peekable(), vec![]);
        while let Some(argument) = arguments.next() {
            let word = &argument.value[..];
            if word == b"--" || self.command == "xargs" && !argument.is_flag() {
                // The rest is operands, or the command that xargs runs.
                operands.extend((word != b"--").then_some(word));
                operands.extend(arguments.map(|argument| &argument.value[..]));
                break;
            } else if !argument.is_flag() {
                operands.push(word);
            } else if self.flag(word) == Some(Flag::WithValue) {
                arguments.next_if(|value| !value.is_flag());
            } else if !self.accepts_flag(word) {
                return None;
            }
        }
        Some(operands)
    }

    /// Whether a word such as `--stat`, `--sort=date`, `-rn` or `-5` is made of accepted flags.
    fn accepts_flag(&self, word: &[u8]) -> bool {
        let is_number = |text: &[u8]| text.iter().all(u8::is_ascii_digit);
        let is_switch = |letter: &u8| self.flag(&[b'-', *letter]) == Some(Flag::Switch);
        match word {
            [b'-', b'-', ..] => self.flag(word.split_str("=").next().unwrap_or(word)).is_some(),
            [_, count @ ..] if is_number(count) && self.command.starts_with("git ") => true,
            // Only a few values may touch their flag: `grep -A3`, `git log -Sword`.
            [_, b'S' | b'G', ..] if self.command.starts_with("git ") => {
                self.flag(&word[..2]).is_some()
            }
            [_, _, count @ ..] if is_number(count) && matches!(self.command, "grep" | "rg") => {
                self.flag(&word[..2]).is_some()
            }
            _ => word[1..].iter().all(is_switch),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::claude::argument::with_arguments;

    #[track_caller]
    fn check(code: &str, expected: bool) {
        assert_eq!(with_arguments(code, is_read_only), expected, "{code}");
    }

    #[test]
    fn only_known_commands_with_known_flags_only_read() {
        check("ls -la", true);
        check("git log --oneline -5", true);
        check("git log --output=a", false);
        check("sed -n 1,5p a", true);
        check("sed -i s/a/b/ c", false);
        check("make", false);
    }
}
