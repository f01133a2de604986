//! Identifiers and colours.

use super::{is_digits, is_hex};

/// The digits that give the version and the variant, the latter in lower case.
pub(super) fn uuid(text: &str) -> Option<(u8, u8)> {
    let (mut rest, mut first_digits) = (text, [0; 5]);
    for (index, length) in [8, 4, 4, 4, 12].into_iter().enumerate() {
        if index > 0 {
            rest = rest.strip_prefix('-').unwrap_or(rest);
        }
        let (group, after) = rest.split_at_checked(length)?;
        if !is_hex(group) {
            return None;
        }
        (first_digits[index], rest) = (group.as_bytes()[0], after);
    }
    if rest.is_empty() { Some((first_digits[2], first_digits[3].to_ascii_lowercase())) } else { None }
}

/// An ISBN without its spaces and hyphens.
fn isbn(text: &str) -> String {
    text.replace(|c: char| c == '-' || c.is_ascii_whitespace(), "")
}

/// The sum of the digits, each times the next of `weights`. An `X` is ten.
fn weighted_sum(digits: &str, weights: impl Iterator<Item = u32>) -> u32 {
    digits.chars().zip(weights).map(|(digit, weight)| digit.to_digit(10).unwrap_or(10) * weight).sum()
}

pub(super) fn is_isbn10(text: &str) -> bool {
    let digits = isbn(text);
    digits.len() == 10
        && is_digits(digits.strip_suffix('X').unwrap_or(&digits))
        && weighted_sum(&digits, 1..).is_multiple_of(11)
}

pub(super) fn is_isbn13(text: &str) -> bool {
    let digits = isbn(text);
    digits.len() == 13 && is_digits(&digits) && weighted_sum(&digits, [1, 3].into_iter().cycle()).is_multiple_of(10)
}

pub(super) fn is_card(text: &str) -> bool {
    let digits: Vec<u32> = text.chars().filter_map(|c| c.to_digit(10)).collect();
    let is_issued = match digits.len() {
        13 => matches!(digits[..], [4, ..]),
        14 => matches!(digits[..], [3, 0, 0..=5, ..] | [3, 6 | 8, ..]),
        15 => matches!(digits[..], [3, 4 | 7, ..] | [2, 1, 3, 1, ..] | [1, 8, 0, 0, ..]),
        16 => matches!(digits[..], [4, ..] | [5, 1..=5, ..] | [6, 0, 1, 1, ..] | [6 | 3, 5, ..]),
        _ => false,
    };
    // Luhn's check: every other digit from the end is doubled, and the digits of the results are added up.
    let products = digits.iter().rev().zip([1, 2].into_iter().cycle()).map(|(digit, weight)| digit * weight);
    is_issued && products.map(|product| product / 10 + product % 10).sum::<u32>().is_multiple_of(10)
}

pub(super) fn is_ssn(text: &str) -> bool {
    text.split(['-', ' ']).map(str::len).eq([3, 2, 4]) && text.split(['-', ' ']).all(is_digits)
}

pub(super) fn is_hex_color(text: &str) -> bool {
    let digits = text.strip_prefix('#').unwrap_or(text);
    matches!(digits.len(), 3 | 6) && is_hex(digits)
}

pub(super) fn is_rgb_color(text: &str) -> bool {
    let Some(list) = text.strip_prefix("rgb(").and_then(|rest| rest.strip_suffix(')')) else { return false };
    let is_channel = |text: &str| text.parse::<u8>().is_ok_and(|number| number.to_string() == text);
    list.split(',').count() == 3 && list.split(',').map(str::trim_ascii).all(is_channel)
}
