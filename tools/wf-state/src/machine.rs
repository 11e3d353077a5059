//! State machines, which are data: the two that are built in, and the user's own.

use std::path::Path;

use serde_json::Value;
use shared::{Error, Record, Result, input, json, record, text};

const ORCHESTRATE: &str = r#"{
    "initial": "initialize",
    "transitions": {
        "initialize": ["research"],
        "research": ["plan", "complete"],
        "plan": ["implement", "complete"],
        "implement": ["test"],
        "test": ["debug", "document"],
        "debug": ["test", "complete"],
        "document": ["complete"],
        "complete": []
    },
    "scopes": {"research-only": "research", "research-and-plan": "plan", "full-implementation": "complete"}
}"#;

const SPEC: &str = r#"{
    "initial": "specify",
    "transitions": {
        "specify": ["clarify", "plan"],
        "clarify": ["plan"],
        "plan": ["tasks"],
        "tasks": ["analyze", "implement"],
        "analyze": ["specify", "plan", "tasks", "implement"],
        "implement": ["complete"],
        "complete": []
    }
}"#;

/// A machine that has passed `from_json`, which keeps it as JSON to keep the user's order.
#[derive(PartialEq)]
pub struct Machine {
    pub initial: String,
    transitions: Record,
    scopes: Record,
}

impl Machine {
    /// The machine that `--machine` names, and its default scope.
    pub fn load(name: Option<&Path>) -> Result<(Self, Option<&'static str>)> {
        let path = name.unwrap_or(Path::new("orchestrate"));
        let (bytes, scope) = match path.to_str() {
            Some("orchestrate") => (ORCHESTRATE.into(), Some("full-implementation")),
            Some("spec") => (SPEC.into(), None),
            _ => (
                input::read(path)
                    .map_err(|e| e.hint("the built-in machines are orchestrate and spec"))?,
                None,
            ),
        };
        let machine = json::object(&bytes).and_then(Self::from_json);
        Ok((machine.map_err(|e| e.at(path.display()))?, scope))
    }

    pub fn from_json(mut json: Record) -> Result<Self> {
        let Some(Value::String(initial)) = json.remove("initial") else {
            return Err(Error::bad(r#""initial" must name the first state"#));
        };
        let Some(Value::Object(transitions)) = json.remove("transitions") else {
            return Err(Error::bad(r#""transitions" must map each state to a list of states"#));
        };
        let Value::Object(scopes) = json.remove("scopes").unwrap_or(Record::new().into()) else {
            return Err(Error::bad(r#""scopes" must map each scope to a state"#));
        };
        if let Some(key) = json.keys().next() {
            return Err(Error::bad(format!("unknown key '{key}'"))
                .hint("a machine has initial, transitions and scopes"));
        }
        let machine = Self { initial, transitions, scopes };
        machine.check_declared(&machine.initial.as_str().into(), "initial")?;
        for (state, next) in &machine.transitions {
            if state.trim().is_empty() || state.contains(char::is_control) {
                return Err(Error::bad(format!("'{state}' cannot name a state")));
            }
            let place = format!("transitions of '{state}'");
            let next = next
                .as_array()
                .ok_or_else(|| Error::bad("expected a list of states").at(&place))?;
            next.iter().try_for_each(|to| machine.check_declared(to, &place))?;
        }
        for (scope, state) in &machine.scopes {
            machine.check_declared(state, &format!("scope '{scope}'"))?;
        }
        Ok(machine)
    }

    fn check_declared(&self, state: &Value, place: &str) -> Result<()> {
        let error = match state.as_str() {
            Some(name) if self.has(name) => return Ok(()),
            Some(name) => Error::bad(format!("'{name}' is not a state"))
                .hint(format!("add {state}: [] to transitions")),
            None => Error::bad(format!("{state} is not the name of a state")),
        };
        Err(error.at(place))
    }

    pub fn into_json(self) -> Record {
        record! { "initial" => self.initial, "transitions" => self.transitions, "scopes" => self.scopes }
    }

    pub fn has(&self, state: &str) -> bool {
        self.transitions.contains_key(state)
    }

    pub fn no_such_state(&self, state: &str) -> String {
        format!("'{state}' is not a state; {}", text::choices("states", self.transitions.keys()))
    }

    pub fn check_scope(&self, scope: &str) -> Result<()> {
        if self.scopes.contains_key(scope) {
            return Ok(());
        }
        Err(Error::bad(format!("unknown scope '{scope}'"))
            .hint(text::choices("scopes", self.scopes.keys())))
    }

    fn ways_out(&self, state: &str) -> impl Iterator<Item = &str> {
        self.transitions
            .get(state)
            .and_then(Value::as_array)
            .into_iter()
            .flatten()
            .filter_map(Value::as_str)
    }

    fn is_end(&self, state: &str) -> bool {
        self.ways_out(state).next().is_none()
    }

    /// The state that `scope` names or, without a scope, the machine's only end.
    pub fn terminal(&self, scope: Option<&str>) -> Option<&str> {
        if let Some(scope) = scope {
            return self.scopes.get(scope)?.as_str();
        }
        let mut ends = self.transitions.keys().filter(|state| self.is_end(state));
        ends.next().filter(|_| ends.next().is_none()).map(String::as_str)
    }

    /// The states that may follow `state` within `scope`.
    pub fn next(&self, state: &str, scope: Option<&str>) -> Vec<&str> {
        let at_terminal = scope.is_some() && self.terminal(scope) == Some(state);
        self.ways_out(state).filter(|next| !at_terminal || self.is_end(next)).collect()
    }
}
