//! One call of a tool: what it read from standard input, its warnings, and the changes it will make.

use std::path::Path;

use base::{Error, Record, Result, encoding, json};
use bstr::ByteSlice;
use serde_json::Value;

use crate::format::Format;
use crate::{Args, Changes, input, key};

pub struct Context {
    /// The record on standard input; empty if there was none.
    pub record: Record,
    /// The frame commits these once the reply is known to be printable.
    pub changes: Changes,
    warnings: Vec<String>,
    /// The warning, if any, that an error must repeat because it may be the cause.
    pub(crate) likely_cause: Option<String>,
    /// The failures that were passed over so that other results could be given.
    pub(crate) skipped: Vec<Error>,
    pub(crate) format: Format,
    /// The arguments, for the flags that a layer above this one shares between tools.
    pub args: Args,
    stdin_read: bool,
}

impl Context {
    pub(crate) fn new(args: &Args) -> Result<Self> {
        Ok(Self {
            record: Record::new(),
            changes: Changes::default(),
            warnings: vec![],
            likely_cause: None,
            skipped: vec![],
            format: Format::new(args)?,
            args: args.clone(),
            stdin_read: false,
        })
    }

    pub fn warn(&mut self, warning: impl Into<String>) {
        let warning = warning.into();
        // A repeat is dropped only while the list is short, which keeps a long one linear.
        if self.warnings.len() > 100 || !self.warnings.contains(&warning) {
            self.warnings.push(warning);
        }
    }

    /// Gives a warning that also ends the message if the command fails.
    pub fn warn_even_on_error(&mut self, warning: String) {
        self.warn(warning.as_str());
        self.likely_cause = Some(warning);
    }

    /// Warns of what a reader was unsure of in the file at `path`.
    pub fn warn_of(&mut self, warnings: &[String], path: &Path) {
        warnings.iter().for_each(|warning| self.warn(format!("{}: {warning}", path.display())));
    }

    /// Warns if text of the file at `path` may not reach JSON whole.
    pub fn warn_of_encoding(&mut self, bytes: &[u8], path: &Path) {
        if let Err(error) = encoding::utf8(bytes) {
            self.warn(error.at(path.display()).to_string());
        }
    }

    /// Notes that one entry of many could not be read. The reply is still printed, the error goes
    /// to standard error, and the exit status is 2.
    pub fn skip(&mut self, error: Error) {
        self.skipped.push(error);
    }

    /// Makes the changes so far final and lets go of their locks, for a call that goes on to wait.
    /// No later failure undoes them, and if the work is tried again it finds them made.
    pub fn commit_so_far(&mut self) -> Result<()> {
        let mut changes = std::mem::take(&mut self.changes);
        let losses = std::mem::take(&mut changes.warnings);
        let left_behind = changes.commit()?.keep();
        losses.into_iter().chain(left_behind).for_each(|warning| self.warn(warning));
        Ok(())
    }

    pub(crate) fn warnings(&self) -> Vec<String> {
        [&self.warnings[..], &self.changes.warnings].concat()
    }

    /// Whether the whole reply is wanted as text for people.
    pub fn wants_text(&self) -> bool {
        self.format.wants_text()
    }

    /// The keys that `-r` or `--pick` will ask of the reply.
    pub fn wanted_keys(&self) -> Vec<String> {
        self.format.wanted_keys()
    }

    /// Whether `key` will be printed, and so is worth working out.
    pub fn wants_key(&self, key: &str) -> bool {
        self.format.wants_key(key)
    }

    /// Standard input as it is, which must not be empty.
    pub fn stdin_bytes(&mut self) -> Result<Vec<u8>> {
        if self.stdin_read {
            return Err(Error::bad("standard input is asked for twice"));
        }
        self.stdin_read = true;
        input::stdin()
    }

    /// Standard input as it is, which must hold more than white space.
    pub fn stdin_text(&mut self) -> Result<Vec<u8>> {
        let bytes = self.stdin_bytes()?;
        encoding::refuse_utf16(&bytes).map_err(|e| e.at(input::STDIN))?;
        if encoding::is_blank(&bytes) {
            return Err(input::empty_stdin());
        }
        Ok(bytes)
    }

    /// Reads standard input if `asked`. A record goes to `self.record`; text is returned.
    pub fn read(&mut self, asked: bool) -> Result<Option<Vec<u8>>> {
        if !asked {
            return Ok(None);
        }
        let bytes = self.stdin_text()?;
        let Some(record) = json::record(&bytes).map_err(|e| e.at(input::STDIN))? else {
            return Ok(Some(bytes));
        };
        let warnings = record.get(key::WARNINGS).and_then(Value::as_array).into_iter().flatten();
        warnings.filter_map(Value::as_str).for_each(|warning| self.warn(warning));
        self.record = record;
        Ok(None)
    }

    /// Like `read`, where text is a name on one line.
    pub fn read_name(&mut self, asked: bool) -> Result<Option<String>> {
        let Some(bytes) = self.read(asked)? else { return Ok(None) };
        let name = encoding::without_bom(&bytes).trim_ascii();
        if name.starts_with(b"{") {
            json::parse(name).map_err(|e| e.at(input::STDIN))?;
        }
        if name.contains_str("\n") {
            return Err(Error::bad("standard input: expected a record or one line, found several"));
        }
        Ok(Some(encoding::utf8(name).map_err(|e| e.at(input::STDIN))?.to_owned()))
    }

    /// Like `read`, where only a record will do.
    pub fn read_record(&mut self, asked: bool) -> Result<()> {
        let Some(bytes) = self.read(asked)? else { return Ok(()) };
        Err(json::object(&bytes).err().unwrap_or_else(json::not_an_object).at(input::STDIN))
    }

    /// The text of a `--from` file, or of standard input for `-`.
    pub fn read_from(&mut self, path: &Path) -> Result<Vec<u8>> {
        if input::is_dash(path) { self.stdin_text() } else { input::read_text(path) }
    }

    /// The text under `key` in the record that was read.
    pub fn given(&self, key: &str) -> Result<Option<String>> {
        match self.record.get(key) {
            None | Some(Value::Null) => Ok(None),
            Some(Value::String(text)) => Ok(Some(text.clone())),
            Some(_) => Err(Error::bad(format!("standard input: {key} is not a string"))),
        }
    }

    /// Whether the record that was read names a feature.
    pub fn names_feature(&self) -> Result<bool> {
        Ok(self.given(key::FEATURE_DIR)?.or(self.given(key::FEATURE_ID)?).is_some())
    }

    /// Whether a pipe waits on standard input that nobody has read: the sign of a forgotten `-`.
    pub fn unread_pipe(&self) -> bool {
        !self.stdin_read && input::stdin_is_pipe()
    }
}
