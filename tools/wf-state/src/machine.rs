//! State machines, which are data: the two that are built in, and the user's own.
//!
//! ```text
//! machine = { "initial": STATE,
//!             "transitions": { STATE: [ STATE, ... ], ... },
//!             "scopes": { NAME: STATE, ... },                 optional
//!             "guards": { STATE: guard, ... } }               optional; see `guard`
//! ```
//!
//! The keys of `transitions` are the states, and one with an empty list is an *end*. A scope names
//! a *terminal* state, which only an end may follow. So in `orchestrate` below, `research` leads to
//! `plan` or `complete`, but within the scope `research-only` just to `complete`.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use base::{Error, Record, Result, json, record, text};
use frame::input;
use serde_json::Value;

use crate::guard::Guard;

const INITIAL: &str = "initial";
const TRANSITIONS: &str = "transitions";
const SCOPES: &str = "scopes";
const GUARDS: &str = "guards";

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

/// A machine that has passed `from_json`. Its states and scopes stay JSON to keep the user's order.
#[derive(Debug, PartialEq)]
pub struct Machine {
    pub initial: String,
    transitions: Record,
    scopes: Record,
    guards: BTreeMap<String, Guard>,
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

    /// The options of `init` for a built-in machine, started where it can `move_to` that state.
    pub fn options_to_start(is_for_feature: bool, move_to: Option<&str>) -> String {
        let mut choices = [("orchestrate", ""), ("spec", " --machine spec")];
        if is_for_feature {
            choices.reverse();
        }
        let fitting = choices.iter().find_map(|(name, option)| {
            let ((machine, _), to) = (Self::load(Some(Path::new(name))).ok()?, move_to?);
            let leads_there =
                |from: &&String| *from == to || machine.next(from, None).contains(&to);
            Some(match machine.transitions.keys().find(leads_there)? {
                start if *start == machine.initial => (*option).to_owned(),
                start => format!("{option} --at {start}"),
            })
        });
        fitting.unwrap_or_else(|| choices[0].1.to_owned())
    }

    pub fn from_json(mut json: Record) -> Result<Self> {
        let must = |key: &str, rule: &str| Err(Error::bad(format!(r#""{key}" must {rule}"#)));
        let Some(Value::String(initial)) = json.remove(INITIAL) else {
            return must(INITIAL, "name the first state");
        };
        let Some(Value::Object(transitions)) = json.remove(TRANSITIONS) else {
            return must(TRANSITIONS, "map each state to a list of states");
        };
        let Value::Object(scopes) = json.remove(SCOPES).unwrap_or(Record::new().into()) else {
            return must(SCOPES, "map each scope to a state");
        };
        let Value::Object(guards) = json.remove(GUARDS).unwrap_or(Record::new().into()) else {
            return must(GUARDS, "map a state to its guard");
        };
        if let Some(key) = json.keys().next() {
            return Err(Error::bad(format!("unknown key '{key}'"))
                .hint(format!("a machine has {INITIAL}, {TRANSITIONS}, {SCOPES} and {GUARDS}")));
        }
        let mut machine = Self { initial, transitions, scopes, guards: BTreeMap::new() };
        machine.check_states()?;
        for (state, guard) in guards {
            if !machine.has(&state) {
                return Err(Error::bad(machine.no_such_state(&state)).at(GUARDS));
            }
            let guard =
                Guard::from_json(guard).map_err(|e| e.at(format!("{GUARDS} of '{state}'")))?;
            machine.guards.insert(state, guard);
        }
        Ok(machine)
    }

    fn check_states(&self) -> Result<()> {
        self.check_declared(&self.initial.as_str().into()).map_err(|e| e.at(INITIAL))?;
        for (state, next) in &self.transitions {
            if state.trim().is_empty() || state.contains(char::is_control) {
                return Err(Error::bad(format!("'{state}' cannot name a state")));
            }
            let checked = match next.as_array() {
                Some(next) => next.iter().try_for_each(|to| self.check_declared(to)),
                None => Err(Error::bad("expected a list of states")),
            };
            checked.map_err(|e| e.at(format!("{TRANSITIONS} of '{state}'")))?;
        }
        for (scope, state) in &self.scopes {
            self.check_declared(state).map_err(|e| e.at(format!("scope '{scope}'")))?;
        }
        Ok(())
    }

    fn check_declared(&self, state: &Value) -> Result<()> {
        match state.as_str() {
            Some(name) if self.has(name) => Ok(()),
            Some(name) => Err(Error::bad(format!("'{name}' is not a state"))
                .hint(format!("add {state}: [] to {TRANSITIONS}"))),
            None => Err(Error::bad(format!("{state} is not the name of a state"))),
        }
    }

    pub fn into_json(self) -> Record {
        let mut json = record! { INITIAL => self.initial, TRANSITIONS => self.transitions, SCOPES => self.scopes };
        // Release 1.0.0 refuses the key, even with nothing under it.
        if !self.guards.is_empty() {
            let guards = self.guards.into_iter();
            let guards = guards.map(|(state, guard)| (state, guard.into_json().into()));
            json.insert(GUARDS.into(), guards.collect::<Record>().into());
        }
        json
    }

    pub fn has(&self, state: &str) -> bool {
        self.transitions.contains_key(state)
    }

    pub fn has_guards(&self) -> bool {
        !self.guards.is_empty()
    }

    pub fn guard(&self, state: &str) -> Option<&Guard> {
        self.guards.get(state)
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

    /// Whether some path within `scope` leads from the initial state to `goal`.
    pub fn reaches(&self, goal: &str, scope: Option<&str>) -> bool {
        let mut seen = BTreeSet::from([self.initial.as_str()]);
        let mut pending = vec![self.initial.as_str()];
        while let Some(state) = pending.pop() {
            pending.extend(self.next(state, scope).into_iter().filter(|next| seen.insert(next)));
        }
        seen.contains(goal)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn parse(json: &str) -> Result<Machine> {
        Machine::from_json(serde_json::from_str(json).unwrap())
    }

    #[test]
    fn only_an_end_follows_a_scopes_terminal_state() {
        let machine = parse(ORCHESTRATE).unwrap();
        for (state, scope, next) in [
            ("research", None, &["plan", "complete"][..]),
            ("research", Some("research-only"), &["complete"]),
            ("research", Some("research-and-plan"), &["plan", "complete"]),
            ("complete", None, &[]),
        ] {
            assert_eq!(machine.next(state, scope), next, "{state} in {scope:?}");
        }
        for (goal, scope, is_reached) in [
            ("initialize", "research-only", true),
            ("complete", "research-only", true),
            ("plan", "research-only", false),
            ("debug", "full-implementation", true),
        ] {
            assert_eq!(machine.reaches(goal, Some(scope)), is_reached, "{goal} in {scope}");
        }
    }

    #[test]
    fn without_a_scope_the_only_end_is_terminal() {
        for (transitions, terminal) in [
            (r#"{"a":["b"],"b":[]}"#, Some("b")),
            (r#"{"a":["b","c"],"b":[],"c":[]}"#, None),
            (r#"{"a":["a"]}"#, None),
        ] {
            let machine = parse(&format!(r#"{{"initial":"a","transitions":{transitions}}}"#));
            assert_eq!(machine.unwrap().terminal(None), terminal, "{transitions}");
        }
    }

    #[test]
    fn guards_are_stored_only_where_there_are_some() {
        let with =
            |guards| format!(r#"{{"initial":"a","transitions":{{"a":[]}},"guards":{guards}}}"#);
        for (guards, is_stored) in [("{}", false), (r#"{"a":{"files":["x"]}}"#, true)] {
            let stored = parse(&with(guards)).unwrap().into_json();
            assert_eq!(stored.contains_key(GUARDS), is_stored, "{guards}");
            assert_eq!(Machine::from_json(stored).unwrap(), parse(&with(guards)).unwrap());
        }
    }
}
