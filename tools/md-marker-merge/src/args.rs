//! The command line.

use std::path::PathBuf;

use shared::{Args, Error, Flag, Result, Tool};

use crate::marker::Block;

pub const TOOL: Tool = Tool {
    name: "md-marker-merge",
    about: "update a marked block, keep all else",
    usage: &["[OPTIONS] FILE...", "--get|--list|--remove [OPTIONS] FILE..."],
    commands: &[],
    flags: &[
        Flag::value("block", "NAME", "The block to work on (default GENERATED)"),
        Flag::value("begin", "LINE", "Another start marker, for other kinds of file"),
        Flag::value("end", "LINE", "The end marker that goes with --begin"),
        Flag::switch("whole", "Replace the whole file but for its manual regions"),
        Flag::value("from", "PATH", "Read the new text from a file, not standard input"),
        Flag::value("key", "KEY", "Take the text from this key of a record (default MARKDOWN)"),
        Flag::switch("literal", "Take the input as text even if it is a JSON object"),
        Flag::value("fence", "LANG", "Wrap the text in a code fence"),
        Flag::switch("check", "Write nothing; exit 1 if a file would change"),
        Flag::switch("stdout", "Write nothing; print the merged file"),
        Flag::switch("get", "Give the block's text as MARKDOWN"),
        Flag::switch("list", "List the blocks"),
        Flag::switch("remove", "Delete the block, keeping its manual regions"),
        Flag::value("max-lines", "N", "Exit 1 if a file would be longer than N lines"),
        Flag::switch("at-root", "Take each FILE from the project root"),
        Flag::DIRECTORY,
        Flag::ROOT,
        Flag::ALLOW_OUTSIDE,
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
    args.at_most_one(&["block", "begin", "whole"])?;
    args.needs("begin", "end")?;
    args.needs("end", "begin")?;
    args.at_most_one(&["get", "list", "remove", "whole"])?;
    args.at_most_one(&["get", "list", "check", "stdout"])?;
    args.at_most_one(&["get", "list", "max-lines"])?;
    args.excludes("list", &["block", "begin"])?;
    args.excludes("literal", &["key"])?;
    args.prints_document("stdout")?;
    let modes = [("remove", Mode::Remove), ("get", Mode::Get), ("list", Mode::List)];
    let mode = modes.iter().find(|(flag, _)| args.has(flag));
    mode.map_or(Ok(()), |(flag, _)| args.excludes(flag, &["from", "key", "literal", "fence"]))?;
    let files = args.paths("FILE")?;
    if let Some(flag) = ["get", "stdout"].iter().find(|flag| args.has(flag) && files.len() > 1) {
        return Err(Error::bad(format!("--{flag} takes one FILE")));
    }
    if let Some(dir) = files.iter().find(|file| file.to_string_lossy().ends_with('/')) {
        return Err(Error::bad(format!("{} names a directory, not a file", dir.display())));
    }
    let fence = args.text("fence")?;
    if fence.as_ref().is_some_and(|language| language.contains(['`', '\n', '\r'])) {
        return Err(Error::bad("--fence takes the name of a language"));
    }
    let block = match args.text("begin")?.zip(args.text("end")?) {
        Some((begin, end)) => Block::custom(&begin, &end)?,
        None if args.has("whole") => Block::Whole,
        None => Block::named(args.text("block")?.as_deref().unwrap_or("GENERATED"))?,
    };
    Ok(Options {
        files,
        mode: mode.map_or(Mode::Merge, |(_, mode)| *mode),
        block,
        from: args.path("from")?,
        key: args.text("key")?,
        literal: args.has("literal"),
        fence,
        check: args.has("check"),
        stdout: args.has("stdout"),
        max_lines: args.number("max-lines", 0..=u32::MAX)?,
        at_root: args.has("at-root"),
        dash: args.dash(),
    })
}
