//! Reading a whole JSON text. The scanner goes first, and serde_json decides whatever that leaves open.

mod ahead;
mod scanner;
#[cfg(test)]
mod tests;
mod tokens;

use std::convert::identity;

use super::stack::Budget;
use super::stream::{self, unreadable};
use super::{Exact, Reader};
use crate::error::Error;
use crate::locate;
use crate::pattern::guarded;

/// The body of every `from_json`.
#[inline]
pub fn from_json<T: Exact>(json: &[u8]) -> Result<T, Error> {
    let mut slot = None;
    if !scan(json, &mut slot)? {
        slot = None;
        parse(json, &mut slot)?;
    }
    slot.ok_or_else(unreadable)
}

/// [`from_json`] without the scanner, for tests that compare the two.
pub fn from_json_by_serde<T: Exact>(json: &[u8]) -> Result<T, Error> {
    let mut slot = None;
    parse(json, &mut slot)?;
    slot.ok_or_else(unreadable)
}

/// False if the outcome is still open.
fn scan(json: &[u8], reader: &mut dyn Reader) -> Result<bool, Error> {
    let (text, _budget) = (decode(json)?, Budget::start());
    let mut is_settled = false;
    let scanned = || {
        let outcome = scanner::scan(text, reader);
        is_settled = outcome.is_some();
        outcome.unwrap_or(Ok(())).map_err(|error| locate::in_text(error, text.as_bytes()))
    };
    let outcome = guarded(scanned, identity);
    if is_settled { outcome.map(|()| true) } else { Ok(false) }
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
