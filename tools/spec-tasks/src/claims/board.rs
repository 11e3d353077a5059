//! The claims files of all worktrees: finding, reading and saving them.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::path::Path;

use base::{Result, record};
use documents::tasks::{List, Task};
use documents::team::Keys;
use frame::{Context, Locked, Target, input};
use project::{Project, Root, WorkTree};

use super::checkout::{Checkout, FILE_NAME};
use super::file::{self, Entry, State};
use super::list_name::{ListName, are_alike, differ_in_number, renumbered};
use super::worktree;

pub struct Board {
    root: Root,
    pub here: Checkout,
    pub others: Vec<Checkout>,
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

    /// Reads the claims without a lock, which is enough to report them. A file that is damaged
    /// draws a warning.
    pub fn read(root: Root, cx: &mut Context) -> Result<Self> {
        let board = Self::open(root)?;
        for damage in board.checkouts().filter_map(|checkout| checkout.damage.as_ref()) {
            cx.warn(format!("some claims are not known: {damage}"));
        }
        Ok(board)
    }

    fn open(root: Root) -> Result<Self> {
        let own = WorkTree::find(&root.dir)?;
        let mut others = vec![];
        if let Some(own) = &own {
            for other in own.others() {
                others.push(Checkout::other(root.dir_in(own, &other), other));
            }
        }
        let here = Checkout::own(root.dir.clone(), own)?;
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
        let shared = WorkTree::find(&root.dir)?.and_then(|tree| tree.common_dir());
        let mut locked = cx.changes.lock_with(targets, shared.as_deref())?;
        let own = OwnFiles { claims: locked.remove(count), ignore: locked.remove(count) };
        let board = Self { locked: Some(own), ..Self::open(root)? };
        board.refuse_damage()?;
        Ok((board, locked))
    }

    pub fn is_locked(&self) -> bool {
        self.locked.is_some()
    }

    /// No claim may change while some are not known.
    pub fn refuse_damage(&self) -> Result<()> {
        self.checkouts().find_map(|checkout| checkout.damage.clone()).map_or(Ok(()), Err)
    }

    /// Warns of the worktrees whose claims cannot be seen from here.
    pub fn warn_of_unseen(&self, cx: &mut Context) -> Result<()> {
        let Some(own) = &self.here.tree else { return Ok(()) };
        let seen: Vec<_> = self.checkouts().filter_map(|checkout| checkout.tree.as_ref()).collect();
        let warnings = worktree::cut_off(own)?.into_iter().chain(worktree::lost(own, &seen)?);
        warnings.for_each(|warning| cx.warn(warning));
        Ok(())
    }

    pub fn checkouts(&self) -> impl Iterator<Item = &Checkout> {
        [&self.here].into_iter().chain(&self.others)
    }

    /// The other worktrees whose changes to `list` count: the main one, and those that have claimed.
    pub fn teammates(&self, list: &ListName) -> impl Iterator<Item = &Checkout> {
        self.others.iter().filter(|other| other.is_main || other.has_claimed(list))
    }

    /// The ids that the other worktrees' copies of the list at `file` have.
    pub fn ids_elsewhere(&self, file: &Path) -> Result<Vec<String>> {
        let (name, mut ids) = (self.name_of(file)?, BTreeSet::new());
        for bytes in self.others.iter().filter_map(|other| other.copy_of(&name)) {
            let list = List::parse(&bytes)?;
            ids.extend(list.entries().filter_map(|task| task.id().map(str::to_owned)));
        }
        Ok(ids.into_iter().collect())
    }

    /// What entries call the list at `file`.
    pub fn name_of(&self, file: &Path) -> Result<ListName> {
        let real = self.root.boundary().resolve(file)?;
        let own = record::path(real.strip_prefix(&self.root.dir).unwrap_or(&real))?;
        let own = own.as_str().unwrap_or_default().to_owned();
        let mut renumbered = vec![];
        for other in self.lists.iter().filter(|other| differ_in_number(other, &own)) {
            if self.is_renumbered(other, &own)? {
                renumbered.push(other.clone());
            }
        }
        Ok(ListName { own, renumbered })
    }

    /// Whether the list called `other` is the one that this worktree has as `own`.
    fn is_renumbered(&self, other: &str, own: &str) -> Result<bool> {
        let mut copy = None;
        for checkout in self.checkouts() {
            let Some(bytes) = input::try_read(&checkout.dir.join(other))? else { continue };
            // A worktree that has both shows that they are two lists.
            if checkout.has(own)? {
                return Ok(false);
            }
            copy = Some(bytes);
        }
        let bytes = input::try_read(&self.here.dir.join(own))?.unwrap_or_default();
        let list = List::parse(&bytes)?;
        if let Some(copy) = copy {
            return Ok(List::parse(&copy).is_ok_and(|copy| are_alike(&list, &copy, own)));
        }
        // With no copy left, only the claims tell what was in it.
        let entries = self.checkouts().flat_map(|checkout| &checkout.entries);
        let entries = entries.filter(|entry| entry.list == other);
        let words = entries.filter_map(|entry| entry.task.words.as_ref());
        let claimed: BTreeSet<_> = words.map(|words| renumbered(words, own)).collect();
        let is_claimed = |task: Task| claimed.contains(&renumbered(&task.text(), own));
        Ok(claimed.is_empty() || list.entries().any(is_claimed))
    }

    /// Whether any task of the list at `file` was ever claimed.
    pub fn knows(&self, file: &Path) -> Result<bool> {
        Ok(!self.lists.is_empty()
            && self.name_of(file)?.all().any(|name| self.lists.contains(name)))
    }

    /// The claims that this worktree holds on open tasks of other lists than the one at `file`.
    pub fn held_on_other_lists(&self, file: &Path) -> Result<Vec<&Entry>> {
        let name = self.name_of(file)?;
        let mut turns = HashMap::new();
        for entry in self.others.iter().flat_map(|checkout| &checkout.entries) {
            let turn = turns.entry((&entry.list, &entry.task.key)).or_default();
            *turn = entry.turn.max(*turn);
        }
        let mut by_list: BTreeMap<_, Vec<_>> = BTreeMap::new();
        for entry in &self.here.entries {
            let is_latest =
                turns.get(&(&entry.list, &entry.task.key)).is_none_or(|turn| *turn <= entry.turn);
            if entry.state == State::Held && !name.is(&entry.list) && is_latest {
                by_list.entry(&entry.list).or_default().push(entry);
            }
        }
        let mut held = vec![];
        for (list, entries) in by_list {
            let bytes = input::try_read(&self.here.dir.join(list))?.unwrap_or_default();
            let Ok(list) = List::parse(&bytes) else { continue };
            let keys = Keys::new(&list);
            let is_open =
                |entry: &&Entry| keys.find(&entry.task).is_some_and(|task| !task.is_done());
            held.extend(entries.into_iter().filter(is_open));
        }
        Ok(held)
    }

    /// This worktree's claims file, with these entries in place of those for one list.
    pub(super) fn rewritten(&self, list: &ListName, entries: Vec<Entry>) -> Result<Vec<u8>> {
        let (before, mut kept): (Vec<_>, Vec<_>) =
            self.here.entries.iter().cloned().partition(|entry| list.is(&entry.list));
        // Starting on a list is the moment to forget those on which no work is left anywhere.
        if before.is_empty() {
            let mut over = BTreeSet::new();
            for list in kept.iter().map(|entry| &entry.list).collect::<BTreeSet<_>>() {
                if !self.may_be_renumbered(list)? && !self.has_work_in(list)? {
                    over.insert(list.clone());
                }
            }
            kept.retain(|entry| !over.contains(&entry.list));
        }
        kept.extend(entries);
        file::to_bytes(&kept)
    }

    /// Whether any worktree's copy of `list` has an open task.
    fn has_work_in(&self, list: &str) -> Result<bool> {
        for checkout in self.checkouts() {
            let bytes = input::try_read(&checkout.dir.join(list))?.unwrap_or_default();
            if !List::parse(&bytes).is_ok_and(|list| list.tasks().all(|task| task.is_done())) {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// Whether the first name in the path `list` that is gone may be here under another number.
    fn may_be_renumbered(&self, list: &str) -> Result<bool> {
        let mut dir = self.here.dir.clone();
        for name in list.split('/') {
            if !input::exists(&dir.join(name))? {
                let beside = if input::is_dir(&dir)? { input::entries(&dir)? } else { vec![] };
                return Ok(beside
                    .iter()
                    .any(|other| differ_in_number(&other.name.to_string_lossy(), name)));
            }
            dir.push(name);
        }
        Ok(false)
    }

    /// Hands the frame a new claims file for this worktree. The board must have been locked.
    pub fn save(&self, content: Vec<u8>, cx: &mut Context) {
        let own = self.locked.as_ref().expect("claims change only under the lock");
        project::hide_from_git(&own.ignore, &mut cx.changes);
        cx.changes.replace(&own.claims, content);
    }
}
