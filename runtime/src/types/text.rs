//! Strings with rules.

use std::borrow::{Borrow, Cow};
use std::cmp::Ordering;
use std::fmt;
use std::marker::PhantomData;
use std::ops::Deref;

use compact_str::CompactString;

use super::Marker;
use crate::UNBOUNDED;
use crate::build::{PlainText, Textual};
use crate::check::strings::{check_format, check_length};
use crate::check::{Constraint, check_constraint, may_meet};
use crate::error::{Error, HIDDEN};
use crate::format::order::{ByText, Order};
use crate::format::{self, Format};
use crate::read::{Context, Exact, Input};
use crate::shape::{Kinds, Shape};
use crate::value::{Data, Identity, View};

/// A string of `MIN` to `MAX` code points that meets the constraint `C` and has the format `F`.
///
/// It keeps the spelling that it was given, and a short one needs no allocation. It compares as a `str` does, except
/// that the formats of [`DateTime`] and [`Time`] are ordered by instant.
///
/// ```
/// use exactify_runtime::Text;
///
/// let name: Text<1, 4> = "déjà".parse()?;
/// assert_eq!(name, "déjà");
/// assert!(Text::<1, 4>::new("").is_err());
/// # Ok::<(), exactify_runtime::Error>(())
/// ```
pub struct Text<const MIN: usize = 0, const MAX: usize = UNBOUNDED, C = (), F = ()>(CompactString, Marker<(C, F)>);

/// A string of any length that meets the constraint `C`, such as a pattern.
pub type Matching<C> = Text<0, UNBOUNDED, C>;

/// A string in the format `F`, one of those in [`format`](mod@format).
pub type Formatted<F, C = ()> = Text<0, UNBOUNDED, C, F>;

/// An RFC 3339 timestamp, as it was spelled.
///
/// Timestamps are ordered by instant, and two spellings of one instant by their text. They are equal only if they are
/// spelled alike.
///
/// ```
/// use exactify_runtime::DateTime;
///
/// let (karachi, london): (DateTime, DateTime) = ("2026-03-04T06:00:00+05:00".parse()?, "2026-03-04T02:00:00Z".parse()?);
/// assert!(karachi < london);
/// # Ok::<(), exactify_runtime::Error>(())
/// ```
///
/// A `&str` has another order, so a map or a set of timestamps is searched by a timestamp.
///
/// ```compile_fail
/// std::collections::BTreeSet::<exactify_runtime::DateTime>::new().contains("2026-03-04T02:00:00Z");
/// ```
///
/// In an expression Rust does not apply the default of `C`. Where nothing else gives the type, write
/// `<DateTime>::try_from(value)`.
pub type DateTime<C = ()> = Formatted<format::DateTime, C>;

/// An RFC 3339 calendar date.
pub type Date<C = ()> = Formatted<format::Date, C>;

/// An RFC 3339 time of day with its offset, as it was spelled.
///
/// Times are ordered as [`DateTime`]s that all have the same date.
pub type Time<C = ()> = Formatted<format::Time, C>;

/// A hyphenated UUID, in the case that it was spelled in.
pub type Uuid<C = ()> = Formatted<format::Uuid, C>;

impl<const MIN: usize, const MAX: usize, C: Constraint, F: Format> Text<MIN, MAX, C, F> {
    /// Checks and copies `text`.
    #[inline(always)]
    pub fn new(text: impl AsRef<str>) -> Result<Self, Error> {
        Self::checked(text.as_ref()).map_err(|error| error.hidden_if(F::IS_SECRET))
    }

    #[inline(always)]
    fn checked(text: &str) -> Result<Self, Error> {
        check_length(text, MIN, MAX)?;
        check_format::<F>(text)?;
        check_constraint::<C>(&text)?;
        Ok(Self(CompactString::new(text), PhantomData))
    }
}

impl<const MIN: usize, const MAX: usize, C, F> Text<MIN, MAX, C, F> {
    pub(crate) fn known_valid(text: String) -> Self {
        Self(text.into(), PhantomData)
    }

    /// The string.
    #[inline]
    pub fn as_str(&self) -> &str {
        &self.0
    }
}

impl<const MIN: usize, const MAX: usize, C: Constraint, F: Format> Exact for Text<MIN, MAX, C, F> {
    const SHAPE: Shape =
        Shape { may_accept: Some(|text| F::accepts(text) && may_meet::<C>(text)), ..Shape::of(Kinds::STRING) };

    // Inlined, the string is built in its field. Returned, it would be copied twice just after it was written.
    #[inline(always)]
    fn read(input: Input<'_>, _: &mut Context) -> Result<Self, Error> {
        match input {
            Input::Str(text) => Self::new(text),
            other => Err(other.wrong_type(Kinds::STRING).hidden_if(F::IS_SECRET)),
        }
    }
}

impl<const MIN: usize, const MAX: usize, C: Constraint, F: Format> Textual for Text<MIN, MAX, C, F> {}

impl<const MIN: usize, const MAX: usize, C: Constraint, F: Format> TryFrom<String> for Text<MIN, MAX, C, F> {
    type Error = Error;

    fn try_from(text: String) -> Result<Self, Error> {
        Self::new(text)
    }
}

impl<const MIN: usize, const MAX: usize, C: Constraint, F: Format> TryFrom<&str> for Text<MIN, MAX, C, F> {
    type Error = Error;

    fn try_from(text: &str) -> Result<Self, Error> {
        Self::new(text)
    }
}

impl<const MIN: usize, const MAX: usize, C: Constraint, F: Format> std::str::FromStr for Text<MIN, MAX, C, F> {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        Self::new(text)
    }
}

like_inner!(plain [const MIN: usize, const MAX: usize, C, F] Text<MIN, MAX, C, F>, CompactString);
with_serde!([const MIN: usize, const MAX: usize, C: Constraint, F: Format] Text<MIN, MAX, C, F>);

impl<const MIN: usize, const MAX: usize, C, F: Format> Data for Text<MIN, MAX, C, F> {
    #[inline]
    fn view(&self) -> View<'_> {
        View::Str(self)
    }

    fn identity(&self) -> Identity<'_> {
        if F::IS_SECRET { Identity::Secret } else { Identity::Plain }
    }
}

impl<const MIN: usize, const MAX: usize, C, F: Format> fmt::Debug for Text<MIN, MAX, C, F> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if F::IS_SECRET { f.write_str(HIDDEN) } else { fmt::Debug::fmt(self.as_str(), f) }
    }
}

impl<const MIN: usize, const MAX: usize, C, F: Format> PartialOrd for Text<MIN, MAX, C, F> {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl<const MIN: usize, const MAX: usize, C, F: Format> Ord for Text<MIN, MAX, C, F> {
    fn cmp(&self, other: &Self) -> Ordering {
        F::Order::compare(self, other)
    }
}

/// Not for timestamps, whose order is not that of their text: a search by `&str` would miss.
impl<const MIN: usize, const MAX: usize, C, F: Format<Order = ByText>> Borrow<str> for Text<MIN, MAX, C, F> {
    fn borrow(&self) -> &str {
        self
    }
}

macro_rules! for_any_text {
    ($($trait:ty { $($body:tt)* })*) => {$(
        impl<const MIN: usize, const MAX: usize, C, F> $trait for Text<MIN, MAX, C, F> { $($body)* }
    )*};
}

for_any_text! {
    Deref {
        type Target = str;
        #[inline]
        fn deref(&self) -> &str { self.as_str() }
    }
    AsRef<str> { fn as_ref(&self) -> &str { self } }
    PlainText { fn plain_text(&self) -> Cow<'_, str> { Cow::Borrowed(self) } }
    fmt::Display { fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result { f.pad(self) } }
}

macro_rules! compares_with {
    ($($other:ty),*) => {$(
        impl<const MIN: usize, const MAX: usize, C, F> PartialEq<$other> for Text<MIN, MAX, C, F> {
            fn eq(&self, other: &$other) -> bool {
                self[..] == other[..]
            }
        }

        impl<const MIN: usize, const MAX: usize, C, F> PartialEq<Text<MIN, MAX, C, F>> for $other {
            fn eq(&self, other: &Text<MIN, MAX, C, F>) -> bool {
                self[..] == other[..]
            }
        }
    )*};
}

compares_with!(str, &str, String);

impl<const MIN: usize, const MAX: usize, C, F> From<Text<MIN, MAX, C, F>> for String {
    fn from(text: Text<MIN, MAX, C, F>) -> Self {
        text.0.into_string()
    }
}

impl<const MAX: usize> Default for Text<0, MAX> {
    fn default() -> Self {
        Self(CompactString::default(), PhantomData)
    }
}
