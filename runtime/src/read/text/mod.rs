//! Reading a whole JSON text. The scanner goes first, and serde_json explains a text that is not JSON.

mod ahead;
mod scanner;
#[cfg(test)]
mod tests;
mod tokens;

use self::scanner::Unsettled;
use super::context::Context;
use super::exact::Exact;
use super::input::{Input, Reader, unreadable};
use super::{locate, stream, tolerant};
use crate::error::{Error, Rule};
use crate::value::Node;

/// The body of every `from_json`. Even a tolerant type is first read exactly, which is all that most documents need.
#[inline]
pub fn from_json<T: Exact>(json: &[u8]) -> Result<T, Error> {
    if const { !T::IS_TOLERANT } {
        return exactly(json);
    }
    exactly(json).or_else(|_| {
        tolerant::read(&exactly::<Node>(json)?).map_err(|error| locate::in_text(error, without_mark(json)))
    })
}

/// Reads only what the schema accepts.
#[inline]
pub(crate) fn exactly<T: Exact>(json: &[u8]) -> Result<T, Error> {
    let mut last = Last(None);
    match read_text(json, &mut last) {
        Ok(()) => last.0.ok_or_else(unreadable),
        outcome => Err(failure(outcome, T::SECRET_KEYS)),
    }
}

/// [`from_json`] without the scanner, and so with long numbers rounded.
pub fn from_json_by_serde<T: Exact>(json: &[u8]) -> Result<T, Error> {
    let mut slot = None;
    match (decode(json).and_then(|text| parse(text, &mut slot)), slot) {
        (Ok(()), Some(value)) => Ok(value),
        (outcome, _) => Err(failure(outcome, T::SECRET_KEYS)),
    }
}

#[cold]
fn failure(outcome: Result<(), Error>, secret_keys: &[&str]) -> Error {
    outcome.err().unwrap_or_else(unreadable).without_secrets(secret_keys)
}

/// Keeps the last value that it is given.
struct Last<T>(Option<T>);

impl<T: Exact> Reader for Last<T> {
    fn accept(&mut self, input: Input<'_>, cx: &mut Context) -> Result<(), Error> {
        self.0 = None;
        self.0.accept(input, cx)
    }
}

/// Hands the value of `json` to `reader`: once, or again if the scanner cannot settle the outcome.
pub(super) fn read_text(json: &[u8], reader: &mut dyn Reader) -> Result<(), Error> {
    let text = decode(json)?;
    let scanned = match scanner::scan(text, true, reader) {
        Err(Unsettled::Guessed) => scanner::scan(text, false, reader),
        scanned => scanned,
    };
    match scanned {
        Ok(outcome) => outcome.map_err(|error| locate::in_text(error, text.as_bytes())),
        // serde_json rounds long numbers, so it never reads a text that is JSON.
        Err(_) => parse(text, reader),
    }
}

/// Reads a whole text with serde_json, and locates an error in it.
fn parse(text: &str, reader: &mut dyn Reader) -> Result<(), Error> {
    let (json, mut deserializer) = (text.as_bytes(), serde_json::Deserializer::from_str(text));
    let outcome = stream::drive(&mut deserializer, reader, &mut Context::new());
    match outcome.and_then(|()| deserializer.end().map_err(|cause| (cause, None))) {
        Ok(()) => Ok(()),
        Err((_, Some(ours))) if ours.rule() != Rule::Syntax => Err(locate::in_text(ours, json)),
        Err((cause, ours)) => Err(locate::syntax_error(&cause, json, ours.as_ref().map_or("", Error::pointer))),
    }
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
