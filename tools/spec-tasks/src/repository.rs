//! The questions that are put to git. Each is one process, however many worktrees it is about.

use std::path::{Path, PathBuf};

use base::{Error, Result};
use bstr::ByteSlice;
use frame::platform;
use project::git::Git;

/// What a worktree has checked out.
pub struct Head {
    pub top: PathBuf,
    /// `None` before the first commit.
    pub commit: Option<String>,
    pub branch: Option<String>,
}

pub const BRANCHES: &str = "refs/heads/";

fn text(bytes: &[u8]) -> String {
    bytes.to_str_lossy().into_owned()
}

fn not_understood(command: &str) -> Error {
    Error::bad(format!("git {command} gave an answer that is not understood"))
}

/// The head of each worktree, the main one first.
pub fn heads(git: Git) -> Result<Vec<Head>> {
    let listing = git.output(&["worktree", "list", "--porcelain", "-z"], b"");
    let listing = listing.map_err(|error| error.at("--wait needs git 2.36 or later"))?;
    let head = |record: &[u8]| {
        let value =
            |key: &str| record.split_str("\0").find_map(|line| line.strip_prefix(key.as_bytes()));
        Some(Head {
            top: platform::path_from_bytes(value("worktree ")?).to_owned(),
            commit: value("HEAD ").filter(|id| id.iter().any(|digit| *digit != b'0')).map(text),
            branch: value("branch ")
                .and_then(|name| name.strip_prefix(BRANCHES.as_bytes()))
                .map(text),
        })
    };
    Ok(listing.split_str("\0\0").filter_map(head).collect())
}

/// For each of `commits`, its merge bases with `own`.
pub fn merge_bases(git: Git, own: &str, commits: &[&str]) -> Result<Vec<Vec<String>>> {
    if commits.is_empty() {
        return Ok(vec![]);
    }
    let ranges: Vec<_> = commits.iter().map(|commit| format!("{own}...{commit}")).collect();
    let args: Vec<_> = ["rev-parse"].into_iter().chain(ranges.iter().map(String::as_str)).collect();
    // For each range, git prints its two ends, and then each base after a caret.
    let answer = git.output(&args, b"")?;
    let mut lines = answer.lines().peekable();
    let bases = commits.iter().map(|_| {
        lines.nth(1).ok_or_else(|| not_understood("rev-parse"))?;
        let bases = std::iter::from_fn(|| lines.next_if(|line| line.starts_with(b"^")));
        Ok(bases.map(|line| text(&line[1..])).collect())
    });
    bases.collect()
}

pub struct Object {
    pub id: String,
    pub bytes: Vec<u8>,
}

/// The object that each of `names` stands for, such as `main` or `COMMIT:PATH`, if there is one.
pub fn objects(git: Git, names: &[Vec<u8>]) -> Result<Vec<Option<Object>>> {
    if names.is_empty() {
        return Ok(vec![]);
    }
    if names.iter().any(|name| name.contains(&b'\n')) {
        return Err(Error::bad("git cannot be asked for a path with a newline in it"));
    }
    let answer =
        git.output(&["cat-file", "--batch"], &[bstr::join("\n", names), b"\n".into()].concat())?;
    // Each answer is `NAME missing`, or else `ID TYPE SIZE`, that many bytes, and a newline.
    let mut rest = &answer[..];
    let mut next = || {
        let (header, after) = rest.split_once_str("\n")?;
        let size = header.rsplit_str(" ").next()?.to_str().ok().and_then(|size| size.parse().ok());
        let Some(size) = size else {
            rest = after;
            return Some(None);
        };
        let (bytes, after) = after.split_at_checked(size)?;
        rest = after.get(1..)?;
        Some(Some(Object { id: text(header.split_str(" ").next()?), bytes: bytes.to_vec() }))
    };
    names.iter().map(|_| next().ok_or_else(|| not_understood("cat-file"))).collect()
}

/// `file` at each of `revisions`, such as `HEAD`, or `:1` for a stage of the index.
fn versions(
    file: &Path,
    revisions: &[&str],
) -> Result<impl Iterator<Item = Option<Vec<u8>>> + use<>> {
    let (dir, name) = (file.parent().unwrap_or(file), file.file_name().unwrap_or_default());
    let name = |revision: &&str| [revision.as_bytes(), b":./", name.as_encoded_bytes()].concat();
    let found = objects(Git::at(dir), &revisions.iter().map(name).collect::<Vec<_>>())?;
    Ok(found.into_iter().map(|object| Some(object?.bytes)))
}

/// `file` as its worktree has committed it; empty if it has not.
pub fn committed(file: &Path) -> Result<Vec<u8>> {
    Ok(versions(file, &["HEAD"])?.next().flatten().unwrap_or_default())
}

/// The file that both sides of a conflict in `file` came from, which is empty if both added it.
/// `None` if git knows of no such conflict.
pub fn base_of_conflict(file: &Path) -> Result<Option<Vec<u8>>> {
    let mut stages = versions(file, &[":1", ":2"])?;
    let (base, ours) = (stages.next().flatten(), stages.next().flatten());
    Ok(base.or(ours.map(|_| vec![])))
}

/// The files that a merge has left in conflict, from the top of the worktree.
pub fn unmerged(git: Git) -> Result<Vec<String>> {
    let listing = git.output(&["ls-files", "--unmerged", "-z"], b"")?;
    let paths =
        listing.split_str("\0").filter_map(|entry| Some(text(entry.split_once_str("\t")?.1)));
    let mut paths: Vec<_> = paths.collect();
    paths.dedup();
    Ok(paths)
}

/// Whether a commit of all changes would take in one to the file at `path`.
pub fn has_change_to_commit(git: Git, path: &str) -> Result<bool> {
    let only = format!(":(literal){path}");
    let args = ["status", "--porcelain", "--untracked-files=all", "--", &only];
    Ok(!git.output(&args, b"")?.is_empty())
}
