//! The replies: findings, or the blocks themselves.

use std::path::{Path, PathBuf};

use base::{Record, Result, record, text};
use bstr::ByteSlice;
use frame::{Context, Reply, Rows, key};

use crate::args::FIX;
use crate::lint::Report;
use crate::{block, limit};

pub struct Linted {
    /// As it was typed or walked to.
    pub path: PathBuf,
    pub absolute: PathBuf,
    pub report: Report,
}

/// Rows for JSON, or lines for `--text`.
struct List {
    wants_text: bool,
    rows: Rows,
    lines: String,
    byte_count: usize,
}

impl List {
    fn new(cx: &Context) -> Self {
        let wants_text = cx.wants_text();
        Self { wants_text, rows: Rows::default(), lines: String::new(), byte_count: 0 }
    }

    /// Adds `path:line: text`, or a row with `FILE`, `LINE` and `fields`, which say the same.
    fn push(&mut self, place: Place, text: &str, fields: impl FnOnce() -> Record) -> Result<()> {
        let Place { path, absolute, line } = place;
        // A control character is printed as an escape, such as `\u0001`.
        let escapes = text.bytes().filter(u8::is_ascii_control).count() * "u0001".len();
        self.byte_count += absolute.as_os_str().len() + text.len() + escapes;
        limit::LISTED_BYTES.check(self.byte_count)?;
        if self.wants_text {
            self.lines += &text::one_line(&format!("{}:{line}: {text}", path.display()));
            self.lines.push('\n');
        } else {
            // One odd name should not keep a whole tree from being reported.
            let mut row = record! { key::FILE => absolute.to_string_lossy(), key::LINE => line };
            row.extend(fields());
            self.rows.push(&row);
        }
        Ok(())
    }

    fn into_reply(self, counts: Record, key: &'static str, cx: &Context) -> Reply {
        Reply::new(counts).with_rows(key, self.rows).with_text(cx, || self.lines)
    }
}

struct Place<'p> {
    path: &'p Path,
    absolute: &'p Path,
    line: usize,
}

fn counts(file_count: usize, block_count: usize) -> Record {
    record! { "FILE_COUNT" => file_count, "BLOCK_COUNT" => block_count }
}

pub fn findings(files: &[Linted], fixed_count: Option<usize>, cx: &mut Context) -> Result<Reply> {
    let mut list = List::new(cx);
    for Linted { path, absolute, report } in files {
        cx.warn_of(&report.warnings, path);
        for finding in &report.findings {
            let (rule, message) = (finding.rule.name(), finding.message.as_str());
            let place = Place { path, absolute, line: finding.line };
            list.push(place, &format!("{rule}: {message}"), || {
                record! { key::RULE => rule, key::MESSAGE => message, "FIXABLE" => finding.fixable }
            })?;
        }
    }
    let mut counts = counts(files.len(), files.iter().map(|file| file.report.block_count).sum());
    counts.extend(fixed_count.map(|count| ("FIXED_FILE_COUNT".into(), count.into())));
    let reason = failure(files);
    let reply = list.into_reply(counts, key::FINDINGS, cx);
    Ok(reply.check(reason.is_none(), || reason.unwrap_or_default()))
}

/// Why the check fails, if it does: `3 findings, starting at a.md:4 (multiline); --fix mends 2`.
fn failure(files: &[Linted]) -> Option<String> {
    let all = || files.iter().flat_map(|file| file.report.findings.iter().map(move |f| (file, f)));
    let (file, first) = all().next()?;
    let advice = match all().filter(|(_, finding)| finding.fixable).count() {
        0 => "each says what to write".to_owned(),
        fixable => format!("{FIX} mends {fixable}"),
    };
    Some(format!(
        "{}, starting at {}:{} ({}); {advice}",
        text::count(all().count(), "finding"),
        file.path.display(),
        first.line,
        first.rule.name()
    ))
}

/// What `--list` prints.
pub struct BlockList {
    list: List,
    file_count: usize,
    block_count: usize,
}

impl BlockList {
    pub fn new(cx: &Context) -> Self {
        Self { list: List::new(cx), file_count: 0, block_count: 0 }
    }

    /// Adds the blocks of a document. Returns a warning if some may be hidden.
    pub fn add(&mut self, path: &Path, absolute: &Path, document: &[u8]) -> Result<Option<String>> {
        self.file_count += 1;
        block::each(document, |block| {
            self.block_count += 1;
            limit::LISTED_BLOCKS.check(self.block_count)?;
            let code = block.code.strip_suffix(b"\n").unwrap_or(&block.code).to_str_lossy();
            let place = Place { path, absolute, line: block.first_line };
            self.list.push(place, &code, || record! { "CODE" => &*code })
        })
    }

    pub fn into_reply(self, cx: &Context) -> Reply {
        self.list.into_reply(counts(self.file_count, self.block_count), "BLOCKS", cx)
    }
}
