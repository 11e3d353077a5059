//! Checkpoints: named objects, a file each.

use base::time::Time;
use base::{Error, Record, Result, record, text};
use frame::{Context, input, key};

use crate::format::{self, Fields, object, string};
use crate::home::{HOME, Home};
use crate::keys;
use crate::pair::check_key;
use crate::state::State;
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
    home: Option<Home>,
}

impl Checkpoint {
    fn read(workflow: &Workflow, name: &str) -> Result<Option<Self>> {
        let path = workflow.dir.join(file(name));
        let from_fields = |mut fields: Fields| {
            Ok(Self {
                time: fields.take(TIME, string)?,
                state: fields.take(STATE, string)?,
                data: fields.take(DATA, object)?,
                home: fields.take_optional(HOME, Home::from_json),
            })
        };
        input::try_read(&path)?
            .map(|bytes| format::parse(bytes, &path, VERSION, from_fields))
            .transpose()
    }

    fn into_bytes(self) -> Result<Vec<u8>> {
        let mut fields = record! { TIME => self.time, STATE => self.state, DATA => self.data };
        fields.extend(self.home.map(|home| (HOME.into(), home.to_json())));
        format::bytes(VERSION, &mut fields)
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
    state: State,
    data: Record,
    cx: &mut Context,
) -> Result<Record> {
    data.keys().try_for_each(|key| check_key(key))?;
    let target = locked.file(&file(name), cx)?;
    let new =
        Checkpoint { time: Time::now().rfc3339(), state: state.current, data, home: state.home };
    let keys = new.keys(name);
    cx.changes.replace(&target, new.into_bytes()?);
    // A file that cannot be read is not overwritten either.
    Checkpoint::read(locked.workflow, name)?;
    Ok(keys)
}

pub fn load(workflow: &Workflow, name: &str) -> Result<Record> {
    match Checkpoint::read(workflow, name)? {
        Some(Checkpoint { mut data, home, .. }) => workflow.bring(&mut data, home).map(|_| data),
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
