//! One JSON value on its way in, and the places that it is read into.

use std::any::Any;
use std::fmt::Display;

use super::context::Context;
use super::fields::{Key, Keys, Progress};
use crate::check::messages::too_many;
use crate::error::{Error, Rule};
use crate::number::Num;
use crate::shape::names::Entry;
use crate::shape::{Kind, Kinds, Literal};
use crate::value::preview::error_about;
use crate::value::{Flow, Node};

// A whole word for the tag, as in `View`.
#[repr(usize)]
pub enum Input<'a> {
    Null,
    Bool(bool),
    Number(Num),
    Str(&'a str),
    Array(&'a mut dyn Items),
    Object(&'a mut dyn Members),
}

/// Takes a value.
pub trait Reader {
    /// Consumes the whole of `input`, or fails.
    fn accept(&mut self, input: Input<'_>, cx: &mut Context) -> Result<(), Error>;

    /// What it takes, for a source that has only strings.
    fn kinds(&self) -> Kinds {
        Kinds::ALL
    }
}

/// The place of one field, which takes one value. It is an `Option` of the field's type, or an `Expected`.
pub trait Slot: Reader + Any {
    fn is_filled(&self) -> bool;

    /// Tells a tolerant struct's field which member it is for, if that is absent or does not fit.
    fn note_key(&mut self, _key: &'static str) {}
}

/// The slots of one struct, with their keys.
pub struct Fields<'a, 's> {
    pub(crate) slots: &'a mut [&'s mut dyn Slot],
    pub(crate) progress: Progress,
}

/// The items of an array on its way in.
pub trait Items {
    /// Hands the next item to `reader`, and adds its index to an error. False at the end.
    fn next(&mut self, reader: &mut dyn Reader, cx: &mut Context) -> Result<bool, Error>;

    /// The whole array, if it is in memory already.
    fn node(&self) -> Option<&Node> {
        None
    }

    /// Hands every item that is left to `reader`, and fails after the first one past `max_items`.
    fn read_all(&mut self, reader: &mut dyn Reader, max_items: usize, cx: &mut Context) -> Result<(), Error> {
        let mut count = 0;
        while self.next(reader, cx)? {
            if count == max_items {
                return Err(too_many(max_items));
            }
            count += 1;
        }
        Ok(())
    }
}

/// The members of an object on its way in.
pub trait Members {
    /// Moves to the next member, and gives its name. It must not be called again after `None`.
    ///
    /// A name that cannot be read ends the object too. Its source then fails, whatever the reader makes of the object.
    fn key(&mut self) -> Option<&str>;

    /// The name that [`key`](Self::key) gave last.
    fn current(&self) -> &str;

    /// Hands the current member's value to `reader`, and adds its name to an error.
    fn value(&mut self, reader: &mut dyn Reader, cx: &mut Context) -> Result<(), Error>;

    /// The whole object, if it is in memory already.
    fn node(&self) -> Option<&Node> {
        None
    }

    /// Reads the members that `fields` declares, and gives true at any other, which is then the current one.
    fn read_fields(&mut self, fields: &mut Fields<'_, '_>, cx: &mut Context) -> Result<bool, Error> {
        while let Some(key) = self.key() {
            let Some(place) = fields.progress.find(key) else { return Ok(true) };
            self.value(fields.reader(place), cx)?;
        }
        Ok(false)
    }

    /// The same for a struct and its enum of cases. It may also stop at a member that one of them declares.
    fn read_fields_beside(
        &mut self,
        cases: &mut Fields<'_, '_>,
        record: &mut Fields<'_, '_>,
        cx: &mut Context,
    ) -> Result<bool, Error> {
        while let Some(key) = self.key() {
            let reader = match cases.progress.keys.find_among_few(key) {
                Some(place) => cases.reader(place),
                None => match record.progress.find(key) {
                    Some(place) => record.reader(place),
                    None => return Ok(true),
                },
            };
            self.value(reader, cx)?;
        }
        Ok(false)
    }

    /// Shows the members to `visit` until it breaks, in any order and some perhaps twice, and leaves them all unread.
    /// It must come before the first [`key`](Self::key), and counts as a [`guess`](Self::guess). A stream cannot do
    /// it, and gives nothing.
    fn look_ahead(&mut self, _visit: &mut Visit<'_>) -> Option<()> {
        None
    }

    /// Whether the reader may take a way that fails for some valid objects, or fails with another error. If this says
    /// yes and the document then fails, it is read again with no guesses.
    fn guess(&mut self) -> bool {
        false
    }
}

/// What is known of a value that has not been read.
#[derive(Clone, Copy)]
pub enum Peek<'a> {
    Str(&'a str),
    Other(Kind),
}

/// Looks at one member's name and value.
pub type Visit<'a> = dyn FnMut(&str, Peek<'_>) -> Flow + 'a;

impl<'a, 's> Fields<'a, 's> {
    #[inline]
    pub(crate) fn new(keys: &'static Keys, slots: &'a mut [&'s mut dyn Slot]) -> Self {
        Self { slots, progress: Progress::new(keys, None) }
    }

    /// What takes the value of the member at `place` among the keys, which now counts as read.
    #[inline(always)]
    pub(crate) fn reader(&mut self, place: usize) -> &mut dyn Reader {
        self.reader_of(&self.progress.keys.index.entries[place], place)
    }

    /// The same, for a caller that has the `entry` at hand.
    #[inline(always)]
    pub(crate) fn reader_of(&mut self, entry: &Entry<Key>, place: usize) -> &mut dyn Reader {
        match self.slots.get_mut(self.progress.begin(entry, place)) {
            Some(slot) => *slot,
            None => &mut self.progress,
        }
    }

    /// Fails at the first required member that has not come.
    #[inline]
    pub(crate) fn expect_required(&self) -> Result<(), Error> {
        if self.progress.has_all_required() {
            Ok(())
        } else {
            self.progress.find_missing(&|slot| self.slots[slot].is_filled())
        }
    }
}

impl<'a> Input<'a> {
    /// The JSON type.
    #[inline]
    pub fn kind(&self) -> Kind {
        match self {
            Self::Null => Kind::Null,
            Self::Bool(_) => Kind::Boolean,
            Self::Number(_) => Kind::Number,
            Self::Str(_) => Kind::String,
            Self::Array(_) => Kind::Array,
            Self::Object(_) => Kind::Object,
        }
    }

    /// The whole array or object, if it is in memory already.
    #[inline]
    pub(crate) fn node(&self) -> Option<&Node> {
        match self {
            Self::Array(items) => items.node(),
            Self::Object(members) => members.node(),
            _ => None,
        }
    }

    /// The members, if this is an object.
    #[inline]
    pub fn object(self) -> Result<&'a mut dyn Members, Error> {
        match self {
            Self::Object(members) => Ok(members),
            other => Err(other.wrong_type(Kinds::OBJECT)),
        }
    }

    /// The items, if this is an array.
    #[inline]
    pub fn array(self) -> Result<&'a mut dyn Items, Error> {
        match self {
            Self::Array(items) => Ok(items),
            other => Err(other.wrong_type(Kinds::ARRAY)),
        }
    }

    /// The error for a value of none of the `expected` types.
    #[cold]
    pub fn wrong_type(self, expected: Kinds) -> Error {
        self.refuse(Rule::Type, format_args!("is not of type {expected}"))
    }

    #[cold]
    pub(crate) fn refuse(self, rule: Rule, complaint: impl Display) -> Error {
        match self {
            Self::Null => error_about(&Literal::Null, rule, complaint),
            Self::Bool(value) => error_about(&value, rule, complaint),
            Self::Number(number) => error_about(&number, rule, complaint),
            Self::Str(text) => error_about(&text, rule, complaint),
            Self::Array(_) => Error::new(rule, format_args!("this array {complaint}")),
            Self::Object(_) => Error::new(rule, format_args!("this object {complaint}")),
        }
    }
}

impl dyn Members + '_ {
    /// What `select` makes of the member `name`, if the object can be looked at and that member is a string.
    pub(crate) fn find_tag<T>(&mut self, name: &str, select: impl Fn(&str) -> Option<T>) -> Option<T> {
        let mut selected = None;
        self.look_ahead(&mut |key, value| {
            if key != name {
                return Flow::Continue(());
            }
            if let Peek::Str(text) = value {
                selected = select(text);
            }
            Flow::Break(())
        })?;
        selected
    }
}

/// Stands in for an error of the source's own.
#[cold]
pub(crate) fn unreadable() -> Error {
    Error::new(Rule::Syntax, "the input cannot be read")
}
