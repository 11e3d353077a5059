//! The part of a list that a question is about: all of it, one story or one phase.

use std::collections::BTreeSet;
use std::rc::Rc;

use base::{Error, Result, text};

use super::list::List;
use super::phase::Labels;
use super::task::Task;
use super::{id, id_list, title};
use crate::requirements;

#[derive(Clone, Copy, PartialEq)]
enum Standing {
    Inside,
    /// A task of no story that stands before open work of the story, and so comes first.
    Prerequisite,
    Outside,
}

/// By default, the whole list.
#[derive(Default)]
pub struct Scope {
    /// By the index of each task; `None` if all are inside.
    standings: Option<Vec<Standing>>,
}

impl Scope {
    /// The tasks of `story` (`US2` or `2`) that are in `phase` (`3`, `3.1` or `A`).
    pub fn new(list: &List, story: Option<&str>, phase: Option<&str>) -> Result<Self> {
        if story.is_none() && phase.is_none() {
            return Ok(Self::default());
        }
        let mut standings = match story {
            Some(story) => of_story(list, story)?,
            None => vec![Standing::Inside; list.entries.len()],
        };
        if let Some(phase) = phase {
            for (standing, is_in_phase) in standings.iter_mut().zip(in_phase(list, phase)?) {
                if !is_in_phase {
                    *standing = Standing::Outside;
                }
            }
        }
        let is_open_inside =
            |task: &Task| standings[task.index()] == Standing::Inside && !task.is_done();
        let last_open = list.entries().filter(is_open_inside).last().map_or(0, Task::index);
        for standing in &mut standings[last_open..] {
            if *standing == Standing::Prerequisite {
                *standing = Standing::Outside;
            }
        }
        Ok(Self { standings: Some(standings) })
    }

    fn standing(&self, task: Task) -> Standing {
        self.standings.as_ref().map_or(Standing::Inside, |standings| standings[task.index()])
    }

    /// Whether `task` is counted.
    pub fn contains(&self, task: Task) -> bool {
        self.standing(task) == Standing::Inside
    }

    /// Whether `task` has to be done for the scope to be.
    pub(super) fn needs(&self, task: Task) -> bool {
        self.standing(task) != Standing::Outside
    }
}

/// What `US2`, `us-02` and `2` have in common.
fn story_key(name: &str) -> String {
    title::story_number(name).unwrap_or(name).trim_start_matches('0').to_lowercase()
}

fn of_story(list: &List, story: &str) -> Result<Vec<Standing>> {
    let (wanted, mut known) = (story_key(story), BTreeSet::new());
    let mut standings = vec![Standing::Outside; list.entries.len()];
    // Where no task has a label, the headings say which story a task is of.
    let has_labels = list.entries().any(|task| !task.stories().is_empty());
    let of_sections = if has_labels { vec![] } else { stories_of_sections(list) };
    for task in list.entries() {
        let of_section = of_sections.get(task.entry().section as usize);
        let stories = of_section.map_or_else(|| task.stories(), |stories| stories.to_vec());
        standings[task.index()] = if stories.iter().any(|story| story_key(story) == wanted) {
            Standing::Inside
        } else if stories.is_empty() {
            task.parent().map_or(Standing::Prerequisite, |parent| standings[parent.index()])
        } else {
            Standing::Outside
        };
        if known.len() < 100 {
            known.extend(stories);
        }
    }
    if !standings.contains(&Standing::Inside) {
        return Err(Error::no(format!("no task has the story {story}"))
            .hint(text::choices("stories", known)));
    }
    Ok(standings)
}

/// For each section, the stories that its heading names, or else the nearest heading around it.
fn stories_of_sections(list: &List) -> Vec<Rc<[String]>> {
    let mut found: Vec<Rc<[String]>> = vec![];
    for section in &list.sections {
        let keys = requirements::mentions(list.texts.bytes(section.title)).map(|named| named.key);
        let stories = keys.filter(|key| title::story_number(key).is_some());
        let own: Rc<[_]> = stories.take(id_list::MOST).map(|key| key.to_uppercase()).collect();
        let outer = found.get(section.outer as usize).filter(|_| own.is_empty());
        found.push(outer.cloned().unwrap_or(own));
    }
    found
}

/// For each entry, whether it is in the phase. Phase 3 takes in phase 3.1.
fn in_phase(list: &List, phase: &str) -> Result<Vec<bool>> {
    let wanted = phase.to_lowercase();
    let is_wanted =
        |label: &[u8]| label == wanted.as_bytes() || id::is_below(label, wanted.as_bytes());
    let Labels(labels) = Labels::of(list);
    let phases: Vec<_> = labels
        .iter()
        .enumerate()
        .filter_map(|(section, label)| Some((section, label.as_deref()?)))
        .collect();
    let mut chosen: BTreeSet<_> = phases
        .iter()
        .filter(|(_, label)| is_wanted(label.as_bytes()))
        .map(|&(section, _)| section)
        .collect();
    // Phases that have letters, or numerals of another script, are also known by their turn.
    if !phases.iter().any(|(_, label)| id::is_numbered(label)) {
        let nth = wanted.parse::<usize>().ok().and_then(|turn| phases.get(turn.checked_sub(1)?));
        chosen.extend(nth.map(|&(section, _)| section));
    }
    let mut inside = vec![false; list.entries.len()];
    for task in list.entries() {
        inside[task.index()] = if phases.is_empty() {
            // With no such headings, as in most of Kiro's lists, task 3 and its children are phase 3.
            task.id().is_some_and(|id| is_wanted(id.as_bytes()))
                || task.parent().is_some_and(|parent| inside[parent.index()])
        } else {
            list.sections_around(task.entry().section as usize)
                .any(|section| chosen.contains(&section))
        };
    }
    if chosen.is_empty() && !inside.contains(&true) {
        let choices = text::choices("phases", phases.iter().map(|(_, label)| label.to_uppercase()));
        return Err(Error::no(format!("no phase {phase}")).hint(choices));
    }
    Ok(inside)
}
