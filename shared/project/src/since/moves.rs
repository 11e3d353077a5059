//! Finding which of the features that are gone became which of those that are new.
//!
//! ```text
//! 003-maps   ->  done/003-maps                    the same name
//! add-pins   ->  archive/2026-03-01-add-pins      the same name, less its date or number
//! 003-maps   ->  003-atlas                        a file with the same name and bytes
//! 003-maps   ->  003-atlas                        or else the same number
//! ```

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use super::changes::{Blob, Change, Changes};
use crate::Stamp;

/// What two features may have in common. The surest sign is the first.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Sign<'a> {
    Name(&'a [u8]),
    Slug(&'a [u8]),
    Document { name: &'a Path, id: &'a str },
    Number(u32),
}

/// The features that show one sign.
#[derive(Default)]
struct Showing<'a> {
    gone: Vec<&'a Path>,
    new: Vec<&'a Path>,
}

/// For each of the `new` features that is one of those that are `gone`, which.
pub fn pair(
    new: &BTreeSet<PathBuf>,
    gone: &BTreeSet<PathBuf>,
    changes: &Changes,
) -> BTreeMap<PathBuf, PathBuf> {
    let mut by_sign = BTreeMap::<Sign, Showing>::new();
    for feature in gone {
        for sign in signs(feature, changes, |change| &change.then) {
            by_sign.entry(sign).or_default().gone.push(feature);
        }
    }
    for feature in new {
        for sign in signs(feature, changes, |change| &change.now) {
            by_sign.entry(sign).or_default().new.push(feature);
        }
    }
    let (mut moved_from, mut paired) = (BTreeMap::new(), BTreeSet::new());
    for Showing { mut gone, mut new } in by_sign.into_values() {
        gone.retain(|feature| !paired.contains(feature));
        new.retain(|feature| !paired.contains(feature));
        for (from, to) in gone.into_iter().zip(new) {
            paired.extend([from, to]);
            moved_from.insert(to.to_owned(), from.to_owned());
        }
    }
    moved_from
}

fn signs<'a>(
    feature: &'a Path,
    changes: &'a Changes,
    side: fn(&Change) -> &Option<Blob>,
) -> impl Iterator<Item = Sign<'a>> {
    let name = feature.file_name().unwrap_or_default().as_encoded_bytes();
    let mut slug = name;
    // An archive may put a date before a number.
    while let Some((_, rest)) = Stamp::split(slug).filter(|(_, rest)| !rest.is_empty()) {
        slug = rest;
    }
    let documents = changes.under(feature).filter_map(move |(name, change)| {
        let id = &side(change).as_ref().filter(|blob| !blob.id.is_empty())?.id;
        markdown::is_markdown(&feature.join(name)).then_some(Sign::Document { name, id })
    });
    let number = Stamp::of(name).and_then(Stamp::number).map(Sign::Number);
    [Sign::Name(name), Sign::Slug(slug)].into_iter().chain(documents).chain(number)
}
