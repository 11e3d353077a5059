//! From words and operators to commands and statements.
//!
//! A word goes where the token before it says: after `>` it is a target, after `function` a name,
//! and otherwise part of the current command. An operator ends that command. A newline ends the
//! statement, unless a compound command is open or the line ends in an operator such as `&&`.

use super::lexeme::{Operator, Reserved};
use super::parser::{Expected, List, Parser, PendingHeredoc, WordStart};
use super::{Command, Construct, ConstructKind, Redirection, RedirectionKind, Span, unquoted};

impl List {
    /// Whether a `)` would belong to this list, and so would not end it.
    pub fn expects_parenthesis(&self) -> bool {
        self.open_subshells > 0 || self.in_pattern
    }
}

impl Parser<'_> {
    pub fn is_at_statement_start(&self) -> bool {
        self.outer_lists.is_empty() && self.statement.tokens.is_empty()
    }

    pub fn add_token(&mut self, span: Span, line: usize) {
        self.script.item_count += 1;
        self.list.is_unfinished = false;
        self.list.after_separator = false;
        if !self.outer_lists.is_empty() {
            return;
        }
        let statement = &mut self.statement;
        if statement.tokens.is_empty() {
            statement.tokens.start = self.script.tokens.len();
            statement.span.start = span.start;
            statement.lines.start = line;
        }
        statement.span.end = span.end;
        self.script.tokens.push(span);
        statement.tokens.end = self.script.tokens.len();
    }

    pub fn add_construct(&mut self, kind: ConstructKind) {
        self.script.item_count += 1;
        self.script.constructs.push(Construct { kind, at: self.at, line: self.line });
    }

    pub fn end_word(&mut self) {
        let Some(WordStart { at, line }) = self.list.word.take() else { return };
        let mut word = at..self.at;
        // Continuations that end a word are no part of it.
        for &continuation in self.script.continuations.iter().rev() {
            if continuation + 2 != word.end {
                break;
            }
            word.end = continuation;
        }
        self.add_token(word.clone(), line);
        let text = self.script.text(&word);
        match std::mem::take(&mut self.list.expected) {
            Expected::Target { kind, operator } => self.add_redirection(kind, operator, word, line),
            Expected::FunctionName => self.add_function(word),
            Expected::CommandWord if self.list.in_pattern && text != b"esac" => {}
            Expected::CommandWord => match Reserved::classify(text) {
                Some(reserved) if self.is_at_command_start() => self.reserved(reserved, word, line),
                _ => self.add_command_word(word, line),
            },
        }
    }

    /// Whether a compound command may start here: before any word, or after `time` or `time -p`.
    fn is_at_command_start(&self) -> bool {
        let text = |word| self.script.text(word);
        match &self.list.command.words[..] {
            [] => true,
            [time] => text(time) == b"time",
            [time, option] => text(time) == b"time" && text(option) == b"-p",
            _ => false,
        }
    }

    fn add_command_word(&mut self, word: Span, line: usize) {
        let text = self.script.text(&word);
        let command = &mut self.list.command;
        if command.words.is_empty() {
            command.line = line;
        }
        command.words.push(word);
        let first = self.script.text(&command.words[0]);
        self.list.in_test = first == b"[[" && text != b"]]";
        if first == b"case" && text == b"in" {
            self.end_command();
            self.list.in_pattern = true;
        }
    }

    fn reserved(&mut self, reserved: Reserved, word: Span, line: usize) {
        // A `time` before it is no command of its own.
        self.list.command.words.clear();
        match reserved {
            Reserved::If => self.open_compound(ConstructKind::If),
            Reserved::While => self.open_compound(ConstructKind::Loop),
            Reserved::OpenBrace => self.open_compound(ConstructKind::Group),
            Reserved::For => {
                self.open_compound(ConstructKind::Loop);
                self.add_command_word(word, line);
            }
            Reserved::Case => {
                self.open_compound(ConstructKind::Case);
                self.add_command_word(word, line);
            }
            Reserved::Middle if self.list.open_compounds == 0 => {
                self.error("a keyword is out of place");
            }
            Reserved::Middle | Reserved::Not => {}
            Reserved::End => self.close_compound(),
            Reserved::Function => self.list.expected = Expected::FunctionName,
        }
    }

    fn open_compound(&mut self, kind: ConstructKind) {
        self.add_construct(kind);
        self.list.open_compounds += 1;
        self.statement.is_compound = true;
    }

    fn close_compound(&mut self) {
        self.list.in_pattern = false;
        self.list.after_compound = true;
        match self.list.open_compounds.checked_sub(1) {
            Some(open) => self.list.open_compounds = open,
            None => self.error("something is closed that was never opened"),
        }
    }

    fn add_function(&mut self, name: Span) {
        self.script.functions.push(name);
        self.add_construct(ConstructKind::Function);
        self.statement.is_compound = true;
    }

    fn add_redirection(
        &mut self,
        kind: RedirectionKind,
        operator: Span,
        target: Span,
        line: usize,
    ) {
        let text = self.script.text(&target);
        if kind == RedirectionKind::Heredoc {
            let delimiter = unquoted(text);
            self.heredocs.push_back(PendingHeredoc { expands: delimiter == text, delimiter });
            self.spans_lines("it has a heredoc");
        }
        // `>&log` writes a file, where `>&2` copies a descriptor.
        let names_file = text != b"-" && !text.iter().all(u8::is_ascii_digit);
        let kind = match kind {
            RedirectionKind::Duplicate if names_file => RedirectionKind::Write,
            kind => kind,
        };
        let is_of_compound = self.list.after_compound;
        self.script.redirections.push(Redirection { kind, operator, target, line, is_of_compound });
    }

    /// Reads the operator of `length` bytes that starts here.
    pub fn operator(&mut self, operator: Operator, length: usize) {
        let mut span = self.at..self.at + length;
        let is_number = |word: &mut WordStart| {
            self.script.code[word.at..self.at].iter().all(u8::is_ascii_digit)
        };
        // The 2 of `2>log` is part of the operator.
        if matches!(operator, Operator::Redirect(_))
            && let Some(number) = self.list.word.take_if(is_number)
        {
            span.start = number.at;
        }
        self.end_word();
        let may_start = matches!(operator, Operator::Open | Operator::Redirect(_));
        if self.is_at_statement_start() && !may_start || self.list.expected != Expected::CommandWord
        {
            self.error("an operator is out of place");
        }
        let may_follow_separator =
            may_start || matches!(operator, Operator::Close | Operator::EndOfBranch);
        if self.list.after_separator && !may_follow_separator {
            self.error("an operator is out of place");
        }
        self.add_token(span.clone(), self.line);
        match operator {
            Operator::Redirect(kind) => {
                self.list.expected = Expected::Target { kind, operator: span.clone() };
            }
            Operator::Open | Operator::Pipe if self.list.in_pattern => {}
            Operator::Close if self.list.in_pattern => self.list.in_pattern = false,
            Operator::Open => return self.open_parenthesis(),
            _ => self.separator(operator),
        }
        self.at = span.end;
    }

    /// Reads the `()` of a function's definition, or the `(` of a subshell.
    fn open_parenthesis(&mut self) {
        let code = self.script.code;
        let after = code[self.at + 1..].trim_ascii_start();
        if after.starts_with(b")") && self.list.command.words.len() <= 1 {
            if let Some(name) = self.list.command.words.pop() {
                self.add_function(name);
            }
            let end = code.len() - after.len() + 1;
            self.add_token(end - 1..end, self.line);
            self.skip_to(end);
            self.list.is_unfinished = true;
            return;
        }
        if self.is_at_command_start() {
            self.list.command.words.clear();
        } else {
            self.error("a parenthesis stands in the middle of a command");
        }
        self.end_command();
        self.list.open_subshells += 1;
        self.open_compound(ConstructKind::Subshell);
        self.at += 1;
    }

    fn separator(&mut self, operator: Operator) {
        self.end_command();
        self.list.after_separator = operator != Operator::Close;
        match operator {
            Operator::Close => {
                self.list.open_subshells = self.list.open_subshells.saturating_sub(1);
                self.close_compound();
            }
            Operator::EndOfBranch if self.list.open_compounds > 0 => self.list.in_pattern = true,
            Operator::Background => self.add_construct(ConstructKind::Background),
            Operator::Semicolon => {}
            _ => self.list.is_unfinished = true,
        }
        if self.outer_lists.is_empty() {
            let statement = &mut self.statement;
            statement.has_pipe |= operator == Operator::Pipe;
            statement.has_list |=
                matches!(operator, Operator::Or | Operator::Semicolon | Operator::Background);
            if matches!(operator, Operator::And | Operator::Or | Operator::Semicolon) {
                statement.first_separator.get_or_insert(self.at);
            }
        }
    }

    fn end_command(&mut self) {
        self.list.after_compound = false;
        let command = std::mem::take(&mut self.list.command);
        if !command.words.is_empty() {
            let in_subshell = !self.outer_lists.is_empty() || self.list.open_subshells > 0;
            self.script.commands.push(Command { in_subshell, ..command });
        }
    }

    pub fn end_line(&mut self) {
        self.end_word();
        let in_test = std::mem::take(&mut self.list.in_test);
        if in_test || std::mem::take(&mut self.list.expected) != Expected::CommandWord {
            self.error("a line ends too soon");
        }
        self.end_command();
        let awaits_body = self.list.is_unfinished && !self.script.functions.is_empty();
        if !self.outer_lists.is_empty() {
            self.spans_lines("a substitution spans lines");
        } else if self.list.open_compounds > 0 || awaits_body {
            self.spans_lines("a loop, condition or function spans lines");
        } else if !self.list.is_unfinished {
            self.end_statement();
        }
    }

    fn end_statement(&mut self) {
        let mut statement = std::mem::take(&mut self.statement);
        statement.commands.end = self.script.commands.len();
        statement.lines.end = self.line + 1;
        self.statement.commands.start = statement.commands.end;
        if !statement.tokens.is_empty() {
            self.script.statements.push(statement);
        }
    }

    /// Ends the list of a substitution, or of the script.
    pub fn end_list(&mut self) {
        self.end_word();
        self.end_command();
        let List { open_compounds, is_unfinished, expected, .. } = &self.list;
        if *open_compounds > 0 || *is_unfinished || *expected != Expected::CommandWord {
            self.error("a command is never finished");
        }
    }

    pub fn finish(&mut self) {
        self.end_list();
        self.end_statement();
    }
}
