//! Putting statements on one line. A backslash-newline goes as it does in the shell, any other line
//! break becomes a space, and statements are joined by `&&`:
//!
//! ```text
//! cd web
//! npm test \       cd web && npm test --silent
//!   --silent
//! ```

use bstr::ByteSlice;

use super::independence;
use super::obstacle::Obstacle;
use crate::shell::{Script, Span, Statement, starting_in};

const LONGEST_JOIN: usize = 100;

/// One statement, or setup and the statement that it is for, as one line.
pub fn line(script: &Script, statements: &[Statement]) -> Result<Vec<u8>, Obstacle> {
    let line = bstr::join(" && ", statements.iter().map(|statement| one_line(script, statement)));
    if let [setup @ .., last] = statements
        && !setup.is_empty()
    {
        independence::check_join(script, setup, last)?;
        if line.chars().nth(LONGEST_JOIN).is_some() {
            let why = "its commands share shell state, and are too long for one line";
            return Err(Obstacle { why, ..Obstacle::SHARED_STATE });
        }
    }
    Ok(line)
}

/// A statement with its continuations removed, and a space for each line break between tokens.
fn one_line(script: &Script, statement: &Statement) -> Vec<u8> {
    if statement.lines.len() == 1 {
        return script.text(&statement.span).to_vec();
    }
    let (mut line, mut previous_end) = (vec![], statement.span.start);
    for token in script.tokens_of(statement) {
        let gap = previous_end..token.start;
        if !script.text(&gap).contains(&b'\n') {
            line.extend_from_slice(script.text(&gap));
        } else if !without_continuations(script, &gap).is_empty() {
            line.push(b' ');
        }
        line.extend(without_continuations(script, token));
        previous_end = token.end;
    }
    line
}

fn without_continuations(script: &Script, span: &Span) -> Vec<u8> {
    let (mut text, mut at) = (vec![], span.start);
    for &backslash in starting_in(&script.continuations, span, |at| *at) {
        text.extend_from_slice(&script.code[at..backslash]);
        at = backslash + 2;
    }
    text.extend_from_slice(&script.code[at..span.end]);
    text
}

#[cfg(test)]
mod tests {
    use super::*;

    #[track_caller]
    fn check(code: &str, expected: Option<&str>) {
        let script = Script::parse(code.as_bytes());
        let joined = line(&script, &script.statements).ok();
        assert_eq!(joined.as_deref(), expected.map(str::as_bytes), "{code}");
    }

    #[test]
    fn statements_are_joined_if_that_changes_nothing() {
        check("cd web\nnpm test \\\n  --silent", Some("cd web && npm test --silent"));
        check("a |\n  b\\\nc", Some("a | bc"));
        check("cd web\na || b", None);
        check("cd web\ngit status", None);
        check(&format!("cd web\n{}", "a".repeat(LONGEST_JOIN)), None);
    }
}
