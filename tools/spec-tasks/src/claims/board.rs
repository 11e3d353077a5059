//! The claims files of all worktrees: finding, reading and saving them.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use base::{Result, record};
use documents::tasks::List;
use frame::{Context, Locked, Target, input};
use project::layout::LOCAL_DIR;
use project::{Project, Root, WorkTree};

use super::file::{self, Entry, State};
use super::key::Keys;
use super::list_name::{ListName, differ_in_number};

const FILE_NAME: &str = "claims.json";

/// The project as it is in one worktree.
pub struct Checkout {
    /// The project's root there.
    pub dir: PathBuf,
    /// `None` without git.
    pub tree: Option<WorkTree>,
    pub entries: Vec<Entry>,
}

impl Checkout {
    fn read(dir: PathBuf, tree: Option<WorkTree>) -> Result<Self> {
        let entries = file::read(&dir.join(LOCAL_DIR).join(FILE_NAME))?;
        Ok(Self { dir, tree, entries })
    }

    pub fn branch(&self) -> Option<String> {
        self.tree.as_ref()?.branch()
    }

    pub(super) fn has(&self, list: &str) -> bool {
        self.dir.join(list).exists()
    }

    /// Whether the task of `entry` is open in its copy of the list.
    fn has_open(&self, entry: &Entry) -> bool {
        let Ok(Some(bytes)) = input::try_read(&self.dir.join(&entry.list)) else { return false };
        List::parse(&bytes).is_ok_and(|list| {
            Keys::new(&list).find(&entry.task).is_some_and(|task| !task.is_done())
        })
    }

    /// Whether its copy of this list is gone or all done.
    fn has_no_work_in(&self, list: &str) -> bool {
        input::try_read(&self.dir.join(list)).is_ok_and(|bytes| {
            let bytes = bytes.unwrap_or_default();
            List::parse(&bytes).is_ok_and(|list| list.tasks().all(|task| task.is_done()))
        })
    }
}

pub struct Board {
    root: Root,
    pub(super) here: Checkout,
    pub(super) others: Vec<Checkout>,
    /// The names of the lists that have entries.
    lists: BTreeSet<String>,
    /// Once the lock is held: this worktree's claims file, and the `.gitignore` beside it.
    locked: Option<OwnFiles>,
}

struct OwnFiles {
    claims: Locked,
    ignore: Locked,
}

impl Board {
    /// The root that has the claims on the list at `file`. It depends on where the list is, so that
    /// agents agree on it wherever they were started.
    pub fn root_for(project: &Project, file: &Path, cx: &Context) -> Result<Root> {
        let root = &project.root;
        if project.is_own_specs() && project.specs().is_ok_and(|specs| file.starts_with(specs)) {
            return Ok(root.clone());
        }
        let real = root.boundary().resolve(file)?;
        let is_in_specs = project.specs().is_ok_and(|specs| real.starts_with(specs));
        if (root.pinned || is_in_specs) && real.starts_with(&root.dir) {
            return Ok(root.clone());
        }
        Root::of_file(&real, cx)
    }

    /// Reads the claims without a lock, which is enough to report them.
    pub fn read(root: Root) -> Result<Self> {
        let own = root.work_tree();
        let mut others = vec![];
        if let Some(own) = &own {
            for other in own.others() {
                others.push(Checkout::read(root.dir_in(own, &other), Some(other))?);
            }
        }
        let here = Checkout::read(root.dir.clone(), own)?;
        let entries = others.iter().chain([&here]).flat_map(|checkout| &checkout.entries);
        let lists = entries.map(|entry| entry.list.clone()).collect();
        Ok(Self { root, here, others, lists, locked: None })
    }

    /// Reads the claims under the lock that all worktrees share, and locks `targets` as well.
    pub fn lock(
        root: Root,
        mut targets: Vec<Target>,
        cx: &mut Context,
    ) -> Result<(Self, Vec<Locked>)> {
        let count = targets.len();
        targets.extend(root.local_targets(FILE_NAME)?);
        let shared = root.work_tree().and_then(|tree| tree.common_dir());
        let mut locked = cx.changes.lock_with(targets, shared.as_deref())?;
        let own = OwnFiles { claims: locked.remove(count), ignore: locked.remove(count) };
        Ok((Self { locked: Some(own), ..Self::read(root)? }, locked))
    }

    pub(super) fn checkouts(&self) -> impl Iterator<Item = &Checkout> {
        [&self.here].into_iter().chain(&self.others)
    }

    /// What entries call the list at `file`.
    pub(super) fn name_of(&self, file: &Path) -> Result<ListName> {
        let real = self.root.boundary().resolve(file)?;
        let own = record::path(real.strip_prefix(&self.root.dir).unwrap_or(&real))?;
        let own = own.as_str().unwrap_or_default().to_owned();
        // A worktree that has both shows that they are two lists.
        let is_renumbered = |other: &&String| {
            differ_in_number(other, &own)
                && !self.checkouts().any(|checkout| checkout.has(other) && checkout.has(&own))
        };
        let renumbered = self.lists.iter().filter(is_renumbered).cloned().collect();
        Ok(ListName { own, renumbered })
    }

    /// Whether any task of the list at `file` was ever claimed.
    pub fn knows(&self, file: &Path) -> Result<bool> {
        Ok(!self.lists.is_empty()
            && self.name_of(file)?.all().any(|name| self.lists.contains(name)))
    }

    /// The claims that this worktree holds on open tasks of other lists than the one at `file`.
    pub fn held_on_other_lists(&self, file: &Path) -> Result<Vec<&Entry>> {
        let name = self.name_of(file)?;
        let is_superseded = |entry: &Entry| {
            let mut others = self.others.iter().flat_map(|checkout| &checkout.entries);
            others.any(|other| {
                other.turn > entry.turn && other.task == entry.task && other.list == entry.list
            })
        };
        let is_held = |entry: &&Entry| {
            entry.state == State::Held
                && !name.is(&entry.list)
                && !is_superseded(entry)
                && self.here.has_open(entry)
        };
        Ok(self.here.entries.iter().filter(is_held).collect())
    }

    /// This worktree's claims file, with these entries in place of those for one list.
    pub(super) fn rewritten(&self, list: &ListName, entries: Vec<Entry>) -> Result<Vec<u8>> {
        let (before, mut kept): (Vec<_>, Vec<_>) =
            self.here.entries.iter().cloned().partition(|entry| list.is(&entry.list));
        // Starting on a list is the moment to forget those on which no work is left anywhere.
        if before.is_empty() {
            let mut over: BTreeSet<_> = kept.iter().map(|entry| entry.list.clone()).collect();
            over.retain(|list| {
                !self.may_be_renumbered(list)
                    && self.checkouts().all(|checkout| checkout.has_no_work_in(list))
            });
            kept.retain(|entry| !over.contains(&entry.list));
        }
        kept.extend(entries);
        file::to_bytes(&kept)
    }

    /// Whether `list` is gone, but its feature may be here under another number.
    fn may_be_renumbered(&self, list: &str) -> bool {
        let Some(feature) = Path::new(list).parent().filter(|_| !self.here.has(list)) else {
            return false;
        };
        let beside = feature.parent().and_then(|dir| input::entries(&self.here.dir.join(dir)).ok());
        let name = feature.file_name().unwrap_or_default().to_string_lossy();
        beside
            .into_iter()
            .flatten()
            .any(|other| differ_in_number(&other.name.to_string_lossy(), &name))
    }

    /// Hands the frame a new claims file for this worktree. The board must have been locked.
    pub fn save(&self, content: Vec<u8>, cx: &mut Context) {
        let own = self.locked.as_ref().expect("claims change only under the lock");
        project::hide_from_git(&own.ignore, &mut cx.changes);
        cx.changes.replace(&own.claims, content);
    }
}
