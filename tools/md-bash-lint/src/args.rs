//! The command line.

use std::path::PathBuf;

use base::{Error, Result, text};
use frame::{Args, Flag, Tool, input};

use crate::finding::Rule;

pub const FIX: Flag = Flag::switch("fix", "Rewrite the blocks that can be rewritten safely");
pub const STDOUT: Flag =
    Flag::switch("stdout", "Print one file as --fix would leave it, and write nothing");
const STRICT: Flag =
    Flag::switch("strict", "Also find constructs that make a harness ask for approval");
const ALLOW: Flag = Flag::value(
    "allow",
    "PATH",
    "Also find what Claude Code would ask about, under these settings (repeatable)",
);
const DISABLE: Flag = Flag::value("disable", "RULES", "Switch these rules off");
const LIST: Flag = Flag::switch("list", "Print the blocks as BLOCKS, and check nothing");
const CONVENTION: Flag =
    Flag::switch("convention", "Give the rules as MARKDOWN for an agent's context file");

pub const TOOL: Tool = Tool {
    name: "md-bash-lint",
    about: "keep prompts' shell blocks to single lines",
    usage: &["[OPTIONS] PATH...", "--convention"],
    commands: &[],
    flags: &[
        FIX,
        STDOUT,
        STRICT,
        ALLOW,
        DISABLE,
        LIST,
        CONVENTION,
        Flag::DIRECTORY,
        project::flag::ROOT,
        project::flag::ALLOW_OUTSIDE,
    ],
    examples: &[
        "md-bash-lint --fix .claude",
        "md-bash-lint --text --allow .claude/settings.json .claude",
        "md-bash-lint --list .claude -r BLOCKS.CODE",
        "md-bash-lint --convention | md-marker-merge CLAUDE.md --block SHELL",
    ],
    man: include_str!("../md-bash-lint.1"),
};

#[derive(PartialEq)]
pub enum Mode {
    Lint,
    Fix,
    Stdout,
    List,
    Convention,
}

pub struct Options {
    pub mode: Mode,
    /// Standard input, if it is to be read, comes first as `-`.
    pub paths: Vec<PathBuf>,
    pub allow: Vec<PathBuf>,
    /// The rules that are on.
    pub rules: Vec<Rule>,
}

pub fn parse(mut args: Args) -> Result<Options> {
    args.excludes(CONVENTION, &[FIX, STDOUT, STRICT, ALLOW, DISABLE, LIST])?;
    args.excludes(LIST, &[FIX, STDOUT, STRICT, ALLOW, DISABLE])?;
    args.prints_document(STDOUT)?;
    let modes = [
        (CONVENTION, Mode::Convention),
        (LIST, Mode::List),
        (STDOUT, Mode::Stdout),
        (FIX, Mode::Fix),
    ];
    let mode =
        modes.into_iter().find(|(flag, _)| args.has(*flag)).map_or(Mode::Lint, |(_, mode)| mode);
    let takes_paths = mode != Mode::Convention && (args.has_operands() || !args.dash());
    let mut paths = if takes_paths { args.paths("PATH")? } else { vec![] };
    // After `--`, a dash comes as an ordinary operand.
    let reads_stdin = args.dash() || paths.iter().any(|path| input::is_dash(path));
    paths.retain(|path| !input::is_dash(path));
    paths.splice(..0, reads_stdin.then(|| "-".into()));
    args.finish()?;
    if mode == Mode::Stdout && paths.len() > 1 {
        return Err(Error::bad(format!("{STDOUT} takes one file")));
    }
    if mode == Mode::Fix && reads_stdin {
        return Err(
            Error::bad("standard input cannot be fixed in place").hint(format!("use {STDOUT}"))
        );
    }
    let (disabled, names) = (args.list(DISABLE)?, Rule::ALL.map(Rule::name));
    if let Some(unknown) = disabled.iter().find(|name| !names.contains(&name.as_str())) {
        return Err(
            Error::bad(format!("unknown rule '{unknown}'")).hint(text::choices("rules", names))
        );
    }
    let is_on = |rule: &Rule| match rule {
        _ if disabled.iter().any(|name| name == rule.name()) => false,
        Rule::Approval => args.has(STRICT),
        Rule::NotAllowed => args.has(ALLOW),
        _ => true,
    };
    Ok(Options {
        paths,
        mode,
        allow: args.values(ALLOW).map(PathBuf::from).collect(),
        rules: Rule::ALL.into_iter().filter(is_on).collect(),
    })
}
