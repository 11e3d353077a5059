//! A reader for the plain part of YAML: maps and lists by indentation, text, and `[a, b]`.
//!
//! A node is only the lines that its indentation gives it, and is read when it is asked for. So
//! what the reader does not know, such as an anchor or `{a: b}`, is an error that names its line
//! where that value is needed, and does no harm elsewhere.
//!
//! ```yaml
//! templates:             # top.get("templates")?.items()? has one item,
//!   - name: "plan"       # whose get("name")?.text()? is plan
//!     about: |
//!       name: other      # part of `about`, and no field
//!     needs: [a, b]      # get("needs")?.texts()?
//! ```

use std::borrow::Cow;

use base::{Error, Result, encoding};
use bstr::ByteSlice;

pub(crate) struct Document<'a>(Cow<'a, str>);

/// A line that is not blank or a comment. The dash of a list item is a line of its own.
#[derive(Clone, Copy)]
pub(crate) struct Line<'a> {
    number: usize,
    indent: usize,
    text: &'a str,
}

const DASH: &str = "-";

impl<'a> Document<'a> {
    pub fn new(bytes: &'a [u8]) -> Self {
        Self(encoding::without_bom(bytes).to_str_lossy())
    }

    pub fn lines(&self) -> Vec<Line<'_>> {
        let mut lines = vec![];
        for (number, whole) in (1..).zip(self.0.lines().map(str::trim_end)) {
            let mut text = whole.trim_start();
            let indent = |text: &str| whole.len() - text.len();
            if let Some(rest) = text.strip_prefix("- ") {
                lines.push(Line { number, indent: indent(text), text: DASH });
                text = rest.trim_start();
            }
            if !text.is_empty() && !text.starts_with('#') && !["---", "..."].contains(&whole) {
                lines.push(Line { number, indent: indent(text), text });
            }
        }
        lines
    }
}

/// A value. One that is absent is empty, as a map, a list and a text.
#[derive(Clone, Copy, Default)]
pub(crate) struct Node<'a> {
    number: usize,
    /// What stands after the colon of its key.
    first: &'a str,
    below: &'a [Line<'a>],
}

impl<'a> Node<'a> {
    pub fn top(lines: &'a [Line<'a>]) -> Self {
        Self { number: 1, first: "", below: lines }
    }

    pub fn error(self, problem: &str) -> Error {
        Error::bad(problem).at(format!("line {}", self.number))
    }

    fn unread(self, expected: &str) -> Error {
        self.error(&format!("expected {expected} in plain YAML"))
    }

    /// Each line at this node's indentation, with the lines that belong to it.
    fn children(self, expected: &str) -> Result<Vec<Self>> {
        if !self.first.is_empty() && !["[]", "{}", "null", "~"].contains(&uncommented(self.first)) {
            return Err(self.unread(expected));
        }
        let (mut children, mut rest) = (vec![], self.below);
        while let [line, after @ ..] = rest {
            // A key's list may stand at the key's own indentation.
            let is_its_item = |next: &Line| next.text == DASH && line.text != DASH;
            let belongs = |next: &&Line| {
                next.indent > line.indent || next.indent == line.indent && is_its_item(next)
            };
            let below;
            (below, rest) = after.split_at(after.iter().take_while(belongs).count());
            let child = Self { number: line.number, first: line.text, below };
            if line.indent != self.below[0].indent {
                return Err(child.error("the indentation fits no line above"));
            }
            children.push(child);
        }
        Ok(children)
    }

    /// The value of `key` in this map.
    pub fn get(self, key: &str) -> Result<Self> {
        let mut found = None;
        for child in self.children("keys and values")? {
            let field = child
                .first
                .split_once(": ")
                .or(child.first.split_once(":\t"))
                .or(child.first.strip_suffix(':').zip(Some("")));
            let Some((name, value)) = field.filter(|(name, _)| !name.starts_with(['<', '{', '[']))
            else {
                return Err(child.unread("a key and a value"));
            };
            if name.trim().trim_matches(['"', '\'']) == key {
                let first = Some(value.trim()).filter(|value| !value.starts_with('#'));
                if found.replace(Self { first: first.unwrap_or_default(), ..child }).is_some() {
                    return Err(child.error(&format!("'{key}' is given twice")));
                }
            }
        }
        Ok(found.unwrap_or_default())
    }

    pub fn items(self) -> Result<Vec<Self>> {
        let item = |child: Self| match child.first {
            DASH => Ok(Self { first: "", ..child }),
            _ => Err(child.unread("an item of a list")),
        };
        self.children("a list")?.into_iter().map(item).collect()
    }

    fn parts(self) -> impl Iterator<Item = &'a str> {
        let below = self.below.iter().map(|line| line.text);
        std::iter::once(self.first).chain(below).filter(|part| !part.is_empty())
    }

    /// Its lines as one, without their comments.
    fn joined(self) -> String {
        self.parts().map(uncommented).collect::<Vec<_>>().join(" ")
    }

    pub fn text(self) -> Result<Option<String>> {
        self.scalar(&self.joined())
    }

    fn scalar(self, text: &str) -> Result<Option<String>> {
        let between = |quote| text.strip_prefix(quote)?.strip_suffix(quote);
        let plain = match (between('\''), between('"')) {
            (Some(inner), _) => inner.replace("''", "'"),
            (_, Some(inner)) if !inner.contains('\\') => inner.to_owned(),
            _ if ["null", "~"].contains(&text) => String::new(),
            _ if text.starts_with(['"', '\'', '&', '*', '!', '|', '>', '{', '['])
                || text.starts_with("- ")
                || text.contains(": ") =>
            {
                return Err(self.unread("a word or a path"));
            }
            _ => text.to_owned(),
        };
        Ok(Some(plain).filter(|plain| !plain.is_empty()))
    }

    /// A list of texts, with dashes or in brackets.
    pub fn texts(self) -> Result<Vec<String>> {
        let texts: Vec<_> =
            match self.joined().strip_prefix('[').and_then(|rest| rest.strip_suffix(']')) {
                Some(inner) => inner.split(',').map(|item| self.scalar(item.trim())).collect(),
                None => self.items()?.into_iter().map(Self::text).collect(),
            };
        texts.into_iter().filter_map(Result::transpose).collect()
    }

    /// Whether `word` stands anywhere in it, even in what cannot be read.
    pub fn mentions(self, word: &str) -> bool {
        let is_edge = |c: char| !c.is_alphanumeric() && !matches!(c, '-' | '_');
        self.parts().any(|part| uncommented(part).split(is_edge).any(|other| other == word))
    }
}

/// `text` up to its comment, which cannot start inside a quoted value.
fn uncommented(text: &str) -> &str {
    let quote = text.chars().next().filter(|first| ['"', '\''].contains(first));
    let quoted = quote.and_then(|quote| text[1..].find(quote)).unwrap_or(0);
    let comment =
        text.match_indices(" #").map(|(at, _)| at).find(|&at| at > quoted || quote.is_none());
    text[..comment.unwrap_or(text.len())].trim_end()
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The texts under `b` in the first item under `a`, which must not depend on how it was saved.
    fn read(text: &str) -> std::result::Result<String, String> {
        let [clean, other] = [text.to_owned(), format!("\u{feff}{text}").replace('\n', "\r\n")]
            .map(|text| {
                let document = Document::new(text.as_bytes());
                let lines = document.lines();
                let texts = || Node::top(&lines).get("a")?.items()?[0].get("b")?.texts();
                texts().map(|texts| texts.join("|")).map_err(|error| error.to_string())
            });
        assert_eq!(clean, other);
        clean
    }

    #[test]
    fn the_plain_forms_are_read() {
        for text in [
            "a:\n  - b: [x, 'y z']\n",
            "---\na: # list\n- c: |\n    b: no\n    - no\n  \"b\":\n  - x # one\n\n  - \"y z\" # two\n",
            "z: {odd: &a b}\na:\n  -\n    b:\n      [\n        x,\n        y z,\n      ]\n",
        ] {
            assert_eq!(read(text), Ok("x|y z".into()), "{text}");
        }
        assert_eq!(read("a:\n- b:\n  - 'it''s'\n  - \"é #1\"\n"), Ok("it's|é #1".into()));
        assert_eq!(read("a:\n- c: d\n"), Ok(String::new()));
    }

    #[test]
    fn other_forms_name_their_line() {
        for text in [
            "\n\na: [{b: x}]\n",
            "\na:\n- {b: [x]}\n",
            "\na:\n- b: *other\n",
            "a:\n- b: [x]\n  b: [y]\n",
            "a:\n- b: [x]\n  <<: *other\n",
            "a:\n    - b: [x]\n  - b: [y]\n",
            "a:\n- b:\n  - c: d\n",
        ] {
            assert!(read(text).is_err_and(|error| error.starts_with("line 3: ")), "{text}");
        }
    }
}
