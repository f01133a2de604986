//! A value under further rules.

use std::any::TypeId;
use std::marker::PhantomData;
use std::ops::Deref;

use super::Marker;
use crate::build::{FromPlain, Via, Whole};
use crate::error::Error;
use crate::read::outline::{Outline, Peek, Strings, Surface};
use crate::read::survey::survey;
use crate::read::{Exact, Input};
use crate::view::{Data, View};
use crate::{Constraint, IntoField};

/// A `T` that also meets the constraint `C`.
///
/// It dereferences to the `T`, so one function that takes a `&T` reads all its narrower forms. It changes only
/// through [`try_edit`](Self::try_edit), so the constraint always holds.
pub struct Checked<T, C>(T, Marker<C>);

impl<T: Exact, C: Constraint> Checked<T, C> {
    /// Checks `value`: a `T` or a plain value as in a builder. An unbuilt builder gets the constants of `C`.
    pub fn new<M>(value: impl IntoField<Self, M>) -> Result<Self, Error> {
        value.into_field()
    }

    /// Makes any change to a copy of the value, and keeps it if it is valid.
    pub fn try_edit(&mut self, edit: impl FnOnce(&mut T)) -> Result<(), Error>
    where
        T: Clone,
    {
        let mut value = self.0.clone();
        edit(&mut value);
        *self = Self::constrained(crate::validate::check_deep(value)?)?;
        Ok(())
    }

    #[inline]
    fn constrained(value: T) -> Result<Self, Error> {
        C::check(&value)?;
        Ok(Self(value, PhantomData))
    }
}

impl<T, C> Checked<T, C> {
    /// The value, free of the constraint.
    pub fn into_inner(self) -> T {
        self.0
    }
}

impl<T, C> Deref for Checked<T, C> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.0
    }
}

impl<T, C> AsRef<T> for Checked<T, C> {
    fn as_ref(&self) -> &T {
        &self.0
    }
}

impl<T: Data, C> Data for Checked<T, C> {
    #[inline]
    fn view(&self) -> View<'_> {
        self.0.view()
    }

    #[inline]
    fn check(&self) -> Result<(), Error> {
        self.0.check()
    }

    fn is_secret(&self) -> bool {
        self.0.is_secret()
    }

    fn is(&self, ty: TypeId) -> bool {
        self.0.is(ty)
    }
}

impl<T: Exact, C: Constraint> Exact for Checked<T, C> {
    const SECRET_KEYS: &'static [&'static str] = T::SECRET_KEYS;
    const SURFACE: Surface = Surface {
        strings: Strings::Passing(|text| T::SURFACE.allows(Peek::Str(text)) && C::may_accept(text)),
        ..T::SURFACE
    };
    const OUTLINE: Outline = T::OUTLINE;

    #[inline]
    fn read(input: Input<'_>) -> Result<Self, Error> {
        let is_surveyed =
            survey(input.tree(), |json, faults| C::check(json).unwrap_or_else(|error| faults.note(error)));
        let value = T::read(input)?;
        if is_surveyed { Ok(Self(value, PhantomData)) } else { Self::constrained(value) }
    }
}

impl<V, T: Exact + FromPlain<V, M>, C: Constraint, M> FromPlain<V, (Via<0>, M)> for Checked<T, C> {
    fn from_plain(value: V) -> Result<Self, Error> {
        Self::constrained(T::with_presets(value, C::PRESETS)?)
    }
}

impl<T: Clone, C> Whole for Checked<T, C> {}
impl<T: Copy, C> Copy for Checked<T, C> {}

like_inner!([T, C] Checked<T, C>, T);
crate::__serde!([T: Exact, C: Constraint] Checked<T, C>);
