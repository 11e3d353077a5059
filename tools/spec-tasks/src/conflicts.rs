//! `--resolve`: settling the conflicts in documents, and saying which are left.

use std::path::Path;

use base::{Record, Result, record, text};
use documents::team::{Resolution, resolve};
use frame::{Context, Reply, Rows, input, key};
use project::WorkTree;

use crate::document::Document;
use crate::repository;

const CONFLICTS: &str = "CONFLICTS";

#[derive(Default)]
pub struct Conflicts {
    settled: usize,
    left: Rows,
    left_count: usize,
    /// The file and line of the first that is left.
    first_left: Option<String>,
}

/// What `--resolve` would make of `document`.
pub fn resolution(document: &Document, cx: &mut Context) -> Result<Resolution> {
    let base = if document.may_conflict() { base_of(&document.path, cx)? } else { None };
    resolve(&document.bytes, base.as_deref()).map_err(|error| error.at(document.path.display()))
}

/// What both sides of the conflict in `file` came from, if git knows.
fn base_of(file: &Path, cx: &mut Context) -> Result<Option<Vec<u8>>> {
    let Some(file) = input::real_path(file)? else { return Ok(None) };
    if WorkTree::find(&file)?.is_none() {
        return Ok(None);
    }
    Ok(repository::base_of_conflict(&file).unwrap_or_else(|error| {
        cx.warn(format!("{error}; an untick is kept only if its conflict shows the base"));
        None
    }))
}

impl Conflicts {
    pub fn settle(documents: &mut [Document], cx: &mut Context) -> Result<Self> {
        let mut conflicts = Self::default();
        for document in documents {
            let resolution = resolution(document, cx)?;
            let file = record::path(&frame::paths::absolute(&document.path)?)?;
            for &line in &resolution.left {
                conflicts.left.push(&record! { key::FILE => file.clone(), key::LINE => line });
                conflicts
                    .first_left
                    .get_or_insert_with(|| format!("{}: line {line}", document.path.display()));
            }
            conflicts.left_count += resolution.left.len();
            conflicts.settled += resolution.settled;
            if resolution.settled > 0 {
                document.edit(resolution.bytes);
            }
        }
        Ok(conflicts)
    }

    pub fn are_all_settled(&self) -> bool {
        self.left_count == 0
    }

    pub fn keys(&self) -> Record {
        record! {
            key::CHANGED => self.settled > 0,
            "RESOLVED_COUNT" => self.settled,
            CONFLICTS => Vec::<Record>::new(),
        }
    }

    /// The reply while some are left. It has no counts, since those would take in both sides.
    pub fn reply(self, keys: Record, cx: &Context) -> Reply {
        let (place, left) =
            (self.first_left.unwrap_or_default(), text::count(self.left_count, "conflict"));
        Reply::new(keys)
            .with_rows(CONFLICTS, self.left)
            .with_text(cx, || format!("{} settled, {} left\n", self.settled, self.left_count))
            .check(false, || {
                format!(
                    "{place}: the changes of the two sides cannot be joined; settle {left} by hand"
                )
            })
    }
}
