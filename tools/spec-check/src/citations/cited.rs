//! For each definition, the tasks that cite it.

use std::cell::Cell;
use std::collections::HashMap;

use base::{Error, Result};
use documents::requirements::{Definition, Kind, Spec, id, possible_names};
use documents::tasks::{List, State, Task};

/// The most citations that one feature's tasks may make.
const MAX_CITATIONS: usize = 1_000_000;

/// An id that a task cites and the specification does not define.
pub struct Unknown<'l> {
    pub task: Task<'l>,
    pub kind: Kind,
    pub id: String,
}

pub struct Citations<'l> {
    /// The parts of the specification.
    pub(super) specs: &'l [Spec<'l>],
    /// For the [`id::key`] of each definition, the tasks that cite it.
    pub(super) tasks: HashMap<String, Vec<Task<'l>>>,
    pub(super) unknown: Vec<Unknown<'l>>,
    /// How many tasks carry a story.
    pub(super) with_story: usize,
    /// How many names [`Self::task_names`] has given.
    listed: Cell<usize>,
}

impl<'l> Citations<'l> {
    /// `feature` is the number of the feature, by which a task may call it.
    pub fn new(specs: &'l [Spec<'l>], list: &'l List, feature: Option<u32>) -> Result<Self> {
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
            // A task that was skipped keeps its story, but covers nothing, and may cite what is gone.
            let is_skipped = is_skipped(task);
            let own = task.citations().into_iter().filter(|cited| {
                !is_skipped && (cited.feature.is_none() || cited.feature == feature)
            });
            let requirements = own.map(|cited| (Kind::Requirement, cited.id));
            for (kind, id) in stories.chain(requirements) {
                count += 1;
                if !citations.cite(&id, task) && !is_skipped {
                    citations.unknown.push(Unknown { task, kind, id });
                }
            }
            if has_names && !is_skipped {
                let text = task.prose();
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

    /// The tasks that cite a definition or, for a criterion, a whole that it is part of.
    pub(super) fn tasks(
        &self,
        spec: &'l Spec,
        definition: &'l Definition,
    ) -> impl Iterator<Item = Task<'l>> {
        let cited = [definition].into_iter().chain(spec.wholes_of(definition));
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

pub fn is_skipped(task: Task) -> bool {
    task.lineage().any(|task| task.is_done() && task.state() == State::Skipped)
}

/// The key of what `key` is a part of: `2` for `2.1`, and `fr4` for `fr4a`.
pub fn whole_of(key: &str) -> Option<&str> {
    let without_letter = key.strip_suffix(|c: char| c.is_ascii_lowercase());
    let lettered = without_letter.filter(|rest| rest.ends_with(|c: char| c.is_ascii_digit()));
    lettered.or_else(|| Some(key.rsplit_once('.')?.0))
}
