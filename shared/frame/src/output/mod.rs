//! The output options, and the only code that prints.

mod dotted;
mod fields;
mod reply;
mod rows;
pub(crate) mod shell;

use std::io::{self, ErrorKind, Write};
use std::path::Path;

use serde_json::Value;

pub use dotted::find_dotted;
use fields::{Field, Fields, Pick};
use reply::Body;
pub use reply::Reply;
pub use rows::Rows;

use crate::key::{FAILED_CHECK, WARNINGS};
use crate::{Args, Context, Flag, platform};
use base::{Error, Record, Result, record, text};

#[derive(PartialEq)]
enum Style {
    Json,
    Text,
    Shell,
    Raw(String),
}

pub(crate) struct Format {
    style: Style,
    picks: Vec<Pick>,
}

pub(crate) struct Rendered {
    pub bytes: Vec<u8>,
    /// The warnings that `bytes` leave out.
    pub warnings: Vec<String>,
    /// Why the check said no.
    pub failed_check: Option<String>,
}

impl Format {
    pub(crate) fn new(args: &Args) -> Result<Self> {
        args.at_most_one(&[Flag::JSON, Flag::TEXT, Flag::RAW, Flag::SHELL])?;
        let style = match args.text(Flag::RAW)? {
            Some(key) => Style::Raw(key),
            None if args.has(Flag::TEXT) => Style::Text,
            None if args.has(Flag::SHELL) => Style::Shell,
            None => Style::Json,
        };
        let (mut picks, mut names) = (vec![], std::collections::BTreeSet::new());
        for item in args.list(Flag::PICK)? {
            let (name, path) = item.split_once('=').unwrap_or((&item, &item));
            if name.is_empty() || path.is_empty() || !names.insert(name.to_owned()) {
                return Err(Error::bad(format!(
                    "--pick takes KEY or NEW=KEY, each name once, not '{item}'"
                )));
            }
            let new_name = item.contains('=').then(|| name.to_owned());
            picks.push(Pick { new_name, path: path.to_owned() });
        }
        Ok(Self { style, picks })
    }

    pub(crate) fn wants_text(&self) -> bool {
        self.style == Style::Text && self.picks.is_empty()
    }

    /// The keys that are asked for by name, as they were typed.
    pub(crate) fn wanted_keys(&self) -> Vec<String> {
        match &self.style {
            Style::Raw(key) if self.picks.is_empty() => vec![key.clone()],
            _ => self.picks.iter().map(|pick| pick.path.clone()).collect(),
        }
    }

    pub(crate) fn wants_key(&self, key: &str) -> bool {
        let wanted = self.wanted_keys();
        wanted.is_empty() || wanted.iter().any(|path| dotted::split(path, |k| k == key).is_some())
    }

    pub(crate) fn render(&self, reply: Reply, cx: &Context) -> Result<Rendered> {
        let Reply { body, lists, failed_check } = reply;
        let mut warnings = cx.warnings();
        let bytes = match body {
            Body::Document(bytes) if self.style == Style::Text => text::printable(bytes),
            Body::Document(bytes) => bytes,
            Body::Values(mut values) => {
                let failure = cx.record.get(FAILED_CHECK).filter(|_| self.style == Style::Json);
                values.extend(failure.map(|reason| (FAILED_CHECK.into(), reason.clone())));
                self.style(self.pick_keeping_failure(values, lists)?)?
            }
            Body::Record(mut record) => {
                crate::carry::carry(&cx.record, &mut record);
                // A gate must not open because part of what it guards could not be read.
                let skipped = cx.skipped.first().map(Error::to_string);
                if let Some(reason) = failed_check.clone().or(skipped) {
                    record.insert(FAILED_CHECK.into(), reason.into());
                }
                if self.prints_warnings() && !warnings.is_empty() {
                    record.insert(WARNINGS.into(), std::mem::take(&mut warnings).into());
                }
                self.style(self.pick_keeping_failure(record, lists)?)?
            }
        };
        Ok(Rendered { bytes, warnings, failed_check })
    }

    fn prints_warnings(&self) -> bool {
        match &self.style {
            Style::Raw(key) => key == WARNINGS,
            Style::Json if self.picks.is_empty() => true,
            _ => self.picks.iter().any(|pick| pick.path == WARNINGS),
        }
    }

    fn pick(&self, fields: Fields) -> Result<Fields> {
        if self.picks.is_empty() { Ok(fields) } else { fields.pick(&self.picks) }
    }

    /// A record that goes down a pipe must tell of a failed check, whatever was picked from it.
    fn pick_keeping_failure(
        &self,
        record: Record,
        lists: Vec<(&'static str, Rows)>,
    ) -> Result<Fields> {
        let failure = record.get(FAILED_CHECK).filter(|_| self.style == Style::Json).cloned();
        let mut fields = self.pick(Fields::new(record, lists))?;
        if let Some(failure) = failure
            && !fields.0.iter().any(|(key, _)| key == FAILED_CHECK)
        {
            fields.0.push((FAILED_CHECK.into(), Field::Value(failure)));
        }
        Ok(fields)
    }

    fn style(&self, fields: Fields) -> Result<Vec<u8>> {
        Ok(match &self.style {
            Style::Json => fields.into_json(),
            Style::Text => text::printable(text::fields(&fields.into_text_values()).into_bytes()),
            Style::Shell => shell::exports(&fields.into_shell_values())?.into_bytes(),
            Style::Raw(path) => match fields.take(path)? {
                Field::Value(Value::Null) => return Err(Error::no(format!("{path} is null"))),
                Field::Value(value) => record::raw(&value).into_bytes(),
                Field::Rows(rows) => rows.into_raw(),
            },
        })
    }
}

/// Writes to standard output. A reader that has gone away is no error.
pub(crate) fn print(bytes: &[u8]) -> Result<()> {
    if bytes.is_empty() {
        return Ok(());
    }
    match platform::stdout().and_then(|mut out| out.write_all(bytes)) {
        Err(e) if e.kind() != ErrorKind::BrokenPipe => {
            Err(Error::io("write", Path::new("standard output"), e))
        }
        _ => Ok(()),
    }
}

pub(crate) fn complain(tool: &str, message: &str) {
    let line = format!("{tool}: {}\n", text::one_line(message));
    // There is nowhere left to report a failure to report.
    let _ = io::stderr().write_all(line.as_bytes());
}
