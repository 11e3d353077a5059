//! What a command line asks for.

use std::path::PathBuf;

use base::Record;

use crate::pair::Pair;

pub struct Request {
    pub action: Action,
    /// The workflow that `-w` or an operand names.
    pub workflow: Option<String>,
    pub state_dir: Option<PathBuf>,
    /// Whether the operand `-` asks for standard input to be read.
    pub dash: bool,
}

pub enum Action {
    Init(Init),
    List,
    /// Without a new name, both names are in the record.
    Rename {
        to: Option<String>,
    },
    Drop {
        force: bool,
    },
    DropFinished,
    Query(Query),
    Update(Update),
}

pub struct Init {
    pub machine: Option<PathBuf>,
    pub scope: Option<String>,
    pub at: Option<String>,
    pub description: Option<String>,
    pub force: bool,
}

/// A command that reads one workflow.
pub enum Query {
    Get { keys: Vec<String>, default: Option<String> },
    Test(Vec<Pair>),
    Status,
    Is(String),
    LoadCheckpoint(String),
    ListCheckpoints,
    ShowLog { name: Option<String>, last: Option<u32> },
}

/// A command that changes one workflow.
pub enum Update {
    Set(Set),
    Unset(Vec<String>),
    Push { key: String, items: Items },
    Incr { key: String, by: i128 },
    Transition(Transition),
    Fail(Fail),
    SaveCheckpoint { name: String, data: Data },
    AddLog { name: String, data: Data },
}

pub struct Set {
    pub data: Data,
    pub if_absent: bool,
    pub conditions: Vec<Pair>,
}

pub struct Transition {
    pub to: String,
    pub conditions: Vec<Pair>,
    pub files: Vec<PathBuf>,
    /// The keys of stored lists of files.
    pub file_lists: Vec<String>,
    pub note: Option<String>,
    pub force: bool,
}

pub struct Fail {
    pub message: Message,
    pub max_retries: Option<u32>,
    pub is_final: bool,
}

/// Where an object to store comes from.
pub enum Data {
    Pairs(Record),
    /// The record on standard input.
    Record,
    File {
        key: String,
        path: PathBuf,
    },
}

/// What `push` appends.
pub enum Items {
    Texts(Vec<String>),
    File(PathBuf),
    Object(Data),
}

pub enum Message {
    Words(String),
    File(PathBuf),
}

impl Action {
    /// The object that this stores, if it stores one.
    pub fn data(&self) -> Option<&Data> {
        match self {
            Self::Update(
                Update::Set(Set { data, .. })
                | Update::Push { items: Items::Object(data), .. }
                | Update::SaveCheckpoint { data, .. }
                | Update::AddLog { data, .. },
            ) => Some(data),
            _ => None,
        }
    }
}
