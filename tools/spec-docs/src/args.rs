//! The command line.

use std::path::Path;

use base::{Error, Result};
use frame::{Args, Flag, Tool};
use project::Role;
use project::since::SINCE;

const NEED: Flag =
    Flag::value("need", "DOCS", "Exit 1 unless these documents are written").or("require");
const REQUIRE_SPEC: Flag = Flag::switch("require-spec", "Exit 1 unless the spec exists");
const REQUIRE_PLAN: Flag = Flag::switch("require-plan", "Exit 1 unless the plan exists");
const REQUIRE_TASKS: Flag = Flag::switch("require-tasks", "Exit 1 unless the task list exists");
const INCLUDE_TASKS: Flag =
    Flag::switch("include-tasks", "Add the text of the task list as TASKS_CONTENT");
const PATHS_ONLY: Flag =
    Flag::switch("paths-only", "Give the paths without looking at the documents");
const SELECT: Flag = Flag::switch("select", "Make this the current feature");
const UNSELECT: Flag = Flag::switch("unselect", "Remove the pointer to the current feature");
const ALL: Flag = Flag::switch("all", "List every feature");
const OPEN: Flag = Flag::switch("open", "With --all: only unfinished features outside containers");

pub const TOOL: Tool = Tool {
    name: "spec-docs",
    about: "find a feature and its documents",
    usage: &["[OPTIONS] [FEATURE]", "--all [--open] [--since REF]", "--unselect"],
    commands: &[],
    flags: &[
        NEED,
        REQUIRE_SPEC,
        REQUIRE_PLAN,
        REQUIRE_TASKS,
        INCLUDE_TASKS,
        PATHS_ONLY,
        SELECT,
        UNSELECT,
        ALL,
        OPEN,
        SINCE,
        project::flag::DIR,
        project::flag::LAYOUT,
        Flag::DIRECTORY,
        project::flag::ROOT,
        project::flag::ALLOW_OUTSIDE,
    ],
    examples: &[
        "spec-docs --text",
        "spec-docs --need spec,plan -r IMPL_PLAN",
        "spec-docs 1 --select",
        "spec-docs --all --text",
    ],
    man: include_str!("../spec-docs.1"),
};

pub struct Options {
    pub feature: Option<String>,
    pub dash: bool,
    /// Documents that must be written.
    pub written: Vec<String>,
    /// Documents that must exist.
    pub present: Vec<Role>,
    pub include_tasks: bool,
    pub paths_only: bool,
    pub select: bool,
    pub unselect: bool,
    pub all: bool,
    pub open: bool,
    pub since: Option<String>,
    /// Advice for when the feature is not found, and may have been meant as a document.
    pub comma_hint: Option<String>,
}

pub fn parse(mut args: Args) -> Result<Options> {
    let one_feature =
        [NEED, REQUIRE_SPEC, REQUIRE_PLAN, REQUIRE_TASKS, INCLUDE_TASKS, PATHS_ONLY, SELECT];
    args.excludes(ALL, &one_feature)?;
    args.excludes(UNSELECT, &one_feature)?;
    args.excludes(UNSELECT, &[ALL])?;
    args.needs(OPEN, ALL)?;
    args.needs(SINCE, ALL)?;
    let comma_hint = args.comma_hint(NEED);
    let feature = if args.has(ALL) || args.has(UNSELECT) { None } else { args.operand()? };
    args.finish().map_err(|e| e.hints(&comma_hint))?;
    let written = args.list(NEED)?;
    if let Some(doc) = written.iter().find(|doc| !frame::paths::stays_inside(Path::new(doc))) {
        return Err(Error::bad(format!("--need takes paths inside the feature, not '{doc}'")));
    }
    let present = [REQUIRE_SPEC, REQUIRE_PLAN, REQUIRE_TASKS].into_iter().zip(Role::ALL);
    Ok(Options {
        feature,
        dash: args.dash(),
        written,
        present: present.filter(|(flag, _)| args.has(*flag)).map(|(_, role)| role).collect(),
        include_tasks: args.has(INCLUDE_TASKS),
        paths_only: args.has(PATHS_ONLY),
        select: args.has(SELECT),
        unselect: args.has(UNSELECT),
        all: args.has(ALL),
        open: args.has(OPEN),
        since: args.text(SINCE)?,
        comma_hint,
    })
}
