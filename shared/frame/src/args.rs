//! The arguments of one call, parsed against the tool's flag table.

use std::ffi::OsString;
use std::ops::RangeInclusive;
use std::path::PathBuf;

use base::{Error, Result, text};
use lexopt::Arg;

use crate::{Command, Flag, Tool};

#[derive(Clone)]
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
                Some(Arg::Long(l)) => {
                    flags.find(|f| f.names().any(|name| name == l)).ok_or_else(|| format!("--{l}"))
                }
            };
            let flag = flag.map_err(|typed| args.unknown_option(&typed))?;
            let value = if flag.value.is_empty() { Ok(OsString::new()) } else { parser.value() };
            args.given.push((flag, value.map_err(usage)?));
        }
    }

    fn unknown_option(&self, typed: &str) -> Error {
        let error = Error::bad(format!("unknown option {typed}"));
        match text::nearest(
            typed.trim_start_matches('-'),
            self.tool.all_flags().flat_map(Flag::names),
        ) {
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
    pub fn values(&self, flag: Flag) -> impl Iterator<Item = &OsString> {
        self.given.iter().filter(move |(given, _)| **given == flag).map(|(_, value)| value)
    }

    pub fn has(&self, flag: Flag) -> bool {
        self.values(flag).next().is_some()
    }

    fn value(&self, flag: Flag) -> Result<Option<&OsString>> {
        let mut values = self.values(flag);
        let first = values.next();
        if values.any(|value| Some(value) != first) {
            return Err(Error::bad(format!("{flag} is given twice")));
        }
        Ok(first)
    }

    pub fn path(&self, flag: Flag) -> Result<Option<PathBuf>> {
        match self.value(flag)? {
            Some(value) if value.is_empty() => Err(Error::bad(format!("{flag} is empty"))),
            value => Ok(value.map(PathBuf::from)),
        }
    }

    pub fn text(&self, flag: Flag) -> Result<Option<String>> {
        self.value(flag)?.map(utf8).transpose()
    }

    pub fn texts(&self, flag: Flag) -> Result<Vec<String>> {
        self.values(flag).map(utf8).collect()
    }

    /// The items of a flag that may be repeated and takes lists with commas.
    pub fn list(&self, flag: Flag) -> Result<Vec<String>> {
        let texts = self.texts(flag)?;
        let items = texts.iter().flat_map(|text| text.split(',')).map(|item| match item.trim() {
            "" => Err(Error::bad(format!("{flag} has an empty item"))),
            item => Ok(item.to_owned()),
        });
        items.collect()
    }

    pub fn number(&self, flag: Flag, range: RangeInclusive<u32>) -> Result<Option<u32>> {
        let Some(text) = self.text(flag)? else { return Ok(None) };
        let number = text.parse().ok().filter(|number| range.contains(number));
        number.map(Some).ok_or_else(|| {
            let (low, high) = range.into_inner();
            Error::bad(format!("{flag} takes a number from {low} to {high}, not '{text}'"))
        })
    }

    /// The value of a flag whose table entry lists its choices.
    pub fn choice(&self, flag: Flag) -> Result<Option<&'static str>> {
        let Some(text) = self.text(flag)? else { return Ok(None) };
        let choices = flag.value;
        let choice = choices.split('|').find(|choice| *choice == text);
        choice.map(Some).ok_or_else(|| Error::bad(format!("{flag} takes {choices}, not '{text}'")))
    }

    /// What a pair such as `--git` and `--no-git` says; the last one wins.
    pub fn toggle(&self, on: Flag, off: Flag) -> Option<bool> {
        let mut given = self.given.iter().rev().map(|(flag, _)| **flag);
        given.find(|flag| [on, off].contains(flag)).map(|flag| flag == on)
    }

    /// Refuses more than one of these flags.
    pub fn at_most_one(&self, flags: &[Flag]) -> Result<()> {
        (0..flags.len()).try_for_each(|i| self.excludes(flags[i], &flags[i + 1..]))
    }

    /// Refuses `flag` together with any of `others`.
    pub fn excludes(&self, flag: Flag, others: &[Flag]) -> Result<()> {
        match others.iter().find(|other| self.has(flag) && self.has(**other)) {
            Some(other) => Err(Error::bad(format!("{flag} does not go with {other}"))),
            None => Ok(()),
        }
    }

    /// Refuses `flag` without `other`.
    pub fn needs(&self, flag: Flag, other: Flag) -> Result<()> {
        if self.has(flag) && !self.has(other) {
            return Err(Error::bad(format!("{flag} needs {other}")));
        }
        Ok(())
    }

    /// Refuses output options beside `flag`, which prints a document.
    pub fn prints_document(&self, flag: Flag) -> Result<()> {
        self.excludes(flag, &[Flag::JSON, Flag::TEXT, Flag::RAW, Flag::PICK, Flag::SHELL])
    }

    /// Advice for an operand that may be the second item of a list flag, typed after a space:
    /// `--done T001 T002`. Call it before the operands are taken.
    pub fn comma_hint(&self, flag: Flag) -> Option<String> {
        let (value, operand) = (self.values(flag).last()?, self.operands.first()?);
        let items: Vec<_> = self.operands.iter().map(|word| word.to_string_lossy()).collect();
        Some(format!(
            "if '{}' is meant for {flag}, use a comma: {flag} {},{}",
            operand.display(),
            value.display(),
            items.join(",")
        ))
    }

    /// Whether the operand `-` asks for standard input to be read.
    pub fn dash(&self) -> bool {
        !self.dashes.is_empty()
    }

    /// Takes the subcommand off the operands, and gives its value in `table`.
    pub fn command<T: Copy>(&mut self, table: &[(T, Command)]) -> Result<T> {
        let commands = self.tool.commands;
        let typed = |count| {
            let words = self.operands.iter().take(count).map(|word| word.to_string_lossy());
            words.collect::<Vec<_>>().join(" ")
        };
        let found = [1, 2].into_iter().find_map(|count| {
            let name = typed(count);
            Some((table.iter().find(|(_, command)| command.name == name)?, count))
        });
        let Some(((value, command), count)) = found else {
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
            |flag| !command.flags.contains(flag) && commands.iter().any(|c| c.flags.contains(flag));
        if let Some((flag, _)) = self.given.iter().find(|(flag, _)| foreign(*flag)) {
            return Err(Error::bad(format!("{flag} does not go with {}", command.name)));
        }
        self.operands.drain(..count);
        self.dashes.iter_mut().for_each(|dash| *dash = dash.saturating_sub(count));
        Ok(*value)
    }

    pub fn has_operands(&self) -> bool {
        !self.operands.is_empty()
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
