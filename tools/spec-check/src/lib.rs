//! `spec-check`: find what is unfinished or inconsistent in a feature's documents.
//!
//! `documents` reads the files, and `review` runs the rules over them: those of `prose` on single
//! lines, those of `duplicates` and `order` on the tasks, and those of `citations` between the
//! tasks and the specification. `report` makes the reply.

mod args;
mod citations;
mod documents;
mod duplicates;
mod finding;
mod order;
mod prose;
mod report;
mod review;

use std::cell::RefCell;

use base::{Result, record};
use frame::{Args, Context, Reply, key};
use project::{Feature, Need, Project, Reach};

use args::Options;
use citations::Citations;
use documents::Document;
use finding::Rules;
use report::Report;
use review::Review;

/// Runs the tool on the arguments of this process.
pub fn main() -> std::process::ExitCode {
    args::TOOL.main(run)
}

fn run(args: Args, cx: &mut Context) -> Result<Reply> {
    let options = args::parse(args)?;
    let piped = cx.read_name(options.dash)?;
    let project = Project::open(cx)?;
    if options.all {
        return all(&project, &options, cx);
    }
    let feature = project
        .feature(cx, options.feature.as_deref().or(piped.as_deref()), Need::Read)
        .map_err(|e| e.hints(&options.comma_hint))?;
    let mut report = Report::new();
    check(&project, &feature, &options, &mut report, cx)?;
    Ok(report.reply(project.feature_keys(&feature)?, cx))
}

fn all(project: &Project, options: &Options, cx: &mut Context) -> Result<Reply> {
    let (mut report, mut count) = (Report::new(), 0);
    let reach = if options.open { Reach::OutsideContainers } else { Reach::All };
    for listed in project.features(reach, cx)? {
        let feature = project.listed(&listed)?;
        if !options.open || project.is_unfinished(&feature) {
            count += 1;
            check(project, &feature, options, &mut report, cx)
                .unwrap_or_else(|error| cx.skip(error));
        }
    }
    if count == 0 && !options.open {
        cx.warn(format!(
            "there is no feature in {}, so nothing was checked",
            project.specs()?.display()
        ));
    }
    let root = record::path(&project.root.dir)?;
    Ok(report.reply(record! { "FEATURE_COUNT" => count, key::REPO_ROOT => root }, cx))
}

/// Checks `feature`, and adds it to `report`.
fn check(
    project: &Project,
    feature: &Feature,
    options: &Options,
    report: &mut Report,
    cx: &mut Context,
) -> Result<()> {
    let documents = documents::read(project, feature)?;
    let review = Review::new(&documents)?;
    let citations =
        Citations::new(&review.specs, &review.list).map_err(|e| e.at(feature.path.display()))?;
    let is_asked = |document: &Document| options.roles.contains(&document.role);
    let rules = options.rules(project.layout_of(feature));
    let rules = |document: &Document| if is_asked(document) { rules } else { Rules::default() };
    let warnings = RefCell::new(vec![]);
    let template = |document: &Document| {
        let stem = document.path.file_stem().unwrap_or_default().to_string_lossy();
        let template = project.template(&stem).unwrap_or_else(|error| {
            warnings
                .borrow_mut()
                .push(format!("{stem} was not compared with its template: {error}"));
            None
        });
        template.map(|template| template.content).unwrap_or_default()
    };
    for (document, findings) in documents.iter().zip(review.findings(&citations, rules, template)) {
        if is_asked(document) {
            cx.warn_of_encoding(&document.bytes, &document.path);
            report.add(&document.path, &findings, cx);
        }
    }
    warnings.into_inner().into_iter().for_each(|warning| cx.warn(warning));
    if options.list {
        report.list(&review, &citations, cx)?;
    }
    Ok(())
}
