//! Writing a `Value`.

use serde_json::Value;

use crate::MAX_DEPTH;
use crate::error::Error;
use crate::value::{Data, View};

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
