//! Integers with bounds.

use std::fmt;
use std::marker::PhantomData;
use std::ops::Deref;

use super::Marker;
use super::number::beyond;
use crate::Constraint;
use crate::build::{Numeric, PlainNumber};
use crate::error::{Error, Rule};
use crate::num::Num;
use crate::read::outline::Surface;
use crate::read::{Exact, Input, trial};
use crate::view::{Data, Kinds, View};

const LOWEST: i128 = i64::MIN as i128;
const HIGHEST: i128 = u64::MAX as i128;

/// The constraint of an integer in draft 4, where `1.0` is not one.
#[derive(Debug)]
pub enum NoFraction {}

impl Constraint for NoFraction {
    fn check(value: &dyn Data) -> Result<(), Error> {
        crate::check::check(value, |it| it.of_type(Kinds::PLAIN_INTEGER))
    }
}

#[inline]
fn read_integer(input: Input<'_>, min: i128, max: i128) -> Result<(Num, i128), Error> {
    let Input::Number(number) = input else { return Err(input.wrong_type(Kinds::INTEGER)) };
    match number.exact_integer() {
        Some(value) if (min..=max).contains(&value) => Ok((number, value)),
        _ => refuse(number, min, max).map(|stand_in| (number, stand_in)),
    }
}

/// Fails, unless the number only lacks room and a [`trial`] has a stand-in for it.
#[cold]
fn refuse(number: Num, min: i128, max: i128) -> Result<i128, Error> {
    if !number.is_whole() {
        Err(Input::Number(number).wrong_type(Kinds::INTEGER))
    } else if min > LOWEST && number < Num::from_i128(min) {
        Err(beyond(number, Rule::Minimum, Num::from_i128(min)))
    } else if max < HIGHEST && number > Num::from_i128(max) {
        Err(beyond(number, Rule::Maximum, Num::from_i128(max)))
    } else {
        let complaint = "is out of range: an integer must fit 64 bits, and be below 2^53 if written as a float";
        trial::stand_in(number, min, max).ok_or_else(|| Error::about(&number, Rule::NumberRange, complaint))
    }
}

macro_rules! integer {
    ($(#[$doc:meta])* $name:ident($inner:ty), $min:expr, $max:expr) => {
        $(#[$doc])*
        pub struct $name<const MIN: $inner = { $min }, const MAX: $inner = { $max }, C = ()>($inner, Marker<C>);

        impl<const MIN: $inner, const MAX: $inner, C: Constraint> $name<MIN, MAX, C> {
            /// Checks `value`.
            pub fn new(value: $inner) -> Result<Self, Error> {
                Self::read(Input::Number(value.plain_number()?))
            }
        }

        impl<const MIN: $inner, const MAX: $inner, C> $name<MIN, MAX, C> {
            /// The integer.
            pub const fn get(self) -> $inner {
                self.0
            }
        }

        impl<const MIN: $inner, const MAX: $inner, C: Constraint> Exact for $name<MIN, MAX, C> {
            const SURFACE: Surface = Surface::of(Kinds::NUMBER);

            #[inline]
            fn read(input: Input<'_>) -> Result<Self, Error> {
                let (number, value) = read_integer(input, MIN.into(), MAX.into())?;
                C::check(&number)?;
                Ok(Self(value as $inner, PhantomData))
            }
        }

        impl<const MIN: $inner, const MAX: $inner, C> Data for $name<MIN, MAX, C> {
            #[inline]
            fn view(&self) -> View<'_> {
                View::Number(Num::from_i128(self.0.into()))
            }
        }

        impl<const MIN: $inner, const MAX: $inner, C: Constraint> Numeric for $name<MIN, MAX, C> {}

        impl<const MIN: $inner, const MAX: $inner, C> PlainNumber for $name<MIN, MAX, C> {
            fn plain_number(&self) -> Result<Num, Error> {
                self.0.plain_number()
            }
        }

        impl<const MIN: $inner, const MAX: $inner, C> Copy for $name<MIN, MAX, C> {}

        impl<const MIN: $inner, const MAX: $inner, C> Deref for $name<MIN, MAX, C> {
            type Target = $inner;

            fn deref(&self) -> &$inner {
                &self.0
            }
        }

        impl<const MIN: $inner, const MAX: $inner, C> fmt::Display for $name<MIN, MAX, C> {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                self.0.fmt(f)
            }
        }

        impl<const MIN: $inner, const MAX: $inner, C> PartialEq<$inner> for $name<MIN, MAX, C> {
            fn eq(&self, other: &$inner) -> bool {
                self.0 == *other
            }
        }

        impl<const MIN: $inner, const MAX: $inner, C> PartialOrd<$inner> for $name<MIN, MAX, C> {
            fn partial_cmp(&self, other: &$inner) -> Option<std::cmp::Ordering> {
                self.0.partial_cmp(other)
            }
        }

        impl<const MIN: $inner, const MAX: $inner, C> From<$name<MIN, MAX, C>> for $inner {
            fn from(value: $name<MIN, MAX, C>) -> Self {
                value.0
            }
        }

        impl<const MIN: $inner, const MAX: $inner, C: Constraint> TryFrom<$inner> for $name<MIN, MAX, C> {
            type Error = Error;

            fn try_from(value: $inner) -> Result<Self, Error> {
                Self::new(value)
            }
        }

        like_inner!([const MIN: $inner, const MAX: $inner, C] $name<MIN, MAX, C>, $inner);
        crate::__serde!([const MIN: $inner, const MAX: $inner, C: Constraint] $name<MIN, MAX, C>);
    };
}

integer! {
    /// An integer from `MIN` to `MAX` that meets the constraint `C`, where the schema allows no negative one.
    UInt(u64), 0, u64::MAX
}

integer! {
    /// An integer from `MIN` to `MAX` that meets the constraint `C`, where both bounds fit an `i64`.
    Int(i64), i64::MIN, i64::MAX
}

integer! {
    /// An integer from `MIN` to `MAX` that meets the constraint `C`, where neither `i64` nor `u64` holds them all.
    ///
    /// With no bounds it is any integer from `i64::MIN` to `u64::MAX`.
    Integer(i128), i64::MIN as i128, u64::MAX as i128
}

impl<const MIN: i128, const MAX: i128, C> Integer<MIN, MAX, C> {
    /// The integer, unless it is above `i64::MAX`.
    pub fn as_i64(self) -> Option<i64> {
        self.0.try_into().ok()
    }

    /// The integer, unless it is negative.
    pub fn as_u64(self) -> Option<u64> {
        self.0.try_into().ok()
    }
}

macro_rules! always_fits {
    ($($primitive:ty),*) => {$(
        impl From<$primitive> for Integer {
            fn from(value: $primitive) -> Self {
                Self(value.into(), PhantomData)
            }
        }
    )*};
}

always_fits!(i8, u8, i16, u16, i32, u32, i64, u64);
