//! `wf-state`: carry workflow state between processes.
//!
//! `args` turns the command line into a `request`, `stdin` reads what it lacks, and `choose` finds
//! the workflow in the `store`. A query then reads the workflow's `state`. An update locks it
//! first, so that whatever it checks still holds when its change is made.

mod args;
mod checkpoint;
mod choose;
mod excerpt;
mod feature;
mod format;
mod gate;
mod guard;
mod home;
mod init;
mod keys;
mod log;
mod machine;
mod moves;
mod namesake;
mod pair;
mod paths;
mod remove;
mod rename;
mod request;
mod state;
mod status;
mod stdin;
mod store;
mod values;

use base::{Error, Record, Result, record};
use frame::{Args, Context, Reply, key};

use request::{Action, Query, Request, Update};
use store::{Store, Workflow};

/// Runs the tool on the arguments of this process.
pub fn main() -> std::process::ExitCode {
    args::TOOL.main(run)
}

fn run(args: Args, cx: &mut Context) -> Result<Reply> {
    let request = args::parse(args)?;
    let piped = stdin::read(&request, cx)?;
    let Request { action, workflow: typed, state_dir, .. } = request;
    let is_named = typed.is_some() || piped.is_some();
    let name = choose::name(&action, typed.clone().or(piped), cx)?;
    cx.changes.keep_private();
    let store = Store::find(cx, state_dir)?;
    if !is_named {
        choose::refuse_namesake(&store, &action, cx)?;
    }
    match action {
        Action::Init(asked) => {
            let hint = format!(
                "give NAME, or pipe in a {}, as from spec-next-id --create",
                key::FEATURE_ID
            );
            let name = name.ok_or_else(|| Error::bad("no name for the workflow").hint(hint))?;
            init::init(&store, name, asked, cx)
        }
        Action::List => status::list(&store, cx),
        Action::Rename { to: Some(to) } => {
            rename::rename(&store, &choose::workflow(&store, typed, cx)?, to, cx)
        }
        Action::Rename { to: None } => rename::after_feature(&store, typed, cx),
        Action::Drop { force } => {
            let name = name.ok_or_else(|| Error::bad("drop needs NAME or --finished"))?;
            remove::one(&store.workflow(name)?, force, cx)
        }
        Action::DropFinished => remove::finished(&store, cx),
        Action::Query(asked) => query(&choose::workflow(&store, name, cx)?, asked, cx),
        Action::Update(asked) => update(&store, name, asked, cx),
    }
}

fn query(workflow: &Workflow, query: Query, cx: &mut Context) -> Result<Reply> {
    let state = workflow.read()?;
    match query {
        Query::Get { keys, default } => {
            values::get(state.values, &keys, &cx.wanted_keys(), default.as_deref())
                .map(Reply::values)
        }
        Query::Test(conditions) => {
            let unmet = gate::unmet_conditions(&conditions, &state.values);
            Ok(workflow.reply(Record::new()).check(unmet.is_empty(), || gate::reason(&unmet)))
        }
        Query::Status => status::reply(workflow, &state, Record::new(), cx),
        Query::Is(asked) => {
            if !state.machine.has(&asked) {
                cx.warn(state.machine.no_such_state(&asked));
            }
            let reason =
                || format!("workflow '{}' is in {}, not {asked}", workflow.name, state.current);
            Ok(status::reply(workflow, &state, Record::new(), cx)?
                .check(state.current == asked, reason))
        }
        // The state was read only to see that it is sound. It may be large, and so may these.
        Query::LoadCheckpoint(name) => {
            drop(state);
            checkpoint::load(workflow, &name).map(Reply::values)
        }
        Query::ListCheckpoints => {
            drop(state);
            Ok(workflow.reply(record! { "CHECKPOINTS" => checkpoint::list(workflow, cx)? }))
        }
        Query::ShowLog { name, last } => {
            drop(state);
            log::show(workflow, name.as_deref().unwrap_or(log::EVENTS), last, cx)
        }
    }
}

fn update(store: &Store, name: Option<String>, update: Update, cx: &mut Context) -> Result<Reply> {
    let is_guess = name.is_none();
    let workflow = &match &update {
        Update::Set(set) => choose::for_set(store, name, set, cx),
        _ => choose::workflow(store, name, cx),
    }?;
    match update {
        Update::Set(asked) => values::set(workflow, asked, cx),
        Update::Unset(keys) => values::unset(workflow, keys, cx),
        Update::Push { key, items } => values::push(workflow, &key, items, cx),
        Update::Incr { key, by } => values::incr(workflow, &key, by, cx),
        Update::Transition(asked) => {
            if is_guess {
                choose::warn_of_guess(workflow, cx)?;
            }
            moves::transition(store.judging(workflow), workflow, asked, cx)
        }
        Update::Fail(asked) => moves::fail(workflow, asked, cx),
        Update::SaveCheckpoint { name, data } => {
            let data = data.into_whole(cx)?;
            let (locked, mut state) = workflow.open(cx)?;
            // The values may be large, and so may the data.
            state.values.clear();
            Ok(workflow.reply(checkpoint::save(&locked, &name, state, data, cx)?))
        }
        Update::AddLog { name, data } => {
            let data = data.into_whole(cx)?;
            let (locked, _) = workflow.open(cx)?;
            Ok(workflow.reply(log::add(&locked, &name, data, cx)?))
        }
    }
}
