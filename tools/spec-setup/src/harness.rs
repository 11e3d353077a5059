//! Where each agent harness reads its rules and skills, and what it gets.

use std::path::{Path, PathBuf};

use base::{Error, Result};
use frame::input;
use project::Project;
use serde_json::Value;

use crate::args::USER;
use crate::assets;
use crate::bundle::{Bundle, Place, SettingsFile};
use crate::document::{Dialect, Document};
use crate::part::Part;
use crate::plan::{Direction, Plan};
use crate::rules::Rules;
use crate::settings::Settings;

#[derive(Clone, Copy, PartialEq)]
pub enum Harness {
    Claude,
    Gemini,
    OpenCode,
    Cursor,
}

/// Whose settings are meant.
#[derive(Clone, Copy, PartialEq)]
pub enum Scope {
    Project,
    User,
}

impl Harness {
    pub const ALL: [Self; 4] = [Self::Claude, Self::Gemini, Self::OpenCode, Self::Cursor];

    pub const fn name(self) -> &'static str {
        match self {
            Self::Claude => "claude",
            Self::Gemini => "gemini",
            Self::OpenCode => "opencode",
            Self::Cursor => "cursor",
        }
    }

    /// The file of instructions that the harness reads at the start.
    fn context_file(self) -> &'static str {
        match self {
            Self::Claude => "CLAUDE.md",
            Self::Gemini => "GEMINI.md",
            Self::OpenCode | Self::Cursor => "AGENTS.md",
        }
    }

    /// Whether the project at `root` holds files of this harness.
    pub fn is_used_in(self, root: &Path) -> bool {
        let signs: &[&str] = match self {
            Self::Claude => &[".claude", "CLAUDE.md"],
            Self::Gemini => &[".gemini", "GEMINI.md"],
            Self::OpenCode => &[".opencode", "opencode.json", "opencode.jsonc"],
            Self::Cursor => &[".cursor", ".cursorrules"],
        };
        signs.iter().any(|sign| root.join(sign).exists())
    }

    /// A text of the plugin as this harness needs it. Outside a plugin skills have no namespace,
    /// and `plan` alone would hide a command of the harness.
    fn adapt(self, text: &str) -> String {
        text.replace("spec-tools:", "spec-tools-")
            .replacen("\nname: ", "\nname: spec-tools-", 1)
            .replace(Self::Claude.context_file(), self.context_file())
    }

    fn project_place(self, root: &Path) -> Place {
        Place { base: root.to_owned(), dir: format!(".{}/", self.name()) }
    }

    fn user_place(self) -> Result<Place> {
        let (claude_dir, config_dir) =
            (input::env("CLAUDE_CONFIG_DIR"), input::env("XDG_CONFIG_HOME"));
        Ok(match (self, claude_dir, config_dir) {
            (Self::Claude, Some(base), _) => Place { base: base.into(), dir: String::new() },
            (Self::OpenCode, _, Some(base)) => Place { base: base.into(), dir: "opencode/".into() },
            (Self::OpenCode, ..) => Place { base: home_dir()?, dir: ".config/opencode/".into() },
            _ => self.project_place(&home_dir()?),
        })
    }

    pub fn is_set_up_in(self, root: &Path) -> bool {
        self.project_place(root).has_receipt()
    }

    pub fn is_set_up_for_user(self) -> bool {
        self.user_place().is_ok_and(|place| place.has_receipt())
    }

    pub fn plan_project(self, project: &Project, direction: Direction) -> Result<Plan> {
        let root = &project.root.dir;
        if home_dir().is_ok_and(|home| home.canonicalize().is_ok_and(|home| home == *root)) {
            return Err(Error::bad("this is your home directory, whose settings hold everywhere")
                .hint(format!("run this in a project, or pass {USER}")));
        }
        let place = self.project_place(root);
        let needs_edit_rule =
            direction == Direction::Install && matches!(self, Self::Claude | Self::OpenCode);
        let specs = if needs_edit_rule { Some(project.specs()?) } else { None };
        let editable = specs.and_then(|specs| editable_dir(specs, root));
        let rules = Rules::parse(&self.adapt(assets::PERMISSIONS), editable);
        let mut bundle = self.skills(&place)?;
        bundle.settings = match self {
            Self::Claude => Some(plain_json(place.path("settings.json"), rules.claude())),
            Self::Cursor => Some(plain_json(place.path("cli.json"), rules.cursor())),
            Self::OpenCode => Some(opencode(&Place { dir: String::new(), ..place }, &rules)?),
            // Gemini CLI ignores the policies of a project.
            Self::Gemini => None,
        };
        let mut plan = bundle.plan(direction)?;
        if let (Some(specs), None) = (specs, editable) {
            plan.warnings.push(format!(
                "no rule allows edits in {}, since it could allow more than the features' documents",
                specs.display()
            ));
        }
        if self == Self::Gemini && direction == Direction::Install && !self.is_set_up_for_user() {
            plan.warnings
                .push(format!("Gemini CLI reads rules only in your home, which needs {USER}"));
            plan.run.push(format!("{} {USER}", Part::Harness(self).line()));
        }
        Ok(plan)
    }

    pub fn user_bundle(self) -> Result<Bundle> {
        let place = self.user_place()?;
        let rules = Rules::parse(&self.adapt(assets::PERMISSIONS), None);
        let mut bundle = self.skills(&place)?;
        bundle.settings = match self {
            Self::Claude => Some(plain_json(place.path("settings.json"), rules.claude())),
            Self::Cursor => Some(plain_json(place.path("cli-config.json"), rules.cursor())),
            Self::OpenCode => Some(opencode(&place, &rules)?),
            Self::Gemini => {
                bundle.add(place.path("policies/spec-tools.toml"), rules.gemini());
                None
            }
        };
        Ok(bundle)
    }

    fn skills(self, place: &Place) -> Result<Bundle> {
        let mut bundle = Bundle::new(place)?;
        let path = |name: &str| place.path(&format!("skills/spec-tools-{name}/SKILL.md"));
        bundle.reserve(path("*"));
        for skill in assets::SKILLS {
            bundle.add(path(skill.name), self.adapt_skill(skill.text));
        }
        Ok(bundle)
    }

    fn adapt_skill(self, skill: &str) -> String {
        let is_claudes = |line: &&str| {
            ["allowed-tools:", "argument-hint:"].iter().any(|key| line.starts_with(key))
        };
        let skill = self.adapt(skill);
        skill
            .split_inclusive('\n')
            .filter(|line| self == Self::Claude || !is_claudes(line))
            .collect()
    }
}

pub fn home_dir() -> Result<PathBuf> {
    input::env("HOME").map(PathBuf::from).ok_or_else(|| Error::bad("HOME is not set"))
}

/// The specs directory from the root, if a rule can name it and nothing more.
fn editable_dir<'a>(specs: &'a Path, root: &Path) -> Option<&'a str> {
    let dir = specs.strip_prefix(root).ok()?.to_str()?;
    let is_literal = dir.chars().all(|c| c.is_alphanumeric() || "/._- ".contains(c));
    let holds_settings = Harness::ALL.iter().any(|harness| dir == format!(".{}", harness.name()));
    (is_literal && !dir.is_empty() && !holds_settings).then_some(dir)
}

fn plain_json(path: String, entries: Value) -> SettingsFile {
    let settings = Settings { entries, dialect: Dialect::Json, has_shorthand: false };
    SettingsFile { path, settings }
}

/// OpenCode's settings have two names, and two forms. The file that is there decides both.
fn opencode(place: &Place, rules: &Rules) -> Result<SettingsFile> {
    let base = &place.base;
    let [json, jsonc] = ["opencode.json", "opencode.jsonc"].map(|name| place.path(name));
    let path = if !base.join(&json).exists() && base.join(&jsonc).exists() { jsonc } else { json };
    let text = input::try_read(&base.join(&path))?.unwrap_or_default();
    let has_list = Document::parse(&text, Dialect::Jsonc).is_ok_and(|document| {
        document.find(&["permissions".into()]).is_some_and(|list| list.value.is_array())
    });
    let entries = if has_list { rules.opencode_list() } else { rules.opencode() };
    let settings = Settings { entries, dialect: Dialect::Jsonc, has_shorthand: true };
    Ok(SettingsFile { path, settings })
}
