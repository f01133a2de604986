//! The standard library's clock as a timestamp.

use std::time::{SystemTime, UNIX_EPOCH};

const NANOSECONDS: i128 = 1_000_000_000;
const SECONDS_PER_DAY: i128 = 24 * 60 * 60;

pub(super) fn spell(time: SystemTime) -> String {
    let since_epoch = match time.duration_since(UNIX_EPOCH) {
        Ok(after) => after.as_nanos() as i128,
        Err(before) => -(before.duration().as_nanos() as i128),
    };
    let (seconds, nanoseconds) = (since_epoch.div_euclid(NANOSECONDS), since_epoch.rem_euclid(NANOSECONDS));
    let ((year, month, day), clock) = (date(seconds.div_euclid(SECONDS_PER_DAY)), seconds.rem_euclid(SECONDS_PER_DAY));
    let (hour, minute, second) = (clock / 3600, clock / 60 % 60, clock % 60);
    let fraction = format!(".{nanoseconds:09}");
    let fraction = fraction.trim_end_matches('0').trim_end_matches('.');
    format!("{year:04}-{month:02}-{day:02}T{hour:02}:{minute:02}:{second:02}{fraction}Z")
}

/// The year, month and day that are `days` after 1970-01-01.
fn date(days: i128) -> (i128, i128, i128) {
    // From 0000-03-01, so that a leap day is the last of its year. 400 years have 146,097 days, and 4 have 1,461.
    let quarters = 4 * (days + 719_468) + 3;
    let (century, quarters) = (quarters.div_euclid(146_097), quarters.rem_euclid(146_097) | 3);
    let (year, day_of_year) = (100 * century + quarters / 1461, quarters % 1461 / 4);
    // Every five months from March have 153 days.
    let (month, day) = ((5 * day_of_year + 2) / 153, (5 * day_of_year + 2) % 153 / 5 + 1);
    if month < 10 { (year, month + 3, day) } else { (year + 1, month - 9, day) }
}

/// The day of `time` in UTC.
pub(super) fn spell_date(time: SystemTime) -> String {
    spell(time).chars().take_while(|&c| c != 'T').collect()
}
