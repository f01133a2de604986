//! Timestamps and durations.

use super::{is_digits, split_run};
use crate::format::time::{is_date, is_time};

pub(super) fn is_date_time(text: &str) -> bool {
    // What follows a second `T` is never looked at.
    let mut parts = text.split(['T', 't']);
    let (Some(date), Some(time)) = (parts.next(), parts.next()) else { return false };
    let Some((&[h1, h2, b':', m1, m2, b':', s1 @ b'0'..=b'5', s2], _)) = time.as_bytes().split_first_chunk() else {
        return false;
    };
    if !is_date(date.as_bytes()) || !is_time(&[h1, h2, b':', m1, m2, b':', s1, s2, b'Z']) {
        return false;
    }
    // An offset has no range, and any character but a line feed may stand for the decimal point.
    let zone = match time.as_bytes()[8..] {
        [.., b'Z' | b'z'] => 1,
        [.., b'+' | b'-', b'0'..=b'9', b'0'..=b'9', b':', b'0'..=b'9', b'0'..=b'9'] => 6,
        _ => return false,
    };
    let mut fraction = time[8..time.len() - zone].chars();
    match fraction.next() {
        Some(point) => point != '\n' && !fraction.as_str().is_empty() && is_digits(fraction.as_str()),
        None => true,
    }
}

pub(super) fn is_duration(text: &str) -> bool {
    duration(text).is_some()
}

/// In nanoseconds.
pub(crate) fn duration(text: &str) -> Option<i64> {
    nanoseconds(text).or_else(|| mentioned(text))
}

/// A duration as Go's `time.ParseDuration` takes it, such as `-1.5h30m`.
pub(crate) fn nanoseconds(text: &str) -> Option<i64> {
    let mut rest = text.strip_prefix(['+', '-']).unwrap_or(text);
    if rest == "0" {
        return Some(0);
    }
    let mut total: i128 = 0;
    loop {
        let (number, after) = split_run(rest, |c| c.is_ascii_digit() || c == '.');
        let (unit, after) = split_run(after, |c| !c.is_ascii_digit() && c != '.');
        let scale: i64 = match unit {
            "ns" => 1,
            "us" | "\u{b5}s" | "\u{3bc}s" => 1_000,
            "ms" => 1_000_000,
            "s" => 1_000_000_000,
            "m" => 60_000_000_000,
            "h" => 3_600_000_000_000,
            _ => return None,
        };
        let (whole, fraction) = number.split_once('.').unwrap_or((number, ""));
        if whole.is_empty() && fraction.is_empty() {
            return None;
        }
        let (whole, fraction): (u64, f64) = (format!("0{whole}").parse().ok()?, format!("0.{fraction}").parse().ok()?);
        total = total.checked_add(i128::from(whole) * i128::from(scale) + (fraction * scale as f64) as i128)?;
        if after.is_empty() {
            return i64::try_from(if text.starts_with('-') { -total } else { total }).ok();
        }
        rest = after;
    }
}

/// The sum of the counts that have a known unit, anywhere in `text`, as in `about 3 days`.
fn mentioned(text: &str) -> Option<i64> {
    const SECOND: i64 = 1_000_000_000;
    // Each unit has its symbols, and what its word starts with.
    const UNITS: [(&[&str], &str, i64); 8] = [
        (&["ns"], "nano", 1),
        (&["us", "\u{b5}s"], "micro", 1_000),
        (&["ms"], "milli", 1_000_000),
        (&["s"], "sec", SECOND),
        (&["m"], "min", 60 * SECOND),
        (&["h", "hr"], "hour", 3_600 * SECOND),
        (&["d"], "day", 86_400 * SECOND),
        (&["w", "wk"], "week", 604_800 * SECOND),
    ];
    let (mut rest, mut total) = (text, None::<i64>);
    while let Some(start) = rest.find(|c: char| c.is_ascii_digit()) {
        let (count, after) = split_run(&rest[start..], |c| c.is_ascii_digit());
        let (word, after) = split_run(after.trim_ascii_start(), |c| c.is_ascii_alphabetic() || c == '\u{b5}');
        rest = after;
        if word.is_empty() {
            continue;
        }
        let (count, word) = (count.parse::<i64>().ok()?, word.to_ascii_lowercase());
        let unit = UNITS.iter().find(|(symbols, stem, _)| symbols.contains(&word.as_str()) || word.starts_with(stem));
        if let Some(&(.., scale)) = unit {
            // It wraps in Go too.
            total = Some(total.unwrap_or(0).wrapping_add(count.wrapping_mul(scale)));
        }
    }
    total
}
