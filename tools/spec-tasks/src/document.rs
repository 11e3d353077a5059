//! The files that hold task lists: reading them, and saving them under a lock.

use std::path::{Path, PathBuf};

use base::{Error, Result, encoding};
use bstr::ByteSlice;
use documents::tasks::edit::{Plan, Verb};
use documents::tasks::{List, Task};
use frame::{Context, Locked, input};

pub struct Document {
    pub path: PathBuf,
    pub bytes: Vec<u8>,
    /// For each entry of its list, whether it was done before the edits; empty if none was asked for.
    pub was_done: Vec<bool>,
    /// The edits that were made to tasks, which its list must bear out.
    pub plan: Option<Plan>,
    is_edited: bool,
}

impl Document {
    pub fn new(path: &Path, bytes: Vec<u8>) -> Self {
        Self { path: path.to_owned(), bytes, was_done: vec![], plan: None, is_edited: false }
    }

    pub fn read(path: &Path) -> Result<Self> {
        Ok(Self::new(path, input::read_document(path)?))
    }

    /// Its list. One with conflict markers is refused, since both sides would be counted.
    pub fn parse(&self) -> Result<List<'_>> {
        let list = List::parse(&self.bytes).map_err(|error| error.at(self.path.display()))?;
        if let Some(plan) = &self.plan {
            plan.check(&list).map_err(|error| error.at(self.path.display()))?;
        }
        match list.conflict() {
            None => Ok(list),
            Some(line) => Err(Error::bad(format!("line {line}: git left a conflict here"))
                .at(self.path.display())
                .hint("spec-tasks --resolve settles one about ticks, notes or added tasks")),
        }
    }

    /// Whether it may hold a conflict, which is far quicker to tell than whether it does.
    pub fn may_conflict(&self) -> bool {
        self.bytes.contains_str("<<<<<<<")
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

    /// The tasks of its `list` that this call has ticked or unticked, with their parents and checklists.
    pub fn flipped<'l>(&self, list: &'l List) -> impl Iterator<Item = Task<'l>> {
        let states = list.entries().zip(&self.was_done);
        states.filter(|(task, was_done)| task.is_done() != **was_done).map(|(task, _)| task)
    }

    /// The tasks of its `list` that this call named, each with what was asked of it.
    pub fn named<'l>(&self, list: &'l List) -> impl Iterator<Item = (Task<'l>, Verb)> {
        self.plan.iter().flat_map(|plan| &plan.named).map(|&(index, verb)| (list.task(index), verb))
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
