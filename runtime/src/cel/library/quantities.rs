//! Quantities such as `1.5Gi` and `250m`.

use std::cmp::Ordering;

use cel::common::types::{CelBool, CelDouble, CelInt, CelString};
use cel::{DeclarationError, Env, ExecutionError, add_member_overload, add_overload};

const NANOS: i128 = 1_000_000_000;

#[derive(Debug, Clone, Copy)]
struct Quantity {
    /// The server rounds a smaller part away from zero.
    nanos: i128,
    /// Whether the server holds it with no fraction. It goes by the spelling: `1000m` is no integer to it.
    is_whole: bool,
}

opaque!(Quantity, "kubernetes.Quantity");

impl PartialEq for Quantity {
    fn eq(&self, other: &Self) -> bool {
        self.nanos == other.nanos
    }
}

impl Eq for Quantity {}

impl PartialOrd for Quantity {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl Ord for Quantity {
    fn cmp(&self, other: &Self) -> Ordering {
        self.nanos.cmp(&other.nanos)
    }
}

pub(super) fn register(env: &mut Env) -> Result<(), DeclarationError> {
    comparisons!(env, Quantity);
    add_overload!(env, fn quantity: (CelString) -> Result<Quantity>)?;
    add_overload!(env, fn is_quantity: (CelString) -> CelBool)?;
    add_overload!(env, fn sign: (Quantity) -> CelInt)?;
    add_member_overload!(env, fn sign: (Quantity) -> CelInt)?;
    add_member_overload!(env, fn is_integer: (Quantity) -> CelBool)?;
    add_member_overload!(env, fn as_integer: (Quantity) -> Result<CelInt>)?;
    add_member_overload!(env, fn as_approximate_float: (Quantity) -> CelDouble)?;
    add_member_overload!(env, fn add: (Quantity, Quantity) -> Quantity)?;
    add_member_overload!(env, fn add_integer: (Quantity, CelInt) -> Quantity, name = "add")?;
    add_member_overload!(env, fn sub: (Quantity, Quantity) -> Quantity)?;
    add_member_overload!(env, fn sub_integer: (Quantity, CelInt) -> Quantity, name = "sub")
}

/// The powers of 10 and of 2 that a suffix stands for.
fn powers(suffix: &str) -> Option<(i64, u32)> {
    let decimal = ["n", "u", "m", "", "k", "M", "G", "T", "P", "E"].iter().position(|&it| it == suffix);
    let binary = ["Ki", "Mi", "Gi", "Ti", "Pi", "Ei"].iter().position(|&it| it == suffix);
    match (decimal, binary) {
        (Some(index), _) => Some((3 * index as i64 - 9, 0)),
        (_, Some(index)) => Some((0, 10 * index as u32 + 10)),
        _ => Some((suffix.strip_prefix(['e', 'E'])?.parse::<i32>().ok()?.into(), 0)),
    }
}

/// It saturates at about 10^29, where its nanos fill an `i128`.
fn parse(text: &str) -> Option<Quantity> {
    let unsigned = text.strip_prefix(['+', '-']).unwrap_or(text);
    let (number, suffix) =
        unsigned.split_at(unsigned.find(|c: char| !c.is_ascii_digit() && c != '.').unwrap_or(unsigned.len()));
    let (whole, fraction) = number.split_once('.').unwrap_or((number, ""));
    let (tens, twos) = powers(suffix).filter(|_| !text.is_empty() && !fraction.contains('.'))?;
    let whole = whole.trim_start_matches('0');

    // Times the power of 2, digit by digit from the last, so that nothing is rounded yet.
    let (mut digits, mut carry) = (Vec::new(), 0u128);
    for digit in whole.bytes().chain(fraction.bytes()).rev() {
        carry += u128::from(digit - b'0') << twos;
        digits.push((carry % 10) as i128);
        carry /= 10;
    }
    let shift = tens + 9 - fraction.len() as i64;
    let scaled = |digit: i128, power: i64| digit.saturating_mul(10i128.saturating_pow(power.min(40) as u32));
    let (mut nanos, mut has_remainder) = (0i128, false);
    for (digit, power) in digits.into_iter().chain([carry as i128]).zip(shift..) {
        if power >= 0 {
            nanos = nanos.saturating_add(scaled(digit, power));
        } else {
            let unit = scaled(1, -power);
            nanos += digit / unit;
            has_remainder |= digit % unit != 0;
        }
    }
    nanos = nanos.saturating_add(has_remainder.into());

    let length = whole.len().max(1) + fraction.len();
    let is_whole = if twos == 0 {
        length <= 18 && shift >= 9
    } else {
        fraction.is_empty() && length + twos as usize * 3 / 10 <= 14
    };
    if twos > 0 {
        nanos = nanos.min(i128::from(i64::MAX) * NANOS);
    }
    Some(Quantity { nanos: if text.starts_with('-') { -nanos } else { nanos }, is_whole })
}

fn quantity(text: &CelString<'_>) -> Result<Quantity, ExecutionError> {
    parse(text).ok_or_else(|| ExecutionError::function_error("quantity", "it is not a quantity"))
}

fn is_quantity(text: &CelString<'_>) -> CelBool {
    parse(text).is_some().into()
}

fn sign(quantity: &Quantity) -> CelInt {
    (quantity.nanos.signum() as i64).into()
}

fn is_integer(quantity: &Quantity) -> CelBool {
    as_integer(quantity).is_ok().into()
}

fn as_integer(quantity: &Quantity) -> Result<CelInt, ExecutionError> {
    match i64::try_from(quantity.nanos / NANOS) {
        Ok(integer) if quantity.is_whole => Ok(integer.into()),
        _ => Err(ExecutionError::function_error("asInteger", "it is not an integer")),
    }
}

fn as_approximate_float(quantity: &Quantity) -> CelDouble {
    (quantity.nanos as f64 / NANOS as f64).into()
}

fn add(a: &Quantity, b: &Quantity) -> Quantity {
    Quantity { nanos: a.nanos.saturating_add(b.nanos), is_whole: a.is_whole && b.is_whole }
}

fn sub(a: &Quantity, b: &Quantity) -> Quantity {
    add(a, &Quantity { nanos: b.nanos.saturating_neg(), ..*b })
}

fn of_integer(integer: &CelInt) -> Quantity {
    Quantity { nanos: i128::from(*integer.inner()) * NANOS, is_whole: true }
}

fn add_integer(a: &Quantity, b: &CelInt) -> Quantity {
    add(a, &of_integer(b))
}

fn sub_integer(a: &Quantity, b: &CelInt) -> Quantity {
    sub(a, &of_integer(b))
}
