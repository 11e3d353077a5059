//! From words and operators to commands and statements.

use super::scan::Scanner;
use super::{Command, Construct, Span, Statement};

/// The state of one list of commands: the script's own, or a substitution's.
#[derive(Default)]
pub(super) struct Level {
    /// Where the word being read starts, and its line.
    pub word: Option<(usize, usize)>,
    pub in_test: bool,
    command: Command,
    next_word: Role,
    /// How many compound commands, and of those how many subshells, are open.
    compounds: usize,
    subshells: usize,
    in_pattern: bool,
    /// The last token needs more, as `&&` does.
    dangling: bool,
}

#[derive(Default, PartialEq)]
enum Role {
    #[default]
    Argument,
    Target,
    Delimiter,
    FunctionName,
}

impl Level {
    pub fn expects_parenthesis(&self) -> bool {
        self.subshells > 0 || self.in_pattern
    }
}

impl Scanner<'_> {
    pub fn is_at_statement_start(&self) -> bool {
        self.outer.is_empty() && self.statement.tokens.is_empty()
    }

    pub fn token(&mut self, span: Span, line: usize) {
        self.level.dangling = false;
        if !self.outer.is_empty() {
            return;
        }
        if self.statement.tokens.is_empty() {
            self.statement.tokens.start = self.script.tokens.len();
            self.statement.lines.start = line;
        }
        self.script.tokens.push(span);
        self.statement.tokens.end = self.script.tokens.len();
    }

    pub fn end_word(&mut self) {
        let Some((start, line)) = self.level.word.take() else { return };
        let mut span = start..self.at;
        // Continuations that end a word are no part of it.
        for &at in self.script.continuations.iter().rev() {
            if at + 2 != span.end {
                break;
            }
            span.end = at;
        }
        self.token(span.clone(), line);
        let word = self.script.text(&span);
        match std::mem::take(&mut self.level.next_word) {
            Role::Target => {}
            Role::Delimiter => self.expect_heredoc(word),
            Role::FunctionName => self.function(span),
            Role::Argument if self.level.in_pattern && word != b"esac" => {}
            Role::Argument if self.level.command.words.is_empty() && self.keyword(word, line) => {}
            Role::Argument => {
                let command = &mut self.level.command;
                if command.words.is_empty() {
                    command.line = line;
                }
                command.words.push(span);
                let first = self.script.text(&command.words[0]);
                self.level.in_test = first == b"[[" && word != b"]]";
                if first == b"case" && word == b"in" {
                    self.end_command();
                    self.level.in_pattern = true;
                }
            }
        }
    }

    /// Acts on a command's first word if it is reserved. True if that is all there is to it.
    fn keyword(&mut self, word: &[u8], line: usize) -> bool {
        match word {
            b"if" | b"while" | b"until" | b"for" | b"select" | b"case" => {
                self.script.constructs.push((Construct::ControlFlow, line));
                self.open();
                return !matches!(word, b"for" | b"select" | b"case");
            }
            b"{" => self.open(),
            b"fi" | b"done" | b"esac" | b"}" => self.close(),
            b"function" => self.level.next_word = Role::FunctionName,
            b"then" | b"elif" | b"else" | b"do" if self.level.compounds == 0 => {
                self.confused("a keyword is out of place")
            }
            b"then" | b"elif" | b"else" | b"do" | b"!" => {}
            _ => return false,
        }
        true
    }

    fn open(&mut self) {
        self.level.compounds += 1;
        self.statement.is_compound = true;
    }

    fn close(&mut self) {
        self.level.in_pattern = false;
        match self.level.compounds.checked_sub(1) {
            Some(left) => self.level.compounds = left,
            None => self.confused("something is closed that was never opened"),
        }
    }

    fn function(&mut self, name: Span) {
        self.script.functions.push(name);
        self.script.constructs.push((Construct::ControlFlow, self.line));
        self.statement.is_compound = true;
    }

    /// Reads the operator of `length` bytes that starts here.
    pub fn operator(&mut self, length: usize) {
        let (mut span, code) = (self.at..self.at + length, self.script.code);
        let operator = self.script.text(&span);
        let redirects = operator.contains(&b'<') || operator.contains(&b'>');
        match self.level.word {
            Some((start, _))
                if redirects && code[start..self.at].iter().all(u8::is_ascii_digit) =>
            {
                (span.start, self.level.word) = (start, None);
            }
            _ => self.end_word(),
        }
        let needs_command =
            matches!(operator, b"&&" | b"||" | b"|" | b"|&" | b";" | b"&") || redirects;
        if needs_command && self.is_at_statement_start() || self.level.next_word != Role::Argument {
            self.confused("an operator is out of place");
        }
        self.token(span.clone(), self.line);
        self.at = span.end;
        match operator {
            b"<<" | b"<<-" => self.level.next_word = Role::Delimiter,
            _ if redirects => self.level.next_word = Role::Target,
            b"(" | b"|" if self.level.in_pattern => {}
            b")" if self.level.in_pattern => self.level.in_pattern = false,
            b"(" => self.open_parenthesis(),
            _ => self.separator(operator),
        }
    }

    fn open_parenthesis(&mut self) {
        let after = self.script.code[self.at..].trim_ascii_start();
        if after.starts_with(b")") && self.level.command.words.len() <= 1 {
            self.level.command.words.pop().into_iter().for_each(|name| self.function(name));
            let end = self.script.code.len() - after.len() + 1;
            self.token(end - 1..end, self.line);
            self.line += self.script.code[self.at..end].iter().filter(|&&b| b == b'\n').count();
            (self.at, self.level.dangling) = (end, true);
            return;
        }
        if !self.level.command.words.is_empty() {
            self.confused("a parenthesis stands in the middle of a command");
        }
        self.end_command();
        self.level.subshells += 1;
        self.open();
    }

    fn separator(&mut self, operator: &[u8]) {
        self.end_command();
        match operator {
            b")" => {
                self.level.subshells = self.level.subshells.saturating_sub(1);
                self.close();
            }
            b";;" | b";&" | b";;&" if self.level.compounds > 0 => self.level.in_pattern = true,
            _ => self.level.dangling = !matches!(operator, b";" | b"&"),
        }
        if self.outer.is_empty() {
            self.statement.has_list |= matches!(operator, b"||" | b";" | b"&");
            self.statement.has_pipe |= matches!(operator, b"|" | b"|&");
            self.statement.has_background |= operator == b"&";
        }
    }

    pub fn end_command(&mut self) {
        let command = std::mem::take(&mut self.level.command);
        if !command.words.is_empty() {
            let in_subshell = !self.outer.is_empty() || self.level.subshells > 0;
            self.script.commands.push(Command { in_subshell, ..command });
        }
    }

    pub fn end_line(&mut self) {
        self.end_word();
        if std::mem::take(&mut self.level.in_test)
            || std::mem::take(&mut self.level.next_word) != Role::Argument
        {
            self.confused("a line ends too soon");
        }
        self.end_command();
        if !self.outer.is_empty() {
            self.script.multiline.get_or_insert("a substitution spans lines");
        } else if self.level.compounds > 0
            || self.level.dangling && !self.script.functions.is_empty()
        {
            self.script.multiline.get_or_insert("a loop, condition or function spans lines");
        } else if !self.level.dangling {
            self.end_statement();
        }
    }

    fn end_statement(&mut self) {
        let end = self.script.commands.len();
        let mut statement = std::mem::replace(
            &mut self.statement,
            Statement { commands: end..end, ..Statement::default() },
        );
        if !statement.tokens.is_empty() {
            (statement.commands.end, statement.lines.end) = (end, self.line + 1);
            self.script.statements.push(statement);
        }
    }

    pub fn finish(&mut self) {
        self.end_word();
        self.end_command();
        if self.level.compounds > 0 || self.level.dangling || self.level.next_word != Role::Argument
        {
            self.confused("a command is never finished");
        }
        self.end_statement();
    }
}
