//! The feature that a workflow's values describe, which must stay one feature.
//!
//! `spec-next-id --create | wf-state init` stores `FEATURE_ID`, `FEATURE_NUM`, `FEATURE_DIR` and
//! more. Were a later record to replace only some of them, they would describe no feature at all.

use std::path::Path;

use base::Record;
use frame::key::{self, FEATURE_DIR, FEATURE_FILE, FEATURE_ID, FEATURE_NUM};
use project::layout::LAYOUTS;

use crate::paths;

/// The keys that hold the feature's name.
const NAMES: [&str; 3] = [FEATURE_ID, key::CURRENT_FEATURE, key::BRANCH];
/// The other keys that are about one feature.
const DETAILS: [&str; 12] = [
    FEATURE_NUM,
    FEATURE_DIR,
    FEATURE_FILE,
    key::SLUG,
    key::DESCRIPTION,
    key::SPEC_FILE,
    key::FEATURE_SPEC,
    key::IMPL_PLAN,
    key::TASKS,
    key::FEATURE_SOURCE,
    key::AVAILABLE_DOCS,
    key::NEXT_DOC,
];

fn describes_feature(key: &str) -> bool {
    let mut other_documents = LAYOUTS.iter().flat_map(|layout| layout.other_documents);
    NAMES.contains(&key)
        || DETAILS.contains(&key)
        || other_documents.any(|document| document.key == key)
}

fn text<'a>(record: &'a Record, key: &str) -> Option<&'a str> {
    record.get(key)?.as_str()
}

pub fn dir(values: &Record) -> Option<&Path> {
    text(values, FEATURE_DIR).map(Path::new)
}

/// The feature's directory, or the file that it is.
pub fn path(values: &Record) -> Option<&Path> {
    dir(values).or(text(values, FEATURE_FILE).map(Path::new))
}

pub fn id(values: &Record) -> Option<&str> {
    text(values, FEATURE_ID)
}

/// The name of the feature, if that is a file and so has no directory.
pub fn id_of_file(values: &Record) -> Option<&str> {
    id(values).filter(|_| values.get(FEATURE_DIR).is_some_and(|dir| dir.is_null()))
}

/// How a record that is about to be stored stands to the stored feature.
#[derive(Debug, PartialEq)]
enum Relation {
    /// The same feature, or one of the two has none.
    Agrees,
    /// Another feature, which it describes as fully as the stored one is.
    Replaces,
    /// Something else that has a number or a name, such as a numbered file.
    Fragment,
}

fn relation(stored: &Record, new: &Record) -> Relation {
    let compare = |key| Some(text(stored, key)? == text(new, key)?);
    // A feature that is a file has a null `FEATURE_DIR`, and a numbered file has none.
    let lacks = |key| stored.contains_key(key) && !new.contains_key(key);
    match [FEATURE_ID, FEATURE_DIR, FEATURE_NUM].into_iter().find_map(compare) {
        None | Some(true) => Relation::Agrees,
        Some(false) if lacks(FEATURE_ID) || lacks(FEATURE_DIR) => Relation::Fragment,
        Some(false) => Relation::Replaces,
    }
}

/// Readies `new` to be stored over `stored`, by taking the keys of one feature or the other out.
/// Gives a warning where those of `new` had to go.
pub fn keep_whole(stored: &mut Record, new: &mut Record, may_replace: bool) -> Option<String> {
    match relation(stored, new) {
        Relation::Agrees => None,
        Relation::Replaces if may_replace => {
            stored.retain(|key, _| !describes_feature(key) || new.contains_key(key));
            None
        }
        Relation::Replaces | Relation::Fragment => {
            let left_out: Vec<_> =
                new.keys().filter(|key| describes_feature(key)).cloned().collect();
            new.retain(|key, _| !describes_feature(key));
            Some(format!(
                "{} not stored, since the workflow is about another feature; to store them, rename them with --pick",
                left_out.join(", ")
            ))
        }
    }
}

/// What a feature is called after a rename.
pub struct Renamed<'a> {
    pub old_id: &'a str,
    pub id: &'a str,
    pub number: Option<&'a str>,
}

/// If `values` are about the feature that was renamed, makes them follow it, and says so.
///
/// With `002-a` renamed to `007-a`, the names and the number change, and so does every path into
/// its directory, at any depth: `/app/specs/002-a/spec.md`, and `specs/002-a/notes.md` too.
pub fn follow(values: &mut Record, renamed: &Renamed, root: &Path) -> bool {
    if text(values, FEATURE_ID) != Some(renamed.old_id) {
        return false;
    }
    for (key, value) in values.iter_mut() {
        if NAMES.contains(&key.as_str()) && value == renamed.old_id {
            *value = renamed.id.into();
        } else if key == FEATURE_NUM {
            *value = renamed.number.into();
        }
    }
    let old_dir = dir(values).filter(|dir| dir.ends_with(renamed.old_id)).map(Path::to_owned);
    if let Some(old_dir) = old_dir {
        // A bare name is as likely a title or a branch as a path.
        let from_root =
            old_dir.strip_prefix(root).ok().filter(|dir| *dir != Path::new(renamed.old_id));
        for old in [Some(&*old_dir), from_root].into_iter().flatten() {
            paths::redirect(values, old, &old.with_file_name(renamed.id));
        }
    } else if dir(values).is_none() {
        // A feature that is a file has its name in those of its documents.
        for key in [FEATURE_FILE, key::SPEC_FILE, key::FEATURE_SPEC, key::IMPL_PLAN, key::TASKS] {
            let parts = text(values, key).and_then(|path| path.rsplit_once(renamed.old_id));
            if let Some(path) = parts.map(|(start, end)| [start, renamed.id, end].concat()) {
                values.insert(key.into(), path.into());
            }
        }
    }
    true
}

#[cfg(test)]
mod tests {
    use base::record;
    use serde_json::json;

    use super::*;

    #[test]
    fn a_record_is_compared_by_its_most_telling_key() {
        let stored =
            record! { FEATURE_ID => "001-a", FEATURE_DIR => "/s/001-a", FEATURE_NUM => "001" };
        for (new, expected) in [
            (record! { "OWNER" => "me" }, Relation::Agrees),
            (record! { FEATURE_ID => "001-a", FEATURE_DIR => "/tree/s/001-a" }, Relation::Agrees),
            (record! { FEATURE_NUM => "001" }, Relation::Agrees),
            (record! { FEATURE_ID => "002-b", FEATURE_DIR => "/s/002-b" }, Relation::Replaces),
            (record! { FEATURE_ID => "001-note", FEATURE_NUM => "001" }, Relation::Fragment),
            (record! { FEATURE_DIR => "/s/002-b" }, Relation::Fragment),
            (record! { FEATURE_NUM => "002" }, Relation::Fragment),
        ] {
            assert_eq!(relation(&stored, &new), expected, "{new:?}");
        }
    }

    #[test]
    fn only_paths_into_the_renamed_directory_follow_it() {
        let renamed = Renamed { old_id: "002-a", id: "007-a", number: Some("007") };
        for (before, after) in [
            (json!("/app/specs/002-a"), json!("/app/specs/007-a")),
            (json!([{"path": "specs/002-a/r.md"}]), json!([{"path": "specs/007-a/r.md"}])),
            (json!("/app/specs/002-ab/r.md"), json!("/app/specs/002-ab/r.md")),
            (json!("see specs/002-a/r.md"), json!("see specs/002-a/r.md")),
            (json!("002-a"), json!("002-a")),
        ] {
            let mut values =
                record! { FEATURE_ID => "002-a", FEATURE_DIR => "/app/specs/002-a", "K" => before };
            assert!(follow(&mut values, &renamed, Path::new("/app")));
            assert_eq!(values["K"], after);
        }
    }
}
