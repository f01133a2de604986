//! Writing. Each level is checked as it is reached; a failure keeps no path, so [`validate`] finds the pointer.

pub(crate) mod capture;
pub(crate) mod serde;
pub(crate) mod text;

use std::fmt;

use serde_json::Value;

use crate::MAX_DEPTH;
use crate::error::{Error, Rule};
use crate::validate::validate;
use crate::view::{Data, View};

/// Why `value` could not be written.
#[cold]
fn refusal(value: &dyn Data) -> Error {
    validate(value).err().unwrap_or_else(|| Error::new(Rule::Custom, "the value changed while it was written"))
}

/// The JSON of `value`, valid or not.
pub(crate) fn to_value(value: &dyn Data, depth: usize) -> Result<Value, Error> {
    Ok(match value.view() {
        View::Null => Value::Null,
        View::Bool(value) => value.into(),
        View::Number(number) => number.to_value()?,
        View::Str(text) => text.into(),
        _ if depth >= MAX_DEPTH => return Err(Error::too_deep()),
        View::Array(array) => array
            .iter()
            .enumerate()
            .map(|(index, item)| to_value(item, depth + 1).map_err(|error| error.at_index(index)))
            .collect::<Result<_, _>>()?,
        View::Object(object) => {
            let mut members = serde_json::Map::new();
            object.try_each(|name, member| {
                members.insert(name.to_owned(), to_value(member, depth + 1).map_err(|error| error.within(name))?);
                Ok::<_, Error>(())
            })?;
            members.into()
        }
    })
}

/// Shows a string with no quotes, and any other scalar as JSON has it.
pub fn display_scalar(value: &dyn Data, f: &mut fmt::Formatter<'_>) -> fmt::Result {
    match value.view() {
        View::Str(text) => f.pad(text),
        View::Number(number) => fmt::Display::fmt(&number, f),
        View::Bool(value) => fmt::Display::fmt(&value, f),
        _ => f.write_str(&text::to_json(value).unwrap_or_default()),
    }
}
