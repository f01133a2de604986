//! Tells JSON Lines from documents and arrays, by how a file starts.

use std::io::{self, BufRead, Read};

use exactify_runtime::serde_json;
use serde_core::de::IgnoredAny;

/// The most bytes that are looked at.
const START: u64 = 1 << 20;

pub(super) enum Layout {
    /// One record on each line, so that a broken one costs only its line.
    Lines,
    /// JSON values, on any number of lines.
    Values,
}

/// The layout of `text`, and the bytes that were taken from it to tell.
pub(super) fn of(text: &mut impl BufRead) -> io::Result<(Layout, Vec<u8>)> {
    let (mut text, mut start) = (text.take(START), Vec::new());
    let first = next_line(&mut text, &mut start)?;
    let line = start[first..].trim_ascii();
    let is_lines = match (line, parse(line)) {
        // A stray line, such as `[INFO] started`.
        ([b'[', rest @ ..], Err(error)) if !error.is_eof() && !rest.trim_ascii().starts_with(b"{") => true,
        ([b'[', ..], Err(error)) if error.is_eof() => false,
        ([b'[' | b'{', ..], Err(_)) if text.limit() > 0 => is_broken_record(&mut text, &mut start)?,
        _ => !line.starts_with(b"["),
    };
    Ok((if is_lines { Layout::Lines } else { Layout::Values }, start))
}

/// Whether the first line, which is in `start` and is not a whole value, is a broken record of JSON Lines. If not, it
/// opens a document.
fn is_broken_record(text: &mut impl BufRead, start: &mut Vec<u8>) -> io::Result<bool> {
    let mut line = next_line(text, start)?;
    if !parse(start).is_err_and(is_wrong) {
        return Ok(false);
    }
    // More broken or stray lines, such as `restarted`, may come before the next record.
    while line < start.len() {
        if start[line..].starts_with(b"{") && parse(&start[line..]).is_ok() {
            return Ok(true);
        }
        line = next_line(text, start)?;
    }
    Ok(false)
}

/// Adds to `start` up to the end of the next line that is not blank, and gives that line's offset.
fn next_line(text: &mut impl BufRead, start: &mut Vec<u8>) -> io::Result<usize> {
    loop {
        let offset = start.len();
        if text.read_until(b'\n', start)? == 0 || !start[offset..].trim_ascii().is_empty() {
            return Ok(offset);
        }
    }
}

fn parse(text: &[u8]) -> serde_json::Result<IgnoredAny> {
    serde_json::from_slice(text)
}

/// Whether no continuation could make the text JSON.
fn is_wrong(error: serde_json::Error) -> bool {
    !error.is_eof()
}
