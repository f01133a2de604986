//! Standard output and standard error. No line reaches either with a control code in it.

use std::io::{self, BufWriter, StdoutLock, Write};

use super::failure::Failure;
use crate::audit::printable::printable;

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
pub(super) enum Style {
    /// Lines for people
    Text,
    /// JSON Lines
    Json,
}

pub(super) struct Output(BufWriter<StdoutLock<'static>>);

impl Output {
    pub fn new() -> Self {
        Self(BufWriter::with_capacity(64 << 10, io::stdout().lock()))
    }

    pub fn line(&mut self, line: &str) -> Result<(), Failure> {
        writeln!(self.0, "{}", printable(line)).map_err(unwritable)
    }

    pub fn flush(&mut self) -> Result<(), Failure> {
        self.0.flush().map_err(unwritable)
    }
}

/// Prints the whole result.
pub(super) fn print(lines: impl IntoIterator<Item = String>) -> Result<(), Failure> {
    let mut output = Output::new();
    lines.into_iter().try_for_each(|line| output.line(&line))?;
    output.flush()
}

/// Prints a message on standard error.
pub(super) fn tell(message: &str) {
    // There is nowhere left to report that this failed.
    let _ = writeln!(io::stderr(), "{}", printable(message));
}

fn unwritable(error: io::Error) -> Failure {
    match error.kind() {
        io::ErrorKind::BrokenPipe => Failure::OutputClosed,
        _ => Failure::of("cannot write the output", error),
    }
}
