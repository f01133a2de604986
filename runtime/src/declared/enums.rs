//! Enums whose variants are values.

use std::any::TypeId;

use super::driver::Driver;
use crate::by_address::ByAddress;
use crate::check::messages::{not_among, unlisted};
use crate::error::{Error, Rule};
use crate::read::tree::give;
use crate::read::{Context, Exact, Input};
use crate::shape::names::{Index, same};
use crate::shape::{Form, Kind, Kinds, Literal, Shape};
use crate::value::preview::error_about;
use crate::value::{Data, Identity, Node, View, Walk, equal};

/// A generated enum that lists values.
pub trait Listing: Clone + 'static {
    /// `&str`, or any [`Literal`].
    type Value: Listed;

    /// The variants that stand for one value, in their order.
    const VARIANTS: &'static [Self];

    /// The value of each of those.
    const VALUES: &'static [Self::Value];
}

/// One that has no other variants.
pub trait Ordinal: Copy {
    /// The place of the variant.
    fn place(self) -> usize;
}

pub type Variants<T> = std::iter::Copied<std::slice::Iter<'static, T>>;

pub fn variants_of<T: Listing + Copy>() -> Variants<T> {
    T::VARIANTS.iter().copied()
}

/// A value that an enum lists.
pub trait Listed: Sized + 'static {
    fn view(&self) -> View<'_>;

    fn as_data(&self) -> &dyn Data;

    /// The place of `value` among `all`.
    fn find(value: &dyn Data, all: &'static &'static [Self]) -> Option<usize>;
}

type Strings = &'static [&'static str];

/// Inlined, a short list is compared as a `match` would be.
#[inline(always)]
fn find_string(text: &str, all: &'static Strings) -> Option<usize> {
    /// Up to here comparing with each is cheaper than hashing.
    const FEW: usize = 16;
    if all.len() > FEW {
        return find_by_index(text, all);
    }
    all.iter().position(|listed| same(listed.as_bytes(), text.as_bytes()))
}

fn find_by_index(text: &str, all: &'static Strings) -> Option<usize> {
    static INDEXES: ByAddress<Strings, Index> = ByAddress::new();
    INDEXES.get(all, |all| Index::of(all.iter().copied())).find(text)
}

impl Listed for &'static str {
    #[inline]
    fn view(&self) -> View<'_> {
        View::Str(self)
    }

    fn as_data(&self) -> &dyn Data {
        self
    }

    #[inline]
    fn find(value: &dyn Data, all: &'static &'static [Self]) -> Option<usize> {
        if let View::Str(text) = value.view() { find_string(text, all) } else { None }
    }
}

impl Listed for Literal {
    #[inline]
    fn view(&self) -> View<'_> {
        Data::view(self)
    }

    fn as_data(&self) -> &dyn Data {
        self
    }

    fn find(value: &dyn Data, all: &'static &'static [Self]) -> Option<usize> {
        all.iter().position(|listed| equal(listed, value))
    }
}

/// For an enum of strings.
pub enum AsStrings {}

impl<T: Listing<Value = &'static str> + Ordinal> Driver<T> for AsStrings {
    const SHAPE: Shape = Shape::new(Kinds::STRING, Form::Strings(T::VALUES));

    #[inline]
    fn read(input: Input<'_>, _: &mut Context) -> Result<T, Error> {
        match place_of_string(input, const { &T::VALUES }) {
            Ok(place) => Ok(T::VARIANTS[place]),
            Err(error) => Err(error),
        }
    }

    #[inline]
    fn view(value: &T) -> View<'_> {
        View::Str(T::VALUES[value.place()])
    }
}

#[inline(always)]
fn place_of_string(input: Input<'_>, all: &'static Strings) -> Result<usize, Error> {
    let place = if let Input::Str(text) = input { find_string(text, all) } else { None };
    place.ok_or_else(|| not_listed(input, all.iter().map(|text| text as _).collect()))
}

/// For an enum of any values.
pub enum AsValues {}

impl<T: Listing<Value = Literal> + Ordinal> Driver<T> for AsValues {
    const SHAPE: Shape = shape_of(T::VALUES);

    fn read(input: Input<'_>, cx: &mut Context) -> Result<T, Error> {
        place_of_value(&Node::read(input, cx)?, T::VALUES).map(|place| T::VARIANTS[place])
    }

    fn view(value: &T) -> View<'_> {
        Data::view(&T::VALUES[value.place()])
    }
}

/// A source that has only strings needs the JSON types of the values.
const fn shape_of(values: &[Literal]) -> Shape {
    let (mut kinds, mut index) = (Kinds::NONE, 0);
    while index < values.len() {
        kinds = kinds.or(match values[index] {
            Literal::Null => Kinds::NULL,
            Literal::Bool(_) => Kinds::BOOLEAN,
            Literal::Int(_) | Literal::Float(_) => Kinds::NUMBER,
            _ => return Shape::ANY,
        });
        index += 1;
    }
    Shape::of(kinds)
}

fn place_of_value(value: &Node, all: &[Literal]) -> Result<usize, Error> {
    let place = all.iter().position(|listed| equal(listed, value));
    place.ok_or_else(|| not_among(value, &all.iter().map(|listed| listed as _).collect::<Vec<_>>()))
}

#[cold]
pub(super) fn not_listed(input: Input<'_>, listed: Vec<&dyn Data>) -> Error {
    let (rule, complaint) = unlisted(&listed);
    input.refuse(rule, complaint)
}

/// An enum with a variant for the values that it does not list.
pub trait OpenEnum: Listing {
    type Other: Exact;

    fn other(value: Self::Other) -> Self;

    /// The place of the variant among those that are listed, or else the value that it holds.
    fn place(&self) -> Result<usize, &Self::Other>;
}

#[inline]
pub fn listed<T: Listing>(value: &dyn Data) -> Option<T> {
    T::Value::find(value, const { &T::VALUES }).map(|place| T::VARIANTS[place].clone())
}

pub enum AsOpenEnum {}

impl<T: OpenEnum> Driver<T> for AsOpenEnum {
    const SHAPE: Shape =
        if T::Other::SHAPE.kinds.within(Kinds::NUMBER) { Shape::of(Kinds::NUMBER) } else { Shape::ANY };
    const IS_TOLERANT: bool = T::Other::IS_TOLERANT;

    #[inline]
    fn read(input: Input<'_>, cx: &mut Context) -> Result<T, Error> {
        let listed = match input {
            Input::Str(text) => listed(&text),
            Input::Number(number) => listed::<T>(&number),
            _ => None,
        };
        listed.map_or_else(|| T::Other::read(input, cx).map(T::other), Ok)
    }

    #[inline]
    fn view(value: &T) -> View<'_> {
        value.place().map_or_else(Data::view, |place| T::VALUES[place].view())
    }

    /// Refuses a listed value in the variant for the others, since it would be read back as its own variant.
    fn check(value: &T, walk: &mut Walk) -> Result<(), Error> {
        let Err(other) = value.place() else { return Ok(()) };
        other.check(walk)?;
        match listed::<T>(other) {
            Some(_) => {
                Err(error_about(other, Rule::Misplaced, "has a variant of its own: make it by `parse` or `into`"))
            }
            None => Ok(()),
        }
    }

    fn identity(value: &T) -> Identity<'_> {
        match value.place() {
            Ok(_) => Identity::Type(TypeId::of::<T>()),
            Err(other) => Identity::Wrapper(TypeId::of::<T>(), other),
        }
    }
}

/// For a tolerant enum of strings. Only a tolerant read gives its variant for the others.
pub enum AsTolerantStrings {}

/// The same for one of any values.
pub enum AsTolerantValues {}

macro_rules! tolerant_enum {
    ($driver:ty, $listed:ty, $shape:expr) => {
        impl<T: OpenEnum<Value = $listed>> Driver<T> for $driver {
            const SHAPE: Shape = $shape;
            const IS_TOLERANT: bool = true;

            #[inline]
            fn read(input: Input<'_>, cx: &mut Context) -> Result<T, Error> {
                if let Input::Str(text) = input
                    && let Some(variant) = listed(&text)
                {
                    return Ok(variant);
                }
                read_unlisted(&Node::read(input, cx)?, cx)
            }

            #[inline]
            fn view(value: &T) -> View<'_> {
                AsOpenEnum::view(value)
            }

            fn check(value: &T, walk: &mut Walk) -> Result<(), Error> {
                AsOpenEnum::check(value, walk)
            }
        }
    };
}

tolerant_enum!(AsTolerantStrings, &'static str, Shape::new(Kinds::STRING, Form::Strings(T::VALUES)));
tolerant_enum!(AsTolerantValues, Literal, shape_of(T::VALUES));

/// A value of a JSON type that the enum lists none of is no new value, but a wrong one.
fn read_unlisted<T: OpenEnum>(value: &Node, cx: &mut Context) -> Result<T, Error> {
    if let Some(variant) = listed(value) {
        return Ok(variant);
    }
    let all: Vec<&dyn Data> = T::VALUES.iter().map(Listed::as_data).collect();
    let is_like = |listed: &&dyn Data| Kind::KINDS[value.kind() as usize].meets(Kinds::of(*listed));
    if all.iter().any(is_like) && cx.tolerates(1) {
        return give(value, cx, T::Other::read).map(T::other);
    }
    Err(not_among(value, &all))
}

/// The string that `value` is.
#[inline]
pub fn text_of(value: &dyn Data) -> &str {
    if let View::Str(text) = value.view() { text } else { "" }
}

/// The integer that `value` is.
#[inline]
pub fn integer_of(value: &dyn Data) -> i128 {
    if let View::Number(number) = value.view() { number.exact_integer().unwrap_or_default() } else { 0 }
}
