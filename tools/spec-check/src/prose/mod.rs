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
mod visible;

use bstr::ByteSlice;
use markdown::{Block, Blocks, ConflictMarker, MarkerKind};

use crate::finding::{Findings, Rule, Rules, excerpt};
use placeholder::FillIn;
pub use placeholder::Template;
use visible::Visible;

/// Adds the findings in the prose of a document, and notes its ignore comments.
pub fn check(bytes: &[u8], template: &Template, findings: &mut Findings) {
    let mut blocks = Blocks::new(bytes);
    let markers = clarification::Markers::new();
    let has_markers = markers.are_in(bytes);
    let mut ignored = Rules::default();
    let mut conflict = Conflict::default();
    while let Some(line) = blocks.read() {
        let mut fill_in = None;
        for comment in comments(bytes, &line) {
            match ignore::rules(comment) {
                Ok(rules) => ignored = ignored.with(rules),
                Err(error) => findings.warn(line.number, error),
            }
            fill_in = fill_in.or(placeholder::is_comment(comment).then_some(comment));
        }
        let is_blank = line.text.trim_ascii_start().is_empty();
        // A comment on a line of its own is for the next line that is not blank.
        if ignored != Rules::default() && (!is_blank || fill_in.is_some()) {
            findings.ignored.push((line.number, std::mem::take(&mut ignored)));
        }
        if conflict.starts_at(line.text) {
            findings.add(line.number, Rule::Conflict, "", || {
                "git's conflict markers are here; keep the right text and remove them".into()
            });
            // Both sides are read, and what each of them holds would count as defined twice.
            findings.rules = findings.rules.without(Rule::DuplicateId).without(Rule::ParallelClash);
        }
        // Most lines have neither a fill-in nor a marker, and are settled here.
        let might_hold_one = fill_in.is_some()
            || line.text.find_byteset(b"[{<").is_some()
            || line.text.trim_ascii_end().ends_with(b"\"")
            || has_markers && markers.are_in(line.text);
        if !might_hold_one {
            continue;
        }
        let text = Visible::of(&line);
        let left = match fill_in.map(FillIn::Stock).or_else(|| placeholder::find(&text)) {
            Some(FillIn::Stock(fill_in)) => Some((Rule::Placeholder, fill_in)),
            Some(FillIn::Possible(fill_in))
                if findings.rules.has(Rule::TemplateLine) && template.has(&text.written) =>
            {
                Some((Rule::TemplateLine, fill_in))
            }
            _ => None,
        };
        if let Some((rule, fill_in)) = left {
            findings.add(line.number, rule, &subject(fill_in.chars()), || {
                format!("{} is left from the template; fill it in or remove it", excerpt(fill_in))
            });
        }
        if let Some(marker) = markers.find(&text) {
            // A question that wraps goes on in the next line.
            let marker = &text.written[marker];
            let wraps = marker.starts_with(b"[") && !marker.ends_with(b"]");
            let rest = if wraps { &bytes[line.end()..] } else { &[] };
            let subject = subject(marker.chars().chain(rest.chars()));
            findings.add(line.number, Rule::Clarification, &subject, || {
                let marker = excerpt(marker);
                let end = if wraps && !marker.ends_with('…') { " …]" } else { "" };
                format!("{marker}{end} is open; write the answer in its place")
            });
        }
    }
    findings.warnings.extend(blocks.into_warnings());
}

/// The letters and digits with which a marker or a fill-in opens `text`, however it is wrapped.
fn subject(text: impl Iterator<Item = char>) -> String {
    const ENOUGH: usize = 40;
    let inside = text.take(10 * ENOUGH).take_while(|c| *c != ']');
    inside.filter(|c| c.is_alphanumeric()).take(ENOUGH).collect()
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
fn comments<'a>(document: &'a [u8], line: &Block) -> impl Iterator<Item = &'a [u8]> {
    let written = &document[line.start..line.end()];
    let mut at = if written == line.text { written.len() } else { 0 };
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

#[cfg(test)]
mod tests;
