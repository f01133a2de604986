//! Reading the members of an object into a struct, by one loop for all structs.

use std::any::Any;

use super::buffer::read_constant;
use super::context::Context;
use super::exact::Exact;
use super::fields::{Keys, Order, Progress};
use super::input::{Fields, Input, Members, Reader, Slot};
use super::reader::With;
use super::tree::{Replay, give};
use crate::check::messages::{NOT_ALLOWED, gave_up, unknown_member};
use crate::error::{Error, Rule};
use crate::shape::{Record, Role, Route};
use crate::value::Node;
use crate::value::layout::Layout;

/// The place for what a struct has no field for: a map, or the list of a tuple's other items.
pub trait Rest: Any {
    /// A map takes the current member of an object, and a list all the items that are left of an array.
    fn take(&mut self, source: Input<'_>, cx: &mut Context) -> Result<(), Error>;

    /// For a map that keeps its order: holds that of the whole object.
    fn set_layout(&mut self, _layout: Layout) {}

    /// Whether it is a map of free-form values.
    fn is_free_form(&self) -> bool {
        false
    }

    /// For what a tolerant struct keeps: takes a member that does not fit, or a constant that is absent.
    fn keep(&mut self, _name: &str, _value: Option<&Node>) {}
}

/// The places that one struct is read into.
pub struct Places<'a, 's> {
    /// One for each field, by its number.
    pub slots: &'a mut [&'s mut dyn Slot],
    pub rest: &'a mut [&'s mut dyn Rest],
}

/// One object on its way into a struct.
pub struct Reading<'a, 's> {
    record: &'static Record,
    pub(crate) fields: Fields<'a, 's>,
    maps: &'a mut [&'s mut dyn Rest],
    /// The places of the facets that have gone into a map.
    misfits: Vec<usize>,
}

/// It takes the members that have no field.
impl Reader for Progress {
    #[inline]
    fn accept(&mut self, input: Input<'_>, cx: &mut Context) -> Result<(), Error> {
        match self.role() {
            Role::Constant(expected) if self.see_constant() => read_constant(input, expected, cx),
            Role::Constant(_) => Err(Error::duplicate_key()),
            _ => refuse(input, cx),
        }
    }
}

#[cold]
fn refuse(input: Input<'_>, _: &mut Context) -> Result<(), Error> {
    Err(input.refuse(Rule::False, NOT_ALLOWED))
}

/// Reads a whole object into a struct that has no facets and keeps no order.
#[inline]
pub(crate) fn read_plain(
    record: &'static Record,
    places: Places<'_, '_>,
    members: &mut dyn Members,
    cx: &mut Context,
) -> Result<(), Error> {
    let mut fields = Fields::new(Keys::of(record), places.slots);
    while members.read_fields(&mut fields, cx)? {
        read_undeclared(record, places.rest, &mut fields.progress, members, cx)?;
    }
    fields.expect_required()
}

/// Reads the current member into the map that its name belongs in.
#[inline(never)]
fn read_undeclared(
    record: &Record,
    maps: &mut [&mut dyn Rest],
    progress: &mut Progress,
    members: &mut dyn Members,
    cx: &mut Context,
) -> Result<(), Error> {
    let name = members.current();
    match record.route(name).map_err(|cause| gave_up(name, cause).within(name))? {
        Route::Map(map) => {
            if let Some(order) = &mut progress.order {
                order.note(progress.keys, name.into(), record.members.len() + map);
            }
            maps[map].take(Input::Object(members), cx)
        }
        Route::Forbidden => members.value(&mut With(refuse), cx),
        Route::Unknown => cx.fail(unknown_member().within(name)),
    }
}

impl<'a, 's> Reading<'a, 's> {
    #[inline(always)]
    pub(crate) fn new(record: &'static Record, Places { slots, rest }: Places<'a, 's>) -> Self {
        let (keys, order) = (Keys::of(record), if record.keeps_order { Some(Order::default()) } else { None });
        Self { record, fields: Fields { slots, progress: Progress::new(keys, order) }, maps: rest, misfits: Vec::new() }
    }

    /// Reads the whole object.
    #[inline]
    pub(crate) fn read_all(&mut self, members: &mut dyn Members, cx: &mut Context) -> Result<(), Error> {
        // The guess is that each facet's member fits.
        if self.fields.progress.keys.has_facets && !members.guess() {
            return self.read_each(members, cx);
        }
        while members.read_fields(&mut self.fields, cx)? {
            self.read_undeclared(members, cx)?;
        }
        Ok(())
    }

    fn read_each(&mut self, members: &mut dyn Members, cx: &mut Context) -> Result<(), Error> {
        while members.key().is_some() {
            self.read_current(members, cx)?;
        }
        Ok(())
    }

    /// Reads the rest of an object, some of whose members belong to an enum of `cases`.
    #[inline]
    pub(crate) fn read_beside(
        &mut self,
        cases: &mut Fields<'_, '_>,
        members: &mut dyn Members,
        cx: &mut Context,
    ) -> Result<(), Error> {
        if self.fields.progress.keys.has_facets || self.record.keeps_order {
            return self.read_each_beside(cases, members, cx);
        }
        while members.read_fields_beside(cases, &mut self.fields, cx)? {
            self.read_current_beside(cases, members, cx)?;
        }
        Ok(())
    }

    /// The same, a member at a time.
    pub(crate) fn read_each_beside(
        &mut self,
        cases: &mut Fields<'_, '_>,
        members: &mut dyn Members,
        cx: &mut Context,
    ) -> Result<(), Error> {
        while members.key().is_some() {
            self.read_current_beside(cases, members, cx)?;
        }
        Ok(())
    }

    fn read_current_beside(
        &mut self,
        cases: &mut Fields<'_, '_>,
        members: &mut dyn Members,
        cx: &mut Context,
    ) -> Result<(), Error> {
        let Some(place) = cases.progress.keys.find_among_few(members.current()) else {
            return self.read_current(members, cx);
        };
        self.note_foreign(members.current());
        members.value(cases.reader(place), cx)
    }

    /// Notes the place of a member that would be written elsewhere: one of an enum of cases, or a facet in a map.
    pub(crate) fn note_foreign(&mut self, name: &str) {
        if let Some(order) = &mut self.fields.progress.order {
            order.note(self.fields.progress.keys, name.into(), 0);
            order.is_shuffled = true;
        }
    }

    /// Reads one member.
    pub(crate) fn read_current(&mut self, members: &mut dyn Members, cx: &mut Context) -> Result<(), Error> {
        let Some(place) = self.fields.progress.find(members.current()) else {
            return self.read_undeclared(members, cx);
        };
        match self.fields.progress.keys.index.entries[place].value.role {
            Role::Facet => self.read_facet(place, members, cx),
            _ => members.value(self.fields.reader(place), cx),
        }
    }

    fn read_undeclared(&mut self, members: &mut dyn Members, cx: &mut Context) -> Result<(), Error> {
        read_undeclared(self.record, self.maps, &mut self.fields.progress, members, cx)
    }

    /// Reads a member that only one branch of an `anyOf` declares. Another branch may accept the object whatever its
    /// value is, so one that does not fit its field goes into the last map.
    fn read_facet(&mut self, place: usize, members: &mut dyn Members, cx: &mut Context) -> Result<(), Error> {
        if self.misfits.contains(&place) {
            return cx.fail(Error::duplicate_key().within(members.current()));
        }
        let (field, mut misfit) = (self.fields.reader(place), None);
        let mut attempt = With(|input: Input<'_>, cx: &mut Context| {
            misfit = match input.node() {
                Some(node) => try_field(node, field, cx)?,
                None => {
                    let node = Node::read(input, cx)?;
                    cx.afresh(|cx| try_field(&node, field, cx))?
                }
            };
            Ok(())
        });
        members.value(&mut attempt, cx)?;
        let Some(value) = misfit else { return Ok(()) };
        self.misfits.push(place);
        self.note_foreign(members.current());
        let member = [(members.current().into(), value)];
        let mut replay = Replay::new(&member, members);
        replay.key();
        let last = self.maps.iter_mut().rev().nth(usize::from(self.record.is_tolerant));
        last.map_or(Ok(()), |map| map.take(Input::Object(&mut replay), cx))
    }

    /// Ends the object.
    #[inline]
    pub(crate) fn finish(&mut self) -> Result<(), Error> {
        if let Some(order) = &mut self.fields.progress.order
            && order.is_shuffled
            && let Some(keeper) = self.maps.first_mut()
        {
            keeper.set_layout(Layout(std::mem::take(&mut order.names)));
        }
        self.fields.expect_required()
    }
}

/// Reads `node` into `field`, or else gives it back.
fn try_field(node: &Node, field: &mut dyn Reader, cx: &mut Context) -> Result<Option<Node>, Error> {
    let before = cx.leftovers;
    match cx.strictly(|cx| give(node, cx, |input, cx| field.accept(input, cx))) {
        Ok(()) => Ok(None),
        Err(error) if error.is_fatal() || error.rule() == Rule::DuplicateKey => Err(error),
        Err(_) => {
            cx.leftovers = before;
            Ok(Some(node.clone()))
        }
    }
}
