//! The layouts that need no setting. A new one is a new row here.

use std::path::Path;

use base::{Error, Result, text};

use super::pattern::Pattern;
use super::row::{Layout, OtherDocument, Role, Templates};

/// The layouts that are looked for first.
pub static LAYOUTS: [&Layout; 3] = [&SPEC_KIT, &OPENSPEC, &KIRO];
/// Those that are taken only where there is no trace of the first.
pub static FURTHER_LAYOUTS: [&Layout; 3] = [&SUPERPOWERS, &CONDUCTOR, &AGENT_OS];
/// The name of a layout that the settings spell out.
pub const CUSTOM: &str = "custom";

pub static SPEC_KIT: Layout = Layout {
    spec: &[Pattern::new("specs/{name}/spec.md")],
    plan: &[Pattern::new("specs/{name}/plan.md")],
    other_documents: &[
        OtherDocument { name: "research.md", key: "RESEARCH" },
        OtherDocument { name: "data-model.md", key: "DATA_MODEL" },
        OtherDocument { name: "quickstart.md", key: "QUICKSTART" },
        OtherDocument { name: "contracts/", key: "CONTRACTS_DIR" },
    ],
    older_specs_dir: Some(".specify/specs"),
    numbered: true,
    pointer_dir: spec_kit::DIR,
    ..Layout::plain("spec-kit", "specs/{name}/tasks.md")
};

pub static OPENSPEC: Layout = Layout {
    spec: &[Pattern::new("openspec/changes/{name}/proposal.md")],
    plan: &[Pattern::new("openspec/changes/{name}/design.md")],
    optional_roles: &[Role::Plan],
    other_documents: &[OtherDocument { name: "specs/", key: "DELTA_SPECS_DIR" }],
    signs: &["openspec/config.yaml", "openspec/config.yml", "openspec/project.md"],
    feature_marks: &[openspec::CHANGE_FILE, "specs"],
    spec_parts_dir: Some("specs"),
    wants_kebab_case: true,
    takes_any_file: true,
    templates: Templates::In("openspec/schemas/spec-driven/templates"),
    ..Layout::plain("openspec", "openspec/changes/{name}/tasks.md")
};

/// Kiro, and cc-sdd, which follows it.
pub static KIRO: Layout = Layout {
    spec: &[
        Pattern::new(".kiro/specs/{name}/requirements.md"),
        Pattern::new(".kiro/specs/{name}/bugfix.md"),
    ],
    plan: &[Pattern::new(".kiro/specs/{name}/design.md")],
    signs: &[cc_sdd::TEMPLATES],
    feature_marks: &[".config.kiro", cc_sdd::STATE_FILE, "brief.md"],
    tasks_cite_requirements: true,
    templates: Templates::In(cc_sdd::TEMPLATES),
    ..Layout::plain("kiro", ".kiro/specs/{name}/tasks.md")
};

static SUPERPOWERS: Layout = Layout {
    spec: &[Pattern::new("docs/superpowers/specs/{name}-design.md")],
    optional_roles: &[Role::Spec],
    ..Layout::plain("superpowers", "docs/superpowers/plans/{name}.md")
};

static CONDUCTOR: Layout = Layout {
    spec: &[Pattern::new("conductor/tracks/{name}/spec.md")],
    ..Layout::plain("conductor", "conductor/tracks/{name}/plan.md")
};

static AGENT_OS: Layout = Layout {
    spec: &[Pattern::new("agent-os/specs/{name}/spec.md")],
    ..Layout::plain("agent-os", "agent-os/specs/{name}/tasks.md")
};

/// Spec Kit's own files and variables.
pub mod spec_kit {
    pub const DIR: &str = ".specify";
    // These are inside `DIR`.
    pub const INIT_OPTIONS: &str = "init-options.json";
    pub const TEMPLATES: &str = "templates";
    pub const OVERRIDES: &str = "templates/overrides";
    pub const PRESETS: &str = "presets";
    pub const EXTENSIONS: &str = "extensions";

    pub const ROOT_VARIABLES: [&str; 2] = ["SPECIFY_REPO_ROOT", "SPECIFY_INIT_DIR"];
    pub const FEATURE_DIRECTORY_VARIABLE: &str = "SPECIFY_FEATURE_DIRECTORY";
    pub const FEATURE_VARIABLE: &str = "SPECIFY_FEATURE";
    pub const NO_PERSIST_VARIABLE: &str = "SPECIFY_FEATURE_NO_PERSIST";
}

/// OpenSpec's own files.
pub mod openspec {
    pub const DIR: &str = "openspec";
    // These are inside `DIR`.
    pub const CONFIG_FILES: [&str; 2] = ["config.yaml", "config.yml"];
    pub const SCHEMAS: &str = "schemas";
    pub const MAIN_SPECS: &str = "specs";

    /// In a change.
    pub const CHANGE_FILE: &str = ".openspec.yaml";
    /// In a schema's directory.
    pub const SCHEMA_FILE: &str = "schema.yaml";
    pub const USUAL_SCHEMA: &str = "spec-driven";
}

/// What cc-sdd adds to Kiro's files.
pub mod cc_sdd {
    pub const TEMPLATES: &str = ".kiro/settings/templates/specs";
    /// In a feature.
    pub const STATE_FILE: &str = "spec.json";
    /// The templates of a new feature's state, and of its requirements before they are written.
    pub const STATE_TEMPLATE: &str = "init.json";
    pub const FIRST_DRAFT: &str = "requirements-init.md";
    pub const DESCRIPTION_FIELD: &str = "{{PROJECT_DESCRIPTION}}";
}

impl Layout {
    pub(crate) fn built_in() -> impl Iterator<Item = &'static Self> + Clone {
        LAYOUTS.into_iter().chain(FURTHER_LAYOUTS)
    }

    pub(crate) fn named(name: &str) -> Result<&'static Self> {
        Self::built_in().find(|layout| layout.name.eq_ignore_ascii_case(name)).ok_or_else(|| {
            let names = Self::built_in().map(|layout| layout.name);
            Error::bad(format!("unknown layout '{name}'")).hint(text::choices("layouts", names))
        })
    }

    /// Whether it is a further layout or a custom one.
    pub fn is_further(&self) -> bool {
        !LAYOUTS.contains(&self)
    }

    /// The layouts that a path alone can show. Any project may have a directory called `specs`.
    pub(crate) fn recognizable() -> impl Iterator<Item = &'static Self> + Clone {
        Self::built_in().filter(|layout| **layout != SPEC_KIT)
    }

    /// The layout whose specs directory `dir` is.
    pub(crate) fn of_specs_dir(dir: &Path) -> Option<&'static Self> {
        Self::recognizable().find(|layout| dir.ends_with(layout.tasks.dir))
    }

    /// The specs directory, and its layout, that `path` lies in.
    pub fn around(path: &Path) -> Option<(&'static Self, &Path)> {
        path.ancestors().find_map(|dir| Some((Self::of_specs_dir(dir)?, dir)))
    }

    /// The layout that has documents in a directory around `path`, and the project that it is in.
    /// Failing a recognizable one, that is Spec Kit, for any `specs` but OpenSpec's own.
    pub(crate) fn project_around(path: &Path) -> Option<(&'static Self, &Path)> {
        let nearest = |layout: &'static Self| {
            let mut dirs = path.ancestors().filter(|dir| !dir.ends_with("openspec/specs"));
            dirs.find_map(|dir| {
                let (_, pattern) =
                    layout.all_patterns().find(|(_, pattern)| dir.ends_with(pattern.dir))?;
                Some((layout, dir.ancestors().nth(Path::new(pattern.dir).iter().count())?))
            })
        };
        let found = Self::recognizable().filter_map(nearest);
        found.max_by_key(|(_, project)| project.as_os_str().len()).or_else(|| nearest(&SPEC_KIT))
    }
}
