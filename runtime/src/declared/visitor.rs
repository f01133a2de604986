//! How a struct hands its fields to the runtime. They are in arrays on its stack, so it calls back with them.
//!
//! These are no type parameters, since the compiler checks a generic function at a higher cost.

use crate::error::Error;
use crate::read::Slot;
use crate::read::object::{Places, Rest};
use crate::value::{Data, Flow, Values, View};

/// Takes the places that a struct is read into.
pub struct VisitPlaces<'v>(pub(super) &'v mut dyn FnMut(Places<'_, '_>) -> Result<(), Error>);

/// Takes the fields of a struct.
pub struct VisitValues<'v, 'a>(pub(super) &'v mut dyn FnMut(Values<'_, 'a>) -> Flow);

#[inline(always)]
pub fn show_places<'s>(
    visit: VisitPlaces<'_>,
    slots: &mut [&'s mut dyn Slot],
    rest: &mut [&'s mut dyn Rest],
) -> Result<(), Error> {
    visit.0(Places { slots, rest })
}

#[inline(always)]
pub fn show_values<'a>(
    visit: VisitValues<'_, 'a>,
    required: &[&'a dyn Data],
    optional: &[Option<&'a dyn Data>],
    rest: &[Option<&'a dyn Data>],
) -> Flow {
    visit.0(Values { required, optional, rest })
}

/// An optional field, for [`show_values`].
#[inline(always)]
pub fn if_present<T: Data>(field: &Option<T>) -> Option<&dyn Data> {
    match field {
        Some(value) => Some(value),
        None => None,
    }
}

/// A map or a list, for [`show_values`]. Most maps of undeclared members are empty, and then cost no dynamic call.
#[inline(always)]
pub fn unless_blank<T: Data>(rest: &T) -> Option<&dyn Data> {
    match rest.view() {
        View::Object(map) if map.is_blank() => None,
        _ => Some(rest),
    }
}
