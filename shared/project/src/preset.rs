//! What a preset's manifest, `preset.yml`, says about one template.
//!
//! An entry that cannot be read, and mentions the template, is unclear. So a template which Spec Kit
//! would compose is never taken as it stands.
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

use base::Result;

use crate::yaml::{Document, Node};

#[derive(Debug, PartialEq)]
pub(super) enum PresetEffect {
    Silent,
    /// Replaces the template with this file, one of the two usual ones.
    Replaces(String),
    Unclear,
}

/// What `manifest` says about the template `name`.
pub(super) fn effect(manifest: &[u8], name: &str) -> PresetEffect {
    let document = Document::new(manifest);
    let lines = document.lines();
    let top = Node::top(&lines);
    let unread = if top.mentions(name) { PresetEffect::Unclear } else { PresetEffect::Silent };
    read(top, name).unwrap_or(unread)
}

fn read(top: Node, template: &str) -> Result<PresetEffect> {
    let mut effect = PresetEffect::Silent;
    let entries = top.get("provides")?.get("templates")?.items()?;
    for entry in entries.into_iter().filter(|entry| entry.mentions(template)) {
        let field = |key| entry.get(key)?.text();
        let is_other = field("name")?.is_some_and(|name| name != template);
        if is_other || matches!(field("type")?.as_deref(), Some("command" | "script")) {
            continue;
        }
        let replaces = field("strategy")?.is_none_or(|word| word.eq_ignore_ascii_case("replace"));
        match field("file")?.filter(|file| replaces && is_usual_file(file, template)) {
            Some(file) if effect == PresetEffect::Silent => effect = PresetEffect::Replaces(file),
            Some(_) => {}
            None => return Ok(PresetEffect::Unclear),
        }
    }
    Ok(effect)
}

fn is_usual_file(file: &str, template: &str) -> bool {
    let name = file.trim_start_matches("./").trim_start_matches("templates/");
    name.strip_suffix(".md") == Some(template)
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
            let list = text.replace("PLAIN", PLAIN).replace('\n', "\n ");
            let manifest = format!("---\nprovides:\n templates:\n {list}");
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
