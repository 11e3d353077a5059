//! The names that are in use, and what they say about the next one.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use base::{Error, Result};
use project::Layout;

use crate::scheme::{self, Identity, Name, Start};

/// A feature, or a file beside one.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Entry {
    pub name: String,
    pub is_file: bool,
    pub in_container: bool,
}

impl Entry {
    /// Without extensions, `001_x.up.sql` and `001_x.down.sql` are one name, and `7.md` is a number.
    pub fn stem(&self) -> &str {
        let mut name = self.name.as_str();
        while self.is_file
            && let Some((stem, extension)) = name.rsplit_once('.')
            && extension.starts_with(|c: char| c.is_ascii_alphabetic())
            && extension.chars().all(|c| c.is_ascii_alphanumeric())
        {
            name = stem;
        }
        name
    }
}

/// The `sql` of `up.sql`.
fn last_extension(name: &str) -> String {
    name.rsplit('.').next().unwrap_or_default().to_lowercase()
}

/// How the next name is to begin.
pub enum Scheme<'a> {
    Sequence { prefix: &'a str, highest: u32, width: usize },
    Time { latest: &'a str },
}

pub struct UsedNames<'a> {
    pub layout: &'static Layout,
    /// The extensions of the files that count. With none, only directories do.
    extensions: &'a [String],
    pub entries: Vec<Entry>,
    /// The directories that could not be read, and may hide a number.
    pub unreadable: Vec<Error>,
}

impl<'a> UsedNames<'a> {
    pub fn new(layout: &'static Layout, extensions: &'a [String]) -> Self {
        Self { layout, extensions, entries: vec![], unreadable: vec![] }
    }

    pub fn add_directory(&mut self, dir: &Path) -> Result<()> {
        let unreadable = project::scan(self.layout, dir, &mut |found| {
            let name = found.name.to_string_lossy().into_owned();
            let in_container = !found.container.as_os_str().is_empty();
            self.entries.push(Entry { name, is_file: found.is_file, in_container });
        })?;
        self.unreadable.extend(unreadable);
        Ok(())
    }

    /// Whether `entry` is one of the things that are being numbered.
    pub fn is_of_the_kind(&self, entry: &Entry) -> bool {
        !entry.is_file
            || self
                .extensions
                .iter()
                .any(|ours| last_extension(ours) == last_extension(&entry.name))
    }

    /// The entries whose numbers are in use. A file of another kind, such as a diagram, holds its
    /// number where it lies beside the others.
    fn counted(&self) -> impl Iterator<Item = (&Entry, Name<'_>)> {
        let counts = |entry: &&Entry| {
            self.is_of_the_kind(entry) || !self.extensions.is_empty() && !entry.in_container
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

    /// The sequence with this prefix, and the separator of its last name.
    pub fn sequence<'p>(&'p self, wanted: &'p str) -> (Scheme<'p>, Option<&'p str>) {
        let numbers = self.counted().filter_map(|(_, name)| match name.start {
            Start::Sequence { prefix, value, width, .. } if prefix.eq_ignore_ascii_case(wanted) => {
                Some((value, width, name.separator))
            }
            _ => None,
        });
        let (highest, width, separator) = numbers.max().unwrap_or_default();
        (
            Scheme::Sequence { prefix: wanted, highest, width },
            Some(separator).filter(|s| !s.is_empty()),
        )
    }

    /// The scheme that the files follow, and their separator; `None` if they follow none.
    ///
    /// Timestamps come first, because only a timestamp sorts after one. Then comes the prefix that
    /// most names have, and last of all dates.
    pub fn scheme_of_files(&self) -> Option<(Scheme<'_>, Option<&str>)> {
        let (mut latest, mut prefixes) = (None, BTreeMap::<&str, usize>::new());
        for (entry, name) in self.counted() {
            match name.start {
                Start::Time(time)
                    if entry.is_file
                        && self.is_of_the_kind(entry)
                        && scheme::sorts_by_time(time) =>
                {
                    latest =
                        latest.max(Some((scheme::has_time_of_day(time), time, name.separator)));
                }
                Start::Sequence { prefix, .. }
                    if is_numbered(&name) && (prefix.is_empty() || self.is_of_the_kind(entry)) =>
                {
                    *prefixes.entry(prefix).or_default() += 1;
                }
                _ => {}
            }
        }
        let usual = prefixes.into_iter().max_by_key(|(prefix, count)| (*count, prefix.is_empty()));
        let prefix = usual.map(|(prefix, _)| prefix);
        match latest {
            Some((has_time_of_day, latest, separator)) if has_time_of_day || prefix.is_none() => {
                Some((Scheme::Time { latest }, Some(separator).filter(|s| !s.is_empty())))
            }
            _ => prefix.map(|prefix| self.sequence(prefix)),
        }
    }

    /// Whether most features outside containers have a number, and those look like a sequence:
    /// one is 1, is padded as in `007`, or follows another. `404-page` alone is none.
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
        let follows = |&value: &u32| value <= 1 || values.contains(&(value - 1));
        count * 2 > self.entries.iter().filter(|entry| is_feature(entry)).count()
            && (is_padded || values.iter().any(follows))
    }

    /// The first name, by the alphabet, that has this number.
    pub fn user_of(&self, wanted_prefix: &str, number: u32) -> Option<&str> {
        let users = self.counted().filter(|(_, name)| {
            matches!(name.start, Start::Sequence { prefix, value, .. } if value == number && prefix.eq_ignore_ascii_case(wanted_prefix))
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

    /// The numbers and timestamps that several names share. Without extensions, and with no
    /// numbered directory, the files of each extension are compared with each other.
    pub fn duplicates(&self) -> Vec<(Identity, BTreeSet<&str>)> {
        let any_files = self.extensions.is_empty() && self.counted().next().is_none();
        let mut names = BTreeMap::<_, BTreeSet<&str>>::new();
        for entry in &self.entries {
            let is_compared = if entry.is_file {
                self.is_of_the_kind(entry) || any_files && !entry.in_container
            } else {
                entry.name.starts_with(|c: char| c.is_ascii_digit())
            };
            let name = Name::of(entry.stem()).filter(|name| is_compared && is_numbered(name));
            if let Some(identity) = name.and_then(|name| name.identity()) {
                let kind = any_files.then(|| last_extension(&entry.name));
                names.entry((identity, kind)).or_default().insert(entry.stem());
            }
        }
        let shared = names.into_iter().filter(|(_, names)| names.len() > 1);
        shared.map(|((identity, _), names)| (identity, names)).collect()
    }

    /// Whether the only numbered things are files, which do not count without extensions.
    pub fn missed_files(&self) -> bool {
        let is_missed = |entry: &Entry| {
            let name = Name::of(entry.stem()).filter(|name| entry.is_file && is_numbered(name));
            name.is_some_and(|name| name.identity().is_some())
        };
        self.extensions.is_empty()
            && !self.counted().any(|(_, name)| matches!(name.start, Start::Sequence { .. }))
            && self.entries.iter().any(is_missed)
    }
}

/// Whether a name has a number of its own, unlike the words `s3-setup` and `utf-8-notes`.
fn is_numbered(name: &Name) -> bool {
    let Start::Sequence { prefix, width, .. } = name.start else { return true };
    let is_label = prefix.ends_with(['-', '_']) && (width >= 2 || prefix == prefix.to_uppercase());
    prefix.is_empty() || is_label || width >= 3 || name.separator == "__"
}
