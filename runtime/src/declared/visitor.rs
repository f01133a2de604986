//! How a struct hands its fields to the runtime. They are in arrays on its stack, so it calls back with them.
//!
//! These are no type parameters, since the compiler checks a generic function at a higher cost.

use crate::error::Error;
use crate::read::object::{Places, Rest};
use crate::read::{Exact, Slot};
use crate::shape::Kinds;
use crate::types::expected::Expected;
use crate::value::{Data, Flow, Lent, Values, View, Walk};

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
    required: &[Lent<'a>],
    optional: &[Option<Lent<'a>>],
    rest: &[Option<&'a dyn Data>],
) -> Flow {
    visit.0(Values { required, optional, rest })
}

/// A required field, for [`show_values`].
#[inline(always)]
pub fn field<T: Exact>(value: &T) -> Lent<'_> {
    if const { T::SHAPE.kinds.within(Kinds::STRING) }
        && let Ok(View::Str(text)) = value.checked_view(&mut Walk::default())
    {
        return Lent { value, text: Some(text) };
    }
    Lent { value, text: None }
}

/// An optional one.
#[inline(always)]
pub fn if_present<T: Exact>(field: &Option<T>) -> Option<Lent<'_>> {
    Some(self::field(field.as_ref()?))
}

/// A field of a tolerant struct.
pub trait MayLack: Default {
    fn lend(&self) -> Option<Lent<'_>>;
}

impl<T: Exact> MayLack for Option<T> {
    #[inline(always)]
    fn lend(&self) -> Option<Lent<'_>> {
        if_present(self)
    }
}

impl<T: Exact> MayLack for Expected<T> {
    #[inline(always)]
    fn lend(&self) -> Option<Lent<'_>> {
        match self.ok() {
            Some(value) => Some(field(value)),
            None => Some(Lent { value: self.unfit()?, text: None }),
        }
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
