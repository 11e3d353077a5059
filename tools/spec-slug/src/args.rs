//! The command line.

use std::path::PathBuf;

use base::{Error, Result};
use frame::{Args, Flag, Tool};

use crate::slug::Style;

const FROM: Flag = Flag::value("from", "PATH", "Read the description from a file");
const WORDS: Flag = Flag::value("words", "N", "Keep the first N words; 0 keeps all (default 3)");
const MAX_BYTES: Flag = Flag::value("max-bytes", "N", "Keep the slug within N bytes (default 64)");
const SEPARATOR: Flag = Flag::value("separator", "-|_", "Join the words with this (default -)");
const DROP_STOP_WORDS: Flag =
    Flag::switch("drop-stop-words", "Leave out English words such as add, the and for");

pub const TOOL: Tool = Tool {
    name: "spec-slug",
    about: "turn a description into a short name",
    usage: &["[OPTIONS] [WORDS...]"],
    commands: &[],
    flags: &[FROM, WORDS, MAX_BYTES, SEPARATOR, DROP_STOP_WORDS],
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
    let (words, from) = (args.sentence()?, args.path(FROM)?);
    if words.is_some() && from.is_some() {
        return Err(Error::bad("--from does not go with words"));
    }
    let style = Style {
        words: args.number(WORDS, 0..=u32::MAX)?.unwrap_or(3) as usize,
        max_bytes: args.number(MAX_BYTES, 1..=u32::MAX)?.unwrap_or(64) as usize,
        separator: args.choice(SEPARATOR)?.unwrap_or("-"),
        drop_stop_words: args.has(DROP_STOP_WORDS),
    };
    Ok(Options { words, from, dash: args.dash(), style })
}
