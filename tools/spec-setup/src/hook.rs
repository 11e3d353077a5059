//! Claude Code's hooks, which stand in groups.
//!
//! ```json
//! "SessionStart": [{"hooks": [{"type": "command", "command": "ours"}]}]
//! ```
//!
//! We add a group of one. The user may then add to the group, give it a matcher, or move our hook
//! into another, so it is known by its command alone.

use serde_json::Value;

use crate::document::{Document, Node};

const HOOKS: &str = "hooks";
const COMMAND: &str = "command";

/// The command of `item`, if it is a group of hooks.
pub fn command(item: &Value) -> Option<&Value> {
    item[HOOKS][0].get(COMMAND)
}

/// A hook, and what it stands in.
pub struct Found {
    groups: Node,
    group: Node,
    hooks: Node,
    command: Node,
}

impl Found {
    /// Looks for `command` in the groups that the keys `at` lead to.
    pub fn at(document: &Document, at: &[String], command: &Value) -> Option<Self> {
        let (group, hooks, command) =
            document.children(&document.find(at)?).into_iter().find_map(|group| {
                let hooks = document.member(&group, HOOKS)?;
                let mut commands = document.children(&hooks).into_iter();
                let found = commands.find_map(|hook| {
                    document.member(&hook, COMMAND).filter(|c| c.value == *command)
                })?;
                Some((group, hooks, found))
            })?;
        Some(Self { groups: document.find(at)?, group, hooks, command })
    }

    pub fn set_command(&self, document: &mut Document, command: &Value) {
        document.replace(&self.command, &command.to_string());
    }

    /// Removes the hook, with its group if that has no other.
    pub fn remove(&self, document: &mut Document) {
        if document.children(&self.hooks).len() == 1 {
            document.remove(&self.groups, |group| group.value == self.group.value);
        } else {
            document.remove(&self.hooks, |hook| hook.value[COMMAND] == self.command.value);
        }
    }
}
