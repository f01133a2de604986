//! The standard types that are numbers.

use super::Num;
use crate::error::Error;

#[doc(hidden)]
pub trait PlainNumber {
    fn plain_number(&self) -> Result<Num, Error>;
}

macro_rules! plain_integer {
    ($($integer:ty),*) => {$(
        impl PlainNumber for $integer {
            fn plain_number(&self) -> Result<Num, Error> {
                Ok(Num::from_i128(*self as i128))
            }
        }
    )*};
}

plain_integer!(u8, u16, u32, u64, usize, i8, i16, i32, i64, isize);

impl PlainNumber for i128 {
    fn plain_number(&self) -> Result<Num, Error> {
        Num::from_wide(*self)
    }
}

impl PlainNumber for f64 {
    fn plain_number(&self) -> Result<Num, Error> {
        Num::from_f64(*self)
    }
}

impl PlainNumber for f32 {
    /// By its digits, so that `0.85f32` is written as 0.85.
    fn plain_number(&self) -> Result<Num, Error> {
        Num::from_f64(self.to_string().parse().unwrap_or(f64::NAN))
    }
}

impl<T: PlainNumber> PlainNumber for &T {
    fn plain_number(&self) -> Result<Num, Error> {
        T::plain_number(self)
    }
}
