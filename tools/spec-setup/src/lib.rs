//! `spec-setup`: connect the tools to a project.
//!
//! Each operand makes a `Plan` from the embedded files and what is on disk. The plan is then
//! printed, and carried out unless `--check` was given.

mod args;
mod assets;
mod bundle;
mod document;
mod editable;
mod harness;
mod hook;
mod jsonc;
mod manual;
mod merge_driver;
mod opencode;
mod part;
mod plan;
mod receipt;
mod rules;
mod settings;
mod shims;
mod spec_kit;
mod survey;

use base::{Result, record};
use frame::{Args, Context, Origin, Reply, key};
use project::{Project, Root};

use crate::args::Options;
use crate::harness::Scope;
use crate::merge_driver::Repository;
use crate::part::Part;
use crate::plan::{Direction, Plan};

/// The lines for the user to run next.
const RUN: &str = "RUN";

/// Runs the tool on the arguments of this process.
pub fn main() -> std::process::ExitCode {
    args::TOOL.main(run)
}

fn run(args: Args, cx: &mut Context) -> Result<Reply> {
    let options = args::parse(args)?;
    let Some(part) = options.part else { return survey::reply(&options, cx) };
    let root = Root::find(cx)?;
    let boundary = match part {
        // Git's own files are what was asked for. A link among them still leads nowhere else.
        Part::Git => root.boundary_at(&Repository::around(&root.dir)?.common_dir),
        _ => root.boundary(),
    };
    let is_outside = part == Part::Manual || options.scope == Scope::User;
    if !options.check && !is_outside && part != Part::Git {
        // Otherwise a run could take the directories that another is making for the user's.
        cx.changes.lock_with(vec![], Some(&root.dir))?;
    }
    let plan = plan(part, &options, root, cx)?;
    if !options.check {
        let origin = if is_outside { Origin::Typed } else { Origin::Derived };
        plan.apply(&boundary, origin, &mut cx.changes)?;
    }
    reply(&plan, options.check, cx)
}

fn plan(part: Part, options: &Options, root: Root, cx: &mut Context) -> Result<Plan> {
    let direction = options.direction;
    match part {
        Part::Harness(harness) if options.scope == Scope::User => harness.plan_user(direction),
        Part::Harness(harness) => harness.plan_project(&Project::at(root, cx)?, direction),
        Part::Git => {
            let (repository, project) = (Repository::around(&root.dir)?, Project::at(root, cx)?);
            if direction == Direction::Install {
                project.warn_of_nearby(cx)?;
            }
            repository.plan(&project, direction)
        }
        Part::Preset => spec_kit::plan_preset(&root.dir, direction),
        Part::Shims => shims::plan(&root.dir, direction),
        Part::Manual => match &options.prefix {
            Some(prefix) => manual::plan(prefix, direction),
            None => manual::plan(&harness::home_dir()?.join(".local"), direction),
        },
    }
}

fn reply(plan: &Plan, check: bool, cx: &mut Context) -> Result<Reply> {
    plan.warnings.iter().for_each(|warning| cx.warn(warning));
    let files = plan.changes.iter().map(|change| {
        Ok(record! { key::FILE => record::path(&change.file)?, key::ACTION => change.action() })
    });
    let keys = record! {
        key::CHANGED => !plan.changes.is_empty(),
        key::FILES => files.collect::<Result<Vec<_>>>()?,
        RUN => plan.run.clone(),
    };
    let failure_reason = plan.failure_reason().filter(|_| check);
    let reply = Reply::new(keys).with_text(cx, || text(plan, check));
    Ok(reply.check(failure_reason.is_none(), || failure_reason.unwrap_or_default()))
}

fn text(plan: &Plan, check: bool) -> String {
    let mood = if check { "would be " } else { "" };
    let lines = plan
        .changes
        .iter()
        .map(|change| format!("{mood}{} {}\n", change.action(), change.file.display()));
    let changes = if plan.changes.is_empty() {
        "Nothing to change.\n".into()
    } else {
        lines.collect::<String>()
    };
    changes + &lines_to_run(&plan.run)
}

fn lines_to_run(lines: &[String]) -> String {
    let heading = if lines.is_empty() { "" } else { "\nRun, in the project's root:\n" };
    lines.iter().fold(heading.to_owned(), |text, line| text + "  " + line + "\n")
}
