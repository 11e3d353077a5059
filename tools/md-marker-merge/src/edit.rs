//! Merging into files, or removing from them: writing the results, or only showing them.

use std::collections::HashMap;

use base::{Error, Result, encoding, record, text};
use frame::{Context, Origin, Reply, Rows, input, key};
use project::Root;

use crate::args::Options;
use crate::diff;
use crate::document::Document;
use crate::files::{File, or_skip};
use crate::flags::{CHECK, MAX_LINES};
use crate::format::Format;
use crate::merge::{self, Action, Request, Rewrite};

/// The most that one call writes or shows. All of it is held in memory until all is known to be good.
const MAX_TOTAL_BYTES: usize = 256 << 20;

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

/// What is to be done to each file.
pub struct Edit<'a> {
    pub options: &'a Options,
    /// The text to merge. Without one, the block is removed.
    pub text: Option<&'a [u8]>,
}

impl Edit<'_> {
    pub fn run(&self, root: &Root, files: &[File], cx: &mut Context) -> Result<Reply> {
        if self.options.stdout {
            Ok(Reply::document(self.edited_within_max_lines(&files[0], cx)?.new))
        } else if self.options.check {
            self.check(files, cx)
        } else {
            self.write(root, files, cx)
        }
    }

    fn write(&self, root: &Root, files: &[File], cx: &mut Context) -> Result<Reply> {
        // Locking a file makes its directory, which a removal has no reason to do.
        let mut indices = vec![];
        for (index, file) in files.iter().enumerate() {
            if self.text.is_some() || input::exists(&file.absolute)? {
                indices.push(index);
            }
        }
        let boundary = root.boundary();
        let targets =
            indices.iter().map(|&index| boundary.target(&files[index].typed, Origin::Typed));
        let locked = cx.changes.lock(targets.collect::<Result<_>>()?)?;

        let mut outcomes = vec![Outcome { action: Action::Unchanged, line_count: 0 }; files.len()];
        let (mut first_name, mut total) = (HashMap::new(), 0);
        for (index, target) in indices.into_iter().zip(&locked) {
            let first = *first_name.entry(target.place()).or_insert(index);
            if first < index {
                outcomes[index] = outcomes[first];
                continue;
            }
            let Edited { outcome, mut new, .. } =
                self.edited_within_max_lines(&files[index], cx)?;
            if outcome.action != Action::Unchanged {
                new.shrink_to_fit();
                total += new.len();
                check_total(total)?;
                cx.changes.replace(target, new);
            }
            outcomes[index] = outcome;
        }
        report(files.iter().zip(outcomes))
    }

    fn check(&self, files: &[File], cx: &mut Context) -> Result<Reply> {
        let (mut outcomes, mut diffs) = (vec![], String::new());
        let (mut stale, mut failures) = (vec![], vec![]);
        for file in files {
            let edited = match self.edited(file, cx) {
                Err(error) if error.is_no() => {
                    failures.push(error.to_string());
                    continue;
                }
                edited => edited,
            };
            let Some(Edited { outcome, old, new }) = or_skip(edited, files, cx)? else { continue };
            outcomes.push((file, outcome));
            if let Some(why) = self.too_long(file, outcome) {
                failures.push(why);
            } else if outcome.action != Action::Unchanged {
                stale.push(file.typed.display());
                if cx.wants_text() {
                    diffs += &diff::unified(&file.typed.to_string_lossy(), &old, &new);
                    check_total(diffs.len())?;
                }
            }
        }
        if failures.len() == files.len() {
            return Err(Error::no(failures.join("; ")));
        }
        if let [first, others @ ..] = &stale[..] {
            let others = match others.len() {
                0 => String::new(),
                more => format!(" and {}", text::count(more, "other file")),
            };
            failures.push(format!("{first}{others} would change; run this again without {CHECK}"));
        }
        let reply = report(outcomes)?.with_text(cx, || diffs);
        Ok(reply.check(failures.is_empty(), || failures.join("; ")))
    }

    /// What becomes of one file.
    fn edited(&self, file: &File, cx: &mut Context) -> Result<Edited> {
        let (path, Options { block, after, .. }) = (&file.absolute, self.options);
        let old = input::try_read_text(path)?;
        let is_created = old.is_none() && self.text.is_some();
        let old = old.unwrap_or_default();
        // An empty file is a script if the text is one.
        let format = Format::of(path, self.text.filter(|_| old.is_empty()).unwrap_or(&old));
        let document = Document::new(&old, format, block);
        let rewrite = match self.text {
            Some(text) => merge::merge(document, &Request { block, text, after: after.as_deref() }),
            None => merge::remove(document, block),
        };
        let Rewrite { action, bytes: new, warnings } = rewrite.map_err(|e| e.at(path.display()))?;
        cx.warn_of(&warnings, path);
        let action = if is_created { Action::Created } else { action };
        Ok(Edited { outcome: Outcome { action, line_count: line_count(&new) }, old, new })
    }

    fn edited_within_max_lines(&self, file: &File, cx: &mut Context) -> Result<Edited> {
        let edited = self.edited(file, cx)?;
        self.too_long(file, edited.outcome).map_or(Ok(edited), |why| Err(Error::no(why)))
    }

    /// Why `--max-lines` refuses this outcome, if it does.
    fn too_long(&self, file: &File, Outcome { line_count, .. }: Outcome) -> Option<String> {
        let most = self.options.max_lines.filter(|&most| line_count > most as usize)?;
        let path = file.absolute.display();
        Some(format!("{path} would have {line_count} lines, more than {MAX_LINES} {most}"))
    }
}

fn check_total(bytes: usize) -> Result<()> {
    if bytes <= MAX_TOTAL_BYTES {
        return Ok(());
    }
    let limit = MAX_TOTAL_BYTES >> 20;
    Err(Error::bad(format!("the results are larger than the limit of {limit} MiB for one call"))
        .hint("name fewer files"))
}

fn report<'a>(outcomes: impl IntoIterator<Item = (&'a File, Outcome)>) -> Result<Reply> {
    let (mut rows, mut changed) = (Rows::default(), false);
    for (file, Outcome { action, line_count }) in outcomes {
        changed |= action != Action::Unchanged;
        rows.push(&record! {
            key::FILE => record::path(&file.absolute)?,
            key::ACTION => action.name(),
            "LINE_COUNT" => line_count,
        });
    }
    let keys = record! { key::CHANGED => changed, key::FILES => record::Value::Null };
    Ok(Reply::new(keys).with_rows(key::FILES, rows))
}

fn line_count(bytes: &[u8]) -> usize {
    // Summing in bytes, 255 at a time, is what lets the compiler use vector instructions.
    let endings =
        |chunk: &[u8]| usize::from(chunk.iter().map(|&b| u8::from(b == b'\n')).sum::<u8>());
    let lacks_final_newline = encoding::without_bom(bytes).last().is_some_and(|&b| b != b'\n');
    bytes.chunks(255).map(endings).sum::<usize>() + usize::from(lacks_final_newline)
}
