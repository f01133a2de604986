//! Inputs from a value in memory, for what has to be read later or more than once.

use std::any::TypeId;
use std::cell::RefCell;
use std::collections::BTreeMap;
use std::convert::identity;

use compact_str::CompactString;
use serde_json::Value;

use super::stack::{Budget, expect_room};
use super::{Exact, Input, Items, Members, Reader};
use crate::error::Error;
use crate::num::Num;
use crate::pattern::guarded;
use crate::view::{Data, Literal};
use crate::write::to_value;

/// The branch that was chosen, by the value's address, the union's type and whether it was in a trial. It keeps nested
/// unions polynomial.
pub(super) type Decisions = RefCell<BTreeMap<(usize, TypeId, bool), Result<usize, Error>>>;

/// A part of a buffered value.
#[derive(Clone, Copy)]
pub struct Tree<'a> {
    pub(super) value: &'a Value,
    pub(super) decisions: &'a Decisions,
}

impl Tree<'_> {
    pub(super) fn give<T>(self, reader: impl FnOnce(Input<'_>) -> Result<T, Error>) -> Result<T, Error> {
        match self.value {
            Value::Null => reader(Input::Null),
            Value::Bool(value) => reader(Input::Bool(*value)),
            Value::Number(number) => reader(Input::Number(Num::from_json(number)?)),
            Value::String(text) => reader(Input::Str(text)),
            Value::Array(items) => {
                expect_room()?;
                reader(Input::Array(&mut TreeItems { tree: self, left: items.iter().enumerate() }))
            }
            Value::Object(members) => {
                expect_room()?;
                let current = ("", &Value::Null);
                reader(Input::Object(&mut TreeMembers { tree: self, left: members.iter(), current }))
            }
        }
    }
}

/// Hands `value` to `reader`.
pub(crate) fn give<T>(value: &Value, reader: impl FnOnce(Input<'_>) -> Result<T, Error>) -> Result<T, Error> {
    Tree { value, decisions: &Decisions::default() }.give(reader)
}

/// Reads the JSON that `value` stands for as a `T`.
pub(crate) fn convert<T: Exact>(value: &dyn Data) -> Result<T, Error> {
    let _budget = Budget::start();
    guarded(|| give(&to_value(value, 0)?, T::read), identity)
}

/// The schema's `default` as a `T`.
pub fn default_value<T: Exact>(default: &Literal) -> T {
    convert(default).expect("the generator offers only defaults that their type accepts")
}

struct TreeItems<'a> {
    tree: Tree<'a>,
    left: std::iter::Enumerate<std::slice::Iter<'a, Value>>,
}

impl Items for TreeItems<'_> {
    fn next(&mut self, reader: &mut dyn Reader) -> Result<bool, Error> {
        let Some((index, value)) = self.left.next() else { return Ok(false) };
        Tree { value, ..self.tree }.give(|input| reader.accept(input)).map_err(|error| error.at_index(index))?;
        Ok(true)
    }

    fn tree(&self) -> Option<Tree<'_>> {
        Some(self.tree)
    }
}

struct TreeMembers<'a> {
    tree: Tree<'a>,
    left: serde_json::map::Iter<'a>,
    current: (&'a str, &'a Value),
}

impl Members for TreeMembers<'_> {
    fn key(&mut self) -> Option<&str> {
        let (name, value) = self.left.next()?;
        self.current = (name, value);
        Some(name)
    }

    fn current(&self) -> &str {
        self.current.0
    }

    fn value(&mut self, reader: &mut dyn Reader) -> Result<(), Error> {
        let (name, value) = self.current;
        Tree { value, ..self.tree }.give(|input| reader.accept(input)).map_err(|error| error.within(name))
    }

    fn tree(&self) -> Option<Tree<'_>> {
        Some(self.tree)
    }
}

/// A member that has to wait for another: its name and its value.
pub type Buffered = (CompactString, Value);

/// The rest of an object, then its members that were buffered. In this order a repeated key is found before
/// a fault in its buffered value.
pub struct Replay<'a> {
    buffered: std::slice::Iter<'a, Buffered>,
    current: Option<&'a Buffered>,
    rest: &'a mut dyn Members,
}

impl<'a> Replay<'a> {
    /// `rest` is the object that `buffered` was taken from.
    #[inline]
    pub fn new(buffered: &'a [Buffered], rest: &'a mut dyn Members) -> Self {
        Self { buffered: buffered.iter(), current: None, rest }
    }

    /// All the members, with no detour if none was buffered.
    #[inline]
    pub fn members(&mut self) -> &mut dyn Members {
        if self.buffered.len() == 0 { self.rest } else { self }
    }
}

impl Members for Replay<'_> {
    fn key(&mut self) -> Option<&str> {
        if self.current.is_none()
            && let Some(key) = self.rest.key()
        {
            return Some(key);
        }
        let next = self.buffered.next()?;
        self.current = Some(next);
        Some(&next.0)
    }

    fn current(&self) -> &str {
        self.current.map_or_else(|| self.rest.current(), |(name, _)| name)
    }

    fn value(&mut self, reader: &mut dyn Reader) -> Result<(), Error> {
        match self.current {
            Some((name, value)) => give(value, |input| reader.accept(input)).map_err(|error| error.within(name)),
            None => self.rest.value(reader),
        }
    }

    fn tree(&self) -> Option<Tree<'_>> {
        None
    }
}
