//! The reply: findings and, for `--list`, requirements and stories, as rows or as text.

use std::path::{Path, PathBuf};

use base::{Record, Result, record, text};
use documents::requirements::Kind;
use frame::{Context, Reply, Rows, key};
use project::Root;

use crate::args::Options;
use crate::citations::Citations;
use crate::finding::Findings;
use crate::review::Review;
use crate::summary::Summary;

/// The most findings that one call prints.
const MAX_PRINTED: usize = 100_000;

#[derive(Default)]
pub struct Report {
    /// Text names a file from here, if it is below it.
    current_dir: PathBuf,
    file_count: usize,
    finding_count: usize,
    printed_count: usize,
    first_finding: String,
    findings: Rows,
    /// `REQUIREMENTS` and `STORIES`, if they were asked for.
    lists: Vec<(&'static str, Rows)>,
    /// In place of the rows, for `--text`.
    text: String,
    /// For `--markdown`.
    summary: Option<Summary>,
}

impl Report {
    pub fn new(root: &Path, options: &Options) -> Self {
        Self {
            current_dir: std::env::current_dir().unwrap_or_default(),
            summary: options.markdown.then(|| Summary::new(root, options.since.is_some())),
            ..Self::default()
        }
    }

    /// Adds the findings of the document at `path`.
    pub fn add(&mut self, path: &Path, findings: &Findings, cx: &mut Context) {
        cx.warn_of(&findings.warnings, path);
        self.file_count += 1;
        self.finding_count += findings.kept.len() + findings.left_out;
        let file = path.strip_prefix(&self.current_dir).unwrap_or(path).display();
        for finding in findings.kept.iter().take(MAX_PRINTED - self.printed_count) {
            let (line, rule, message) = (finding.line, finding.rule.name(), &finding.message);
            let as_text = || text::one_line(&format!("{file}:{line}: {rule}: {message}"));
            if self.printed_count == 0 {
                self.first_finding = as_text();
            }
            self.printed_count += 1;
            if let Some(summary) = &mut self.summary {
                summary.add_finding(path, finding);
            }
            if cx.wants_text() {
                self.text += &(as_text() + "\n");
            } else {
                self.findings.push(&record! {
                    key::FILE => path.to_string_lossy(),
                    key::LINE => line,
                    key::RULE => rule,
                    key::MESSAGE => message.as_str(),
                });
            }
        }
    }

    /// Adds each requirement and story, with the tasks that cite it.
    pub fn list(&mut self, review: &Review, citations: &Citations, cx: &Context) -> Result<()> {
        let mut table = vec![[key::ID, key::TASKS, key::TEXT].map(String::from).to_vec()];
        for (name, kind) in [(key::REQUIREMENTS, Kind::Requirement), (key::STORIES, Kind::Story)] {
            let mut rows = Rows::default();
            for (spec, document) in review.specs.iter().zip(review.documents) {
                for definition in spec.definitions().iter().filter(|found| found.kind == kind) {
                    let tasks = citations.task_names(spec, definition)?;
                    if let Some(summary) = &mut self.summary {
                        summary.add_definition(definition, &tasks);
                    }
                    if cx.wants_text() {
                        let tasks = if tasks.is_empty() { "-".into() } else { tasks.join(",") };
                        table.push(vec![definition.id.clone(), tasks, definition.text.clone()]);
                        continue;
                    }
                    let mut row = record! { key::ID => definition.id.as_str() };
                    if document.is_delta {
                        row.insert(key::FILE.into(), document.path.to_string_lossy().into());
                    }
                    row.extend(record! {
                        key::LINE => definition.line,
                        key::TEXT => definition.text.as_str(),
                    });
                    if !tasks.is_empty() {
                        row.insert(key::TASKS.into(), tasks.into());
                    }
                    rows.push(&row);
                }
            }
            self.lists.push((name, rows));
        }
        if table.len() > 1 {
            self.text += &text::table(&table);
        }
        Ok(())
    }

    /// The reply for `count` features.
    pub fn reply_for_many(self, count: usize, root: &Root, cx: &mut Context) -> Result<Reply> {
        let root = record::path(&root.dir)?;
        Ok(self.reply(record! { "FEATURE_COUNT" => count, key::REPO_ROOT => root }, cx))
    }

    /// The reply, with `context` after the findings.
    pub fn reply(self, context: Record, cx: &mut Context) -> Reply {
        let (count, first) = (self.finding_count, &self.first_finding);
        if count > self.printed_count {
            cx.warn(format!("of {count} findings, {} are not printed", count - self.printed_count));
        }
        let mut keys = record! { "FILE_COUNT" => self.file_count, key::FINDINGS => () };
        let markdown = self.summary.map(|summary| summary.render(count));
        keys.extend(markdown.clone().map(|text| (key::MARKDOWN.into(), text.into())));
        keys.extend(context);
        let reply = Reply::new(keys).with_rows(key::FINDINGS, self.findings);
        let reply =
            self.lists.into_iter().fold(reply, |reply, (key, rows)| reply.with_rows(key, rows));
        reply.with_text(cx, || markdown.unwrap_or(self.text)).check(count == 0, || match count {
            1 => format!("1 finding, at {first}"),
            _ => format!("{count} findings, the first at {first}"),
        })
    }
}
