//! What git's own files say about a work tree. No git process is run here.

use std::ffi::OsStr;
use std::fs;
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};

use crate::input;

pub struct WorkTree {
    pub top: PathBuf,
}

impl WorkTree {
    /// The work tree that `dir` is in.
    pub fn around(dir: &Path) -> Option<Self> {
        dir.ancestors()
            .find(|top| top.join(".git").exists())
            .map(|top| Self { top: top.to_owned() })
    }

    fn git_dir(&self) -> PathBuf {
        let dot_git = self.top.join(".git");
        self.top.join(line_of(&dot_git, "gitdir: ").unwrap_or(dot_git))
    }

    /// The directory that all the work trees of a repository share.
    pub fn common_dir(&self) -> PathBuf {
        let own = self.git_dir();
        let common = own.join(line_of(&own.join("commondir"), "").unwrap_or_default());
        fs::canonicalize(&common).unwrap_or(common)
    }

    /// The top of the repository's main work tree, which a bare repository lacks.
    pub fn main(&self) -> Option<PathBuf> {
        let common = self.common_dir();
        common.parent().filter(|_| common.ends_with(".git")).map(Path::to_owned)
    }

    pub(super) fn branch(&self) -> Option<PathBuf> {
        line_of(&self.git_dir().join("HEAD"), "ref: refs/heads/")
    }
}

/// What follows `prefix` in a one-line file.
fn line_of(file: &Path, prefix: &str) -> Option<PathBuf> {
    let bytes = input::try_read(file).ok()??;
    Some(OsStr::from_bytes(bytes.strip_prefix(prefix.as_bytes())?.trim_ascii_end()).into())
}
