//! The tokens of JSON. Each function takes the offset of one, and gives nothing for a text that is not JSON there.

use std::borrow::Cow;
use std::hint::select_unpredictable;

use crate::number::Num;

/// The next byte that is not white space, and its offset.
#[inline(always)]
pub(super) fn next(text: &[u8], mut at: usize) -> Option<(u8, usize)> {
    loop {
        match *text.get(at)? {
            byte @ b'!'.. => return Some((byte, at)),
            b' ' | b'\n' | b'\r' | b'\t' => at += 1,
            _ => return None,
        }
    }
}

/// The next quote, backslash or control character, and its offset. It tests eight bytes at once.
#[inline(always)]
fn next_special(text: &[u8], mut at: usize) -> Option<(u8, usize)> {
    const EACH: u64 = u64::MAX / 255;
    // The high bit of each byte below `limit`. A borrow can only set a wrong one after a right one.
    let below = |word: u64, limit: u8| word.wrapping_sub(EACH * u64::from(limit)) & !word & (EACH << 7);
    let long = at + 32;
    while let Some(&block) = text.get(at..)?.first_chunk() {
        let word = u64::from_le_bytes(block);
        // Flipping one bit puts the quote next to the control characters.
        let found = below(word ^ (EACH * 2), b'!') | below(word ^ (EACH * u64::from(b'\\')), 1);
        if found != 0 {
            let place = found.trailing_zeros() / 8;
            return Some(((word >> (8 * place)) as u8, at + place as usize));
        }
        at += 8;
        if at == long {
            at = past_plain_blocks(text, at);
        }
    }
    text.get(at..)?.iter().copied().zip(at..).find(|&(byte, _)| is_special(byte))
}

/// A quote, a backslash or a control character. It takes no branch, so that it can be vectorized.
#[inline(always)]
fn is_special(byte: u8) -> bool {
    (byte ^ 2 <= b' ') | (byte == b'\\')
}

/// For long strings. A block's tests become vector instructions, which get through more bytes but answer later.
#[inline(never)]
fn past_plain_blocks(text: &[u8], at: usize) -> usize {
    let has_special = |block: &[u8; 32]| block.iter().fold(false, |any, &byte| any | is_special(byte));
    at + 32 * text.get(at..).unwrap_or_default().as_chunks().0.iter().take_while(|block| !has_special(block)).count()
}

/// A string that has no escape, and its end.
#[inline(always)]
pub(super) fn plain_string(text: &str, quote: usize) -> Option<(&str, usize)> {
    let (b'"', end) = next_special(text.as_bytes(), quote + 1)? else { return None };
    Some((text.get(quote + 1..end)?, end + 1))
}

/// Any string, and its end.
#[inline(always)]
pub(super) fn string(text: &str, quote: usize) -> Option<(Cow<'_, str>, usize)> {
    match plain_string(text, quote) {
        Some((plain, end)) => Some((plain.into(), end)),
        None => {
            let mut unescaped = String::new();
            unescape(text, quote, &mut unescaped).map(|end| (unescaped.into(), end))
        }
    }
}

/// Appends a string to `out`, and gives its end.
#[inline(never)]
pub(super) fn unescape(text: &str, quote: usize, out: &mut String) -> Option<usize> {
    let (bytes, mut at) = (text.as_bytes(), quote + 1);
    loop {
        let (special, stop) = next_special(bytes, at)?;
        out.push_str(text.get(at..stop)?);
        let (character, length) = match (special, bytes.get(stop + 1)) {
            (b'"', _) => return Some(stop + 1),
            (b'\\', Some(&same @ (b'"' | b'\\' | b'/'))) => (same.into(), 2),
            (b'\\', Some(b'n')) => ('\n', 2),
            (b'\\', Some(b'r')) => ('\r', 2),
            (b'\\', Some(b't')) => ('\t', 2),
            (b'\\', Some(b'b')) => ('\u{8}', 2),
            (b'\\', Some(b'f')) => ('\u{c}', 2),
            (b'\\', Some(b'u')) => {
                let character =
                    char::decode_utf16([stop, stop + 6].into_iter().map_while(|at| unit(bytes, at))).next()?.ok()?;
                (character, 6 * character.len_utf16())
            }
            _ => return None,
        };
        out.push(character);
        at = stop + length;
    }
}

/// The UTF-16 unit of a `\u` escape.
fn unit(text: &[u8], at: usize) -> Option<u16> {
    let [b'\\', b'u', digits @ ..] = text.get(at..)?.first_chunk::<6>()? else { return None };
    digits.iter().try_fold(0, |unit, &digit| Some(unit << 4 | char::from(digit).to_digit(16)? as u16))
}

/// The end of a string, whose escapes are not checked.
#[inline]
pub(super) fn string_end(text: &[u8], quote: usize) -> Option<usize> {
    let mut at = quote + 1;
    loop {
        match next_special(text, at)? {
            (b'"', end) => return Some(end + 1),
            (b'\\', escape) => at = escape + 2,
            _ => return None,
        }
    }
}

/// A number and its end. It gives no number for one that has to be parsed with care.
#[inline]
pub(super) fn number(text: &str, start: usize) -> Option<(Option<Num>, usize)> {
    /// So many digits cannot overflow.
    const FEW: usize = 18;
    /// So many fit an `f64` exactly, as does the power of ten that divides them. The quotient is then rounded once.
    const FEW_IN_FLOAT: usize = 15;
    let bytes = text.as_bytes();
    let is_negative = bytes.get(start) == Some(&b'-');
    let first = start + usize::from(is_negative);
    let (whole, point) = digits(bytes, first, 0)?;
    if point > first + 1 && bytes.get(first) == Some(&b'0') {
        return None;
    }
    let (all, end) = if bytes.get(point) == Some(&b'.') { digits(bytes, point + 1, whole)? } else { (whole, point) };
    let end = match bytes.get(end) {
        Some(b'e' | b'E') => {
            digits(bytes, end + 1 + usize::from(matches!(bytes.get(end + 1), Some(b'+' | b'-'))), 0)?.1
        }
        _ if end == point && !is_negative && end - first <= FEW => return Some((Some(Num::Unsigned(whole)), end)),
        _ if end > point && end - first <= FEW_IN_FLOAT + 1 => {
            let size = all as i64 as f64 / (point + 1..end).fold(1i64, |power, _| power * 10) as f64;
            return Some((Some(Num::Float(if is_negative { -size } else { size })), end));
        }
        _ => end,
    };
    Some((None, end))
}

/// `value` with one or more digits appended, which may wrap it around, and their end.
#[inline(always)]
fn digits(text: &[u8], start: usize, mut value: u64) -> Option<(u64, usize)> {
    let mut at = start;
    while let Some(digit @ b'0'..=b'9') = text.get(at) {
        (value, at) = (value.wrapping_mul(10).wrapping_add((digit - b'0').into()), at + 1);
    }
    (at > start).then_some((value, at))
}

/// The end of `word`.
#[inline(always)]
pub(super) fn word<const N: usize>(text: &[u8], at: usize, word: &[u8; N]) -> Option<usize> {
    (text.get(at..)?.first_chunk()? == word).then_some(at + N)
}

/// `true` or `false`, and its end. Which of them comes is hard to guess, so it takes no branch.
#[inline(always)]
pub(super) fn boolean(text: &[u8], first: u8, at: usize) -> Option<(bool, usize)> {
    let is_false = first == b'f';
    let end = word(text, at + usize::from(is_false), select_unpredictable(is_false, b"alse", b"true"))?;
    Some((!is_false, end))
}

/// After the bracket that opens an array or an object, or else after one of its parts: the next part.
#[inline(always)]
pub(super) fn step(text: &[u8], at: usize, is_first: bool, closing: u8) -> Option<Step> {
    match next(text, at)? {
        (b',', comma) if !is_first => next(text, comma + 1).map(|(byte, at)| Step::Part(byte, at)),
        (byte, at) if byte == closing => Some(Step::End(at + 1)),
        (byte, at) => is_first.then_some(Step::Part(byte, at)),
    }
}

pub(super) enum Step {
    /// With its first byte.
    Part(u8, usize),
    End(usize),
}

/// The offset after the colon that follows a key.
#[inline(always)]
pub(super) fn colon(text: &[u8], at: usize) -> Option<usize> {
    let (b':', colon) = next(text, at)? else { return None };
    Some(colon + 1)
}
