//! Telling commands from what else people fence as shell: output, prose and the text of files.
//!
//! ```text
//! command    = (program name | assignment | path | "$" … | "(" | "{" | "[" | …) { word }
//! no command = a sentence's first word | a number | a word that ends in ":" | key "=" value | JSON
//! ```
//!
//! `make all` is a command. `Done in 3s`, `port = 80` and `{"id":1}` are not, so a block that holds
//! one of them is left as it is. So is one whose first line names a file, as `# .env` does.

use bstr::ByteSlice;

use super::obstacle::Obstacle;
use crate::shell::{Script, Statement, assigned};

/// Refuses a block that is anything but commands that each fit on a line.
pub fn check(script: &Script) -> Result<(), Obstacle> {
    if script.is_file() {
        let advice = "save the script, and call it in one line";
        return Err(Obstacle { why: "it is a script file", advice });
    }
    if !script.statements.iter().all(|s| s.is_slash_command || is_command(script, s)) {
        return Err(Obstacle {
            why: "not every line of it is a command",
            advice: "fence output, prose and settings as text, and give commands a block each or a script",
        });
    }
    if let Some(why) = script.error.or(script.spans_lines) {
        return Err(Obstacle::needs_script(why));
    }
    if is_headed_by_file_name(script) { Err(Obstacle::SETTINGS) } else { Ok(()) }
}

/// Refuses a command that reads as something else once its lines are joined.
pub fn check_joined(line: &[u8]) -> Result<(), Obstacle> {
    let script = Script::parse(line);
    if script.statements.iter().all(|s| !s.is_slash_command && is_command(&script, s)) {
        return Ok(());
    }
    Err(Obstacle { why: "on one line it would not read as a command", advice: "join it by hand" })
}

/// Whether a statement starts as a command does.
fn is_command(script: &Script, statement: &Statement) -> bool {
    let mut words = script.tokens_of(statement).iter().map(|token| script.text(token));
    let first = words.next().unwrap_or_default();
    let second = words.next().unwrap_or_default();
    let starts_command = match first {
        b"Rscript" | b"." | b":" | b"[" | b"[[" | b"(" | b"!" => true,
        // `{ "id": 1 }` is data.
        b"{" => !second.starts_with(b"\""),
        [b'0'..=b'9' | b'&', b'>' | b'<', ..] | [b'(', b'(', ..] => true,
        // Only a path or a variable is worth quoting as a command's name.
        [b'"' | b'\'', next, ..] => b"$/.~<{".contains(next) && !first[1..].starts_with(b"..."),
        [b'$', _, ..] => true,
        // A placeholder for a directory: `{root}/bin/tool`.
        [b'{' | b'<', ..] => first.contains_str("}/") || first.contains_str(">/"),
        _ => assigned(first).is_some() || is_program_name(first),
    };
    // `key = value` is a setting.
    starts_command && second != b"="
}

fn is_program_name(word: &[u8]) -> bool {
    let is_sentence_start = match word {
        // A name such as `MSBuild` or `ApiTool` has a second capital.
        [b'A'..=b'Z', rest @ ..] if !rest.is_empty() => {
            rest.iter().all(|b| b.is_ascii_lowercase() || b",.'".contains(b))
        }
        _ => false,
    };
    let is_number = word.iter().all(|b| b.is_ascii_digit() || *b == b'.');
    word.first().is_some_and(|b| b.is_ascii_alphanumeric() || b"_./~\\".contains(b))
        && !word.last().is_some_and(|b| b":,/".contains(b))
        && !word.starts_with(b"~~~")
        && !is_sentence_start
        && !is_number
}

/// Whether the first line is a comment such as `# .env` or `# bin/setup.sh (shared)`.
fn is_headed_by_file_name(script: &Script) -> bool {
    let Some(comment) = script.comments.first().filter(|comment| comment.line == 0) else {
        return false;
    };
    let text = script.text(&comment.text).trim_ascii();
    let name = text.split_once_str(" (").map_or(text, |(name, _)| name);
    let is_path = matches!(name, [b'.', b'a'..=b'z', ..])
        || name.rsplit_once_str("/").is_some_and(|(_, file)| file.contains(&b'.'));
    script.code.trim_ascii_start().starts_with(b"#")
        && is_path
        && name.is_ascii()
        && name.find_byteset(b" :").is_none()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[track_caller]
    fn check(code: &str, is_commands: bool) {
        assert_eq!(super::check(&Script::parse(code.as_bytes())).is_ok(), is_commands, "{code}");
    }

    #[test]
    fn commands_are_told_from_other_text() {
        check("make all\n./run", true);
        check("MSBuild a\n\"$DIR/a\" b\n{root}/bin/a", true);
        check("make\nDone in 3s", false);
        check("port = 80", false);
        check("error: none", false);
        check("{\"id\":1}", false);
        check("# .env\nA=1", false);
        check("#!/bin/sh\nmake", false);
    }
}
