//! A string or a number whose rules a server may have broken.

use std::fmt;
use std::hash::{Hash, Hasher};
use std::ops::Deref;

use compact_str::CompactString;

use crate::build::{FromPlain, Numeric, Via, Whole};
use crate::error::{Error, HIDDEN};
use crate::number::Num;
use crate::read::{Context, Exact, Input};
use crate::shape::{Kind, Shape};
use crate::value::{Data, Identity, Node, View};
use crate::write::text::display_scalar;

/// A string or a number with rules, in a module that was generated with `--tolerant`.
///
/// A string dereferences to `str`, and a number has [`as_f64`](Self::as_f64) and the like, whether or not it keeps its
/// rules. [`exact`](Self::exact) gives the `T` that does.
#[derive(Clone)]
pub struct Loose<T>(Result<T, Box<(Node, Error)>>);

impl<T> Loose<T> {
    /// The value as the type that holds its rules.
    ///
    /// # Errors
    ///
    /// If it breaks one.
    pub fn exact(&self) -> Result<&T, Error> {
        self.0.as_ref().map_err(|unfit| unfit.1.clone())
    }
}

impl<T: Deref<Target = str>> Loose<T> {
    /// The string.
    pub fn as_str(&self) -> &str {
        match &self.0 {
            Ok(text) => text,
            Err(unfit) => unfit.0.as_str().unwrap_or_default(),
        }
    }
}

impl<T: Numeric> Loose<T> {
    fn number(&self) -> Num {
        if let View::Number(number) = self.view() { number } else { Num::Unsigned(0) }
    }

    /// The nearest float.
    pub fn as_f64(&self) -> f64 {
        self.number().to_f64()
    }

    /// The number, if it is an integer that an `i64` holds.
    pub fn as_i64(&self) -> Option<i64> {
        self.number().exact_integer()?.try_into().ok()
    }

    /// The number, if it is an integer that a `u64` holds.
    pub fn as_u64(&self) -> Option<u64> {
        self.number().exact_integer()?.try_into().ok()
    }
}

impl<T: Deref<Target = str>> Deref for Loose<T> {
    type Target = str;

    fn deref(&self) -> &str {
        self.as_str()
    }
}

impl<T: Deref<Target = str>> AsRef<str> for Loose<T> {
    fn as_ref(&self) -> &str {
        self
    }
}

impl<T: Deref<Target = str>> PartialEq<str> for Loose<T> {
    fn eq(&self, other: &str) -> bool {
        self.as_str() == other
    }
}

impl<T: Deref<Target = str>> PartialEq<&str> for Loose<T> {
    fn eq(&self, other: &&str) -> bool {
        self.as_str() == *other
    }
}

impl<T> From<T> for Loose<T> {
    fn from(value: T) -> Self {
        Self(Ok(value))
    }
}

impl<T: Data + PartialEq> PartialEq for Loose<T> {
    fn eq(&self, other: &Self) -> bool {
        match (&self.0, &other.0) {
            (Ok(own), Ok(other)) => own == other,
            _ => crate::value::equal(self, other),
        }
    }
}

impl<T: Data + Eq> Eq for Loose<T> {}

impl<T: Hash> Hash for Loose<T> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.0.as_ref().ok().hash(state);
    }
}

impl<T: Data + fmt::Debug> fmt::Debug for Loose<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (&self.0, self.view()) {
            (Ok(value), _) => value.fmt(f),
            _ if matches!(self.identity(), Identity::Secret) => f.write_str(HIDDEN),
            (_, View::Str(text)) => text.fmt(f),
            _ => display_scalar(self, f),
        }
    }
}

impl<T: Data + fmt::Display> fmt::Display for Loose<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.0 {
            Ok(value) => value.fmt(f),
            Err(_) => display_scalar(self, f),
        }
    }
}

impl<T: Data> Data for Loose<T> {
    #[inline]
    fn view(&self) -> View<'_> {
        match &self.0 {
            Ok(value) => value.view(),
            Err(unfit) => unfit.0.view(),
        }
    }

    fn identity(&self) -> Identity<'_> {
        match &self.0 {
            Ok(value) => value.identity(),
            Err(unfit) if unfit.1.value() == Some(HIDDEN) => Identity::Secret,
            Err(_) => Identity::Plain,
        }
    }
}

impl<T: Exact> Exact for Loose<T> {
    const SHAPE: Shape = T::SHAPE;
    const IS_TOLERANT: bool = true;

    #[inline]
    fn read(input: Input<'_>, cx: &mut Context) -> Result<Self, Error> {
        if cx.tolerance.is_none() {
            return T::read(input, cx).map(Self::from);
        }
        let value = match input {
            Input::Str(text) => Node::Str(CompactString::from(text)),
            Input::Number(number) => Node::Number(number),
            _ => Node::Null,
        };
        match T::read(input, cx) {
            // A fraction in place of an integer is still a number.
            Err(error) if value.kind() != Kind::Null && T::SHAPE.kinds.meets(Kind::KINDS[value.kind() as usize]) => {
                cx.tolerates(1);
                Ok(Self(Err(Box::new((value, error)))))
            }
            outcome => outcome.map(Self::from),
        }
    }
}

impl<T: Clone> Whole for Loose<T> {}

impl<V, T: FromPlain<V, M>, M> FromPlain<V, (Via<0>, M)> for Loose<T> {
    fn from_plain(value: V) -> Result<Self, Error> {
        T::from_plain(value).map(Self::from)
    }
}

with_serde!([T: Exact] Loose<T>);
