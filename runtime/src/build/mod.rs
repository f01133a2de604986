//! How builders turn plain values into fields.
//!
//! Each conversion has a marker type of its own, which the compiler infers. That lets conversions overlap on
//! paper, as "any iterator" and "an `Option`" do.

mod collections;
mod scalars;

#[cfg(feature = "indexmap")]
pub(crate) use self::collections::map_of;
pub(crate) use self::collections::{list_of, partial_of};
pub use self::scalars::{PlainScalar, PlainText, parse_scalar};
use crate::error::Error;
use crate::read::Exact;
use crate::shape::Literal;

/// A plain value that a builder accepts for a field of type `T`. The compiler infers `M`.
///
/// | Field | Accepts |
/// | --- | --- |
/// | any type | itself |
/// | a string, or an enum of strings | `&str`, `String`, any [`Text`](crate::Text) |
/// | a [`DateTime`](crate::DateTime) or a [`Date`](crate::Date) | also a [`SystemTime`](std::time::SystemTime) |
/// | a number | any primitive integer or float, any of this crate's numbers |
/// | a list | an iterator of what its items accept |
/// | a map | an iterator of names and what its values accept, or a JSON object as a [`Value`](serde_json::Value) |
/// | a struct | its builder, unbuilt, or JSON as a [`Value`](serde_json::Value) |
/// | a union | JSON as a [`Value`](serde_json::Value), or what makes just one of its variants |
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

    /// Whether `value` is JSON's `null`, which a `Nullable` around the type then takes.
    fn is_null(_value: &V) -> bool {
        false
    }

    /// [`from_plain`](Self::from_plain), where the enclosing type fixes some members.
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

impl<V, T: FromPlain<V, M>, M> FromPlain<V, (Via<0>, M)> for Box<T> {
    fn from_plain(value: V) -> Result<Self, Error> {
        T::from_plain(value).map(Box::new)
    }

    fn is_null(value: &V) -> bool {
        T::is_null(value)
    }
}
