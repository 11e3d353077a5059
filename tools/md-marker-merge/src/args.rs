//! The command line.

use std::path::PathBuf;

use base::{Error, Result};
use frame::{Args, Flag, Tool};

use crate::block::Block;
use crate::flags::*;

pub const TOOL: Tool = Tool {
    name: "md-marker-merge",
    about: "update a marked block, keep all else",
    usage: &["[OPTIONS] FILE...", "--get|--list|--remove [OPTIONS] FILE..."],
    commands: &[],
    flags: &[
        BLOCK,
        AFTER,
        BEGIN,
        END,
        WHOLE,
        FROM,
        KEY,
        LITERAL,
        FENCE,
        CHECK,
        STDOUT,
        GET,
        LIST,
        REMOVE,
        MAX_LINES,
        AT_ROOT,
        Flag::DIRECTORY,
        project::flag::ROOT,
        project::flag::ALLOW_OUTSIDE,
    ],
    examples: &[
        "spec-stack | md-marker-merge --at-root CLAUDE.md AGENTS.md --block STACK",
        "spec-slug --help | md-marker-merge README.md --block USAGE --fence text",
        "md-marker-merge CLAUDE.md --block STACK --get -r MARKDOWN",
        "md-marker-merge CLAUDE.md --list --text",
    ],
    man: include_str!("../md-marker-merge.1"),
};

#[derive(Clone, Copy, PartialEq)]
pub enum Mode {
    Merge,
    Remove,
    Get,
    List,
}

pub struct Options {
    pub files: Vec<PathBuf>,
    pub mode: Mode,
    pub block: Block,
    pub after: Option<String>,
    pub from: Option<PathBuf>,
    pub key: Option<String>,
    pub literal: bool,
    pub fence: Option<String>,
    pub check: bool,
    pub stdout: bool,
    pub max_lines: Option<u32>,
    pub at_root: bool,
    pub dash: bool,
}

pub fn parse(mut args: Args) -> Result<Options> {
    args.at_most_one(&[BLOCK, BEGIN, WHOLE])?;
    args.needs(BEGIN, END)?;
    args.needs(END, BEGIN)?;
    args.at_most_one(&[GET, LIST, REMOVE, WHOLE])?;
    args.at_most_one(&[GET, LIST, CHECK, STDOUT])?;
    args.at_most_one(&[GET, LIST, MAX_LINES])?;
    args.excludes(LIST, &[BLOCK, BEGIN])?;
    args.excludes(WHOLE, &[AFTER])?;
    args.excludes(LITERAL, &[KEY])?;
    args.prints_document(STDOUT)?;
    let modes = [(REMOVE, Mode::Remove), (GET, Mode::Get), (LIST, Mode::List)];
    let mode = modes.iter().find(|(flag, _)| args.has(*flag));
    mode.map_or(Ok(()), |(flag, _)| args.excludes(*flag, &[AFTER, FROM, KEY, LITERAL, FENCE]))?;
    let files = args.paths("FILE")?;
    if let Some(flag) = [GET, STDOUT].into_iter().find(|flag| args.has(*flag) && files.len() > 1) {
        return Err(Error::bad(format!("{flag} takes one FILE")));
    }
    if let Some(dir) = files.iter().find(|file| file.to_string_lossy().ends_with('/')) {
        return Err(Error::bad(format!("{} names a directory, not a file", dir.display())));
    }
    let fence = args.text(FENCE)?;
    if fence.as_ref().is_some_and(|language| language.contains(['`', '\n', '\r'])) {
        return Err(Error::bad(format!("{FENCE} takes the name of a language")));
    }
    let block = match args.text(BEGIN)?.zip(args.text(END)?) {
        Some((begin, end)) => Block::custom(&begin, &end)?,
        None if args.has(WHOLE) => Block::Whole,
        None => Block::named(args.text(BLOCK)?.as_deref().unwrap_or("GENERATED"))?,
    };
    Ok(Options {
        files,
        mode: mode.map_or(Mode::Merge, |(_, mode)| *mode),
        block,
        after: args.text(AFTER)?,
        from: args.path(FROM)?,
        key: args.text(KEY)?,
        literal: args.has(LITERAL),
        fence,
        check: args.has(CHECK),
        stdout: args.has(STDOUT),
        max_lines: args.number(MAX_LINES, 0..=u32::MAX)?,
        at_root: args.has(AT_ROOT),
        dash: args.dash(),
    })
}
