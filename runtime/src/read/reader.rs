//! The readers of a field, an item and the value of a map.
//!
//! A type that has a [`BLANK`](Exact::BLANK) is put in its place first, and filled there. Returned instead, it would be
//! copied at every level, and the processor stalls on a copy of what has only just been written.

use std::any::TypeId;

use super::context::Context;
use super::exact::Exact;
use super::input::{Input, Members, Reader, Slot};
use crate::error::Error;
use crate::shape::{Kinds, Shape};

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

/// The shape of `T`, for a descriptor.
pub fn shape<T: Exact>() -> Shape {
    T::SHAPE
}

/// Reads a value that is no array or object.
#[inline]
pub fn from_scalar<T: Exact>(input: Input<'_>) -> Result<T, Error> {
    T::read(input, &mut Context::new())
}

/// [`Exact::read`] for a type that has a blank.
#[inline]
pub fn filled<T: Exact>(input: Input<'_>, cx: &mut Context) -> Result<T, Error> {
    let mut value = const { T::BLANK.expect("only a type that has a blank is filled") }();
    T::read_into(&mut value, input, cx)?;
    Ok(value)
}

/// Puts `value` in place of a blank, which has nothing to drop.
#[inline(always)]
pub(crate) fn overwrite<T>(blank: &mut T, value: T) {
    std::mem::forget(std::mem::replace(blank, value));
}

/// A function as a reader.
pub(crate) struct With<F>(pub F);

impl<F: FnMut(Input<'_>, &mut Context) -> Result<(), Error>> Reader for With<F> {
    #[inline]
    fn accept(&mut self, input: Input<'_>, cx: &mut Context) -> Result<(), Error> {
        self.0(input, cx)
    }
}

/// A blank that is in its place already.
struct Blank<'a, T>(&'a mut T);

impl<T: Exact> Reader for Blank<'_, T> {
    #[inline]
    fn accept(&mut self, input: Input<'_>, cx: &mut Context) -> Result<(), Error> {
        T::read_into(self.0, input, cx)
    }
}

/// It stays empty if reading fails.
impl<T: Exact> Reader for Option<T> {
    fn kinds(&self) -> Kinds {
        T::SHAPE.kinds
    }

    fn accept(&mut self, input: Input<'_>, cx: &mut Context) -> Result<(), Error> {
        let None = self else { return Err(Error::duplicate_key()) };
        with_blank!(T, |blank| {
            let outcome = T::read_into(self.insert(blank()), input, cx);
            if outcome.is_err() {
                *self = None;
            }
            outcome
        });
        // `?` would be compiled again for each type, with its two traits.
        match T::read(input, cx) {
            Ok(value) => overwrite(self, Some(value)),
            Err(error) => return Err(error),
        }
        Ok(())
    }
}

impl<T: Exact> Slot for Option<T> {
    fn is_filled(&self) -> bool {
        self.is_some()
    }
}

/// It takes one more item.
impl<T: Exact> Reader for Vec<T> {
    fn kinds(&self) -> Kinds {
        T::SHAPE.kinds
    }

    fn accept(&mut self, input: Input<'_>, cx: &mut Context) -> Result<(), Error> {
        if self.capacity() == 0 {
            // Growing from nothing is slower than allocating.
            *self = Vec::with_capacity(if size_of::<T>() <= 256 { 4 } else { 1 });
        }
        with_blank!(T, |blank| {
            let index = self.len();
            self.push(blank());
            T::read_into(&mut self[index], input, cx)
        });
        match T::read(input, cx) {
            Ok(item) => self.push(item),
            Err(error) => return Err(error),
        }
        Ok(())
    }
}

/// Reads the current member, which has no field, into the place in a map that `insert` gives.
#[inline]
pub(crate) fn read_undeclared<'m, T: Exact>(
    members: &mut dyn Members,
    cx: &mut Context,
    insert: impl FnOnce(T) -> &'m mut T,
) -> Result<(), Error> {
    cx.count_leftover(TypeId::of::<T>() == TypeId::of::<serde_json::Value>());
    with_blank!(T, |blank| members.value(&mut Blank(insert(blank())), cx));
    let mut slot = None;
    members.value(&mut slot, cx)?;
    // In a survey a faulty one gives nothing.
    if let Some(value) = slot {
        insert(value);
    }
    Ok(())
}
