//! Renaming a workflow, as when its feature gets another number.

use base::{Error, Record, Result, record};
use frame::{Context, Reply, input, key};
use project::Stamp;

use crate::feature::{self, Renamed};
use crate::keys;
use crate::state::State;
use crate::store::{Store, Workflow};

/// `rename -`: follows the feature of a record from `spec-next-id --renumber`.
pub fn after_feature(store: &Store, typed: Option<String>, cx: &mut Context) -> Result<Reply> {
    let (Some(old), Some(new)) = (cx.given(key::OLD_FEATURE_ID)?, cx.given(key::FEATURE_ID)?)
    else {
        let keys = format!("{} and {}", key::OLD_FEATURE_ID, key::FEATURE_ID);
        return Err(Error::bad(format!("the record does not have both {keys}"))
            .hint("pipe in spec-next-id --renumber, or give OLD and NEW"));
    };
    if let Some(typed) = typed.filter(|typed| *typed != old) {
        return Err(Error::bad(format!(
            "-w {typed} and the record's {old} name different workflows"
        )));
    }
    let workflow = store.workflow(old)?;
    if !workflow.exists()? {
        // The feature has its new number by now, and a failure would invite a second renumbering.
        cx.warn(format!("there is no workflow '{}' to rename", workflow.name));
        return Ok(Reply::new(record! { key::CHANGED => false }));
    }
    rename(store, &workflow, new, cx)
}

pub fn rename(store: &Store, old: &Workflow, name: String, cx: &mut Context) -> Result<Reply> {
    let new = old.sibling(name)?;
    if !old.exists()? {
        return Err(old.missing());
    }
    old.refuse_link()?;
    let is_changed = old.name != new.name;
    if is_changed {
        let to = new.lock_name(cx)?;
        let from = old.lock_name(cx)?;
        let (locked, mut state) = old.open(cx)?;
        if to.exists() {
            return Err(Error::no(format!(
                "the name '{}' is taken by {}",
                new.name,
                new.dir.display()
            ))
            .hint("drop that workflow, or use another name"));
        }
        // The state goes first, so that a rename that is cut short can be run again.
        if follow_feature(store.judging(old), &mut state, old, &new, cx)? {
            locked.save(state, cx)?;
        }
        cx.changes.rename(&from, &to);
    }
    let keys: Record = record! {
        "OLD_WORKFLOW_ID" => old.name.as_str(),
        keys::STATE_DIR => record::path(&new.dir)?,
        key::CHANGED => is_changed,
    };
    Ok(new.reply(keys))
}

/// Renames the stored feature too, if the workflow was named after it, and says whether it was.
fn follow_feature(
    store: &Store,
    state: &mut State,
    old: &Workflow,
    new: &Workflow,
    cx: &mut Context,
) -> Result<bool> {
    let piped_number = cx.given(key::FEATURE_NUM)?.filter(|number| new.name.starts_with(number));
    let number = piped_number.as_deref().or_else(|| number_in(&new.name));
    let renamed = Renamed { old_id: &old.name, id: &new.name, number };
    if !feature::follow(&mut state.values, &renamed, &store.base) {
        return Ok(false);
    }
    state.archived = None;
    if let Some(dir) = feature::dir(&state.values)
        && !input::is_dir(&store.base.join(dir))?
    {
        cx.warn(format!(
            "the stored {} is now {}, which does not exist",
            key::FEATURE_DIR,
            dir.display()
        ));
    }
    Ok(true)
}

/// The number or timestamp that a feature's name starts with.
fn number_in(name: &str) -> Option<&str> {
    let (_, slug) = Stamp::split(name.as_bytes())?;
    Some(name.get(..name.len() - slug.len())?.trim_end_matches(['-', '_']))
}

#[test]
fn a_name_gives_its_number() {
    for (name, number) in [
        ("007-chat", Some("007")),
        ("12_a-1", Some("12")),
        ("7", Some("7")),
        ("20260301-142500-chat", Some("20260301-142500")),
        ("2fa", None),
        ("add-chat", None),
    ] {
        assert_eq!(number_in(name), number, "{name}");
    }
}
