//! The words of a task: its id, its tags and its text.
//!
//! ```text
//! words = (id | tag)*  text  tag*
//! tag   = [P] | (P) | [US1] | [US1, US2] | [US1-US3] | [US2/FR-004] | [anything short]
//! ```
//!
//! Emphasis may stand around any part, and a colon or a dash after it. So
//! `**T004 [P]**: [API] Add x [US1]` has the id `T004`, is parallel, belongs to `US1`, and has the
//! text `[API] Add x`: a tag that says anything we do not read stays in the text.

use std::borrow::Cow;

use super::id;

const LONGEST_TAG: usize = 40;

#[derive(Default)]
pub struct Title<'a> {
    pub id: Option<&'a str>,
    pub parallel: bool,
    /// What stands between the tags at the start and those at the end.
    sentence: &'a str,
    /// Emphasis that opens before the id and closes in the sentence, as in `**T1: Add** x`.
    open_emphasis: &'a str,
}

/// What stands between a pair of brackets.
#[derive(Clone, Copy)]
struct Tag<'a>(&'a str);

impl<'a> Title<'a> {
    /// Finds the id and `[P]`, and allocates nothing.
    pub fn of(words: &'a str) -> Self {
        Self::read(words, true, |_| {})
    }

    /// Calls `on_tag` for each tag but the id's, in the order of the words.
    fn read(words: &'a str, may_have_id: bool, mut on_tag: impl FnMut(Tag<'a>)) -> Self {
        let mut title = Self::default();
        let mut rest = words.trim();
        loop {
            let bare = without_emphasis(rest);
            let after = if let Some((tag, after)) = Tag::at_start(bare) {
                if may_have_id
                    && title.id.is_none()
                    && let Some(id) = tag.as_id()
                {
                    title.id = Some(id);
                } else {
                    title.parallel |= tag.is_parallel();
                    on_tag(tag);
                }
                after
            } else if may_have_id
                && title.id.is_none()
                && let Some((id, after)) = split_id(bare)
            {
                title.id = Some(id);
                let after = after.strip_prefix('\\').unwrap_or(after);
                after.strip_prefix([')', '、']).unwrap_or(after)
            } else {
                break;
            };
            if bare.len() < rest.len() {
                title.open_emphasis = &rest[..rest.len() - bare.len()];
            }
            rest = title.skip_separator(after);
        }
        title.sentence = rest;
        // With no id, a tag at the end is more often the subject of the sentence.
        while title.id.is_some()
            && let Some((before, tag)) = Tag::at_end(title.sentence)
            && tag.is_understood()
        {
            title.sentence = before;
        }
        let mut tail = rest[title.sentence.len()..].trim_start();
        while let Some((tag, after)) = Tag::at_start(tail) {
            title.parallel |= tag.is_parallel();
            on_tag(tag);
            tail = after.trim_start();
        }
        title
    }

    /// Skips what ends an id or a tag: a stop, closing emphasis, a colon, a dash.
    fn skip_separator(&mut self, text: &'a str) -> &'a str {
        // Nearly always, it is one space.
        if let [b' ', b'[' | b'A'..=b'Z' | b'a'..=b'z', ..] = text.as_bytes() {
            return &text[1..];
        }
        let text = text.strip_prefix([':', '：', '.']).unwrap_or(text);
        let rest = without_emphasis(text);
        let still_open = self.open_emphasis.len().saturating_sub(text.len() - rest.len());
        self.open_emphasis = &self.open_emphasis[..still_open];
        let rest = rest.trim_start_matches([':', '：']).trim_start();
        let after_dash = rest.strip_prefix(['-', '—', '–']).and_then(|rest| rest.strip_prefix(' '));
        after_dash.unwrap_or(rest)
    }
}

/// `text` with a space for each no-break space, as text pasted from a web page has them.
pub fn with_plain_spaces(text: Cow<str>) -> Cow<str> {
    if !text.is_ascii() && text.contains('\u{a0}') {
        text.replace('\u{a0}', " ").into()
    } else {
        text
    }
}

/// The words without the id and the tags that are understood.
pub fn text(words: &str) -> String {
    text_of(words, true)
}

/// Like `text`, where the list may have shown that what opens the words is no id.
pub fn text_of(words: &str, may_have_id: bool) -> String {
    let mut text = String::new();
    let title = Title::read(words, may_have_id, |tag| {
        if !tag.is_understood() {
            text.extend(["[", tag.0.trim(), "] "]);
        }
    });
    match title.open_emphasis {
        "" => text.push_str(title.sentence),
        marks => text.push_str(&title.sentence.replacen(marks, "", 1)),
    }
    text.truncate(text.trim_end().len());
    text
}

/// The stories that the tags name, with ranges filled in.
pub fn stories(words: &str) -> Vec<String> {
    let mut stories = vec![];
    Title::read(words, true, |tag| {
        for part in tag.parts().filter(|part| is_story(part)) {
            if stories.len() < super::id_list::MOST {
                stories.extend(story_range(part).unwrap_or_else(|| vec![part.to_owned()]));
            }
        }
    });
    stories
}

fn without_emphasis(text: &str) -> &str {
    &text[text.bytes().take_while(|byte| matches!(byte, b'*' | b'_' | b'`' | b'~')).count()..]
}

/// The id that opens `text`. After the word `Task`, any number is one.
fn split_id(text: &str) -> Option<(&str, &str)> {
    match text.split_at_checked(5) {
        Some((word, rest)) if word.eq_ignore_ascii_case("Task ") => {
            id::split_lettered(rest).or_else(|| id::split_number(rest))
        }
        _ => id::split_lettered(text).or_else(|| id::split_numbered(text)),
    }
}

impl<'a> Tag<'a> {
    /// The tag that opens `text`, and what follows it. `[a](b)` is a link.
    fn at_start(text: &'a str) -> Option<(Self, &'a str)> {
        if let Some(after) = text.strip_prefix("(P)") {
            return Some((Self("P"), after));
        }
        let inside = text.strip_prefix('[')?;
        let length = inside.bytes().take(LONGEST_TAG + 1).position(|byte| byte == b']')?;
        let after = &inside[length + 1..];
        (!after.starts_with('(')).then_some((Self(&inside[..length]), after))
    }

    /// The tag that ends `text`, after what comes before it. `list[P]` has none.
    fn at_end(text: &'a str) -> Option<(&'a str, Self)> {
        let (before, inside) = match text.strip_suffix("(P)") {
            Some(before) => (before, "P"),
            None => text.strip_suffix(']')?.rsplit_once('[')?,
        };
        let is_tag = before.ends_with([' ', ']']) && inside.len() <= LONGEST_TAG;
        is_tag.then_some((before.trim_end(), Self(inside)))
    }

    /// `[T005]` and `[1.2]` are ids in brackets.
    fn as_id(self) -> Option<&'a str> {
        let inside = self.0.trim();
        let (id, rest) = id::split_lettered(inside).or_else(|| id::split_numbered(inside))?;
        (rest.is_empty() && !is_story(id)).then_some(id)
    }

    fn parts(self) -> impl Iterator<Item = &'a str> {
        self.0.strip_prefix("Story:").unwrap_or(self.0).split([',', '/', '+', '&']).map(str::trim)
    }

    fn is_parallel(self) -> bool {
        is_parallel(self.0)
            || self.0.bytes().any(|byte| matches!(byte, b'P' | b'p'))
                && self.parts().any(is_parallel)
    }

    fn is_understood(self) -> bool {
        self.parts().all(|part| is_parallel(part) || is_story(part))
    }
}

fn is_parallel(part: &str) -> bool {
    part.eq_ignore_ascii_case("P")
}

/// What follows `US` in `US1`, `US-1` or `us 1`.
pub fn story_number(name: &str) -> Option<&str> {
    let (letters, rest) = name.split_at_checked(2)?;
    let number = letters.eq_ignore_ascii_case("US").then(|| rest.trim_start_matches(['-', ' ']))?;
    id::is_numbered(number).then_some(number)
}

fn is_story(part: &str) -> bool {
    story_number(part).is_some()
}

/// The stories of `US1-US3` or `US1–3`.
fn story_range(part: &str) -> Option<Vec<String>> {
    let (from, to) = story_number(part)?.split_once(['-', '–', '~'])?;
    let first = part[..part.len() - story_number(part)?.len() + from.len()].trim_end();
    let to = story_number(to.trim()).unwrap_or(to.trim()).parse().ok()?;
    let counter = id::Counter::of(first).filter(|counter| counter.number < to)?;
    let last = counter.with(to);
    Some([vec![first.to_owned()], id::between(first, &last), vec![last]].concat())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn words_are_taken_apart() {
        // The id, P if parallel, the stories and the text.
        for (words, parts) in [
            ("T001 [P] [US1] Add x", "T001|P|US1|Add x"),
            ("**T004 [P]**: [API] Add x [US1]", "T004|P|US1|[API] Add x"),
            ("**T006: Add** x", "T006|||Add x"),
            ("[US12] [T005] - Add x", "T005||US12|Add x"),
            ("T001 [US2/FR-004] Add x", "T001||US2|[US2/FR-004] Add x"),
            ("T001 [US1-US3] Add x", "T001||US1 US2 US3|Add x"),
            ("T001 [P, US1–2] Add x", "T001|P|US1 US2|Add x"),
            ("T001 Add x [US1] [US2] [P]", "T001|P|US1 US2|Add x"),
            ("T001 Read list[P]", "T001|||Read list[P]"),
            ("2.1 (P) Write rows", "2.1|P||Write rows"),
            ("**2.1** Write rows (P)", "2.1|P||Write rows"),
            ("1\\. Write rows", "1|||Write rows"),
            ("2) Write 1.2", "2|||Write 1.2"),
            ("Task 2: Add pins [P]", "2|P||Add pins"),
            ("Check each [P]", "|||Check each [P]"),
            ("[docs](a.md) are read", "|||[docs](a.md) are read"),
        ] {
            let title = Title::of(words);
            let parallel = if title.parallel { "P" } else { "" };
            let found = [title.id.unwrap_or(""), parallel, &stories(words).join(" "), &text(words)];
            assert_eq!(found.join("|"), parts, "{words}");
        }
    }
}
