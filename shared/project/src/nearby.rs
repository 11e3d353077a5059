//! What to tell a user whose project has no feature: what there is near by, and how to reach it.
//!
//! ```text
//! pkg/a/openspec/changes/x/    pkg/a has openspec features: pass -C pkg/a
//! conductor/tracks/x/          conductor/tracks has features: pass --layout conductor, or ...
//! docs/plans/x.md              docs/plans/x.md has tasks: put {"layout":{"tasks":"docs/plans/{name}.md"}} in ...
//! ```
//!
//! All of this is advice, so what cannot be read is passed over.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;
use std::path::{Path, PathBuf};

use base::{json, record, text};
use bstr::ByteSlice;
use documents::tasks::List;
use frame::input::{self, Entry};
use frame::{paths, platform};

use crate::features::has_any;
use crate::git::Git;
use crate::layout::{SETTINGS_FILE, SPEC_KIT};
use crate::markers::{USUAL_MARKERS, marker_in};
use crate::{Layout, Project};

/// How far below the root the look goes, and how much it opens and tells of.
const MAX_DEPTH: usize = 3;
const MAX_ENTRIES: usize = 1000;
const MAX_FILES: usize = 50;
const MAX_READ: u64 = 64 << 10;
const MAX_SIGHTINGS: usize = 5;

/// A Markdown file is opened to see if it has tasks only if its path holds one of these.
const LIST_NAMES: [&str; 3] = ["todo", "plan", "task"];

pub struct Sighting {
    /// `pkg/a has openspec features`.
    pub what: String,
    /// The options that reach it, if any do.
    pub reach: Option<String>,
    /// The JSON for the settings that reaches it, if any does.
    pub setting: Option<String>,
    /// The specs directory, if it is a layout's.
    specs: Option<PathBuf>,
}

impl fmt::Display for Sighting {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let pass = self.reach.iter().map(|options| format!("pass {options}"));
        let put = self.setting.iter().map(|setting| format!("put {setting} in {SETTINGS_FILE}"));
        write!(f, "{}: {}", self.what, pass.chain(put).collect::<Vec<_>>().join(", or "))
    }
}

impl Project {
    /// Features and task lists that this project's layout does not reach, the nearest first.
    pub fn nearby(&self) -> Vec<Sighting> {
        let (mut sightings, mut lists, mut of_layouts) = (vec![], vec![], vec![]);
        let (mut level, mut budget) = (vec![PathBuf::new()], MAX_ENTRIES);
        for depth in 0..=MAX_DEPTH {
            let mut below = vec![];
            for dir in std::mem::take(&mut level) {
                let mut entries = input::entries(&self.root.dir.join(&dir)).unwrap_or_default();
                entries.sort_by(|a, b| a.name.cmp(&b.name));
                if depth > 0 && entries.iter().any(|entry| entry.name == SETTINGS_FILE) {
                    sightings.push(Sighting {
                        what: format!("{} has its own {SETTINGS_FILE}", dir.display()),
                        reach: Some(format!("--root {}", as_typed(&self.root.dir.join(&dir)))),
                        setting: None,
                        specs: None,
                    });
                    continue;
                }
                let layouts = self.layouts_in(&dir, &entries);
                for layout in &layouts {
                    sightings.extend(self.sighting_of(layout, &dir));
                    of_layouts.extend(layout.all_patterns().map(|(_, own)| dir.join(own.dir)));
                }
                let is_repository = entries.iter().any(|entry| entry.name == paths::DOT_GIT);
                if depth > 0 && (is_repository || !layouts.is_empty()) {
                    continue;
                }
                for entry in entries.iter().filter(|entry| !entry.is_hidden() && !entry.is_link) {
                    let path = dir.join(&entry.name);
                    let is_worth_a_look = if entry.is_dir {
                        depth < MAX_DEPTH && !of_layouts.contains(&path)
                    } else {
                        may_be_list(&path)
                    };
                    below.extend(is_worth_a_look.then_some((path, entry.is_dir)));
                }
            }
            below.truncate(budget);
            budget -= below.len();
            for (path, is_dir) in self.not_ignored(below) {
                if is_dir { level.push(path) } else { lists.push(path) }
            }
        }
        lists.truncate(MAX_FILES);
        lists.retain(|path| has_tasks(&self.root.dir.join(path)));
        sightings.extend(list_sightings(&lists));
        sightings.truncate(MAX_SIGHTINGS);
        sightings
    }

    /// What is near by, less what a warning has named already.
    pub(crate) fn untold(&self) -> impl Iterator<Item = Sighting> {
        let is_told = |sighting: &Sighting| {
            sighting.specs.as_ref().is_some_and(|specs| self.told_of.contains(specs))
        };
        self.nearby().into_iter().filter(move |sighting| !is_told(sighting))
    }

    /// The layouts that have features in `dir`, a directory from the root with these `entries`.
    fn layouts_in(&self, dir: &Path, entries: &[Entry]) -> Vec<&'static Layout> {
        let base = self.root.dir.join(dir);
        let is_in_use = |layout: &&'static Layout| {
            let specs = layout.tasks.dir_under(&base);
            entries
                .iter()
                .any(|entry| entry.is_dir && Path::new(layout.tasks.dir).starts_with(&entry.name))
                && Layout::project_around(&specs).is_some_and(|(found, _)| found == *layout)
                && has_any(layout, &specs, &base).unwrap_or(false)
        };
        Layout::built_in().filter(is_in_use).collect()
    }

    fn sighting_of(&self, layout: &Layout, dir: &Path) -> Option<Sighting> {
        let base = self.root.dir.join(dir);
        let specs = layout.tasks.dir_under(&base);
        if self.specs().is_ok_and(|own| own == specs) {
            return None;
        }
        if base == self.root.dir {
            return Some(Sighting {
                what: format!("{} has features", layout.tasks.dir),
                reach: Some(format!("--layout {}", layout.name)),
                setting: Some(setting(layout.name.into())),
                specs: Some(specs),
            });
        }
        // From there the root is still this one, unless the package has a marker.
        let is_found_from_there = matches!(marker_in(&base, &USUAL_MARKERS), Ok(Some(_)))
            || self.is_default && *layout != SPEC_KIT;
        let typed = as_typed(&base);
        Some(Sighting {
            what: format!("{} has {} features", dir.display(), layout.name),
            reach: Some(format!("{} {typed}", if is_found_from_there { "-C" } else { "--root" })),
            setting: None,
            specs: Some(specs),
        })
    }

    /// Those of `entries`, paths from the root, that git does not ignore. If git cannot say, none.
    fn not_ignored(&self, mut entries: Vec<(PathBuf, bool)>) -> Vec<(PathBuf, bool)> {
        if entries.is_empty() || self.root.work_tree().is_none() {
            return entries;
        }
        // The dot keeps a name such as `:x` from being read as a pathspec's magic.
        let ended = |(path, _): &(PathBuf, bool)| {
            [b"./", path.as_os_str().as_encoded_bytes(), b"\0"].concat()
        };
        let asked: Vec<_> = entries.iter().flat_map(ended).collect();
        let answer =
            Git::at(&self.root.dir).run(&["check-ignore", "--no-index", "--stdin", "-z"], &asked);
        // Status 1 says that none is ignored.
        let Some(answer) = answer.ok().filter(|answer| matches!(answer.status.code(), Some(0 | 1)))
        else {
            return vec![];
        };
        let names = answer.stdout.split_str("\0").filter_map(|name| name.strip_prefix(b"./"));
        let ignored: BTreeSet<PathBuf> =
            names.map(|name| platform::path_from_bytes(name).into()).collect();
        entries.retain(|(path, _)| !ignored.contains(path));
        entries
    }
}

/// `dir` as a word of the shell, from the working directory if it is below that.
fn as_typed(dir: &Path) -> String {
    let below = paths::working_dir().ok().and_then(|start| dir.strip_prefix(start).ok());
    let typed = below.filter(|below| below.iter().next().is_some()).unwrap_or(dir);
    text::shell_word(&typed.to_string_lossy())
}

fn may_be_list(path: &Path) -> bool {
    let text = path.to_string_lossy().to_lowercase();
    markdown::is_markdown(path) && LIST_NAMES.iter().any(|name| text.contains(name))
}

fn has_tasks(file: &Path) -> bool {
    let start = input::try_read_start(file, MAX_READ).ok().flatten().unwrap_or_default();
    List::parse(&start).is_ok_and(|list| list.tasks().next().is_some())
}

/// A pattern for each group of `lists`, the largest group first.
fn list_sightings(lists: &[PathBuf]) -> Vec<Sighting> {
    let mut groups = BTreeMap::<PathBuf, Vec<&PathBuf>>::new();
    for list in lists {
        let (dir, name) = (list.parent().unwrap_or(list), list.file_name().unwrap_or_default());
        let is_its_cousin = |other: &PathBuf| {
            other != list
                && other.ends_with(name)
                && other.parent().and_then(Path::parent) == dir.parent()
        };
        let pattern = match dir.parent() {
            Some(above) if lists.iter().any(is_its_cousin) => above.join("{name}").join(name),
            // The path has the word and the name does not, as in `docs/plans/maps.md`.
            Some(_)
                if !may_be_list(name.as_ref())
                    || lists.iter().filter(|other| other.parent() == Some(dir)).count() > 1 =>
            {
                dir.join("{name}").with_extension(list.extension().unwrap_or_default())
            }
            _ => list.clone(),
        };
        groups.entry(pattern).or_default().push(list);
    }
    let mut groups = Vec::from_iter(groups);
    groups.sort_by_key(|(pattern, lists)| (std::cmp::Reverse(lists.len()), pattern.iter().count()));
    let sighting = |(pattern, lists): (PathBuf, Vec<&PathBuf>)| Sighting {
        what: format!("{} has tasks", lists[0].display()),
        reach: None,
        specs: None,
        setting: Some(setting(record! { "tasks" => pattern.to_string_lossy() }.into())),
    };
    groups.into_iter().map(sighting).collect()
}

fn setting(layout: serde_json::Value) -> String {
    json::line(record! { "layout" => layout }).trim_ascii_end().to_str_lossy().into_owned()
}
