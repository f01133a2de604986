//! Timestamps.

use cel::common::types::{CelTimestamp, DYN_TYPE};
use cel::common::value::CowVal;
use cel::{DeclarationError, Env, ExecutionError};

use crate::cel::names::IN_UTC;

pub(super) fn register(env: &mut Env) -> Result<(), DeclarationError> {
    env.add_overload(IN_UTC, "any", vec![DYN_TYPE], in_utc)
}

/// A duration has some of the same methods, and stays as it is.
fn in_utc<'b, 'v>(mut arguments: Vec<CowVal<'b, 'v>>) -> Result<CowVal<'b, 'v>, ExecutionError> {
    let value = arguments.pop().ok_or_else(|| ExecutionError::invalid_argument_count(1, 0))?;
    Ok(match value.downcast_ref::<CelTimestamp>() {
        Some(time) => CowVal::owned(CelTimestamp::from(time.inner().to_utc().fixed_offset())),
        None => value,
    })
}
