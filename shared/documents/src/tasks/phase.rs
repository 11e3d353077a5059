//! The headings that are phases.
//!
//! ```text
//! worded      ## Phase 1: Setup    ## Phase 3.1    ## Phase A    ## 阶段 2    ## 第二阶段
//! numbered    ## 1. Parser         only the outermost, and only where no worded phase has a task
//! neither     ## Phase Dependencies
//! ```

use super::id;
use super::list::List;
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

pub struct Phase<'l> {
    pub name: String,
    /// Its counted tasks, without those of a phase inside it.
    pub tasks: Vec<Task<'l>>,
}

/// The label of each section that is a phase, such as `3.1` or `a`, by the section's index.
pub(super) struct Labels(pub Vec<Option<Box<str>>>);

impl Labels {
    pub fn of(list: &List) -> Self {
        let titles = || list.sections.iter().map(|section| list.texts.get(section.title));
        let worded = Self(titles().map(worded_label).collect());
        if worded.hold_a_task(list) {
            return worded;
        }
        let mut numbered = Self(vec![]);
        for (section, title) in list.sections.iter().zip(titles()) {
            let is_inner = numbered.phase_of(list, section.outer).is_some();
            numbered.0.push(numbered_label(title).filter(|_| !is_inner && section.level > 1));
        }
        if numbered.hold_a_task(list) { numbered } else { worded }
    }

    /// The innermost phase that `section` is, or is in.
    fn phase_of(&self, list: &List, section: u32) -> Option<usize> {
        list.sections_around(section as usize).find(|&section| self.0[section].is_some())
    }

    fn hold_a_task(&self, list: &List) -> bool {
        list.tasks().any(|task| self.phase_of(list, task.entry().section).is_some())
    }
}

impl List<'_> {
    /// The phases with their tasks. An empty one counts only at a level where others have tasks,
    /// which leaves out the headings of a section that merely discusses the phases.
    pub fn phases(&self) -> Vec<Phase<'_>> {
        let labels = Labels::of(self);
        let mut tasks = vec![vec![]; self.sections.len()];
        let mut level_counts = [self.tasks().next().is_none(); 7];
        for task in self.tasks() {
            if let Some(phase) = labels.phase_of(self, task.entry().section) {
                tasks[phase].push(task);
                level_counts[usize::from(self.sections[phase].level)] = true;
            }
        }
        let mut phases = vec![];
        for ((section, label), tasks) in self.sections.iter().zip(labels.0).zip(tasks) {
            if label.is_some() && level_counts[usize::from(section.level)] {
                let title = self.texts.get(section.title).trim_end_matches(['#', ' ']);
                phases.push(Phase { name: title.replace("**", ""), tasks });
            }
        }
        phases
    }
}

fn without_decoration(title: &str) -> &str {
    title.trim_start_matches(|c: char| !c.is_alphanumeric())
}

fn is_numeral(c: char) -> bool {
    c.is_numeric() || !c.is_ascii() && "零一二三四五六七八九十".contains(c)
}

/// The number or letter, in lower case, of a title that has a word for "phase".
pub(super) fn worded_label(title: &str) -> Option<Box<str>> {
    let start: String = without_decoration(title).chars().take(24).collect();
    let title = start.to_lowercase();
    if let Some(rest) = PHASE_WORDS.iter().find_map(|word| title.strip_prefix(word)) {
        let text = rest.trim_start_matches(|c: char| c.is_whitespace() || c == '-');
        let label = text.split(|c: char| !c.is_alphanumeric() && c != '.').next()?;
        let letters = label.trim_end_matches(|c: char| c.is_ascii_digit() || c == '.');
        let is_roman = !letters.is_empty() && letters.chars().all(|c| "ivx".contains(c));
        let is_letter = rest.starts_with(char::is_whitespace) && (letters.len() == 1 || is_roman);
        return (text.starts_with(is_numeral) || is_letter)
            .then(|| label.trim_end_matches('.').into());
    }
    // In Chinese, Japanese and Korean the number may come first.
    let counted = title.trim_start_matches('第').trim_start();
    let (label, rest) =
        counted.split_at(counted.len() - counted.trim_start_matches(is_numeral).len());
    let is_word = |word: &&str| !word.is_ascii() && rest.trim_start().starts_with(word);
    (!label.is_empty() && PHASE_WORDS.iter().any(is_word)).then(|| label.into())
}

/// The number that a title opens with. `## 3 open questions` and `## 2026 plan` have none.
pub(super) fn numbered_label(title: &str) -> Option<Box<str>> {
    let title = without_decoration(title);
    let bare = || {
        let (number, rest) = id::split_number(title)?;
        let is_title =
            number.len() <= 2 && !rest.strip_prefix(' ')?.starts_with(char::is_lowercase);
        is_title.then_some((number, rest))
    };
    Some(id::split_numbered(title).or_else(bare)?.0.to_lowercase().into())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn labels() {
        for (title, label) in [
            ("Phase 1: Setup", Some("1")),
            ("🚀 **PHASE 3.1.** Tests", Some("3.1")),
            ("Phase A", Some("a")),
            ("Phase IV - Polish", Some("iv")),
            ("阶段 2：核心", Some("2")),
            ("第二阶段", Some("二")),
            ("Phase Dependencies", None),
            ("1. Parser", Some("1")),
            ("2 Writer", Some("2")),
            ("3 open questions", None),
            ("2026 Plan", None),
        ] {
            assert_eq!(worded_label(title).or(numbered_label(title)).as_deref(), label, "{title}");
        }
    }
}
