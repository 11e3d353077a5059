//! `spec-docs`: find a feature and its documents.

mod args;

use std::path::Path;

use base::{Error, Result, encoding, record, text};
use bstr::ByteSlice;
use frame::{Args, Context, Reply, Rows, input, key};
use project::since::Since;
use project::{Docs, Document, Feature, Listed, LockedPointer, Need, Project, Reach, Role, STAGE};

use args::Options;

/// Runs the tool on the arguments of this process.
pub fn main() -> std::process::ExitCode {
    args::TOOL.main(run)
}

fn run(args: Args, cx: &mut Context) -> Result<Reply> {
    let options = args::parse(args)?;
    let piped = cx.read_name(options.dash)?;
    let project = Project::open(cx)?;
    let mut docs = Docs::new(&project);
    if options.all {
        return all(&project, &options, &mut docs, cx);
    }
    if options.unselect {
        let changed = project.unselect(&mut cx.changes)?;
        let root = record::path(&project.root.dir)?;
        return Ok(Reply::new(record! { key::REPO_ROOT => root, key::CHANGED => changed }));
    }
    let need = match options {
        Options { select: true, .. } => Need::Write,
        Options { paths_only: true, .. } => Need::Paths,
        _ => Need::Read,
    };
    let feature = project
        .feature(cx, options.feature.as_deref().or(piped.as_deref()), need)
        .map_err(|e| e.hints(&options.comma_hint))?;
    if options.select {
        let mut locked = cx.changes.lock(project.pointer_targets()?.into())?;
        if let Some(pointer) = LockedPointer::take_from(&mut locked) {
            project.point_at(&feature.path, &pointer, &mut cx.changes)?;
        }
    }
    let mut keys = docs.paths(&feature)?;
    if options.paths_only {
        for other in project.layout_of(&feature).other_documents {
            keys.insert(
                other.key.into(),
                record::path(&feature.path.join(other.name.trim_end_matches('/')))?,
            );
        }
        return Ok(Reply::new(keys));
    }
    require(&options, &feature, &mut docs, cx)?;
    let available = docs.available(&feature)?;
    let next = if cx.wants_key(key::NEXT_DOC) || cx.wants_text() {
        docs.next(cx, &feature)?
    } else {
        None
    };
    let listed = if cx.wants_text() {
        checklist(&docs.well_known(&feature)?, &available, next.as_deref())
    } else {
        available
    };
    keys.extend(record! { key::AVAILABLE_DOCS => listed, key::NEXT_DOC => next });
    if cx.wants_key(STAGE) {
        keys.insert(STAGE.into(), docs.stage_name(cx, &feature).into());
    }
    if options.include_tasks {
        let content = tasks_content(cx, &project.task_list(&feature))?;
        keys.insert("TASKS_CONTENT".into(), content.into());
    }
    Ok(if cx.wants_text() {
        Reply::document(text::fields(&keys).into_bytes())
    } else {
        Reply::new(keys)
    })
}

fn require(options: &Options, feature: &Feature, docs: &mut Docs, cx: &mut Context) -> Result<()> {
    let (mut faults, mut judged) = (vec![], vec![]);
    for word in &options.written {
        let Some(document) = required(feature, docs, word)? else { continue };
        faults.extend(
            docs.unwritten_in(cx, feature, &document)?
                .map(|why| format!("{} is {why}", document.name)),
        );
        judged.push(document.path);
    }
    for &role in &options.present {
        if let Some(Document { name, path, .. }) = docs.with_role(feature, role)?
            && !input::is_file(&path)?
            && !judged.contains(&path)
        {
            faults.push(format!("{name} is missing"));
        }
    }
    if faults.is_empty() {
        Ok(())
    } else {
        Err(Error::no(faults.join(", ")).at(feature.path.display()))
    }
}

/// The document that `word` means. A role that the layout lacks asks for nothing, so that one line
/// serves in every layout.
fn required(feature: &Feature, docs: &Docs, word: &str) -> Result<Option<Document>> {
    match Role::named(word) {
        Some(role) if docs.with_role(feature, role)?.is_none() => Ok(None),
        _ => docs.named(feature, word).map(Some),
    }
}

fn tasks_content(cx: &mut Context, file: &Path) -> Result<Option<String>> {
    let Some(bytes) = input::try_read_text(file)? else { return Ok(None) };
    cx.warn_of_encoding(&bytes, file);
    Ok(Some(encoding::plain(&bytes).to_str_lossy().into_owned()))
}

/// The documents for people: a tick or a cross for each that the layout knows, then the others.
fn checklist(known: &[String], available: &[String], next: Option<&str>) -> Vec<String> {
    let others =
        available.iter().map(String::as_str).filter(|name| known.iter().all(|other| other != name));
    let line = |name: &str| {
        let exists = available.iter().any(|other| other == name);
        let note = if exists && next == Some(name) { " (not written yet)" } else { "" };
        format!("{} {name}{note}", text::tick(exists))
    };
    known
        .iter()
        .map(String::as_str)
        .map(line)
        .chain(others.map(|name| format!("✓ {name}")))
        .collect()
}

fn all(project: &Project, options: &Options, docs: &mut Docs, cx: &mut Context) -> Result<Reply> {
    let mut features = Rows::default();
    let mut table = vec![["FEATURE", "STAGE", "NEXT", "DOCUMENTS"].map(String::from).to_vec()];
    // The stage is the one key for which every list must be read.
    let wanted = cx.wanted_keys();
    let wants_stage = wanted.is_empty()
        || wanted.iter().any(|key| {
            let last = key.rsplit('.').next().unwrap_or_default();
            [STAGE, key::FEATURES].contains(&last) || last.parse::<usize>().is_ok()
        });
    let mut add = |listed: &Listed, feature: &Feature, cx: &mut Context| {
        let (available, next) = (docs.available(feature)?, docs.next(cx, feature)?);
        let stage = wants_stage.then(|| docs.stage_name(cx, feature)).flatten();
        if cx.wants_text() {
            table.push(vec![
                listed.label(),
                stage.unwrap_or("-").into(),
                next.as_deref().unwrap_or("-").into(),
                available.join(" "),
            ]);
        }
        features.push(&record! {
            key::FEATURE_ID => listed.id(),
            key::FEATURE_DIR => feature.dir().map(record::path).transpose()?,
            key::AVAILABLE_DOCS => available,
            key::NEXT_DOC => next,
            STAGE => stage,
        });
        Ok(())
    };
    let reach = if options.open { Reach::OutsideContainers } else { Reach::All };
    let listing = match &options.since {
        Some(reference) => Since::all(project, reference)?.features(reach, cx)?,
        None => project.features(reach, cx)?,
    };
    for listed in listing {
        let feature = project.listed(&listed)?;
        if !options.open || project.is_unfinished(&feature) {
            add(&listed, &feature, cx).unwrap_or_else(|error| cx.skip(error));
        }
    }
    let keys = record! { key::REPO_ROOT => record::path(&project.root.dir)?, key::LAYOUT => project.layout.name };
    Ok(Reply::new(keys).with_rows(key::FEATURES, features).with_text(cx, || text::table(&table)))
}
