//! Numbers whose digits no 64-bit integer or float gives back, such as `12345678901234567.89`.

use std::cmp::Ordering;
use std::fmt;

use compact_str::{CompactString, format_compact};

/// The most significant digits that a [`Decimal`] holds. Any 38 fit 128 bits.
pub(crate) const MAX_DIGITS: usize = 38;

/// A number as `digits` times ten to the `exponent`. The digits do not end in a zero.
#[derive(Debug, Clone, Copy)]
pub struct Decimal {
    /// The two halves of a `u128`, which itself would make every number 32 bytes.
    digits: [u64; 2],
    exponent: i16,
    is_negative: bool,
    spelling: Spelling,
}

#[derive(Debug, Clone, Copy, PartialEq)]
enum Spelling {
    /// With no point and no exponent.
    Integer,
    Fraction,
    /// A float printed with more digits than it needs, as C prints 0.1 as `0.10000000000000001`. It counts as that float.
    Float,
}

/// The number has more than [`MAX_DIGITS`], or an exponent far below any float's.
pub(crate) struct TooPrecise;

/// The size of a number as its text has it, with no zero at either end of the digits.
#[derive(PartialEq)]
struct Significant {
    digits: CompactString,
    exponent: i64,
}

impl Significant {
    /// `text` has to be a finite number.
    fn of(text: &str) -> Self {
        let (mantissa, exponent) = text.split_once(['e', 'E']).unwrap_or((text, "0"));
        // Only a tiny number is finite with an exponent that does not fit.
        let exponent: i64 = exponent.parse().unwrap_or(i64::MIN);
        let places = mantissa.split_once('.').map_or(0, |(_, fraction)| fraction.len());
        let mut digits: CompactString =
            mantissa.chars().filter(char::is_ascii_digit).skip_while(|&c| c == '0').collect();
        let zeros = digits.len() - digits.trim_end_matches('0').len();
        digits.truncate(digits.len() - zeros);
        Self { digits, exponent: exponent.saturating_add(zeros as i64 - places as i64) }
    }

    /// As serde_json writes it: with the fewest digits that read back the same.
    fn of_float(float: f64) -> Self {
        let mut buffer = [b' '; 32];
        let _ = serde_json::to_writer(&mut buffer[..], &float);
        Self::of(std::str::from_utf8(&buffer).unwrap_or_default().trim_end())
    }

    /// Whether printing `float` can give these digits.
    fn is_print_of(&self, float: f64) -> bool {
        /// No float has more significant digits.
        const LONGEST: usize = 767;
        /// So many tell any float from its neighbours.
        const ENOUGH: usize = 17;
        // Fast printers stop at any digits that read back, and not at the nearest: RFC 8785 has `333333333.33333329`.
        if self.digits.len() == ENOUGH && self.exponent < 0 && Self::of_float(float).digits.len() < ENOUGH {
            return true;
        }
        let places = self.digits.len() - 1;
        places < LONGEST
            && (*self == Self::of(&format_compact!("{float:.places$e}"))
                || *self == Self::of(&format_compact!("{float:e}")))
    }
}

/// The size of `float` as digits and a power of ten, from its shortest spelling.
pub(crate) fn digits_of_float(float: f64) -> (u128, i32) {
    let Significant { digits, exponent } = Significant::of_float(float);
    (digits.parse().unwrap_or(0), exponent as i32)
}

/// Compares two sizes, each as digits and a power of ten.
pub(crate) fn compare_sizes((a, a_exponent): (u128, i32), (b, b_exponent): (u128, i32)) -> Ordering {
    if a == 0 || b == 0 {
        return a.cmp(&b);
    }
    let scaled = |digits: u128| 10u128.checked_pow(a_exponent.abs_diff(b_exponent))?.checked_mul(digits);
    if a_exponent >= b_exponent {
        scaled(a).map_or(Ordering::Greater, |a| a.cmp(&b))
    } else {
        scaled(b).map_or(Ordering::Less, |b| a.cmp(&b))
    }
}

impl Decimal {
    /// The number `text`, unless writing `nearest`, which is the float that it parses as, gives the same value.
    pub(crate) fn beside(text: &str, nearest: f64) -> Result<Option<Self>, TooPrecise> {
        let written = Significant::of(text);
        let is_short = written.digits.len() <= f64::DIGITS as usize && nearest.is_normal();
        if is_short || written.digits.is_empty() || written == Significant::of_float(nearest) {
            return Ok(None);
        }
        let spelling = if !text.contains(['.', 'e', 'E']) {
            Spelling::Integer
        } else if written.is_print_of(nearest) {
            Spelling::Float
        } else {
            Spelling::Fraction
        };
        match (written.digits.parse::<u128>(), i16::try_from(written.exponent)) {
            (Ok(digits), Ok(exponent)) if written.digits.len() <= MAX_DIGITS => {
                let digits = [(digits >> 64) as u64, digits as u64];
                Ok(Some(Self { digits, exponent, is_negative: nearest.is_sign_negative(), spelling }))
            }
            _ if spelling == Spelling::Float => Ok(None),
            _ => Err(TooPrecise),
        }
    }

    /// The size, as digits and a power of ten.
    pub(crate) fn size(self) -> (u128, i32) {
        (u128::from(self.digits[0]) << 64 | u128::from(self.digits[1]), self.exponent.into())
    }

    /// Whether it only spells a float with more digits than that needs.
    pub(crate) fn is_float(self) -> bool {
        self.spelling == Spelling::Float
    }

    pub(crate) fn is_written_as_integer(self) -> bool {
        self.spelling == Spelling::Integer
    }

    /// The value, if it is an integer that fits.
    pub(crate) fn to_i128(self) -> Option<i128> {
        let (digits, exponent) = self.size();
        let size = i128::try_from(digits.checked_mul(10u128.checked_pow(exponent.try_into().ok()?)?)?).ok()?;
        Some(if self.is_negative { -size } else { size })
    }

    /// The nearest float.
    #[cold]
    pub(crate) fn to_f64(self) -> f64 {
        format_compact!("{self}").parse().unwrap_or_default()
    }
}

/// As JSON.
impl fmt::Display for Decimal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        /// A fraction that would need more zeros than this gets an exponent.
        const MOST_ZEROS: i32 = 6;
        let (digits, exponent) = self.size();
        let digits = digits.to_string();
        let before_point = digits.len() as i32 + exponent;
        let zeros = |count: i32| "0".repeat(count as usize);
        let text = if self.spelling == Spelling::Integer {
            format!("{digits}{}", zeros(exponent))
        } else if exponent > MOST_ZEROS || before_point < -MOST_ZEROS {
            let (first, others) = digits.split_at(1);
            format!("{first}{}{others}e{}", if others.is_empty() { "" } else { "." }, before_point - 1)
        } else if exponent >= 0 {
            format!("{digits}{}.0", zeros(exponent))
        } else if before_point > 0 {
            let (whole, fraction) = digits.split_at(before_point as usize);
            format!("{whole}.{fraction}")
        } else {
            format!("0.{}{digits}", zeros(-before_point))
        };
        f.pad_integral(!self.is_negative, "", &text)
    }
}
