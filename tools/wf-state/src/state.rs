//! What `state.json` holds. Its size does not grow with the workflow's history.

use std::path::Path;

use base::time::Time;
use base::{Error, Record, Result, record};

use crate::format::{self, Fields, object, string, strings};
use crate::home::{HOME, Home};
use crate::machine::Machine;

/// How many of the last states are kept to show the path so far. The log has them all.
pub const RECENT_COUNT: usize = 16;

/// The format of release 1.0.0.
const PLAIN_VERSION: u64 = 1;
/// The same, with guards in the machine. So a plain file is read as one that has none.
const GUARDED_VERSION: u64 = 2;

// The fields of the file.
const CREATED: &str = "created";
const UPDATED: &str = "updated";
const DESCRIPTION: &str = "description";
const MACHINE: &str = "machine";
const SCOPE: &str = "scope";
const STATE: &str = "state";
const COMPLETED: &str = "completed";
const RECENT: &str = "recent";
const RETRIES: &str = "retries";
const LAST_ERROR: &str = "last_error";
const FAILED: &str = "failed";
const VALUES: &str = "values";
const ARCHIVED: &str = "archived";

pub struct State {
    pub created: String,
    pub updated: String,
    pub description: Option<String>,
    pub machine: Machine,
    pub scope: Option<String>,
    pub current: String,
    /// Each state that was left, once, in the order first left.
    pub completed: Vec<String>,
    /// The last states that were left, repeats included.
    pub recent: Vec<String>,
    pub retries: Record,
    pub last_error: Option<String>,
    pub failed: bool,
    pub values: Record,
    /// Where the paths among the values lie. Releases up to 1.1.0 did not say.
    pub home: Option<Home>,
    /// The namesakes of its feature that were archived already when it was stored.
    pub archived: Option<Vec<String>>,
    /// Keys that someone added by hand, which are not ours to drop.
    pub foreign: Record,
}

impl State {
    pub fn new(
        machine: Machine,
        scope: Option<String>,
        description: Option<String>,
        values: Record,
    ) -> Self {
        let now = Time::now().rfc3339();
        Self {
            created: now.clone(),
            updated: now,
            description,
            current: machine.initial.clone(),
            machine,
            scope,
            completed: vec![],
            recent: vec![],
            retries: Record::new(),
            last_error: None,
            failed: false,
            values,
            home: None,
            archived: None,
            foreign: Record::new(),
        }
    }

    /// Reads the `bytes` of the state file at `path`.
    pub fn parse(bytes: Vec<u8>, path: &Path) -> Result<Self> {
        format::parse(bytes, path, GUARDED_VERSION, Self::from_fields)
    }

    fn from_fields(mut fields: Fields) -> Result<Self> {
        let state = Self {
            created: fields.take(CREATED, string)?,
            updated: fields.take(UPDATED, string)?,
            description: fields.take_string_or_null(DESCRIPTION)?,
            machine: Machine::from_json(fields.take(MACHINE, object)?)?,
            scope: fields.take_string_or_null(SCOPE)?,
            current: fields.take(STATE, string)?,
            completed: fields.take(COMPLETED, strings)?,
            recent: fields.take(RECENT, strings)?,
            retries: fields.take(RETRIES, |counts| {
                object(counts).filter(|c| c.values().all(|n| n.is_u64()))
            })?,
            last_error: fields.take_string_or_null(LAST_ERROR)?,
            failed: fields.take(FAILED, |failed| failed.as_bool())?,
            values: fields.take(VALUES, object)?,
            home: fields.take_optional(HOME, Home::from_json),
            archived: fields.take_optional(ARCHIVED, strings),
            foreign: fields.0,
        };
        state.scope.iter().try_for_each(|scope| state.machine.check_scope(scope))?;
        if !state.machine.has(&state.current) {
            return Err(Error::bad(state.machine.no_such_state(&state.current)));
        }
        Ok(state)
    }

    /// The bytes of the file, and the values again, which may be too large to copy.
    pub fn into_bytes_and_values(self) -> Result<(Vec<u8>, Record)> {
        let version = if self.machine.has_guards() { GUARDED_VERSION } else { PLAIN_VERSION };
        let mut fields = record! {
            CREATED => self.created,
            UPDATED => self.updated,
            DESCRIPTION => self.description,
            MACHINE => self.machine.into_json(),
            SCOPE => self.scope,
            STATE => self.current,
            COMPLETED => self.completed,
            RECENT => self.recent,
            RETRIES => self.retries,
            LAST_ERROR => self.last_error,
            FAILED => self.failed,
            VALUES => self.values,
        };
        fields.extend(self.home.map(|home| (HOME.into(), home.to_json())));
        fields.extend(self.archived.map(|names| (ARCHIVED.into(), names.into())));
        fields.extend(self.foreign);
        let bytes = format::bytes(version, &mut fields)?;
        Ok((bytes, Fields(fields).take(VALUES, object)?))
    }

    pub fn next_states(&self) -> Vec<&str> {
        if self.failed { vec![] } else { self.machine.next(&self.current, self.scope.as_deref()) }
    }

    pub fn terminal(&self) -> Option<&str> {
        self.machine.terminal(self.scope.as_deref())
    }

    pub fn is_terminal(&self) -> bool {
        self.terminal() == Some(&self.current) || self.machine.next(&self.current, None).is_empty()
    }

    pub fn is_finished(&self) -> bool {
        self.next_states().is_empty()
    }

    /// How often the current state has failed.
    pub fn retry_count(&self) -> u64 {
        self.retries.get(&self.current).and_then(|count| count.as_u64()).unwrap_or(0)
    }

    /// Whether a failure still matters: the current state has failed, or it leads straight back
    /// to one that has, as `debug` does to `test`.
    pub fn is_mending(&self) -> bool {
        let returns_to_failure = |next: &&str| self.retries.contains_key(*next);
        self.retry_count() > 0 || self.next_states().iter().any(returns_to_failure)
    }

    pub fn move_to(&mut self, to: &str) {
        self.failed = false;
        if self.current == to {
            return;
        }
        let left = std::mem::replace(&mut self.current, to.to_owned());
        if !self.completed.contains(&left) {
            self.completed.push(left.clone());
        }
        self.recent.push(left);
        self.recent.drain(..self.recent.len().saturating_sub(RECENT_COUNT));
    }

    pub fn fail(&mut self, message: &str, is_final: bool) {
        self.retries.insert(self.current.clone(), self.retry_count().saturating_add(1).into());
        self.last_error = Some(message.to_owned());
        self.failed = is_final;
    }
}
