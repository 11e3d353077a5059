//! The command line.

use std::path::PathBuf;

use shared::{Args, Error, Flag, Result, Tool};

use crate::slug::Style;

pub const TOOL: Tool = Tool {
    name: "spec-slug",
    about: "turn a description into a short name",
    usage: &["[OPTIONS] [WORDS...]"],
    commands: &[],
    flags: &[
        Flag::value("from", "PATH", "Read the description from a file"),
        Flag::value("words", "N", "Keep the first N words; 0 keeps all (default 3)"),
        Flag::value("max-bytes", "N", "Keep the slug within N bytes (default 64)"),
        Flag::value("separator", "-|_", "Join the words with this (default -)"),
        Flag::switch("drop-stop-words", "Leave out English words such as add, the and for"),
    ],
    examples: &[
        "spec-slug Real-time chat system with history",
        "spec-slug --drop-stop-words -r SLUG Add support for file uploads",
        "spec-slug Export monthly reports | spec-next-id --create",
    ],
    man: include_str!("../spec-slug.1"),
};

pub struct Options {
    pub words: Option<String>,
    pub from: Option<PathBuf>,
    pub dash: bool,
    pub style: Style,
}

pub fn parse(mut args: Args) -> Result<Options> {
    let (words, from) = (args.sentence()?, args.path("from")?);
    if words.is_some() && from.is_some() {
        return Err(Error::bad("--from does not go with words"));
    }
    let style = Style {
        words: args.number("words", 0..=u32::MAX)?.unwrap_or(3) as usize,
        max_bytes: args.number("max-bytes", 1..=u32::MAX)?.unwrap_or(64) as usize,
        separator: args.choice("separator")?.unwrap_or("-"),
        drop_stop_words: args.has("drop-stop-words"),
    };
    Ok(Options { words, from, dash: args.dash(), style })
}
