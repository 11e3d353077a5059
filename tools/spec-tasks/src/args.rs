//! The command line.

use std::path::PathBuf;

use shared::{Args, Error, Flag, Result, Tool, input};

const FILE: Flag = Flag::value("file", "PATH", "Read this file, not the feature's tasks.md");
const LIST: Flag = Flag::switch("list", "Give every task as ITEMS");
const DONE: Flag = Flag::value("done", "IDS", "Tick these tasks");
const UNDO: Flag = Flag::value("undo", "IDS", "Untick these tasks");
const CHECKLISTS: Flag = Flag::switch("checklists", "Count the files of checklists/ instead");
const REQUIRE_DONE: Flag = Flag::switch("require-done", "Exit 1 while a required task is open");
const STORY: Flag = Flag::value("story", "STORY", "Look only at this story, such as US2");
const PHASE: Flag = Flag::value("phase", "N", "Look only at this phase");
const OPEN: Flag = Flag::switch("open", "With --all, only the unfinished features");
const ALL: Flag = Flag::switch("all", "Give a row for every feature");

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
        CHECKLISTS,
        REQUIRE_DONE,
        STORY,
        PHASE,
        ALL,
        OPEN,
        Flag::DIR,
        Flag::LAYOUT,
        Flag::DIRECTORY,
        Flag::ROOT,
        Flag::ALLOW_OUTSIDE,
    ],
    examples: &[
        "spec-tasks --text",
        "spec-tasks --done T002,T003 -r OPEN_COUNT",
        "spec-tasks --checklists --require-done",
        "spec-tasks --all --text",
    ],
    man: include_str!("../spec-tasks.1"),
};

pub struct Options {
    pub feature: Option<String>,
    pub file: Option<PathBuf>,
    pub dash: bool,
    pub list: bool,
    /// Ids, each with whether it is to be done.
    pub flips: Vec<(String, bool)>,
    pub checklists: bool,
    pub require_done: bool,
    pub story: Option<String>,
    pub phase: Option<String>,
    pub all: bool,
    pub open: bool,
    /// Advice for when the feature is not found, and may have been meant as an id.
    pub comma_hint: Option<String>,
}

pub fn parse(mut args: Args) -> Result<Options> {
    args.at_most_one(&[FILE, CHECKLISTS, ALL])?;
    args.excludes(ALL, &[LIST, DONE, UNDO, STORY, PHASE])?;
    args.excludes(CHECKLISTS, &[STORY, PHASE])?;
    args.needs(OPEN, ALL)?;
    let comma_hint = args.comma_hint(DONE).or_else(|| args.comma_hint(UNDO));
    let file = args.path(FILE)?;
    let feature = if file.is_some() || args.has(ALL) { None } else { args.operand()? };
    args.finish().map_err(|error| error.hints(comma_hint.clone()))?;
    let mut flips: Vec<_> = args.list(DONE)?.into_iter().map(|id| (id, true)).collect();
    flips.extend(args.list(UNDO)?.into_iter().map(|id| (id, false)));
    if !flips.is_empty() && file.as_deref().is_some_and(input::is_dash) {
        return Err(Error::bad("the boxes of standard input cannot be ticked"));
    }
    Ok(Options {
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
