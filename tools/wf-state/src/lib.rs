//! `wf-state`: carry workflow state between processes.

mod args;
mod checkpoint;
mod format;
mod lifecycle;
mod log;
mod machine;
mod moves;
mod state;
mod status;
mod store;
mod values;

use shared::{Args, Context, Error, Record, Reply, Result, input, key, record};

use args::{Action, Data, Options, Query, Update};
use store::{Store, Workflow};

/// Runs the tool on the arguments of this process.
pub fn main() -> std::process::ExitCode {
    args::TOOL.main(run)
}

fn run(args: Args, cx: &mut Context) -> Result<Reply> {
    let options = args::parse(args)?;
    let (name, data) = read_input(&options, cx)?;
    cx.changes.keep_private();
    let store = Store::find(cx, options.state_dir)?;
    let chosen = |name: Option<String>| {
        name.map_or_else(|| store.last_changed(), |name| store.workflow(name))
    };
    match options.action {
        Action::Init(init) => {
            let hint = "give NAME, or pipe in a FEATURE_ID, as from spec-next-id --create";
            let name = name.ok_or_else(|| Error::bad("no name for the workflow").hint(hint))?;
            lifecycle::init(&store, name, init, cx)
        }
        Action::List => lifecycle::list(&store, cx),
        Action::Drop { force } => {
            let name = name.ok_or_else(|| Error::bad("drop needs NAME or --finished"))?;
            lifecycle::drop_one(&store.workflow(name)?, force, cx)
        }
        Action::DropFinished => lifecycle::drop_finished(&store, cx),
        Action::Query(asked) => query(&chosen(name)?, asked, cx),
        Action::Update(change) => {
            let is_guess = name.is_none() && matches!(change, Update::Transition { .. });
            let workflow = chosen(name)?;
            if is_guess {
                moves::doubt_feature(&workflow, cx);
            }
            update(&workflow, change, data, cx)
        }
    }
}

/// Reads all input, before any lock is taken. Gives the workflow's name and the values to store.
fn read_input(options: &Options, cx: &mut Context) -> Result<(Option<String>, Record)> {
    let (mut name, action) = (options.workflow.clone(), &options.action);
    let is_set = matches!(action, Action::Update(Update::Set { .. }));
    let data = match action {
        Action::Update(
            Update::Set { data, .. }
            | Update::SaveCheckpoint { data, .. }
            | Update::AddLog { data, .. },
        ) => Some(data),
        _ => None,
    };
    let lacking = match action {
        Action::Init(_) => name.is_none(),
        Action::Update(Update::AddLog { .. }) => false,
        _ => matches!(data, Some(Data::Record)),
    };
    let read = options.dash || lacking && input::stdin_is_offered();
    if data.is_some() {
        cx.read_record(read)?;
    } else {
        let piped = cx.read_name(read)?;
        name = name.or(piped);
    }
    let data = match data {
        None => Record::new(),
        Some(Data::Pairs(pairs)) => pairs.clone(),
        Some(Data::Record) if !read => {
            return Err(Error::bad("nothing to store").hint("give K=TEXT, or - to read a record"));
        }
        Some(Data::Record) if is_set => values::of_record(&cx.record)?,
        Some(Data::Record) => cx.record.clone(),
        Some(Data::File { key, path }) => {
            let bytes = if input::is_dash(path) { cx.stdin_bytes() } else { input::read(path) }?;
            record! { key => input::utf8(&bytes).map_err(|e| e.at(path.display()))? }
        }
    };
    // What `set` stores may well be about some other feature.
    let feature = if is_set { None } else { cx.given(key::FEATURE_ID)? };
    // What is to be removed is never taken from the environment.
    let inherited = input::env("WF_STATE_ID").filter(|_| !matches!(action, Action::Drop { .. }));
    let inherited = inherited.map(|name| name.to_string_lossy().into_owned());
    Ok((name.or(cx.given(key::WORKFLOW_ID)?).or(feature).or(inherited), data))
}

fn result(workflow: &Workflow, keys: Record) -> Reply {
    let mut record = record! { key::WORKFLOW_ID => workflow.name.as_str() };
    record.extend(keys);
    Reply::new(record)
}

fn query(workflow: &Workflow, query: Query, cx: &mut Context) -> Result<Reply> {
    let state = workflow.read()?;
    Ok(match query {
        Query::Get { keys, default } => {
            Reply::values(values::get(state.values, &keys, &cx.wanted_keys(), default.as_deref())?)
        }
        Query::Status => status::reply(workflow, &state, Record::new(), cx)?,
        Query::Is(asked) => {
            if !state.machine.has(&asked) {
                cx.warn(state.machine.no_such_state(&asked));
            }
            status::reply(workflow, &state, Record::new(), cx)?
                .check(state.current == asked, || {
                    format!("the state is {}, not {asked}", state.current)
                })
        }
        Query::LoadCheckpoint(name) => Reply::values(checkpoint::load(workflow, &name)?),
        Query::ListCheckpoints => {
            result(workflow, record! { "CHECKPOINTS" => checkpoint::list(workflow, cx)? })
        }
        Query::ShowLog { name, last } => {
            let name = name.as_deref().unwrap_or(log::EVENTS);
            let entries = log::show(workflow, name, last, cx)?;
            if cx.wants_text() {
                return Ok(Reply::document(log::lines(&entries).into_bytes()));
            }
            result(workflow, record! { key::NAME => name, "ENTRIES" => entries })
        }
    })
}

fn update(workflow: &Workflow, update: Update, data: Record, cx: &mut Context) -> Result<Reply> {
    if !workflow.exists()? {
        return Err(workflow.needs_init());
    }
    workflow.lock(cx)?;
    let mut state = workflow.read()?;
    let told = |changed| (changed, record! { key::CHANGED => changed });
    let (changed, keys) = match update {
        Update::Set { if_absent, conditions, .. } => {
            values::check(&state.values, &conditions)?;
            told(values::store(&mut state.values, data, if_absent))
        }
        Update::Unset(keys) => {
            told(keys.iter().filter_map(|key| state.values.shift_remove(key)).count() > 0)
        }
        Update::Push { key, items } => {
            (true, record! { &key => values::push(&mut state.values, &key, items)? })
        }
        Update::Incr { key, by } => {
            (true, record! { &key => values::incr(&mut state.values, &key, by)? })
        }
        Update::Transition { to, require, force } => {
            return moves::transition(workflow, state, &to, &require, force, cx);
        }
        Update::Fail { message, max_retries, is_final } => {
            return moves::fail(workflow, state, &message, max_retries, is_final, cx);
        }
        Update::SaveCheckpoint { name, .. } => {
            (false, checkpoint::save(workflow, &name, state.current.clone(), data, cx)?)
        }
        Update::AddLog { name, .. } => (false, log::add(workflow, &name, data, cx)?),
    };
    if changed {
        workflow.save(cx, state)?;
    }
    Ok(result(workflow, keys))
}
