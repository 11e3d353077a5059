//! The grammar of feature names: sequence numbers, dates and tickets.
//!
//! A name is read as groups of digits, each ended by `-`, `_` or the end of the name.
//!
//! ```text
//! name    = stamp slug
//! stamp   = date [hhmmss] | YYYYMMDDhhmmss | number
//! date    = YYYYMMDD | YYYY MM DD | YYYY MM | DD MM YYYY | MM DD YYYY | recent
//! recent  = YYYYMM | YYMMDD | YY MM DD | YYYY M | YYYY Qn | YYYY Hn | YYYY Wnn, from 2020 to 2035
//! number  = 1 to 7 digits that start no date, or more that are padded with 00
//!
//! 003-maps               number 3, width 3     slug "maps"
//! 2026-07-voice          date 2026-07          slug "voice"
//! 0001-02-03-steps       number 1, width 4     slug "02-03-steps", since 0001 is no year
//! ABC-42-fix-tax         no stamp              slug "fix-tax", after a ticket
//! ```

use std::ops::RangeInclusive;

pub const MAX_NUMBER: u32 = 9_999_999;
/// What `YYYYMMDD` is multiplied by to make room for `hhmmss`.
const TIME_OF_DAY: u64 = 1_000_000;
const RECENT: RangeInclusive<u64> = 2020..=2035;

/// What a name begins with.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Stamp {
    Number {
        value: u32,
        width: u32,
    },
    /// `YYYYMMDDhhmmss` as a number.
    Date(u64),
}

impl Stamp {
    pub fn of(name: &[u8]) -> Option<Self> {
        Self::split(name).map(|(stamp, _)| stamp)
    }

    /// The stamp, and the slug after it.
    pub fn split(name: &[u8]) -> Option<(Self, &[u8])> {
        let first = Digits::at(name)?;
        if name.starts_with(b"00") && first.value <= MAX_NUMBER.into() {
            let number = Self::Number { value: first.value as u32, width: first.width };
            return Some((number, first.rest));
        }
        if let Some((day, rest)) = date(first).or_else(|| recent_date(first)) {
            return Some(match Digits::at(rest).filter(|time| time.width == 6) {
                Some(time) => (Self::Date(day * TIME_OF_DAY + time.value), time.rest),
                None => (Self::Date(day * TIME_OF_DAY), rest),
            });
        }
        match first.width {
            14 => Some((Self::Date(first.value), first.rest)),
            ..=7 => {
                Some((Self::Number { value: first.value as u32, width: first.width }, first.rest))
            }
            _ => None,
        }
    }

    /// Whether two names are a stamp and the same slug, as a name is before and after renumbering.
    pub fn have_one_slug(one: &str, other: &str) -> bool {
        let slug = |name| Self::split(str::as_bytes(name)).map(|(_, slug)| slug);
        slug(one).is_some_and(|own| !own.is_empty() && Some(own) == slug(other))
    }

    pub fn number(self) -> Option<u32> {
        match self {
            Self::Number { value, .. } => Some(value),
            Self::Date(_) => None,
        }
    }

    /// The stamp in a form in which `7` and `007` are equal.
    pub fn without_width(self) -> Self {
        self.number().map_or(self, |value| Self::Number { value, width: 0 })
    }
}

/// A group of digits.
#[derive(Clone, Copy)]
struct Digits<'a> {
    value: u64,
    width: u32,
    /// What follows the `-` or `_` that ends them.
    rest: &'a [u8],
}

impl<'a> Digits<'a> {
    fn at(name: &'a [u8]) -> Option<Self> {
        let width = name.iter().take(15).take_while(|b| b.is_ascii_digit()).count();
        let value =
            name[..width].iter().fold(0, |value, digit| value * 10 + u64::from(digit - b'0'));
        match &name[width..] {
            _ if width == 0 => None,
            rest @ [] | [b'-' | b'_', rest @ ..] => Some(Self { value, width: width as u32, rest }),
            _ => None,
        }
    }

    /// The next group, if it has `width` digits.
    fn then(self, width: u32) -> Option<Self> {
        // In 2026-03-01T1425 the T ends the day.
        let rest = if self.rest.get(2) == Some(&b'T') { &self.rest[..2] } else { self.rest };
        Self::at(rest).filter(|next| next.width == width)
    }
}

fn day_of(year: u64, month: u64, day: u64) -> Option<u64> {
    let is_valid =
        (1900..2200).contains(&year) && (1..=12).contains(&month) && (1..=31).contains(&day);
    is_valid.then_some(year * 10_000 + month * 100 + day)
}

/// The date that starts with `first`, as `YYYYMMDD`, and what follows it.
fn date(first: Digits<'_>) -> Option<(u64, &[u8])> {
    match first.width {
        8 => Some((first.value, first.rest)),
        4 => {
            let month = first.then(2)?;
            let with_day = month
                .then(2)
                .and_then(|day| Some((day_of(first.value, month.value, day.value)?, day.rest)));
            with_day.or(day_of(first.value, month.value, 1).map(|day| (day, month.rest)))
        }
        2 => {
            let second = first.then(2)?;
            let year = second.then(4)?;
            let day_first = day_of(year.value, second.value, first.value);
            Some((day_first.or(day_of(year.value, first.value, second.value))?, year.rest))
        }
        _ => None,
    }
}

/// Like [`date`], for the forms that could as well be a number, and so count only in a few years.
fn recent_date(first: Digits<'_>) -> Option<(u64, &[u8])> {
    let recent = |year, month, day| day_of(year, month, day).filter(|_| RECENT.contains(&year));
    let Digits { value, width, rest } = first;
    match width {
        6 => {
            let with_day = recent(2000 + value / 10_000, value / 100 % 100, value % 100);
            Some((recent(value / 100, value % 100, 1).or(with_day)?, rest))
        }
        4 => {
            let letter = rest.first().filter(|byte| byte.is_ascii_alphabetic());
            let part = Digits::at(&rest[usize::from(letter.is_some())..])?;
            let parts_in_year = match letter.map(u8::to_ascii_uppercase) {
                Some(b'H') => 2,
                Some(b'Q') => 4,
                None => 12,
                Some(b'W') => 53,
                Some(_) => return None,
            };
            let month = part.value.checked_sub(1)? * 12 / parts_in_year + 1;
            Some((recent(value, month, 1)?, part.rest))
        }
        2 => {
            let month = first.then(2)?;
            let day = month.then(2)?;
            Some((recent(2000 + value, month.value, day.value)?, day.rest))
        }
        _ => None,
    }
}

/// Whether a number could as well be a year, as the name of a container often is.
pub(super) fn is_year(stamp: Stamp) -> bool {
    matches!(stamp, Stamp::Number { value: 1990..2100, width: 4 })
}

/// `name` without the date that it may begin with.
pub(super) fn undated(name: &str) -> &[u8] {
    match Stamp::split(name.as_bytes()) {
        Some((Stamp::Date(_), slug)) if !slug.is_empty() => slug,
        _ => name.as_bytes(),
    }
}

/// The slug of a name that ends in a date, `auth_20260301`, or has a date with its minute,
/// `2026-03-01-1430-auth`.
pub(super) fn slug_beside_date(name: &str) -> Option<&[u8]> {
    let is_date = |text: &str| matches!(Stamp::of(text.as_bytes()), Some(Stamp::Date(_)));
    if is_date(name) {
        return Digits::at(undated(name)).filter(|time| time.width == 4).map(|time| time.rest);
    }
    name.rsplit_once(['-', '_']).filter(|(_, last)| is_date(last)).map(|(slug, _)| slug.as_bytes())
}

/// What follows the stamp or the ticket that `name` begins with.
pub(super) fn slug_of(name: &str) -> Option<&str> {
    let project_key = name.bytes().take_while(u8::is_ascii_alphabetic).count();
    let rest = match project_key {
        0 => Stamp::split(name.as_bytes())?.1,
        _ => Digits::at(name[project_key..].trim_start_matches(['-', '_']).as_bytes())?.rest,
    };
    name.get(name.len() - rest.len()..).filter(|slug| !slug.is_empty())
}

#[test]
fn a_slug_follows_a_stamp_or_a_ticket() {
    for (name, slug) in [
        ("003-maps", Some("maps")),
        ("2026-03-01-add-pins", Some("add-pins")),
        ("ABC-42-fix-tax", Some("fix-tax")),
        ("gh7_fix", Some("fix")),
        ("add-pins", None),
        ("003", None),
    ] {
        assert_eq!(slug_of(name), slug, "{name}");
    }
}

#[test]
fn numbers_are_told_from_dates() {
    let number = |value, width| Some(Stamp::Number { value, width });
    for (name, stamp) in [
        ("008-a", number(8, 3)),
        ("002-", number(2, 3)),
        ("7", number(7, 1)),
        ("006-2-1", number(6, 3)),
        ("620_topic", number(620, 3)),
        ("0001-02-03-steps", number(1, 4)),
        ("2026-13-01-x", number(2026, 4)),
        ("9999999-x", number(9_999_999, 7)),
        ("2026-03-01-notes", Some(Stamp::Date(20_260_301_000_000))),
        ("2026-03-01T1425", Some(Stamp::Date(20_260_301_000_000))),
        ("2026_03_01_142500_x", Some(Stamp::Date(20_260_301_142_500))),
        ("20260301-x", Some(Stamp::Date(20_260_301_000_000))),
        ("20260301-142500-x", Some(Stamp::Date(20_260_301_142_500))),
        ("20260301142500_x", Some(Stamp::Date(20_260_301_142_500))),
        ("2026-07-voice", Some(Stamp::Date(20_260_701_000_000))),
        ("31-05-2026-b", Some(Stamp::Date(20_260_531_000_000))),
        ("05-31-2026-b", Some(Stamp::Date(20_260_531_000_000))),
        ("202607-voice", Some(Stamp::Date(20_260_701_000_000))),
        ("260702-voice", Some(Stamp::Date(20_260_702_000_000))),
        ("26-07-02-voice", Some(Stamp::Date(20_260_702_000_000))),
        ("2026-7-voice", Some(Stamp::Date(20_260_701_000_000))),
        ("2026-Q3-voice", Some(Stamp::Date(20_260_701_000_000))),
        ("2026-w12", Some(Stamp::Date(20_260_301_000_000))),
        ("2026-q5-x", number(2026, 4)),
        ("1204-q3-report", number(1204, 4)),
        ("123456-x", number(123_456, 6)),
        ("31-05-b", number(31, 2)),
        ("00000002_b", number(2, 8)),
        ("2fa", None),
        ("123456789-x", None),
        ("99999999999999999999999-x", None),
        ("-1", None),
        ("", None),
    ] {
        assert_eq!(Stamp::of(name.as_bytes()), stamp, "{name}");
    }
}
