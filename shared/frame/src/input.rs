//! Reading files, directories, standard input and the environment, within the limits.

use std::ffi::OsString;
use std::fs::{self, File, Metadata};
use std::io::{self, ErrorKind, Read, Seek};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, OnceLock, PoisonError};

use base::encoding::{check_lines, refuse_utf16};
use base::{Error, MAX_BYTES, Record, Result, json, too_large};

use crate::platform::{self, Stdin, is_inherited};

pub const STDIN: &str = "standard input";

static STDIN_KIND: OnceLock<Stdin> = OnceLock::new();

/// Finds out what standard input is. The frame does so before any work.
pub(crate) fn look_at_stdin() -> Result<()> {
    let kind = platform::stdin().map_err(|e| Error::io("read", Path::new(STDIN), e))?;
    STDIN_KIND.get_or_init(|| kind);
    Ok(())
}

/// Whether a command that lacks its input may look for it on standard input.
pub fn stdin_is_offered() -> bool {
    matches!(STDIN_KIND.get(), Some(Stdin::Pipe | Stdin::File))
}

pub(crate) fn stdin_is_pipe() -> bool {
    STDIN_KIND.get() == Some(&Stdin::Pipe)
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

/// Reads `source` to its end, which is expected after `size` bytes but may come anywhere.
fn read_all(source: impl Read, size: u64, name: &Path) -> Result<Vec<u8>> {
    let failed = |e| Error::io("read", name, e);
    let mut bytes = Vec::new();
    if size <= MAX_BYTES {
        bytes
            .try_reserve_exact(size as usize + 1)
            .map_err(|_| failed(ErrorKind::OutOfMemory.into()))?;
        source.take(MAX_BYTES + 1).read_to_end(&mut bytes).map_err(failed)?;
    }
    if size.max(bytes.len() as u64) > MAX_BYTES {
        return Err(too_large().at(name.display()));
    }
    Ok(bytes)
}

/// Reads a regular file that had `size` bytes when it was opened. If it has been saved in place
/// since, what was read may be the start of one text and the end of another, so it is read again.
fn read_file(mut file: File, mut size: u64, name: &Path) -> Result<Vec<u8>> {
    let failed = |e| Error::io("read", name, e);
    for _ in 0..100 {
        let bytes = read_all(&file, size, name)?;
        if bytes.len() as u64 == size {
            return Ok(bytes);
        }
        let earlier = std::mem::replace(&mut size, file.metadata().map_err(failed)?.len());
        // The files of /proc keep a size that is not their length.
        if size == earlier {
            return Ok(bytes);
        }
        file.rewind().map_err(failed)?;
    }
    Err(failed(io::Error::other("another program keeps changing it")))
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

/// Turns "there is no such file" into `None`. Any other failure stays one, since a file that could
/// not be looked at may well be there.
pub(crate) fn found<T>(result: io::Result<T>) -> io::Result<Option<T>> {
    match result {
        Ok(value) => Ok(Some(value)),
        Err(e) if matches!(e.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory) => Ok(None),
        Err(e) => Err(e),
    }
}

fn optional<T>(result: io::Result<T>, path: &Path) -> Result<Option<T>> {
    found(result).map_err(|e| Error::io("read", path, e))
}

/// What is at `path`, links followed; `None` if nothing is.
pub fn metadata(path: &Path) -> Result<Option<Metadata>> {
    optional(fs::metadata(path), path)
}

/// What has the name `path`, even if that is a link; `None` if nothing has.
pub fn own_metadata(path: &Path) -> Result<Option<Metadata>> {
    optional(fs::symlink_metadata(path), path)
}

/// `path`, absolute and free of links; `None` if nothing is there.
pub fn real_path(path: &Path) -> Result<Option<PathBuf>> {
    optional(fs::canonicalize(path), path)
}

/// Where the link at `path` points; `None` if there is no link.
pub(crate) fn link(path: &Path) -> Result<Option<PathBuf>> {
    match fs::read_link(path) {
        Err(e) if e.kind() == ErrorKind::InvalidInput => Ok(None),
        result => optional(result, path),
    }
}

pub fn exists(path: &Path) -> Result<bool> {
    Ok(metadata(path)?.is_some())
}

pub fn is_dir(path: &Path) -> Result<bool> {
    Ok(metadata(path)?.is_some_and(|meta| meta.is_dir()))
}

pub fn is_file(path: &Path) -> Result<bool> {
    Ok(metadata(path)?.is_some_and(|meta| meta.is_file()))
}

/// Opens a regular file and gives its size, which is 0 if unknown; `None` if there is no such file.
pub fn open(path: &Path) -> Result<Option<(File, u64)>> {
    // A shell's `<(command)` is a pipe that has its writer. Any other might never get one.
    let is_stream = is_inherited(path);
    let size = |meta: Metadata| match meta.file_type() {
        kind if kind.is_file() => Ok(meta.len()),
        _ if is_stream => Ok(0),
        kind if kind.is_dir() => Err(io::Error::other("is a directory")),
        _ => Err(io::Error::other("not a regular file")),
    };
    let open = || {
        // A device is not even opened.
        size(fs::metadata(path)?)?;
        let file = if is_stream { File::open(path) } else { platform::open_at_once(path) }?;
        // The name may have passed to another file since it was looked at.
        size(file.metadata()?).map(|size| (file, size))
    };
    optional(open(), path)
}

/// A file's bytes; `None` if there is no such file.
pub fn try_read(path: &Path) -> Result<Option<Vec<u8>>> {
    let read = |(file, size)| {
        if is_inherited(path) { read_stream(file, path) } else { read_file(file, size, path) }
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
    check_lines(&bytes).map_err(|e| e.at(path.display()))?;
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
    let failed = |e| Error::io("read", dir, e);
    let listing = match fs::read_dir(dir) {
        Err(e) if e.kind() == ErrorKind::NotFound => return Ok(vec![]),
        listing => listing.map_err(failed)?,
    };
    let entries = listing.map(|entry| {
        let entry = entry.map_err(failed)?;
        let kind = entry.file_type().map_err(failed)?;
        let is_dir = kind.is_dir()
            || kind.is_symlink() && target_of_link(&entry.path())?.is_some_and(|to| to.is_dir());
        Ok(Entry { name: entry.file_name(), is_dir, is_link: kind.is_symlink() })
    });
    entries.collect()
}

/// What a link that was met in a listing leads to. One that is broken, or leads where this user may
/// not go, gives `None`, so that it does not spoil the listing.
pub fn target_of_link(link: &Path) -> Result<Option<Metadata>> {
    match fs::metadata(link) {
        Err(e) if e.kind() == ErrorKind::PermissionDenied || platform::is_link_loop(&e) => Ok(None),
        result => optional(result, link),
    }
}

/// An environment variable; an empty one counts as unset.
pub fn env(name: &str) -> Option<OsString> {
    std::env::var_os(name).filter(|value| !value.is_empty())
}
