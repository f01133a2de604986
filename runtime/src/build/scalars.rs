//! Fields from plain strings, numbers and booleans.

use std::borrow::Cow;

use super::{Boolean, FromBool, FromNumber, FromPlain, FromText, Numeric, Textual};
use crate::error::Error;
use crate::number::{Num, PlainNumber};
use crate::read::reader::from_scalar;
use crate::read::{Exact, Input};

#[doc(hidden)]
pub trait PlainText {
    fn plain_text(&self) -> Cow<'_, str>;
}

impl<T: Textual, V: PlainText> FromPlain<V, FromText> for T {
    fn from_plain(value: V) -> Result<Self, Error> {
        from_scalar(Input::Str(&value.plain_text()))
    }
}

impl<T: Numeric, V: PlainNumber> FromPlain<V, FromNumber> for T {
    fn from_plain(value: V) -> Result<Self, Error> {
        from_scalar(Input::Number(value.plain_number()?))
    }
}

impl<T: Boolean> FromPlain<bool, FromBool> for T {
    fn from_plain(value: bool) -> Result<Self, Error> {
        from_scalar(Input::Bool(value))
    }
}

macro_rules! plain_text {
    ($($text:ty),*) => {$(
        impl PlainText for $text {
            fn plain_text(&self) -> Cow<'_, str> {
                Cow::Borrowed(self)
            }
        }
    )*};
}

plain_text!(str, String, Box<str>, Cow<'_, str>);

impl<T: PlainText + ?Sized> PlainText for &T {
    fn plain_text(&self) -> Cow<'_, str> {
        T::plain_text(self)
    }
}

/// A standard type that stands for a JSON scalar.
#[doc(hidden)]
pub trait PlainScalar {
    fn read_as<T: Exact>(self) -> Result<T, Error>;
}

impl PlainScalar for &str {
    #[inline]
    fn read_as<T: Exact>(self) -> Result<T, Error> {
        from_scalar(Input::Str(self))
    }
}

impl PlainScalar for String {
    #[inline]
    fn read_as<T: Exact>(self) -> Result<T, Error> {
        from_scalar(Input::Str(&self))
    }
}

macro_rules! numbers {
    ($($number:ty),*) => {$(
        impl PlainScalar for $number {
            #[inline]
            fn read_as<T: Exact>(self) -> Result<T, Error> {
                from_scalar(Input::Number(self.plain_number()?))
            }
        }
    )*};
}

numbers!(u8, u16, u32, u64, usize, i8, i16, i32, i64, i128, isize, f32, f64);

impl PlainScalar for bool {
    #[inline]
    fn read_as<T: Exact>(self) -> Result<T, Error> {
        from_scalar(Input::Bool(self))
    }
}

/// Reads a number or a boolean as Rust spells it.
pub fn parse_scalar<T: Exact>(text: &str) -> Result<T, Error> {
    let parsed = text.parse().map(Input::Bool).or_else(|_| Num::parse(text).map(Input::Number));
    from_scalar(parsed.unwrap_or(Input::Str(text)))
}
