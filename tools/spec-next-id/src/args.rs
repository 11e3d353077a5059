//! The command line.

use std::path::PathBuf;

use shared::project::MAX_NUMBER;
use shared::{Args, Error, Flag, Result, Tool, input, text};

pub const TOOL: Tool = Tool {
    name: "spec-next-id",
    about: "give out the next number, and claim it",
    usage: &["[OPTIONS] [SLUG]", "--duplicates [OPTIONS]"],
    commands: &[],
    flags: &[
        Flag::switch("create", "Claim the number: make the directory or the files"),
        Flag::switch("dry-run", "Show what --create would, and write nothing"),
        Flag::switch("no-select", "Do not make the new feature the current one"),
        Flag::switch("git", "Also count every worktree and branch"),
        Flag::switch("no-git", "Count only this directory, whatever the settings say"),
        Flag::value("number", "N", "Use this number; exit 1 if it is taken"),
        Flag::switch("timestamp", "Use the time in UTC in place of a number"),
        Flag::switch("no-timestamp", "Use a number, whatever the settings say"),
        Flag::value("prefix", "TEXT", "Use TEXT, such as a ticket, in place of a number"),
        Flag::value("width", "N", "Pad the number to N digits"),
        Flag::value("separator", "-|_", "Put this before the slug (default -)"),
        Flag::value("ext", "EXTS", "Number files with these extensions, not directories"),
        Flag::value("from", "PATH", "Fill the new files with this text"),
        Flag::switch("duplicates", "List the numbers that several names use; exit 1 if any"),
        Flag::DIR,
        Flag::DIRECTORY,
        Flag::ROOT,
        Flag::ALLOW_OUTSIDE,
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
    DryRun,
    Create,
    Duplicates,
}

pub struct Options {
    pub mode: Mode,
    pub slug: Option<String>,
    pub dash: bool,
    pub select: bool,
    pub git: Option<bool>,
    pub number: Option<u32>,
    pub timestamp: Option<bool>,
    pub prefix: Option<String>,
    pub width: Option<u32>,
    pub separator: &'static str,
    pub extensions: Vec<String>,
    pub from: Option<PathBuf>,
}

pub fn parse(mut args: Args) -> Result<Options> {
    args.at_most_one(&["number", "timestamp", "prefix"])?;
    args.excludes("duplicates", &["create", "dry-run", "number", "timestamp", "prefix", "from"])?;
    args.needs("from", "ext")?;
    let modes =
        [("duplicates", Mode::Duplicates), ("dry-run", Mode::DryRun), ("create", Mode::Create)];
    let mode = modes.iter().find(|(flag, _)| args.has(flag)).map_or(Mode::Show, |(_, mode)| *mode);
    let slug = if mode == Mode::Duplicates { None } else { args.operand()? };
    if args.operand()?.is_some() {
        return Err(
            Error::bad("expected one slug").hint("make it with: spec-slug WORDS | spec-next-id")
        );
    }
    let prefix = args.text("prefix")?;
    prefix.iter().try_for_each(|prefix| check_part("--prefix", prefix))?;
    let mut extensions: Vec<String> = vec![];
    for extension in args.list("ext")? {
        let extension = extension.strip_prefix('.').unwrap_or(&extension);
        check_part("--ext", extension)?;
        if !extensions.iter().any(|seen| seen == extension) {
            extensions.push(extension.to_owned());
        }
    }
    let no_persist =
        input::env("SPECIFY_FEATURE_NO_PERSIST").is_some_and(|v| v == "1" || v == "true");
    Ok(Options {
        mode,
        slug,
        dash: args.dash(),
        select: !args.has("no-select") && !no_persist,
        git: args.toggle("git"),
        number: args.number("number", 0..=MAX_NUMBER)?,
        timestamp: args.toggle("timestamp"),
        prefix,
        width: args.number("width", 1..=7)?,
        separator: args.choice("separator")?.unwrap_or("-"),
        extensions,
        from: args.path("from")?,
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
