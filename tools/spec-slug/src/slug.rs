//! From a description to its slug.

use base::word::{is_mark, is_one_of};

use crate::grapheme;

/// Words that say nothing about a feature.
const STOP_WORDS: &str = "a about add am an and are as at be been being but by can could did do \
    does doesnt dont for from get had has have i if im in into is isnt it its let lets like may me might must my need of on \
    or our please set shall should so that the their them then these they this those to us \
    want was we were will with would you your";

const APOSTROPHES: [char; 3] = ['\'', '’', 'ʼ'];

/// The emoji that Unicode also counts as letters.
const EMOJI_LETTERS: [char; 6] = ['ℹ', 'Ⓜ', '🅰', '🅱', '🅾', '🅿'];
/// What makes an emoji of the digit before it.
const KEYCAPS: [&str; 2] = ["\u{fe0f}\u{20e3}", "\u{20e3}"];

pub struct Style {
    /// Zero for all.
    pub words: usize,
    pub max_bytes: usize,
    pub separator: &'static str,
    pub drop_stop_words: bool,
}

/// The slug, which is empty if the description has no letter or digit that fits.
pub fn slug(description: &str, style: &Style) -> String {
    let description = &without_emoji(description);
    let is_telling = |word: &String| !is_one_of(word.as_bytes(), STOP_WORDS);
    let drop = style.drop_stop_words && words(description).any(|word| is_telling(&word));
    let count = if style.words == 0 { usize::MAX } else { style.words };
    let mut kept = words(description).filter(|word| !drop || is_telling(word)).take(count);
    let mut slug = kept.next().unwrap_or_default();
    if slug.len() > style.max_bytes {
        slug.truncate(grapheme::last_start(&slug, style.max_bytes));
        return slug;
    }
    for word in kept {
        if slug.len() + style.separator.len() + word.len() > style.max_bytes {
            break;
        }
        slug.extend([style.separator, &word]);
    }
    slug
}

/// `text` with a space for each emoji that would pass for a letter or a digit.
fn without_emoji(text: &str) -> String {
    let plain = |(at, c): (usize, char)| {
        let is_key = KEYCAPS.iter().any(|cap| text[at + c.len_utf8()..].starts_with(cap));
        if is_key || EMOJI_LETTERS.contains(&c) { ' ' } else { c }
    };
    text.char_indices().map(plain).collect()
}

fn words(text: &str) -> impl Iterator<Item = String> {
    // An apostrophe does not end a word, and is left out: "user's" is `users`.
    let runs = text.split(|c| !base::word::is_slug_char(c) && !APOSTROPHES.contains(&c));
    // A mark with no letter before it, such as the one that ends many emoji, is no word.
    runs.map(|run| run.replace(APOSTROPHES, "").trim_start_matches(is_mark).to_lowercase())
        .filter(|word| !word.is_empty())
}
