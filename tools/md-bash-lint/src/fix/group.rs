//! Which statements must share a shell, and whether they can share a line.

use std::collections::{HashMap, HashSet};
use std::ops::Range;

use bstr::ByteSlice;
use shared::word::is_identifier_byte;

use super::Obstacle;
use crate::shell::{Effect, Script, Span, Statement};

const LONGEST_JOIN: usize = 100;

/// Statements that become one line.
pub struct Group {
    pub statements: Range<usize>,
    pub line: Vec<u8>,
}

pub fn groups(script: &Script) -> Result<Vec<Group>, Obstacle> {
    let count = script.statements.len();
    for (i, statement) in script.statements.iter().enumerate().filter(|(_, s)| !s.is_slash_command)
    {
        check_alone(script, statement, i)?;
    }
    if script.uses.iter().filter(|(name, _)| script.text(name) == b"$").count() > 1 && count > 1 {
        return Err("$$ differs from one block to the next".into());
    }
    let (reach, mut groups, mut start) = (reach(script), vec![], 0);
    while start < count {
        let mut end = start + 1;
        for (i, reach) in reach.iter().enumerate().skip(start) {
            if i == end {
                break;
            }
            end = end.max(reach + 1);
        }
        groups.push(Group {
            statements: start..end,
            line: join(script, &script.statements[start..end])?,
        });
        start = end;
    }
    Ok(groups)
}

/// The spans among `sorted` that start within `outer`.
fn within<'s, T>(sorted: &'s [T], outer: &Span, start: impl Fn(&T) -> usize) -> &'s [T] {
    &sorted[sorted.partition_point(|item| start(item) < outer.start)
        ..sorted.partition_point(|item| start(item) < outer.end)]
}

/// Refuses the `index`th statement if it looks back at the one before.
fn check_alone(script: &Script, statement: &Statement, index: usize) -> Result<(), Obstacle> {
    let commands = &script.commands[statement.commands.clone()];
    let first_end = commands
        .iter()
        .find(|command| !command.in_subshell)
        .and_then(|command| command.words.last())
        .map(|word| word.end);
    let looks_back = within(&script.uses, &script.span(statement), |(name, _)| name.start)
        .iter()
        .any(|(name, _)| match script.text(name) {
            b"?" | b"_" | b"PIPESTATUS" | b"pipestatus" => {
                statement.is_compound || first_end.is_none_or(|end| name.start < end)
            }
            b"OLDPWD" | b"BASH_REMATCH" | b"SECONDS" | b"LINENO" => true,
            _ => false,
        });
    let ends_shell =
        commands.first().is_some_and(|command| matches!(script.name(command), b"exit" | b"return"));
    if index > 0 && (looks_back || ends_shell) {
        Err("a command depends on how the one before it ended".into())
    } else {
        Ok(())
    }
}

fn effects<'s>(script: &'s Script, statement: &Statement) -> impl Iterator<Item = Effect> + 's {
    script.commands[statement.commands.clone()]
        .iter()
        .filter(|command| !command.in_subshell)
        .map(|command| script.effect(command))
}

/// Whether all that a statement does is set variables.
pub fn only_sets(script: &Script, statement: &Statement) -> bool {
    is_plain(statement)
        && effects(script, statement)
            .all(|effect| matches!(effect, Effect::Assigns | Effect::Exports))
}

fn is_plain(statement: &Statement) -> bool {
    !(statement.has_list
        || statement.has_pipe
        || statement.is_compound
        || statement.is_slash_command)
}

/// For each statement, the last one that depends on it.
fn reach(script: &Script) -> Vec<usize> {
    let mut reach: Vec<usize> = (0..script.statements.len()).collect();
    // For each name, the last statement that mentions it, and whether it has been set since.
    let mut mentions: HashMap<&[u8], (usize, bool)> = HashMap::new();
    let (mut last, mut last_program, mut last_reflective) = (0, 0, 0);
    let sets_any = !script.maybe_set.is_empty()
        || script.commands.iter().any(|command| script.variables_set(command).next().is_some());
    for (i, statement) in
        script.statements.iter().enumerate().rev().filter(|(_, s)| !s.is_slash_command)
    {
        let (span, commands) =
            (script.span(statement), &script.commands[statement.commands.clone()]);
        let defines = !within(&script.functions, &span, |name| name.start).is_empty();
        let unknown = defines
            || statement.has_background
            || effects(script, statement).any(|effect| effect == Effect::Unknown);
        if unknown || effects(script, statement).any(|effect| effect == Effect::ChangesDirectory) {
            reach[i] = i.max(last);
        } else if effects(script, statement).any(|effect| effect == Effect::Exports) {
            reach[i] = i.max(last_program);
        }
        let (only_sets, mut targets) = (only_sets(script, statement), HashSet::new());
        let assigned = commands
            .iter()
            .filter(|command| !command.in_subshell)
            .flat_map(|command| script.variables_set(command));
        let counted = within(&script.maybe_set, &span, |name| name.start)
            .iter()
            .map(|name| (script.text(name), name));
        for (name, word) in assigned.chain(counted) {
            let overwrites = only_sets && script.code.get(word.start + name.len()) == Some(&b'=');
            targets.extend(overwrites.then_some(word.start));
            reach[i] = reach[i].max(last_reflective);
            if let Some((user, overwritten)) = mentions.get_mut(name) {
                reach[i] = reach[i].max(*user);
                *overwritten |= overwrites;
            }
        }
        // A name counts wherever it stands, for `[[ N -gt 1 ]]` and `unset N` need no dollar sign.
        let mut at = span.start;
        for word in script.text(&span).split(|&b| !is_identifier_byte(b)).filter(|_| sets_any) {
            if !word.is_empty() && !targets.contains(&at) {
                let mention = mentions.entry(word).or_insert((i, false));
                *mention = if mention.1 { (i, false) } else { *mention };
            }
            at += word.len() + 1;
        }
        last = last.max(i);
        last_program =
            last_program.max(if only_sets && !statement.has_substitution { 0 } else { i });
        last_reflective = last_reflective
            .max(if unknown || script.text(&span).contains_str("${!") { i } else { 0 });
    }
    // An assignment just before the last command is meant for it, whether or not that shows.
    if let [.., assignment, command] = &script.statements[..] {
        let pair = reach.len() - 2;
        let unlabelled =
            script.comments.last().is_none_or(|(_, line)| *line < assignment.lines.start);
        let alone = reach[..pair].iter().all(|&last| last < pair);
        if unlabelled
            && alone
            && only_sets(script, assignment)
            && !only_sets(script, command)
            && join(script, &script.statements[pair..]).is_ok()
        {
            reach[pair] = pair + 1;
        }
    }
    reach
}

/// Statements that must share a shell, as one line.
fn join(script: &Script, statements: &[Statement]) -> Result<Vec<u8>, Obstacle> {
    let [setup @ .., command] = statements else { return Ok(vec![]) };
    if setup.is_empty() {
        return Ok(one_line(script, command));
    }
    let shared_state = |why| Obstacle {
        why,
        advice: "give each command its own cd or values, or move them to a script and call that in one line",
    };
    let is_setup = |statement: &Statement| {
        let moves = is_plain(statement)
            && effects(script, statement).all(|effect| effect == Effect::ChangesDirectory);
        let negated = script.text(&script.tokens[statement.tokens.start]) == b"!";
        !negated && (moves || only_sets(script, statement) && !statement.has_substitution)
    };
    if !setup.iter().all(is_setup) || command.has_list || command.is_slash_command {
        return Err(shared_state("its commands share shell state, and && would change what runs"));
    }
    let mut set = HashSet::new();
    let commands = &script.commands[setup[0].commands.start..command.commands.end];
    let moves = commands
        .iter()
        .filter(|command| script.effect(command) == Effect::ChangesDirectory)
        .count();
    let labelled = !within(
        &script.comments,
        &(script.span(&setup[0]).start..script.span(command).end + 2),
        |(text, _)| text.start,
    )
    .is_empty();
    if commands
        .iter()
        .flat_map(|command| script.variables_set(command))
        .any(|(name, _)| !set.insert(name))
        || moves > 1 && labelled
    {
        return Err(Obstacle::ALTERNATIVES);
    }
    let line = bstr::join(" && ", statements.iter().map(|statement| one_line(script, statement)));
    if line.chars().nth(LONGEST_JOIN).is_some() {
        Err(shared_state("its commands share shell state, and are too long for one line"))
    } else {
        Ok(line)
    }
}

/// A statement with its continuations removed, and a space for each line break between tokens.
fn one_line(script: &Script, statement: &Statement) -> Vec<u8> {
    let unbroken = |span: Span| {
        let (mut text, mut at) = (vec![], span.start);
        for &cut in within(&script.continuations, &span, |at| *at) {
            text.extend_from_slice(&script.code[at..cut]);
            at = cut + 2;
        }
        text.extend_from_slice(&script.code[at..span.end]);
        text
    };
    if statement.lines.len() == 1 {
        return script.text(&script.span(statement)).to_vec();
    }
    let tokens = &script.tokens[statement.tokens.clone()];
    let mut line = unbroken(tokens[0].clone());
    for pair in tokens.windows(2) {
        let gap = pair[0].end..pair[1].start;
        if !script.text(&gap).contains(&b'\n') {
            line.extend_from_slice(script.text(&gap));
        } else if !unbroken(gap).is_empty() {
            line.push(b' ');
        }
        line.extend(unbroken(pair[1].clone()));
    }
    line
}
