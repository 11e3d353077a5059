//! The `approval` rule: constructs that make a harness ask, whatever its allow rules say.

use bstr::ByteSlice;

use crate::finding::{Finding, Rule};
use crate::shell::{Construct, Script};

/// Findings with lines counted from 0, one of each kind a line.
pub fn check(script: &Script) -> Vec<Finding> {
    let mut found: Vec<(usize, &str)> = vec![];
    found.extend(script.constructs.iter().map(|(construct, line)| {
        let message = match construct {
            Construct::Substitution => "command substitution asks for approval; pipe the commands together, or run the inner one first and use its output",
            Construct::Heredoc => "a heredoc asks for approval; write the text to a file, and pass its path",
            Construct::ControlFlow => "control flow asks for approval; join the steps with &&, or move them to a script",
        };
        (*line, message)
    }));
    for command in &script.commands {
        let (assignments, words) = script.split(command);
        if script.name(command) == b"eval" {
            found.push((command.line, "eval asks for approval; run the command itself, or read the values with wf-state get"));
        }
        if !assignments.is_empty() && !words.is_empty() {
            found.push((
                command.line,
                "VAR=x before a command asks for approval; pass a flag, or set it in a script",
            ));
        }
    }
    // The harness splices this in as text, before the shell sees any quotes.
    for statement in script.statements.iter().filter(|statement| !statement.is_slash_command) {
        let mut words =
            script.tokens[statement.tokens.clone()].iter().map(|token| script.text(token));
        if words.any(|word| word.contains_str("$ARGUMENTS") || word.contains_str("${ARGUMENTS")) {
            found.push((statement.lines.start, "$ARGUMENTS is spliced in unescaped; have the model pass a few plain words, or a file"));
        }
    }
    found.sort_unstable();
    found.dedup();
    found.into_iter().map(|(line, message)| Finding::new(line, Rule::Approval, message)).collect()
}
