//! A guard: what a machine demands before a state may be entered.
//!
//! ```text
//! guard = { "values": { KEY: JSON, ... }, "files": [ PATH, ... ] }     at least one of the two
//! ```
//!
//! `{"values": {"APPROVED": "yes"}, "files": ["plan.md"]}` demands what
//! `--if APPROVED=yes --need plan.md` would in the feature's directory. `gate` does the checking.

use std::path::{Component, Path};

use base::{Error, Record, Result, record};
use serde_json::Value;

use crate::pair::{Pair, check_key};

const VALUES: &str = "values";
const FILES: &str = "files";

#[derive(Debug, Default, PartialEq)]
pub struct Guard {
    pub values: Vec<Pair>,
    pub files: Vec<String>,
}

impl Guard {
    pub fn from_json(json: Value) -> Result<Self> {
        let shape = format!(r#"a guard is an object with "{VALUES}", "{FILES}" or both"#);
        let Value::Object(parts) = json else {
            return Err(Error::bad("not an object").hint(shape));
        };
        let mut guard = Self::default();
        for (name, part) in parts {
            match name.as_str() {
                VALUES => guard.values = values(part).map_err(|e| e.at(VALUES))?,
                FILES => guard.files = files(part).map_err(|e| e.at(FILES))?,
                _ => return Err(Error::bad(format!("unknown key '{name}'")).hint(shape)),
            }
        }
        if guard == Self::default() {
            return Err(Error::bad("it demands nothing").hint(shape));
        }
        Ok(guard)
    }

    pub fn into_json(self) -> Record {
        let values: Record = self.values.into_iter().map(|pair| (pair.key, pair.value)).collect();
        record! { VALUES => values, FILES => self.files }
    }

    /// The demands in a few words: `APPROVED=yes, plan.md`.
    pub fn summary(&self) -> String {
        let demands = self.values.iter().map(Pair::to_string).chain(self.files.iter().cloned());
        demands.collect::<Vec<_>>().join(", ")
    }
}

fn values(json: Value) -> Result<Vec<Pair>> {
    let Value::Object(values) = json else {
        return Err(Error::bad(r#"expected an object, such as {"APPROVED": "yes"}"#));
    };
    let pair = |(key, value): (String, Value)| {
        check_key(&key)?;
        Ok(Pair { key, is_typed: !value.is_string(), value })
    };
    values.into_iter().map(pair).collect()
}

fn files(json: Value) -> Result<Vec<String>> {
    let Value::Array(files) = json else {
        return Err(Error::bad(r#"expected a list, such as ["plan.md"]"#));
    };
    let is_below = |path: &str| {
        Path::new(path).components().all(|c| matches!(c, Component::Normal(_) | Component::CurDir))
    };
    let path = |file: Value| match file.as_str() {
        Some(path) if !path.trim().is_empty() && !path.contains(char::is_control) => {
            if is_below(path) {
                return Ok(path.to_owned());
            }
            Err(Error::bad(format!("{file} is not below the feature's directory or the root"))
                .hint("give a relative path without '..'"))
        }
        _ => Err(Error::bad(format!("{file} is not a path"))),
    };
    files.into_iter().map(path).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn parse(json: &str) -> Result<Guard> {
        Guard::from_json(serde_json::from_str(json).unwrap())
    }

    #[test]
    fn a_guard_reads_back_as_it_was_stored() {
        for (json, summary) in [
            (r#"{"values":{"OK":"yes"}}"#, "OK=yes"),
            (r#"{"values":{"N":2,"B":true}}"#, "N:=2, B:=true"),
            (r#"{"files":["plan.md","./a/b"],"values":{"OK":""}}"#, "OK=, plan.md, ./a/b"),
        ] {
            let stored = parse(json).unwrap().into_json();
            assert_eq!(Guard::from_json(stored.into()).unwrap().summary(), summary);
        }
    }

    #[test]
    fn a_bad_guard_names_its_place() {
        for (json, why) in [
            ("[]", "not an object"),
            ("{}", "it demands nothing"),
            (r#"{"values":{},"files":[]}"#, "it demands nothing"),
            (r#"{"file":["a"]}"#, "unknown key 'file'"),
            (r#"{"values":["OK"]}"#, "values: expected an object"),
            (r#"{"values":{"":1}}"#, "values: '' cannot be a key"),
            (r#"{"files":"plan.md"}"#, "files: expected a list"),
            (r#"{"files":[1]}"#, "files: 1 is not a path"),
            (r#"{"files":[" "]}"#, r#"files: " " is not a path"#),
            (r#"{"files":["/a"]}"#, r#"files: "/a" is not below"#),
            (r#"{"files":["a/../../b"]}"#, r#"files: "a/../../b" is not below"#),
        ] {
            let error = parse(json).unwrap_err().to_string();
            assert!(error.starts_with(why), "{json}: {error}");
        }
    }
}
