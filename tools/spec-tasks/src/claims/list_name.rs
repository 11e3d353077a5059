//! How a claim names its list, so that it survives `spec-next-id --renumber`.
//!
//! The name is the list's path from the root, which all worktrees share. After one of them has
//! renumbered a feature, they have it under two paths until they merge, and earlier claims keep the
//! old one:
//!
//! ```text
//! specs/002-maps/tasks.md     in ann's worktree, and in her claim
//! specs/005-maps/tasks.md     the same list, in bob's
//! ```

use std::collections::HashSet;

use documents::tasks::{List, Task};
use documents::team::{Handle, Keys};
use project::Stamp;

pub struct ListName {
    /// Its path in this worktree.
    pub own: String,
    /// The paths that it has in claims made under another number.
    pub renumbered: Vec<String>,
}

impl ListName {
    pub fn all(&self) -> impl Iterator<Item = &str> {
        [&self.own].into_iter().chain(&self.renumbered).map(String::as_str)
    }

    pub fn is(&self, name: &str) -> bool {
        self.all().any(|own| own == name)
    }

    /// The task that a claim is on. One without an id is known only by its text, which may name
    /// the feature.
    pub fn find<'l>(&self, keys: &Keys<'l>, handle: &Handle) -> Option<Task<'l>> {
        keys.find(handle).or_else(|| {
            let mut handle = handle.clone();
            handle.key.name = renumbered(&handle.key.name, &self.own);
            keys.find(&handle)
        })
    }
}

/// `text` as renumbering leaves it in the list at `path`: in `specs/005-maps/tasks.md`,
/// `Edit 002-maps/x.md` is `Edit 005-maps/x.md`.
pub fn renumbered(text: &str, path: &str) -> String {
    let ends_name = |c: char| !c.is_alphanumeric() && c != '-' && c != '_';
    let mut result = String::new();
    for piece in text.split_inclusive(ends_name) {
        let name = piece.trim_end_matches(ends_name);
        let own = path.split(ends_name).find(|own| Stamp::have_one_slug(name, own));
        result.extend([own.unwrap_or(name), &piece[name.len()..]]);
    }
    result
}

/// Whether two paths differ only in the number or date before one slug.
pub fn differ_in_number(one: &str, other: &str) -> bool {
    let mut different = one.split('/').zip(other.split('/')).filter(|(a, b)| a != b);
    different.next().is_some_and(|(a, b)| Stamp::have_one_slug(a, b))
        && different.next().is_none()
        && one.split('/').count() == other.split('/').count()
}

/// Whether most tasks of the shorter list are in the other too, were both at `path`. Two
/// features may have one slug.
pub fn are_alike(one: &List, other: &List, path: &str) -> bool {
    let named = |task: Task| (task.id().map(str::to_uppercase), renumbered(&task.text(), path));
    let [one, other] = [one, other].map(|list| list.tasks().map(named).collect::<HashSet<_>>());
    2 * one.intersection(&other).count() > one.len().min(other.len())
}

#[test]
fn only_a_number_may_differ() {
    for (other, expected) in [
        ("specs/005-maps/tasks.md", true),
        ("specs/20260301-142500-maps/tasks.md", true),
        ("specs/002-maps/tasks.md", false),
        ("specs/005-pins/tasks.md", false),
        ("specs/005-maps/todo.md", false),
        ("specs/005-maps/tasks.md/more", false),
        ("specs/maps/tasks.md", false),
    ] {
        assert_eq!(differ_in_number("specs/002-maps/tasks.md", other), expected, "{other}");
    }
    assert!(!differ_in_number("specs/1/tasks.md", "specs/2/tasks.md"));
}
