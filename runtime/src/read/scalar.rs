//! Reading a generated type from a plain string or number.

use super::{Exact, Input};
use crate::build::PlainNumber;
use crate::error::Error;
use crate::num::Num;

/// A standard type that stands for a JSON scalar.
#[doc(hidden)]
pub trait PlainScalar {
    fn read_as<T: Exact>(self) -> Result<T, Error>;
}

impl PlainScalar for &str {
    #[inline]
    fn read_as<T: Exact>(self) -> Result<T, Error> {
        T::read(Input::Str(self))
    }
}

impl PlainScalar for String {
    #[inline]
    fn read_as<T: Exact>(self) -> Result<T, Error> {
        T::read(Input::Str(&self))
    }
}

macro_rules! numbers {
    ($($number:ty),*) => {$(
        impl PlainScalar for $number {
            #[inline]
            fn read_as<T: Exact>(self) -> Result<T, Error> {
                T::read(Input::Number(self.plain_number()?))
            }
        }
    )*};
}

numbers!(u8, u16, u32, u64, usize, i8, i16, i32, i64, i128, isize, f32, f64);

impl PlainScalar for bool {
    #[inline]
    fn read_as<T: Exact>(self) -> Result<T, Error> {
        T::read(Input::Bool(self))
    }
}

/// Reads a number or a boolean as Rust spells it.
pub fn parse_scalar<T: Exact>(text: &str) -> Result<T, Error> {
    let parsed = text.parse().map(Input::Bool).or_else(|_| Num::parse(text).map(Input::Number));
    T::read(parsed.unwrap_or(Input::Str(text)))
}
