//! The paths that a command names. Claude Code judges them by their text, and so do we.

use base::word::is_one_of;
use bstr::ByteSlice;

use super::argument::Argument;
use super::cause::{self, Cause};
use super::command::Objection;
use super::permissions::Rules;
use super::{facts, read_only};

/// A path, spelled so that it starts with `./` if it lies in the project, and otherwise with `/`,
/// `~` or `../`.
struct Place(Vec<u8>);

impl Place {
    fn of(path: &[u8]) -> Result<Self, Cause> {
        let mut names = path.split_str("/").filter(|name| *name != b".");
        if names.by_ref().skip_while(|name| *name == b"..").any(|name| name == b"..") {
            return Err(cause::PARENT_IN_PATH);
        }
        let path = path.strip_prefix(b"./").unwrap_or(path);
        let is_outside = matches!(path, [b'/' | b'~', ..] | b".." | [b'.', b'.', b'/', ..]);
        Ok(Self(if is_outside { path.to_vec() } else { [b"./", path].concat() }))
    }

    fn is_inside(&self) -> bool {
        self.0.starts_with(b"./")
    }
}

pub fn check_read(path: &Argument, rules: Rules) -> Result<(), Cause> {
    if path.value.contains(&b'$') {
        return Err(cause::DYNAMIC_ARGUMENT);
    }
    let place = Place::of(&path.value)?;
    // `Read(//opt/**)` covers `/opt` itself.
    let as_directory = [&place.0[..], b"/"].concat();
    let is_readable = |path| rules.find(|permissions| &permissions.readable, path).is_some();
    if place.is_inside() || is_readable(&place.0) || is_readable(&as_directory) {
        Ok(())
    } else {
        Err(cause::OUTSIDE)
    }
}

/// Whether a redirection may write to `path`.
pub fn check_redirection(path: &Argument, rules: Rules) -> Result<(), Cause> {
    match check_write(path, rules) {
        Err(cause::OUTSIDE) => Err(cause::WRITE),
        Ok(place) if !rules.accepts_edits() && !is_editable(&place, rules) => Err(cause::WRITE),
        result => result.map(drop),
    }
}

fn is_editable(place: &Place, rules: Rules) -> bool {
    rules.find(|permissions| &permissions.editable, &place.0).is_some()
}

fn check_write(path: &Argument, rules: Rules) -> Result<Place, Cause> {
    let place = Place::of(&path.value)?;
    if path.is_dynamic() {
        Err(cause::DYNAMIC_ARGUMENT)
    } else if path.is_glob {
        Err(cause::PATTERN)
    } else if place.0.split_str("/").any(|name| is_one_of(name, facts::PROTECTED_DIRECTORIES)) {
        Err(cause::PROTECTED)
    } else if place.is_inside() || is_editable(&place, rules) {
        Ok(place)
    } else {
        Err(cause::OUTSIDE)
    }
}

/// The first operand of a command that it may not touch, with the reason.
pub fn check_operands<'w>(words: &'w [Argument], rules: Rules) -> Option<Objection<'w>> {
    let [name, arguments @ ..] = words else { return None };
    let name = &name.value[..];
    let writes = is_one_of(name, facts::WRITES_PATHS);
    let is_git_diff = name == b"git" && arguments.first().is_some_and(|a| a.value == b"diff");
    if !writes && !is_git_diff && !is_one_of(name, facts::READS_PATHS) {
        return None;
    }
    if name == b"cd" && arguments.is_empty() {
        return Some(Objection { cause: cause::OUTSIDE, word: b"cd" });
    }
    operands(words).into_iter().find_map(|path| {
        let result =
            if writes { check_write(path, rules).map(drop) } else { check_read(path, rules) };
        Some(Objection { cause: result.err()?, word: path.text })
    })
}

/// The arguments that name files.
fn operands<'w, 'a>(words: &'w [Argument<'a>]) -> Vec<&'w Argument<'a>> {
    let name = &words[0].value[..];
    let mut expects_pattern = is_one_of(name, facts::TAKES_PATTERN);
    let (mut arguments, mut paths) = (words[1..].iter(), vec![]);
    while let Some(argument) = arguments.next() {
        match (name, &argument.value[..]) {
            (_, b"-e" | b"--regexp") if expects_pattern && name != b"jq" => {
                expects_pattern = false;
                arguments.next();
            }
            (_, b"-f" | b"--file") if expects_pattern => expects_pattern = false,
            (b"cut" | b"paste", b"-d") | (b"awk", b"-F") => _ = arguments.next(),
            (b"find", b"-name" | b"-iname" | b"-regex" | b"-printf") => _ = arguments.next(),
            (_, flag) if read_only::takes_value(name, flag) => _ = arguments.next(),
            _ if argument.is_flag() || std::mem::take(&mut expects_pattern) => {}
            _ => paths.push(argument),
        }
    }
    paths
}
