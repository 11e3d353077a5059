//! Where workflows live, and how one is read, locked and saved.

use std::path::{Path, PathBuf};

use base::time::Time;
use base::{Error, Record, Result, record, text, word};
use frame::{Boundary, Context, Locked, Origin, Reply, Target, input, key};
use project::{Project, Root, Stamp};

use crate::feature;
use crate::home::Home;
use crate::machine::Machine;
use crate::state::State;

const STORE: &str = ".wf-state";
pub const STATE_FILE: &str = "state.json";

/// A directory of workflows.
#[derive(Clone)]
pub struct Store {
    pub dir: PathBuf,
    /// What stored paths are relative to: the root or, outside any project, the store's parent.
    pub base: PathBuf,
    pub root: Root,
    boundary: Boundary,
    /// `Typed` if the store was named outright.
    origin: Origin,
    /// The store that releases up to 1.1.0 used from here, where they found another root.
    former: Option<Box<Store>>,
}

impl Store {
    pub fn find(cx: &mut Context, state_dir: Option<PathBuf>) -> Result<Self> {
        let root = Root::find(cx)?;
        let state_dir = match state_dir {
            None => variable("WF_STATE_DIR")?.map(PathBuf::from),
            typed => typed,
        };
        if let Some(dir) = state_dir {
            let usual = Self::at(&root.dir, &root);
            return Ok(Self { dir: frame::paths::absolute(&dir)?, origin: Origin::Typed, ..usual });
        }
        let mut store = Self::of(&root)?;
        if let Some(former) = root.former(cx)? {
            store.former =
                Some(Box::new(Self::of(&former)?)).filter(|former| former.dir != store.dir);
        }
        Ok(store)
    }

    /// The store at the root or, outside any project, the nearest one.
    fn of(root: &Root) -> Result<Self> {
        if root.marker.is_none() && !root.pinned {
            for dir in root.dir.ancestors() {
                if input::is_dir(&dir.join(STORE))? {
                    return Ok(Self::at(dir, root));
                }
            }
        }
        Ok(Self::at(&root.dir, root))
    }

    fn at(base: &Path, root: &Root) -> Self {
        Self {
            dir: base.join(STORE),
            base: base.to_owned(),
            root: root.clone(),
            boundary: root.boundary_at(base),
            origin: Origin::Derived,
            former: None,
        }
    }

    pub fn project(&self, cx: &mut Context) -> Result<Project> {
        Project::at(self.root.clone(), cx)
    }

    pub fn home(&self) -> Result<Home> {
        let real = if self.origin == Origin::Typed { input::real_path(&self.dir)? } else { None };
        Ok(Home { root: self.base.clone(), store: real.unwrap_or_else(|| self.dir.clone()) })
    }

    /// The same project's store in the main worktree or, if the repository is bare, in each other.
    fn shared(&self) -> Vec<Self> {
        if self.origin == Origin::Typed {
            return vec![];
        }
        self.root.shared_dirs().iter().map(|dir| Self::at(dir, &self.root)).collect()
    }

    /// How messages speak of the shared stores.
    pub fn sharer(&self) -> &'static str {
        if self.root.dir_in_main().is_some() { "the main worktree" } else { "another worktree" }
    }

    pub fn is_own(&self, workflow: &Workflow) -> bool {
        workflow.store.dir == self.dir || self.is_former(workflow)
    }

    fn is_former(&self, workflow: &Workflow) -> bool {
        self.former.as_ref().is_some_and(|former| former.dir == workflow.store.dir)
    }

    /// The store whose root the relative paths of `workflow` start from.
    pub fn judging<'a>(&'a self, workflow: &'a Workflow) -> &'a Self {
        if self.is_former(workflow) { &workflow.store } else { self }
    }

    /// The workflow of this name in this worktree, which need not exist.
    pub fn own(&self, name: String) -> Result<Workflow> {
        if let Some(former) = &self.former
            && let old = Workflow::new(former, name.clone())?
            && old.exists()?
        {
            return Ok(old);
        }
        Workflow::new(self, name)
    }

    /// The workflow of this name here or else in a shared store. It need not exist.
    pub fn workflow(&self, name: String) -> Result<Workflow> {
        let own = self.own(name)?;
        if own.exists()? {
            return Ok(own);
        }
        let mut found = vec![];
        for store in self.shared() {
            let other = Workflow::new(&store, own.name.clone())?;
            found.extend(other.exists()?.then_some(other));
        }
        if found.len() > 1 {
            let roots = found.iter().map(|workflow| workflow.store.base.display());
            return Err(Error::bad(format!("several worktrees have a workflow '{}'", own.name))
                .hint(text::choices("name one with -C", roots)));
        }
        Ok(found.pop().unwrap_or(own))
    }

    /// The workflows of this worktree, by name.
    pub fn workflows(&self) -> Result<Vec<Workflow>> {
        Self::workflows_of(self.former.as_deref().into_iter().chain([self]))
    }

    /// The workflows of the shared stores, by name.
    pub fn shared_workflows(&self) -> Result<Vec<Workflow>> {
        Self::workflows_of(&self.shared())
    }

    /// Of several with one name, that of the first store.
    fn workflows_of<'a>(stores: impl IntoIterator<Item = &'a Self>) -> Result<Vec<Workflow>> {
        let mut workflows = vec![];
        for store in stores {
            for entry in input::entries(&store.dir)?.into_iter().filter(|entry| entry.is_dir) {
                if let Ok(name) = entry.name.into_string()
                    && let Ok(workflow) = Workflow::new(store, name)
                    && workflow.exists()?
                {
                    workflows.push(workflow);
                }
            }
        }
        workflows.sort_by(|a, b| a.name.cmp(&b.name));
        workflows.dedup_by(|a, b| a.name == b.name);
        Ok(workflows)
    }
}

/// A variable that stands for an option. An empty one is refused as the option would be, since it
/// is most often what a failed command left.
pub fn variable(name: &str) -> Result<Option<std::ffi::OsString>> {
    match std::env::var_os(name) {
        Some(value) if value.is_empty() => {
            Err(Error::bad(format!("{name} is empty")).hint("give it a value, or unset it"))
        }
        value => Ok(value),
    }
}

pub struct Workflow {
    pub name: String,
    pub dir: PathBuf,
    /// Whether the name is known to be, or looks like, that of a feature.
    pub is_of_feature: bool,
    pub store: Store,
}

impl Workflow {
    fn new(store: &Store, name: String) -> Result<Self> {
        let name = check_name("workflow", name)?;
        let is_of_feature = Stamp::of(name.as_bytes()).is_some();
        Ok(Self { dir: store.dir.join(&name), name, is_of_feature, store: store.clone() })
    }

    /// The workflow of another name in the same store.
    pub fn sibling(&self, name: String) -> Result<Self> {
        Self::new(&self.store, name)
    }

    pub fn exists(&self) -> Result<bool> {
        input::exists(&self.dir.join(STATE_FILE))
    }

    pub fn try_read(&self) -> Result<Option<State>> {
        let path = self.dir.join(STATE_FILE);
        let Some(bytes) = input::try_read(&path)? else { return Ok(None) };
        let mut state = State::parse(bytes, &path)?;
        state.home = Some(self.bring(&mut state.values, state.home.take())?);
        Ok(Some(state))
    }

    /// Makes the paths in `values` follow the project from where they were `saved`.
    pub fn bring(&self, values: &mut Record, saved: Option<Home>) -> Result<Home> {
        self.store.home()?.bring(values, saved, &self.name, &self.store.root)
    }

    pub fn read(&self) -> Result<State> {
        self.try_read()?.ok_or_else(|| self.needs_init(None))
    }

    /// Whether it is finished. A damaged one is not, and gives a warning.
    pub fn is_finished(&self, cx: &mut Context) -> Result<bool> {
        let path = self.dir.join(STATE_FILE);
        let state = input::try_read(&path)?.map(|bytes| State::parse(bytes, &path)).transpose();
        Ok(state
            .inspect_err(|error| cx.warn(error.to_string()))
            .is_ok_and(|state| state.is_some_and(|state| state.is_finished())))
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
            return Err(self.needs_init(None));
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
        self.store.boundary.entry(&self.dir, self.store.origin)
    }

    /// A name in the workflow's directory, which is not followed if it is a link.
    pub fn entry(&self, name: &str) -> Result<Target> {
        self.store.boundary.entry(&self.dir.join(name), self.store.origin)
    }

    fn target(&self, file: &str) -> Result<Target> {
        self.store.boundary.target(&self.dir.join(file), self.store.origin)
    }

    /// A reply about this workflow.
    pub fn reply(&self, keys: Record) -> Reply {
        let mut record = record! { key::WORKFLOW_ID => self.name.as_str() };
        record.extend(keys);
        Reply::new(record)
    }

    /// Why it cannot be removed or renamed, if it is a link.
    pub fn objection_to_link(&self) -> Result<Option<Error>> {
        let is_link = input::own_metadata(&self.dir)?.is_some_and(|meta| meta.is_symlink());
        let dir = self.dir.display();
        Ok(is_link.then(|| {
            Error::bad(format!("{dir} is a link, which is not followed to remove or rename"))
        }))
    }

    pub fn refuse_link(&self) -> Result<()> {
        self.objection_to_link()?.map_or(Ok(()), Err)
    }

    pub fn finished(&self) -> Error {
        Error::no(format!("workflow '{}' is finished", self.name))
    }

    pub fn missing(&self) -> Error {
        let (name, store) = (&self.name, &self.store.dir);
        let error = Error::bad(format!("no workflow '{name}' in {}", store.display()));
        match &self.others()[..] {
            [] => error,
            others => error.hint(text::choices("workflows", others)),
        }
    }

    /// The names of the workflows that are stored beside it, in order.
    fn others(&self) -> Vec<String> {
        // They only add to a message, which is an error already.
        self.store.workflows().unwrap_or_default().into_iter().map(|other| other.name).collect()
    }

    /// Says how to start it, in a state from which it can `move_to` the one that was asked for.
    pub fn needs_init(&self, move_to: Option<&str>) -> Error {
        let (name, options) = (&self.name, Machine::options_to_start(self.is_of_feature, move_to));
        let old = self.others().into_iter().rfind(|other| Stamp::have_one_slug(other, name));
        let rename = old
            .map(|old| format!("or, if the feature was renumbered: wf-state rename {old} {name}"));
        self.missing().hint(format!("start it with: wf-state init {name}{options}")).hints(rename)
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
    pub fn save(&self, mut state: State, cx: &mut Context) -> Result<Record> {
        let store = &self.workflow.store;
        state.updated = Time::now().rfc3339();
        if state.home.is_none() {
            state.home = Some(store.home()?);
        }
        if state.archived.is_none()
            && let Some(path) = feature::path(&state.values)
        {
            state.archived =
                Some(Project::archived_namesakes(&store.root, &store.base.join(path), cx)?);
        }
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
