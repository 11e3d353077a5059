//! A task list: its tasks, in any of their shapes, and its phases.

use std::collections::HashMap;

use crate::markdown::{self, Prose, ProseLine};
use bstr::ByteSlice;

use super::mark;
use super::shape::{self, Shape};
use super::task::Task;

const PHASE_WORDS: [&str; 11] = [
    "phase",
    "阶段",
    "階段",
    "フェーズ",
    "단계",
    "페이즈",
    "fase",
    "etapa",
    "фаза",
    "этап",
    "giai đoạn",
];

/// How deep a line lies: a heading at its level, then a paragraph, then a list item by its indent.
const PARAGRAPH: usize = 7;
const ITEM: usize = 8;

pub struct Phase {
    pub name: String,
    level: usize,
}

#[derive(Default)]
pub struct List {
    pub tasks: Vec<Task>,
    pub phases: Vec<Phase>,
    pub doubts: Vec<String>,
}

/// A task, or a second mention of one.
struct Entry {
    shape: Shape,
    task: Task,
    /// The entry that it stands under.
    parent: Option<usize>,
    /// If boxes stand under it, whether all are ticked.
    steps_done: Option<bool>,
}

#[derive(Default)]
struct Parser {
    entries: Vec<Entry>,
    phases: Vec<Phase>,
    /// The phases that the line is in, the innermost last.
    open_phases: Vec<usize>,
    heading: usize,
    /// The depth and index of the entries that the line is under, the innermost last.
    open_entries: Vec<(usize, usize)>,
    /// In a table, its column of statuses if it has one.
    table: Option<Option<usize>>,
}

impl List {
    pub fn parse(bytes: &[u8]) -> Self {
        let (mut prose, mut parser) = (Prose::new(bytes), Parser::default());
        prose.by_ref().for_each(|line| parser.line(&line));
        let Parser { mut entries, phases, .. } = parser;
        find_steps(&mut entries);
        let mut list = Self { tasks: vec![], phases, doubts: prose.doubts };
        for Entry { task, steps_done, .. } in merge_mentions(entries) {
            let open = task.marks.iter().find(|mark| !mark.done);
            // Its boxes stand for an entry, unless that would hide that it is still open.
            if steps_done.is_some_and(|done| !done || open.is_none()) {
                continue;
            }
            if let Some(open) = open
                && (steps_done.is_some() || task.marks.iter().any(|mark| mark.done))
            {
                let (line, name) = (open.line, task.id.as_deref().unwrap_or("a task"));
                list.doubts.push(format!(
                    "line {line}: {name} is open here but done elsewhere, so it counts as open"
                ));
            }
            list.tasks.push(task);
        }
        list
    }

    /// The phases with their tasks. An empty one counts only at a level where others have tasks,
    /// which leaves out the headings of a section that merely discusses the phases.
    pub fn by_phase(&self) -> Vec<(&str, Vec<&Task>)> {
        let mut tasks = vec![vec![]; self.phases.len()];
        let mut levels = [self.tasks.is_empty(); 7];
        for (task, phase) in self.tasks.iter().filter_map(|task| Some((task, task.phase?))) {
            tasks[phase].push(task);
            levels[self.phases[phase].level] = true;
        }
        self.phases
            .iter()
            .zip(tasks)
            .filter(|(phase, _)| levels[phase.level])
            .map(|(phase, tasks)| (phase.name.as_str(), tasks))
            .collect()
    }

    /// The first open task and, if it is parallel, those that may run beside it.
    pub fn next(&self) -> &[Task] {
        let open = &self.tasks[self.tasks.iter().take_while(|task| task.is_done()).count()..];
        let beside =
            |task: &&Task| task.parallel && !task.is_done() && task.heading == open[0].heading;
        &open[..open.iter().take_while(beside).count().max(1).min(open.len())]
    }
}

impl Parser {
    fn line(&mut self, line: &ProseLine) {
        let trimmed = line.text.trim_end_with(char::is_whitespace);
        let (text, end, number) = (markdown::unquote(trimmed), trimmed.len(), line.number);
        // Every slice below runs to the end of the line, so its length tells its place.
        let offset = |rest: &[u8]| line.start + end - rest.len();
        let table = self.table.take();
        if text.is_empty() {
            return;
        }
        let depth = ITEM + end - text.len();
        self.close(depth);
        if let Some((level, title)) = markdown::heading(text) {
            let item = without_bullets(title);
            self.heading(level, title, shape::heading(item, offset(item), number), number);
        } else if let Some(cells) = markdown::table_cells(text) {
            let cells: Vec<_> = cells.map(|(at, cell)| (offset(text) + at, cell)).collect();
            if let Some(task) = shape::row(&cells, table.flatten(), number) {
                self.add(Shape::Row, task, None);
            }
            let column = || cells.iter().position(|(_, title)| mark::is_status_column(title));
            self.table = Some(table.unwrap_or_else(column));
        } else if text.starts_with(b"---") {
            self.close(0);
        } else {
            let item = without_bullets(text);
            let bulleted = item.len() < text.len();
            if let Some((shape, task)) = shape::item(item, offset(item), number, bulleted) {
                // The next task ends a paragraph that is a task, unless it is indented below it.
                if task.id.is_some() && depth == ITEM {
                    self.close(PARAGRAPH);
                }
                let depth =
                    if bulleted || !self.open_entries.is_empty() { depth } else { PARAGRAPH };
                let depth = (!task.has_box()).then_some(depth);
                self.add(shape, task, depth);
            } else if let Some(&(_, index)) = self.open_entries.last() {
                self.entries[index].task.marks.extend(shape::status(item, offset(item), number));
            }
        }
    }

    /// Ends the entries at `depth` or deeper.
    fn close(&mut self, depth: usize) {
        while self.open_entries.pop_if(|(open, _)| *open >= depth).is_some() {}
    }

    /// With a `depth`, the deeper lines that follow belong to the entry.
    fn add(&mut self, shape: Shape, task: Task, depth: Option<usize>) {
        let parent = self.open_entries.last().map(|&(_, index)| index);
        self.open_entries.extend(depth.map(|depth| (depth, self.entries.len())));
        let task = Task { heading: self.heading, phase: self.open_phases.last().copied(), ..task };
        self.entries.push(Entry { shape, task, parent, steps_done: None });
    }

    fn heading(&mut self, level: usize, title: &[u8], task: Option<Task>, line: usize) {
        self.close(level);
        self.open_phases.retain(|&phase| self.phases[phase].level < level);
        if let Some(task) = task {
            return self.add(Shape::Heading, task, Some(level));
        }
        // A heading inside a heading task does not part it from the task after it.
        if self.open_entries.is_empty() {
            self.heading = line;
        }
        let name = title.to_str_lossy();
        if is_phase(&name) {
            self.open_phases.push(self.phases.len());
            self.phases
                .push(Phase { name: name.trim_end_matches(['#', ' ']).replace("**", ""), level });
        }
    }
}

fn without_bullets(mut text: &[u8]) -> &[u8] {
    while let Some(inner) = markdown::list_item(text) {
        text = inner;
    }
    // `-[ ] x` does not render as a box, but is meant as one.
    text.strip_prefix(b"-").filter(|rest| rest.starts_with(b"[")).unwrap_or(text)
}

/// Tells each entry of the boxes under it.
fn find_steps(entries: &mut [Entry]) {
    for i in (0..entries.len()).rev() {
        let Entry { shape, ref task, parent, steps_done } = entries[i];
        let done = if shape == Shape::Box { Some(task.is_done()) } else { steps_done };
        if let (Some(parent), Some(done)) = (parent, done) {
            *entries[parent].steps_done.get_or_insert(true) &= done;
        }
    }
}

/// Leaves out the entries that only mention a task, and gives that task their marks.
fn merge_mentions(mut entries: Vec<Entry>) -> impl Iterator<Item = Entry> {
    let ranks: Vec<_> = entries.iter().map(|entry| (entry.shape, !entry.task.has_box())).collect();
    let mut best: HashMap<&str, usize> = HashMap::new();
    for (i, entry) in entries.iter().enumerate() {
        let Some(id) = &entry.task.id else { continue };
        let best = best.entry(id).or_insert(i);
        if ranks[i] < ranks[*best] {
            *best = i;
        }
    }
    let mentioned = |(i, entry): (usize, &Entry)| {
        let task = best[entry.task.id.as_deref()?];
        // Two boxes or two headings with one id are two tasks.
        let is_twin = entry.shape == entries[task].shape
            && (entry.shape == Shape::Heading || entry.task.has_box());
        (i != task && !is_twin).then_some(task)
    };
    let mentions: Vec<_> = entries.iter().enumerate().map(mentioned).collect();
    for (i, &task) in mentions.iter().enumerate() {
        let Some(task) = task else { continue };
        let (shape, mut marks) = (entries[i].shape, std::mem::take(&mut entries[i].task.marks));
        // The tick in `- ✅ T001 has a test` is not about the work.
        marks.retain(|mark| shape != Shape::Line || !mark.done || mark.inside.is_some());
        entries[task].task.marks.append(&mut marks);
    }
    entries.into_iter().zip(mentions).filter_map(|(entry, task)| task.is_none().then_some(entry))
}

/// `Phase 1: Setup`, `Phase 3.1`, `Phase A`, `阶段 2：`, `第二阶段`, but not `Phase Dependencies`.
fn is_phase(title: &str) -> bool {
    let title = title.trim_start_matches(|c: char| !c.is_alphanumeric()).to_lowercase();
    let is_numeral = |c: char| c.is_numeric() || "零一二三四五六七八九十".contains(c);
    let counted = title.trim_start_matches('第').trim_start();
    let after_count = counted.trim_start_matches(is_numeral);
    PHASE_WORDS.iter().any(|word| match title.strip_prefix(word) {
        Some(rest) => {
            let label =
                rest.trim_start().split(|c: char| !c.is_alphanumeric()).next().unwrap_or_default();
            let letters = label.trim_end_matches(|c: char| c.is_ascii_digit());
            let is_letter = rest.starts_with(char::is_whitespace)
                && (letters.len() == 1
                    || !letters.is_empty() && letters.chars().all(|c| "ivx".contains(c)));
            rest.trim_start_matches([' ', '\u{a0}', '\u{3000}', '-']).starts_with(is_numeral)
                || is_letter
        }
        None => {
            !word.is_ascii()
                && after_count.len() < counted.len()
                && after_count.trim_start().starts_with(word)
        }
    })
}
