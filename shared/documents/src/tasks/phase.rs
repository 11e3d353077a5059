//! The phases of a list, and what each says before its first task.

use std::collections::BTreeMap;

use bstr::ByteSlice;
use markdown::Blocks;

use super::entry::Role;
use super::label::{numbered_label, worded_label};
use super::list::List;
use super::task::Task;
use crate::vocabulary::Words;
use crate::vocabulary::order::GOAL_FIELD;

type Labels = Vec<Option<Box<str>>>;

pub struct Phase<'l> {
    pub name: String,
    pub(super) section: usize,
    /// Its counted tasks, without those of a phase inside it.
    pub tasks: Vec<Task<'l>>,
}

/// A field that stands between a heading and its first task.
pub(super) struct OpeningField {
    pub line: usize,
    pub value: String,
}

impl List<'_> {
    /// The label of each section that is a phase, such as `3.1` or `a`, by the section's index.
    pub(super) fn labels(&self) -> &Labels {
        self.labels.get_or_init(|| {
            let titles = || self.sections.iter().map(|section| self.texts.get(section.title));
            let hold_a_task = |labels: &Labels| {
                self.tasks().any(|task| self.phase_in(labels, task.entry().section).is_some())
            };
            let worded = titles().map(worded_label).collect();
            if hold_a_task(&worded) {
                return worded;
            }
            let mut numbered = vec![];
            for (section, title) in self.sections.iter().zip(titles()) {
                let is_inner = self.phase_in(&numbered, section.outer).is_some();
                numbered.push(numbered_label(title).filter(|_| !is_inner && section.level > 1));
            }
            if hold_a_task(&numbered) { numbered } else { worded }
        })
    }

    fn phase_in(&self, labels: &Labels, section: u32) -> Option<usize> {
        self.sections_around(section as usize).find(|&section| labels[section].is_some())
    }

    /// The innermost phase that `section` is, or is in.
    pub(super) fn phase_around(&self, section: u32) -> Option<usize> {
        self.phase_in(self.labels(), section)
    }

    /// The phase with this `label`, and those numbered below it. Where several have one label,
    /// those without tasks only discuss it.
    pub(super) fn phases_labelled(&self, label: &str) -> Vec<usize> {
        let by_label = self.by_label.get_or_init(|| {
            let mut by_label = BTreeMap::<_, Vec<u32>>::new();
            for (section, label) in self.labels().iter().enumerate() {
                let Some(label) = label else { continue };
                let same = by_label.entry(label.clone()).or_default();
                if same.is_empty() || self.tasks_under(section).next().is_some() {
                    same.push(section as u32);
                }
            }
            by_label
        });
        let below = by_label
            .range::<Box<str>, _>(Box::from(format!("{label}."))..Box::from(format!("{label}/")));
        let found = by_label.get(label).into_iter().chain(below.map(|(_, sections)| sections));
        found.flatten().map(|&section| section as usize).collect()
    }

    /// The index of the first section after `section` that is not inside it.
    pub(super) fn section_end(&self, section: usize) -> usize {
        let is_inside = |later: &&super::entry::Section| later.level > self.sections[section].level;
        section + 1 + self.sections[section + 1..].iter().take_while(is_inside).count()
    }

    /// The entries under a heading, and under the headings inside it.
    pub(super) fn tasks_under(&self, section: usize) -> impl DoubleEndedIterator<Item = Task<'_>> {
        let after = self.sections.get(self.section_end(section));
        let end = after.map_or(self.entries.len(), |after| after.first_entry as usize);
        let tasks =
            (self.sections[section].first_entry as usize..end).map(|index| self.task(index));
        tasks.filter(|task| task.entry().role != Role::Mention)
    }

    /// The text of a heading, without emphasis.
    pub(super) fn title(&self, section: usize) -> String {
        self.texts.get(self.sections[section].title).replace("**", "")
    }

    /// The first field with one of these `names` between a phase's heading and its first task.
    pub(super) fn opening_field(&self, phase: usize, names: Words) -> Option<OpeningField> {
        let heading = self.sections[phase];
        let next = (phase + 1..self.sections.len()).find(|&later| {
            self.sections[later].level <= heading.level || self.labels()[later].is_some()
        });
        let mut end =
            next.map_or(self.texts.input.len(), |next| self.sections[next].heading.start as usize);
        if let Some(first) = self.tasks_under(phase).next() {
            end = end.min(first.own_line().start);
        }
        let opening = self.texts.input.get(heading.heading.start as usize..end)?;
        let mut blocks = Blocks::new(opening);
        while let Some(block) = blocks.read() {
            let field =
                markdown::Field::of(block.content).filter(|field| names.has_bytes(field.name));
            if let Some(field) = field {
                let line = heading.line as usize + block.number - 1;
                return Some(OpeningField { line, value: field.value.to_str_lossy().into_owned() });
            }
        }
        None
    }

    /// The phases with their tasks. An empty one counts only at a level where others have tasks,
    /// which leaves out the headings of a section that merely discusses the phases.
    pub fn phases(&self) -> Vec<Phase<'_>> {
        let mut tasks = vec![vec![]; self.sections.len()];
        let mut level_counts = [self.tasks().next().is_none(); 7];
        for task in self.tasks() {
            if let Some(phase) = self.phase_around(task.entry().section) {
                tasks[phase].push(task);
                level_counts[usize::from(self.sections[phase].level)] = true;
            }
        }
        let is_listed = |&(section, _): &(usize, _)| {
            self.labels()[section].is_some()
                && level_counts[usize::from(self.sections[section].level)]
        };
        let listed = tasks.into_iter().enumerate().filter(is_listed);
        listed.map(|(section, tasks)| Phase { name: self.title(section), section, tasks }).collect()
    }

    /// A warning for each phase that has no task, since its work may be yet to plan.
    pub fn empty_phase_warnings(&self) -> Vec<String> {
        const SHOWN: usize = 10;
        let has_no_task = |section: &usize| self.tasks_under(*section).next().is_none();
        // A heading that has the label of a phase with tasks only discusses that.
        let is_new = |section: &usize| {
            self.labels()[*section].as_deref().is_some_and(|label| {
                let same = self.phases_labelled(label);
                same.first() == Some(section) && same.iter().all(has_no_task)
            })
        };
        let warning = |section: usize| {
            let (line, name) = (self.sections[section].line, self.title(section));
            format!("line {line}: '{name}' has no task, so its work may be yet to plan")
        };
        (0..self.sections.len())
            .filter(has_no_task)
            .filter(is_new)
            .take(SHOWN)
            .map(warning)
            .collect()
    }
}

impl Task<'_> {
    /// The heading of its phase.
    pub fn phase(self) -> Option<String> {
        Some(self.list.title(self.list.phase_around(self.entry().section)?))
    }

    /// What its phase says that it is for.
    pub fn goal(self) -> Option<String> {
        let phase = self.list.phase_around(self.entry().section)?;
        Some(self.list.opening_field(phase, GOAL_FIELD)?.value)
    }
}
