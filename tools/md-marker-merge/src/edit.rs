//! Merging into files, or removing from them: writing the results, or only showing them.

use std::collections::HashMap;
use std::path::PathBuf;

use shared::project::{Origin, Root};
use shared::{Context, Error, Reply, Result, Rows, input, key, record, text};

use crate::args::Options;
use crate::diff;
use crate::document::Document;
use crate::format::Format;
use crate::merge::{self, Action, Request, Rewrite};

/// The most that one call writes or shows. All of it is held in memory until all is known to be good.
const MAX_TOTAL_BYTES: usize = 256 << 20;

pub struct File {
    pub typed: PathBuf,
    /// As it is printed.
    pub absolute: PathBuf,
}

/// What a row of the reply says about a file.
#[derive(Clone, Copy)]
struct Outcome {
    action: Action,
    line_count: usize,
}

struct Edited {
    outcome: Outcome,
    old: Vec<u8>,
    new: Vec<u8>,
}

/// Merges `text` into each of `files` or, without a text, removes the block from each.
pub fn edit(
    options: &Options,
    root: &Root,
    files: &[File],
    text: Option<&[u8]>,
    cx: &mut Context,
) -> Result<Reply> {
    if options.stdout {
        Ok(Reply::document(edited(options, &files[0], text, cx)?.new))
    } else if options.check {
        check(options, files, text, cx)
    } else {
        write(options, root, files, text, cx)
    }
}

fn write(
    options: &Options,
    root: &Root,
    files: &[File],
    text: Option<&[u8]>,
    cx: &mut Context,
) -> Result<Reply> {
    // Locking a file makes its directory, which a removal has no reason to do.
    let may_change = |&index: &usize| text.is_some() || files[index].absolute.exists();
    let indices: Vec<_> = (0..files.len()).filter(may_change).collect();
    let boundary = root.boundary();
    let targets = indices.iter().map(|&index| boundary.target(&files[index].typed, Origin::Typed));
    let locked = cx.changes.lock(targets.collect::<Result<_>>()?)?;

    let mut outcomes = vec![Outcome { action: Action::Unchanged, line_count: 0 }; files.len()];
    let (mut first_name, mut total) = (HashMap::new(), 0);
    for (index, target) in indices.into_iter().zip(&locked) {
        let first = *first_name.entry(target.place()).or_insert(index);
        if first < index {
            outcomes[index] = outcomes[first];
            continue;
        }
        let Edited { outcome, mut new, .. } = edited(options, &files[index], text, cx)?;
        if outcome.action != Action::Unchanged {
            new.shrink_to_fit();
            total += new.len();
            check_total(total)?;
            cx.changes.replace(target, new);
        }
        outcomes[index] = outcome;
    }
    report(files, &outcomes)
}

fn check(
    options: &Options,
    files: &[File],
    text: Option<&[u8]>,
    cx: &mut Context,
) -> Result<Reply> {
    let (mut outcomes, mut stale, mut diffs) = (vec![], vec![], String::new());
    for file in files {
        let Edited { outcome, old, new } = edited(options, file, text, cx)?;
        outcomes.push(outcome);
        if outcome.action != Action::Unchanged {
            stale.push(file.typed.display());
            if cx.wants_text() {
                diffs += &diff::unified(&file.typed.to_string_lossy(), &old, &new);
                check_total(diffs.len())?;
            }
        }
    }
    Ok(report(files, &outcomes)?.with_text(cx, || diffs).check(stale.is_empty(), || {
        let others = match stale.len() - 1 {
            0 => String::new(),
            more => format!(" and {}", text::count(more, "other file")),
        };
        format!("{}{others} would change; run this again without --check", stale[0])
    }))
}

fn check_total(bytes: usize) -> Result<()> {
    if bytes <= MAX_TOTAL_BYTES {
        return Ok(());
    }
    let limit = MAX_TOTAL_BYTES >> 20;
    Err(Error::bad(format!("the results are larger than the limit of {limit} MiB for one call"))
        .hint("name fewer files"))
}

fn report(files: &[File], outcomes: &[Outcome]) -> Result<Reply> {
    let mut rows = Rows::default();
    for (file, Outcome { action, line_count }) in files.iter().zip(outcomes) {
        rows.push(&record! {
            key::FILE => record::path(&file.absolute)?,
            key::ACTION => action.name(),
            "LINE_COUNT" => *line_count,
        });
    }
    let changed = outcomes.iter().any(|outcome| outcome.action != Action::Unchanged);
    let keys = record! { key::CHANGED => changed, key::FILES => record::Value::Null };
    Ok(Reply::new(keys).with_rows(key::FILES, rows))
}

/// What becomes of one file.
fn edited(options: &Options, file: &File, text: Option<&[u8]>, cx: &mut Context) -> Result<Edited> {
    let (path, block) = (&file.absolute, &options.block);
    let old = input::try_read_text(path)?;
    let is_created = old.is_none() && text.is_some();
    let old = old.unwrap_or_default();
    // An empty file is a script if the text is one.
    let format = Format::of(path, text.filter(|_| old.is_empty()).unwrap_or(&old));
    let document = Document::new(&old, format, block);
    let rewrite = match text {
        Some(text) => {
            merge::merge(document, &Request { block, text, after: options.after.as_deref() })
        }
        None => merge::remove(document, block),
    };
    let Rewrite { action, bytes: new, warnings } = rewrite.map_err(|e| e.at(path.display()))?;
    cx.warn_of(&warnings, path);
    let line_count = line_count(&new);
    if let Some(most) = options.max_lines.filter(|&most| line_count > most as usize) {
        return Err(Error::no(format!(
            "{} would have {line_count} lines, more than --max-lines {most}",
            path.display()
        )));
    }
    let action = if is_created { Action::Created } else { action };
    Ok(Edited { outcome: Outcome { action, line_count }, old, new })
}

fn line_count(bytes: &[u8]) -> usize {
    // Summing in bytes, 255 at a time, is what lets the compiler use vector instructions.
    let endings =
        |chunk: &[u8]| usize::from(chunk.iter().map(|&b| u8::from(b == b'\n')).sum::<u8>());
    let unended = input::without_bom(bytes).last().is_some_and(|&b| b != b'\n');
    bytes.chunks(255).map(endings).sum::<usize>() + usize::from(unended)
}
