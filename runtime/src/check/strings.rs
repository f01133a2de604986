//! The rules of a string that both types and checks hold.

use super::messages::gave_up;
use crate::error::{Error, Rule};
use crate::format::Format;
use crate::pattern::Matcher;
use crate::value::preview::error_about;

#[inline]
pub(crate) fn check_length(text: &str, min: usize, max: usize) -> Result<(), Error> {
    // A code point takes one to four bytes, which mostly settles it.
    if text.len() <= max && (text.len().div_ceil(4) >= min || text.len() >= min && text.is_ascii()) {
        Ok(())
    } else {
        count_and_check(text, min, max)
    }
}

fn count_and_check(text: &str, min: usize, max: usize) -> Result<(), Error> {
    match text.chars().count() {
        count if count < min => {
            Err(error_about(&text, Rule::MinLength, format_args!("is shorter than the minLength {min}")))
        }
        count if count > max => {
            Err(error_about(&text, Rule::MaxLength, format_args!("is longer than the maxLength {max}")))
        }
        _ => Ok(()),
    }
}

#[inline]
pub(crate) fn check_format<F: Format>(text: &str) -> Result<(), Error> {
    if F::accepts(text) {
        return Ok(());
    }
    Err(error_about(&text, Rule::Format, format_args!("is not in the format {}", F::NAME)))
}

/// Fails unless `text` matches.
#[inline(always)]
pub(super) fn expect_match(text: &str, source: &str, matcher: Matcher) -> Result<(), Error> {
    match matcher(text) {
        Ok(true) => Ok(()),
        Ok(false) => Err(mismatch(text, source)),
        Err(cause) => Err(gave_up(text, cause)),
    }
}

#[cold]
pub(super) fn mismatch(text: &str, source: &str) -> Error {
    error_about(&text, Rule::Pattern, format_args!("does not match the pattern {source}"))
}
