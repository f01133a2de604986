//! The records of a file, however it is laid out and saved.

mod cost;
mod faults;
mod gzip;
mod layout;
mod rewind;
mod values;

use std::io::{self, BufReader, Read};

use encoding_rs_io::{DecodeReaderBytes, DecodeReaderBytesBuilder};

pub(crate) use self::faults::evidence;
#[cfg(feature = "cli")]
pub(crate) use self::faults::unreadable;
use self::gzip::Unpacked;
use self::layout::Layout;
use self::rewind::Rewind;
pub(crate) use self::values::Arrays;
use self::values::Values;
use super::{Finding, Location, RuleId};
use crate::{LogError, LogErrorKind, LogReader};

/// The most bytes in one record.
const MAX_RECORD: usize = crate::log::MAX_LINE_LENGTH;

const BUFFER: usize = 64 << 10;

/// `file` as UTF-8 without a byte-order mark. Bytes that are not UTF-8 pass through, for the parser to refuse.
pub(crate) fn decoded<R: Read>(file: R) -> DecodeReaderBytes<R, Vec<u8>> {
    DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(file)
}

type Text<R> = BufReader<DecodeReaderBytes<Unpacked<R>, Vec<u8>>>;

/// What was made of a record and where it is, or why nothing could be.
pub(crate) type Record<T> = Result<(Location, T), Finding>;

pub(crate) struct Input<R> {
    /// How far the file has been read, for a fault in its gzip data.
    at: Location,
    state: State<R>,
}

enum State<R> {
    Unread(R, Arrays),
    Lines(LogReader<Rewind<Text<R>>>),
    Values(Values<Text<R>>),
    Ended,
}

impl<R: Read> Input<R> {
    pub fn new(input: R, file: u32, arrays: Arrays) -> Self {
        Self { at: Location::new(file, 1), state: State::Unread(input, arrays) }
    }

    /// What `parse` makes of the next record's text, unless that may take more than `room` bytes of memory.
    ///
    /// `None` at the end, and after an error of the file itself.
    pub fn next_with<T>(
        &mut self,
        room: usize,
        parse: impl Fn(&[u8], Location) -> Result<T, Finding>,
    ) -> Option<io::Result<Record<T>>> {
        let parse = |text: &[u8], at| match cost::beyond(text, room) {
            Some(cost) => Err(faults::too_wide(at, cost)),
            None => Ok((at, parse(text, at)?)),
        };
        match self.next(parse) {
            Ok(record) => record.map(Ok),
            Err(error) => {
                self.state = State::Ended;
                let fault = error.downcast::<gzip::Fault>();
                Some(fault.map(|fault| Err(Finding::new(RuleId::LogGzip, self.at, "", fault))))
            }
        }
    }

    fn next<T>(&mut self, parse: impl Fn(&[u8], Location) -> Record<T>) -> io::Result<Option<Record<T>>> {
        self.start()?;
        let file = self.at.file;
        match &mut self.state {
            State::Lines(lines) => match lines.next_with(|line, text| parse(text, Location::new(file, line))) {
                None => Ok(None),
                Some(Ok((_, record))) => Ok(Some(record)),
                Some(Err(LogError { line, kind: LogErrorKind::Io(error) })) => {
                    self.at.line = line;
                    Err(error)
                }
                Some(Err(LogError { line, .. })) => Ok(Some(Err(faults::too_long(Location::new(file, line))))),
            },
            State::Values(values) => match values.next() {
                Ok(record) => Ok(record.map(|record| record.and_then(|(at, text)| parse(text, at)))),
                Err(error) => {
                    self.at.line = values.line();
                    Err(error)
                }
            },
            State::Unread(..) | State::Ended => Ok(None),
        }
    }

    fn start(&mut self) -> io::Result<()> {
        if matches!(self.state, State::Unread(..))
            && let State::Unread(file, arrays) = std::mem::replace(&mut self.state, State::Ended)
        {
            let mut text = BufReader::with_capacity(BUFFER, decoded(Unpacked::new(file)?));
            let (layout, start) = layout::of(&mut text)?;
            let text = Rewind::new(start, text);
            self.state = match layout {
                Layout::Lines => State::Lines(LogReader::new(text)),
                Layout::Values => State::Values(Values::new(text, self.at.file, arrays)),
            };
        }
        Ok(())
    }
}
