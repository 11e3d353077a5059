//! Giving out the next name, and making it: a feature, a bare directory, or files.

use std::path::{Path, PathBuf};

use base::time::Time;
use base::{Error, Record, Result, record};
use frame::{Context, input, key};
use project::layout::Shape;
use project::{LockedPointer, Role};

use crate::args::Mode;
use crate::fill::{self, Values};
use crate::first_files::FirstFiles;
use crate::place::{Place, check_free};
use crate::used_names::UsedNames;
use crate::{number, references, walk};

/// Names that are kept for the containers of finished features.
const CONTAINER_NAMES: [&str; 2] = ["archive", "completed"];

pub fn next(place: &Place, slug: Option<String>, cx: &mut Context) -> Result<Record> {
    let Place { options, project, .. } = *place;
    // All that can fail or wait is done before the lock is taken.
    let is_create = options.mode == Mode::Create;
    let text =
        options.from.as_ref().map(|path| cx.read_from(path)).transpose()?.unwrap_or_default();
    let makes_feature = is_create && place.holds_features();
    let first_files = makes_feature.then(|| FirstFiles::read(project)).transpose()?;
    let moves_pointer = makes_feature && options.select && project.keeps_pointer()?;
    let pointer_targets = if moves_pointer { project.pointer_targets()?.to_vec() } else { vec![] };
    let pointer_file = pointer_targets.first().map(|target| target.path().to_owned());
    let mut locked = if options.writes { place.lock(pointer_targets, cx)? } else { vec![] };

    let used = place.count(cx)?;
    if place.holds_features() && used.features().next().is_none() {
        project.warn_of_nearby(cx)?;
    }
    if used.missed_files() && used.layout.numbered {
        cx.warn(format!(
            "{} holds numbered files, which count only with --ext",
            place.dir.display()
        ));
    }
    let number = number::next(place, &used, None, cx)?;
    let number_text = number.as_ref().map(|number| number.text.clone());
    let Some(slug) = slug else { return place.keys(number_text, None) };
    if place.holds_features() && place.layout().wants_kebab_case && !is_kebab_case(&slug) {
        cx.warn(format!(
            "{} names its features with a-z, 0-9 and single hyphens, and may refuse '{slug}'",
            place.layout().name
        ));
    }
    let id = match number {
        _ if place.layout().shape() == Shape::OnlyFile => only_name(place)?,
        Some(number) => number.before(&slug)?,
        None => unnumbered(&slug, &used)?,
    };
    if place.layout().is_further() {
        check_unused(&id, &used)?;
    }
    let paths: Vec<_> = place.names_for(&id).iter().map(|name| place.dir.join(name)).collect();
    paths.iter().try_for_each(|path| check_free(path))?;
    let mut keys = place.keys(number_text.clone(), Some(&id))?;
    keys.extend(path_keys(place, &paths)?);
    keys.insert(key::CREATED.into(), options.writes.into());
    let description = description(&slug, cx)?;
    if cx.record.contains_key(key::SLUG) && options.in_feature.is_none() {
        keys.insert(key::SLUG.into(), slug.into());
    }
    if !is_create {
        return Ok(keys);
    }
    if options.from.is_none() {
        references::check_empty_file_fits(place, &used)?;
    }
    if makes_feature
        && !options.select
        && used.features().next().is_some()
        && !project.has_chosen()?
    {
        cx.warn(format!(
            "no feature is selected here, so {id} may be taken for the current one; choose another with: spec-docs FEATURE --select"
        ));
    }
    let targets = paths.iter().map(|path| place.entry(path)).collect::<Result<Vec<_>>>()?;
    if !options.writes {
        pointer_file.map(|file| project.repointed(&file, &paths[0])).transpose()?;
        return Ok(keys);
    }

    if let Some(first_files) = first_files {
        start_feature(place, &first_files, &paths[0], &description, cx)?;
    } else {
        let title = description.lines().next().unwrap_or_default().to_owned();
        let values =
            Values { number: number_text.unwrap_or_default(), title, date: Time::now().date() };
        let text = if options.fill { fill::fill(&text, &values) } else { text };
        for new in cx.changes.lock(targets)? {
            if options.extensions.is_empty() {
                cx.changes.create_directory(&new, vec![]);
            } else {
                cx.changes.replace(&new, text.clone());
            }
        }
    }
    if let Some(pointer) = LockedPointer::take_from(&mut locked) {
        project.point_at(&paths[0], &pointer, &mut cx.changes)?;
    }
    Ok(keys)
}

fn is_kebab_case(name: &str) -> bool {
    let is_plain = |byte: u8| byte.is_ascii_lowercase() || byte.is_ascii_digit();
    name.split('-').all(|word| !word.is_empty() && word.bytes().all(is_plain))
}

/// The keys for `paths`: files, or else a feature or a directory and what is renamed with it.
pub fn path_keys(place: &Place, paths: &[PathBuf]) -> Result<Record> {
    if !place.options.extensions.is_empty() {
        let files = paths.iter().map(|file| record::path(file)).collect::<Result<Vec<_>>>()?;
        return Ok(record! { key::FILES => files });
    }
    let (mut keys, spec) = if place.holds_features() {
        let feature = place.project.feature_at(paths[0].clone());
        (feature.place_keys()?, place.project.find_document(&feature, Role::Spec)?)
    } else {
        let spec = paths[0].join(place.layout().patterns(Role::Spec)[0].inside);
        (record! { key::FEATURE_DIR => record::path(&paths[0])? }, Some(spec))
    };
    keys.insert(key::SPEC_FILE.into(), spec.as_deref().map(record::path).transpose()?.into());
    Ok(keys)
}

/// Makes the feature at `path` in one step: its directory with all in it, or its first document.
fn start_feature(
    place: &Place,
    first: &FirstFiles,
    path: &Path,
    description: &str,
    cx: &mut Context,
) -> Result<()> {
    let feature = place.project.feature_at(path.to_owned());
    let mut files = Vec::from_iter(first.state(&feature.id())?);
    if let Some((role, text)) = first.document(description)?
        && let Some(file) = place.project.find_document(&feature, role)?
    {
        if file.parent() != Some(path) {
            check_free(&file)?;
            let file = cx.changes.lock_one(place.entry(&file)?)?;
            cx.changes.replace(&file, text);
            return Ok(());
        }
        files.insert(0, (walk::name_of(&file), text));
    }
    let dir = cx.changes.lock_one(place.entry(path)?)?;
    cx.changes.create_directory(&dir, files);
    Ok(())
}

/// The words that `slug` was made from, or else the slug as words.
fn description(slug: &str, cx: &Context) -> Result<String> {
    let is_its_record = cx.given(key::SLUG)?.is_none_or(|given| given == slug);
    let words = cx.record.get(key::DESCRIPTION).and_then(|words| words.as_str());
    let words = words.filter(|words| is_its_record && !words.is_empty());
    Ok(words.map_or_else(|| fill::title_of(slug), str::to_owned))
}

/// The name of the one feature of a layout that is a single file, if that is yet to be made.
fn only_name(place: &Place) -> Result<String> {
    let feature = place.project.feature_at(place.dir.join(place.layout().tasks.entry));
    if input::exists(&feature.path)? {
        let problem =
            format!("{} already exists, and is this layout's only feature", feature.path.display());
        return Err(Error::no(problem).hint("add to it with: spec-tasks --add TEXT"));
    }
    Ok(feature.id())
}

/// The name of a feature without a number.
fn unnumbered(slug: &str, used: &UsedNames) -> Result<String> {
    if CONTAINER_NAMES.contains(&slug) {
        return Err(Error::no(format!("'{slug}' is kept for finished features"))
            .hint("choose another name"));
    }
    let name = match used.separator_of_final_dates().filter(|_| used.layout.is_further()) {
        Some(separator) => format!("{slug}{separator}{}", Time::now().date().replace('-', "")),
        None => slug.to_owned(),
    };
    check_unused(&name, used).map(|()| name)
}

/// A name that no number makes new must be free in every worktree and branch that was counted.
fn check_unused(name: &str, used: &UsedNames) -> Result<()> {
    let mut names =
        used.entries.iter().filter(|entry| !entry.in_container).map(|entry| &entry.name);
    let problem = match names.find(|other| other.to_lowercase() == name.to_lowercase()) {
        Some(other) => format!("the feature {other} already exists"),
        // Such as `readme`, or `a-design` where `{name}-design.md` is another role's.
        None if used.layout.name_of(used.layout.tasks.entry_for(name).as_ref()).is_none() => {
            format!("'{name}' would not be found as a feature")
        }
        None => return Ok(()),
    };
    Err(Error::no(problem).hint("choose another name"))
}
