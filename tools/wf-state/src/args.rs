//! The command line.

use std::path::PathBuf;

use serde_json::Value;
use shared::key::WARNINGS;
use shared::{Args, Command, Error, Flag, Record, Result, Tool, json, text, word};

const WORKFLOW: Flag = Flag::value("workflow", "NAME", "The workflow to work on").short('w');
const STATE_DIR: Flag = Flag::value("state-dir", "DIR", "Keep workflows in DIR, not in .wf-state");
const MACHINE: Flag =
    Flag::value("machine", "PATH", "init: orchestrate (default), spec, or a JSON file");
const SCOPE: Flag = Flag::value("scope", "NAME", "init: stop at the state that this scope names");
const DESCRIPTION: Flag = Flag::value("description", "TEXT", "init: what the workflow is for");
const FORCE: Flag =
    Flag::switch("force", "init: wipe; transition: move anyway; drop: even if unreadable");
const FROM: Flag =
    Flag::value("from", "PATH", "set K: take the text from a file, or - for standard input");
const IF_ABSENT: Flag = Flag::switch("if-absent", "set: keep the values that exist");
const IF: Flag = Flag::value("if", "K=TEXT", "set: exit 1 unless K has this value (repeatable)");
const DEFAULT: Flag = Flag::value("default", "TEXT", "get: print this for a missing key");
const REQUIRE: Flag =
    Flag::value("require", "PATH", "transition: exit 1 unless this file has content (repeatable)");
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
    Drop,
}

const COMMANDS: [(Verb, Command); 17] = [
    (
        Verb::Init,
        command(
            "init",
            "[NAME]",
            &[MACHINE, SCOPE, DESCRIPTION, FORCE],
            "Start a workflow, or resume it",
        ),
    ),
    (
        Verb::Set,
        command("set", "K=TEXT K:=JSON...", &[FROM, IF_ABSENT, IF], "Store values, all or none"),
    ),
    (Verb::Get, command("get", "[K...]", &[DEFAULT], "Print values")),
    (Verb::Unset, command("unset", "K...", &[], "Remove values")),
    (Verb::Push, command("push", "K TEXT...", &[], "Append to an array")),
    (Verb::Incr, command("incr", "K [N]", &[], "Add to a counter")),
    (Verb::Transition, command("transition", "STATE", &[REQUIRE, FORCE], "Move to another state")),
    (Verb::Status, command("status", "", &[], "Say where the workflow stands")),
    (Verb::Is, command("is", "STATE", &[], "Exit 0 in that state, else 1")),
    (
        Verb::Fail,
        command("fail", "MESSAGE", &[MAX_RETRIES, FINAL], "Record an error and count a retry"),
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
        DESCRIPTION,
        FORCE,
        FROM,
        IF_ABSENT,
        IF,
        DEFAULT,
        REQUIRE,
        MAX_RETRIES,
        FINAL,
        LAST,
        FINISHED,
        Flag::DIRECTORY,
        Flag::ROOT,
        Flag::ALLOW_OUTSIDE,
    ],
    examples: &[
        "spec-slug Export monthly reports | spec-next-id --create | wf-state init --machine spec",
        "wf-state set OWNER=backend TRIES:=0",
        "wf-state get -r FEATURE_ID",
        "wf-state transition plan",
        "wf-state status --text",
    ],
    man: include_str!("../wf-state.1"),
};

pub struct Options {
    pub action: Action,
    pub workflow: Option<String>,
    pub state_dir: Option<PathBuf>,
    pub dash: bool,
}

pub enum Action {
    Init(Init),
    List,
    Drop { force: bool },
    DropFinished,
    Query(Query),
    Update(Update),
}

pub struct Init {
    pub machine: Option<PathBuf>,
    pub scope: Option<String>,
    pub description: Option<String>,
    pub force: bool,
}

pub enum Query {
    Get { keys: Vec<String>, default: Option<String> },
    Status,
    Is(String),
    LoadCheckpoint(String),
    ListCheckpoints,
    ShowLog { name: Option<String>, last: Option<u32> },
}

pub enum Update {
    Set { data: Data, if_absent: bool, conditions: Vec<Pair> },
    Unset(Vec<String>),
    Push { key: String, items: Vec<String> },
    Incr { key: String, by: i128 },
    Transition { to: String, require: Vec<PathBuf>, force: bool },
    Fail { message: String, max_retries: Option<u32>, is_final: bool },
    SaveCheckpoint { name: String, data: Data },
    AddLog { name: String, data: Data },
}

/// Where the values to store come from.
pub enum Data {
    Pairs(Record),
    Record,
    File { key: String, path: PathBuf },
}

pub struct Pair {
    pub key: String,
    pub value: Value,
    /// Written with `:=`.
    pub typed: bool,
}

pub fn parse(mut args: Args) -> Result<Options> {
    let command = args.command(&COMMANDS)?;
    args.excludes(FINISHED, &[WORKFLOW, FORCE])?;
    let mut workflow = args.text(WORKFLOW)?;
    let force = args.has(FORCE);
    let action = match command {
        Verb::Init => Action::Init(Init {
            machine: args.path(MACHINE)?,
            scope: args.text(SCOPE)?,
            description: args.text(DESCRIPTION)?,
            force,
        }),
        Verb::List => Action::List,
        Verb::Drop if args.has(FINISHED) => Action::DropFinished,
        Verb::Drop => Action::Drop { force },
        Verb::Get => Action::Query(Query::Get { keys: args.rest()?, default: args.text(DEFAULT)? }),
        Verb::Status => Action::Query(Query::Status),
        Verb::Is => Action::Query(Query::Is(args.required("STATE")?)),
        Verb::CheckpointLoad => {
            Action::Query(Query::LoadCheckpoint(name(&mut args, "checkpoint")?))
        }
        Verb::CheckpointList => Action::Query(Query::ListCheckpoints),
        Verb::LogShow => {
            let name = args.operand()?.map(|name| check_name("log", name)).transpose()?;
            Action::Query(Query::ShowLog { name, last: args.number(LAST, 0..=u32::MAX)? })
        }
        _ => Action::Update(update(command, &mut args)?),
    };
    if matches!(action, Action::Init(_) | Action::Drop { .. })
        && let Some(name) = args.operand()?
    {
        if workflow.is_some_and(|other| other != name) {
            return Err(Error::bad(format!(
                "-w and the operand '{name}' name different workflows"
            )));
        }
        workflow = Some(name);
    }
    args.finish().map_err(|e| e.hint("a workflow is named with -w"))?;
    Ok(Options { action, workflow, state_dir: args.path(STATE_DIR)?, dash: args.dash() })
}

fn update(command: Verb, args: &mut Args) -> Result<Update> {
    Ok(match command {
        Verb::Set => Update::Set {
            data: match args.path(FROM)? {
                Some(path) => Data::File { key: key(args)?, path },
                None => data(args)?,
            },
            if_absent: args.has(IF_ABSENT),
            conditions: args.texts(IF)?.iter().map(|text| pair(text)).collect::<Result<_>>()?,
        },
        Verb::Unset => Update::Unset([vec![args.required("K")?], args.rest()?].concat()),
        Verb::Push => Update::Push {
            key: printed_key(args)?,
            items: [vec![args.required("TEXT")?], args.rest()?].concat(),
        },
        Verb::Incr => {
            let (key, by) = (printed_key(args)?, args.operand()?.unwrap_or("1".into()));
            let not_whole = |_| Error::bad(format!("incr takes a whole number, not '{by}'"));
            Update::Incr { key, by: by.parse().map_err(not_whole)? }
        }
        Verb::Transition => Update::Transition {
            to: args.required("STATE")?,
            require: args.values(REQUIRE).map(PathBuf::from).collect(),
            force: args.has(FORCE),
        },
        Verb::Fail => Update::Fail {
            message: args.sentence()?.ok_or_else(|| Error::bad("missing MESSAGE"))?,
            max_retries: args.number(MAX_RETRIES, 0..=u32::MAX)?,
            is_final: args.has(FINAL),
        },
        Verb::CheckpointSave => {
            Update::SaveCheckpoint { name: name(args, "checkpoint")?, data: data(args)? }
        }
        _ => Update::AddLog { name: name(args, "log")?, data: data(args)? },
    })
}

fn data(args: &mut Args) -> Result<Data> {
    let pairs = args.rest()?.into_iter().map(|text| pair(&text).map(|pair| (pair.key, pair.value)));
    let pairs: Record = pairs.collect::<Result<_>>()?;
    Ok(if pairs.is_empty() { Data::Record } else { Data::Pairs(pairs) })
}

fn pair(text: &str) -> Result<Pair> {
    let Some((key, value)) = text.split_once('=') else {
        return Err(Error::bad(format!(
            "expected K=TEXT or K:=JSON, not '{}'",
            text::clip(text, 60)
        )));
    };
    let (key, typed) = key.strip_suffix(':').map_or((key, false), |key| (key, true));
    check_key(key)?;
    let value =
        if typed { json::parse(value.as_bytes()).map_err(|e| e.at(key))? } else { value.into() };
    Ok(Pair { key: key.to_owned(), value, typed })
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
    match key(args)? {
        key if key == "WORKFLOW_ID" || key == WARNINGS => {
            Err(Error::bad(format!("{key} is a key of the result")).hint("use another"))
        }
        key => Ok(key),
    }
}

pub fn check_key(key: &str) -> Result<()> {
    // serde_json reads an object that starts with a key of its own as a number.
    if key.is_empty() || key.starts_with("$serde_json::") {
        return Err(Error::bad(format!("'{key}' cannot be a key")));
    }
    Ok(())
}

fn name(args: &mut Args, what: &str) -> Result<String> {
    check_name(what, args.required("NAME")?)
}

/// Refuses a name that is not safe as a file name.
pub fn check_name(what: &str, name: String) -> Result<String> {
    if name.is_empty()
        || name.starts_with('.')
        || !name.chars().all(|c| word::is_slug_char(c) || "._-".contains(c))
    {
        let rule = "use letters, digits, '.', '_' and '-', with no leading dot";
        return Err(
            Error::bad(format!("'{}' cannot name a {what}", text::clip(&name, 60))).hint(rule)
        );
    }
    Ok(name)
}
