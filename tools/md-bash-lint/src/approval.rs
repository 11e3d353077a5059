//! The `approval` rule: the constructs that some harness asks about, whatever its allow rules say.

use bstr::ByteSlice;

use crate::finding::{Finding, Rule};
use crate::page::Page;
use crate::shell::{RedirectionKind, Script};

const SUBSTITUTION: &str = "command substitution asks for approval; pipe the commands together, or run the inner one first and use its output";
const HEREDOC: &str = "a heredoc asks for approval; write the text to a file, and pass its path";
const CONTROL_FLOW: &str =
    "control flow asks for approval; join the steps with &&, or move them to a script";
const EVAL: &str =
    "eval asks for approval; run the command itself, or read the values with wf-state get";
const ASSIGNMENT: &str =
    "VAR=x before a command asks for approval; pass a flag, or set it in a script";
const VARIABLE: &str =
    "a variable asks for approval; write its value out, or pipe it in from wf-state get";
const REDIRECTION: &str = "a redirection to a file asks for approval; have the agent write the file, or use the command's own flag for it";
const ARGUMENTS: &str =
    "$ARGUMENTS is spliced in unescaped; have the model pass a few plain words, or a file";
const NUMBERED_ARGUMENT: &str = "$0, $1 and so on are replaced with the skill's arguments, unescaped and even in single quotes; have the model pass plain words, and use cut in place of awk";

/// Findings with lines counted from 0, one of each kind a line.
pub fn check(script: &Script, page: Page) -> Vec<Finding> {
    let mut found: Vec<(usize, &str)> = vec![];
    let control_flow = script.constructs.iter().filter(|c| c.kind.is_control_flow());
    found.extend(control_flow.map(|construct| (construct.line, CONTROL_FLOW)));
    for expansion in &script.expansions {
        let name = script.text(&expansion.name);
        if expansion.is_substitution() {
            found.push((expansion.line, SUBSTITUTION));
        } else if !name.is_empty() && name != b"ARGUMENTS" && !page.fills_in(script, expansion) {
            found.push((expansion.line, VARIABLE));
        }
    }
    for redirection in &script.redirections {
        match redirection.kind {
            RedirectionKind::Heredoc => found.push((redirection.line, HEREDOC)),
            RedirectionKind::Write if script.text(&redirection.target) != b"/dev/null" => {
                found.push((redirection.line, REDIRECTION));
            }
            _ => {}
        }
    }
    for command in &script.commands {
        if script.runs(command, "eval") {
            found.push((command.line, EVAL));
        }
        if !script.assignments(command).is_empty() && !script.invocation(command).is_empty() {
            found.push((command.line, ASSIGNMENT));
        }
    }
    // The harness splices arguments in as text, so quotes hide nothing from it.
    for statement in script.statements.iter().filter(|statement| !statement.is_slash_command) {
        let text = script.text(&statement.span);
        if text.contains_str("$ARGUMENTS") || text.contains_str("${ARGUMENTS") {
            found.push((statement.lines.start, ARGUMENTS));
        }
        if page == Page::Skill && text.windows(2).any(|pair| matches!(pair, [b'$', b'0'..=b'9'])) {
            found.push((statement.lines.start, NUMBERED_ARGUMENT));
        }
    }
    found.sort_unstable();
    found.dedup();
    found.into_iter().map(|(line, message)| Finding::new(line, Rule::Approval, message)).collect()
}
