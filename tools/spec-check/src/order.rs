//! The rules that need only the list of tasks: its ids, its dependencies and its parallel steps.

use std::collections::{HashMap, HashSet};

use documents::tasks::{Duplicate, List, PhaseFault, PhaseFaultKind, Task};
use documents::vocabulary::check::{BEFORE_A_READ_FILE, COMMON_STEMS, CONSTITUTION, RUN};
use project::layout::{LAYOUTS, Layout};

use crate::finding::{Findings, Rule, excerpt};

pub fn check(list: &List, findings: &mut Findings) {
    for Duplicate { first, again } in list.duplicates() {
        let id = again.id().unwrap_or_default();
        findings.add(again.line(), Rule::DuplicateId, id, || {
            let (id, first) = (excerpt(id), first.line());
            format!("task {id} is also defined on line {first}; give one of them a new id")
        });
    }
    for unknown in list.unknown_dependencies() {
        findings.add(unknown.task.line(), Rule::UnknownId, &unknown.id, || {
            let (task, id) = (excerpt(unknown.task.name()), excerpt(&unknown.id));
            format!("task {task} depends on {id}, which is no task; correct the id or add the task")
        });
    }
    for cycle in list.cycles() {
        let names: Vec<_> = cycle.iter().take(20).map(|task| task.name()).collect();
        let subject = names.iter().min().map_or("", String::as_str);
        findings.add(cycle[0].line(), Rule::Cycle, subject, || {
            let names = excerpt(names.join(", "));
            match cycle.len() {
                1 => format!("task {names} depends on itself; remove that dependency"),
                _ => format!("tasks {names} depend on each other; remove one of the dependencies"),
            }
        });
    }
    for PhaseFault { line, kind, message } in list.phase_faults() {
        let rule = match kind {
            PhaseFaultKind::Unknown => Rule::UnknownId,
            PhaseFaultKind::Cycle => Rule::Cycle,
            PhaseFaultKind::Unread => {
                findings.warn(line, message);
                continue;
            }
        };
        findings.add(line, rule, &message, || message.clone());
    }
    if findings.rules.has(Rule::ParallelClash) {
        list.steps().iter().for_each(|step| clashes(step, findings));
    }
}

/// Reports each open task of a step that names a file which an earlier one names too.
fn clashes(step: &[Task], findings: &mut Findings) {
    let open: Vec<_> = step.iter().filter(|task| !task.is_done()).collect();
    if open.len() < 2 {
        return;
    }
    let mut named_by: HashMap<String, Task> = HashMap::new();
    for &task in open {
        let waits_for: HashSet<_> =
            task.depends_on().iter().filter_map(|id| task.resolve(id)).map(Task::index).collect();
        let mut clash = None;
        for file in files_to_change(task) {
            let earlier = named_by.insert(file.clone(), task);
            let is_parallel = |earlier: &Task| !waits_for.contains(&earlier.index());
            clash = clash.or(earlier.filter(is_parallel).map(|earlier| (earlier, file)));
        }
        if let Some((earlier, file)) = clash {
            findings.add(task.line(), Rule::ParallelClash, &file, || {
                let [first, second] = [earlier, task].map(|task| excerpt(task.name()));
                format!(
                    "parallel tasks {first} and {second} both name {}; put one after the other",
                    excerpt(&file)
                )
            });
        }
    }
}

/// The files that a task names, less those that it seems only to read or run.
fn files_to_change(task: Task) -> Vec<String> {
    let (mut files, text) = (task.files(), task.text());
    let mut is_read = words(&text).next().is_some_and(|verb| RUN.has(verb));
    let only_runs = is_read;
    let prose = task.prose();
    let mut read = HashSet::new();
    for word in words(&prose) {
        if is_read {
            read.insert(word.trim_start_matches("./"));
        }
        is_read = only_runs || BEFORE_A_READ_FILE.has(word);
    }
    files.retain(|file| {
        let stem = file.split('.').next().unwrap_or_default();
        !read.contains(file.as_str()) && !is_reference(file) && !COMMON_STEMS.contains(&stem)
    });
    files
}

fn words(text: &str) -> impl Iterator<Item = &str> {
    let words = text.split(|c: char| c.is_whitespace() || "`*()[],:;".contains(c));
    words.map(|word| word.trim_end_matches('.')).filter(|word| !word.is_empty())
}

/// Whether `file` is a document that tasks work from. The parts of a specification are not among
/// those, since their directory has a name that many paths share.
fn is_reference(file: &str) -> bool {
    let name = file.rsplit('/').next().unwrap_or(file);
    let is_of = |layout: &&Layout| {
        let is_parts = |other: &str| Some(other.trim_end_matches('/')) == layout.spec_parts_dir;
        let mut others = layout.other_documents.iter().map(|other| other.name);
        layout.role_of(name).is_some()
            || others.any(|other| file.contains(other) && !is_parts(other))
    };
    name.ends_with(".md") && (file.contains(CONSTITUTION) || LAYOUTS.iter().any(is_of))
}
