//! A value that the schema requires, and that a server may not have sent.

use std::fmt;
use std::hash::{Hash, Hasher};

use serde_json::Value;

use crate::build::{FromPlain, Via, Whole};
use crate::error::{Error, Rule};
use crate::read::reader::overwrite;
use crate::read::tolerant::attempt;
use crate::read::{Context, Exact, Input, Reader, Slot};
use crate::shape::{Kinds, Literal, Shape};
use crate::value::{Data, Identity, Node, View, Walk, equal};
use crate::write::to_value;

/// A required member, an item or the value of a map, in a module that was generated with `--tolerant`.
///
/// It is a `T`, or else it says why not. A value that is no `T` is kept, and written back as it came.
#[derive(Clone)]
pub struct Expected<T>(State<T>);

#[derive(Clone)]
enum State<T> {
    Fits(T),
    /// With its member's name, if it has one.
    Absent(Option<&'static str>),
    Unfit(Box<(Node, Error)>),
}

impl<T> Expected<T> {
    /// The value.
    ///
    /// # Errors
    ///
    /// If it is absent or does not fit. The error's pointer is the member's name.
    pub fn get(&self) -> Result<&T, Error> {
        match &self.0 {
            State::Fits(value) => Ok(value),
            other => Err(other.error()),
        }
    }

    /// The value for editing. It fails as [`get`](Self::get) does.
    pub fn get_mut(&mut self) -> Result<&mut T, Error> {
        match &mut self.0 {
            State::Fits(value) => Ok(value),
            other => Err(other.error()),
        }
    }

    /// The value itself. It fails as [`get`](Self::get) does.
    pub fn into_result(self) -> Result<T, Error> {
        match self.0 {
            State::Fits(value) => Ok(value),
            other => Err(other.error()),
        }
    }

    /// The value for editing, after `fallback` has taken the place of an absent or unfit one.
    pub fn get_or_insert(&mut self, fallback: T) -> &mut T {
        if self.ok().is_none() {
            self.0 = State::Fits(fallback);
        }
        let State::Fits(value) = &mut self.0 else { unreachable!("it has just been filled") };
        value
    }

    /// The value, unless it is absent or does not fit.
    #[inline]
    pub const fn ok(&self) -> Option<&T> {
        if let State::Fits(value) = &self.0 { Some(value) } else { None }
    }

    /// Whether the document had no such member.
    pub const fn is_absent(&self) -> bool {
        matches!(self.0, State::Absent(_))
    }

    /// What came in place of a `T`, unless a number in it has more digits than a [`Value`] holds.
    pub fn unfit_value(&self) -> Option<Value> {
        to_value(self.unfit()?, 0).ok()
    }

    pub(crate) fn unfit(&self) -> Option<&dyn Data> {
        if let State::Unfit(unfit) = &self.0 { Some(&unfit.0) } else { None }
    }
}

impl<T> State<T> {
    #[cold]
    fn error(&self) -> Error {
        match self {
            Self::Unfit(unfit) => unfit.1.clone(),
            Self::Absent(Some(key)) => Error::missing(key),
            _ => Error::new(Rule::Required, "this required value is missing"),
        }
    }
}

/// An absent value.
impl<T> Default for Expected<T> {
    #[inline]
    fn default() -> Self {
        Self(State::Absent(None))
    }
}

impl<T> From<T> for Expected<T> {
    fn from(value: T) -> Self {
        Self(State::Fits(value))
    }
}

/// A value that fits shows as itself. One that does not shows only as its error, which hides a password.
impl<T: fmt::Debug> fmt::Debug for Expected<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.0 {
            State::Fits(value) => value.fmt(f),
            State::Absent(_) => f.write_str("Absent"),
            State::Unfit(unfit) => write!(f, "Unfit({})", unfit.1),
        }
    }
}

impl<T: PartialEq> PartialEq for Expected<T> {
    fn eq(&self, other: &Self) -> bool {
        match (self.unfit(), other.unfit()) {
            (Some(own), Some(other)) => equal(own, other),
            (None, None) => self.ok() == other.ok(),
            _ => false,
        }
    }
}

impl<T: Eq> Eq for Expected<T> {}

impl<T: Hash> Hash for Expected<T> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.ok().hash(state);
    }
}

impl<T: Data> Data for Expected<T> {
    #[inline]
    fn view(&self) -> View<'_> {
        match &self.0 {
            State::Fits(value) => value.view(),
            State::Unfit(unfit) => unfit.0.view(),
            State::Absent(_) => View::Null,
        }
    }

    /// A struct leaves an absent member out, but a list has nothing to write for it.
    #[inline]
    fn check(&self, walk: &mut Walk) -> Result<(), Error> {
        match &self.0 {
            State::Fits(value) => value.check(walk),
            State::Unfit(_) => Ok(()),
            absent => Err(absent.error()),
        }
    }

    fn identity(&self) -> Identity<'_> {
        self.ok().map_or(Identity::Untyped, T::identity)
    }
}

impl<T: Exact> Exact for Expected<T> {
    const SHAPE: Shape = T::SHAPE;
    const SECRET_KEYS: &'static [&'static str] = T::SECRET_KEYS;
    const IS_TOLERANT: bool = true;

    #[inline]
    fn read(input: Input<'_>, cx: &mut Context) -> Result<Self, Error> {
        if cx.tolerance.is_some() { read_tolerantly(input, cx) } else { T::read(input, cx).map(Self::from) }
    }
}

#[inline(never)]
fn read_tolerantly<T: Exact>(input: Input<'_>, cx: &mut Context) -> Result<Expected<T>, Error> {
    let mut slot = None;
    Ok(Expected(match attempt(input, &mut slot, cx)? {
        Some((value, error)) => State::Unfit(Box::new((value, error.without_secrets(T::SECRET_KEYS)))),
        None => slot.map_or(State::Absent(None), State::Fits),
    }))
}

impl<T: Exact> Reader for Expected<T> {
    fn kinds(&self) -> Kinds {
        T::SHAPE.kinds
    }

    fn accept(&mut self, input: Input<'_>, cx: &mut Context) -> Result<(), Error> {
        if !self.is_absent() {
            return Err(Error::duplicate_key());
        }
        match Self::read(input, cx) {
            Ok(value) => overwrite(self, value),
            Err(error) => return Err(error),
        }
        Ok(())
    }
}

impl<T: Exact> Slot for Expected<T> {
    fn is_filled(&self) -> bool {
        self.ok().is_some()
    }

    fn note_key(&mut self, key: &'static str) {
        match &mut self.0 {
            State::Absent(name) => *name = Some(key),
            State::Unfit(unfit) => unfit.1 = unfit.1.clone().within(key),
            State::Fits(_) => {}
        }
    }
}

impl<T: Clone> Whole for Expected<T> {}

impl<V, T: FromPlain<V, M>, M> FromPlain<V, (Via<0>, M)> for Expected<T> {
    fn from_plain(value: V) -> Result<Self, Error> {
        T::from_plain(value).map(Self::from)
    }

    fn with_presets(value: V, presets: &[(&str, Literal)]) -> Result<Self, Error> {
        T::with_presets(value, presets).map(Self::from)
    }
}

with_serde!([T: Exact] Expected<T>);
