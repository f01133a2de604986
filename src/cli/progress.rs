//! A progress bar on standard error, if that is a terminal and the log is long.

use std::io::{self, Read};

use indicatif::{ProgressBar, ProgressDrawTarget, ProgressFinish, ProgressStyle};

/// How many bytes are read before the bar appears.
const SHORT: u64 = 2 << 20;

/// The bar goes when this is dropped.
pub(super) struct Progress(ProgressBar);

impl Progress {
    /// `total` is the number of bytes to come, if that is known.
    pub fn new(total: Option<u64>) -> Self {
        let template = if total.is_some() { "{wide_bar} {bytes} of {total_bytes}, {eta} left" } else { "{bytes} read" };
        let style = ProgressStyle::with_template(template).unwrap_or_else(|_| ProgressStyle::default_bar());
        let bar = ProgressBar::with_draw_target(total, ProgressDrawTarget::hidden());
        Self(bar.with_style(style).with_finish(ProgressFinish::AndClear))
    }

    /// `file`, with the bar following what is read of it.
    pub fn follow(&self, file: impl Read) -> impl Read {
        Followed { file, bar: &self.0 }
    }

    /// Takes the bar off the terminal while `print` writes to it.
    pub fn aside<T>(&self, print: impl FnOnce() -> T) -> T {
        self.0.suspend(print)
    }
}

struct Followed<'a, R> {
    file: R,
    bar: &'a ProgressBar,
}

impl<R: Read> Read for Followed<'_, R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let (before, read) = (self.bar.position(), self.file.read(buffer)?);
        if (before..before + read as u64).contains(&SHORT) {
            self.bar.set_draw_target(ProgressDrawTarget::stderr());
            self.bar.tick();
        }
        self.bar.inc(read as u64);
        Ok(read)
    }
}
