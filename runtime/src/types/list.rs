//! Arrays with item counts and uniqueness.

use std::ops::{Deref, DerefMut};

use super::item_index::{ItemIndex, NoIndex};
use crate::UNBOUNDED;
use crate::build::{Each, FromPlain, IntoField, list_of};
use crate::check::arrays::{check_count, check_unique, check_unique_items};
use crate::check::messages::repeated;
use crate::error::Error;
use crate::read::reader::filled;
use crate::read::{Context, Exact, Input, Items};
use crate::shape::{Kinds, Shape};
use crate::value::{Data, Node, View};

/// In a survey, notes the faults of the array as a whole.
#[inline]
fn is_surveyed(items: &dyn Items, min: usize, max: usize, is_unique: bool, cx: &Context) -> bool {
    let Some(faults) = &cx.faults else { return false };
    let Some(Node::Array(items)) = items.node() else { return false };
    let verdicts = [check_count(items.len(), min, max), if is_unique { check_unique(items) } else { Ok(()) }];
    verdicts.into_iter().filter_map(Result::err).for_each(|error| faults.note(error));
    true
}

macro_rules! list {
    ($(#[$doc:meta])* $name:ident, unique: $unique:literal, $index:ident) => {
        $(#[$doc])*
        pub struct $name<T, const MIN: usize = 0, const MAX: usize = UNBOUNDED>(Vec<T>, $index);

        impl<T: Exact, const MIN: usize, const MAX: usize> $name<T, MIN, MAX> {
            /// Collects and checks `items`, which may be plain values as in a builder.
            pub fn new<M>(items: impl IntoIterator<Item: IntoField<T, M>>) -> Result<Self, Error> {
                let mut count = 0;
                let list = list_of::<T>(items.into_iter().inspect(|_| count += 1).map(IntoField::into_field));
                match (list, check_count(count, 0, MAX)) {
                    // Too many items are too many in a partial list too.
                    (Err(error), Err(too_many)) => Err(error.with_partial(Err(too_many))),
                    (list, _) => list?.try_into(),
                }
            }

            /// Appends `item`. On an error the list is unchanged, as with every `try_` method.
            pub fn try_push<M>(&mut self, item: impl IntoField<T, M>) -> Result<(), Error> {
                self.try_insert(self.len(), item)
            }

            /// Inserts `item` at `index`, or at the end if the list is shorter.
            pub fn try_insert<M>(&mut self, index: usize, item: impl IntoField<T, M>) -> Result<(), Error> {
                let index = index.min(self.len());
                self.insert_item(index, item.into_field().map_err(|error| error.at_index(index))?)
            }

            pub(super) fn insert_item(&mut self, index: usize, item: T) -> Result<(), Error> {
                check_count(self.len() + 1, MIN, MAX)?;
                if !self.1.admits(&self.0, &item, index) {
                    return Err(repeated(&item, index));
                }
                self.0.insert(index, item);
                Ok(())
            }

            /// Appends all of `items`, or none.
            pub fn try_extend<M>(&mut self, items: impl IntoIterator<Item: IntoField<T, M>>) -> Result<(), Error> {
                // The caller's iterator runs before the list is touched, so not even a panic in it leaves the list invalid.
                let before = self.len();
                let items = items.into_iter().take(MAX.saturating_sub(before).saturating_add(1)).zip(before..);
                let items = items.map(|(item, index)| item.into_field().map_err(|error| error.at_index(index)));
                let items = items.collect::<Result<Vec<T>, Error>>()?;
                check_count(before + items.len(), MIN, MAX)?;
                for item in items {
                    let index = self.len();
                    if !self.1.admits(&self.0, &item, index) {
                        for added in (before..index).rev() {
                            self.remove(added);
                        }
                        return Err(repeated(&item, index));
                    }
                    self.0.push(item);
                }
                Ok(())
            }

            /// Removes the item at `index`, if there is one.
            pub fn try_remove(&mut self, index: usize) -> Result<Option<T>, Error> {
                if index >= self.len() {
                    return Ok(None);
                }
                check_count(self.len() - 1, MIN, MAX)?;
                Ok(Some(self.remove(index)))
            }

            fn remove(&mut self, index: usize) -> T {
                let item = self.0.remove(index);
                self.1.remove(&item, self.0.len());
                item
            }

            /// Removes the last item, if there is one.
            pub fn try_pop(&mut self) -> Result<Option<T>, Error> {
                self.try_remove(self.len().saturating_sub(1))
            }

            /// Keeps only the items that `keep` accepts.
            pub fn try_retain(&mut self, keep: impl FnMut(&T) -> bool) -> Result<(), Error> {
                let kept: Vec<bool> = self.iter().map(keep).collect();
                check_count(kept.iter().filter(|&&kept| kept).count(), MIN, MAX)?;
                let mut kept = kept.into_iter();
                self.0.retain(|_| kept.next().unwrap_or(true));
                self.1 = $index::default();
                Ok(())
            }

            /// Makes any change to a copy of the items, and keeps it if it is valid.
            pub fn try_edit(&mut self, edit: impl FnOnce(&mut Vec<T>)) -> Result<(), Error>
            where
                T: Clone,
            {
                let mut items = self.0.clone();
                edit(&mut items);
                *self = items.try_into()?;
                Ok(())
            }

            #[inline]
            fn check_items(items: &Vec<T>) -> Result<(), Error> {
                check_count(items.len(), MIN, MAX)?;
                if $unique { check_unique_items(items) } else { Ok(()) }
            }
        }

        impl<T, const MIN: usize, const MAX: usize> $name<T, MIN, MAX> {
            /// The items.
            pub fn as_slice(&self) -> &[T] {
                &self.0
            }

            /// The items, free of the list's rules.
            pub fn into_vec(self) -> Vec<T> {
                self.0
            }
        }

        impl<T: Exact, const MIN: usize, const MAX: usize> TryFrom<Vec<T>> for $name<T, MIN, MAX> {
            type Error = Error;

            #[inline]
            fn try_from(items: Vec<T>) -> Result<Self, Error> {
                Self::check_items(&items)?;
                Ok(Self(items, $index::default()))
            }
        }

        impl<T: Exact, const MIN: usize, const MAX: usize> Exact for $name<T, MIN, MAX> {
            const SECRET_KEYS: &'static [&'static str] = T::SECRET_KEYS;
            const IS_TOLERANT: bool = T::IS_TOLERANT;
            const SHAPE: Shape = Shape::of(Kinds::ARRAY);
            const BLANK: Option<fn() -> Self> = Some(|| Self(Vec::new(), $index::default()));

            #[inline]
            fn read(input: Input<'_>, cx: &mut Context) -> Result<Self, Error> {
                filled(input, cx)
            }

            #[inline]
            fn read_into(blank: &mut Self, input: Input<'_>, cx: &mut Context) -> Result<(), Error> {
                let items = input.array()?;
                let has_rules = MIN > 0 || MAX < UNBOUNDED || $unique;
                if has_rules && is_surveyed(items, MIN, MAX, $unique, cx) {
                    return items.read_all(&mut blank.0, UNBOUNDED, cx);
                }
                if const { T::IS_TOLERANT } && cx.tolerance.is_some() {
                    items.read_all(&mut blank.0, UNBOUNDED, cx)?;
                    cx.tolerates(usize::from(Self::check_items(&blank.0).is_err()));
                    return Ok(());
                }
                items.read_all(&mut blank.0, MAX, cx)?;
                Self::check_items(&blank.0)
            }
        }

        impl<T: Data, const MIN: usize, const MAX: usize> Data for $name<T, MIN, MAX> {
            #[inline]
            fn view(&self) -> View<'_> {
                View::Array(&self.0)
            }
        }

        impl<I, T, M, const MIN: usize, const MAX: usize> FromPlain<I, (Each, M)> for $name<T, MIN, MAX>
        where
            I: IntoIterator,
            T: Exact + FromPlain<I::Item, M>,
        {
            fn from_plain(items: I) -> Result<Self, Error> {
                Self::new(items)
            }
        }

        impl<T, const MIN: usize, const MAX: usize> Deref for $name<T, MIN, MAX> {
            type Target = [T];

            fn deref(&self) -> &[T] {
                &self.0
            }
        }

        impl<T, const MIN: usize, const MAX: usize> AsRef<[T]> for $name<T, MIN, MAX> {
            fn as_ref(&self) -> &[T] {
                self
            }
        }

        impl<T, const MAX: usize> Default for $name<T, 0, MAX> {
            fn default() -> Self {
                Self(Vec::new(), $index::default())
            }
        }

        impl<T, const MIN: usize, const MAX: usize> From<$name<T, MIN, MAX>> for Vec<T> {
            fn from(list: $name<T, MIN, MAX>) -> Self {
                list.0
            }
        }

        impl<T, const MIN: usize, const MAX: usize> IntoIterator for $name<T, MIN, MAX> {
            type Item = T;
            type IntoIter = std::vec::IntoIter<T>;

            fn into_iter(self) -> Self::IntoIter {
                self.0.into_iter()
            }
        }

        impl<'a, T, const MIN: usize, const MAX: usize> IntoIterator for &'a $name<T, MIN, MAX> {
            type Item = &'a T;
            type IntoIter = std::slice::Iter<'a, T>;

            fn into_iter(self) -> Self::IntoIter {
                self.0.iter()
            }
        }

        impl<T: PartialEq<U>, U, const MIN: usize, const MAX: usize, const N: usize> PartialEq<[U; N]> for $name<T, MIN, MAX> {
            fn eq(&self, other: &[U; N]) -> bool {
                self.0 == other
            }
        }

        impl<T: PartialEq<U>, U, const MIN: usize, const MAX: usize> PartialEq<Vec<U>> for $name<T, MIN, MAX> {
            fn eq(&self, other: &Vec<U>) -> bool {
                self.0 == *other
            }
        }

        like_inner!([T, const MIN: usize, const MAX: usize] $name<T, MIN, MAX>, T);
        with_serde!([T: Exact, const MIN: usize, const MAX: usize] $name<T, MIN, MAX>);
    };
}

list! {
    /// An array of `MIN` to `MAX` items. It is a mutable slice; its length changes through the `try_` methods.
    List, unique: false, NoIndex
}

list! {
    /// An array of `MIN` to `MAX` items, in order, no two of them equal as JSON.
    UniqueList, unique: true, ItemIndex
}

/// A list with no bounds takes any items.
impl<T> FromIterator<T> for List<T> {
    fn from_iter<I: IntoIterator<Item = T>>(items: I) -> Self {
        Self(Vec::from_iter(items), NoIndex)
    }
}

impl<T, const MIN: usize, const MAX: usize> DerefMut for List<T, MIN, MAX> {
    fn deref_mut(&mut self) -> &mut [T] {
        &mut self.0
    }
}

impl<'a, T, const MIN: usize, const MAX: usize> IntoIterator for &'a mut List<T, MIN, MAX> {
    type Item = &'a mut T;
    type IntoIter = std::slice::IterMut<'a, T>;

    fn into_iter(self) -> Self::IntoIter {
        self.0.iter_mut()
    }
}
