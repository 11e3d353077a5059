//! Dropping workflows.

use base::{Record, Result, record};
use frame::{Context, Reply};

use crate::keys;
use crate::store::{Store, Workflow};

fn dropped(names: Vec<String>) -> Record {
    record! { "DROPPED" => names }
}

pub fn one(workflow: &Workflow, force: bool, cx: &mut Context) -> Result<Reply> {
    let name = &workflow.name;
    if !workflow.exists()? {
        return Err(workflow.missing());
    }
    if !force {
        let remedy = format!("remove it anyway with: wf-state drop {name} --force");
        workflow.read().map_err(|e| e.hint(remedy))?;
    }
    workflow.refuse_link()?;
    for directory in Workflow::lock_directories(&[workflow], cx)? {
        cx.changes.remove(&directory);
    }
    let mut keys = dropped(vec![name.clone()]);
    keys.insert(keys::STATE_DIR.into(), record::path(&workflow.dir)?);
    Ok(workflow.reply(keys))
}

pub fn finished(store: &Store, cx: &mut Context) -> Result<Reply> {
    let all = store.workflows()?;
    let mut workflows = vec![];
    for workflow in &all {
        match workflow.objection_to_link()? {
            Some(objection) => cx.warn(objection.to_string()),
            None => workflows.push(workflow),
        }
    }
    let mut names = vec![];
    for (workflow, directory) in workflows.iter().zip(Workflow::lock_directories(&workflows, cx)?) {
        if workflow.is_finished(cx)? {
            cx.changes.remove(&directory);
            names.push(workflow.name.clone());
        }
    }
    Ok(Reply::new(dropped(names)))
}
