//! The part of a list that a question is about: all of it, one story or one phase.

use std::collections::BTreeSet;

use base::{Error, Result, text};

use super::id;
use super::label::worded_label;
use super::list::List;
use super::stories::{stories_of_sections, story_key};
use super::task::Task;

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
            |task: &Task| standings[task.index()] == Standing::Inside && !task.is_closed();
        let last_open = list.entries().rfind(is_open_inside).map_or(0, Task::index);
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

/// The sections that `phase` names: by a label such as `3`, by the text of any heading, or as
/// `Phase 3`. Phase 3 takes in phase 3.1.
pub(super) fn sections_named(list: &List, phase: &str) -> BTreeSet<usize> {
    let words = |title: &str| -> Vec<_> {
        title
            .split(|c: char| !c.is_alphanumeric())
            .filter(|word| !word.is_empty())
            .map(str::to_lowercase)
            .collect()
    };
    let by_label = |label: &str| list.phases_labelled(label).into_iter().collect::<BTreeSet<_>>();
    let by_title = || {
        let wanted = words(phase);
        (1..list.sections.len())
            .filter(|&section| !wanted.is_empty() && words(&list.title(section)) == wanted)
            .collect()
    };
    // Phases that have letters, or numerals of another script, are also known by their turn.
    let by_turn = || {
        let labels = || {
            list.labels()
                .iter()
                .enumerate()
                .filter_map(|(section, label)| Some((section, label.as_deref()?)))
        };
        let turn = phase
            .parse::<usize>()
            .ok()
            .filter(|_| !labels().any(|(_, label)| id::is_numbered(label)));
        turn.and_then(|turn| labels().nth(turn.checked_sub(1)?))
            .map(|(section, _)| section)
            .into_iter()
            .collect()
    };
    let by_words = || worded_label(phase).map(|label| by_label(&label)).unwrap_or_default();
    let ways: [&dyn Fn() -> BTreeSet<usize>; 4] =
        [&|| by_label(&phase.to_lowercase()), &by_turn, &by_title, &by_words];
    ways.into_iter().map(|way| way()).find(|found| !found.is_empty()).unwrap_or_default()
}

/// For each entry, whether it is in the phase.
fn in_phase(list: &List, phase: &str) -> Result<Vec<bool>> {
    let chosen = sections_named(list, phase);
    let labels: Vec<_> = list.labels().iter().flatten().collect();
    let mut inside = vec![false; list.entries.len()];
    for task in list.entries() {
        inside[task.index()] = if chosen.is_empty() && labels.is_empty() {
            // With no such headings, as in most of Kiro's lists, task 3 and its children are phase 3.
            task.id().is_some_and(|id| {
                id.eq_ignore_ascii_case(phase) || id::is_below(id.as_bytes(), phase.as_bytes())
            }) || task.parent().is_some_and(|parent| inside[parent.index()])
        } else {
            list.sections_around(task.entry().section as usize)
                .any(|section| chosen.contains(&section))
        };
    }
    if chosen.is_empty() && !inside.contains(&true) {
        let choices = match labels.is_empty() {
            true => text::choices(
                "headings",
                (1..list.sections.len()).map(|section| text::clip(&list.title(section), 40)),
            ),
            false => text::choices("phases", labels.iter().map(|label| label.to_uppercase())),
        };
        return Err(Error::no(format!("no phase {phase}")).hint(choices));
    }
    Ok(inside)
}
