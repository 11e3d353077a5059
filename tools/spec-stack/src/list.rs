//! From an entry to a list of dependencies. A list of names ends at the first thing that is none.
//!
//! ```text
//! **Primary Dependencies**: chi, no ORM. It stays small.     chi
//! - Frontend: Vue, Vite                                      Vue and Vite: Frontend is a group
//! - sqlc: queries, models                                    one dependency with its description
//!   - pinned                                                 added to that, in brackets
//! ```

use documents::vocabulary::plan;

use crate::entry::{Entry, Item};
use crate::label::is_group;
use crate::line::is_colon;
use crate::name::{is_denial, is_exact, is_marked, is_name, outside_brackets};
use crate::value::{after, names_nothing};

pub fn dependencies(entry: &Entry) -> Vec<String> {
    let mut list = vec![];
    if !names_nothing(&entry.inline) {
        list.extend(names(&entry.inline).into_iter().map(str::to_owned));
    }
    // The depth of the last item that heads no list, and whether it gave a dependency.
    let mut parent: Option<(usize, bool)> = None;
    for (index, Item { depth, text }) in entry.items.iter().enumerate() {
        if let Some((_, is_dependency)) = parent.filter(|(above, _)| depth > above) {
            if let Some(last) = list.last_mut().filter(|_| is_dependency) {
                *last += &format!(" ({text})");
            }
            continue;
        }
        let heads_a_list = entry.items.get(index + 1).is_some_and(|next| next.depth > *depth)
            && (text.ends_with(is_colon) || is_group(text))
            && !is_denial(text);
        let is_grouped = members(text).is_some();
        let found = match split_remark(text) {
            _ if heads_a_list || names_nothing(text) => vec![],
            Some((_, rest)) if after(plan::NOTHING, rest).is_some() => vec![],
            Some((name, _))
                if !is_grouped && parts(name, is_separator).len() == 1 && is_name(name) =>
            {
                vec![text.trim_end_matches(';')]
            }
            _ => names(text),
        };
        parent = (!heads_a_list && !is_grouped).then_some((*depth, !found.is_empty()));
        list.extend(found.into_iter().map(str::to_owned));
    }
    list
}

/// The names that running `text` lists. Past its first statement prose is likelier than a list, so
/// a later one must have a group's label or be all names; and a new sentence must not open with a
/// mere word.
fn names(text: &str) -> Vec<&str> {
    let mut names = vec![];
    for (number, sentence) in parts(text, is_full_stop).into_iter().enumerate() {
        for (index, statement) in
            parts(sentence, |_, c, _| "；;".contains(c)).into_iter().enumerate()
        {
            let members = members(statement);
            let (found, is_all) = leading_names(members.unwrap_or(statement));
            let opens_well = number == 0 || found.first().is_some_and(|name| is_marked(name));
            if number + index == 0 || members.is_some() || is_all && opens_well {
                names.extend(found);
            }
        }
    }
    names
}

/// The names that `statement` opens with, and whether only a remark on the last is left.
fn leading_names(statement: &str) -> (Vec<&str>, bool) {
    let list = split_remark(statement).map_or(statement, |(list, _)| list);
    let without_lead_in = |part| after(plan::LEAD_IN, part).map_or(part, str::trim_start);
    let parts = parts(list, is_separator);
    let names = parts.iter().copied().map(without_lead_in);
    let names: Vec<_> = names.take_while(|name| is_name(name) && !is_group(name)).collect();
    let is_all = names.len() == parts.len();
    (names, is_all)
}

/// What follows the label of `text`, if that names a group (`Kiosk: Qt 6.5, zlib`) and not a
/// dependency (`Redis: Queues, Locks`).
pub fn members(text: &str) -> Option<&str> {
    let (label, rest) = split_remark(text)?;
    if is_group(label) {
        return Some(rest);
    }
    let (names, is_all) = leading_names(rest);
    let lists_packages = match names.first() {
        Some(_) if !is_name(label) => names.iter().any(|name| is_marked(name)),
        Some(first) if label.starts_with(char::is_uppercase) && !is_marked(label) => {
            !first.starts_with(char::is_lowercase) && (is_exact(first) || is_all && names.len() > 2)
        }
        _ => false,
    };
    let is_label = text[label.len()..].trim_start().starts_with(is_colon)
        && parts(label, is_separator).len() == 1;
    (is_label && lists_packages && !is_denial(label)).then_some(rest)
}

/// `text` before and after its first colon or dash.
pub fn split_remark(text: &str) -> Option<(&str, &str)> {
    outside_brackets(text).find_map(|(at, _)| {
        let marks = ["：", ": ", "—", " – ", " - ", " -- "];
        let rest = marks.iter().find_map(|mark| text[at..].strip_prefix(mark));
        let rest = rest.or((&text[at..] == ":").then_some(""))?;
        Some((text[..at].trim_end(), rest.trim_start()))
    })
}

/// The pieces of `text` between the characters that `is_mark`, given what is before and after.
fn parts(text: &str, is_mark: fn(&str, char, &str) -> bool) -> Vec<&str> {
    let places = outside_brackets(text).map(|(at, c)| (at, c, at + c.len_utf8()));
    let marks = places.filter(|&(at, c, next)| is_mark(&text[..at], c, &text[next..]));
    let mut start = 0;
    let ends = marks.map(|(at, _, next)| (at, next)).chain([(text.len(), text.len())]);
    let pieces = ends.map(|(at, next)| text[std::mem::replace(&mut start, next)..at].trim());
    pieces.filter(|piece| !piece.is_empty()).collect()
}

fn is_full_stop(_: &str, c: char, after: &str) -> bool {
    c == '。' || c == '.' && (after.is_empty() || after.starts_with(' '))
}

fn is_separator(before: &str, c: char, after: &str) -> bool {
    match c {
        // Without a space after it, a comma may be part of a number or a range: `1,000`, `>=2,<3`.
        ',' => !after.starts_with(|c: char| c.is_ascii_digit() || "<>=!".contains(c)),
        // Without spaces these are parts of names: `libc++`, `DALL·E`.
        '+' | '·' | '•' | '|' | '/' => before.ends_with([' ', '）']) && after.starts_with(' '),
        _ => "，、＋".contains(c),
    }
}
