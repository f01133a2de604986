//! Reading an enum that stands for some of an object's members: a tag, and those that depend on it.

use super::enums::not_listed;
use super::tree::{Buffered, Replay};
use super::{Input, Members, Reader};
use crate::error::Error;
use crate::view::Object;

/// Reads the current member for the enclosing struct.
pub type Others<'a> = dyn FnMut(&mut dyn Members) -> Result<(), Error> + 'a;

/// A member's name, and the place that it is read into.
type Slot<'a> = (&'static str, &'a mut dyn Reader);

/// The enum reads the whole object, and passes on the members that are not its own.
#[doc(hidden)]
pub trait Cases: Object + Sized {
    fn read(map: &mut dyn Members, others: &mut Others<'_>) -> Result<Self, Error>;

    /// The members that this variant declares, present or not.
    fn names(&self) -> &'static [&'static str];
}

impl<T: Cases> Cases for Box<T> {
    fn read(map: &mut dyn Members, others: &mut Others<'_>) -> Result<Self, Error> {
        T::read(map, others).map(Box::new)
    }

    fn names(&self) -> &'static [&'static str] {
        T::names(self)
    }
}

/// Reads an object in two parts: up to its tag, and then as the case that the tag names.
pub struct CaseReader<'a, 'o> {
    map: &'a mut dyn Members,
    others: &'a mut Others<'o>,
    tag: Tag,
    /// The members that depend on the tag and came before it.
    buffered: Vec<Buffered>,
}

#[doc(hidden)]
impl<'a, 'o> CaseReader<'a, 'o> {
    #[inline]
    pub fn new(
        map: &'a mut dyn Members,
        others: &'a mut Others<'o>,
        tag: &'static str,
        values: &'static [&'static str],
    ) -> Self {
        Self { tag: Tag::new(map, tag, values), map, others, buffered: Vec::new() }
    }

    /// Reads up to the tag, and gives its value. Of the `dependent` members, those with no slot yet are buffered.
    #[inline]
    pub fn read_tag(&mut self, dependent: &[&str], slots: &mut [Slot<'_>]) -> Result<&'static str, Error> {
        loop {
            if let Some(value) = self.tag.value {
                return Ok(value);
            }
            let key = super::required(self.map.key(), self.tag.name)?;
            if key == self.tag.name {
                self.tag.read(self.map)?;
            } else if !dependent.contains(&key) {
                (self.others)(self.map)?;
            } else if let Some((_, slot)) = slots.iter_mut().find(|(name, _)| *name == key) {
                self.map.value(*slot)?;
            } else {
                self.buffered.push((key.into(), self.map.take()?));
            }
        }
    }

    /// Reads the buffered members and all that follow. `slots` are for the members that the case declares.
    #[inline]
    pub fn read_rest(&mut self, slots: &mut [Slot<'_>]) -> Result<(), Error> {
        let mut replay;
        let map: &mut dyn Members = if self.buffered.is_empty() {
            self.map
        } else {
            replay = Replay::new(&self.buffered, self.map);
            &mut replay
        };
        // Members mostly come in the schema's order, so each search starts where the last one ended.
        let mut next = 0;
        while let Some(key) = map.key() {
            match (next..slots.len()).chain(0..next).find(|&index| slots[index].0 == key) {
                Some(index) => {
                    next = index + 1;
                    map.value(slots[index].1)?;
                }
                None if key == self.tag.name => self.tag.read(map)?,
                None => (self.others)(map)?,
            }
        }
        Ok(())
    }

    /// The error for a tag that names no case, which [`read_tag`](Self::read_tag) has ruled out.
    #[cold]
    pub fn no_case(&self) -> Error {
        Error::missing(self.tag.name)
    }
}

/// The member that selects the variant.
pub struct Tag {
    name: &'static str,
    allowed: &'static [&'static str],
    /// One of `allowed`, once it is known.
    pub value: Option<&'static str>,
    seen: bool,
}

impl Reader for Tag {
    fn accept(&mut self, input: Input<'_>) -> Result<(), Error> {
        if std::mem::replace(&mut self.seen, true) {
            return Err(Error::duplicate_key());
        }
        if let Input::Str(text) = input
            && let Some(value) = self.allowed.iter().find(|value| **value == text)
        {
            self.value = Some(value);
            return Ok(());
        }
        Err(not_listed(input, self.allowed.len(), &|index| &self.allowed[index]))
    }
}

impl Tag {
    /// In an object that is in memory the tag is known at once, so nothing is buffered twice.
    #[inline]
    pub(crate) fn new(map: &dyn Members, name: &'static str, allowed: &'static [&'static str]) -> Self {
        let known = map.tree().and_then(|tree| tree.value.get(name)?.as_str());
        let value = known.and_then(|text| allowed.iter().copied().find(|value| *value == text));
        Self { name, allowed, value, seen: false }
    }

    /// Reads the current member as the tag.
    #[inline]
    pub fn read(&mut self, map: &mut dyn Members) -> Result<(), Error> {
        map.value(self)
    }

    /// The tag, at the end of the object.
    #[inline]
    pub fn finish(self) -> Result<&'static str, Error> {
        super::required(self.value, self.name)
    }
}
