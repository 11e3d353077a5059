//! From an entry to a list of dependencies.
//!
//! ```text
//! **Primary Dependencies**: chi, no ORM. It stays small.     chi
//! - Frontend: Vue, Vite                                      Vue and Vite: Frontend is a group
//! - sqlc: queries, models                                    one dependency with its description
//!   - pinned                                                 added to that, in brackets
//! ```

use crate::clause::{self, Clause, Kind, Mark, is_version, is_versioned, outside_brackets};
use crate::entry::{Entry, Item};
use crate::label::{self, before_brackets};
use crate::line::is_colon;
use crate::value::{after_unchanged, clean, names_nothing};

pub fn dependencies(entry: &Entry) -> Vec<String> {
    let inline = clean(&entry.inline);
    let only_announces_list = inline.ends_with(is_colon)
        && !entry.items.is_empty()
        && clause::clauses(&inline).count() == 1;
    let mut list = vec![];
    if !names_nothing(&inline) && !only_announces_list {
        list.extend(names(&inline).into_iter().map(str::to_owned));
    }
    list.extend(of_items(&entry.items));
    list.retain(|dependency| !names_nothing(dependency));
    list
}

/// What the clauses of a sentence have been so far.
#[derive(Clone, Copy, PartialEq)]
enum Reading {
    Names,
    /// The remark after a name's dash, which may have commas of its own.
    Remark,
    Denial,
    Prose,
}

/// The names that running `text` lists, without its prose, its remarks and what it denies.
fn names(text: &str) -> Vec<&str> {
    let (mut names, mut reading, mut expects_prose) = (vec![], Reading::Names, false);
    for Clause { text, mark } in clause::clauses(after_unchanged(text).unwrap_or(text)) {
        let text = after_group_label(text, false).unwrap_or(text);
        reading = match (reading, clause::classify(text, expects_prose)) {
            (Reading::Prose | Reading::Denial, _) => reading,
            (_, Kind::Prose) => Reading::Prose,
            (Reading::Names, Kind::Denial) => Reading::Denial,
            (_, Kind::Name { name, has_remark })
                if reading == Reading::Names || has_remark || is_versioned(name) =>
            {
                names.push(name);
                if has_remark { Reading::Remark } else { Reading::Names }
            }
            _ => reading,
        };
        expects_prose |= mark == Mark::FullStop || reading != Reading::Names;
        reading = match (reading, mark) {
            (_, Mark::FullStop | Mark::Semicolon) | (Reading::Denial, Mark::Comma) => {
                Reading::Names
            }
            _ => reading,
        };
    }
    names
}

fn of_items(items: &[Item]) -> Vec<String> {
    let items: Vec<_> =
        items.iter().map(|item| Item { text: clean(&item.text), ..*item }).collect();
    let members = items.iter().filter_map(|item| after_group_label(&item.text, false));
    let among_groups = members.filter(|members| !members.is_empty()).count() >= 2;
    let mut list: Vec<String> = vec![];
    // The depth of the last item, if that was itself a dependency.
    let mut dependency_depth: Option<usize> = None;
    for (index, Item { depth, text }) in items.iter().enumerate() {
        if dependency_depth.is_some_and(|parent| *depth > parent)
            && let Some(last) = list.last_mut()
        {
            *last += &format!(" ({text})");
            continue;
        }
        dependency_depth = None;
        let members = after_group_label(text, among_groups);
        let heads_a_list = items.get(index + 1).is_some_and(|next| next.depth > *depth)
            && (text.ends_with(is_colon) || label::is_group(text));
        if heads_a_list || names_nothing(members.unwrap_or(text)) {
            continue;
        }
        let found = match members {
            Some(members) => names(members),
            None if is_described(text) => vec![text.as_str()],
            None => names(text),
        };
        if members.is_none() && !found.is_empty() {
            dependency_depth = Some(*depth);
        }
        list.extend(found.into_iter().map(str::to_owned));
    }
    list
}

/// Whether `item` is one dependency and its description, as `axum: HTTP, routing` is.
fn is_described(item: &str) -> bool {
    let Some(Clause { text, .. }) = clause::clauses(item).next() else { return false };
    let starts_description = |(at, c): (usize, char)| {
        "—–：".contains(c) || [": ", " - ", " for "].iter().any(|mark| text[at..].starts_with(mark))
    };
    outside_brackets(text).any(starts_description)
        && !clause::is_denial(text)
        && after_unchanged(text).is_none()
}

/// What follows the label of `text`, if that names a group (`Plugin: a 1.2, b`) and not a
/// dependency (`axum: HTTP`). Where that is unclear it is a dependency, so that no name is lost.
pub fn after_group_label(text: &str, among_groups: bool) -> Option<&str> {
    let (at, mark) = outside_brackets(text).find(|(_, c)| matches!(c, ':' | '：' | '—'))?;
    let (label, rest) = (&text[..at], &text[at + mark.len_utf8()..]);
    let members = rest.trim();
    if label::is_group(label) {
        return Some(members);
    }
    let label = before_brackets(label);
    let is_label = mark == '：' || mark == ':' && rest.starts_with(' ');
    let is_package = label.contains(['`', '@', '.']) || label.split(' ').any(is_version);
    // Packages have ASCII names, often in lower case.
    let is_group = if !is_label || is_package {
        false
    } else if label.contains(|c: char| c.is_alphabetic() && !c.is_ascii()) {
        members.starts_with(|c: char| c.is_ascii())
    } else {
        label.starts_with(char::is_uppercase) && (among_groups || lists_packages(members))
    };
    is_group.then_some(members)
}

/// Whether `text` reads as the names of packages rather than as a description.
fn lists_packages(text: &str) -> bool {
    let parts: Vec<_> = clause::clauses(text).map(|clause| clause.text).collect();
    let is_name = |part: &&str| part.starts_with(|c: char| c.is_uppercase() || "`@".contains(c));
    parts.len() >= 3 && parts.iter().all(is_name)
        || parts.first().is_some_and(|first| is_name(first) && is_versioned(first))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[track_caller]
    fn check(text: &str, expected: &str) {
        assert_eq!(names(text).join("/"), expected);
    }

    #[test]
    fn running_text_gives_only_its_names() {
        check("leaflet — no new package. Tiles come from the cache, which is there.", "leaflet");
        check("axum — HTTP, routing, sqlx — queries, tokio 1.4", "axum/sqlx/tokio 1.4");
        check("chi. Parsing reuses `lex`, `Walker`; pgx", "chi/pgx");
        check("chi, no ORM, notify", "chi/notify");
        check("Unchanged from 002 (chi, pgx)", "chi/pgx");
        check("Reuses chi, pgx", "chi/pgx");
        check("a small shared mail sending helper, chi", "a small shared mail sending helper/chi");
        check("chi. Tiles load from the cache, then from disk", "chi");
        check("all already present — JUnit 5, Jackson", "JUnit 5/Jackson");
        check("Backend: chi. Frontend: Lit", "chi/Lit");
    }
}
