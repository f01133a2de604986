//! Reading the members that a struct declares, by one loop for all structs.

use super::facet::read_or_spill;
use super::names::{Entry, Index, Names, same};
use super::{Input, Members, Reader, unknown_member};
use crate::error::Error;

/// The places that a struct's members are read into, in the order of its keys.
pub struct Fields<'a, 's> {
    pub(super) index: &'static Index,
    pub(super) slots: &'a mut [&'s mut dyn Reader],
    /// The one after the last that was read. Most documents keep the schema's order.
    pub(super) expected: usize,
    /// The keys whose members go to a map if they do not fit their field.
    pub facets: &'static [&'static str],
}

/// Why a member has no field.
#[doc(hidden)]
pub enum Unplaced {
    Undeclared,
    Misfit,
}

/// Reads the current member into one of the struct's maps.
pub type Spill<'a> = dyn FnMut(&mut dyn Members, Unplaced) -> Result<(), Error> + 'a;

impl<'a, 's> Fields<'a, 's> {
    /// `keys` has one for each of `slots`, with whether it is required.
    #[inline]
    pub fn new(names: &'static Names, keys: &[(&'static str, bool)], slots: &'a mut [&'s mut dyn Reader]) -> Self {
        Self { index: index(names, keys), slots, expected: 0, facets: &[] }
    }

    #[inline(always)]
    pub(super) fn slot(&mut self, key: &str) -> Option<&mut dyn Reader> {
        let is_expected =
            self.index.entries.get(self.expected).is_some_and(|it| same(it.name.as_bytes(), key.as_bytes()));
        let place = if is_expected { self.expected } else { self.index.find(key)? };
        self.expected = place + 1;
        Some(*self.slots.get_mut(place)?)
    }

    /// The same for an enum of cases, whose keys come in no known order among the struct's.
    #[inline(always)]
    pub(super) fn case_slot(&mut self, key: &str) -> Option<&mut dyn Reader> {
        let is_key = |entry: &Entry| same(entry.name.as_bytes(), key.as_bytes());
        let place = if self.are_few() { self.index.entries.iter().position(is_key) } else { self.index.find(key) }?;
        Some(*self.slots.get_mut(place)?)
    }

    /// Reads the whole object.
    #[inline]
    pub fn read_all(&mut self, members: &mut dyn Members, spill: &mut Spill<'_>) -> Result<(), Error> {
        // The guess is that each facet's member fits.
        if !self.facets.is_empty() && !members.guess() {
            return self.read_each(members, spill);
        }
        while members.read_fields(self)? {
            spill(members, Unplaced::Undeclared)?;
        }
        Ok(())
    }

    fn read_each(&mut self, members: &mut dyn Members, spill: &mut Spill<'_>) -> Result<(), Error> {
        while members.key().is_some() {
            self.read_current(members, spill)?;
        }
        Ok(())
    }

    /// Reads the rest of an object, some of whose members belong to an enum of `cases`.
    pub fn read_beside(
        &mut self,
        cases: &mut Fields<'_, '_>,
        members: &mut dyn Members,
        spill: &mut Spill<'_>,
    ) -> Result<(), Error> {
        let is_plain = self.facets.is_empty();
        while if is_plain { members.read_fields_beside(cases, self)? } else { members.key().is_some() } {
            match cases.case_slot(members.current()) {
                Some(slot) => members.value(slot)?,
                None => self.read_current(members, spill)?,
            }
        }
        Ok(())
    }

    /// Whether comparing a key with each is cheaper than hashing it.
    #[inline]
    pub(super) fn are_few(&self) -> bool {
        self.slots.len() <= 6
    }

    /// Reads one member.
    pub fn read_current(&mut self, members: &mut dyn Members, spill: &mut Spill<'_>) -> Result<(), Error> {
        let key = members.current();
        let is_facet = self.facets.contains(&key);
        match self.slot(key) {
            Some(slot) if is_facet => read_or_spill(members, slot, &mut |member| spill(member, Unplaced::Misfit)),
            Some(slot) => members.value(slot),
            None => spill(members, Unplaced::Undeclared),
        }
    }
}

#[inline]
fn index(names: &'static Names, keys: &[(&'static str, bool)]) -> &'static Index {
    names.index(keys.len(), &|place| keys[place].0)
}

/// The place of a member that the struct must not get.
pub struct Unknown;

impl Reader for Unknown {
    fn accept(&mut self, _: Input<'_>) -> Result<(), Error> {
        Err(unknown_member())
    }
}
