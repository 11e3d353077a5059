//! The rules, and what they find.

use std::fmt::Display;

use base::text;
use bstr::ByteSlice;

/// The most findings that are kept for one document.
pub const MAX_FINDINGS: usize = 10_000;
const MAX_WARNINGS: usize = 100;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Rule {
    Clarification,
    Placeholder,
    DuplicateId,
    UnknownId,
    StoryWithoutTask,
    ParallelClash,
    Cycle,
    Conflict,
    Uncovered,
    TemplateLine,
    Stale,
}

impl Rule {
    pub const ALL: [Self; 11] = [
        Self::Clarification,
        Self::Placeholder,
        Self::DuplicateId,
        Self::UnknownId,
        Self::StoryWithoutTask,
        Self::ParallelClash,
        Self::Cycle,
        Self::Conflict,
        Self::Uncovered,
        Self::TemplateLine,
        Self::Stale,
    ];

    pub fn name(self) -> &'static str {
        match self {
            Self::Clarification => "clarification",
            Self::Placeholder => "placeholder",
            Self::DuplicateId => "duplicate-id",
            Self::UnknownId => "unknown-id",
            Self::StoryWithoutTask => "story-without-task",
            Self::ParallelClash => "parallel-clash",
            Self::Cycle => "cycle",
            Self::Conflict => "conflict",
            Self::Uncovered => "uncovered",
            Self::TemplateLine => "template-line",
            Self::Stale => "stale",
        }
    }

    pub fn named(name: &str) -> base::Result<Self> {
        Self::ALL.into_iter().find(|rule| rule.name().eq_ignore_ascii_case(name)).ok_or_else(|| {
            base::Error::bad(format!("unknown rule '{name}'"))
                .hint(text::choices("rules", Self::ALL.map(Self::name)))
        })
    }
}

/// A set of rules.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct Rules(u16);

impl Rules {
    pub const ALL: Self = Self((1 << Rule::ALL.len()) - 1);

    pub fn has(self, rule: Rule) -> bool {
        self.0 & 1 << rule as u16 != 0
    }

    pub fn with(self, others: impl Into<Self>) -> Self {
        Self(self.0 | others.into().0)
    }

    pub fn without(self, others: impl Into<Self>) -> Self {
        Self(self.0 & !others.into().0)
    }
}

impl From<Rule> for Rules {
    fn from(rule: Rule) -> Self {
        Self(1 << rule as u16)
    }
}

impl FromIterator<Rule> for Rules {
    fn from_iter<I: IntoIterator<Item = Rule>>(rules: I) -> Self {
        rules.into_iter().fold(Self::default(), Self::with)
    }
}

/// The subject of a finding that stands for all that its rule could find in a document.
pub const EVERY: &str = "*";

pub struct Finding {
    pub line: usize,
    pub rule: Rule,
    /// What it is about, such as an id, in words that stay the same when lines move.
    pub subject: String,
    pub message: String,
}

/// The findings of one document.
pub struct Findings {
    /// The rules that are on.
    pub rules: Rules,
    /// The lines that have an ignore comment, in order, each with the rules that it switches off.
    pub ignored: Vec<(usize, Rules)>,
    pub kept: Vec<Finding>,
    /// How many more there were than [`MAX_FINDINGS`].
    pub left_out: usize,
    pub warnings: Vec<String>,
}

impl Findings {
    pub fn new(rules: Rules) -> Self {
        Self { rules, ignored: vec![], kept: vec![], left_out: 0, warnings: vec![] }
    }

    pub fn add(
        &mut self,
        line: usize,
        rule: Rule,
        subject: &str,
        message: impl FnOnce() -> String,
    ) {
        let comment = self.ignored.binary_search_by_key(&line, |(line, _)| *line);
        if !self.rules.has(rule) || comment.is_ok_and(|index| self.ignored[index].1.has(rule)) {
            return;
        }
        if self.kept.len() < MAX_FINDINGS {
            self.kept.push(Finding { line, rule, subject: subject.into(), message: message() });
        } else {
            self.left_out += 1;
        }
    }

    pub fn warn(&mut self, line: usize, warning: impl Display) {
        if self.warnings.len() < MAX_WARNINGS {
            self.warnings.push(format!("line {line}: {warning}"));
        }
    }

    pub fn sort(&mut self) {
        self.kept.sort_by_key(|finding| finding.line);
    }
}

/// Some of the user's text, short enough for a message.
pub fn excerpt(text: impl AsRef<[u8]>) -> String {
    let text = text.as_ref();
    text::clip(&text[..text.len().min(400)].to_str_lossy(), 80)
}
