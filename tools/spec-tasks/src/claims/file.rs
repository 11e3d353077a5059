//! The claims file, `.spec-tools/claims.json`: what one worktree has to say about who holds what.
//!
//! ```json
//! {"version":1,"claims":[
//! {"list":"specs/001-maps/tasks.md","task":"T002","repeat":0,"turn":1,"agent":"ann","since":1772375100,"state":"held","branch":"pins"}
//! ]}
//! ```
//!
//! This is a stored format: spec-tasks(1) describes each field, and `tests/fixtures/claims-*`
//! hold samples that every release must read. A teammate may run a release that knows only the
//! keys above, so the others are optional.

use std::path::Path;

use base::{Error, Record, Result, json, record};
use documents::team::{Handle, Progress, TaskKey};
use serde_json::Value;

const FORMAT_VERSION: u64 = 1;
/// The last second of the year 9999.
const LAST_SECOND: u64 = 253_402_300_799;

const VERSION: &str = "version";
const CLAIMS: &str = "claims";
const LIST: &str = "list";
const TASK: &str = "task";
const REPEAT: &str = "repeat";
const TURN: &str = "turn";
const AGENT: &str = "agent";
const SINCE: &str = "since";
const STATE: &str = "state";
const BRANCH: &str = "branch";
const WORDS: &str = "words";
const TAKEN_FROM: &str = "taken_from";
const OVERRULED: [(&str, Progress); 2] =
    [("undone_ticks", Progress::Done), ("undone_blocks", Progress::Blocked)];

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum State {
    Held,
    Finished,
    Released,
}

impl State {
    fn name(self) -> &'static str {
        match self {
            Self::Held => "held",
            Self::Finished => "finished",
            Self::Released => "released",
        }
    }

    fn named(name: &str) -> Option<Self> {
        [Self::Held, Self::Finished, Self::Released].into_iter().find(|state| state.name() == name)
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Entry {
    /// The path of the task list, from the root if it lies inside.
    pub list: String,
    pub task: Handle,
    /// Of all worktrees' entries for a task, the one with the highest turn counts.
    pub turn: u64,
    pub agent: String,
    /// When the task was claimed, in seconds since 1970.
    pub since: u64,
    pub state: State,
    /// The branch that was checked out when this entry was written.
    pub branch: Option<String>,
    /// The agent of this same worktree whose claim had expired, and who may yet tick the task.
    pub taken_from: Option<String>,
    /// The worktrees whose tick or block of the task no longer counts, after an `--undo`.
    pub overruled: Vec<(String, Progress)>,
}

impl Entry {
    /// Whether the task was ever held. An `--undo` alone makes an entry too.
    pub fn is_of_claim(&self) -> bool {
        self.state != State::Released || !self.agent.is_empty()
    }

    fn from_json(fields: &Value) -> Result<Self> {
        let text = |key| field(fields, key, Value::as_str).map(str::to_owned);
        let number = |key, most| field(fields, key, |value| value.as_u64().filter(|n| *n <= most));
        let optional = |key| (!fields[key].is_null()).then(|| text(key)).transpose();
        let list = text(LIST)?;
        let key = TaskKey { name: text(TASK)?, repeat: number(REPEAT, u32::MAX.into())? };
        let mut overruled = vec![];
        for (key, progress) in OVERRULED.into_iter().filter(|(key, _)| !fields[key].is_null()) {
            let named = |name: &Value| Some((name.as_str()?.to_owned(), progress));
            let all =
                |names: &Value| names.as_array()?.iter().map(named).collect::<Option<Vec<_>>>();
            overruled.extend(field(fields, key, all)?);
        }
        Ok(Self {
            list,
            task: Handle { key, words: optional(WORDS)? },
            turn: number(TURN, u64::MAX / 2)?,
            agent: text(AGENT)?,
            since: number(SINCE, LAST_SECOND)?,
            state: field(fields, STATE, |value| State::named(value.as_str()?))?,
            branch: optional(BRANCH)?,
            taken_from: optional(TAKEN_FROM)?,
            overruled,
        })
    }

    fn to_json(&self) -> Record {
        let mut fields = record! {
            LIST => self.list.as_str(),
            TASK => self.task.key.name.as_str(),
            REPEAT => self.task.key.repeat,
            TURN => self.turn,
            AGENT => self.agent.as_str(),
            SINCE => self.since,
            STATE => self.state.name(),
            BRANCH => self.branch.as_deref(),
        };
        for (key, text) in [(WORDS, &self.task.words), (TAKEN_FROM, &self.taken_from)] {
            fields.extend(text.as_deref().map(|text| (key.into(), text.into())));
        }
        for (key, progress) in OVERRULED {
            let overruled = self.overruled.iter().filter(|(_, was)| *was == progress);
            let names: Vec<_> = overruled.map(|(name, _)| name.as_str()).collect();
            fields.extend((!names.is_empty()).then(|| (key.into(), names.into())));
        }
        fields
    }
}

fn field<'a, T>(fields: &'a Value, key: &str, read: impl Fn(&'a Value) -> Option<T>) -> Result<T> {
    read(&fields[key]).ok_or_else(|| Error::bad(format!("\"{key}\" is missing or wrong")))
}

pub fn parse(bytes: &[u8], path: &Path) -> Result<Vec<Entry>> {
    let damaged = |why: Error| {
        why.at(format!("{} is damaged, and is left as it is", path.display()))
            .hint("removing it frees the claims of that worktree")
    };
    let file = Value::Object(json::object(bytes).map_err(damaged)?);
    let version = field(&file, VERSION, |value| value.as_u64().filter(|version| *version > 0));
    match version.map_err(damaged)? {
        FORMAT_VERSION => field(&file, CLAIMS, Value::as_array)
            .and_then(|claims| claims.iter().map(Entry::from_json).collect())
            .map_err(damaged),
        newer => Err(Error::bad(format!(
            "format version {newer} is newer than this spec-tasks's {FORMAT_VERSION}"
        ))
        .hint("upgrade spec-tools")
        .at(path.display())),
    }
}

/// The file for these entries, with one on each line.
pub fn to_bytes(entries: &[Entry]) -> Result<Vec<u8>> {
    let lines: Vec<_> =
        entries.iter().map(|entry| format!("\n{}", Value::from(entry.to_json()))).collect();
    let text = format!("{{\"{VERSION}\":{FORMAT_VERSION},\"{CLAIMS}\":[{}\n]}}\n", lines.join(","));
    // A file that could not be read back must not be written.
    json::Outline::of(text.as_bytes()).check_size().map_err(|error| error.at("too many claims"))?;
    Ok(text.into_bytes())
}

#[test]
fn what_is_written_is_read_back() {
    let entry = |state, branch: Option<&str>| Entry {
        list: "specs/001-地図/tasks.md".into(),
        task: Handle {
            key: TaskKey { name: "Say \"hi\"\\".into(), repeat: 2 },
            words: branch.map(|_| "Draw".into()),
        },
        turn: 3,
        agent: "ann".into(),
        since: 1_772_375_100,
        state,
        branch: branch.map(String::from),
        taken_from: branch.map(|_| "bob".into()),
        overruled: branch.into_iter().map(|_| ("cy".into(), Progress::Blocked)).collect(),
    };
    let all = [
        entry(State::Held, None),
        entry(State::Finished, Some("a/b")),
        entry(State::Released, None),
    ];
    for entries in [&all[..], &[]] {
        assert_eq!(parse(&to_bytes(entries).unwrap(), Path::new("c")).unwrap(), entries);
    }
}
