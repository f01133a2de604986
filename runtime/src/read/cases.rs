//! Reading an enum that stands for some of an object's members: a tag, and those that depend on it.

use super::enums::not_listed;
use super::fields::{Fields, Spill};
use super::names::{Names, same};
use super::outline::Declared;
use super::{Input, Members, Reader};
use crate::error::Error;
use crate::view::Object;

/// The enum reads the whole object, and passes on the members that are not its own.
#[doc(hidden)]
pub trait Cases: Object + Sized {
    /// The tag, as a row of an outline.
    const TAG: Declared;

    /// `record` and `spill` are those of the enclosing struct.
    fn read(map: &mut dyn Members, record: &mut Fields<'_, '_>, spill: &mut Spill<'_>) -> Result<Self, Error>;

    /// The members that this variant declares, present or not.
    fn names(&self) -> &'static [&'static str];
}

impl<T: Cases> Cases for Box<T> {
    const TAG: Declared = T::TAG;

    fn read(map: &mut dyn Members, record: &mut Fields<'_, '_>, spill: &mut Spill<'_>) -> Result<Self, Error> {
        T::read(map, record, spill).map(Box::new)
    }

    fn names(&self) -> &'static [&'static str] {
        T::names(self)
    }
}

/// Reads an object that has no members but those of `T`.
#[inline]
pub fn read_cases<T: Cases>(input: Input<'_>) -> Result<T, Error> {
    static NO_NAMES: Names = Names::new();
    T::read(input.object()?, &mut Fields::new(&NO_NAMES, &[], &mut []), &mut |map, _| map.unknown_field())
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
            && let Some(value) = self.allowed.iter().find(|value| same(value.as_bytes(), text.as_bytes()))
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
    pub fn new(map: &dyn Members, name: &'static str, allowed: &'static [&'static str]) -> Self {
        let known = map.tree().and_then(|tree| tree.value.get(name)?.as_str());
        let value = known.and_then(|text| allowed.iter().copied().find(|value| *value == text));
        Self { name, allowed, value, seen: false }
    }

    /// Finds the tag in the text, so that the members before it need not wait in a buffer.
    pub fn look_ahead(&mut self, map: &mut dyn Members) {
        if self.value.is_none() {
            self.value = map.find_tag(self.name, |text| self.allowed.iter().copied().find(|value| *value == text));
        }
    }

    /// Reads the current member as the tag.
    #[inline]
    pub fn read(&mut self, map: &mut dyn Members) -> Result<(), Error> {
        map.value(self)
    }

    /// The error for an object that ends without the tag.
    #[cold]
    pub fn missing(&self) -> Error {
        Error::missing(self.name)
    }

    /// The tag, at the end of the object.
    #[inline]
    pub fn finish(self) -> Result<&'static str, Error> {
        super::required(self.value, self.name)
    }
}
