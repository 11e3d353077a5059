//! A task list: its tasks, in any of their shapes, and its phases.

use std::collections::HashSet;

use bstr::ByteSlice;
use shared::markdown::{self, Prose, ProseLine};

use crate::task::{Checkbox, Task, split_id};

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
const DONE_WORDS: [&str; 10] = [
    "complete",
    "completed",
    "done",
    "完成",
    "已完成",
    "完了",
    "완료",
    "completado",
    "concluído",
    "x",
];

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

/// How a task is written. Where two shapes have one id, the later is only a mention of the earlier.
#[derive(Clone, Copy, PartialEq)]
enum Shape {
    Box,
    Heading,
    Other,
}

#[derive(Default)]
struct Parser {
    found: Vec<(Shape, Task)>,
    phases: Vec<Phase>,
    /// The phases that the line is in, the innermost last.
    open_phases: Vec<usize>,
    heading: usize,
    /// The level and index of the heading tasks that the line is under.
    open_headings: Vec<(usize, usize)>,
    /// The heading tasks that have boxes under them.
    replaced: HashSet<usize>,
}

impl List {
    pub fn parse(bytes: &[u8]) -> Self {
        let (mut prose, mut parser) = (Prose::new(bytes), Parser::default());
        prose.by_ref().for_each(|line| parser.line(&line));
        let Parser { found, phases, replaced, .. } = parser;
        let ids = |shapes: &[Shape]| -> HashSet<String> {
            found
                .iter()
                .filter(|(shape, _)| shapes.contains(shape))
                .filter_map(|(_, task)| task.id.clone())
                .collect()
        };
        let mixed = found.iter().any(|(shape, _)| *shape != Shape::Box);
        let (boxed, mut taken) = if mixed {
            (ids(&[Shape::Box]), ids(&[Shape::Box, Shape::Heading]))
        } else {
            Default::default()
        };
        let kept =
            found.into_iter().enumerate().filter(|(i, (shape, task))| match (shape, &task.id) {
                (Shape::Heading, Some(id)) => !boxed.contains(id) && !replaced.contains(i),
                (Shape::Other, Some(id)) => taken.insert(id.clone()),
                _ => true,
            });
        Self { tasks: kept.map(|(_, (_, task))| task).collect(), phases, doubts: prose.doubts }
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
        let open = &self.tasks[self.tasks.iter().take_while(|task| task.done).count()..];
        let beside = |task: &&Task| task.parallel && !task.done && task.heading == open[0].heading;
        &open[..open.iter().take_while(beside).count().max(1).min(open.len())]
    }
}

impl Parser {
    fn line(&mut self, line: &ProseLine) {
        let text = markdown::unquote(&line.text);
        // Every slice below runs to the end of the line, so its length tells its place.
        let offset = |rest: &[u8]| line.start + line.text.len() - rest.len();
        if let Some((level, title)) = markdown::heading(text) {
            let title_end = line.start + line.text.trim_ascii_end().len();
            self.heading(level, title, title_end - title.len(), line.number);
        } else if let Some(cells) = markdown::table_cells(text) {
            self.row(cells.map(|(at, cell)| (offset(text) + at, cell)).collect(), line.number);
        } else {
            let mut item = text;
            while let Some(inner) = markdown::list_item(item) {
                item = inner;
            }
            // `-[ ] x` does not render as a box, but is meant as one.
            let item =
                item.strip_prefix(b"-").filter(|rest| rest.starts_with(b"[")).unwrap_or(item);
            match item_task(item, offset(item), line.number, item.len() < text.len()) {
                Some((shape, task)) => self.add(shape, task),
                None => self.status(item),
            }
        }
    }

    fn add(&mut self, shape: Shape, task: Task) {
        if shape == Shape::Box {
            self.replaced.extend(self.open_headings.drain(..).map(|(_, index)| index));
        }
        self.found.push((
            shape,
            Task { heading: self.heading, phase: self.open_phases.last().copied(), ..task },
        ));
    }

    fn heading(&mut self, level: usize, title: &[u8], offset: usize, line: usize) {
        self.open_headings.retain(|(open, _)| *open < level);
        self.open_phases.retain(|&phase| self.phases[phase].level < level);
        if let Some(task) = heading_task(title, offset, line) {
            self.open_headings.push((level, self.found.len()));
            return self.add(Shape::Heading, task);
        }
        // A heading inside a heading task does not part it from the task after it.
        if self.open_headings.is_empty() {
            self.heading = line;
        }
        let name = title.to_str_lossy();
        if is_phase(&name) {
            self.open_phases.push(self.phases.len());
            self.phases
                .push(Phase { name: name.trim_end_matches(['#', ' ']).replace("**", ""), level });
        }
    }

    /// `| T001 | [X] | Add x |`, the cells in any order.
    fn row(&mut self, cells: Vec<(usize, &[u8])>, line: usize) {
        let boxed = cells.iter().enumerate().find_map(|(i, (at, cell))| {
            let inner = cell.strip_prefix(b"- ").unwrap_or(cell);
            Some((
                i,
                at + cell.len() - inner.len(),
                Checkbox::at(inner).filter(|checkbox| !checkbox.doubtful)?,
            ))
        });
        let Some((column, offset, checkbox)) = boxed else { return };
        let words = cells
            .iter()
            .enumerate()
            .map(|(i, (_, cell))| if i == column { checkbox.rest } else { cell });
        let task = Task::new(&bstr::join(" ", words.filter(|cell| !cell.is_empty())), line);
        if task.id.is_some() {
            self.add(Shape::Other, task.with_box(&checkbox, offset));
        }
    }

    /// `**Status**: Complete` under a heading task.
    fn status(&mut self, text: &[u8]) {
        let Some(&(_, index)) = self.open_headings.last() else { return };
        let line = text.to_str_lossy().to_lowercase().replace(['*', '_', '`'], "");
        let value = line.split_once([':', '：']).filter(|(label, _)| {
            ["status", "状态", "狀態", "ステータス", "상태", "estado"].contains(&label.trim())
        });
        let task = &mut self.found[index].1;
        if let Some((_, value)) = value.filter(|_| task.mark.is_none()) {
            let mut words =
                value.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty());
            task.done =
                words.next().map_or(value.contains('✅'), |word| DONE_WORDS.contains(&word));
        }
    }
}

/// The task in a list item or, if it has an id, on a line with no bullet.
fn item_task(item: &[u8], offset: usize, line: usize, bulleted: bool) -> Option<(Shape, Task)> {
    let bare = &item[item.iter().take_while(|b| b"*_~".contains(b)).count()..];
    if let Some(checkbox) = Checkbox::at(bare) {
        let task =
            Task::new(checkbox.rest, line).with_box(&checkbox, offset + item.len() - bare.len());
        if !checkbox.doubtful && (bulleted || task.id.is_some()) {
            return Some((Shape::Box, task));
        }
        // `[P]` and `[US1]` are tags, and flipping one would lose it.
        let as_tag = Task::new(bare, line);
        let is_tag = as_tag.parallel && !task.parallel
            || as_tag.stories.len() > task.stories.len()
            || as_tag.id != task.id;
        return (bulleted && task.id.is_some() && !is_tag).then_some((Shape::Other, task));
    }
    // `- T001 [x] Add x`
    let at = bare.iter().take(24).position(|&b| b == b'[').filter(|_| bulleted)?;
    let checkbox = Checkbox::at(&bare[at..]).filter(|checkbox| !checkbox.doubtful)?;
    split_id(bare[..at].to_str().ok()?)
        .filter(|(_, rest)| !rest.contains(char::is_alphanumeric))?;
    let start = item.len() - bare.len() + at;
    let task = Task::new(&[&item[..start], checkbox.rest].concat(), line);
    Some((Shape::Other, task.with_box(&checkbox, offset + start)))
}

/// `### T001: Add x`, with a box or a ✅ anywhere in it.
fn heading_task(title: &[u8], offset: usize, line: usize) -> Option<Task> {
    let boxed = title.find_iter("[").find_map(|at| {
        Some((at, Checkbox::at(&title[at..]).filter(|b| !b.doubtful && b.width > 0)?))
    });
    let rest = boxed
        .as_ref()
        .map_or(title.to_vec(), |(at, checkbox)| [&title[..*at], checkbox.rest].concat());
    let rest = rest.to_str_lossy().replace('✅', "");
    let rest = rest.trim_start_matches(|c: char| !c.is_ascii() && !c.is_alphanumeric() || c == ' ');
    let task = Task::new(rest.strip_prefix("Task ").unwrap_or(rest).as_bytes(), line);
    // Headings also start with the ids of stories and requirements, and with ranges of tasks.
    task.id
        .as_ref()
        .filter(|id| id.starts_with('T') && !task.text.starts_with(['-', '–', '~', ',']))?;
    Some(match boxed {
        Some((at, checkbox)) => task.with_box(&checkbox, offset + at),
        None => Task { done: title.contains_str("✅"), ..task },
    })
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
