//! Null, a value or null, and no value at all.

use std::any::TypeId;

use crate::build::{FromPlain, Same, Via, Whole};
use crate::error::{Error, Rule};
use crate::read::outline::{Outline, Surface};
use crate::read::{Exact, Input};
use crate::view::{Data, Kinds, View};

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
    const SURFACE: Surface = Surface::of(Kinds::NULL);

    fn read(input: Input<'_>) -> Result<Self, Error> {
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
    fn check(&self) -> Result<(), Error> {
        self.as_option().map_or(Ok(()), T::check)
    }

    fn is_secret(&self) -> bool {
        self.as_option().is_some_and(T::is_secret)
    }

    fn is(&self, ty: TypeId) -> bool {
        self.as_option().is_some_and(|value| value.is(ty))
    }
}

impl<T: Exact> Exact for Nullable<T> {
    const SECRET_KEYS: &'static [&'static str] = T::SECRET_KEYS;
    const SURFACE: Surface = Surface { kinds: T::SURFACE.kinds.or(Kinds::NULL), ..T::SURFACE };
    const OUTLINE: Outline = T::OUTLINE;

    #[inline(always)]
    fn read(input: Input<'_>) -> Result<Self, Error> {
        match input {
            Input::Null => Ok(Self::Null),
            other => T::read(other).map(Self::Value).map_err(Error::or_null),
        }
    }
}

impl Data for Never {
    fn view(&self) -> View<'_> {
        match *self {}
    }
}

impl Exact for Never {
    const SURFACE: Surface = Surface::of(Kinds::NONE);

    fn read(input: Input<'_>) -> Result<Self, Error> {
        Err(input.refuse(Rule::False, "is not allowed here: the schema is false"))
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
        T::from_plain(value).map(Self::Value)
    }
}

crate::__serde!([] Null);
crate::__serde!([] Never);
crate::__serde!([T: Exact] Nullable<T>);
