//! Where each agent harness reads its rules and skills, and what it gets.

use std::path::{Path, PathBuf};

use base::{Error, Result};
use frame::{Flag, input};
use project::Project;
use serde_json::Value;

use crate::assets;
use crate::bundle::{Bundle, Place, SettingsFile};
use crate::editable::Editable;
use crate::opencode;
use crate::plan::{Direction, Plan};
use crate::rules::Rules;
use crate::settings::Settings;

#[derive(Clone, Copy, PartialEq)]
pub enum Harness {
    Claude,
    Gemini,
    OpenCode,
    Cursor,
    Codex,
}

pub const USER: Flag = Flag::switch("user", "Set the harness up in your home, for every project");

/// Whose settings are meant.
#[derive(Clone, Copy, PartialEq)]
pub enum Scope {
    Project,
    User,
}

impl Harness {
    const ALL: [Self; 5] = [Self::Claude, Self::Gemini, Self::OpenCode, Self::Cursor, Self::Codex];

    pub const fn name(self) -> &'static str {
        match self {
            Self::Claude => "claude",
            Self::Gemini => "gemini",
            Self::OpenCode => "opencode",
            Self::Cursor => "cursor",
            Self::Codex => "codex",
        }
    }

    /// The directory that has its `skills/`, in a project.
    fn dir(self) -> String {
        if self == Self::Codex { ".agents/".into() } else { format!(".{}/", self.name()) }
    }

    /// A file of each kind that instructs an agent, or limits it.
    fn guarded_files() -> Vec<String> {
        let files = |harness: Self| {
            let dir = harness.dir();
            let skill = format!("{dir}skills/spec-tools-plan/SKILL.md");
            [harness.context_file().into(), skill, dir + "settings.json"]
        };
        Self::ALL.into_iter().flat_map(files).chain([".git/config".into()]).collect()
    }

    /// The harnesses whose copy of a skill this one may load in place of its own.
    fn also_loads(self) -> &'static [Self] {
        match self {
            Self::OpenCode => &[Self::Claude, Self::Codex],
            Self::Gemini => &[Self::Codex],
            Self::Claude | Self::Cursor | Self::Codex => &[],
        }
    }

    /// The rules for every copy of the skills that it may load.
    fn rules(self, editable: &[String]) -> Rules {
        let copies = [&self].into_iter().chain(self.also_loads());
        let texts: Vec<_> = copies.map(|owner| owner.adapt(assets::PERMISSIONS)).collect();
        Rules::parse(&texts, editable)
    }

    /// The file of instructions that the harness reads at the start.
    fn context_file(self) -> &'static str {
        match self {
            Self::Claude => "CLAUDE.md",
            Self::Gemini => "GEMINI.md",
            Self::OpenCode | Self::Cursor | Self::Codex => "AGENTS.md",
        }
    }

    /// The harnesses that have files in the project at `root`.
    pub fn used_in(root: &Path) -> Result<Vec<Self>> {
        let entries = input::entries(root)?;
        let is_there = |sign: &&str| entries.iter().any(|entry| entry.name == **sign);
        Ok(Self::ALL.into_iter().filter(|harness| harness.signs().iter().any(is_there)).collect())
    }

    fn signs(self) -> &'static [&'static str] {
        match self {
            Self::Claude => &[".claude", "CLAUDE.md"],
            Self::Gemini => &[".gemini", "GEMINI.md"],
            Self::OpenCode => &[".opencode", "opencode.json", "opencode.jsonc"],
            Self::Cursor => &[".cursor", ".cursorrules"],
            Self::Codex => &[".codex", ".agents"],
        }
    }

    /// A text of the plugin as this harness needs it. Outside a plugin skills have no namespace,
    /// and `plan` alone would hide a command of the harness.
    fn adapt(self, text: &str) -> String {
        text.replace("spec-tools:", "spec-tools-")
            .replacen("\nname: ", "\nname: spec-tools-", 1)
            .replace(Self::Claude.context_file(), self.context_file())
    }

    fn project_place(self, root: &Path) -> Place {
        Place { base: root.to_owned(), dir: self.dir() }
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

    pub fn is_set_up_in(self, root: &Path) -> Result<bool> {
        self.project_place(root).has_receipt()
    }

    pub fn is_set_up_for_user(self) -> Result<bool> {
        self.user_place().map_or(Ok(false), |place| place.has_receipt())
    }

    pub fn plan_project(self, project: &Project, direction: Direction) -> Result<Plan> {
        let root = &project.root.dir;
        if let Ok(home) = home_dir()
            && input::real_path(&home)?.as_ref() == Some(root)
        {
            return Err(Error::bad("this is your home directory, whose settings hold everywhere")
                .hint(format!("run this in a project, or pass {USER}")));
        }
        let place = self.project_place(root);
        let needs_edit_rules =
            direction == Direction::Install && matches!(self, Self::Claude | Self::OpenCode);
        let editable = if needs_edit_rules {
            Editable::of(project, &Self::guarded_files())?
        } else {
            Editable::default()
        };
        let rules = self.rules(&editable.patterns);
        let mut bundle = self.skills(&place)?;
        let at_root = Place { base: root.clone(), dir: String::new() };
        bundle.settings = match (self, direction) {
            (Self::Claude, _) => Some(plain_json(place.path("settings.json"), rules.claude())),
            (Self::Cursor, _) => Some(plain_json(place.path("cli.json"), rules.cursor())),
            (Self::OpenCode, Direction::Remove) => Some(opencode::without_rules(&at_root)?),
            (Self::OpenCode, Direction::Install) => {
                let home = self.user_place()?;
                let top = project.root.work_tree().map_or(root.clone(), |tree| tree.top);
                let above = root.ancestors().skip(1).take_while(|dir| dir.starts_with(&top));
                let in_home = home.base.join(home.dir);
                let earlier: Vec<_> = above.chain([in_home.as_path()]).collect();
                Some(opencode::settings(&at_root, &rules, &earlier)?)
            }
            // Gemini CLI ignores the policies of a project.
            (Self::Gemini | Self::Codex, _) => None,
        };
        let mut plan = bundle.plan(direction)?;
        plan.warnings.extend(editable.warnings);
        if self == Self::Gemini && direction == Direction::Install && !self.is_set_up_for_user()? {
            plan.warnings
                .push(format!("Gemini CLI reads rules only in your home, which needs {USER}"));
            plan.run.push(format!("spec-setup {} {USER}", self.name()));
        }
        Ok(plan)
    }

    pub fn plan_user(self, direction: Direction) -> Result<Plan> {
        let place = self.user_place()?;
        let rules = self.rules(&[]);
        let mut bundle = self.skills(&place)?;
        bundle.settings = match self {
            Self::Claude => Some(plain_json(place.path("settings.json"), rules.claude())),
            Self::Cursor => Some(plain_json(place.path("cli-config.json"), rules.cursor())),
            Self::OpenCode if direction == Direction::Remove => {
                Some(opencode::without_rules(&place)?)
            }
            Self::OpenCode => Some(opencode::settings(&place, &rules, &[])?),
            // A rule would run the tools outside Codex's sandbox.
            Self::Codex => None,
            Self::Gemini => {
                bundle.add(place.path("policies/spec-tools.toml"), rules.gemini());
                None
            }
        };
        bundle.plan(direction)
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

fn plain_json(path: String, entries: Value) -> SettingsFile {
    SettingsFile { path, settings: Settings::plain(entries), warnings: vec![] }
}
