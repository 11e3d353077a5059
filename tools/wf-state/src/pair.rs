//! A key with a value, as the command line gives it: to be stored, or to be tested for.
//!
//! ```text
//! pair = KEY "=" TEXT | KEY ":=" JSON
//! ```
//!
//! The first `=` ends the key. So `N=2` is the text "2", `N:=2` is the number, and `Q=a=b` is the
//! text "a=b".

use base::{Error, Record, Result, json, record, text};
use serde_json::Value;

/// How many characters of a value a message quotes.
const QUOTED: usize = 60;

#[derive(Debug, PartialEq)]
pub struct Pair {
    pub key: String,
    pub value: Value,
    /// Whether a value of another type differs even where it is spelled the same.
    pub is_typed: bool,
}

impl Pair {
    pub fn parse(pair: &str) -> Result<Self> {
        let Some((before, value)) = pair.split_once('=') else {
            let found = text::clip(pair, QUOTED);
            return Err(Error::bad(format!("expected K=TEXT or K:=JSON, not '{found}'")));
        };
        let (key, is_typed) = before.strip_suffix(':').map_or((before, false), |key| (key, true));
        check_key(key)?;
        let value = if is_typed {
            json::parse(value.as_bytes()).map_err(|e| e.at(key))?
        } else {
            value.into()
        };
        Ok(Self { key: key.to_owned(), value, is_typed })
    }

    /// Why `values` do not hold this pair; `None` if they do.
    pub fn unmet_in(&self, values: &Record) -> Option<String> {
        let Self { key, value: expected, is_typed } = self;
        let Some(found) = values.get(key) else {
            return Some(format!("{key} is not set"));
        };
        // `N=2` is met by the number 2 as well: it compares what `-r` shows.
        let is_met = found == expected || !is_typed && *expected == record::bare(found);
        let quote = |value: &Value| text::clip(&record::bare(value), QUOTED);
        let show = |value: &Value| match value {
            Value::String(_) => Value::from(quote(value)).to_string(),
            _ => quote(value),
        };
        (!is_met).then(|| format!("{key} is {}, not {}", show(found), show(expected)))
    }
}

impl std::fmt::Display for Pair {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        if self.is_typed {
            write!(f, "{}:={}", self.key, self.value)
        } else {
            write!(f, "{}={}", self.key, record::bare(&self.value))
        }
    }
}

pub fn check_key(key: &str) -> Result<()> {
    // serde_json reads an object that starts with a key of its own as a number.
    if key.is_empty() || key.starts_with("$serde_json::") {
        return Err(Error::bad(format!("'{key}' cannot be a key")));
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn the_first_equals_sign_ends_the_key() {
        for (typed, key, value) in [
            ("N=2", "N", json!("2")),
            ("N:=2", "N", json!(2)),
            ("E=", "E", json!("")),
            ("Q=a:=b", "Q", json!("a:=b")),
            ("a:b:=[null]", "a:b", json!([null])),
        ] {
            let pair = Pair::parse(typed).unwrap();
            assert_eq!((&*pair.key, &pair.value), (key, &value), "{typed}");
            assert_eq!(pair.to_string(), typed);
        }
        for (typed, why) in [
            ("N", "expected K=TEXT"),
            ("=2", "cannot be a key"),
            (":=2", "cannot be a key"),
            ("N:=two", "N: not valid JSON"),
        ] {
            assert!(Pair::parse(typed).unwrap_err().to_string().contains(why), "{typed}");
        }
    }

    #[test]
    fn text_meets_any_value_that_is_spelled_so() {
        let values = record! { "NUMBER" => 2, "TEXT" => "2", "FLAG" => true };
        for (condition, unmet) in [
            ("NUMBER=2", None),
            ("NUMBER:=2", None),
            ("TEXT=2", None),
            ("FLAG=true", None),
            ("TEXT:=2", Some(r#"TEXT is "2", not 2"#)),
            (r#"NUMBER:="2""#, Some(r#"NUMBER is 2, not "2""#)),
            ("FLAG=True", Some(r#"FLAG is true, not "True""#)),
            ("OTHER=", Some("OTHER is not set")),
        ] {
            assert_eq!(Pair::parse(condition).unwrap().unmet_in(&values).as_deref(), unmet);
        }
    }
}
