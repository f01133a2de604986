//! Refuses a document before it overflows the stack.
//!
//! The limit on nesting is not enough: reading a level takes several times the size of its type.

use std::cell::Cell;

use crate::MAX_DEPTH;
use crate::error::{Error, Rule};

/// How many bytes of stack one read may take. It leaves room for the caller on a thread of 2 MiB, which is what Rust
/// and Tokio start.
const BUDGET: usize = 1536 << 10;

thread_local! {
    /// Where the stack was when the outermost read began, or zero if there is none.
    static START: Cell<usize> = const { Cell::new(0) };
}

/// Out of line, so that a sanitizer, which moves locals elsewhere by the size of their frame, moves all alike.
#[inline(never)]
fn position() -> usize {
    let marker = 0u8;
    std::ptr::from_ref(std::hint::black_box(&marker)).addr()
}

/// Counts the stack from where the outermost read began, until it is dropped.
pub(super) struct Budget {
    outer: usize,
}

impl Budget {
    #[inline]
    pub(super) fn start() -> Self {
        let outer = START.get();
        START.set(if outer == 0 { position() } else { outer });
        Self { outer }
    }
}

impl Drop for Budget {
    #[inline]
    fn drop(&mut self) {
        START.set(self.outer);
    }
}

/// Fails if there is no room for an array or an object that `depth` others enclose.
#[inline]
pub(super) fn expect_room_at(depth: usize) -> Result<(), Error> {
    /// Up to here any types fit, and most documents go no deeper.
    const SHALLOW: usize = 3;
    match depth {
        ..=SHALLOW => Ok(()),
        MAX_DEPTH.. => Err(Error::too_deep()),
        _ => expect_room(),
    }
}

/// Fails if the read in progress has used up its stack.
#[inline]
pub(super) fn expect_room() -> Result<(), Error> {
    let start = START.get();
    if start != 0 && start.abs_diff(position()) > BUDGET { Err(exhausted()) } else { Ok(()) }
}

#[cold]
fn exhausted() -> Error {
    Error::new(Rule::Depth, "nested too deep for types of this size: reading it would take more than 1.5 MiB of stack")
}
