//! A value under further rules.

use std::marker::PhantomData;
use std::ops::Deref;

use super::Marker;
use super::list::{List, UniqueList};
use crate::build::{FromPlain, IntoField, Via, Whole};
use crate::check::{AcceptsEmpty, Constraint, check_all, check_constraint, may_meet, valid};
use crate::error::{Error, Rule};
use crate::read::{Context, Exact, Input};
use crate::shape::Shape;
use crate::value::{Data, Identity, View, Walk};
use crate::write::to_value;

/// A `T` that also meets the constraint `C`.
///
/// It dereferences to the `T`, so one function that takes a `&T` reads all its narrower forms. It changes only
/// through [`try_edit`](Self::try_edit), so the constraint always holds, unless a tolerant type has read it.
pub struct Checked<T, C>(T, Marker<C>);

impl<T: Exact, C: Constraint> Checked<T, C> {
    /// Checks `value`: a `T` or a plain value as in a builder. An unbuilt builder gets the constants of `C`.
    pub fn new<M>(value: impl IntoField<Self, M>) -> Result<Self, Error> {
        value.into_field()
    }

    /// Makes any change to a copy of the value, and keeps it if it is valid.
    pub fn try_edit(&mut self, edit: impl FnOnce(&mut T)) -> Result<(), Error>
    where
        T: Clone,
    {
        let mut value = self.0.clone();
        edit(&mut value);
        *self = Self::constrained(valid(value)?)?;
        Ok(())
    }

    #[inline]
    fn constrained(value: T) -> Result<Self, Error> {
        check_constraint::<C>(&value)?;
        Ok(Self(value, PhantomData))
    }
}

impl<T, C> Checked<T, C> {
    /// The value, free of the constraint.
    pub fn into_inner(self) -> T {
        self.0
    }
}

/// An empty list or map.
impl<T: Default, C: AcceptsEmpty> Default for Checked<T, C> {
    fn default() -> Self {
        Self(T::default(), PhantomData)
    }
}

macro_rules! lists {
    ($([$($generics:tt)*] $list:ty, |$items:ident, $item:ident| $push:expr, $pop:expr;)*) => {$(
        impl<T: Exact, C: Constraint, $($generics)*> Checked<$list, C> {
            /// Appends `item`, which may be a plain value as in a builder. On an error the list is unchanged.
            pub fn try_push<M>(&mut self, item: impl IntoField<T, M>) -> Result<(), Error> {
                let $items = &mut self.0;
                let $item: T = item.into_field().and_then(valid).map_err(|error| error.at_index($items.len()))?;
                $push;
                let verdict = check_constraint::<C>($items);
                if verdict.is_err() {
                    $pop;
                }
                verdict
            }

            /// Keeps only the items that `keep` accepts. On an error the list is unchanged.
            pub fn try_retain(&mut self, mut keep: impl FnMut(&T) -> bool) -> Result<(), Error>
            where
                T: Clone,
            {
                let kept: Vec<T> = self.iter().filter(|item| keep(item)).cloned().collect();
                *self = Self::constrained(kept.try_into()?)?;
                Ok(())
            }
        }
    )*};
}

lists! {
    [] Vec<T>, |items, item| items.push(item), items.pop();
    [const MIN: usize, const MAX: usize] List<T, MIN, MAX>, |items, item| items.insert_item(items.len(), item)?, items.try_pop()?;
    [const MIN: usize, const MAX: usize] UniqueList<T, MIN, MAX>, |items, item| items.insert_item(items.len(), item)?, items.try_pop()?;
}

impl<T, C> Deref for Checked<T, C> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.0
    }
}

impl<T, C> AsRef<T> for Checked<T, C> {
    fn as_ref(&self) -> &T {
        &self.0
    }
}

impl<T: Data, C> Data for Checked<T, C> {
    #[inline]
    fn view(&self) -> View<'_> {
        self.0.view()
    }

    #[inline]
    fn check(&self, walk: &mut Walk) -> Result<(), Error> {
        self.0.check(walk)
    }

    fn identity(&self) -> Identity<'_> {
        self.0.identity()
    }
}

impl<T: Exact, C: Constraint> Exact for Checked<T, C> {
    const SECRET_KEYS: &'static [&'static str] = T::SECRET_KEYS;
    const IS_TOLERANT: bool = C::IS_TOLERANT;
    const SHAPE: Shape = Shape { may_accept: Some(|text| T::SHAPE.allows(text) && may_meet::<C>(text)), ..T::SHAPE };

    #[inline]
    fn read(input: Input<'_>, cx: &mut Context) -> Result<Self, Error> {
        let number = if let Input::Number(number) = input { Some(number) } else { None };
        let is_surveyed = match (&cx.faults, C::CHECK) {
            (Some(faults), Some(rules)) => {
                input.node().map(|json| check_all(json, rules, faults)).transpose()?.is_some()
            }
            _ => false,
        };
        match T::read(input, cx) {
            Ok(value) if is_surveyed => Ok(Self(value, PhantomData)),
            Ok(value) if const { C::IS_TOLERANT } && cx.tolerance.is_some() => {
                cx.tolerates(usize::from(check_constraint::<C>(&value).is_err()));
                Ok(Self(value, PhantomData))
            }
            Ok(value) => Self::constrained(value),
            // A lack of room comes last, since it tells a union that the schema accepts the number.
            Err(error) => Err(number
                .filter(|_| error.rule() == Rule::NumberRange)
                .and_then(|it| check_constraint::<C>(&it).err())
                .unwrap_or(error)),
        }
    }
}

impl<V, T: Exact + FromPlain<V, M>, C: Constraint, M> FromPlain<V, (Via<0>, M)> for Checked<T, C> {
    fn from_plain(value: V) -> Result<Self, Error> {
        let value = T::with_presets(value, C::PRESETS)?;
        match check_constraint::<C>(&value) {
            Ok(()) => Ok(Self(value, PhantomData)),
            // The rule may hold once others have added their items and members.
            Err(error) if error.rule() == Rule::Cel && matches!(value.view(), View::Array(_) | View::Object(_)) => {
                Err(error.with_partial(to_value(&value, 0)))
            }
            Err(error) => Err(error),
        }
    }

    fn is_null(value: &V) -> bool {
        T::is_null(value)
    }
}

impl<T: Clone, C> Whole for Checked<T, C> {}
impl<T: Copy, C> Copy for Checked<T, C> {}

like_inner!([T, C] Checked<T, C>, T);
with_serde!([T: Exact, C: Constraint] Checked<T, C>);
