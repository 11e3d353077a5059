//! The files that tasks are working on.

use std::collections::BTreeMap;
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};

/// Files, each with whoever named it first.
///
/// Two names may be one file if they differ only in case, or if one is the end of the other, as
/// `rows.rs` is of `src/rows.rs`. Holding a task back for nothing costs less than a clash.
pub struct FileSet<T> {
    paths: BTreeMap<Fingerprint, T>,
    /// What is left of each path without its first directory, its first two, and so on.
    endings: BTreeMap<Fingerprint, T>,
}

/// Stands for a path, in far less memory. Two paths with one fingerprint only take turns.
type Fingerprint = u64;

impl<T> Default for FileSet<T> {
    fn default() -> Self {
        Self { paths: BTreeMap::new(), endings: BTreeMap::new() }
    }
}

impl<T: Copy> FileSet<T> {
    pub fn insert(&mut self, file: &str, owner: T) {
        let (path, endings) = fingerprints(file);
        self.paths.entry(path).or_insert(owner);
        endings.into_iter().for_each(|ending| _ = self.endings.entry(ending).or_insert(owner));
    }

    /// Who has named what may be this file.
    pub fn owner(&self, file: &str) -> Option<T> {
        let (path, endings) = fingerprints(file);
        let same = self.paths.get(&path).or_else(|| self.endings.get(&path));
        same.or_else(|| endings.iter().find_map(|ending| self.paths.get(ending))).copied()
    }
}

/// That of a path, and those of its eight shortest endings.
fn fingerprints(file: &str) -> (Fingerprint, Vec<Fingerprint>) {
    let path = file.trim_start_matches("../").to_lowercase();
    let fingerprint = |path: &str| BuildHasherDefault::<DefaultHasher>::new().hash_one(path);
    let endings =
        path.rmatch_indices('/').take(8).map(|(slash, _)| fingerprint(&path[slash + 1..]));
    (fingerprint(&path), endings.collect())
}

#[test]
fn a_shorter_name_may_be_the_same_file() {
    let mut set = FileSet::default();
    set.insert("src/rows.rs", 1);
    for (file, owner) in [
        ("rows.rs", Some(1)),
        ("app/src/Rows.rs", Some(1)),
        ("tests/rows.rs", None),
        ("arrows.rs", None),
    ] {
        assert_eq!(set.owner(file), owner, "{file}");
    }
}
