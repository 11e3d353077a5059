//! Parsing JSON within the limits.

use serde_json::Value;

use crate::{Error, Record, Result, encoding};

/// serde_json reads 128 levels, which leaves room for the stores that wrap a value.
const MAX_DEPTH: usize = 100;
/// A value takes up to 250 bytes of memory, however few it takes as text.
pub const MAX_VALUES: usize = 1_000_000;
/// serde_json reads an object that starts with this key as a number.
const RESERVED_KEY: &str = "$serde_json::private::Number";

pub fn not_an_object() -> Error {
    Error::bad("expected a JSON object")
}

/// What can be told of a JSON text without building its values.
#[derive(Debug, Default, PartialEq)]
pub struct Outline {
    pub depth: usize,
    /// The items of arrays and objects, at any depth. An empty one counts as having one.
    pub values: usize,
    pub has_reserved_key: bool,
}

impl Outline {
    pub fn of(bytes: &[u8]) -> Self {
        let (mut outline, mut depth, mut at) = (Self::default(), 0_usize, 0);
        while let Some(&byte) = bytes.get(at) {
            match byte {
                b'"' => {
                    let (string, after) = bytes[at..].split_at(string_length(&bytes[at..]));
                    outline.has_reserved_key |= is_reserved_key(string, after);
                    at += string.len() - 1;
                }
                b'[' | b'{' => {
                    depth += 1;
                    outline.depth = outline.depth.max(depth);
                    outline.values += 1;
                }
                b']' | b'}' => depth = depth.saturating_sub(1),
                b',' => outline.values += 1,
                _ => {}
            }
            at += 1;
        }
        outline
    }

    /// Refuses a text with more values than there may be memory for.
    pub fn check_size(&self) -> Result<()> {
        if self.values > MAX_VALUES {
            return Err(Error::bad(format!("JSON has more than the limit of {MAX_VALUES} values")));
        }
        Ok(())
    }
}

/// The length, with its quotes, of the string that `text` starts with.
fn string_length(text: &[u8]) -> usize {
    let mut at = 1;
    while let Some(&byte) = text.get(at) {
        match byte {
            b'"' => return at + 1,
            b'\\' => at += 2,
            _ => at += 1,
        }
    }
    text.len()
}

fn is_reserved_key(string: &[u8], after: &[u8]) -> bool {
    matches!(string.get(1), Some(b'$' | b'\\'))
        && after.trim_ascii_start().starts_with(b":")
        && serde_json::from_slice::<String>(string).is_ok_and(|key| key == RESERVED_KEY)
}

/// The outer error is a limit, the inner one a fault of syntax.
fn within_limit(bytes: &[u8]) -> Result<serde_json::Result<Value>> {
    let outline = Outline::of(bytes);
    if outline.depth > MAX_DEPTH {
        return Err(Error::bad(format!(
            "JSON is nested deeper than the limit of {MAX_DEPTH} levels"
        )));
    }
    outline.check_size()?;
    if outline.has_reserved_key {
        return Err(Error::bad(format!("'{RESERVED_KEY}' cannot be a key")));
    }
    Ok(serde_json::from_slice(encoding::without_bom(bytes)))
}

pub fn parse(bytes: &[u8]) -> Result<Value> {
    encoding::refuse_utf16(bytes)?;
    within_limit(bytes)?.map_err(|e| Error::bad(format!("not valid JSON: {e}")))
}

pub fn object(bytes: &[u8]) -> Result<Record> {
    match parse(bytes)? {
        Value::Object(record) => Ok(record),
        _ => Err(not_an_object()),
    }
}

/// The record that `bytes` hold; `None` if they are anything but one JSON object.
pub fn record(bytes: &[u8]) -> Result<Option<Record>> {
    if !encoding::without_bom(bytes).trim_ascii_start().starts_with(b"{") {
        return Ok(None);
    }
    Ok(match within_limit(bytes)? {
        Ok(Value::Object(record)) => Some(record),
        _ => None,
    })
}

pub fn write(out: &mut Vec<u8>, record: &Record) {
    serde_json::to_writer(out, record).expect("a map with string keys serializes");
}

/// A record as one compact line.
pub fn line(record: Record) -> Vec<u8> {
    let mut line = Vec::with_capacity(1024);
    write(&mut line, &record);
    line.push(b'\n');
    line
}

#[test]
fn an_outline_looks_past_strings() {
    for (text, depth, values, has_reserved_key) in [
        (r#"{"a":[1,2],"b":"[,\"{"}"#, 2, 4, false),
        (r#"["$serde_json::private::Number"]"#, 1, 1, false),
        (r#"[{"\u0024serde_json::private::Number" :"1"}]"#, 2, 2, true),
        (r#""never closed\"#, 0, 0, false),
    ] {
        assert_eq!(
            Outline::of(text.as_bytes()),
            Outline { depth, values, has_reserved_key },
            "{text}"
        );
    }
}
