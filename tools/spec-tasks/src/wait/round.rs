//! One round, under the lock: from the files and commits to an outcome, and to the claim.

use std::path::Path;

use base::time::Time;
use base::{Error, Record, Result, record, text};
use documents::tasks::Task;
use documents::team::{Hold, Outcome, Snapshot, outcome};
use frame::{Context, Flag, Reply, input};
use project::{Docs, Unwritten, WorkTree, flag};

use super::advice::Advice;
use super::team::Team;
use super::unsettled::Here;
use super::watch::{Grounds, Watch};
use crate::args::Options;
use crate::claims::{Board, Latest, Ledger, ListName, Manner, State, worktree};
use crate::source::Source;
use crate::view::View;

/// The worktree that a list is in, and the paths that it has from the top: its own first.
struct Tracked<'a> {
    tree: &'a WorkTree,
    paths: Vec<String>,
}

impl<'a> Tracked<'a> {
    /// `None` outside a repository, where agents can only share one directory.
    fn find(board: &'a Board, list: &ListName) -> Result<Option<Self>> {
        let Some(tree) = &board.here.tree else { return Ok(None) };
        if let Some(problem) = worktree::cut_off(tree)? {
            return Err(Error::bad(problem));
        }
        let mut paths = vec![];
        for name in list.all() {
            let file = board.here.dir.join(name);
            let Ok(path) = file.strip_prefix(&tree.top) else {
                let problem = format!(
                    "{} is outside the worktree, so no commit has its ticks",
                    file.display()
                );
                return if board.others.is_empty() { Ok(None) } else { Err(Error::bad(problem)) };
            };
            paths.extend(record::path(path)?.as_str().map(str::to_owned));
        }
        Ok(Some(Self { tree, paths }))
    }

    fn here<'h>(&'h self, source: &'h Source) -> Here<'h> {
        Here { tree: self.tree, document: &source.documents[0], path: &self.paths[0] }
    }
}

/// The reply to `--wait` while the list holds a conflict, and so cannot be read.
pub fn in_conflict(source: &Source, options: &Options, cx: &mut Context) -> Result<Option<Reply>> {
    let (Some(board), Some(_)) = (&source.board, options.action.wait()) else { return Ok(None) };
    let document = &source.documents[0];
    if !document.may_conflict() || document.parse().is_ok() {
        return Ok(None);
    }
    let Some(tracked) = Tracked::find(board, &board.name_of(&document.path)?)? else {
        return Ok(None);
    };
    let resolve = resolve_line(&document.path, options, cx)?;
    let Some(advice) = tracked.here(source).unfinished(Some(&resolve), cx)? else {
        return Ok(None);
    };
    let reply = |keys: Record| Reply::new(keys.into_iter().chain(source.context.clone()).collect());
    Ok(Some(advice.refusal(reply, cx)))
}

/// The command that settles this list, wherever the call that is answered has found it.
fn resolve_line(list: &Path, options: &Options, cx: &Context) -> Result<String> {
    let flags = [Flag::DIRECTORY, flag::ROOT, flag::DIR, flag::LAYOUT];
    let is_current = options.file.is_none()
        && options.feature.is_none()
        && !options.dash
        && !flags.into_iter().any(|flag| cx.args.has(flag));
    if is_current {
        return Ok("spec-tasks --resolve".into());
    }
    let real = input::real_path(list)?.unwrap_or_else(|| list.to_owned());
    Ok(format!("spec-tasks --resolve --file {}", text::shell_word(&real.to_string_lossy())))
}

/// The reply of this round. If that is to wait, `watch` is told what for.
pub fn claim<'a>(
    view: &View<'a>,
    ledger: &mut Ledger<'a>,
    agent: &str,
    manner: &Manner,
    watch: &mut Watch,
    cx: &mut Context,
) -> Result<Reply> {
    let refuse =
        |advice: Advice, cx: &Context| Ok(advice.refusal(|keys| view.with_counts(keys), cx));
    let (board, bytes) = (ledger.board, &view.source.documents[0].bytes);
    let tracked = Tracked::find(board, &ledger.list_name)?;
    let here = tracked.as_ref().map(|tracked| tracked.here(view.source));
    if let Some(here) = &here
        && let Some(advice) = here.unfinished(None, cx)?
    {
        return refuse(advice, cx);
    }
    let team = tracked.as_ref().map(|Tracked { tree, paths }| Team::read(ledger, tree, paths));
    let mut team = team.transpose()?.unwrap_or_default();
    // A template's tasks are mere examples.
    let file = &view.source.documents[0].path;
    if Docs::new(view.project).unwritten(cx, file)? == Some(Unwritten::StillTemplate) {
        let facts = [format!("{} is {}", file.display(), Unwritten::StillTemplate)].into_iter();
        return refuse(Advice::blocked(vec![], team.branch).with_facts("No task", facts), cx);
    }
    let outcome = outcome(&Snapshot {
        list: view.list,
        bytes,
        story: view.options.story.as_deref(),
        phase: view.options.phase.as_deref(),
        holds: holds(ledger, agent),
        teammates: std::mem::take(&mut team.teammates),
        expire: manner.expire,
    })?;
    // Teammates must be able to merge the list, and git merges nothing into one that has changed.
    let must_be_committed = matches!(outcome, Outcome::Merge(_))
        || board.others.iter().any(|other| other.has_claimed(&ledger.list_name));
    if let Some(here) = here.filter(|_| must_be_committed && !team.has_committed(bytes))
        && let Some(advice) = here.uncommitted(team.committed.as_deref(), ledger, cx)?
    {
        return refuse(advice, cx);
    }

    let claimed = match outcome {
        Outcome::Claimed { task, .. } => Some(task),
        _ => None,
    };
    warn_if_taken_over(ledger, agent, cx);
    let is_kept = keep_only(claimed, ledger, agent, cx);
    let advice = match outcome {
        Outcome::Claimed { task, from } => {
            // A change that was not committed is known only by its worktree.
            let last = ledger.latest(task).filter(|latest| latest.entry.state != State::Released);
            let from = from.map(|from| last.map_or(from, |latest| latest.entry.agent.clone()));
            if is_kept {
                ledger.renew(task)
            } else {
                ledger.hold(task, agent)
            }
            let advice = Advice::claimed(task);
            let (keys, brief) = view.brief(task, Some(agent), from, cx);
            return Ok(view
                .with_counts(advice.after(keys))
                .with_text(cx, || format!("{brief}\n{}", advice.text())));
        }
        Outcome::Merge(branches) => Advice::merge(&branches),
        Outcome::Wait(awaited) => {
            let oldest = awaited.iter().map(|awaited| awaited.age).max().unwrap_or(0);
            let mut files = team.signs;
            files.extend(board.checkouts().map(|checkout| checkout.claims_file()));
            let copies = board.teammates(&ledger.list_name).chain([&board.here]);
            files.extend(copies.map(|checkout| checkout.path_of(&ledger.list_name)));
            watch.grounds =
                Some(Grounds { files, expiry: manner.expire.map(|limit| limit - oldest) });
            Advice::wait(&awaited)
        }
        Outcome::Blocked => {
            // A heading is not counted, but it may be what was blocked.
            let headings = view
                .list
                .entries()
                .filter(|&task| view.scope.contains(task) && task.reason().is_some());
            let mut left: Vec<_> =
                view.tasks().chain(headings).filter(|task| task.is_outstanding()).collect();
            left.sort_by_key(|task| task.index());
            left.dedup();
            Advice::blocked(left, team.branch)
        }
        Outcome::Finished => Advice::finished(team.branch),
    };
    refuse(advice, cx)
}

/// Whether `agent` holds this in this worktree. A namesake elsewhere is another agent.
fn is_own(ledger: &Ledger, Latest { entry, checkout }: &Latest, agent: &str) -> bool {
    entry.state == State::Held && entry.agent == agent && ledger.is_here(checkout)
}

fn holds(ledger: &Ledger, agent: &str) -> Vec<Hold> {
    let held = ledger.entries().filter(|(_, latest)| latest.entry.state == State::Held);
    let hold = |(_, latest): (_, &Latest)| Hold {
        task: latest.entry.task.clone(),
        agent: latest.entry.agent.clone(),
        worktree: latest.checkout.name(),
        is_own: is_own(ledger, latest, agent),
        age: Time::now().seconds().saturating_sub(latest.entry.since),
    };
    held.map(hold).collect()
}

/// An agent that was given up on may wake, and must not commit half of a task along with its next.
fn warn_if_taken_over(ledger: &Ledger, agent: &str, cx: &mut Context) {
    let own = ledger.board.here.entries.iter().filter(|entry| {
        entry.state == State::Held && entry.agent == agent && ledger.list_name.is(&entry.list)
    });
    for task in own.filter_map(|entry| ledger.keys.find(&entry.task)).filter(|task| !task.is_done())
    {
        if let Some(Latest { entry, .. }) =
            ledger.latest(task).filter(|latest| latest.entry.agent != agent)
        {
            let (name, taker) = (task.name(), &entry.agent);
            cx.warn(format!(
                "{taker} has taken over {name}; put aside any work on it with git stash -u"
            ));
        }
    }
}

/// Ends the claims of `agent` but that on `claimed`, and says whether it had that one.
fn keep_only(claimed: Option<Task>, ledger: &mut Ledger, agent: &str, cx: &mut Context) -> bool {
    ledger.finish_ticked();
    let own = ledger.entries().filter(|(_, latest)| is_own(ledger, latest, agent));
    let own: Vec<_> = own.map(|(task, _)| task).collect();
    if own.contains(&None) {
        ledger.release_strays(agent);
    }
    for task in own.iter().flatten().filter(|task| Some(**task) != claimed) {
        cx.warn(format!("{agent} no longer holds {}, which cannot be done now", task.name()));
        ledger.release(*task);
    }
    claimed.is_some() && own.contains(&claimed)
}
