//! The `lost-state` rule: what one block leaves in its shell, and a later block counts on.

use std::collections::{HashMap, HashSet};

use bstr::ByteSlice;

use crate::finding::{Finding, Rule, excerpt};
use crate::shell::{Construct, Script, Span, assigned, is_ambient, unquoted};

/// No path is longer.
const LONGEST_PATH: usize = 1024;

/// What the blocks so far left behind, each with the line that left it.
#[derive(Default)]
pub struct Memory {
    variables: HashMap<Vec<u8>, usize>,
    functions: HashMap<Vec<u8>, usize>,
    pid_paths: HashMap<Vec<u8>, usize>,
    removed: HashMap<Vec<u8>, usize>,
}

impl Memory {
    /// Checks the next block, which starts on line `first`, and then remembers it.
    pub fn check(&mut self, script: &Script, first: usize) -> Vec<Finding> {
        let mut found = vec![];
        let mut report = |line, message| found.push(Finding::new(line, Rule::LostState, message));
        // What is sourced may well bring the state back.
        let loaded = script
            .commands
            .iter()
            .find(|command| script.loads_state(command))
            .map_or(usize::MAX, |command| command.words[0].start);
        self.variables(script, first, loaded, &mut report);
        self.functions(script, first, loaded, &mut report);
        self.paths(script, first, &mut report);
        found
    }

    fn variables(
        &mut self,
        script: &Script,
        first: usize,
        loaded: usize,
        report: &mut impl FnMut(usize, String),
    ) {
        // For each variable, the offset from which this block has it. A function may be called later.
        let mut own: HashMap<&[u8], usize> = HashMap::new();
        for (name, word) in script.commands.iter().flat_map(|command| script.variables_set(command))
        {
            own.entry(name).or_insert(if script.functions.is_empty() { word.end } else { 0 });
        }
        for name in script.maybe_set.iter().filter(|name| is_assignment(&script.code[name.end..])) {
            own.insert(script.text(name), 0);
        }
        let mut inherited = HashSet::new();
        for (span, line) in script.uses.iter().filter(|(span, _)| span.start < loaded) {
            let name = script.text(span);
            if own.get(name).is_none_or(|&from| span.start < from)
                && inherited.insert(name)
                && let Some(set) = self.variables.get(name)
            {
                let name = excerpt(name);
                report(
                    *line,
                    format!(
                        "${name} is set on line {set}, in another shell; store it there with 'wf-state set {name}=VALUE', and read it here with 'wf-state get -r {name}'"
                    ),
                );
            }
        }
        let loops: HashSet<_> = script
            .constructs
            .iter()
            .filter_map(|&(construct, line)| (construct == Construct::ControlFlow).then_some(line))
            .collect();
        for command in script.commands.iter().filter(|command| !command.in_subshell) {
            // A loop's variable is for its body, and a later block that names it means its own.
            let is_temporary = matches!(script.name(command), b"local" | b"for" | b"select")
                || script.name(command) == b"read" && loops.contains(&command.line);
            for (name, _) in script.variables_set(command) {
                // `X=${X:-default}` takes X from the environment, as a later block can.
                if !is_temporary && !inherited.contains(name) && !is_ambient(name) {
                    self.variables.insert(name.to_vec(), first + command.line);
                }
            }
        }
    }

    fn functions(
        &mut self,
        script: &Script,
        first: usize,
        loaded: usize,
        report: &mut impl FnMut(usize, String),
    ) {
        let mut known: HashSet<_> = script.functions.iter().map(|name| script.text(name)).collect();
        for command in script
            .commands
            .iter()
            .filter(|command| command.words[0].start < loaded && !self.functions.is_empty())
        {
            let name = script.name(command);
            if name.len() <= LONGEST_PATH
                && let Some(defined) = self.functions.get(name)
                && known.insert(name)
            {
                let name = excerpt(name);
                report(
                    command.line,
                    format!(
                        "{name} is defined in the block on line {defined}, in another shell; move it to a script, and keep its results with 'wf-state set K=VALUE'"
                    ),
                );
            }
        }
        self.functions.extend(
            script
                .functions
                .iter()
                .map(|name| (script.text(name).to_vec(), first.saturating_sub(1))),
        );
    }

    fn paths(&mut self, script: &Script, first: usize, report: &mut impl FnMut(usize, String)) {
        let traps = script.commands.iter().filter(|command| script.name(command) == b"trap");
        let traps: Vec<_> = traps
            .filter(|command| {
                command.words.iter().skip(2).any(|signal| is_exit(script.text(signal)))
            })
            .collect();
        if traps.is_empty() && self.removed.is_empty() && !script.code.contains_str("$$") {
            return;
        }
        // For each path, whether the block makes the file before it does anything else with it.
        let mut made = HashMap::new();
        for (word, _) in words(script) {
            made.entry(path(script.text(word))).or_insert_with(|| is_made(script, word));
        }
        let mut own = HashMap::new();
        for (word, line) in words(script) {
            let path = path(script.text(word));
            let shown = || excerpt(&path);
            if own.contains_key(&path) {
                continue;
            }
            let alias = assigned(script.text(word)).map(|name| [b"$", name].concat());
            if let Some(other) = self.pid_paths.get(&path) {
                report(
                    line,
                    format!(
                        "{} is another file than on line {other}, for each block has its own $$; use a fixed name, or keep the path with 'wf-state set FILE=PATH'",
                        shown()
                    ),
                );
            } else if let Some(trap) =
                self.removed.get(&path).or_else(|| self.removed.get(path.rsplit_once_str("/")?.0))
                && made.get(alias.as_ref().unwrap_or(&path)) != Some(&true)
                && !follows(script, word, &["rm", "rm -f", "rm -rf"])
            {
                report(
                    line,
                    format!(
                        "{} is removed by the EXIT trap on line {trap} when that block ends; remove it in the last block, or keep its text with 'wf-state set K --from PATH'",
                        shown()
                    ),
                );
            }
            own.insert(path, line);
        }
        for (path, line) in own.into_iter().filter(|(path, _)| {
            path.contains_str("$$")
                && path.iter().any(|b| b"/.".contains(b))
                && !path.contains(&b' ')
        }) {
            self.pid_paths.entry(path).or_insert(first + line);
        }
        if !traps.is_empty() {
            let sets = script.commands.iter().flat_map(|command| script.variables_set(command));
            let values: HashMap<_, _> = sets
                .filter(|(_, word)| word.len() <= LONGEST_PATH)
                .map(|(name, word)| (name, path(script.text(word))))
                .collect();
            for trap in traps.iter().filter(|trap| trap.words[1].len() <= LONGEST_PATH) {
                for path in removed_by(script.text(&trap.words[1])) {
                    // A variable that is lost is reported as such, so only what it stands for matters here.
                    let literal =
                        path.strip_prefix(b"$").map_or(Some(&path), |name| values.get(name));
                    self.removed.extend(
                        literal
                            .filter(|path| !path.starts_with(b"$("))
                            .map(|path| (path.clone(), first + trap.line)),
                    );
                }
            }
        }
    }
}

fn is_assignment(after_name: &[u8]) -> bool {
    let after = after_name.trim_ascii_start();
    after.starts_with(b":=") || after.starts_with(b"=") && !after.starts_with(b"==")
}

fn is_exit(signal: &[u8]) -> bool {
    signal.eq_ignore_ascii_case(b"EXIT") || signal == b"0"
}

/// The words that may be paths, with their lines.
fn words<'s>(script: &'s Script) -> impl Iterator<Item = (&'s Span, usize)> {
    let outer = script.statements.iter().flat_map(|statement| {
        script.tokens[statement.tokens.clone()].iter().map(|word| (word, statement.lines.start))
    });
    let inner = script
        .commands
        .iter()
        .filter(|command| command.in_subshell)
        .flat_map(|command| command.words.iter().map(|word| (word, command.line)));
    outer.chain(inner).filter(|(word, _)| word.len() <= LONGEST_PATH)
}

fn path(word: &[u8]) -> Vec<u8> {
    let is_option = word.starts_with(b"--") || assigned(word).is_some();
    unquoted(word.split_once_str("=").filter(|_| is_option).map_or(word, |(_, value)| value))
}

/// Whether `word` is a file that is made anew.
fn is_made(script: &Script, word: &Span) -> bool {
    follows(script, word, &[">", "touch", "mkdir", "mkdir -p"]) && !follows(script, word, &[">>"])
}

fn follows(script: &Script, word: &Span, texts: &[&str]) -> bool {
    let before = script.code[..word.start].trim_ascii_end();
    texts.iter().any(|text| before.ends_with(text.as_bytes()))
}

/// The operands of `rm` in a trap's action.
fn removed_by(action: &[u8]) -> Vec<Vec<u8>> {
    let action = unquoted(action);
    let commands = action
        .split(|b| b";&|".contains(b))
        .map(|command| command.split(u8::is_ascii_whitespace).filter(|word| !word.is_empty()));
    let operands = commands
        .filter_map(|mut words| words.next().filter(|name| *name == b"rm").map(|_| words))
        .flatten();
    operands
        .filter(|word| !word.starts_with(b"-") && !word.contains(&b'>'))
        .map(<[u8]>::to_vec)
        .collect()
}
