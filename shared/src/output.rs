//! The output options, and the only code that prints.

use std::fs::File;
use std::io::{self, ErrorKind, Write};
use std::os::fd::AsFd;
use std::path::Path;

use serde_json::Value;

use crate::record::{self, WARNINGS};
use crate::{Args, Context, Error, Record, Result, Rows, json, shell, text};

/// What a tool has to say.
pub struct Reply {
    body: Body,
    rows: Option<(&'static str, Rows)>,
    status: u8,
}

enum Body {
    Record(Record),
    Values(Record),
    Document(Vec<u8>),
}

impl Reply {
    fn of(body: Body) -> Self {
        Self { body, rows: None, status: 0 }
    }

    /// A record, to which the frame adds context keys and warnings.
    pub fn new(record: Record) -> Self {
        Self::of(Body::Record(record))
    }

    /// The user's own values, to which nothing is added.
    pub fn values(values: Record) -> Self {
        Self::of(Body::Values(values))
    }

    /// Bytes to print as they are.
    pub fn document(bytes: Vec<u8>) -> Self {
        Self::of(Body::Document(bytes))
    }

    /// Ends the record with a list that may be long.
    pub fn with_rows(self, key: &'static str, rows: Rows) -> Self {
        Self { rows: Some((key, rows)), ..self }
    }

    /// Gives `--text` something better than `KEY: value` lines.
    pub fn with_text(self, cx: &Context, text: impl FnOnce() -> String) -> Self {
        if cx.wants_text() {
            Self { body: Body::Document(text().into_bytes()), ..self }
        } else {
            self
        }
    }

    /// Makes this a check's reply: printed either way, with exit status 1 unless it `passed`.
    pub fn check(self, passed: bool) -> Self {
        Self { status: u8::from(!passed), ..self }
    }
}

#[derive(PartialEq)]
enum Style {
    Json,
    Text,
    Shell,
    Raw(String),
}

pub(crate) struct Format {
    style: Style,
    /// Pairs of the name to print and the key to take.
    pick: Vec<(String, String)>,
}

pub(crate) struct Rendered {
    pub bytes: Vec<u8>,
    /// The warnings that `bytes` leave out.
    pub warnings: Vec<String>,
    pub status: u8,
}

impl Format {
    pub(crate) fn new(args: &Args) -> Result<Self> {
        args.at_most_one(&["json", "text", "raw", "shell"])?;
        let style = match args.text("raw")? {
            Some(key) => Style::Raw(key),
            None if args.has("text") => Style::Text,
            None if args.has("shell") => Style::Shell,
            None => Style::Json,
        };
        let mut pick: Vec<(String, String)> = vec![];
        for item in args.list("pick")? {
            let (name, key) = item.split_once('=').unwrap_or((&item, &item));
            if name.is_empty() || key.is_empty() || pick.iter().any(|(taken, _)| taken == name) {
                return Err(Error::bad(format!(
                    "--pick takes KEY or NEW=KEY, each name once, not '{item}'"
                )));
            }
            pick.push((name.to_owned(), key.to_owned()));
        }
        Ok(Self { style, pick })
    }

    pub(crate) fn wants_text(&self) -> bool {
        self.style == Style::Text && self.pick.is_empty()
    }

    pub(crate) fn wanted_keys(&self) -> Vec<String> {
        match &self.style {
            Style::Raw(key) if self.pick.is_empty() => vec![key.clone()],
            _ => self.pick.iter().map(|(_, key)| key.clone()).collect(),
        }
    }

    pub(crate) fn wants_key(&self, key: &str) -> bool {
        let wanted = self.wanted_keys();
        wanted.is_empty() || wanted.iter().any(|wanted| wanted == key)
    }

    pub(crate) fn render(
        &self,
        reply: Reply,
        read: &Record,
        warnings: &[String],
    ) -> Result<Rendered> {
        let mut left_out = warnings.to_vec();
        let bytes = match reply.body {
            Body::Document(bytes) => bytes,
            Body::Values(values) => self.style(self.pick(values)?)?,
            Body::Record(mut record) => {
                record::carry(read, &mut record);
                let asked = match &self.style {
                    Style::Raw(key) => key == WARNINGS,
                    _ => self.pick.iter().any(|(_, key)| key == WARNINGS),
                };
                let whole = self.style == Style::Json && self.pick.is_empty();
                if (asked || whole) && !warnings.is_empty() {
                    record.insert(WARNINGS.into(), std::mem::take(&mut left_out).into());
                }
                match reply.rows {
                    Some((key, rows)) if whole => rows.after(&record, key),
                    Some((key, rows)) if self.wants_key(key) => {
                        record.insert(key.into(), rows.into_value());
                        self.style(self.pick(record)?)?
                    }
                    _ => self.style(self.pick(record)?)?,
                }
            }
        };
        Ok(Rendered { bytes, warnings: left_out, status: reply.status })
    }

    fn pick(&self, record: Record) -> Result<Record> {
        if self.pick.is_empty() {
            return Ok(record);
        }
        // WARNINGS comes and goes, so picking it is never an error.
        let picked =
            self.pick.iter().filter(|(_, key)| key != WARNINGS || record.contains_key(key));
        picked.map(|(name, key)| Ok((name.clone(), lookup(&record, key)?.clone()))).collect()
    }

    fn style(&self, record: Record) -> Result<Vec<u8>> {
        Ok(match &self.style {
            Style::Json => json::line(record),
            Style::Text => text::fields(&record).into_bytes(),
            Style::Shell => shell::exports(&record)?.into_bytes(),
            Style::Raw(key) => match lookup(&record, key)? {
                Value::Null => return Err(Error::no(format!("{key} is null"))),
                value => record::raw(value).into_bytes(),
            },
        })
    }
}

fn lookup<'a>(record: &'a Record, key: &str) -> Result<&'a Value> {
    record.get(key).ok_or_else(|| {
        Error::no(format!("no key {key}")).hint(text::choices("keys", record.keys()))
    })
}

/// Runs `write` on standard output, unbuffered. A reader that has gone away is no error.
fn with_stdout(write: impl FnOnce(File) -> io::Result<()>) -> Result<()> {
    match io::stdout().as_fd().try_clone_to_owned().map(File::from).and_then(write) {
        Err(e) if e.kind() != ErrorKind::BrokenPipe => {
            Err(Error::io("write", Path::new("standard output"), e))
        }
        _ => Ok(()),
    }
}

pub(crate) fn print(bytes: &[u8]) -> Result<()> {
    with_stdout(|mut out| out.write_all(bytes))
}

/// Writes nothing, which is enough to learn that standard output is `/dev/full` or read-only.
pub(crate) fn probe() -> Result<()> {
    with_stdout(|mut out| out.write(&[]).map(drop))
}

pub(crate) fn complain(tool: &str, message: &str) {
    let line = format!("{tool}: {}\n", text::one_line(message));
    // There is nowhere left to report a failure to report.
    let _ = io::stderr().write_all(line.as_bytes());
}
