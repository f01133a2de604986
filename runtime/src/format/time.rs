//! RFC 3339, checked and ordered without being converted.

const MINUTES_PER_DAY: i32 = 24 * 60;

/// Whether `text` has a digit wherever `form` has a `0`, and equals it elsewhere. It compiles to a few vector instructions.
#[inline(always)]
fn has_form<const N: usize>(text: &[u8; N], form: &[u8; N]) -> bool {
    let fits = |(&byte, &wanted): (&u8, &u8)| byte ^ wanted <= if wanted == b'0' { 9 } else { 0 };
    text.iter().zip(form).fold(true, |all, pair| all & fits(pair))
}

#[inline]
fn two_digits(tens: u8, ones: u8) -> i32 {
    i32::from(tens & 0xf) * 10 + i32::from(ones & 0xf)
}

pub(super) fn is_date_time(text: &str) -> bool {
    match text.as_bytes().split_at_checked(10) {
        Some((date, [b'T' | b't', time @ ..])) => is_date(date) && is_time(time),
        _ => false,
    }
}

#[inline]
pub(super) fn is_date(text: &[u8]) -> bool {
    let Ok(date @ &[c1, c2, y1, y2, _, m1, m2, _, d1, d2]) = <&[u8; 10]>::try_from(text) else { return false };
    let days = match two_digits(m1, m2) {
        1 | 3 | 5 | 7 | 8 | 10 | 12 => 31,
        4 | 6 | 9 | 11 => 30,
        2 => 28 + i32::from(if [y1, y2] == *b"00" { two_digits(c1, c2) } else { two_digits(y1, y2) } % 4 == 0),
        _ => 0,
    };
    has_form(date, b"0000-00-00") && (1..=days).contains(&two_digits(d1, d2))
}

#[inline]
fn minute_of_day([h1, h2, m1, m2]: [u8; 4]) -> Option<i32> {
    let (hour, minute) = (two_digits(h1, h2), two_digits(m1, m2));
    (hour < 24 && minute < 60).then_some(hour * 60 + minute)
}

/// The digits of the fraction and the offset in minutes, from what follows the seconds.
#[inline(always)]
fn fraction_and_offset(text: &[u8]) -> Option<(&[u8], i32)> {
    let (fraction, zone) = match text {
        [b'.', rest @ ..] if rest.first().is_some_and(u8::is_ascii_digit) => {
            rest.split_at(rest.iter().take_while(|byte| byte.is_ascii_digit()).count())
        }
        _ => (&[][..], text),
    };
    let offset = match *zone {
        [b'Z' | b'z'] => 0,
        [sign @ (b'+' | b'-'), h1, h2, b':', m1, m2] if has_form(&[h1, h2, m1, m2], b"0000") => {
            let minutes = minute_of_day([h1, h2, m1, m2])?;
            if sign == b'-' { -minutes } else { minutes }
        }
        _ => return None,
    };
    Some((fraction, offset))
}

#[inline]
pub(super) fn is_time(text: &[u8]) -> bool {
    let Some((clock @ &[h1, h2, _, m1, m2, _, s1, s2], rest)) = text.split_first_chunk() else { return false };
    let offset = fraction_and_offset(rest).map(|(_, offset)| offset);
    let is_in_range = match (minute_of_day([h1, h2, m1, m2]), two_digits(s1, s2), offset) {
        (Some(_), 0..60, Some(_)) => true,
        // A leap second ends a day in UTC.
        (Some(minute), 60, Some(offset)) => (minute - offset).rem_euclid(MINUTES_PER_DAY) == MINUTES_PER_DAY - 1,
        _ => false,
    };
    has_form(clock, b"00:00:00") && is_in_range
}

/// A point in time, exact to any number of digits. Its derived order is the order in time.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Instant<'a> {
    /// In UTC, from a fixed day.
    minute: i64,
    /// Kept apart from the minute, so that a leap second comes before the next minute.
    second: i32,
    /// The digits, without trailing zeros.
    fraction: &'a [u8],
}

impl<'a> Instant<'a> {
    /// The instant of a valid `date-time`.
    pub(crate) fn of_date_time(text: &'a [u8]) -> Option<Self> {
        let (&[c1, c2, y1, y2, _, m1, m2, _, d1, d2, _], time) = text.split_first_chunk()?;
        let day = day_number(two_digits(c1, c2) * 100 + two_digits(y1, y2), two_digits(m1, m2), two_digits(d1, d2));
        let time = Self::of_time(time)?;
        Some(Self { minute: i64::from(day) * i64::from(MINUTES_PER_DAY) + time.minute, ..time })
    }

    /// The instant of a valid `time` on the fixed day.
    pub(crate) fn of_time(text: &'a [u8]) -> Option<Self> {
        let (&[h1, h2, _, m1, m2, _, s1, s2], rest) = text.split_first_chunk()?;
        let (mut fraction, offset) = fraction_and_offset(rest)?;
        while let [digits @ .., b'0'] = fraction {
            fraction = digits;
        }
        Some(Self { minute: (minute_of_day([h1, h2, m1, m2])? - offset).into(), second: two_digits(s1, s2), fraction })
    }
}

/// A number that goes up by one with each day of the Gregorian calendar.
fn day_number(year: i32, month: i32, day: i32) -> i32 {
    // In a year that starts in March, the leap day is the last, and every five months have 153 days.
    let (year, month) = if month < 3 { (year - 1, month + 9) } else { (year, month - 3) };
    let leap_days = year.div_euclid(4) - year.div_euclid(100) + year.div_euclid(400);
    year * 365 + leap_days + (153 * month + 2) / 5 + day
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
