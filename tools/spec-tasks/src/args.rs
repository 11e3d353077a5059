//! The command line.

use std::path::PathBuf;

use base::{Error, Result};
use documents::tasks::flip::Flip;
use frame::{Args, Flag, Tool, input};

use crate::duration;

const FILE: Flag = Flag::value("file", "PATH", "Read this file, not the feature's tasks.md");
const LIST: Flag = Flag::switch("list", "Give every task as ITEMS");
const DONE: Flag = Flag::value("done", "IDS", "Tick these tasks");
const UNDO: Flag = Flag::value("undo", "IDS", "Untick these tasks");
const SHOW: Flag = Flag::value("show", "ID", "Give one task, with its details and what it cites");
const CLAIM: Flag = Flag::value("claim", "NAME", "Take the next task for this agent, and show it");
const EXPIRE: Flag =
    Flag::value("expire", "AGE", "With --claim, take over a claim older than this, such as 30m");
const RELEASE: Flag = Flag::value("release", "NAME", "Give back what this agent holds");
const CLAIMS: Flag = Flag::switch("claims", "List who holds which task");
const RESOLVE: Flag = Flag::switch("resolve", "Settle git's conflicts that are only about ticks");
const CHECKLISTS: Flag = Flag::switch("checklists", "Count the files of checklists/ instead");
const REQUIRE_DONE: Flag = Flag::switch("require-done", "Exit 1 while a required task is open");
const STORY: Flag = Flag::value("story", "STORY", "Look only at this story, such as US2");
const PHASE: Flag = Flag::value("phase", "N", "Look only at this phase");
const OPEN: Flag = Flag::switch("open", "With --all, only the unfinished features");
const ALL: Flag = Flag::switch("all", "Give a row for every feature");

const LONGEST_NAME: usize = 200;

pub const TOOL: Tool = Tool {
    name: "spec-tasks",
    about: "count, pick and tick tasks",
    usage: &["[OPTIONS] [FEATURE]", "[OPTIONS] --file PATH", "[OPTIONS] --all"],
    commands: &[],
    flags: &[
        FILE,
        LIST,
        DONE,
        UNDO,
        SHOW,
        CLAIM,
        EXPIRE,
        RELEASE,
        CLAIMS,
        RESOLVE,
        CHECKLISTS,
        REQUIRE_DONE,
        STORY,
        PHASE,
        ALL,
        OPEN,
        project::flag::DIR,
        project::flag::LAYOUT,
        Flag::DIRECTORY,
        project::flag::ROOT,
        project::flag::ALLOW_OUTSIDE,
    ],
    examples: &[
        "spec-tasks --text",
        "spec-tasks --claim worker-1 --expire 30m --text",
        "spec-tasks --done T002,T003 -r OPEN_COUNT",
        "spec-tasks --checklists --require-done",
        "spec-tasks --all --text",
    ],
    man: include_str!("../spec-tasks.1"),
};

/// What is asked for beside any ticks.
pub enum Action {
    Count,
    Show {
        task: String,
    },
    Claim {
        agent: String,
        /// In seconds.
        expire: Option<u64>,
    },
    Release {
        agent: String,
    },
    Resolve,
}

impl Action {
    pub fn agent(&self) -> Option<&str> {
        match self {
            Self::Claim { agent, .. } | Self::Release { agent } => Some(agent),
            Self::Count | Self::Show { .. } | Self::Resolve => None,
        }
    }
}

pub struct Options {
    pub action: Action,
    pub feature: Option<String>,
    pub file: Option<PathBuf>,
    pub dash: bool,
    pub list: bool,
    pub claims: bool,
    pub flips: Vec<Flip>,
    pub checklists: bool,
    pub require_done: bool,
    pub story: Option<String>,
    pub phase: Option<String>,
    pub all: bool,
    pub open: bool,
    /// Advice for when the feature is not found, and may have been meant as an id.
    pub comma_hint: Option<String>,
}

impl Options {
    pub fn edits_lists(&self) -> bool {
        !self.flips.is_empty() || matches!(self.action, Action::Resolve)
    }

    pub fn writes(&self) -> bool {
        self.edits_lists() || matches!(self.action, Action::Claim { .. } | Action::Release { .. })
    }
}

pub fn parse(mut args: Args) -> Result<Options> {
    args.at_most_one(&[FILE, CHECKLISTS, ALL])?;
    args.excludes(ALL, &[LIST, DONE, UNDO, STORY, PHASE, SHOW, CLAIM, RELEASE, CLAIMS, RESOLVE])?;
    args.excludes(CHECKLISTS, &[STORY, PHASE, SHOW, CLAIM, RELEASE, CLAIMS])?;
    args.at_most_one(&[SHOW, CLAIM, RELEASE, RESOLVE])?;
    args.excludes(LIST, &[SHOW, CLAIM])?;
    args.excludes(CLAIMS, &[SHOW, CLAIM])?;
    args.needs(EXPIRE, CLAIM)?;
    args.needs(OPEN, ALL)?;
    let comma_hint = args.comma_hint(DONE).or_else(|| args.comma_hint(UNDO));
    let file = args.path(FILE)?;
    let feature = if file.is_some() || args.has(ALL) { None } else { args.operand()? };
    args.finish().map_err(|error| error.hints(comma_hint.clone()))?;
    let mut flips: Vec<_> =
        args.list(DONE)?.into_iter().map(|name| Flip { name, done: true }).collect();
    flips.extend(args.list(UNDO)?.into_iter().map(|name| Flip { name, done: false }));
    if file.as_deref().is_some_and(input::is_dash) {
        if !flips.is_empty() {
            return Err(Error::bad("the boxes of standard input cannot be ticked"));
        }
        if let Some(flag) =
            [CLAIM, RELEASE, CLAIMS, RESOLVE].into_iter().find(|flag| args.has(*flag))
        {
            return Err(Error::bad(format!("{flag} needs a file, not standard input")));
        }
    }
    Ok(Options {
        action: action(&args)?,
        claims: args.has(CLAIMS),
        feature,
        file,
        dash: args.dash(),
        list: args.has(LIST),
        flips,
        checklists: args.has(CHECKLISTS),
        require_done: args.has(REQUIRE_DONE),
        story: args.text(STORY)?,
        phase: args.text(PHASE)?,
        all: args.has(ALL),
        open: args.has(OPEN),
        comma_hint,
    })
}

fn action(args: &Args) -> Result<Action> {
    Ok(if let Some(task) = args.text(SHOW)? {
        Action::Show { task }
    } else if let Some(agent) = agent(args, CLAIM)? {
        let expire = args.text(EXPIRE)?.map(|text| duration::parse(&text));
        Action::Claim { agent, expire: expire.transpose().map_err(|error| error.at(EXPIRE))? }
    } else if let Some(agent) = agent(args, RELEASE)? {
        Action::Release { agent }
    } else if args.has(RESOLVE) {
        Action::Resolve
    } else {
        Action::Count
    })
}

/// The name of an agent that `flag` was given.
fn agent(args: &Args, flag: Flag) -> Result<Option<String>> {
    let Some(text) = args.text(flag)? else { return Ok(None) };
    let name = text.trim();
    let fault = if name.is_empty() {
        "the name is empty".into()
    } else if name.starts_with('-') {
        format!("expected a name, not the option {name}")
    } else if name.contains(char::is_control) || name.chars().count() > LONGEST_NAME {
        format!("a name is one line of at most {LONGEST_NAME} characters")
    } else {
        return Ok(Some(name.to_owned()));
    };
    Err(Error::bad(fault).at(flag).hint(format!("name the agent, as in {flag} worker-1")))
}
