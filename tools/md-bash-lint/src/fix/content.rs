//! Telling commands from what else people fence as shell: output, prose and the text of files.

use std::collections::HashSet;

use bstr::ByteSlice;

use super::Obstacle;
use super::group::only_sets;
use crate::shell::{Script, Statement};

/// Refuses a block that is anything but commands that each fit on a line.
pub fn check(script: &Script) -> Result<(), Obstacle> {
    let is_directive =
        |text: &[u8]| text.starts_with(b"!/") || text.starts_with(b" shellcheck disable=");
    if script.code.trim_ascii_start().starts_with(b"#!")
        || script.comments.iter().any(|(text, _)| is_directive(script.text(text)))
    {
        let advice = "save the script, and call it in one line";
        return Err(Obstacle { why: "it is a script file", advice });
    }
    if !script.statements.iter().all(|s| s.is_slash_command || is_command(script, s)) {
        return Err(Obstacle {
            why: "not every line of it is a command",
            advice: "fence output, prose and settings as text, and give commands a block each or a script",
        });
    }
    if let Some(why) = script.confusion.or(script.multiline) {
        return Err(why.into());
    }
    if is_headed_by_file_name(script) || is_settings(script) {
        return Err(Obstacle {
            why: "it reads as the text of a file",
            advice: "fence that as text, or keep values for later blocks with 'wf-state set K=VALUE'",
        });
    }
    Ok(())
}

/// Refuses a command that reads as something else once its lines are joined.
pub fn check_joined(line: &[u8]) -> Result<(), Obstacle> {
    let script = Script::scan(line);
    if script.statements.iter().all(|s| !s.is_slash_command && is_command(&script, s)) {
        return Ok(());
    }
    Err(Obstacle { why: "on one line it would not read as a command", advice: "join it by hand" })
}

fn is_command(script: &Script, statement: &Statement) -> bool {
    let mut words = script.tokens[statement.tokens.clone()].iter().map(|token| script.text(token));
    let first = words.next().unwrap_or_default();
    let is_text = match first {
        b"Rscript" | b"." | b":" => false,
        // A sentence. A name such as `MSBuild` or `ApiTool` has a second capital.
        [b'A'..=b'Z', rest @ ..]
            if !rest.is_empty()
                && rest.iter().all(|b| b.is_ascii_lowercase() || b",.'".contains(b)) =>
        {
            true
        }
        // Only a path or a variable is worth quoting as a command's name.
        [b'"', next, ..] => !b"$/.~<{".contains(next) || first.starts_with(b"\"..."),
        [b'$'] | [.., b':'] | [b'-' | b'*' | b'+' | b'%' | b'=' | 0x80.., ..] => true,
        [b'[', next, ..] => next.is_ascii_alphabetic(),
        _ => {
            first.iter().all(|b| b.is_ascii_digit() || *b == b'.')
                || first.starts_with(b"```")
                || first.starts_with(b"~~~")
        }
    };
    // `key = value` is a setting.
    !is_text && words.next() != Some(b"=")
}

/// Whether the first line is a comment such as `# .env` or `# bin/setup.sh`.
fn is_headed_by_file_name(script: &Script) -> bool {
    let Some((text, 0)) = script.comments.first() else { return false };
    let text = script.text(text).trim_ascii();
    let name = text.split_once_str(" (").map_or(text, |(name, _)| name);
    let is_path = matches!(name, [b'.', b'a'..=b'z', ..])
        || name.rsplit_once_str("/").is_some_and(|(_, file)| file.contains(&b'.'));
    script.code.trim_ascii_start().starts_with(b"#")
        && is_path
        && !name.iter().any(|b| b" :".contains(b) || !b.is_ascii())
}

/// Whether the block only gives several variables a fixed value each, as a `.env` file does.
fn is_settings(script: &Script) -> bool {
    let mut names = HashSet::new();
    script.statements.len() > 1
        && script.statements.iter().all(|s| only_sets(script, s) && !s.has_substitution)
        && script.commands.iter().all(|command| {
            script.name(command).is_empty()
                && script.variables_set(command).all(|(name, _)| names.insert(name))
        })
}
