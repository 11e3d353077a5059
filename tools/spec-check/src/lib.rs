//! `spec-check`: find what is unfinished or inconsistent in a feature's documents.
//!
//! `check` has `documents` read the files, and `review` run the rules over them: those of `prose` on
//! single lines, those of `order` on the tasks, and those of `citations` between the tasks and the
//! specification. For `--since` it does so twice, `baseline` keeps what is new, and `fold` joins
//! what has one cause. `report` makes the reply.

mod args;
mod baseline;
mod check;
mod citations;
mod documents;
mod finding;
mod fold;
mod order;
mod prose;
mod report;
mod review;
mod summary;

use std::collections::BTreeMap;

use base::Result;
use frame::{Args, Context, Reply, input};
use project::since::Since;
use project::{Need, Project, Reach, Root};

use args::Options;
use check::Check;
use report::Report;

/// Runs the tool on the arguments of this process.
pub fn main() -> std::process::ExitCode {
    args::TOOL.main(run)
}

fn run(args: Args, cx: &mut Context) -> Result<Reply> {
    let options = &args::parse(args)?;
    let piped = cx.read_name(options.dash)?;
    if !options.files.is_empty() {
        let root = Root::find(cx)?;
        let mut report = Report::new(&root.dir, options);
        let count = of_files(options, &mut report, cx)?;
        return report.reply_for_many(count, &root, cx);
    }
    let project = &Project::open(cx)?;
    let mut report = Report::new(&project.root.dir, options);
    if options.all {
        let count = all(project, options, &mut report, cx)?;
        return report.reply_for_many(count, &project.root, cx);
    }
    let feature = project
        .feature(cx, options.feature.as_deref().or(piped.as_deref()), Need::Read)
        .map_err(|e| e.hints(&options.comma_hint))?;
    let since =
        options.since.as_ref().map(|base| Since::one(project, base, &feature)).transpose()?;
    Check { project, options, since: since.as_ref() }.feature(&feature, &mut report, cx)?;
    Ok(report.reply(project.feature_keys(&feature)?, cx))
}

/// Checks every feature that the options ask for, and gives their number.
fn all(
    project: &Project,
    options: &Options,
    report: &mut Report,
    cx: &mut Context,
) -> Result<usize> {
    let reach = if options.open { Reach::OutsideContainers } else { Reach::All };
    let since = options.since.as_ref().map(|base| Since::all(project, base)).transpose()?;
    let features = match &since {
        Some(since) => since.features(reach, cx)?,
        None => project.features(reach, cx)?,
    };
    let (check, mut count) = (Check { project, options, since: since.as_ref() }, 0);
    for listed in features {
        let feature = project.listed(&listed)?;
        if !options.open || project.is_unfinished(&feature) {
            count += 1;
            check.feature(&feature, report, cx).unwrap_or_else(|error| cx.skip(error));
        }
    }
    Ok(count)
}

/// Checks the features that the files of the options belong to, and gives their number.
fn of_files(options: &Options, report: &mut Report, cx: &mut Context) -> Result<usize> {
    // By the specs directory of each project, the project and its features by their paths.
    let mut projects = BTreeMap::new();
    for file in &options.files {
        if input::own_metadata(file)?.is_none() {
            return Err(input::missing(file));
        }
        let Some((project, features)) = Project::of_file(file, cx)? else { continue };
        let entry = projects.entry(project.specs()?.to_owned());
        let by_path = features.into_iter().map(|feature| (feature.path.clone(), feature));
        entry.or_insert((project, BTreeMap::new())).1.extend(by_path);
    }
    let mut count = 0;
    for (project, features) in projects.values() {
        let since = options.since.as_ref().map(|base| Since::all(project, base)).transpose()?;
        let check = Check { project, options, since: since.as_ref() };
        for feature in features.values() {
            count += 1;
            check.feature(feature, report, cx).unwrap_or_else(|error| cx.skip(error));
        }
    }
    Ok(count)
}
