//! Giving out the next name, and making it: a feature, a bare directory, or files.

use std::path::PathBuf;

use base::time::Time;
use base::{Error, Record, Result, record};
use frame::{Context, key};
use project::{LockedPointer, Role};

use crate::args::Mode;
use crate::fill::{self, Values};
use crate::place::{Place, check_free};
use crate::used_names::UsedNames;
use crate::{number, references};

/// Names that are kept for the containers of finished features.
const CONTAINER_NAMES: [&str; 2] = ["archive", "completed"];

pub fn next(place: &Place, slug: Option<String>, cx: &mut Context) -> Result<Record> {
    let Place { options, project, .. } = *place;
    // All that can fail or wait is done before the lock is taken.
    let is_create = options.mode == Mode::Create;
    let text = if is_create { first_text(place, cx)? } else { vec![] };
    let moves_pointer =
        is_create && options.select && place.holds_features() && project.keeps_pointer();
    let pointer_targets = if moves_pointer { project.pointer_targets()?.to_vec() } else { vec![] };
    let pointer_file = pointer_targets.first().map(|target| target.path().to_owned());
    let mut locked = if options.writes { place.lock(pointer_targets, cx)? } else { vec![] };

    let used = place.count(cx)?;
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
        Some(number) => number.before(&slug)?,
        None => unnumbered(&slug, &used)?,
    };
    let paths: Vec<_> = place.names_for(&id).iter().map(|name| place.dir.join(name)).collect();
    paths.iter().try_for_each(|path| check_free(path))?;
    let mut keys = place.keys(number_text.clone(), Some(&id))?;
    keys.extend(path_keys(place, &paths)?);
    keys.insert(key::CREATED.into(), options.writes.into());
    let title = title(&slug, cx)?;
    if cx.record.contains_key(key::SLUG) && options.in_feature.is_none() {
        keys.insert(key::SLUG.into(), slug.into());
    }
    if !is_create {
        return Ok(keys);
    }
    if options.from.is_none() {
        references::check_empty_file_fits(place, &used)?;
    }
    let targets = paths.iter().map(|path| place.entry(path)).collect::<Result<Vec<_>>>()?;
    if !options.writes {
        pointer_file.map(|file| project.repointed(&file, &paths[0])).transpose()?;
        return Ok(keys);
    }

    let values =
        Values { number: number_text.unwrap_or_default(), title, date: Time::now().date() };
    for new in cx.changes.lock(targets)? {
        if options.extensions.is_empty() {
            cx.changes.create_directory(&new, first_files(place, &text, &values));
        } else {
            cx.changes.replace(
                &new,
                if options.fill { fill::fill(&text, &values) } else { text.clone() },
            );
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

/// The keys for `paths`: one directory, or files.
pub fn path_keys(place: &Place, paths: &[PathBuf]) -> Result<Record> {
    Ok(match paths {
        [dir] if place.options.extensions.is_empty() => record! {
            key::FEATURE_DIR => record::path(dir)?,
            key::SPEC_FILE => record::path(&dir.join(place.layout().name_in(dir, Role::Spec)))?,
        },
        files => {
            let files = files.iter().map(|file| record::path(file)).collect::<Result<Vec<_>>>()?;
            record! { key::FILES => files }
        }
    })
}

/// What the new files, or the new feature's first document, hold.
fn first_text(place: &Place, cx: &mut Context) -> Result<Vec<u8>> {
    if let Some(path) = &place.options.from {
        return cx.read_from(path);
    }
    if !place.holds_features() {
        return Ok(vec![]);
    }
    let stem = place.layout().names(Role::Spec)[0].trim_end_matches(".md");
    Ok(place.project.template(stem)?.map(|template| template.content).unwrap_or_default())
}

fn first_files(place: &Place, text: &[u8], values: &Values) -> Vec<(String, Vec<u8>)> {
    if !place.holds_features() {
        return vec![];
    }
    let layout = place.layout();
    let own = layout
        .new_feature_file
        .map(|(name, text)| (name.to_owned(), fill::fill(text.as_bytes(), values)));
    [(layout.names(Role::Spec)[0].to_owned(), text.to_vec())].into_iter().chain(own).collect()
}

/// The first line of the words that `slug` was made from, or else the slug as words.
fn title(slug: &str, cx: &Context) -> Result<String> {
    let is_its_record = cx.given(key::SLUG)?.is_none_or(|given| given == slug);
    let description =
        cx.record.get(key::DESCRIPTION).and_then(|words| words.as_str()).filter(|_| is_its_record);
    Ok(description
        .and_then(|words| words.lines().next())
        .map_or_else(|| fill::title_of(slug), str::to_owned))
}

/// Without a number, the slug alone must be free in every worktree and branch that was counted.
fn unnumbered(slug: &str, used: &UsedNames) -> Result<String> {
    if CONTAINER_NAMES.contains(&slug) {
        return Err(Error::no(format!("'{slug}' is kept for finished features"))
            .hint("choose another name"));
    }
    let mut names =
        used.entries.iter().filter(|entry| !entry.in_container).map(|entry| &entry.name);
    match names.find(|name| name.to_lowercase() == slug.to_lowercase()) {
        Some(name) => {
            Err(Error::no(format!("the feature {name} already exists")).hint("choose another name"))
        }
        None => Ok(slug.to_owned()),
    }
}
