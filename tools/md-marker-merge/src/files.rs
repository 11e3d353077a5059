//! The files of one call, and going on past one that is bad.

use std::path::PathBuf;

use base::Result;
use frame::Context;

pub struct File {
    pub typed: PathBuf,
    /// As it is printed.
    pub absolute: PathBuf,
}

/// For a call that writes nothing: the `result` for one of `files`, or `None` if it failed. The
/// failure is reported after the reply. If there is only one file, its failure ends the call.
pub fn or_skip<T>(result: Result<T>, files: &[File], cx: &mut Context) -> Result<Option<T>> {
    match result {
        Err(error) if files.len() > 1 => {
            cx.skip(error);
            Ok(None)
        }
        result => result.map(Some),
    }
}
