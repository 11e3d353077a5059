//! The allow rules. They are listed once, in Claude Code's syntax, and translated for the others.
//!
//! | Claude Code | Allows |
//! |---|---|
//! | `Bash(spec-docs *)` | A tool, with any arguments |
//! | `Bash(md-marker-merge A.md)` | Exactly this line |
//! | `Skill(spec-tools-plan)` | Loading a skill |
//! | `Edit(/specs/**)` | Writing the features' documents |

use base::Record;
use serde_json::{Value, json};

use crate::assets;
use crate::settings::{Addition, Kind};

enum Rule {
    Tool(String),
    Line(String),
    Skill(String),
    /// Editing below this directory of the project.
    Edit(String),
}

pub struct Rules(Vec<Rule>);

/// What OpenCode is to allow.
struct OpenCodeRule {
    action: &'static str,
    pattern: String,
}

impl Rule {
    fn parse(rule: &str, specs_dir: Option<&str>) -> Option<Self> {
        let (kind, argument) = rule.strip_suffix(')')?.split_once('(')?;
        match (kind, argument.strip_suffix(" *")) {
            ("Bash", Some(tool)) => Some(Self::Tool(tool.into())),
            ("Bash", None) => Some(Self::Line(argument.into())),
            ("Skill", _) => Some(Self::Skill(argument.into())),
            ("Edit", _) => specs_dir.map(|dir| Self::Edit(dir.into())),
            _ => None,
        }
    }
}

impl Rules {
    /// Reads a text like `permissions.json`. Without a `specs_dir`, no edit is allowed.
    pub fn parse(permissions: &str, specs_dir: Option<&str>) -> Self {
        let permissions = embedded_json(permissions);
        let rules = permissions["permissions"]["allow"].as_array().into_iter().flatten();
        Self(rules.filter_map(|rule| Rule::parse(rule.as_str()?, specs_dir)).collect())
    }

    /// Claude Code's settings, with the hook.
    pub fn claude(&self) -> Value {
        let allow = self.0.iter().map(|rule| match rule {
            Rule::Tool(tool) => format!("Bash({tool} *)"),
            Rule::Line(line) => format!("Bash({line})"),
            Rule::Skill(skill) => format!("Skill({skill})"),
            Rule::Edit(dir) => format!("Edit(/{dir}/**)"),
        });
        json!({
            "permissions": {"allow": allow.collect::<Vec<_>>()},
            "hooks": embedded_json(assets::HOOKS)["hooks"],
        })
    }

    /// A rule of Cursor's matches the first word, so it cannot allow just one line.
    pub fn cursor(&self) -> Value {
        let allow: Vec<_> = self.tools().map(|tool| format!("Shell({tool})")).collect();
        json!({"permissions": {"allow": allow, "deny": []}})
    }

    pub fn opencode(&self) -> Value {
        let mut permission = Value::Object(Record::new());
        for OpenCodeRule { action, pattern } in self.opencode_rules() {
            permission[action][pattern] = "allow".into();
        }
        json!({"permission": permission})
    }

    /// OpenCode 2 takes a list, and calls the shell by another name.
    pub fn opencode_list(&self) -> Value {
        let rules = self.opencode_rules().map(|OpenCodeRule { action, pattern }| {
            let action = if action == "bash" { "shell" } else { action };
            json!({"action": action, "resource": pattern, "effect": "allow"})
        });
        json!({"permissions": rules.collect::<Vec<_>>()})
    }

    fn opencode_rules(&self) -> impl Iterator<Item = OpenCodeRule> {
        self.0.iter().map(|rule| match rule {
            Rule::Tool(tool) => OpenCodeRule { action: "bash", pattern: format!("{tool} *") },
            Rule::Line(line) => OpenCodeRule { action: "bash", pattern: line.clone() },
            Rule::Skill(skill) => OpenCodeRule { action: "skill", pattern: skill.clone() },
            Rule::Edit(dir) => OpenCodeRule { action: "edit", pattern: format!("{dir}/**") },
        })
    }

    /// A policy file for Gemini CLI. It holds for every project, so it allows no edit.
    pub fn gemini(&self) -> String {
        let allow = |tool: &str, condition: String| {
            format!(
                "[[rule]]\ntoolName = \"{tool}\"\n{condition}\ndecision = \"allow\"\npriority = 100\n"
            )
        };
        let shell = |condition| allow("run_shell_command", condition);
        let tools: String = self.tools().map(|tool| format!("  \"{tool}\",\n")).collect();
        let mut policy = vec![shell(format!("commandPrefix = [\n{tools}]"))];
        policy.extend(self.0.iter().filter_map(|rule| match rule {
            // Gemini matches the call as JSON, where a quote ends the command.
            Rule::Line(line) => {
                Some(shell(format!("commandRegex = '{}\"'", line.replace('.', r"\."))))
            }
            Rule::Skill(skill) => {
                Some(allow("activate_skill", format!(r#"argsPattern = '"name":"{skill}"'"#)))
            }
            Rule::Tool(_) | Rule::Edit(_) => None,
        }));
        policy.join("\n")
    }

    fn tools(&self) -> impl Iterator<Item = &str> {
        self.0.iter().filter_map(|rule| match rule {
            Rule::Tool(tool) => Some(tool.as_str()),
            _ => None,
        })
    }
}

/// Whether `addition` is of a kind that we make: an allow rule, or a hook for one of our events.
/// Taking back anything else, such as a deny rule, could let an agent do more than its user meant.
pub fn may_add(addition: &Addition) -> bool {
    let at: Vec<_> = addition.at.iter().map(String::as_str).collect();
    match (&at[..], &addition.kind) {
        // Taking one of these back changes no meaning.
        (_, Kind::Container { .. }) => true,
        (["permissions", "allow"], Kind::Item(_)) => true,
        (["permissions"], Kind::Item(rule)) => rule["effect"] == "allow",
        (["permission", _, _], Kind::Member(decision)) => decision == "allow",
        (["hooks", event], Kind::Item(_)) => {
            embedded_json(assets::HOOKS)["hooks"][event].is_array()
        }
        _ => false,
    }
}

fn embedded_json(text: &str) -> Value {
    serde_json::from_str(text).expect("the plugin's files are JSON")
}

#[test]
fn every_rule_of_the_plugin_is_understood() {
    let settings = Rules::parse(assets::PERMISSIONS, Some("specs")).claude();
    assert_eq!(settings["permissions"], embedded_json(assets::PERMISSIONS)["permissions"]);
}
