//! One task: its id, tags and text, and the marks that say whether it is done.

use std::borrow::Cow;

use bstr::ByteSlice;

use super::mark::Mark;

#[derive(Default)]
pub struct Task {
    pub id: Option<String>,
    pub text: String,
    pub line: usize,
    pub parallel: bool,
    pub stories: Vec<String>,
    pub marks: Vec<Mark>,
    /// The line of the heading that it stands under.
    pub heading: usize,
    pub phase: Option<usize>,
}

/// The id that `text` starts with, and what follows it.
pub fn split_id(text: &str) -> Option<(&str, &str)> {
    let bytes = text.as_bytes();
    let run = |from: usize, test: fn(&u8) -> bool| {
        from + bytes[from..].iter().take_while(|b| test(b)).count()
    };
    let letters = run(0, u8::is_ascii_uppercase);
    let mut end = letters;
    while let [b'-' | b'.' | b'_', next, ..] | [next @ b'0'..=b'9', ..] = bytes[end..] {
        // In `T001-T005` and `T001-setup`, the id ends at the hyphen.
        let is_word = run(end + 1, u8::is_ascii_lowercase) > end + 2
            || end > letters
                && bytes[end + 1..].starts_with(&bytes[..letters])
                && !next.is_ascii_digit();
        if !next.is_ascii_alphanumeric() || is_word && !bytes[end].is_ascii_digit() {
            break;
        }
        end = run(end + 1, u8::is_ascii_alphanumeric);
    }
    let (id, rest) = text.split_at(end);
    let digits = id.bytes().filter(u8::is_ascii_digit).count();
    let is_label = id.contains('-') && rest.trim_start_matches('*').starts_with([':', '：']);
    // `S3`, `E2E` and `UTF-8` start sentences; an id is a T and a number, has a longer number, or
    // is a label such as `C-1:`.
    let is_id = (1..=5).contains(&letters)
        && (digits >= 2 && !id.ends_with(|c: char| c.is_ascii_uppercase())
            || digits >= 1 && (is_label || is_task_id(id)));
    // In scripts without spaces, a sentence about a task runs on from its id.
    (is_id && !rest.starts_with(char::is_alphabetic)).then_some((id, rest))
}

/// Whether `id` can only name a task or a check, where others may name a story or a requirement.
pub fn is_task_id(id: &str) -> bool {
    matches!(id.split(|c: char| !c.is_ascii_uppercase()).next(), Some("T" | "TSK" | "TASK" | "CHK"))
}

/// Whether a tag names a story, as `US1` does.
fn is_story(tag: &str) -> bool {
    tag.get(..2).is_some_and(|start| start.eq_ignore_ascii_case("US"))
        && tag[2..].trim_start_matches(['-', ' ']).starts_with(|c: char| c.is_ascii_digit())
}

impl Task {
    /// A task with no mark, from its words.
    pub fn new(text: &[u8], line: usize) -> Self {
        let text = text.to_str_lossy();
        let mut task = Self { line, ..Self::default() };
        let (mut rest, mut other_tags) = (text.trim(), String::new());
        // Whether emphasis opened before the id is still open.
        let mut open_marks = String::new();
        loop {
            let bare = rest.trim_start_matches(['*', '_', '`', '~']);
            let tag = bare
                .strip_prefix('[')
                .and_then(|tag| tag.split_once(']'))
                .filter(|(tag, after)| tag.len() <= 40 && !after.starts_with('('));
            let after = match (tag, split_id(bare.strip_prefix("Task ").unwrap_or(bare))) {
                (Some((tag, after)), _) => {
                    match split_id(tag.trim()) {
                        _ if task.add_tag(tag) => {}
                        Some((id, "")) if task.id.is_none() => task.id = Some(id.to_owned()),
                        _ => other_tags += &format!("[{}] ", tag.trim()),
                    }
                    after
                }
                (None, Some((id, after))) if task.id.is_none() => {
                    task.id = Some(id.to_owned());
                    after
                }
                _ => break,
            };
            open_marks += &rest[..rest.len() - bare.len()];
            let after = after.strip_prefix([':', '：', '.']).unwrap_or(after);
            rest = after.trim_start_matches(['*', '_', '`', '~']);
            open_marks.truncate(open_marks.len().saturating_sub(after.len() - rest.len()));
            rest = rest.trim_start_matches([':', '：']).trim_start();
            rest =
                ["- ", "— ", "– "].iter().find_map(|dash| rest.strip_prefix(dash)).unwrap_or(rest);
        }
        let rest = if open_marks.is_empty() {
            Cow::from(rest)
        } else {
            rest.replacen(&open_marks, "", 1).into()
        };
        let (mut rest, leading) = (rest.trim_end(), task.stories.len());
        // With no id, a tag at the end is more often the subject of the sentence.
        while task.id.is_some()
            && let Some((before, tag)) = last_tag(rest)
            && task.add_tag(tag)
        {
            rest = before;
        }
        task.stories[leading..].reverse();
        task.text = other_tags + rest;
        task.text.truncate(task.text.trim_end().len());
        task
    }

    /// Takes in `[P]` or a tag of stories, and says whether `tag` was one.
    fn add_tag(&mut self, tag: &str) -> bool {
        let stories =
            || tag.strip_prefix("Story:").unwrap_or(tag).split([',', '/', '+', '&']).map(str::trim);
        if tag.trim().eq_ignore_ascii_case("P") {
            self.parallel = true;
        } else if stories().all(is_story) {
            self.stories.extend(stories().map(str::to_owned));
        } else {
            return false;
        }
        true
    }

    pub fn with(mut self, marks: impl IntoIterator<Item = Mark>) -> Self {
        self.marks.extend(marks);
        self
    }

    /// Something must say that it is done, and nothing that it is not.
    pub fn is_done(&self) -> bool {
        !self.marks.is_empty() && self.marks.iter().all(|mark| mark.done)
    }

    pub fn has_box(&self) -> bool {
        self.marks.iter().any(|mark| mark.inside.is_some())
    }
}

/// The tag that `text` ends with, after what comes before it.
fn last_tag(text: &str) -> Option<(&str, &str)> {
    let (before, tag) = text.strip_suffix(']')?.rsplit_once('[')?;
    before.ends_with([' ', ']']).then_some((before.trim_end(), tag))
}
