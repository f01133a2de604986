//! RFC 3339, checked without being converted.

#[inline]
fn two_digits(tens: u8, ones: u8) -> Option<i32> {
    (tens.is_ascii_digit() && ones.is_ascii_digit()).then(|| i32::from(tens - b'0') * 10 + i32::from(ones - b'0'))
}

pub(super) fn is_date_time(text: &str) -> bool {
    match text.as_bytes().split_at_checked(10) {
        Some((date, [b'T' | b't', time @ ..])) => is_date(date) && is_time(time),
        _ => false,
    }
}

#[inline]
pub(super) fn is_date(text: &[u8]) -> bool {
    let &[c1, c2, y1, y2, b'-', m1, m2, b'-', d1, d2] = text else { return false };
    let (Some(century), Some(year), Some(month), Some(day)) =
        (two_digits(c1, c2), two_digits(y1, y2), two_digits(m1, m2), two_digits(d1, d2))
    else {
        return false;
    };
    let days = match month {
        1 | 3 | 5 | 7 | 8 | 10 | 12 => 31,
        4 | 6 | 9 | 11 => 30,
        2 => 28 + i32::from(if year == 0 { century % 4 == 0 } else { year % 4 == 0 }),
        _ => 0,
    };
    (1..=days).contains(&day)
}

#[inline]
fn minute_of_day(text: &[u8]) -> Option<i32> {
    let &[h1, h2, b':', m1, m2] = text else { return None };
    let (hour, minute) = (two_digits(h1, h2)?, two_digits(m1, m2)?);
    (hour < 24 && minute < 60).then_some(hour * 60 + minute)
}

#[inline]
pub(super) fn is_time(text: &[u8]) -> bool {
    const DAY: i32 = 24 * 60;
    let Some((clock, &[b':', s1, s2, ref rest @ ..])) = text.split_at_checked(5) else { return false };
    let zone = match rest {
        [b'.', first, ..] if first.is_ascii_digit() => {
            &rest[1 + rest[1..].iter().take_while(|byte| byte.is_ascii_digit()).count()..]
        }
        _ => rest,
    };
    let offset = match zone {
        [b'Z' | b'z'] => Some(0),
        [b'+', offset @ ..] => minute_of_day(offset),
        [b'-', offset @ ..] => minute_of_day(offset).map(|minutes| -minutes),
        _ => None,
    };
    match (minute_of_day(clock), two_digits(s1, s2), offset) {
        (Some(_), Some(0..60), Some(_)) => true,
        // A leap second ends a day in UTC.
        (Some(minute), Some(60), Some(offset)) => (minute - offset).rem_euclid(DAY) == DAY - 1,
        _ => false,
    }
}

pub(super) fn is_duration(text: &str) -> bool {
    match text.strip_prefix('P').map(|rest| (rest, rest.split_once('T'))) {
        Some((_, Some((date, time)))) => (date.is_empty() || has_units(date, "YMD")) && has_units(time, "HMS"),
        Some((date, None)) => has_units(date, "YMD") || has_units(date, "W"),
        None => false,
    }
}

/// Whether `text` is numbers whose units are an unbroken stretch of `order`.
fn has_units(text: &str, order: &str) -> bool {
    let mut units = String::new();
    for part in text.split_inclusive(|c: char| !c.is_ascii_digit()) {
        match part.chars().next_back() {
            Some(unit) if part.len() > unit.len_utf8() && units.len() < order.len() => units.push(unit),
            _ => return false,
        }
    }
    !units.is_empty() && order.contains(&units)
}
