//! What worktrees are called, and which of them git has lost track of.

use std::path::Path;

use base::Result;
use bstr::ByteSlice;
use frame::input;
use frame::paths::DOT_GIT;
use project::{Root, WorkTree};

/// The name of an agent that stands for its worktree.
pub const HERE: &str = ".";

/// Puts the name of the worktree that `root` is in for an `agent` that is [`HERE`].
pub fn fill_in(agent: &mut String, root: &Root) -> Result<()> {
    if agent == HERE {
        *agent = name(WorkTree::find(&root.dir)?.as_ref(), &root.dir);
    }
    Ok(())
}

/// A name that no other worktree of the repository has, and that a change of branch leaves as it
/// is. `dir` is the project's root there.
pub fn name(tree: Option<&WorkTree>, dir: &Path) -> String {
    let last = |path: &Path| path.file_name().map_or("/".into(), |name| name.display().to_string());
    let Some(tree) = tree else { return last(dir) };
    if !tree.is_linked() {
        return last(&tree.top);
    }
    // Git keeps the names of linked worktrees apart, and puts no tilde in them.
    let own = last(tree.git_dir());
    if tree.main().is_some_and(|main| last(&main.top) == own) { own + "~2" } else { own }
}

/// What is wrong, and the repair, if this worktree cannot find the others.
pub fn cut_off(own: &WorkTree) -> Result<Option<String>> {
    let (top, git_dir) = (own.top.display(), own.git_dir());
    if git_dir == own.top.join(DOT_GIT) || own.is_linked() {
        return Ok(None);
    }
    let problem = if !input::exists(git_dir)? {
        format!("{top}/{DOT_GIT} names {}, which is missing", git_dir.display())
    } else if input::exists(&git_dir.join("commondir"))? {
        format!("the worktree {top} was moved or copied")
    } else {
        return Ok(None);
    };
    Ok(Some(format!(
        "{problem}, so claims are not shared; in the main worktree, run: git worktree repair {}",
        base::text::shell_word(&top.to_string())
    )))
}

/// The same, for each worktree that git has a record of and that is not among those `seen`.
pub fn lost(own: &WorkTree, seen: &[&WorkTree]) -> Result<Vec<String>> {
    let Some(records) = own.common_dir().map(|dir| dir.join("worktrees")) else {
        return Ok(vec![]);
    };
    let mut lost = vec![];
    for entry in input::entries(&records)? {
        let record = records.join(entry.name);
        if seen.iter().any(|tree| tree.git_dir() == record) {
            continue;
        }
        let Some(dot_git) = input::try_read(&record.join("gitdir"))? else { continue };
        let dot_git = dot_git.trim_ascii_end().to_str_lossy();
        lost.push(format!(
            "the worktree {} is moved, gone or unreadable, so its claims are not seen; \
             run git worktree repair where it is now, git worktree prune, or chmod",
            dot_git.strip_suffix("/.git").unwrap_or(&dot_git)
        ));
    }
    lost.sort();
    Ok(lost)
}
