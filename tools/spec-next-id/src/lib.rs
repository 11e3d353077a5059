//! `spec-next-id`: give out the next number, and reserve it.

mod args;
mod create;
mod dotted;
mod fill;
mod first_files;
mod git;
mod halves;
mod mention;
mod number;
mod place;
mod references;
mod renumber;
mod scheme;
mod trees;
mod used_names;
mod walk;

use base::{Error, Result, record};
use frame::{Args, Context, Reply, input, key};
use project::Project;

use args::{Mode, Options};
use place::Place;
use scheme::{Name, Start, stem_of};

/// Runs the tool on the arguments of this process.
pub fn main() -> std::process::ExitCode {
    args::TOOL.main(run)
}

fn run(args: Args, cx: &mut Context) -> Result<Reply> {
    let options = args::parse(args)?;
    let slug = slug(&options, cx)?;
    let is_about_one_there = options.in_feature.is_some()
        || matches!(options.mode, Mode::Renumber | Mode::Duplicates)
            && options.extensions.is_empty();
    let open = if is_about_one_there { Project::open } else { Project::open_to_name };
    let project = open(cx)?;
    let place = Place::find(&options, &project, cx)?;
    match &options.renumber {
        Some(feature) => renumber::renumber(&place, feature, cx).map(Reply::new),
        None if options.mode == Mode::Duplicates => duplicates(&place, cx),
        None => create::next(&place, slug, cx).map(Reply::new),
    }
}

fn slug(options: &Options, cx: &mut Context) -> Result<Option<String>> {
    let needed = options.mode == Mode::Create;
    let piped = cx
        .read_name(options.dash || needed && options.slug.is_none() && input::stdin_is_offered())?;
    let slug = options.slug.clone().or(piped).or(cx.given(key::SLUG)?);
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

fn duplicates(place: &Place, cx: &mut Context) -> Result<Reply> {
    let used = place.count(cx)?;
    if !input::is_dir(&place.dir)? {
        cx.warn(format!("{} does not exist, so nothing was checked", place.dir.display()));
    }
    let usual_width = used.last_of_sequence(&[""]).map_or(0, |name| name.number.len());
    let set_width = place.options.width.or(place.project.settings.width);
    let width = set_width.map_or(usual_width.max(number::USUAL_WIDTH), |width| width as usize);
    let (mut rows, mut clashes) = (vec![], vec![]);
    for names in used.duplicates() {
        let names: Vec<_> = names.into_iter().collect();
        let number = match Name::of(stem_of(names[0])).expect("a duplicate has a number") {
            Name { prefix: "", start: Start::Sequence { value, .. }, .. } => {
                format!("{value:0width$}")
            }
            name => name.number.to_owned(),
        };
        clashes.push(format!("{} share {number}", names.join(" and ")));
        rows.push(record! { key::FEATURE_NUM => number, "NAMES" => names });
    }
    let keys =
        record! { "DUPLICATES" => rows, key::REPO_ROOT => record::path(&place.project.root.dir)? };
    Ok(Reply::new(keys).check(clashes.is_empty(), || {
        let all = base::text::clip(&clashes.join(", "), 300);
        let is_elsewhere = !place.project.is_own_specs() || !place.options.extensions.is_empty();
        let options = if is_elsewhere { ", with --dir and --ext for files" } else { "" };
        format!("{all}; give one the next number with: spec-next-id --renumber NAME{options}")
    }))
}
