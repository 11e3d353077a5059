//! Phases side by side. A list in which a phase has a `Depends` line runs in *lanes*.
//!
//! ```text
//! ## Phase 1: Setup       a lane; with no line, it waits for all above it
//! ## Phase 2: Import      a lane that waits for phase 1
//! _Depends: Phase 1_
//! ### Phase 2.1           in the lane of phase 2, since that has a line and this has none
//! ## Phase 3: Export      a lane that runs beside phase 2
//! _Depends: Phase 1_
//! ## Phase 4: Polish      waits for all above it
//! ```
//!
//! A lane is known by the index of its section. Tasks in no phase are in the lane of their heading.

use std::collections::{BTreeMap, BTreeSet};

use base::text;

use super::depends::{self, Need};
use super::id_list::MOST;
use super::list::List;
use super::phase::Phase;
use super::search::{self, Search};
use super::stories::{stories_of_sections, story_key};
use super::task::Task;
use crate::vocabulary::order::DEPENDS_FIELD;

/// What is wrong with a phase's `Depends` line.
pub struct PhaseFault {
    pub line: usize,
    pub kind: PhaseFaultKind,
    pub message: String,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum PhaseFaultKind {
    /// The value is not wholly a list.
    Unread,
    Unknown,
    Cycle,
}

/// What a lane's line says that it waits for.
#[derive(Default)]
struct Stated {
    line: usize,
    lanes: BTreeSet<usize>,
    tasks: Vec<u32>,
}

pub struct Lanes {
    /// By the index of each section.
    lane_of: Vec<usize>,
    stated: BTreeMap<usize, Stated>,
    faults: Vec<PhaseFault>,
}

impl Lanes {
    /// `None` if no phase has the line.
    pub fn of(list: &List) -> Option<Self> {
        let phases = (0..list.sections.len()).filter(|&section| list.labels()[section].is_some());
        let fields: Vec<_> = phases
            .filter_map(|phase| Some((phase, list.opening_field(phase, DEPENDS_FIELD)?)))
            .collect();
        if fields.is_empty() {
            return None;
        }
        let mut lanes = Self { lane_of: vec![], stated: BTreeMap::new(), faults: vec![] };
        let mut written = vec![];
        for (phase, field) in &fields {
            if let Some(needs) = depends::parse(&field.value) {
                lanes.stated.insert(*phase, Stated { line: field.line, ..Stated::default() });
                written.push((*phase, needs));
            } else {
                let problem = "is not a list of phases, stories and tasks, or none";
                lanes.refuse(field.line, PhaseFaultKind::Unread, &field.value, problem);
            }
        }
        for (index, section) in list.sections.iter().enumerate() {
            let outer = list
                .phase_around(section.outer)
                .filter(|_| index > 0)
                .map(|phase| lanes.lane_of[phase]);
            let is_phase = list.labels()[index].is_some();
            let shared = outer.filter(|outer| !is_phase || lanes.stated.contains_key(outer));
            lanes
                .lane_of
                .push(shared.filter(|_| !lanes.stated.contains_key(&index)).unwrap_or(index));
        }
        let of_stories = lanes.of_stories(list);
        for (phase, needs) in written {
            for (words, need) in needs.into_iter().take(MOST) {
                let Some(stated) = lanes.stated.get(&phase) else { break };
                let line = stated.line;
                if lanes.add_need(list, phase, need, &of_stories).is_none() {
                    lanes.stated.remove(&phase);
                    lanes.refuse(
                        line,
                        PhaseFaultKind::Unknown,
                        words,
                        "is no phase, story or task of this list",
                    );
                }
            }
        }
        Some(lanes)
    }

    fn refuse(&mut self, line: usize, kind: PhaseFaultKind, words: &str, problem: &str) {
        let words = text::clip(words, 60);
        let message = format!("Depends: '{words}' {problem}, so the phase waits for all above it");
        self.faults.push(PhaseFault { line, kind, message });
    }

    /// The lanes of each story: those whose headings name it, or else those that have its tasks.
    fn of_stories(&self, list: &List) -> BTreeMap<String, BTreeSet<usize>> {
        let of_sections = stories_of_sections(list);
        let (mut by_label, mut by_heading) =
            (BTreeMap::<_, BTreeSet<_>>::new(), BTreeMap::<_, BTreeSet<_>>::new());
        for task in list.entries() {
            for story in task.stories() {
                by_label.entry(story_key(&story)).or_default().insert(self.of_task(task));
            }
            for story in of_sections[task.entry().section as usize].iter() {
                by_heading.entry(story_key(story)).or_default().insert(self.of_task(task));
            }
        }
        by_label.extend(by_heading);
        by_label
    }

    /// Makes `phase` wait for `need`; `None` if there is no such thing.
    fn add_need(
        &mut self,
        list: &List,
        phase: usize,
        need: Need,
        of_stories: &BTreeMap<String, BTreeSet<usize>>,
    ) -> Option<()> {
        let stated = self.stated.get_mut(&phase)?;
        let id = match need {
            Need::Story(number) => {
                stated.lanes.extend(
                    of_stories.get(&story_key(&number))?.iter().filter(|&&lane| lane != phase),
                );
                return Some(());
            }
            Need::Number(id) if list.phases_labelled(&id).is_empty() => id,
            Need::Task(id) => id,
            Need::Phase(label) | Need::Number(label) => {
                let named = list.phases_labelled(&label);
                let inside = named.iter().flat_map(|&named| named..list.section_end(named));
                // Phase 3.2 may wait for phase 3, which is then all of that but itself.
                let is_itself = list.labels()[phase].as_deref() == Some(&label);
                stated.lanes.extend(
                    inside
                        .map(|section| self.lane_of[section])
                        .filter(|&lane| lane != phase || is_itself),
                );
                return named.first().map(|_| ());
            }
        };
        let task = list.tasks_under(phase).next().or(list.entries().next())?.resolve(&id)?;
        if self.lane_of[task.entry().section as usize] == phase {
            stated.lanes.insert(phase);
        } else {
            stated.tasks.push(task.index() as u32);
        }
        Some(())
    }

    pub fn count(&self) -> usize {
        self.lane_of.len()
    }

    pub fn of_task(&self, task: Task) -> usize {
        self.lane_of[task.entry().section as usize]
    }

    pub fn has_line(&self, lane: usize) -> bool {
        self.stated.contains_key(&lane)
    }

    /// The indices of the tasks that the lane of `task` waits for by name.
    pub fn named_tasks(&self, task: Task) -> &[u32] {
        self.stated.get(&self.of_task(task)).map_or(&[], |stated| &stated.tasks)
    }

    /// A search over the lanes. So that "all above it" takes one step and not one for each lane,
    /// the node `count + n` stands for all the lanes above `n`.
    fn search(&self) -> Search<impl FnMut(usize) -> Vec<u32>> {
        let count = self.count();
        Search::new(2 * count, move |node| {
            let needs = match (node.checked_sub(count), self.stated.get(&node)) {
                (Some(0), _) => vec![],
                (Some(lane), _) => vec![self.lane_of[lane - 1], node - 1],
                (None, Some(stated)) => stated.lanes.iter().copied().collect(),
                (None, None) => vec![count + node],
            };
            needs.into_iter().map(|need| need as u32).collect()
        })
    }

    /// For each lane, whether it waits, directly or not, for one that `has_work`.
    pub fn waiting(&self, has_work: impl Fn(usize) -> bool) -> Vec<bool> {
        let (mut waits, mut search) = (vec![false; 2 * self.count()], self.search());
        for lane in 0..self.count() {
            search.visit(lane, |group| {
                let is_busy = |need: usize| waits[need] || need < self.count() && has_work(need);
                let any_waits =
                    group.iter().flat_map(|node| &node.needs).any(|&need| is_busy(need as usize));
                group.iter().for_each(|node| waits[node.index] = any_waits);
            });
        }
        waits
    }

    fn cycles(&self, list: &List) -> Vec<PhaseFault> {
        let (mut faults, mut search) = (vec![], self.search());
        for &lane in self.stated.keys() {
            search.visit(lane, |group| {
                let is_phase = |lane: &usize| list.labels().get(*lane).is_some_and(Option::is_some);
                let phases: BTreeSet<_> =
                    group.iter().map(|node| node.index).filter(is_phase).collect();
                let first = phases.iter().find_map(|phase| self.stated.get(phase));
                if let Some(&Stated { line, .. }) = first.filter(|_| search::is_cycle(&group)) {
                    let names = phases.iter().map(|&phase| text::clip(&list.title(phase), 40));
                    let message = format!(
                        "{}; a phase with no Depends line waits for all above it",
                        text::choices("a cycle of phases", names)
                    );
                    faults.push(PhaseFault { line, kind: PhaseFaultKind::Cycle, message });
                }
            });
        }
        faults
    }
}

impl List<'_> {
    /// What is wrong with the `Depends` lines of its phases, in the order of the file.
    pub fn phase_faults(&self) -> Vec<PhaseFault> {
        let Some(lanes) = Lanes::of(self) else { return vec![] };
        let mut faults = lanes.cycles(self);
        faults.extend(lanes.faults);
        faults.sort_by_key(|fault| fault.line);
        faults
    }

    /// For each of its `phases`, the places among them of those that it follows directly; `None` if
    /// no phase says what it waits for.
    pub fn phase_order(&self, phases: &[Phase]) -> Option<Vec<BTreeSet<usize>>> {
        let lanes = Lanes::of(self).filter(|lanes| !lanes.stated.is_empty())?;
        let places = phases.iter().enumerate();
        let last_in: BTreeMap<_, _> =
            places.map(|(place, phase)| (lanes.lane_of[phase.section], place)).collect();
        // The phases so far that no other follows.
        let (mut order, mut ends) = (vec![], BTreeSet::new());
        for (place, phase) in phases.iter().enumerate() {
            let before = if let Some(stated) = lanes.stated.get(&phase.section) {
                let of_tasks =
                    stated.tasks.iter().map(|&index| lanes.of_task(self.task(index as usize)));
                let needed = of_tasks.chain(stated.lanes.iter().copied());
                needed.filter_map(|lane| last_in.get(&lane).copied()).collect()
            } else if lanes.lane_of[phase.section] != phase.section {
                BTreeSet::from_iter(place.checked_sub(1))
            } else {
                ends.clone()
            };
            before.iter().for_each(|earlier| _ = ends.remove(earlier));
            ends.insert(place);
            order.push(before);
        }
        Some(order)
    }
}
