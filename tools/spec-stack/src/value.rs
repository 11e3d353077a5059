//! From an entry's text to its value: one text, or a list of dependencies.

use crate::entry::Entry;
use crate::label;

const UNFILLED: [&str; 9] = [
    "needs clarification",
    "tbd",
    "todo",
    "需要澄清",
    "需要釐清",
    "待定",
    "要確認",
    "necesita aclaración",
    "precisa de esclarecimento",
];
/// What gives a value in square brackets away as the template's own.
const PLACEHOLDER: [&str; 13] = [
    "e.g",
    "if applicable",
    "determines",
    "single/web",
    "例如",
    "例：",
    "例:",
    "如适用",
    "如適用",
    "예:",
    "ej.",
    "ex.",
    "ex:",
];
const NOTHING: [&str; 25] = [
    "n/a",
    "n.a",
    "na",
    "none",
    "none required",
    "none needed",
    "none new",
    "not applicable",
    "无",
    "無",
    "不适用",
    "不適用",
    "なし",
    "該当なし",
    "없음",
    "해당 없음",
    "해당없음",
    "ninguno",
    "ninguna",
    "no aplica",
    "nenhum",
    "nenhuma",
    "não se aplica",
    "aucun",
    "нет",
];

/// Whether `text` says that there is nothing, or nothing yet.
fn is_void(text: &str) -> bool {
    let text = text.to_lowercase();
    let bare = text.trim_start_matches(['[', '`', '_', '*', '【']);
    if text.starts_with('[') && !text.contains("](") {
        let inside = text.split(']').next().unwrap_or_default();
        if PLACEHOLDER.iter().chain(&UNFILLED).any(|sign| inside.contains(sign)) {
            return true;
        }
    }
    // A remark may follow, set off by punctuation. Further words make it a sentence: "None of the…".
    let ends_there = |rest: &str| {
        !rest.trim_start().starts_with(char::is_alphanumeric)
            && !rest.strip_prefix(['-', '.']).is_some_and(|r| r.starts_with(char::is_alphanumeric))
    };
    let is_remark = |rest: &str| rest.starts_with(' ') && !rest.contains(';');
    !text.contains(char::is_alphanumeric)
        || UNFILLED
            .iter()
            .chain(&NOTHING)
            .any(|word| bare.strip_prefix(word).is_some_and(ends_there))
        || ["n/a", "needs clarification"]
            .iter()
            .any(|word| bare.strip_prefix(word).is_some_and(is_remark))
}

/// `text` without bold marks, outside code, and with single spaces.
fn clean(text: &str) -> String {
    let text = text
        .trim_end_matches('\\')
        .replace("\\|", "|")
        .replace("<br>", "; ")
        .replace("<br/>", "; ");
    let parts = text
        .split('`')
        .enumerate()
        .map(|(i, part)| if i % 2 == 0 { unbold(part) } else { part.to_owned() });
    let text = parts.collect::<Vec<_>>().join("`");
    text.split_whitespace().collect::<Vec<_>>().join(" ").trim_end_matches(';').to_owned()
}

/// Drops `**`, except from a glob such as `src/**/*.rs`.
fn unbold(text: &str) -> String {
    if text.contains("/**") { text.to_owned() } else { text.replace("**", "") }
}

/// The entry as one text.
pub fn text(entry: &Entry) -> Option<String> {
    let parts = [&entry.inline].into_iter().chain(entry.items.iter().map(|(_, item)| item));
    let mut whole = String::new();
    for part in parts.map(|part| clean(part)).filter(|part| !is_void(part)) {
        if !whole.is_empty() {
            whole += if whole.ends_with([':', '：', '.', ';', '。']) { " " } else { "; " };
        }
        whole += &part;
    }
    (!whole.is_empty()).then_some(whole)
}

/// The entry as a list of dependencies.
pub fn list(entry: &Entry) -> Vec<String> {
    let (mut list, inline) = (vec![], clean(&entry.inline));
    let announces =
        inline.ends_with([':', '：']) && !entry.items.is_empty() && split(&inline).len() == 1;
    if !is_void(&inline) && !announces {
        list.extend(split(&inline).into_iter().map(|part| ungroup(part).to_owned()));
    }
    // The indentation of the last item that was itself a dependency.
    let mut parent: Option<usize> = None;
    for (i, (indent, item)) in entry.items.iter().enumerate() {
        let item = clean(item);
        let has_children = entry.items.get(i + 1).is_some_and(|(next, _)| next > indent);
        if let Some(last) =
            list.last_mut().filter(|_| parent.is_some_and(|parent| *indent > parent))
        {
            *last += &format!(" ({item})");
            continue;
        }
        parent = None;
        let (grouped, text) = (ungroup(&item).len() < item.len(), ungroup(&item));
        if is_void(text) || has_children && (item.ends_with([':', '：']) || label::is_group(&item))
        {
            continue;
        }
        // `axum: HTTP, routing` is one dependency and its description; `axum, sqlx` is two.
        let parts = split(text);
        let described = !grouped
            && parts.first().is_some_and(|first| {
                outside_brackets(first).any(|(at, c)| is_description(&first[at..], c))
            });
        if described {
            list.push(text.to_owned())
        } else {
            list.extend(parts.into_iter().map(str::to_owned))
        }
        parent = (!grouped).then_some(*indent);
    }
    list.retain(|item| !is_void(item));
    list
}

fn is_description(rest: &str, c: char) -> bool {
    "—–：".contains(c) || [": ", " - ", " for "].iter().any(|mark| rest.starts_with(mark))
}

/// `text` without a leading `Backend:` or the like.
fn ungroup(text: &str) -> &str {
    text.split_once([':', '：'])
        .filter(|(label, _)| label::is_group(label))
        .map_or(text, |(_, rest)| rest.trim())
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

fn split(text: &str) -> Vec<&str> {
    // Without a space after it, a comma may be part of a number or a range: `1,000`, `>=2,<3`.
    let separates = |&(at, c): &(usize, char)| {
        "、，；;。".contains(c)
            || c == ','
                && !text[at + 1..]
                    .starts_with(|next: char| next.is_ascii_digit() || "<>=!".contains(next))
    };
    let mut start = 0;
    let parts =
        outside_brackets(text).filter(separates).chain([(text.len(), ',')]).map(|(at, c)| {
            let part = text[std::mem::replace(&mut start, at + c.len_utf8())..at].trim();
            part.strip_prefix("and ").unwrap_or(part).trim_end_matches(['.', ':'])
        });
    parts.filter(|part| !part.is_empty()).collect()
}

/// `text` up to its first remark, for where there is little room.
pub fn gist(text: &str) -> &str {
    let marks = [" (", "（", " — ", " – ", " - ", "; ", "；", ". ", "。"];
    let end = marks.iter().filter_map(|mark| text.find(mark)).filter(|&at| at > 0).min();
    &text[..end.unwrap_or(text.len())]
}
