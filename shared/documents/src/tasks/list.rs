//! A task list that has been read, and the ways to find its tasks.

use std::collections::BTreeMap;
use std::iter::successors;

use base::{Error, Result, text};

use super::entry::{Entry, Role, Section, Texts};
use super::mark::Mark;
use super::task::Task;
use super::{id, parse, settle, steps};

/// The most warnings that one list gives.
const MOST_WARNINGS: usize = 20;

#[derive(Default)]
pub struct List<'a> {
    pub(super) texts: Texts<'a>,
    /// In the order of the file.
    pub(super) entries: Vec<Entry>,
    pub(super) sections: Vec<Section>,
    /// In the order of their owners.
    pub(super) marks: Vec<Mark>,
    /// The tasks that have an id, in the order of their ids and then of the file.
    pub(super) by_id: Vec<u32>,
    /// The tasks that have a parent, in the order of their parents and then of the file.
    pub(super) children: Vec<u32>,
    /// For a task that has no details, a heading elsewhere with its id, whose details stand in.
    pub(super) explained_by: BTreeMap<u32, u32>,
    pub(super) conflict: Option<usize>,
    pub(super) warnings: Vec<String>,
}

/// Two tasks with one id.
pub struct Duplicate<'l> {
    pub first: Task<'l>,
    pub again: Task<'l>,
}

impl<'a> List<'a> {
    /// Fails only on a list that is past the limits.
    pub fn parse(bytes: &'a [u8]) -> Result<Self> {
        let mut list = parse::read(bytes)?;
        settle::settle(&mut list);
        steps::number(&mut list);
        Ok(list)
    }

    /// The line of git's first conflict marker. The tasks of both sides are in the list.
    pub fn conflict(&self) -> Option<usize> {
        self.conflict
    }

    /// Where the list may not mean what it was read as. Each starts with a line number.
    pub fn warnings(&self) -> &[String] {
        &self.warnings
    }

    /// Adds a warning, whose text is made only if it will be kept.
    pub(super) fn warn(&mut self, warning: impl FnOnce(&Self) -> String) {
        match self.warnings.len() {
            ..MOST_WARNINGS => self.warnings.push(warning(self)),
            MOST_WARNINGS => self.warnings.push("further warnings are left out".into()),
            _ => {}
        }
    }

    /// The task whose [`Task::index`] is `index`.
    pub fn task(&self, index: usize) -> Task<'_> {
        Task::new(self, index)
    }

    /// The tasks that are counted, in the order of the file.
    pub fn tasks(&self) -> impl Iterator<Item = Task<'_>> + Clone {
        self.entries().filter(|task| task.entry().role == Role::Counted)
    }

    /// The tasks, and also the headings and lines whose boxes are counted in their place.
    pub fn entries(&self) -> impl Iterator<Item = Task<'_>> + Clone {
        let all = (0..self.entries.len()).map(|index| self.task(index));
        all.filter(|task| task.entry().role != Role::Mention)
    }

    /// The one task that `name` names: an id in any case, or `@` and a line number.
    pub fn find(&self, name: &str) -> Result<Task<'_>> {
        match self.named(name)[..] {
            [task] => Ok(task),
            ref none_or_several => Err(not_one_task(name, none_or_several)),
        }
    }

    pub(super) fn named(&self, name: &str) -> Vec<Task<'_>> {
        let Some(line) = name.strip_prefix('@') else {
            // The stop in `- [ ] 2. Writer` is no part of the id, but is easily typed with it.
            return self.with_id(name.strip_suffix('.').unwrap_or(name));
        };
        let at = |line| self.entries.binary_search_by_key(&line, |entry| entry.line).ok();
        let index = line.parse().ok().and_then(at);
        let task = index.filter(|&index| self.entries[index].role != Role::Mention);
        task.map(|index| self.task(index)).into_iter().collect()
    }

    /// The tasks that have `id`, in any case.
    pub fn with_id(&self, id: &str) -> Vec<Task<'_>> {
        self.indices_with_id(id).iter().map(|&index| self.task(index as usize)).collect()
    }

    pub(super) fn indices_with_id(&self, id: &str) -> &[u32] {
        let order = |&index: &u32| id::compare(self.id_of(index), id.as_bytes());
        let from = &self.by_id[self.by_id.partition_point(|index| order(index).is_lt())..];
        &from[..from.partition_point(|index| order(index).is_eq())]
    }

    /// Each task whose id an earlier task has, in the order of the file.
    pub fn duplicates(&self) -> Vec<Duplicate<'_>> {
        let mut duplicates = vec![];
        for same in self.by_id.chunk_by(|&a, &b| self.id_of(a).eq_ignore_ascii_case(self.id_of(b)))
        {
            let first = self.task(same[0] as usize);
            let others = same[1..].iter().map(|&index| self.task(index as usize));
            duplicates.extend(others.map(|again| Duplicate { first, again }));
        }
        duplicates.sort_unstable_by_key(|duplicate| duplicate.again.index());
        duplicates
    }

    pub(super) fn id_of(&self, index: u32) -> &[u8] {
        self.texts.bytes(self.entries[index as usize].id)
    }

    /// A section and those that hold it, from the innermost, without the document itself.
    pub(super) fn sections_around(&self, section: usize) -> impl Iterator<Item = usize> {
        let outer = |&section: &usize| Some(self.sections[section].outer as usize);
        successors(Some(section), outer).take_while(|&section| section > 0)
    }
}

/// The error for a `name` that fits no task, or several.
pub(super) fn not_one_task(name: &str, found: &[Task]) -> Error {
    if found.is_empty() {
        return Error::no(format!("no task {name}")).hint("--list shows the ids");
    }
    Error::bad(format!("{name} is the id of several tasks"))
        .hint(text::choices("lines", found.iter().map(|task| task.line())))
        .hint(format!("name one by its line, as @{}", found[0].line()))
}
