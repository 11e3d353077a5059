//! The rules that look at one line of prose at a time, and the comment that switches rules off.
//!
//! ```text
//! **Created**: [DATE]                                placeholder
//! Keep rows for [NEEDS CLARIFICATION: how long?]     clarification
//! <<<<<<< HEAD                                       conflict
//! Print [DATE] as it is. <!-- spec-check: ignore -->
//! ```

mod clarification;
mod ignore;
mod placeholder;

use std::borrow::Cow;

use bstr::ByteSlice;
use markdown::{ConflictMarker, MarkerKind, Prose, ProseLine};

use crate::finding::{Findings, Rule, Rules, excerpt};
use placeholder::FillIn;
pub use placeholder::Template;

/// Adds the findings in the prose of a document, and notes its ignore comments.
pub fn check(bytes: &[u8], template: &Template, findings: &mut Findings) {
    let mut prose = Prose::new(bytes);
    let markers = clarification::Markers::new();
    let has_markers = markers.are_in(bytes);
    let mut ignored = Rules::default();
    let mut conflict = Conflict::default();
    for line in &mut prose {
        let mut fill_in = None;
        for comment in comments(bytes, &line) {
            match ignore::rules(comment) {
                Ok(rules) => ignored = ignored.with(rules),
                Err(_) if findings.warnings.len() >= 100 => {}
                Err(error) => findings.warnings.push(format!("line {}: {error}", line.number)),
            }
            fill_in = fill_in.or(placeholder::is_comment(comment).then_some(comment));
        }
        let is_blank = line.text.trim_ascii_start().is_empty();
        // A comment on a line of its own is for the next line that is not blank.
        if ignored != Rules::default() && (!is_blank || fill_in.is_some()) {
            findings.ignored.push((line.number, std::mem::take(&mut ignored)));
        }
        if conflict.starts_at(&line.text) {
            findings.add(line.number, Rule::Conflict, || {
                "git's conflict markers are here; keep the right text and remove them".into()
            });
            // Both sides are read, and what each of them holds would count as defined twice.
            findings.rules = findings.rules.without(Rule::DuplicateId).without(Rule::ParallelClash);
        }
        // Most lines have neither a fill-in nor a marker, and are settled here.
        let might_hold_one = fill_in.is_some()
            || line.text.find_byteset(b"[{<").is_some()
            || line.text.trim_ascii_end().ends_with(b"\"")
            || has_markers && markers.are_in(&line.text);
        if !might_hold_one {
            continue;
        }
        let text = without_code(&line.text);
        let left = match fill_in.map(FillIn::Stock).or_else(|| placeholder::find(&text)) {
            Some(FillIn::Stock(fill_in)) => Some((Rule::Placeholder, fill_in)),
            Some(FillIn::Possible(fill_in))
                if findings.rules.has(Rule::TemplateLine) && template.has(&line.text) =>
            {
                Some((Rule::TemplateLine, fill_in))
            }
            _ => None,
        };
        if let Some((rule, fill_in)) = left {
            findings.add(line.number, rule, || {
                format!("{} is left from the template; fill it in or remove it", excerpt(fill_in))
            });
        }
        if let Some(marker) = markers.find(&text) {
            findings.add(line.number, Rule::Clarification, || {
                let marker = excerpt(&line.text[marker]);
                let wraps = marker.starts_with('[') && !marker.ends_with([']', '…']);
                let end = if wraps { " …]" } else { "" };
                format!("{marker}{end} is open; write the answer in its place")
            });
        }
    }
    findings.warnings.append(&mut prose.warnings);
}

#[derive(Default)]
struct Conflict {
    is_open: bool,
}

impl Conflict {
    /// Whether `line` opens a conflict, or closes one whose opening someone has deleted.
    fn starts_at(&mut self, line: &[u8]) -> bool {
        match ConflictMarker::of(line) {
            Some(ConflictMarker { kind: MarkerKind::Open, .. }) => {
                self.is_open = true;
                true
            }
            // With no label, it may be a line of a deep quotation.
            Some(ConflictMarker { kind: MarkerKind::Close, length }) if length < line.len() => {
                !std::mem::take(&mut self.is_open)
            }
            _ => false,
        }
    }
}

/// The comments that open and close on a line, which has spaces in their place.
fn comments<'a>(document: &'a [u8], line: &ProseLine) -> impl Iterator<Item = &'a [u8]> {
    let has_comment = matches!(line.text, Cow::Owned(_));
    let length = if has_comment { line.text.len() } else { 0 };
    let (written, mut at) = (&document[line.start..line.start + length], 0);
    std::iter::from_fn(move || {
        loop {
            let start = at + written[at..].find("<!--")?;
            at = start + 4;
            if line.text[start] == b' ' {
                at += written[at..].find("-->")? + 3;
                return Some(&written[start..at]);
            }
        }
    })
}

/// `text` with backticks in place of its code spans and struck-through parts, so that offsets hold.
fn without_code(text: &[u8]) -> Cow<'_, [u8]> {
    let (mut visible, mut at) = (Cow::Borrowed(text), 0);
    while let Some(next) = text[at..].find_byteset(b"`~") {
        let start = at + next;
        let length = match &text[start..] {
            [b'`', ..] => markdown::code_span(&text[start..]),
            [b'~', b'~', rest @ ..] => rest.find("~~").map_or(2, |end| end + 4),
            _ => 1,
        };
        at = start + length;
        if length > 2 {
            visible.to_mut()[start..at].fill(b'`');
        }
    }
    visible
}

/// `text` without the spaces and emphasis at its ends.
fn bare(text: &[u8]) -> &[u8] {
    text.trim_with(|c| c.is_whitespace() || c == '*' || c == '_')
}

fn starts_with_any_case(text: &[u8], start: &str) -> bool {
    text.get(..start.len()).is_some_and(|head| head.eq_ignore_ascii_case(start.as_bytes()))
}

#[cfg(test)]
mod tests;
