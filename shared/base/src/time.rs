//! The clock, in UTC.

use std::time::{Duration, SystemTime};

#[derive(Clone, Copy)]
pub struct Time(Duration);

struct Calendar {
    year: u64,
    month: u64,
    day: u64,
    hour: u64,
    minute: u64,
    second: u64,
}

impl Time {
    pub fn now() -> Self {
        Self(SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default())
    }

    pub fn from_seconds(seconds: u64) -> Self {
        // The end of the year 9999, past which a date has no form here.
        Self(Duration::from_secs(seconds.min(253_402_300_799)))
    }

    /// The time that `YYYYMMDDhhmmss` names, if it names one.
    pub fn from_digits(digits: &str) -> Option<Self> {
        let part = |from: usize, to: usize| digits.get(from..to)?.parse::<u64>().ok();
        let (year, month) = (part(0, 4)?, part(4, 6)?);
        let months = (1970..=year).flat_map(|y| (1..=12).map(move |m| (y, m)));
        let earlier = months.take_while(|&earlier| earlier < (year, month));
        let days = earlier.map(|(y, m)| days_in(y, m)).sum::<u64>() + part(6, 8)?.checked_sub(1)?;
        let time = Self::from_seconds(
            ((days * 24 + part(8, 10)?) * 60 + part(10, 12)?) * 60 + part(12, 14)?,
        );
        (time.compact().replace('-', "") == digits).then_some(time)
    }

    /// Since 1970.
    pub fn seconds(self) -> u64 {
        self.0.as_secs()
    }

    /// `2026-03-01`.
    pub fn date(self) -> String {
        let Calendar { year, month, day, .. } = self.calendar();
        format!("{year:04}-{month:02}-{day:02}")
    }

    pub fn next_second(self) -> Self {
        Self(self.0 + Duration::from_secs(1))
    }

    /// `2026-03-01T14:25:00.000000Z`, which sorts as text.
    pub fn rfc3339(self) -> String {
        let Calendar { hour, minute, second, .. } = self.calendar();
        let (date, micros) = (self.date(), self.0.subsec_micros());
        format!("{date}T{hour:02}:{minute:02}:{second:02}.{micros:06}Z")
    }

    /// `20260301-142500`.
    pub fn compact(self) -> String {
        let Calendar { year, month, day, hour, minute, second } = self.calendar();
        format!("{year:04}{month:02}{day:02}-{hour:02}{minute:02}{second:02}")
    }

    fn calendar(self) -> Calendar {
        let (mut days, seconds) = (self.0.as_secs() / 86_400, self.0.as_secs() % 86_400);
        let (mut year, mut month) = (1970, 1);
        loop {
            let length = days_in(year, month);
            if days < length {
                let (hour, minute, second) = (seconds / 3600, seconds / 60 % 60, seconds % 60);
                return Calendar { year, month, day: days + 1, hour, minute, second };
            }
            days -= length;
            (year, month) = (year + month / 12, month % 12 + 1);
        }
    }
}

fn days_in(year: u64, month: u64) -> u64 {
    match month {
        2 => {
            28 + u64::from(
                year.is_multiple_of(4) && (!year.is_multiple_of(100) || year.is_multiple_of(400)),
            )
        }
        4 | 6 | 9 | 11 => 30,
        _ => 31,
    }
}

#[test]
fn dates_fall_on_the_calendar() {
    let at = |seconds| Time(Duration::from_secs(seconds));
    assert_eq!(at(0).rfc3339(), "1970-01-01T00:00:00.000000Z");
    assert_eq!(at(951_868_799).compact(), "20000229-235959");
    assert_eq!(at(4_107_542_399).next_second().compact(), "21000301-000000");
}
