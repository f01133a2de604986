//! A struct that stands for an object.

use super::driver::Driver;
use super::visitor::{VisitPlaces, VisitValues};
use crate::check::messages::{gave_up, missing_dependency};
use crate::check::{Check, check, check_all};
use crate::error::{Error, Rule};
use crate::read::fields::Keys;
use crate::read::object::{Places, Reading, read_plain};
use crate::read::reader::filled;
use crate::read::tolerant::read_record;
use crate::read::{Context, Exact, Input, Members};
use crate::shape::{Member, Record, Role, Route, Shape};
use crate::value::{Array, Data, Flow, Node, Object, Sink, Values, View, Walk, put_record};

/// A generated struct. The macro `record!` implements it.
pub trait Struct: Exact + Object + Array {
    const RECORD: Record;

    /// The rules that its fields do not hold.
    const CHECK: Option<Check> = None;

    /// An `Option` of each field, and then each map.
    type Slots;

    fn empty() -> Self::Slots;

    fn places(slots: &mut Self::Slots, visit: VisitPlaces<'_>) -> Result<(), Error>;

    /// It fails if a required slot is empty.
    fn from_slots(slots: Self::Slots) -> Result<Self, Error>;

    fn into_slots(self) -> Self::Slots;

    fn values<'a>(&'a self, visit: VisitValues<'_, 'a>) -> Flow;
}

/// A generated struct that has no required field, and so is its own slots. `blank_record!` implements it.
pub trait BlankStruct: Exact + Object + Array {
    const RECORD: Record;
    const CHECK: Option<Check> = None;

    fn blank() -> Self;

    fn places(&mut self, visit: VisitPlaces<'_>) -> Result<(), Error>;

    fn values<'a>(&'a self, visit: VisitValues<'_, 'a>) -> Flow;
}

impl<T: BlankStruct> Struct for T {
    const RECORD: Record = <T as BlankStruct>::RECORD;
    const CHECK: Option<Check> = <T as BlankStruct>::CHECK;

    type Slots = Self;

    #[inline(always)]
    fn empty() -> Self {
        Self::blank()
    }

    #[inline(always)]
    fn places(slots: &mut Self, visit: VisitPlaces<'_>) -> Result<(), Error> {
        BlankStruct::places(slots, visit)
    }

    fn from_slots(slots: Self) -> Result<Self, Error> {
        Ok(slots)
    }

    fn into_slots(self) -> Self {
        self
    }

    #[inline(always)]
    fn values<'a>(&'a self, visit: VisitValues<'_, 'a>) -> Flow {
        BlankStruct::values(self, visit)
    }
}

/// For a struct that has required fields.
pub enum AsRecord {}

impl<T: Struct> Driver<T> for AsRecord {
    const SHAPE: Shape = Shape::record(&T::RECORD);
    const IS_TOLERANT: bool = T::RECORD.holds_tolerant;

    #[inline]
    fn read(input: Input<'_>, cx: &mut Context) -> Result<T, Error> {
        let mut slots = T::empty();
        fill_slots::<T>(&mut slots, input, cx)?;
        assemble(slots, cx)
    }

    #[inline]
    fn view(value: &T) -> View<'_> {
        View::Object(value)
    }

    #[inline]
    fn check(value: &T, _: &mut Walk) -> Result<(), Error> {
        check_record(value)
    }

    #[inline]
    fn members<'a>(value: &'a T, out: &mut dyn Sink<'a>) -> Flow {
        put_members(value, out)
    }
}

/// For a struct whose fields are all optional. It is read in its place.
pub enum AsBlankRecord {}

impl<T: Struct<Slots = T>> Driver<T> for AsBlankRecord {
    const SHAPE: Shape = Shape::record(&T::RECORD);
    const IS_TOLERANT: bool = T::RECORD.is_tolerant || T::RECORD.holds_tolerant;
    const BLANK: Option<fn() -> T> = Some(T::empty);

    #[inline]
    fn read(input: Input<'_>, cx: &mut Context) -> Result<T, Error> {
        filled(input, cx)
    }

    #[inline]
    fn read_into(blank: &mut T, input: Input<'_>, cx: &mut Context) -> Result<(), Error> {
        if const { T::RECORD.is_tolerant }
            && cx.tolerance.is_some()
            && let Some(Node::Object(members)) = input.node()
        {
            return T::places(blank, VisitPlaces(&mut |places| read_record(const { &T::RECORD }, places, members, cx)));
        }
        fill_slots::<T>(blank, input, cx)?;
        check_read(blank, cx)
    }

    #[inline]
    fn view(value: &T) -> View<'_> {
        View::Object(value)
    }

    #[inline]
    fn check(value: &T, _: &mut Walk) -> Result<(), Error> {
        check_record(value)
    }

    #[inline]
    fn members<'a>(value: &'a T, out: &mut dyn Sink<'a>) -> Flow {
        put_members(value, out)
    }
}

#[inline]
pub(super) fn put_members<'a, T: Struct>(value: &'a T, out: &mut dyn Sink<'a>) -> Flow {
    value.values(VisitValues(&mut |values| put_record(const { &T::RECORD }, values, out)))
}

/// Only a survey gets so far, and it has noted the fault that left the slot empty.
#[cold]
pub fn incomplete() -> Error {
    Error::new(Rule::Required, "a required member is missing")
}

#[inline]
pub(super) fn assemble<T: Struct>(slots: T::Slots, cx: &Context) -> Result<T, Error> {
    if const { T::CHECK.is_none() && T::RECORD.dependencies.is_empty() } {
        return T::from_slots(slots);
    }
    let value = T::from_slots(slots)?;
    check_read(&value, cx)?;
    Ok(value)
}

#[inline(always)]
fn fill_slots<T: Struct>(slots: &mut T::Slots, input: Input<'_>, cx: &mut Context) -> Result<(), Error> {
    let members = input.object()?;
    T::places(
        slots,
        VisitPlaces(&mut |places| {
            if const { T::RECORD.is_plain() } && cx.faults.is_none() {
                read_plain(const { &T::RECORD }, places, members, cx)
            } else {
                fill(const { &T::RECORD }, T::CHECK, places, members, cx)
            }
        }),
    )
}

#[inline(never)]
fn fill(
    record: &'static Record,
    rules: Option<Check>,
    places: Places<'_, '_>,
    members: &mut dyn Members,
    cx: &mut Context,
) -> Result<(), Error> {
    survey(record, rules, members, cx)?;
    let mut reading = Reading::new(record, places);
    reading.read_all(members, cx)?;
    reading.finish()
}

/// In a survey, notes the faults of the object as a whole.
#[inline(always)]
pub(super) fn survey(record: &Record, rules: Option<Check>, members: &dyn Members, cx: &Context) -> Result<(), Error> {
    if cx.faults.is_some() { note_faults(record, rules, members, cx) } else { Ok(()) }
}

#[cold]
fn note_faults(record: &Record, rules: Option<Check>, members: &dyn Members, cx: &Context) -> Result<(), Error> {
    let (Some(faults), Some(object)) = (&cx.faults, members.node()) else { return Ok(()) };
    survey_required(record.members, object, cx);
    for &(given, needed) in record.dependencies {
        let (given, needed) = (record.key_of(given), record.key_of(needed));
        if object.get(given).is_some() && object.get(needed).is_none() {
            faults.note(missing_dependency(given, needed));
        }
    }
    rules.map_or(Ok(()), |rules| check_all(object, rules, faults))
}

#[cold]
pub(super) fn survey_required(members: &[Member], object: &Node, cx: &Context) {
    for member in members.iter().filter(|member| member.is_required() && object.get(member.key).is_none()) {
        let _ = cx.fail(Error::missing(member.key));
    }
}

/// The rules that reading has left. A survey has judged them on the JSON, and a tolerant read does not ask.
#[inline]
fn check_read<T: Struct>(value: &T, cx: &Context) -> Result<(), Error> {
    if const { T::CHECK.is_none() && T::RECORD.dependencies.is_empty() }
        || cx.faults.is_some()
        || cx.tolerance.is_some()
    {
        return Ok(());
    }
    check_rules(value)
}

#[inline]
fn check_rules<T: Struct>(value: &T) -> Result<(), Error> {
    if const { !T::RECORD.dependencies.is_empty() } {
        check_values(value, |values| check_dependencies(const { &T::RECORD }, values))?;
    }
    match T::CHECK {
        Some(rules) => check(value, rules),
        None => Ok(()),
    }
}

#[inline]
fn check_dependencies(record: &Record, values: Values<'_, '_>) -> Result<(), Error> {
    let is_present = |field: usize| values.optional[field - values.required.len()].is_some();
    match record.dependencies.iter().find(|&&(given, needed)| is_present(given) && !is_present(needed)) {
        Some(&(given, needed)) => Err(missing_dependency(record.key_of(given), record.key_of(needed))),
        None => Ok(()),
    }
}

/// The rules that an edit to a public field can break.
#[inline]
pub(super) fn check_record<T: Struct>(value: &T) -> Result<(), Error> {
    // Asked apart, this looks at the maps alone, and the arrays of the other fields are optimized away.
    let first = &mut |values: Values<'_, '_>| {
        if values.rest.iter().any(Option::is_some) { Flow::Break(()) } else { Flow::Continue(()) }
    };
    if value.values(VisitValues(first)).is_break() {
        check_values(value, |values| check_maps(const { &T::RECORD }, values))?;
    }
    if const { T::RECORD.is_tolerant } { Ok(()) } else { check_rules(value) }
}

/// Runs `check` on the fields of `value`.
#[inline(always)]
pub(super) fn check_values<T: Struct>(
    value: &T,
    check: impl Fn(Values<'_, '_>) -> Result<(), Error>,
) -> Result<(), Error> {
    let mut failure = None;
    let _ = value.values(VisitValues(&mut |values| {
        failure = check(values).err();
        Flow::Continue(())
    }));
    failure.map_or(Ok(()), Err)
}

#[inline(always)]
fn object_of(field: &dyn Data) -> Option<&dyn Object> {
    if let View::Object(object) = field.view() { Some(object) } else { None }
}

/// Each map may hold only the names that would be read into it.
fn check_maps(record: &'static Record, values: Values<'_, '_>) -> Result<(), Error> {
    let roles = record.members.iter().map(|member| member.role);
    let required = roles.filter(|role| matches!(role, Role::Required | Role::Cases)).zip(values.required);
    let cases = required
        .take(values.required.len())
        .find(|(role, _)| matches!(role, Role::Cases))
        .and_then(|(_, cases)| object_of(cases.value));
    for (number, map) in values.rest.iter().enumerate().take(values.rest.len() - usize::from(record.is_tolerant)) {
        let Some(map) = map.and_then(object_of) else { continue };
        map.try_each(|name, _| check_name(record, values, cases, (number, name)).map_err(|error| error.within(name)))?;
    }
    Ok(())
}

fn check_name(
    record: &'static Record,
    values: Values<'_, '_>,
    cases: Option<&dyn Object>,
    (map, name): (usize, &str),
) -> Result<(), Error> {
    let is_declared = match Keys::of(record).role(name) {
        // A facet's member may be in the map, in place of its field.
        Some(Role::Facet) => {
            let field = record.fields().find(|(member, _)| member.key == name);
            if field.is_some_and(|(_, field)| values.optional[field - values.required.len()].is_some()) {
                return Err(Error::duplicate_key());
            }
            false
        }
        Some(_) => true,
        None => cases.is_some_and(|cases| cases.declares(name)),
    };
    if is_declared {
        // It would be written twice, or unchecked.
        let message = "this member is declared by the schema, so it cannot be among the undeclared ones";
        return Err(Error::new(Rule::Misplaced, message));
    }
    if record.route(name).map_err(|cause| gave_up(name, cause))? != Route::Map(map) {
        let message = "by the schema's patternProperties, this name does not belong in this map";
        return Err(Error::new(Rule::Misplaced, message));
    }
    Ok(())
}
