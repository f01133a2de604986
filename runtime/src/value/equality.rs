//! Equality as JSON Schema defines it, and hashes that agree with it.

use std::collections::HashSet;
use std::hash::{Hash, Hasher};

use super::view::{Array, Data, View};
use crate::{MAX_DEPTH, hash};

/// Equality as JSON Schema defines it: numbers by value, members in any order.
#[inline]
pub fn equal(a: &dyn Data, b: &dyn Data) -> bool {
    // Inlined, a comparison with a constant string is a few instructions.
    match a.view() {
        View::Str(text) => matches!(b.view(), View::Str(other) if text == other),
        _ => equal_at(a, b, 0),
    }
}

fn equal_at(a: &dyn Data, b: &dyn Data, depth: usize) -> bool {
    match (a.view(), b.view()) {
        (View::Null, View::Null) => true,
        (View::Bool(a), View::Bool(b)) => a == b,
        (View::Number(a), View::Number(b)) => a == b,
        (View::Str(a), View::Str(b)) => a == b,
        // Such a value is refused when it is written, whatever it equals.
        _ if depth > MAX_DEPTH => false,
        (View::Array(a), View::Array(b)) => {
            a.iter().count() == b.iter().count() && a.iter().zip(b.iter()).all(|(a, b)| equal_at(a, b, depth + 1))
        }
        (View::Object(a), View::Object(b)) => {
            let (a, b) = (a.sorted(), b.sorted());
            a.len() == b.len() && a.iter().zip(&b).all(|(a, b)| a.0 == b.0 && equal_at(a.1, b.1, depth + 1))
        }
        _ => false,
    }
}

fn hash_at(value: &dyn Data, depth: usize, state: &mut impl Hasher) {
    match value.view() {
        View::Null => state.write_u8(0),
        View::Bool(value) => state.write_u8(1 + u8::from(value)),
        // The exact size too, since thousands of long numbers share a float.
        View::Number(number) => (3u8, number, number.exact_size()).hash(state),
        View::Str(text) => (4u8, text).hash(state),
        _ if depth > MAX_DEPTH => {}
        View::Array(array) => {
            (5u8, array.iter().count()).hash(state);
            array.iter().for_each(|item| hash_at(item, depth + 1, state));
        }
        View::Object(object) => {
            (6u8, object.count()).hash(state);
            for (name, member) in object.sorted() {
                name.hash(state);
                hash_at(member, depth + 1, state);
            }
        }
    }
}

/// A key that compares and hashes by [`equal`].
pub struct ByValue<'a>(pub &'a dyn Data);

impl PartialEq for ByValue<'_> {
    fn eq(&self, other: &Self) -> bool {
        equal(self.0, other.0)
    }
}

impl Eq for ByValue<'_> {}

impl Hash for ByValue<'_> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        hash_at(self.0, 0, state);
    }
}

/// The same for values that are [`equal`]. A document can make others share it, and then only loses a shortcut.
fn fingerprint(value: &dyn Data, depth: usize) -> u64 {
    match value.view() {
        View::Null => 1,
        View::Bool(value) => 2 + u64::from(value),
        View::Number(number) => (number.to_f64() + 0.0).to_bits(),
        View::Str(text) => hash::of_bytes(text.as_bytes()),
        _ if depth > MAX_DEPTH => 0,
        View::Array(array) => array.iter().map(|item| fingerprint(item, depth + 1)).fold(4, hash::mix),
        View::Object(object) => {
            let mut sum = 5u64;
            object.each(|name, member| {
                sum = sum.wrapping_add(hash::mix(hash::of_bytes(name.as_bytes()), fingerprint(member, depth + 1)));
            });
            sum
        }
    }
}

/// The index of the first item that equals an earlier one.
pub fn first_repeat(array: &dyn Array) -> Option<usize> {
    array.item(1)?;
    // Objects mostly differ in their first string, such as a name, and then no other needs a look.
    if let Some(name) = array.item(0).and_then(name_of_first_string) {
        let of_member = |item: &dyn Data| match item.view() {
            View::Object(object) => object.get(name).map_or(0, |member| fingerprint(member, 1)),
            _ => fingerprint(item, 0),
        };
        if all_differ(array, &of_member) {
            return None;
        }
    }
    if all_differ(array, &|item| fingerprint(item, 0)) {
        return None;
    }
    let mut seen = HashSet::new();
    array.iter().position(|item| !seen.insert(ByValue(item)))
}

fn name_of_first_string(value: &dyn Data) -> Option<&str> {
    let View::Object(object) = value.view() else { return None };
    object.try_each(|name, member| if let View::Str(_) = member.view() { Err(name) } else { Ok(()) }).err()
}

/// Whether no two items have the same `print`.
fn all_differ(array: &dyn Array, print: &dyn Fn(&dyn Data) -> u64) -> bool {
    /// Up to here the prints need no allocation.
    const FEW: usize = 16;
    let (mut few, mut many) = ([0; FEW], Vec::new());
    let prints = array.iter().map(print);
    let prints = if array.item(FEW).is_none() {
        let count = few.iter_mut().zip(prints).map(|(slot, print)| *slot = print).count();
        &mut few[..count]
    } else {
        many.extend(prints);
        &mut many[..]
    };
    // Sorting goes through memory in order, where a large set would wait for it at every item.
    prints.sort_unstable();
    prints.windows(2).all(|pair| pair[0] != pair[1])
}
