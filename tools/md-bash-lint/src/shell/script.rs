//! What a block of shell is made of, once it is parsed.

use std::ops::Range;

/// A range of bytes in `Script::code`.
pub type Span = Range<usize>;

/// What a block of shell is made of. Lines count from 0.
#[derive(Default)]
pub struct Script<'a> {
    pub code: &'a [u8],
    pub statements: Vec<Statement>,
    /// The words and operators of the statements, not those inside their substitutions.
    pub tokens: Vec<Span>,
    pub commands: Vec<Command>,
    pub redirections: Vec<Redirection>,
    pub expansions: Vec<Expansion>,
    pub constructs: Vec<Construct>,
    pub comments: Vec<Comment>,
    /// The offsets of each backslash-newline that the shell removes.
    pub continuations: Vec<usize>,
    /// The names of the functions that are defined.
    pub functions: Vec<Span>,
    /// Why some statement cannot be put on one line.
    pub spans_lines: Option<&'static str>,
    /// The first thing that was not understood. The lists then hold a best guess.
    pub error: Option<&'static str>,
    /// How many things were read. Parsing stops once this passes `limit::SHELL_ITEMS`.
    pub item_count: usize,
}

/// What the shell reads before it runs anything: a line, with whatever continues it.
#[derive(Default)]
pub struct Statement {
    pub span: Span,
    pub lines: Range<usize>,
    /// Indexes into `Script::tokens`.
    pub tokens: Range<usize>,
    /// Indexes into `Script::commands`.
    pub commands: Range<usize>,
    /// The offset of the first `&&`, `||` or `;`. Up to there, `$?` is the previous statement's.
    pub first_separator: Option<usize>,
    pub is_slash_command: bool,
    /// Has `||`, `;` or `&`, so that an `&&` before it would change what runs.
    pub has_list: bool,
    pub has_pipe: bool,
    pub is_compound: bool,
}

/// A simple command, or the head of a `for` or `case`.
#[derive(Default)]
pub struct Command {
    /// Never empty. Redirections are left out.
    pub words: Vec<Span>,
    pub line: usize,
    /// Runs in parentheses or in a substitution, so that what it changes dies with it.
    pub in_subshell: bool,
}

pub struct Redirection {
    pub kind: RedirectionKind,
    /// With its number, as in `2>`.
    pub operator: Span,
    /// The word after the operator.
    pub target: Span,
    pub line: usize,
    /// Follows the end of a compound command, as in `done < list`.
    pub is_of_compound: bool,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum RedirectionKind {
    Read,
    Write,
    /// `2>&1`, `<&0`, `>&-`
    Duplicate,
    Heredoc,
    HereString,
}

pub struct Expansion {
    pub kind: ExpansionKind,
    pub span: Span,
    /// The parameter's name, `?` and `$` included. Empty for the other kinds.
    pub name: Span,
    pub line: usize,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum ExpansionKind {
    /// `$NAME`
    Parameter,
    /// `${NAME}`, with or without an operator such as `:-`.
    BracedParameter,
    /// The bare `N` of `$((N + 1))`.
    ArithmeticName,
    /// `$((…))`, or the command `((…))`.
    Arithmetic,
    /// `$(…)` or backticks.
    Command,
    /// `<(…)` or `>(…)`
    Process,
}

pub struct Construct {
    pub kind: ConstructKind,
    pub at: usize,
    pub line: usize,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum ConstructKind {
    If,
    Loop,
    Case,
    Function,
    /// `( … )`
    Subshell,
    /// `{ …; }`
    Group,
    /// A command that ends in `&`.
    Background,
    /// `$'…'`
    EscapeQuotes,
}

pub struct Comment {
    /// From after the `#` to the end of the line.
    pub text: Span,
    pub line: usize,
}

impl Expansion {
    pub fn is_substitution(&self) -> bool {
        matches!(self.kind, ExpansionKind::Command | ExpansionKind::Process)
    }
}

impl ConstructKind {
    pub fn is_control_flow(self) -> bool {
        matches!(self, Self::If | Self::Loop | Self::Case | Self::Function)
    }
}

impl<'a> Script<'a> {
    pub fn text(&self, span: &Span) -> &'a [u8] {
        &self.code[span.clone()]
    }

    /// Whether this is the text of a script file, which runs in a shell of its own.
    pub fn is_file(&self) -> bool {
        let is_directive = |comment: &Comment| {
            let text = self.text(&comment.text);
            text.starts_with(b"!/") || text.starts_with(b" shellcheck disable=")
        };
        self.code.trim_ascii_start().starts_with(b"#!") || self.comments.iter().any(is_directive)
    }

    pub fn commands_of(&self, statement: &Statement) -> &[Command] {
        &self.commands[statement.commands.clone()]
    }

    pub fn tokens_of(&self, statement: &Statement) -> &[Span] {
        &self.tokens[statement.tokens.clone()]
    }

    /// The expansions that start in `span`, nested ones too.
    pub fn expansions_in(&self, span: &Span) -> &[Expansion] {
        starting_in(&self.expansions, span, |expansion| expansion.span.start)
    }

    /// The expansions of variables and special parameters.
    pub fn parameters(&self) -> impl Iterator<Item = &Expansion> {
        self.expansions.iter().filter(|expansion| !expansion.name.is_empty())
    }
}

/// Those of `sorted` whose `start` lies in `span`.
pub fn starting_in<'s, T>(sorted: &'s [T], span: &Span, start: impl Fn(&T) -> usize) -> &'s [T] {
    let first = sorted.partition_point(|item| start(item) < span.start);
    let end = sorted.partition_point(|item| start(item) < span.end);
    &sorted[first..end]
}
