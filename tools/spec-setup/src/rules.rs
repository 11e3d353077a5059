//! The allow rules. They are listed once, in Claude Code's syntax, and translated for the others.
//!
//! | Claude Code | Allows |
//! |---|---|
//! | `Bash(spec-docs *)` | A tool, with any arguments |
//! | `Bash(md-marker-merge A.md)` | Exactly this line |
//! | `Skill(spec-tools-plan)` | Loading a skill |
//! | `Edit(/specs/**)` | Writing the features' documents |

use serde_json::{Value, json};

use crate::assets;
use crate::settings::{Addition, Kind};

#[derive(PartialEq)]
pub enum Rule {
    Tool(String),
    Line(String),
    Skill(String),
    /// Editing the files that fit this pattern, from the project's root.
    Edit(String),
}

pub struct Rules(Vec<Rule>);

impl Rule {
    /// An edit rule is left out, since each project has its own.
    fn parse(rule: &str) -> Option<Self> {
        let (kind, argument) = rule.strip_suffix(')')?.split_once('(')?;
        match (kind, argument.strip_suffix(" *")) {
            ("Bash", Some(tool)) => Some(Self::Tool(tool.into())),
            ("Bash", None) => Some(Self::Line(argument.into())),
            ("Skill", _) => Some(Self::Skill(argument.into())),
            _ => None,
        }
    }
}

impl Rules {
    /// The rules of all `texts`, which are like `permissions.json`, and one for each of `editable`.
    pub fn parse(texts: &[String], editable: &[String]) -> Self {
        let mut rules = vec![];
        for permissions in texts.iter().map(|text| embedded_json(text)) {
            let listed = permissions["permissions"]["allow"].as_array().into_iter().flatten();
            for rule in listed.filter_map(|rule| Rule::parse(rule.as_str()?)) {
                if !rules.contains(&rule) {
                    rules.push(rule);
                }
            }
        }
        rules.extend(editable.iter().cloned().map(Rule::Edit));
        Self(rules)
    }

    /// Claude Code's settings, with the hook.
    pub fn claude(&self) -> Value {
        let allow = self.0.iter().map(|rule| match rule {
            Rule::Tool(tool) => format!("Bash({tool} *)"),
            Rule::Line(line) => format!("Bash({line})"),
            Rule::Skill(skill) => format!("Skill({skill})"),
            Rule::Edit(pattern) => format!("Edit(/{pattern})"),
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

    pub fn iter(&self) -> impl Iterator<Item = &Rule> {
        self.0.iter()
    }

    /// A policy file for Gemini CLI. It holds for every project, so it allows no edit.
    /// The lowest priority beats Gemini's defaults, and leaves the last word to the user's rules.
    pub fn gemini(&self) -> String {
        let allow = |tool: &str, condition: String| {
            format!(
                "[[rule]]\ntoolName = \"{tool}\"\n{condition}\ndecision = \"allow\"\npriority = 0\n"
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

/// Whether some text could match both patterns, going by what they have before their first
/// wildcard and after their last: `specs/**` and `*.env` do, and `specs/**` and `src/*` do not.
pub fn may_overlap(a: &str, b: &str) -> bool {
    const WILDCARDS: [char; 2] = ['*', '?'];
    let [head_a, head_b] = [a, b].map(|text| text.split(WILDCARDS).next().unwrap_or_default());
    let [tail_a, tail_b] = [a, b].map(|text| text.rsplit(WILDCARDS).next().unwrap_or_default());
    (head_a.starts_with(head_b) || head_b.starts_with(head_a))
        && (tail_a.ends_with(tail_b) || tail_b.ends_with(tail_a))
}

fn embedded_json(text: &str) -> Value {
    serde_json::from_str(text).expect("the plugin's files are JSON")
}

#[test]
fn every_rule_of_the_plugin_is_understood() {
    let settings = Rules::parse(&[assets::PERMISSIONS.into()], &["specs/**".into()]).claude();
    assert_eq!(settings["permissions"], embedded_json(assets::PERMISSIONS)["permissions"]);
}
