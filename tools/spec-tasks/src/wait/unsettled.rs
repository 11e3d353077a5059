//! The outcome `commit`: what this worktree must settle before it takes in anything, or goes on.

use base::{Error, Result, text};
use documents::tasks::List;
use documents::team::Keys;
use frame::{Context, input};
use project::WorkTree;
use project::git::Git;

use super::advice::Advice;
use crate::claims::{Latest, Ledger, State};
use crate::document::Document;
use crate::{conflicts, repository};

const COMMIT_ALL: &str = "git add -A && git commit -m 'Update the task list'";

/// What git has begun in a worktree.
struct Operation {
    /// The file or directory of git's that is there meanwhile.
    sign: &'static str,
    name: &'static str,
    /// The line that ends it, once no file has a conflict.
    ending: &'static str,
}

const COMMIT_AS_BEGUN: &str = "git commit -a --no-edit";
const GO_ON_REBASING: &str = "git add -u && git -c core.editor=true rebase --continue";

const OPERATIONS: [Operation; 6] = [
    Operation {
        sign: "rebase-apply/applying",
        name: "git am",
        ending: "git add -u && git am --continue",
    },
    Operation { sign: "rebase-apply", name: "rebase", ending: GO_ON_REBASING },
    Operation { sign: "rebase-merge", name: "rebase", ending: GO_ON_REBASING },
    Operation { sign: "MERGE_HEAD", name: "merge", ending: COMMIT_AS_BEGUN },
    Operation { sign: "CHERRY_PICK_HEAD", name: "cherry-pick", ending: COMMIT_AS_BEGUN },
    Operation { sign: "REVERT_HEAD", name: "revert", ending: COMMIT_AS_BEGUN },
];

/// This worktree and its list.
pub struct Here<'a> {
    pub tree: &'a WorkTree,
    pub document: &'a Document,
    /// The list's path from the top of the worktree.
    pub path: &'a str,
}

impl Here<'_> {
    fn operation(&self) -> Result<Option<&'static Operation>> {
        for operation in &OPERATIONS {
            if input::exists(&self.tree.git_dir().join(operation.sign))? {
                return Ok(Some(operation));
            }
        }
        Ok(None)
    }

    /// The advice if a merge or the like is unfinished. `resolve` is the command that settles the
    /// list, if that holds a conflict.
    pub fn unfinished(&self, resolve: Option<&str>, cx: &mut Context) -> Result<Option<Advice>> {
        let operation = self.operation()?;
        if operation.is_none() && resolve.is_none() {
            return Ok(None);
        }
        self.settling(operation, resolve, repository::unmerged(Git::at(&self.tree.top))?, cx)
            .map(Some)
    }

    fn settling(
        &self,
        operation: Option<&Operation>,
        resolve: Option<&str>,
        unmerged: Vec<String>,
        cx: &mut Context,
    ) -> Result<Advice> {
        let mut line = operation.map_or(COMMIT_ALL, |operation| operation.ending).to_owned();
        let mut by_hand: Vec<_> = unmerged.into_iter().filter(|path| path != self.path).collect();
        if let Some(resolve) = resolve {
            if conflicts::resolution(self.document, cx)?.left.is_empty() {
                line = format!("{resolve} && {line}");
            } else {
                by_hand.push(self.path.to_owned());
            }
        }
        let step = match &by_hand[..] {
            [] => format!("run `{line}`"),
            files => format!(
                "settle the conflicts in {}, keeping the work of both sides, run `{line}`",
                files.join(", ")
            ),
        };
        let why = match operation {
            Some(Operation { name, .. }) => format!("A {name} is under way."),
            None => "Git has left a conflict.".into(),
        };
        Ok(Advice::commit(why, &step))
    }

    /// The advice if git would commit a change to the list, which was `committed` before.
    pub fn uncommitted(
        &self,
        committed: Option<&[u8]>,
        ledger: &Ledger,
        cx: &mut Context,
    ) -> Result<Option<Advice>> {
        if !repository::has_change_to_commit(Git::at(&self.tree.top), self.path)? {
            let untracked =
                Error::bad(format!("git ignores {}, so no tick reaches a teammate", self.path));
            let hint = format!("commit it with: git add -f {}", text::shell_word(self.path));
            return if committed.is_some() { Ok(None) } else { Err(untracked.hint(hint)) };
        }
        // A squash merge is no operation, but may leave conflicts.
        let unmerged = repository::unmerged(Git::at(&self.tree.top))?;
        if !unmerged.is_empty() {
            return self.settling(None, None, unmerged, cx).map(Some);
        }
        Ok(Some(match self.taken_over(committed.unwrap_or_default(), ledger)? {
            Some(why) => Advice::commit(why, "run `git stash -u`"),
            None => Advice::commit(
                "The task list has changes that are not committed.".into(),
                &format!("run `{COMMIT_ALL}`"),
            ),
        }))
    }

    /// What to say if all that was ticked here since the list was `committed` has been taken over.
    /// An agent that was given up on may wake, and its work must not go in beside the other's.
    fn taken_over(&self, committed: &[u8], ledger: &Ledger) -> Result<Option<String>> {
        // A squash merge brings ticks of others, and leaves no other sign.
        if input::exists(&self.tree.git_dir().join("SQUASH_MSG"))? {
            return Ok(None);
        }
        let before = List::parse(committed)?;
        let before = Keys::new(&before);
        let own = ledger.board.here.entries.iter();
        let own =
            own.filter(|entry| ledger.list_name.is(&entry.list) && entry.state != State::Released);
        let mut why = None;
        for own in own {
            let Some(task) = ledger.keys.find(&own.task).filter(|task| task.is_done()) else {
                continue;
            };
            if before.counterpart(task, &ledger.keys).is_some_and(|was| was.is_done()) {
                continue;
            }
            let taker = ledger.latest(task).filter(|Latest { entry, checkout }| {
                entry.state != State::Released
                    && entry.agent != own.agent
                    && !ledger.is_here(checkout)
            });
            let Some(Latest { entry, .. }) = taker else { return Ok(None) };
            why = Some(format!(
                "{} was not committed in time, and {} took it over.",
                task.name(),
                entry.agent
            ));
        }
        Ok(why)
    }
}
