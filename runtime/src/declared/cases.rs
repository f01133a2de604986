//! An enum that stands for some of an object's members: a tag, and those that depend on it.
//!
//! The enum reads the whole object, and passes the members that are not its own to the struct around it.

use std::any::Any;
use std::collections::BTreeSet;
use std::marker::PhantomData;
use std::sync::OnceLock;

use super::driver::Driver;
use super::enums::not_listed;
use super::record::{Struct, assemble, check_record, put_members, survey, survey_required};
use super::visitor::{VisitPlaces, VisitValues};
use crate::by_address::ByAddress;
use crate::error::{Error, Rule};
use crate::read::buffer::{Repeats, buffer_member};
use crate::read::fields::Keys;
use crate::read::input::Fields;
use crate::read::object::{Places, Reading};
use crate::read::reader::{overwrite, shape};
use crate::read::tree::Replay;
use crate::read::{Context, Exact, Input, Members, Reader, Slot};
use crate::shape::names::same;
use crate::shape::{self, Case, Form, Kinds, Member, Record, Role, Shape};
use crate::types::nullable::{Null, Nullable};
use crate::value::preview::error_about;
use crate::value::{Data, Flow, NodeMember, Object, Sink, View, Walk};

/// A generated enum of cases.
pub trait Cases: Exact + Object {
    /// The member that selects the variant.
    const TAG: &'static str;

    /// One for each variant.
    const CASES: &'static [Case];

    fn read_case(object: &mut Tagged<'_, '_, '_>, cx: &mut Context) -> Result<Self, Error>;

    /// The index of the variant.
    fn index(&self) -> usize;

    fn values<'a>(&'a self, visit: VisitValues<'_, 'a>) -> Flow;
}

impl<T: Cases> Cases for Box<T> {
    const TAG: &'static str = T::TAG;
    const CASES: &'static [Case] = T::CASES;

    fn read_case(object: &mut Tagged<'_, '_, '_>, cx: &mut Context) -> Result<Self, Error> {
        T::read_case(object, cx).map(Box::new)
    }

    fn index(&self) -> usize {
        T::index(self)
    }

    fn values<'a>(&'a self, visit: VisitValues<'_, 'a>) -> Flow {
        T::values(self, visit)
    }
}

/// The field of a struct that is the enum `T`.
pub const fn cases<T: Cases>() -> Member {
    Member::new(T::TAG, Role::Cases).of(shape::<T>)
}

/// A tag's name, and its cases.
type Switch = (&'static str, &'static [Case]);

/// The keys of one enum, for each way to read it.
struct CaseKeys {
    /// The tag, and the members of the first case in their order.
    at_once: Keys,
    /// The members of all the cases.
    dependent: Keys,
    by_case: Vec<OnceLock<Keys>>,
}

impl CaseKeys {
    #[inline]
    fn of<T: Cases>() -> &'static Self {
        static KEYS: ByAddress<Switch, CaseKeys> = ByAddress::new();
        KEYS.get(const { &(T::TAG, T::CASES) }, Self::new)
    }

    fn new(&(tag, cases): &'static Switch) -> Self {
        let first = cases.first().map_or(&[][..], |case| case.members).iter().enumerate();
        let all: BTreeSet<&str> = cases.iter().flat_map(|case| case.members).map(|member| member.key).collect();
        Self {
            at_once: Keys::new(Some(tag), first.map(|(slot, member)| (shape::optional(member.key), Some(slot)))),
            dependent: Keys::new(None, all.into_iter().map(|key| (shape::optional(key), None))),
            by_case: cases.iter().map(|_| OnceLock::new()).collect(),
        }
    }
}

/// An object with a tag, on its way in.
pub struct Tagged<'o, 'a, 's> {
    keys: &'static CaseKeys,
    members: &'o mut dyn Members,
    record: &'o mut Reading<'a, 's>,
    /// The members that came before the tag, and depend on it.
    buffered: Vec<NodeMember>,
}

/// The slot of the tag.
pub struct Tag {
    name: &'static str,
    cases: &'static [Case],
    /// The index of its case, once that is known.
    case: Option<usize>,
    is_read: bool,
}

impl Tag {
    #[inline]
    pub fn of<T: Cases>() -> Self {
        Self { name: T::TAG, cases: T::CASES, case: None, is_read: false }
    }

    #[inline]
    fn find(&self, text: &str) -> Option<usize> {
        self.cases.iter().position(|case| same(case.name().as_bytes(), text.as_bytes()))
    }

    /// The index of the case, once the object has been read.
    #[inline]
    pub fn case(&self) -> Result<usize, Error> {
        self.case.ok_or_else(|| Error::missing(self.name))
    }
}

impl Reader for Tag {
    fn accept(&mut self, input: Input<'_>, _: &mut Context) -> Result<(), Error> {
        if std::mem::replace(&mut self.is_read, true) {
            return Err(Error::duplicate_key());
        }
        if let Input::Str(text) = input
            && let Some(case) = self.find(text)
        {
            self.case = Some(case);
            return Ok(());
        }
        Err(not_listed(input, self.cases.iter().map(|case| case.tag as _).collect()))
    }
}

impl Slot for Tag {
    fn is_filled(&self) -> bool {
        self.case.is_some()
    }
}

impl Tagged<'_, '_, '_> {
    /// Reads the whole object, where every case has the same members, each of one type or else null. `slots` has the
    /// tag and then those members, in the order of the first case. The caller finds out which of them are missing.
    #[inline]
    pub fn read_at_once<T: Cases>(&mut self, slots: &mut [&mut dyn Slot], cx: &mut Context) -> Result<(), Error> {
        let members = T::CASES.first().map_or(&[][..], |case| case.members);
        self.read(members, &mut Fields::new(&self.keys.at_once, slots), cx)
    }

    /// Finds the index of the case. From a stream, the members that depend on the tag and come before it are buffered.
    pub fn find_case(&mut self, tag: &mut Tag, cx: &mut Context) -> Result<usize, Error> {
        tag.case = self.members.find_tag(tag.name, |text| tag.find(text));
        if let Some(case) = tag.case {
            return Ok(case);
        }
        while tag.case.is_none() {
            let Some(name) = self.members.key() else { break };
            if name == tag.name {
                self.record.note_foreign(name);
                self.members.value(tag, cx)?;
            } else if self.keys.dependent.role(name).is_none() {
                self.record.read_current(self.members, cx)?;
            } else if self.buffered.iter().any(|(earlier, _)| earlier == name) {
                return Err(Error::duplicate_key().within(name));
            } else {
                self.record.note_foreign(name);
                self.buffered.push(buffer_member(self.members, Repeats::Refused, cx)?);
            }
        }
        tag.case()
    }

    /// Reads the rest of the object as the case `index`. `slots` has the tag, and then the case's fields by number.
    #[inline]
    pub fn read_as<T: Cases>(
        &mut self,
        index: usize,
        slots: &mut [&mut dyn Slot],
        cx: &mut Context,
    ) -> Result<(), Error> {
        let members = T::CASES[index].members;
        let keys = self.keys.by_case[index].get_or_init(|| Keys::numbered(Some(T::TAG), members));
        let mut fields = Fields::new(keys, slots);
        self.read(members, &mut fields, cx)?;
        fields.expect_required()
    }

    #[inline(always)]
    fn read(&mut self, members: &[Member], fields: &mut Fields<'_, '_>, cx: &mut Context) -> Result<(), Error> {
        if cx.faults.is_some()
            && let Some(object) = self.members.node()
        {
            survey_required(members, object, cx);
        }
        if self.buffered.is_empty() {
            return self.record.read_beside(fields, self.members, cx);
        }
        self.record.read_each_beside(fields, &mut Replay::new(&self.buffered, self.members), cx)
    }
}

/// The value of a slot that [`Tagged::read_as`] has found filled.
#[inline]
pub fn present<T>(slot: Option<T>) -> Result<T, Error> {
    slot.ok_or_else(super::record::incomplete)
}

/// The value of the member `key`, in a case that has it as no null.
#[inline]
pub fn not_null<T, U: From<T>>(slot: Option<Nullable<T>>, key: &str, tag: &str) -> Result<U, Error> {
    match slot {
        Some(Nullable::Value(value)) => Ok(value.into()),
        Some(Nullable::Null) => Err(wrong_for_case(&Null, key, "the type that", tag)),
        None => Err(Error::missing(key)),
    }
}

/// The same member, in a case that has it as null.
#[inline]
pub fn null<T: Data>(slot: Option<Nullable<T>>, key: &str, tag: &str) -> Result<(), Error> {
    match slot {
        Some(Nullable::Null) => Ok(()),
        Some(Nullable::Value(value)) => Err(wrong_for_case(&value, key, "type null, which", tag)),
        None => Err(Error::missing(key)),
    }
}

#[cold]
fn wrong_for_case(value: &dyn Data, key: &str, wanted: &str, tag: &str) -> Error {
    error_about(value, Rule::Type, format_args!("is not of {wanted} this `{tag}` needs")).within(key)
}

/// For a struct that has a field of the enum `C`.
pub struct AsRecordWith<C>(PhantomData<C>);

impl<T: Struct, C: Cases> Driver<T> for AsRecordWith<C> {
    const SHAPE: Shape = Shape::record(&T::RECORD);

    #[inline]
    fn read(input: Input<'_>, cx: &mut Context) -> Result<T, Error> {
        let (record, members, mut slots) = (const { &T::RECORD }, input.object()?, T::empty());
        survey(record, T::CHECK, members, cx)?;
        let mut read = |places: Places<'_, '_>| {
            let mut reading = Reading::new(record, places);
            let cases = read_beside::<C>(members, &mut reading, cx)?;
            if let Some(slot) = <dyn Any>::downcast_mut(reading.fields.slots[const { field_of_cases(&T::RECORD) }]) {
                overwrite(slot, Some(cases));
            }
            reading.finish()
        };
        T::places(&mut slots, VisitPlaces(&mut read))?;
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

#[inline]
fn read_beside<T: Cases>(
    members: &mut dyn Members,
    record: &mut Reading<'_, '_>,
    cx: &mut Context,
) -> Result<T, Error> {
    T::read_case(&mut Tagged { keys: CaseKeys::of::<T>(), members, record, buffered: Vec::new() }, cx)
}

/// The number of the field that is an enum of cases.
const fn field_of_cases(record: &Record) -> usize {
    let (mut place, mut field) = (0, 0);
    while !matches!(record.members[place].role, Role::Cases) {
        field += matches!(record.members[place].role, Role::Required) as usize;
        place += 1;
    }
    field
}

/// For an enum of cases. On its own, one is an object of just its members.
pub enum AsCases {}

impl<T: Cases> Driver<T> for AsCases {
    const SHAPE: Shape = Shape::new(Kinds::OBJECT, Form::Cases(T::CASES));

    fn read(input: Input<'_>, cx: &mut Context) -> Result<T, Error> {
        let nothing = Places { slots: &mut [], rest: &mut [] };
        read_beside(input.object()?, &mut Reading::new(const { &shape::closed(&[]) }, nothing), cx)
    }

    #[inline]
    fn view(value: &T) -> View<'_> {
        View::Object(value)
    }

    #[inline]
    fn members<'a>(value: &'a T, out: &mut dyn Sink<'a>) -> Flow {
        let case = &T::CASES[value.index()];
        out.put(T::TAG, case.tag)?;
        value.values(VisitValues(&mut |values| out.put_all(case.members, values)))
    }

    fn declares(value: &T, name: &str) -> bool {
        name == T::TAG || T::CASES[value.index()].members.iter().any(|member| member.key == name)
    }
}
