//! Conversions as Go makes them. Most are put around the argument of a call, and pass any other type on as it is.

use cel::common::types::{CelDouble, CelDuration, CelInt, CelString, CelTimestamp, DYN_TYPE};
use cel::common::value::{CowVal, Val};
use cel::{DeclarationError, Env, ExecutionError, add_overload};
use chrono::{DateTime, TimeDelta};

use crate::cel::names::{AS_GO_PARSES, AS_GO_PRINTS, IN_UTC, TYPED_ZERO};
use crate::format::kubernetes::time::nanoseconds;

type Outcome<'b, 'v> = Result<CowVal<'b, 'v>, ExecutionError>;

pub(super) fn register(env: &mut Env) -> Result<(), DeclarationError> {
    env.add_overload(IN_UTC, "any", vec![DYN_TYPE], in_utc)?;
    env.add_overload(AS_GO_PARSES, "any", vec![DYN_TYPE, DYN_TYPE], parse)?;
    env.add_overload(AS_GO_PRINTS, "any", vec![DYN_TYPE], print)?;
    env.add_overload(TYPED_ZERO, "any", vec![DYN_TYPE, DYN_TYPE], typed_zero)?;
    // A later release of the crate may have this one itself.
    let _ = add_overload!(env, fn in_nanoseconds: (CelDuration) -> Result<CelInt>, name = "int");
    Ok(())
}

fn taken<'b, 'v, const N: usize>(arguments: Vec<CowVal<'b, 'v>>) -> Result<[CowVal<'b, 'v>; N], ExecutionError> {
    arguments.try_into().map_err(|given: Vec<_>| ExecutionError::invalid_argument_count(N, given.len()))
}

fn in_utc<'b, 'v>(arguments: Vec<CowVal<'b, 'v>>) -> Outcome<'b, 'v> {
    let [value] = taken(arguments)?;
    Ok(match value.downcast_ref::<CelTimestamp>() {
        Some(time) => CowVal::owned(CelTimestamp::from(time.inner().to_utc().fixed_offset())),
        None => value,
    })
}

/// Go takes a comma before the fraction and an hour of one digit, and no small letter, space or leap second.
pub(in crate::cel) fn timestamp(text: &str) -> Option<CelTimestamp> {
    let (date, time) = text.split_once('T').filter(|_| !text.contains('z'))?;
    let padding = if time.get(1..2) == Some(":") { "0" } else { "" };
    let parsed = DateTime::parse_from_rfc3339(&format!("{date}T{padding}{}", time.replace(',', "."))).ok()?;
    (parsed.timestamp_subsec_nanos() < 1_000_000_000).then(|| parsed.into())
}

/// The crate takes `1h 30m` for an hour.
fn parse<'b, 'v>(arguments: Vec<CowVal<'b, 'v>>) -> Outcome<'b, 'v> {
    let [value, wanted] = taken(arguments)?;
    let (Some(text), Some(wanted)) = (value.downcast_ref::<CelString>(), wanted.downcast_ref::<CelString>()) else {
        return Ok(value);
    };
    let parsed: Option<Box<dyn Val>> = match wanted.inner() {
        "duration" => nanoseconds(text).map(|it| Box::new(CelDuration::from(TimeDelta::nanoseconds(it))) as _),
        _ => timestamp(text).map(|it| Box::new(it) as _),
    };
    parsed.map(CowVal::Owned).ok_or_else(|| ExecutionError::function_error(wanted, "the string does not parse"))
}

/// Go's `%g`.
fn print<'b, 'v>(arguments: Vec<CowVal<'b, 'v>>) -> Outcome<'b, 'v> {
    let [value] = taken(arguments)?;
    let scientific =
        value.downcast_ref::<CelDouble>().map(|number| format!("{:e}", number.inner())).unwrap_or_default();
    match scientific.split_once('e').and_then(|(digits, power)| Some((digits, power.parse::<i32>().ok()?))) {
        Some((digits, power)) if !(-4..6).contains(&power) => {
            Ok(CowVal::owned(CelString::from(format!("{digits}e{power:+03}"))))
        }
        _ => Ok(value),
    }
}

fn typed_zero<'b, 'v>(arguments: Vec<CowVal<'b, 'v>>) -> Outcome<'b, 'v> {
    let [sum, other] = taken(arguments)?;
    let is_time = other.downcast_ref::<CelDuration>().is_some() || other.downcast_ref::<CelTimestamp>().is_some();
    Ok(match sum.downcast_ref::<CelInt>().map(|sum| *sum.inner()) {
        Some(0) if is_time => CowVal::owned(CelDuration::from(TimeDelta::zero())),
        Some(0) if other.downcast_ref::<CelDouble>().is_some() => CowVal::owned(CelDouble::from(0.0)),
        _ => sum,
    })
}

fn in_nanoseconds(duration: &CelDuration) -> Result<CelInt, ExecutionError> {
    let nanoseconds = duration.inner().num_nanoseconds();
    nanoseconds.map(CelInt::from).ok_or_else(|| ExecutionError::function_error("int", "the duration is too long"))
}
