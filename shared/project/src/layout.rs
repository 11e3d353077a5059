//! The layouts: where each spec-driven tool keeps its files, and what it calls them.
//!
//! No other file spells these names. A tool asks for a [`Role`], and a new layout is a new row.

use std::path::Path;

/// What a document is for. A feature's documents are written in this order.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    Spec,
    Plan,
    Tasks,
}

impl Role {
    pub const ALL: [Self; 3] = [Self::Spec, Self::Plan, Self::Tasks];

    pub fn name(self) -> &'static str {
        match self {
            Self::Spec => "spec",
            Self::Plan => "plan",
            Self::Tasks => "tasks",
        }
    }

    pub fn named(name: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|role| role.name() == name)
    }
}

/// A document that has no role, and the key under which `spec-docs --paths-only` gives its path.
#[derive(Debug, PartialEq)]
pub struct OtherDocument {
    /// A directory's name ends in `/`.
    pub name: &'static str,
    pub key: &'static str,
}

#[derive(Debug, PartialEq)]
pub enum Templates {
    /// Spec Kit's overrides, presets, extensions and core templates.
    Layered,
    /// One directory, in which a template has the name of its document.
    In(&'static str),
}

#[derive(Debug, PartialEq)]
pub struct Layout {
    pub name: &'static str,
    /// Where the features are.
    pub specs_dir: &'static str,
    /// Where an earlier version of the layout's own tool had them.
    pub older_specs_dir: Option<&'static str>,
    /// Whether that tool takes only names such as `add-pins`.
    pub wants_kebab_case: bool,
    /// Files that show the layout before it has a specs directory, which git does not keep empty.
    pub signs: &'static [&'static str],
    /// For each role, the usual name of its document, then others that are in use.
    spec: &'static [&'static str],
    plan: &'static [&'static str],
    tasks: &'static [&'static str],
    pub optional_roles: &'static [Role],
    pub other_documents: &'static [OtherDocument],
    /// The directory in a feature whose Markdown files are further parts of its specification.
    pub spec_parts_dir: Option<&'static str>,
    /// Whether its tasks cite requirements as a rule, so that an uncited one is a fault.
    pub tasks_cite_requirements: bool,
    /// What else, besides a document with a role, makes the directory that holds it a feature.
    pub feature_marks: &'static [&'static str],
    /// Whether new features get a number, and a number or a date is enough to make a feature.
    pub numbered: bool,
    /// A file of the layout's own tool for a new feature, and its text; `{{date}}` is filled in.
    pub new_feature_file: Option<(&'static str, &'static str)>,
    /// The directory, at the root, of the pointer to the current feature.
    pub pointer_dir: &'static str,
    pub templates: Templates,
}

pub static SPEC_KIT: Layout = Layout {
    name: "spec-kit",
    specs_dir: "specs",
    older_specs_dir: Some(".specify/specs"),
    wants_kebab_case: false,
    signs: &[],
    spec: &["spec.md"],
    plan: &["plan.md"],
    tasks: &["tasks.md"],
    optional_roles: &[],
    other_documents: &[
        OtherDocument { name: "research.md", key: "RESEARCH" },
        OtherDocument { name: "data-model.md", key: "DATA_MODEL" },
        OtherDocument { name: "quickstart.md", key: "QUICKSTART" },
        OtherDocument { name: "contracts/", key: "CONTRACTS_DIR" },
    ],
    spec_parts_dir: None,
    tasks_cite_requirements: false,
    feature_marks: &[],
    numbered: true,
    new_feature_file: None,
    pointer_dir: spec_kit::DIR,
    templates: Templates::Layered,
};

pub static OPENSPEC: Layout = Layout {
    name: "openspec",
    specs_dir: "openspec/changes",
    older_specs_dir: None,
    wants_kebab_case: true,
    signs: &["openspec/config.yaml", "openspec/project.md"],
    spec: &["proposal.md"],
    plan: &["design.md"],
    tasks: &["tasks.md"],
    optional_roles: &[Role::Plan],
    other_documents: &[OtherDocument { name: "specs/", key: "DELTA_SPECS_DIR" }],
    spec_parts_dir: Some("specs"),
    tasks_cite_requirements: false,
    feature_marks: &[".openspec.yaml", "specs"],
    numbered: false,
    new_feature_file: Some((".openspec.yaml", "schema: spec-driven\ncreated: {{date}}\n")),
    pointer_dir: LOCAL_DIR,
    templates: Templates::In("openspec/schemas/spec-driven/templates"),
};

/// Kiro, and cc-sdd, which follows it.
pub static KIRO: Layout = Layout {
    name: "kiro",
    specs_dir: ".kiro/specs",
    older_specs_dir: None,
    wants_kebab_case: false,
    signs: &[".kiro/settings/templates/specs"],
    spec: &["requirements.md", "bugfix.md"],
    plan: &["design.md"],
    tasks: &["tasks.md"],
    optional_roles: &[],
    other_documents: &[],
    spec_parts_dir: None,
    tasks_cite_requirements: true,
    feature_marks: &[".config.kiro", "spec.json"],
    numbered: false,
    new_feature_file: None,
    pointer_dir: LOCAL_DIR,
    templates: Templates::In(".kiro/settings/templates/specs"),
};

pub static LAYOUTS: [&Layout; 3] = [&SPEC_KIT, &OPENSPEC, &KIRO];

/// Our own state for one checkout, at its root. It hides itself from git.
pub const LOCAL_DIR: &str = ".spec-tools";
/// The settings, at the root or in Spec Kit's directory.
pub const SETTINGS_FILE: &str = "spec-tools.json";
pub const POINTER_FILE: &str = "feature.json";
pub const POINTER_KEY: &str = "feature_directory";
/// The directory of a feature's checklists.
pub const CHECKLISTS_DIR: &str = "checklists";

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

impl Layout {
    pub fn named(name: &str) -> Option<&'static Self> {
        LAYOUTS.into_iter().find(|layout| layout.name == name)
    }

    /// The layouts that a path alone can show. Any project may have a directory called `specs`.
    pub(super) fn recognizable() -> impl Iterator<Item = &'static Self> {
        LAYOUTS.into_iter().filter(|layout| layout.name != SPEC_KIT.name)
    }

    /// The layout whose specs directory `dir` is.
    pub(super) fn of_specs_dir(dir: &Path) -> Option<&'static Self> {
        Self::recognizable().find(|layout| dir.ends_with(layout.specs_dir))
    }

    /// The specs directory, and its layout, that `path` lies in.
    pub fn around(path: &Path) -> Option<(&'static Self, &Path)> {
        path.ancestors().find_map(|dir| Some((Self::of_specs_dir(dir)?, dir)))
    }

    /// The directory that has the nearest specs directory around `path`, of any layout.
    pub(super) fn project_around(path: &Path) -> Option<&Path> {
        let (layout, specs) = Self::around(path).or_else(|| {
            Some((&SPEC_KIT, path.ancestors().find(|dir| dir.ends_with(SPEC_KIT.specs_dir))?))
        })?;
        layout.project_of(specs)
    }

    /// The directory that has `specs` as this layout's specs directory.
    pub(super) fn project_of<'p>(&self, specs: &'p Path) -> Option<&'p Path> {
        let depth = Path::new(self.specs_dir).iter().count();
        specs.ancestors().nth(depth).filter(|_| specs.ends_with(self.specs_dir))
    }

    /// The names that the document with this role may have, the usual one first.
    pub fn names(&self, role: Role) -> &'static [&'static str] {
        match role {
            Role::Spec => self.spec,
            Role::Plan => self.plan,
            Role::Tasks => self.tasks,
        }
    }

    /// The name of the document with this role in the feature at `dir`, which need not exist.
    pub fn name_in(&self, dir: &Path, role: Role) -> &'static str {
        match self.names(role) {
            [only] => only,
            names => names.iter().find(|name| dir.join(name).exists()).unwrap_or(&names[0]),
        }
    }

    /// Every name that a document with a role may have, in the order of the roles.
    pub fn role_documents(&self) -> impl Iterator<Item = &'static str> {
        Role::ALL.into_iter().flat_map(|role| self.names(role).iter().copied())
    }

    /// Whether a directory of this name in a feature has a meaning of its own.
    pub(super) fn knows_directory(&self, name: &std::ffi::OsStr) -> bool {
        let others = self.other_documents.iter().filter_map(|other| other.name.strip_suffix('/'));
        others.chain([CHECKLISTS_DIR]).any(|known| name == known)
    }

    pub fn role_of(&self, name: &str) -> Option<Role> {
        Role::ALL.into_iter().find(|role| self.names(*role).contains(&name))
    }
}
