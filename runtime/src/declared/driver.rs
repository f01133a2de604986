//! Gives every generated type the runtime's traits. The type only names the driver of its kind.

use std::any::TypeId;

use crate::build::Whole;
use crate::error::Error;
use crate::read::{Context, Exact, Input};
use crate::shape::Shape;
use crate::value::{Array, Data, Flow, Identity, Object, Sink, View, Walk};

/// A generated struct or enum, or a box.
pub trait Declared: serde_core::Serialize + Sized + 'static {
    type Driver: Driver<Self>;

    const SECRET_KEYS: &'static [&'static str] = &[];
}

/// What all the types of one kind do. The items are those of [`Exact`], [`Data`], [`Object`] and [`Array`].
pub trait Driver<T: 'static> {
    const SHAPE: Shape;
    const IS_TOLERANT: bool = false;
    const BLANK: Option<fn() -> T> = None;

    fn read(input: Input<'_>, cx: &mut Context) -> Result<T, Error>;

    fn read_into(blank: &mut T, input: Input<'_>, cx: &mut Context) -> Result<(), Error> {
        Self::read(input, cx).map(|value| *blank = value)
    }

    fn view(value: &T) -> View<'_>;

    #[inline]
    fn check(_value: &T, _walk: &mut Walk) -> Result<(), Error> {
        Ok(())
    }

    #[inline]
    fn checked_view<'a>(value: &'a T, walk: &mut Walk) -> Result<View<'a>, Error> {
        Self::check(value, walk).map(|()| Self::view(value))
    }

    fn identity(_value: &T) -> Identity<'_> {
        Identity::Type(TypeId::of::<T>())
    }

    fn members<'a>(_value: &'a T, _out: &mut dyn Sink<'a>) -> Flow {
        Flow::Continue(())
    }

    fn declares(_value: &T, _name: &str) -> bool {
        false
    }

    fn item(_value: &T, _index: usize) -> Option<&dyn Data> {
        None
    }
}

impl<T: Declared> Exact for T {
    const SHAPE: Shape = T::Driver::SHAPE;
    const SECRET_KEYS: &'static [&'static str] = <T as Declared>::SECRET_KEYS;
    const IS_TOLERANT: bool = T::Driver::IS_TOLERANT;
    const BLANK: Option<fn() -> Self> = T::Driver::BLANK;

    #[inline(always)]
    fn read(input: Input<'_>, cx: &mut Context) -> Result<Self, Error> {
        T::Driver::read(input, cx)
    }

    #[inline(always)]
    fn read_into(blank: &mut Self, input: Input<'_>, cx: &mut Context) -> Result<(), Error> {
        T::Driver::read_into(blank, input, cx)
    }
}

impl<T: Declared> Data for T {
    #[inline]
    fn view(&self) -> View<'_> {
        T::Driver::view(self)
    }

    #[inline]
    fn check(&self, walk: &mut Walk) -> Result<(), Error> {
        T::Driver::check(self, walk)
    }

    #[inline]
    fn checked_view(&self, walk: &mut Walk) -> Result<View<'_>, Error> {
        T::Driver::checked_view(self, walk)
    }

    fn identity(&self) -> Identity<'_> {
        T::Driver::identity(self)
    }
}

impl<T: Declared> Object for T {
    #[inline]
    fn members<'a>(&'a self, out: &mut dyn Sink<'a>) -> Flow {
        T::Driver::members(self, out)
    }

    fn declares(&self, name: &str) -> bool {
        T::Driver::declares(self, name)
    }
}

impl<T: Declared> Array for T {
    fn item(&self, index: usize) -> Option<&dyn Data> {
        T::Driver::item(self, index)
    }
}

impl<T: Declared + Clone> Whole for T {}
