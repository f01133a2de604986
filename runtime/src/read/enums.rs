//! Enums whose variants are values.

use super::names::{Index, Names};
use super::node::Node;
use super::{Exact, Input};
use crate::error::{Error, Rule, listing};
use crate::view::{Data, Literal, View, equal};

/// An enum of strings.
pub trait StringEnum: Copy + 'static {
    /// Every variant with its string, in the order of declaration.
    const VARIANTS: &'static [(Self, &'static str)];

    /// The type's own index of those strings.
    fn names() -> &'static Names;
}

/// An enum of any JSON values.
pub trait ValueEnum: Copy + 'static {
    /// Every variant with its value, in the order of declaration.
    const VARIANTS: &'static [(Self, Literal)];
}

/// An enum with a variant for the values that it does not list.
#[doc(hidden)]
pub trait OpenEnum: Sized {
    fn listed(value: View<'_>) -> Option<Self>;
}

/// Reads a listed value, or else any by `other`.
#[inline]
pub fn read_open_enum<T: OpenEnum>(input: Input<'_>, other: fn(Input<'_>) -> Result<T, Error>) -> Result<T, Error> {
    let listed = match input {
        Input::Str(text) => T::listed(View::Str(text)),
        Input::Number(number) => T::listed(View::Number(number)),
        _ => None,
    };
    listed.map_or_else(|| other(input), Ok)
}

/// Reads an enum of strings.
#[inline]
pub fn read_string_enum<T: StringEnum>(input: Input<'_>) -> Result<T, Error> {
    if let Input::Str(text) = input
        && let Some(variant) = listed(text)
    {
        return Ok(variant);
    }
    Err(not_listed(input, T::VARIANTS.len(), &|index| &T::VARIANTS[index].1))
}

/// The strings of the variants, in their order.
#[inline]
pub fn index_of<T: StringEnum>() -> &'static Index {
    T::names().index(T::VARIANTS.len(), &|place| T::VARIANTS[place].1)
}

#[inline]
fn listed<T: StringEnum>(text: &str) -> Option<T> {
    /// Up to here comparing with each is cheaper than hashing.
    const FEW: usize = 16;
    if const { T::VARIANTS.len() > FEW } {
        return Some(T::VARIANTS[index_of::<T>().find(text)?].0);
    }
    // With no iterators, whose adapters would be compiled again for every enum.
    let mut left = T::VARIANTS;
    while let [(variant, spelling), rest @ ..] = left {
        if *spelling == text {
            return Some(*variant);
        }
        left = rest;
    }
    None
}

/// Reads an enum of any JSON values.
pub fn read_value_enum<T: ValueEnum>(input: Input<'_>) -> Result<T, Error> {
    let value = Node::read(input)?;
    match T::VARIANTS.iter().find(|(_, choice)| equal(choice, &value)) {
        Some(&(variant, _)) => Ok(variant),
        None => Err(not_among(&value, &T::VARIANTS.iter().map(|(_, choice)| choice as _).collect::<Vec<_>>())),
    }
}

#[cold]
pub(super) fn not_listed(input: Input<'_>, count: usize, listed: &dyn Fn(usize) -> &'static dyn Data) -> Error {
    let (rule, complaint) = complaint(&(0..count).map(listed).collect::<Vec<_>>());
    input.refuse(rule, complaint)
}

#[cold]
pub(crate) fn not_among(value: &dyn Data, allowed: &[&dyn Data]) -> Error {
    let (rule, complaint) = complaint(allowed);
    Error::about(value, rule, complaint)
}

fn complaint(allowed: &[&dyn Data]) -> (Rule, String) {
    let listed = listing(allowed.iter().copied());
    match allowed {
        [_] => (Rule::Const, format!("is not the const {listed}")),
        _ => (Rule::Enum, format!("is not in the enum {listed}")),
    }
}
