//! The working files that differ from those of a commit.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use base::{Error, Result};
use bstr::ByteSlice;
use frame::input;
use frame::platform::path_from_bytes;

use super::merge_base::MergeBase;
use crate::git;

/// A version of a file, as git names it.
#[derive(Clone, PartialEq)]
pub struct Blob {
    /// Empty for a working file that has not been hashed.
    pub id: String,
    pub is_link: bool,
}

impl Blob {
    const UNHASHED: Self = Self { id: String::new(), is_link: false };

    /// One side of a line of `git diff-index`, where zeros mean no file, or no id yet.
    fn listed(mode: &str, id: &str) -> Option<Self> {
        let is_zero = |digits: &str| digits.bytes().all(|digit| digit == b'0');
        let id = if is_zero(id) { "" } else { id };
        (!is_zero(mode)).then(|| Self { id: id.to_owned(), is_link: mode == "120000" })
    }
}

/// `None` where there was, or is, no such file.
#[derive(Default)]
pub struct Change {
    pub then: Option<Blob>,
    pub now: Option<Blob>,
}

pub struct Changes(BTreeMap<PathBuf, Change>);

impl Changes {
    /// The files in the directory of `base` that differ, tracked or not. Of those that git ignores,
    /// only the ones at or below the paths `even_if_ignored` count.
    pub fn since(base: &MergeBase, even_if_ignored: &[PathBuf]) -> Result<Self> {
        let (git, dir) = (base.git(), &pathspec(&base.dir_from_top)?);
        let listing =
            git.spawn(&["ls-files", "-z", "--others", "--exclude-standard", "--", dir])?;
        // `git diff` would write the index.
        let tracked = git.output(&["diff-index", "-z", &base.commit, "--", dir], b"");
        let (mut others, tracked) = (git::finish(listing, "ls-files")?, tracked?);
        if !even_if_ignored.is_empty() {
            let paths = even_if_ignored.iter().map(|path| pathspec(&base.name_of(path)));
            let paths = paths.collect::<Result<Vec<_>>>()?;
            let mut args = vec!["ls-files", "-z", "--others", "--"];
            args.extend(paths.iter().map(String::as_str));
            others.extend(git.output(&args, b"")?);
        }

        let path = |name| base.path_of(Path::new(path_from_bytes(name)));
        let mut changes = BTreeMap::<_, Change>::new();
        // Each file is `:MODE MODE ID ID STATUS`, a NUL, its name, and a NUL.
        let mut fields = tracked.split_str("\0");
        while let (Some(head), Some(name)) = (fields.next(), fields.next()) {
            let head = head.to_str_lossy();
            let words: Vec<_> = head.trim_start_matches(':').split(' ').collect();
            let [mode_then, mode_now, id_then, id_now, _] = words[..] else {
                return Err(Error::bad(format!("git diff-index printed '{head}'")));
            };
            let (then, now) = (Blob::listed(mode_then, id_then), Blob::listed(mode_now, id_now));
            changes.insert(path(name), Change { then, now });
        }
        for name in others.split_str("\0").filter(|name| !name.is_empty()) {
            changes.entry(path(name)).or_default().now = Some(Blob::UNHASHED);
        }
        let mut changes = Self(changes);
        changes.hash_working_files(base)?;
        changes.0.retain(|_, change| change.then != change.now);
        Ok(changes)
    }

    /// Git lists a file whose time has changed, whatever it holds, and a file that `mv` moved is
    /// just untracked. Only their ids can tell.
    fn hash_working_files(&mut self, base: &MergeBase) -> Result<()> {
        let any_is_gone = self.0.values().any(|change| change.now.is_none());
        let (mut blobs, mut names) = (vec![], vec![]);
        for (path, Change { then, now }) in &mut self.0 {
            if let Some(now) = now.as_mut().filter(|now| now.id.is_empty())
                && (then.is_some() || any_is_gone)
                && input::own_metadata(path)?.is_some_and(|meta| meta.is_file())
            {
                let name = base.name_of(path).into_os_string().into_encoded_bytes();
                let escaped = name.replace("\\", "\\\\").replace("\"", "\\\"").replace("\n", "\\n");
                names.extend([b"\"", &escaped[..], b"\"\n"].concat());
                blobs.push(now);
            }
        }
        if !blobs.is_empty() {
            let ids = base.git().output(&["hash-object", "--stdin-paths"], &names)?;
            for (blob, id) in blobs.into_iter().zip(ids.lines()) {
                blob.id = id.to_str_lossy().into_owned();
            }
        }
        Ok(())
    }

    pub fn paths(&self) -> impl Iterator<Item = &Path> {
        self.0.keys().map(PathBuf::as_path)
    }

    pub fn of(&self, path: &Path) -> Option<&Change> {
        self.0.get(path)
    }

    /// Whether there was a file at `path`.
    pub fn existed(&self, path: &Path) -> Result<bool> {
        self.of(path).map_or_else(|| input::exists(path), |change| Ok(change.then.is_some()))
    }

    /// The changes at or below `top`, each with its path from there.
    pub fn under<'a>(&'a self, top: &'a Path) -> impl Iterator<Item = (&'a Path, &'a Change)> {
        let from_top = self.0.range(top.to_owned()..);
        from_top.map_while(move |(path, change)| Some((path.strip_prefix(top).ok()?, change)))
    }

    /// The files of `to` that are not as they were in `from`; `None` unless both have the same names.
    pub fn edited_in_move(&self, from: &Path, to: &Path) -> Option<Vec<PathBuf>> {
        let files = |top, side: fn(&Change) -> &Option<Blob>| -> BTreeMap<_, _> {
            self.under(top)
                .filter_map(|(name, change)| Some((name, side(change).as_ref()?)))
                .collect()
        };
        let (then, now) = (files(from, |change| &change.then), files(to, |change| &change.now));
        let edited = now.iter().filter(|(name, blob)| then.get(*name) != Some(*blob));
        let paths = edited.map(|(name, _)| to.iter().chain(*name).collect());
        then.keys().eq(now.keys()).then(|| paths.collect())
    }
}

fn pathspec(from_top: &Path) -> Result<String> {
    let not_text = || Error::bad("the path is not UTF-8").at(from_top.display());
    Ok(format!(":(top,literal){}", from_top.to_str().ok_or_else(not_text)?))
}
