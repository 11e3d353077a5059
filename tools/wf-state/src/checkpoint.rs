//! Checkpoints: named objects, a file each.

use shared::time::Time;
use shared::{Context, Error, Record, Result, input, key, record, text};

use crate::args::check_key;
use crate::format::{self, Fields, object, string};
use crate::store::Workflow;

pub const DIR: &str = "checkpoints";

struct Checkpoint {
    time: String,
    state: String,
    data: Record,
}

impl Checkpoint {
    fn read(workflow: &Workflow, name: &str) -> Result<Option<Self>> {
        format::read(&workflow.dir.join(file(name)), |mut fields: Fields| {
            Ok(Self {
                time: fields.take("time", string)?,
                state: fields.take("state", string)?,
                data: fields.take("data", object)?,
            })
        })
    }

    fn keys(&self, name: &str) -> Record {
        record! { key::NAME => name, "STATE" => self.state.as_str(), "TIME" => self.time.as_str() }
    }
}

fn file(name: &str) -> String {
    format!("{DIR}/{name}.json")
}

pub fn save(
    workflow: &Workflow,
    name: &str,
    state: String,
    data: Record,
    cx: &mut Context,
) -> Result<Record> {
    data.keys().try_for_each(|key| check_key(key))?;
    let target = workflow.target(cx, file(name))?;
    // A file that cannot be read is not overwritten either.
    Checkpoint::read(workflow, name)?;
    let new = Checkpoint { time: Time::now().rfc3339(), state, data };
    let keys = new.keys(name);
    cx.changes.replace(
        &target,
        format::bytes(record! { "time" => new.time, "state" => new.state, "data" => new.data }),
    );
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
    rows.sort_by(|a, b| a.1.cmp(&b.1));
    Ok(rows.into_iter().map(|(keys, _)| keys).collect())
}

fn names(workflow: &Workflow) -> Result<Vec<String>> {
    let entries = input::entries(&workflow.dir.join(DIR))?;
    let mut names: Vec<_> = entries
        .iter()
        .filter_map(|entry| Some(entry.name.to_str()?.strip_suffix(".json")?.to_owned()))
        .collect();
    names.sort();
    Ok(names)
}
