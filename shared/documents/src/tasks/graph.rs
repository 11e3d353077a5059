//! What tasks need of each other: their written dependencies, those of their parents and their
//! phase, and their own children.

use std::collections::BTreeMap;

use super::entry::MAX_TASKS;
use super::lanes::Lanes;
use super::list::List;
use super::search::{self, Search};
use super::task::Task;

/// Of a section that a task depends on, it names this many tasks at the end. They come after the
/// others, and the list stays linear.
const LAST_OF_SECTION: usize = 100;

/// A dependency on an id that no task has.
pub struct UnknownDependency<'l> {
    pub task: Task<'l>,
    pub id: String,
}

/// A search over the tasks of `list`, by their indices. Closed ones are needed only `with_closed`.
pub fn search<'l>(
    list: &'l List<'l>,
    lanes: Option<&'l Lanes>,
    with_closed: bool,
) -> Search<impl FnMut(usize) -> Vec<u32>> {
    // The written dependencies of parents, which each of their children asks for.
    let mut of_parents = BTreeMap::<usize, Vec<Task>>::new();
    Search::new(list.entries.len(), move |index| {
        let task = list.task(index);
        let mut needs = written(task);
        for parent in task.ancestors() {
            let inherited = of_parents.entry(parent.index()).or_insert_with(|| {
                let is_inside = |need: &Task| need.lineage().any(|above| above == parent);
                written(parent).into_iter().filter(|need| !is_inside(need)).collect()
            });
            needs.extend(&*inherited);
        }
        let of_phase = lanes.into_iter().flat_map(|lanes| lanes.named_tasks(task));
        needs.extend(of_phase.map(|&index| list.task(index as usize)));
        // A task may have been added under one that is ticked.
        let mut at = 0;
        while let Some(&need) = needs.get(at).filter(|_| !with_closed) {
            if need.is_done() && need.entry().is_parent && task.lineage().all(|own| own != need) {
                needs.extend(need.parts());
            }
            at += 1;
        }
        // A parent waits for its children, so a child cannot wait for it.
        needs.retain(|&need| task.ancestors().all(|parent| parent != need));
        if task.entry().is_parent {
            needs.extend(task.parts());
        }
        needs.retain(|need| with_closed || !need.is_closed());
        needs.into_iter().map(|need| need.index() as u32).collect()
    })
}

/// The tasks that `task` itself says it depends on.
fn written(task: Task) -> Vec<Task> {
    task.depends_on().iter().filter_map(|id| meant_by(task, id)).flatten().collect()
}

/// The task that `task` means by `id`. With no such task, `5` may mean the section `## 5. Export`.
fn meant_by<'l>(task: Task<'l>, id: &str) -> Option<Vec<Task<'l>>> {
    if let Some(need) = task.resolve(id) {
        return Some(vec![need]);
    }
    let list = task.list;
    let section = *list.phases_labelled(id).first()?;
    let is_own = list.sections_around(task.entry().section as usize).any(|own| own == section);
    let last = list.tasks_under(section).rev().take(LAST_OF_SECTION);
    Some(last.filter(|need| !is_own && !need.is_set_aside()).collect())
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
        let of_phases = self.phase_faults().into_iter().take(SHOWN);
        let of_phases = of_phases.map(|fault| format!("line {}: {}", fault.line, fault.message));
        cycles.chain(unknown).chain(of_phases).collect()
    }

    fn faults(&self, with_closed: bool) -> Faults<'_> {
        let (mut faults, mut search) = (Faults::default(), search(self, None, with_closed));
        // What a checklist says is read as the details of its task.
        for task in self.entries().filter(|task| !task.entry().in_checklist) {
            if task.is_closed() && !with_closed {
                continue;
            }
            let mut leads_on = false;
            for id in task.depends_on() {
                match meant_by(task, &id) {
                    // Every cycle has a step forward in the file, or down from a parent.
                    Some(needs) => {
                        leads_on |= needs
                            .iter()
                            .any(|need| need.index() >= task.index() || need.entry().is_parent)
                    }
                    None if faults.unknown.len() < MAX_TASKS => {
                        faults.unknown.push(UnknownDependency { task, id });
                    }
                    None => {}
                }
            }
            if leads_on {
                search.visit(task.index(), |group| {
                    if search::is_cycle(&group) {
                        let mut cycle: Vec<_> =
                            group.iter().map(|node| self.task(node.index)).collect();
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
