//! `spec-next-id`: give out the next number, and claim it.

mod args;
mod census;
mod claim;
mod git;

use std::path::Path;

use shared::project::{MAX_NUMBER, Project, Stamp};
use shared::time::Time;
use shared::{Args, Context, Error, Reply, Result, input, record};

use args::{Mode, Options};
use census::Census;
use claim::Claim;
use git::Repository;

/// Runs the tool on the arguments of this process.
pub fn main() -> std::process::ExitCode {
    args::TOOL.main(run)
}

fn run(args: Args, cx: &mut Context) -> Result<Reply> {
    let options = args::parse(args)?;
    let slug = slug(&options, cx)?;
    let project = Project::open(cx)?;
    let claim = Claim::prepare(&options, &project, cx)?;
    let (boundary, use_git) =
        (project.root.boundary(), options.git.unwrap_or(project.settings.git));
    let dir = match options.mode {
        Mode::Create | Mode::DryRun => boundary.target(&project.specs, project.specs_origin)?,
        _ if use_git => boundary.resolve(&project.specs)?,
        _ => project.specs.clone(),
    };
    let repository = if use_git { repository(&dir, &options, cx)? } else { None };
    if options.mode == Mode::Create {
        let shared = repository.as_ref().map(Repository::shared_dir);
        let pointer_dir = claim.pointer.as_deref().and_then(Path::parent);
        cx.changes.lock([Some(&*dir), shared.as_deref(), pointer_dir].into_iter().flatten())?;
    }

    let keep_names =
        options.mode == Mode::Duplicates || options.number.is_some() || options.prefix.is_some();
    let mut census = Census::new(!options.extensions.is_empty(), keep_names);
    census.add_directory(&dir)?;
    repository.map_or(Ok(()), |repository| repository.count(&mut census))?;
    if census.missed_files() {
        cx.warn(format!(
            "{} holds numbered files, which count only with --ext",
            project.specs.display()
        ));
    }
    let width = options.width.or(project.settings.width).unwrap_or(census.width()) as usize;
    let root = record::path(&project.root.dir)?;
    if options.mode == Mode::Duplicates {
        if !input::is_dir(&dir)? {
            cx.warn(format!("{} does not exist, so nothing was checked", dir.display()));
        }
        let row = |(number, names): (u32, Vec<&str>)| record! { "FEATURE_NUM" => format!("{number:0width$}"), "NAMES" => names };
        let rows: Vec<_> = census.duplicates().map(row).collect();
        let passed = rows.is_empty();
        return Ok(Reply::new(record! { "DUPLICATES" => rows, "REPO_ROOT" => root }).check(passed));
    }

    let (number, in_sequence) = number(&options, &project, &census, width)?;
    let mut keys = record! { "FEATURE_NUM" => number.as_str(), "REPO_ROOT" => root };
    if let Some(slug) = slug {
        let id = format!("{number}{}{slug}", options.separator);
        if in_sequence && Stamp::of(id.as_bytes()).and_then(Stamp::number).is_none() {
            return Err(
                Error::bad(format!("{id} would read as a date")).hint("start the slug with a word")
            );
        }
        keys.extend(claim.make(&id, &dir, cx)?);
        if cx.record.contains_key("SLUG") {
            keys.insert("SLUG".into(), slug.into());
        }
    }
    Ok(Reply::new(keys))
}

fn slug(options: &Options, cx: &mut Context) -> Result<Option<String>> {
    let needed = matches!(options.mode, Mode::Create | Mode::DryRun);
    let piped = cx
        .read_name(options.dash || needed && options.slug.is_none() && input::stdin_is_offered())?;
    let slug = options.slug.clone().or(piped).or(cx.given("SLUG")?);
    let hint = "make one with: spec-slug WORDS | spec-next-id --create";
    match &slug {
        Some(slug) => args::check_part("slug", slug).map_err(|e| e.hint(hint))?,
        None if needed => return Err(Error::bad("no slug").hint(hint)),
        None if options.mode == Mode::Show && cx.unread_pipe() => {
            cx.warn(
                "standard input is a pipe that was not read, so there is no slug; add - to read it",
            );
        }
        None => {}
    }
    Ok(slug)
}

fn repository(dir: &Path, options: &Options, cx: &mut Context) -> Result<Option<Repository>> {
    let repository = Repository::around(dir);
    if repository.is_none() {
        let doubt = format!("{} is not in a git work tree", dir.display());
        // The setting travels with a project into places that git does not, such as an archive.
        if options.git.is_some() {
            return Err(Error::bad(doubt).at("--git"));
        }
        cx.warn(format!("{doubt}, so no branches were counted"));
    }
    Ok(repository)
}

/// What the new name starts with, and whether that is a sequence number.
fn number(
    options: &Options,
    project: &Project,
    census: &Census,
    width: usize,
) -> Result<(String, bool)> {
    if let Some(prefix) = &options.prefix {
        Stamp::of(prefix.as_bytes())
            .and_then(Stamp::number)
            .map_or(Ok(()), |number| check_free(census, number))?;
        return Ok((prefix.clone(), false));
    }
    let by_time = match options.timestamp {
        Some(asked) => asked,
        None => {
            options.number.is_none()
                && options.extensions.is_empty()
                && project.is_own_specs()?
                && project.numbers_by_timestamp()?
        }
    };
    if by_time {
        let mut time = Time::now();
        while census.has_date(&time.compact()) {
            time = time.next_second();
        }
        return Ok((time.compact(), false));
    }
    let number = options.number.unwrap_or(census.highest() + 1);
    if number > MAX_NUMBER {
        return Err(Error::bad(format!("no number is left after {MAX_NUMBER}")));
    }
    check_free(census, number).map(|()| (format!("{number:0width$}"), true))
}

fn check_free(census: &Census, number: u32) -> Result<()> {
    census.user_of(number).map_or(Ok(()), |name| {
        Err(Error::no(format!("number {number} is taken by {name}"))
            .hint("choose none to get the next"))
    })
}
