//! Reading the standard types, for values that their schema does not constrain.

use std::collections::{BTreeMap, btree_map};

use serde_json::{Value, map};

use super::integer::{Int, UInt};
use crate::UNBOUNDED;
use crate::build::{Boolean, Numeric, Textual, Whole};
use crate::error::Error;
use crate::read::object::Rest;
use crate::read::reader::{filled, overwrite, read_undeclared};
use crate::read::{Context, Exact, Input, Members};
use crate::shape::{Kinds, Shape};

impl Exact for bool {
    const SHAPE: Shape = Shape::of(Kinds::BOOLEAN);

    #[inline]
    fn read(input: Input<'_>, _: &mut Context) -> Result<Self, Error> {
        match input {
            Input::Bool(value) => Ok(value),
            other => Err(other.wrong_type(Kinds::BOOLEAN)),
        }
    }
}

/// Each primitive is read as the bounded integer that has its range.
macro_rules! integers {
    ($bounded:ident: $($primitive:ty),*) => {$(
        impl Exact for $primitive {
            const SHAPE: Shape = Shape::of(Kinds::NUMBER);

            #[inline]
            fn read(input: Input<'_>, cx: &mut Context) -> Result<Self, Error> {
                $bounded::<{ <$primitive>::MIN as _ }, { <$primitive>::MAX as _ }>::read(input, cx).map(|n| n.get() as Self)
            }
        }

        impl Numeric for $primitive {}
    )*};
}

integers!(UInt: u8, u16, u32, u64);
integers!(Int: i8, i16, i32, i64);

impl Exact for String {
    const SHAPE: Shape = Shape::of(Kinds::STRING);

    #[inline]
    fn read(input: Input<'_>, _: &mut Context) -> Result<Self, Error> {
        match input {
            Input::Str(text) => Ok(text.to_owned()),
            other => Err(other.wrong_type(Kinds::STRING)),
        }
    }
}

impl Boolean for bool {}
impl Textual for String {}

impl<T: Exact> Exact for Vec<T> {
    const SHAPE: Shape = Shape::of(Kinds::ARRAY);
    const SECRET_KEYS: &'static [&'static str] = T::SECRET_KEYS;
    const IS_TOLERANT: bool = T::IS_TOLERANT;
    const BLANK: Option<fn() -> Self> = Some(Self::new);

    #[inline]
    fn read(input: Input<'_>, cx: &mut Context) -> Result<Self, Error> {
        filled(input, cx)
    }

    #[inline]
    fn read_into(blank: &mut Self, input: Input<'_>, cx: &mut Context) -> Result<(), Error> {
        input.array()?.read_all(blank, UNBOUNDED, cx)
    }
}

impl<T: Exact> Rest for Vec<T> {
    fn take(&mut self, source: Input<'_>, cx: &mut Context) -> Result<(), Error> {
        Self::read_into(self, source, cx)
    }
}

impl<T: Exact> Exact for BTreeMap<String, T> {
    const SHAPE: Shape = Shape::of(Kinds::OBJECT);
    const SECRET_KEYS: &'static [&'static str] = T::SECRET_KEYS;
    const IS_TOLERANT: bool = T::IS_TOLERANT;

    fn read(input: Input<'_>, cx: &mut Context) -> Result<Self, Error> {
        let (members, mut map) = (input.object()?, Self::new());
        while members.key().is_some() {
            map.take(Input::Object(members), cx)?;
        }
        Ok(map)
    }
}

impl<T: Exact> Rest for BTreeMap<String, T> {
    fn is_free_form(&self) -> bool {
        std::any::TypeId::of::<T>() == std::any::TypeId::of::<Value>()
    }

    fn take(&mut self, source: Input<'_>, cx: &mut Context) -> Result<(), Error> {
        let members = source.object()?;
        match self.entry(members.current().to_owned()) {
            btree_map::Entry::Occupied(entry) => cx.fail(Error::duplicate_key().within(entry.key())),
            btree_map::Entry::Vacant(entry) => read_undeclared(members, cx, |value| entry.insert(value)),
        }
    }
}

impl Exact for Value {
    const BLANK: Option<fn() -> Self> = Some(Self::default);

    #[inline]
    fn read(input: Input<'_>, cx: &mut Context) -> Result<Self, Error> {
        filled(input, cx)
    }

    #[inline]
    fn read_into(blank: &mut Self, input: Input<'_>, cx: &mut Context) -> Result<(), Error> {
        match input {
            Input::Null => {}
            Input::Bool(value) => overwrite(blank, Self::Bool(value)),
            Input::Number(number) => overwrite(blank, number.to_value()?),
            Input::Str(text) => overwrite(blank, Self::String(text.to_owned())),
            Input::Array(items) => {
                overwrite(blank, Self::Array(Vec::new()));
                return blank.as_array_mut().map_or(Ok(()), |array| items.read_all(array, UNBOUNDED, cx));
            }
            Input::Object(members) => {
                overwrite(blank, Self::Object(serde_json::Map::new()));
                return blank.as_object_mut().map_or(Ok(()), |object| read_object(object, members, cx));
            }
        }
        Ok(())
    }
}

fn read_object(
    object: &mut serde_json::Map<String, Value>,
    members: &mut dyn Members,
    cx: &mut Context,
) -> Result<(), Error> {
    while let Some(name) = members.key() {
        match object.entry(name) {
            map::Entry::Vacant(entry) => read_undeclared(members, cx, |value| entry.insert(value)),
            map::Entry::Occupied(entry) => cx.fail(Error::duplicate_key().within(entry.key())),
        }?;
    }
    Ok(())
}

impl Whole for Value {}
impl Textual for Value {}
impl Numeric for Value {}
impl Boolean for Value {}
