//! The command line.

use std::path::PathBuf;

use base::Result;
use frame::{Args, Flag, Tool};

const FROM: Flag = Flag::value("from", "PATH", "Read this plan, or standard input for -");

pub const TOOL: Tool = Tool {
    name: "spec-stack",
    about: "read the technology out of a plan",
    usage: &["[OPTIONS] [FEATURE]", "[OPTIONS] --from PATH"],
    commands: &[],
    flags: &[FROM, project::flag::DIR, project::flag::LAYOUT, Flag::DIRECTORY, project::flag::ROOT],
    examples: &[
        "spec-stack --text",
        "spec-stack 1 -r DEPENDENCIES",
        "spec-stack | md-marker-merge --at-root CLAUDE.md --block STACK",
    ],
    man: include_str!("../spec-stack.1"),
};

pub struct Options {
    pub feature: Option<String>,
    pub from: Option<PathBuf>,
    pub dash: bool,
}

pub fn parse(mut args: Args) -> Result<Options> {
    let from = args.path(FROM)?;
    let feature = if from.is_some() { None } else { args.operand()? };
    args.finish()?;
    Ok(Options { feature, from, dash: args.dash() })
}
