//! What a rename would leave behind, and what an empty file would lack.
//!
//! No framework is known here. A name is taken to matter where some file holds it:
//!
//! ```text
//! 0030_b.py        revision = "0030"                     its own number
//! 0030_b.py        dependencies = [("shop", "0029_a")]   another's name, which gives the order
//! _journal.json    "tag": "0030_b"                       its name, anywhere in the project
//! ```

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use base::{Error, MAX_BYTES, Result, text};
use bstr::ByteSlice;
use frame::{Context, input, platform};
use markdown::{Blocks, Kind};
use project::Role;
use project::git::Git;

use crate::place::Place;
use crate::scheme::{Name, Start, stem_of};
use crate::used_names::UsedNames;
use crate::{mention, walk};

/// A number this long with its prefix, such as `ADR-002` or a timestamp, means the same anywhere.
const UNMISTAKABLE: usize = 7;

/// What is about to be renamed.
pub struct Old<'a> {
    /// The name that was asked for.
    pub name: Name<'a>,
    /// How text speaks of it, and of each of its twins.
    pub mentions: Vec<String>,
    /// The files that move, or the files in the directory that does.
    pub files: &'a [PathBuf],
    /// The old and the new path of each file, or of the directory.
    pub moves: Vec<(&'a PathBuf, &'a PathBuf)>,
}

/// Refuses to rename a migration if that is not the whole repair. Documents are renamed all the
/// same, since nothing runs them, with a warning that names the stale files.
pub fn check_rename(place: &Place, old: &Old, used: &UsedNames, cx: &mut Context) -> Result<()> {
    let shown = |path: &Path| place.project.relative(path).display().to_string();
    let id = &old.mentions[0];
    // A warning is read after the rename.
    let renamed = |path: &PathBuf| {
        let moved =
            old.moves.iter().find_map(|(from, to)| Some(to.join(path.strip_prefix(from).ok()?)));
        shown(&moved.map_or(path.clone(), |path| path.components().collect()))
    };
    let (mut holders, mut doubtful, mut link) = (vec![], vec![], None);
    let mut has_code = false;
    for path in old.files {
        let Some(mut text) = read_if_text(path)? else { continue };
        if markdown::is_markdown(path) {
            text = old.mentions.iter().fold(text, |text, id| mention::replace_name(&text, id, ""));
        }
        if !is_document(path) {
            has_code = true;
            link =
                link.or_else(|| quoted_name(&text, used, Some(&old.name)).map(|name| (path, name)));
        }
        if holds_name(&text, old) || !place.holds_features() && holds_number(&text, &old.name) {
            holders.push(path.clone());
        } else if !place.holds_features() && may_hold_number(path, &text, &old.name) {
            doubtful.push(path.clone());
        }
    }
    let is_migration = has_code && !is_feature(place, old.moves[0].0)?;
    match other_holders(place, old) {
        Ok(others) => holders.extend(others),
        Err(error) if is_migration => return Err(error),
        Err(error) => cx.warn(format!("{error}, so other files may still hold the name {id}")),
    }

    if is_migration {
        let way_out = "nothing was renamed; use the command of the tool that runs these files";
        if !holders.is_empty() {
            let files = text::choices(
                "files that hold its name or number",
                holders.iter().map(|path| shown(path)),
            );
            return Err(Error::no(format!("renaming {id} is not the whole repair"))
                .hint(files)
                .hint(way_out));
        }
        if let Some((path, name)) = link {
            let why =
                format!("{} names {name}, so a new number would not change the order", shown(path));
            return Err(Error::no(why).hint(way_out));
        }
    }
    if !holders.is_empty() {
        cx.warn(text::choices(
            &format!("the name or number of {id} is still in"),
            holders.iter().map(renamed),
        ));
    }
    if !doubtful.is_empty() {
        cx.warn(text::choices(
            &format!("a figure that may be the number of {id} is still in"),
            doubtful.iter().map(renamed),
        ));
    }
    Ok(())
}

/// Refuses an empty file among programs that carry their names inside them, since whatever loads
/// them will look for one in it. An empty document, or an empty SQL script, harms nothing.
pub fn check_empty_file_fits(place: &Place, used: &UsedNames) -> Result<()> {
    let files = used.entries.iter().filter(|entry| entry.is_file && !entry.in_container);
    let numbered = files.filter(|entry| used.is_of_the_kind(entry) && has_digit(entry.stem()));
    for path in numbered.rev().map(|entry| place.dir.join(&entry.name)) {
        if is_document(&path) || ends_in(&path, &["sql"]) {
            continue;
        }
        // The last one speaks for all. A name from another branch has no file here.
        let Some(text) = read_if_text(&path)? else { continue };
        let Some(name) = quoted_name(&text, used, None) else { break };
        let file = place.project.relative(&path).display();
        return Err(Error::no(format!(
            "{file} names {name}, so an empty file would have no place in the order"
        ))
        .hint("use the command of the tool that runs these files, or give the text with --from"));
    }
    Ok(())
}

/// The files that stay where they are, and hold the old name or number.
fn other_holders(place: &Place, old: &Old) -> Result<Vec<PathBuf>> {
    let mut files = project_files(place)?;
    for moved in old.files {
        files.remove(moved);
    }
    let is_unmistakable = old.name.prefix.len() + old.name.number.len() >= UNMISTAKABLE;
    let mut holders = vec![];
    for path in files {
        let file_name = walk::name_of(&path);
        let is_near = path.starts_with(&place.dir) && !place.holds_features();
        // The other side of a collision has the number by right.
        let is_rival = |part: &std::ffi::OsStr| {
            Name::of(stem_of(&part.to_string_lossy()))
                .is_some_and(|name| name.position() == old.name.position())
        };
        let has_right = path.strip_prefix(&place.dir).is_ok_and(|inner| inner.iter().any(is_rival));
        let number_counts = (is_near || is_unmistakable && !place.holds_features()) && !has_right;
        let is_namesake = is_near && old.mentions.iter().any(|id| id == stem_of(&file_name));
        let holds = |text: Vec<u8>| {
            is_namesake || holds_name(&text, old) || number_counts && holds_number(&text, &old.name)
        };
        if read_if_text(&path)?.is_some_and(holds) {
            holders.push(path);
        }
    }
    Ok(holders)
}

/// The files of the numbered directory, and those of the project that git does not ignore.
fn project_files(place: &Place) -> Result<BTreeSet<PathBuf>> {
    let root = &place.project.root.dir;
    let mut files = BTreeSet::from_iter(walk::all_files_below(&place.dir)?);
    if place.project.root.work_tree().is_some() {
        let args = ["ls-files", "-z", "--cached", "--others", "--exclude-standard"];
        let listed = Git::at(root).output(&args, &[])?;
        let names = listed.split_str("\0").filter(|name| !name.is_empty());
        files.extend(names.map(|name| root.join(platform::path_from_bytes(name))));
    } else {
        files.extend(walk::all_files_below(root)?);
    }
    // The pointer follows the feature.
    if place.holds_features() {
        let pointer_dir = root.join(place.project.layout.pointer_dir);
        files.retain(|file| file.parent() != Some(&pointer_dir));
    }
    Ok(files)
}

/// The bytes of a regular file, unless it is binary or over the limit of size.
fn read_if_text(path: &Path) -> Result<Option<Vec<u8>>> {
    if !input::own_metadata(path)?.is_some_and(|meta| meta.is_file() && meta.len() <= MAX_BYTES) {
        return Ok(None);
    }
    let Some(mut bytes) = input::try_read(path)? else { return Ok(None) };
    // Without its zeros, UTF-16 shows a name in ASCII as any other text does.
    if bytes.starts_with(b"\xFF\xFE") || bytes.starts_with(b"\xFE\xFF") {
        bytes.retain(|&byte| byte != 0);
    }
    Ok(bytes.find_byte(0).is_none().then_some(bytes))
}

fn holds_name(text: &[u8], old: &Old) -> bool {
    old.mentions.iter().any(|id| mention::holds_name(text, id))
}

/// Whether `text` has the number in a form that is no ordinary figure: `V2`, `002`, `"2"`.
fn holds_number(text: &[u8], name: &Name) -> bool {
    let Name { prefix, number, .. } = *name;
    let labels = [prefix.to_owned(), prefix.to_uppercase()].map(|prefix| prefix + number);
    name.is_unique()
        && (!prefix.is_empty() && labels.iter().any(|label| mention::holds_name(text, label))
            || (number.starts_with('0') || number.len() >= UNMISTAKABLE)
                && mention::holds_name(text, number)
            || mention::quoted(text).any(|piece| piece == number.as_bytes()))
}

/// Whether a file has its own number as a plain figure: `user_version = 2`, or `# 2. Title`.
/// Prose is full of figures, so in a document only the title counts.
fn may_hold_number(path: &Path, text: &[u8], name: &Name) -> bool {
    let Start::Sequence { value, .. } = name.start else { return false };
    if !is_document(path) {
        return mention::holds_figure(text, value);
    }
    let mut blocks = Blocks::new(text);
    while markdown::is_markdown(path)
        && let Some(block) = blocks.read()
    {
        if matches!(block.kind, Kind::Heading { .. }) {
            return mention::holds_figure(block.text, value);
        }
    }
    text.lines().next().is_some_and(|title| mention::holds_figure(title, value))
}

/// A name of this directory, or the id in one, that `text` has in quotes: `0029_a` or `0029`, or
/// the `ae1027a6acf0` of `ae1027a6acf0_add_users`. What `own` has is left out.
fn quoted_name(text: &[u8], used: &UsedNames, own: Option<&Name>) -> Option<String> {
    let stems =
        used.entries.iter().filter(|entry| used.is_of_the_kind(entry)).map(|entry| entry.stem());
    let ids = stems.flat_map(|stem| stem.split(['-', '_']).chain([stem]));
    let is_own = |id: &str| own.is_some_and(|own| own.number.contains(id) || own.slug.contains(id));
    let ids: BTreeSet<_> =
        ids.filter(|id| id.len() >= 3 && has_digit(id) && !is_own(id)).map(str::as_bytes).collect();
    mention::quoted(text).find(|piece| ids.contains(piece)).map(|id| id.to_str_lossy().into_owned())
}

fn has_digit(text: &str) -> bool {
    text.contains(|c: char| c.is_ascii_digit())
}

/// Whether `path` is one of the project's features, or a directory that looks like one.
fn is_feature(place: &Place, path: &Path) -> Result<bool> {
    let project = place.project;
    let spec = || project.find_document(&project.feature_at(path.to_owned()), Role::Spec);
    Ok(place.holds_features() || spec()?.map_or(Ok(false), |spec| input::is_file(&spec))?)
}

pub fn is_document(path: &Path) -> bool {
    markdown::is_markdown(path) || ends_in(path, &["adoc", "org", "rst", "txt"])
}

fn ends_in(path: &Path, extensions: &[&str]) -> bool {
    path.extension().is_some_and(|own| extensions.iter().any(|one| own.eq_ignore_ascii_case(one)))
}
