//! From a reply to the bytes that the output options ask for.

use base::{Error, Record, Result, record, text};
use serde_json::Value;

use super::fields::{Field, Fields};
use super::reply::{Body, Reply};
use super::rows::Rows;
use super::shell;
use crate::Context;
use crate::format::{Format, Style};
use crate::key::{FAILED_CHECK, WARNINGS};

pub(crate) struct Rendered {
    pub bytes: Vec<u8>,
    /// The warnings that `bytes` leave out.
    pub warnings: Vec<String>,
    pub check_failed: bool,
    /// Why it did, for standard error.
    pub complaint: Option<String>,
}

impl Format {
    pub(crate) fn render(&self, reply: Reply, cx: &Context) -> Result<Rendered> {
        let Reply { body, lists, failed_check, is_explained } = reply;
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
        let check_failed = failed_check.is_some();
        let complaint = failed_check.filter(|_| !(is_explained && self.wants_text()));
        Ok(Rendered { bytes, warnings, check_failed, complaint })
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
