//! Where workflows live, and how one is read, locked and saved.

use std::path::{Path, PathBuf};

use base::time::Time;
use base::{Error, Record, Result, record, text, word};
use frame::{Boundary, Context, Locked, Origin, Reply, Target, input, key};
use project::{Project, Root, Stamp};

use crate::state::State;

const STORE: &str = ".wf-state";
pub const STATE_FILE: &str = "state.json";

/// A directory of workflows.
pub struct Store {
    pub dir: PathBuf,
    /// What stored paths are relative to: the root or, outside any project, the store's parent.
    pub base: PathBuf,
    root: Root,
    boundary: Boundary,
    /// `Typed` if the store was named outright.
    origin: Origin,
}

impl Store {
    pub fn find(cx: &mut Context, state_dir: Option<PathBuf>) -> Result<Self> {
        let root = Root::find(cx)?;
        if let Some(dir) = state_dir.or(input::env("WF_STATE_DIR").map(PathBuf::from)) {
            let usual = Self::at(&root.dir, &root);
            return Ok(Self { dir: frame::paths::absolute(&dir)?, origin: Origin::Typed, ..usual });
        }
        let in_project = root.marker.is_some() || root.pinned;
        let base = root.dir.ancestors().find(|dir| in_project || dir.join(STORE).is_dir());
        Ok(Self::at(base.unwrap_or(&root.dir), &root))
    }

    fn at(base: &Path, root: &Root) -> Self {
        Self {
            dir: base.join(STORE),
            base: base.to_owned(),
            root: root.clone(),
            boundary: root.boundary_at(base),
            origin: Origin::Derived,
        }
    }

    pub fn project(&self, cx: &mut Context) -> Result<Project> {
        Project::at(self.root.clone(), cx)
    }

    /// In a linked worktree, the same project's store in the main one.
    pub fn main(&self) -> Option<Self> {
        if self.origin == Origin::Typed {
            return None;
        }
        Some(Self::at(&self.root.dir_in_main()?, &self.root))
    }

    /// The workflow of this name in this store, which need not exist.
    pub fn own(&self, name: String) -> Result<Workflow> {
        Workflow::new(&self.dir, name, &self.boundary, self.origin)
    }

    /// The workflow of this name here or else in the main worktree. It need not exist.
    pub fn workflow(&self, name: String) -> Result<Workflow> {
        let own = self.own(name)?;
        if !own.exists()?
            && let Some(main) = self.main().map(|main| main.own(own.name.clone())).transpose()?
            && main.exists()?
        {
            return Ok(main);
        }
        Ok(own)
    }

    /// The workflows here, by name.
    pub fn workflows(&self) -> Result<Vec<Workflow>> {
        let mut workflows = vec![];
        for entry in input::entries(&self.dir)?.into_iter().filter(|entry| entry.is_dir) {
            if let Ok(name) = entry.name.into_string()
                && let Ok(workflow) = self.own(name)
                && workflow.exists()?
            {
                workflows.push(workflow);
            }
        }
        workflows.sort_by(|a, b| a.name.cmp(&b.name));
        Ok(workflows)
    }
}

pub struct Workflow {
    pub name: String,
    pub dir: PathBuf,
    /// Whether the name is known to be, or looks like, that of a feature.
    pub is_of_feature: bool,
    boundary: Boundary,
    origin: Origin,
}

impl Workflow {
    fn new(store: &Path, name: String, boundary: &Boundary, origin: Origin) -> Result<Self> {
        let name = check_name("workflow", name)?;
        let is_of_feature = Stamp::of(name.as_bytes()).is_some();
        Ok(Self { dir: store.join(&name), name, is_of_feature, boundary: boundary.clone(), origin })
    }

    fn store_dir(&self) -> &Path {
        self.dir.parent().unwrap_or(&self.dir)
    }

    /// The workflow of another name in the same store.
    pub fn sibling(&self, name: String) -> Result<Self> {
        Self::new(self.store_dir(), name, &self.boundary, self.origin)
    }

    pub fn exists(&self) -> Result<bool> {
        Ok(input::metadata(&self.dir.join(STATE_FILE))?.is_some())
    }

    pub fn try_read(&self) -> Result<Option<State>> {
        State::read(&self.dir.join(STATE_FILE))
    }

    pub fn read(&self) -> Result<State> {
        self.try_read()?.ok_or_else(|| self.needs_init())
    }

    /// The state, for a command about many workflows, which one damaged file must not stop.
    pub fn read_or_warn(&self, cx: &mut Context) -> Option<State> {
        self.try_read().inspect_err(|error| cx.warn(error.to_string())).ok().flatten()
    }

    /// Takes the lock that every writer of this workflow holds, making its directory if need be.
    pub fn lock(&self, cx: &mut Context) -> Result<LockedWorkflow<'_>> {
        // These two differ only where the state file is a link.
        let mut locked =
            cx.changes.lock(vec![self.target(STATE_FILE)?, self.entry(STATE_FILE)?])?;
        Ok(LockedWorkflow { workflow: self, state_file: locked.swap_remove(0) })
    }

    /// Locks a workflow that exists, and then reads it.
    pub fn open(&self, cx: &mut Context) -> Result<(LockedWorkflow<'_>, State)> {
        if !self.exists()? {
            return Err(self.needs_init());
        }
        Ok((self.lock(cx)?, self.read()?))
    }

    /// Locks the store, and gives this workflow's entry in it. Do this before any `lock`.
    pub fn lock_name(&self, cx: &mut Context) -> Result<Locked> {
        cx.changes.lock_one(self.name_in_store()?)
    }

    /// Locks the store and each of `workflows`, and gives their entries in the store.
    pub fn lock_directories(workflows: &[&Self], cx: &mut Context) -> Result<Vec<Locked>> {
        let names = workflows.iter().map(|workflow| workflow.name_in_store());
        let contents = workflows.iter().map(|workflow| workflow.entry(STATE_FILE));
        let mut locked = cx.changes.lock(names.chain(contents).collect::<Result<_>>()?)?;
        locked.truncate(workflows.len());
        Ok(locked)
    }

    fn name_in_store(&self) -> Result<Target> {
        self.boundary.entry(&self.dir, self.origin)
    }

    /// A name in the workflow's directory, which is not followed if it is a link.
    pub fn entry(&self, name: &str) -> Result<Target> {
        self.boundary.entry(&self.dir.join(name), self.origin)
    }

    fn target(&self, file: &str) -> Result<Target> {
        self.boundary.target(&self.dir.join(file), self.origin)
    }

    /// A reply about this workflow.
    pub fn reply(&self, keys: Record) -> Reply {
        let mut record = record! { key::WORKFLOW_ID => self.name.as_str() };
        record.extend(keys);
        Reply::new(record)
    }

    pub fn refuse_link(&self) -> Result<()> {
        if self.dir.is_symlink() {
            let dir = self.dir.display();
            return Err(Error::bad(format!(
                "{dir} is a link, which is not followed to remove or rename"
            )));
        }
        Ok(())
    }

    pub fn finished(&self) -> Error {
        Error::no(format!("workflow '{}' is finished", self.name))
    }

    pub fn missing(&self) -> Error {
        let (name, store) = (&self.name, self.store_dir());
        let error = Error::bad(format!("no workflow '{name}' in {}", store.display()));
        match &self.others()[..] {
            [] => error,
            others => error.hint(text::choices("workflows", others)),
        }
    }

    /// The names of the workflows that are stored beside it, in order.
    fn others(&self) -> Vec<String> {
        let store = self.store_dir();
        let siblings = input::entries(store).unwrap_or_default().into_iter();
        let mut others: Vec<_> = siblings
            .filter(|entry| !entry.is_hidden() && store.join(&entry.name).join(STATE_FILE).exists())
            .map(|entry| entry.name.to_string_lossy().into_owned())
            .collect();
        others.sort();
        others
    }

    fn needs_init(&self) -> Error {
        let (name, machine) = (&self.name, if self.is_of_feature { " --machine spec" } else { "" });
        let old = self.others().into_iter().rfind(|other| Stamp::have_one_slug(other, name));
        let rename = old
            .map(|old| format!("or, if the feature was renumbered: wf-state rename {old} {name}"));
        self.missing().hint(format!("start it with: wf-state init {name}{machine}")).hints(rename)
    }
}

/// A workflow that no other command is changing. Only this can write its files.
pub struct LockedWorkflow<'a> {
    pub workflow: &'a Workflow,
    state_file: Locked,
}

impl LockedWorkflow<'_> {
    /// Readies another of the workflow's files for writing.
    pub fn file(&self, path: &str, cx: &mut Context) -> Result<Locked> {
        cx.changes.lock_one(self.workflow.target(path)?)
    }

    /// Replaces the state, and hands its values back.
    pub fn save(&self, state: State, cx: &mut Context) -> Result<Record> {
        let state = State { updated: Time::now().rfc3339(), ..state };
        let (bytes, values) =
            state.into_bytes_and_values().map_err(|e| e.at(self.state_file.path().display()))?;
        cx.changes.replace(&self.state_file, bytes);
        Ok(values)
    }
}

/// Refuses a name that is not safe as a file name.
pub fn check_name(what: &str, name: String) -> Result<String> {
    let is_allowed = |c| word::is_slug_char(c) || "._-".contains(c);
    if name.is_empty() || name.starts_with('.') || !name.chars().all(is_allowed) {
        return Err(Error::bad(format!("'{}' cannot name a {what}", text::clip(&name, 60)))
            .hint("use letters, digits, '.', '_' and '-', with no leading dot"));
    }
    Ok(name)
}
