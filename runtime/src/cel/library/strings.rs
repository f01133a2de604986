//! `indexOf` and `lastIndexOf` from an offset. They count characters.

use cel::common::types::{CelInt, CelString};
use cel::{DeclarationError, Env, ExecutionError, add_member_overload};

pub(super) fn register(env: &mut Env) -> Result<(), DeclarationError> {
    add_member_overload!(env, fn first: (CelString, CelString, CelInt) -> Result<CelInt>, name = "@indexOf")?;
    add_member_overload!(env, fn last: (CelString, CelString, CelInt) -> Result<CelInt>, name = "@lastIndexOf")
}

fn first(text: &CelString<'_>, part: &CelString<'_>, offset: &CelInt) -> Result<CelInt, ExecutionError> {
    search(text, part, offset, |start| Some(start + text[start..].find(part.inner())?))
}

fn last(text: &CelString<'_>, part: &CelString<'_>, offset: &CelInt) -> Result<CelInt, ExecutionError> {
    search(text, part, offset, |start| {
        let end = (start + part.len()..text.len()).find(|&end| text.is_char_boundary(end)).unwrap_or(text.len());
        text[..end].rfind(part.inner())
    })
}

/// `find` takes the offset and gives the place, both in bytes.
fn search(
    text: &str,
    part: &str,
    offset: &CelInt,
    find: impl Fn(usize) -> Option<usize>,
) -> Result<CelInt, ExecutionError> {
    let offset = usize::try_from(*offset.inner());
    let offset = offset.map_err(|_| ExecutionError::function_error("indexOf", "the offset is negative"))?;
    let found = match text.char_indices().nth(offset) {
        Some((start, _)) => find(start),
        None if part.is_empty() => Some(text.len()),
        None => None,
    };
    Ok(found.map_or(-1, |place| text[..place].chars().count() as i64).into())
}
