//! Refusing to part a migration from the script that undoes it, where their slugs differ.
//!
//! ```text
//! V2__add_users   U2__drop_users       another prefix, and neither has a twin
//! 002_users       002_users_rollback   one slug is the other with more words
//! 002_users_up    002_users_down       they differ as another two do: 001_a_up and 001_a_down
//! ```

use std::collections::BTreeMap;

use base::{Error, Result};

use crate::scheme::Name;

/// So many slugs of one number are compared with each other.
const MOST_COMPARED: usize = 20;

/// Refuses to move `own` if one of `names`, which would stay, may be its other half. It
/// `is_pair` if several files move under that name.
pub fn check_none_is_left(own: &Name, is_pair: bool, names: &[Name]) -> Result<()> {
    let sharers: Vec<_> = names.iter().filter(|name| name.position() == own.position()).collect();
    let half = if own.is_version() {
        half_by_prefix(own, &sharers)
    } else if is_pair {
        None
    } else {
        half_by_slug(own, &sharers, names)
    };
    match half {
        None => Ok(()),
        Some(Name { prefix, number, separator, slug, .. }) => Err(Error::no(format!(
            "{prefix}{number}{separator}{slug} has the same number, and may be its other half"
        ))
        .hint(
            "rename by hand, or give the two halves of each pair one slug, and they move together",
        )),
    }
}

fn half_by_prefix<'a>(own: &Name, sharers: &[&'a Name<'a>]) -> Option<&'a Name<'a>> {
    let has_twin =
        |one: &Name| sharers.iter().any(|name| name.prefix != one.prefix && name.is_twin_of(one));
    let other = sharers.iter().find(|other| other.prefix != own.prefix && !has_twin(other));
    other.copied().filter(|_| !has_twin(own))
}

fn half_by_slug<'a>(own: &Name, sharers: &[&'a Name<'a>], names: &[Name]) -> Option<&'a Name<'a>> {
    let mut by_number = BTreeMap::<_, Vec<_>>::new();
    for name in names {
        by_number.entry(name.position()).or_default().push(name);
    }
    let is_usual = |wanted: &Difference| {
        by_number.values().any(|names| {
            let some = || names.iter().take(MOST_COMPARED);
            some().filter(|one| !one.is_twin_of(own)).any(|one| {
                some().any(|other| Difference::of(one.slug, other.slug).as_ref() == Some(wanted))
            })
        })
    };
    let is_telling =
        |words: Difference| words.one.is_empty() || words.other.is_empty() || is_usual(&words);
    let mut others = sharers.iter().copied().take(MOST_COMPARED);
    others.find(|other| Difference::of(own.slug, other.slug).is_some_and(is_telling))
}

/// The words of two slugs that are left without those that both begin or end with.
#[derive(PartialEq)]
struct Difference<'a> {
    one: Vec<&'a str>,
    other: Vec<&'a str>,
}

impl<'a> Difference<'a> {
    /// `None` if the slugs are equal, or have no such word in common.
    fn of(one: &'a str, other: &'a str) -> Option<Self> {
        let [mut one, mut other] = [one, other].map(|slug| Vec::from_iter(slug.split(['-', '_'])));
        let (length, are_equal) = (one.len(), one == other);
        for _end in 0..2 {
            while !one.is_empty() && one.last() == other.last() {
                one.pop();
                other.pop();
            }
            one.reverse();
            other.reverse();
        }
        (!are_equal && one.len() < length).then_some(Self { one, other })
    }
}
