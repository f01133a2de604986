//! What one read carries from level to level.

use std::any::TypeId;
use std::collections::BTreeMap;

use crate::MAX_DEPTH;
use crate::check::faults::Faults;
use crate::error::{Error, Rule};

/// How many bytes of stack one read may take. It leaves room for the caller on a thread of 2 MiB, which is what Rust
/// and Tokio start. The limit on nesting is not enough: reading a level takes several times the size of its type.
const STACK_BUDGET: usize = 1536 << 10;

type Decisions = BTreeMap<(usize, TypeId), Result<usize, Error>>;

pub struct Context {
    /// Where the stack was when the read began.
    stack_start: usize,
    /// In a survey, where the faults of members and items go in place of ending the read.
    pub(crate) faults: Option<Box<Faults>>,
    /// The branch that was chosen, by the address of a node and the union's type. It keeps nested unions polynomial.
    /// Most reads make none, and even an empty map takes time to drop.
    pub(super) decisions: Option<Box<Decisions>>,
    /// Set in a tolerant read, which is always of a `Node`.
    pub(crate) tolerance: Option<Box<Tolerance>>,
    /// Of all that has been read so far.
    pub(super) leftovers: Leftovers,
    /// How many arrays and objects of a serde stream enclose the value that has failed.
    pub(super) failed_at_depth: usize,
}

/// What a tolerant read has to remember.
#[derive(Default)]
pub(crate) struct Tolerance {
    /// How many values have not fitted so far, or have been missing.
    pub(super) misfits: usize,
    /// The branch that fits best, by the address of a node and the union's type.
    pub(super) best_fits: BTreeMap<(usize, TypeId), Option<usize>>,
}

/// How many members, at any depth, a type has no field for. Of two branches that match, the lesser is the better.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Leftovers {
    pub undeclared: usize,
    /// Those of them that are free-form too.
    untyped: usize,
}

/// Out of line, so that a sanitizer, which moves locals elsewhere by the size of their frame, moves all alike.
#[inline(never)]
pub(super) fn stack_position() -> usize {
    let marker = 0u8;
    std::ptr::from_ref(std::hint::black_box(&marker)).addr()
}

impl Context {
    #[inline]
    pub(crate) fn new() -> Self {
        Self::since(stack_position())
    }

    #[inline]
    pub(super) fn since(stack_start: usize) -> Self {
        Self {
            stack_start,
            faults: None,
            decisions: None,
            tolerance: None,
            leftovers: Leftovers::default(),
            failed_at_depth: 0,
        }
    }

    /// Fails if there is no room for an array or an object that `depth` others enclose.
    #[inline]
    pub(super) fn expect_room_at(&self, depth: usize) -> Result<(), Error> {
        /// Up to here any types fit, and most documents go no deeper.
        const SHALLOW: usize = 3;
        match depth {
            ..=SHALLOW => Ok(()),
            MAX_DEPTH.. => Err(Error::too_deep()),
            _ => self.expect_room(),
        }
    }

    /// Fails if the read has used up its stack.
    #[inline]
    pub(super) fn expect_room(&self) -> Result<(), Error> {
        if self.stack_start.abs_diff(stack_position()) > STACK_BUDGET { Err(exhausted()) } else { Ok(()) }
    }

    /// Notes that a member goes into a map.
    #[inline]
    pub(crate) fn count_leftover(&mut self, is_free_form: bool) {
        self.leftovers.undeclared += 1;
        self.leftovers.untyped += usize::from(is_free_form);
    }

    /// Fails, unless a survey notes `error` and goes on.
    #[cold]
    pub(crate) fn fail(&self, error: Error) -> Result<(), Error> {
        let Some(faults) = &self.faults else { return Err(error) };
        faults.note(error);
        Ok(())
    }

    /// Runs `read` with `faults` in place of the present ones, and gives them back.
    pub(super) fn with_faults<T>(
        &mut self,
        faults: Option<Box<Faults>>,
        read: impl FnOnce(&mut Self) -> T,
    ) -> (T, Option<Box<Faults>>) {
        let outer = std::mem::replace(&mut self.faults, faults);
        let outcome = read(self);
        (outcome, std::mem::replace(&mut self.faults, outer))
    }

    /// Runs `read` so that it ends at the first fault, in a survey too.
    pub(super) fn strictly<T>(&mut self, read: impl FnOnce(&mut Self) -> T) -> T {
        self.with_faults(None, read).0
    }

    /// In a tolerant read, notes that `count` values depart from the schema, and gives true.
    #[inline]
    pub(crate) fn tolerates(&mut self, count: usize) -> bool {
        self.tolerance.as_mut().map(|tolerance| tolerance.misfits += count).is_some()
    }

    /// Runs `read` so that it accepts only what the schema does, in a tolerant read too.
    pub(super) fn exactly<T>(&mut self, read: impl FnOnce(&mut Self) -> T) -> T {
        let outer = self.tolerance.take();
        let outcome = read(self);
        self.tolerance = outer;
        outcome
    }

    /// Runs `read` on a node that has just been buffered. Its address may have been another node's.
    pub(super) fn afresh<T>(&mut self, read: impl FnOnce(&mut Self) -> T) -> T {
        let outer = std::mem::take(&mut self.decisions);
        let outcome = read(self);
        self.decisions = outer;
        outcome
    }
}

#[cold]
fn exhausted() -> Error {
    Error::new(Rule::Depth, "nested too deep for types of this size: reading it would take more than 1.5 MiB of stack")
}
