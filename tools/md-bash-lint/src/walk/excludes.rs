//! Finding the two ignore files that hold for a whole work tree, without running git.
//!
//! One is the repository's `info/exclude`, which linked work trees share. The other is the user's:
//! the last `core.excludesFile` of the system's, the user's and the repository's configuration, or
//! else `~/.config/git/ignore`.

use std::path::{Path, PathBuf};

use base::Result;
use frame::input;
use frame::platform::path_from_bytes;
use project::WorkTree;

use super::git_config::{self, Setting};
use super::ignore;
use crate::limit;

/// The files, the weaker first. They need not exist.
pub fn files(tree: &WorkTree) -> Result<Vec<PathBuf>> {
    let repository = Repository { tree, git_dir: tree.common_dir() };
    let users = match repository.excludes_setting()? {
        Some(value) => expand(&value, &tree.top),
        None => user_config_dir().map(|dir| dir.join("ignore")),
    };
    // Like git, pass over a home directory that is closed to us.
    let users = users.filter(|file| file.is_file());
    Ok(users.into_iter().chain(repository.git_dir.map(|dir| dir.join("info/exclude"))).collect())
}

struct Repository<'t> {
    tree: &'t WorkTree,
    git_dir: Option<PathBuf>,
}

/// Where `core.excludesFile` may get its value.
enum Source {
    ConfigFile(PathBuf),
    Value(Vec<u8>),
}

impl Repository<'_> {
    /// The configuration files, the weakest first.
    fn config_files(&self) -> impl Iterator<Item = PathBuf> {
        let has_system =
            input::env("GIT_CONFIG_NOSYSTEM").is_none_or(|no| no == "0" || no == "false");
        let system = input::env("GIT_CONFIG_SYSTEM").unwrap_or("/etc/gitconfig".into());
        let users = match std::env::var_os("GIT_CONFIG_GLOBAL") {
            Some(file) => [Some(file.into()), None],
            None => [
                user_config_dir().map(|dir| dir.join("config")),
                home_dir().map(|dir| dir.join(".gitconfig")),
            ],
        };
        let own = self.git_dir.as_ref().map(|dir| dir.join("config"));
        [has_system.then(|| system.into())].into_iter().chain(users).chain([own]).flatten()
    }

    /// The value that counts is the last, so the files are searched from the end.
    fn excludes_setting(&self) -> Result<Option<Vec<u8>>> {
        let mut sources: Vec<_> = self.config_files().map(Source::ConfigFile).collect();
        let mut source_count = 0;
        while let Some(source) = sources.pop() {
            let file = match source {
                Source::Value(value) => return Ok(Some(value)),
                Source::ConfigFile(file) if file.is_file() => file,
                Source::ConfigFile(_) => continue,
            };
            let (text, dir) = (input::read(&file)?, file.parent().unwrap_or(&file));
            for source in git_config::settings(&text).filter_map(|s| self.source(s, dir)) {
                sources.push(source);
                source_count += 1;
                limit::GIT_INCLUDES.check(source_count).map_err(|e| e.at(file.display()))?;
            }
        }
        Ok(None)
    }

    /// What a setting of a file in `dir` adds to the search.
    fn source(&self, setting: Setting, dir: &Path) -> Option<Source> {
        if setting.is("core", "excludesFile") {
            return Some(Source::Value(setting.value));
        }
        let is_included = setting.is("include", "path")
            || setting.is("includeIf", "path") && self.meets(setting.header.subsection, dir);
        expand(&setting.value, dir).filter(|_| is_included).map(Source::ConfigFile)
    }

    /// Whether the condition of an `includeIf` holds, as `gitdir:~/work/` does below `~/work`.
    fn meets(&self, condition: &[u8], dir: &Path) -> bool {
        let git_dir = self.git_dir.as_deref().map(bytes).unwrap_or_default();
        let condition = [condition, if condition.ends_with(b"/") { b"**" } else { b"" }].concat();
        if let Some(pattern) = condition.strip_prefix(b"gitdir:") {
            ignore::path_matches(&git_dir_pattern(pattern, dir), git_dir)
        } else if let Some(pattern) = condition.strip_prefix(b"gitdir/i:") {
            let pattern = git_dir_pattern(pattern, dir).to_ascii_lowercase();
            ignore::path_matches(&pattern, &git_dir.to_ascii_lowercase())
        } else if let Some(pattern) = condition.strip_prefix(b"onbranch:") {
            self.tree.branch().is_some_and(|name| ignore::path_matches(pattern, name.as_bytes()))
        } else {
            false
        }
    }
}

/// The pattern of a `gitdir:` condition in a file in `dir`, made absolute.
fn git_dir_pattern(pattern: &[u8], dir: &Path) -> Vec<u8> {
    let below = |dir: &Path, rest: &[u8]| {
        [bytes(&dir.canonicalize().unwrap_or_else(|_| dir.to_owned())), b"/", rest].concat()
    };
    match (pattern, home_dir()) {
        ([b'~', b'/', rest @ ..], Some(home)) => below(&home, rest),
        ([b'.', b'/', rest @ ..], _) => below(dir, rest),
        ([b'/', ..], _) => pattern.to_vec(),
        _ => [b"**/", pattern].concat(),
    }
}

/// The file that a setting names: from the home directory after `~/`, and otherwise from `dir`.
fn expand(value: &[u8], dir: &Path) -> Option<PathBuf> {
    Some(match value.strip_prefix(b"~/") {
        Some(rest) => home_dir()?.join(path_from_bytes(rest)),
        None => dir.join(path_from_bytes(value)),
    })
}

fn bytes(path: &Path) -> &[u8] {
    path.as_os_str().as_encoded_bytes()
}

fn home_dir() -> Option<PathBuf> {
    input::env("HOME").map(PathBuf::from)
}

fn user_config_dir() -> Option<PathBuf> {
    let base = input::env("XDG_CONFIG_HOME").map(PathBuf::from);
    Some(base.or_else(|| Some(home_dir()?.join(".config")))?.join("git"))
}
