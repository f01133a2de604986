//! A reader that takes bytes back.

use std::collections::VecDeque;
use std::io::{self, BufRead, Read};

pub(super) struct Rewind<R> {
    /// What was put back, and comes first.
    front: VecDeque<u8>,
    rest: R,
}

impl<R> Rewind<R> {
    pub fn new(front: Vec<u8>, rest: R) -> Self {
        Self { front: front.into(), rest }
    }

    /// Makes `bytes` the next to be read.
    pub fn put_back(&mut self, bytes: &[u8]) {
        for &byte in bytes.iter().rev() {
            self.front.push_front(byte);
        }
    }
}

impl<R: Read> Read for Rewind<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if self.front.is_empty() { self.rest.read(buffer) } else { self.front.read(buffer) }
    }
}

impl<R: BufRead> BufRead for Rewind<R> {
    fn fill_buf(&mut self) -> io::Result<&[u8]> {
        if self.front.is_empty() { self.rest.fill_buf() } else { self.front.fill_buf() }
    }

    fn consume(&mut self, amount: usize) {
        if self.front.is_empty() { self.rest.consume(amount) } else { self.front.consume(amount) }
    }
}
