//! Merging our entries into a harness's settings, and taking them back.
//!
//! Objects merge key by key and arrays item by item. What the user has stays, in its order.
//! Merging `{"permissions": {"allow": ["a", "b"]}}` into `{"permissions": {"allow": ["b"]}}` adds
//! only `"a"`, and notes that as an `Addition`, so that `"b"` is still there after `take_back`.

use base::{Error, Result, encoding};
use bstr::ByteSlice;
use serde_json::{Value, json};

use crate::document::{Dialect, Document, Node};
use crate::hook;

/// One thing that a merge did, at the keys `at`.
#[derive(Clone, PartialEq)]
pub struct Addition {
    pub at: Vec<String>,
    pub kind: Kind,
}

#[derive(Clone, PartialEq)]
pub enum Kind {
    /// This was added to the array there.
    Item(Value),
    /// The key was added, with this value.
    Member(Value),
    /// The object or array was made, or got its first entry. With no keys, it is the whole file.
    Container {
        /// The text that stood there, such as `[]`; `None` if nothing did.
        was: Option<String>,
    },
}

/// What a harness's settings file is to hold.
pub struct Settings {
    pub entries: Value,
    pub dialect: Dialect,
    /// Whether `"ask"` is short for `{"*": "ask"}`, as it is in OpenCode.
    pub has_shorthand: bool,
    /// Where order matters: the first of its siblings that an item or value of ours must precede.
    pub goes_before: fn(&Value, &[Node]) -> Option<usize>,
}

pub struct Merged {
    pub text: Vec<u8>,
    pub additions: Vec<Addition>,
    pub warnings: Vec<String>,
}

impl Settings {
    /// Strict JSON, in which ours go last.
    pub fn plain(entries: Value) -> Self {
        Self { entries, dialect: Dialect::Json, has_shorthand: false, goes_before: |_, _| None }
    }

    /// Merges the entries into `text`, less those of an `earlier` merge that are no longer wanted.
    pub fn merge(&self, text: Option<&[u8]>, earlier: &[Addition]) -> Result<Merged> {
        let mut additions = vec![];
        let document = match text {
            Some(text) if !encoding::is_blank(text) => Document::parse(text, self.dialect)?,
            blank => {
                let was = blank.map(|text| text.to_str_lossy().into());
                additions.push(Addition { at: vec![], kind: Kind::Container { was } });
                Document::parse(b"{}\n", self.dialect)?
            }
        };
        let mut merger = Merger { settings: self, document, additions, warnings: vec![] };
        if merger.additions.is_empty() {
            let earlier: Vec<_> = earlier.iter().map(|old| merger.renew_hook(old)).collect();
            let (wanted, unwanted): (_, Vec<_>) = earlier
                .into_iter()
                .partition(|addition| self.wants(addition) && !merger.is_too_late(addition));
            undo(&mut merger.document, &unwanted);
            merger.additions = wanted;
        }
        merger.merge(&[], &self.entries)?;
        let Merger { document, additions, warnings, .. } = merger;
        Ok(Merged { text: document.text().to_owned(), additions, warnings })
    }

    /// `text` without the additions; `None` if the file was ours and nothing else is left in it.
    pub fn take_back(&self, text: &[u8], additions: &[Addition]) -> Result<Option<Vec<u8>>> {
        if encoding::is_blank(text) {
            return Ok(Some(text.to_owned()));
        }
        let mut document = Document::parse(text, self.dialect)?;
        undo(&mut document, additions);
        let whole_file = additions.iter().find(|addition| addition.at.is_empty());
        Ok(match whole_file.map(|addition| &addition.kind) {
            Some(Kind::Container { was })
                if is_bare(encoding::without_bom(document.text()))
                    && was.as_ref().is_none_or(|was| encoding::is_blank(was.as_bytes())) =>
            {
                was.clone().map(String::into_bytes)
            }
            _ => Some(document.text().to_owned()),
        })
    }

    fn wanted_at(&self, at: &[String]) -> Option<&Value> {
        at.iter().try_fold(&self.entries, |value, key| value.get(key))
    }

    fn wants(&self, addition: &Addition) -> bool {
        self.wanted_at(&addition.at).is_some_and(|wanted| match &addition.kind {
            Kind::Item(item) => wanted.as_array().is_some_and(|items| items.contains(item)),
            Kind::Member(value) => wanted == value,
            Kind::Container { .. } => true,
        })
    }
}

struct Merger<'a> {
    settings: &'a Settings,
    document: Document,
    additions: Vec<Addition>,
    warnings: Vec<String>,
}

impl Merger<'_> {
    /// Gives a hook of an earlier merge today's command, where the user has put it and with what
    /// the user has added to it. Any other addition stays as it is.
    fn renew_hook(&mut self, old: &Addition) -> Addition {
        if let Kind::Item(item) = &old.kind
            && let Some(old_command) = hook::command(item)
            && let Some(group) = self.settings.wanted_at(&old.at).and_then(|groups| groups.get(0))
            && let Some(command) = hook::command(group).filter(|new| *new != old_command)
            && hook::Found::at(&self.document, &old.at, command).is_none()
            && let Some(found) = hook::Found::at(&self.document, &old.at, old_command)
        {
            found.set_command(&mut self.document, command);
            return Addition { at: old.at.clone(), kind: Kind::Item(group.clone()) };
        }
        old.clone()
    }

    /// Whether an earlier addition stands after something that it must precede.
    fn is_too_late(&self, Addition { at, kind }: &Addition) -> bool {
        let (parent, key, value) = match (kind, at.split_last()) {
            (Kind::Item(item), _) => (&at[..], None, item),
            (Kind::Member(value), Some((key, parent))) => (parent, Some(key), value),
            _ => return false,
        };
        let Some(parent) = self.document.find(parent) else { return false };
        let siblings = self.document.children(&parent);
        let is_it = |node: &Node| node.key.as_ref() == key && node.value == *value;
        let first_after = (self.settings.goes_before)(value, &siblings);
        first_after.is_some_and(|index| siblings[index..].iter().any(is_it))
    }

    /// Recurses on our own entries, never on the user's.
    fn merge(&mut self, at: &[String], wanted: &Value) -> Result<()> {
        let found = match self.document.find(at) {
            Some(found) => found,
            None => self.add_member(at, wanted),
        };
        let name = || at.join(".");
        match (wanted, &found.value) {
            (Value::Object(members), Value::Object(_)) => {
                for (key, value) in members {
                    self.merge(&[at, std::slice::from_ref(key)].concat(), value)?;
                }
            }
            (Value::Object(_), Value::String(_)) if self.settings.has_shorthand => {
                self.note_container(at, &found);
                self.document.replace(&found, "{}");
                self.append(at, Some("*"), &found.value);
                self.merge(at, wanted)?;
            }
            (Value::Array(items), Value::Array(present)) => {
                for item in items {
                    let is_present = match hook::command(item) {
                        Some(command) => hook::Found::at(&self.document, at, command).is_some(),
                        None => present.contains(item),
                    };
                    if !is_present {
                        self.add_rule(at, None, item);
                        self.note(at, Kind::Item(item.clone()));
                    }
                }
            }
            (Value::Object(_), _) => return Err(Error::bad(format!("{} is no object", name()))),
            (Value::Array(_), _) => return Err(Error::bad(format!("{} is no array", name()))),
            (_, present) if present != wanted => {
                self.warnings.push(format!("'{}' stays {present}, in place of {wanted}", name()));
            }
            _ => {}
        }
        Ok(())
    }

    /// Adds the last key of `at`, with an object or array still empty.
    fn add_member(&mut self, at: &[String], wanted: &Value) -> Node {
        let (key, parent) = at.split_last().expect("the whole document is always found");
        let (value, kind) = match wanted {
            Value::Object(_) => (json!({}), Kind::Container { was: None }),
            Value::Array(_) => (json!([]), Kind::Container { was: None }),
            _ => (wanted.clone(), Kind::Member(wanted.clone())),
        };
        match kind {
            Kind::Container { .. } => self.append(parent, Some(key), &value),
            _ => self.add_rule(parent, Some(key), &value),
        }
        self.note(at, kind);
        self.document.find(at).expect("the key was just added")
    }

    /// Adds an entry as late as it may stand.
    fn add_rule(&mut self, at: &[String], key: Option<&str>, value: &Value) {
        let parent = self.document.find(at).expect("a parent is merged before its children");
        match (self.settings.goes_before)(value, &self.document.children(&parent)) {
            Some(index) => self.document.insert(&parent, index, key, value),
            None => self.append(at, key, value),
        }
    }

    fn append(&mut self, at: &[String], key: Option<&str>, value: &Value) {
        let parent = self.document.find(at).expect("a parent is merged before its children");
        if is_bare(self.document.source(&parent)) {
            self.note_container(at, &parent);
        }
        self.document.append(&parent, key, value);
    }

    /// Notes what a container was, unless that is known from before.
    fn note_container(&mut self, at: &[String], node: &Node) {
        if !self.additions.iter().any(|addition| addition.at == at) {
            let was = Some(self.document.source(node).to_str_lossy().into());
            self.note(at, Kind::Container { was });
        }
    }

    fn note(&mut self, at: &[String], kind: Kind) {
        let addition = Addition { at: at.to_owned(), kind };
        if !self.additions.contains(&addition) {
            self.additions.push(addition);
        }
    }
}

/// Undoes the additions, the last first. One that the user has changed since is the user's.
fn undo(document: &mut Document, additions: &[Addition]) {
    for Addition { at, kind } in additions.iter().rev() {
        let Some(node) = document.find(at) else { continue };
        let is_empty = is_bare(document.source(&node));
        match kind {
            Kind::Item(item) => match hook::command(item) {
                Some(command) => {
                    if let Some(hook) = hook::Found::at(document, at, command) {
                        hook.remove(document);
                    }
                }
                None => document.remove(&node, |child| child.value == *item),
            },
            Kind::Member(value) if node.value == *value => remove_member(document, at),
            Kind::Container { was: None } if is_empty => remove_member(document, at),
            Kind::Container { was: Some(was) } if means(was, &node.value) => {
                let has_comment = document.source(&node).contains(&b'/');
                if !has_comment {
                    document.replace(&node, was);
                }
            }
            _ => {}
        }
    }
}

fn remove_member(document: &mut Document, at: &[String]) {
    let Some((key, parent)) = at.split_last() else { return };
    if let Some(parent) = document.find(parent) {
        document.remove(&parent, |child| child.key.as_ref() == Some(key));
    }
}

/// Whether the text `was` says what `value` says, in full or as shorthand.
fn means(was: &str, value: &Value) -> bool {
    serde_json::from_str(was).is_ok_and(|was: Value| *value == json!({"*": was}) || *value == was)
}

/// Whether `text` is a pair of brackets and white space.
fn is_bare(text: &[u8]) -> bool {
    matches!(text.trim_ascii(), [b'{' | b'[', inner @ .., _] if inner.trim_ascii().is_empty())
}

#[cfg(test)]
mod tests;
