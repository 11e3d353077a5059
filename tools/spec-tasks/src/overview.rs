//! `--all`: every feature's progress and next step.

use std::num::NonZero;
use std::path::Path;
use std::sync::Mutex;
use std::thread;

use base::{Error, Result, record, text};
use documents::tasks::{List, Schedule, Scope, Taken, Task, schedule};
use frame::{Context, Reply, Rows, input, key};
use project::since::Since;
use project::{Docs, Listed, Project, Reach};

use crate::args::Options;
use crate::claims::{self, Board, Ledger};
use crate::document::Document;
use crate::report::{self, Counts};
use crate::since::{self, Earlier};
use crate::{gate, page};

/// With fewer features than this to read, a thread costs more than it saves.
const FEATURES_PER_THREAD: usize = 100;
const MOST_THREADS: usize = 4;
/// Threads take turns with lists larger than this, so that they need no more memory than one does.
const LARGE_LIST: usize = 1 << 20;
static LARGE_LIST_TURN: Mutex<()> = Mutex::new(());

/// The keys of a row that cost no more than its counts.
const CHEAP_KEYS: [&str; 4] = [key::FEATURE_ID, "TASK_COUNT", "DONE_COUNT", "OPEN_COUNT"];

/// What was found in a run of features.
#[derive(Default)]
struct Overview {
    /// A feature each, for JSON.
    rows: Rows,
    /// A feature each, for `--text`.
    table: Vec<Vec<String>>,
    /// For `--markdown`: the name and counts of each feature, and what else there is to say.
    counted: Vec<(String, Counts)>,
    pages: Vec<String>,
    sum: Counts,
    /// How many of the features fail `--require-done`, and what the first of them lacks.
    unfinished: usize,
    first_left: Option<String>,
    warnings: Vec<String>,
    unreadable: Vec<Error>,
}

impl Overview {
    fn append(&mut self, later: Self) {
        self.rows.append(later.rows);
        self.table.extend(later.table);
        self.counted.extend(later.counted);
        self.pages.extend(later.pages);
        self.sum = self.sum.plus(later.sum);
        self.unfinished += later.unfinished;
        self.first_left = self.first_left.take().or(later.first_left);
        self.warnings.extend(later.warnings);
        self.unreadable.extend(later.unreadable);
    }
}

/// What each feature is asked.
#[derive(Clone, Copy)]
struct Query<'a> {
    project: &'a Project,
    options: &'a Options,
    board: &'a Board,
    since: Option<&'a Since<'a>>,
    as_text: bool,
    /// Whether no more than the cheap keys will be printed.
    only_counts: bool,
}

pub fn all(project: &Project, options: &Options, cx: &mut Context) -> Result<Reply> {
    let reach = if options.open { Reach::OutsideContainers } else { Reach::All };
    let since =
        options.since.as_deref().map(|reference| Since::all(project, reference)).transpose()?;
    let features = match &since {
        Some(since) => since.features(reach, cx)?,
        None => project.features(reach, cx)?,
    };
    let board = &Board::read(project.root.clone(), cx)?;
    let is_cheap = |path: &String| {
        !path.starts_with(key::FEATURES)
            || path.rsplit_once('.').is_some_and(|(_, last)| CHEAP_KEYS.contains(&last))
    };
    let wanted = cx.wanted_keys();
    let only_counts = !wanted.is_empty() && wanted.iter().all(is_cheap);
    let query = Query {
        project,
        options,
        board,
        since: since.as_ref(),
        as_text: cx.wants_text(),
        only_counts,
    };
    let Overview {
        rows,
        mut table,
        counted,
        pages,
        sum,
        unfinished,
        first_left,
        warnings,
        unreadable,
    } = query.read_on_threads(&features);
    warnings.into_iter().for_each(|warning| cx.warn(warning));
    unreadable.into_iter().for_each(|error| cx.skip(error));

    table.insert(0, ["FEATURE", "PROGRESS", "TASKS", "NEXT"].map(String::from).to_vec());
    table.push(sum.row("total"));
    let mut keys = sum.after(record! { key::REPO_ROOT => record::path(&project.root.dir)? });
    let page = options.markdown.then(|| page::of_features(&counted, sum, pages));
    keys.extend(page.clone().map(|page| (key::MARKDOWN.into(), page.into())));
    let is_done = unfinished == 0 && (options.open || since.is_some() || !features.is_empty());
    Ok(Reply::new(keys)
        .with_rows(key::FEATURES, rows)
        .with_text(cx, || page.unwrap_or_else(|| text::table(&table)))
        .check(!options.require_done || is_done, || sum.failure_reason(first_left)))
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
        if self.options.open && counts.is_complete() {
            return Ok(());
        }
        let earlier = self.since.map(|since| Earlier::read(since, &feature, &file)).transpose()?;
        let old = earlier.as_ref().map(Earlier::list).transpose()?;
        let changed = old.as_ref().map(|old| since::changed(old, &list));
        let name = listed.label();
        if self.only_counts {
            overview.rows.push(&counts.after(record! { key::FEATURE_ID => feature.id() }));
        } else {
            let next_doc = docs.next_given(
                &feature,
                Some(&document.bytes[..]).filter(|bytes| !bytes.is_empty()),
            )?;
            let Schedule { next, waiting, .. } =
                schedule(&list, &Scope::default(), &self.taken(&file, &list)?);
            if self.as_text {
                let step =
                    next_step(next.first().copied(), waiting.first(), counts, next_doc.as_deref());
                overview.table.push([counts.row(&name), vec![step]].concat());
            } else {
                let dir = feature.dir().map(record::path).transpose()?;
                let mut row = counts
                    .after(record! { key::FEATURE_ID => feature.id(), key::FEATURE_DIR => dir });
                row.insert(key::NEXT_DOC.into(), next_doc.into());
                if !waiting.is_empty() {
                    row.insert(key::WAITING.into(), waiting.into());
                }
                for (key, tasks) in changed.iter().flatten().filter(|(_, tasks)| !tasks.is_empty())
                {
                    row.insert((*key).into(), tasks.iter().copied().map(report::item).collect());
                }
                overview.rows.push_json(&report::with_items(&row, report::NEXT, next.into_iter()));
            }
        }
        if self.options.markdown {
            overview.pages.push(page::of_feature(&name, &list, changed.as_ref()));
            overview.counted.push((name.to_string(), counts));
        }
        overview.sum = overview.sum.plus(counts);
        // A change that only adds a specification has no work to finish yet.
        if !counts.is_complete() && (self.since.is_none() || counts.total > 0) {
            overview.unfinished += 1;
            if self.options.require_done && overview.first_left.is_none() {
                let left = gate::what_is_left(list.tasks(), &format!("spec-tasks {name}"));
                overview.first_left = left.map(|left| format!("in {name}, {left}"));
            }
        }
        overview.warnings.extend(document.warnings(&list));
        if self.options.require_done && counts.is_complete() {
            let warnings = list.empty_phase_warnings().into_iter();
            overview
                .warnings
                .extend(warnings.map(|warning| format!("{}: {warning}", file.display())));
        }
        Ok(())
    }

    fn taken(self, file: &Path, list: &List) -> Result<Vec<Taken>> {
        if !self.board.knows(file)? {
            return Ok(vec![]);
        }
        Ok(claims::taken(&Ledger::new(self.board, file, list)?.claims()))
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
        (None, None) => text::clip(waiting.map_or("add tasks", String::as_str), 56),
    }
}
