//! `spec-tasks`: count, pick and tick tasks.

mod args;
mod checklists;
mod document;
mod overview;
mod report;

use std::path::Path;

use shared::project::{Need, Origin, Project, Role};
use shared::tasks::{Schedule, Scope, schedule};
use shared::{Args, Context, Record, Reply, Result, input, key, record};

use args::Options;
use document::Document;
use report::Counts;

/// Runs the tool on the arguments of this process.
pub fn main() -> std::process::ExitCode {
    args::TOOL.main(run)
}

fn run(args: Args, cx: &mut Context) -> Result<Reply> {
    let options = args::parse(args)?;
    let piped = cx.read_name(options.dash)?;
    let project = Project::open(cx)?;
    if options.all {
        return overview::all(&project, &options, cx);
    }
    let (name, documents, context) = match &options.file {
        Some(path) => {
            let documents = if input::is_dash(path) {
                vec![Document::new(Path::new(input::STDIN), cx.stdin_text()?)]
            } else {
                let files = std::slice::from_ref(path);
                document::load(&project, files, Origin::Typed, &options.flips, cx)?
            };
            (path.to_string_lossy().into_owned(), documents, Record::new())
        }
        None => {
            let need = if options.flips.is_empty() { Need::Read } else { Need::Write };
            let feature = project
                .feature(cx, options.feature.as_deref().or(piped.as_deref()), need)
                .map_err(|error| error.hints(options.comma_hint.clone()))?;
            let files = if options.checklists {
                checklists::files(&feature.dir)?
            } else {
                vec![project.document(&feature.dir, Role::Tasks)]
            };
            let documents = document::load(&project, &files, feature.origin, &options.flips, cx)?;
            (feature.id(), documents, project.feature_keys(&feature)?)
        }
    };
    let reply = if options.checklists {
        checklists::reply(&options, &name, &documents, context, cx)?
    } else {
        tasks(&options, &name, &documents[0], context, cx)?
    };
    documents.into_iter().for_each(|document| document.save(cx));
    Ok(reply)
}

/// The reply for one task list.
fn tasks(
    options: &Options,
    name: &str,
    document: &Document,
    context: Record,
    cx: &mut Context,
) -> Result<Reply> {
    let list = document.list(cx)?;
    if list.tasks().next().is_none() {
        cx.warn(format!("{name}: no task was found, which does not mean that the work is done"));
    }
    cx.warn_of(&list.dependency_warnings(), &document.path);
    let scope = Scope::new(&list, options.story.as_deref(), options.phase.as_deref())?;
    let in_scope = || list.tasks().filter(|&task| scope.contains(task));
    let counts = Counts::of(in_scope());
    let phases = report::phases(&list, &scope);
    let Schedule { next, waiting } = schedule(&list, &scope, &[]);

    let mut keys = counts.after(Record::new());
    keys.extend(record! { report::PHASES => (), report::NEXT => () });
    if !waiting.is_empty() {
        keys.insert(key::WAITING.into(), waiting.into());
    }
    keys.extend(context);
    let reply = Reply::new(keys)
        .check(!options.require_done || counts.is_complete(), || counts.shortfall());
    if cx.wants_text() {
        return Ok(reply.with_text(cx, || {
            if options.list {
                report::progress(name, counts, phases, "Tasks", in_scope())
            } else {
                report::progress(name, counts, phases, "Next", next.into_iter())
            }
        }));
    }
    let phases =
        phases.into_iter().map(|(name, counts)| counts.after(record! { key::NAME => name }));
    let next = next.into_iter().filter(|_| cx.wants_key(report::NEXT));
    let reply = reply
        .with_rows(report::PHASES, phases.collect())
        .with_rows(report::NEXT, next.map(report::item).collect());
    if options.list {
        return Ok(reply.with_rows(report::ITEMS, in_scope().map(report::item).collect()));
    }
    Ok(reply)
}
