//! Flag tables, and the arguments that were parsed against one.

use std::ffi::OsString;
use std::ops::RangeInclusive;
use std::path::PathBuf;

use lexopt::Arg;

use crate::{Command, Error, Result, Tool, text};

#[derive(Clone, Copy)]
pub struct Flag {
    pub(crate) long: &'static str,
    pub(crate) short: Option<char>,
    /// What the value is called; `a|b` lists its choices. Empty for a switch.
    pub(crate) value: &'static str,
    pub(crate) help: &'static str,
}

impl Flag {
    pub const fn switch(long: &'static str, help: &'static str) -> Self {
        Self::value(long, "", help)
    }

    pub const fn value(long: &'static str, value: &'static str, help: &'static str) -> Self {
        Self { long, short: None, value, help }
    }

    pub const fn short(self, letter: char) -> Self {
        Self { short: Some(letter), ..self }
    }

    pub const DIRECTORY: Self =
        Self::value("directory", "DIR", "Run as if started in DIR").short('C');
    pub const ROOT: Self = Self::value("root", "DIR", "Take DIR as the project root");
    pub const DIR: Self = Self::value("dir", "DIR", "The specs directory, relative to the root");
    pub const ALLOW_OUTSIDE: Self =
        Self::switch("allow-outside", "Let a write be led out of the project or into .git");
}

pub(crate) const COMMON: &[Flag] = &[
    Flag::switch("json", "Print one JSON object (the default)"),
    Flag::switch("text", "Print for people"),
    Flag::value("raw", "KEY", "Print one value, bare").short('r'),
    Flag::value("pick", "KEYS", "Print only these keys; NEW=KEY renames one"),
    Flag::switch("shell", "Print export lines for sh, bash and zsh"),
    Flag::value("generate", "man|bash|zsh|fish", "Print the manual page or a completion script"),
    Flag::switch("help", "Print this help").short('h'),
    Flag::switch("version", "Print the version").short('V'),
];

pub struct Args {
    tool: &'static Tool,
    given: Vec<(&'static Flag, OsString)>,
    operands: Vec<OsString>,
    /// For each operand `-`, how many other operands stood before it.
    dashes: Vec<usize>,
}

impl Args {
    pub(crate) fn parse(tool: &'static Tool, mut parser: lexopt::Parser) -> Result<Self> {
        let mut args = Self { tool, given: vec![], operands: vec![], dashes: vec![] };
        let usage = |error: lexopt::Error| Error::bad(error.to_string());
        loop {
            if let Some(mut raw) = parser.try_raw_args() {
                if raw.next_if(|arg| arg == "--").is_some() {
                    args.operands.extend(raw);
                    return Ok(args);
                }
                let negative =
                    raw.next_if(|arg| matches!(arg.as_encoded_bytes(), [b'-', b'0'..=b'9', ..]));
                if let Some(number) = negative {
                    args.operands.push(number);
                    continue;
                }
            }
            let mut flags = tool.all_flags();
            let flag = match parser.next().map_err(usage)? {
                None => return Ok(args),
                Some(Arg::Value(operand)) => {
                    if operand == "-" {
                        args.dashes.push(args.operands.len());
                    } else {
                        args.operands.push(operand);
                    }
                    continue;
                }
                Some(Arg::Short(c)) => {
                    flags.find(|f| f.short == Some(c)).ok_or_else(|| format!("-{c}"))
                }
                Some(Arg::Long(l)) => flags.find(|f| f.long == l).ok_or_else(|| format!("--{l}")),
            };
            let flag = flag.map_err(|typed| args.unknown_option(&typed))?;
            let value = if flag.value.is_empty() { Ok(OsString::new()) } else { parser.value() };
            args.given.push((flag, value.map_err(usage)?));
        }
    }

    fn unknown_option(&self, typed: &str) -> Error {
        let error = Error::bad(format!("unknown option {typed}"));
        match text::nearest(typed.trim_start_matches('-'), self.tool.all_flags().map(|f| f.long)) {
            Some(flag) => error.hint(format!("did you mean --{flag}?")),
            None if !self.operands.is_empty() => {
                self.see_help(error.hint("put -- before words that start with a dash"))
            }
            None => self.see_help(error),
        }
    }

    fn see_help(&self, error: Error) -> Error {
        error.hint(format!("see {} --help", self.tool.name))
    }

    /// Every value of a flag that may be repeated.
    pub fn values(&self, name: &str) -> impl Iterator<Item = &OsString> {
        self.given.iter().filter(move |(flag, _)| flag.long == name).map(|(_, value)| value)
    }

    pub fn has(&self, name: &str) -> bool {
        self.values(name).next().is_some()
    }

    fn value(&self, name: &str) -> Result<Option<&OsString>> {
        let mut values = self.values(name);
        let first = values.next();
        if values.any(|value| Some(value) != first) {
            return Err(Error::bad(format!("--{name} is given twice")));
        }
        Ok(first)
    }

    pub fn path(&self, name: &str) -> Result<Option<PathBuf>> {
        match self.value(name)? {
            Some(value) if value.is_empty() => Err(Error::bad(format!("--{name} is empty"))),
            value => Ok(value.map(PathBuf::from)),
        }
    }

    pub fn text(&self, name: &str) -> Result<Option<String>> {
        self.value(name)?.map(utf8).transpose()
    }

    pub fn texts(&self, name: &str) -> Result<Vec<String>> {
        self.values(name).map(utf8).collect()
    }

    /// The items of a flag that may be repeated and takes lists with commas.
    pub fn list(&self, name: &str) -> Result<Vec<String>> {
        let texts = self.texts(name)?;
        let items = texts.iter().flat_map(|text| text.split(',')).map(|item| match item.trim() {
            "" => Err(Error::bad(format!("--{name} has an empty item"))),
            item => Ok(item.to_owned()),
        });
        items.collect()
    }

    pub fn number(&self, name: &str, range: RangeInclusive<u32>) -> Result<Option<u32>> {
        let Some(text) = self.text(name)? else { return Ok(None) };
        let number = text.parse().ok().filter(|number| range.contains(number));
        number.map(Some).ok_or_else(|| {
            let (low, high) = range.into_inner();
            Error::bad(format!("--{name} takes a number from {low} to {high}, not '{text}'"))
        })
    }

    /// The value of a flag whose table entry lists its choices.
    pub fn choice(&self, name: &str) -> Result<Option<&'static str>> {
        let Some(text) = self.text(name)? else { return Ok(None) };
        let choices = self.tool.all_flags().find(|f| f.long == name).map_or("", |f| f.value);
        let choice = choices.split('|').find(|choice| *choice == text);
        choice
            .map(Some)
            .ok_or_else(|| Error::bad(format!("--{name} takes {choices}, not '{text}'")))
    }

    /// What `--NAME` and `--no-NAME` say; the last one wins.
    pub fn toggle(&self, name: &str) -> Option<bool> {
        let mut longs = self.given.iter().rev().map(|(flag, _)| flag.long);
        longs.find(|long| long.trim_start_matches("no-") == name).map(|long| long == name)
    }

    /// Refuses more than one of these flags.
    pub fn at_most_one(&self, names: &[&str]) -> Result<()> {
        (0..names.len()).try_for_each(|i| self.excludes(names[i], &names[i + 1..]))
    }

    /// Refuses `name` together with any of `others`.
    pub fn excludes(&self, name: &str, others: &[&str]) -> Result<()> {
        match others.iter().find(|other| self.has(name) && self.has(other)) {
            Some(other) => Err(Error::bad(format!("--{name} does not go with --{other}"))),
            None => Ok(()),
        }
    }

    /// Refuses `name` without `other`.
    pub fn needs(&self, name: &str, other: &str) -> Result<()> {
        if self.has(name) && !self.has(other) {
            return Err(Error::bad(format!("--{name} needs --{other}")));
        }
        Ok(())
    }

    /// Refuses output options beside `name`, a flag that prints a document.
    pub fn prints_document(&self, name: &str) -> Result<()> {
        self.excludes(name, &["json", "text", "raw", "pick", "shell"])
    }

    /// Whether the operand `-` asks for standard input to be read.
    pub fn dash(&self) -> bool {
        !self.dashes.is_empty()
    }

    /// Takes the subcommand off the operands.
    pub fn command(&mut self) -> Result<&'static Command> {
        let commands = self.tool.commands;
        let typed = |count| {
            let words = self.operands.iter().take(count).map(|word| word.to_string_lossy());
            words.collect::<Vec<_>>().join(" ")
        };
        let found = [1, 2].into_iter().find_map(|count| {
            let name = typed(count);
            Some((commands.iter().find(|command| command.name == name)?, count))
        });
        let Some((command, count)) = found else {
            let first = typed(1);
            let names = || commands.iter().map(|command| command.name);
            let group: Vec<_> = names().filter(|n| n.split(' ').next() == Some(&first)).collect();
            let error = Error::bad(format!("unknown command '{first}'"));
            return Err(match text::nearest(&first, names()) {
                _ if first.is_empty() => self.see_help(Error::bad("missing command")),
                _ if !group.is_empty() => Error::bad(format!("expected {}", group.join(" or "))),
                Some(name) => error.hint(format!("did you mean {name}?")),
                None => self.see_help(error),
            });
        };
        let foreign =
            |long| !command.flags.contains(long) && commands.iter().any(|c| c.flags.contains(long));
        if let Some((flag, _)) = self.given.iter().find(|(flag, _)| foreign(&flag.long)) {
            return Err(Error::bad(format!("--{} does not go with {}", flag.long, command.name)));
        }
        self.operands.drain(..count);
        self.dashes.iter_mut().for_each(|dash| *dash = dash.saturating_sub(count));
        Ok(command)
    }

    /// Takes the next operand.
    pub fn operand(&mut self) -> Result<Option<String>> {
        (!self.operands.is_empty()).then(|| utf8(&self.operands.remove(0))).transpose()
    }

    /// Takes the next operand, which the usage calls `name`.
    pub fn required(&mut self, name: &str) -> Result<String> {
        self.operand()?.ok_or_else(|| self.see_help(Error::bad(format!("missing {name}"))))
    }

    /// Takes the remaining operands.
    pub fn rest(&mut self) -> Result<Vec<String>> {
        self.operands.drain(..).map(|operand| utf8(&operand)).collect()
    }

    /// Takes the remaining operands, at least one, as paths.
    pub fn paths(&mut self, name: &str) -> Result<Vec<PathBuf>> {
        if self.operands.is_empty() || self.operands.iter().any(|operand| operand.is_empty()) {
            return Err(self.see_help(Error::bad(format!("missing {name}"))));
        }
        Ok(self.operands.drain(..).map(PathBuf::from).collect())
    }

    /// Takes the remaining operands as a sentence, in which a `-` between words is punctuation.
    pub fn sentence(&mut self) -> Result<Option<String>> {
        let mut words = self.rest()?;
        let inner = 1..words.len();
        for &at in self.dashes.iter().filter(|at| inner.contains(at)) {
            words[at - 1].push_str(" -");
        }
        self.dashes.retain(|at| !inner.contains(at));
        Ok((!words.is_empty()).then(|| words.join(" ")))
    }

    /// Refuses operands that nobody took.
    pub fn finish(&self) -> Result<()> {
        self.operands.first().map_or(Ok(()), |extra| {
            Err(self.see_help(Error::bad(format!("unexpected operand '{}'", extra.display()))))
        })
    }
}

fn utf8(value: &OsString) -> Result<String> {
    let text = value.to_str().map(str::to_owned);
    text.ok_or_else(|| Error::bad(format!("argument '{}' is not UTF-8", value.display())))
}
