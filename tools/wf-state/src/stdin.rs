//! What commands take from standard input and from files. All of it is read before any lock is
//! taken, so that a slow pipe holds up nobody else.

use std::path::Path;

use base::{Error, Record, Result, encoding, record};
use bstr::ByteSlice;
use frame::{Context, input, key};
use serde_json::Value;

use crate::excerpt;
use crate::pair::check_key;
use crate::request::{Action, Data, Items, Message, Request, Update};

/// How many characters are kept of a failure's output.
const MESSAGE_LENGTH: usize = 2000;
/// The keys of a record that tell of its way down the pipe, and so are not among its values.
const OF_THE_PIPELINE: [&str; 4] =
    [key::REPO_ROOT, key::WORKFLOW_ID, key::WARNINGS, key::FAILED_CHECK];

/// Reads standard input if `request` asks for it or lacks something. A record goes to `cx.record`;
/// a line of text is returned, as the name of a workflow.
pub fn read(request: &Request, cx: &mut Context) -> Result<Option<String>> {
    let data = request.action.data();
    let stores_record = matches!(data, Some(Data::Record));
    let is_lacking = match request.action {
        Action::Init(_) => request.workflow.is_none(),
        Action::Update(Update::AddLog { .. }) => false,
        _ => stores_record,
    };
    let is_read = request.dash || is_lacking && input::stdin_is_offered();
    if stores_record && !is_read {
        return Err(Error::bad("nothing to store").hint("give K=TEXT, or - to read a record"));
    }
    match (data, &request.action) {
        (Some(_), _) | (_, Action::Rename { .. }) => cx.read_record(is_read).map(|()| None),
        (_, Action::Update(Update::Transition(_))) => {
            let name = cx.read_name(is_read)?;
            // A check that prints with `-r` or `--text` has no way to pass on its failure.
            if name.is_some() && request.workflow.is_some() && name != request.workflow {
                return Err(Error::bad(
                    "standard input is text, which cannot tell of a failed check",
                )
                .hint("pipe in a record, or join the commands with &&"));
            }
            Ok(name)
        }
        _ => cx.read_name(is_read),
    }
}

/// The record that was read. Its arrays and objects, which may be large, are moved out of `cx`.
fn take_record(cx: &mut Context) -> Record {
    let whole = std::mem::take(&mut cx.record);
    let scalars = whole.iter().filter(|(_, value)| !value.is_array() && !value.is_object());
    cx.record = scalars.map(|(key, value)| (key.clone(), value.clone())).collect();
    whole
}

/// The values that the record stands for.
pub fn record_values(cx: &mut Context) -> Result<Record> {
    let mut values = take_record(cx);
    values.retain(|key, _| !OF_THE_PIPELINE.contains(&key.as_str()));
    values.keys().try_for_each(|key| check_key(key))?;
    Ok(values)
}

fn exact_text(path: &Path, cx: &mut Context) -> Result<Value> {
    let bytes = if input::is_dash(path) { cx.stdin_bytes() } else { input::read(path) }?;
    Ok(encoding::utf8(&bytes).map_err(|e| e.at(path.display()))?.into())
}

impl Data {
    /// The object as values: of a record, not the keys of the pipeline.
    pub fn into_values(self, cx: &mut Context) -> Result<Record> {
        if matches!(self, Self::Record) { record_values(cx) } else { self.into_whole(cx) }
    }

    pub fn into_whole(self, cx: &mut Context) -> Result<Record> {
        Ok(match self {
            Self::Pairs(pairs) => pairs,
            Self::Record => take_record(cx),
            Self::File { key, path } => record! { key => exact_text(&path, cx)? },
        })
    }
}

impl Items {
    pub fn read(self, cx: &mut Context) -> Result<Vec<Value>> {
        Ok(match self {
            Self::Texts(texts) => texts.into_iter().map(Value::from).collect(),
            Self::File(path) => vec![exact_text(&path, cx)?],
            Self::Object(data) => vec![data.into_values(cx)?.into()],
        })
    }
}

impl Message {
    pub fn read(self, cx: &mut Context) -> Result<String> {
        let path = match self {
            Self::Words(words) => return Ok(words),
            Self::File(path) => path,
        };
        let output = cx.read_from(&path)?;
        if encoding::is_blank(&output) {
            return Err(Error::bad(format!("{} is empty", path.display())));
        }
        // A stray byte in a test's output is no reason to leave its failure uncounted.
        Ok(excerpt::ending(&encoding::plain(&output).to_str_lossy(), MESSAGE_LENGTH))
    }
}
