//! Null, a value or null, and no value at all.

use crate::build::{FromPlain, Same, Via, Whole};
use crate::check::messages::NOT_ALLOWED;
use crate::error::{Error, Rule};
use crate::read::{Context, Exact, Input};
use crate::shape::{Kinds, Shape};
use crate::value::{Data, Identity, View, Walk};

/// JSON's `null`.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Null;

/// A `T` or `null`.
///
/// `Option` always means that a member may be absent, so an `Option<Nullable<T>>` has three states.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Nullable<T> {
    /// `null`.
    #[default]
    Null,
    /// Anything else.
    Value(T),
}

/// The type of a schema that accepts nothing. It has no values.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Never {}

impl<T> Nullable<T> {
    /// Whether this is `null`.
    pub const fn is_null(&self) -> bool {
        matches!(self, Self::Null)
    }

    /// The value, unless it is `null`.
    pub const fn as_option(&self) -> Option<&T> {
        match self {
            Self::Null => None,
            Self::Value(value) => Some(value),
        }
    }

    /// The value for editing, unless it is `null`.
    pub const fn as_option_mut(&mut self) -> Option<&mut T> {
        match self {
            Self::Null => None,
            Self::Value(value) => Some(value),
        }
    }

    /// The value for editing, after `null` has been replaced by the default `T`.
    pub fn get_or_insert_default(&mut self) -> &mut T
    where
        T: Default,
    {
        match self {
            Self::Value(value) => value,
            Self::Null => {
                *self = Self::Value(T::default());
                self.get_or_insert_default()
            }
        }
    }

    /// The value, unless it is `null`.
    pub fn into_option(self) -> Option<T> {
        match self {
            Self::Null => None,
            Self::Value(value) => Some(value),
        }
    }
}

impl<T> From<Option<T>> for Nullable<T> {
    fn from(value: Option<T>) -> Self {
        value.map_or(Self::Null, Self::Value)
    }
}

impl Data for Null {
    fn view(&self) -> View<'_> {
        View::Null
    }
}

impl Exact for Null {
    const SHAPE: Shape = Shape::of(Kinds::NULL);

    fn read(input: Input<'_>, _: &mut Context) -> Result<Self, Error> {
        match input {
            Input::Null => Ok(Self),
            other => Err(other.wrong_type(Kinds::NULL)),
        }
    }
}

impl<T: Data> Data for Nullable<T> {
    #[inline]
    fn view(&self) -> View<'_> {
        self.as_option().map_or(View::Null, T::view)
    }

    #[inline]
    fn check(&self, walk: &mut Walk) -> Result<(), Error> {
        self.as_option().map_or(Ok(()), |value| value.check(walk))
    }

    fn identity(&self) -> Identity<'_> {
        self.as_option().map_or(Identity::Plain, T::identity)
    }
}

impl<T: Exact> Exact for Nullable<T> {
    const SECRET_KEYS: &'static [&'static str] = T::SECRET_KEYS;
    const IS_TOLERANT: bool = T::IS_TOLERANT;
    const SHAPE: Shape = Shape { kinds: T::SHAPE.kinds.or(Kinds::NULL), ..T::SHAPE };

    #[inline(always)]
    fn read(input: Input<'_>, cx: &mut Context) -> Result<Self, Error> {
        match input {
            Input::Null => Ok(Self::Null),
            other => T::read(other, cx).map(Self::Value).map_err(Error::or_null),
        }
    }
}

impl Data for Never {
    fn view(&self) -> View<'_> {
        match *self {}
    }
}

impl Exact for Never {
    const SHAPE: Shape = Shape::of(Kinds::NONE);

    fn read(input: Input<'_>, _: &mut Context) -> Result<Self, Error> {
        Err(input.refuse(Rule::False, NOT_ALLOWED))
    }
}

impl Whole for Null {}
impl Whole for Never {}
impl<T: Clone> Whole for Nullable<T> {}

impl<T> FromPlain<Null, (Same, Null)> for Nullable<T> {
    fn from_plain(_: Null) -> Result<Self, Error> {
        Ok(Self::Null)
    }
}

impl<V, T: FromPlain<V, M>, M> FromPlain<V, (Via<0>, M)> for Nullable<T> {
    fn from_plain(value: V) -> Result<Self, Error> {
        if T::is_null(&value) { Ok(Self::Null) } else { T::from_plain(value).map(Self::Value) }
    }
}

with_serde!([] Null);
with_serde!([] Never);
with_serde!([T: Exact] Nullable<T>);
