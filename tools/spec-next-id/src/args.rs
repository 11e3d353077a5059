//! The command line.

use std::path::PathBuf;

use base::{Error, Result, text};
use frame::{Args, Flag, Tool, input};
use project::MAX_NUMBER;
use project::layout::spec_kit::NO_PERSIST_VARIABLE;

const CREATE: Flag = Flag::switch("create", "Reserve the number: make the directory or the files");
const DRY_RUN: Flag = Flag::switch("dry-run", "Show what --create would, and write nothing");
const NO_SELECT: Flag = Flag::switch("no-select", "Do not make the new feature the current one");
const GIT: Flag = Flag::switch("git", "Also count every worktree and branch");
const NO_GIT: Flag = Flag::switch("no-git", "Count only this directory, whatever the settings say");
const NUMBER: Flag = Flag::value("number", "N", "Use this number; exit 1 if it is taken");
const TIMESTAMP: Flag = Flag::switch("timestamp", "Use the time in UTC in place of a number");
const NO_TIMESTAMP: Flag = Flag::switch("no-timestamp", "Use a number, whatever the settings say");
const PREFIX: Flag =
    Flag::value("prefix", "TEXT", "Use TEXT, such as a ticket, in place of a number");
const WIDTH: Flag = Flag::value("width", "N", "Pad the number to N digits");
const SEPARATOR: Flag = Flag::value("separator", "-|_", "Put this before the slug");
const EXT: Flag = Flag::value("ext", "EXTS", "Number files with these extensions, not directories");
const FROM: Flag = Flag::value("from", "PATH", "Fill the new files with this text");
const FILL: Flag = Flag::switch("fill", "Replace {{number}}, {{title}} and {{date}} in that text");
const IN_FEATURE: Flag =
    Flag::value("in-feature", "DIR", "Number files in DIR inside the piped or current feature");
const RENUMBER: Flag =
    Flag::value("renumber", "FEATURE", "Give this feature, or these files, the next number");
const DUPLICATES: Flag =
    Flag::switch("duplicates", "List the numbers that several names use; exit 1 if any");

pub const TOOL: Tool = Tool {
    name: "spec-next-id",
    about: "give out the next number, and reserve it",
    usage: &["[OPTIONS] [SLUG]", "--duplicates [OPTIONS]", "--renumber FEATURE [OPTIONS]"],
    commands: &[],
    flags: &[
        CREATE,
        DRY_RUN,
        NO_SELECT,
        GIT,
        NO_GIT,
        NUMBER,
        TIMESTAMP,
        NO_TIMESTAMP,
        PREFIX,
        WIDTH,
        SEPARATOR,
        EXT,
        FROM,
        FILL,
        IN_FEATURE,
        RENUMBER,
        DUPLICATES,
        project::flag::DIR,
        project::flag::LAYOUT,
        Flag::DIRECTORY,
        project::flag::ROOT,
        project::flag::ALLOW_OUTSIDE,
    ],
    examples: &[
        "spec-next-id -r FEATURE_NUM",
        "spec-slug Export monthly reports | spec-next-id --create --git",
        "spec-next-id use-postgres --create --dir docs/adr --ext md",
        "spec-next-id --duplicates",
    ],
    man: include_str!("../spec-next-id.1"),
};

#[derive(Clone, Copy, PartialEq)]
pub enum Mode {
    Show,
    /// `--create`, or its `--dry-run`.
    Create,
    Renumber,
    Duplicates,
}

pub struct Options {
    pub mode: Mode,
    pub writes: bool,
    pub slug: Option<String>,
    pub renumber: Option<String>,
    pub in_feature: Option<PathBuf>,
    pub fill: bool,
    pub dash: bool,
    pub select: bool,
    pub git: Option<bool>,
    pub number: Option<u32>,
    pub timestamp: Option<bool>,
    pub prefix: Option<String>,
    pub width: Option<u32>,
    pub separator: Option<&'static str>,
    pub extensions: Vec<String>,
    pub from: Option<PathBuf>,
}

pub fn parse(mut args: Args) -> Result<Options> {
    args.at_most_one(&[NUMBER, TIMESTAMP, PREFIX])?;
    args.excludes(DUPLICATES, &[CREATE, DRY_RUN, NUMBER, TIMESTAMP, PREFIX, FROM])?;
    args.needs(FROM, EXT)?;
    args.needs(FILL, FROM)?;
    args.needs(IN_FEATURE, EXT)?;
    args.excludes(RENUMBER, &[CREATE, DUPLICATES, FROM])?;
    let mode = if args.has(DUPLICATES) {
        Mode::Duplicates
    } else if args.has(RENUMBER) {
        Mode::Renumber
    } else if args.has(CREATE) || args.has(DRY_RUN) {
        Mode::Create
    } else {
        Mode::Show
    };
    let in_feature = args.path(IN_FEATURE)?;
    if let Some(dir) = in_feature.as_ref().filter(|dir| !frame::paths::stays_inside(dir)) {
        return Err(Error::bad(format!(
            "--in-feature takes a path inside the feature, not '{}'",
            dir.display()
        )));
    }
    let slug = if matches!(mode, Mode::Show | Mode::Create) { args.operand()? } else { None };
    if let Some(extra) = args.operand()? {
        return Err(match mode {
            Mode::Duplicates => Error::bad(format!("--duplicates takes no operand, not '{extra}'"))
                .hint("name a directory with --dir"),
            Mode::Renumber => Error::bad(format!("--renumber takes one name, not also '{extra}'")),
            Mode::Show | Mode::Create => {
                Error::bad("expected one slug").hint("make it with: spec-slug WORDS | spec-next-id")
            }
        });
    }
    let prefix = args.text(PREFIX)?;
    prefix.iter().try_for_each(|prefix| check_part("--prefix", prefix))?;
    let mut extensions: Vec<String> = vec![];
    for extension in args.list(EXT)? {
        let extension = extension.strip_prefix('.').unwrap_or(&extension);
        check_part("--ext", extension)?;
        if !extensions.iter().any(|seen| seen == extension) {
            extensions.push(extension.to_owned());
        }
    }
    let no_persist = input::env(NO_PERSIST_VARIABLE).is_some_and(|v| v == "1" || v == "true");
    Ok(Options {
        mode,
        writes: matches!(mode, Mode::Create | Mode::Renumber) && !args.has(DRY_RUN),
        renumber: args.text(RENUMBER)?,
        in_feature,
        fill: args.has(FILL),
        slug,
        dash: args.dash(),
        select: !args.has(NO_SELECT) && !no_persist,
        git: args.toggle(GIT, NO_GIT),
        number: args.number(NUMBER, 0..=MAX_NUMBER)?,
        timestamp: args.toggle(TIMESTAMP, NO_TIMESTAMP),
        prefix,
        width: args.number(WIDTH, 1..=7)?,
        separator: args.choice(SEPARATOR)?,
        extensions,
        from: args.path(FROM)?,
    })
}

/// Refuses text that cannot be part of one plain file name.
pub fn check_part(what: &str, part: &str) -> Result<()> {
    let why = match part {
        "" => "is empty",
        _ if part.starts_with('.') => "starts with a dot",
        _ if part.contains(['/', '\\']) => "holds a slash",
        _ if part.contains(|c: char| c.is_whitespace() || c.is_control()) => "holds white space",
        _ => return Ok(()),
    };
    Err(Error::bad(format!("{what} '{}' {why}", text::clip(part, 60))))
}
