//! `story-without-task` and `uncovered`: what the specification defines and no task cites.
//!
//! Both rules say that something is absent, so they first look for it more loosely than a citation
//! is read. A heading such as `## Phase 4: User Story 2` is enough for US2, if a task stands under
//! it, and `loose` says what is enough for a requirement.

use std::cell::LazyCell;
use std::collections::HashSet;

use base::text;
use documents::requirements::{Definition, Kind, Spec, id, mentions};
use documents::tasks::{List, remark_in};

use super::cited::{Citations, whole_of};
use super::loose::Loose;
use crate::finding::{EVERY, Findings, Rule, excerpt};

/// A list carries stories if one task in this many does. With fewer, they are only asides.
const TASKS_PER_STORY_LABEL: usize = 5;

/// Where the tasks cite nothing, more uncovered requirements than this are one finding.
const MOST_LISTED: usize = 10;

impl<'l> Citations<'l> {
    /// Adds to the `findings` of each part of the specification.
    pub fn stories_without_tasks(&self, list: &List, findings: &mut [Findings]) {
        let with_id = list.entries().filter(|task| task.id().is_some()).count();
        if self.with_story == 0 || self.with_story * TASKS_PER_STORY_LABEL < with_id {
            return;
        }
        let named = LazyCell::new(|| {
            let phases = list.phases().into_iter().filter(|phase| !phase.tasks.is_empty());
            let names = phases.map(|phase| phase.name);
            let mut named = HashSet::new();
            for text in names.chain(list.entries().map(|task| task.text())) {
                let keys = mentions(text.as_bytes()).map(|mention| mention.key);
                named.extend(keys.filter(|key| self.tasks.contains_key(key)));
            }
            named
        });
        for (spec, findings) in self.specs.iter().zip(findings) {
            for story in self.uncited(spec, Kind::Story) {
                if !named.contains(&id::key(&story.id)) {
                    findings.add(story.line, Rule::StoryWithoutTask, &id::key(&story.id), || {
                        let id = &story.id;
                        format!("no task carries [{id}]; add its tasks, or label those it has")
                    });
                }
            }
        }
    }

    /// Adds to the `findings` of each part of the specification. `bytes` are those of the `list`.
    pub fn uncovered(&self, list: &List, bytes: &[u8], findings: &mut [Findings]) {
        let loose = LazyCell::new(|| self.loose_citations(list, bytes));
        let is_covered = |spec: &Spec, requirement: &Definition| {
            let mut cited = [requirement].into_iter().chain(spec.wholes_of(requirement));
            loose.is_all || cited.any(|cited| loose.keys.contains(&id::key(&cited.id)))
        };
        for (spec, findings) in self.specs.iter().zip(findings) {
            if !findings.rules.has(Rule::Uncovered) {
                continue;
            }
            let mut uncovered = self.uncited(spec, Kind::Requirement);
            uncovered.retain(|requirement| !is_covered(spec, requirement));
            let count = uncovered.len();
            if count > MOST_LISTED && count == innermost(spec, Kind::Requirement).count() {
                findings.add(uncovered[0].line, Rule::Uncovered, EVERY, || {
                    format!("no task cites any of the {count} requirements; cite each in its task")
                });
                continue;
            }
            for requirement in uncovered {
                findings.add(requirement.line, Rule::Uncovered, &id::key(&requirement.id), || {
                    let id = excerpt(&requirement.id);
                    format!("no task cites requirement {id}; cite it in its task, or add one")
                });
            }
        }
    }

    /// The definitions of one kind that no task cites, though they are to be built.
    fn uncited(&self, spec: &'l Spec, kind: Kind) -> Vec<&'l Definition> {
        let uncited = innermost(spec, kind).filter(|definition| {
            self.tasks(spec, definition).next().is_none()
                && !is_set_aside(definition)
                && !spec.wholes_of(definition).any(is_set_aside)
        });
        uncited.collect()
    }

    fn loose_citations(&self, list: &List, bytes: &[u8]) -> Loose {
        let mut loose = Loose::read(list, bytes, |key| self.tasks.contains_key(key));
        // A task that cites `2.1` works on a requirement 2 that has no numbered criteria.
        for key in self.unknown.iter().map(|cited| id::key(&cited.id)) {
            let whole = whole_of(&key).filter(|whole| {
                self.specs.first().is_some_and(|spec| has_no_criteria(spec, whole))
            });
            loose.keys.extend(whole.map(str::to_owned));
        }
        loose
    }
}

/// The definitions of one kind, but for requirements that have criteria: those stand for them.
fn innermost<'s>(spec: &'s Spec, kind: Kind) -> impl Iterator<Item = &'s Definition> {
    spec.definitions().iter().filter(move |found| found.kind == kind && !found.has_criteria)
}

fn has_no_criteria(spec: &Spec, id: &str) -> bool {
    spec.position(id).is_some_and(|index| !spec.definitions()[index].has_criteria)
}

/// Whether a definition is struck through, or has a remark such as `(deferred)`.
fn is_set_aside(definition: &Definition) -> bool {
    // Such a remark stands in a title, or at the start of a longer text.
    definition.is_struck || remark_in(&text::clip(&definition.text, 200)).is_some()
}
