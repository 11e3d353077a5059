//! The command line.

use std::path::PathBuf;

use base::{Error, Result, text};
use frame::{Args, Flag, Tool};
use project::layout::{self, Layout, Role};
use project::since::SINCE;

use crate::finding::{Rule, Rules};

const ALL: Flag = Flag::switch("all", "Check every feature");
const OPEN: Flag = Flag::switch("open", "With --all: only unfinished features outside containers");
const FILES: Flag = Flag::switch("files", "Check the features that the FILEs belong to");
const ONLY: Flag = Flag::value("only", "DOCS", "Report only on these of spec, plan and tasks");
const DISABLE: Flag = Flag::value("disable", "RULES", "Switch these rules off");
const ENABLE: Flag = Flag::value("enable", "RULES", "Switch on these rules, such as uncovered");
const LIST: Flag =
    Flag::switch("list", "Add REQUIREMENTS and STORIES, with the tasks that cite them");
const MARKDOWN: Flag =
    Flag::switch("markdown", "Add MARKDOWN, for a pull request or a job summary");

/// Too many of its findings on real documents are false.
const OFF_BY_DEFAULT: [Rule; 1] = [Rule::TemplateLine];

pub const TOOL: Tool = Tool {
    name: "spec-check",
    about: "find what is unfinished or inconsistent in a feature's documents",
    usage: &["[OPTIONS] [FEATURE]", "[OPTIONS] --all [--open]", "[OPTIONS] --files FILE..."],
    commands: &[],
    flags: &[
        ALL,
        OPEN,
        FILES,
        ONLY,
        DISABLE,
        ENABLE,
        LIST,
        SINCE,
        MARKDOWN,
        project::flag::DIR,
        project::flag::LAYOUT,
        Flag::DIRECTORY,
        project::flag::ROOT,
    ],
    examples: &[
        "spec-check --text",
        "spec-check --only spec,plan --disable placeholder",
        "spec-check --list --pick REQUIREMENTS.ID,REQUIREMENTS.TASKS",
        "spec-check --all --since main --text",
    ],
    man: include_str!("../spec-check.1"),
};

pub struct Options {
    pub feature: Option<String>,
    pub dash: bool,
    pub all: bool,
    pub open: bool,
    /// Empty without `--files`.
    pub files: Vec<PathBuf>,
    pub list: bool,
    pub since: Option<String>,
    pub markdown: bool,
    /// The documents to report on.
    pub roles: Vec<Role>,
    enabled: Rules,
    disabled: Rules,
    /// Advice for when the feature is not found, and may have been meant as a document or a rule.
    pub comma_hint: Option<String>,
}

impl Options {
    /// The rules that are on for a feature of this layout.
    pub fn rules(&self, layout: &Layout) -> Rules {
        let mut usual = Rules::ALL.without(Rules::from_iter(OFF_BY_DEFAULT));
        if !layout.tasks_cite_requirements {
            usual = usual.without(Rule::Uncovered);
        }
        usual.with(self.enabled).without(self.disabled)
    }
}

pub fn parse(mut args: Args) -> Result<Options> {
    args.at_most_one(&[ALL, FILES, LIST])?;
    args.needs(OPEN, ALL)?;
    let comma_hint = [ONLY, DISABLE, ENABLE].into_iter().find_map(|flag| args.comma_hint(flag));
    let files = if args.has(FILES) { args.paths("FILE")? } else { vec![] };
    let feature = args.operand()?;
    args.finish().map_err(|e| e.hints(&comma_hint))?;
    if let Some(feature) = feature.as_ref().filter(|_| args.has(ALL)) {
        return Err(Error::bad(format!("{ALL} does not go with the feature '{feature}'"))
            .hints(&comma_hint));
    }
    let rules =
        |flag| args.list(flag)?.iter().map(|name| Rule::named(name)).collect::<Result<Rules>>();
    let (enabled, disabled) = (rules(ENABLE)?, rules(DISABLE)?);
    if let Some(rule) = Rule::ALL.into_iter().find(|&rule| enabled.has(rule) && disabled.has(rule))
    {
        return Err(Error::bad(format!("{} is both enabled and disabled", rule.name())));
    }
    if enabled.has(Rule::Stale) && !args.has(SINCE) {
        return Err(Error::bad(format!("the rule stale needs {SINCE}")));
    }
    let roles = args.list(ONLY)?.iter().map(|name| role(name)).collect::<Result<Vec<_>>>()?;
    Ok(Options {
        feature,
        dash: args.dash(),
        all: args.has(ALL),
        open: args.has(OPEN),
        files,
        list: args.has(LIST),
        since: args.text(SINCE)?,
        markdown: args.has(MARKDOWN),
        roles: if roles.is_empty() { Role::ALL.into() } else { roles },
        enabled,
        disabled,
        comma_hint,
    })
}

/// The role that `name` gives, by itself or as a layout's name for the file: `plan`, `design.md`.
fn role(name: &str) -> Result<Role> {
    let file = format!("{}.md", name.trim_end_matches(".md"));
    let role = layout::LAYOUTS.iter().find_map(|layout| layout.role_of(&file));
    role.ok_or_else(|| {
        Error::bad(format!("{ONLY} does not know the document '{name}'"))
            .hint(text::choices("documents", Role::ALL.map(Role::name)))
    })
}
