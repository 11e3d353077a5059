//! The ways in which the files of a directory are numbered.
//!
//! ```text
//! name   = time sep slug | [word [sep]] digits [minor] sep slug
//! sep    = "-" | "_" | "__" | the end of the name
//!
//! 0002_users              Sequence  prefix ""      2
//! ADR-002-use-postgres    Sequence  prefix "ADR-"  2
//! V2_1__add_index         Sequence  prefix "V"     2, minor "_1"
//! 20260301101500_users    Time      "20260301101500"
//! 2026-03-01-notes        Time      "2026-03-01"
//! ```

use base::time::Time;
use project::Stamp;

/// What a name begins with.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Start<'a> {
    Sequence { prefix: &'a str, value: u32, width: usize, minor: &'a str },
    Time(&'a str),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Name<'a> {
    pub start: Start<'a>,
    pub separator: &'a str,
    pub slug: &'a str,
}

impl<'a> Name<'a> {
    /// Reads a name that has no extension.
    pub fn of(name: &'a str) -> Option<Self> {
        let (start, rest) = match Stamp::split(name.as_bytes()) {
            Some((Stamp::Date(_), slug)) => {
                let time = name[..name.len() - slug.len()].trim_end_matches(['-', '_']);
                (Start::Time(time), &name[time.len()..])
            }
            _ => counted(name)?,
        };
        let slug = rest.trim_start_matches(['-', '_']);
        let separator = &rest[..rest.len() - slug.len()];
        (rest.is_empty() || !separator.is_empty()).then_some(Self { start, separator, slug })
    }

    /// The text that two names must not share, if this one has any. Many may have one date.
    pub fn identity(&self) -> Option<Identity> {
        match self.start {
            Start::Sequence { prefix, value, minor, .. } => Some(Identity::Number {
                prefix: prefix.to_uppercase(),
                value,
                minor: minor.replace('_', "."),
            }),
            Start::Time(time) => has_time_of_day(time).then(|| Identity::Time(time.to_owned())),
        }
    }
}

#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub enum Identity {
    Number { prefix: String, value: u32, minor: String },
    Time(String),
}

/// The start of a name that begins with no date, and what follows it.
fn counted(name: &str) -> Option<(Start<'_>, &str)> {
    let letters = name.bytes().take_while(u8::is_ascii_alphabetic).count();
    let has_separator = letters > 0 && name[letters..].starts_with(['-', '_']);
    let (prefix, rest) = name.split_at(letters + usize::from(has_separator));
    let (digits, rest) = rest.split_at(rest.bytes().take_while(u8::is_ascii_digit).count());
    // Flyway's V2.1__x and V2_1__x.
    let minor = rest.split_once("__").map_or("", |(minor, _)| minor);
    let is_minor = letters > 0 && minor.chars().all(|c| c.is_ascii_digit() || "._".contains(c));
    let (minor, rest) = rest.split_at(if is_minor { minor.len() } else { 0 });
    let width = digits.len();
    match Stamp::of(digits.as_bytes()).and_then(Stamp::number) {
        Some(value) => Some((Start::Sequence { prefix, value, width, minor }, rest)),
        None if (8..=18).contains(&width) && minor.is_empty() => {
            Some((Start::Time(&name[..prefix.len() + width]), rest))
        }
        None => None,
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
        let sequence =
            |prefix, value, width, minor| Start::Sequence { prefix, value, width, minor };
        for (name, expected) in [
            ("0002_users", Some((sequence("", 2, 4, ""), "_", "users"))),
            ("00000002_b", Some((sequence("", 2, 8, ""), "_", "b"))),
            ("7", Some((sequence("", 7, 1, ""), "", ""))),
            ("ADR-002-use-x", Some((sequence("ADR-", 2, 3, ""), "-", "use-x"))),
            ("V2__x", Some((sequence("V", 2, 1, ""), "__", "x"))),
            ("V2.1__x", Some((sequence("V", 2, 1, ".1"), "__", "x"))),
            ("V20260301101500__x", Some((Start::Time("V20260301101500"), "__", "x"))),
            ("2026_03_01_101500_x", Some((Start::Time("2026_03_01_101500"), "_", "x"))),
            ("1772360100000-x", Some((Start::Time("1772360100000"), "-", "x"))),
            ("2fa", None),
            ("README", None),
        ] {
            let read = Name::of(name).map(|name| (name.start, name.separator, name.slug));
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
            ("V202501010000", "V202603011015"),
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
