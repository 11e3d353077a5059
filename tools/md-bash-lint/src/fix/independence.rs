//! Which statements can be shown to run alike in shells of their own.
//!
//! Each statement is first given a `Role`. A block may be split only if it has this form:
//!
//! ```text
//! block = { Independent | Setup that the next statement replaces } { Setup } [ any but LooksBack ]
//! ```
//!
//! The closing run of setup is for the last statement alone, so `&&` can join it to that:
//!
//! ```text
//! git fetch      Independent     git fetch
//! cd web         Setup           cd web && CI=1 && npm test
//! CI=1           Setup
//! npm test       Independent
//! ```
//!
//! With a second command after `npm test`, which needs the same setup, the block would stay whole.

use std::collections::HashSet;
use std::ops::Range;

use base::word::is_one_of;
use bstr::ByteSlice;

use super::obstacle::Obstacle;
use crate::shell::{
    Command, ConstructKind, Effect, Expansion, ExpansionKind, Script, Span, Statement, starting_in,
};

/// Parameters that tell how the last command ended.
const STATUS_PARAMETERS: &str = "? PIPESTATUS pipestatus status";

/// Parameters that differ in a new shell, or that a command changes without naming them.
const SHELL_STATE_PARAMETERS: &str = "\
    ! $ - _ BASHPID DIRSTACK HISTCMD LINENO MATCH MBEGIN MEND OLDPWD PPID RANDOM REPLY SECONDS \
    dirstack match mbegin mend reply";

/// Builtins that can see what ran before them, or run text that can.
const HISTORY_BUILTINS: &str = ". eval fc history kill r source times";

/// Builtins that end the shell, by default with the status of the last command.
const EXIT_BUILTINS: &str = "bye exit logout return";

/// What a statement needs from the statements before it, and leaves to those after it.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Role {
    /// Leaves nothing in the shell.
    Independent,
    /// Only sets variables or changes the directory.
    Setup,
    /// Does that among other things, as `mkdir x && cd x` or a loop does.
    LeavesState,
    /// May do anything to the statements after it, such as keep them from running.
    Unknown,
    /// May tell whether it runs in the same shell as the statement before it.
    LooksBack,
}

/// The runs of statements that may each become a block.
pub fn split(script: &Script) -> Result<Vec<Range<usize>>, Obstacle> {
    let count = script.statements.len();
    let alone = |index: usize| index..index + 1;
    if count <= 1 {
        return Ok((0..count).map(alone).collect());
    }
    let mut runs = vec![];
    let mut setup_start = None;
    for (index, statement) in script.statements.iter().enumerate() {
        let is_last = index + 1 == count;
        match (role(script, statement), setup_start) {
            (Role::LooksBack, _) if index > 0 => return Err(Obstacle::LOOKS_BACK),
            (_, start) if is_last => runs.push(start.unwrap_or(index)..count),
            (Role::Unknown | Role::LooksBack, _) => return Err(Obstacle::UNKNOWN_EFFECT),
            (Role::Independent, None) => runs.push(alone(index)),
            (Role::Setup, None) if is_replaced_by_next(script, index) => runs.push(alone(index)),
            (Role::Setup, start) => setup_start = start.or(Some(index)),
            (Role::Independent, Some(_)) | (Role::LeavesState, _) => {
                return Err(Obstacle::SHARED_STATE);
            }
        }
    }
    Ok(runs)
}

fn role(script: &Script, statement: &Statement) -> Role {
    if statement.is_slash_command {
        return Role::Independent;
    }
    let effects = || script.commands_of(statement).iter().map(|command| script.effect(command));
    let constructs = starting_in(&script.constructs, &statement.span, |construct| construct.at);
    let outlives_statement =
        |kind| matches!(kind, ConstructKind::Function | ConstructKind::Background);

    if looks_back(script, statement) {
        Role::LooksBack
    } else if effects().any(|effect| effect == Effect::Unknown)
        || constructs.iter().any(|construct| outlives_statement(construct.kind))
        || !script.expansions_in(&statement.span).iter().all(|e| only_reads(script, e))
        || has_special_word(script, statement)
    {
        Role::Unknown
    } else if effects().all(|effect| effect == Effect::None) {
        Role::Independent
    } else if is_setup(script, statement) {
        Role::Setup
    } else {
        Role::LeavesState
    }
}

fn looks_back(script: &Script, statement: &Statement) -> bool {
    // In `make; echo $?` the status is the statement's own.
    let has_own_status =
        |at: usize| !statement.is_compound && statement.first_separator.is_some_and(|end| end < at);
    let by_expansion = |expansion: &Expansion| match script.text(&expansion.name) {
        // zsh can name any parameter in `${(P)x}`, and bash in `${!x}`.
        b"" => expansion.kind == ExpansionKind::BracedParameter,
        name if is_one_of(name, STATUS_PARAMETERS) => !has_own_status(expansion.span.start),
        name => is_one_of(name, SHELL_STATE_PARAMETERS) || name.starts_with(b"BASH_"),
    };
    let by_command = |command: &Command| match script.program(command) {
        Some(name) if is_one_of(&name, EXIT_BUILTINS) => !has_own_status(command.words[0].start),
        Some(name) => is_one_of(&name, HISTORY_BUILTINS),
        None => script.effect(command) == Effect::Unknown,
    };
    script.expansions_in(&statement.span).iter().any(by_expansion)
        || script.commands_of(statement).iter().any(by_command)
}

/// Whether an expansion can neither set a variable, as `${A:=x}` and `$((N++))` do, nor end the
/// shell, as `${A:?}` and `$((1 / N))` do.
fn only_reads(script: &Script, expansion: &Expansion) -> bool {
    let operator = &script.code[expansion.name.end..];
    match expansion.kind {
        ExpansionKind::Command | ExpansionKind::Process => true,
        ExpansionKind::Arithmetic | ExpansionKind::ArithmeticName => false,
        // To zsh, `$A[N++]` is a subscript.
        ExpansionKind::Parameter => !operator.starts_with(b"["),
        ExpansionKind::BracedParameter => {
            let harmless = ["}", ":-", "-", ":+", "+", "#", "%", "/", "[@]}", "[*]}"];
            harmless.iter().any(|start| operator.starts_with_str(start))
        }
    }
}

/// Looks for the rarer ways in which a word reaches the shell: `{fd}>log` sets a variable,
/// `$[N++]` counts, and zsh stops at a `=name` or `~name` that
/// does not exist.
fn has_special_word(script: &Script, statement: &Statement) -> bool {
    let in_test = script.text(&statement.span).contains_str("[[");
    let is_special = |word: &Span| match script.text(word) {
        [b'{', .., b'}'] => matches!(script.code.get(word.end), Some(b'<' | b'>')),
        [b'~', next, ..] => *next != b'/',
        [b'=', _, ..] => !in_test,
        _ => false,
    };
    script.text(&statement.span).contains_str("$[")
        || script.tokens_of(statement).iter().any(is_special)
}

/// Whether a statement is nothing but assignments and `cd`, with at most `&&` between them.
fn is_setup(script: &Script, statement: &Statement) -> bool {
    let is_negated = script.tokens_of(statement).iter().any(|token| script.text(token) == b"!");
    let mut own = script.commands_of(statement).iter().filter(|command| !command.in_subshell);
    !(statement.has_list || statement.has_pipe || statement.is_compound || is_negated)
        && own.all(|command| match script.effect(command) {
            Effect::SetsVariables => !script.runs(command, "read"),
            effect => effect == Effect::ChangesDirectory,
        })
}

/// Whether all that a statement does is set variables.
pub fn only_sets(script: &Script, statement: &Statement) -> bool {
    let mut commands = script.commands_of(statement).iter();
    role(script, statement) == Role::Setup
        && commands.all(|command| script.effect(command) != Effect::ChangesDirectory)
}

/// Whether a statement is one of several labelled ways to set one variable:
///
/// ```text
/// # Linux
/// JOBS=$(nproc)
/// # macOS
/// JOBS=$(sysctl -n hw.ncpu)
/// ```
fn is_replaced_by_next(script: &Script, index: usize) -> bool {
    let [this, next] = [index, index + 1].map(|index| &script.statements[index]);
    let variable = |statement| match script.tokens_of(statement) {
        [word] => script.text(word).split_once_str("=").filter(|_| only_sets(script, statement)),
        _ => None,
    };
    let between = this.span.end..next.span.start;
    let is_labelled = !starting_in(&script.comments, &between, |c| c.text.start).is_empty();
    match (variable(this), variable(next)) {
        (Some((name, _)), Some((next_name, value))) => {
            is_labelled
                && name == next_name
                && base::word::is_identifier(name)
                && !crate::shell::is_inherited_variable(name)
                && !value.contains_str(name)
        }
        _ => false,
    }
}

/// Refuses setup that `&&` cannot join to the `last` statement.
pub fn check_join(script: &Script, setup: &[Statement], last: &Statement) -> Result<(), Obstacle> {
    let commands = &script.commands[setup[0].commands.start..last.commands.end];
    let directory_changes =
        commands.iter().filter(|c| script.effect(c) == Effect::ChangesDirectory).count();
    let mut names = HashSet::new();
    let mut set = commands.iter().flat_map(|command| script.variables_set(command));
    let sets_twice = set.any(|(name, _)| !names.insert(name));
    let lines = setup[0].lines.start..last.lines.end;
    let is_labelled = !starting_in(&script.comments, &lines, |comment| comment.line).is_empty();
    // `N=$(grep -c x f)` fails where it finds nothing, and `&&` would then skip the rest.
    // Whoever writes `cd x 2>/dev/null` expects that to fail at times.
    let may_fail = |statement: &Statement| {
        let expansions = script.expansions_in(&statement.span);
        let redirections = starting_in(&script.redirections, &statement.span, |r| r.operator.start);
        only_sets(script, statement) && expansions.iter().any(Expansion::is_substitution)
            || !redirections.is_empty()
    };

    if sets_twice || directory_changes > 1 && is_labelled {
        Err(Obstacle::ALTERNATIVES)
    } else if setup.iter().any(may_fail) || last.has_list || last.is_slash_command {
        Err(Obstacle::SHARED_STATE)
    } else if only_sets(script, last) {
        Err(Obstacle::SETTINGS)
    } else if directory_changes > 0 && commands.iter().any(|command| script.runs(command, "git")) {
        Err(Obstacle::GIT_AFTER_CD)
    } else {
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[track_caller]
    fn check(code: &str, expected: Role) {
        let script = Script::parse(code.as_bytes());
        assert_eq!(role(&script, &script.statements[0]), expected, "{code}");
    }

    #[test]
    fn roles() {
        check("make \"${A:-b}\" $(date) > log", Role::Independent);
        check("make; echo $?", Role::Independent);
        check("(cd x && make)", Role::Independent);
        check("cd x && export A=1", Role::Setup);
        check("mkdir x && cd x", Role::LeavesState);
        check("for a in b; do c; done", Role::LeavesState);
        check("echo x > \"rc-$?.log\"", Role::LooksBack);
        check("make | echo $status", Role::LooksBack);
        check(": \"${OUT:?}\"", Role::Unknown);
        check("make || kill $$", Role::LooksBack);
        check("exit", Role::LooksBack);
        check("make || exit", Role::Unknown);
        check("echo $((N++))", Role::Unknown);
        check("make {fd}>log", Role::Unknown);
        check("make &", Role::Unknown);
    }
}
