//! Newtypes and boxes, which stand for the same JSON as the value inside.

use std::any::TypeId;
use std::ops::Deref;

use super::driver::{Declared, Driver};
use crate::error::Error;
use crate::read::reader::with_blank;
use crate::read::{Context, Exact, Input};
use crate::shape::Shape;
use crate::value::{Identity, View, Walk};

/// It cannot ask the type inside whether that is tolerant: in `Tree(Vec<Tree>)` the question would come back.
pub enum AsNewtype<const IS_TOLERANT: bool = false> {}

impl<T, Inner: Exact, const IS_TOLERANT: bool> Driver<T> for AsNewtype<IS_TOLERANT>
where
    T: Deref<Target = Inner> + From<Inner> + 'static,
{
    const SHAPE: Shape = Inner::SHAPE;
    const IS_TOLERANT: bool = IS_TOLERANT;

    #[inline]
    fn read(input: Input<'_>, cx: &mut Context) -> Result<T, Error> {
        Inner::read(input, cx).map(T::from)
    }

    #[inline]
    fn view(value: &T) -> View<'_> {
        Inner::view(value)
    }

    #[inline]
    fn check(value: &T, walk: &mut Walk) -> Result<(), Error> {
        Inner::check(value, walk)
    }

    fn identity(value: &T) -> Identity<'_> {
        Identity::Wrapper(TypeId::of::<T>(), &**value)
    }
}

pub enum AsBox {}

// Another crate may implement a trait for `Box<ItsType>`, so an `Exact` of the box's own would overlap that of `Declared`.
impl<T: Exact> Declared for Box<T> {
    type Driver = AsBox;

    const SECRET_KEYS: &'static [&'static str] = T::SECRET_KEYS;
}

impl<T: Exact> Driver<Box<T>> for AsBox {
    const SHAPE: Shape = T::SHAPE;
    const IS_TOLERANT: bool = T::IS_TOLERANT;

    fn read(input: Input<'_>, cx: &mut Context) -> Result<Box<T>, Error> {
        with_blank!(T, |blank| {
            let mut boxed = Box::new(blank());
            T::read_into(&mut boxed, input, cx).map(|()| boxed)
        });
        T::read(input, cx).map(Box::new)
    }

    fn view(value: &Box<T>) -> View<'_> {
        T::view(value)
    }

    fn check(value: &Box<T>, walk: &mut Walk) -> Result<(), Error> {
        T::check(value, walk)
    }

    fn identity(value: &Box<T>) -> Identity<'_> {
        T::identity(value)
    }
}
