//! `--since`: leaving out the findings that were there then.
//!
//! Lines move, so a finding is known by its rule and its subject. Where more have the same now than
//! then, the old ones are first those whose lines still say the same:
//!
//! ```text
//! then   **Created**: [DATE]
//! now    **Due**: [DATE]           new
//!        **Created**: [DATE]
//! ```

use std::collections::HashMap;

use documents::requirements::wording;
use markdown::Lines;

use crate::documents::Document;
use crate::finding::{EVERY, Findings, Rule};

/// The documents of a feature at one time, and the findings of each.
pub type Checked<'a> = (&'a [Document], &'a mut [Findings]);

/// What tells findings apart: the role of the document, the rule and the subject.
type Key = (&'static str, Rule, String);

/// How many findings with one key there were and are still unmatched: in all, and by their lines.
#[derive(Default)]
struct Unmatched {
    count: usize,
    by_line: HashMap<String, usize>,
}

pub fn keep_new(then: Checked, now: Checked) {
    let (mut old, mut left_out) = (HashMap::<Key, Unmatched>::new(), HashMap::new());
    for (document, findings) in then.0.iter().zip(then.1) {
        for (key, line) in marks(document, findings) {
            let unmatched = old.entry(key).or_default();
            unmatched.count += 1;
            *unmatched.by_line.entry(line).or_default() += 1;
        }
        left_out.insert(&document.path, findings.left_out);
    }
    let mut on_other_lines = vec![];
    for (document, findings) in now.0.iter().zip(&mut *now.1) {
        let mut keys = vec![];
        let mut marks = marks(document, findings).into_iter();
        findings.kept.retain(|_| {
            let Some((key, line)) = marks.next() else { return true };
            let is_old = old.contains_key(&(key.0, key.1, EVERY.into()))
                || old.get_mut(&key).is_some_and(|old| old.take_line(&line));
            keys.extend((!is_old).then_some(key));
            !is_old
        });
        on_other_lines.push(keys);
        let left_out_then = left_out.get(&document.path).copied().unwrap_or(0);
        findings.left_out = findings.left_out.saturating_sub(left_out_then);
    }
    for (findings, keys) in now.1.iter_mut().zip(on_other_lines) {
        let mut keys = keys.iter();
        findings.kept.retain(|_| {
            !keys.next().and_then(|key| old.get_mut(key)).is_some_and(|old| take(&mut old.count))
        });
    }
}

impl Unmatched {
    fn take_line(&mut self, line: &str) -> bool {
        self.by_line.get_mut(line).is_some_and(take) && take(&mut self.count)
    }
}

/// Lowers `count` by one, unless it is 0.
fn take(count: &mut usize) -> bool {
    count.checked_sub(1).map(|less| *count = less).is_some()
}

/// Puts `findings` in order, and gives the key of each with the wording of its line.
fn marks(document: &Document, findings: &mut Findings) -> Vec<(Key, String)> {
    // So much of a line tells it from others, and a long one may have many findings.
    const ENOUGH: usize = 200;
    findings.sort();
    let mut lines = Lines::new(&document.bytes).peekable();
    let marks = findings.kept.iter().map(|finding| {
        while lines.next_if(|line| line.number < finding.line).is_some() {}
        let line = lines.peek().map_or(&b""[..], |line| &line.text[..line.text.len().min(ENOUGH)]);
        ((document.role.name(), finding.rule, finding.subject.clone()), wording(line))
    });
    marks.collect()
}
