//! An enum that stands for some of an object's members: a tag, and those that depend on it.

use serde_json::Value;

use super::choice::not_a_word;
use super::tree::{self, Replay};
use super::{Exact, Input, Members, Reader};
use crate::Nullable;
use crate::error::{Error, Rule};
use crate::view::{Data, Literal, Object};

/// Reads the current member for the enclosing struct.
pub type Others<'a> = dyn FnMut(&mut dyn Members) -> Result<(), Error> + 'a;

/// The enum reads the whole object, and passes on the members that are not its own.
pub trait Cases: Object + Sized {
    fn read(map: &mut dyn Members, others: &mut Others<'_>) -> Result<Self, Error>;

    /// The members that this variant declares, present or not.
    fn names(&self) -> &'static [&'static str];
}

/// The member that selects the variant.
pub struct Tag {
    name: &'static str,
    allowed: &'static [&'static str],
    /// One of `allowed`, once it is known.
    pub value: Option<&'static str>,
    seen: bool,
}

impl dyn Members + '_ {
    /// Starts the search for a tag. In a buffered object it is known at once, so nothing is buffered twice.
    #[inline]
    pub fn tag(&self, name: &'static str, allowed: &'static [&'static str]) -> Tag {
        let known = self.tree().and_then(|tree| tree.value.get(name)?.as_str());
        let value = known.and_then(|text| allowed.iter().copied().find(|word| *word == text));
        Tag { name, allowed, value, seen: false }
    }
}

impl Reader for Tag {
    fn accept(&mut self, input: Input<'_>) -> Result<(), Error> {
        if std::mem::replace(&mut self.seen, true) {
            return Err(Error::duplicate_key());
        }
        if let Input::Str(text) = input
            && let Some(word) = self.allowed.iter().find(|word| **word == text)
        {
            self.value = Some(word);
            return Ok(());
        }
        Err(not_a_word(input, self.allowed.len(), &|index| &self.allowed[index]))
    }
}

impl Tag {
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

/// A member's value, whether it came before the tag and was buffered, or after it.
#[inline]
pub fn settle<T: Exact>(early: Option<Value>, late: Option<T>, name: &str) -> Result<Option<T>, Error> {
    match (early, late) {
        (None, late) => Ok(late),
        (Some(value), None) => tree::give(&value, T::read).map(Some).map_err(|error| error.within(name)),
        (Some(_), Some(_)) => Err(Error::duplicate_key().within(name)),
    }
}

/// The same for a required member.
#[inline]
pub fn either<T: Exact>(early: Option<Value>, late: Option<T>, name: &str) -> Result<T, Error> {
    super::required(settle(early, late, name)?, name)
}

/// A required member that has one value for this tag.
pub fn settle_constant(buffered: Option<Value>, expected: &Literal, name: &str) -> Result<(), Error> {
    tree::give(&super::required(buffered, name)?, |input| input.constant(expected)).map_err(|error| error.within(name))
}

/// Passes on a member that came before the tag and turned out not to belong to the variant.
pub fn spill(early: Option<Value>, name: &str, map: &mut dyn Members, others: &mut Others<'_>) -> Result<(), Error> {
    let Some(value) = early else { return Ok(()) };
    let member = [(name.to_owned(), value)];
    let mut replay = Replay::new(&member, map);
    replay.key();
    others(&mut replay)
}

/// A required member that is null for other values of `tag`, but not for this one.
#[inline]
pub fn not_null<T>(slot: Option<Nullable<T>>, name: &str, tag: &str) -> Result<T, Error> {
    match super::required(slot, name)? {
        Nullable::Value(value) => Ok(value),
        Nullable::Null => {
            Err(Error::about(&crate::Null, Rule::Type, format_args!("is not of the type that this `{tag}` needs"))
                .within(name))
        }
    }
}

/// A required member that has to be null for this value of `tag`.
#[inline]
pub fn null<T: Data>(slot: Option<Nullable<T>>, name: &str, tag: &str) -> Result<(), Error> {
    match super::required(slot, name)? {
        Nullable::Null => Ok(()),
        Nullable::Value(value) => {
            Err(Error::about(&value, Rule::Type, format_args!("is not of type null, which this `{tag}` needs"))
                .within(name))
        }
    }
}
