//! Reading files, directories, standard input and the environment, within the limits.

use std::ffi::OsString;
use std::fs::{self, File, Metadata};
use std::io::{self, ErrorKind, Read};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

use base::encoding::refuse_utf16;
use base::{Error, MAX_BYTES, Record, Result, json, too_large};
use bstr::ByteSlice;

use crate::platform::{self, is_inherited};

pub const STDIN: &str = "standard input";

#[derive(PartialEq)]
pub(crate) enum Stdin {
    Pipe,
    File,
    /// A terminal, a socket or a device, which may never end or never speak.
    Other,
}

impl Stdin {
    pub(crate) fn kind() -> Self {
        match platform::stdin().and_then(|file| file.metadata()) {
            Ok(meta) if platform::is_pipe(&meta) => Self::Pipe,
            Ok(meta) if meta.is_file() => Self::File,
            _ => Self::Other,
        }
    }
}

/// Whether a command that lacks its input may look for it on standard input.
pub fn stdin_is_offered() -> bool {
    Stdin::kind() != Stdin::Other
}

pub(crate) fn empty_stdin() -> Error {
    Error::bad("standard input is empty").hint("the command before this one may have failed")
}

pub(crate) fn stdin() -> Result<Vec<u8>> {
    let bytes = read_stream(io::stdin().lock(), Path::new(STDIN))?;
    if bytes.is_empty() { Err(empty_stdin()) } else { Ok(bytes) }
}

pub fn is_dash(path: &Path) -> bool {
    path.as_os_str() == "-"
}

/// Reads `source` to its end. A file's `size` is taken at its word, which saves asking for more.
fn read_all(source: impl Read, size: u64, name: &Path) -> Result<Vec<u8>> {
    let failed = |e| Error::io("read", name, e);
    let mut bytes = Vec::new();
    if size <= MAX_BYTES {
        bytes
            .try_reserve_exact(size as usize + 1)
            .map_err(|_| failed(ErrorKind::OutOfMemory.into()))?;
        source
            .take(if size > 0 { size } else { MAX_BYTES + 1 })
            .read_to_end(&mut bytes)
            .map_err(failed)?;
    }
    if size.max(bytes.len() as u64) > MAX_BYTES {
        return Err(too_large().at(name.display()));
    }
    Ok(bytes)
}

/// Reads a pipe. It gives its bytes only once, so they are kept for when the work is done again.
fn read_stream(source: impl Read, name: &Path) -> Result<Vec<u8>> {
    static STREAMS: Mutex<Vec<(PathBuf, Vec<u8>)>> = Mutex::new(vec![]);
    let mut streams = STREAMS.lock().unwrap_or_else(PoisonError::into_inner);
    if let Some((_, bytes)) = streams.iter().find(|(known, _)| known == name) {
        return Ok(bytes.clone());
    }
    let mut bytes = read_all(source, 0, name)?;
    bytes.shrink_to_fit();
    streams.push((name.to_owned(), bytes.clone()));
    Ok(bytes)
}

/// Turns "there is no such file" into `None`.
pub(crate) fn optional<T>(result: io::Result<T>, path: &Path) -> Result<Option<T>> {
    match result {
        Ok(value) => Ok(Some(value)),
        Err(e) if e.kind() == ErrorKind::NotFound => Ok(None),
        Err(e) => Err(Error::io("read", path, e)),
    }
}

/// What is at `path`, links followed; `None` if nothing is.
pub fn metadata(path: &Path) -> Result<Option<Metadata>> {
    match fs::metadata(path) {
        Err(e) if e.kind() == ErrorKind::NotADirectory => Ok(None),
        result => optional(result, path),
    }
}

pub fn is_dir(path: &Path) -> Result<bool> {
    Ok(metadata(path)?.is_some_and(|meta| meta.is_dir()))
}

pub fn is_file(path: &Path) -> Result<bool> {
    Ok(metadata(path)?.is_some_and(|meta| meta.is_file()))
}

/// Opens a regular file and gives its size, which is 0 if unknown; `None` if there is no such file.
pub fn open(path: &Path) -> Result<Option<(File, u64)>> {
    let Some(meta) = metadata(path)? else { return Ok(None) };
    // Opening a named pipe waits for a writer. A shell's `<(command)` already has one.
    if !meta.is_file() && !is_inherited(path) {
        let kind = if meta.is_dir() { "is a directory" } else { "not a regular file" };
        return Err(Error::io("read", path, io::Error::other(kind)));
    }
    let Some(file) = optional(File::open(path), path)? else { return Ok(None) };
    // The name may have passed to another file since it was looked at.
    let meta = file.metadata().map_err(|e| Error::io("read", path, e))?;
    Ok(Some((file, if meta.is_file() { meta.len() } else { 0 })))
}

/// A file's bytes; `None` if there is no such file.
pub fn try_read(path: &Path) -> Result<Option<Vec<u8>>> {
    let read = |(file, size)| {
        if is_inherited(path) { read_stream(file, path) } else { read_all(file, size, path) }
    };
    open(path)?.map(read).transpose()
}

/// At most the first `length` bytes of a text file; `None` if there is no such file.
pub fn try_read_start(path: &Path, length: u64) -> Result<Option<Vec<u8>>> {
    let Some((file, size)) = open(path)? else { return Ok(None) };
    let start = read_all(file.take(length), size.min(length), path)?;
    refuse_utf16(&start).map_err(|e| e.at(path.display()))?;
    Ok(Some(start))
}

/// The bytes of a file of lines; `None` if there is no such file.
pub fn try_read_text(path: &Path) -> Result<Option<Vec<u8>>> {
    let Some(bytes) = try_read(path)? else { return Ok(None) };
    refuse_utf16(&bytes).map_err(|e| e.at(path.display()))?;
    if bytes.find_byte(b'\n').is_none() && bytes.trim_ascii_end().find_byte(b'\r').is_some() {
        let error = Error::bad("lines end in a bare CR").hint("save it with LF or CRLF");
        return Err(error.at(path.display()));
    }
    Ok(Some(bytes))
}

/// The object in a file; `None` if there is no such file.
pub fn try_read_json(path: &Path) -> Result<Option<Record>> {
    let parse = |bytes: Vec<u8>| json::object(&bytes).map_err(|e| e.at(path.display()));
    try_read(path)?.map(parse).transpose()
}

pub fn read(path: &Path) -> Result<Vec<u8>> {
    try_read(path)?.ok_or_else(|| missing(path))
}

pub fn read_text(path: &Path) -> Result<Vec<u8>> {
    try_read_text(path)?.ok_or_else(|| missing(path))
}

/// Like `read_text`, for a document whose absence is an answer and no failure.
pub fn read_document(path: &Path) -> Result<Vec<u8>> {
    try_read_text(path)?.ok_or_else(|| Error::no(format!("{} is missing", path.display())))
}

pub fn missing(path: &Path) -> Error {
    Error::io("read", path, io::Error::other("no such file or directory"))
}

pub struct Entry {
    pub name: OsString,
    /// A directory, or a link to one.
    pub is_dir: bool,
    pub is_link: bool,
}

impl Entry {
    pub fn is_hidden(&self) -> bool {
        self.name.as_encoded_bytes().starts_with(b".")
    }
}

/// A directory's entries in no order; none if there is no such directory.
pub fn entries(dir: &Path) -> Result<Vec<Entry>> {
    let Some(listing) = optional(fs::read_dir(dir), dir)? else { return Ok(vec![]) };
    let entries = listing.map(|entry| {
        let entry = entry?;
        let kind = entry.file_type()?;
        let is_dir = kind.is_dir() || kind.is_symlink() && entry.path().is_dir();
        Ok(Entry { name: entry.file_name(), is_dir, is_link: kind.is_symlink() })
    });
    entries.collect::<io::Result<_>>().map_err(|e| Error::io("read", dir, e))
}

/// An environment variable; an empty one counts as unset.
pub fn env(name: &str) -> Option<OsString> {
    std::env::var_os(name).filter(|value| !value.is_empty())
}
