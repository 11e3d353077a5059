//! `spec-tasks`: count, pick and tick tasks.

mod args;
mod overview;
mod report;

use std::path::{Path, PathBuf};

use shared::project::{Need, Origin, Project, Role};
use shared::{Args, Context, Record, Reply, Result, input, key, markdown, record};

use args::Options;
use report::Counts;
use shared::project::layout::CHECKLISTS_DIR;
use shared::tasks::{List, flip};

/// Runs the tool on the arguments of this process.
pub fn main() -> std::process::ExitCode {
    args::TOOL.main(run)
}

fn run(args: Args, cx: &mut Context) -> Result<Reply> {
    let options = args::parse(args)?;
    let piped = cx.read_name(options.dash)?;
    let project = Project::open(cx)?;
    if options.all {
        return overview::all(&project, options.require_done, cx);
    }
    if let Some(path) = &options.file {
        let list = if input::is_dash(path) {
            parse(&cx.stdin_text()?, Path::new(input::STDIN), cx)
        } else {
            load(&project, std::slice::from_ref(path), Origin::Typed, &options.flips, cx)?.remove(0)
        };
        return Ok(tasks(&options, &path.to_string_lossy(), &list, Record::new(), cx));
    }
    let need = if options.flips.is_empty() { Need::Read } else { Need::Write };
    let feature = project.feature(cx, options.feature.as_deref().or(piped.as_deref()), need)?;
    let files = if options.checklists {
        checklist_files(&feature.dir)?
    } else {
        vec![project.document(&feature.dir, Role::Tasks)]
    };
    let lists = load(&project, &files, feature.origin, &options.flips, cx)?;
    let context = project.feature_keys(&feature)?;
    if options.checklists {
        return checklists(&options, &feature.id(), &files, &lists, context, cx);
    }
    Ok(tasks(&options, &feature.id(), &lists[0], context, cx))
}

fn parse(bytes: &[u8], file: &Path, cx: &mut Context) -> List {
    let list = List::parse(bytes);
    cx.warn_of_encoding(bytes, file);
    cx.warn_of(&list.doubts, file);
    list
}

fn checklist_files(feature: &Path) -> Result<Vec<PathBuf>> {
    let dir = feature.join(CHECKLISTS_DIR);
    let entries =
        input::entries(&dir)?.into_iter().filter(|entry| !entry.is_dir && !entry.is_hidden());
    let mut files: Vec<_> = entries
        .map(|entry| dir.join(entry.name))
        .filter(|file| markdown::is_markdown(file))
        .collect();
    files.sort();
    Ok(files)
}

/// The lists in `files`, as they are once `flips` have been made.
fn load(
    project: &Project,
    files: &[PathBuf],
    origin: Origin,
    flips: &[(String, bool)],
    cx: &mut Context,
) -> Result<Vec<List>> {
    let read = || files.iter().map(|file| input::read_document(file)).collect::<Result<Vec<_>>>();
    if flips.is_empty() {
        return Ok(read()?.iter().zip(files).map(|(bytes, file)| parse(bytes, file, cx)).collect());
    }
    let boundary = project.root.boundary();
    let targets =
        files.iter().map(|file| boundary.target(file, origin)).collect::<Result<Vec<_>>>()?;
    let targets = cx.changes.lock(targets)?;
    let contents = read()?;
    let before: Vec<_> = contents.iter().map(|bytes| List::parse(bytes)).collect();
    let edits = flip::edits(&before, flips)?;
    let mut lists = vec![];
    for ((bytes, edits), target) in contents.iter().zip(edits).zip(targets) {
        let new = flip::apply(bytes, edits).map_err(|e| e.at(target.path().display()))?;
        lists.push(parse(&new, target.path(), cx));
        if new != *bytes {
            cx.changes.replace(&target, new);
        }
    }
    Ok(lists)
}

fn tasks(options: &Options, name: &str, list: &List, context: Record, cx: &mut Context) -> Reply {
    if list.tasks.is_empty() {
        cx.warn(format!("{name}: no task was found, which does not mean that the work is done"));
    }
    let counts = Counts::of(&list.tasks);
    let mut keys = counts.after(Record::new());
    keys.extend(record! { "PHASES" => report::phases(list), "NEXT" => Vec::from_iter(report::items(list.next())) });
    keys.extend(context);
    let text = || {
        let phases =
            list.by_phase().into_iter().map(|(name, tasks)| (name, Counts::of(tasks))).collect();
        let (caption, shown) =
            if options.list { ("Tasks", &list.tasks[..]) } else { ("Next", list.next()) };
        report::progress(name, counts, phases, caption, shown.iter())
    };
    let reply = Reply::new(keys)
        .check(!options.require_done || counts.is_complete(), || counts.shortfall());
    let reply = if options.list {
        reply.with_rows("ITEMS", report::items(&list.tasks).collect())
    } else {
        reply
    };
    reply.with_text(cx, text)
}

fn checklists(
    options: &Options,
    name: &str,
    files: &[PathBuf],
    lists: &[List],
    context: Record,
    cx: &Context,
) -> Result<Reply> {
    let (mut rows, mut parts) = (vec![], vec![]);
    for (file, list) in files.iter().zip(lists) {
        let (path, counts) = (record::path(file)?, Counts::of(&list.tasks));
        let name = file.file_name().and_then(|name| name.to_str()).unwrap_or_default();
        let mut row = counts.after(record! { key::NAME => name, key::FILE => path });
        row.extend(options.list.then(|| ("ITEMS".into(), report::items(&list.tasks).collect())));
        rows.push(row);
        parts.push((name, counts));
    }
    let items = || lists.iter().flat_map(|list| &list.tasks);
    let counts = Counts::of(items());
    let mut keys = counts.after(Record::new());
    keys.insert("CHECKLISTS".into(), rows.into());
    keys.extend(context);
    let caption = if options.list { "Items" } else { "Open" };
    let text = || {
        report::progress(
            name,
            counts,
            parts,
            caption,
            items().filter(|item| options.list || !item.is_done()),
        )
    };
    Ok(Reply::new(keys)
        .with_text(cx, text)
        .check(!options.require_done || counts.open() == 0, || counts.shortfall()))
}
