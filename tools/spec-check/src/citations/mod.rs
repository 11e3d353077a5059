//! Which tasks cite which requirements and stories.
//!
//! ```text
//! - [ ] T004 [US1] Sort rows (FR-002)       cites the story US1 and the requirement FR-002
//! - [ ] 2.1 Write rows
//!   - _Requirements: 1.2, 3_                cites the criterion 1.2, and 3 with all its criteria
//! - [ ] 1.1 Build "Monthly totals"          cites the OpenSpec requirement of that name
//! ```
//!
//! `unknown` reports citations of what is not defined, and `coverage` definitions that are not cited.

mod coverage;
mod unknown;

use std::cell::Cell;
use std::collections::HashMap;

use base::{Error, Result};
use documents::requirements::{Definition, Kind, Spec, id, possible_names};
use documents::tasks::{List, Task};

/// The most citations that one feature's tasks may make.
const MAX_CITATIONS: usize = 1_000_000;

/// An id that a task cites and the specification does not define.
struct Unknown<'l> {
    task: Task<'l>,
    kind: Kind,
    id: String,
}

pub struct Citations<'l> {
    /// The parts of the specification.
    specs: &'l [Spec<'l>],
    /// For the [`id::key`] of each definition, the tasks that cite it.
    tasks: HashMap<String, Vec<Task<'l>>>,
    unknown: Vec<Unknown<'l>>,
    /// How many tasks carry a story.
    with_story: usize,
    /// How many names [`Self::task_names`] has given.
    listed: Cell<usize>,
}

impl<'l> Citations<'l> {
    pub fn new(specs: &'l [Spec<'l>], list: &'l List) -> Result<Self> {
        let definitions = || specs.iter().flat_map(Spec::definitions);
        let tasks = definitions().map(|definition| (id::key(&definition.id), vec![])).collect();
        let mut citations =
            Self { specs, tasks, unknown: vec![], with_story: 0, listed: Cell::new(0) };
        if citations.tasks.is_empty() {
            return Ok(citations);
        }
        let (has_names, mut count) = (definitions().any(Definition::is_named), 0);
        for task in list.entries() {
            let stories = task.stories();
            citations.with_story += usize::from(!stories.is_empty());
            let stories = stories.into_iter().map(|id| (Kind::Story, id));
            let requirements = task.requirements().into_iter().map(|id| (Kind::Requirement, id));
            for (kind, id) in stories.chain(requirements) {
                count += 1;

                if !citations.cite(&id, task) {
                    citations.unknown.push(Unknown { task, kind, id });
                }
            }
            if has_names {
                let text = whole_text(task);
                count += possible_names(&text).filter(|name| citations.cite(name, task)).count();
            }
            if count > MAX_CITATIONS {
                return Err(too_many_citations());
            }
        }
        Ok(citations)
    }

    /// Notes that `task` cites `id`, and tells whether that is defined.
    fn cite(&mut self, id: &str, task: Task<'l>) -> bool {
        let Some(tasks) = self.tasks.get_mut(&id::key(id)) else { return false };
        if tasks.last() != Some(&task) {
            tasks.push(task);
        }
        true
    }

    /// The tasks that cite a definition or, for a criterion, its whole requirement.
    fn tasks(&self, spec: &'l Spec, definition: &'l Definition) -> impl Iterator<Item = Task<'l>> {
        let whole = definition.parent.map(|parent| &spec.definitions()[parent]);
        let cited = [Some(definition), whole].into_iter().flatten();
        cited.flat_map(|cited| &self.tasks[&id::key(&cited.id)]).copied()
    }

    /// The names of [`Self::tasks`], in the order of the list.
    pub fn task_names(&self, spec: &'l Spec, definition: &'l Definition) -> Result<Vec<String>> {
        let mut tasks: Vec<_> = self.tasks(spec, definition).collect();
        // A task that cites a requirement is listed under each of its criteria.
        self.listed.set(self.listed.get() + tasks.len());
        if self.listed.get() > MAX_CITATIONS {
            return Err(too_many_citations());
        }
        tasks.sort_by_key(|task| task.index());
        tasks.dedup();
        Ok(tasks.into_iter().map(Task::name).collect())
    }
}

fn too_many_citations() -> Error {
    Error::bad(format!("the tasks cite more than {MAX_CITATIONS} ids")).hint("split the feature")
}

fn whole_text(task: Task) -> String {
    task.text() + "\n" + &task.details()
}

/// The key of what `key` is a part of: `2` for `2.1`, and `fr4` for `fr4a`.
fn whole_of(key: &str) -> Option<&str> {
    let without_letter = key.strip_suffix(|c: char| c.is_ascii_lowercase());
    let lettered = without_letter.filter(|rest| rest.ends_with(|c: char| c.is_ascii_digit()));
    lettered.or_else(|| Some(key.rsplit_once('.')?.0))
}
