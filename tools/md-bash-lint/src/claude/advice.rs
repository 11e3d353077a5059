//! What to do about a command that no rule matches: add the narrowest rule, where one would help.

use base::word::is_one_of;
use bstr::ByteSlice;

use super::argument::Argument;
use crate::shell::assigned;

/// Builtins that only make sense among other commands in one shell.
const SCRIPT_ONLY: &str =
    "break continue declare exit export local read readonly return set shift unset";
/// Programs that run the script or package that they are given.
const INTERPRETERS: &str = "bash bunx node npx perl python python3 ruby sh uvx zsh";
const WITH_SUBCOMMANDS: &str = "bun cargo docker gh git go kubectl npm pip pnpm uv yarn";
/// Subcommands that say little until the next word.
const OPEN_SUBCOMMANDS: &str = "compose exec issue pr release repo run tool workflow";
const LONGEST_RULE: usize = 200;

pub const MOVE_TO_SCRIPT: &str = "move it to a script, and allow that";

pub fn for_command(words: &[Argument]) -> String {
    let words: Vec<&[u8]> = words.iter().map(|word| word.text).collect();
    let is_inline_code = is_one_of(words[0], INTERPRETERS)
        && words.get(1).is_none_or(|flag| is_one_of(flag, "- -c -e -lc -p --eval"));
    if assigned(words[0]).is_some() {
        return "pass a flag in place of the assignment, or move it to a script".into();
    } else if is_one_of(words[0], SCRIPT_ONLY) || is_inline_code {
        return MOVE_TO_SCRIPT.into();
    }

    let fixed_count = words.iter().take_while(|word| is_fixed(word)).count();
    let rule = |count: usize| {
        let start = bstr::join(" ", &words[..count]);
        (start.len() <= LONGEST_RULE).then(|| start.to_str_lossy().into_owned())
    };
    let exact = rule(fixed_count).filter(|_| fixed_count == words.len());
    let action = action_length(&words).filter(|&count| count <= fixed_count);
    match (exact, action.and_then(rule)) {
        (Some(exact), Some(action)) => {
            format!("add Bash({exact}), or, only if its arguments vary, add Bash({action} *)")
        }
        (Some(exact), None) => format!("add Bash({exact})"),
        // Some argument is to be filled in, so the rule has to end before that.
        (None, Some(action)) => format!("add Bash({} *)", rule(fixed_count).unwrap_or(action)),
        (None, None) => {
            "write its arguments out and allow that line, or move it to a script".into()
        }
    }
}

/// Whether a word is the same on every run, and can stand in a rule.
fn is_fixed(word: &[u8]) -> bool {
    let word = word
        .strip_prefix(b"${CLAUDE_")
        .and_then(|w| w.split_once_str("}"))
        .map_or(word, |(_, rest)| rest);
    word.find_byteset(b"`()<{*$\n").is_none()
}

/// How many words name what a command does, so that more arguments cannot make it do something
/// else. `None` for a program such as `rm` or `curl`, where the arguments are all that matters.
fn action_length(words: &[&[u8]]) -> Option<usize> {
    let is_name = |word: &[u8]| word.first().is_some_and(u8::is_ascii_lowercase);
    match *words {
        [b"command", b"-v", ..] => Some(2),
        [b"python" | b"python3", b"-m", _, ..] => Some(3),
        [name, script, ..] if is_one_of(name, INTERPRETERS) => {
            (!script.starts_with(b"-")).then_some(2)
        }
        [name, subcommand, ref rest @ ..] if is_one_of(name, WITH_SUBCOMMANDS) => {
            if !is_one_of(subcommand, OPEN_SUBCOMMANDS) {
                return is_name(subcommand).then_some(2);
            }
            let is_specific = |word: &&[u8]| is_name(word) && !is_one_of(word, INTERPRETERS);
            rest.first().is_some_and(is_specific).then_some(3)
        }
        // A script of the project.
        [name, ..] if name.contains(&b'/') && !name.starts_with(b"/") => Some(1),
        _ => None,
    }
}
