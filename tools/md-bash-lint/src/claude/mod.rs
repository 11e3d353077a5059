//! The `not-allowed` rule: would Claude Code ask before it ran this block?
//!
//! It runs a block unasked only if all of these hold:
//!
//! 1. It has no objection to the text or to a construct (`syntax`).
//! 2. It can work out the value of every word (`argument`).
//! 3. The paths that it knows of lie in the project (`paths`).
//! 4. No command matches a deny or ask rule, and each matches an allow rule (`permissions`) or
//!    only reads (`read_only`).
//!
//! So under `Bash(npm test *)`, `npm test | tail` runs; `(npm test)` fails the first condition,
//! `npm test $FILE` the second, `npm test > /tmp/log` the third, and `npm ci` the fourth.
//!
//! What is particular to one version of the harness is in `facts`.

mod advice;
mod argument;
mod cause;
mod command;
pub mod facts;
mod paths;
mod patterns;
mod permissions;
mod read_only;
mod syntax;
#[cfg(test)]
mod tests;

use std::collections::HashSet;

use base::word::is_one_of;
use bstr::ByteSlice;

use argument::{Argument, Slot, WordReader};
use cause::Cause;
use command::{Objection, Unwrapped, objection, written};
pub use permissions::{Permissions, Rules};

use crate::finding::{Finding, Rule, excerpt};
use crate::page::Page;
use crate::shell::{Command, Redirection, RedirectionKind, Script, assigned};

/// Findings with lines counted from 0.
pub fn check(script: &Script, page: Page, rules: Rules) -> Vec<Finding> {
    if let Some(why) = script.error.filter(|_| !rules.allows_everything()) {
        let message = format!("no rule can be matched, because {why}; write a plain command");
        return vec![Finding::new(0, Rule::NotAllowed, message)];
    }
    let mut check = Check {
        script,
        reader: WordReader::new(script, page),
        rules,
        functions: script.functions.iter().map(|name| script.text(name)).collect(),
        findings: vec![],
        reported: HashSet::new(),
        last_not_read_only: None,
        is_allowed_whole: rules.allows_exactly(script.code.trim_ascii()),
    };
    // The arguments of a slash command are prose.
    if !script.statements.iter().any(|statement| statement.is_slash_command) {
        check.syntax();
    }
    check.directory_changes();
    script.redirections.iter().for_each(|redirection| check.redirection(redirection));
    script.commands.iter().for_each(|command| check.command(command));
    check.findings
}

struct Check<'s, 'a> {
    script: &'s Script<'a>,
    reader: WordReader<'s, 'a>,
    rules: Rules<'s>,
    functions: HashSet<&'a [u8]>,
    findings: Vec<Finding>,
    /// Each cause is reported once a line.
    reported: HashSet<(usize, &'static str)>,
    /// Where the latest command that does more than read starts.
    last_not_read_only: Option<usize>,
    /// One rule spells out the whole block.
    is_allowed_whole: bool,
}

impl<'a> Check<'_, 'a> {
    fn report(&mut self, line: usize, message: String) {
        let is_repeated =
            self.findings.last().is_some_and(|last| last.line == line && last.message == message);
        if !is_repeated && self.findings.len() <= crate::limit::FINDINGS.most {
            self.findings.push(Finding::new(line, Rule::NotAllowed, message));
        }
    }

    /// Reports a cause that no narrower rule than `Bash` gets round. `text` shows where it is.
    fn asks(&mut self, line: usize, cause: Cause, text: &[u8]) {
        let is_waived = self.rules.allows_everything() && cause != cause::BACKGROUND;
        if is_waived || !self.reported.insert((line, cause.what)) {
            return;
        }
        let Cause { what, advice, example } = cause;
        let place = if text.is_empty() { String::new() } else { format!(" ({})", excerpt(text)) };
        let version = facts::VERSION;
        self.report(
            line,
            format!("Claude Code {version} asks about {what}{place}; {advice}, as in: {example}"),
        );
    }

    fn syntax(&mut self) {
        for construct in &self.script.constructs {
            if let Some(cause) = syntax::of_construct(construct.kind) {
                self.asks(construct.line, cause, b"");
            }
        }
        // A message in a here-document is taken as text, whatever it holds.
        if !self.script.code.contains_str("\"$(cat <<'") {
            for (line, cause) in syntax::in_text(self.script.code) {
                self.asks(line, cause, b"");
            }
        }
    }

    /// After a `cd` it no longer knows where a path leads, or whose hooks git would run.
    fn directory_changes(&mut self) {
        let script = self.script;
        let mut changes = script.commands.iter().filter(|command| {
            let stays = matches!(&command.words[..], [_, to] if script.text(to) == b".");
            script.runs(command, "cd") && !stays
        });
        let Some(first) = changes.next() else { return };
        if let Some(second) = changes.next() {
            self.asks(second.line, cause::CD_TWICE, b"");
        }
        if script.commands.iter().any(|command| script.runs(command, "git")) {
            self.asks(first.line, cause::CD_AND_GIT, b"");
        }
        let writes = |command| is_one_of(script.name(command), facts::WRITES_PATHS);
        let names_file = |redirection: &Redirection| {
            matches!(redirection.kind, RedirectionKind::Read | RedirectionKind::Write)
                && script.text(&redirection.target) != b"/dev/null"
        };
        if script.commands.iter().any(writes) || script.redirections.iter().any(names_file) {
            self.asks(first.line, cause::CD_AND_FILE, b"");
        }
    }

    fn redirection(&mut self, redirection: &Redirection) {
        let target = self.reader.read(&redirection.target, Slot::Ordinary);
        let of_path = || match redirection.kind {
            _ if target.value == b"/dev/null" => None,
            RedirectionKind::Read if target.is_glob => Some(cause::PATTERN),
            RedirectionKind::Read => paths::check_read(&target, self.rules).err(),
            RedirectionKind::Write => paths::check_redirection(&target, self.rules).err(),
            _ => None,
        };
        let cause = syntax::of_redirection(self.script, redirection);
        if let Some(cause) = cause.or(target.refusal).or_else(of_path) {
            let text = self.script.text(&(redirection.operator.start..redirection.target.end));
            self.asks(redirection.line, cause, text);
        }
    }

    fn command(&mut self, command: &Command) {
        let line = command.line;
        let length: usize = command.words.iter().map(|word| word.len() + 1).sum();
        if length > facts::LONGEST_COMMAND + 1 {
            let most = facts::LONGEST_COMMAND;
            return self.report(
                line,
                format!("no rule matches a command of over {most} characters; move it to a script"),
            );
        }
        let words = self.arguments(command);
        let (assignments, invocation) = words.split_at(self.script.assignments(command).len());
        let Some(name) = invocation.first() else { return self.assignments(line, assignments) };
        if name.refusal.is_some() || name.is_dynamic() {
            if !self.rules.allows_everything() {
                let shown = excerpt(name.text);
                self.report(
                    line,
                    format!("no rule can match {shown}; write out the command's name"),
                );
            }
        } else if !self.is_refused_by_rule(line, invocation) {
            self.words(line, &words);
            if !is_one_of(name.text, "case for select") {
                self.invocation(command, &words);
            }
        }
    }

    fn arguments(&self, command: &Command) -> Vec<Argument<'a>> {
        let holds_values = matches!(self.script.name(command), b"" | b"for");
        let mut slot = if holds_values { Slot::Value } else { Slot::Ordinary };
        let arguments = command.words.iter().map(|word| {
            let argument = self.reader.read(word, slot);
            if !holds_values {
                let takes_message = is_one_of(argument.text, facts::MESSAGE_FLAGS);
                slot = if takes_message { Slot::Message } else { Slot::Ordinary };
            }
            argument
        });
        arguments.collect()
    }

    fn words(&mut self, line: usize, words: &[Argument]) {
        for word in words {
            if let Some(cause) = word.refusal {
                self.asks(line, cause, word.text);
            }
        }
    }

    /// Checks a command that only assigns.
    fn assignments(&mut self, line: usize, words: &[Argument]) {
        self.words(line, words);
        let is_refused = |word: &&Argument| {
            words.len() > 1
                || assigned(word.text).is_some_and(|v| is_one_of(v, facts::GUARDED_VARIABLES))
                || word.text.contains_str("=(")
                || word.text.contains_str("=~")
        };
        if let Some(word) = words.iter().find(is_refused) {
            self.asks(line, cause::ASSIGNMENT, word.text);
        }
    }

    /// Reports a deny or ask rule. Those see through quotes, assignments and wrappers.
    fn is_refused_by_rule(&mut self, line: usize, invocation: &[Argument]) -> bool {
        let mut inner = Unwrapped::of(invocation).words;
        if is_one_of(inner[0].text, "env sudo xargs") {
            let is_option = |word: &&Argument| word.is_flag() || assigned(word.text).is_some();
            inner = &inner[1 + inner[1..].iter().take_while(is_option).count()..];
        }
        let values = |words: &[Argument]| bstr::join(" ", words.iter().map(|word| &word.value));
        let forms = [written(invocation), values(invocation), written(inner), values(inner)];
        let matching = |list| forms.iter().find_map(|form| self.rules.find(list, form));
        let denied = matching(|permissions| &permissions.deny).map(|pattern| ("deny", pattern));
        let asked = || matching(|permissions| &permissions.ask).map(|pattern| ("ask", pattern));
        let Some((list, pattern)) = denied.or_else(asked) else { return false };
        let (shown, pattern) = (excerpt(&forms[0]), excerpt(pattern));
        self.report(
            line,
            format!("'{shown}' matches the {list} rule Bash({pattern}); use another command"),
        );
        true
    }

    fn invocation(&mut self, command: &Command, words: &[Argument]) {
        let (line, start) = (command.line, command.words[0].start);
        let Unwrapped { words: inner, keeps_read_only, outer } = Unwrapped::of(words);
        if let Some(Objection { cause, word }) =
            objection(inner).or_else(|| paths::check_operands(inner, self.rules))
        {
            self.asks(line, cause, word);
            if cause == cause::RUNS_OTHERS || cause == cause::FORBIDDEN_ARGUMENT {
                return;
            }
        }
        let name = &inner[0].value[..];
        let only_reads = read_only::is_read_only(if keeps_read_only { inner } else { outer });
        // Inner commands are checked first. With one that needs a rule, even `echo` needs one.
        let holds_other_command = self.last_not_read_only.is_some_and(|at| at > start);
        if !only_reads {
            self.last_not_read_only = Some(start);
        }
        let runs = only_reads && !holds_other_command
            || self.rules.accepts_edits() && is_one_of(name, facts::EDITING_COMMANDS)
            || [words, outer, inner].iter().any(|words| self.rules.allows(&written(words)));
        if runs || self.is_allowed_whole {
            return;
        }
        if only_reads {
            return self.asks(line, cause::SUBSTITUTION, &written(inner));
        }
        let advice = match self.functions.contains(name) {
            true => advice::MOVE_TO_SCRIPT.into(),
            false => advice::for_command(inner),
        };
        self.report(
            line,
            format!("no allow rule matches '{}'; {advice}", excerpt(&written(inner))),
        );
    }
}
