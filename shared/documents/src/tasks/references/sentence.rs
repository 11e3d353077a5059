//! Whose dependency a sentence states. Each of these stands in the details of T004:
//!
//! ```text
//! Depends on: T003, T009                   T004's: nothing stands before the phrase
//! This task must run after T009            T004's
//! T005 depends on T004                     another task's
//! T009 (export) runs after T003            another task's
//! The tests should pass after T009         unclear
//! Dependencies: T005 depends on T004       unclear: the ids open a sentence of their own
//! ```
//!
//! Where it is unclear, only an earlier task counts. Tasks run in order, so a mistake about one of
//! those costs little, while a mistake about a later one holds work up or makes a cycle.

use std::cmp::Ordering;

use markdown::without_bullets;

use super::phrase::dependency_at;
use crate::tasks::id;
use crate::tasks::id_list::Reference;
use crate::tasks::title::Title;
use crate::vocabulary::order::{AND, BEFORE, FINISH, LINKING};

/// How far the words on each side of a dependency are read, which keeps a long line linear.
const NEAR: usize = 200;

#[derive(Clone, Copy, PartialEq)]
pub enum Subject {
    This,
    Another,
    Unclear,
}

/// What stands around a phrase and its ids.
pub struct Sentence<'a> {
    /// The id of the task that it is written in.
    pub own: Option<&'a str>,
    /// From the end of the previous dependency, or else from the start of the task.
    pub before: &'a str,
    pub after: &'a str,
    pub is_in_title: bool,
    /// The subject of the previous dependency.
    pub previous: Option<Subject>,
}

impl Sentence<'_> {
    pub fn subject(&self) -> Subject {
        let (earlier, clause) = split_clause(self.before);
        let last = words(clause).rev().find(|word| !LINKING.has(word));
        // In a detail such as `T007 (depends on T004)`, the subject stands before the bracket.
        let is_remark = !self.is_in_title && last.is_none() && earlier.ends_with('(');
        let opening =
            if is_remark { split_clause(&earlier[..earlier.len() - 1]).1 } else { clause };
        let shared_subject = self.previous.filter(|_| earlier.is_empty());
        let is_own_id = |word: &str| self.compare(word) == Some(Ordering::Equal);
        if last.is_some_and(|word| id::is_task_id(word) && self.is_another(word))
            || shared_subject.is_none() && opening_id(opening).is_some_and(|id| self.is_another(id))
        {
            return Subject::Another;
        }
        let is_this = last.is_none_or(is_own_id) || self.is_first_sentence(earlier);
        match shared_subject {
            Some(subject) if subject != Subject::This => subject,
            _ if is_this && !self.ids_open_a_sentence() => Subject::This,
            _ => Subject::Unclear,
        }
    }

    /// Whether the clause after `earlier` is still the task itself: `T004 Add x, y after T009`.
    fn is_first_sentence(&self, earlier: &str) -> bool {
        let (_id, words) = earlier.split_once(' ').unwrap_or_default();
        self.is_in_title
            && self.previous.is_none()
            && !words.contains(['(', '（', ';', '；', '。', '—'])
            && !words.contains(". ")
            && !words.ends_with('.')
    }

    /// Those of its `references` that this task depends on.
    pub fn own_dependencies(
        &self,
        subject: Subject,
        references: Vec<Reference>,
    ) -> impl Iterator<Item = Reference> {
        // A task names itself without harm in `after T001-T020`, and in `After T004, commit`.
        let ends_here = !self.after.trim_start_matches(' ').starts_with(is_more_text);
        let may_be_itself = subject == Subject::This && references.len() == 1 && ends_here;
        references.into_iter().filter(move |reference| match self.compare(&reference.id) {
            _ if subject == Subject::Another => false,
            Some(Ordering::Equal) => may_be_itself,
            Some(Ordering::Greater) => subject == Subject::This,
            Some(Ordering::Less) | None => true,
        })
    }

    /// How `id` is numbered against this task, if they are ids of one kind.
    fn compare(&self, id: &str) -> Option<Ordering> {
        id::order(id, self.own?)
    }

    fn is_another(&self, id: &str) -> bool {
        let is_id = id::split_lettered(id).is_some() && id::is_task_id(id);
        self.compare(id).map_or(is_id, Ordering::is_ne)
    }

    /// As T005 does in `Dependencies: T005 runs after T004`, or `T005 must finish before T007`.
    fn ids_open_a_sentence(&self) -> bool {
        let length = self.after.char_indices().nth(NEAR).map_or(self.after.len(), |(at, _)| at);
        let near = &self.after[..length];
        let mut rest = near.split(['\n', ';', ',', '(', ')']).next().unwrap_or_default();
        loop {
            let (word, next) = rest.trim_start().split_once(' ').unwrap_or((rest.trim(), ""));
            if dependency_at(rest.trim_start()).is_some() || BEFORE.has(word) {
                return true;
            }
            // `and after T003` is one more dependency of the same task.
            let is_linking = LINKING.has(word) || FINISH.has(word);
            if next.is_empty() || !is_linking || AND.has(word) {
                return false;
            }
            rest = next;
        }
    }
}

fn is_more_text(c: char) -> bool {
    c.is_alphanumeric() || matches!(c, ',' | '，' | ':' | '\'')
}

/// The end of `text` in two parts, of which the second is its last clause. A remark in brackets
/// ends no clause.
fn split_clause(text: &str) -> (&str, &str) {
    let text = &text[text.char_indices().nth_back(NEAR).map_or(0, |(at, _)| at)..];
    // Emphasis opens a label, as in `**Size**: small **Depends on**: T009`.
    if text.ends_with(" **") || text.ends_with(" _") {
        return (text, "");
    }
    let mut depth = 0;
    for (at, c) in text.char_indices().rev() {
        let end = at + c.len_utf8();
        match c {
            '\n' => return text.split_at(end),
            ')' | '）' => depth += 1,
            '(' | '（' if depth > 0 => depth -= 1,
            _ if depth > 0 => {}
            '(' | '（' | ';' | '；' | ',' | '，' | '。' | '：' | '|' | '—' => {
                return text.split_at(end);
            }
            '.' | ':' if text[end..].starts_with([' ', '*']) => return text.split_at(end),
            _ => {}
        }
    }
    ("", text)
}

/// The words of a clause, without emphasis, bullets and boxes.
fn words(clause: &str) -> impl DoubleEndedIterator<Item = &str> {
    let words = clause.split(' ').filter(|word| !matches!(*word, "[x]" | "[X]" | "[P]"));
    let words = words.map(|word| word.trim_matches(|c: char| !c.is_alphanumeric()));
    words.filter(|word| !word.is_empty())
}

fn opening_id(clause: &str) -> Option<&str> {
    let clause = clause.trim_start_matches([' ', '*']);
    Title::of(&clause[clause.len() - without_bullets(clause.as_bytes()).len()..]).id
}

#[cfg(test)]
mod tests {
    use crate::tasks::references::dependencies;

    fn check(task: &str, expected: &str) {
        let found: Vec<_> = dependencies(task).into_iter().map(|found| found.id).collect();
        assert_eq!(found.join(" "), expected, "{task}");
    }

    #[test]
    fn a_detail_may_be_about_other_tasks() {
        for (detail, expected) in [
            ("Depends on: T003, T009", "T003 T009"),
            ("- **Size**: small **Depends on**: T009", "T009"),
            ("- This task must run after T009", "T009"),
            ("- T004 depends on T009", "T009"),
            ("- Depends on T009 for the schema, and runs after T002", "T009 T002"),
            ("- Depends on T009 and needs T002", "T009 T002"),
            ("- Dependencies: T009 must be merged", "T009"),
            ("1. Run it after T003", "T003"),
            ("- T005 depends on T004", ""),
            ("- **T005** depends on T003 and needs T002", ""),
            ("- T9 runs after T3", ""),
            ("- T009 (export, print) requires T003", ""),
            ("- T007, T008 can run in parallel after T003", ""),
            ("- Blocks: T007 (depends on T003)", ""),
            ("- Note that T009 can only start after T003", ""),
            ("- T009 样式依赖 T003", ""),
            ("- T005 depends on T003; this task depends on T002", "T002"),
            ("- Must finish before T7", ""),
            ("- Dependencies: T004 must finish before T7", ""),
            ("- Dependencies: T003 must finish before T004", "T003"),
            ("- **Dependencies**: T005 depends on T004", ""),
            ("- The tests should pass after T009", ""),
            ("- The tests should pass after T003", "T003"),
            ("- All other work depends on T004", ""),
            ("- After T004, commit", ""),
            ("- Depends on T003-T005", "T003 T005"),
            ("- Depends on T004", "T004"),
        ] {
            check(&format!("T004 Add x\n{detail}"), expected);
        }
    }

    #[test]
    fn a_title_is_about_its_task_but_for_its_remarks() {
        for (task, expected) in [
            ("T004 [P, US1] Add x, y and z after T009", "T009"),
            ("T004 Mend what T002 broke (depends on T009)", "T009"),
            ("T004 Add x [see: T002] (depends on T009)", "T009"),
            ("T004 Add a test (it should pass after T009)", ""),
            ("T004 Add a test. It should pass after T009", ""),
            ("T004 Add x (T009 runs after T003)", ""),
            ("T004 Check that T009 runs after T003", ""),
            ("2.1 Add x\n- Task 3 depends on task 2.1", ""),
            ("2.1 Add x\n- 3.1 runs after 1.2", ""),
            ("2.1 Add x\n- _Depends: 1.10, 3_", "1.10 3"),
        ] {
            check(task, expected);
        }
    }
}
