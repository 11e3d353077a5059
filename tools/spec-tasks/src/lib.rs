//! `spec-tasks`: count, pick and tick tasks.

mod args;
mod checklists;
mod claims;
mod conflicts;
mod document;
mod duration;
mod edits;
mod gate;
mod overview;
mod page;
mod report;
mod repository;
mod show;
mod since;
mod source;
mod view;
mod wait;

use base::{Error, Result, record};
use documents::tasks::Scope;
use documents::tasks::edit::{Addition, Request, Verb};
use frame::{Args, Context, Reply, key};
use project::Project;

use args::{Action, Options};
use claims::{Ledger, mistakes, worktree};
use conflicts::Conflicts;
use source::Source;
use view::View;
use wait::Watch;

/// Runs the tool on the arguments of this process.
pub fn main() -> std::process::ExitCode {
    args::TOOL.main(run)
}

fn run(args: Args, cx: &mut Context) -> Result<Reply> {
    let mut options = args::parse(args)?;
    let piped = cx.read_name(options.dash)?;
    let project = Project::open(cx)?;
    if options.all {
        return overview::all(&project, &options, cx);
    }
    if let Action::Claim { agent, .. } | Action::Release { agent } = &mut options.action {
        worktree::fill_in(agent, &project.root)?;
    }
    let mut watch = Watch::new(options.action.wait().unwrap_or(0));
    loop {
        let reply = one_round(&project, &options, piped.as_deref(), &mut watch, cx)?;
        if !watch.sleep(cx)? {
            return Ok(reply);
        }
        // The first round has made the edits.
        (options.requests, options.note) = (vec![], None);
    }
}

/// Reads, edits and answers. Only `--wait` takes more than one round.
fn one_round(
    project: &Project,
    options: &Options,
    piped: Option<&str>,
    watch: &mut Watch,
    cx: &mut Context,
) -> Result<Reply> {
    let mut source = Source::open(project, options, piped, cx)?;
    let mut conflicts = Conflicts::default();
    if let Action::Resolve = options.action {
        conflicts = Conflicts::settle(&mut source.documents, cx)?;
        source.context = conflicts.keys().into_iter().chain(source.context).collect();
    }
    let added = edit(options, &mut source, cx)?;
    let (reply, new_claims) = if !conflicts.are_all_settled() {
        (conflicts.reply(source.context, cx), None)
    } else if options.checklists {
        (checklists::reply(options, &source.name, &source.documents, source.context, cx)?, None)
    } else if let Some(reply) = wait::in_conflict(&source, options, cx)? {
        (reply, None)
    } else {
        one_list(project, options, &source, added, watch, cx)?
    };
    // The list goes first. A kill then leaves a tick on a held task, which reads as finished.
    for (document, file) in source.documents.into_iter().zip(&source.locked) {
        document.save(file, cx);
    }
    if let Some((board, content)) = source.board.zip(new_claims) {
        board.save(content, cx);
    }
    Ok(reply)
}

/// Makes the edits that were asked for, and gives the line of any task that was added.
fn edit(options: &Options, source: &mut Source, cx: &mut Context) -> Result<Option<usize>> {
    let mut requests = options.requests.clone();
    if let Action::Release { agent } = &options.action
        && requests.is_empty()
        && options.note.is_some()
    {
        requests.extend(
            held_by(agent, source)?.into_iter().map(|name| Request { name, verb: Verb::Note }),
        );
        if requests.is_empty() {
            return Err(Error::no(format!("{agent} holds no task, so the note has no place")));
        }
    }
    if !requests.is_empty() {
        edits::apply(&mut source.documents, &requests, options.note.as_deref(), cx)?;
    }
    let Action::Add { text, after } = &options.action else { return Ok(None) };
    let taken = source.board.as_ref().map(|board| board.ids_elsewhere(&source.documents[0].path));
    let taken = &taken.transpose()?.unwrap_or_default();
    let addition =
        Addition { text, after: after.as_deref(), phase: options.phase.as_deref(), taken };
    edits::add(&mut source.documents[0], &addition, cx).map(Some)
}

/// The names of the tasks that `agent` holds.
fn held_by(agent: &str, source: &Source) -> Result<Vec<String>> {
    let (Some(board), document) = (&source.board, &source.documents[0]) else { return Ok(vec![]) };
    let list = document.parse()?;
    let ledger = Ledger::new(board, &document.path, &list)?;
    let claims =
        ledger.claims().into_iter().filter(|claim| claim.agent == agent && claim.is_held());
    Ok(claims.map(|claim| claim.task.name()).collect())
}

/// The reply for a task list, and the new content of the claims file if that changes.
fn one_list(
    project: &Project,
    options: &Options,
    source: &Source,
    added: Option<usize>,
    watch: &mut Watch,
    cx: &mut Context,
) -> Result<(Reply, Option<Vec<u8>>)> {
    let document = &source.documents[0];
    let list = document.list(cx)?;
    if list.tasks().next().is_none() {
        let name = &source.name;
        cx.warn(format!("{name}: no task was found, which does not mean that the work is done"));
    }
    cx.warn_of(&list.dependency_warnings(), &document.path);
    if list.is_finished() {
        cx.warn_of(&list.empty_phase_warnings(), &document.path);
    }
    let scope = Scope::new(&list, options.story.as_deref(), options.phase.as_deref())?;
    let ledger = source.board.as_ref().map(|board| Ledger::new(board, &document.path, &list));
    let mut ledger = ledger.transpose()?;
    if let Some(ledger) = &mut ledger {
        mistakes::check_ids(ledger, &options.closed(), options.action.agent())?;
        claims::note_edits(ledger, document, &list, options.action.agent(), cx);
    }
    mistakes::warn_of_id_as_name(&list, options.action.agent(), cx);
    edits::warn_of_work_left(document, &list, cx);
    let view = View { project, options, source, list: &list, scope: &scope };
    let claims_in = |ledger: &Option<_>| ledger.as_ref().map(Ledger::claims).unwrap_or_default();
    let reply = match &options.action {
        Action::Count | Action::Resolve => view.progress(&claims_in(&ledger), record! {}, cx)?,
        Action::Show { task } => view.shown(list.find(task)?, &claims_in(&ledger), cx),
        Action::Add { .. } => {
            let line = added.expect("a call that adds has added");
            view.shown(edits::added(&list, line)?, &claims_in(&ledger), cx)
        }
        Action::Claim { agent, manner } => {
            let ledger = ledger.as_mut().expect("a call that claims has read the claims");
            match manner.wait {
                Some(_) => wait::claim(&view, ledger, agent, manner, watch, cx)?,
                None => {
                    view.claimed(claims::take(ledger, &list, &scope, agent, manner, cx)?, agent, cx)
                }
            }
        }
        Action::Release { agent } => {
            let freed =
                ledger.as_mut().map(|ledger| claims::release(ledger, agent)).unwrap_or_default();
            let keys = record! { key::CHANGED => !freed.is_empty(), "RELEASED" => freed };
            view.progress(&claims_in(&ledger), keys, cx)?
        }
    };
    let Some(ledger) = ledger else { return Ok((reply, None)) };
    // Among workers, that is how a task looks that one of them has added.
    if options.action.wait().is_none() {
        ledger.warn_of_strays(cx);
    }
    Ok((reply, ledger.new_file()?))
}
