//! Inputs from a value in memory, for what has to be read later or more than once.

use std::any::TypeId;
use std::cell::{Cell, RefCell};
use std::collections::BTreeMap;
use std::convert::identity;
use std::fmt::Display;

use super::node::{Member, Node};
use super::outline::Peek;
use super::stack::{Budget, expect_room};
use super::survey::read_on;
use super::{Exact, Input, Items, Members, Reader, Visit};
use crate::error::Error;
use crate::faults::Faults;
use crate::pattern::guarded;
use crate::view::{Data, Literal};

/// A value's address, a union's type, and whether it is read in a trial.
type Question = (usize, TypeId, bool);

/// What the unions in one buffered value share.
#[derive(Default)]
pub(super) struct Notes {
    /// The branch that was chosen. It keeps nested unions polynomial.
    pub decisions: RefCell<BTreeMap<Question, Result<usize, Error>>>,
    /// Of all that has been read so far.
    pub leftovers: Cell<Leftovers>,
}

/// How many members, at any depth, a type has no field for. Of two branches that match, the lesser is the better.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Leftovers {
    pub undeclared: usize,
    /// Those of them that are free-form too.
    pub untyped: usize,
}

/// A part of a buffered value.
#[derive(Clone, Copy)]
pub struct Tree<'a> {
    pub(super) value: &'a Node,
    pub(super) notes: &'a Notes,
    /// In a [`survey`](super::survey), where the faults of its members and items go in place of ending the read.
    pub(super) faults: Option<&'a Faults>,
}

impl<'a> Tree<'a> {
    pub(super) fn new(value: &'a Node, notes: &'a Notes) -> Self {
        Self { value, notes, faults: None }
    }

    pub(super) fn give<T>(self, reader: impl FnOnce(Input<'_>) -> Result<T, Error>) -> Result<T, Error> {
        match self.value {
            Node::Null => reader(Input::Null),
            Node::Bool(value) => reader(Input::Bool(*value)),
            Node::Number(number) => reader(Input::Number(*number)),
            Node::Str(text) => reader(Input::Str(text)),
            Node::Array(items) => {
                expect_room()?;
                reader(Input::Array(&mut TreeItems { tree: self, left: items.iter().enumerate() }))
            }
            Node::Object(members) => {
                expect_room()?;
                let current = ("", self.value);
                reader(Input::Object(&mut TreeMembers { tree: self, left: members.iter(), current }))
            }
        }
    }

    /// Hands a member or an item to `reader`.
    #[inline]
    fn give_part(self, name: impl Display, value: &Node, reader: &mut dyn Reader) -> Result<(), Error> {
        let (part, mut read) = (Tree { value, ..self }, |input: Input<'_>| reader.accept(input));
        let Some(faults) = self.faults else { return part.give(read).map_err(|error| error.within(&name.to_string())) };
        faults.within(&name.to_string(), || read_on(part, faults, &mut read));
        Ok(())
    }

    /// Notes that a member goes into a map.
    pub(super) fn left_over(self, is_free_form: bool) {
        let Leftovers { undeclared, untyped } = self.notes.leftovers.get();
        self.notes
            .leftovers
            .set(Leftovers { undeclared: undeclared + 1, untyped: untyped + usize::from(is_free_form) });
    }
}

/// Hands `value` to `reader`.
pub(crate) fn give<T>(value: &dyn Data, reader: impl FnOnce(Input<'_>) -> Result<T, Error>) -> Result<T, Error> {
    Tree::new(&Node::of(value, 0)?, &Notes::default()).give(reader)
}

/// Reads the JSON that `value` stands for as a `T`.
pub(crate) fn convert<T: Exact>(value: &dyn Data) -> Result<T, Error> {
    let _budget = Budget::start();
    guarded(|| give(value, T::read), identity).map_err(|error| error.without_secrets(T::SECRET_KEYS))
}

/// The schema's `default` as a `T`.
pub fn default_value<T: Exact>(default: &Literal) -> T {
    convert(default).expect("the generator offers only defaults that their type accepts")
}

struct TreeItems<'a> {
    tree: Tree<'a>,
    left: std::iter::Enumerate<std::slice::Iter<'a, Node>>,
}

impl Items for TreeItems<'_> {
    fn next(&mut self, reader: &mut dyn Reader) -> Result<bool, Error> {
        let Some((index, value)) = self.left.next() else { return Ok(false) };
        self.tree.give_part(index, value, reader)?;
        Ok(true)
    }

    fn tree(&self) -> Option<Tree<'_>> {
        Some(self.tree)
    }
}

struct TreeMembers<'a> {
    tree: Tree<'a>,
    left: std::slice::Iter<'a, Member>,
    current: (&'a str, &'a Node),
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
        self.tree.give_part(name, value, reader)
    }

    fn look_ahead(&mut self, visit: &mut Visit<'_>) -> Option<()> {
        let _ = self.left.clone().try_for_each(|(name, value)| {
            visit(name, value.as_str().map_or_else(|| Peek::Other(value.kind()), Peek::Str))
        });
        Some(())
    }

    fn tree(&self) -> Option<Tree<'_>> {
        Some(self.tree)
    }
}

/// An object of which some members have been buffered.
pub struct Replay<'a> {
    buffered: std::slice::Iter<'a, Member>,
    current: Option<&'a Member>,
    rest: &'a mut dyn Members,
    is_rest_first: bool,
}

impl<'a> Replay<'a> {
    /// Gives `rest`, which is the object that `buffered` was taken from, and then those. In this order a repeated key
    /// is found before a fault in its buffered value.
    #[inline]
    pub fn new(buffered: &'a [Member], rest: &'a mut dyn Members) -> Self {
        Self { buffered: buffered.iter(), current: None, rest, is_rest_first: true }
    }

    /// Gives `buffered` first, so that the members keep their order.
    pub(super) fn in_order(buffered: &'a [Member], rest: &'a mut dyn Members) -> Self {
        Self { is_rest_first: false, ..Self::new(buffered, rest) }
    }

    /// All the members, with no detour if none was buffered.
    #[inline]
    pub fn members(&mut self) -> &mut dyn Members {
        if self.buffered.len() == 0 { self.rest } else { self }
    }
}

impl Members for Replay<'_> {
    fn key(&mut self) -> Option<&str> {
        if self.is_rest_first && self.current.is_none() && self.rest.key().is_some() {
            return Some(self.rest.current());
        }
        self.current = self.buffered.next();
        match self.current {
            Some((name, _)) => Some(name),
            None if self.is_rest_first => None,
            None => self.rest.key(),
        }
    }

    fn current(&self) -> &str {
        self.current.map_or_else(|| self.rest.current(), |(name, _)| name)
    }

    fn value(&mut self, reader: &mut dyn Reader) -> Result<(), Error> {
        match self.current {
            Some((name, value)) => Tree::new(value, &Notes::default()).give_part(name, value, reader),
            None => self.rest.value(reader),
        }
    }

    fn tree(&self) -> Option<Tree<'_>> {
        None
    }
}
