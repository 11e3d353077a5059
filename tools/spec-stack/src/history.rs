//! The plans of other features: the recent ones, and the one that stands in for an empty plan.

use std::path::{Path, PathBuf};

use base::Result;
use frame::{Context, input};
use project::{Listed, Project, Reach, Role, Stamp};

use crate::render::{self, Plan};
use crate::stack::Stack;

const RECENT_FEATURES: usize = 3;

/// `MARKDOWN` for the plan that was asked for, which lies at `file`.
pub fn markdown(project: &Project, plan: &Plan, file: &Path, cx: &mut Context) -> Result<String> {
    let recent = recent(project, plan, file, cx)?;
    let fallback = if plan.stack.is_empty() { fallback(project, plan, cx)? } else { None };
    Ok(render::markdown(fallback.as_ref().unwrap_or(plan), &recent))
}

/// The last features whose plans state anything, the newest first. A layout that does not number
/// its features gives them no order, and so has no recent ones.
fn recent(
    project: &Project,
    known: &Plan,
    known_file: &Path,
    cx: &mut Context,
) -> Result<Vec<Plan>> {
    if !project.layout.numbered {
        return Ok(vec![]);
    }
    let listing = project.listing(Reach::OutsideContainers)?;
    let plans = listing.features.iter().rev().filter_map(|feature| {
        let file = plan_of(project, feature)?;
        if file == known_file {
            let feature = Some(feature.id().into_owned());
            Some(Plan { feature, ..known.clone() }).filter(|plan| !plan.stack.is_empty())
        } else {
            read(project, feature, &file, cx)
        }
    });
    Ok(plans.take(RECENT_FEATURES).collect())
}

/// The nearest plan before `empty` that states anything, or else the latest. Archived ones count.
fn fallback(project: &Project, empty: &Plan, cx: &mut Context) -> Result<Option<Plan>> {
    let mut features = project.listing(Reach::All)?.features;
    let own_stamp = empty.feature.as_ref().and_then(|id| Stamp::of(id.as_bytes()));
    features.sort_by_key(|feature| {
        (feature.stamp < own_stamp && feature.stamp.is_some(), feature.stamp)
    });
    Ok(features
        .iter()
        .rev()
        .find_map(|feature| read(project, feature, &plan_of(project, feature)?, cx)))
}

fn plan_of(project: &Project, listed: &Listed) -> Option<PathBuf> {
    project.document(&project.listed(listed).ok()?, Role::Plan)
}

/// The plan of `feature`, if it has one that states anything. A bad one is only a warning.
fn read(project: &Project, feature: &Listed, file: &Path, cx: &mut Context) -> Option<Plan> {
    let parse = |bytes: Vec<u8>| Stack::of(&bytes).map_err(|e| e.at(file.display()));
    let stack = input::try_read_text(file).and_then(|bytes| bytes.map(parse).transpose());
    let stack = stack.inspect_err(|error| cx.warn(error.to_string())).ok()??;
    (!stack.is_empty()).then(|| Plan {
        feature: Some(feature.id().into_owned()),
        path: Some(project.relative(file).to_string_lossy().into_owned()),
        stack,
    })
}
