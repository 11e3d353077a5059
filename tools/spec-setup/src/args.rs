//! The command line.

use std::path::PathBuf;

use base::{Error, Result};
use frame::{Args, Command, Flag, Tool};

use crate::harness::{Harness, Scope, USER};
use crate::part::Part;
use crate::plan::Direction;

const CHECK: Flag = Flag::switch("check", "Write nothing; exit 1 if something would change");
pub const REMOVE: Flag = Flag::switch("remove", "Take back what was added");
const PREFIX: Flag = Flag::value("prefix", "DIR", "Where the manual goes (default ~/.local)");

const fn row(part: Part, help: &'static str) -> (Part, Command) {
    let flags: &[Flag] = match part {
        Part::Harness(_) => &[USER],
        Part::Manual => &[PREFIX],
        Part::Git | Part::Preset | Part::Shims => &[],
    };
    (part, Command { name: part.name(), operands: "", help, flags })
}

const PARTS: [(Part, Command); 9] = [
    row(Part::Harness(Harness::Claude), "Claude Code's allow rules, the skills and a hook"),
    row(Part::Harness(Harness::Gemini), "The skills, and with --user Gemini CLI's policy"),
    row(Part::Harness(Harness::OpenCode), "OpenCode's allow rules and the skills"),
    row(Part::Harness(Harness::Cursor), "Cursor's allow rules and the skills"),
    row(Part::Harness(Harness::Codex), "The skills, for Codex"),
    row(Part::Git, "A merge driver for task lists, in this clone"),
    row(Part::Preset, "A preset that puts the tools into Spec Kit's prompts"),
    row(Part::Shims, "Shims in place of Spec Kit's shell scripts"),
    row(Part::Manual, "The manual pages and shell completions"),
];

pub const TOOL: Tool = Tool {
    name: "spec-setup",
    about: "connect the tools to a project",
    usage: &["[--check]", "[OPTIONS] COMMAND"],
    commands: &Command::all(&PARTS),
    flags: &[
        CHECK,
        REMOVE,
        USER,
        PREFIX,
        project::flag::LAYOUT,
        Flag::DIRECTORY,
        project::flag::ROOT,
        project::flag::ALLOW_OUTSIDE,
    ],
    examples: &[
        "spec-setup --text",
        "spec-setup claude --text",
        "spec-setup --check",
        "spec-setup claude --remove",
    ],
    man: include_str!("../files/man/spec-setup.1"),
};

pub struct Options {
    /// `None` asks for a survey.
    pub part: Option<Part>,
    pub direction: Direction,
    pub scope: Scope,
    pub prefix: Option<PathBuf>,
    pub check: bool,
    /// Whether the layout was named on the command line.
    pub has_layout: bool,
}

pub fn parse(mut args: Args) -> Result<Options> {
    let part = args.has_operands().then(|| args.command(&PARTS)).transpose();
    let part = part.map_err(|error| error.hint("OpenSpec and Kiro need no set-up"))?;
    args.finish()?;
    let needs_part = [REMOVE, USER, PREFIX].into_iter().find(|flag| args.has(*flag));
    if let (None, Some(flag)) = (part, needs_part) {
        return Err(Error::bad(format!("{flag} needs a command"))
            .hint(format!("spec-setup {} lists those that are installed", Flag::TEXT)));
    }
    if args.dash() {
        return Err(Error::bad("this tool reads no standard input").hint("leave out the -"));
    }
    Ok(Options {
        part,
        direction: if args.has(REMOVE) { Direction::Remove } else { Direction::Install },
        scope: if args.has(USER) { Scope::User } else { Scope::Project },
        prefix: args.path(PREFIX)?,
        check: args.has(CHECK),
        has_layout: args.has(project::flag::LAYOUT),
    })
}
