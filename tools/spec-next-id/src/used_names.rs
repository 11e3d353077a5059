//! The names that are in use, and what they say about the next one.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use base::time::Time;
use base::{Error, Result};
use frame::input;
use project::layout::Shape;
use project::{Layout, Listed};

use crate::dotted::Dotted;
use crate::scheme::{self, Name, Position, Start, stem_of};
use crate::walk;

/// A feature, or a file beside one.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct Entry {
    pub name: String,
    pub is_file: bool,
    pub in_container: bool,
}

impl Entry {
    pub fn stem(&self) -> &str {
        if self.is_file { stem_of(&self.name) } else { &self.name }
    }
}

/// The `sql` of `up.sql`.
fn last_extension(name: &str) -> String {
    name.rsplit('.').next().unwrap_or_default().to_lowercase()
}

/// Whether the file `name` ends as one of `extensions` does.
pub fn has_extension(name: &str, extensions: &[String]) -> bool {
    extensions.iter().any(|ours| last_extension(ours) == last_extension(name))
}

pub struct UsedNames<'a> {
    pub layout: &'static Layout,
    /// The extensions of the files that count. With none, only directories do.
    extensions: &'a [String],
    are_features: bool,
    pub entries: BTreeSet<Entry>,
    /// The directories that could not be read, and may hide a number.
    pub unreadable: Vec<Error>,
}

impl<'a> UsedNames<'a> {
    pub fn new(layout: &'static Layout, extensions: &'a [String], are_features: bool) -> Self {
        Self { layout, extensions, are_features, entries: BTreeSet::new(), unreadable: vec![] }
    }

    /// Whether files are being numbered, which count at any depth.
    pub fn counts_files(&self) -> bool {
        !self.extensions.is_empty()
    }

    /// Counts `entry`. One that is a feature by the layout's pattern, as `PLAN-003-maps.md` may be,
    /// counts under the feature's name, and like any feature's directory.
    pub fn add(&mut self, entry: Entry) {
        let is_feature = entry.is_file != (self.layout.shape() == Shape::Directory);
        let name =
            self.layout.name_of(entry.name.as_ref()).filter(|_| is_feature).map(String::from);
        self.entries.insert(match name {
            Some(name) => Entry { name, is_file: false, ..entry },
            None => entry,
        });
    }

    /// Counts features that may have no entry here yet, but only a document elsewhere.
    pub fn add_features(&mut self, features: &[Listed]) {
        self.entries.extend(features.iter().map(|feature| Entry {
            name: feature.id().into_owned(),
            is_file: false,
            in_container: feature.in_container,
        }));
    }

    pub fn add_directory(&mut self, dir: &Path) -> Result<()> {
        let mut unreadable = project::scan(self.layout, dir, &mut |found| {
            let name = found.name.to_string_lossy().into_owned();
            let in_container = !found.container.as_os_str().is_empty();
            self.add(Entry { name, is_file: found.is_file, in_container });
        })?;
        if self.counts_files() {
            for file in walk::files_below(dir, &mut unreadable) {
                let in_container = file.parent() != Some(dir);
                self.entries.insert(Entry {
                    name: walk::name_of(&file),
                    is_file: true,
                    in_container,
                });
            }
        }
        if !self.are_features {
            for entry in input::entries(dir)?.iter().filter(|entry| entry.is_dir) {
                self.add_if_timestamp(&entry.name.to_string_lossy());
            }
        }
        self.unreadable.extend(unreadable);
        Ok(())
    }

    /// Counts a directory at the top that begins with a timestamp. The scan for features takes
    /// some of those, such as `1772360100000_init`, for containers.
    pub fn add_if_timestamp(&mut self, name: &str) {
        let is_timestamp = |name: Name| matches!(name.start, Start::Time(_)) && name.is_unique();
        if !self.are_features && Name::of(name).is_some_and(is_timestamp) {
            self.entries.insert(Entry {
                name: name.to_owned(),
                is_file: false,
                in_container: false,
            });
        }
    }

    /// Whether `entry` is one of the things that are being numbered.
    pub fn is_of_the_kind(&self, entry: &Entry) -> bool {
        !entry.is_file || has_extension(&entry.name, self.extensions)
    }

    /// The entries whose numbers are in use. A file of another kind, such as a diagram, holds its
    /// number where it lies beside the others.
    fn counted(&self) -> impl Iterator<Item = (&Entry, Name<'_>)> {
        let counts = |entry: &&Entry| {
            self.is_of_the_kind(entry) || self.counts_files() && !entry.in_container
        };
        let names = self
            .entries
            .iter()
            .filter(counts)
            .filter_map(|entry| Some((entry, Name::of(entry.stem())?)));
        // A feature's ticket, as in `ABC-42-x`, is no sequence.
        names.filter(|(entry, _)| {
            entry.is_file || entry.name.starts_with(|c: char| c.is_ascii_digit())
        })
    }

    /// The last name of the sequence that has these prefixes.
    pub fn last_of_sequence(&self, prefixes: &[&str]) -> Option<Name<'_>> {
        let names = self.counted().filter_map(|(_, name)| match name.start {
            Start::Sequence { width, .. } if has_prefix(&name, prefixes) => Some((name, width)),
            _ => None,
        });
        let last = names.max_by_key(|(name, width)| (name.position(), *width, name.separator));
        last.map(|(name, _)| name)
    }

    /// The name that a new one is to follow, of those with `prefixes` or else of all.
    ///
    /// Timestamps come first, because only a timestamp sorts after one. Then comes the prefix that
    /// most names have, and last of all dates.
    pub fn last_name(&self, prefixes: Option<&[&str]>) -> Option<Name<'_>> {
        let (mut times, mut counts) = (vec![], BTreeMap::<&str, usize>::new());
        let is_wanted = |name: &Name| prefixes.is_none_or(|prefixes| has_prefix(name, prefixes));
        for (entry, name) in self.counted().filter(|(_, name)| is_wanted(name)) {
            let is_ours = self.is_of_the_kind(entry);
            match name.start {
                Start::Time(time) => {
                    if is_ours
                        && entry.is_file == self.counts_files()
                        && scheme::sorts_by_time(time)
                    {
                        times.push(name);
                    }
                }
                Start::Sequence { .. } => {
                    if name.is_numbered() && (name.prefix.is_empty() || is_ours) {
                        *counts.entry(name.prefix).or_default() += 1;
                    }
                }
            }
        }
        let latest =
            times.into_iter().max_by_key(|name| (name.is_unique(), name.position(), name.prefix));
        let usual = counts.into_iter().max_by_key(|(prefix, count)| (*count, prefix.is_empty()));
        match (latest, usual) {
            (Some(latest), _) if latest.is_unique() => Some(latest),
            (_, Some((prefix, _))) => {
                let last = self.last_of_sequence(prefixes.unwrap_or(&[prefix]))?;
                Some(Name { prefix, ..last })
            }
            (latest, None) => latest,
        }
    }

    /// What joins the words of the slugs here, if they agree. Where each is one word, a `_` after
    /// the number of `last` speaks for them.
    pub fn word_joiner(&self, last: &Name) -> Option<&'static str> {
        let is_used = |joiner| {
            self.counted()
                .any(|(entry, name)| self.is_of_the_kind(entry) && name.slug.contains(joiner))
        };
        match (is_used('-'), is_used('_')) {
            (true, true) => None,
            (true, false) => Some("-"),
            (false, true) => Some("_"),
            (false, false) => last.separator.starts_with('_').then_some("_"),
        }
    }

    /// Whether most features outside containers have a number, and those look like a sequence:
    /// one is padded as in `007`, or follows another. `1-click-pay` alone is none.
    pub fn features_are_numbered(&self) -> bool {
        let is_feature = |entry: &Entry| !entry.is_file && !entry.in_container;
        let (mut count, mut values, mut is_padded) = (0, BTreeSet::new(), false);
        for (entry, name) in self.counted().filter(|(entry, _)| is_feature(entry)) {
            if let Start::Sequence { value, .. } = name.start {
                count += 1;
                values.insert(value);
                is_padded |= entry.name.starts_with('0');
            }
        }
        let follows = |&value: &u32| value > 0 && values.contains(&(value - 1));
        count * 2 > self.entries.iter().filter(|entry| is_feature(entry)).count()
            && (is_padded || values.iter().any(follows))
    }

    /// The names of the features outside containers.
    pub fn features(&self) -> impl Iterator<Item = &str> {
        let features = self.entries.iter().filter(|entry| !entry.is_file && !entry.in_container);
        features.map(|entry| entry.name.as_str())
    }

    /// The latest of the features' names, if most start with a date.
    pub fn last_dated_feature(&self) -> Option<Name<'_>> {
        let is_dated = |name: &Name| matches!(name.start, Start::Time(time) if name.prefix.is_empty() && scheme::sorts_by_time(time));
        let dated: Vec<_> = self.features().filter_map(Name::of).filter(is_dated).collect();
        let are_most = dated.len() * 2 > self.features().count();
        dated.into_iter().max_by_key(Name::position).filter(|_| are_most)
    }

    /// What stands before the date, if most features' names end in one, as `maps_20260301` does.
    pub fn separator_of_final_dates(&self) -> Option<char> {
        let separator = |name: &str| {
            let (rest, date) = name.split_at_checked(name.len().checked_sub(8)?)?;
            Time::from_digits(&format!("{date}000000"))?;
            rest.chars().last().filter(|last| ['-', '_'].contains(last))
        };
        let separators: Vec<_> = self.features().filter_map(separator).collect();
        separators.last().copied().filter(|_| separators.len() * 2 > self.features().count())
    }

    /// The first name, by the alphabet, that has this number.
    pub fn user_of(&self, prefixes: &[&str], number: u32) -> Option<&str> {
        let users = self.counted().filter(|(_, name)| {
            has_prefix(name, prefixes)
                && matches!(name.start, Start::Sequence { value, .. } if value == number)
        });
        users.map(|(entry, _)| entry.stem()).min()
    }

    /// The first name that begins with the ticket or timestamp `start`.
    pub fn name_starting_with(&self, start: &str) -> Option<&str> {
        let start = start.to_lowercase();
        let begins = |stem: &&str| {
            stem.to_lowercase()
                .strip_prefix(&start)
                .is_some_and(|rest| rest.is_empty() || rest.starts_with(['-', '_']))
        };
        self.entries
            .iter()
            .filter(|entry| self.is_of_the_kind(entry))
            .map(Entry::stem)
            .filter(begins)
            .min()
    }

    /// Each set of names that share a number or a timestamp. Without extensions, and with no
    /// numbered directory, the files of each extension are compared with each other.
    pub fn duplicates<'s>(&'s self) -> Vec<BTreeSet<&'s str>> {
        let any_files = !self.counts_files() && self.counted().next().is_none();
        let mut sharers = BTreeMap::<(String, Position, Option<String>), Vec<&Entry>>::new();
        for entry in &self.entries {
            let is_compared = if entry.is_file {
                self.is_of_the_kind(entry) || any_files && !entry.in_container
            } else {
                entry.name.starts_with(|c: char| c.is_ascii_digit())
            };
            if let Some(name) =
                Name::of(entry.stem()).filter(|name| is_compared && name.is_unique())
            {
                let kind = any_files.then(|| last_extension(&entry.name));
                let key = (name.prefix.to_uppercase(), name.position(), kind);
                sharers.entry(key).or_default().push(entry);
            }
        }
        // The chapter `01-basics/` does not collide with its own `01-intro.md`.
        let clash = |entries: &Vec<&Entry>| {
            let several = |is_compared: fn(&Entry) -> bool| {
                let stems =
                    entries.iter().filter(|entry| is_compared(entry)).map(|entry| entry.stem());
                stems.collect::<BTreeSet<_>>().len() > 1
            };
            several(|entry| entry.is_file) || several(|entry| !entry.is_file || !entry.in_container)
        };
        let dotted =
            Dotted::among(sharers.values().flatten().map(|entry| &*entry.name), self.extensions);
        let shared = |entries: &Vec<&'s Entry>| {
            let files = entries.iter().filter(|entry| entry.is_file);
            let slugged = dotted.names(files.map(|entry| &*entry.name));
            let others = entries.iter().filter(|entry| dotted.slug(&entry.name).is_none());
            let names = others.map(|entry| entry.stem()).chain(slugged.iter().copied());
            (slugged.len() > 1 || clash(entries)).then(|| names.collect())
        };
        sharers.values().filter_map(shared).collect()
    }

    /// Whether the only numbered things are files, which do not count without extensions.
    pub fn missed_files(&self) -> bool {
        let is_missed = |entry: &Entry| {
            entry.is_file && Name::of(entry.stem()).is_some_and(|name| name.is_unique())
        };
        !self.counts_files()
            && !self.counted().any(|(_, name)| name.is_unique())
            && self.entries.iter().any(is_missed)
    }
}

fn has_prefix(name: &Name, prefixes: &[&str]) -> bool {
    prefixes.iter().any(|prefix| prefix.eq_ignore_ascii_case(name.prefix))
}
