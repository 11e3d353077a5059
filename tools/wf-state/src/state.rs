//! What `state.json` holds. Its size does not grow with the workflow's history.

use shared::time::Time;
use shared::{Error, Record, Result, record};

use crate::format::{self, Fields, object, optional_string, string, strings};
use crate::machine::Machine;

/// How many of the last states are kept to show the path so far. The log has them all.
pub const RECENT: usize = 16;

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
            foreign: Record::new(),
        }
    }

    pub fn from_fields(mut fields: Fields) -> Result<Self> {
        let state = Self {
            created: fields.take("created", string)?,
            updated: fields.take("updated", string)?,
            description: fields.take("description", optional_string)?,
            machine: Machine::from_json(fields.take("machine", object)?)?,
            scope: fields.take("scope", optional_string)?,
            current: fields.take("state", string)?,
            completed: fields.take("completed", strings)?,
            recent: fields.take("recent", strings)?,
            retries: fields.take("retries", |counts| {
                object(counts).filter(|c| c.values().all(|n| n.is_u64()))
            })?,
            last_error: fields.take("last_error", optional_string)?,
            failed: fields.take("failed", |failed| failed.as_bool())?,
            values: fields.take("values", object)?,
            foreign: fields.0,
        };
        state.scope.iter().try_for_each(|scope| state.machine.check_scope(scope))?;
        if !state.machine.has(&state.current) {
            return Err(Error::bad(state.machine.no_such_state(&state.current)));
        }
        Ok(state)
    }

    pub fn into_bytes(self) -> Vec<u8> {
        let mut fields = record! {
            "created" => self.created,
            "updated" => self.updated,
            "description" => self.description,
            "machine" => self.machine.into_json(),
            "scope" => self.scope,
            "state" => self.current,
            "completed" => self.completed,
            "recent" => self.recent,
            "retries" => self.retries,
            "last_error" => self.last_error,
            "failed" => self.failed,
            "values" => self.values,
        };
        fields.extend(self.foreign);
        format::bytes(fields)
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
        self.recent.drain(..self.recent.len().saturating_sub(RECENT));
    }

    pub fn fail(&mut self, message: &str, is_final: bool) {
        self.retries.insert(self.current.clone(), self.retry_count().saturating_add(1).into());
        self.last_error = Some(message.to_owned());
        self.failed = is_final;
    }
}
