//! A record on its way out, in which a value may be a long list of rows.

use base::{Error, Record, Result, text};
use serde_json::Value;

use super::rows::Rows;
use crate::format::Pick;
use crate::{dotted, key};

pub(super) enum Field {
    Value(Value),
    Rows(Rows),
}

impl Field {
    fn is_null(&self) -> bool {
        matches!(self, Self::Value(Value::Null))
    }

    /// The field, or what `path` leads to in it. A long list stays text.
    fn find(&self, path: Option<&str>) -> Option<Self> {
        let (rows, path) = match (self, path) {
            (Self::Value(value), _) => return dotted::find(value, path).map(Self::Value),
            (Self::Rows(rows), None) => return Some(Self::Rows(rows.clone())),
            (Self::Rows(rows), Some(path)) => (rows, path),
        };
        if let Some((index, rest)) = dotted::split_index(path) {
            return dotted::find(&rows.values().nth(index)?, rest).map(Self::Value);
        }
        let mut found = Rows::default();
        dotted::find_in_each(rows.values(), path, |value| found.push_value(&value))
            .then_some(Self::Rows(found))
    }

    fn first_row_has(&self, path: &str) -> bool {
        let Self::Rows(rows) = self else { return false };
        rows.values().next().is_some_and(|row| dotted::find(&row, Some(path)).is_some())
    }

    fn prune(&self, paths: &[Option<&str>]) -> Self {
        match (self, paths.iter().copied().collect::<Option<Vec<_>>>()) {
            (Self::Value(value), _) => Self::Value(dotted::prune(value, paths)),
            (Self::Rows(rows), None) => Self::Rows(rows.clone()),
            (Self::Rows(rows), Some(paths)) => {
                let mut pruned = Rows::default();
                dotted::prune_items(rows.values(), &paths).for_each(|row| pruned.push_value(&row));
                Self::Rows(pruned)
            }
        }
    }
}

/// The keys in the order in which they are printed.
pub(super) struct Fields(pub Vec<(String, Field)>);

impl Fields {
    /// `record`, with each list in the place of its key, or else at the end.
    pub fn new(record: Record, lists: Vec<(&'static str, Rows)>) -> Self {
        let mut fields: Vec<_> = record.into_iter().map(|(k, v)| (k, Field::Value(v))).collect();
        for (key, rows) in lists {
            match fields.iter_mut().find(|(name, _)| name == key) {
                Some((_, field)) => *field = Field::Rows(rows),
                None => fields.push((key.to_owned(), Field::Rows(rows))),
            }
        }
        Self(fields)
    }

    fn position(&self, key: &str) -> Option<usize> {
        self.0.iter().position(|(name, _)| name == key)
    }

    /// The index of the field that `path` starts with, and the rest of the path.
    fn locate<'p>(&self, path: &'p str) -> Result<(usize, Option<&'p str>)> {
        let found = dotted::split(path, |key| self.position(key).is_some());
        found.and_then(|(key, rest)| Some((self.position(key)?, rest))).ok_or_else(|| {
            let keys = self.0.iter().map(|(name, _)| name);
            Error::no(format!("no key {path}")).hint(text::choices("keys", keys))
        })
    }

    fn find(&self, path: &str) -> Result<Field> {
        let (index, rest) = self.locate(path)?;
        let (key, field) = &self.0[index];
        field.find(rest).ok_or_else(|| {
            let error = Error::no(format!("no key {path}"));
            let example = field.find(Some("0")).or_else(|| field.find(None));
            match example {
                Some(Field::Value(Value::Object(inner))) => {
                    error.hint(text::choices(&format!("keys in {key}"), inner.keys()))
                }
                Some(Field::Rows(rows)) if rows.is_empty() => error.hint(format!("{key} is empty")),
                _ => error,
            }
        })
    }

    /// What `-r PATH` prints.
    pub fn take(mut self, path: &str) -> Result<Field> {
        match self.locate(path)? {
            (index, None) => Ok(self.0.swap_remove(index).1),
            _ => self.find(path),
        }
    }

    /// What `--pick` leaves. Paths into one key share its place, and a renamed one stands alone.
    pub fn pick(&self, picks: &[Pick]) -> Result<Self> {
        let mut picked = Self(vec![]);
        for Pick { new_name, path } in picks {
            if key::OPTIONAL_KEYS.contains(&path.as_str()) && self.position(path).is_none() {
                continue;
            }
            let (index, rest) = self.locate(path)?;
            let (key, field) = &self.0[index];
            // A path that keeps its place needs only to be known, which the first row mostly shows.
            let to_find = rest.filter(|rest| new_name.is_some() || !field.first_row_has(rest));
            let inner = match to_find.map(|_| self.find(path)).transpose() {
                // There may be no such thing this time, or it may have nothing to say under this key.
                Err(_) if field.is_null() || dotted::may_be_absent(path) => {
                    Some(Field::Value(Value::Null))
                }
                found => found?,
            };
            match new_name {
                Some(name) => {
                    let value = inner.unwrap_or_else(|| field.prune(&[None]));
                    picked.0.push((name.clone(), value));
                }
                None if picked.position(key).is_some() => {}
                None => {
                    let unnamed = picks.iter().filter(|pick| pick.new_name.is_none());
                    let located = unnamed.filter_map(|pick| self.locate(&pick.path).ok());
                    let paths: Vec<_> = located.filter(|at| at.0 == index).map(|at| at.1).collect();
                    picked.0.push((key.clone(), field.prune(&paths)));
                }
            }
        }
        Ok(picked)
    }

    /// One line of JSON.
    pub fn into_json(self) -> Vec<u8> {
        let mut line = Vec::with_capacity(1024);
        line.push(b'{');
        for (index, (key, field)) in self.0.into_iter().enumerate() {
            if index > 0 {
                line.push(b',');
            }
            serde_json::to_writer(&mut line, &key).expect("a string serializes");
            line.push(b':');
            match field {
                Field::Value(value) => {
                    serde_json::to_writer(&mut line, &value).expect("a value serializes");
                }
                Field::Rows(rows) => {
                    // The short start moves into the long list, so that the list is not copied.
                    line.push(b'[');
                    let mut list = rows.into_json();
                    list.splice(..0, line);
                    line = list;
                    line.push(b']');
                }
            }
        }
        line.extend(b"}\n");
        line
    }

    /// The fields as values for `--shell`, where a list is its JSON text.
    pub fn into_shell_values(self) -> Record {
        let value = |field| match field {
            Field::Value(value) => value,
            Field::Rows(rows) => format!("[{}]", String::from_utf8_lossy(&rows.into_json())).into(),
        };
        self.0.into_iter().map(|(key, field)| (key, value(field))).collect()
    }

    /// The fields as values for `--text`. A list too long to align is given as lines of JSON.
    pub fn into_text_values(self) -> Record {
        let value = |field| match field {
            Field::Value(value) => value,
            Field::Rows(rows) if rows.is_short() => rows.values().collect(),
            Field::Rows(rows) => String::from_utf8_lossy(&rows.into_raw()).into(),
        };
        self.0.into_iter().map(|(key, field)| (key, value(field))).collect()
    }
}
