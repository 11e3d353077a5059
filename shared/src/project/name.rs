//! The grammar of feature names: sequence numbers and dates.

pub const MAX_NUMBER: u32 = 9_999_999;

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
        let (value, width, rest) = digits(name)?;
        let date = match width {
            4 => two_digits(rest).and_then(|(month, rest)| {
                let (day, rest) = two_digits(rest)?;
                Some((value * 10_000 + month * 100 + day, rest))
            }),
            8 => Some((value, rest)),
            14 => return Some((Self::Date(value), rest)),
            _ => None,
        };
        match (date.filter(|(date, _)| width == 8 || is_date(*date)), width) {
            (Some((date, rest)), _) => Some(match digits(rest) {
                Some((time, 6, rest)) => (Self::Date(date * 1_000_000 + time), rest),
                _ => (Self::Date(date * 1_000_000), rest),
            }),
            (None, ..=7) => Some((Self::Number { value: value as u32, width }, rest)),
            _ => None,
        }
    }

    pub fn number(self) -> Option<u32> {
        match self {
            Self::Number { value, .. } => Some(value),
            Self::Date(_) => None,
        }
    }
}

/// The value and count of the leading digits, and what follows the `-` or `_` that ends them.
fn digits(name: &[u8]) -> Option<(u64, u32, &[u8])> {
    let width = name.iter().take(15).take_while(|b| b.is_ascii_digit()).count();
    let value = name[..width].iter().fold(0, |value, digit| value * 10 + u64::from(digit - b'0'));
    match &name[width..] {
        _ if width == 0 => None,
        rest @ [] | [b'-' | b'_', rest @ ..] => Some((value, width as u32, rest)),
        _ => None,
    }
}

fn two_digits(name: &[u8]) -> Option<(u64, &[u8])> {
    // In 2026-03-01T1425 the T ends the day.
    let name = if name.get(2) == Some(&b'T') { &name[..2] } else { name };
    digits(name).filter(|(_, width, _)| *width == 2).map(|(value, _, rest)| (value, rest))
}

fn is_date(date: u64) -> bool {
    (1900..2200).contains(&(date / 10_000))
        && (1..=12).contains(&(date / 100 % 100))
        && (1..=31).contains(&(date % 100))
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
        ("2fa", None),
        ("123456789-x", None),
        ("99999999999999999999999-x", None),
        ("-1", None),
        ("", None),
    ] {
        assert_eq!(Stamp::of(name.as_bytes()), stamp, "{name}");
    }
}
