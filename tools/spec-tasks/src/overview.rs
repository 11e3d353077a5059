//! `--all`: every feature's progress and next step.

use std::num::NonZero;
use std::sync::Mutex;
use std::thread;

use base::{Error, Result, record, text};
use documents::tasks::{Schedule, Scope, Task, schedule};
use frame::{Context, Reply, Rows, input, key};
use project::{Docs, Listed, Project, Reach};

use crate::args::Options;
use crate::claims::{self, Board, Ledger};
use crate::document::Document;
use crate::report::{self, Counts};

/// With fewer features than this to read, a thread costs more than it saves.
const FEATURES_PER_THREAD: usize = 100;
const MOST_THREADS: usize = 4;
/// Threads take turns with lists larger than this, so that they need no more memory than one does.
const LARGE_LIST: usize = 1 << 20;
static LARGE_LIST_TURN: Mutex<()> = Mutex::new(());

/// What was found in a run of features.
#[derive(Default)]
struct Overview {
    /// A feature each, for JSON.
    rows: Rows,
    /// A feature each, for `--text`.
    table: Vec<Vec<String>>,
    sum: Counts,
    /// How many of the features are not finished.
    unfinished: usize,
    warnings: Vec<String>,
    unreadable: Vec<Error>,
}

impl Overview {
    fn append(&mut self, later: Self) {
        self.rows.append(later.rows);
        self.table.extend(later.table);
        self.sum = self.sum.plus(later.sum);
        self.unfinished += later.unfinished;
        self.warnings.extend(later.warnings);
        self.unreadable.extend(later.unreadable);
    }
}

/// What each feature is asked.
#[derive(Clone, Copy)]
struct Query<'a> {
    project: &'a Project,
    board: &'a Board,
    only_open: bool,
    as_text: bool,
}

pub fn all(project: &Project, options: &Options, cx: &mut Context) -> Result<Reply> {
    let reach = if options.open { Reach::OutsideContainers } else { Reach::All };
    let features = project.features(reach, cx)?;
    let board = &Board::read(project.root.clone())?;
    let query = Query { project, board, only_open: options.open, as_text: cx.wants_text() };
    let Overview { rows, mut table, sum, unfinished, warnings, unreadable } =
        query.read_on_threads(&features);
    warnings.into_iter().for_each(|warning| cx.warn(warning));
    unreadable.into_iter().for_each(|error| cx.skip(error));

    table.insert(0, ["FEATURE", "PROGRESS", "TASKS", "NEXT"].map(String::from).to_vec());
    table.push(sum.row("total"));
    let keys = sum.after(record! { key::REPO_ROOT => record::path(&project.root.dir)? });
    let is_done = unfinished == 0 && (options.open || !features.is_empty());
    Ok(Reply::new(keys)
        .with_rows(key::FEATURES, rows)
        .with_text(cx, || text::table(&table))
        .check(!options.require_done || is_done, || sum.failure_reason()))
}

impl Query<'_> {
    /// Gives each thread a run of the features, and joins what they find in order.
    fn read_on_threads(self, features: &[Listed]) -> Overview {
        let threads = match features.len() / FEATURES_PER_THREAD {
            0 | 1 => return self.read(features),
            wanted => thread::available_parallelism()
                .map_or(1, NonZero::get)
                .min(wanted)
                .min(MOST_THREADS),
        };
        let (first, rest) = features.split_at(features.len() / threads);
        thread::scope(|scope| {
            let start =
                |run| (run, thread::Builder::new().spawn_scoped(scope, move || self.read(run)));
            let started: Vec<_> =
                rest.chunks(features.len().div_ceil(threads)).map(start).collect();
            let mut overview = self.read(first);
            for (run, thread) in started {
                overview.append(match thread {
                    Ok(thread) => thread.join().expect("a panic ends the process"),
                    // The limit on processes may allow no thread.
                    Err(_) => self.read(run),
                });
            }
            overview
        })
    }

    fn read(self, features: &[Listed]) -> Overview {
        let (mut overview, mut docs) = (Overview::default(), Docs::new(self.project));
        for feature in features {
            if let Err(error) = self.add(feature, &mut docs, &mut overview) {
                overview.unreadable.push(error);
            }
        }
        overview.warnings.extend(docs.take_warnings());
        overview
    }

    fn add(self, listed: &Listed, docs: &mut Docs, overview: &mut Overview) -> Result<()> {
        let feature = self.project.listed(listed)?;
        let file = self.project.task_list(&feature);
        let document = Document::new(&file, input::try_read_text(&file)?.unwrap_or_default());
        let _turn = (document.bytes.len() > LARGE_LIST).then(|| LARGE_LIST_TURN.lock());
        let list = document.parse()?;
        let counts = Counts::of(list.tasks());
        if self.only_open && counts.is_complete() {
            return Ok(());
        }
        let next_doc =
            docs.next_given(&feature, Some(&document.bytes[..]).filter(|bytes| !bytes.is_empty()))?;
        let mut taken = vec![];
        if self.board.knows(&file)? {
            taken = claims::taken(&Ledger::new(self.board, &file, &list)?.claims());
        }
        let Schedule { next, waiting } = schedule(&list, &Scope::default(), &taken);
        if self.as_text {
            let mut row = counts.row(&listed.path.to_string_lossy());
            row.push(next_step(next.first().copied(), waiting.first(), counts, next_doc));
            overview.table.push(row);
        } else {
            let names = record! { key::FEATURE_ID => feature.id(), key::FEATURE_DIR => feature.dir().map(record::path).transpose()? };
            let mut row = counts.after(names);
            row.insert(key::NEXT_DOC.into(), next_doc.into());
            if !waiting.is_empty() {
                row.insert(key::WAITING.into(), waiting.into());
            }
            overview.rows.push_json(&report::with_items(&row, report::NEXT, next.into_iter()));
        }
        overview.sum = overview.sum.plus(counts);
        overview.unfinished += usize::from(!counts.is_complete());
        overview.warnings.extend(document.warnings(&list));
        Ok(())
    }
}

fn next_step(
    task: Option<Task>,
    waiting: Option<&String>,
    counts: Counts,
    next_doc: Option<&str>,
) -> String {
    // Once work has begun, a document that was skipped is no longer the next step.
    match (next_doc.filter(|_| counts.done == 0), task) {
        (Some(doc), _) => format!("write {doc}"),
        _ if counts.is_complete() => "✓ done".into(),
        (None, Some(task)) => text::clip(&report::line(task), 56),
        (None, None) => text::clip(waiting.map_or("add tasks to tasks.md", String::as_str), 56),
    }
}
