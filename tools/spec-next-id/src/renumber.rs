//! `--renumber`: giving a feature, or a set of files, the next number.

use std::path::{Path, PathBuf};

use base::{Error, Record, Result, record, word};
use bstr::ByteSlice;
use frame::{Context, input, key};
use project::{LockedPointer, Need};

use crate::place::{Place, check_free};
use crate::scheme::Name;
use crate::used_names::{Entry, UsedNames};
use crate::{create, number};

pub fn renumber(place: &Place, typed: &str, cx: &mut Context) -> Result<Record> {
    let Place { options, project, .. } = *place;
    let (old_id, old_paths) = find(place, typed, cx)?;
    let Some(old_name) = Name::of(&old_id) else {
        return Err(Error::bad(format!("{old_id} has no number to change")));
    };
    let documents = markdown_files(&old_paths)?;
    let moves_pointer =
        options.extensions.is_empty() && project.pointer()?.as_ref() == old_paths.first();
    let mut targets = old_paths
        .iter()
        .chain(&documents)
        .map(|path| place.entry(path))
        .collect::<Result<Vec<_>>>()?;
    if moves_pointer {
        targets.extend(project.pointer_targets()?);
    }
    let mut locked = if options.writes { place.lock(targets, cx)? } else { vec![] };

    let used = place.count(cx)?;
    let mut number =
        number::next(options, project, &used, cx)?.expect("--renumber asks for a number");
    if options.separator.is_none() {
        old_name.separator.clone_into(&mut number.separator);
    }
    let id = number.before(old_name.slug)?;
    let renamed = |old: &PathBuf| {
        let name = old.file_name().unwrap_or_default().to_string_lossy();
        old.with_file_name(name.replacen(&old_id, &id, 1))
    };
    let paths: Vec<_> = old_paths.iter().map(renamed).collect();
    paths.iter().try_for_each(|path| check_free(path))?;
    let mut keys = place.keys(Some(number.text), Some(&id))?;
    keys.extend(create::path_keys(place, &paths)?);
    keys.extend(record! { key::CREATED => false, key::OLD_FEATURE_ID => old_id.as_str() });
    if !options.writes {
        return Ok(keys);
    }

    let pointer = moves_pointer.then(|| LockedPointer::take_from(&mut locked)).flatten();
    let (olds, documents) = locked.split_at(old_paths.len());
    let [old_mention, new_mention] = [&old_id, &id].map(|id| mention(id, &old_paths[0]));
    for document in documents {
        let text = input::read_text(document.path())?;
        let new = replace_name(&text, &old_mention, &new_mention);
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
        return Ok((feature.id(), vec![feature.path]));
    }
    let name = typed.rsplit('/').next().unwrap_or(typed).to_owned();
    let id = Entry { name, is_file: true, in_container: false }.stem().to_owned();
    let paths = place.names_for(&id).into_iter().map(|name| place.dir.join(name));
    let mut paths: Vec<_> = paths.filter(|path| path.symlink_metadata().is_ok()).collect();
    // With `--ext sql`, `0001_x.up.sql` and `0001_x.down.sql` both have the name, and move together.
    let mut here = UsedNames::new(place.layout(), &place.options.extensions);
    here.add_directory(&place.dir)?;
    let has_name = |entry: &&Entry| {
        entry.is_file && !entry.in_container && here.is_of_the_kind(entry) && entry.stem() == id
    };
    let mut more: Vec<_> =
        here.entries.iter().filter(has_name).map(|entry| place.dir.join(&entry.name)).collect();
    more.retain(|path| !paths.contains(path));
    more.sort();
    paths.extend(more);
    if paths.is_empty() {
        return Err(Error::no(format!(
            "no {} in {}",
            place.names_for(&id).join(" or "),
            place.dir.display()
        ))
        .hint("give the whole name, as --duplicates prints it"));
    }
    Ok((id, paths))
}

/// The Markdown files among `paths` and below them. What a link leads to is not the feature's own.
fn markdown_files(paths: &[PathBuf]) -> Result<Vec<PathBuf>> {
    let (mut files, mut pending) = (vec![], paths.to_vec());
    while let Some(path) = pending.pop() {
        match path.symlink_metadata().map_err(|e| Error::io("read", &path, e))? {
            meta if meta.is_dir() => {
                let entries = input::entries(&path)?.into_iter().filter(|entry| !entry.is_hidden());
                pending.extend(entries.map(|entry| path.join(entry.name)));
            }
            meta if meta.is_file() && markdown::is_markdown(Path::new(&path)) => files.push(path),
            _ => {}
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

/// `text` with `new` wherever `old` stands as a whole name: `002-api` is not in `002-api-keys`.
fn replace_name(text: &[u8], old: &str, new: &str) -> Vec<u8> {
    let goes_on = |mut beyond: Box<dyn Iterator<Item = char> + '_>| match beyond.next() {
        // Emphasis is no part of a name: `_002-api_`.
        Some('-' | '_') => beyond.next().is_some_and(|c| c.is_ascii_alphanumeric()),
        next => next.is_some_and(|c| c.is_ascii_alphanumeric() || word::is_mark(c)),
    };
    let (mut replaced, mut copied) = (Vec::with_capacity(text.len()), 0);
    for start in text.find_iter(old) {
        let end = start + old.len();
        if !goes_on(Box::new(text[..start].chars().rev()))
            && !goes_on(Box::new(text[end..].chars()))
        {
            replaced.extend_from_slice(&text[copied..start]);
            replaced.extend_from_slice(new.as_bytes());
            copied = end;
        }
    }
    replaced.extend_from_slice(&text[copied..]);
    replaced
}

#[test]
fn only_the_whole_name_is_replaced() {
    for (text, expected) in [
        ("`002-api`, specs/002-api/plan.md\r\n", "`004-api`, specs/004-api/plan.md\r\n"),
        ("_002-api_ 002-api.", "_004-api_ 004-api."),
        ("002-api-keys 1002-api 002-apis x-002-api", "002-api-keys 1002-api 002-apis x-002-api"),
    ] {
        assert_eq!(replace_name(text.as_bytes(), "002-api", "004-api").as_bstr(), expected);
    }
}
