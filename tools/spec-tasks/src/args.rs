//! The command line.

use std::path::PathBuf;

use base::{Error, Result};
use documents::tasks::edit::{Request, Verb};
use frame::{Args, Flag, Tool, input};
use project::since::SINCE;

use crate::claims::{Manner, worktree};
use crate::duration;

const FILE: Flag = Flag::value("file", "PATH", "Read this file, not the feature's tasks.md");
const LIST: Flag = Flag::switch("list", "Give every task as ITEMS");
const DONE: Flag = Flag::value("done", "IDS", "Tick these tasks");
const UNDO: Flag = Flag::value("undo", "IDS", "Untick or unblock these tasks");
const BLOCK: Flag = Flag::value("block", "IDS", "Record that these tasks cannot go on, and why");
const SKIP: Flag = Flag::value("skip", "IDS", "Close these tasks undone, and record why");
const NOTE: Flag = Flag::value("note", "TEXT", "The reason; with --done or --release, a note");
const ADD: Flag = Flag::value("add", "TEXT", "Add a task, and show it");
const AFTER: Flag = Flag::value("after", "ID", "With --add, put it after this task");
const MARKDOWN: Flag = Flag::switch("markdown", "Add a report, as MARKDOWN");
const SHOW: Flag = Flag::value("show", "ID", "Give one task, with its details and what it cites");
const CLAIM: Flag =
    Flag::value("claim", "NAME", "Take the next task for this agent (. is this worktree)");
const EXPIRE: Flag =
    Flag::value("expire", "AGE", "With --claim, take over a claim older than this, such as 30m");
const WAIT: Flag =
    Flag::value("wait", "AGE", "With --claim, wait this long for a task, and say what to do next");
const TASK: Flag = Flag::value("task", "ID", "With --claim, take this task");
const RELEASE: Flag = Flag::value("release", "NAME", "Give back what this agent holds");
const CLAIMS: Flag = Flag::switch("claims", "List who holds which task");
const RESOLVE: Flag =
    Flag::switch("resolve", "Settle git's conflicts over ticks, notes and added tasks");
const CHECKLISTS: Flag = Flag::switch("checklists", "Count the files of checklists/ instead");
const REQUIRE_DONE: Flag = Flag::switch("require-done", "Exit 1 while a required task is open");
const STORY: Flag = Flag::value("story", "STORY", "Look only at this story, such as US2");
const PHASE: Flag = Flag::value("phase", "PHASE", "Look only at this phase or heading");
const OPEN: Flag = Flag::switch("open", "With --all, only the unfinished features");
const ALL: Flag = Flag::switch("all", "Give a row for every feature");

const VERBS: [(Flag, Verb); 4] =
    [(DONE, Verb::Done), (UNDO, Verb::Undo), (BLOCK, Verb::Block), (SKIP, Verb::Skip)];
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
        BLOCK,
        SKIP,
        NOTE,
        ADD,
        AFTER,
        SHOW,
        CLAIM,
        WAIT,
        EXPIRE,
        TASK,
        RELEASE,
        CLAIMS,
        RESOLVE,
        CHECKLISTS,
        REQUIRE_DONE,
        STORY,
        PHASE,
        ALL,
        OPEN,
        SINCE,
        MARKDOWN,
        project::flag::DIR,
        project::flag::LAYOUT,
        Flag::DIRECTORY,
        project::flag::ROOT,
        project::flag::ALLOW_OUTSIDE,
    ],
    examples: &[
        "spec-tasks --text",
        "spec-tasks --claim . --wait 90s --expire 1h --text",
        "spec-tasks --done T002,T003 -r OPEN_COUNT",
        "spec-tasks --block T004 --note 'no API key yet' --text",
        "spec-tasks --add 'Log failed logins' -r TASK.ID",
        "spec-tasks --checklists --require-done",
        "spec-tasks --all --text",
    ],
    man: include_str!("../spec-tasks.1"),
};

/// What is asked for beside any ticks.
pub enum Action {
    Count,
    Show { task: String },
    Add { text: String, after: Option<String> },
    Claim { agent: String, manner: Manner },
    Release { agent: String },
    Resolve,
}

impl Action {
    pub fn agent(&self) -> Option<&str> {
        match self {
            Self::Claim { agent, .. } | Self::Release { agent } => Some(agent),
            Self::Count | Self::Show { .. } | Self::Add { .. } | Self::Resolve => None,
        }
    }

    /// For how many seconds a claim may wait.
    pub fn wait(&self) -> Option<u64> {
        if let Self::Claim { manner, .. } = self { manner.wait } else { None }
    }
}

pub struct Options {
    pub action: Action,
    pub feature: Option<String>,
    pub file: Option<PathBuf>,
    pub dash: bool,
    pub list: bool,
    pub claims: bool,
    /// The ticks, blocks and skips.
    pub requests: Vec<Request>,
    pub note: Option<String>,
    pub since: Option<String>,
    pub markdown: bool,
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
        !self.requests.is_empty()
            || self.note.is_some()
            || matches!(self.action, Action::Resolve | Action::Add { .. })
    }

    /// The names of the tasks that are to be ticked, skipped or blocked.
    pub fn closed(&self) -> Vec<&str> {
        let closing = self.requests.iter().filter(|request| request.verb != Verb::Undo);
        closing.map(|request| request.name.as_str()).collect()
    }

    pub fn writes(&self) -> bool {
        self.edits_lists() || matches!(self.action, Action::Claim { .. } | Action::Release { .. })
    }
}

pub fn parse(mut args: Args) -> Result<Options> {
    args.at_most_one(&[FILE, CHECKLISTS, ALL])?;
    args.excludes(ALL, &[LIST, DONE, UNDO, STORY, PHASE, SHOW, CLAIM, RELEASE, CLAIMS, RESOLVE])?;
    args.excludes(CHECKLISTS, &[STORY, PHASE, SHOW, CLAIM, RELEASE, CLAIMS])?;
    args.at_most_one(&[SHOW, ADD, CLAIM, RELEASE, RESOLVE])?;
    args.excludes(ALL, &[BLOCK, SKIP, ADD])?;
    args.excludes(ADD, &[CHECKLISTS, LIST, CLAIMS, STORY, DONE, UNDO, BLOCK, SKIP])?;
    args.needs(AFTER, ADD)?;
    for report in [SINCE, MARKDOWN] {
        args.excludes(report, &[CHECKLISTS, SHOW, ADD, CLAIM])?;
    }
    args.excludes(LIST, &[SHOW, CLAIM])?;
    args.excludes(CLAIMS, &[SHOW, CLAIM])?;
    [WAIT, EXPIRE, TASK].into_iter().try_for_each(|flag| args.needs(flag, CLAIM))?;
    args.excludes(WAIT, &[TASK, REQUIRE_DONE])?;
    args.needs(OPEN, ALL)?;
    let comma_hint = VERBS.into_iter().find_map(|(flag, _)| args.comma_hint(flag));
    let file = args.path(FILE)?;
    let feature = if file.is_some() || args.has(ALL) { None } else { args.operand()? };
    args.finish().map_err(|error| error.hints(comma_hint.clone()))?;
    let mut requests = vec![];
    for (flag, verb) in VERBS {
        requests.extend(args.list(flag)?.into_iter().map(|name| Request { name, verb }));
    }
    if file.as_deref().is_some_and(input::is_dash) {
        if !requests.is_empty() {
            return Err(Error::bad("the boxes of standard input cannot be ticked"));
        }
        if let Some(flag) =
            [CLAIM, RELEASE, CLAIMS, RESOLVE, ADD, SINCE].into_iter().find(|flag| args.has(*flag))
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
        requests,
        note: note(&args)?,
        since: args.text(SINCE)?,
        markdown: args.has(MARKDOWN),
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
    } else if let Some(text) = one_line(args, ADD)? {
        Action::Add { text, after: args.text(AFTER)? }
    } else if let Some(agent) = agent(args, CLAIM)? {
        let manner = Manner {
            is_worktree: agent == worktree::HERE,
            expire: seconds(args, EXPIRE)?,
            task: args.text(TASK)?,
            wait: seconds(args, WAIT)?,
        };
        Action::Claim { agent, manner }
    } else if let Some(agent) = agent(args, RELEASE)? {
        Action::Release { agent }
    } else if args.has(RESOLVE) {
        Action::Resolve
    } else {
        Action::Count
    })
}

fn seconds(args: &Args, flag: Flag) -> Result<Option<u64>> {
    args.text(flag)?.map(|text| duration::parse(&text).map_err(|error| error.at(flag))).transpose()
}

fn note(args: &Args) -> Result<Option<String>> {
    let note = one_line(args, NOTE)?;
    if let Some(flag) = [BLOCK, SKIP].into_iter().find(|flag| args.has(*flag) && note.is_none()) {
        return Err(Error::bad(format!("{flag} needs a reason")).hint(format!("add {NOTE} TEXT")));
    }
    if note.is_some() && ![BLOCK, SKIP, DONE, RELEASE].into_iter().any(|flag| args.has(flag)) {
        return Err(Error::bad(format!("{NOTE} needs {BLOCK}, {SKIP}, {DONE} or {RELEASE}")));
    }
    Ok(note)
}

/// The text that `flag` was given, which is to be written into the list.
fn one_line(args: &Args, flag: Flag) -> Result<Option<String>> {
    let Some(text) = args.text(flag)? else { return Ok(None) };
    let text = text.trim().replace('\t', " ");
    let fault = if text.is_empty() {
        "the text is empty"
    } else if text.contains(|c: char| c.is_control() || matches!(c, '\u{2028}' | '\u{2029}')) {
        "the text must be one line, with no control characters"
    } else if text.starts_with("--") && !text.contains(' ') {
        "expected a text, not an option"
    } else {
        return Ok(Some(text));
    };
    Err(Error::bad(fault).at(flag))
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
