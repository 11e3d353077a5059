//! From comments to prose.
//!
//! A comment above or beside a command is its *label*, and ends in a colon. Any other comment
//! becomes a paragraph of its own:
//!
//! ```text
//! # Build               Build (slow):
//! make  # slow          `make`
//! # => done             => done
//! ```

use std::ops::Range;

use base::word::is_one_of;
use bstr::ByteSlice;

use super::obstacle::Obstacle;
use crate::shell::{self, Script};

/// A comment line this long may have been wrapped; a shorter one ends where its author meant.
const WRAPPED_LINE_LENGTH: usize = 60;
const RESULT_MARKS: [&str; 8] =
    ["→", "->", "=>", "Output:", "Expected", "Result:", "Returns", "Should "];

pub type Paragraph = Vec<Vec<u8>>;

struct Comment<'s> {
    text: &'s [u8],
    line: usize,
    /// The spaces after the `#`, less the usual one.
    indent: usize,
}

/// The comments of a script, handed out in order.
pub struct Labels<'s> {
    script: &'s Script<'s>,
    comments: &'s [shell::Comment],
    previous: Option<Previous>,
}

/// The last command that was given its prose.
#[derive(Clone, Copy)]
struct Previous {
    /// The line below it.
    end: usize,
    has_label_above: bool,
}

/// What the comments directly above a command are to it.
#[derive(Clone, Copy, PartialEq)]
enum Relation {
    Label,
    /// They belong to the command before, or there are none.
    Unrelated,
    /// They stand between two commands, and may be a step of their own.
    Between,
}

impl<'s> Labels<'s> {
    pub fn new(script: &'s Script) -> Self {
        Self { script, comments: &script.comments, previous: None }
    }

    /// The comments before line `end`.
    fn take(&mut self, end: usize) -> Vec<Comment<'s>> {
        let taken;
        (taken, self.comments) =
            self.comments.split_at(self.comments.partition_point(|comment| comment.line < end));
        let comments = taken.iter().map(|shell::Comment { text: span, line }| {
            let raw = self.script.text(span).trim_end_with(char::is_whitespace);
            let text = raw.trim_start_with(char::is_whitespace);
            let indent = raw[..raw.len() - text.len()].chars().count().saturating_sub(1);
            // `## Title` is a comment too, but a row of `#` is all that it has to say.
            let title = text.trim_start_with(|c| c == '#').trim_ascii_start();
            Comment { text: if title.is_empty() { text } else { title }, line: *line, indent }
        });
        comments.filter(|comment| !comment.text.is_empty()).collect()
    }

    /// The prose that goes above these statements, the last paragraph being their label.
    pub fn above(&mut self, statements: &Range<usize>) -> Result<Vec<Paragraph>, Obstacle> {
        let next = self.script.statements.get(statements.end);
        let statements = &self.script.statements[statements.clone()];
        let lines = statements[0].lines.start..statements[statements.len() - 1].lines.end;
        let (before, beside) = (self.take(lines.start), self.take(lines.end));
        if statements.len() > 1 && beside.iter().any(|comment| offers_alternative(comment.text)) {
            return Err(Obstacle::ALTERNATIVES);
        }
        let relation = self.relation(&before, lines.start);
        let is_label = relation == Relation::Label;
        self.previous = Some(Previous { end: lines.end, has_label_above: is_label });
        let mut paragraphs = paragraphs(&before)?;
        if relation == Relation::Between
            && let Some(line) = paragraphs.last_mut().and_then(|lines| lines.last_mut())
            && line.chars().next_back().is_some_and(char::is_alphanumeric)
        {
            line.push(b'.');
        }
        let beside = beside
            .iter()
            .map(|comment| prose(comment.text))
            .collect::<Result<Vec<_>, _>>()?
            .join(&b"; "[..]);
        // Where the next command has a remark of its own too, the comment above heads them both.
        let is_heading = next.is_some_and(|next| {
            next.lines.start == lines.end
                && self.comments.first().is_some_and(|comment| next.lines.contains(&comment.line))
        });
        let label = paragraphs.last_mut().and_then(|label| label.last_mut());
        let label = label.filter(|label| {
            is_label && !label.starts_with(b" ") && markdown::list_item(label).is_none()
        });
        match label {
            Some(label) if beside.is_empty() => end_label(label),
            Some(label) if !is_heading => add_remark(label, &beside),
            None if beside.is_empty() => {}
            heading => {
                if let Some(heading) = heading.filter(|heading| !heading.contains(&b'*')) {
                    *heading = [b"**", &heading[..], b"**"].concat();
                }
                let mut label = beside;
                end_label(&mut label);
                paragraphs.push(vec![label]);
            }
        }
        Ok(paragraphs)
    }

    /// What the last run of `comments` is to the command on line `start`.
    fn relation(&self, comments: &[Comment], start: usize) -> Relation {
        let Some(run) = comments.chunk_by(|a, b| a.line + 1 == b.line).next_back() else {
            return Relation::Unrelated;
        };
        let Some(previous) = self.previous else { return Relation::Label };
        let last = &run[run.len() - 1];
        let touches_previous = run[0].line == previous.end;
        let touches_next = last.line + 1 == start;
        let is_result = RESULT_MARKS.iter().any(|mark| last.text.starts_with(mark.as_bytes()));
        match (touches_previous, touches_next) {
            (false, true) => Relation::Label,
            (true, false) => Relation::Unrelated,
            (true, true) if is_result => Relation::Unrelated,
            // An author who labelled the previous command is labelling this one.
            (true, true) if previous.has_label_above => Relation::Label,
            (true, true) | (false, false) => Relation::Between,
        }
    }

    /// The prose after the last command.
    pub fn below(&mut self) -> Result<Vec<Paragraph>, Obstacle> {
        match self.take(usize::MAX) {
            rest if rest.is_empty() && self.previous.is_none() => {
                Err(Obstacle::needs_script("it is empty"))
            }
            rest => paragraphs(&rest),
        }
    }
}

fn offers_alternative(comment: &[u8]) -> bool {
    let first_word = comment.split(|b| !b.is_ascii_alphabetic()).next().unwrap_or_default();
    is_one_of(
        &first_word.to_ascii_lowercase(),
        "or alternatively alternative otherwise else option",
    )
}

fn paragraphs(comments: &[Comment]) -> Result<Vec<Paragraph>, Obstacle> {
    comments
        .chunk_by(|a, b| a.line + 1 == b.line && continues_paragraph(a.text, b))
        .map(|run| {
            let margin =
                |comment: &Comment| b" ".repeat(comment.indent.saturating_sub(run[0].indent));
            run.iter().map(|comment| Ok([margin(comment), prose(comment.text)?].concat())).collect()
        })
        .collect()
}

/// Whether two comment lines in a row belong to one paragraph or list, whose lines Markdown joins.
fn continues_paragraph(line: &[u8], &Comment { text: next, indent, .. }: &Comment) -> bool {
    let is_item = |text| markdown::list_item(text).is_some();
    if is_numbered(line) || is_numbered(next) {
        return false;
    }
    let is_drawing = next.chars().next().is_some_and(|c| ('─'..='╿').contains(&c));
    is_item(next)
        || indent > 1
        || is_drawing
        || next[0].is_ascii_lowercase()
        || !is_item(line)
            && (line.ends_with(b",") || line.chars().nth(WRAPPED_LINE_LENGTH).is_some())
}

fn is_numbered(text: &[u8]) -> bool {
    text[0].is_ascii_digit() && markdown::list_item(&[text, b" "].concat()).is_some()
}

/// Adds the comment beside a command to the one above it.
fn add_remark(label: &mut Vec<u8>, remark: &[u8]) {
    label.truncate(label.strip_suffix(b":").unwrap_or(label).len());
    let (open, close) = match label.last() {
        Some(b')') => ("; ", ""),
        Some(b'.' | b'!' | b'?') => (" ", ""),
        _ => (" (", ")"),
    };
    label.extend([open.as_bytes(), remark, close.as_bytes()].concat());
    end_label(label);
}

fn end_label(label: &mut Vec<u8>) {
    if !label
        .trim_end_with(|c| c == '*')
        .chars()
        .next_back()
        .is_some_and(|c| ":.!?：。".contains(c))
    {
        label.push(b':');
    }
}

/// A comment's text as a line of Markdown that shows just that text.
fn prose(text: &[u8]) -> Result<Vec<u8>, Obstacle> {
    let (mut line, mut at) = (vec![], 0);
    while at < text.len() {
        let rest = &text[at..];
        let word = match rest[0] {
            b'`' => &rest[..markdown::code_span(rest)],
            b' ' | b'\t' => &rest[..1],
            _ => &rest[..rest.iter().position(|b| b" \t`".contains(b)).unwrap_or(rest.len())],
        };
        let touches_code = line.ends_with(b"`") || rest.get(word.len()) == Some(&b'`');
        // A bang before a code span would make a command of a comment.
        if word[0] == b'`'
            && (word.iter().all(|&b| b == b'`') || word.starts_with(b"```") || line.ends_with(b"!"))
            || is_markup(word, at == 0) && touches_code
        {
            return Err(Obstacle::needs_script(
                "a comment has backticks that would not survive as prose",
            ));
        }
        if word[0] != b'`' && is_markup(word, at == 0) {
            // The sentence's punctuation is no part of a path.
            let (code, mark) = word
                .split_at(word.len() - usize::from(word.ends_with(b",") || word.ends_with(b".")));
            line.extend([b"`", code, b"`", mark].concat());
        } else {
            line.extend(word);
        }
        at += word.len();
    }
    // Left bare, `1. Install` would start a list, or renumber the one around it.
    Ok(if is_numbered(&line) { [b"**", &line[..], b"**"].concat() } else { line })
}

/// Whether Markdown would take `word` for something other than text.
fn is_markup(word: &[u8], starts_line: bool) -> bool {
    let is_emphasis =
        word.contains(&b'*') && word.len() > 1 || word.starts_with(b"_") || word.contains_str("~~");
    let is_tag = word.windows(2).any(|pair| {
        pair[0] == b'<' && (pair[1].is_ascii_alphabetic() || b"/!?".contains(&pair[1]))
    });
    let is_rule = word.iter().all(|b| b"-=#".contains(b)) && word != b"-";
    let starts_block =
        is_rule || b">|".contains(&word[0]) || word.starts_with(b"[") && word.ends_with(b"]:");
    is_emphasis
        || is_tag
        || word.contains(&b'\\')
        || word.contains_str("](")
        || word.starts_with(b"&") && word.ends_with(b";")
        || starts_line && starts_block
}

#[cfg(test)]
mod tests {
    use super::*;

    /// `expected` is the prose above the last command, with `|` between its paragraphs.
    #[track_caller]
    fn check(code: &str, expected: &str) {
        let script = Script::parse(code.as_bytes());
        let (mut labels, mut above) = (Labels::new(&script), vec![]);
        for index in 0..script.statements.len() {
            above = labels.above(&(index..index + 1)).unwrap_or_default();
        }
        let paragraphs = above.iter().map(|lines| bstr::join(" ", lines));
        assert_eq!(bstr::join("|", paragraphs).as_bstr(), expected, "{code}");
    }

    #[test]
    fn comments_become_labels_or_sentences() {
        check("make", "");
        check("# Build\nmake # slow", "Build (slow):");
        check("# Intro\n\n# Build\nmake", "Intro|Build:");
        check("a\n# Now wait\nb", "Now wait.");
        check("# First\na\n# Second\nb", "Second:");
        check("# Find *.md\nls", "Find `*.md`:");
        check("# 1. Build\nmake", "**1. Build**:");
    }
}
