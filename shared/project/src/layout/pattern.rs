//! The path of one role's document, for any feature.
//!
//! ```text
//! pattern                     dir          entry            inside     the feature of ...
//! work/{name}/todo.md         work         {name}           todo.md    work/maps/todo.md is maps
//! docs/plans/PLAN-{name}.md   docs/plans   PLAN-{name}.md              docs/plans/PLAN-a.md is a
//! TODO.md                                  TODO.md                     TODO.md is TODO
//! ```

use std::borrow::Cow;
use std::ffi::OsStr;
use std::path::{Path, PathBuf};

pub(super) const NAME: &str = "{name}";

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Pattern {
    /// The directory that has an entry for each feature; empty for the root.
    pub dir: &'static str,
    /// The component that has `{name}` or, if none has, the last.
    pub entry: &'static str,
    /// The document's path inside the entry; empty if the entry is the document.
    pub inside: &'static str,
}

impl Pattern {
    /// `text` is relative and tidy, and has no brace but those of one `{name}`.
    pub(super) const fn new(text: &'static str) -> Self {
        let (mut start, mut end, mut has_name) = (0, 0, false);
        while end < text.len() {
            match text.as_bytes()[end] {
                b'/' if has_name => break,
                b'/' => start = end + 1,
                b'{' => has_name = true,
                _ => {}
            }
            end += 1;
        }
        let (up_to_entry, rest) = text.split_at(end);
        Self {
            dir: text.split_at(start.saturating_sub(1)).0,
            entry: up_to_entry.split_at(start).1,
            inside: if rest.is_empty() { rest } else { rest.split_at(1).1 },
        }
    }

    pub fn has_name(self) -> bool {
        self.entry.contains('{')
    }

    /// The name of the feature that has `entry`, if that fits. A directory's README is about the
    /// features in it, and is none of them.
    pub fn name_in(self, entry: &OsStr) -> Option<Cow<'_, str>> {
        let entry = entry.to_string_lossy();
        let name = match self.entry {
            NAME => return (!entry.starts_with('.')).then_some(entry),
            fixed if !self.has_name() => {
                return Path::new(fixed)
                    .file_stem()
                    .filter(|_| entry == fixed)
                    .map(OsStr::to_string_lossy);
            }
            around => {
                let (before, after) = around.split_once(NAME)?;
                entry.strip_prefix(before)?.strip_suffix(after)?
            }
        };
        let is_name =
            !name.is_empty() && !name.starts_with('.') && !name.eq_ignore_ascii_case("readme");
        is_name.then(|| name.to_owned().into())
    }

    pub fn entry_for(self, name: &str) -> String {
        self.entry.replace(NAME, name)
    }

    /// The document of the feature `name`, whose entry is in `dir`.
    pub fn path_in(self, dir: &Path, name: &str) -> PathBuf {
        let mut path = dir.join(self.entry_for(name));
        path.extend(Path::new(self.inside));
        path
    }

    /// The entry that `document` is, or is inside of, if the end of its path fits.
    pub fn entry_of(self, document: &Path) -> Option<&Path> {
        let depth = Path::new(self.inside).iter().count();
        let entry = document.ancestors().nth(depth).filter(|_| document.ends_with(self.inside))?;
        self.name_in(entry.file_name()?).map(|_| entry)
    }

    /// Its `dir` in the project at `base`.
    pub fn dir_under(self, base: &Path) -> PathBuf {
        base.iter().chain(Path::new(self.dir)).collect()
    }

    /// Of two patterns that fit one file, the one with the higher rank has it:
    /// `plans/a-design.md` goes to `{name}-design.md`, and not to `{name}.md`.
    pub fn rank(self) -> (bool, usize) {
        (!self.has_name(), self.entry.len() + self.inside.len())
    }
}

#[test]
fn a_pattern_gives_a_name_and_takes_it_back() {
    for (pattern, dir, document, name) in [
        ("work/{name}/docs/todo.md", "work", "maps/docs/todo.md", Some("maps")),
        ("docs/plans/PLAN-{name}.md", "docs/plans", "PLAN-a.b.md", Some("a.b")),
        ("{name}-x/todo.md", "", "a-x/todo.md", Some("a")),
        ("tasks/TODO.md", "tasks", "TODO.md", Some("TODO")),
        ("TODO.md", "", "NOTES.md", None),
        ("work/{name}/todo.md", "work", "maps/my-todo.md", None),
        ("PLAN-{name}.md", "", "PLAN-.md", None),
        ("{name}.md", "", "ReadMe.md", None),
        ("{name}.md", "", ".draft.md", None),
    ] {
        let (pattern, document) = (Pattern::new(pattern), Path::new(document));
        let found = pattern.entry_of(document).and_then(|entry| pattern.name_in(entry.as_os_str()));
        assert_eq!((pattern.dir, found.as_deref()), (dir, name), "{pattern:?}");
        assert!(name.is_none_or(|name| pattern.path_in(Path::new(""), name) == document));
    }
}
