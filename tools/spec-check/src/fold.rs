//! `--since`: making one finding of many that have one cause, such as a template that nobody filled
//! in. A reviewer has one thing to do about them, and GitHub marks only ten findings of a step.

use std::collections::HashMap;

use base::text;

use crate::citations::whole_of;
use crate::finding::{Finding, Findings, Rule};

/// More findings of `rule` than this with one cause are one.
fn most_apart(rule: Rule) -> usize {
    // Clashes on one file are links of one chain.
    if rule == Rule::ParallelClash { 1 } else { 3 }
}

/// `findings` are in the order of their lines.
pub fn fold(findings: &mut Findings) {
    let mut by_cause = HashMap::<_, Vec<usize>>::new();
    for (index, finding) in findings.kept.iter().enumerate() {
        if let Some(cause) = cause(finding) {
            by_cause.entry((finding.rule, cause)).or_default().push(index);
        }
    }
    by_cause.retain(|(rule, _), group| group.len() > most_apart(*rule));
    let groups: Vec<_> = by_cause.into_values().collect();
    let mut is_folded = vec![false; findings.kept.len()];
    for group in groups {
        let (first, others) = (group[0], &group[1..]);
        let mut lines: Vec<_> = others.iter().map(|&index| findings.kept[index].line).collect();
        lines.dedup();
        findings.kept[first].message +=
            &format!(" ({} more like it; {})", others.len(), text::choices("lines", lines));
        others.iter().for_each(|&index| is_folded[index] = true);
    }
    let mut is_folded = is_folded.into_iter();
    findings.kept.retain(|_| is_folded.next() == Some(false));
}

/// What a finding shares with those of its rule that the same mend would end.
fn cause(finding: &Finding) -> Option<&str> {
    let subject = finding.subject.as_str();
    match finding.rule {
        Rule::Placeholder | Rule::TemplateLine | Rule::DuplicateId => Some(""),
        Rule::ParallelClash | Rule::Stale => Some(subject),
        // The criteria of one requirement go together.
        Rule::UnknownId | Rule::Uncovered => Some(whole_of(subject).unwrap_or(subject)),
        _ => None,
    }
}
