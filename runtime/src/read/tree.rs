//! Inputs from a [`Node`].

use std::fmt::Display;

use super::context::Context;
use super::exact::Exact;
use super::input::{Input, Items, Members, Peek, Reader, Visit};
use crate::error::{Error, Rule, escape_segment};
use crate::shape::Literal;
use crate::value::{Data, Node, NodeMember};

/// Hands `node` to `read`.
pub(crate) fn give<T>(
    node: &Node,
    cx: &mut Context,
    read: impl FnOnce(Input<'_>, &mut Context) -> Result<T, Error>,
) -> Result<T, Error> {
    match node {
        Node::Null => read(Input::Null, cx),
        Node::Bool(value) => read(Input::Bool(*value), cx),
        Node::Number(number) => read(Input::Number(*number), cx),
        Node::Str(text) => read(Input::Str(text), cx),
        Node::Array(items) => {
            cx.expect_room()?;
            read(Input::Array(&mut NodeItems { node, left: items.iter().enumerate() }), cx)
        }
        Node::Object(members) => {
            cx.expect_room()?;
            read(Input::Object(&mut NodeMembers { node, left: members.iter(), current: ("", node) }), cx)
        }
    }
}

/// Hands `read` an object whose current member is `member`.
pub(super) fn give_member(
    (name, value): &NodeMember,
    cx: &mut Context,
    read: impl FnOnce(Input<'_>, &mut Context) -> Result<(), Error>,
) -> Result<(), Error> {
    read(Input::Object(&mut NodeMembers { node: &Node::Null, left: [].iter(), current: (name, value) }), cx)
}

/// Hands the JSON that `value` stands for to `reader`.
pub(crate) fn give_value(value: &dyn Data, reader: &mut dyn Reader) -> Result<(), Error> {
    give(&Node::of(value, 0)?, &mut Context::new(), |input, cx| reader.accept(input, cx))
}

/// Reads the JSON that `value` stands for as a `T`.
pub(crate) fn convert<T: Exact>(value: &dyn Data) -> Result<T, Error> {
    give(&Node::of(value, 0)?, &mut Context::new(), T::read).map_err(|error| error.without_secrets(T::SECRET_KEYS))
}

/// The schema's `default` as a `T`.
pub fn default_value<T: Exact>(default: &Literal) -> T {
    convert(default).expect("the generator offers only defaults that their type accepts")
}

/// Hands the member or item `name` to `reader`.
#[inline]
fn give_part(name: &dyn Display, part: &Node, reader: &mut dyn Reader, cx: &mut Context) -> Result<(), Error> {
    let outcome = match cx.faults.as_ref().map(|faults| faults.enter(&name.to_string())) {
        None => give(part, cx, |input, cx| reader.accept(input, cx)),
        Some(outer) => {
            let outcome = read_on(part, reader, cx);
            cx.faults.iter().for_each(|faults| faults.leave(&outer));
            outcome
        }
    };
    outcome.map_err(|error| error.within(&name.to_string()))
}

/// In a survey, reads `node` and notes its failure, unless that may only follow from the faults in it.
pub(super) fn read_on(node: &Node, reader: &mut dyn Reader, cx: &mut Context) -> Result<(), Error> {
    let count = |cx: &Context| cx.faults.as_ref().map(|faults| faults.count());
    let before = count(cx);
    let Err(error) = give(node, cx, |input, cx| reader.accept(input, cx)) else { return Ok(()) };
    let is_certain = match (error.rule(), node, error.pointer().rsplit_once('/')) {
        // To go on would cost as much again for each such string.
        (Rule::PatternLimit, ..) => return Err(error),
        (Rule::DuplicateKey | Rule::Depth, ..) | (Rule::MaxItems, _, None) => true,
        (Rule::Required, Node::Object(members), Some(("", missing))) => {
            members.iter().all(|(name, _)| escape_segment(name) != missing)
        }
        _ => false,
    };
    if is_certain || count(cx) == before { cx.fail(error) } else { Ok(()) }
}

struct NodeItems<'a> {
    node: &'a Node,
    left: std::iter::Enumerate<std::slice::Iter<'a, Node>>,
}

impl Items for NodeItems<'_> {
    fn next(&mut self, reader: &mut dyn Reader, cx: &mut Context) -> Result<bool, Error> {
        let Some((index, value)) = self.left.next() else { return Ok(false) };
        give_part(&index, value, reader, cx)?;
        Ok(true)
    }

    fn node(&self) -> Option<&Node> {
        Some(self.node)
    }
}

struct NodeMembers<'a> {
    node: &'a Node,
    left: std::slice::Iter<'a, NodeMember>,
    current: (&'a str, &'a Node),
}

impl Members for NodeMembers<'_> {
    fn key(&mut self) -> Option<&str> {
        let (name, value) = self.left.next()?;
        self.current = (name, value);
        Some(name)
    }

    fn current(&self) -> &str {
        self.current.0
    }

    fn value(&mut self, reader: &mut dyn Reader, cx: &mut Context) -> Result<(), Error> {
        give_part(&self.current.0, self.current.1, reader, cx)
    }

    fn look_ahead(&mut self, visit: &mut Visit<'_>) -> Option<()> {
        let _ = self.left.clone().try_for_each(|(name, value)| {
            visit(name, value.as_str().map_or_else(|| Peek::Other(value.kind()), Peek::Str))
        });
        Some(())
    }

    fn node(&self) -> Option<&Node> {
        Some(self.node)
    }
}

/// An object whose first members have been buffered. It gives those, and then the rest.
pub(crate) struct Replay<'a> {
    buffered: std::slice::Iter<'a, NodeMember>,
    current: Option<&'a NodeMember>,
    rest: &'a mut dyn Members,
}

impl<'a> Replay<'a> {
    #[inline]
    pub fn new(buffered: &'a [NodeMember], rest: &'a mut dyn Members) -> Self {
        Self { buffered: buffered.iter(), current: None, rest }
    }
}

impl Members for Replay<'_> {
    fn key(&mut self) -> Option<&str> {
        self.current = self.buffered.next();
        match self.current {
            Some((name, _)) => Some(name),
            None => self.rest.key(),
        }
    }

    fn current(&self) -> &str {
        self.current.map_or_else(|| self.rest.current(), |(name, _)| name)
    }

    fn value(&mut self, reader: &mut dyn Reader, cx: &mut Context) -> Result<(), Error> {
        match self.current {
            Some((name, value)) => cx.afresh(|cx| give_part(name, value, reader, cx)),
            None => self.rest.value(reader, cx),
        }
    }
}
