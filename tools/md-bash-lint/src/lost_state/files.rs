//! Files that do not reach a later block: one named after `$$`, which is another number in each
//! shell, and one that an EXIT trap removes when its block ends.

use std::collections::{HashMap, HashSet};

use base::Result;
use bstr::ByteSlice;

use crate::finding::{Finding, Rule, excerpt};
use crate::limit;
use crate::shell::{Command, Expansion, Script, Span, assigned, unquoted};

/// No path is longer.
const LONGEST_PATH: usize = 1024;

/// Names or paths, each with the line of the document that it comes from.
pub type Origins = HashMap<Vec<u8>, usize>;

#[derive(Default)]
pub struct Files {
    named_after_process: Origins,
    removed_by_trap: Origins,
}

/// A word that may name a file.
struct Mention<'s> {
    path: Vec<u8>,
    word: &'s Span,
    line: usize,
}

impl Files {
    pub fn check(&mut self, script: &Script, first_line: usize) -> Result<Vec<Finding>> {
        let mut found = vec![];
        if !self.removed_by_trap.is_empty() || script.code.contains_str("$$") {
            let mentions = first_mentions(script);
            let made = mentions.iter().filter(|mention| is_made(script, mention.word));
            let made: HashSet<_> = made.map(|mention| &mention.path[..]).collect();
            found.extend(mentions.iter().filter_map(|mention| self.loss(script, mention, &made)));
            for Mention { path, line, .. } in mentions {
                let is_path = path.find_byteset(b"/.").is_some() && !path.contains(&b' ');
                if is_path && path.contains_str("$$") {
                    self.named_after_process.entry(path).or_insert(first_line + line);
                }
            }
        }
        self.remember_traps(script, first_line)?;
        Ok(found)
    }

    /// `made` holds the paths that the block makes before it does anything else with them.
    fn loss(&self, script: &Script, mention: &Mention, made: &HashSet<&[u8]>) -> Option<Finding> {
        let Mention { path, word, line } = mention;
        let finding = |message| Some(Finding::new(*line, Rule::LostState, message));
        if let Some(other) = self.named_after_process.get(path) {
            return finding(format!(
                "{} is another file than on line {other}, for each block has its own $$; use a fixed name, or keep the path with 'wf-state set FILE=PATH'",
                excerpt(path)
            ));
        }
        let directory = || self.removed_by_trap.get(path.rsplit_once_str("/")?.0);
        let trap = self.removed_by_trap.get(path).or_else(directory)?;
        // After `F=/tmp/x`, the block calls the file `$F`.
        let variable = assigned(script.text(word)).map(|name| [b"$", name].concat());
        if made.contains(&variable.as_ref().unwrap_or(path)[..])
            || follows(script, word, &["rm", "rm -f", "rm -rf"])
        {
            return None;
        }
        finding(format!(
            "{} is removed by the EXIT trap on line {trap} when that block ends; remove it in the last block, or keep its text with 'wf-state set K --from PATH'",
            excerpt(path)
        ))
    }

    fn remember_traps(&mut self, script: &Script, first_line: usize) -> Result<()> {
        let traps: Vec<_> = script.commands.iter().filter(|c| is_exit_trap(script, c)).collect();
        if traps.is_empty() {
            return Ok(());
        }
        let assignments = script.commands.iter().flat_map(|command| script.variables_set(command));
        let assigning_words: HashMap<_, _> =
            assignments.filter(|(_, word)| word.len() <= LONGEST_PATH).collect();
        for trap in traps {
            for operand in removed_by(script.text(&trap.words[1])) {
                // A lost variable is reported as such, so only what it stands for matters here.
                let removed = match operand.strip_prefix(b"$") {
                    Some(name) => assigning_words.get(name).map(|word| path(script.text(word))),
                    None => Some(operand),
                };
                if let Some(path) = removed.filter(|path| !path.starts_with(b"$(")) {
                    self.removed_by_trap.insert(path, first_line + trap.line);
                }
            }
            limit::TRAPPED_FILES.check(self.removed_by_trap.len())?;
        }
        Ok(())
    }
}

fn is_exit_trap(script: &Script, command: &Command) -> bool {
    let [name, action, signals @ ..] = &command.words[..] else { return false };
    let is_exit = |signal: &[u8]| signal.eq_ignore_ascii_case(b"EXIT") || signal == b"0";
    script.text(name) == b"trap"
        && action.len() <= LONGEST_PATH
        && signals.iter().any(|signal| is_exit(script.text(signal)))
}

fn first_mentions<'s>(script: &'s Script) -> Vec<Mention<'s>> {
    let outer = script.statements.iter().flat_map(|statement| {
        script.tokens_of(statement).iter().map(|word| (word, statement.lines.start))
    });
    let inner = script.commands.iter().filter(|command| command.in_subshell);
    let inner = inner.flat_map(|command| command.words.iter().map(|word| (word, command.line)));
    // A word holds all that is nested in it, so copying each level would multiply the text.
    let inner = inner
        .filter(|(word, _)| !script.expansions_in(word).iter().any(Expansion::is_substitution));
    let mut seen = HashSet::new();
    outer
        .chain(inner)
        .filter(|(word, _)| word.len() <= LONGEST_PATH)
        .map(|(word, line)| Mention { path: path(script.text(word)), word, line })
        .filter(|mention| seen.insert(mention.path.clone()))
        .collect()
}

/// The path in `"/a/b"`, `F=/a/b` or `--out=/a/b`.
fn path(word: &[u8]) -> Vec<u8> {
    let has_name = word.starts_with(b"--") || assigned(word).is_some();
    unquoted(word.split_once_str("=").filter(|_| has_name).map_or(word, |(_, value)| value))
}

/// Whether `word` is a file that is made anew.
fn is_made(script: &Script, word: &Span) -> bool {
    follows(script, word, &[">", "touch", "mkdir", "mkdir -p"]) && !follows(script, word, &[">>"])
}

fn follows(script: &Script, word: &Span, texts: &[&str]) -> bool {
    let before = script.code[..word.start].trim_ascii_end();
    texts.iter().any(|text| before.ends_with_str(text))
}

/// The operands of `rm` in a trap's action.
fn removed_by(action: &[u8]) -> Vec<Vec<u8>> {
    let mut operands = vec![];
    for command in unquoted(action).split(|b| b";&|".contains(b)) {
        let mut words = command.fields_with(|c| c.is_ascii_whitespace());
        if words.next() == Some(b"rm") {
            let is_operand = |word: &&[u8]| !word.starts_with(b"-") && !word.contains(&b'>');
            operands.extend(words.filter(is_operand).map(<[u8]>::to_vec));
        }
    }
    operands
}
