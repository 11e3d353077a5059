//! `spec-docs`: find a feature and its documents.

mod args;

use std::path::Path;

use bstr::ByteSlice;
use shared::project::{self, CORE_DOCS, Docs, Need, OTHER_DOCS, Project};
use shared::{Args, Context, Error, Record, Reply, Result, Rows, input, record, text};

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
        return all(&project, &mut docs, cx);
    }
    let need = match options {
        Options { select: true, .. } => Need::Write,
        Options { paths_only: true, .. } => Need::Paths,
        _ => Need::Read,
    };
    let feature = project.feature(cx, options.feature.as_deref().or(piped.as_deref()), need)?;
    let dir = &feature.dir;
    if options.select {
        let pointer = project.pointer_target()?;
        cx.changes.lock_files([&*pointer])?;
        if let Some(content) = project.repointed(&pointer, dir)? {
            cx.changes.replace(pointer, content);
        }
    }
    let mut keys = docs.paths(&feature)?;
    if options.paths_only {
        for (key, doc) in
            ["RESEARCH", "DATA_MODEL", "QUICKSTART", "CONTRACTS_DIR"].into_iter().zip(OTHER_DOCS)
        {
            keys.insert(key.into(), record::path(&dir.join(doc.trim_end_matches('/')))?);
        }
        return Ok(Reply::new(keys));
    }
    require(&options, &mut docs, cx, dir)?;
    let available = Docs::available(dir)?;
    keys.extend(docs.progress(cx, dir, available.clone())?);
    if options.include_tasks {
        keys.insert("TASKS_CONTENT".into(), tasks_content(cx, &dir.join("tasks.md"))?.into());
    }
    Ok(if cx.wants_text() {
        Reply::document(checklist(keys, &available).into_bytes())
    } else {
        Reply::new(keys)
    })
}

fn require(options: &Options, docs: &mut Docs, cx: &mut Context, dir: &Path) -> Result<()> {
    let mut faults = vec![];
    for name in &options.written {
        let short = !name.contains('.')
            && !name.ends_with('/')
            && name != "contracts"
            && !dir.join(name).exists();
        let name = if short { format!("{name}.md") } else { name.clone() };
        faults.extend(docs.unwritten(cx, dir, &name)?.map(|why| format!("{name} is {why}")));
    }
    for name in &options.present {
        if !input::is_file(&dir.join(name))? && !faults.iter().any(|fault| fault.starts_with(name))
        {
            faults.push(format!("{name} is missing"));
        }
    }
    if faults.is_empty() { Ok(()) } else { Err(Error::no(faults.join(", ")).at(dir.display())) }
}

fn tasks_content(cx: &mut Context, file: &Path) -> Result<Option<String>> {
    let Some(bytes) = input::try_read_text(file)? else { return Ok(None) };
    cx.doubt_encoding(&bytes, file);
    Ok(Some(input::plain(&bytes).to_str_lossy().into_owned()))
}

/// The keys as text, with a tick or a cross for each document.
fn checklist(mut keys: Record, available: &[String]) -> String {
    let known = || CORE_DOCS.into_iter().chain(OTHER_DOCS);
    let others =
        available.iter().map(String::as_str).filter(|name| !known().any(|doc| doc == *name));
    let next = keys["NEXT_DOC"].clone();
    let ticked = |doc| {
        let exists = available.iter().any(|name| name == doc);
        format!(
            "{} {doc}{}",
            text::tick(exists),
            if exists && next == doc { " (not written yet)" } else { "" }
        )
    };
    keys["AVAILABLE_DOCS"] =
        known().map(ticked).chain(others.map(|name| format!("✓ {name}"))).collect();
    text::fields(&keys)
}

fn all(project: &Project, docs: &mut Docs, cx: &mut Context) -> Result<Reply> {
    let mut features = Rows::default();
    let mut table = vec![["FEATURE", "NEXT", "DOCUMENTS"].map(String::from).to_vec()];
    for listed in project::features(&project.specs)? {
        let dir = project.specs.join(&listed.path);
        let available = Docs::available(&dir)?;
        let next = docs.next(cx, &dir)?;
        if cx.wants_text() {
            table.push(vec![
                listed.path.display().to_string(),
                next.unwrap_or("-").into(),
                available.join(" "),
            ]);
        }
        features.push(&record! {
            "FEATURE_ID" => listed.id(),
            "FEATURE_DIR" => record::path(&dir)?,
            "AVAILABLE_DOCS" => available,
            "NEXT_DOC" => next,
        });
    }
    let keys = record! { "REPO_ROOT" => record::path(&project.root.dir)? };
    Ok(Reply::new(keys).with_rows("FEATURES", features).with_text(cx, || text::table(&table)))
}
