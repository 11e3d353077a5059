//! The ids in running text.
//!
//! `Covers FR-004, 2.1 and User Stories 1 & 3` mentions `fr4`, `2.1`, `us1` and `us3`.

use bstr::ByteSlice;

use super::{id, shape};
use crate::vocabulary::requirement::JOINERS;

pub struct Mention {
    /// The offset of its first byte in the text.
    pub start: usize,
    pub end: usize,
    /// As [`id::key`] gives it.
    pub key: String,
}

/// Each labelled or coined id, story and number in `text`, in order.
pub fn mentions(text: &[u8]) -> impl Iterator<Item = Mention> {
    let mut at = 0;
    // Where the last story ended, since a number may follow it with no word of its own.
    let mut story_end = None;
    std::iter::from_fn(move || {
        while at < text.len() {
            let (start, rest) = (at, &text[at..]);
            let (prefix, written, length) = if let Some(end) = id::labelled_len(rest) {
                ("", &rest[..end], end)
            } else if let Some((number, after)) = shape::story_number(rest) {
                ("US", number, rest.len() - after.len())
            } else if let Some(end) = id::coined_len(rest) {
                ("", &rest[..end], end)
            } else if let Some(end) = id::number_len(rest) {
                let is_story =
                    story_end.is_some_and(|end| JOINERS.has_bytes(text[end..start].trim_ascii()));
                (if is_story { "US" } else { "" }, &rest[..end], end)
            } else {
                at += rest.iter().take_while(|b| b.is_ascii_alphanumeric()).count().max(1);
                continue;
            };
            at += length;
            story_end = (prefix == "US").then_some(at);
            return Some(Mention {
                start,
                end: at,
                key: id::key(&format!("{prefix}{}", written.as_bstr())),
            });
        }
        None
    })
}

/// The parts of a task's text that could be the name of a requirement: those between marks, as in
/// `Build "Monthly totals"` and `_Requirement: Monthly totals_`.
pub fn possible_names(text: &str) -> impl Iterator<Item = &str> {
    let phrases = text.split(|c| "\"“”`*_()[]:;\n".contains(c));
    phrases.map(|phrase| phrase.trim_matches([' ', '.'])).filter(|phrase| !phrase.is_empty())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ids_are_found_at_the_start_of_words() {
        for (text, expected) in [
            ("Covers FR-004, 2.1 and User Stories 1 & 3", "fr4 2.1 us1 us3"),
            ("(US2/FR-1a) 见用户故事 4", "us2 fr1a us4"),
            ("BUS1 status 2, v2", "2"),
        ] {
            let keys: Vec<_> = mentions(text.as_bytes()).map(|mention| mention.key).collect();
            assert_eq!(keys.join(" "), expected, "{text}");
        }
    }
}
