//! `md-bash-lint`: keep prompts' shell blocks to single lines.
//!
//! `walk` finds the files, `block` the shell in each, and `shell` parses it. `lint` then applies
//! the rules (`lost_state`, `approval`, `claude`) and plans rewrites (`fix`). `output` lists the
//! results.

mod approval;
mod args;
mod block;
mod claude;
mod finding;
mod fix;
mod limit;
mod lint;
mod lost_state;
mod output;
mod page;
mod shell;
mod walk;

use std::path::{Path, PathBuf};

use base::{Error, Result, record, text};
use frame::{Args, Context, Origin, Reply, input, key};
use project::Root;

use args::{FIX, Mode, Options, STDOUT};
use claude::Permissions;
use lint::{Linter, Report};
use output::{BlockList, Linted};

/// Runs the tool on the arguments of this process.
pub fn main() -> std::process::ExitCode {
    args::TOOL.main(run)
}

fn run(args: Args, cx: &mut Context) -> Result<Reply> {
    let Options { mode, paths, allow, rules } = args::parse(args)?;
    let linter = Linter { rules, permissions: Permissions::read(&allow)? };
    match mode {
        Mode::Convention => {
            Ok(Reply::new(record! { key::MARKDOWN => include_str!("convention.md").trim_end() }))
        }
        Mode::List => list(&paths, cx),
        Mode::Stdout => print_fixed(&linter, &paths[0], cx),
        Mode::Lint => output::findings(&lint(&linter, &paths, cx)?.files, None, cx),
        Mode::Fix => {
            let Run { mut files, is_complete } = lint(&linter, &paths, cx)?;
            // A run that fails changes nothing, and one bad file makes it fail.
            let fixed_count = if is_complete { fix(&linter, &mut files, cx)? } else { 0 };
            output::findings(&files, Some(fixed_count), cx)
        }
    }
}

/// A document, and where it came from.
struct Source {
    /// As it was typed or walked to; `-` for standard input.
    path: PathBuf,
    absolute: PathBuf,
    bytes: Vec<u8>,
}

impl Source {
    fn read(path: PathBuf, cx: &mut Context) -> Result<Self> {
        let bytes = cx.read_from(&path)?;
        let absolute =
            if input::is_dash(&path) { path.clone() } else { frame::paths::absolute(&path)? };
        Ok(Self { path, absolute, bytes })
    }

    /// What an error calls it.
    fn name(&self) -> &Path {
        if input::is_dash(&self.path) { Path::new(input::STDIN) } else { &self.path }
    }
}

/// Gives each document to `read`, and its result to `keep`. A file that cannot be read is named,
/// and the rest go on, unless it was the only one. Returns whether all were read.
fn each_document<T>(
    paths: &[PathBuf],
    cx: &mut Context,
    mut read: impl FnMut(&Source) -> Result<T>,
    mut keep: impl FnMut(Source, T, &mut Context) -> Result<()>,
) -> Result<bool> {
    let stdin = paths.first().filter(|path| input::is_dash(path));
    let walk::Found { mut files, mut errors } = walk::walk(&paths[usize::from(stdin.is_some())..])?;
    files.splice(..0, stdin.cloned());
    let is_only_file = paths.len() == 1 && files == paths;
    for path in files {
        let result = Source::read(path, cx).and_then(|source| {
            Ok((read(&source).map_err(|error| error.at(source.name().display()))?, source))
        });
        match result {
            Ok((result, source)) => keep(source, result, cx)?,
            Err(error) if is_only_file => return Err(error),
            Err(error) => errors.push(error),
        }
    }
    let is_complete = errors.is_empty();
    errors.into_iter().for_each(|error| cx.skip(error));
    Ok(is_complete)
}

struct Run {
    files: Vec<Linted>,
    /// Every file could be read.
    is_complete: bool,
}

fn lint(linter: &Linter, paths: &[PathBuf], cx: &mut Context) -> Result<Run> {
    let read = |source: &Source| linter.lint(&source.absolute, &source.bytes);
    let (mut files, mut row_count) = (vec![], 0);
    let keep = |Source { path, absolute, .. }, report: Report, _: &mut Context| {
        row_count += report.findings.len() + report.warnings.len();
        files.push(Linted { path, absolute, report });
        limit::FINDINGS.check(row_count)
    };
    let is_complete = each_document(paths, cx, read, keep)?;
    Ok(Run { files, is_complete })
}

/// Rewrites the files that have something fixable, and renews their reports. Counts the files.
fn fix(linter: &Linter, files: &mut [Linted], cx: &mut Context) -> Result<usize> {
    let boundary = Root::find(cx)?.boundary();
    let is_fixable = |file: &&mut Linted| file.report.findings.iter().any(|f| f.fixable);
    let fixable: Vec<_> = files.iter_mut().filter(is_fixable).collect();
    let targets = fixable.iter().map(|file| boundary.target(&file.path, Origin::Typed));
    let locked = cx.changes.lock(targets.collect::<Result<_>>()?)?;
    let mut byte_count = 0;
    for (file, locked) in fixable.into_iter().zip(&locked) {
        let in_file = |error: Error| error.at(file.path.display());
        let fixed = linter.fix(&input::read_text(locked.path())?).map_err(in_file)?;
        byte_count += fixed.len();
        limit::FIXED_BYTES.check(byte_count)?;
        file.report = linter.lint(&file.absolute, &fixed).map_err(in_file)?;
        cx.changes.replace(locked, fixed);
    }
    Ok(locked.len())
}

fn print_fixed(linter: &Linter, path: &Path, cx: &mut Context) -> Result<Reply> {
    let fixed = linter.fix(&cx.read_from(path)?)?;
    let left = linter.lint(&frame::paths::absolute(path)?, &fixed)?.findings.len();
    Ok(Reply::document(fixed).check(left == 0, || {
        format!(
            "{} that {FIX} cannot mend; see them without {STDOUT}",
            text::count(left, "finding")
        )
    }))
}

fn list(paths: &[PathBuf], cx: &mut Context) -> Result<Reply> {
    let mut list = BlockList::new(cx);
    let keep = |source: Source, (), cx: &mut Context| {
        cx.warn_of_encoding(&source.bytes, &source.path);
        let warning = list.add(&source.path, &source.absolute, &source.bytes)?;
        cx.warn_of(warning.as_slice(), &source.path);
        Ok(())
    };
    each_document(paths, cx, |_| Ok(()), keep)?;
    Ok(list.into_reply(cx))
}
