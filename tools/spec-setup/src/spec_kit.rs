//! The project's Spec Kit: what it is, how to upgrade it, and the preset for it.

use std::path::{Path, PathBuf};

use base::{Error, Result, encoding};
use frame::input;
use project::layout::spec_kit as layout;
use serde_json::Value;

use crate::assets;
use crate::bundle::{Bundle, Place};
use crate::harness::Harness;
use crate::plan::{Direction, Plan};

/// The major and minor version that the preset and the shims are made for.
const SUPPORTED: [u32; 2] = [1, 2];
const PRESET_ID: &str = "spec-tools";
/// What earlier releases recorded, and `specify init --integration` no longer takes by itself.
const NOT_INTEGRATIONS: [&str; 6] = ["cursor", "generic", "iflow", "q", "roo", "windsurf"];

/// One of the languages that Spec Kit's scripts come in.
pub struct ScriptKind {
    /// As `specify init --script` takes it.
    pub name: &'static str,
    /// Inside Spec Kit's directory.
    pub dir: &'static str,
}

pub const SHELL_SCRIPTS: ScriptKind = ScriptKind { name: "sh", dir: "scripts/bash" };
/// A project of Python scripts has the shell's too, so Python's are looked for first.
const SCRIPT_KINDS: [ScriptKind; 3] = [
    ScriptKind { name: "py", dir: "scripts/python" },
    SHELL_SCRIPTS,
    ScriptKind { name: "ps", dir: "scripts/powershell" },
];

pub struct SpecKit {
    /// Early releases did not record theirs.
    pub version: Option<String>,
    /// The scripts that the prompts call: `sh`, `ps` or `py`.
    pub script_kind: Option<&'static str>,
    /// Spec Kit's name for the harness that it wrote prompts for.
    integration: String,
}

impl SpecKit {
    pub fn read(root: &Path) -> Result<Self> {
        let dir = dir(root);
        let options = input::try_read_json(&dir.join(layout::INIT_OPTIONS))?.unwrap_or_default();
        // These end up in lines to paste, so only plain words are taken.
        let word = |key| options.get(key).and_then(Value::as_str).filter(|text| is_word(text));
        let mut script_kind = SCRIPT_KINDS.iter().find(|kind| word("script") == Some(kind.name));
        for kind in &SCRIPT_KINDS {
            if script_kind.is_none() && input::is_dir(&dir.join(kind.dir))? {
                script_kind = Some(kind);
            }
        }
        let integration =
            word("integration").or(word("ai")).filter(|name| !NOT_INTEGRATIONS.contains(name));
        Ok(Self {
            version: word("speckit_version").map(str::to_owned),
            script_kind: script_kind.map(|kind| kind.name),
            integration: integration.map_or_else(|| likely_integration(root), Ok)?.into(),
        })
    }

    pub fn is_present(&self) -> bool {
        self.version.is_some() || self.script_kind.is_some()
    }

    pub fn describe(&self) -> String {
        if !self.is_present() {
            return "none".into();
        }
        let scripts = self.script_kind.map(|kind| format!(", with {kind} scripts"));
        format!(
            "{}{}",
            self.version.as_deref().unwrap_or("an early release"),
            scripts.unwrap_or_default()
        )
    }

    fn is_supported(&self) -> bool {
        let numbers = self.version.iter().flat_map(|version| version.split('.'));
        numbers.map_while(|number| number.parse::<u32>().ok()).ge(SUPPORTED)
    }

    /// Refuses for this `reason`, with the line that brings the project to a supported Spec Kit.
    pub fn needs_upgrade(&self, reason: &str) -> Error {
        let [major, minor] = SUPPORTED;
        let (integration, script_kind) =
            (&self.integration, self.script_kind.unwrap_or(SHELL_SCRIPTS.name));
        Error::bad(reason).hint(format!(
            "an upgrade replaces Spec Kit's scripts, templates, prompts and options, so commit \
             first, then run: uv tool install --upgrade 'specify-cli>={major}.{minor}' \
             && specify init --here --force --ignore-agent-tools \
             --integration {integration} --script {script_kind}"
        ))
    }

    pub fn check_takes_preset(&self) -> Result<()> {
        let [major, minor] = SUPPORTED;
        let found = self.describe();
        if self.is_supported() {
            return Ok(());
        }
        let reason =
            format!("the preset needs Spec Kit {major}.{minor}, and this project has {found}");
        Err(self.needs_upgrade(&reason))
    }
}

fn is_word(text: &str) -> bool {
    text.starts_with(|c: char| c.is_ascii_alphanumeric())
        && text.chars().all(|c| c.is_ascii_alphanumeric() || "._+-".contains(c))
}

fn likely_integration(root: &Path) -> Result<&'static str> {
    Ok(match Harness::used_in(root)?.first() {
        Some(Harness::Cursor) => "cursor-agent",
        Some(harness) => harness.name(),
        // Spec Kit's own default.
        None => "copilot",
    })
}

/// Where Spec Kit keeps its files, whether or not it exists.
pub fn dir(root: &Path) -> PathBuf {
    root.join(layout::DIR)
}

/// Where we write the preset, from the root. `specify preset add` copies it from there.
fn preset_dir() -> String {
    format!("{}/{PRESET_ID}-preset", layout::DIR)
}

fn preset_place(root: &Path) -> Place {
    Place { base: root.to_owned(), dir: preset_dir() + "/" }
}

/// Where Spec Kit keeps its copy of the preset, once that has been added.
pub fn added_preset(root: &Path) -> PathBuf {
    dir(root).join(layout::PRESETS).join(PRESET_ID)
}

pub fn has_preset(root: &Path) -> Result<bool> {
    preset_place(root).has_receipt()
}

/// Plans the preset's files, and the `specify` line that has Spec Kit take them up or drop them.
pub fn plan_preset(root: &Path, direction: Direction) -> Result<Plan> {
    if direction == Direction::Install {
        SpecKit::read(root)?.check_takes_preset()?;
    }
    let place = preset_place(root);
    let mut bundle = Bundle::new(&place)?;
    bundle.reserve(place.path("*"));
    assets::PRESET.iter().for_each(|file| bundle.add(place.path(file.name), file.text));
    let mut plan = bundle.plan(direction)?;
    let copy = added_preset(root);
    match (direction, input::exists(&copy)?) {
        (Direction::Install, false) => {
            plan.run.push(format!("specify preset add --dev {}", preset_dir()))
        }
        (Direction::Install, true) if !is_current(&copy)? => {
            plan.outdated = Some("Spec Kit uses an older copy of the preset".into());
            plan.run.push(format!("specify preset update {PRESET_ID} --dev {}", preset_dir()));
        }
        (Direction::Remove, true) => plan.run.push(format!("specify preset remove {PRESET_ID}")),
        _ => {}
    }
    Ok(plan)
}

fn is_current(copy: &Path) -> Result<bool> {
    for file in assets::PRESET {
        let found = input::try_read(&copy.join(file.name))?.unwrap_or_default();
        if *encoding::plain(&found) != *file.text.as_bytes() {
            return Ok(false);
        }
    }
    Ok(true)
}

#[test]
fn versions_compare_by_number() {
    for (version, is_supported) in [
        (Some("1.2.0"), true),
        (Some("1.10.1.dev0"), true),
        (Some("2.0"), true),
        (Some("1.1.13"), false),
        (Some("0.13.4"), false),
        (Some("unknown"), false),
        (None, false),
    ] {
        let version = version.map(str::to_owned);
        let spec_kit = SpecKit { version, script_kind: None, integration: String::new() };
        assert_eq!(spec_kit.is_supported(), is_supported, "{:?}", spec_kit.version);
    }
}
