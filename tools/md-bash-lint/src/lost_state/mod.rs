//! The `lost-state` rule: what one block leaves in its shell, and a later block counts on.
//!
//! Each block runs in a new shell. So after a block `DIR=out`, a block `ls "$DIR"` lists nothing.

mod files;

use std::collections::{HashMap, HashSet};

use base::Result;

use crate::finding::{Finding, Rule, excerpt};
use crate::shell::{Expansion, ExpansionKind, Script, is_inherited_variable};

use files::Origins;

/// What the blocks so far left behind.
#[derive(Default)]
pub struct Memory {
    variables: Origins,
    functions: Origins,
    files: files::Files,
}

impl Memory {
    /// Checks the next block, and then remembers it. The findings' lines count from 0.
    pub fn check(&mut self, script: &Script, first_line: usize) -> Result<Vec<Finding>> {
        if script.is_file() {
            return Ok(vec![]);
        }
        // What is sourced may well bring the state back, so only the text before that is checked.
        let loader = script.commands.iter().find(|command| script.loads_state(command));
        let end = loader.map_or(usize::MAX, |command| command.words[0].start);
        let mut found = self.check_variables(script, first_line, end);
        found.extend(self.check_functions(script, first_line, end));
        found.extend(self.files.check(script, first_line)?);
        Ok(found)
    }

    fn check_variables(&mut self, script: &Script, first_line: usize, end: usize) -> Vec<Finding> {
        let set_at = where_set(script);
        let (mut found, mut inherited) = (vec![], HashSet::new());
        for parameter in script.parameters().filter(|parameter| parameter.span.start < end) {
            let name = script.text(&parameter.name);
            let is_own = set_at.get(name).is_some_and(|&at| at <= parameter.span.start);
            let is_first_use = !is_own && inherited.insert(name);
            // `R="${R:-a}"` provides for a shell that has no R.
            let provides_default = set_at.contains_key(name) && has_default(script, parameter);
            if is_first_use
                && !provides_default
                && let Some(line) = self.variables.get(name)
            {
                let name = excerpt(name);
                let message = format!(
                    "${name} is set on line {line}, in another shell; store it there with 'wf-state set {name}=VALUE', and read it here with 'wf-state get -r {name}'"
                );
                found.push(Finding::new(parameter.line, Rule::LostState, message));
            }
        }
        self.remember_variables(script, first_line, &inherited);
        found
    }

    /// A variable that this block `inherited` from its environment, a later one can inherit too.
    fn remember_variables(
        &mut self,
        script: &Script,
        first_line: usize,
        inherited: &HashSet<&[u8]>,
    ) {
        let control_flow = script.constructs.iter().filter(|c| c.kind.is_control_flow());
        let control_flow_lines: HashSet<_> = control_flow.map(|construct| construct.line).collect();
        for command in script.commands.iter().filter(|command| !command.in_subshell) {
            // A loop's variable is for its body, and a later block that names it means its own.
            let is_temporary = match script.name(command) {
                b"local" | b"for" | b"select" => true,
                b"read" => control_flow_lines.contains(&command.line),
                _ => false,
            };
            for (name, _) in script.variables_set(command) {
                if !is_temporary && !inherited.contains(name) && !is_inherited_variable(name) {
                    self.variables.insert(name.to_vec(), first_line + command.line);
                }
            }
        }
    }

    fn check_functions(&mut self, script: &Script, first_line: usize, end: usize) -> Vec<Finding> {
        let defined = || script.functions.iter().map(|name| script.text(name));
        let (mut found, mut known) = (vec![], defined().collect::<HashSet<_>>());
        for command in script.commands.iter().filter(|command| command.words[0].start < end) {
            let name = script.name(command);
            if let Some(line) = self.functions.get(name)
                && known.insert(name)
            {
                let message = format!(
                    "{} is defined in the block on line {line}, in another shell; move it to a script, and keep its results with 'wf-state set K=VALUE'",
                    excerpt(name)
                );
                found.push(Finding::new(command.line, Rule::LostState, message));
            }
        }
        self.functions.extend(defined().map(|name| (name.to_vec(), first_line - 1)));
        found
    }
}

/// For each variable that a block sets, the offset from which the block has it.
fn where_set<'a>(script: &Script<'a>) -> HashMap<&'a [u8], usize> {
    let mut set_at = HashMap::new();
    for (name, word) in script.commands.iter().flat_map(|command| script.variables_set(command)) {
        // A function may be called after a later line has set what it uses.
        set_at.entry(name).or_insert(if script.functions.is_empty() { word.end } else { 0 });
    }
    for parameter in script.parameters().filter(|parameter| assigns(script, parameter)) {
        set_at.insert(script.text(&parameter.name), 0);
    }
    set_at
}

/// `${N:=1}`, or the N of `((N = 1))`.
fn assigns(script: &Script, parameter: &Expansion) -> bool {
    let after = script.code[parameter.name.end..].trim_ascii_start();
    parameter.kind != ExpansionKind::Parameter
        && (after.starts_with(b":=") || after.starts_with(b"=") && !after.starts_with(b"=="))
}

/// `${N:-1}`, but not `${N:-}`.
fn has_default(script: &Script, parameter: &Expansion) -> bool {
    let operator = &script.code[parameter.name.end..parameter.span.end];
    let default = operator.strip_prefix(b":-").or(operator.strip_prefix(b"-"));
    default.is_some_and(|default| default != b"}")
}
