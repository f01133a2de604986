//! Standard types, for values that their schema does not constrain.

use std::any::TypeId;

use serde_json::Value;
use serde_json::map::Entry;

use crate::build::{Boolean, Numeric, Textual, Whole};
use crate::error::Error;
use crate::num::{ARBITRARY_PRECISION, Num};
use crate::read::map_builder::{MapBuilder, keep};
use crate::read::outline::{Outline, Surface};
use crate::read::place::{filled, overwrite, with_blank};
use crate::read::{Exact, Input, Members};
use crate::view::{Array, Data, Flow, Kinds, Object, Sink, View, put_map, put_member};
use crate::{Int, Map, UInt, UNBOUNDED};

macro_rules! viewed_as {
    ($($type:ty: |$this:ident| $view:expr;)*) => {$(
        impl Data for $type {
            #[inline]
            fn view(&self) -> View<'_> {
                let $this = self;
                $view
            }
        }
    )*};
}

viewed_as! {
    bool: |this| View::Bool(*this);
    Num: |this| View::Number(*this);
    &str: |this| View::Str(this);
    String: |this| View::Str(this);
}

impl Exact for bool {
    const SURFACE: Surface = Surface::of(Kinds::BOOLEAN);

    #[inline]
    fn read(input: Input<'_>) -> Result<Self, Error> {
        match input {
            Input::Bool(value) => Ok(value),
            other => Err(other.wrong_type(Kinds::BOOLEAN)),
        }
    }
}

/// Each primitive is read as the bounded integer that has its range.
macro_rules! integers {
    ($($bounded:ident: $($primitive:ty),*;)*) => {$($(
        impl Data for $primitive {
            #[inline]
            fn view(&self) -> View<'_> {
                View::Number(Num::from_i128((*self).into()))
            }
        }

        impl Exact for $primitive {
            const SURFACE: Surface = Surface::of(Kinds::NUMBER);

            #[inline]
            fn read(input: Input<'_>) -> Result<Self, Error> {
                $bounded::<{ <$primitive>::MIN as _ }, { <$primitive>::MAX as _ }>::read(input).map(|n| n.get() as Self)
            }
        }

        impl Numeric for $primitive {}
    )*)*};
}

integers! {
    UInt: u8, u16, u32, u64;
    Int: i8, i16, i32, i64;
}

impl Exact for String {
    const SURFACE: Surface = Surface::of(Kinds::STRING);

    #[inline]
    fn read(input: Input<'_>) -> Result<Self, Error> {
        match input {
            Input::Str(text) => Ok(text.to_owned()),
            other => Err(other.wrong_type(Kinds::STRING)),
        }
    }
}

impl Boolean for bool {}
impl Textual for String {}

impl<T: Data> Data for Box<T> {
    fn view(&self) -> View<'_> {
        T::view(self)
    }

    fn check(&self) -> Result<(), Error> {
        T::check(self)
    }

    fn is_secret(&self) -> bool {
        T::is_secret(self)
    }

    fn is(&self, ty: TypeId) -> bool {
        T::is(self, ty)
    }
}

impl<T: Object> Object for Box<T> {
    fn members<'a>(&'a self, out: &mut dyn Sink<'a>) -> Flow {
        T::members(self, out)
    }
}

impl<T: Exact> Exact for Box<T> {
    const SECRET_KEYS: &'static [&'static str] = T::SECRET_KEYS;
    const SURFACE: Surface = T::SURFACE;
    const OUTLINE: Outline = T::OUTLINE;

    fn read(input: Input<'_>) -> Result<Self, Error> {
        with_blank!(T, |blank| {
            let mut boxed = Self::new(blank());
            T::read_into(&mut boxed, input).map(|()| boxed)
        });
        T::read(input).map(Box::new)
    }
}

impl<T: Data> Array for Vec<T> {
    #[inline]
    fn item(&self, index: usize) -> Option<&dyn Data> {
        Some(self.get(index)?)
    }
}

impl<T: Data> Data for Vec<T> {
    #[inline]
    fn view(&self) -> View<'_> {
        View::Array(self)
    }
}

impl<T: Exact> Exact for Vec<T> {
    const SECRET_KEYS: &'static [&'static str] = T::SECRET_KEYS;
    const SURFACE: Surface = Surface::of(Kinds::ARRAY);
    const BLANK: Option<fn() -> Self> = Some(Self::new);

    #[inline]
    fn read(input: Input<'_>) -> Result<Self, Error> {
        filled(input)
    }

    #[inline]
    fn read_into(blank: &mut Self, input: Input<'_>) -> Result<(), Error> {
        input.array()?.read_all(blank, UNBOUNDED)
    }
}

impl<T: Data> Object for Map<T> {
    fn members<'a>(&'a self, out: &mut dyn Sink<'a>) -> Flow {
        put_map(out, self)
    }
}

impl<T: Data> Data for Map<T> {
    fn view(&self) -> View<'_> {
        View::Object(self)
    }
}

impl<T: Exact> Exact for Map<T> {
    const SECRET_KEYS: &'static [&'static str] = T::SECRET_KEYS;
    const SURFACE: Surface = Surface::of(Kinds::OBJECT);

    fn read(input: Input<'_>) -> Result<Self, Error> {
        let members = input.object()?;
        let mut builder = MapBuilder::default();
        while members.key().is_some() {
            keep(members, &mut builder)?;
        }
        builder.finish()
    }
}

impl Object for serde_json::Map<String, Value> {
    fn members<'a>(&'a self, out: &mut dyn Sink<'a>) -> Flow {
        self.iter().try_for_each(|(name, value)| put_member(out, name, value))
    }
}

impl Data for Value {
    #[inline]
    fn view(&self) -> View<'_> {
        match self {
            Self::Null => View::Null,
            Self::Bool(value) => View::Bool(*value),
            // `check` keeps a number that is out of range from being written.
            Self::Number(number) => Num::from_json(number).map_or(View::Null, View::Number),
            Self::String(text) => View::Str(text),
            Self::Array(items) => View::Array(items),
            Self::Object(members) => View::Object(members),
        }
    }

    #[inline]
    fn check(&self) -> Result<(), Error> {
        self.as_number().filter(|_| ARBITRARY_PRECISION).map_or(Ok(()), |number| Num::from_json(number).map(drop))
    }
}

impl Exact for Value {
    const BLANK: Option<fn() -> Self> = Some(Self::default);

    #[inline]
    fn read(input: Input<'_>) -> Result<Self, Error> {
        filled(input)
    }

    #[inline]
    fn read_into(blank: &mut Self, input: Input<'_>) -> Result<(), Error> {
        match input {
            Input::Null => {}
            Input::Bool(value) => overwrite(blank, Self::Bool(value)),
            Input::Number(number) => overwrite(blank, number.to_value()?),
            Input::Str(text) => overwrite(blank, Self::String(text.to_owned())),
            Input::Array(items) => {
                overwrite(blank, Self::Array(Vec::new()));
                return blank.as_array_mut().map_or(Ok(()), |array| items.read_all(array, UNBOUNDED));
            }
            Input::Object(members) => {
                overwrite(blank, Self::Object(serde_json::Map::new()));
                return blank.as_object_mut().map_or(Ok(()), |object| read_object(object, members));
            }
        }
        Ok(())
    }
}

fn read_object(object: &mut serde_json::Map<String, Value>, members: &mut dyn Members) -> Result<(), Error> {
    while let Some(name) = members.key() {
        match object.entry(name) {
            Entry::Vacant(entry) => members.undeclared(|value| entry.insert(value)),
            Entry::Occupied(entry) => members.fail(Error::duplicate_key().within(entry.key())),
        }?;
    }
    Ok(())
}

impl Whole for Value {}
impl Textual for Value {}
impl Numeric for Value {}
impl Boolean for Value {}
