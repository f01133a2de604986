//! An enum of alternatives.

use std::any::TypeId;
use std::borrow::Borrow;

use serde_json::Value;

use super::driver::Driver;
use crate::build::{FromJson, FromPlain, Via};
use crate::check::messages::unknown_member;
use crate::error::{Error, Rule};
use crate::read::buffer::read_constant;
use crate::read::choice::{Attempt, Choice, no_branch};
use crate::read::reader::{With, shape};
use crate::read::tree::convert;
use crate::read::{Context, Exact, Input, Reader, best_fit};
use crate::shape::{Branch, Holds, Kinds, Shape, Union};
use crate::value::preview::error_about;
use crate::value::{Data, Flow, Identity, Node, Object, Sink, View, Walk};

/// A generated union.
pub trait Alternatives: Exact + Object {
    const UNION: Union;

    /// Makes the variant `index`. `input` is what it holds, if it holds anything.
    fn read_variant(index: usize, input: Input<'_>, cx: &mut Context) -> Result<Self, Error>;

    /// The index of the variant, and what it holds.
    fn variant(&self) -> (usize, Option<&dyn Data>);
}

/// The branch whose variant is `_variant`, which is only there to name the type that it holds.
pub const fn holding<T: Exact, U>(kinds: Kinds, _variant: fn(T) -> U) -> Branch {
    Branch { kinds, tags: &[], holds: Holds::Value(shape::<T>) }
}

/// Reads what `variant` holds. In a function of its own, it takes none of the stack of the other variants.
#[inline]
pub fn wrap<T: Exact, U>(input: Input<'_>, cx: &mut Context, variant: impl FnOnce(T) -> U) -> Result<U, Error> {
    match T::read(input, cx) {
        Ok(value) => Ok(variant(value)),
        Err(error) => Err(error),
    }
}

pub enum AsUnion {}

impl<T: Alternatives> Driver<T> for AsUnion {
    const SHAPE: Shape = Union::shape(&T::UNION);
    const IS_TOLERANT: bool = T::UNION.is_tolerant;

    #[inline]
    fn read(mut input: Input<'_>, cx: &mut Context) -> Result<T, Error> {
        let union = const { &T::UNION };
        if const { T::UNION.is_tolerant } && cx.tolerance.is_some() {
            return read_tolerantly(Choice { union, ty: TypeId::of::<T>() }, input, cx);
        }
        match union.only[input.kind() as usize].or_else(|| Choice::sole_branch(union, &mut input)) {
            Some(index) => read_branch(index, input, cx),
            None => read_by_choice(Choice { union, ty: TypeId::of::<T>() }, input, cx),
        }
    }

    #[inline]
    fn view(value: &T) -> View<'_> {
        let (index, held) = value.variant();
        match (T::UNION.branches[index].holds, held) {
            (Holds::Nothing(constant), _) => constant.view(),
            (Holds::Value(_) | Holds::Anything, Some(held)) => held.view(),
            _ => View::Object(value),
        }
    }

    fn check(value: &T, walk: &mut Walk) -> Result<(), Error> {
        Self::checked_view(value, walk).map(drop)
    }

    #[inline]
    fn checked_view<'a>(value: &'a T, walk: &mut Walk) -> Result<View<'a>, Error> {
        let (index, held) = value.variant();
        if const { T::UNION.is_tolerant }
            && let (Holds::Value(_) | Holds::Anything, Some(held)) = (T::UNION.branches[index].holds, held)
        {
            return held.checked_view(walk);
        }
        if const { !T::UNION.exclusive.meets(Kinds::ALL) }
            && let (Holds::Value(_), Some(held)) = (T::UNION.branches[index].holds, held)
        {
            return held.checked_view(walk);
        }
        let view = check_variant(const { &T::UNION }, (index, held), walk)?.unwrap_or(View::Object(value));
        // `oneOf` forbids a value that another branch matches too, and only reading it again can tell. That covers
        // every union inside it as well. Otherwise a recursive type would cost its size times its depth.
        if const { T::UNION.exclusive.meets(Kinds::ALL) && !T::UNION.is_tolerant }
            && !walk.is_read_back
            && Kinds::of(value).meets(T::UNION.exclusive)
        {
            convert::<T>(value)?;
            walk.is_read_back = true;
        }
        Ok(view)
    }

    fn identity(value: &T) -> Identity<'_> {
        let (index, held) = value.variant();
        match (T::UNION.branches[index].holds, held) {
            (Holds::Value(_) | Holds::Anything, Some(held)) => Identity::Wrapper(TypeId::of::<T>(), held),
            _ => Identity::Type(TypeId::of::<T>()),
        }
    }

    /// The enum is itself the object of a variant that holds only a member's value.
    fn members<'a>(value: &'a T, out: &mut dyn Sink<'a>) -> Flow {
        let (index, held) = value.variant();
        match (T::UNION.branches[index].holds, held) {
            (Holds::Member(key), Some(held)) => out.put(key, held),
            _ => Flow::Continue(()),
        }
    }
}

fn read_by_choice<T: Alternatives>(choice: Choice, input: Input<'_>, cx: &mut Context) -> Result<T, Error> {
    let mut chosen = None;
    choice
        .choose(input, cx, &mut |index, input, cx| read_branch(index, input, cx).map(|value| chosen = Some(value)))?;
    chosen.ok_or_else(no_branch)
}

fn read_tolerantly<T: Alternatives>(choice: Choice, input: Input<'_>, cx: &mut Context) -> Result<T, Error> {
    let mut chosen = None;
    let attempt: &mut Attempt<'_> =
        &mut |index, input, cx| read_branch(index, input, cx).map(|value| chosen = Some(value));
    match input.node() {
        Some(node) => best_fit::choose(choice, node, cx, attempt)?,
        None => best_fit::choose(choice, &Node::read(input, cx)?, cx, attempt)?,
    }
    chosen.ok_or_else(no_branch)
}

#[inline]
fn read_branch<T: Alternatives>(index: usize, input: Input<'_>, cx: &mut Context) -> Result<T, Error> {
    match T::UNION.branches[index].holds {
        Holds::Value(_) | Holds::Anything => T::read_variant(index, input, cx),
        Holds::Nothing(value) => read_constant(input, value, cx).and_then(|()| T::read_variant(index, Input::Null, cx)),
        Holds::Member(key) => read_keyed(index, key, input, cx),
    }
}

/// Reads an object that has the member `key` and no other.
fn read_keyed<T: Alternatives>(index: usize, key: &str, input: Input<'_>, cx: &mut Context) -> Result<T, Error> {
    let mut value = None;
    let mut reader = With(|input: Input<'_>, cx: &mut Context| match value {
        Some(_) => Err(Error::duplicate_key()),
        None => T::read_variant(index, input, cx).map(|read| value = Some(read)),
    });
    read_only_member(input, key, &mut reader, cx)?;
    value.ok_or_else(|| Error::missing(key))
}

fn read_only_member(input: Input<'_>, key: &str, reader: &mut dyn Reader, cx: &mut Context) -> Result<(), Error> {
    let members = input.object()?;
    while let Some(name) = members.key() {
        if name == key { members.value(reader, cx) } else { cx.fail(unknown_member().within(name)) }?;
    }
    Ok(())
}

/// It gives nothing for a variant that is the only member of an object.
fn check_variant<'a>(
    union: &Union,
    (index, held): (usize, Option<&'a dyn Data>),
    walk: &mut Walk,
) -> Result<Option<View<'a>>, Error> {
    let Branch { kinds, holds, .. } = union.branches[index];
    match (holds, held) {
        (Holds::Nothing(constant), _) => Ok(Some(constant.view())),
        (Holds::Member(_), _) => Ok(None),
        (Holds::Anything, Some(value)) if !Kinds::of(value).within(kinds) => {
            value.check(walk)?;
            Err(error_about(value, Rule::Misplaced, format_args!("is in the variant for the type {kinds}")))
        }
        (_, held) => held.map(|value| value.checked_view(walk)).transpose(),
    }
}

/// The member `key` of an object, if it is a string.
pub fn text_member<'a>(value: &'a dyn Data, key: &str) -> Option<&'a str> {
    let View::Object(object) = value.view() else { return None };
    if let View::Str(text) = object.get(key)?.view() { Some(text) } else { None }
}

/// An optional field, out of its box or as a slice if the caller asks for that.
#[inline]
pub fn lend<T: Borrow<U>, U: ?Sized>(field: &Option<T>) -> Option<&U> {
    field.as_ref().map(T::borrow)
}

impl<T: Alternatives> FromPlain<Value, (Via<1>, FromJson)> for T {
    fn from_plain(value: Value) -> Result<Self, Error> {
        convert(&value)
    }

    fn is_null(value: &Value) -> bool {
        value.is_null()
    }
}
