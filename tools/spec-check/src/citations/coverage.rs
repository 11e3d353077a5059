//! `story-without-task` and `uncovered`: what the specification defines and no task cites.
//!
//! Both rules say that something is absent, so they first look for it more loosely than a citation
//! is read. Each of these is enough:
//!
//! ```text
//! ## Phase 4: User Story 2        for US2, if a task stands under it
//!   - **Implements:** 1.2, R3     for 1.2 and 3: ids after any label
//!   - _Requirements: all_         for every requirement
//! ```

use std::cell::LazyCell;
use std::collections::HashSet;

use base::text;
use bstr::ByteSlice;
use documents::requirements::{Definition, Kind, Spec, id, mentions};
use documents::tasks::List;
use markdown::Prose;

use super::{Citations, whole_of};
use crate::finding::{Findings, Rule, excerpt};

/// A list carries stories if one task in this many does. With fewer, they are only asides.
const TASKS_PER_STORY_LABEL: usize = 5;

/// Where the tasks cite nothing, more uncovered requirements than this are one finding.
const MOST_LISTED: usize = 10;

/// Words in a title by which its author says that nothing is to be built for now.
const SET_ASIDE: [&str; 9] = [
    "deferred",
    "descoped",
    "dropped",
    "future",
    "out of scope",
    "postponed",
    "removed",
    "superseded",
    "withdrawn",
];

/// Parts of labels that are followed by requirements, and of those that are followed by tasks.
const REQUIREMENT_LABELS: [&str; 5] = ["requi", "validates", "需求", "要件", "요구"];
const TASK_LABELS: [&str; 8] = ["depend", "deps", "block", "after", "prereq", "task", "依", "의존"];
const WORDS_FOR_ALL: [&str; 7] = ["all", "todos", "todas", "全", "所有", "すべて", "모든"];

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
                    findings.add(story.line, Rule::StoryWithoutTask, || {
                        let id = &story.id;
                        format!("no task carries [{id}]; add its tasks, or label those it has")
                    });
                }
            }
        }
    }

    /// Adds to the `findings` of each part of the specification. `tasks` is the text of the list.
    pub fn uncovered(&self, tasks: &[u8], findings: &mut [Findings]) {
        let loose = LazyCell::new(|| self.loose_citations(tasks));
        let is_covered = |requirement: &Definition| {
            let key = id::key(&requirement.id);
            let whole = whole_of(&key).filter(|_| requirement.parent.is_some());
            loose.is_all
                || [Some(&*key), whole].iter().flatten().any(|key| loose.keys.contains(*key))
        };
        for (spec, findings) in self.specs.iter().zip(findings) {
            if !findings.rules.has(Rule::Uncovered) {
                continue;
            }
            let mut uncovered = self.uncited(spec, Kind::Requirement);
            uncovered.retain(|requirement| !is_covered(requirement));
            let count = uncovered.len();
            if count > MOST_LISTED && count == innermost(spec, Kind::Requirement).count() {
                findings.add(uncovered[0].line, Rule::Uncovered, || {
                    format!("no task cites any of the {count} requirements; cite each in its task")
                });
                continue;
            }
            for requirement in uncovered {
                findings.add(requirement.line, Rule::Uncovered, || {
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
                && !definition.parent.is_some_and(|whole| is_set_aside(&spec.definitions()[whole]))
        });
        uncited.collect()
    }

    fn loose_citations(&self, tasks: &[u8]) -> Loose {
        let mut loose = Loose::default();
        // A task that cites `2.1` works on a requirement 2 that has no numbered criteria.
        for key in self.unknown.iter().map(|cited| id::key(&cited.id)) {
            let whole = whole_of(&key).filter(|whole| {
                self.specs.first().is_some_and(|spec| has_no_criteria(spec, whole))
            });
            loose.keys.extend(whole.map(str::to_owned));
        }
        for line in Prose::new(tasks) {
            let Some((label, value)) = field(&line.text) else { continue };
            let has = |parts: &[&str]| parts.iter().any(|part| label.contains(part));
            let opening = value[..value.len().min(12)].to_ascii_lowercase();
            loose.is_all |= has(&REQUIREMENT_LABELS)
                && WORDS_FOR_ALL.iter().any(|word| opening.starts_with_str(word))
                && !opening.starts_with(b"allow");
            let opens_with_id = id::labelled_len(value).or(id::number_len(value)).is_some();
            if opens_with_id && !has(&TASK_LABELS) {
                // A whole number with no letter before it is more often an amount.
                let ids = mentions(value).filter(|mention| {
                    mention.key.contains('.') || value[mention.start].is_ascii_alphabetic()
                });
                let keys = ids.map(|mention| mention.key);
                loose.keys.extend(keys.filter(|key| self.tasks.contains_key(key)));
            }
        }
        loose
    }
}

/// What a list of tasks may be taken to cite.
#[derive(Default)]
struct Loose {
    keys: HashSet<String>,
    is_all: bool,
}

/// The label, in lower case, and the value of a line such as `- **Implements:** 1.2`.
fn field(line: &[u8]) -> Option<(String, &[u8])> {
    const LONGEST_LABEL: usize = 40;
    let text = markdown::list_item(line).unwrap_or(line).trim_ascii_start();
    let start = &text[..text.len().min(LONGEST_LABEL)];
    let (label, colon) =
        [":", "："].into_iter().find_map(|colon| Some((start.split_once_str(colon)?.0, colon)))?;
    let value = text[label.len() + colon.len()..].trim_start_with(|c| " *_".contains(c));
    (!label.starts_with(b"[")).then(|| (label.to_str_lossy().to_lowercase(), value))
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
    let text = text::clip(&definition.text, 200).to_lowercase();
    let mut remarks = text.split(['(', '[', '—']).skip(1);
    let is_word = |remark: &str| {
        let words = remark.trim_start_matches([' ', '*', '_']);
        SET_ASIDE.iter().any(|word| words.starts_with(word))
    };
    definition.is_struck || remarks.any(is_word)
}
