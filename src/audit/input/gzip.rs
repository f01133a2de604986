//! A file's bytes, unpacked if it is gzip.

use std::io::{self, Chain, Cursor, Read, Take};

use flate2::read::MultiGzDecoder;

/// How gzip starts (RFC 1952). No JSON does.
const MAGIC: [u8; 2] = [0x1f, 0x8b];

/// How many times its size a file may unpack to. Logs reach about 50, and a file made to waste time 1,000.
const MAX_RATIO: u64 = 200;

/// Up to this size any ratio will do.
const SMALL: u64 = 32 << 20;

type Whole<R> = Chain<Cursor<Vec<u8>>, R>;

pub(super) enum Unpacked<R> {
    Plain(Whole<R>),
    /// The `Take` has no real limit, and only counts the packed bytes.
    Gzip {
        decoder: Box<MultiGzDecoder<Take<Whole<R>>>>,
        unpacked: u64,
    },
}

/// A fault in the gzip data, as opposed to one in reading the file. It travels inside an [`io::Error`].
#[derive(Debug)]
pub(super) enum Fault {
    Cut,
    Damaged,
    TooDense,
}

impl<R: Read> Unpacked<R> {
    pub fn new(mut file: R) -> io::Result<Self> {
        let mut start = Vec::new();
        file.by_ref().take(MAGIC.len() as u64).read_to_end(&mut start)?;
        let is_gzip = start == MAGIC;
        let whole = Cursor::new(start).chain(file);
        if is_gzip {
            Ok(Self::Gzip { decoder: Box::new(MultiGzDecoder::new(whole.take(u64::MAX))), unpacked: 0 })
        } else {
            Ok(Self::Plain(whole))
        }
    }
}

impl<R: Read> Read for Unpacked<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let (decoder, unpacked) = match self {
            Self::Plain(file) => return file.read(buffer),
            Self::Gzip { decoder, unpacked } => (decoder, unpacked),
        };
        let packed = u64::MAX - decoder.get_ref().limit();
        if *unpacked > SMALL && *unpacked / MAX_RATIO > packed {
            return Err(io::Error::other(Fault::TooDense));
        }
        let read = decoder.read(buffer).map_err(|error| match error.kind() {
            io::ErrorKind::UnexpectedEof => io::Error::other(Fault::Cut),
            io::ErrorKind::InvalidInput => io::Error::other(Fault::Damaged),
            _ => error,
        })?;
        *unpacked += read as u64;
        Ok(read)
    }
}

impl std::fmt::Display for Fault {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Self::Cut => f.write_str("the gzip data is cut short"),
            Self::Damaged => f.write_str("the gzip data is damaged; the rest of the file is not read"),
            Self::TooDense => write!(
                f,
                "the gzip data unpacks to over {MAX_RATIO} times its size; to read it all, pipe it through `gzip -dc`"
            ),
        }
    }
}

impl std::error::Error for Fault {}
