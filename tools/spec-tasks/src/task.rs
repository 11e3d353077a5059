//! One task: its box, id, tags and text.

use std::ops::Range;

use bstr::ByteSlice;

const DONE_MARKS: [&str; 7] = ["x", "X", "✓", "✔", "✔\u{fe0f}", "✅", "ｘ"];

pub struct Task {
    pub id: Option<String>,
    pub text: String,
    pub line: usize,
    pub done: bool,
    pub parallel: bool,
    pub stories: Vec<String>,
    /// The bytes between the brackets of its box, if it has one.
    pub mark: Option<Range<usize>>,
    /// The line of the heading that it stands under.
    pub heading: usize,
    pub phase: Option<usize>,
}

/// A box such as `[x]`.
pub struct Checkbox<'a> {
    /// The length of what is between the brackets.
    pub width: usize,
    pub done: bool,
    /// Whether it holds a word or a letter, as `[WIP]` does, and so may be no box at all.
    pub doubtful: bool,
    pub rest: &'a [u8],
}

impl<'a> Checkbox<'a> {
    /// The box that `text` starts with.
    pub fn at(text: &'a [u8]) -> Option<Self> {
        let width = text.strip_prefix(b"[")?.iter().take(24).position(|&b| b == b']')?;
        let (inner, rest) = (text[1..=width].to_str_lossy(), &text[width + 2..]);
        let inner = inner.trim();
        let is_link = !inner.is_empty() && rest.starts_with(b"(");
        let done = DONE_MARKS.contains(&inner);
        let doubtful =
            !done && (inner.contains(char::is_alphanumeric) || inner.chars().count() > 2);
        (!is_link && !inner.contains('[')).then_some(Self { width, done, doubtful, rest })
    }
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
    // `S3`, `E2E` and `UTF-8` start sentences; an id is a T and a number, or has a longer number.
    let is_id = (1..=5).contains(&letters)
        && (digits >= 2 && !id.ends_with(|c: char| c.is_ascii_uppercase())
            || digits >= 1 && (&id[..letters] == "T" || &id[..letters] == "TASK"));
    is_id.then_some((id, rest))
}

/// The story that a tag such as `US1` names.
fn is_story(tag: &str) -> bool {
    tag.get(..2).is_some_and(|start| start.eq_ignore_ascii_case("US"))
        && tag[2..].trim_start_matches(['-', ' ']).starts_with(|c: char| c.is_ascii_digit())
}

impl Task {
    /// An open task with no box, from what follows the box.
    pub fn new(text: &[u8], line: usize) -> Self {
        let text = text.to_str_lossy();
        let mut task = Self {
            id: None,
            text: String::new(),
            line,
            done: false,
            parallel: false,
            stories: vec![],
            mark: None,
            heading: 0,
            phase: None,
        };
        let (mut rest, mut other_tags) = (text.trim(), String::new());
        // Whether emphasis opened before the id is still open.
        let mut open_marks = String::new();
        loop {
            let bare = rest.trim_start_matches(['*', '_', '`', '~']);
            let tag = bare
                .strip_prefix('[')
                .and_then(|tag| tag.split_once(']'))
                .filter(|(tag, after)| tag.len() <= 40 && !after.starts_with('('));
            let after = match (tag, split_id(bare)) {
                (Some((tag, after)), _) => {
                    task.add_tag(tag.trim(), &mut other_tags);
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
        let rest =
            if open_marks.is_empty() { rest.to_owned() } else { rest.replacen(&open_marks, "", 1) };
        task.text = (other_tags + &rest).trim_end().to_owned();
        task
    }

    fn add_tag(&mut self, tag: &str, other_tags: &mut String) {
        let stories = || tag.split([',', '/', '+', '&']).map(str::trim);
        match split_id(tag) {
            _ if tag.eq_ignore_ascii_case("P") => self.parallel = true,
            _ if stories().all(is_story) => self.stories.extend(stories().map(str::to_owned)),
            Some((id, "")) if self.id.is_none() => self.id = Some(id.to_owned()),
            _ => *other_tags += &format!("[{tag}] "),
        }
    }

    /// Gives the task the box whose `[` is at `offset` in the document.
    pub fn with_box(self, checkbox: &Checkbox, offset: usize) -> Self {
        Self { done: checkbox.done, mark: Some(offset + 1..offset + 1 + checkbox.width), ..self }
    }
}
