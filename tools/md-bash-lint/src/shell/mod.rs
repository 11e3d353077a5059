//! A small shell scanner: enough to tell commands, comments and constructs apart, and to know
//! when it cannot. It keeps its own stack, so nesting costs heap and no recursion.

mod effect;
mod grammar;
mod scan;

use std::ops::Range;

pub use effect::{Effect, is_ambient};
use shared::word;

pub type Span = Range<usize>;

/// What a block of shell is made of. Spans index `code`, and lines count from 0.
#[derive(Default)]
pub struct Script<'a> {
    pub code: &'a [u8],
    pub statements: Vec<Statement>,
    /// The words and operators of the statements, not those inside their substitutions.
    pub tokens: Vec<Span>,
    pub commands: Vec<Command>,
    /// From after the `#` to the end of the line, with the line.
    pub comments: Vec<(Span, usize)>,
    /// Where backslash-newline stands for nothing.
    pub continuations: Vec<usize>,
    /// The parameters that are expanded, `?` and `$` among them, with their lines.
    pub uses: Vec<(Span, usize)>,
    /// The names in arithmetic and in `${X:=x}`, which may be set there.
    pub maybe_set: Vec<Span>,
    pub functions: Vec<Span>,
    pub constructs: Vec<(Construct, usize)>,
    /// What keeps a statement from being put on one line.
    pub multiline: Option<&'static str>,
    /// What the scanner did not understand.
    pub confusion: Option<&'static str>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Construct {
    Substitution,
    Heredoc,
    ControlFlow,
}

/// What the shell reads before it runs anything: a line, with whatever continues it.
#[derive(Default)]
pub struct Statement {
    pub tokens: Range<usize>,
    pub commands: Range<usize>,
    pub lines: Range<usize>,
    pub is_slash_command: bool,
    /// Has `||`, `;` or `&`, so that an `&&` before it would change what runs.
    pub has_list: bool,
    pub has_pipe: bool,
    pub has_background: bool,
    pub has_substitution: bool,
    pub is_compound: bool,
}

/// A simple command, or the head of a `for` or `case`. Redirections are left out.
#[derive(Default)]
pub struct Command {
    pub words: Vec<Span>,
    pub line: usize,
    /// Runs in a subshell, so that what it changes dies with it.
    pub in_subshell: bool,
}

impl<'a> Script<'a> {
    pub fn text(&self, span: &Span) -> &'a [u8] {
        &self.code[span.clone()]
    }

    pub fn span(&self, statement: &Statement) -> Span {
        self.tokens[statement.tokens.start].start..self.tokens[statement.tokens.end - 1].end
    }

    /// A command's leading assignments, and the words after them.
    pub fn split<'c>(&self, command: &'c Command) -> (&'c [Span], &'c [Span]) {
        command.words.split_at(
            command.words.iter().take_while(|word| assigned(self.text(word)).is_some()).count(),
        )
    }

    /// The word that says what a command runs; empty if it only assigns.
    pub fn name(&self, command: &Command) -> &'a [u8] {
        self.split(command).1.first().map_or(b"", |word| self.text(word))
    }
}

/// The variable that `word` assigns to, if it is an assignment.
pub fn assigned(word: &[u8]) -> Option<&[u8]> {
    let (name, rest) =
        word.split_at(word.iter().take_while(|&&b| word::is_identifier_byte(b)).count());
    let element = rest.starts_with(b"[") && rest.windows(2).any(|pair| pair == b"]=");
    (word::is_identifier(name) && (rest.starts_with(b"=") || rest.starts_with(b"+=") || element))
        .then_some(name)
}

/// `word` without its quotes and the braces of `${X}`, for comparing two ways to write a path.
pub fn unquoted(word: &[u8]) -> Vec<u8> {
    word.iter().copied().filter(|b| !b"'\"{}\\".contains(b)).collect()
}
