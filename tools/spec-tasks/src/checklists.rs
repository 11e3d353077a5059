//! `--checklists`: the files of a feature's `checklists/`, counted one by one.

use std::path::{Path, PathBuf};

use base::{Record, Result, record};
use documents::tasks::List;
use frame::{Context, Reply, Rows, input, key};
use project::layout::CHECKLISTS_DIR;

use crate::args::Options;
use crate::document::Document;
use crate::gate;
use crate::report::{self, Counts};

const CHECKLISTS: &str = "CHECKLISTS";

pub fn files(feature: &Path) -> Result<Vec<PathBuf>> {
    let dir = feature.join(CHECKLISTS_DIR);
    let entries =
        input::entries(&dir)?.into_iter().filter(|entry| !entry.is_dir && !entry.is_hidden());
    let mut files: Vec<_> = entries
        .map(|entry| dir.join(entry.name))
        .filter(|file| markdown::is_markdown(file))
        .collect();
    files.sort();
    Ok(files)
}

pub fn reply(
    options: &Options,
    name: &str,
    documents: &[Document],
    context: Record,
    cx: &mut Context,
) -> Result<Reply> {
    let lists = documents.iter().map(|document| document.list(cx)).collect::<Result<Vec<_>>>()?;
    let (mut rows, mut parts) = (Rows::default(), vec![]);
    for (Document { path, .. }, list) in documents.iter().zip(&lists) {
        let counts = Counts::of(list.tasks());
        let name = path.file_name().and_then(|name| name.to_str()).unwrap_or_default();
        let row = counts.after(record! { key::NAME => name, key::FILE => record::path(path)? });
        if options.list {
            rows.push_json(&report::with_items(&row, report::ITEMS, list.tasks()));
        } else {
            rows.push(&row);
        }
        parts.push((name.to_owned(), counts));
    }
    let items = || lists.iter().flat_map(List::tasks);
    let counts = Counts::of(items());
    let mut keys = counts.after(Record::new());
    keys.extend(record! { CHECKLISTS => () });
    keys.extend(context);
    let text = || {
        if documents.is_empty() {
            return format!("{name} has no checklists, so none is open.\n");
        }
        let caption = if options.list { "Items" } else { "Open" };
        let shown = items().filter(|item| options.list || !item.is_done());
        report::bars(name, counts, parts) + &report::section(caption, &report::lines(shown))
    };
    Ok(Reply::new(keys)
        .with_rows(CHECKLISTS, rows)
        .with_text(cx, text)
        .check(!options.require_done || counts.outstanding == 0, || {
            counts.failure_reason(gate::what_is_left(items(), "spec-tasks --checklists"))
        }))
}
