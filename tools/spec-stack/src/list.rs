//! From an entry's text to a list of dependencies.

use crate::entry::Entry;
use crate::label::{self, before_brackets};
use crate::value::{clean, is_void};

/// How a clause starts that says what is not used.
const DENIALS: &str =
    "no |not |nothing |sin |sem |无需|无新|無需|無新|不引入|不新增|不使用|不需|不依";
/// How it ends, in the languages that deny last.
const LATE_DENIALS: &str = "なし|不使用|不要|없음";

pub fn dependencies(entry: &Entry) -> Vec<String> {
    let (mut list, inline) = (vec![], clean(&entry.inline));
    let announces =
        inline.ends_with([':', '：']) && !entry.items.is_empty() && split(&inline).len() == 1;
    if !is_void(&inline) && !announces {
        let parts = split(&inline).into_iter();
        list.extend(parts.map(|part| ungroup(part, false).unwrap_or(part).to_owned()));
    }
    let items: Vec<_> = entry.items.iter().map(|(indent, item)| (*indent, clean(item))).collect();
    let groups = items.iter().filter_map(|(_, item)| ungroup(item, false));
    let among_groups = groups.filter(|members| !members.is_empty()).count() >= 2;
    // The indentation of the last item that was itself a dependency.
    let mut parent: Option<usize> = None;
    for (i, (indent, item)) in items.iter().enumerate() {
        let has_children = items.get(i + 1).is_some_and(|(next, _)| next > indent);
        if let Some(last) =
            list.last_mut().filter(|_| parent.is_some_and(|parent| *indent > parent))
        {
            *last += &format!(" ({item})");
            continue;
        }
        parent = None;
        let members = ungroup(item, among_groups);
        let text = members.unwrap_or(item);
        if is_void(text) || has_children && (item.ends_with([':', '：']) || label::is_group(item))
        {
            continue;
        }
        // `axum: HTTP, routing` is one dependency and its description; `axum, sqlx` is two.
        let parts = split(text);
        let Some(first) = parts.first() else { continue };
        if members.is_none() && is_described(first) {
            list.push(text.to_owned())
        } else {
            list.extend(parts.into_iter().map(str::to_owned))
        }
        parent = members.is_none().then_some(*indent);
    }
    list.retain(|item| !is_void(item));
    list
}

fn is_described(text: &str) -> bool {
    outside_brackets(text).any(|(at, c)| {
        "—–：".contains(c) || [": ", " - ", " for "].iter().any(|mark| text[at..].starts_with(mark))
    })
}

/// What follows the label of `text`, if that names a group (`Plugin: a 1.2, b`) and not a
/// dependency (`axum: HTTP`). In doubt it is a dependency, so that no name is lost.
pub fn ungroup(text: &str, among_groups: bool) -> Option<&str> {
    let (at, mark) = outside_brackets(text).find(|(_, c)| ":：—".contains(*c))?;
    let (label, rest) = (&text[..at], &text[at + mark.len_utf8()..]);
    let members = rest.trim();
    if label::is_group(label) {
        return Some(members);
    }
    let label = before_brackets(label);
    if mark == '—'
        || mark == ':' && !rest.starts_with(' ')
        || label.contains(['`', '@', '.'])
        || label.split(' ').any(is_version)
    {
        return None;
    }
    // Packages have ASCII names, often in lower case.
    let is_group = if label.contains(|c: char| c.is_alphabetic() && !c.is_ascii()) {
        members.starts_with(|c: char| c.is_ascii())
    } else {
        label.starts_with(char::is_uppercase) && (among_groups || are_names(&split(members)))
    };
    is_group.then_some(members)
}

fn is_version(word: &str) -> bool {
    word.trim_start_matches(['v', '^', '~', '>', '=']).starts_with(|c: char| c.is_ascii_digit())
}

/// Whether `parts` read as the names of packages rather than as a description.
fn are_names(parts: &[&str]) -> bool {
    let is_name = |part: &&str| part.starts_with(|c: char| c.is_uppercase() || "`@".contains(c));
    let is_versioned = |part: &&str| {
        let words = part.split(' ').take(4).take_while(|word| !word.starts_with('('));
        words.skip(1).any(|word| is_version(word) && word.contains('.'))
    };
    parts.len() >= 3 && parts.iter().all(is_name)
        || parts.first().is_some_and(|first| is_name(first) && is_versioned(first))
}

/// The characters of `text` that are in neither brackets nor backticks.
fn outside_brackets(text: &str) -> impl Iterator<Item = (usize, char)> {
    let (mut depth, mut in_code) = (0_usize, false);
    text.char_indices().filter(move |&(_, c)| {
        match c {
            '`' => in_code = !in_code,
            _ if in_code => {}
            '(' | '[' | '{' | '（' | '【' | '「' => depth += 1,
            ')' | ']' | '}' | '）' | '】' | '」' => depth = depth.saturating_sub(1),
            _ => {}
        }
        depth == 0 && !in_code
    })
}

fn separates(before: &str, mark: char, after: &str) -> bool {
    match mark {
        // Without a space after it, a comma may be part of a number or a range: `1,000`, `>=2,<3`.
        ',' => !after.starts_with(|c: char| c.is_ascii_digit() || "<>=!".contains(c)),
        '+' => before.ends_with([' ', '）']) && after.starts_with(' '),
        '.' => {
            after.starts_with(' ')
                && !["e.g", "i.e", " vs", "incl"].iter().any(|short| before.ends_with(short))
        }
        _ => "、，；;。".contains(mark),
    }
}

/// The things that `text` lists, without those that it denies.
fn split(text: &str) -> Vec<&str> {
    let marks = outside_brackets(text)
        .filter(|&(at, c)| separates(&text[..at], c, &text[at + c.len_utf8()..]));
    let (mut parts, mut start, mut denied) = (vec![], 0, false);
    for (at, mark) in marks.chain([(text.len(), ',')]) {
        let part = text[start..at].trim();
        let part = part.strip_prefix("and ").unwrap_or(part).trim_end_matches(['.', ':']);
        let clause = before_brackets(part).to_lowercase();
        denied |= DENIALS.split('|').any(|denial| clause.starts_with(denial));
        let denied_late = LATE_DENIALS.split('|').any(|denial| clause.ends_with(denial));
        if !denied && !denied_late && !part.is_empty() {
            parts.push(part);
        }
        // This comma only enumerates, so the denial goes on.
        denied &= mark == '、';
        start = at + mark.len_utf8();
    }
    parts
}
