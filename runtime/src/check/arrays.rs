//! The rules of an array that both types and checks hold.

use super::messages::{repeated, too_few, too_many};
use crate::error::Error;
use crate::shape::names::same;
use crate::value::{Array, Data, View, first_repeat};

#[inline]
pub(crate) fn check_count(count: usize, min: usize, max: usize) -> Result<(), Error> {
    match count {
        _ if count < min => Err(too_few(min)),
        _ if count > max => Err(too_many(max)),
        _ => Ok(()),
    }
}

/// [`check_unique`] with a short cut for a few strings, which most such lists are.
#[inline]
pub(crate) fn check_unique_items<T: Data>(items: &Vec<T>) -> Result<(), Error> {
    const FEW: usize = 8;
    let differ = |a: &T, b: &T| matches!((a.view(), b.view()), (View::Str(a), View::Str(b)) if !same(a.as_bytes(), b.as_bytes()));
    let is_new = |index: usize| items[..index].iter().all(|earlier| differ(earlier, &items[index]));
    if items.len() <= FEW && (1..items.len()).all(is_new) { Ok(()) } else { check_unique(items) }
}

pub(crate) fn check_unique(array: &dyn Array) -> Result<(), Error> {
    match first_repeat(array).and_then(|index| Some((index, array.item(index)?))) {
        Some((index, item)) => Err(repeated(item, index)),
        None => Ok(()),
    }
}
