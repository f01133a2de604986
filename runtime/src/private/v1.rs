//! What the modules of release 1 name. They spell out their readers, writers and builders, so they get the pieces that
//! the tables' macros are made of, under the names that those had.

use std::any::TypeId;

use serde_json::Value;

pub use super::guards::*;
use crate::__impl::row;
pub use crate::__impl::row::null::end as null;
#[cfg(feature = "schemars")]
pub use crate::__impl::schemars;
pub use crate::__impl::{
    Array, Boolean, Buildable, Builder, Data, Extra, Field, Flow, FromPlain, Input, Items, Kinds, Literal,
    MapBuilder as Gathered, Matcher, Members, Numeric, Object, SchemaKey, Schemas, Sink, Textual, Via, View, Whole,
    check, check_deep as validated, depends, deserialize, expect_match, from_json, no_gaps, of_kind,
    read_string_enum as read_word, read_value_enum as read_choice, reads_back, serde, serialize, to_json, validate,
    within,
};
use crate::build::{IntoField, IntoOptionalField};
pub use crate::check::{Check, Evaluated, Instance as It, Verdict};
#[cfg(feature = "backtracking")]
pub use crate::pattern::Backtracking;
#[cfg(feature = "regex")]
pub use crate::pattern::Linear;
pub use crate::pattern::{all_bytes, walk};
use crate::read::cases::Tag;
use crate::read::node::Node;
use crate::read::place::Constant;
pub use crate::read::required;
pub use crate::read::tree::default_value;
use crate::read::tree::{Replay, give};
use crate::read::union::{self, Choice, Reading};
use crate::read::{Exact, map_builder};
use crate::validate::Declared;
pub use crate::view::Kind;
use crate::view::{put_map, put_member};
pub use crate::{
    __buildable as builder, __document as document, __newtype as newtype, __v1_cases as cases, __v1_choices as choices,
    __v1_record as record, __v1_schemas as schemas, __v1_tuple as tuple, __v1_words as words,
};
use crate::{Error, Map, Nullable};

pub const REVISION: u32 = 1;

pub const fn needs_revision(revision: u32) {
    super::expect_revision(revision, REVISION);
}

pub trait Record: Object + Sized {
    fn read(map: &mut dyn Members) -> Result<Self, Error>;

    #[inline]
    fn check(&self) -> Result<(), Error> {
        Ok(())
    }
}

/// Reads the current member for the enclosing struct.
pub type Others<'a> = dyn FnMut(&mut dyn Members) -> Result<(), Error> + 'a;

pub trait Cases: Object + Sized {
    fn read(map: &mut dyn Members, others: &mut Others<'_>) -> Result<Self, Error>;

    fn names(&self) -> &'static [&'static str];
}

pub trait Tuple: Sized {
    fn read(items: &mut dyn Items) -> Result<Self, Error>;

    fn check(&self) -> Result<(), Error> {
        Ok(())
    }
}

pub trait Words: Copy + 'static {
    const WORDS: &'static [(Self, &'static str)];
}

pub trait Choices: Copy + 'static {
    const CHOICES: &'static [(Self, Literal)];
}

#[doc(hidden)]
#[macro_export]
macro_rules! __v1_record {
    ($type:ident) => {
        $crate::__exact! {
            $type;
            fn read(input) { $crate::__private::v1::Record::read(input.object()?) }
            fn view(self) { $crate::__impl::View::Object(self) }
            fn check(self) { $crate::__private::v1::Record::check(self) }
        }
    };
}

#[doc(hidden)]
#[macro_export]
macro_rules! __v1_cases {
    ($type:ident) => {
        $crate::__exact! {
            $type;
            fn read(input) { $crate::__private::v1::Cases::read(input.object()?, &mut |map| map.unknown_field()) }
            fn view(self) { $crate::__impl::View::Object(self) }
        }
    };
}

#[doc(hidden)]
#[macro_export]
macro_rules! __v1_tuple {
    ($type:ident) => {
        $crate::__exact! {
            $type;
            fn read(input) { $crate::__private::v1::Tuple::read(input.array()?) }
            fn view(self) { $crate::__impl::View::Array(self) }
            fn check(self) { $crate::__private::v1::Tuple::check(self) }
        }
    };
}

#[doc(hidden)]
#[macro_export]
macro_rules! __v1_words {
    ($type:ident) => {
        $crate::__string_enum!($type = <Self as $crate::__private::v1::Words>::WORDS);
    };
}

#[doc(hidden)]
#[macro_export]
macro_rules! __v1_choices {
    ($type:ident) => {
        $crate::__value_enum!($type = <Self as $crate::__private::v1::Choices>::CHOICES);
    };
}

#[doc(hidden)]
#[macro_export]
macro_rules! __v1_schemas {
    ($table:ident; types $types:tt parts { $($key:literal = $part:literal,)* }) => {
        $crate::__schemas!($table; files {} types $types shared { $($key = $part,)* });
    };
}

impl dyn Members + '_ {
    #[inline]
    pub fn fill<T: Exact>(&mut self, slot: &mut Option<T>) -> Result<(), Error> {
        self.value(slot)
    }

    #[inline]
    pub fn constant(&mut self, seen: &mut Option<()>, expected: &Literal) -> Result<(), Error> {
        self.value(&mut Constant { seen: seen.replace(()), expected })
    }

    #[inline]
    pub fn keep<T: Exact>(&mut self, map: &mut Gathered<T>) -> Result<(), Error> {
        map_builder::keep(self, map)
    }

    pub fn refuse(&mut self) -> Result<(), Error> {
        self.unknown_field()
    }

    pub fn forbid(&mut self) -> Result<(), Error> {
        self.forbidden_field()
    }

    #[inline]
    pub fn tag(&self, name: &'static str, allowed: &'static [&'static str]) -> Tag {
        Tag::new(self, name, allowed)
    }
}

impl Input<'_> {
    pub fn any_of<T: Exact>(self, branches: &[Reading<T>]) -> Result<T, Error> {
        union::with_readers(branches, |attempt| {
            let choice = Choice::blind(TypeId::of::<T>(), false);
            union::by_trial(self, choice, &mut (0..branches.len()), attempt)
        })
    }

    pub fn one_of<T: Exact>(self, branches: &[Reading<T>]) -> Result<T, Error> {
        union::with_readers(branches, |attempt| {
            let choice = Choice::blind(TypeId::of::<T>(), true);
            union::by_trial(self, choice, &mut (0..branches.len()), attempt)
        })
    }

    pub fn by_tag<T: Exact>(self, name: &str, branches: &[(Literal, Reading<T>)]) -> Result<T, Error> {
        let tags = branches.iter().map(|(tag, branch)| (tag, branch));
        union::by_tag(self, name, tags, |branch, input| branch(input))
    }
}

impl<'a> dyn Sink<'a> + '_ {
    #[inline]
    pub fn member<T: Data>(&mut self, name: &'a str, value: &'a T) -> Flow {
        put_member(self, name, value)
    }

    #[inline]
    pub fn optional<T: Data>(&mut self, name: &'a str, value: &'a Option<T>) -> Flow {
        row::optional::write(self, name, value)
    }

    #[inline]
    pub fn extra<T: Data>(&mut self, map: &'a Map<T>) -> Flow {
        put_map(self, map)
    }
}

impl<T> Field<T> {
    pub fn set<M>(&mut self, value: impl IntoField<T, M>) {
        row::required::set(self, value);
    }

    pub fn set_optional<M>(&mut self, value: impl IntoOptionalField<T, M>) {
        row::optional::set(self, value);
    }

    pub fn required(self, name: &str) -> Result<T, Error> {
        row::required::build(self, name)
    }

    pub fn optional(self, name: &str) -> Result<Option<T>, Error> {
        row::optional::build(self, name)
    }

    pub fn cases(self, tag: &str) -> Result<T, Error> {
        row::cases::build(self, tag)
    }
}

impl<T> Field<Nullable<T>> {
    pub fn set_nullable<M>(&mut self, value: impl IntoOptionalField<Nullable<T>, M>) {
        row::nullable::set(self, value);
    }
}

impl<T> Field<Vec<T>> {
    pub fn rest(self, start: usize) -> Result<Vec<T>, Error> {
        row::rest::build(self, start)
    }
}

/// `value`, if its own rules hold.
#[inline]
pub fn checked<T: Data>(value: T) -> Result<T, Error> {
    value.check().map(|()| value)
}

#[inline]
pub fn undeclared<T>(map: &Map<T>, declared: &[&str]) -> Result<(), Error> {
    Declared::new(declared, &[]).check(map)
}

/// `pattern` is the index of the map's own, if it has one.
pub fn routed<T>(map: &Map<T>, patterns: &[Matcher], pattern: Option<usize>) -> Result<(), Error> {
    Declared { row: pattern.unwrap_or(patterns.len()), ..Declared::new(&[], patterns) }.check(map)
}

/// A member of a case, whether it came before the tag and was buffered, or after it.
#[inline]
pub fn settle<T: Exact>(early: Option<Value>, late: Option<T>, name: &str) -> Result<Option<T>, Error> {
    match (early, late) {
        (None, late) => Ok(late),
        (Some(value), None) => within(name, give(&value, T::read).map(Some)),
        (Some(_), Some(_)) => Err(Error::duplicate_key().within(name)),
    }
}

/// The same for a required member.
#[inline]
pub fn either<T: Exact>(early: Option<Value>, late: Option<T>, name: &str) -> Result<T, Error> {
    required(settle(early, late, name)?, name)
}

pub fn settle_constant(buffered: Option<Value>, expected: &Literal, name: &str) -> Result<(), Error> {
    within(name, give(&required(buffered, name)?, |input| input.constant(expected)))
}

/// Passes on a member that came before the tag and turned out not to belong to the case.
pub fn spill(early: Option<Value>, name: &str, map: &mut dyn Members, others: &mut Others<'_>) -> Result<(), Error> {
    let Some(value) = early else { return Ok(()) };
    let member = [(name.into(), Node::of(&value, 0)?)];
    let mut replay = Replay::new(&member, map);
    replay.key();
    others(&mut replay)
}

#[inline]
pub fn not_null<T>(slot: Option<Nullable<T>>, name: &str, tag: &str) -> Result<T, Error> {
    row::not_null::end(slot, name, tag)
}
