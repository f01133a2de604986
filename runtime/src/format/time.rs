//! RFC 3339, checked without being converted.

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

#[inline]
pub(super) fn is_time(text: &[u8]) -> bool {
    const DAY: i32 = 24 * 60;
    let Some((clock @ &[h1, h2, _, m1, m2, _, s1, s2], rest)) = text.split_first_chunk() else { return false };
    let zone = match rest {
        [b'.', first, ..] if first.is_ascii_digit() => {
            &rest[1 + rest[1..].iter().take_while(|byte| byte.is_ascii_digit()).count()..]
        }
        _ => rest,
    };
    let offset = match *zone {
        [b'Z' | b'z'] => Some(0),
        [sign @ (b'+' | b'-'), h1, h2, b':', m1, m2] if has_form(&[h1, h2, m1, m2], b"0000") => {
            minute_of_day([h1, h2, m1, m2]).map(|minutes| if sign == b'-' { -minutes } else { minutes })
        }
        _ => None,
    };
    let is_in_range = match (minute_of_day([h1, h2, m1, m2]), two_digits(s1, s2), offset) {
        (Some(_), 0..60, Some(_)) => true,
        // A leap second ends a day in UTC.
        (Some(minute), 60, Some(offset)) => (minute - offset).rem_euclid(DAY) == DAY - 1,
        _ => false,
    };
    has_form(clock, b"00:00:00") && is_in_range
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
