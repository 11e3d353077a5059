//! The `not-allowed` rule: matching commands against Claude Code's permission rules.

use std::collections::HashSet;
use std::path::PathBuf;

use bstr::ByteSlice;
use shared::markdown::Lines;
use shared::record::Value;
use shared::word::is_one_of;
use shared::{Error, Result, input, json};

use crate::finding::{Finding, Rule, excerpt};
use crate::shell::{Script, assigned};

/// Commands that run without a rule, and words that are no commands at all.
const ALWAYS: &str = "ls cat echo pwd head tail grep find wc which diff stat du cd printf test [ [[ : true false for select case";
const READ_ONLY_GIT: &str = "status log diff show blame grep ls-files ls-tree rev-parse rev-list describe shortlog cat-file merge-base show-ref for-each-ref";
const GIT_LISTING_FLAGS: &str = "-a -r -v -vv -l --all --list --show-current";
/// Builtins that only make sense among other commands in one shell.
const SCRIPT_ONLY: &str = "exit return break continue local declare readonly export unset set shift trap read eval source .";
const INTERPRETERS: &str = "bash sh zsh node python python3 ruby perl npx bunx uvx";
const WITH_SUBCOMMANDS: &str = "git gh npm pnpm yarn cargo go docker uv pip kubectl";
const LONGEST_RULE_WORD: usize = 200;
const LONGEST_COMMAND: usize = 10_000;

/// Patterns of commands: what stands between `Bash(` and `)`.
#[derive(Clone, Default)]
pub struct Permissions {
    allow: Vec<Vec<u8>>,
    ask: Vec<Vec<u8>>,
    deny: Vec<Vec<u8>>,
}

impl Permissions {
    pub fn read(files: &[PathBuf]) -> Result<Self> {
        let mut all = Self::default();
        for file in files {
            let settings = json::try_read(file)?.ok_or_else(|| input::missing(file))?;
            let permissions = settings.get("permissions").unwrap_or(&Value::Null);
            for (key, patterns) in
                [("allow", &mut all.allow), ("ask", &mut all.ask), ("deny", &mut all.deny)]
            {
                let rules = match &permissions[key] {
                    Value::Null if permissions.is_object() || permissions.is_null() => &[][..],
                    Value::Array(rules) if rules.iter().all(Value::is_string) => rules,
                    _ => {
                        return Err(Error::bad(format!(
                            "permissions.{key} must be a list of rules"
                        ))
                        .at(file.display()));
                    }
                };
                patterns.extend(
                    rules
                        .iter()
                        .filter_map(Value::as_str)
                        .filter_map(|rule| pattern(rule.as_bytes())),
                );
            }
        }
        Ok(all)
    }

    /// These rules, and those under `allowed-tools` in a file's front matter.
    pub fn with_front_matter(&self, front_matter: Option<Lines>) -> Self {
        let mut lines = front_matter.into_iter().flatten().map(|line| line.text);
        let mut value = lines
            .find_map(|line| line.strip_prefix(b"allowed-tools:"))
            .unwrap_or_default()
            .to_vec();
        for line in lines.take_while(|line| line.first().is_none_or(|b| b" \t-#".contains(b))) {
            value.extend(
                [b" ", line].concat().into_iter().filter(|_| !line.trim_ascii().starts_with(b"#")),
            );
        }
        let mut depth = 0_usize;
        let rules = value.split(|&b| {
            depth = (depth + usize::from(b == b'(')).saturating_sub(usize::from(b == b')'));
            depth == 0 && b" \t,[]\"'".contains(&b)
        });
        let mut all = self.clone();
        all.allow.extend(rules.filter_map(pattern));
        all
    }

    /// Findings with lines counted from 0.
    pub fn check(&self, script: &Script) -> Vec<Finding> {
        let finding = |line, message| Finding::new(line, Rule::NotAllowed, message);
        if let Some(why) = script.confusion {
            return vec![finding(
                0,
                format!("no rule can be matched, because {why}; write a plain command"),
            )];
        }
        let functions = script.functions.iter().map(|name| script.text(name)).collect();
        let refusals = script.commands.iter().filter_map(|command| {
            if command.words.iter().map(|word| word.len() + 1).sum::<usize>() > LONGEST_COMMAND + 1 {
                return Some(finding(command.line, format!("no rule matches a command of over {LONGEST_COMMAND} characters; move it to a script")));
            }
            let words: Vec<_> = command.words.iter().map(|word| script.text(word)).collect();
            Some(finding(command.line, self.refusal(unwrapped(&words), &functions)?))
        });
        let mut findings: Vec<_> = refusals.collect();
        findings.dedup_by(|a, b| a.line == b.line && a.message == b.message);
        findings
    }

    fn refusal(&self, words: &[&[u8]], functions: &HashSet<&[u8]>) -> Option<String> {
        let command = bstr::join(" ", words);
        let matching = |patterns: &[Vec<u8>]| {
            patterns
                .iter()
                .find(|pattern| matches(pattern, &command))
                .map(|pattern| excerpt(pattern))
        };
        let shown = excerpt(&command);
        if let Some((list, pattern)) = matching(&self.deny)
            .map(|p| ("deny", p))
            .or_else(|| Some(("ask", matching(&self.ask)?)))
        {
            return Some(format!(
                "'{shown}' matches the {list} rule Bash({pattern}); use another command"
            ));
        }
        if needs_no_rule(words) || matching(&self.allow).is_some() {
            return None;
        }
        Some(format!("no allow rule matches '{shown}'; {}", advice(words, functions)))
    }
}

/// What to do about a command that no rule matches: add the narrowest rule, where one would help.
fn advice(words: &[&[u8]], functions: &HashSet<&[u8]>) -> String {
    let is_fixed = |word: &[u8]| {
        word.len() <= LONGEST_RULE_WORD
            && word.find_byteset(b"`()<\n").is_none()
            && (!word.contains(&b'$') || word.contains(&b'/'))
    };
    let name = words[0];
    if assigned(name).is_some() {
        return "pass a flag in place of the assignment, or move it to a script".into();
    } else if functions.contains(name) || is_one_of(name, SCRIPT_ONLY) {
        return "move it to a script, and allow that".into();
    } else if !is_fixed(name) {
        return "write out the command's name".into();
    }
    // A rule for a whole interpreter would allow anything.
    let length = match words[1..] {
        [b"-m", module, ..] if name.starts_with(b"python") && is_fixed(module) => 3,
        [b"-v", ..] if name == b"command" => 2,
        [script, ..] if is_one_of(name, INTERPRETERS) => {
            if script.starts_with(b"-") && script != b"--version" || !is_fixed(script) {
                return "move it to a script, and allow that".into();
            }
            2
        }
        [word, ..]
            if is_one_of(name, WITH_SUBCOMMANDS) && word.iter().all(u8::is_ascii_lowercase) =>
        {
            2
        }
        _ => 1,
    };
    format!("add Bash({} *)", bstr::join(" ", &words[..length]).to_str_lossy())
}

fn pattern(rule: &[u8]) -> Option<Vec<u8>> {
    let rest = rule.trim_ascii().strip_prefix(b"Bash")?;
    let pattern = if rest.is_empty() {
        b"*"
    } else {
        rest.strip_prefix(b"(")?.strip_suffix(b")")?.trim_ascii()
    };
    Some(pattern.strip_suffix(b":*").map_or(pattern.to_vec(), |command| [command, b" *"].concat()))
}

/// `*` stands for any text, and a final ` *` also for none.
fn matches(pattern: &[u8], command: &[u8]) -> bool {
    let glob = |pattern: &[u8]| {
        let Some((first, rest)) = pattern.split_once_str("*") else { return pattern == command };
        let (middle, last) = rest.rsplit_once_str("*").unwrap_or((b"", rest));
        let between = command.strip_prefix(first).and_then(|rest| rest.strip_suffix(last));
        middle
            .split_str("*")
            .fold(between, |rest, part| {
                rest.and_then(|rest| Some(&rest[rest.find(part)? + part.len()..]))
            })
            .is_some()
    };
    glob(pattern) || pattern.strip_suffix(b" *").is_some_and(glob)
}

/// The words after wrappers such as `timeout 5`, which the harness sets aside.
fn unwrapped<'w>(mut words: &'w [&'w [u8]]) -> &'w [&'w [u8]] {
    while let [wrapper, rest @ ..] = words {
        let is_option =
            |word: &&&[u8]| word.first().is_some_and(|b| *b == b'-' || b.is_ascii_digit());
        let options = match *wrapper {
            b"timeout" | b"time" | b"nice" | b"stdbuf" => rest.iter().take_while(is_option).count(),
            b"nohup" | b"command" | b"builtin" | b"noglob" | b"xargs"
                if !rest.first().is_some_and(|word| word.starts_with(b"-")) =>
            {
                0
            }
            _ => break,
        };
        if options == rest.len() {
            break;
        }
        words = &rest[options..];
    }
    words
}

fn needs_no_rule(words: &[&[u8]]) -> bool {
    match words {
        [b"find", rest @ ..] => {
            !rest.iter().any(|word| is_one_of(word, "-exec -execdir -ok -okdir -delete"))
        }
        [b"git", b"stash" | b"worktree", b"list", ..]
        | [b"git", b"config", b"--get" | b"--list", ..]
        | [b"git", b"remote", b"get-url", ..] => true,
        [b"git", b"branch" | b"tag" | b"remote", rest @ ..] => {
            rest.iter().all(|word| is_one_of(word, GIT_LISTING_FLAGS))
        }
        [b"git", command, ..] => is_one_of(command, READ_ONLY_GIT),
        _ => words.first().is_some_and(|name| is_one_of(name, ALWAYS)),
    }
}
