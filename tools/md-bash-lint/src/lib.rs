//! `md-bash-lint`: keep prompts' shell blocks to single lines.

mod allow;
mod approval;
mod args;
mod block;
mod finding;
mod fix;
mod lint;
mod lost_state;
mod shell;
mod walk;

use std::path::{Path, PathBuf};

use shared::project::{self, Origin, Root};
use shared::{Args, Context, Error, Reply, Result, Rows, input, key, record, text};

use allow::Permissions;
use lint::{Linter, Report};

/// Runs the tool on the arguments of this process.
pub fn main() -> std::process::ExitCode {
    args::TOOL.main(run)
}

fn run(args: Args, cx: &mut Context) -> Result<Reply> {
    let options = args::parse(args)?;
    let Some(first) = options.paths.first() else {
        return Ok(Reply::new(
            record! { key::MARKDOWN => include_str!("convention.md").trim_end() },
        ));
    };
    let linter = Linter { rules: options.rules, permissions: Permissions::read(&options.allow)? };
    if options.stdout {
        if options.paths.len() > 1 {
            return Err(Error::bad("--stdout takes one file"));
        }
        let bytes = cx.read_from(first)?;
        let bytes = linter.fix(&bytes).unwrap_or(bytes);
        let passed = linter.lint(&bytes).findings.is_empty();
        return Ok(Reply::document(bytes)
            .check(passed, || "findings are left that --fix cannot mend".into()));
    }
    if input::is_dash(first) {
        let report = linter.lint(&cx.stdin_text()?);
        return reply(&options.paths, &[report], None, cx);
    }
    let files = walk::files(&options.paths)?;
    let reports = files.iter().map(|file| Ok(linter.lint(&input::read_text(file)?)));
    let mut reports = reports.collect::<Result<Vec<_>>>()?;
    let fixed = options.fix.then(|| fix_files(&linter, &files, &mut reports, cx)).transpose()?;
    reply(&files, &reports, fixed, cx)
}

/// Rewrites the files whose reports have something fixable, and renews those. Counts the files.
fn fix_files(
    linter: &Linter,
    files: &[PathBuf],
    reports: &mut [Report],
    cx: &mut Context,
) -> Result<usize> {
    let boundary = Root::find(cx)?.boundary();
    let fixable = files
        .iter()
        .zip(reports)
        .filter(|(_, report)| report.findings.iter().any(|finding| finding.fixable));
    let (files, reports): (Vec<_>, Vec<_>) = fixable.unzip();
    let targets = files.iter().map(|file| boundary.target(file, Origin::Typed));
    let count = files.len();
    for (file, report) in cx.changes.lock(targets.collect::<Result<_>>()?)?.iter().zip(reports) {
        if let Some(fixed) = linter.fix(&input::read_text(file.path())?) {
            *report = linter.lint(&fixed);
            cx.changes.replace(file, fixed);
        }
    }
    Ok(count)
}

fn reply(
    files: &[PathBuf],
    reports: &[Report],
    fixed: Option<usize>,
    cx: &mut Context,
) -> Result<Reply> {
    let (mut lines, mut findings) = (String::new(), Rows::default());
    for (file, report) in files.iter().zip(reports) {
        cx.warn_of(&report.doubts, file);
        if cx.wants_text() {
            for finding in &report.findings {
                lines += &text::one_line(&format!(
                    "{}:{}: {}: {}",
                    file.display(),
                    finding.line,
                    finding.rule.name(),
                    finding.message
                ));
                lines.push('\n');
            }
        } else if !report.findings.is_empty() {
            let path = printed(file)?;
            for finding in &report.findings {
                findings.push(&record! {
                    key::FILE => path.as_str(),
                    key::LINE => finding.line,
                    key::RULE => finding.rule.name(),
                    key::MESSAGE => finding.message.as_str(),
                    "FIXABLE" => finding.fixable,
                });
            }
        }
    }
    let blocks: usize = reports.iter().map(|report| report.blocks).sum();
    let mut keys = record! { "FILE_COUNT" => files.len(), "BLOCK_COUNT" => blocks };
    keys.extend(fixed.map(|count| ("FIXED_FILE_COUNT".into(), count.into())));
    let count = reports.iter().map(|report| report.findings.len()).sum();
    Ok(Reply::new(keys)
        .with_rows(key::FINDINGS, findings)
        .with_text(cx, || lines)
        .check(count == 0, || text::count(count, "finding")))
}

/// A file as a finding names it. One odd name should not keep a whole tree from being reported.
fn printed(file: &Path) -> Result<String> {
    let path = if input::is_dash(file) { file.to_owned() } else { project::absolute(file)? };
    Ok(path.to_string_lossy().into_owned())
}
