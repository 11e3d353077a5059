//! OpenCode's settings, where the last rule that matches wins.
//!
//! Ours must follow a rule for everything, or they do nothing, and must precede each narrower
//! restriction, or they lift it:
//!
//! ```text
//! "bash": {"*": "ask", <ours>, "spec-tasks --undo *": "deny"}
//! ```
//!
//! No place precedes a restriction in a file that OpenCode reads earlier, such as the one in the
//! user's home. A rule of ours that could lift such a one is left out.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use base::{Record, Result};
use frame::input;
use serde_json::{Value, json};

use crate::bundle::{Place, SettingsFile};
use crate::document::{Dialect, Document, Node};
use crate::rules::{self, Rules, may_overlap};
use crate::settings::Settings;

/// The names of the settings, the one that we prefer first.
const NAMES: [&str; 2] = ["opencode.json", "opencode.jsonc"];
/// OpenCode 1 has an object of actions here, each with an object of patterns.
const OBJECT: &str = "permission";
/// OpenCode 2 has a list of rules here.
const LIST: &str = "permissions";
const ALLOW: &str = "allow";

#[derive(PartialEq)]
struct Rule {
    action: String,
    pattern: String,
    allows: bool,
}

impl Rule {
    fn new(action: &str, pattern: &str, effect: &Value) -> Self {
        Self { action: action.into(), pattern: pattern.into(), allows: effect == ALLOW }
    }

    fn of_item(item: &Value) -> Self {
        let text = |key| item[key].as_str().unwrap_or("*");
        Self::new(text("action"), text("resource"), &item["effect"])
    }

    fn ours(rule: &rules::Rule, is_list: bool) -> Self {
        let shell = if is_list { "shell" } else { "bash" };
        let (action, pattern) = match rule {
            rules::Rule::Tool(tool) => (shell, format!("{tool} *")),
            rules::Rule::Line(line) => (shell, line.clone()),
            rules::Rule::Skill(skill) => ("skill", skill.clone()),
            rules::Rule::Edit(pattern) => ("edit", pattern.clone()),
        };
        Self { action: action.into(), pattern, allows: true }
    }

    fn covers_everything(&self) -> bool {
        self.pattern.chars().all(|c| c == '*')
    }

    fn is_narrow_restriction(&self) -> bool {
        !self.allows && !self.covers_everything()
    }

    fn shares_action_with(&self, other: &Self) -> bool {
        may_overlap(&self.action, &other.action)
    }

    fn could_lift(&self, other: &Self) -> bool {
        other.is_narrow_restriction()
            && self.shares_action_with(other)
            && may_overlap(&self.pattern, &other.pattern)
    }

    /// The index after the last of `rules` that covers everything of this rule's action.
    fn earliest_place(&self, rules: &[Self]) -> usize {
        let covers = |rule: &Self| self.shares_action_with(rule) && rule.covers_everything();
        rules.iter().rposition(covers).map_or(0, |last| last + 1)
    }
}

/// One of the user's files.
struct Config {
    file: PathBuf,
    settings: Value,
    /// In the order in which OpenCode tries them.
    rules: Vec<Rule>,
}

impl Config {
    fn read(file: PathBuf) -> Result<Self> {
        let settings = match input::try_read(&file)? {
            Some(text) if !base::encoding::is_blank(&text) => {
                Document::parse(&text, Dialect::Jsonc).map_err(|e| e.at(file.display()))?.value()
            }
            _ => Value::Null,
        };
        let items = settings[LIST].as_array().into_iter().flatten();
        let mut rules: Vec<_> = items.map(Rule::of_item).collect();
        for (action, patterns) in settings[OBJECT].as_object().into_iter().flatten() {
            match patterns.as_object() {
                Some(patterns) => rules.extend(
                    patterns.iter().map(|(pattern, effect)| Rule::new(action, pattern, effect)),
                ),
                None => rules.push(Rule::new(action, "*", patterns)),
            }
        }
        Ok(Self { file, settings, rules })
    }

    fn is_list(&self) -> bool {
        self.settings[LIST].is_array()
    }

    /// A restriction in this file that `ours` could lift even from the best place in it.
    fn out_of_reach(&self, ours: &Rule) -> Option<&Rule> {
        let earliest = ours.earliest_place(&self.rules);
        let is_in_other_object = |rule: &Rule| !self.is_list() && rule.action != ours.action;
        let (_, rule) = self.rules.iter().enumerate().find(|(index, rule)| {
            ours.could_lift(rule) && (*index < earliest || is_in_other_object(rule))
        })?;
        Some(rule)
    }

    /// A restriction in this file that `ours` could lift from `later`, a file that is read after it.
    fn lifted_from(&self, later: &Self, ours: &Rule) -> Option<&Rule> {
        // OpenCode merges its files key by key. So a key keeps the place that it first had, and
        // an object of ours would replace a whole `"bash": "ask"`.
        let [here, there] = [self, later].map(|config| &config.settings[OBJECT][&ours.action]);
        if here.is_string() && there.get("*").is_none() && !there.is_string() {
            return self.rules.iter().find(|rule| rule.action == ours.action && !rule.allows);
        }
        self.rules.iter().find(|rule| ours.could_lift(rule)).filter(|_| !self.rules.contains(ours))
    }
}

/// The file at `place` that our rules go into, from its base.
fn path(place: &Place) -> Result<String> {
    let [json, jsonc] = NAMES.map(|name| place.path(name));
    let exists = |path: &str| input::exists(&place.base.join(path));
    Ok(if !exists(&json)? && exists(&jsonc)? { jsonc } else { json })
}

/// The settings at `place`, for taking ours out of them.
pub fn without_rules(place: &Place) -> Result<SettingsFile> {
    let settings = Settings {
        entries: Value::Null,
        dialect: Dialect::Jsonc,
        has_shorthand: true,
        goes_before,
    };
    Ok(SettingsFile { path: path(place)?, settings, warnings: vec![] })
}

/// The settings at `place` with our `rules`. OpenCode reads those of `earlier_dirs` first.
pub fn settings(place: &Place, rules: &Rules, earlier_dirs: &[&Path]) -> Result<SettingsFile> {
    let mut file = without_rules(place)?;
    let own = Config::read(place.base.join(&file.path))?;
    let dirs = earlier_dirs.iter().copied().chain(own.file.parent());
    let others = dirs.flat_map(|dir| NAMES.map(|name| dir.join(name))).filter(|f| *f != own.file);
    let others = others.map(Config::read).collect::<Result<Vec<_>>>()?;

    let mut allowed = vec![];
    let mut left_out = BTreeMap::<_, Vec<_>>::new();
    for ours in rules.iter().map(|rule| Rule::ours(rule, own.is_list())) {
        let elsewhere =
            others.iter().find_map(|other| Some((other, other.lifted_from(&own, &ours)?)));
        match own.out_of_reach(&ours).map(|rule| (&own, rule)).or(elsewhere) {
            Some((config, Rule { action, pattern, .. })) => {
                let theirs = format!("{action} '{pattern}' in {}", config.file.display());
                left_out.entry(theirs).or_default().push(format!("'{}'", ours.pattern));
            }
            None => allowed.push(ours),
        }
    }
    file.warnings.extend(left_out.into_iter().map(|(theirs, ours)| {
        format!("no rule allows {}, which could override your rule for {theirs}", ours.join(", "))
    }));
    file.settings.entries = if own.is_list() { as_list(&allowed) } else { as_object(&allowed) };
    Ok(file)
}

fn as_object(rules: &[Rule]) -> Value {
    let mut actions = Value::Object(Record::new());
    rules.iter().for_each(|rule| actions[&rule.action][&rule.pattern] = ALLOW.into());
    json!({OBJECT: actions})
}

fn as_list(rules: &[Rule]) -> Value {
    let item =
        |rule: &Rule| json!({"action": rule.action, "resource": rule.pattern, "effect": ALLOW});
    json!({LIST: rules.iter().map(item).collect::<Vec<_>>()})
}

/// The first of `siblings` that `entry` must precede. A member of an object is just its effect.
fn goes_before(entry: &Value, siblings: &[Node]) -> Option<usize> {
    let rule = |node: &Node| match &node.key {
        Some(pattern) => Rule::new("*", pattern, &node.value),
        None => Rule::of_item(&node.value),
    };
    let (ours, rules) = (Rule::of_item(entry), siblings.iter().map(rule).collect::<Vec<_>>());
    (ours.earliest_place(&rules)..rules.len()).find(|&index| {
        ours.shares_action_with(&rules[index]) && rules[index].is_narrow_restriction()
    })
}
