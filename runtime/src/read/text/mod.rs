//! Reading a whole JSON text. The scanner goes first, and serde_json explains a text that is not JSON.

mod ahead;
mod scanner;
#[cfg(test)]
mod tests;
mod tokens;

use std::convert::identity;

use self::scanner::Unsettled;
use super::stack::Budget;
use super::stream::{self, unreadable};
use super::{Exact, Reader};
use crate::error::Error;
use crate::locate;
use crate::pattern::guarded;

/// The body of every `from_json`.
#[inline]
pub fn from_json<T: Exact>(json: &[u8]) -> Result<T, Error> {
    let (mut slot, mut attempt) = (None, Attempt::Guessing);
    while let Some(next) = attempt.run(json, &mut slot).map_err(|error| error.without_secrets(T::SECRET_KEYS))? {
        (slot, attempt) = (None, next);
    }
    slot.ok_or_else(unreadable)
}

/// [`from_json`] without the scanner, and so with long numbers rounded.
pub fn from_json_by_serde<T: Exact>(json: &[u8]) -> Result<T, Error> {
    let mut slot = None;
    parse(json, &mut slot).map_err(|error| error.without_secrets(T::SECRET_KEYS))?;
    slot.ok_or_else(unreadable)
}

/// The ways to read a text, the fastest first. serde_json rounds long numbers, so it never reads one that is JSON.
#[derive(Clone, Copy, PartialEq)]
enum Attempt {
    Guessing,
    Careful,
    BySerde,
}

impl Attempt {
    /// Gives the next attempt, if the outcome is still open.
    fn run(self, json: &[u8], reader: &mut dyn Reader) -> Result<Option<Self>, Error> {
        if self == Self::BySerde {
            return parse(json, reader).map(|()| None);
        }
        let (text, _budget) = (decode(json)?, Budget::start());
        let mut next = None;
        let scanned = || {
            next = Some(match scanner::scan(text, self == Self::Guessing, reader) {
                Ok(outcome) => return outcome.map_err(|error| locate::in_text(error, text.as_bytes())),
                Err(Unsettled::Guessed) => Self::Careful,
                Err(Unsettled::GaveUp) => Self::BySerde,
            });
            Ok(())
        };
        let outcome = guarded(scanned, identity);
        if next.is_some() { Ok(next) } else { outcome.map(|()| None) }
    }
}

fn parse(json: &[u8], reader: &mut dyn Reader) -> Result<(), Error> {
    guarded(|| stream::parse(decode(json)?, reader), identity)
}

/// One pass over the whole text is much faster than one for each string.
#[inline]
fn decode(json: &[u8]) -> Result<&str, Error> {
    let json = without_mark(json);
    simdutf8::basic::from_utf8(json).or_else(|_| std::str::from_utf8(json)).map_err(|error| {
        let cause = serde_core::de::Error::custom("the text is not UTF-8");
        locate::syntax_error(&cause, json, "").at_position(locate::line_and_column(json, error.valid_up_to()))
    })
}

/// `json` after its byte-order mark, if it has one.
#[inline]
pub(super) fn without_mark(json: &[u8]) -> &[u8] {
    json.strip_prefix(b"\xef\xbb\xbf").unwrap_or(json)
}
