//! Putting the shims in place of Spec Kit's scripts, and the scripts back.
//!
//! The script `NAME.sh` is kept as `NAME.original.sh`, which its shim may call. Shims are known by
//! a line in them, so they need no receipt. The last line of their library, `spec-tools.sh`, gives
//! the version of Spec Kit that the originals came from.

use std::path::{Path, PathBuf};

use base::{Error, Result};
use bstr::ByteSlice;
use frame::input;

use crate::args::REMOVE;
use crate::assets::{self, Asset};
use crate::part::Part;
use crate::plan::{Access, Change, Direction, Plan};
use crate::spec_kit::{self, SHELL_SCRIPTS, SpecKit};

const LIBRARY: &str = "spec-tools.sh";
const SHIM_MARK: &str = "\n# A spec-tools shim";
const VERSION_MARK: &str = "\n# The originals are those of Spec Kit ";

/// A file of the scripts directory, which may be missing.
struct File {
    path: PathBuf,
    content: Option<Vec<u8>>,
}

impl File {
    fn read(path: PathBuf) -> Result<Self> {
        Ok(Self { content: input::try_read(&path)?, path })
    }

    fn holds(&self, text: &str) -> bool {
        self.content.as_ref().is_some_and(|content| content.contains_str(text))
    }

    fn becomes(&self, after: Option<Vec<u8>>, access: Access, plan: &mut Plan) {
        if self.content != after {
            let (file, before) = (self.path.clone(), self.content.clone());
            plan.changes.push(Change { file, before, after, access });
        }
    }

    fn becomes_copy_of(&self, other: &Self, plan: &mut Plan) {
        self.becomes(other.content.clone(), Access::Like(other.path.clone()), plan);
    }
}

/// One of Spec Kit's scripts, or the shim in its place.
struct Script {
    shim: &'static Asset,
    current: File,
    original: File,
}

impl Script {
    fn read(dir: &Path, shim: &'static Asset) -> Result<Self> {
        let file = |suffix| File::read(dir.join(format!("{}{suffix}", shim.name)));
        let script = Self { shim, current: file(".sh")?, original: file(".original.sh")? };
        if script.is_shim() && script.original.content.is_none() {
            return Err(Error::bad(format!("{} is missing", script.original.path.display()))
                .hint("restore Spec Kit's scripts first"));
        }
        Ok(script)
    }

    fn is_shim(&self) -> bool {
        self.current.holds(SHIM_MARK)
    }

    /// Whether the shim answers as this script does. Before 1.1, `setup-plan.sh` had other keys.
    fn fits(&self) -> bool {
        let is_old_plan = self.shim.name == "setup-plan" && self.current.holds("SPECS_DIR");
        self.current.content.is_some() && !is_old_plan
    }

    fn install(&self, plan: &mut Plan) -> Result<()> {
        if input::own_metadata(&self.current.path)?.is_some_and(|meta| meta.is_symlink()) {
            let link = self.current.path.display();
            return Err(Error::bad(format!("{link} is a link, and others may share its target"))
                .hint(format!(
                    "replace it with a copy, or use the preset: {}",
                    Part::Preset.line()
                )));
        }
        if !self.is_shim() {
            // An upgrade of Spec Kit may have replaced the shim, which outdates the kept original.
            if self.original.content.is_some() && self.original.content != self.current.content {
                let name = format!("{}.outdated.sh", self.shim.name);
                File::read(self.current.path.with_file_name(name))?
                    .becomes_copy_of(&self.original, plan);
            }
            self.original.becomes_copy_of(&self.current, plan);
        }
        self.current.becomes(Some(self.shim.text.into()), Access::Executable, plan);
        Ok(())
    }

    fn remove(&self, plan: &mut Plan) {
        if self.is_shim() {
            self.current.becomes_copy_of(&self.original, plan);
            self.original.becomes(None, Access::Usual, plan);
        } else if self.original.content == self.current.content {
            self.original.becomes(None, Access::Usual, plan);
        } else if self.original.content.is_some() {
            let (current, name) = (self.current.path.display(), self.shim.name);
            plan.warnings.push(format!(
                "{current} is no longer a shim, so it and {name}.original.sh stay as they are"
            ));
        }
    }
}

fn scripts_dir(root: &Path) -> PathBuf {
    spec_kit::dir(root).join(SHELL_SCRIPTS.dir)
}

pub fn are_installed(root: &Path) -> Result<bool> {
    input::exists(&scripts_dir(root).join(LIBRARY))
}

pub fn plan(root: &Path, direction: Direction) -> Result<Plan> {
    let dir = scripts_dir(root);
    let library = File::read(dir.join(LIBRARY))?;
    let scripts = assets::SHIMS.iter().map(|shim| Script::read(&dir, shim));
    let scripts = scripts.collect::<Result<Vec<_>>>()?;
    let mut plan = Plan::default();
    if direction == Direction::Remove {
        scripts.iter().for_each(|script| script.remove(&mut plan));
        library.becomes(None, Access::Usual, &mut plan);
        return Ok(plan);
    }
    let spec_kit = SpecKit::read(root)?;
    if let Some(kind) = spec_kit.script_kind.filter(|kind| *kind != SHELL_SCRIPTS.name) {
        let refusal = format!("this project's prompts call {kind} scripts, and never a shim");
        return Err(Error::bad(refusal).hint(format!("use the preset: {}", Part::Preset.line())));
    }
    if let Some(unsupported) = scripts.iter().find(|script| !script.fits()) {
        let fault = if unsupported.current.content.is_some() { "too old" } else { "missing" };
        let reason = format!("the shims do not fit, since {}.sh is {fault}", unsupported.shim.name);
        return Err(spec_kit.needs_upgrade(&reason));
    }
    if let (Some(kept), Some(version)) = (kept_version(&library), &spec_kit.version)
        && kept != *version
        && scripts.iter().any(Script::is_shim)
    {
        let reason =
            format!("the shims keep scripts of Spec Kit {kept}, and the project has {version}");
        let line = renewal_line(root)?;
        plan.warnings.push(format!("{reason}; commit, then run: {line}"));
        plan.run.push(line);
        plan.outdated = Some(reason);
        return Ok(plan);
    }
    let stamp = spec_kit.version.map(|version| format!("{VERSION_MARK}{version}\n"));
    let text = [assets::SHIM_LIBRARY, &stamp.unwrap_or_default()].concat();
    library.becomes(Some(text.into()), Access::Usual, &mut plan);
    scripts.iter().try_for_each(|script| script.install(&mut plan))?;
    Ok(plan)
}

/// Spec Kit takes a shim for the user's edit, and upgrades only the scripts that it wrote itself.
fn renewal_line(root: &Path) -> Result<String> {
    // It takes the prompts of a preset for edits too, and will not go on past those unforced.
    let force = if input::exists(&spec_kit::added_preset(root))? { " --force" } else { "" };
    let shims = Part::Shims.line();
    Ok(format!("{shims} {REMOVE} && specify integration upgrade{force} && {shims}"))
}

fn kept_version(library: &File) -> Option<String> {
    let (_, version) = library.content.as_ref()?.rsplit_once_str(VERSION_MARK)?;
    Some(version.lines().next()?.to_str_lossy().into())
}
