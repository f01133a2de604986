//! Finds out whether a branch of `oneOf` matches, where an integer in the value is too large for the branch's type.
//!
//! The type refuses such an integer and the schema does not, so the refusal says nothing about the branch. In a trial
//! the branch is read again with the nearest integer that fits, and what it reads is thrown away.

use std::cell::Cell;

use crate::error::{Error, Rule};
use crate::num::Num;
use crate::view::{Data, View};

#[derive(Clone, Copy, PartialEq)]
enum State {
    Off,
    /// Every stand-in so far equals its number.
    Exact,
    /// One does not.
    Clamped,
    /// A rule may have been judged by such a one.
    Unsure,
}

thread_local! {
    static STATE: Cell<State> = const { Cell::new(State::Off) };
}

/// Ends a trial, also if a user's type panics in it.
struct End;

impl Drop for End {
    fn drop(&mut self) {
        STATE.set(State::Off);
    }
}

pub(super) fn is_running() -> bool {
    STATE.get() != State::Off
}

/// Why the schema refuses what `read` reads, if it certainly does.
pub(super) fn refusal(read: impl FnOnce() -> Result<(), Error>) -> Option<Error> {
    STATE.set(State::Exact);
    let _end = End;
    read().err().filter(|error| error.rule() != Rule::NumberRange && STATE.get() != State::Unsure)
}

/// `outcome`, unless the trial has become unsure. It is then not fit to be remembered for another trial.
pub(super) fn if_sure<T>(outcome: Result<T, Error>) -> Result<T, Error> {
    if STATE.get() == State::Unsure {
        Err(Error::new(Rule::NumberRange, "an integer is out of range"))
    } else {
        outcome
    }
}

/// In a trial, the integer from `min` to `max` that stands for the whole `number`.
pub(crate) fn stand_in(number: Num, min: i128, max: i128) -> Option<i128> {
    let nearest = (number.to_f64() as i128).clamp(min, max);
    if STATE.get() == State::Exact && Num::from_i128(nearest) != number {
        STATE.set(State::Clamped);
    }
    is_running().then_some(nearest)
}

/// Notes that a rule has gone by the numbers in `value`.
#[cold]
pub(crate) fn judged(value: &dyn Data) {
    let may_be_clamped = || match value.view() {
        View::Number(number) => is_extreme(number),
        view => matches!(view, View::Array(_) | View::Object(_)),
    };
    if STATE.get() == State::Clamped && may_be_clamped() {
        STATE.set(State::Unsure);
    }
}

/// Whether a number beyond 64 bits would be clamped to `number`.
#[inline]
pub(crate) fn is_extreme(number: Num) -> bool {
    matches!(number, Num::Unsigned(u64::MAX) | Num::Signed(i64::MIN))
}
