//! JSON numbers, compared by value.

mod decimal;
mod plain;

use std::cmp::Ordering;
use std::fmt;
use std::hash::{Hash, Hasher};

pub(crate) use self::decimal::Decimal;
use self::decimal::{MAX_DIGITS, TooPrecise, compare_sizes, digits_of_float};
pub use self::plain::PlainNumber;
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
    /// Only where the text was seen, and none of the others gives its digits back.
    Decimal(Decimal),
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

    /// Fails for a number that is too large or too long, which only `arbitrary_precision` can hold.
    #[inline]
    pub fn from_json(number: &serde_json::Number) -> Result<Self, Error> {
        let integer = number.as_u64().map(Self::Unsigned).or_else(|| number.as_i64().map(Self::Signed));
        match integer {
            Some(integer) => Ok(integer),
            None if ARBITRARY_PRECISION => Self::parse_json(&number.to_string()),
            None => Self::from_f64(number.as_f64().unwrap_or(f64::NAN)),
        }
    }

    /// An integer of 128 bits, with all its digits.
    pub(crate) fn from_wide(integer: impl TryInto<i64> + fmt::Display + Copy) -> Result<Self, Error> {
        match integer.try_into() {
            Ok(narrow) => Ok(Self::from_i128(narrow.into())),
            Err(_) => Self::parse(&integer.to_string()),
        }
    }

    /// Reads a number as Rust spells it.
    pub(crate) fn parse(digits: &str) -> Result<Self, Error> {
        Self::parse_with(digits, |digits| digits.parse().ok())
    }

    /// Reads a number as JSON spells it. Rust's parser would stop an exponent at five digits.
    pub(crate) fn parse_json(digits: &str) -> Result<Self, Error> {
        Self::parse_with(digits, |digits| serde_json::from_str(digits).ok())
    }

    fn parse_with(digits: &str, float: fn(&str) -> Option<f64>) -> Result<Self, Error> {
        if let Ok(integer) = digits.parse::<i128>()
            && (i128::from(i64::MIN)..=i128::from(u64::MAX)).contains(&integer)
            && digits != "-0"
        {
            return Ok(Self::from_i128(integer));
        }
        let nearest = float(digits).filter(|float| float.is_finite()).ok_or_else(|| not_finite("this"))?;
        match Decimal::beside(digits, nearest) {
            Ok(decimal) => Ok(decimal.map_or(Self::Float(nearest), Self::Decimal)),
            Err(TooPrecise) => Err(Error::new(
                Rule::NumberRange,
                format_args!(
                    "this number would be rounded, since {MAX_DIGITS} digits are kept at most: put it in a string"
                ),
            )),
        }
    }

    /// Its digits, if it is neither an integer of 64 bits nor a float.
    #[inline]
    pub(crate) fn beyond_float(self) -> Option<Decimal> {
        match self {
            Self::Decimal(decimal) if !decimal.is_float() => Some(decimal),
            _ => None,
        }
    }

    /// The nearest number that every JSON value can hold.
    #[inline]
    pub fn to_json(self) -> serde_json::Value {
        match self {
            Self::Unsigned(value) => value.into(),
            Self::Signed(value) => value.into(),
            Self::Float(_) | Self::Decimal(_) => self.to_f64().into(),
        }
    }

    /// The number as a JSON value, unless that would round it.
    #[inline]
    pub(crate) fn to_value(self) -> Result<serde_json::Value, Error> {
        match self.beyond_float() {
            None => Ok(self.to_json()),
            Some(decimal) => decimal_to_value(decimal),
        }
    }

    /// The nearest float.
    #[inline]
    pub fn to_f64(self) -> f64 {
        match self {
            Self::Unsigned(value) => value as f64,
            Self::Signed(value) => value as f64,
            Self::Float(value) => value,
            Self::Decimal(decimal) => decimal.to_f64(),
        }
    }

    /// The value, if it was written as an integer of 64 bits.
    #[inline]
    pub const fn written_integer(self) -> Option<i128> {
        match self {
            Self::Unsigned(value) => Some(value as i128),
            Self::Signed(value) => Some(value as i128),
            Self::Float(_) | Self::Decimal(_) => None,
        }
    }

    pub(crate) fn is_negative_zero(self) -> bool {
        matches!(self, Self::Float(value) if value == 0.0 && value.is_sign_negative())
    }

    /// Whether the number has no fractional part, however it was written.
    pub fn is_whole(self) -> bool {
        match self.beyond_float() {
            Some(decimal) => decimal.size().1 >= 0,
            None => self.to_f64().fract() == 0.0,
        }
    }

    /// The value, if it is an integer that parsing cannot have rounded.
    #[inline]
    pub fn exact_integer(self) -> Option<i128> {
        match self {
            Self::Unsigned(_) | Self::Signed(_) => self.written_integer(),
            Self::Float(_) | Self::Decimal(_) => {
                let value = self.to_f64();
                (self.is_whole() && value.abs() < EXACT_LIMIT).then_some(value as i128)
            }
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

    /// The magnitude as digits and a power of ten. A float has those of its shortest spelling.
    pub(crate) fn decimal(self) -> (u128, i32) {
        match (self.written_integer(), self.beyond_float()) {
            (Some(integer), _) => (integer.unsigned_abs(), 0),
            (_, Some(decimal)) => decimal.size(),
            _ => digits_of_float(self.to_f64()),
        }
    }

    /// The value, if it is whole and near enough to zero to equal an integer of 64 bits.
    fn as_narrow_integer(self) -> Option<i128> {
        let float = self.to_f64();
        match self.beyond_float() {
            _ if float.abs() > u64::MAX as f64 || !self.is_whole() => None,
            Some(decimal) => decimal.to_i128(),
            None => Some(self.written_integer().unwrap_or(float as i128)),
        }
    }

    /// The magnitude that tells apart numbers with the same nearest float. Equal numbers have the same.
    pub(crate) fn exact_size(self) -> (u128, i32) {
        self.as_narrow_integer().map_or_else(|| self.decimal(), |integer| (integer.unsigned_abs(), 0))
    }

    /// The order of two numbers that have the same nearest float.
    fn break_tie(self, other: Self) -> Ordering {
        if self.beyond_float().is_none() && other.beyond_float().is_none() {
            // A float that ties with an integer is whole.
            let exact = |number: Self| number.written_integer().unwrap_or(number.to_f64() as i128);
            return exact(self).cmp(&exact(other));
        }
        // Tiny numbers of both signs have the nearest float zero.
        let is_negative = |number: Self| number.to_f64().is_sign_negative() && number.exact_size().0 != 0;
        match (is_negative(self), is_negative(other)) {
            (false, false) => compare_sizes(self.exact_size(), other.exact_size()),
            (true, true) => compare_sizes(other.exact_size(), self.exact_size()),
            (own, others) => others.cmp(&own),
        }
    }
}

#[cold]
fn decimal_to_value(decimal: Decimal) -> Result<serde_json::Value, Error> {
    match decimal.to_string().parse() {
        Ok(number) if ARBITRARY_PRECISION => Ok(serde_json::Value::Number(number)),
        _ => {
            let cure = "put it in a string, or turn on serde_json's feature `arbitrary_precision`";
            let message = format!("{decimal} would be rounded in a free-form value: {cure}");
            Err(Error::new(Rule::NumberRange, message).showing(decimal.to_string()))
        }
    }
}

#[cold]
fn not_finite(number: impl fmt::Display) -> Error {
    Error::new(Rule::NumberRange, format_args!("number out of range: {number} is not a finite 64-bit float"))
}

impl Ord for Num {
    #[inline]
    fn cmp(&self, other: &Self) -> Ordering {
        // Rounding keeps order, so only a tie needs the exact values.
        match self.to_f64().partial_cmp(&other.to_f64()) {
            Some(Ordering::Equal) | None => self.break_tie(*other),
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
            Self::Decimal(decimal) => decimal.fmt(f),
        }
    }
}
