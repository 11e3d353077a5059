//! `md-marker-merge`: update a marked block, keep all else.

mod args;
mod marker;
mod merge;
mod outline;
mod query;
mod source;

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use shared::project::{self, Origin, Root};
use shared::{Args, Context, Error, Reply, Result, input, key, record};

use args::{Mode, Options};
use merge::Action;
use outline::Document;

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
    let typed = options
        .files
        .iter()
        .map(|file| if options.at_root { root.dir.join(file) } else { file.clone() });
    let files =
        typed.map(|file| Ok((project::absolute(&file)?, file))).collect::<Result<Vec<_>>>()?;
    match options.mode {
        Mode::Get => query::get(&files[0].0, &options.block, cx),
        Mode::List => query::list(files.iter().map(|(file, _)| file), &options.block, cx),
        Mode::Merge | Mode::Remove => edit(&options, &root, &files, text.as_deref(), cx),
    }
}

/// Edits `files`, each given as it is printed and as it was typed.
fn edit(
    options: &Options,
    root: &Root,
    files: &[(PathBuf, PathBuf)],
    text: Option<&[u8]>,
    cx: &mut Context,
) -> Result<Reply> {
    let (boundary, writes) = (root.boundary(), !options.check && !options.stdout);
    let mut locked = vec![];
    if writes {
        let targets = files.iter().map(|(_, typed)| boundary.target(typed, Origin::Typed));
        locked = cx.changes.lock(targets.collect::<Result<_>>()?)?;
    }
    let mut done: Vec<(Action, usize)> = vec![];
    let mut first_at = HashMap::new();
    for (i, (file, _)) in files.iter().enumerate() {
        let same = locked.get(i).map_or(i, |target| *first_at.entry(target.place()).or_insert(i));
        if same < i {
            done.push(done[same]);
            continue;
        }
        let (action, bytes) = rewrite(options, file, text)?;
        let lines = line_count(&bytes);
        if let Some(most) = options.max_lines.filter(|&most| lines > most as usize) {
            return Err(Error::no(format!(
                "{} would have {lines} lines, more than --max-lines {most}",
                file.display()
            )));
        }
        if options.stdout {
            return Ok(Reply::document(bytes));
        }
        if let Some(target) = locked.get(i).filter(|_| action != Action::Unchanged) {
            cx.changes.replace(target, bytes);
        }
        done.push((action, lines));
    }
    let changed = done.iter().any(|(action, _)| *action != Action::Unchanged);
    let rows = files.iter().zip(done).map(|((file, _), (action, lines))| {
        Ok(record! { key::FILE => record::path(file)?, key::ACTION => action.name(), "LINE_COUNT" => lines })
    });
    let rows = rows.collect::<Result<Vec<_>>>()?;
    Ok(Reply::new(record! { key::CHANGED => changed, key::FILES => rows })
        .check(!(options.check && changed), || {
            "a file would change; run it again without --check".into()
        }))
}

/// What becomes of one file: `text` merged in or, without text, the block removed.
fn rewrite(options: &Options, file: &Path, text: Option<&[u8]>) -> Result<(Action, Vec<u8>)> {
    let old = input::try_read_text(file)?;
    let document = Document::of(old.as_deref().unwrap_or_default(), file, &options.block);
    let result = match text {
        Some(text) => merge::merge(document, &options.block, text),
        None => merge::remove(document, &options.block),
    };
    let (action, bytes) = result.map_err(|e| e.at(file.display()))?;
    Ok((if old.is_none() && text.is_some() { Action::Created } else { action }, bytes))
}

fn line_count(bytes: &[u8]) -> usize {
    // Summing in bytes, 255 at a time, is what lets the compiler use vector instructions.
    let endings =
        |chunk: &[u8]| usize::from(chunk.iter().map(|&b| u8::from(b == b'\n')).sum::<u8>());
    let unended = input::without_bom(bytes).last().is_some_and(|&b| b != b'\n');
    bytes.chunks(255).map(endings).sum::<usize>() + usize::from(unended)
}
