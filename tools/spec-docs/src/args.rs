//! The command line.

use std::path::{Component, Path};

use shared::{Args, Error, Flag, Result, Tool};

pub const TOOL: Tool = Tool {
    name: "spec-docs",
    about: "find a feature and its documents",
    usage: &["[OPTIONS] [FEATURE]", "--all"],
    commands: &[],
    flags: &[
        Flag::value("require", "DOCS", "Exit 1 unless these documents are written"),
        Flag::switch("require-spec", "Exit 1 unless spec.md exists"),
        Flag::switch("require-plan", "Exit 1 unless plan.md exists"),
        Flag::switch("require-tasks", "Exit 1 unless tasks.md exists"),
        Flag::switch("include-tasks", "Add the text of tasks.md as TASKS_CONTENT"),
        Flag::switch("paths-only", "Give the paths without looking at the documents"),
        Flag::switch("select", "Make this the current feature"),
        Flag::switch("all", "List every feature"),
        Flag::DIR,
        Flag::DIRECTORY,
        Flag::ROOT,
        Flag::ALLOW_OUTSIDE,
    ],
    examples: &[
        "spec-docs --text",
        "spec-docs --require spec,plan -r IMPL_PLAN",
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
    pub present: Vec<String>,
    pub include_tasks: bool,
    pub paths_only: bool,
    pub select: bool,
    pub all: bool,
}

pub fn parse(mut args: Args) -> Result<Options> {
    let one_feature = [
        "require",
        "require-spec",
        "require-plan",
        "require-tasks",
        "include-tasks",
        "paths-only",
        "select",
    ];
    args.excludes("all", &one_feature)?;
    let feature = if args.has("all") { None } else { args.operand()? };
    args.finish()?;
    let written = args.list("require")?;
    let leaves = |doc: &&String| {
        Path::new(doc)
            .components()
            .any(|part| matches!(part, Component::RootDir | Component::ParentDir))
    };
    if let Some(doc) = written.iter().find(leaves) {
        return Err(Error::bad(format!("--require takes paths inside the feature, not '{doc}'")));
    }
    let present =
        ["spec", "plan", "tasks"].iter().filter(|doc| args.has(&format!("require-{doc}")));
    Ok(Options {
        feature,
        dash: args.dash(),
        written,
        present: present.map(|doc| format!("{doc}.md")).collect(),
        include_tasks: args.has("include-tasks"),
        paths_only: args.has("paths-only"),
        select: args.has("select"),
        all: args.has("all"),
    })
}
