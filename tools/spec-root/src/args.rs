//! The command line.

use base::{Error, Result};
use frame::{Args, Flag, Tool};

const MARKER: Flag =
    Flag::value("marker", "NAME", "Look for NAME instead of the usual markers (repeatable)");
const REQUIRE_MARKER: Flag = Flag::switch("require-marker", "Exit 1 if no marker is found");

pub const TOOL: Tool = Tool {
    name: "spec-root",
    about: "find the project root",
    usage: &["[OPTIONS]"],
    commands: &[],
    flags: &[
        MARKER,
        REQUIRE_MARKER,
        project::flag::DIR,
        project::flag::LAYOUT,
        Flag::DIRECTORY,
        project::flag::ROOT,
    ],
    examples: &[
        "spec-root",
        "spec-root -r SPECS_DIR",
        "spec-root --marker Cargo.toml -r REPO_ROOT",
    ],
    man: include_str!("../spec-root.1"),
};

pub struct Options {
    pub markers: Vec<String>,
    pub require_marker: bool,
    pub dash: bool,
}

pub fn parse(args: Args) -> Result<Options> {
    args.finish()?;
    let markers = args.texts(MARKER)?;
    if let Some(marker) =
        markers.iter().find(|m| matches!(m.as_str(), "" | "." | "..") || m.starts_with('/'))
    {
        return Err(Error::bad(format!(
            "--marker takes the name of a file or directory, not '{marker}'"
        )));
    }
    Ok(Options { markers, require_marker: args.has(REQUIRE_MARKER), dash: args.dash() })
}
