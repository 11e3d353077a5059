//! The context keys, which travel down a pipeline.

use base::Record;
use serde_json::Value;

use crate::key;

/// Adds to `reply` the context keys of `read`, but for those that describe another feature.
pub(crate) fn carry(read: &Record, reply: &mut Record) {
    let (old, new) = (Naming::of(read), Naming::of(reply));
    let same_feature = old.may_be_same_feature(&new);
    // A new feature may have been named from this very slug.
    let same_slug = same_feature
        || new.slug.is_some()
        || old.slug.zip(new.id).is_none_or(|(slug, id)| id.ends_with(slug));
    for key in key::CARRIED {
        let still_holds = match key {
            key::FEATURE_NUM | key::FEATURE_ID | key::FEATURE_DIR | key::FEATURE_FILE => {
                same_feature
            }
            key::SLUG | key::DESCRIPTION => same_slug,
            _ => true,
        };
        if let Some(value) = read.get(key).filter(|_| still_holds) {
            reply.entry(key).or_insert_with(|| value.clone());
        }
    }
}

/// The keys by which a record names a feature.
struct Naming<'a> {
    number: Option<&'a str>,
    id: Option<&'a str>,
    slug: Option<&'a str>,
}

impl<'a> Naming<'a> {
    fn of(record: &'a Record) -> Self {
        let text = |key| record.get(key).and_then(Value::as_str);
        Self { number: text(key::FEATURE_NUM), id: text(key::FEATURE_ID), slug: text(key::SLUG) }
    }

    fn may_be_same_feature(&self, other: &Self) -> bool {
        if let Some((one, another)) = self.id.zip(other.id).or(self.number.zip(other.number)) {
            return one == another;
        }
        // `100` is the number of `100-a`, and not of `1000-b`.
        self.number.zip(other.id).or(other.number.zip(self.id)).is_none_or(|(number, id)| {
            id.strip_prefix(number)
                .is_some_and(|rest| rest.is_empty() || rest.starts_with(['-', '_']))
        })
    }
}
