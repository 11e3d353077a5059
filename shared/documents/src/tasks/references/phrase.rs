//! A phrase of dependency, and the ids that follow it.

use crate::tasks::id::{self, Counter};
use crate::tasks::id_list::{MOST, Reference, read_list, skip_decoration};
use crate::tasks::mark::first_word;
use crate::vocabulary::order::{AFTER, AFTER_AN_ID, DEPENDS_ON, TASK};

/// Whether a phrase may open `text`. Few words pass.
pub fn may_open(text: &[u8]) -> bool {
    DEPENDS_ON.may_open(text) || AFTER.may_open(text)
}

/// The ids after the phrase that opens `text`, and what follows them.
pub fn dependency_at(text: &str) -> Option<(Vec<Reference>, &str)> {
    let sure = DEPENDS_ON.strip(text);
    let rest = skip_decoration(sure.or_else(|| AFTER.strip(text))?);
    let labelled = TASK.strip(rest).map(skip_decoration);
    let is_sure = sure.is_some() || labelled.is_some();
    // A number that a word follows may be an amount, as in `depends on 3 services`.
    let is_amount = |rest: &str| {
        let next = first_word(rest.trim_start_matches(' '));
        labelled.is_none()
            && next.starts_with(|c: char| c.is_ascii_alphabetic())
            && !AFTER_AN_ID.has(next)
    };
    let split = |text| {
        let text = TASK.strip(text).and_then(|rest| rest.strip_prefix(' ')).unwrap_or(text);
        split_lettered(text).or_else(|| {
            let (number, rest) = id::split_number(text)?;
            // As in `002-export` and `2.x`.
            let is_name = rest
                .strip_prefix(['-', '_'])
                .is_some_and(|rest| rest.starts_with(char::is_alphabetic))
                || rest.strip_prefix('.').is_some_and(|rest| first_word(rest) == "x");
            let is_id = match number.contains('.') {
                true => is_sure || !is_amount(rest),
                false => is_sure && !is_amount(rest),
            };
            (is_id && !is_name).then_some((number, rest))
        })
    };
    let (written, rest) = read_list(labelled.unwrap_or(rest), split);
    let mut references = vec![];
    for Reference { id, is_certain } in written {
        // The list may have one task `T150a-c`, or the three that it stands for.
        let parts = id::lettered_parts(&id);
        let is_task = id::is_task_id(&id) || id::is_numbered(&id) && is_sure && !is_amount(rest);
        references.push(Reference { id, is_certain: is_certain && is_task && parts.is_empty() });
        references.extend(parts.into_iter().map(|id| Reference { id, is_certain: false }));
    }
    references.truncate(MOST);
    (!references.is_empty()).then_some((references, rest))
}

/// Like `id::split_lettered`, where words may run on from the id, as in `依赖T003完成`.
pub fn split_lettered(text: &str) -> Option<(&str, &str)> {
    let ascii = text.bytes().take(64).take_while(u8::is_ascii).count();
    let (id, _) = id::split_lettered(&text[..ascii])?;
    // In `T001-003`, the hyphen makes a range.
    let is_range = |(first, last): &(&str, &str)| match (Counter::of(first), Counter::of(last)) {
        (Some(first), Some(last)) => last.stem.is_empty() && first.width.min(last.width) > 1,
        _ => false,
    };
    let id = id.split_once('-').filter(is_range).map_or(id, |(first, _)| first);
    Some(text.split_at(id.len()))
}
