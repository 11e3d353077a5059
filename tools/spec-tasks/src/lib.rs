//! `spec-tasks`: count, pick and tick tasks.

mod args;
mod checklists;
mod claims;
mod conflicts;
mod document;
mod duration;
mod overview;
mod report;
mod resolve;
mod show;
mod source;
mod view;

use base::{Result, record};
use documents::tasks::{List, Scope, flip};
use frame::{Args, Context, Reply, key};
use project::Project;

use args::{Action, Options};
use claims::Ledger;
use conflicts::Conflicts;
use source::Source;
use view::View;

/// Runs the tool on the arguments of this process.
pub fn main() -> std::process::ExitCode {
    args::TOOL.main(run)
}

fn run(args: Args, cx: &mut Context) -> Result<Reply> {
    let options = args::parse(args)?;
    let piped = cx.read_name(options.dash)?;
    let project = Project::open(cx)?;
    if options.all {
        return overview::all(&project, &options, cx);
    }
    let mut source = Source::open(&project, &options, piped.as_deref(), cx)?;
    let mut conflicts = Conflicts::default();
    if let Action::Resolve = options.action {
        conflicts = Conflicts::settle(&mut source.documents)?;
        source.context = conflicts.keys().into_iter().chain(source.context).collect();
    }
    if !options.flips.is_empty() {
        document::flip(&mut source.documents, &options.flips)?;
    }
    let (reply, new_claims) = if !conflicts.are_all_settled() {
        (conflicts.reply(source.context, cx), None)
    } else if options.checklists {
        (checklists::reply(&options, &source.name, &source.documents, source.context, cx)?, None)
    } else {
        one_list(&project, &options, &source, cx)?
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

/// Warns of the work that a tick leaves open: a parent's children, or a status that has no box.
fn warn_of_work_left(list: &List, options: &Options, cx: &mut Context) {
    let ticked = options.flips.iter().filter(|flip| flip.done);
    for task in ticked.filter_map(|flip| list.find(&flip.name).ok()) {
        let name = task.name();
        if let Some(line) = flip::open_status(task) {
            cx.warn(format!("{name} is still open: change its status on line {line} by hand"));
        }
        if let Some(child) = flip::open_child(task) {
            cx.warn(format!("{name} is ticked, but its child {} is open", child.name()));
        }
    }
}

/// The reply for a task list, and the new content of the claims file if that changes.
fn one_list(
    project: &Project,
    options: &Options,
    source: &Source,
    cx: &mut Context,
) -> Result<(Reply, Option<Vec<u8>>)> {
    let document = &source.documents[0];
    let list = document.list(cx)?;
    if list.tasks().next().is_none() {
        let name = &source.name;
        cx.warn(format!("{name}: no task was found, which does not mean that the work is done"));
    }
    cx.warn_of(&list.dependency_warnings(), &document.path);
    let scope = Scope::new(&list, options.story.as_deref(), options.phase.as_deref())?;
    let ledger = source.board.as_ref().map(|board| Ledger::new(board, &document.path, &list));
    let mut ledger = ledger.transpose()?;
    if let Some(ledger) = &mut ledger {
        let named = options.flips.iter().filter_map(|flip| list.find(&flip.name).ok());
        let (done, open): (Vec<_>, Vec<_>) =
            named.chain(document.flipped(&list)).partition(|task| task.is_done());
        done.into_iter().for_each(|task| ledger.finish(task, cx));
        ledger.reopen(&open);
    }
    claims::warn_of_id_as_name(&list, &options.action, cx);
    warn_of_work_left(&list, options, cx);
    let view = View { project, options, source, list: &list, scope: &scope };
    let claims_in = |ledger: &Option<_>| ledger.as_ref().map(Ledger::claims).unwrap_or_default();
    let reply = match &options.action {
        Action::Count | Action::Resolve => view.progress(&claims_in(&ledger), record! {}, cx)?,
        Action::Show { task } => view.shown(list.find(task)?, &claims_in(&ledger), cx),
        Action::Claim { agent, expire } => {
            let ledger = ledger.as_mut().expect("a call that claims has read the claims");
            view.claimed(claims::take(ledger, &list, &scope, agent, *expire, cx), agent, cx)
        }
        Action::Release { agent } => {
            let freed =
                ledger.as_mut().map(|ledger| claims::release(ledger, agent)).unwrap_or_default();
            let keys = record! { key::CHANGED => !freed.is_empty(), "RELEASED" => freed };
            view.progress(&claims_in(&ledger), keys, cx)?
        }
    };
    let Some(ledger) = ledger else { return Ok((reply, None)) };
    ledger.warn_of_strays(cx);
    Ok((reply, ledger.new_file()?))
}
