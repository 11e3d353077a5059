//! Where workflows live, and which one a command means.

use std::path::{Path, PathBuf};

use shared::project::{self, Boundary, Origin, Root, Stamp, Target};
use shared::time::Time;
use shared::{Context, Error, Locked, Result, input, text};

use crate::args::check_name;
use crate::format;
use crate::state::State;

const STORE: &str = ".wf-state";
pub const STATE_FILE: &str = "state.json";

pub struct Store {
    pub dir: PathBuf,
    boundary: Boundary,
    origin: Origin,
    /// The root, unless the store was named outright.
    root: Option<Root>,
}

impl Store {
    pub fn find(cx: &mut Context, state_dir: Option<PathBuf>) -> Result<Self> {
        let root = Root::find(cx)?;
        if let Some(dir) = state_dir.or(input::env("WF_STATE_DIR").map(PathBuf::from)) {
            return Ok(Self {
                dir: project::absolute(&dir)?,
                boundary: root.boundary(),
                origin: Origin::Typed,
                root: None,
            });
        }
        let in_project = root.marker.is_some() || root.pinned;
        let base = root.dir.ancestors().find(|dir| in_project || dir.join(STORE).is_dir());
        let store = Self::at(base.unwrap_or(&root.dir), &root);
        Ok(Self { root: Some(root), ..store })
    }

    fn at(base: &Path, root: &Root) -> Self {
        Self {
            dir: base.join(STORE),
            boundary: root.boundary_at(base),
            origin: Origin::Derived,
            root: None,
        }
    }

    /// In a linked worktree, the same project's store in the main one.
    pub fn main(&self) -> Option<Self> {
        let root = self.root.as_ref()?;
        Some(Self::at(&root.dir_in_main()?, root))
    }

    pub fn own(&self, name: String) -> Workflow {
        Workflow {
            dir: self.dir.join(&name),
            name,
            boundary: self.boundary.clone(),
            origin: self.origin,
        }
    }

    /// The workflow of this name, which need not exist.
    pub fn workflow(&self, name: String) -> Result<Workflow> {
        let own = self.own(check_name("workflow", name)?);
        if !own.exists()?
            && let Some(main) = self.main().map(|main| main.own(own.name.clone()))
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
            let name =
                entry.name.into_string().ok().and_then(|name| check_name("workflow", name).ok());
            if let Some(workflow) = name.map(|name| self.own(name))
                && workflow.exists()?
            {
                workflows.push(workflow);
            }
        }
        workflows.sort_by(|a, b| a.name.cmp(&b.name));
        Ok(workflows)
    }

    /// The workflow changed last, provided that no other is unfinished.
    pub fn last_changed(&self) -> Result<Workflow> {
        let mut workflows = self.workflows()?;
        if workflows.len() <= 1 {
            return workflows.pop().ok_or_else(|| {
                let error = Error::bad(format!("no workflow in {}", self.dir.display()))
                    .hint("start one with: wf-state init NAME");
                match self
                    .main()
                    .and_then(|main| main.workflows().ok())
                    .filter(|main| !main.is_empty())
                {
                    Some(main) => error.hint(text::choices(
                        "or name one of the main worktree's with -w",
                        main.iter().map(|w| &w.name),
                    )),
                    None => error,
                }
            });
        }
        let mut dated = vec![];
        for workflow in workflows {
            let state = workflow.try_read().map_err(|e| e.hint("name another workflow with -w"))?;
            dated.extend(state.map(|state| (state.is_finished(), state.updated, workflow)));
        }
        dated.sort_by(|a, b| b.1.cmp(&a.1));
        if dated.iter().skip(1).any(|(finished, ..)| !finished) {
            let open = dated.iter().enumerate().filter(|(i, (finished, ..))| *i == 0 || !finished);
            let names = open.map(|(_, (finished, _, w))| {
                format!("{}{}", w.name, if *finished { " (finished)" } else { "" })
            });
            return Err(Error::bad("more than one workflow could be meant")
                .hint(text::choices("name one with -w", names)));
        }
        let last = dated.into_iter().next().map(|(.., workflow)| workflow);
        last.ok_or_else(|| Error::bad("every workflow has just been dropped"))
    }
}

pub struct Workflow {
    pub name: String,
    pub dir: PathBuf,
    boundary: Boundary,
    origin: Origin,
}

impl Workflow {
    pub fn exists(&self) -> Result<bool> {
        Ok(input::metadata(&self.dir.join(STATE_FILE))?.is_some())
    }

    pub fn try_read(&self) -> Result<Option<State>> {
        format::read(&self.dir.join(STATE_FILE), State::from_fields)
    }

    pub fn read(&self) -> Result<State> {
        self.try_read()?.ok_or_else(|| self.needs_init())
    }

    pub fn missing(&self) -> Error {
        let (name, store) = (&self.name, self.dir.parent().unwrap_or(&self.dir));
        let error = Error::bad(format!("no workflow '{name}' in {}", store.display()));
        let siblings = input::entries(store).unwrap_or_default().into_iter();
        let mut others: Vec<_> = siblings
            .filter(|entry| store.join(&entry.name).join(STATE_FILE).exists())
            .map(|entry| entry.name)
            .collect();
        others.sort();
        if others.is_empty() {
            error
        } else {
            error.hint(text::choices("workflows", others.iter().map(|name| name.display())))
        }
    }

    pub fn needs_init(&self) -> Error {
        // A workflow that is named like a feature is most likely one's.
        let machine =
            if Stamp::of(self.name.as_bytes()).is_some() { " --machine spec" } else { "" };
        self.missing().hint(format!("start it with: wf-state init {}{machine}", self.name))
    }

    /// The workflow's directory as an entry of the store, and its state file. Locking the second
    /// shuts out every other writer of this workflow.
    pub fn targets(&self) -> Result<[Target; 2]> {
        Ok([self.boundary.entry(&self.dir, self.origin)?, self.entry(STATE_FILE)?])
    }

    /// A name in the workflow's directory, which is not followed if it is a link.
    pub fn entry(&self, name: &str) -> Result<Target> {
        self.boundary.entry(&self.dir.join(name), self.origin)
    }

    /// Takes the lock that every writer of this workflow holds.
    pub fn lock(&self, cx: &mut Context) -> Result<()> {
        cx.changes.lock_one(self.entry(STATE_FILE)?).map(drop)
    }

    /// Readies a file of this locked workflow for writing.
    pub fn target(&self, cx: &mut Context, file: impl AsRef<Path>) -> Result<Locked> {
        cx.changes.lock_one(self.boundary.target(&self.dir.join(file), self.origin)?)
    }

    pub fn save(&self, cx: &mut Context, state: State) -> Result<()> {
        let target = self.target(cx, STATE_FILE)?;
        cx.changes.replace(&target, State { updated: Time::now().rfc3339(), ..state }.into_bytes());
        Ok(())
    }
}
