//! `md-marker-merge`: update a marked block, keep all else.
//!
//! A merge reads upwards through these modules. `marker` reads one line, `outline` finds the block
//! in a `document`, `merge` builds the new bytes with the help of `keep`, `place` and `spacing`,
//! and `edit` does that for each file. Only `edit`, `query` and `source` touch the system.

mod args;
mod block;
mod diff;
mod document;
mod edit;
mod files;
mod flags;
mod format;
mod keep;
mod marker;
mod merge;
mod outline;
mod place;
mod query;
mod source;
mod spacing;

use std::path::PathBuf;

use base::{Error, Result};
use frame::{Args, Context, Reply};
use project::Root;

use args::Mode;
use edit::Edit;
use files::File;

/// Runs the tool on the arguments of this process.
pub fn main() -> std::process::ExitCode {
    args::TOOL.main(run)
}

fn run(args: Args, cx: &mut Context) -> Result<Reply> {
    let options = args::parse(args)?;
    if matches!(options.mode, Mode::Merge | Mode::Remove) && options.block.is_manual() {
        return Err(Error::bad(format!(
            "{} is a manual region, which only its user writes",
            options.block
        )));
    }
    let text = match options.mode {
        Mode::Merge => {
            Some(merge::prepare(source::new_text(&options, cx)?, options.fence.as_deref()))
        }
        _ => cx.read_record(options.dash).map(|()| None)?,
    };
    let root = Root::find(cx)?;
    let locate = |file: &PathBuf| {
        let typed = if options.at_root { root.dir.join(file) } else { file.clone() };
        Ok(File { absolute: frame::paths::absolute(&typed)?, typed })
    };
    let files = options.files.iter().map(locate).collect::<Result<Vec<_>>>()?;
    match options.mode {
        Mode::Get => query::get(&files[0].absolute, &options.block, cx),
        Mode::List => query::list(&files, &options.block, cx),
        Mode::Merge | Mode::Remove => {
            Edit { options: &options, text: text.as_deref() }.run(&root, &files, cx)
        }
    }
}
