//! The ways in which the files of a directory are numbered.
//!
//! ```text
//! name   = [word [sep]] (digits | time) [minor] sep slug
//! sep    = "-" | "_" | "__" | the end of the name
//!
//!                         prefix  start                   minor
//! 0002_users                      Sequence 2
//! ADR-002-use-postgres    ADR-    Sequence 2
//! V2_1__add_index         V       Sequence 2              _1
//! V20240116.1__add_index  V       Time "20240116"         .1
//! 2026-03-01-notes                Time "2026-03-01"
//! ```

use base::time::Time;
use project::Stamp;

/// What follows a name's prefix.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Start<'a> {
    Sequence { value: u32, width: usize },
    Time(&'a str),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Name<'a> {
    pub prefix: &'a str,
    pub start: Start<'a>,
    /// The parts of a version after its first, each with the `.` or `_` before it.
    pub minor: &'a str,
    /// The start and the minor parts, as they are written.
    pub number: &'a str,
    pub separator: &'a str,
    pub slug: &'a str,
}

impl<'a> Name<'a> {
    /// Reads a name that has no extension.
    pub fn of(name: &'a str) -> Option<Self> {
        let letters = name.bytes().take_while(u8::is_ascii_alphabetic).count();
        let has_separator = letters > 0 && name[letters..].starts_with(['-', '_']);
        let (prefix, text) = name.split_at(letters + usize::from(has_separator));
        // After a prefix, groups of digits are a version's parts unless they give a time of day.
        let is_time = |(time, rest): &(&str, &str)| {
            letters == 0 || has_time_of_day(time) && !rest.contains("__")
        };
        let (start, rest) = match first_date(text).filter(is_time) {
            Some((time, rest)) => (Start::Time(time), rest),
            None => first_digits(text)?,
        };
        let minor = rest
            .split_once("__")
            .map(|(minor, _)| minor)
            .filter(|minor| minor.starts_with(['.', '_']));
        let is_minor = |minor: &&str| minor_parts(minor).all(|part| part.parse::<u64>().is_ok());
        let minor = minor.filter(|_| letters > 0).filter(is_minor).unwrap_or_default();
        let rest = &rest[minor.len()..];
        let number = &text[..text.len() - rest.len()];
        let slug = rest.trim_start_matches(['-', '_']);
        let separator = &rest[..rest.len() - slug.len()];
        let name = Self { prefix, start, minor, number, separator, slug };
        (rest.is_empty() || !separator.is_empty()).then_some(name)
    }

    /// Whether it has the form `V2__slug`, in which even a date may be used only once.
    pub fn is_version(&self) -> bool {
        !self.prefix.is_empty() && self.separator == "__"
    }

    /// Whether it has a number of its own, unlike the words `s3-setup` and `utf-8-notes`.
    pub fn is_numbered(&self) -> bool {
        let Start::Sequence { width, .. } = self.start else { return true };
        let prefix = self.prefix;
        let is_label =
            prefix.ends_with(['-', '_']) && (width >= 2 || prefix == prefix.to_uppercase());
        prefix.is_empty() || is_label || width >= 3 || self.is_version()
    }

    /// Where it comes in order. `1`, `001` and `1.0` are in one place, and `1.10` is after `1.9`.
    pub fn position(&self) -> Position {
        let mut minor: Vec<u64> = minor_parts(self.minor).flat_map(str::parse).collect();
        while minor.last() == Some(&0) {
            minor.pop();
        }
        match self.start {
            Start::Sequence { value, .. } => Position::Number(value, minor),
            Start::Time(time) => Position::Time(digits_of(time), minor),
        }
    }

    /// Whether no other name with its prefix may have its position. Many may have one date.
    pub fn is_unique(&self) -> bool {
        match self.start {
            Start::Sequence { .. } => self.is_numbered(),
            Start::Time(time) => has_time_of_day(time) || self.is_version(),
        }
    }

    /// Whether the two differ at most in their prefix, as `V2__users` and `U2__users` do.
    pub fn is_twin_of(&self, other: &Name) -> bool {
        (self.number, self.separator, self.slug) == (other.number, other.separator, other.slug)
            && self.prefix.is_empty() == other.prefix.is_empty()
    }

    /// The number with its last minor part one higher: `1_253` after `1_252`, `7.1` after `7`.
    pub fn next_minor(&self) -> String {
        let Some(last) = minor_parts(self.minor).last() else {
            return format!("{}.1", self.number);
        };
        let next = last.parse::<u128>().unwrap_or_default() + 1;
        let width = last.len();
        format!("{}{next:0width$}", &self.number[..self.number.len() - width])
    }
}

#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub enum Position {
    Number(u32, Vec<u64>),
    Time(String, Vec<u64>),
}

/// Without extensions, `001_x.up.sql` and `001_x.down.sql` are one name, and `7.md` is a number,
/// as `7.do.add-users.sql` is.
pub fn stem_of(mut name: &str) -> &str {
    if let Some((number, rest)) = name.split_once('.')
        && rest.starts_with(char::is_alphabetic)
        && Name::of(number).is_some_and(|name| name.slug.is_empty() && name.is_numbered())
    {
        return number;
    }
    while let Some((stem, extension)) = name.rsplit_once('.')
        && extension.starts_with(|c: char| c.is_ascii_alphabetic())
        && extension.chars().all(|c| c.is_ascii_alphanumeric())
    {
        name = stem;
    }
    name
}

fn minor_parts(minor: &str) -> impl Iterator<Item = &str> {
    minor.strip_prefix(['.', '_']).unwrap_or(minor).split_terminator(['.', '_'])
}

/// The date, with any time of day, that `text` begins with, and what follows it.
fn first_date(text: &str) -> Option<(&str, &str)> {
    let (Stamp::Date(_), slug) = Stamp::split(text.as_bytes())? else { return None };
    Some(text.split_at(text[..text.len() - slug.len()].trim_end_matches(['-', '_']).len()))
}

/// The digits that `text` begins with, and what follows them.
fn first_digits(text: &str) -> Option<(Start<'_>, &str)> {
    let (digits, rest) = text.split_at(text.bytes().take_while(u8::is_ascii_digit).count());
    let width = digits.len();
    match Stamp::of(digits.as_bytes()).and_then(Stamp::number) {
        Some(value) => Some((Start::Sequence { value, width }, rest)),
        None => (8..=18).contains(&width).then_some((Start::Time(digits), rest)),
    }
}

fn digits_of(time: &str) -> String {
    time.chars().filter(char::is_ascii_digit).collect()
}

pub fn has_time_of_day(time: &str) -> bool {
    digits_of(time).len() > 8
}

/// Whether `time` starts with its year, or counts from 1970, so that a later one sorts after it.
/// A quarter, as in `2026-Q3`, and an unpadded month are not forms that a new name can follow.
pub fn sorts_by_time(time: &str) -> bool {
    let starts_with_year = time.split(['-', '_']).next().is_some_and(|first| first.len() != 2);
    starts_with_year && !time.contains(['Q', 'q', 'H', 'h', 'W', 'w']) && digits_of(time).len() != 5
}

/// `now` in the form of `latest`, or the moment after `latest` if the clock is not past it. A date
/// alone is never moved on, since several names may have one.
pub fn time_after(latest: &str, now: Time) -> String {
    let old = digits_of(latest);
    let length = old.len();
    // Seconds or milliseconds since 1970 start with a 1 until the year 2033.
    let counts_from_1970 = matches!(length, 10 | 13) && !old.starts_with("20");
    let lacks_century = length == 6 && !old.starts_with("20");
    let digits = |time: Time| {
        let all =
            if counts_from_1970 { time.seconds().to_string() } else { digits_of(&time.compact()) };
        let all = if lacks_century { &all[2..] } else { &all };
        format!("{all:0<length$.length$}")
    };
    let new = match digits(now) {
        new if new > old || !has_time_of_day(latest) => new,
        // A time without seconds is taken at its last one, so that the next is in the next minute.
        _ => match Time::from_digits(&format!("{old}{}", "59".repeat(7 - length.min(14) / 2))) {
            Some(time) => digits(time.next_second()),
            None => format!("{:0length$}", old.parse::<u64>().unwrap_or_default() + 1),
        },
    };
    let mut new = new.chars();
    latest.chars().map(|c| if c.is_ascii_digit() { new.next().unwrap_or('0') } else { c }).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_are_read() {
        let sequence = |value, width| Start::Sequence { value, width };
        for (name, expected) in [
            ("0002_users", Some(("", sequence(2, 4), "", "_", "users"))),
            ("00000002_b", Some(("", sequence(2, 8), "", "_", "b"))),
            ("7", Some(("", sequence(7, 1), "", "", ""))),
            ("ADR-002-use-x", Some(("ADR-", sequence(2, 3), "", "-", "use-x"))),
            ("V2__x", Some(("V", sequence(2, 1), "", "__", "x"))),
            ("V2.1__x", Some(("V", sequence(2, 1), ".1", "__", "x"))),
            ("V20240116_1__x", Some(("V", Start::Time("20240116"), "_1", "__", "x"))),
            ("V20260301101500__x", Some(("V", Start::Time("20260301101500"), "", "__", "x"))),
            ("2026_03_01_101500_x", Some(("", Start::Time("2026_03_01_101500"), "", "_", "x"))),
            ("1772360100000-x", Some(("", Start::Time("1772360100000"), "", "-", "x"))),
            ("2fa", None),
            ("README", None),
        ] {
            let read = Name::of(name).map(|n| (n.prefix, n.start, n.minor, n.separator, n.slug));
            assert_eq!(read, expected, "{name}");
        }
    }

    #[test]
    fn a_later_time_keeps_the_form() {
        let now = Time::from_digits("20260301101500").unwrap();
        for (latest, expected) in [
            ("20250101000000", "20260301101500"),
            ("20301231235959", "20310101000000"),
            ("2025_01_01_000000", "2026_03_01_101500"),
            ("202501010000", "202603011015"),
            ("203003011059", "203003011100"),
            ("2030030123", "2030030200"),
            ("2026-03-01", "2026-03-01"),
            ("250102", "260301"),
            ("202501", "202603"),
            ("1700000000000", "1772360100000"),
            ("1900000000", "1900000001"),
        ] {
            assert_eq!(time_after(latest, now), expected);
        }
    }
}
