//! Numbers with bounds.

use std::cmp::Ordering;
use std::fmt;
use std::marker::PhantomData;

use super::Marker;
use crate::build::Numeric;
use crate::check::messages::beyond;
use crate::check::{Constraint, check_constraint};
use crate::error::{Error, Rule};
use crate::number::{Num, PlainNumber};
use crate::read::reader::from_scalar;
use crate::read::{Context, Exact, Input};
use crate::shape::{Kinds, Shape};
use crate::value::{Data, View};

/// A finite number from `MIN` to `MAX` that meets the constraint `C`.
///
/// `i64::MIN` and `i64::MAX` stand for no bound. Numbers compare by value, so `1` equals `1.0`, but each is
/// written back as it was read. `from_json` and `parse` keep up to 38 significant digits, which no float does.
///
/// ```
/// use exactify_runtime::{Number, serde_json};
///
/// let latency = Number::<0>::from_json("560")?;
/// assert_eq!(latency.get(), 560.0);
/// assert_eq!(serde_json::to_string(&latency)?, "560");
/// assert!(Number::<0, 1>::new(1.5).is_err());
/// assert_eq!(Number::<0>::from_json("12345678901234567.89")?.to_string(), "12345678901234567.89");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
// The compiler leaves a default out of its messages only if that is a literal.
pub struct Number<const MIN: i64 = -9_223_372_036_854_775_808, const MAX: i64 = 9_223_372_036_854_775_807, C = ()>(
    Held,
    Marker<C>,
);

/// Debugs as the bare number.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
struct Held(Num);

impl fmt::Debug for Held {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(&self.0, f)
    }
}

impl<const MIN: i64, const MAX: i64, C: Constraint> Number<MIN, MAX, C> {
    /// Checks `value`: an `f64`, a primitive integer or another of this crate's numbers.
    pub fn new(value: impl PlainNumber) -> Result<Self, Error> {
        from_scalar(Input::Number(value.plain_number()?))
    }
}

impl<const MIN: i64, const MAX: i64, C> Number<MIN, MAX, C> {
    /// The number, or the nearest float if it has more digits than that. Displaying it gives them all.
    pub fn get(self) -> f64 {
        self.0.0.to_f64()
    }

    /// The number, if it is an integer that fits.
    pub fn as_i64(self) -> Option<i64> {
        self.0.0.exact_integer()?.try_into().ok()
    }

    /// The number, if it is an integer that fits.
    pub fn as_u64(self) -> Option<u64> {
        self.0.0.exact_integer()?.try_into().ok()
    }
}

impl<const MIN: i64, const MAX: i64, C: Constraint> Exact for Number<MIN, MAX, C> {
    const SHAPE: Shape = Shape::of(Kinds::NUMBER);

    #[inline]
    fn read(input: Input<'_>, _: &mut Context) -> Result<Self, Error> {
        let Input::Number(number) = input else { return Err(input.wrong_type(Kinds::NUMBER)) };
        if MIN != i64::MIN && number < Num::Signed(MIN) {
            return Err(beyond(number, Rule::Minimum, Num::Signed(MIN)));
        }
        if MAX != i64::MAX && number > Num::Signed(MAX) {
            return Err(beyond(number, Rule::Maximum, Num::Signed(MAX)));
        }
        check_constraint::<C>(&number)?;
        Ok(Self(Held(number), PhantomData))
    }
}

impl<const MIN: i64, const MAX: i64, C> Data for Number<MIN, MAX, C> {
    #[inline]
    fn view(&self) -> View<'_> {
        View::Number(self.0.0)
    }
}

impl<const MIN: i64, const MAX: i64, C: Constraint> Numeric for Number<MIN, MAX, C> {}

impl<const MIN: i64, const MAX: i64, C> PlainNumber for Number<MIN, MAX, C> {
    fn plain_number(&self) -> Result<Num, Error> {
        Ok(self.0.0)
    }
}

impl<const MIN: i64, const MAX: i64, C> Copy for Number<MIN, MAX, C> {}

impl<const MIN: i64, const MAX: i64, C> fmt::Display for Number<MIN, MAX, C> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.0.0 {
            Num::Float(float) => float.fmt(f),
            _ if f.precision().is_some() => self.get().fmt(f),
            exact => exact.fmt(f),
        }
    }
}

impl<const MIN: i64, const MAX: i64, C> PartialEq<f64> for Number<MIN, MAX, C> {
    fn eq(&self, other: &f64) -> bool {
        self.get() == *other
    }
}

impl<const MIN: i64, const MAX: i64, C> PartialOrd<f64> for Number<MIN, MAX, C> {
    fn partial_cmp(&self, other: &f64) -> Option<Ordering> {
        self.get().partial_cmp(other)
    }
}

impl<const MIN: i64, const MAX: i64, C> PartialEq<i64> for Number<MIN, MAX, C> {
    fn eq(&self, other: &i64) -> bool {
        self.0.0 == Num::Signed(*other)
    }
}

impl<const MIN: i64, const MAX: i64, C> PartialOrd<i64> for Number<MIN, MAX, C> {
    fn partial_cmp(&self, other: &i64) -> Option<Ordering> {
        Some(self.0.0.cmp(&Num::Signed(*other)))
    }
}

macro_rules! always_fits {
    ($($primitive:ty),*) => {$(
        impl From<$primitive> for Number {
            fn from(value: $primitive) -> Self {
                Self(Held(Num::from_i128(value.into())), PhantomData)
            }
        }
    )*};
}

always_fits!(i8, u8, i16, u16, i32, u32, i64, u64);

impl<const MIN: i64, const MAX: i64, C> From<Number<MIN, MAX, C>> for f64 {
    fn from(number: Number<MIN, MAX, C>) -> Self {
        number.get()
    }
}

impl<const MIN: i64, const MAX: i64, C: Constraint> TryFrom<f64> for Number<MIN, MAX, C> {
    type Error = Error;

    fn try_from(value: f64) -> Result<Self, Error> {
        Self::new(value)
    }
}

like_inner!([const MIN: i64, const MAX: i64, C] Number<MIN, MAX, C>, Num);
with_serde!([const MIN: i64, const MAX: i64, C: Constraint] Number<MIN, MAX, C>);
