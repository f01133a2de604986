//! Any typed value, seen as the JSON that it stands for. Writing, comparing and checks all go through this.

use std::any::TypeId;
use std::collections::HashSet;
use std::convert::Infallible;
use std::hash::{Hash, Hasher};
use std::ops::{BitOr, ControlFlow};

use crate::MAX_DEPTH;
use crate::error::Error;
use crate::hash;
use crate::num::Num;
use crate::types::member_map::MemberMap;

/// A value that stands for JSON.
pub trait Data {
    /// The outermost level of the JSON.
    fn view(&self) -> View<'_>;

    /// The rules of this level that the type cannot hold. Members and items have their own.
    #[inline]
    fn check(&self) -> Result<(), Error> {
        Ok(())
    }

    /// Whether this is a value of the generated type `ty`, in a box or another wrapper or not.
    #[inline]
    fn is(&self, _ty: TypeId) -> bool {
        false
    }

    /// Whether it is a password, which no error shows.
    fn is_secret(&self) -> bool {
        false
    }

    /// [`check`](Self::check) and [`view`](Self::view) for the price of one dynamic call.
    fn checked_view(&self) -> Result<View<'_>, Error> {
        self.check()?;
        Ok(self.view())
    }
}

/// One level of JSON.
#[derive(Clone, Copy)]
// With a tag of one byte it would be copied in misaligned pieces, which stalls the processor.
#[repr(usize)]
#[doc(hidden)]
pub enum View<'a> {
    Null,
    Bool(bool),
    Number(Num),
    Str(&'a str),
    Array(&'a dyn Array),
    Object(&'a dyn Object),
}

/// The items of an array.
pub trait Array {
    /// The item at `index`, or nothing past the end.
    fn item(&self, index: usize) -> Option<&dyn Data>;
}

/// The members of an object.
pub trait Object {
    /// Hands each member to `out`, until that breaks.
    fn members<'a>(&'a self, out: &mut dyn Sink<'a>) -> Flow;

    /// Whether their order is one that the user chose.
    fn is_ordered(&self) -> bool {
        false
    }
}

/// Whether a walk over members goes on.
pub type Flow = ControlFlow<()>;

/// Receives the members of an [`Object`].
pub trait Sink<'a> {
    /// Takes one member.
    fn put(&mut self, name: &'a str, value: &'a dyn Data) -> Flow;

    /// Takes one that is known to be the valid string `text`, which spares a writer a dynamic call.
    fn put_text(&mut self, name: &'a str, _text: &'a str, value: &'a dyn Data) -> Flow {
        self.put(name, value)
    }

    /// Is told that the members which follow are those of one map.
    fn start_map(&mut self) {}
}

impl<'a, F: FnMut(&'a str, &'a dyn Data) -> Flow> Sink<'a> for F {
    #[inline]
    fn put(&mut self, name: &'a str, value: &'a dyn Data) -> Flow {
        self(name, value)
    }
}

/// Hands one member to `out`.
#[inline]
pub fn put_member<'a, T: Data>(out: &mut dyn Sink<'a>, name: &'a str, value: &'a T) -> Flow {
    match value.view() {
        View::Str(text) if value.check().is_ok() => out.put_text(name, text, value),
        _ => out.put(name, value),
    }
}

/// Hands every member of `map` to `out`.
#[inline]
pub fn put_map<'a>(out: &mut dyn Sink<'a>, map: &'a impl MemberMap<Value: Data>) -> Flow {
    if map.entries().len() == 0 {
        return Flow::Continue(());
    }
    out.start_map();
    map.entries().try_for_each(|(name, value)| put_member(out, name, value))
}

impl dyn Array + '_ {
    pub(crate) fn iter(&self) -> impl Iterator<Item = &dyn Data> {
        (0..).map_while(|index| self.item(index))
    }
}

impl dyn Object + '_ {
    #[inline]
    pub(crate) fn try_each<'a, E>(
        &'a self,
        mut visit: impl FnMut(&'a str, &'a dyn Data) -> Result<(), E>,
    ) -> Result<(), E> {
        let mut failure = None;
        let _ = self.members(&mut |name, value| match visit(name, value) {
            Ok(()) => Flow::Continue(()),
            Err(error) => {
                failure = Some(error);
                Flow::Break(())
            }
        });
        failure.map_or(Ok(()), Err)
    }

    pub(crate) fn each<'a>(&'a self, mut visit: impl FnMut(&'a str, &'a dyn Data)) {
        let Ok(()) = self.try_each::<Infallible>(|name, value| {
            visit(name, value);
            Ok(())
        });
    }

    pub(crate) fn get(&self, wanted: &str) -> Option<&dyn Data> {
        self.try_each(|name, value| if name == wanted { Err(value) } else { Ok(()) }).err()
    }

    pub(crate) fn count(&self) -> usize {
        let mut count = 0;
        self.each(|_, _| count += 1);
        count
    }

    pub(crate) fn sorted(&self) -> Vec<(&str, &dyn Data)> {
        let mut members = Vec::new();
        self.each(|name, value| members.push((name, value)));
        members.sort_by_key(|&(name, _)| name);
        members
    }
}

/// The six types of JSON.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[doc(hidden)]
pub enum Kind {
    Null,
    Boolean,
    Number,
    String,
    Array,
    Object,
}

impl Kind {
    /// The values of each, in order.
    pub(crate) const KINDS: [Kinds; 6] =
        [Kinds::NULL, Kinds::BOOLEAN, Kinds::NUMBER, Kinds::STRING, Kinds::ARRAY, Kinds::OBJECT];
}

/// A set of values by type, fine enough for every draft's idea of an integer.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Kinds(u8);

#[doc(hidden)]
impl Kinds {
    pub const NONE: Self = Self(0);
    pub const NULL: Self = Self(1);
    pub const BOOLEAN: Self = Self(2);
    /// `1`: all that draft 4 calls an integer.
    pub const PLAIN_INTEGER: Self = Self(4);
    /// `1.0`
    pub const WHOLE_FLOAT: Self = Self(8);
    /// `1.5`
    pub const FRACTION: Self = Self(16);
    pub const INTEGER: Self = Self(4 | 8);
    pub const NUMBER: Self = Self(4 | 8 | 16);
    pub const STRING: Self = Self(32);
    pub const ARRAY: Self = Self(64);
    pub const OBJECT: Self = Self(128);
    pub const ALL: Self = Self(255);

    /// The one kind of `value`.
    pub fn of(value: &dyn Data) -> Self {
        match value.view() {
            View::Null => Self::NULL,
            View::Bool(_) => Self::BOOLEAN,
            // serde_json hands over `-0`, which draft 4 calls an integer, as it does `-0.0`.
            View::Number(number) if number.written_integer().is_some() || number.is_negative_zero() => {
                Self::PLAIN_INTEGER
            }
            View::Number(Num::Decimal(decimal)) if decimal.is_written_as_integer() => Self::PLAIN_INTEGER,
            View::Number(number) if number.is_whole() => Self::WHOLE_FLOAT,
            View::Number(_) => Self::FRACTION,
            View::Str(_) => Self::STRING,
            View::Array(_) => Self::ARRAY,
            View::Object(_) => Self::OBJECT,
        }
    }

    pub const fn or(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }

    pub const fn and(self, other: Self) -> Self {
        Self(self.0 & other.0)
    }

    pub const fn without(self, other: Self) -> Self {
        Self(self.0 & !other.0)
    }

    pub const fn meets(self, other: Self) -> bool {
        self.0 & other.0 != 0
    }

    pub const fn within(self, other: Self) -> bool {
        self.0 & !other.0 == 0
    }

    /// The fewest named sets that make up this one, with the `type` keyword's word for each.
    pub fn parts(self) -> Vec<(Self, &'static str)> {
        const NAMED: [(Kinds, &str); 10] = [
            (Kinds::BOOLEAN, "boolean"),
            (Kinds::NUMBER, "number"),
            (Kinds::INTEGER, "integer"),
            (Kinds::PLAIN_INTEGER, "integer"),
            (Kinds::WHOLE_FLOAT, "whole float"),
            (Kinds::FRACTION, "fraction"),
            (Kinds::STRING, "string"),
            (Kinds::ARRAY, "array"),
            (Kinds::OBJECT, "object"),
            (Kinds::NULL, "null"),
        ];
        let mut left = self;
        let mut parts = NAMED.to_vec();
        parts.retain(|&(part, _)| {
            let wanted = part.within(left);
            left = if wanted { left.without(part) } else { left };
            wanted
        });
        parts
    }
}

impl BitOr for Kinds {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        self.or(other)
    }
}

impl std::fmt::Display for Kinds {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let words: Vec<_> = self.parts().into_iter().map(|(_, word)| word).collect();
        f.write_str(&words.join(" or "))
    }
}

/// JSON in a constant.
#[derive(Debug, Clone, Copy)]
#[doc(hidden)]
pub enum Literal {
    Null,
    Bool(bool),
    Int(i128),
    Float(f64),
    Str(&'static str),
    Array(&'static [Literal]),
    Object(&'static [(&'static str, Literal)]),
}

impl Data for Literal {
    #[inline]
    fn view(&self) -> View<'_> {
        match self {
            Self::Null => View::Null,
            Self::Bool(value) => View::Bool(*value),
            Self::Int(value) => View::Number(Num::from_i128(*value)),
            Self::Float(value) => View::Number(Num::Float(*value)),
            Self::Str(text) => View::Str(text),
            Self::Array(items) => View::Array(items),
            Self::Object(members) => View::Object(members),
        }
    }
}

impl Array for &[Literal] {
    fn item(&self, index: usize) -> Option<&dyn Data> {
        Some(self.get(index)?)
    }
}

impl Object for &[(&str, Literal)] {
    fn members<'a>(&'a self, out: &mut dyn Sink<'a>) -> Flow {
        self.iter().try_for_each(|(name, value)| put_member(out, name, value))
    }
}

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
    /// Up to here the fingerprints need no allocation.
    const FEW: usize = 16;
    array.item(1)?;
    let (mut few, mut many) = ([0; FEW], Vec::new());
    let prints = array.iter().map(|item| fingerprint(item, 0));
    let prints = if array.item(FEW).is_none() {
        let count = few.iter_mut().zip(prints).map(|(slot, print)| *slot = print).count();
        &mut few[..count]
    } else {
        many.extend(prints);
        &mut many[..]
    };
    // Sorting goes through memory in order, where a large set would wait for it at every item.
    prints.sort_unstable();
    if prints.windows(2).all(|pair| pair[0] != pair[1]) {
        return None;
    }
    let mut seen = HashSet::new();
    array.iter().position(|item| !seen.insert(ByValue(item)))
}
