//! From bytes to words and operators: quotes, escapes, expansions, comments and heredocs.

use bstr::ByteSlice;
use shared::word::is_identifier_byte;

use super::grammar::Level;
use super::{Construct, Script, Span, Statement, unquoted};

/// What the scanner is inside, other than a list of commands.
#[derive(Clone, Copy, PartialEq)]
enum Inside {
    Substitution,
    DoubleQuotes,
    Backticks,
    /// `${...}`
    Braces,
    /// One pair of parentheses in `((...))`.
    Arithmetic,
    /// The parentheses of an array or of a pattern such as `!(a|b)`.
    Parentheses,
}

pub(super) struct Scanner<'a> {
    pub script: Script<'a>,
    pub at: usize,
    pub line: usize,
    stack: Vec<Inside>,
    /// The list of commands being read, and those around it.
    pub level: Level,
    pub outer: Vec<Level>,
    pub statement: Statement,
    /// The delimiters of the heredocs that start after this line, and whether each is expanded.
    heredocs: Vec<(Vec<u8>, bool)>,
}

/// Words hold their substitutions, so without a cap whatever reads each word would be quadratic.
const DEEPEST_SUBSTITUTION: usize = 20;

const OPERATORS: [&str; 20] = [
    "<<<", "<<-", "&>>", ";;&", "<<", ">>", "<&", ">&", "&>", ">|", "<>", "&&", "||", "|&", ";;",
    ";&", "<", ">", "|", "&",
];

impl<'a> Script<'a> {
    pub fn scan(code: &'a [u8]) -> Self {
        let script = Script { code, ..Script::default() };
        let mut scanner = Scanner {
            script,
            at: 0,
            line: 0,
            stack: vec![],
            level: Level::default(),
            outer: vec![],
            statement: Statement::default(),
            heredocs: vec![],
        };
        while scanner.at < code.len() {
            if scanner.outer.len() > DEEPEST_SUBSTITUTION {
                scanner.confused("substitutions are nested too deeply");
                break;
            }
            match scanner.stack.last() {
                None | Some(Inside::Substitution) => scanner.in_commands(),
                Some(&inside) => scanner.in_word(inside),
            }
        }
        if !scanner.stack.is_empty() {
            scanner.confused("a quote or a bracket is never closed");
        }
        scanner.finish();
        scanner.script
    }
}

impl<'a> Scanner<'a> {
    fn rest(&self) -> &'a [u8] {
        &self.script.code[self.at..]
    }

    fn rest_of_line(&self) -> &'a [u8] {
        self.rest().split_once_str("\n").map_or(self.rest(), |(line, _)| line)
    }

    pub fn confused(&mut self, why: &'static str) {
        self.script.confusion.get_or_insert(why);
    }

    fn enter(&mut self, inside: Inside, length: usize) {
        if matches!(inside, Inside::Substitution | Inside::Backticks) {
            self.script.constructs.push((Construct::Substitution, self.line));
            self.statement.has_substitution = true;
        }
        if inside == Inside::Substitution {
            self.outer.push(std::mem::take(&mut self.level));
        }
        self.stack.push(inside);
        self.at += length;
    }

    fn leave(&mut self) {
        self.stack.pop();
        self.at += 1;
    }

    fn start_word(&mut self) {
        self.level.word.get_or_insert((self.at, self.line));
    }

    fn in_commands(&mut self) {
        let (rest, in_word) = (self.rest(), self.level.word);
        let word = in_word.map_or(&[][..], |(start, _)| &self.script.code[start..self.at]);
        // Between [[ and ]], operators are the test's own.
        let in_test = self.level.in_test && word != b"]]";
        match rest {
            [b'\\', b'\n', ..] => self.escape(),
            [b' ' | b'\t', ..] => {
                self.end_word();
                self.at += 1;
            }
            [b'\n', ..] => {
                self.end_line();
                (self.at, self.line) = (self.at + 1, self.line + 1);
                self.skip_heredocs();
            }
            [b'#', ..] if in_word.is_none() => self.comment(),
            [b'/', ..] | [b'>', b' ', b'/', ..]
                if in_word.is_none() && self.is_at_statement_start() && is_slash_command(rest) =>
            {
                self.slash_command()
            }
            [b'<' | b'>', b'(', ..] if !in_test => {
                self.start_word();
                self.enter(Inside::Substitution, 2);
            }
            [b'(', b'(', ..] if in_word.is_none() && !in_test => {
                self.start_word();
                self.enter(Inside::Arithmetic, 1);
            }
            [b'(', ..] if in_test || word.last().is_some_and(|b| b"=?*+@!".contains(b)) => {
                self.start_word();
                self.enter(Inside::Parentheses, 1);
            }
            [b')', ..] => {
                self.end_word();
                if self.level.expects_parenthesis() || self.outer.is_empty() {
                    return self.operator(1);
                }
                self.end_command();
                self.level = self.outer.pop().unwrap_or_default();
                self.leave();
            }
            [b'<' | b'>' | b'|' | b'&' | b';' | b'(', ..]
                if !in_test && placeholder(rest).is_none() =>
            {
                let operator =
                    OPERATORS.iter().find(|operator| rest.starts_with(operator.as_bytes()));
                self.operator(operator.map_or(1, |operator| operator.len()));
            }
            _ => {
                self.start_word();
                match placeholder(rest) {
                    Some(length) => self.at += length,
                    None => self.word_part(true),
                }
            }
        }
    }

    fn in_word(&mut self, inside: Inside) {
        let after_space = self.script.code[self.at - 1].is_ascii_whitespace();
        match (inside, self.rest()[0]) {
            (Inside::DoubleQuotes, b'"') | (Inside::Backticks, b'`') | (Inside::Braces, b'}') => {
                self.leave()
            }
            (Inside::Arithmetic | Inside::Parentheses, b')') => self.leave(),
            (Inside::Arithmetic | Inside::Parentheses, b'(') => self.enter(inside, 1),
            (Inside::Parentheses, b'#') if after_space => self.comment(),
            (Inside::Arithmetic, b'a'..=b'z' | b'A'..=b'Z' | b'_') => {
                let name = self.name(self.at);
                self.script.uses.push((name.clone(), self.line));
                self.at = name.end;
                self.script.maybe_set.push(name);
            }
            (Inside::Arithmetic, b' ' | b'0'..=b'9' | b'+' | b'-' | b'*' | b'/' | b'=' | b',') => {
                self.at += 1
            }
            (Inside::Backticks, b'"') => self.at += 1,
            (_, b'\n') => {
                self.script.multiline.get_or_insert("a quote or a bracket spans lines");
                (self.at, self.line) = (self.at + 1, self.line + 1);
            }
            // In "${x:-it's}" shells disagree; not quoting is what POSIX says.
            (Inside::Braces, _) => {
                self.word_part(!self.stack.ends_with(&[Inside::DoubleQuotes, Inside::Braces]))
            }
            _ => self.word_part(!matches!(inside, Inside::DoubleQuotes | Inside::Backticks)),
        }
    }

    /// Reads a quote, an escape, an expansion or plain text. `'` quotes only where it `can_quote`.
    fn word_part(&mut self, can_quote: bool) {
        match self.rest() {
            [b'\\', ..] => self.escape(),
            [b'\'', ..] if can_quote => self.single_quotes(1),
            [b'$', b'\'', ..] if can_quote => self.single_quotes(2),
            [b'"', ..] => self.enter(Inside::DoubleQuotes, 1),
            [b'`', ..] => self.enter(Inside::Backticks, 1),
            [b'$', b'(', b'(', ..] => self.enter(Inside::Arithmetic, 2),
            [b'$', b'(', ..] => self.enter(Inside::Substitution, 2),
            [b'$', b'{', ..] => {
                self.parameter();
                self.enter(Inside::Braces, 2);
            }
            [b'$', ..] => self.at = self.parameter(),
            rest => {
                self.at += 1 + rest[1..]
                    .iter()
                    .take_while(|&&b| is_identifier_byte(b) || matches!(b, b'-' | b'.' | b'/'))
                    .count()
            }
        }
    }

    fn escape(&mut self) {
        let after = &self.rest()[1..];
        let spaces = after.iter().take_while(|b| matches!(b, b' ' | b'\t')).count();
        if after.starts_with(b"\n") {
            // Removing it there would join the halves of an operator or an expansion.
            let joins = |b: Option<&u8>, set: &[u8]| b.is_some_and(|b| set.contains(b));
            let before = self.script.code[..self.at].last();
            let in_name = self.script.uses.last().is_some_and(|(name, _)| name.end == self.at);
            if joins(before, b"$")
                || joins(before, b"<>|&;(=") && joins(after.get(1), b"<>|&;(")
                || in_name && after.get(1).is_some_and(|&b| is_identifier_byte(b))
            {
                self.confused("a backslash splits an operator or a name");
            }
            self.script.continuations.push(self.at);
            self.line += 1;
        }
        let is_unquoted = matches!(self.stack.last(), None | Some(Inside::Substitution));
        if after.trim_ascii_start().is_empty()
            || is_unquoted && spaces > 0 && matches!(after.get(spaces), Some(b'\n' | b'#'))
        {
            self.confused("a backslash continues nothing");
        }
        self.at = self.script.code.len().min(self.at + 2);
    }

    /// `'...'` or, with an `opening` of two bytes, `$'...'`, in which a backslash escapes.
    fn single_quotes(&mut self, opening: usize) {
        self.at += opening;
        let mut escaped = false;
        let is_end = |&b: &u8| {
            let is_end = b == b'\'' && !escaped;
            escaped = opening == 2 && b == b'\\' && !escaped;
            is_end
        };
        let length = self.rest().iter().position(is_end).map(|end| end + 1);
        if length.is_none() {
            self.confused("a quote is never closed");
        }
        let quoted = &self.rest()[..length.unwrap_or(self.rest().len())];
        let lines = quoted.iter().filter(|&&b| b == b'\n').count();
        if lines > 0 {
            self.script.multiline.get_or_insert("a quote spans lines");
        }
        (self.at, self.line) = (self.at + quoted.len(), self.line + lines);
    }

    fn name(&self, from: usize) -> Span {
        from..from + self.script.code[from..].iter().take_while(|&&b| is_identifier_byte(b)).count()
    }

    /// Notes the parameter after the `$` here, and gives the offset after its name.
    fn parameter(&mut self) -> usize {
        let code = self.script.code;
        let mut from = self.at + 1;
        let braced = code.get(from) == Some(&b'{');
        from += usize::from(braced);
        from += usize::from(braced && code.get(from) == Some(&b'#'));
        let name = if code.get(from).is_some_and(|b| b"?!$#".contains(b)) {
            from..from + 1
        } else {
            self.name(from)
        };
        if braced && (code[name.end..].starts_with(b":=") || code[name.end..].starts_with(b"=")) {
            self.script.maybe_set.push(name.clone());
        }
        if !name.is_empty() {
            self.script.uses.push((name.clone(), self.line));
        }
        name.end
    }

    fn comment(&mut self) {
        let end = self.at + self.rest_of_line().len();
        self.script.comments.push((self.at + 1..end, self.line));
        self.at = end;
    }

    /// A slash command's arguments are prose, in which a quote or `#12` means nothing.
    fn slash_command(&mut self) {
        let line = self.rest_of_line();
        let command =
            line.split_once_str(" # ").map_or(line, |(command, _)| command).trim_ascii_end();
        if command.ends_with(b"\\") || command.iter().filter(|&&b| b == b'"').count() % 2 == 1 {
            self.confused("a slash command spans lines");
        }
        self.token(self.at..self.at + command.len(), self.line);
        self.statement.is_slash_command = true;
        self.at += command.len();
    }

    pub fn expect_heredoc(&mut self, delimiter: &[u8]) {
        let bare = unquoted(delimiter);
        self.script.constructs.push((Construct::Heredoc, self.line));
        self.script.multiline.get_or_insert("it has a heredoc");
        self.heredocs.push((bare.clone(), bare == delimiter));
    }

    fn skip_heredocs(&mut self) {
        for (delimiter, expands) in std::mem::take(&mut self.heredocs) {
            while self.at < self.script.code.len() {
                let line = self.rest_of_line();
                let end = self.script.code.len().min(self.at + line.len() + 1);
                while expands
                    && let Some(next) = self.script.code[self.at..end].find_byteset(b"$\\")
                {
                    self.at += next;
                    self.at = end.min(if self.rest()[0] == b'$' {
                        self.parameter()
                    } else {
                        self.at + 2
                    });
                }
                (self.at, self.line) = (end, self.line + 1);
                if line.trim_ascii() == delimiter {
                    break;
                }
            }
        }
    }
}

/// `/plan x`, `/speckit.plan` or, after a prompt, `> /plan`; but not `/usr/bin/x` or `/start.sh`.
fn is_slash_command(text: &[u8]) -> bool {
    let name = text.strip_prefix(b"> /").unwrap_or(&text[1..]);
    let (name, rest) = name.split_at(
        name.iter().take_while(|&&b| is_identifier_byte(b) || b":.-".contains(&b)).count(),
    );
    let is_script =
        [".sh", ".bash", ".py", ".js"].iter().any(|extension| name.ends_with(extension.as_bytes()));
    name.first().is_some_and(u8::is_ascii_alphabetic)
        && rest.first().is_none_or(u8::is_ascii_whitespace)
        && !is_script
}

/// The length of a `<name>` that stands for something to fill in, and is no pair of redirections.
fn placeholder(text: &[u8]) -> Option<usize> {
    let inner = text.strip_prefix(b"<")?;
    let inner = &inner[..inner.iter().take(80).position(|&b| b == b'>')?];
    let is_plain = |b: &u8| !b"<;&$'\"`#\\\n".contains(b);
    let is_word = inner.first()?.is_ascii_alphabetic() || !inner[0].is_ascii();
    // In `cat <in 2>err` and `sort <in | x >out` the shell's own reading is the likely one.
    let is_redirection =
        inner.ends_with(b" ") || inner.ends_with(b" 2") || inner.contains_str(" | ");
    (is_word && inner.iter().all(is_plain) && !is_redirection).then_some(inner.len() + 2)
}
