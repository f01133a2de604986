//! JSON Lines of mixed evidence.

use std::fmt;
use std::io::{self, BufRead, Read};

use crate::{Evidence, EvidenceError};

const BYTE_ORDER_MARK: &[u8] = b"\xef\xbb\xbf";

pub(crate) const MAX_LINE_LENGTH: usize = 16 << 20;

/// Reads JSON Lines of [`Evidence`], holding one line in memory at a time.
///
/// It gives each bad record's line number and goes on; only an error of the reader itself, or a log in UTF-16,
/// ends it. A byte-order mark, CRLF and blank lines are accepted.
///
/// ```
/// # #[cfg(feature = "trust-graduation")] {
/// use agent_evidence::LogReader;
///
/// let log = concat!(
///     r#"{"action_class": "email.send", "label": "sent", "date": "2026-03-04"}"#, "\n",
///     r#"{"action_class": "email.send", "label": "held", "date": "2026-02-30"}"#, "\n",
/// );
/// let mut records = LogReader::new(log.as_bytes());
/// assert_eq!(records.next().unwrap().unwrap().evidence.format().name(), "trust_graduation");
/// assert_eq!(
///     records.next().unwrap().unwrap_err().to_string(),
///     r#"line 2: not valid as trust_graduation::v0_1: /date: "2026-02-30" is not in the format date"#,
/// );
/// # }
/// ```
#[derive(Debug)]
pub struct LogReader<R> {
    /// `None` once the log has ended.
    input: Option<R>,
    buffer: Vec<u8>,
    line: u64,
    max_line_length: usize,
    /// What the last lines were a part of, if not JSON Lines. It has had its error.
    pretty: Option<Pretty>,
}

/// A document that takes several lines.
#[derive(Debug, Clone, Copy, PartialEq)]
enum Pretty {
    Object,
    Array,
}

/// A good record of a log.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Record {
    /// Its line, from 1.
    pub line: u64,
    /// The document.
    pub evidence: Evidence,
}

/// A line of a log that gave no record.
#[derive(Debug)]
#[non_exhaustive]
pub struct LogError {
    /// The line, from 1.
    pub line: u64,
    /// Why.
    pub kind: LogErrorKind,
}

/// Why a line gave no record.
#[derive(Debug)]
#[non_exhaustive]
pub enum LogErrorKind {
    /// It is not evidence. A position in the error is one within this line.
    Evidence(EvidenceError),
    /// It has more bytes than this limit, and was skipped.
    TooLong(usize),
    /// It opens a pretty-printed document. The lines up to the next whole record are skipped.
    NotJsonLines,
    /// The log cannot be read any further.
    Io(io::Error),
}

impl<R: BufRead> LogReader<R> {
    /// Reads from `input`, with lines of up to 16 MiB.
    pub fn new(input: R) -> Self {
        Self { input: Some(input), buffer: Vec::new(), line: 0, max_line_length: MAX_LINE_LENGTH, pretty: None }
    }

    /// Sets the most bytes in a line, not counting its ending.
    #[must_use]
    pub fn max_line_length(mut self, bytes: usize) -> Self {
        self.max_line_length = bytes;
        self
    }

    /// The next line without its ending, or only more than the limit of it. `None` at the end.
    fn next_line(&mut self) -> io::Result<Option<&[u8]>> {
        let Some(input) = &mut self.input else { return Ok(None) };
        self.buffer.clear();
        self.line += 1;
        let room = (self.max_line_length as u64).saturating_add((BYTE_ORDER_MARK.len() + b"\r\n".len()) as u64);
        let read = input.take(room).read_until(b'\n', &mut self.buffer)?;
        if self.line == 1 && matches!(self.buffer[..], [0xff, 0xfe, ..] | [0xfe, 0xff, ..]) {
            return Err(io::Error::new(io::ErrorKind::InvalidData, "the log is UTF-16, and JSON Lines is UTF-8"));
        }
        if read as u64 == room && !self.buffer.ends_with(b"\n") {
            input.skip_until(b'\n')?;
            return Ok(Some(&self.buffer));
        }
        let text = self.buffer.strip_prefix(BYTE_ORDER_MARK).unwrap_or(&self.buffer);
        let text = text.strip_suffix(b"\n").unwrap_or(text);
        Ok((read > 0).then(|| text.strip_suffix(b"\r").unwrap_or(text)))
    }

    /// The number of the next line that is not blank, and what `parse` makes of both.
    pub(crate) fn next_with<T>(&mut self, parse: impl FnOnce(u64, &[u8]) -> T) -> Option<Result<(u64, T), LogError>> {
        let limit = self.max_line_length;
        let kind = loop {
            let line = self.line + 1;
            match self.next_line().transpose()? {
                Ok(text) if text.len() > limit => break LogErrorKind::TooLong(limit),
                Ok(text) if text.trim_ascii().is_empty() => {}
                Ok(text) => return Some(Ok((line, parse(line, text)))),
                Err(error) => {
                    self.input = None;
                    break LogErrorKind::Io(error);
                }
            }
        };
        Some(Err(LogError { line: self.line, kind }))
    }
}

impl<R: BufRead> Iterator for LogReader<R> {
    type Item = Result<Record, LogError>;

    fn next(&mut self) -> Option<Self::Item> {
        loop {
            let before = self.pretty;
            let (line, read) = match self.next_with(|_, text| read_line(text, before))? {
                Ok(found) => found,
                Err(error) => return Some(Err(error)),
            };
            self.pretty = read.as_ref().err().copied();
            let kind = match read {
                Ok(Ok(evidence)) => return Some(Ok(Record { line, evidence })),
                Ok(Err(error)) => LogErrorKind::Evidence(error),
                Err(_) if before.is_some() => continue,
                Err(_) => LogErrorKind::NotJsonLines,
            };
            return Some(Err(LogError { line, kind }));
        }
    }
}

/// What a line reads as, unless it opens a pretty-printed document or goes on with the one `before` it.
fn read_line(text: &[u8], before: Option<Pretty>) -> Result<Result<Evidence, EvidenceError>, Pretty> {
    let opened = match text.trim_ascii() {
        b"{" => Some(Pretty::Object),
        b"[" | b"[{" | b"[ {" => Some(Pretty::Array),
        _ => None,
    };
    let Some(pretty) = before.or(opened) else { return Ok(Evidence::from_json(text)) };
    let is_indented = !text.starts_with(b"{");
    match Evidence::from_json(text) {
        Err(EvidenceError::NotJson(_)) => Err(pretty),
        Err(EvidenceError::Unrecognized) if is_indented => Err(pretty),
        _ if is_indented && pretty == Pretty::Array => Err(pretty),
        read => Ok(read),
    }
}

impl fmt::Display for LogError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "line {}: ", self.line)?;
        match &self.kind {
            LogErrorKind::Evidence(error) => f.write_str(&error.describe(false)),
            LogErrorKind::TooLong(limit) => write!(f, "longer than the limit of {limit} bytes"),
            LogErrorKind::NotJsonLines => {
                f.write_str("this is pretty-printed JSON, and not JSON Lines with one record on each line")
            }
            LogErrorKind::Io(error) => write!(f, "cannot read the log: {error}"),
        }
    }
}

impl std::error::Error for LogError {}
