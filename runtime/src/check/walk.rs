//! Validating: one walk that checks each level before it goes down.

use crate::error::Error;
use crate::value::{Data, View, Walk};

/// Checks `value` and everything in it.
pub fn validate(value: &dyn Data) -> Result<(), Error> {
    walk(value, &|_| Ok(()))
}

/// `value`, if it is valid.
pub(crate) fn valid<T: Data>(value: T) -> Result<T, Error> {
    validate(&value)?;
    Ok(value)
}

type Visit<'v> = dyn Fn(View<'_>) -> Result<(), Error> + 'v;

/// Validates `value`, and shows each scalar in it to `visit`.
pub(crate) fn walk(value: &dyn Data, visit: &Visit<'_>) -> Result<(), Error> {
    walk_from(value, Walk::default(), visit)
}

fn walk_from(value: &dyn Data, mut walk: Walk, visit: &Visit<'_>) -> Result<(), Error> {
    match value.checked_view(&mut walk)? {
        View::Array(array) => {
            let inner = walk.inner()?;
            let mut items = array.iter().enumerate();
            items.try_for_each(|(index, item)| walk_from(item, inner, visit).map_err(|error| error.at_index(index)))
        }
        View::Object(object) => {
            let inner = walk.inner()?;
            object.try_each(|name, member| walk_from(member, inner, visit).map_err(|error| error.within(name)))
        }
        scalar => visit(scalar),
    }
}
