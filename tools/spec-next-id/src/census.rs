//! The numbers and dates that are in use.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use bstr::ByteSlice;
use shared::Result;
use shared::project::{self, Stamp};

#[derive(Default)]
pub struct Census {
    /// Whether files count as well as directories.
    count_files: bool,
    /// Whether to keep names, which most calls do not need.
    keep_names: bool,
    highest: Option<(u32, u32)>,
    names: BTreeMap<u32, BTreeSet<String>>,
    dates: BTreeSet<Stamp>,
    skipped_files: bool,
}

impl Census {
    pub fn new(count_files: bool, keep_names: bool) -> Self {
        Self { count_files, keep_names, ..Self::default() }
    }

    pub fn add_directory(&mut self, dir: &Path) -> Result<()> {
        project::scan(dir, &mut |found| self.add(found.name.as_encoded_bytes(), found.is_file))
    }

    pub fn add(&mut self, name: &[u8], is_file: bool) {
        let name = if is_file { stem(name) } else { name };
        match Stamp::of(name) {
            None => {}
            Some(stamp) if is_file && !self.count_files => {
                self.skipped_files |= stamp.number().is_some()
            }
            Some(Stamp::Number { value, width }) => {
                self.highest = self.highest.max(Some((value, width)));
                if self.keep_names {
                    self.names.entry(value).or_default().insert(name.to_str_lossy().into_owned());
                }
            }
            Some(date) => _ = self.dates.insert(date),
        }
    }

    pub fn highest(&self) -> u32 {
        self.highest.map_or(0, |(value, _)| value)
    }

    /// The width that numbers have here.
    pub fn width(&self) -> u32 {
        self.highest.map_or(0, |(_, width)| width).max(3)
    }

    pub fn user_of(&self, number: u32) -> Option<&String> {
        self.names.get(&number)?.first()
    }

    pub fn has_date(&self, stamp: &str) -> bool {
        Stamp::of(stamp.as_bytes()).is_some_and(|date| self.dates.contains(&date))
    }

    pub fn duplicates(&self) -> impl Iterator<Item = (u32, Vec<&str>)> {
        let shared = self.names.iter().filter(|(_, names)| names.len() > 1);
        shared.map(|(number, names)| (*number, names.iter().map(String::as_str).collect()))
    }

    /// Whether the only numbered things were files, which did not count.
    pub fn missed_files(&self) -> bool {
        self.skipped_files && self.highest.is_none()
    }
}

/// Without extensions, `001_x.up.sql` and `001_x.down.sql` are one name, and `7.md` is a number.
fn stem(mut name: &[u8]) -> &[u8] {
    while let Some((stem, extension)) = name.rsplit_once_str(".")
        && extension.first().is_some_and(u8::is_ascii_alphabetic)
        && extension.iter().all(u8::is_ascii_alphanumeric)
    {
        name = stem;
    }
    name
}
