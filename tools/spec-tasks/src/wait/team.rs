//! The teammates of this worktree, as git and their files show them. It takes four git processes,
//! however many there are.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use base::{Error, Result, encoding};
use bstr::ByteSlice;
use documents::team::Teammate;
use frame::input;
use project::WorkTree;
use project::git::Git;

use crate::claims::{Checkout, Latest, Ledger, State};
use crate::repository::{self, BRANCHES, Head};

#[derive(Default)]
pub struct Team {
    pub teammates: Vec<Teammate>,
    /// This worktree's branch, or its commit if it has none.
    pub branch: Option<String>,
    /// The list as this worktree has committed it.
    pub committed: Option<Vec<u8>>,
    /// The files of git's that a commit or a new worktree changes.
    pub signs: Vec<PathBuf>,
}

/// A line of commits that may have news.
struct Tip<'a> {
    checkout: &'a Checkout,
    /// `None` until git has been asked for that of the branch.
    commit: Option<String>,
    branch: Option<String>,
    /// Whether the files of `checkout` are this commit, with its changes.
    is_checked_out: bool,
}

impl Team {
    /// `paths` are those that the list has from the top of a worktree.
    pub fn read(ledger: &Ledger, own: &WorkTree, paths: &[String]) -> Result<Self> {
        let git = Git::at(&own.top);
        let heads = Heads::read(git)?;
        let here = heads.of(&ledger.board.here)?;
        let mut team =
            Self { branch: here.branch.clone().or(here.commit.clone()), ..Self::default() };
        let mut tips = branches_left(ledger, &heads)?;
        for checkout in ledger.board.teammates(&ledger.list_name) {
            tips.push(Tip::of(checkout, heads.of(checkout)?)?);
        }
        team.signs = signs(own, here, &tips);
        let Some(own_commit) = &here.commit else { return Ok(team) };

        let tips = name_for_merge(git, tips)?;
        let commits: Vec<_> = tips.iter().map(|tip| tip.commit.as_str()).collect();
        let bases = repository::merge_bases(git, own_commit, &commits)?;
        let all = commits.iter().copied().chain(bases.iter().flatten().map(String::as_str));
        let lists = lists_at(git, all.chain([own_commit.as_str()]).collect(), paths)?;
        team.committed = lists.get(own_commit.as_str()).cloned();
        // Git would refuse to merge a history that has nothing in common with ours.
        for (tip, bases) in tips.iter().zip(&bases).filter(|(_, bases)| !bases.is_empty()) {
            let list_at = |commit: &String| lists.get(commit.as_str()).cloned().unwrap_or_default();
            let mut teammate = Teammate {
                name: tip.checkout.name(),
                branch: tip.name.clone(),
                bases: bases.iter().map(list_at).collect(),
                committed: list_at(&tip.commit),
                ..Teammate::default()
            };
            if tip.is_checked_out {
                read_working(&mut teammate, &tip.checkout.path_of(&ledger.list_name))?;
            }
            for (_, Latest { entry, .. }) in ledger.entries() {
                let own = entry.overruled.iter().filter(|(name, _)| *name == teammate.name);
                teammate.overruled.extend(own.map(|(_, to)| (entry.task.clone(), *to)));
            }
            team.teammates.push(teammate);
        }
        Ok(team)
    }

    /// Whether `bytes` are the committed list, but for what a checkout may change.
    pub fn has_committed(&self, bytes: &[u8]) -> bool {
        let lines = |bytes| encoding::without_bom(bytes).lines();
        self.committed.as_deref().is_some_and(|committed| lines(committed).eq(lines(bytes)))
    }
}

/// What each worktree has checked out.
struct Heads(Vec<Head>);

impl Heads {
    fn read(git: Git) -> Result<Self> {
        let mut heads = repository::heads(git)?;
        for head in &mut heads {
            // One that cannot be reached is no teammate, and has been warned of.
            if let Ok(Some(real)) = input::real_path(&head.top) {
                head.top = real;
            }
        }
        Ok(Self(heads))
    }

    fn of(&self, checkout: &Checkout) -> Result<&Head> {
        let is_its = |head: &&Head| checkout.tree.as_ref().is_some_and(|tree| tree.top == head.top);
        // Git does not always know where the main worktree is.
        let head = if checkout.is_main { self.0.first() } else { self.0.iter().find(is_its) };
        let dir = checkout.dir.display();
        head.ok_or_else(|| Error::changed(format!("git does not list the worktree {dir}")))
    }
}

impl<'a> Tip<'a> {
    fn of(checkout: &'a Checkout, head: &Head) -> Result<Self> {
        // A rebase hides commits until it has replayed them, so those from before it count.
        for state in ["rebase-merge/orig-head", "rebase-apply/orig-head"] {
            let file =
                checkout.tree.as_ref().map(|tree| input::try_read(&tree.git_dir().join(state)));
            let id = file.transpose()?.flatten().unwrap_or_default();
            let id = id.trim_ascii_end();
            if !id.is_empty() && id.iter().all(u8::is_ascii_hexdigit) {
                let commit = Some(id.to_str_lossy().into_owned());
                return Ok(Self { checkout, commit, branch: None, is_checked_out: false });
            }
        }
        let Head { commit, branch, .. } = head;
        Ok(Self { checkout, commit: commit.clone(), branch: branch.clone(), is_checked_out: true })
    }
}

/// The branches on which a task that is open here was finished, and that their worktrees have left.
fn branches_left<'a>(ledger: &Ledger<'a>, heads: &Heads) -> Result<Vec<Tip<'a>>> {
    let mut left = BTreeMap::new();
    for (task, Latest { entry, checkout }) in ledger.entries() {
        if let Some(branch) = &entry.branch
            && entry.state == State::Finished
            && task.is_some_and(|task| !task.is_done())
            && heads.of(checkout)?.branch != entry.branch
        {
            left.insert(branch.clone(), *checkout);
        }
    }
    let tip = |(branch, checkout)| Tip {
        checkout,
        commit: None,
        branch: Some(branch),
        is_checked_out: false,
    };
    Ok(left.into_iter().map(tip).collect())
}

struct NamedTip<'a> {
    checkout: &'a Checkout,
    commit: String,
    /// What `git merge` will take for it.
    name: String,
    is_checked_out: bool,
}

/// The tips that have a commit. A tag may have the name of a branch, and git would merge that.
fn name_for_merge<'a>(git: Git, tips: Vec<Tip<'a>>) -> Result<Vec<NamedTip<'a>>> {
    let branches = tips.iter().filter_map(|tip| tip.branch.as_ref());
    let names = branches.flat_map(|branch| [branch.clone(), format!("{BRANCHES}{branch}")]);
    let found = repository::objects(git, &names.map(String::into_bytes).collect::<Vec<_>>())?;
    let mut ids = found.into_iter().map(|object| Some(object?.id));
    let named = tips.into_iter().filter_map(|Tip { checkout, commit, branch, is_checked_out }| {
        let (mut name, mut commit) = (None, commit);
        if let Some(branch) = branch {
            let (by_short_name, id) = (ids.next().flatten(), ids.next().flatten());
            let is_plain = by_short_name == id && !branch.starts_with('-');
            name =
                id.is_some().then(|| if is_plain { branch } else { format!("{BRANCHES}{branch}") });
            commit = commit.or(id);
        }
        let commit = commit?;
        Some(NamedTip {
            checkout,
            name: name.unwrap_or_else(|| commit.clone()),
            commit,
            is_checked_out,
        })
    });
    Ok(named.collect())
}

/// The list at each of `commits` that has it, under the first of `paths` that is there.
fn lists_at<'c>(
    git: Git,
    commits: BTreeSet<&'c str>,
    paths: &[String],
) -> Result<BTreeMap<&'c str, Vec<u8>>> {
    let pairs = || commits.iter().flat_map(|&commit| paths.iter().map(move |path| (commit, path)));
    let names: Vec<_> =
        pairs().map(|(commit, path)| format!("{commit}:{path}").into_bytes()).collect();
    let mut lists = BTreeMap::new();
    for ((commit, _), object) in pairs().zip(repository::objects(git, &names)?) {
        if let Some(object) = object {
            lists.entry(commit).or_insert(object.bytes);
        }
    }
    Ok(lists)
}

/// This comes after the look at its commits, so that a tick is seen in one or the other.
fn read_working(teammate: &mut Teammate, file: &Path) -> Result<()> {
    teammate.working = input::try_read(file)?.filter(|bytes| *bytes != teammate.committed);
    if teammate.working.is_some() {
        let modified = input::metadata(file)?.and_then(|meta| meta.modified().ok());
        teammate.idle = modified.and_then(|time| time.elapsed().ok()).unwrap_or_default().as_secs();
    }
    Ok(())
}

fn signs(own: &WorkTree, here: &Head, tips: &[Tip]) -> Vec<PathBuf> {
    const REFTABLE: &str = "reftable/tables.list";
    let common = own.common_dir().unwrap_or_default();
    let mut signs = ["worktrees", "packed-refs", REFTABLE].map(|name| common.join(name)).to_vec();
    let others = tips.iter().filter_map(|tip| Some((tip.checkout.tree.as_ref()?, &tip.branch)));
    for (tree, branch) in others.chain([(own, &here.branch)]) {
        signs.extend(["HEAD", REFTABLE].map(|name| tree.git_dir().join(name)));
        signs.extend(branch.as_ref().map(|branch| common.join(BRANCHES).join(branch)));
    }
    signs
}
