//! The permission rules of settings files, and of a skill's `allowed-tools`.
//!
//! ```text
//! rule = "*" | "Bash" | "Bash(" command pattern ")" | ("Edit" | "Read") "(" path pattern ")"
//! ```
//!
//! `Bash(npm run:*)` is the older spelling of `Bash(npm run *)`. In a path pattern, `//` starts at
//! the root of the file system, `~/` at home, and anything else in the project. Rules for other
//! tools are passed over.
//!
//! So `allowed-tools: Bash(make:*), Edit(/specs/**), Grep` allows the commands `make *`, and edits
//! of `./specs/**`.

use std::path::PathBuf;

use base::record::Value;
use base::{Error, Result};
use bstr::ByteSlice;
use frame::input;
use markdown::Lines;

use super::facts::LONGEST_COMMAND;
use super::patterns::Patterns;
use crate::limit;

#[derive(Default)]
pub struct Permissions {
    pub allow: Patterns,
    pub ask: Patterns,
    pub deny: Patterns,
    pub readable: Patterns,
    pub editable: Patterns,
    /// The permission mode is `acceptEdits`.
    pub accepts_edits: bool,
    rule_count: usize,
}

#[derive(Clone, Copy)]
enum Decision {
    Allow,
    Ask,
    Deny,
}

impl Permissions {
    pub fn read(files: &[PathBuf]) -> Result<Self> {
        let mut all = Self::default();
        for file in files {
            let settings = input::try_read_json(file)?.ok_or_else(|| input::missing(file))?;
            let permissions = settings.get("permissions").unwrap_or(&Value::Null);
            all.add_settings(permissions).map_err(|error| error.at(file.display()))?;
        }
        Ok(all)
    }

    fn add_settings(&mut self, permissions: &Value) -> Result<()> {
        let decisions =
            [("allow", Decision::Allow), ("ask", Decision::Ask), ("deny", Decision::Deny)];
        for (key, decision) in decisions {
            for rule in strings(permissions, key)? {
                self.add(rule.as_bytes(), decision)?;
            }
        }
        self.accepts_edits |= permissions["defaultMode"] == "acceptEdits";
        for directory in strings(permissions, "additionalDirectories")? {
            let directory = directory.trim_end_matches('/');
            let root = if directory.starts_with('/') { "/" } else { "" };
            self.add(format!("Read({root}{directory}/**)").as_bytes(), Decision::Allow)?;
        }
        Ok(())
    }

    /// The rules under `allowed-tools` in a document's front matter: on that line or in a list
    /// below it, with commas or spaces between them.
    pub fn granted_by(document: &[u8]) -> Result<Self> {
        let front_matter = Lines::new(document).front_matter();
        let mut lines = front_matter.into_iter().flatten().map(|line| line.text);
        let first = lines.find_map(|line| line.strip_prefix(b"allowed-tools:"));
        let below = lines.take_while(|line| line.first().is_none_or(|b| b" \t-#".contains(b)));
        let mut value = first.unwrap_or_default().to_vec();
        for line in below.filter(|line| !line.trim_ascii().starts_with(b"#")) {
            value.push(b' ');
            value.extend_from_slice(line);
        }
        let mut depth = 0_usize;
        let rules = value.split(|byte| {
            match byte {
                b'(' => depth += 1,
                b')' => depth = depth.saturating_sub(1),
                _ => {}
            }
            depth == 0 && b" \t,[]\"'".contains(byte)
        });
        let mut granted = Self::default();
        for rule in rules.filter(|rule| !rule.is_empty()) {
            granted.add(rule, Decision::Allow)?;
        }
        Ok(granted)
    }

    fn add(&mut self, rule: &[u8], decision: Decision) -> Result<()> {
        self.rule_count += 1;
        limit::PERMISSION_RULES.check(self.rule_count)?;
        let rule = rule.trim_ascii();
        let parts = rule.strip_suffix(b")").and_then(|rule| rule.split_once_str("("));
        let (tool, pattern) = parts.map_or((rule, None), |(tool, p)| (tool, Some(p.trim_ascii())));
        match (decision, tool, pattern) {
            (Decision::Allow, b"Bash", _) => self.allow.add(command_pattern(pattern)),
            (Decision::Ask, b"Bash" | b"*", _) => self.ask.add(command_pattern(pattern)),
            (Decision::Deny, b"Bash" | b"*", _) => self.deny.add(command_pattern(pattern)),
            (Decision::Allow, b"Read", Some(path)) => self.readable.add(path_pattern(path)),
            (Decision::Allow, b"Edit", Some(path)) => self.editable.add(path_pattern(path)),
            _ => {}
        }
        Ok(())
    }
}

fn strings<'v>(permissions: &'v Value, key: &str) -> Result<Vec<&'v str>> {
    let list = match &permissions[key] {
        Value::Null if permissions.is_object() || permissions.is_null() => Some(vec![]),
        Value::Array(items) => items.iter().map(Value::as_str).collect(),
        _ => None,
    };
    list.ok_or_else(|| Error::bad(format!("permissions.{key} must be a list of rules")))
}

fn command_pattern(written: Option<&[u8]>) -> Vec<u8> {
    let pattern = written.unwrap_or(b"*");
    pattern.strip_suffix(b":*").map_or(pattern.to_vec(), |command| [command, b" *"].concat())
}

/// A pattern for paths as `paths::Place` spells them: `/a`, `~/a`, `../a` or `./a`.
fn path_pattern(written: &[u8]) -> Vec<u8> {
    let pattern = written.replace("**/", "*");
    match &pattern[..] {
        [b'/', b'/', ..] => pattern[1..].to_vec(),
        [b'/', ..] => [b".", &pattern[..]].concat(),
        [b'~' | b'.', b'/', ..] | [b'.', b'.', b'/', ..] => pattern,
        _ => [b"./", &pattern[..]].concat(),
    }
}

/// The settings' rules together with a skill's own.
#[derive(Clone, Copy)]
pub struct Rules<'p> {
    pub settings: &'p Permissions,
    pub skill: &'p Permissions,
}

impl<'p> Rules<'p> {
    fn both(self) -> impl Iterator<Item = &'p Permissions> {
        [self.settings, self.skill].into_iter()
    }

    /// A pattern that matches `text`, in the `list` of either.
    pub fn find(self, list: fn(&Permissions) -> &Patterns, text: &[u8]) -> Option<&'p [u8]> {
        self.both().find_map(|permissions| list(permissions).find(text))
    }

    pub fn allows(self, command: &[u8]) -> bool {
        self.find(|permissions| &permissions.allow, command).is_some()
    }

    /// Whether a rule spells out `line`, which may hold several commands.
    pub fn allows_exactly(self, line: &[u8]) -> bool {
        line.len() <= LONGEST_COMMAND && self.both().any(|rules| rules.allow.contains(line))
    }

    /// Whether there is a rule `Bash` or `Bash(*)`.
    pub fn allows_everything(self) -> bool {
        self.allows_exactly(b"*")
    }

    pub fn accepts_edits(self) -> bool {
        self.both().any(|permissions| permissions.accepts_edits)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Whether `allowed-tools:` and then `value` puts `pattern` in `list`.
    #[track_caller]
    fn check(value: &str, list: fn(&Permissions) -> &Patterns, pattern: &str, expected: bool) {
        let skill = format!("---\nallowed-tools:{value}\n---\n");
        let granted = Permissions::granted_by(skill.as_bytes()).unwrap();
        assert_eq!(list(&granted).contains(pattern.as_bytes()), expected, "{value}");
    }

    #[test]
    fn rules_become_patterns() {
        check(" Grep, Bash(make:*)", |all| &all.allow, "make *", true);
        check(" [\"Bash(a, b)\", Grep]", |all| &all.allow, "a, b", true);
        check("\n  - Grep\n  - Bash", |all| &all.allow, "*", true);
        check(" Grep\nother: Bash(a)", |all| &all.allow, "a", false);
        check("\n  # Bash(a)", |all| &all.allow, "a", false);
        check(" Edit(/specs/**)", |all| &all.editable, "./specs/**", true);
        check(" Read(//opt/**/a)", |all| &all.readable, "/opt/*a", true);
    }
}
