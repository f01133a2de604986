//! The standard types and constants, as JSON.

use std::collections::BTreeMap;

use serde_json::Value;

use super::members::put_map;
use super::view::{Array, Data, Flow, Identity, Object, Sink, View, Walk};
use crate::error::Error;
use crate::number::{ARBITRARY_PRECISION, Num};
use crate::shape::Literal;

macro_rules! viewed_as {
    ($this:ident => $view:expr; $($type:ty),*) => {$(
        impl Data for $type {
            #[inline]
            fn view(&self) -> View<'_> {
                let $this = self;
                $view
            }
        }
    )*};
}

viewed_as!(this => View::Bool(*this); bool);
viewed_as!(this => View::Number(*this); Num);
viewed_as!(this => View::Number(Num::from_i128((*this).into())); u8, u16, u32, u64, i8, i16, i32, i64);
viewed_as!(this => View::Str(this); &str, String);

impl<T: Data> Array for Vec<T> {
    #[inline]
    fn item(&self, index: usize) -> Option<&dyn Data> {
        Some(self.as_slice().get(index)?)
    }
}

impl<T: Data> Data for Vec<T> {
    #[inline]
    fn view(&self) -> View<'_> {
        View::Array(self)
    }
}

impl<T: Data> Object for BTreeMap<String, T> {
    fn members<'a>(&'a self, out: &mut dyn Sink<'a>) -> Flow {
        put_map(self.iter(), out)
    }

    #[inline]
    fn is_blank(&self) -> bool {
        self.is_empty()
    }
}

impl<T: Data> Data for BTreeMap<String, T> {
    #[inline]
    fn view(&self) -> View<'_> {
        View::Object(self)
    }
}

impl Object for serde_json::Map<String, Value> {
    fn members<'a>(&'a self, out: &mut dyn Sink<'a>) -> Flow {
        put_map(self.iter(), out)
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
    fn check(&self, _: &mut Walk) -> Result<(), Error> {
        match self {
            Self::Number(number) if ARBITRARY_PRECISION => Num::from_json(number).map(drop),
            _ => Ok(()),
        }
    }

    fn identity(&self) -> Identity<'_> {
        Identity::Untyped
    }
}

impl Data for Literal {
    #[inline]
    fn view(&self) -> View<'_> {
        match self {
            Self::Null => View::Null,
            Self::Bool(value) => View::Bool(*value),
            Self::Int(value) => View::Number(Num::from_i128(*value)),
            Self::Float(value) => View::Number(Num::Float(*value)),
            Self::Str(text) => View::Str(text),
            Self::Array(items) => View::Array(items),
            Self::Object(members) => View::Object(members),
        }
    }
}

impl Array for &[Literal] {
    fn item(&self, index: usize) -> Option<&dyn Data> {
        Some(self.get(index)?)
    }
}

impl Object for &[(&str, Literal)] {
    fn members<'a>(&'a self, out: &mut dyn Sink<'a>) -> Flow {
        self.iter().try_for_each(|(name, value)| out.put(name, value))
    }
}
