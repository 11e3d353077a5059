//! The line by which a phase says what it waits for.
//!
//! ```text
//! _Depends: Phase 2, US1 and T014_      phases, stories and tasks
//! _Depends: 2_                          the phase `## 2. Writer`, or else the task 2
//! _Depends: none_
//! ```

use super::label::worded_label;
use super::{id, references, title};
use crate::vocabulary::order::{AND, NOTHING, PHASE, USER_STORY};

#[derive(Debug, PartialEq)]
pub enum Need {
    /// By its label.
    Phase(String),
    /// A phase if there is one with this label, and otherwise a task.
    Number(String),
    /// By its number.
    Story(String),
    Task(String),
}

/// What `value` lists, each with its own words; `None` unless it is wholly a list.
pub fn parse(value: &str) -> Option<Vec<(&str, Need)>> {
    let value = bare(value);
    if NOTHING.has(value) {
        return Some(vec![]);
    }
    let parts = value.split([',', ';', '，', '、', '&', '+']).flat_map(split_at_and);
    let items: Vec<_> = parts.map(bare).filter(|item| !item.is_empty()).collect();
    let needs = items.iter().map(|&item| Some((item, need(item)?)));
    needs.collect::<Option<_>>().filter(|_| !items.is_empty())
}

fn bare(text: &str) -> &str {
    text.trim_matches(|c: char| c.is_whitespace() || "*_`.[]".contains(c))
}

fn split_at_and(text: &str) -> Vec<&str> {
    let (mut parts, mut from, mut at) = (vec![], 0, 0);
    for word in text.split_inclusive(' ') {
        if AND.has(word.trim_end()) {
            parts.push(&text[from..at]);
            from = at + word.len();
        }
        at += word.len();
    }
    parts.push(&text[from..]);
    parts
}

fn need(item: &str) -> Option<Need> {
    let is_whole = |(_, rest): &(&str, &str)| rest.is_empty();
    if let Some(label) = worded_label(item) {
        // Nothing but the word and the label: `第2阶段` has the word last.
        let rest = item.to_lowercase().replacen(&*label, "", 1);
        let is_only_label = PHASE.has(rest.trim_matches([' ', '-', '第']))
            || PHASE.strip(item).is_some_and(|rest| rest.trim().eq_ignore_ascii_case(&label));
        return is_only_label.then(|| Need::Phase(label.into()));
    }
    if let Some(number) = title::story_number(item).or(USER_STORY.strip(item).map(str::trim)) {
        return id::split_number(number).filter(is_whole).map(|_| Need::Story(number.into()));
    }
    if id::split_number(item).filter(is_whole).is_some() {
        return Some(Need::Number(item.to_lowercase()));
    }
    references::split_lettered(item).filter(is_whole).map(|_| Need::Task(item.into()))
}

#[test]
fn a_value_is_wholly_a_list_or_nothing() {
    for (value, expected) in [
        ("None.", "[]"),
        ("Phase 2, phase A and **US1**", r#"[Phase("2"), Phase("a"), Story("1")]"#),
        ("2, and `T014` & User Story 3", r#"[Number("2"), Task("T014"), Story("3")]"#),
        ("第2阶段、阶段 3", r#"[Phase("2"), Phase("3")]"#),
        ("Phase 2 (mostly)", "unread"),
        ("the API", "unread"),
        ("T001-T005", "unread"),
        ("", "unread"),
    ] {
        let show = |needs: Vec<(&str, Need)>| {
            format!("{:?}", needs.iter().map(|(_, need)| need).collect::<Vec<_>>())
        };
        assert_eq!(parse(value).map_or("unread".into(), show), expected, "{value}");
    }
}
