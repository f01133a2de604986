//! Cuts text into its JSON values, and an array into its items, holding one at a time.

use std::io::{self, BufRead, Read};

use exactify_runtime::serde_json;
use serde_core::Deserialize as _;
use serde_core::de::IgnoredAny;

use super::{MAX_RECORD, Record, faults};
use crate::audit::{Finding, Location, RuleId};

/// What an outermost array stands for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Arrays {
    /// Its items are the records.
    Split,
    /// It is one document.
    #[cfg(feature = "cli")]
    Whole,
}

pub(super) struct Values<R> {
    input: R,
    arrays: Arrays,
    /// Of the next value. It has an item while an array is open.
    at: Location,
    text: Vec<u8>,
    /// Past a fault in the syntax there is no telling where the next record starts.
    has_ended: bool,
}

impl<R: BufRead> Values<R> {
    pub fn new(input: R, file: u32, arrays: Arrays) -> Self {
        Self { input, arrays, at: Location::new(file, 1), text: Vec::new(), has_ended: false }
    }

    pub fn next(&mut self) -> io::Result<Option<Record<&[u8]>>> {
        if std::mem::replace(&mut self.has_ended, true) {
            return Ok(None);
        }
        let fault = match self.next_start()? {
            Ok(None) => return Ok(None),
            Ok(Some(first)) => {
                let at = self.at;
                match self.read_value(first)? {
                    Ok(()) => {
                        self.has_ended = false;
                        return Ok(Some(Ok((at, &self.text))));
                    }
                    Err(fault) => fault,
                }
            }
            Err(message) => Finding::new(RuleId::LogJson, Location { item: None, ..self.at }, "", message),
        };
        let rest = if self.peek()?.is_some() { "; the rest of the file is not read" } else { "" };
        Ok(Some(Err(Finding { message: fault.message + rest, ..fault })))
    }

    /// Moves past the punctuation of arrays, and gives the next value's first byte.
    fn next_start(&mut self) -> io::Result<Result<Option<u8>, &'static str>> {
        loop {
            match (self.at.item, self.peek()?) {
                (None, Some(b'[')) if self.arrays == Arrays::Split => self.at.item = Some(0),
                (None, first) => return Ok(Ok(first)),
                (Some(_), None) => return Ok(Err("the array is cut short: it has no closing bracket")),
                (Some(_), Some(b']')) => self.at.item = None,
                (Some(0), first) => return Ok(Ok(first)),
                (Some(_), Some(b',')) => {
                    self.input.consume(1);
                    return Ok(match self.peek()? {
                        None => Err("the array is cut short: it has no closing bracket"),
                        Some(b']') => Err("not JSON: trailing comma"),
                        first => Ok(first),
                    });
                }
                (Some(_), Some(_)) => return Ok(Err("not JSON: expected `,` or `]`")),
            }
            self.input.consume(1);
        }
    }

    /// The next byte that is not white space.
    fn peek(&mut self) -> io::Result<Option<u8>> {
        loop {
            match first_byte(&mut self.input)? {
                Some(b'\n') => self.at.line += 1,
                Some(b' ' | b'\t' | b'\r') => {}
                other => return Ok(other),
            }
            self.input.consume(1);
        }
    }

    /// Reads one value into `text`. serde_json finds its end.
    fn read_value(&mut self, first: u8) -> io::Result<Result<(), Finding>> {
        let at = self.at;
        self.text.clear();
        let outcome = if first == b'{' && self.take_buffered()? {
            Ok(IgnoredAny)
        } else {
            let is_number = matches!(first, b'-' | b'0'..=b'9');
            let copying = Copying { input: &mut self.input, copy: &mut self.text, is_number };
            IgnoredAny::deserialize(&mut serde_json::Deserializer::from_reader(copying))
        };
        self.at.line += self.text.iter().filter(|&&byte| byte == b'\n').count() as u64;
        self.at.item = at.item.map(|item| item.saturating_add(1));
        Ok(match outcome {
            _ if self.text.len() > MAX_RECORD => Err(faults::too_long(at)),
            Ok(IgnoredAny) => Ok(()),
            Err(error) if error.is_io() => return Err(error.into()),
            Err(error) => Err(faults::not_json(&self.text, at, &error)),
        })
    }

    /// Moves the next object to `text` if the buffer has all of it, which is much faster than a byte at a time.
    fn take_buffered(&mut self) -> io::Result<bool> {
        let buffer = self.input.fill_buf()?;
        let mut values = serde_json::Deserializer::from_slice(buffer).into_iter::<IgnoredAny>();
        let Some(Ok(IgnoredAny)) = values.next() else { return Ok(false) };
        self.text.extend_from_slice(&buffer[..values.byte_offset()]);
        self.input.consume(self.text.len());
        Ok(true)
    }
}

fn first_byte(input: &mut impl BufRead) -> io::Result<Option<u8>> {
    loop {
        match input.fill_buf() {
            Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
            other => return other.map(|bytes| bytes.first().copied()),
        }
    }
}

/// Hands out one byte at a time and keeps a copy, up to one byte past the limit of a record.
struct Copying<'a, R> {
    input: &'a mut R,
    copy: &'a mut Vec<u8>,
    /// A parser reads one byte past a number, and that byte has to stay in the input.
    is_number: bool,
}

impl<R: BufRead> Read for Copying<'_, R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let belongs = |byte: &u8| !self.is_number || matches!(byte, b'0'..=b'9' | b'+' | b'-' | b'.' | b'e' | b'E');
        let next = first_byte(self.input)?.filter(belongs).filter(|_| self.copy.len() <= MAX_RECORD);
        let (Some(byte), Some(place)) = (next, buffer.first_mut()) else { return Ok(0) };
        *place = byte;
        self.copy.push(byte);
        self.input.consume(1);
        Ok(1)
    }
}
