//! How builders turn plain values into fields.
//!
//! Each conversion has a marker type of its own, which the compiler infers. That lets conversions overlap on
//! paper, as "any iterator" and "an `Option`" do.

use std::borrow::Cow;

use serde_json::Value;

use crate::Map;
use crate::error::Error;
use crate::layout::Layout;
use crate::num::Num;
use crate::read::tree::convert;
use crate::read::{Exact, Input};
use crate::types::member_map::MemberMap;
use crate::view::Literal;

/// A plain value that a builder accepts for a field of type `T`. The compiler infers `M`.
///
/// | Field | Accepts |
/// | --- | --- |
/// | any type | itself |
/// | a string, or an enum of strings | `&str`, `String`, any [`Text`](crate::Text) |
/// | a [`DateTime`](crate::DateTime) | also a [`SystemTime`](std::time::SystemTime) |
/// | a number | any primitive integer or float, any of this crate's numbers |
/// | a list | an iterator of what its items accept |
/// | a map | an iterator of names and what its values accept, or a JSON object as a [`Value`] |
/// | a struct | its builder, unbuilt, or JSON as a [`Value`] |
/// | [`Nullable<T>`](crate::Nullable) | what `T` accepts, or [`Null`](crate::Null) |
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot become a field of type `{T}`",
    note = "the documentation of `exactify_runtime::IntoField` lists what each field accepts"
)]
pub trait IntoField<T, M> {
    /// Converts the value and checks it against the field's rules.
    fn into_field(self) -> Result<T, Error>;
}

#[diagnostic::do_not_recommend]
impl<V, T: FromPlain<V, M>, M> IntoField<T, M> for V {
    fn into_field(self) -> Result<T, Error> {
        T::from_plain(self)
    }
}

/// What [`IntoField`] accepts, or an `Option` of that.
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot become an optional field of type `{T}`",
    note = "the documentation of `exactify_runtime::IntoField` lists what each field accepts"
)]
pub trait IntoOptionalField<T, M> {
    /// Converts the value, if there is one, and checks it against the field's rules.
    fn into_optional_field(self) -> Result<Option<T>, Error>;
}

#[diagnostic::do_not_recommend]
impl<V: IntoField<T, M>, T, M> IntoOptionalField<T, (Present, M)> for V {
    fn into_optional_field(self) -> Result<Option<T>, Error> {
        self.into_field().map(Some)
    }
}

#[diagnostic::do_not_recommend]
impl<V: IntoField<T, M>, T, M> IntoOptionalField<T, Option<M>> for Option<V> {
    fn into_optional_field(self) -> Result<Option<T>, Error> {
        self.map(V::into_field).transpose()
    }
}

/// [`IntoField`] seen from the field's type, so that generated code may implement it.
#[doc(hidden)]
pub trait FromPlain<V, M>: Sized {
    fn from_plain(value: V) -> Result<Self, Error>;

    /// The same, where the enclosing type fixes some members.
    fn with_presets(value: V, _presets: &[(&str, Literal)]) -> Result<Self, Error> {
        Self::from_plain(value)
    }
}

pub enum Same {}
pub enum Cloned {}
pub enum Present {}
pub enum Built {}
pub enum FromText {}
pub enum FromNumber {}
pub enum FromBool {}
pub enum FromJson {}
pub enum Each {}
/// The conversion into a wrapper or variant number `N`, by way of the type inside.
pub enum Via<const N: usize> {}

/// A type that is accepted as itself.
pub trait Whole: Clone {}
/// A type that may be read from a string.
pub trait Textual: Exact {}
/// A type that may be read from a number.
pub trait Numeric: Exact {}
/// A type that may be read from a boolean.
pub trait Boolean: Exact {}

impl<T: Whole> FromPlain<T, Same> for T {
    fn from_plain(value: T) -> Result<Self, Error> {
        Ok(value)
    }
}

impl<T: Whole> FromPlain<&T, Cloned> for T {
    fn from_plain(value: &T) -> Result<Self, Error> {
        Ok(value.clone())
    }
}

#[doc(hidden)]
pub trait PlainText {
    fn plain_text(&self) -> Cow<'_, str>;
}

#[doc(hidden)]
pub trait PlainNumber {
    fn plain_number(&self) -> Result<Num, Error>;
}

impl<T: Textual, V: PlainText> FromPlain<V, FromText> for T {
    fn from_plain(value: V) -> Result<Self, Error> {
        T::read(Input::Str(&value.plain_text()))
    }
}

impl<T: Numeric, V: PlainNumber> FromPlain<V, FromNumber> for T {
    fn from_plain(value: V) -> Result<Self, Error> {
        T::read(Input::Number(value.plain_number()?))
    }
}

impl<T: Boolean> FromPlain<bool, FromBool> for T {
    fn from_plain(value: bool) -> Result<Self, Error> {
        T::read(Input::Bool(value))
    }
}

macro_rules! plain_text {
    ($($text:ty),*) => {$(
        impl PlainText for $text {
            fn plain_text(&self) -> Cow<'_, str> {
                Cow::Borrowed(self)
            }
        }
    )*};
}

plain_text!(str, String, Box<str>, Cow<'_, str>);

impl<T: PlainText + ?Sized> PlainText for &T {
    fn plain_text(&self) -> Cow<'_, str> {
        T::plain_text(self)
    }
}

macro_rules! plain_integer {
    ($($integer:ty),*) => {$(
        impl PlainNumber for $integer {
            fn plain_number(&self) -> Result<Num, Error> {
                Ok(Num::from_i128(*self as i128))
            }
        }
    )*};
}

plain_integer!(u8, u16, u32, u64, usize, i8, i16, i32, i64, isize);

impl PlainNumber for i128 {
    fn plain_number(&self) -> Result<Num, Error> {
        Num::from_wide(*self)
    }
}

impl PlainNumber for f64 {
    fn plain_number(&self) -> Result<Num, Error> {
        Num::from_f64(*self)
    }
}

impl PlainNumber for f32 {
    /// By its digits, so that `0.85f32` is written as 0.85.
    fn plain_number(&self) -> Result<Num, Error> {
        Num::from_f64(self.to_string().parse().unwrap_or(f64::NAN))
    }
}

impl<T: PlainNumber> PlainNumber for &T {
    fn plain_number(&self) -> Result<Num, Error> {
        T::plain_number(self)
    }
}

impl<I: IntoIterator, T: FromPlain<I::Item, M>, M> FromPlain<I, (Each, M)> for Vec<T> {
    fn from_plain(items: I) -> Result<Self, Error> {
        let items = items.into_iter().enumerate();
        items.map(|(index, item)| T::from_plain(item).map_err(|error| error.at_index(index))).collect()
    }
}

impl<I, K, V, T, M> FromPlain<I, (Each, M)> for Map<T>
where
    I: IntoIterator<Item = (K, V)>,
    K: Into<String>,
    T: FromPlain<V, M>,
{
    fn from_plain(members: I) -> Result<Self, Error> {
        map_of(members)
    }
}

/// Either kind of map, from names and plain values.
pub(crate) fn map_of<C: MemberMap<Value: FromPlain<V, M>>, V, M>(
    members: impl IntoIterator<Item = (impl Into<String>, V)>,
) -> Result<C, Error> {
    let mut extra = Extra::default();
    members.into_iter().for_each(|(name, value)| extra.insert(name, value));
    extra.finish()
}

impl<T: Exact> FromPlain<Value, FromJson> for Map<T> {
    fn from_plain(value: Value) -> Result<Self, Error> {
        convert(&value)
    }
}

impl<V, T: FromPlain<V, M>, M> FromPlain<V, (Via<0>, M)> for Box<T> {
    fn from_plain(value: V) -> Result<Self, Error> {
        T::from_plain(value).map(Box::new)
    }
}

impl<T: Clone> Whole for Box<T> {}

/// A struct with a builder.
#[doc(hidden)]
pub trait Buildable: Sized {
    type Builder: Builder<Self>;
}

/// The builder of a `T`.
#[doc(hidden)]
pub trait Builder<T> {
    fn finish(self) -> Result<T, Error>;

    /// Sets the member `name`, unless the caller has.
    fn preset(&mut self, name: &str, value: &Literal);
}

impl<T: Buildable> FromPlain<T::Builder, Built> for T {
    fn from_plain(builder: T::Builder) -> Result<Self, Error> {
        builder.finish()
    }

    fn with_presets(mut builder: T::Builder, presets: &[(&str, Literal)]) -> Result<Self, Error> {
        presets.iter().for_each(|(name, value)| builder.preset(name, value));
        builder.finish()
    }
}

impl<T: Buildable + Exact> FromPlain<Value, (Built, FromJson)> for T {
    fn from_plain(value: Value) -> Result<Self, Error> {
        convert(&value)
    }
}

/// One field of a builder. An error waits here until `build()`.
#[derive(Debug, Clone)]
pub struct Field<T>(pub(crate) Result<Option<T>, Error>);

impl<T> Default for Field<T> {
    fn default() -> Self {
        Self(Ok(None))
    }
}

impl<T> From<T> for Field<T> {
    fn from(value: T) -> Self {
        Self(Ok(Some(value)))
    }
}

impl<T> From<Option<T>> for Field<T> {
    fn from(value: Option<T>) -> Self {
        Self(Ok(value))
    }
}

#[doc(hidden)]
impl<T> Field<T> {
    pub fn set_result(&mut self, value: Result<T, Error>) {
        self.0 = value.map(Some);
    }

    pub fn preset(&mut self, value: &Literal)
    where
        T: Exact,
    {
        if let Ok(None) = self.0 {
            self.set_result(convert(value));
        }
    }
}

/// The undeclared members of a builder.
#[derive(Debug, Clone)]
pub struct Extra<T> {
    /// Each with its place among them.
    members: Map<(usize, Result<T, Error>)>,
    layout: Option<Layout>,
}

impl<T> Default for Extra<T> {
    fn default() -> Self {
        Self { members: Map::new(), layout: None }
    }
}

impl<C: MemberMap> From<C> for Extra<C::Value> {
    fn from(map: C) -> Self {
        let layout = map.layout().cloned();
        let members = map.into_iter().enumerate().map(|(place, (name, value))| (name, (place, Ok(value))));
        Self { members: members.collect(), layout }
    }
}

#[doc(hidden)]
impl<T> Extra<T> {
    pub fn insert<M>(&mut self, name: impl Into<String>, value: impl IntoField<T, M>) {
        let name = name.into();
        let place = self.members.get(&name).map_or(self.members.len(), |&(place, _)| place);
        self.members.insert(name, (place, value.into_field()));
    }

    pub fn finish<C: MemberMap<Value = T>>(self) -> Result<C, Error> {
        let mut members = Vec::with_capacity(self.members.len());
        for (name, (place, value)) in self.members {
            let value = crate::validate::within(&name, value)?;
            members.push((place, (name, value)));
        }
        members.sort_unstable_by_key(|&(place, _)| place);
        let mut map: C = members.into_iter().map(|(_, member)| member).collect();
        self.layout.into_iter().for_each(|layout| map.set_layout(layout));
        Ok(map)
    }
}
