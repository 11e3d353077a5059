//! `--renumber`: giving a feature, or a set of files, the next number.

use std::path::{Path, PathBuf};

use base::{Error, Record, Result, record};
use frame::{Context, input, key};
use project::{LockedPointer, Need};

use crate::dotted::{Dotted, is_dotted};
use crate::mention::replace_name;
use crate::place::{Place, check_free};
use crate::references::{self, Old};
use crate::scheme::{Name, stem_of};
use crate::used_names::has_extension;
use crate::{create, halves, number, walk};

pub fn renumber(place: &Place, typed: &str, cx: &mut Context) -> Result<Record> {
    let Place { options, project, .. } = *place;
    let (old_id, old_paths) = find(place, typed, cx)?;
    let Some(old_name) = Name::of(&old_id) else {
        return Err(Error::bad(format!("{old_id} has no number to change")));
    };
    let own_files = regular_files(&old_paths)?;
    let documents: Vec<_> = own_files.iter().filter(|file| markdown::is_markdown(file)).collect();
    let moves_pointer =
        options.extensions.is_empty() && project.pointer()?.as_ref() == old_paths.first();
    let mut targets = old_paths
        .iter()
        .chain(documents)
        .map(|path| place.entry(path))
        .collect::<Result<Vec<_>>>()?;
    if moves_pointer {
        targets.extend(project.pointer_targets()?);
    }
    let mut locked = if options.writes { place.lock(targets, cx)? } else { vec![] };

    let used = place.count(cx)?;
    let old_names: Vec<_> = old_paths.iter().map(|path| walk::name_of(path)).collect();
    let old_stems: Vec<&str> = match options.extensions[..] {
        [] => vec![&old_id; old_paths.len()],
        _ => old_names.iter().map(|name| stem_of(name)).collect(),
    };
    // What a feature's name starts with is a ticket, which the number replaces.
    let keeps_prefix = !place.holds_features();
    let prefix_of = |stem| Name::of(stem).filter(|_| keeps_prefix).map_or("", |name| name.prefix);
    let prefixes: Vec<_> = old_stems.iter().map(|stem| prefix_of(stem)).collect();
    let mut number =
        number::next(place, &used, Some(&prefixes), cx)?.expect("--renumber asks for a number");
    if options.separator.is_none() {
        old_name.separator.clone_into(&mut number.separator);
    }
    number.joiner = None;
    // A typed --prefix may bring its own letters, as `V7` does.
    if options.prefix.is_some()
        && let Some(digits) = number.text.strip_prefix(prefix_of(&old_id))
    {
        number.text = digits.to_owned();
    }
    let mut new_stem = |prefix: &str| {
        prefix.clone_into(&mut number.prefix);
        number.before(old_name.slug)
    };
    let id = new_stem(prefix_of(&old_id))?;
    let (mut paths, mut mentions) = (vec![], vec![]);
    for ((path, name), stem) in old_paths.iter().zip(&old_names).zip(&old_stems) {
        let new = new_stem(prefix_of(stem))?;
        paths.push(path.with_file_name(name.replacen(stem, &new, 1)));
        mentions.push((mention(stem, path), mention(&new, path)));
    }
    mentions.dedup();
    paths.iter().try_for_each(|path| check_free(path))?;
    let old = Old {
        name: old_name,
        mentions: mentions.iter().map(|(old, _)| old.clone()).collect(),
        files: &own_files,
        moves: old_paths.iter().zip(&paths).collect(),
    };
    references::check_rename(place, &old, &used, cx)?;
    let mut keys = place.keys(Some(number.text), Some(&id))?;
    keys.extend(create::path_keys(place, &paths)?);
    keys.extend(record! { key::CREATED => false, key::OLD_FEATURE_ID => old_id.as_str() });
    if !options.writes {
        return Ok(keys);
    }

    let pointer = moves_pointer.then(|| LockedPointer::take_from(&mut locked)).flatten();
    let (olds, documents) = locked.split_at(old_paths.len());
    for document in documents {
        let text = input::read_text(document.path())?;
        let new =
            mentions.iter().fold(text.clone(), |text, (old, new)| replace_name(&text, old, new));
        if new != text {
            cx.changes.replace(document, new);
        }
    }
    let news =
        cx.changes.lock(paths.iter().map(|path| place.entry(path)).collect::<Result<_>>()?)?;
    olds.iter().zip(&news).for_each(|(old, new)| cx.changes.rename(old, new));
    if let Some(pointer) = pointer {
        project.point_at(&paths[0], &pointer, &mut cx.changes)?;
    }
    Ok(keys)
}

/// The name that is to change, and the directory or the files that have it.
fn find(place: &Place, typed: &str, cx: &mut Context) -> Result<(String, Vec<PathBuf>)> {
    if place.options.extensions.is_empty() {
        let feature = place.project.feature(cx, Some(typed), Need::Write)?;
        if !feature.path.starts_with(&place.dir) {
            return Err(Error::bad(format!(
                "{} is not in {}",
                feature.path.display(),
                place.dir.display()
            ))
            .hint("name the directory that it is numbered in with --dir"));
        }
        if !input::exists(&feature.path)? {
            return Err(Error::no(format!("{} is missing", feature.path.display())));
        }
        return Ok((feature.id(), place.project.entries_of(&feature)?));
    }
    find_files(place, Path::new(typed))
}

/// The files that move together: with `--ext sql`, `01_x.up.sql` and `01_x.down.sql`, or `V2__x.sql`
/// and `U2__x.sql`. They may lie at any depth, unless `typed` names the directory of some.
fn find_files(place: &Place, typed: &Path) -> Result<(String, Vec<PathBuf>)> {
    let id = stem_of(&walk::name_of(typed)).to_owned();
    let files: Vec<_> = walk::all_files_below(&place.dir)?
        .into_iter()
        .map(|path| (walk::name_of(&path), path))
        .filter(|(name, _)| has_extension(name, &place.options.extensions))
        .collect();
    let own = Name::of(&id);
    let is_twin = |stem: &str| {
        stem == id || own.zip(Name::of(stem)).is_some_and(|(own, other)| own.is_twin_of(&other))
    };
    let mut moved: Vec<_> = files.iter().filter(|(name, _)| is_twin(stem_of(name))).collect();
    let is_where_typed = |path: &Path| {
        path.parent().zip(typed.parent()).is_some_and(|(dir, typed)| dir.ends_with(typed))
    };
    if moved.iter().any(|(_, path)| is_where_typed(path)) {
        moved.retain(|(_, path)| is_where_typed(path));
    }
    keep_one_slug(&mut moved, &files, walk::name_of(typed), &place.options.extensions)?;
    let asked = place.names_for(&id);
    if !moved.iter().any(|(name, _)| stem_of(name) == id) {
        return Err(Error::no(format!("no {} in {}", asked.join(" or "), place.dir.display()))
            .hint("give the whole name, as --duplicates prints it"));
    }
    if let Some(own) = own.filter(|_| moved.iter().any(|(_, path)| !references::is_document(path)))
    {
        let names: Vec<_> = files.iter().filter_map(|(name, _)| Name::of(stem_of(name))).collect();
        halves::check_none_is_left(&own, moved.len() > 1, &names)?;
    }
    // The files that were asked for come first, in the order of their extensions.
    let rank = |name: &String| asked.iter().position(|one| one == name).unwrap_or(asked.len());
    moved.sort_by_key(|(name, _)| (stem_of(name) != id, rank(name)));
    let paths = moved.into_iter().map(|(_, path)| path.clone()).collect();
    Ok((id, paths))
}

/// Of the files that have one bare number, keeps those with the dotted slug of `typed`.
fn keep_one_slug(
    moved: &mut Vec<&(String, PathBuf)>,
    files: &[(String, PathBuf)],
    mut typed: String,
    extensions: &[String],
) -> Result<()> {
    if !has_extension(&typed, extensions) {
        typed += ".ext";
    }
    let dotted = Dotted::among(files.iter().map(|(name, _)| &**name), extensions);
    let (id, slug) = (stem_of(&typed), dotted.slug(&typed));
    let rivals = dotted.names(moved.iter().map(|(name, _)| &**name));
    if slug.is_none() && rivals.len() > 1 {
        return Err(
            Error::no(format!("{id} is the number of {}", rivals.join(" and "))).hint("name one")
        );
    }
    if dotted.has_one_number && is_dotted(&typed) && moved.len() > 1 {
        return Err(Error::no(format!(
            "no other number shows which files of {id} belong together"
        ))
        .hint(format!("to move them all, name just {id}")));
    }
    // A file with no slug goes with the only one that has one.
    let is_only = rivals.len() == 1 && moved.iter().any(|(name, _)| dotted.slug(name) == slug);
    moved.retain(|(name, _)| is_only || dotted.slug(name) == slug);
    Ok(())
}

/// The regular files among `paths` and below them. What a link leads to is not their own.
fn regular_files(paths: &[PathBuf]) -> Result<Vec<PathBuf>> {
    let mut files = vec![];
    for path in paths {
        let is_dir = input::own_metadata(path)?.is_some_and(|meta| meta.is_dir());
        for file in if is_dir { walk::all_files_below(path)? } else { vec![path.clone()] } {
            if input::own_metadata(&file)?.is_some_and(|meta| meta.is_file()) {
                files.push(file);
            }
        }
    }
    Ok(files)
}

/// How documents speak of `id`, which is beside `path`. A bare number could be any figure, so it
/// counts only after its directory, as in `specs/7`.
fn mention(id: &str, path: &Path) -> String {
    match path.parent().and_then(Path::file_name) {
        Some(dir) if id.bytes().all(|byte| byte.is_ascii_digit()) => {
            format!("{}/{id}", dir.display())
        }
        _ => id.to_owned(),
    }
}
