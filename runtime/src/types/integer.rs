//! Integers with bounds.

use std::fmt;
use std::marker::PhantomData;
use std::ops::Deref;

use super::Marker;
use crate::build::Numeric;
use crate::check::messages::beyond;
use crate::check::{Check, Constraint, check};
use crate::error::{Error, Rule};
use crate::number::{Num, PlainNumber};
use crate::read::reader::from_scalar;
use crate::read::{Context, Exact, Input};
use crate::shape::{Kinds, Shape};
use crate::value::preview::error_about;
use crate::value::{Data, View};

const LOWEST: i128 = i64::MIN as i128;
const HIGHEST: i128 = u64::MAX as i128;

/// The constraint of an integer in draft 4, where `1.0` is not one.
#[derive(Debug)]
pub enum NoFraction {}

impl Constraint for NoFraction {
    const CHECK: Option<Check> = Some(|it| it.of_type(Kinds::PLAIN_INTEGER));
}

#[inline]
fn read_integer(input: Input<'_>, min: i128, max: i128, rules: Option<Check>) -> Result<i128, Error> {
    let Input::Number(number) = input else { return Err(input.wrong_type(Kinds::INTEGER)) };
    match (number.exact_integer(), rules) {
        (Some(value), None) if (min..=max).contains(&value) => Ok(value),
        (Some(value), Some(rules)) if (min..=max).contains(&value) => check(&number, rules).map(|()| value),
        _ => Err(refuse(number, min, max, rules)),
    }
}

/// A lack of room comes last, since it tells a union that the schema accepts the number.
#[cold]
fn refuse(number: Num, min: i128, max: i128, rules: Option<Check>) -> Error {
    if !number.is_whole() {
        Input::Number(number).wrong_type(Kinds::INTEGER)
    } else if min > LOWEST && number < Num::from_i128(min) {
        beyond(number, Rule::Minimum, Num::from_i128(min))
    } else if max < HIGHEST && number > Num::from_i128(max) {
        beyond(number, Rule::Maximum, Num::from_i128(max))
    } else {
        let complaint = "is out of range: an integer must fit 64 bits, and be below 2^53 if written as a float";
        let broken = rules.and_then(|rules| check(&number, rules).err());
        broken.unwrap_or_else(|| error_about(&number, Rule::NumberRange, complaint))
    }
}

// The compiler leaves a default bound out of its messages only if that is a literal.
macro_rules! integer {
    ($(#[$doc:meta])* $name:ident($inner:ty), $min:literal, $max:literal) => {
        $(#[$doc])*
        pub struct $name<const MIN: $inner = $min, const MAX: $inner = $max, C = ()>($inner, Marker<C>);

        impl<const MIN: $inner, const MAX: $inner, C: Constraint> $name<MIN, MAX, C> {
            /// Checks `value`.
            pub fn new(value: $inner) -> Result<Self, Error> {
                from_scalar(Input::Number(value.plain_number()?))
            }
        }

        impl<const MIN: $inner, const MAX: $inner, C> $name<MIN, MAX, C> {
            /// The integer.
            pub const fn get(self) -> $inner {
                self.0
            }
        }

        impl<const MIN: $inner, const MAX: $inner, C: Constraint> Exact for $name<MIN, MAX, C> {
            const SHAPE: Shape = Shape::of(Kinds::NUMBER);

            #[inline]
            fn read(input: Input<'_>, _: &mut Context) -> Result<Self, Error> {
                let value = read_integer(input, MIN.into(), MAX.into(), C::CHECK)?;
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
        with_serde!([const MIN: $inner, const MAX: $inner, C: Constraint] $name<MIN, MAX, C>);
    };
}

integer! {
    /// An integer from `MIN` to `MAX` that meets the constraint `C`, where the schema allows no negative one.
    UInt(u64), 0, 18_446_744_073_709_551_615
}

integer! {
    /// An integer from `MIN` to `MAX` that meets the constraint `C`, where both bounds fit an `i64`.
    Int(i64), -9_223_372_036_854_775_808, 9_223_372_036_854_775_807
}

integer! {
    /// An integer from `MIN` to `MAX` that meets the constraint `C`, where neither `i64` nor `u64` holds them all.
    ///
    /// With no bounds it is any integer from `i64::MIN` to `u64::MAX`.
    Integer(i128), -9_223_372_036_854_775_808, 18_446_744_073_709_551_615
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
