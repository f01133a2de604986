//! Arithmetic, comparison and conversion between this crate's numbers and the primitives.
//!
//! A result may break the bounds, so it is a primitive. Each operator takes just one primitive, and no primitive gets a
//! second `PartialOrd`: with more, the compiler could no longer infer the type of a literal, a `parse` or an `into`.

use std::iter::Sum;
use std::ops::{Add, AddAssign, Div, DivAssign, Mul, MulAssign, Neg, Rem, RemAssign, Sub, SubAssign};
use std::str::FromStr;

use crate::error::{Error, Rule};
use crate::number::{Num, PlainNumber};
use crate::read::Input;
use crate::read::reader::from_scalar;
use crate::value::preview::error_about;
use crate::{Constraint, Int, Integer, Number, UInt};

/// `$bound` is the type of the bounds, and `$inner` the primitive that `get` gives.
macro_rules! arithmetic {
    ($($name:ident<$bound:ty>: $inner:ty;)*) => {$(
        operators!($name<$bound>: $inner; Add add AddAssign add_assign, Sub sub SubAssign sub_assign,
            Mul mul MulAssign mul_assign, Div div DivAssign div_assign, Rem rem RemAssign rem_assign);

        impl<const MIN: $bound, const MAX: $bound, C> Sum<$name<MIN, MAX, C>> for $inner {
            fn sum<I: Iterator<Item = $name<MIN, MAX, C>>>(numbers: I) -> Self {
                numbers.map($name::get).sum()
            }
        }

        impl<'a, const MIN: $bound, const MAX: $bound, C> Sum<&'a $name<MIN, MAX, C>> for $inner {
            fn sum<I: Iterator<Item = &'a $name<MIN, MAX, C>>>(numbers: I) -> Self {
                numbers.copied().sum()
            }
        }

        impl<const MIN: $bound, const MAX: $bound, C: Constraint> FromStr for $name<MIN, MAX, C> {
            type Err = Error;

            fn from_str(text: &str) -> Result<Self, Error> {
                let number = match Num::parse(text) {
                    Err(_) if !text.parse().is_ok_and(f64::is_finite) => {
                        return Err(error_about(&text, Rule::Type, "is not a finite number"));
                    }
                    parsed => parsed?,
                };
                from_scalar(Input::Number(number))
            }
        }
    )*};
}

macro_rules! operators {
    ($name:ident<$bound:ty>: $inner:ty; $($trait:ident $method:ident $assign_trait:ident $assign:ident),*) => {$(
        impl<const MIN: $bound, const MAX: $bound, C> $trait<$inner> for $name<MIN, MAX, C> {
            type Output = $inner;

            fn $method(self, other: $inner) -> $inner {
                self.get().$method(other)
            }
        }

        impl<const MIN: $bound, const MAX: $bound, C> $trait<$name<MIN, MAX, C>> for $inner {
            type Output = $inner;

            fn $method(self, other: $name<MIN, MAX, C>) -> $inner {
                self.$method(other.get())
            }
        }

        impl<const MIN: $bound, const MAX: $bound, C, const LOW: $bound, const HIGH: $bound, D>
            $trait<$name<LOW, HIGH, D>> for $name<MIN, MAX, C>
        {
            type Output = $inner;

            fn $method(self, other: $name<LOW, HIGH, D>) -> $inner {
                self.get().$method(other.get())
            }
        }

        impl<const MIN: $bound, const MAX: $bound, C> $assign_trait<$name<MIN, MAX, C>> for $inner {
            fn $assign(&mut self, other: $name<MIN, MAX, C>) {
                self.$assign(other.get());
            }
        }
    )*};
}

arithmetic! {
    UInt<u64>: u64;
    Int<i64>: i64;
    Integer<i128>: i128;
    Number<i64>: f64;
}

macro_rules! negation {
    ($($name:ident<$bound:ty>: $inner:ty;)*) => {$(
        impl<const MIN: $bound, const MAX: $bound, C> Neg for $name<MIN, MAX, C> {
            type Output = $inner;

            fn neg(self) -> $inner {
                -self.get()
            }
        }
    )*};
}

negation! {
    Int<i64>: i64;
    Integer<i128>: i128;
    Number<i64>: f64;
}

/// Only for the primitives that serde_json has given a second `PartialEq` already.
macro_rules! equality {
    ($($name:ident<$bound:ty>: $inner:ty;)*) => {$(
        impl<const MIN: $bound, const MAX: $bound, C> PartialEq<$name<MIN, MAX, C>> for $inner {
            fn eq(&self, other: &$name<MIN, MAX, C>) -> bool {
                other == self
            }
        }
    )*};
}

equality! {
    UInt<u64>: u64;
    Int<i64>: i64;
    Number<i64>: f64;
}

macro_rules! conversions {
    ($name:ident<$bound:ty>: from $($wider:ty),*; try_from $($other:ty),*) => {
        impl<const MIN: $bound, const MAX: $bound, C: Constraint> $name<MIN, MAX, C> {
            /// Checks `value`: any primitive number, such as a `usize`, or another of this crate's.
            pub fn from_number(value: impl PlainNumber) -> Result<Self, Error> {
                from_scalar(Input::Number(value.plain_number()?))
            }
        }

        impl<const MIN: $bound, const MAX: $bound, C> $name<MIN, MAX, C> {
            /// The integer, or the nearest float if it is beyond 2^53.
            pub const fn as_f64(self) -> f64 {
                self.get() as f64
            }
        }

        $(impl<const MIN: $bound, const MAX: $bound, C> From<$name<MIN, MAX, C>> for $wider {
            fn from(value: $name<MIN, MAX, C>) -> Self {
                value.get().into()
            }
        })*

        $(impl<const MIN: $bound, const MAX: $bound, C> TryFrom<$name<MIN, MAX, C>> for $other {
            type Error = Error;

            fn try_from(value: $name<MIN, MAX, C>) -> Result<Self, Error> {
                let complaint = concat!("does not fit ", stringify!($other));
                value.get().try_into().map_err(|_| error_about(&value, Rule::NumberRange, complaint))
            }
        })*
    };
}

conversions!(UInt<u64>: from u128, i128; try_from u8, u16, u32, usize, i8, i16, i32, i64, isize);
conversions!(Int<i64>: from i128; try_from u8, u16, u32, u64, usize, i8, i16, i32, isize);
conversions!(Integer<i128>: from; try_from u8, u16, u32, u64, usize, i8, i16, i32, i64, isize);
