//! The command line.

use base::{Error, Result};
use frame::{Args, Flag, Tool, key};
use project::Template;

const CREATE: Flag = Flag::switch("create", "Write the feature's document, unless it has content");

pub const TOOL: Tool = Tool {
    name: "spec-template",
    about: "resolve a template, start a document from it",
    usage: &["[OPTIONS] NAME [FEATURE]"],
    commands: &[],
    flags: &[
        CREATE,
        project::flag::DIR,
        project::flag::LAYOUT,
        Flag::DIRECTORY,
        project::flag::ROOT,
        project::flag::ALLOW_OUTSIDE,
    ],
    examples: &[
        "spec-template plan -r TEMPLATE_FILE",
        "spec-docs --require spec && spec-template plan --create",
    ],
    man: include_str!("../spec-template.1"),
};

pub struct Options {
    /// As it was typed, less any `.md`.
    pub name: String,
    pub feature: Option<String>,
    pub create: bool,
    pub dash: bool,
}

pub fn parse(mut args: Args) -> Result<Options> {
    let (typed, feature) = (args.required(key::NAME)?, args.operand()?);
    args.finish()?;
    let name = typed.strip_suffix(".md").unwrap_or(&typed).to_owned();
    if !Template::is_name(&name) || name.starts_with('-') {
        return Err(
            Error::bad(format!("'{typed}' cannot name a template")).hint("use a-z, 0-9 and -")
        );
    }
    Ok(Options { name, feature, create: args.has(CREATE), dash: args.dash() })
}
