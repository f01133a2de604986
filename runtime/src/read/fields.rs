//! The keys of a struct, and how far one object has got through them.

use compact_str::CompactString;

use crate::by_address::ByAddress;
use crate::error::Error;
use crate::shape::names::{Entry, Index, same};
use crate::shape::{Member, Record, Role, numbered};

/// The members that a struct or a case declares, by name.
pub struct Keys {
    pub(super) index: Index<Key>,
    /// How many are required.
    required: usize,
    pub(super) has_facets: bool,
}

#[derive(Clone, Copy)]
pub(crate) struct Key {
    /// The number of its slot. A member that has no field has one past every slot.
    slot: u32,
    is_required: bool,
    pub role: Role,
}

impl Keys {
    /// The first slot is for `tag`, if there is one.
    #[cold]
    pub(crate) fn new(tag: Option<&'static str>, members: impl Iterator<Item = (Member, Option<usize>)>) -> Self {
        let first = tag.map(|tag| (tag, Key { slot: 0, is_required: false, role: Role::Optional }));
        // An enum of cases reads its own members.
        let others = members.filter(|(member, _)| !matches!(member.role, Role::Cases)).map(|(member, field)| {
            let slot = field.map_or(u32::MAX, |field| field as u32 + u32::from(tag.is_some()));
            (member.key, Key { slot, is_required: member.is_required(), role: member.role })
        });
        let index = Index::with_values(first.into_iter().chain(others));
        let keys = || index.entries.iter().map(|entry| entry.value);
        let (required, has_facets) =
            (keys().filter(|it| it.is_required).count(), keys().any(|it| matches!(it.role, Role::Facet)));
        Self { index, required, has_facets }
    }

    /// With a slot for each field, by its number.
    pub(crate) fn numbered(tag: Option<&'static str>, members: &'static [Member]) -> Self {
        Self::new(tag, numbered(members).map(|(&member, field)| (member, field)))
    }

    #[inline]
    pub(crate) fn of(record: &'static Record) -> &'static Self {
        static KEYS: ByAddress<Record, Keys> = ByAddress::new();
        KEYS.get(record, |record| Self::numbered(None, record.members))
    }

    /// The number of the slot for the member `name`. One that has no field has a number past every slot.
    pub(super) fn slot_of(&self, name: &str) -> Option<usize> {
        self.index.find(name).map(|place| self.index.entries[place].value.slot as usize)
    }

    /// That of the member `name`, if it is declared.
    pub(crate) fn role(&self, name: &str) -> Option<Role> {
        self.index.find(name).map(|place| self.index.entries[place].value.role)
    }

    /// Whether comparing a name with each is cheaper than hashing it.
    #[inline]
    pub(super) fn are_few(&self) -> bool {
        self.index.entries.len() <= 6
    }

    /// The place of `name`, for the keys of a case, which come in no known order among the struct's.
    #[inline(always)]
    pub(super) fn find_among_few(&self, name: &str) -> Option<usize> {
        if self.are_few() {
            self.index.entries.iter().position(|entry| same(entry.name.as_bytes(), name.as_bytes()))
        } else {
            self.index.find(name)
        }
    }
}

/// How far one object has got.
pub(crate) struct Progress {
    pub keys: &'static Keys,
    /// The place after that of the last member. Most documents keep the schema's order.
    pub expected: usize,
    /// How many required members have come. One that comes twice is an error anyway.
    required: usize,
    /// The places of the constants that have come: a bit for each of the first 64, and a list of the others.
    constants: u64,
    late_constants: Vec<usize>,
    /// The names so far, for a struct that keeps their order.
    pub order: Option<Order>,
}

/// The order of an object's members.
#[derive(Default)]
pub(crate) struct Order {
    /// The first members, as a bit for each one's place among the keys, for as long as they are in that order.
    first: u64,
    /// The names of all the members, once that has ended.
    pub names: Vec<CompactString>,
    /// The place of the last member among the keys, or past them for one that went into a map.
    last: usize,
    /// Whether the members have come in another order than they would be written in anyway.
    pub is_shuffled: bool,
}

impl Order {
    #[inline]
    fn note_declared(&mut self, keys: &Keys, name: &'static str, place: usize) {
        if self.names.is_empty() && (self.last..64).contains(&place) {
            (self.first, self.last) = (self.first | 1 << place, place);
        } else {
            self.note(keys, CompactString::const_new(name), place);
        }
    }

    pub fn note(&mut self, keys: &Keys, name: CompactString, place: usize) {
        if self.names.is_empty() {
            self.names = Vec::with_capacity(16);
            while self.first != 0 {
                self.names
                    .push(CompactString::const_new(keys.index.entries[self.first.trailing_zeros() as usize].name));
                self.first &= self.first - 1;
            }
        }
        self.names.push(name);
        self.is_shuffled |= place < self.last;
        self.last = place;
    }
}

impl Progress {
    #[inline(always)]
    pub fn new(keys: &'static Keys, order: Option<Order>) -> Self {
        Self { keys, expected: 0, required: 0, constants: 0, late_constants: Vec::new(), order }
    }

    /// The place of `name` among the keys.
    #[inline(always)]
    pub fn find(&self, name: &str) -> Option<usize> {
        match self.keys.index.entries.get(self.expected) {
            Some(entry) if same(entry.name.as_bytes(), name.as_bytes()) => Some(self.expected),
            _ => self.keys.index.find(name),
        }
    }

    /// Notes that the member at `place` has come, and gives the number of its slot.
    #[inline(always)]
    pub fn begin(&mut self, entry: &Entry<Key>, place: usize) -> usize {
        self.expected = place + 1;
        self.required += usize::from(entry.value.is_required);
        if let Some(order) = &mut self.order {
            order.note_declared(self.keys, entry.name, place);
        }
        entry.value.slot as usize
    }

    /// The role of the member that began last.
    #[inline]
    pub fn role(&self) -> Role {
        self.keys.index.entries[self.expected - 1].value.role
    }

    /// Notes that the member that began last is a constant. False if it has come before.
    #[inline]
    pub fn see_constant(&mut self) -> bool {
        let place = self.expected - 1;
        let is_new = !self.has_constant(place);
        if place < 64 {
            self.constants |= 1 << place;
        } else if is_new {
            self.late_constants.push(place);
        }
        is_new
    }

    fn has_constant(&self, place: usize) -> bool {
        if place < 64 { self.constants >> place & 1 == 1 } else { self.late_constants.contains(&place) }
    }

    #[inline]
    pub fn has_all_required(&self) -> bool {
        self.required == self.keys.required
    }

    #[cold]
    pub fn find_missing(&self, is_filled: &dyn Fn(usize) -> bool) -> Result<(), Error> {
        for (place, entry) in self.keys.index.entries.iter().enumerate() {
            let is_missing = match entry.value.role {
                Role::Constant(_) => !self.has_constant(place),
                _ => entry.value.is_required && !is_filled(entry.value.slot as usize),
            };
            if is_missing {
                return Err(Error::missing(entry.name));
            }
        }
        Ok(())
    }
}
