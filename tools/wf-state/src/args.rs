//! The command line.

use std::path::PathBuf;

use base::{Error, Record, Result, json, text};
use frame::{Args, Command, Flag, Tool, key};

use crate::pair::{Pair, check_key};
use crate::request::{
    Action, Data, Fail, Init, Items, Message, Query, Request, Set, Transition, Update,
};
use crate::store::check_name;

const WORKFLOW: Flag = Flag::value("workflow", "NAME", "The workflow to work on").short('w');
const STATE_DIR: Flag = Flag::value("state-dir", "DIR", "Keep workflows in DIR, not in .wf-state");
const MACHINE: Flag =
    Flag::value("machine", "PATH", "init: orchestrate (default), spec, or a JSON file");
const SCOPE: Flag = Flag::value("scope", "NAME", "init: stop at the state that this scope names");
const AT: Flag = Flag::value("at", "STATE", "init: start in this state");
const DESCRIPTION: Flag = Flag::value("description", "TEXT", "init: what the workflow is for");
const FORCE: Flag =
    Flag::switch("force", "init: wipe; transition: move anyway; drop: even if unreadable");
const FROM: Flag =
    Flag::value("from", "PATH", "set, push, fail: take the text from a file, or - for stdin");
const OBJECT: Flag = Flag::switch("object", "push: append the pairs, or the record, as one object");
const IF_ABSENT: Flag = Flag::switch("if-absent", "set: keep the values that exist");
const IF: Flag =
    Flag::value("if", "K=TEXT", "set, transition: exit 1 unless K has this value (repeatable)");
const DEFAULT: Flag = Flag::value("default", "TEXT", "get: print this for a missing key");
const NEED: Flag =
    Flag::value("need", "PATH", "transition: exit 1 unless this file is written (repeatable)")
        .or("require");
const NEED_EACH: Flag =
    Flag::value("need-each", "KEY", "transition: the same for every path in this stored array");
const NOTE: Flag = Flag::value("note", "TEXT", "transition: a reason, for the log");
const MAX_RETRIES: Flag =
    Flag::value("max-retries", "N", "fail: exit 1 once this state has failed more than N times");
const FINAL: Flag = Flag::switch("final", "fail: finish the workflow as failed");
const LAST: Flag = Flag::value("last", "N", "log show: only the last N entries");
const FINISHED: Flag = Flag::switch("finished", "drop: every finished workflow");

const fn command(
    name: &'static str,
    operands: &'static str,
    flags: &'static [Flag],
    help: &'static str,
) -> Command {
    Command { name, operands, help, flags }
}

#[derive(Clone, Copy)]
enum Verb {
    Init,
    Set,
    Get,
    Test,
    Unset,
    Push,
    Incr,
    Transition,
    Status,
    Is,
    Fail,
    CheckpointSave,
    CheckpointLoad,
    CheckpointList,
    LogAdd,
    LogShow,
    List,
    Rename,
    Drop,
}

const COMMANDS: [(Verb, Command); 19] = [
    (
        Verb::Init,
        command(
            "init",
            "[NAME]",
            &[MACHINE, SCOPE, AT, DESCRIPTION, FORCE],
            "Start a workflow, or resume it",
        ),
    ),
    (
        Verb::Set,
        command("set", "K=TEXT K:=JSON...", &[FROM, IF_ABSENT, IF], "Store values, all or none"),
    ),
    (Verb::Get, command("get", "[K...]", &[DEFAULT], "Print values")),
    (Verb::Test, command("test", "K=TEXT...", &[], "Exit 0 if the keys have these values, else 1")),
    (Verb::Unset, command("unset", "K...", &[], "Remove values")),
    (Verb::Push, command("push", "K TEXT...", &[FROM, OBJECT], "Append to an array")),
    (Verb::Incr, command("incr", "K [N]", &[], "Add to a counter")),
    (
        Verb::Transition,
        command(
            "transition",
            "STATE",
            &[NEED, NEED_EACH, IF, NOTE, FORCE],
            "Move to another state",
        ),
    ),
    (Verb::Status, command("status", "", &[], "Say where the workflow stands")),
    (Verb::Is, command("is", "STATE", &[], "Exit 0 in that state, else 1")),
    (
        Verb::Fail,
        command(
            "fail",
            "MESSAGE",
            &[FROM, MAX_RETRIES, FINAL],
            "Record an error and count a retry",
        ),
    ),
    (
        Verb::CheckpointSave,
        command("checkpoint save", "NAME K=TEXT...", &[], "Save an object under a name"),
    ),
    (Verb::CheckpointLoad, command("checkpoint load", "NAME", &[], "Print a saved object")),
    (Verb::CheckpointList, command("checkpoint list", "", &[], "List the checkpoints")),
    (Verb::LogAdd, command("log add", "NAME K=TEXT...", &[], "Append an entry to a log")),
    (Verb::LogShow, command("log show", "[NAME]", &[LAST], "Print a log (default: events)")),
    (Verb::List, command("list", "", &[], "List the workflows")),
    (Verb::Rename, command("rename", "OLD NEW", &[], "Rename a workflow, and its stored feature")),
    (Verb::Drop, command("drop", "NAME", &[FINISHED, FORCE], "Remove a workflow")),
];

pub const TOOL: Tool = Tool {
    name: "wf-state",
    about: "carry workflow state between processes",
    usage: &["COMMAND [OPTIONS] [OPERANDS]"],
    commands: &Command::all(&COMMANDS),
    flags: &[
        WORKFLOW,
        STATE_DIR,
        MACHINE,
        SCOPE,
        AT,
        DESCRIPTION,
        FORCE,
        FROM,
        OBJECT,
        IF_ABSENT,
        IF,
        DEFAULT,
        NEED,
        NEED_EACH,
        NOTE,
        MAX_RETRIES,
        FINAL,
        LAST,
        FINISHED,
        Flag::DIRECTORY,
        project::flag::ROOT,
        project::flag::LAYOUT,
        project::flag::ALLOW_OUTSIDE,
    ],
    examples: &[
        "spec-slug Export monthly reports | spec-next-id --create | wf-state init --machine spec",
        "wf-state set OWNER=backend TRIES:=0",
        "wf-state get -r FEATURE_ID",
        "wf-state transition plan --if OWNER=backend",
        "wf-state status --text",
    ],
    man: include_str!("../wf-state.1"),
};

pub fn parse(mut args: Args) -> Result<Request> {
    let verb = args.command(&COMMANDS)?;
    args.excludes(FINISHED, &[WORKFLOW, FORCE])?;
    args.excludes(FROM, &[OBJECT])?;
    let is_piped = args.dash() && !args.has_operands();
    let operand = match verb {
        Verb::Init => args.operand()?,
        Verb::Drop if !args.has(FINISHED) => args.operand()?,
        Verb::Rename if !is_piped => Some(args.required("OLD")?),
        _ => None,
    };
    let workflow = match (operand, args.text(WORKFLOW)?) {
        (Some(operand), Some(flag)) if operand != flag => {
            return Err(Error::bad(format!(
                "-w and the operand '{operand}' name different workflows"
            )));
        }
        (operand, flag) => operand.or(flag),
    };
    let action = action(verb, is_piped, &mut args)?;
    args.finish().map_err(|e| e.hint("a workflow is named with -w"))?;
    Ok(Request { action, workflow, state_dir: args.path(STATE_DIR)?, dash: args.dash() })
}

/// `is_piped`: whether `-` is the only operand.
fn action(verb: Verb, is_piped: bool, args: &mut Args) -> Result<Action> {
    let (query, update) = (Action::Query, Action::Update);
    Ok(match verb {
        Verb::Init => Action::Init(Init {
            machine: args.path(MACHINE)?,
            scope: args.text(SCOPE)?,
            at: args.text(AT)?,
            description: args.text(DESCRIPTION)?,
            force: args.has(FORCE),
        }),
        Verb::List => Action::List,
        Verb::Rename if is_piped => Action::Rename { to: None },
        Verb::Rename => Action::Rename { to: Some(args.required("NEW")?) },
        Verb::Drop if args.has(FINISHED) => Action::DropFinished,
        Verb::Drop => Action::Drop { force: args.has(FORCE) },

        Verb::Get => query(Query::Get { keys: args.rest()?, default: args.text(DEFAULT)? }),
        Verb::Test => query(Query::Test(pairs(one_or_more(args, "K=TEXT")?)?)),
        Verb::Status => query(Query::Status),
        Verb::Is => query(Query::Is(args.required("STATE")?)),
        Verb::CheckpointLoad => query(Query::LoadCheckpoint(name(args, "checkpoint")?)),
        Verb::CheckpointList => query(Query::ListCheckpoints),
        Verb::LogShow => query(Query::ShowLog {
            name: args.operand()?.map(|name| check_name("log", name)).transpose()?,
            last: args.number(LAST, 0..=u32::MAX)?,
        }),

        Verb::Set => update(Update::Set(set(args)?)),
        Verb::Unset => update(Update::Unset(one_or_more(args, "K")?)),
        Verb::Push => update(Update::Push { key: printed_key(args)?, items: items(args)? }),
        Verb::Incr => update(Update::Incr { key: printed_key(args)?, by: increment(args)? }),
        Verb::Transition => update(Update::Transition(transition(args)?)),
        Verb::Fail => update(Update::Fail(fail(args)?)),
        Verb::CheckpointSave => {
            update(Update::SaveCheckpoint { name: name(args, "checkpoint")?, data: data(args)? })
        }
        Verb::LogAdd => update(Update::AddLog { name: name(args, "log")?, data: data(args)? }),
    })
}

fn set(args: &mut Args) -> Result<Set> {
    Ok(Set {
        data: match args.path(FROM)? {
            Some(path) => Data::File { key: key(args)?, path },
            None => data(args)?,
        },
        if_absent: args.has(IF_ABSENT),
        conditions: pairs(args.texts(IF)?)?,
    })
}

fn items(args: &mut Args) -> Result<Items> {
    Ok(match args.path(FROM)? {
        Some(path) => Items::File(path),
        None if args.has(OBJECT) => Items::Object(data(args)?),
        None => Items::Texts(one_or_more(args, "TEXT")?),
    })
}

fn increment(args: &mut Args) -> Result<i128> {
    let Some(by) = args.operand()? else { return Ok(1) };
    by.parse().map_err(|_| Error::bad(format!("incr takes a whole number, not '{by}'")))
}

fn transition(args: &mut Args) -> Result<Transition> {
    Ok(Transition {
        to: args.required("STATE")?,
        conditions: pairs(args.texts(IF)?)?,
        files: args.values(NEED).map(PathBuf::from).collect(),
        file_lists: args.texts(NEED_EACH)?,
        note: args.text(NOTE)?,
        force: args.has(FORCE),
    })
}

fn fail(args: &mut Args) -> Result<Fail> {
    Ok(Fail {
        message: match args.path(FROM)? {
            Some(path) => Message::File(path),
            None => Message::Words(args.sentence()?.ok_or_else(|| Error::bad("missing MESSAGE"))?),
        },
        max_retries: args.number(MAX_RETRIES, 0..=u32::MAX)?,
        is_final: args.has(FINAL),
    })
}

fn one_or_more(args: &mut Args, what: &str) -> Result<Vec<String>> {
    Ok([vec![args.required(what)?], args.rest()?].concat())
}

fn pairs(texts: Vec<String>) -> Result<Vec<Pair>> {
    texts.iter().map(|text| Pair::parse(text)).collect()
}

fn data(args: &mut Args) -> Result<Data> {
    let operands = args.rest()?;
    if operands.is_empty() {
        return Ok(Data::Record);
    }
    let mut object = Record::new();
    for operand in operands {
        if is_object(&operand) {
            object.extend(json::object(operand.as_bytes())?);
        } else {
            let Pair { key, value, .. } = Pair::parse(&operand)?;
            object.insert(key, value);
        }
    }
    object.keys().try_for_each(|key| check_key(key))?;
    Ok(Data::Pairs(object))
}

/// Whether an operand is meant as a JSON object. `{a}=1` is a pair, with an odd key.
fn is_object(operand: &str) -> bool {
    let inside = operand.trim_start().strip_prefix('{');
    inside.is_some_and(|inside| inside.trim_start().starts_with('"') || !inside.contains('='))
}

fn key(args: &mut Args) -> Result<String> {
    let key = args.required("K")?;
    if key.contains('=') {
        return Err(Error::bad(format!("expected a key, not the pair '{}'", text::clip(&key, 60))));
    }
    check_key(&key).map(|()| key)
}

/// A key whose new value is printed, beside the result's own keys.
fn printed_key(args: &mut Args) -> Result<String> {
    let key = key(args)?;
    if [key::WORKFLOW_ID, key::WARNINGS, key::FAILED_CHECK].contains(&key.as_str()) {
        return Err(Error::bad(format!("{key} is a key of the result")).hint("use another"));
    }
    Ok(key)
}

fn name(args: &mut Args, what: &str) -> Result<String> {
    check_name(what, args.required("NAME")?)
}
