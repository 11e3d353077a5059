//! What tasks need of each other: their written dependencies, those of their parents, and their
//! own children.
//!
//! The graph is never built whole. [`Search`] walks as much of it as can be reached from the tasks
//! that it is given, and reads each of those once.

use std::collections::BTreeMap;

use super::list::List;
use super::task::Task;

/// A dependency on an id that no task has.
pub struct UnknownDependency<'l> {
    pub task: Task<'l>,
    pub id: String,
}

/// A task, and the indices of those that must be done before it.
pub struct Node<'l> {
    pub task: Task<'l>,
    pub needs: Vec<u32>,
}

/// A task on the path that the search is following.
struct Frame {
    /// Its place in `Search::pending`.
    place: usize,
    /// How many of its needs have been followed.
    followed: usize,
    /// The earliest place in `Search::pending` that it is known to lead back to.
    earliest: usize,
}

#[derive(Clone, Copy)]
enum State {
    Unseen,
    /// With its place in `Search::pending`.
    Pending(u32),
    Reported,
}

/// Tarjan's search for groups of tasks that need each other, with no recursion, since a chain may
/// be as long as the list.
pub struct Search<'l> {
    list: &'l List<'l>,
    /// Whether done tasks are needed too.
    with_done: bool,
    /// By the index of each task.
    states: Vec<State>,
    /// The tasks that were reached and whose groups are not complete.
    pending: Vec<Node<'l>>,
    /// The written dependencies of parents, which each of their children asks for.
    of_parents: BTreeMap<usize, Vec<Task<'l>>>,
}

impl<'l> Search<'l> {
    pub fn new(list: &'l List<'l>, with_done: bool) -> Self {
        Self {
            list,
            with_done,
            states: vec![State::Unseen; list.entries.len()],
            pending: vec![],
            of_parents: BTreeMap::new(),
        }
    }

    /// Reports each new group that `start` leads to, after the groups that it needs. A group is one
    /// task, or the tasks of a cycle.
    pub fn visit(&mut self, start: Task<'l>, mut report: impl FnMut(Vec<Node<'l>>)) {
        if !matches!(self.states[start.index()], State::Unseen) {
            return;
        }
        let mut path = vec![self.enter(start)];
        while let Some(frame) = path.last_mut() {
            if let Some(&need) = self.pending[frame.place].needs.get(frame.followed) {
                frame.followed += 1;
                match self.states[need as usize] {
                    State::Pending(place) => frame.earliest = frame.earliest.min(place as usize),
                    State::Reported => {}
                    State::Unseen => path.push(self.enter(self.list.task(need as usize))),
                }
                continue;
            }
            let Frame { place, earliest, .. } = *frame;
            path.pop();
            match path.last_mut() {
                Some(caller) if earliest < place => caller.earliest = caller.earliest.min(earliest),
                _ => {
                    let group: Vec<_> = self.pending.drain(place..).collect();
                    group.iter().for_each(|node| self.states[node.task.index()] = State::Reported);
                    report(group);
                }
            }
        }
    }

    fn enter(&mut self, task: Task<'l>) -> Frame {
        let place = self.pending.len();
        let needs = self.needs(task);
        self.states[task.index()] = State::Pending(place as u32);
        self.pending.push(Node { task, needs });
        Frame { place, followed: 0, earliest: place }
    }

    fn needs(&mut self, task: Task<'l>) -> Vec<u32> {
        let mut needs = written(task);
        for parent in task.ancestors() {
            let inherited = self.of_parents.entry(parent.index()).or_insert_with(|| {
                let is_inside =
                    |need: &Task| *need == parent || need.ancestors().any(|above| above == parent);
                written(parent).into_iter().filter(|need| !is_inside(need)).collect()
            });
            needs.extend(&*inherited);
        }
        // A parent waits for its children, so a child cannot wait for it.
        needs.retain(|&need| task.ancestors().all(|parent| parent != need));
        if task.entry().is_parent {
            needs.extend(task.parts());
        }
        needs.retain(|need| self.with_done || !need.is_done());
        needs.into_iter().map(|need| need.index() as u32).collect()
    }
}

/// The tasks that `task` itself says it depends on.
fn written(task: Task) -> Vec<Task> {
    task.depends_on().iter().filter_map(|id| task.resolve(id)).collect()
}

/// What is wrong with the dependencies of some tasks.
#[derive(Default)]
struct Faults<'l> {
    cycles: Vec<Vec<Task<'l>>>,
    unknown: Vec<UnknownDependency<'l>>,
}

impl List<'_> {
    /// The groups of tasks that depend on each other, done or not, each in the order of the file.
    pub fn cycles(&self) -> Vec<Vec<Task<'_>>> {
        self.faults(true).cycles
    }

    pub fn unknown_dependencies(&self) -> Vec<UnknownDependency<'_>> {
        self.faults(true).unknown
    }

    /// The cycles and unknown ids that the schedule of the open tasks has to pass over.
    pub fn dependency_warnings(&self) -> Vec<String> {
        const SHOWN: usize = 10;
        let Faults { cycles, unknown } = self.faults(false);
        let cycles = cycles.iter().take(SHOWN).map(|cycle| {
            let names = base::text::choices(
                "a cycle of dependencies",
                cycle.iter().map(|task| task.name()),
            );
            format!("line {}: {names}; these run in file order", cycle[0].line())
        });
        let unknown = unknown.iter().take(SHOWN).map(|UnknownDependency { task, id }| {
            format!("line {}: {} depends on {id}, which is no task", task.line(), task.name())
        });
        cycles.chain(unknown).collect()
    }

    fn faults(&self, with_done: bool) -> Faults<'_> {
        let (mut faults, mut search) = (Faults::default(), Search::new(self, with_done));
        // What a checklist says is read as the details of its task.
        for task in self.entries().filter(|task| !task.entry().in_checklist) {
            if task.is_done() && !with_done {
                continue;
            }
            let mut leads_on = false;
            for id in task.depends_on() {
                match task.resolve(&id) {
                    // Every cycle has a step forward in the file, or down from a parent.
                    Some(need) => {
                        leads_on |= need.index() >= task.index() || need.entry().is_parent
                    }
                    None if faults.unknown.len() < super::MAX_TASKS => {
                        faults.unknown.push(UnknownDependency { task, id });
                    }
                    None => {}
                }
            }
            if leads_on {
                search.visit(task, |group| {
                    if group.len() > 1 || group[0].needs.contains(&(group[0].task.index() as u32)) {
                        let mut cycle: Vec<_> = group.into_iter().map(|node| node.task).collect();
                        cycle.sort_unstable_by_key(|task| task.index());
                        faults.cycles.push(cycle);
                    }
                });
            }
        }
        faults.cycles.sort_unstable_by_key(|cycle| cycle[0].index());
        faults
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn cycles() {
        for (tasks, expected) in [
            ("- [ ] T1 (after T2)\n- [ ] T2", "[]"),
            ("- [ ] T1 (after T1)", "[[T1]]"),
            (
                "- [x] T1 (after T3)\n- [ ] T2 (after T1)\n- [ ] T3 (after T2)\n- [ ] T4 (after T3)",
                "[[T1, T2, T3]]",
            ),
            ("- [ ] 1. a\n- [ ] 1.1 a (depends on 2)\n- [ ] 2. a (depends on 1)", "[[1, 1.1, 2]]"),
            ("- [ ] 1. a (depends on 1.1)\n- [ ] 1.1 a (depends on 1)", "[]"),
        ] {
            let list = List::parse(tasks.as_bytes()).unwrap();
            assert_eq!(format!("{:?}", list.cycles()), expected, "{tasks}");
        }
    }

    #[test]
    fn only_an_id_that_is_surely_meant_is_unknown() {
        let tasks = b"- [ ] T001\n- [ ] T003\n- [ ] T004 (after T1, T001-T003, T009; needs ES2020)";
        let list = List::parse(tasks).unwrap();
        assert_eq!(list.dependency_warnings(), ["line 3: T004 depends on T009, which is no task"]);
    }
}
