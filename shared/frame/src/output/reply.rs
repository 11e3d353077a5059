//! What a tool has to say, before the output options shape it.

use base::Record;

use super::rows::Rows;
use crate::Context;

pub struct Reply {
    pub(super) body: Body,
    pub(super) lists: Vec<(&'static str, Rows)>,
    pub(super) failed_check: Option<String>,
    pub(super) is_explained: bool,
}

pub(super) enum Body {
    Record(Record),
    Values(Record),
    Document(Vec<u8>),
}

impl Reply {
    fn of(body: Body) -> Self {
        Self { body, lists: vec![], failed_check: None, is_explained: false }
    }

    /// A record, to which the frame adds context keys and warnings.
    pub fn new(record: Record) -> Self {
        Self::of(Body::Record(record))
    }

    /// The user's own values, to which only the failure of an earlier check is added.
    pub fn values(values: Record) -> Self {
        Self::of(Body::Values(values))
    }

    /// Bytes to print as they are. Under `--text`, control characters are spelled out.
    pub fn document(bytes: Vec<u8>) -> Self {
        Self::of(Body::Document(bytes))
    }

    /// Adds a list that may be long: in the place of `key` if the record has it, or else last.
    pub fn with_rows(mut self, key: &'static str, rows: Rows) -> Self {
        self.lists.push((key, rows));
        self
    }

    /// Gives `--text` something better than `KEY: value` lines.
    pub fn with_text(self, cx: &Context, text: impl FnOnce() -> String) -> Self {
        if cx.wants_text() {
            Self { body: Body::Document(text().into_bytes()), ..self }
        } else {
            self
        }
    }

    /// Says that the text for people tells why a check failed, so that `--text` adds no line to it.
    pub fn explained(self) -> Self {
        Self { is_explained: true, ..self }
    }

    /// Makes this a check's reply, which is printed either way. Unless the check `passed`, the exit
    /// status is 1, and `reason` goes to standard error and into the record as `FAILED_CHECK`.
    pub fn check(self, passed: bool, reason: impl FnOnce() -> String) -> Self {
        if passed { self } else { Self { failed_check: Some(reason()), ..self } }
    }
}
