//! The records of a file, however it is laid out and saved.

mod faults;
mod layout;
mod values;

use std::io::{self, BufReader, Chain, Cursor, Read};

use encoding_rs_io::{DecodeReaderBytes, DecodeReaderBytesBuilder};

pub(crate) use self::faults::evidence;
#[cfg(feature = "cli")]
pub(crate) use self::faults::unreadable;
use self::layout::Layout;
pub(crate) use self::values::Arrays;
use self::values::Values;
use super::{Finding, Location};
use crate::{LogError, LogErrorKind, LogReader};

/// The most bytes in one record.
const MAX_RECORD: usize = crate::log::MAX_LINE_LENGTH;

const BUFFER: usize = 64 << 10;

/// `file` as UTF-8 without a byte-order mark. Bytes that are not UTF-8 pass through, for the parser to refuse.
pub(crate) fn decoded<R: Read>(file: R) -> DecodeReaderBytes<R, Vec<u8>> {
    DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(file)
}

type Text<R> = BufReader<DecodeReaderBytes<R, Vec<u8>>>;

/// The start that was read to tell the layout, and then the rest.
type Rewound<R> = Chain<Cursor<Vec<u8>>, Text<R>>;

/// What was made of a record and where it is, or why nothing could be.
pub(crate) type Record<T> = Result<(Location, T), Finding>;

pub(crate) struct Input<R> {
    file: u32,
    state: State<R>,
}

enum State<R> {
    Unread(Text<R>, Arrays),
    Lines(LogReader<Rewound<R>>),
    Values(Values<Rewound<R>>),
    Ended,
}

impl<R: Read> Input<R> {
    pub fn new(input: R, file: u32, arrays: Arrays) -> Self {
        Self { file, state: State::Unread(BufReader::with_capacity(BUFFER, decoded(input)), arrays) }
    }

    /// What `parse` makes of the next record's text. `None` at the end, and after an error of the file itself.
    pub fn next_with<T>(
        &mut self,
        parse: impl Fn(&[u8], Location) -> Result<T, Finding>,
    ) -> Option<io::Result<Record<T>>> {
        if let Err(error) = self.start() {
            return Some(Err(error));
        }
        let file = self.file;
        let text = match &mut self.state {
            State::Lines(lines) => match lines.next_with(|line, text| parse(text, Location::new(file, line)))? {
                Ok((line, parsed)) => return Some(Ok(parsed.map(|parsed| (Location::new(file, line), parsed)))),
                Err(LogError { kind: LogErrorKind::Io(error), .. }) => Err(error),
                Err(LogError { line, .. }) => Ok(Err(faults::too_long(Location::new(file, line)))),
            },
            State::Values(values) => values.next().transpose()?,
            State::Unread(..) | State::Ended => return None,
        };
        Some(text.map(|text| text.and_then(|(at, text)| Ok((at, parse(text, at)?)))))
    }

    fn start(&mut self) -> io::Result<()> {
        if matches!(self.state, State::Unread(..))
            && let State::Unread(mut text, arrays) = std::mem::replace(&mut self.state, State::Ended)
        {
            let (layout, start) = layout::of(&mut text)?;
            let text = Cursor::new(start).chain(text);
            self.state = match layout {
                Layout::Lines => State::Lines(LogReader::new(text)),
                Layout::Values => State::Values(Values::new(text, self.file, arrays)),
            };
        }
        Ok(())
    }
}
