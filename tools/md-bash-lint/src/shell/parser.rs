//! The parser's state, which `scan` and `grammar` both work on.

use std::collections::VecDeque;

use super::{Command, RedirectionKind, Script, Span, Statement};

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Inside {
    /// The commands of `$(…)` or `<(…)`.
    Substitution,
    /// The commands between backticks.
    Backticks,
    /// The commands between `` \` `` and `` \` ``, inside backticks.
    EscapedBackticks,
    DoubleQuotes,
    /// `${…}`
    Braces,
    /// One pair of the parentheses of `((…))`.
    Arithmetic,
    /// The parentheses of an array, or of a pattern such as `!(a|b)`.
    Parentheses,
    /// A here-document in which expansions take place. It ends at this offset.
    Heredoc {
        end: usize,
    },
}

pub(super) struct Frame {
    pub inside: Inside,
    /// The index of the expansion that ends when this frame does.
    pub expansion: Option<usize>,
}

/// A here-document whose body starts after the current line.
pub(super) struct PendingHeredoc {
    pub delimiter: Vec<u8>,
    pub expands: bool,
}

pub(super) struct Parser<'a> {
    pub script: Script<'a>,
    /// The offset of the next byte, and its line.
    pub at: usize,
    pub line: usize,
    pub stack: Vec<Frame>,
    /// The list of commands being read, and the lists around it.
    pub list: List,
    pub outer_lists: Vec<List>,
    pub statement: Statement,
    pub heredocs: VecDeque<PendingHeredoc>,
}

/// The state of one list of commands: the script's own, or a substitution's.
#[derive(Default)]
pub(super) struct List {
    /// The word being read.
    pub word: Option<WordStart>,
    /// Between `[[` and `]]`.
    pub in_test: bool,
    pub command: Command,
    pub expected: Expected,
    pub open_compounds: usize,
    /// How many of the open compound commands are in parentheses.
    pub open_subshells: usize,
    /// Before the `)` of a branch of a `case`.
    pub in_pattern: bool,
    /// The last token needs more, as `&&` does.
    pub is_unfinished: bool,
    /// The last token was an operator that a command has to follow, if anything does.
    pub after_separator: bool,
    /// A compound command has ended, and no other has started.
    pub after_compound: bool,
}

#[derive(Clone, Copy)]
pub(super) struct WordStart {
    pub at: usize,
    pub line: usize,
}

/// What the next word is.
#[derive(Default, PartialEq)]
pub(super) enum Expected {
    #[default]
    CommandWord,
    Target {
        kind: RedirectionKind,
        operator: Span,
    },
    FunctionName,
}

impl Parser<'_> {
    pub fn error(&mut self, why: &'static str) {
        self.script.error.get_or_insert(why);
    }

    pub fn spans_lines(&mut self, why: &'static str) {
        self.script.spans_lines.get_or_insert(why);
    }

    /// Moves on to `end`, counting the lines on the way.
    pub fn skip_to(&mut self, end: usize) {
        self.line += self.script.code[self.at..end].iter().filter(|&&b| b == b'\n').count();
        self.at = end;
    }
}
