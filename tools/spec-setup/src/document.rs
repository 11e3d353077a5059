//! Editing a JSON file in place, so that every byte which is not added or removed stays.
//!
//! ```text
//! value = "{" [ key ":" value { "," key ":" value } ] "}" | "[" [ value { "," value } ] "]" | scalar
//! ```
//!
//! serde_json does the parsing. It reads a copy of the text in which the BOM, and any comments and
//! trailing commas, are blanked with spaces, so that its offsets hold for the text itself.
//!
//! A new entry is laid out like its neighbour. Appending `"b"` to each of these
//! lists gives the one on its right, and removing it gives the left one back:
//!
//! ```text
//! ["a"]               ["a", "b"]
//!
//! [                   [
//!   "a" // mine         "a", // mine
//! ]                     "b"
//!                     ]
//! ```

use std::ops::Range;

use base::{Error, Result, encoding, json};
use bstr::ByteSlice;
use serde_json::Value;

use crate::jsonc::{self, Blanked};

/// Each edit parses the text again, which is quick only because settings are small.
const MAX_BYTES: usize = 2 << 20;

#[derive(Clone, Copy, PartialEq)]
pub enum Dialect {
    Json,
    /// JSON with comments and trailing commas.
    Jsonc,
}

pub struct Document {
    text: Vec<u8>,
    /// `text` with all that is not JSON blanked.
    json: Vec<u8>,
    trailing_commas: Vec<usize>,
}

/// A member of an object, an item of an array, or the whole document.
pub struct Node {
    pub key: Option<String>,
    pub value: Value,
    /// Where the key starts or, without one, the value.
    start: usize,
    value_span: Range<usize>,
}

impl Document {
    /// Reads a text that holds one object.
    pub fn parse(text: &[u8], dialect: Dialect) -> Result<Self> {
        if text.len() > MAX_BYTES {
            let limit = MAX_BYTES >> 20;
            return Err(Error::bad(format!("larger than the limit of {limit} MiB for settings")));
        }
        encoding::utf8(text)?;
        let document = Self::new(text.to_owned());
        json::object(&document.json)?;
        if dialect == Dialect::Json {
            json::parse(text)
                .map_err(|e| e.hint("this file may hold no comment or trailing comma"))?;
        }
        Ok(document)
    }

    fn new(text: Vec<u8>) -> Self {
        let Blanked { json, trailing_commas } = jsonc::blank(&text);
        Self { text, json, trailing_commas }
    }

    pub fn text(&self) -> &[u8] {
        &self.text
    }

    pub fn value(&self) -> Value {
        self.value_at(0).value
    }

    /// The value as it is written.
    pub fn source(&self, node: &Node) -> &[u8] {
        &self.text[node.value_span.clone()]
    }

    /// The node that these keys lead to.
    pub fn find(&self, path: &[String]) -> Option<Node> {
        path.iter().try_fold(self.value_at(0), |parent, key| self.member(&parent, key))
    }

    /// Of two equal keys the later counts, as in the harnesses.
    pub fn member(&self, parent: &Node, key: &str) -> Option<Node> {
        self.children(parent).into_iter().rfind(|child| child.key.as_deref() == Some(key))
    }

    pub fn children(&self, parent: &Node) -> Vec<Node> {
        let Range { start: open, end } = parent.value_span;
        let mut children = vec![];
        let mut at = self.skip_space(open + 1);
        while matches!(self.json[open], b'{' | b'[') && at < end - 1 {
            let mut child = self.value_at(at);
            if self.json[open] == b'{' {
                let colon = self.skip_space(child.value_span.end);
                let key = child.value.as_str().map(str::to_owned);
                child = Node { key, start: child.start, ..self.value_at(colon + 1) };
            }
            at = self.skip_space(self.skip_space(child.value_span.end) + 1);
            children.push(child);
        }
        children
    }

    fn value_at(&self, at: usize) -> Node {
        let start = self.skip_space(at);
        let mut values = serde_json::Deserializer::from_slice(&self.json[start..]).into_iter();
        let value = values.next().and_then(|value| value.ok()).unwrap_or_default();
        Node { key: None, value, start, value_span: start..start + values.byte_offset() }
    }

    fn skip_space(&self, at: usize) -> usize {
        self.json.len() - self.json.get(at..).unwrap_or_default().trim_ascii_start().len()
    }

    /// The comma after `node`, trailing or not.
    fn comma_after(&self, node: &Node) -> Option<usize> {
        let gap = node.value_span.end..self.skip_space(node.value_span.end);
        let trailing = self.trailing_commas.iter().copied().find(|at| gap.contains(at));
        trailing.or((self.json.get(gap.end) == Some(&b',')).then_some(gap.end))
    }

    /// Adds a member with `key` to the end of an object, or an item to the end of an array.
    pub fn append(&mut self, parent: &Node, key: Option<&str>, value: &Value) {
        let (open, close) = (parent.value_span.start, parent.value_span.end - 1);
        let end_of_content = self.text[..close].trim_ascii_end().len();
        let closes_on_own_line = self.text[end_of_content..close].contains(&b'\n');
        let last = self.children(parent).pop();
        let is_empty = end_of_content == open + 1;
        // The indentation of the new entry; `None` if it goes on the line of the closing bracket.
        let indent = match &last {
            _ if !closes_on_own_line && !is_empty => None,
            Some(last) if self.opens_line(last.start) => Some(self.indent_at(last.start)),
            _ => Some(self.indent_at(open) + &self.indent_step()),
        };
        let mut entry = self.entry(indent.as_deref(), key, value);
        let mut edits = vec![];
        match &last {
            Some(last) if self.comma_after(last).is_some() => entry.push(','),
            Some(last) => edits.push(Edit::insert(last.value_span.end, ",")),
            None if closes_on_own_line || indent.is_none() => {}
            None => entry += &self.on_new_line(&self.indent_at(open), ""),
        }
        edits.push(Edit::insert(end_of_content, &entry));
        self.apply(&edits);
    }

    /// Like `append`, but before the child with this `index`, and before the comments above it.
    pub fn insert(&mut self, parent: &Node, index: usize, key: Option<&str>, value: &Value) {
        let children = self.children(parent);
        let next = &children[index];
        let comma = children[..index].last().and_then(|previous| self.comma_after(previous));
        // A comment on the line of that comma, or of the opening bracket, stays there.
        let mut at = comma.unwrap_or(parent.value_span.start) + 1;
        while at < next.start && self.text[at] != b'\n' {
            at += jsonc::token_length(&self.text[at..]);
        }
        let indent = (at < next.start).then(|| self.indent_at(next.start));
        let entry = self.entry(indent.as_deref(), key, value) + ",";
        self.apply(&[Edit::insert(self.text[..at].trim_ascii_end().len(), &entry)]);
    }

    /// A member or item on a new line with this `indent` or, without one, after a space.
    fn entry(&self, indent: Option<&str>, key: Option<&str>, value: &Value) -> String {
        let key = key.map(|key| format!("{}: ", Value::from(key))).unwrap_or_default();
        match indent {
            Some(indent) => self.on_new_line(indent, &format!("{key}{value:#}")),
            None => format!(" {key}{value}"),
        }
    }

    /// Removes the last child of `parent` that `matches`, if there is one.
    pub fn remove(&mut self, parent: &Node, matches: impl Fn(&Node) -> bool) {
        let children = self.children(parent);
        let Some(index) = children.iter().rposition(matches) else { return };
        let child = &children[index];
        let comma = self.comma_after(child);
        // The line break before the child goes with it, unless something else needs that line.
        let shares_line = self.opens_line(child.start) && !self.ends_line(child.value_span.end);
        let start =
            if shares_line { child.start } else { self.text[..child.start].trim_ascii_end().len() };
        let comma = comma.or_else(|| self.comma_after(children[..index].last()?));
        let mut edits = vec![Edit::delete(start..child.value_span.end)];
        edits.extend(comma.map(|comma| Edit::delete(comma..comma + 1)));
        edits.sort_by_key(|edit| edit.span.start);
        self.apply(&edits);
    }

    /// Writes `text`, which must be one value, in place of the node's value.
    pub fn replace(&mut self, node: &Node, text: &str) {
        self.apply(&[Edit { span: node.value_span.clone(), text }]);
    }

    /// Makes edits that stand in the order of the text.
    fn apply(&mut self, edits: &[Edit]) {
        let mut text = std::mem::take(&mut self.text);
        for edit in edits.iter().rev() {
            text.splice(edit.span.clone(), edit.text.bytes());
        }
        *self = Self::new(text);
    }

    fn line_start(&self, at: usize) -> usize {
        self.text[..at].rfind_byte(b'\n').map_or(0, |newline| newline + 1)
    }

    fn opens_line(&self, at: usize) -> bool {
        self.text[self.line_start(at)..at].trim_ascii().is_empty()
    }

    /// Whether nothing but a comma follows on this line.
    fn ends_line(&self, at: usize) -> bool {
        self.text[at..].lines().next().is_none_or(|rest| matches!(rest.trim_ascii(), b"" | b","))
    }

    fn indent_at(&self, at: usize) -> String {
        let line = self.text[self.line_start(at)..].iter();
        line.take_while(|b| matches!(b, b' ' | b'\t')).map(|&b| char::from(b)).collect()
    }

    /// One level of indentation: that of the file's first key, or else two spaces.
    fn indent_step(&self) -> String {
        let first_key = self.skip_space(self.skip_space(0) + 1);
        let indent = self.indent_at(first_key);
        if indent.is_empty() { "  ".into() } else { indent }
    }

    /// `pretty`, which is indented by two spaces, in this file's style and after a line break.
    fn on_new_line(&self, indent: &str, pretty: &str) -> String {
        let newline = if self.text.contains_str("\r\n") { "\r\n" } else { "\n" };
        let step = self.indent_step();
        let restyle = |line: &str| {
            let content = line.trim_start_matches(' ');
            let depth = (line.len() - content.len()) / 2;
            format!("{newline}{indent}{}{content}", step.repeat(depth))
        };
        pretty.split('\n').map(restyle).collect()
    }
}

struct Edit<'a> {
    span: Range<usize>,
    text: &'a str,
}

impl<'a> Edit<'a> {
    fn insert(at: usize, text: &'a str) -> Self {
        Self { span: at..at, text }
    }

    fn delete(span: Range<usize>) -> Self {
        Self { span, text: "" }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn parse(text: &str) -> Document {
        Document::parse(text.as_bytes(), Dialect::Jsonc).unwrap()
    }

    fn list(document: &Document) -> Node {
        document.find(&["list".into()]).unwrap()
    }

    fn without_b(text: &str) -> String {
        let mut document = parse(text);
        document.remove(&list(&document), |item| item.value == "b");
        document.text().to_str_lossy().into()
    }

    #[test]
    fn an_item_is_laid_out_like_the_last_and_leaves_without_a_trace() {
        for (before, after) in [
            (r#"["a"]"#, r#"["a", "b"]"#),
            (r#"[ 1.50,"]\"//" ]"#, r#"[ 1.50,"]\"//", "b" ]"#),
            ("[\n\t\"a\"\n]", "[\n\t\"a\",\n\t\"b\"\n]"),
            ("[\r\n  1\r\n]", "[\r\n  1,\r\n  \"b\"\r\n]"),
            ("[\n  1 // mine\n]", "[\n  1, // mine\n  \"b\"\n]"),
            ("[1, 2 // mine\n]", "[1, 2, // mine\n  \"b\"\n]"),
            ("[\n  1, /* , */\n]", "[\n  1, /* , */\n  \"b\",\n]"),
            ("[\n  // none\n]", "[\n  // none\n  \"b\"\n]"),
        ] {
            let [before, after] =
                [before, after].map(|list| format!("\u{feff}{{\"list\":{list}}}"));
            let mut document = parse(&before);
            document.append(&list(&document), None, &"b".into());
            assert_eq!(document.text().as_bstr(), after);
            assert_eq!(without_b(&after), before);
        }
    }

    #[test]
    fn an_inserted_item_parts_no_comment_from_its_line() {
        let before = "{\"list\": [\n  1, // one\n  // two\n  2\n]}";
        let mut document = parse(before);
        document.insert(&list(&document), 1, None, &"b".into());
        let after = "{\"list\": [\n  1, // one\n  \"b\",\n  // two\n  2\n]}";
        assert_eq!(document.text().as_bstr(), after);
        assert_eq!(without_b(after), before);
    }

    #[test]
    fn an_item_can_be_removed_from_anywhere() {
        for (before, after) in [
            ("[\n  \"b\",\n  1\n]", "[\n  1\n]"),
            ("[1, \"b\", 2]", "[1, 2]"),
            ("[1, // one\n  \"b\"]", "[1 // one\n  ]"),
            ("[1\n, \"b\"\n, 2]", "[1\n,\n 2]"),
            ("[1]", "[1]"),
        ] {
            assert_eq!(
                without_b(&format!("{{\"list\":{before}}}")),
                format!("{{\"list\":{after}}}")
            );
        }
    }

    #[test]
    fn only_an_object_in_the_dialect_is_read() {
        let reads = |text: &str, dialect| Document::parse(text.as_bytes(), dialect).is_ok();
        for text in ["{} // note", r#"{"a":[1,],}"#] {
            assert!(reads(text, Dialect::Jsonc) && !reads(text, Dialect::Json), "{text}");
        }
        for text in ["[]", "{,}", r#"{"a":[1,,]}"#, "{} /* open", r#"{"a":"\"#, "{}{}"] {
            assert!(!reads(text, Dialect::Jsonc), "{text}");
        }
    }
}
