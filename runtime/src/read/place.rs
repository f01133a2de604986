//! The places that values are read into.
//!
//! A type that has a [`BLANK`](Exact::BLANK) is put in its place first, and filled there. Returned instead, it would be
//! copied at every level, and the processor stalls on a copy of what has only just been written.

use super::{Exact, Input, Reader};
use crate::__try;
use crate::error::Error;
use crate::view::Literal;

/// Gives `$then` if `$type` has a blank. As a constant, the test spares even a debug build the other way's code.
macro_rules! with_blank {
    ($type:ty, |$blank:ident| $then:expr) => {
        if const { <$type>::BLANK.is_some() }
            && let Some($blank) = <$type>::BLANK
        {
            return $then;
        }
    };
}
pub(crate) use with_blank;

/// [`Exact::read`] for a type that has a blank.
#[inline]
pub fn filled<T: Exact>(input: Input<'_>) -> Result<T, Error> {
    let mut value = const { T::BLANK.expect("only a type that has a blank is filled") }();
    T::read_into(&mut value, input)?;
    Ok(value)
}

/// Puts `value` in place of a blank, which has nothing to drop.
#[inline(always)]
pub fn overwrite<T>(blank: &mut T, value: T) {
    std::mem::forget(std::mem::replace(blank, value));
}

/// A blank that is in its place already.
pub(super) struct Blank<'a, T>(pub &'a mut T);

impl<T: Exact> Reader for Blank<'_, T> {
    fn accept(&mut self, input: Input<'_>) -> Result<(), Error> {
        T::read_into(self.0, input)
    }
}

/// A member's place, which takes one value. It stays empty if that fails.
impl<T: Exact> Reader for Option<T> {
    fn accept(&mut self, input: Input<'_>) -> Result<(), Error> {
        let None = self else { return Err(Error::duplicate_key()) };
        with_blank!(T, |blank| {
            let outcome = T::read_into(self.insert(blank()), input);
            if outcome.is_err() {
                *self = None;
            }
            outcome
        });
        // The place is known to be empty, so there is nothing to drop.
        std::mem::forget(self.replace(__try!(T::read(input))));
        Ok(())
    }
}

impl<T: Exact> Reader for Vec<T> {
    fn accept(&mut self, input: Input<'_>) -> Result<(), Error> {
        if self.capacity() == 0 {
            // Growing from nothing is slower than allocating.
            *self = Vec::with_capacity(if size_of::<T>() <= 256 { 4 } else { 1 });
        }
        with_blank!(T, |blank| T::read_into(pushed(self, blank()), input));
        self.push(__try!(T::read(input)));
        Ok(())
    }
}

#[inline]
pub(super) fn pushed<T>(items: &mut Vec<T>, item: T) -> &mut T {
    let index = items.len();
    items.push(item);
    &mut items[index]
}

/// The place of a member that has only one value.
pub struct Constant<'c> {
    pub(crate) seen: Option<()>,
    pub(crate) expected: &'c Literal,
}

impl Reader for Constant<'_> {
    fn accept(&mut self, input: Input<'_>) -> Result<(), Error> {
        match self.seen.replace(()) {
            Some(()) => Err(Error::duplicate_key()),
            None => input.constant(self.expected),
        }
    }
}
