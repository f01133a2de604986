//! JSON numbers, compared by value.

use std::cmp::Ordering;
use std::fmt;
use std::hash::{Hash, Hasher};

use crate::error::{Error, Rule};

/// Whether some crate in the build has switched that feature of `serde_json` on: a number then owns its digits.
pub(crate) const ARBITRARY_PRECISION: bool = std::mem::needs_drop::<serde_json::Number>();

/// From here on, not every integer is an `f64`.
const EXACT_LIMIT: f64 = 9_007_199_254_740_992.0;

/// A finite number that remembers whether it was written as an integer.
#[derive(Debug, Clone, Copy)]
#[allow(missing_docs)]
pub enum Num {
    Unsigned(u64),
    Signed(i64),
    Float(f64),
}

impl Num {
    /// An integer if it fits 64 bits, else the nearest float.
    pub const fn from_i128(value: i128) -> Self {
        if value >= 0 && value <= u64::MAX as i128 {
            Self::Unsigned(value as u64)
        } else if value < 0 && value >= i64::MIN as i128 {
            Self::Signed(value as i64)
        } else {
            Self::Float(value as f64)
        }
    }

    /// Fails for infinities and NaN.
    #[inline]
    pub fn from_f64(value: f64) -> Result<Self, Error> {
        if value.is_finite() { Ok(Self::Float(value)) } else { Err(not_finite(value)) }
    }

    /// Fails for a number beyond `f64`, which only `arbitrary_precision` can hold.
    #[inline]
    pub fn from_json(number: &serde_json::Number) -> Result<Self, Error> {
        let integer = number.as_u64().map(Self::Unsigned).or_else(|| number.as_i64().map(Self::Signed));
        integer.or_else(|| number.as_f64().map(Self::Float)).ok_or_else(|| not_finite(number))
    }

    /// Reads a number as Rust spells it.
    pub(crate) fn parse(digits: &str) -> Result<Self, Error> {
        Self::parse_with(digits, |digits| digits.parse().ok())
    }

    /// As `serde_json` does without `arbitrary_precision`. Rust's parser would stop an exponent at five digits.
    pub(crate) fn parse_json(digits: &str) -> Result<Self, Error> {
        Self::parse_with(digits, |digits| serde_json::from_str(digits).ok())
    }

    fn parse_with(digits: &str, float: fn(&str) -> Option<f64>) -> Result<Self, Error> {
        match digits.parse() {
            Ok(integer) if digits != "-0" => Ok(Self::from_i128(integer)),
            _ => Self::from_f64(float(digits).unwrap_or(f64::NAN)),
        }
    }

    /// The number as a JSON value.
    #[inline]
    pub fn to_json(self) -> serde_json::Value {
        match self {
            Self::Unsigned(value) => value.into(),
            Self::Signed(value) => value.into(),
            Self::Float(value) => value.into(),
        }
    }

    /// The nearest float.
    #[inline]
    pub const fn to_f64(self) -> f64 {
        match self {
            Self::Unsigned(value) => value as f64,
            Self::Signed(value) => value as f64,
            Self::Float(value) => value,
        }
    }

    /// The value, if it was written as an integer.
    #[inline]
    pub const fn written_integer(self) -> Option<i128> {
        match self {
            Self::Unsigned(value) => Some(value as i128),
            Self::Signed(value) => Some(value as i128),
            Self::Float(_) => None,
        }
    }

    pub(crate) fn is_negative_zero(self) -> bool {
        matches!(self, Self::Float(value) if value == 0.0 && value.is_sign_negative())
    }

    /// Whether the number has no fractional part, however it was written.
    pub fn is_whole(self) -> bool {
        self.to_f64().fract() == 0.0
    }

    /// The value, if it is an integer that parsing cannot have rounded.
    #[inline]
    pub fn exact_integer(self) -> Option<i128> {
        match self {
            Self::Float(value) => (self.is_whole() && value.abs() < EXACT_LIMIT).then_some(value as i128),
            _ => self.written_integer(),
        }
    }

    /// Divides in decimal, so that 0.3 is a multiple of 0.1.
    pub fn is_multiple_of(self, divisor: Self) -> bool {
        let ((digits, exponent), (unit, unit_exponent)) = (self.decimal(), divisor.decimal());
        if digits == 0 || unit == 0 {
            return digits == 0;
        }
        match u32::try_from(unit_exponent - exponent) {
            Ok(shift) => {
                let scaled = 10u128.checked_pow(shift).and_then(|scale| scale.checked_mul(unit));
                scaled.is_some_and(|unit| digits % unit == 0)
            }
            Err(_) => (unit_exponent..exponent).fold(digits % unit, |rest, _| rest * 10 % unit) == 0,
        }
    }

    /// The magnitude as digits and a power of ten, from the shortest spelling that reads back the same.
    fn decimal(self) -> (u128, i32) {
        if let Some(integer) = self.written_integer() {
            return (integer.unsigned_abs(), 0);
        }
        let text = compact_str::format_compact!("{:e}", self.to_f64().abs());
        let (mantissa, exponent) = text.split_once('e').unwrap_or((&text, "0"));
        let digits = mantissa.bytes().filter(u8::is_ascii_digit);
        let (value, count) = digits.fold((0, 0), |(sum, n), d| (sum * 10 + u128::from(d - b'0'), n + 1));
        (value, exponent.parse().unwrap_or(0) - (count - 1))
    }
}

#[cold]
fn not_finite(number: impl fmt::Display) -> Error {
    Error::new(Rule::NumberRange, format_args!("number out of range: {number} is not a finite 64-bit float"))
}

impl Ord for Num {
    #[inline]
    fn cmp(&self, other: &Self) -> Ordering {
        // Rounding keeps order, so only a tie needs the exact values. A float that ties with an integer is whole.
        let exact = |number: &Self| number.written_integer().unwrap_or(number.to_f64() as i128);
        match self.to_f64().partial_cmp(&other.to_f64()) {
            Some(Ordering::Equal) | None => exact(self).cmp(&exact(other)),
            Some(order) => order,
        }
    }
}

impl PartialOrd for Num {
    #[inline]
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl PartialEq for Num {
    fn eq(&self, other: &Self) -> bool {
        self.cmp(other).is_eq()
    }
}

impl Eq for Num {}

impl Hash for Num {
    fn hash<H: Hasher>(&self, state: &mut H) {
        // Adding zero turns -0.0 into 0.0.
        (self.to_f64() + 0.0).to_bits().hash(state);
    }
}

impl fmt::Display for Num {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Unsigned(value) => value.fmt(f),
            Self::Signed(value) => value.fmt(f),
            Self::Float(value) => fmt::Debug::fmt(value, f),
        }
    }
}
