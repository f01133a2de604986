//! Finds a JSON Pointer in JSON text. Runs only after a failure, so reading never tracks positions.

use serde_core::de::{DeserializeOwned, IgnoredAny};

use super::stream::deserialize;
use crate::MAX_DEPTH;
use crate::error::{Error, Rule, escape_segment};
use crate::value::Node;
use crate::value::preview::preview;

/// The offset of the value at `pointer`: `Ok` if it exists, else `Err` with that of its nearest ancestor.
///
/// `repeats` is how many members of the last segment's name to pass over.
fn find(json: &[u8], pointer: &str, repeats: usize) -> Result<usize, usize> {
    let mut at = start(json);
    let mut segments = pointer.split('/').skip(1).peekable();
    while let Some(segment) = segments.next() {
        let repeats = if segments.peek().is_none() { repeats } else { 0 };
        at = parts(json, at).filter(|(own, _)| own == segment).nth(repeats).ok_or(at)?.1;
    }
    Ok(at)
}

/// The offset of the outermost value.
pub fn start(json: &[u8]) -> usize {
    skip_space(json, 0)
}

/// The members or items of the value at `parent`: each one's segment of a pointer, and its offset.
pub fn parts(json: &[u8], parent: usize) -> impl Iterator<Item = (String, usize)> {
    let past = move |at: usize, mark: u8| {
        let at = skip_space(json, at);
        (json.get(at) == Some(&mark)).then(|| skip_space(json, at + 1))
    };
    let (is_array, mut previous) = (json.get(parent) == Some(&b'['), None);
    (0usize..).map_while(move |index| {
        let at = match previous {
            Some(value) => past(parse::<IgnoredAny>(json, value)?.1, b',')?,
            None => past(parent, if is_array { b'[' } else { b'{' })?,
        };
        let (segment, value) = if is_array {
            (json.get(at) != Some(&b']')).then(|| (index.to_string(), at))?
        } else {
            let (name, end) = parse::<String>(json, at)?;
            (escape_segment(&name), past(end, b':')?)
        };
        previous = Some(value);
        Some((segment, value))
    })
}

/// The value that starts at `at`, and the offset of its end.
fn parse<T: DeserializeOwned>(json: &[u8], at: usize) -> Option<(T, usize)> {
    let mut values = serde_json::Deserializer::from_slice(json.get(at..)?).into_iter();
    let value = values.next()?.ok()?;
    Some((value, at + values.byte_offset()))
}

fn skip_space(json: &[u8], at: usize) -> usize {
    at + json.iter().skip(at).take_while(|byte| byte.is_ascii_whitespace()).count()
}

/// The line and the column in characters, both from 1, of the byte at `offset`.
pub fn line_and_column(text: &[u8], offset: usize) -> (usize, usize) {
    let before = text.get(..offset).unwrap_or(text);
    let line = before.iter().filter(|&&byte| byte == b'\n').count();
    let last_line = before.iter().rev().take_while(|&&byte| byte != b'\n');
    (line + 1, last_line.filter(|&&byte| byte & 0xc0 != 0x80).count() + 1)
}

/// Adds to `error` what only the text knows.
#[cold]
pub(crate) fn in_text(mut error: Error, json: &[u8]) -> Error {
    let found = find(json, error.pointer(), usize::from(error.rule() == Rule::DuplicateKey));
    if let (Ok(at), None) = (found, error.value())
        && error.rule() != Rule::NumberRange
        && let Ok(value) = deserialize::<Node, _>(&mut serde_json::Deserializer::from_slice(&json[at..]))
    {
        error = error.showing(preview(&value));
    }
    let (Ok(at) | Err(at)) = found;
    error.at_position(line_and_column(json, at))
}

/// `cause` as an [`Error`], with the usual reasons spelled out.
#[cold]
pub(crate) fn syntax_error(cause: &serde_json::Error, json: &[u8], pointer: &str) -> Error {
    let text = cause.to_string();
    let message = text.rsplit_once(" at line ").map_or(&*text, |(message, _)| message);
    let lines = json.split_inclusive(|&byte| byte == b'\n');
    let line_start: usize = lines.take(cause.line().saturating_sub(1)).map(<[u8]>::len).sum();
    let offset = line_start + cause.column().saturating_sub(1);
    let error = match (json, json.get(offset)) {
        ([0xff, 0xfe, ..] | [0xfe, 0xff, ..] | [0, 1..=0x7f, ..] | [1..=0x7f, 0, ..], _) => {
            Error::new(Rule::Syntax, "not JSON: the text is UTF-16; save it as UTF-8")
        }
        (_, Some(b'[' | b'{')) if pointer.matches('/').count() >= MAX_DEPTH => Error::too_deep(),
        (_, Some(b'/')) => Error::new(Rule::Syntax, "not JSON: JSON has no comments"),
        _ => Error::new(Rule::Syntax, format_args!("not JSON: {message}")),
    };
    let names = pointer.rsplit('/').take(pointer.matches('/').count());
    names
        .fold(error, |error, name| error.within(&name.replace("~1", "/").replace("~0", "~")))
        .at_position(line_and_column(json, offset))
}
