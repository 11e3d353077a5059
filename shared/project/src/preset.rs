//! What a preset's manifest, `preset.yml`, says about one template.
//!
//! This is no YAML parser. It knows the plain form of an entry, and calls any other mention of the
//! template unclear, so that a template which Spec Kit would compose is never taken as it stands.
//!
//! ```text
//! manifest = { entry | field | other }
//! entry    = "- " field { field }     the later fields stand under the first
//! field    = key ":" value { line }   lines indented further belong to the value
//! ```
//!
//! ```yaml
//! provides:
//!   templates:
//!     - type: template
//!       name: plan-template
//!       file: templates/plan-template.md
//!       description: |
//!         strategy: replace           # part of the description, and no field
//!       strategy: append
//! ```
//!
//! Asked about `plan-template`, this manifest is `Unclear`. Without its last line it `Replaces`
//! the template. Asked about `spec-template`, it is `Silent`.

use base::encoding;
use bstr::ByteSlice;

#[derive(Debug, PartialEq)]
pub(super) enum PresetEffect {
    Silent,
    /// Replaces the template with this file, one of the two usual ones.
    Replaces(String),
    Unclear,
}

/// What `manifest` says about the template `name`.
pub(super) fn effect(manifest: &[u8], name: &str) -> PresetEffect {
    let text = encoding::without_bom(manifest).to_str_lossy();
    let mut lines = text.lines().filter_map(Line::new).peekable();
    let mut first_effect = PresetEffect::Silent;
    while let Some(line) = lines.next() {
        let indented = std::iter::from_fn(|| lines.next_if(|next| next.indent > line.indent));
        let effect = match line.kind() {
            Kind::Item(first) => Entry::read(first, indented, name).effect(name),
            Kind::Prose => {
                indented.for_each(drop);
                PresetEffect::Silent
            }
            Kind::Other if line.mentions(name) => PresetEffect::Unclear,
            Kind::Other => PresetEffect::Silent,
        };
        match effect {
            PresetEffect::Unclear => return PresetEffect::Unclear,
            PresetEffect::Replaces(_) if first_effect == PresetEffect::Silent => {
                first_effect = effect
            }
            _ => {}
        }
    }
    first_effect
}

/// A line without its indentation and its comment.
#[derive(Clone, Copy)]
struct Line<'a> {
    indent: usize,
    text: &'a str,
}

enum Kind<'a> {
    /// A list item, with what follows its dash.
    Item(Line<'a>),
    /// The preset's own description or id, which may name a template and mean nothing by it.
    Prose,
    Other,
}

impl<'a> Line<'a> {
    /// `None` for a blank line or a comment.
    fn new(line: &'a str) -> Option<Self> {
        let text = line.split(" #").next().unwrap_or(line).trim();
        let indent = line.len() - line.trim_start().len();
        (!text.is_empty() && !text.starts_with('#')).then_some(Self { indent, text })
    }

    fn kind(self) -> Kind<'a> {
        let after_dash = self.text.strip_prefix('-');
        if let Some(rest) = after_dash.filter(|rest| rest.is_empty() || rest.starts_with(' ')) {
            let text = rest.trim_start();
            return Kind::Item(Self { indent: self.indent + self.text.len() - text.len(), text });
        }
        match self.field() {
            Some(("description" | "id", _)) => Kind::Prose,
            _ => Kind::Other,
        }
    }

    /// The key and the value, if this line has a colon.
    fn field(self) -> Option<(&'a str, &'a str)> {
        self.text.split_once(':').map(|(key, value)| (unquote(key), unquote(value)))
    }

    fn mentions(self, name: &str) -> bool {
        self.text.split(|c: char| !c.is_alphanumeric() && c != '-').any(|word| word == name)
    }
}

/// A list item, as far as it bears on one template.
#[derive(Default)]
struct Entry<'a> {
    mentions_template: bool,
    /// The item is one word, as a tag is.
    is_word: bool,
    /// A field is given twice, or fields are merged in from elsewhere with `<<`.
    is_irregular: bool,
    kind: Option<&'a str>,
    name: Option<&'a str>,
    file: Option<&'a str>,
    strategy: Option<&'a str>,
}

impl<'a> Entry<'a> {
    fn read(first: Line<'a>, rest: impl Iterator<Item = Line<'a>>, template: &str) -> Self {
        let mut entry = Self::default();
        let mut field_indent = None;
        // A dash may stand alone, with the fields on the lines below it.
        let lines = std::iter::once(first).filter(|line| !line.text.is_empty()).chain(rest);
        for (index, line) in lines.enumerate() {
            entry.mentions_template |= line.mentions(template);
            entry.is_word = index == 0 && is_word(unquote(line.text));
            if line.indent <= *field_indent.get_or_insert(line.indent) {
                entry.take_field(line);
            }
        }
        entry
    }

    fn take_field(&mut self, line: Line<'a>) {
        let Some((key, value)) = line.field() else { return };
        self.is_irregular |= match key {
            "type" => self.kind.replace(value).is_some(),
            "name" => self.name.replace(value).is_some(),
            "file" => self.file.replace(value).is_some(),
            "strategy" => self.strategy.replace(value).is_some(),
            _ => key == "<<",
        };
    }

    fn effect(&self, template: &str) -> PresetEffect {
        if !self.mentions_template || self.is_word {
            return PresetEffect::Silent;
        }
        let Some(name) = self.name.filter(|_| !self.is_irregular) else {
            return PresetEffect::Unclear;
        };
        if is_word(name) && name != template || matches!(self.kind, Some("command" | "script")) {
            return PresetEffect::Silent;
        }
        let replaces = self.strategy.is_none_or(|word| word.eq_ignore_ascii_case("replace"));
        match self.file {
            Some(file) if name == template && replaces && is_usual_file(file, template) => {
                PresetEffect::Replaces(file.to_owned())
            }
            _ => PresetEffect::Unclear,
        }
    }
}

fn is_usual_file(file: &str, template: &str) -> bool {
    let name = file.trim_start_matches("./").trim_start_matches("templates/");
    name.strip_suffix(".md") == Some(template)
}

fn is_word(text: &str) -> bool {
    !text.is_empty() && text.chars().all(|c| c.is_alphanumeric() || "._-".contains(c))
}

fn unquote(text: &str) -> &str {
    text.trim().trim_matches(['"', '\''])
}

#[cfg(test)]
mod tests {
    use super::*;

    const PLAIN: &str =
        "- type: template\n  name: \"plan-template\"\n  file: templates/plan-template.md\n";

    /// Reads each text as the list of templates, with `PLAIN` in place of that word.
    #[track_caller]
    fn check(expected: &PresetEffect, texts: &[&str]) {
        for text in texts {
            let manifest = format!("---\nprovides:\n templates:\n{}", text.replace("PLAIN", PLAIN));
            for saved in [format!("\u{feff}{}", manifest.replace('\n', "\r\n")), manifest] {
                assert_eq!(effect(saved.as_bytes(), "plan-template"), *expected, "{saved}");
            }
        }
    }

    #[test]
    fn a_plain_entry_replaces() {
        check(
            &PresetEffect::Replaces("templates/plan-template.md".into()),
            &[
                "PLAIN",
                "PLAIN  strategy: Replace # not append\n- name: spec-template\n  strategy: wrap\n",
                "PLAIN  description: |\n    strategy: append\n    name: other\n",
                "-\n    name: plan-template\n    file: templates/plan-template.md\n",
                "-   name: plan-template\n\n    # strategy: wrap\n    file: templates/plan-template.md\n",
            ],
        );
    }

    #[test]
    fn other_entries_and_prose_are_silent() {
        check(
            &PresetEffect::Silent,
            &[
                "- name: spec-template\n  strategy: wrap\n",
                "- name: spec-template\n  description: Like plan-template\n",
                "- type: command\n  name: plan-template\n",
                "description: >\n  Goes with plan-template\ntags:\n  - plan-template\n",
            ],
        );
    }

    #[test]
    fn anything_else_is_unclear() {
        check(
            &PresetEffect::Unclear,
            &[
                "PLAIN  tags:\n  - a\n  strategy: append\n",
                "PLAIN  description: |\n    strategy: replace\n  strategy: append\n",
                "PLAIN  description: \"See\n    strategy: replace\"\n  strategy: append\n",
                "PLAIN  strategy: replace\n  strategy: append\n",
                "PLAIN  strategy:\n    append\n",
                "PLAIN  <<: *wrapping\n",
                "- description: >\n    name: other\n    type: command\n  name: plan-template\n",
                "- name: plan-template\n  file: mine/plan.md\n",
                "- {type: template, name: plan-template, file: x.md, strategy: wrap}\n",
                "  [{name: plan-template}]\n",
            ],
        );
    }
}
