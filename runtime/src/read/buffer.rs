//! Reading a value into a [`Node`], to be read later or more than once.

use serde_core::{Serialize, Serializer};

use super::context::Context;
use super::exact::Exact;
use super::input::{Input, Members, Reader};
use super::reader::With;
use crate::UNBOUNDED;
use crate::check::messages::not_among;
use crate::error::Error;
use crate::shape::Literal;
use crate::shape::names::same;
use crate::value::{Node, NodeMember, equal};
use crate::write::serde::serialize;

/// What becomes of an object that has a name twice.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Repeats {
    Refused,
    Kept,
}

impl Exact for Node {
    fn read(input: Input<'_>, cx: &mut Context) -> Result<Self, Error> {
        buffer(input, Repeats::Refused, cx)
    }
}

impl Serialize for Node {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serialize(self, serializer)
    }
}

pub(super) fn buffer(input: Input<'_>, repeats: Repeats, cx: &mut Context) -> Result<Node, Error> {
    Ok(match input {
        Input::Null => Node::Null,
        Input::Bool(value) => Node::Bool(value),
        Input::Number(number) => Node::Number(number),
        Input::Str(text) => Node::Str(text.into()),
        Input::Array(source) => {
            let mut items = Vec::new();
            let mut push =
                With(|input: Input<'_>, cx: &mut Context| buffer(input, repeats, cx).map(|it| items.push(it)));
            source.read_all(&mut push, UNBOUNDED, cx)?;
            Node::Array(items)
        }
        Input::Object(source) => {
            let mut members = Vec::new();
            while source.key().is_some() {
                members.push(buffer_member(source, repeats, cx)?);
            }
            if repeats == Repeats::Refused
                && let Some(name) = repeated_name(&members)
            {
                return Err(Error::duplicate_key().within(name));
            }
            Node::Object(members)
        }
    })
}

/// The current member.
pub(crate) fn buffer_member(source: &mut dyn Members, repeats: Repeats, cx: &mut Context) -> Result<NodeMember, Error> {
    let mut value = Node::Null;
    let reader: &mut dyn Reader =
        &mut With(|input: Input<'_>, cx: &mut Context| buffer(input, repeats, cx).map(|it| value = it));
    source.value(reader, cx)?;
    Ok((source.current().into(), value))
}

/// Reads a value that must equal `expected`.
#[inline]
pub(crate) fn read_constant(input: Input<'_>, expected: &Literal, cx: &mut Context) -> Result<(), Error> {
    match (&input, expected) {
        (Input::Str(text), Literal::Str(wanted)) if same(text.as_bytes(), wanted.as_bytes()) => Ok(()),
        _ => {
            let value = Node::read(input, cx)?;
            if equal(&value, expected) { Ok(()) } else { Err(not_among(&value, &[expected])) }
        }
    }
}

fn repeated_name(members: &[NodeMember]) -> Option<&str> {
    /// Up to here comparing all pairs is cheaper than sorting.
    const FEW: usize = 16;
    let mut names = members.iter().map(|(name, _)| name.as_str());
    if members.len() <= FEW {
        let mut earlier = (0..).map(|count| &members[..count]);
        return names.find(|name| earlier.next().into_iter().flatten().any(|(other, _)| other == name));
    }
    let mut names: Vec<&str> = names.collect();
    names.sort_unstable();
    names.windows(2).find_map(|pair| (pair[0] == pair[1]).then_some(pair[0]))
}
