//! Lengths of time, in seconds: `duration = digits, "s" | "m" | "h" | "d"`, as in `30m`.

use base::{Error, Result};

/// Each unit with its seconds, the longest first.
const UNITS: [(char, u64); 4] = [('d', 86_400), ('h', 3_600), ('m', 60), ('s', 1)];

pub fn parse(text: &str) -> Result<u64> {
    let seconds = UNITS.iter().find_map(|(unit, seconds)| {
        let digits = text.strip_suffix(*unit)?;
        let is_number = digits.bytes().all(|byte| byte.is_ascii_digit());
        digits.parse::<u64>().ok().filter(|_| is_number)?.checked_mul(*seconds)
    });
    seconds.ok_or_else(|| {
        Error::bad(format!("'{text}' is not a duration"))
            .hint("give a whole number and s, m, h or d, as in 30m")
    })
}

/// `seconds` in the longest unit of which there are two, rounded down.
pub fn rounded(seconds: u64) -> String {
    let (unit, length) =
        UNITS.iter().find(|(_, length)| seconds >= 2 * length).unwrap_or(&('s', 1));
    format!("{}{unit}", seconds / length)
}

#[test]
fn durations_are_read_and_rounded() {
    for (text, seconds) in [("0s", 0), ("119s", 119), ("30m", 1800), ("2h", 7200), ("9d", 777_600)]
    {
        assert_eq!(parse(text).unwrap(), seconds);
        assert_eq!(rounded(seconds), text);
    }
    assert_eq!(rounded(7199), "119m");
    for text in ["", "30", "m", "-1m", "+1m", "1.5h", "1h30m", "1M", "999999999999999999d"] {
        assert!(parse(text).is_err(), "{text}");
    }
}
