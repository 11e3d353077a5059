//! Files that have only dots after their number, so that a slug looks like an extension.
//!
//! The directory tells them apart. Where one word has the same place under most numbers, that
//! place says which half of a pair a file is, as does one that `--ext up.sql` names. The other
//! words are the slug.
//!
//! ```text
//! 001.do.a.sql  002.do.b.sql  002.undo.b.sql  002.do.c.sql     the slugs are a, b, b and c
//! 001.up.sql    002.up.sql    002.down.sql                     there are none
//! ```

use std::collections::{BTreeMap, BTreeSet};

use crate::scheme::{Name, stem_of};

pub struct Dotted {
    /// The places of the words that tell halves apart.
    halves: BTreeSet<usize>,
    /// With one number, there is nothing to compare with, and no word is taken for a slug.
    pub has_one_number: bool,
}

impl Dotted {
    pub fn among<'a>(files: impl Iterator<Item = &'a str>, extensions: &[String]) -> Self {
        let (mut numbers, mut uses) = (BTreeSet::new(), BTreeMap::<_, BTreeSet<_>>::new());
        for file in files {
            let Some(name) = Name::of(stem_of(file)) else { continue };
            numbers.insert(name.number);
            for placed in words(file).enumerate() {
                uses.entry(placed).or_default().insert(name.number);
            }
        }
        let is_asked =
            |word| extensions.iter().any(|asked| asked.split('.').any(|own| own == word));
        uses.retain(|(_, word), users| users.len() * 2 > numbers.len() || is_asked(*word));
        let halves = uses.into_keys().map(|(place, _)| place).collect();
        Self { halves, has_one_number: numbers.len() == 1 }
    }

    /// The slug of `file`, if it has one among its dotted words.
    pub fn slug<'a>(&self, file: &'a str) -> Option<Vec<&'a str>> {
        let own = words(file).enumerate().filter(|(place, _)| !self.halves.contains(place));
        let slug: Vec<_> = own.map(|(_, word)| word).collect();
        (is_dotted(file) && !slug.is_empty()).then_some(slug)
    }

    /// For each slug that `files` have, the first name with it, less its last extension.
    pub fn names<'a>(&self, files: impl Iterator<Item = &'a str>) -> Vec<&'a str> {
        let mut names = BTreeMap::new();
        for file in files {
            if let Some(slug) = self.slug(file) {
                names.entry(slug).or_insert(less_extension(file));
            }
        }
        names.into_values().collect()
    }
}

/// Whether `file` has dotted words right after its number.
pub fn is_dotted(file: &str) -> bool {
    words(file).next().is_some() && Name::of(stem_of(file)).is_some_and(|name| name.slug.is_empty())
}

fn less_extension(file: &str) -> &str {
    file.rsplit_once('.').map_or(file, |(rest, _)| rest)
}

/// The `do` and `b` of `002.do.b.sql`.
fn words(file: &str) -> impl Iterator<Item = &str> {
    less_extension(file).get(stem_of(file).len()..).unwrap_or_default().split('.').skip(1)
}
