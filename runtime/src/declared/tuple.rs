//! A struct that stands for an array whose items differ by position. Its descriptor has their indexes for keys.

use super::driver::Driver;
use super::record::{Struct, assemble, check_values};
use super::visitor::{VisitPlaces, VisitValues};
use crate::check::messages::{too_few, too_many};
use crate::check::{Check, check, check_all};
use crate::error::{Error, Rule};
use crate::read::object::Places;
use crate::read::{Context, Input, Items};
use crate::shape::{Kinds, Record, Shape};
use crate::value::{Data, Flow, Node, Values, View, Walk};

pub enum AsTuple {}

impl<T: Struct> Driver<T> for AsTuple {
    const SHAPE: Shape = Shape::of(Kinds::ARRAY);
    const IS_TOLERANT: bool = T::RECORD.is_tolerant;

    fn read(input: Input<'_>, cx: &mut Context) -> Result<T, Error> {
        let (items, mut slots) = (input.array()?, T::empty());
        T::places(&mut slots, VisitPlaces(&mut |places| fill(const { &T::RECORD }, T::CHECK, places, items, cx)))?;
        assemble(slots, cx)
    }

    fn view(tuple: &T) -> View<'_> {
        View::Array(tuple)
    }

    fn check(tuple: &T, _: &mut Walk) -> Result<(), Error> {
        check_values(tuple, expect_no_gap)?;
        match T::CHECK {
            Some(rules) if !T::RECORD.is_tolerant => check(tuple, rules),
            _ => Ok(()),
        }
    }

    fn item(tuple: &T, index: usize) -> Option<&dyn Data> {
        let mut found = None;
        let _ = tuple.values(VisitValues(&mut |values| {
            found = item(values, index);
            Flow::Continue(())
        }));
        found
    }
}

fn fill(
    record: &Record,
    rules: Option<Check>,
    places: Places<'_, '_>,
    items: &mut dyn Items,
    cx: &mut Context,
) -> Result<(), Error> {
    let required = record.members.iter().filter(|member| member.is_required()).count();
    if let (Some(faults), Some(array)) = (&cx.faults, items.node()) {
        if matches!(array, Node::Array(items) if items.len() < required) {
            faults.note(too_few(required));
        }
        rules.map_or(Ok(()), |rules| check_all(array, rules, faults))?;
    }
    for slot in places.slots.iter_mut() {
        items.next(*slot, cx)?;
    }
    match places.rest.first_mut() {
        Some(rest) => rest.take(Input::Array(items), cx)?,
        None if items.next(&mut None::<Node>, cx)? => return Err(too_many(places.slots.len())),
        None => {}
    }
    if places.slots[..required].iter().all(|slot| slot.is_filled()) { Ok(()) } else { Err(too_few(required)) }
}

/// The item at `index`, or nothing past the end.
fn item<'a>(Values { required, optional, rest }: Values<'_, 'a>, index: usize) -> Option<&'a dyn Data> {
    match required.iter().copied().map(Some).chain(optional.iter().copied()).nth(index) {
        Some(field) => Some(field?.value),
        None => match rest.first().copied()??.view() {
            View::Array(rest) => rest.item(index - required.len() - optional.len()),
            _ => None,
        },
    }
}

/// Refuses a tuple in which an absent item comes before a present one.
fn expect_no_gap(values: Values<'_, '_>) -> Result<(), Error> {
    let first = values.required.len();
    match (first..first + values.optional.len())
        .find(|&at| item(values, at).is_none() && item(values, at + 1).is_some())
    {
        Some(index) => Err(Error::new(Rule::Misplaced, "this item is absent, but a later one is not").at_index(index)),
        None => Ok(()),
    }
}
