//! `--all`: every feature's progress and next step.

use shared::project::{Docs, Project, Reach, Role};
use shared::{Context, Reply, Result, Rows, input, key, record, text};

use crate::report::{self, Counts};
use shared::tasks::List;

pub fn all(project: &Project, require_done: bool, cx: &mut Context) -> Result<Reply> {
    let mut docs = Docs::new(project);
    let (mut features, mut sum, mut complete) = (Rows::default(), Counts::default(), true);
    let mut table = vec![["FEATURE", "PROGRESS", "TASKS", "NEXT"].map(String::from).to_vec()];
    for feature in project.features(Reach::All, cx)? {
        let dir = project.specs()?.join(&feature.path);
        let file = project.document(&dir, Role::Tasks);
        let list = crate::parse(&input::try_read_text(&file)?.unwrap_or_default(), &file, cx);
        let (counts, next_doc) = (Counts::of(&list.tasks), docs.next(cx, &dir)?);
        if cx.wants_text() {
            table.push(
                [counts.row(&feature.path.to_string_lossy()), vec![step(&list, counts, next_doc)]]
                    .concat(),
            );
        } else {
            let mut row = counts.after(
                record! { key::FEATURE_ID => feature.id(), key::FEATURE_DIR => record::path(&dir)? },
            );
            row.extend(record! { key::NEXT_DOC => next_doc, "NEXT" => Vec::from_iter(report::items(list.next())) });
            features.push(&row);
        }
        sum = sum.plus(counts);
        complete &= counts.is_complete();
    }
    table.push(sum.row("total"));
    let keys = sum.after(record! { key::REPO_ROOT => record::path(&project.root.dir)? });
    Ok(Reply::new(keys)
        .with_rows(key::FEATURES, features)
        .with_text(cx, || text::table(&table))
        .check(!require_done || complete && sum.is_complete(), || sum.shortfall()))
}

fn step(list: &List, counts: Counts, next_doc: Option<&str>) -> String {
    // Once work has begun, a document that was skipped is no longer the next step.
    match (next_doc.filter(|_| counts.done == 0), list.next().first()) {
        (Some(doc), _) => format!("write {doc}"),
        (None, Some(task)) => text::clip(&report::line(task), 56),
        (None, None) if counts.is_complete() => "✓ done".into(),
        (None, None) => "add tasks to tasks.md".into(),
    }
}
