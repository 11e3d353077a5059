//! From comments to prose.

use std::ops::Range;

use bstr::ByteSlice;
use shared::markdown;

use super::Obstacle;
use crate::shell::{Script, Span, is_one_of};

type Paragraph = Vec<Vec<u8>>;

/// The comments of a script, handed out in order.
pub struct Labels<'s> {
    script: &'s Script<'s>,
    comments: &'s [(Span, usize)],
    /// The line after the last command that got its label.
    after: Option<usize>,
}

impl<'s> Labels<'s> {
    pub fn new(script: &'s Script) -> Self {
        Self { script, comments: &script.comments, after: None }
    }

    /// The comments before line `end`, with their lines.
    fn take(&mut self, end: usize) -> Vec<(&'s [u8], usize)> {
        let taken;
        (taken, self.comments) =
            self.comments.split_at(self.comments.partition_point(|(_, line)| *line < end));
        let texts = taken.iter().map(|(text, line)| (self.script.text(text).trim_ascii(), *line));
        // `## Title` is a comment too, but a row of `#` is all that it has to say.
        let texts = texts.map(|(text, line)| {
            (
                Some(text.trim_start_with(|c| c == '#').trim_ascii())
                    .filter(|rest| !rest.is_empty())
                    .unwrap_or(text),
                line,
            )
        });
        texts.filter(|(text, _)| !text.is_empty()).collect()
    }

    /// The prose that goes above these statements, the last paragraph being their label.
    pub fn above(&mut self, statements: &Range<usize>) -> Result<Vec<Paragraph>, Obstacle> {
        let statements = &self.script.statements[statements.clone()];
        let lines = statements[0].lines.start..statements[statements.len() - 1].lines.end;
        let (before, beside) = (self.take(lines.start), self.take(lines.end));
        let is_alternative = |text: &[u8]| {
            text.split(|b| !b.is_ascii_alphabetic()).next().is_some_and(|word| {
                is_one_of(
                    &word.to_ascii_lowercase(),
                    "or alternatively alternative otherwise else option",
                )
            })
        };
        if statements.len() > 1 && beside.iter().any(|(text, _)| is_alternative(text)) {
            return Err(Obstacle::ALTERNATIVES);
        }
        // A comment under one command, and apart from the next, is a note on the first.
        let last_run = before.chunk_by(|a, b| a.1 + 1 == b.1).next_back();
        let is_label = last_run.is_some_and(|run| {
            run[run.len() - 1].1 + 1 == lines.start || Some(run[0].1) != self.after
        });
        self.after = Some(lines.end);
        let mut paragraphs = paragraphs(&before)?;
        let beside = beside
            .iter()
            .map(|(text, _)| prose(text))
            .collect::<Result<Vec<_>, _>>()?
            .join(&b"; "[..]);
        match paragraphs.last_mut().and_then(|label| label.last_mut()).filter(|_| is_label) {
            Some(label) if !beside.is_empty() => {
                label.truncate(label.strip_suffix(b":").unwrap_or(label).len());
                label.extend([b" (", &beside[..], b"):"].concat());
            }
            Some(label) => end_label(label),
            None if beside.is_empty() => {}
            None => {
                let mut label = beside;
                end_label(&mut label);
                paragraphs.push(vec![label]);
            }
        }
        Ok(paragraphs)
    }

    /// The prose after the last command.
    pub fn below(&mut self) -> Result<Vec<Paragraph>, Obstacle> {
        match self.take(usize::MAX) {
            rest if rest.is_empty() && self.after.is_none() => Err("it is empty".into()),
            rest => paragraphs(&rest),
        }
    }
}

fn paragraphs(comments: &[(&[u8], usize)]) -> Result<Vec<Paragraph>, Obstacle> {
    comments
        .chunk_by(|a, b| a.1 + 1 == b.1)
        .map(|run| run.iter().map(|(text, _)| prose(text)).collect())
        .collect()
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
            return Err("a comment has backticks that would not survive as prose".into());
        }
        let quote: &[u8] = if word[0] != b'`' && is_markup(word, at == 0) { b"`" } else { b"" };
        line.extend([quote, word, quote].concat());
        at += word.len();
    }
    // Left bare, `1. Install` would start a list, or renumber the one around it.
    let is_numbered =
        line[0].is_ascii_digit() && markdown::list_item(&[&line[..], b" "].concat()).is_some();
    Ok(if is_numbered { [b"**", &line[..], b"**"].concat() } else { line })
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
