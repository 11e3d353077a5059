//! From bytes to words: quotes, escapes, expansions, comments and here-documents.
//!
//! The parser keeps a stack of what it is inside. At the `x` of `echo "a $(b ${x})"` that is
//! double quotes, then commands, then braces. Each step looks at the top of the stack and the next
//! bytes, and moves on.

use std::collections::VecDeque;

use base::word::is_identifier_byte;
use bstr::ByteSlice;

use super::lexeme::{Lexeme, Operator, Position};
use super::parser::{Frame, Inside, List, Parser, PendingHeredoc, WordStart};
use super::{Comment, ConstructKind, Expansion, ExpansionKind, Script, Span, Statement};

/// Words hold their substitutions, so without a cap whatever reads each word would be quadratic.
const DEEPEST_SUBSTITUTION: usize = 20;

impl<'a> Script<'a> {
    pub fn parse(code: &'a [u8]) -> Self {
        let mut parser = Parser {
            script: Script { code, ..Script::default() },
            at: 0,
            line: 0,
            stack: vec![],
            list: List::default(),
            outer_lists: vec![],
            statement: Statement::default(),
            heredocs: VecDeque::new(),
        };
        while parser.at < code.len() {
            if parser.outer_lists.len() > DEEPEST_SUBSTITUTION {
                parser.error("substitutions are nested too deeply");
                break;
            }
            if parser.script.item_count > crate::limit::SHELL_ITEMS.most {
                parser.error("it is too long");
                break;
            }
            parser.step();
        }
        if !matches!(parser.inside(), None | Some(Inside::Heredoc { .. })) {
            parser.error("a quote or a bracket is never closed");
        }
        parser.finish();
        parser.script
    }
}

impl<'a> Parser<'a> {
    fn inside(&self) -> Option<Inside> {
        self.stack.last().map(|frame| frame.inside)
    }

    fn rest(&self) -> &'a [u8] {
        &self.script.code[self.at..]
    }

    fn step(&mut self) {
        match (self.inside(), self.rest()) {
            (Some(Inside::Backticks), [b'`', ..]) => self.end_substitution(1),
            (Some(Inside::Backticks), [b'\\', b'`', ..]) => {
                self.start_word();
                self.start_substitution(Inside::EscapedBackticks, ExpansionKind::Command, 2);
            }
            (Some(Inside::EscapedBackticks), [b'\\', b'`', ..]) => self.end_substitution(2),
            (
                None | Some(Inside::Substitution | Inside::Backticks | Inside::EscapedBackticks),
                _,
            ) => self.in_commands(),
            (Some(Inside::Heredoc { end }), _) => self.in_heredoc(end),
            (Some(inside), _) => self.in_word(inside),
        }
    }

    fn in_commands(&mut self) {
        let word = self.list.word.map_or(&[][..], |word| &self.script.code[word.at..self.at]);
        let position = Position {
            word,
            in_test: self.list.in_test && word != b"]]",
            starts_statement: self.is_at_statement_start(),
        };
        match Lexeme::classify(self.rest(), &position) {
            Lexeme::Continuation => self.escape(),
            Lexeme::Blank => {
                self.end_word();
                self.at += 1;
            }
            Lexeme::Newline => {
                self.end_line();
                self.skip_to(self.at + 1);
                self.start_heredocs();
            }
            Lexeme::Comment => self.comment(),
            Lexeme::SlashCommand => self.slash_command(),
            Lexeme::ProcessSubstitution => {
                self.start_word();
                self.start_substitution(Inside::Substitution, ExpansionKind::Process, 2);
            }
            Lexeme::ArithmeticCommand => {
                self.start_word();
                self.start_expansion(Inside::Arithmetic, ExpansionKind::Arithmetic, 1);
            }
            Lexeme::ParenthesisInWord => {
                self.start_word();
                self.enter(Inside::Parentheses, 1);
            }
            Lexeme::Placeholder { length } => {
                self.start_word();
                self.at += length;
            }
            Lexeme::Operator { operator: Operator::Close, .. } => {
                // The word before it may be the `esac` that settles what it closes.
                self.end_word();
                if self.inside() == Some(Inside::Substitution) && !self.list.expects_parenthesis() {
                    self.end_substitution(1);
                } else {
                    self.operator(Operator::Close, 1);
                }
            }
            Lexeme::Operator { operator, length } => self.operator(operator, length),
            Lexeme::WordPart => {
                self.start_word();
                self.word_part(true);
            }
        }
    }

    fn in_word(&mut self, inside: Inside) {
        let after_space = self.script.code[self.at - 1].is_ascii_whitespace();
        match (inside, self.rest()[0]) {
            (Inside::DoubleQuotes, b'"')
            | (Inside::Braces, b'}')
            | (Inside::Arithmetic | Inside::Parentheses, b')') => self.leave(1),
            (Inside::Arithmetic | Inside::Parentheses, b'(') => self.enter(inside, 1),
            (Inside::Parentheses, b'#') if after_space => self.comment(),
            (Inside::Arithmetic, b'a'..=b'z' | b'A'..=b'Z' | b'_') => {
                let name = self.name_at(self.at);
                self.add_expansion(ExpansionKind::ArithmeticName, name.end, name.clone());
                self.at = name.end;
            }
            (_, b'\n') => {
                self.spans_lines("a quote or a bracket spans lines");
                self.skip_to(self.at + 1);
            }
            (Inside::Arithmetic, byte) if !b"\\'\"`$".contains(&byte) => self.at += 1,
            (Inside::Braces, _) => {
                // In "${x:-it's}" shells disagree; POSIX says that the mark quotes nothing.
                let around = self.stack.iter().nth_back(1).map(|frame| frame.inside);
                self.word_part(!matches!(
                    around,
                    Some(Inside::DoubleQuotes | Inside::Heredoc { .. })
                ));
            }
            _ => self.word_part(inside != Inside::DoubleQuotes),
        }
    }

    /// Reads a quote, an escape, an expansion or a run of plain text.
    fn word_part(&mut self, single_quotes_count: bool) {
        match self.rest() {
            [b'\\', ..] => self.escape(),
            [b'\'', ..] if single_quotes_count => self.single_quotes(false),
            [b'$', b'\'', ..] if single_quotes_count => {
                self.add_construct(ConstructKind::EscapeQuotes);
                self.at += 1;
                self.single_quotes(true);
            }
            [b'"', ..] => self.enter(Inside::DoubleQuotes, 1),
            [b'`', ..] => self.start_substitution(Inside::Backticks, ExpansionKind::Command, 1),
            [b'$', b'(', b'(', ..] => {
                self.start_expansion(Inside::Arithmetic, ExpansionKind::Arithmetic, 2);
            }
            [b'$', b'(', ..] => {
                self.start_substitution(Inside::Substitution, ExpansionKind::Command, 2);
            }
            [b'$', b'{', ..] => {
                self.start_expansion(Inside::Braces, ExpansionKind::BracedParameter, 2);
            }
            [b'$', ..] => {
                let name = self.parameter_at(self.at + 1);
                if !name.is_empty() {
                    self.add_expansion(ExpansionKind::Parameter, name.end, name.clone());
                }
                self.at = name.end;
            }
            rest => {
                let is_plain = |b: &&u8| is_identifier_byte(**b) || b"-./".contains(b);
                self.at += 1 + rest[1..].iter().take_while(is_plain).count();
            }
        }
    }

    fn start_word(&mut self) {
        self.list.word.get_or_insert(WordStart { at: self.at, line: self.line });
    }

    fn enter(&mut self, inside: Inside, opening_length: usize) {
        self.script.item_count += 1;
        self.stack.push(Frame { inside, expansion: None });
        self.at += opening_length;
    }

    fn leave(&mut self, closing_length: usize) {
        self.at += closing_length;
        if let Some(index) = self.stack.pop().and_then(|frame| frame.expansion) {
            self.script.expansions[index].span.end = self.at;
        }
    }

    fn add_expansion(&mut self, kind: ExpansionKind, end: usize, name: Span) {
        self.script.item_count += 1;
        self.script.expansions.push(Expansion { kind, span: self.at..end, name, line: self.line });
    }

    /// Enters an expansion. Until it is closed, it is taken to reach the end of the script.
    fn start_expansion(&mut self, inside: Inside, kind: ExpansionKind, opening_length: usize) {
        let after = self.at + opening_length;
        let name = match &self.script.code[after..] {
            _ if kind != ExpansionKind::BracedParameter => after..after,
            // `${#x}` is the length of x.
            [b'#', next, ..] if is_identifier_byte(*next) => self.name_at(after + 1),
            _ => self.parameter_at(after),
        };
        self.stack.push(Frame { inside, expansion: Some(self.script.expansions.len()) });
        self.add_expansion(kind, self.script.code.len(), name);
        self.at = after;
    }

    fn start_substitution(&mut self, inside: Inside, kind: ExpansionKind, opening_length: usize) {
        self.outer_lists.push(std::mem::take(&mut self.list));
        self.start_expansion(inside, kind, opening_length);
    }

    fn end_substitution(&mut self, closing_length: usize) {
        self.end_list();
        self.list = self.outer_lists.pop().unwrap_or_default();
        self.leave(closing_length);
    }

    fn name_at(&self, start: usize) -> Span {
        let rest = &self.script.code[start..];
        start..start + rest.iter().take_while(|&&b| is_identifier_byte(b)).count()
    }

    /// The name at `start`, or the one sign that names a special parameter.
    fn parameter_at(&self, start: usize) -> Span {
        match self.script.code.get(start) {
            Some(b'?' | b'!' | b'$' | b'#' | b'@' | b'*' | b'-') => start..start + 1,
            _ => self.name_at(start),
        }
    }

    fn escape(&mut self) {
        let after = &self.rest()[1..];
        if after.starts_with(b"\n") {
            if self.continuation_splits_token() {
                self.error("a backslash splits an operator or a name");
            }
            self.script.item_count += 1;
            self.script.continuations.push(self.at);
        }
        let blanks = after.iter().take_while(|b| matches!(b, b' ' | b'\t')).count();
        let is_unquoted = matches!(self.inside(), None | Some(Inside::Substitution));
        // The author meant to continue the line, and escaped a space instead.
        let is_slip = is_unquoted && blanks > 0 && matches!(after.get(blanks), Some(b'\n' | b'#'));
        if is_slip || after.trim_ascii_start().is_empty() {
            self.error("a backslash continues nothing");
        }
        self.skip_to(self.script.code.len().min(self.at + 2));
    }

    /// Whether the backslash-newline here parts the halves of `&&`, `$(` or `$NAME`.
    fn continuation_splits_token(&self) -> bool {
        let before = self.script.code[..self.at].last().copied().unwrap_or(b' ');
        let after = self.rest().get(2).copied().unwrap_or(b' ');
        let ends_name = self.script.expansions.last().is_some_and(|last| last.name.end == self.at);
        before == b'$'
            || b"<>|&;(=".contains(&before) && b"<>|&;(".contains(&after)
            || ends_name && is_identifier_byte(after)
    }

    /// Reads `'…'`, in which a backslash escapes only if a `$` came before it.
    fn single_quotes(&mut self, backslash_escapes: bool) {
        let code = self.script.code;
        let mut end = self.at + 1;
        while end < code.len() && code[end] != b'\'' {
            end += if backslash_escapes && code[end] == b'\\' { 2 } else { 1 };
        }
        if end >= code.len() {
            self.error("a quote is never closed");
        }
        let first_line = self.line;
        self.skip_to(code.len().min(end + 1));
        if self.line > first_line {
            self.spans_lines("a quote spans lines");
        }
    }

    fn comment(&mut self) {
        let ends: &[u8] = if self.inside() == Some(Inside::Backticks) { b"\n`" } else { b"\n" };
        let end = self.at + self.rest().find_byteset(ends).unwrap_or(self.rest().len());
        self.script.item_count += 1;
        self.script.comments.push(Comment { text: self.at + 1..end, line: self.line });
        self.at = end;
    }

    /// A slash command's arguments are prose, in which a quote or `#12` means nothing.
    fn slash_command(&mut self) {
        let line = self.rest().lines().next().unwrap_or_default();
        let command = line.split_once_str(" # ").map_or(line, |(command, _)| command);
        let command = command.trim_ascii_end();
        if command.ends_with(b"\\") || command.find_iter("\"").count() % 2 == 1 {
            self.error("a slash command spans lines");
        }
        self.add_token(self.at..self.at + command.len(), self.line);
        self.statement.is_slash_command = true;
        self.at += command.len();
    }

    /// Skips the bodies that start here, up to one that has to be searched for expansions.
    fn start_heredocs(&mut self) {
        while let Some(PendingHeredoc { delimiter, expands }) = self.heredocs.pop_front() {
            let mut end = self.at;
            for line in self.rest().lines_with_terminator() {
                end += line.len();
                if line.trim_ascii() == delimiter {
                    break;
                }
            }
            if expands {
                return self.enter(Inside::Heredoc { end }, 0);
            }
            self.skip_to(end);
        }
    }

    fn in_heredoc(&mut self, end: usize) {
        if self.at > end {
            self.error("a substitution runs past the end of its heredoc");
        }
        if self.at >= end {
            self.leave(0);
            return self.start_heredocs();
        }
        match self.script.code[self.at..end].find_byteset(b"$`\\") {
            None => self.skip_to(end),
            Some(0) if self.rest()[0] == b'\\' => self.skip_to(end.min(self.at + 2)),
            Some(0) => self.word_part(false),
            Some(distance) => self.skip_to(self.at + distance),
        }
    }
}
