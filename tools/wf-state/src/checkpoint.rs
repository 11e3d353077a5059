//! Checkpoints: named objects, a file each.

use base::time::Time;
use base::{Error, Record, Result, record, text};
use frame::{Context, input, key};

use crate::format::{self, Fields, object, string};
use crate::keys;
use crate::pair::check_key;
use crate::store::{LockedWorkflow, Workflow};

pub const DIR: &str = "checkpoints";
const EXTENSION: &str = ".json";
const VERSION: u64 = 1;

// The fields of the file.
const TIME: &str = "time";
const STATE: &str = "state";
const DATA: &str = "data";

struct Checkpoint {
    time: String,
    state: String,
    data: Record,
}

impl Checkpoint {
    fn read(workflow: &Workflow, name: &str) -> Result<Option<Self>> {
        format::read(&workflow.dir.join(file(name)), VERSION, |mut fields: Fields| {
            Ok(Self {
                time: fields.take(TIME, string)?,
                state: fields.take(STATE, string)?,
                data: fields.take(DATA, object)?,
            })
        })
    }

    fn into_bytes(self) -> Result<Vec<u8>> {
        format::bytes(
            VERSION,
            &mut record! { TIME => self.time, STATE => self.state, DATA => self.data },
        )
    }

    fn keys(&self, name: &str) -> Record {
        record! { key::NAME => name, keys::STATE => self.state.as_str(), keys::TIME => self.time.as_str() }
    }
}

fn file(name: &str) -> String {
    format!("{DIR}/{name}{EXTENSION}")
}

pub fn save(
    locked: &LockedWorkflow,
    name: &str,
    state: String,
    data: Record,
    cx: &mut Context,
) -> Result<Record> {
    data.keys().try_for_each(|key| check_key(key))?;
    let target = locked.file(&file(name), cx)?;
    let new = Checkpoint { time: Time::now().rfc3339(), state, data };
    let keys = new.keys(name);
    cx.changes.replace(&target, new.into_bytes()?);
    // A file that cannot be read is not overwritten either.
    Checkpoint::read(locked.workflow, name)?;
    Ok(keys)
}

pub fn load(workflow: &Workflow, name: &str) -> Result<Record> {
    match Checkpoint::read(workflow, name)? {
        Some(checkpoint) => Ok(checkpoint.data),
        None => Err(Error::no(format!("no checkpoint '{name}'"))
            .hint(text::choices("checkpoints", names(workflow)?))),
    }
}

/// The checkpoints, oldest first.
pub fn list(workflow: &Workflow, cx: &mut Context) -> Result<Vec<Record>> {
    let mut rows = vec![];
    for name in names(workflow)? {
        match Checkpoint::read(workflow, &name) {
            Ok(found) => {
                rows.extend(found.map(|checkpoint| (checkpoint.keys(&name), checkpoint.time)))
            }
            Err(error) => cx.warn(error.to_string()),
        }
    }
    rows.sort_by(|(_, time), (_, other_time)| time.cmp(other_time));
    Ok(rows.into_iter().map(|(keys, _)| keys).collect())
}

fn names(workflow: &Workflow) -> Result<Vec<String>> {
    let entries = input::entries(&workflow.dir.join(DIR))?;
    let mut names: Vec<_> = entries
        .iter()
        .filter_map(|entry| Some(entry.name.to_str()?.strip_suffix(EXTENSION)?.to_owned()))
        .collect();
    names.sort();
    Ok(names)
}
