//! Cuts text into its JSON values, and an array into its items, holding one at a time.

use std::io::{self, BufRead, Read};

use exactify_runtime::serde_json;
use serde_core::Deserialize as _;
use serde_core::de::IgnoredAny;

use super::rewind::Rewind;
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
    input: Rewind<R>,
    arrays: Arrays,
    /// Of the next value. It has an item while an array is open.
    at: Location,
    /// Whether the next byte is the first of its line.
    is_line_start: bool,
    text: Vec<u8>,
    /// Whether a fault came inside an array, whose commas and closing bracket may be still to come.
    is_in_broken_array: bool,
    has_ended: bool,
}

impl<R: BufRead> Values<R> {
    pub fn new(input: Rewind<R>, file: u32, arrays: Arrays) -> Self {
        let at = Location::new(file, 1);
        Self { input, arrays, at, is_line_start: true, text: Vec::new(), is_in_broken_array: false, has_ended: false }
    }

    pub fn line(&self) -> u64 {
        self.at.line
    }

    pub fn next(&mut self) -> io::Result<Option<Record<&[u8]>>> {
        if self.has_ended {
            return Ok(None);
        }
        let mut fault = match self.next_start()? {
            Ok(None) => return Ok(None),
            Ok(Some(first)) => {
                let at = self.at;
                match self.read_value(first)? {
                    Ok(()) => return Ok(Some(Ok((at, &self.text)))),
                    Err(fault) => fault,
                }
            }
            Err(message) => Finding::new(RuleId::LogJson, Location { item: None, ..self.at }, "", message),
        };
        if self.peek()?.is_some() {
            // An item past the limit may never end, so the rest of it is not searched.
            let is_endless = fault.rule == RuleId::LogTooLong && self.at.item.is_some();
            if !is_endless && self.skip_to_record()? {
                fault.message += &format!("; reading goes on at line {}", self.at.line);
                return Ok(Some(Err(fault)));
            }
            fault.message += "; the rest of the file is not read";
        }
        self.has_ended = true;
        Ok(Some(Err(fault)))
    }

    /// After a fault, moves to the next line that starts with a bracket, if there is one. Nested values are indented.
    fn skip_to_record(&mut self) -> io::Result<bool> {
        self.is_in_broken_array |= self.at.item.take().is_some();
        while let Some(byte) = self.peek()? {
            if self.is_line_start && opens_record(byte) {
                return Ok(true);
            }
            self.input.skip_until(b'\n')?;
            self.at.line += 1;
            self.is_line_start = true;
        }
        Ok(false)
    }

    /// Moves past the punctuation of arrays, and gives the next value's first byte.
    fn next_start(&mut self) -> io::Result<Result<Option<u8>, &'static str>> {
        loop {
            let next = self.peek()?;
            match (self.at.item, next) {
                (None, Some(b'[')) if self.arrays == Arrays::Split => self.at.item = Some(0),
                (None, Some(b',' | b']')) if self.is_in_broken_array => {}
                (None, first) => return Ok(Ok(first)),
                (Some(_), None) => return Ok(Err("the array is cut short: it has no closing bracket")),
                (Some(_), Some(b']')) => self.at.item = None,
                (Some(0), first) => return Ok(Ok(first)),
                (Some(_), Some(b',')) => {
                    self.pass(b',');
                    return Ok(match self.peek()? {
                        None => Err("the array is cut short: it has no closing bracket"),
                        Some(b']') => Err("not JSON: trailing comma"),
                        first => Ok(first),
                    });
                }
                (Some(_), Some(_)) => return Ok(Err("not JSON: expected `,` or `]`")),
            }
            if let Some(byte) = next {
                self.pass(byte);
            }
        }
    }

    /// The next byte that is not white space.
    fn peek(&mut self) -> io::Result<Option<u8>> {
        loop {
            match first_byte(&mut self.input)? {
                Some(byte @ (b' ' | b'\t' | b'\r' | b'\n')) => self.pass(byte),
                other => return Ok(other),
            }
        }
    }

    /// Moves past `byte`, which is the next.
    fn pass(&mut self, byte: u8) {
        self.input.consume(1);
        self.is_line_start = byte == b'\n';
        self.at.line += u64::from(self.is_line_start);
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
        let fault = match outcome {
            Err(error) if error.is_io() => return Err(error.into()),
            _ if self.text.len() > MAX_RECORD => Some(faults::too_long(at)),
            Ok(IgnoredAny) => None,
            Err(error) => {
                self.give_back_records();
                Some(faults::not_json(&self.text, at, &error))
            }
        };
        self.at.line += self.text.iter().filter(|&&byte| byte == b'\n').count() as u64;
        self.at.item = at.item.map(|item| item.saturating_add(1));
        self.is_line_start = self.text.ends_with(b"\n");
        Ok(fault.map_or(Ok(()), Err))
    }

    /// Returns to the input the records that a broken value has run into.
    ///
    /// `{"a":` takes the record on the next line for its member, and fails only at the start of the one after. So there
    /// are at most two. Going back no further keeps the time linear.
    fn give_back_records(&mut self) {
        let starts_record = |&index: &usize| self.text[index - 1] == b'\n' && opens_record(self.text[index]);
        if let Some(start) = (1..self.text.len()).rev().filter(starts_record).take(2).last() {
            self.input.put_back(&self.text[start..]);
            self.text.truncate(start);
        }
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

fn opens_record(byte: u8) -> bool {
    matches!(byte, b'{' | b'[')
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
        if self.copy.len() > MAX_RECORD {
            return Ok(0);
        }
        let next = first_byte(self.input)?.filter(belongs);
        let (Some(byte), Some(place)) = (next, buffer.first_mut()) else { return Ok(0) };
        *place = byte;
        self.copy.push(byte);
        self.input.consume(1);
        Ok(1)
    }
}
