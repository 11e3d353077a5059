//! Cutting a text into clauses, and telling a name from prose.
//!
//! ```text
//! text     = sentence ((". " | ";") sentence)*
//! sentence = clause (("," | " + " | "·") clause)*     marks in brackets or backticks do not count
//! clause   = denial | prose | name [dash remark]
//! ```
//!
//! `leaflet — maps. Tiles come from the cache, no CDN` has three clauses: the name `leaflet` with a
//! remark, prose, and a denial. A name may have a description: `zod for the forms`.

use crate::label::before_brackets;
use crate::phrases::Phrases;

/// How a clause starts that says what is not used.
static DENIALS: Phrases = Phrases::new(
    "no |not |nothing |none |zero |without |sin |sem |\
    无需|无新|無需|無新|不引入|不新增|不使用|不需|不依",
);
/// How it ends, in the languages that deny last.
const LATE_DENIALS: [&str; 4] = ["なし", "不使用", "不要", "없음"];
/// What may stand before a name, and is no part of it.
static LEAD_INS: Phrases = Phrases::new("and |plus |uses |reuses |reuse |adds |reutiliza |usa ");

/// Words that end a name and start its description: `zod for the forms`.
static DESCRIPTION_STARTS: Phrases = Phrases::new(
    "for|with|via|from|in|as|to|per|on|at|by|already|only|used|needed|required|para|con|com|de|en|vía",
);
/// Words that only a sentence has.
static VERBS: Phrases = Phrases::new(
    "is|are|was|were|be|has|have|does|do|will|would|can|cannot|may|must|should|\
    which|that|we|it|they|use|uses|reuses|needs|requires|remains|\
    remain|stays|stay|comes|adds|depends|depend|provides|handles|\
    es|son|está|están|se|que|é|são",
);
static ARTICLES: Phrases = Phrases::new("the|a|an|this|these|our|its|el|la|los|las|un|una|um|uma");
/// What only a sentence has, in the scripts that set no spaces between words.
const PARTICLES: [&str; 9] = ["を", "は", "が", "ます", "是", "通过", "通過", "니다", "한다"];
/// Words that say how things stand with the names that follow.
static STATUS_WORDS: Phrases = Phrases::new("all|already|present|unchanged|new|added|this");
/// Few packages have a name of this many words.
const LONG_PHRASE: usize = 5;

/// The mark that ends a clause.
#[derive(Clone, Copy, PartialEq)]
pub enum Mark {
    Comma,
    /// `、`, which joins the members of one clause, so that a denial covers them all.
    ListComma,
    Semicolon,
    FullStop,
}

pub struct Clause<'a> {
    pub text: &'a str,
    pub mark: Mark,
}

#[derive(Debug, PartialEq)]
pub enum Kind<'a> {
    Name {
        name: &'a str,
        has_remark: bool,
    },
    /// `不使用 Gorm`, whose denial also covers the names that a `ListComma` joins to it.
    Denial,
    /// `ORM不使用`, whose denial covers nothing after it.
    LateDenial,
    /// The start of a sentence, whose further clauses are prose too.
    Prose,
}

/// The characters of `text` that are in neither brackets nor backticks, with their offsets.
pub fn outside_brackets(text: &str) -> impl Iterator<Item = (usize, char)> {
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

fn mark(before: &str, c: char, after: &str) -> Option<Mark> {
    let is_abbreviation = || ["e.g", "i.e", " vs", "incl"].iter().any(|end| before.ends_with(end));
    match c {
        // Without a space after it, a comma may be part of a number or a range: `1,000`, `>=2,<3`.
        ',' if after.starts_with(|c: char| c.is_ascii_digit() || "<>=!".contains(c)) => None,
        ',' | '，' => Some(Mark::Comma),
        // Without spaces these are parts of names: `libc++`, `DALL·E`.
        '+' | '·' | '•' | '|' if before.ends_with([' ', '）']) && after.starts_with(' ') => {
            Some(Mark::Comma)
        }
        '、' => Some(Mark::ListComma),
        ';' | '；' => Some(Mark::Semicolon),
        '.' if after.starts_with(' ') && !is_abbreviation() => Some(Mark::FullStop),
        '。' => Some(Mark::FullStop),
        _ => None,
    }
}

/// The clauses of `text` that are not empty.
pub fn clauses(text: &str) -> impl Iterator<Item = Clause<'_>> {
    let marks = outside_brackets(text).filter_map(|(at, c)| {
        let next = at + c.len_utf8();
        Some((at..next, mark(&text[..at], c, &text[next..])?))
    });
    let mut start = 0;
    marks.chain([(text.len()..text.len(), Mark::FullStop)]).filter_map(move |(place, mark)| {
        let clause = text[start..place.start].trim().trim_end_matches(['.', ':']);
        start = place.end;
        let text = LEAD_INS.after(clause).unwrap_or(clause);
        (!text.is_empty()).then_some(Clause { text, mark })
    })
}

pub fn is_denial(clause: &str) -> bool {
    DENIALS.after(clause).is_some() || is_late_denial(clause)
}

fn is_late_denial(clause: &str) -> bool {
    !clause.is_ascii() && LATE_DENIALS.iter().any(|end| before_brackets(clause).ends_with(end))
}

/// What `clause` is. After a full stop, or after prose, more prose is likelier than another name:
/// then `expects_prose` is set, and less evidence will do.
pub fn classify(clause: &str, expects_prose: bool) -> Kind<'_> {
    let dash = outside_brackets(clause).find(|&(at, c)| {
        c == '—' || c == ' ' && [" – ", " - ", " -- "].iter().any(|d| clause[at..].starts_with(d))
    });
    let (name, remark) = clause.split_at(dash.map_or(clause.len(), |(at, _)| at));
    let (name, remark) = (name.trim_end(), remark.trim_start_matches([' ', '—', '–', '-']));
    let has_remark = dash.is_some();
    if is_late_denial(name) {
        Kind::LateDenial
    } else if is_denial(name) {
        // A remark on a denial gives reasons, and runs to the end of the sentence.
        if has_remark { Kind::Prose } else { Kind::Denial }
    } else if !remark.is_empty() && is_lead_in(name) {
        let is_name = !is_denial(remark) && !is_prose(remark, true);
        if is_name { Kind::Name { name: remark, has_remark: false } } else { Kind::Prose }
    } else if is_prose(name, expects_prose) {
        Kind::Prose
    } else {
        Kind::Name { name, has_remark }
    }
}

/// A clause's words outside brackets and code spans. Each code span leaves one word, a backtick.
fn bare_text(clause: &str) -> String {
    outside_brackets(clause).map(|(_, c)| c).filter(|&c| c != ')').collect()
}

/// Whether `words` go on as a name does, with words such as `Hook`, `7.2` or a code span.
fn is_all_name(words: &[&str]) -> bool {
    !words.iter().skip(1).any(|word| word.starts_with(char::is_lowercase))
}

fn is_prose(clause: &str, expects_prose: bool) -> bool {
    let bare = bare_text(clause);
    if bare.is_ascii() && !bare.trim_ascii().contains(' ') {
        return false;
    }
    let words: Vec<_> = bare.split_whitespace().collect();
    let any_of = |words: &[&str], list: &Phrases| words.iter().any(|word| list.has(word));
    // The subject is what the clause is about: all that stands before a description.
    let ends_subject = |word: &&str| word.ends_with(':') || DESCRIPTION_STARTS.has(word);
    let subject = &words[..words.iter().position(ends_subject).unwrap_or(words.len())];
    let is_plain_name = is_all_name(subject);
    // Chinese and Japanese have about three characters to a word.
    let wide_words = bare.chars().filter(|c| ('\u{3040}'..='\u{9fff}').contains(c)).count() / 3;

    // An article after the first word follows a verb, be it one that we do not know.
    let is_sentence = any_of(subject, &VERBS)
        || any_of(subject.get(1..).unwrap_or_default(), &ARTICLES)
        || any_of(&words, &VERBS) && (expects_prose || !is_plain_name)
        || PARTICLES.iter().any(|particle| bare.contains(particle))
        || wide_words > LONG_PHRASE;
    let is_long = !is_plain_name && words.len() >= LONG_PHRASE || wide_words >= 3;
    is_sentence || expects_prose && is_long
}

/// Whether `text`, which stands before a dash, leads up to names: `all already present`.
fn is_lead_in(text: &str) -> bool {
    let bare = bare_text(text);
    let words: Vec<_> = bare.split_whitespace().collect();
    words.len() >= 3
        && !bare.contains(|c: char| c.is_ascii_digit())
        && !words.iter().skip(1).any(|word| word.starts_with(char::is_uppercase))
        && words.iter().any(|word| STATUS_WORDS.has(word))
        && words[0] != "`"
}

pub fn is_version(word: &str) -> bool {
    word.trim_start_matches(['v', '^', '~', '>', '=']).starts_with(|c: char| c.is_ascii_digit())
}

/// Whether a version with a dot follows the name that `clause` starts with: `Qt 6.5`.
pub fn is_versioned(clause: &str) -> bool {
    let words = clause.split(' ').take(4).take_while(|word| !word.starts_with('('));
    words.skip(1).any(|word| is_version(word) && word.contains('.'))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_text_is_cut_outside_brackets() {
        for (text, expected) in [
            ("a (b, c), `d, e`; and f.", "a (b, c)/`d, e`/f"),
            ("Koa · knex + DALL·E", "Koa/knex/DALL·E"),
            ("Vue.js 3.4. One, e.g. Vite", "Vue.js 3.4/One/e.g. Vite"),
            ("pydantic>=2,<3、rich", "pydantic>=2,<3/rich"),
        ] {
            assert_eq!(clauses(text).map(|c| c.text).collect::<Vec<_>>().join("/"), expected);
        }
    }

    #[track_caller]
    fn check(clause: &str, expects_prose: bool, expected: Kind) {
        assert_eq!(classify(clause, expects_prose), expected, "{clause}");
    }

    #[test]
    fn a_clause_is_classified() {
        let name = |name, has_remark| Kind::Name { name, has_remark };
        check("leaflet — it is there", false, name("leaflet", true));
        check("leaflet - maps", false, name("leaflet", true));
        check("React Hook Form 7 (it is new)", true, name("React Hook Form 7 (it is new)", false));
        check("zod for the forms", true, name("zod for the forms", false));
        check("go test for the API", false, name("go test for the API", false));
        check("Tiles come from the cache", true, Kind::Prose);
        check(
            "Bootstrap classes already used here",
            false,
            name("Bootstrap classes already used here", false),
        );
        check("all already present — JUnit 5", false, name("JUnit 5", false));
        check("which is there", false, Kind::Prose);
        check("Parsing uses `Ripper`", false, Kind::Prose);
        check("既存のパーサーを再利用する", false, Kind::Prose);
        check("No ORM", false, Kind::Denial);
        check("no ORM — too slow", false, Kind::Prose);
    }
}
