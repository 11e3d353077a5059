//! What a layout says.

use std::borrow::Cow;
use std::ffi::OsStr;
use std::path::{Path, PathBuf};

use base::Error;

use super::pattern::Pattern;

/// Our own state for one checkout, at its root. It hides itself from git.
pub const LOCAL_DIR: &str = ".spec-tools";
/// The directory of a feature's checklists.
pub const CHECKLISTS_DIR: &str = "checklists";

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

/// A document, or a set of them, that an OpenSpec schema asks for.
#[derive(Debug, PartialEq)]
pub struct Artifact {
    pub id: String,
    /// A path inside the feature, which may be a glob.
    pub generates: String,
    /// A path inside the directory of templates.
    pub template: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Templates {
    /// Spec Kit's overrides, presets, extensions and core templates, named after the roles.
    Layered,
    /// One directory, in which a template has the name of its document.
    In(&'static str),
}

/// What a feature is.
#[derive(Clone, Copy, PartialEq)]
pub enum Shape {
    /// `work/{name}/todo.md`.
    Directory,
    /// `plans/{name}.md`.
    File,
    /// `TODO.md`.
    OnlyFile,
}

#[derive(Clone, Copy, Debug)]
pub struct Layout {
    pub name: &'static str,
    /// For each role, the usual path of its document, then others that are in use. A role that
    /// the layout lacks has none.
    pub(super) spec: &'static [Pattern],
    pub(super) plan: &'static [Pattern],
    /// This one also says where the features are, and what each is.
    pub tasks: Pattern,
    pub optional_roles: &'static [Role],
    pub other_documents: &'static [OtherDocument],
    /// What a schema asks for, in the order of writing. If any, they say which document is next.
    pub artifacts: &'static [Artifact],
    /// Where an earlier version of the layout's own tool had the features.
    pub older_specs_dir: Option<&'static str>,
    /// Files that show the layout before it has a specs directory, which git does not keep empty.
    pub signs: &'static [&'static str],
    /// What else, besides a document with a role, makes the directory that holds it a feature.
    pub feature_marks: &'static [&'static str],
    /// The directory in a feature whose Markdown files are further parts of its specification.
    pub spec_parts_dir: Option<&'static str>,
    /// Whether its tasks cite requirements as a rule, so that an uncited one is a fault.
    pub tasks_cite_requirements: bool,
    /// Whether new features get a number, and a number or a date is enough to make a feature.
    pub numbered: bool,
    /// Whether the layout's own tool takes only names such as `add-pins`.
    pub wants_kebab_case: bool,
    /// Whether that tool takes a document for written as soon as the file exists.
    pub takes_any_file: bool,
    /// The directory, at the root, of the pointer to the current feature.
    pub pointer_dir: &'static str,
    pub templates: Templates,
}

/// A schema makes a variant of OpenSpec's layout, and no other layout.
impl PartialEq for Layout {
    fn eq(&self, other: &Self) -> bool {
        self.name == other.name
    }
}

impl Layout {
    /// A layout that has only task lists.
    pub(super) const fn plain(name: &'static str, tasks: &'static str) -> Self {
        Self {
            name,
            spec: &[],
            plan: &[],
            tasks: Pattern::new(tasks),
            optional_roles: &[],
            other_documents: &[],
            artifacts: &[],
            older_specs_dir: None,
            signs: &[],
            feature_marks: &[],
            spec_parts_dir: None,
            tasks_cite_requirements: false,
            numbered: false,
            wants_kebab_case: false,
            takes_any_file: false,
            pointer_dir: LOCAL_DIR,
            templates: Templates::Layered,
        }
    }

    /// Makes a layout that was read from a file last as long as those that are built in.
    pub(super) fn keep(self) -> &'static Self {
        Box::leak(Box::new(self))
    }

    pub fn shape(&self) -> Shape {
        match self.tasks {
            Pattern { inside: "", .. } if self.tasks.has_name() => Shape::File,
            Pattern { inside: "", .. } => Shape::OnlyFile,
            _ => Shape::Directory,
        }
    }

    /// Whether features may be grouped in directories. Below the root, those are the source code.
    pub fn has_containers(&self) -> bool {
        self.tasks.has_name() && !self.tasks.dir.is_empty()
    }

    /// The paths that the document with this role may have, the usual one first.
    pub fn patterns(&self, role: Role) -> &[Pattern] {
        match role {
            Role::Spec => self.spec,
            Role::Plan => self.plan,
            Role::Tasks => std::slice::from_ref(&self.tasks),
        }
    }

    /// The error for a command that needs a role which this layout does not have.
    pub fn lacks(&self, role: Role) -> Error {
        Error::no(format!("this {} layout has no {}", self.name, role.name()))
    }

    /// Every pattern, in the order of the roles.
    pub fn all_patterns(&self) -> impl Iterator<Item = (Role, Pattern)> {
        let of_role = |role| self.patterns(role).iter().map(move |&pattern| (role, pattern));
        Role::ALL.into_iter().flat_map(of_role)
    }

    /// Whether the document with this pattern is in the feature's own directory.
    pub fn is_inside(&self, pattern: Pattern) -> bool {
        !pattern.inside.is_empty()
            && (pattern.dir, pattern.entry) == (self.tasks.dir, self.tasks.entry)
    }

    /// The patterns of the documents that are one feature's own, but lie apart from it.
    pub(crate) fn patterns_outside(&self) -> impl Iterator<Item = Pattern> {
        let patterns = self.all_patterns().map(|(_, pattern)| pattern);
        patterns.filter(|&pattern| {
            pattern != self.tasks && pattern.has_name() && !self.is_inside(pattern)
        })
    }

    /// Whether a feature is whole without the document that has this pattern.
    pub(crate) fn is_optional(&self, pattern: Pattern) -> bool {
        self.optional_roles.iter().any(|role| self.patterns(*role).contains(&pattern))
    }

    /// The `dir` of `pattern` in the project at `base`, whose features are in `specs`.
    pub(crate) fn dir_of(&self, pattern: Pattern, specs: &Path, base: &Path) -> PathBuf {
        if pattern.dir == self.tasks.dir { specs.to_owned() } else { pattern.dir_under(base) }
    }

    /// Every path inside a feature's directory that a document with a role may have.
    pub fn role_documents(&self) -> impl Iterator<Item = &'static str> {
        let inside = self.all_patterns().filter(|(_, pattern)| self.is_inside(*pattern));
        inside.map(|(_, pattern)| pattern.inside)
    }

    /// The role of the document with this path inside a feature's directory.
    pub fn role_of(&self, name: &str) -> Option<Role> {
        self.all_patterns().find(|(_, pattern)| pattern.inside == name).map(|(role, _)| role)
    }

    /// The name of the feature that `entry` of the specs directory would be.
    pub fn name_of<'e>(&self, entry: &'e OsStr) -> Option<Cow<'e, str>> {
        self.name_by(self.tasks, entry)
    }

    /// The name that `pattern` finds in `entry`, unless that is the document of another role.
    pub(crate) fn name_by<'e>(&self, pattern: Pattern, entry: &'e OsStr) -> Option<Cow<'e, str>> {
        let takes_it = |other: Pattern| {
            other.inside.is_empty()
                && other.dir == pattern.dir
                && other.rank() > pattern.rank()
                && other.name_in(entry).is_some()
        };
        let is_taken =
            pattern.inside.is_empty() && self.all_patterns().any(|(_, other)| takes_it(other));
        pattern.name_in(entry).filter(|_| !is_taken)
    }

    /// Whether a directory of this name in a feature has a meaning of its own.
    pub(crate) fn knows_directory(&self, name: &OsStr) -> bool {
        let others = self.other_documents.iter().filter_map(|other| other.name.strip_suffix('/'));
        others.chain([CHECKLISTS_DIR]).any(|known| name == known)
    }

    /// The directory that has `specs` as this layout's specs directory.
    pub(crate) fn project_of<'p>(&self, specs: &'p Path) -> Option<&'p Path> {
        let depth = Path::new(self.tasks.dir).iter().count();
        specs.ancestors().nth(depth).filter(|_| specs.ends_with(self.tasks.dir))
    }
}
