//! The receipt: what one operand added, kept beside it so that `--remove` can take back just that.
//!
//! ```json
//! {
//!   "version": 1,
//!   "directories": [".claude/skills", ".claude/skills/spec-tools-plan"],
//!   "files": {".claude/skills/spec-tools-plan/SKILL.md": "af63bd4c8601b7be"},
//!   "settings": [
//!     {"at": ["permissions", "allow"], "was": "[]"},
//!     {"at": ["permissions", "allow"], "item": "Bash(spec-docs *)"}
//!   ]
//! }
//! ```

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Component, Path};

use base::{Error, Record, Result, encoding, json};
use serde_json::{Value, json};

use crate::settings::{Addition, Kind};

const FORMAT: u64 = 1;
/// Far more than any operand adds. Each addition costs a pass over the settings.
const MAX_ADDITIONS: usize = 500;

const VERSION: &str = "version";
const DIRECTORIES: &str = "directories";
const FILES: &str = "files";
const SETTINGS: &str = "settings";
const AT: &str = "at";
const ITEM: &str = "item";
const VALUE: &str = "value";
const WAS: &str = "was";

/// Paths are relative to the base of the bundle.
#[derive(Default, PartialEq)]
pub struct Receipt {
    pub directories: BTreeSet<String>,
    /// The checksum of each file as it was written.
    pub files: BTreeMap<String, String>,
    pub settings: Vec<Addition>,
}

/// Tells an edited file from ours, whatever line ends a checkout gave it. This is 64-bit FNV-1a.
pub fn checksum(text: &[u8]) -> String {
    let step = |hash: u64, byte: &u8| (hash ^ u64::from(*byte)).wrapping_mul(0x100_0000_01b3);
    format!("{:016x}", encoding::plain(text).iter().fold(0xcbf2_9ce4_8422_2325, step))
}

impl Receipt {
    pub fn parse(bytes: &[u8]) -> Result<Self> {
        let record = Value::Object(json::object(bytes)?);
        if record[VERSION].as_u64().is_some_and(|version| version > FORMAT) {
            return Err(Error::bad("a later spec-setup wrote it").hint("upgrade spec-tools"));
        }
        Self::from_json(&record).ok_or_else(|| Error::bad("not a receipt of spec-setup"))
    }

    fn from_json(record: &Value) -> Option<Self> {
        let directories = record[DIRECTORIES].as_array()?.iter();
        let files = record[FILES].as_object()?.iter();
        let settings = record[SETTINGS].as_array().filter(|all| all.len() <= MAX_ADDITIONS)?;
        (record[VERSION] == FORMAT).then_some(Self {
            directories: directories.map(|dir| inner_path(dir.as_str()?)).collect::<Option<_>>()?,
            files: files
                .map(|(path, sum)| Some((inner_path(path)?, sum.as_str()?.to_owned())))
                .collect::<Option<_>>()?,
            settings: settings.iter().map(addition_from_json).collect::<Option<_>>()?,
        })
    }

    pub fn to_bytes(&self) -> Vec<u8> {
        let settings: Vec<_> = self.settings.iter().map(addition_to_json).collect();
        let record = json!({
            VERSION: FORMAT,
            DIRECTORIES: self.directories,
            FILES: self.files,
            SETTINGS: settings,
        });
        format!("{record:#}\n").into_bytes()
    }
}

/// `path`, unless it could lead out of the base.
fn inner_path(path: &str) -> Option<String> {
    let is_name = |part| matches!(part, Component::Normal(_));
    Path::new(path).components().all(is_name).then(|| path.to_owned())
}

fn addition_from_json(addition: &Value) -> Option<Addition> {
    let addition: &Record = addition.as_object()?;
    let kind = if let Some(item) = addition.get(ITEM) {
        Kind::Item(item.clone())
    } else if let Some(value) = addition.get(VALUE) {
        Kind::Member(value.clone())
    } else {
        Kind::Container { was: addition.get(WAS)?.as_str().map(str::to_owned) }
    };
    Some(Addition { at: serde_json::from_value(addition.get(AT)?.clone()).ok()?, kind })
}

fn addition_to_json(Addition { at, kind }: &Addition) -> Value {
    match kind {
        Kind::Item(item) => json!({AT: at, ITEM: item}),
        Kind::Member(value) => json!({AT: at, VALUE: value}),
        Kind::Container { was } => json!({AT: at, WAS: was}),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_checksum_is_fnv_1a_of_the_plain_text() {
        assert_eq!(checksum(b"a"), "af63dc4c8601ec8c");
        assert_eq!(checksum("\u{feff}a\r\n".as_bytes()), checksum(b"a\n"));
    }

    #[test]
    fn a_receipt_names_nothing_outside_its_base() {
        for (path, is_read) in [("a/b", true), ("../b", false), ("/b", false), ("a/../..", false)] {
            let receipt =
                Receipt { files: [(path.into(), "0".into())].into(), ..Receipt::default() };
            assert_eq!(
                Receipt::parse(&receipt.to_bytes()).is_ok_and(|read| read == receipt),
                is_read
            );
        }
    }
}
