//! The files that hold task lists: reading them, and editing them under a lock.

use std::path::{Path, PathBuf};

use base::{Error, Result, encoding};
use documents::tasks::{List, Task, flip};
use frame::{Context, Locked, input};

pub struct Document {
    pub path: PathBuf,
    pub bytes: Vec<u8>,
    /// For each entry of its list, whether it was done before `flip`; empty if nothing was flipped.
    was_done: Vec<bool>,
    is_edited: bool,
}

impl Document {
    pub fn new(path: &Path, bytes: Vec<u8>) -> Self {
        Self { path: path.to_owned(), bytes, was_done: vec![], is_edited: false }
    }

    pub fn read(path: &Path) -> Result<Self> {
        Ok(Self::new(path, input::read_document(path)?))
    }

    /// Its list. One with conflict markers is refused, since both sides would be counted.
    pub fn parse(&self) -> Result<List<'_>> {
        let list = List::parse(&self.bytes).map_err(|error| error.at(self.path.display()))?;
        match list.conflict() {
            None => Ok(list),
            Some(line) => Err(Error::bad(format!("line {line}: git left a conflict here"))
                .at(self.path.display())
                .hint("spec-tasks --resolve settles one that is only about ticks")),
        }
    }

    /// What may have been misread, each with the name of the file.
    pub fn warnings(&self, list: &List) -> Vec<String> {
        let encoding = encoding::utf8(&self.bytes).err().map(|error| error.to_string());
        let warnings = encoding.iter().chain(list.warnings());
        warnings.map(|warning| format!("{}: {warning}", self.path.display())).collect()
    }

    /// Its list, with the warnings passed on.
    pub fn list(&self, cx: &mut Context) -> Result<List<'_>> {
        let list = self.parse()?;
        self.warnings(&list).into_iter().for_each(|warning| cx.warn(warning));
        Ok(list)
    }

    /// The tasks of its `list` that `flip` has ticked or unticked, with their parents and checklists.
    pub fn flipped<'l>(&self, list: &'l List) -> impl Iterator<Item = Task<'l>> {
        let states = list.entries().zip(&self.was_done);
        states.filter(|(task, was_done)| task.is_done() != **was_done).map(|(task, _)| task)
    }

    pub fn edit(&mut self, bytes: Vec<u8>) {
        self.bytes = bytes;
        self.is_edited = true;
    }

    /// Hands its bytes to the frame to be written to `file`, if they were changed.
    pub fn save(self, file: &Locked, cx: &mut Context) {
        if self.is_edited {
            cx.changes.replace(file, self.bytes);
        }
    }
}

/// Ticks and unticks tasks.
pub fn flip(documents: &mut [Document], flips: &[flip::Flip]) -> Result<()> {
    let lists = documents.iter().map(Document::parse).collect::<Result<Vec<_>>>()?;
    let edits = flip::edits(&lists, flips)?;
    let states: Vec<_> =
        lists.into_iter().map(|list| list.entries().map(Task::is_done).collect()).collect();
    for ((document, edits), was_done) in documents.iter_mut().zip(edits).zip(states) {
        if !edits.is_empty() {
            let flipped = flip::apply(&document.bytes, edits);
            document.edit(flipped.map_err(|error| error.at(document.path.display()))?);
            document.was_done = was_done;
        }
    }
    Ok(())
}
