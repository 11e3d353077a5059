//! `--since`: what became of a list's tasks since a commit.

use std::path::Path;

use base::Result;
use documents::tasks::{Changes, List, Task};
use frame::key;
use project::Feature;
use project::since::Since;

use crate::document::Document;

/// A task list as it was, which is empty if there was none.
pub struct Earlier<'s> {
    since: &'s Since<'s>,
    document: Document,
}

impl<'s> Earlier<'s> {
    pub fn read(since: &'s Since<'s>, feature: &Feature, list: &Path) -> Result<Self> {
        let bytes = since.read(feature, &frame::paths::absolute(list)?)?.unwrap_or_default();
        Ok(Self { since, document: Document::new(list, bytes) })
    }

    pub fn list(&self) -> Result<List<'_>> {
        let Document { path, bytes, .. } = &self.document;
        List::parse(bytes).map_err(|error| self.since.unreadable(path, error))
    }
}

/// The tasks of each kind of change, by its key.
pub type Changed<'l> = [(&'static str, Vec<Task<'l>>); 4];

pub fn changed<'l>(old: &'l List<'l>, new: &'l List<'l>) -> Changed<'l> {
    let Changes { ticked, reopened, added, removed } = Changes::between(old, new);
    [(key::TICKED, ticked), (key::REOPENED, reopened), (key::ADDED, added), (key::REMOVED, removed)]
}

/// `Ticked` for `TICKED`.
pub fn caption(key: &str) -> String {
    key[..1].to_owned() + &key[1..].to_lowercase()
}
