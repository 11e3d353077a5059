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

use base::{Result, record};
use frame::{Args, Context, Reply, input, key};
use project::since::Since;
use project::{Need, Project, Reach};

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
    let project = &Project::open(cx)?;
    let mut report = Report::new(&project.root.dir, options);
    if options.all {
        let count = all(project, options, &mut report, cx)?;
        let root = record::path(&project.root.dir)?;
        return Ok(report.reply(record! { "FEATURE_COUNT" => count, key::REPO_ROOT => root }, cx));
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
        Some(since) => since.features(reach)?,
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
    let specs = project.specs()?;
    // That no feature is open, or that none differs, is an answer.
    if count == 0 && !options.open && (since.is_none() || !input::is_dir(specs)?) {
        cx.warn(format!("there is no feature in {}, so nothing was checked", specs.display()));
    }
    Ok(count)
}
