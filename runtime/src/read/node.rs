//! A JSON value in memory. Unlike a `Value`, it keeps the order of members whatever serde_json's features are.

use compact_str::CompactString;
use serde_core::{Serialize, Serializer};

use super::{Exact, Input};
use crate::MAX_DEPTH;
use crate::error::Error;
use crate::num::Num;
use crate::view::{Data, Flow, Kind, Object, Sink, View};

/// A value that has to be read later, or more than once.
#[derive(Clone)]
#[doc(hidden)]
pub enum Node {
    Null,
    Bool(bool),
    Number(Num),
    Str(CompactString),
    Array(Vec<Node>),
    Object(Vec<Member>),
}

/// A name and its value.
pub type Member = (CompactString, Node);

impl Node {
    /// The JSON of `value`, valid or not, which `depth` arrays and objects enclose.
    pub(crate) fn of(value: &dyn Data, depth: usize) -> Result<Self, Error> {
        Ok(match value.view() {
            View::Null => Self::Null,
            View::Bool(value) => Self::Bool(value),
            View::Number(number) => Self::Number(number),
            View::Str(text) => Self::Str(text.into()),
            _ if depth >= MAX_DEPTH => return Err(Error::too_deep()),
            View::Array(array) => {
                Self::Array(array.iter().map(|item| Self::of(item, depth + 1)).collect::<Result<_, _>>()?)
            }
            View::Object(object) => {
                let mut members = Vec::new();
                object.try_each(|name, value| Self::of(value, depth + 1).map(|it| members.push((name.into(), it))))?;
                Self::Object(members)
            }
        })
    }

    pub(super) fn kind(&self) -> Kind {
        match self {
            Self::Null => Kind::Null,
            Self::Bool(_) => Kind::Boolean,
            Self::Number(_) => Kind::Number,
            Self::Str(_) => Kind::String,
            Self::Array(_) => Kind::Array,
            Self::Object(_) => Kind::Object,
        }
    }

    /// The member `name`, if this is an object that has it.
    pub(super) fn get(&self, name: &str) -> Option<&Self> {
        let Self::Object(members) = self else { return None };
        members.iter().find_map(|(key, value)| (key == name).then_some(value))
    }

    pub(super) fn as_str(&self) -> Option<&str> {
        if let Self::Str(text) = self { Some(text) } else { None }
    }
}

impl Exact for Node {
    fn read(input: Input<'_>) -> Result<Self, Error> {
        let node = read_level(input, |node: Self| node)?;
        let repeat = if let Self::Object(members) = &node { repeated_name(members) } else { None };
        match repeat {
            Some(name) => Err(Error::duplicate_key().within(name)),
            None => Ok(node),
        }
    }
}

impl Serialize for Node {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        crate::write::serde::serialize(self, serializer)
    }
}

/// A value whose objects may have a name twice.
pub(super) struct WithRepeats(pub Node);

impl Exact for WithRepeats {
    fn read(input: Input<'_>) -> Result<Self, Error> {
        read_level(input, |Self(node)| node).map(Self)
    }
}

impl Serialize for WithRepeats {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.0.serialize(serializer)
    }
}

impl Data for WithRepeats {
    fn view(&self) -> View<'_> {
        self.0.view()
    }
}

/// Reads each member or item as a `T`.
fn read_level<T: Exact>(input: Input<'_>, node: impl Fn(T) -> Node) -> Result<Node, Error> {
    Ok(match input {
        Input::Null => Node::Null,
        Input::Bool(value) => Node::Bool(value),
        Input::Number(number) => Node::Number(number),
        Input::Str(text) => Node::Str(text.into()),
        Input::Array(items) => Node::Array(items.rest()?.into_iter().map(node).collect()),
        Input::Object(source) => {
            let mut members = Vec::new();
            while let Some(name) = source.key() {
                members.push((name.into(), node(source.take()?)));
            }
            Node::Object(members)
        }
    })
}

fn repeated_name(members: &[Member]) -> Option<&str> {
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

impl Data for Node {
    fn view(&self) -> View<'_> {
        match self {
            Self::Null => View::Null,
            Self::Bool(value) => View::Bool(*value),
            Self::Number(number) => View::Number(*number),
            Self::Str(text) => View::Str(text),
            Self::Array(items) => View::Array(items),
            Self::Object(members) => View::Object(members),
        }
    }
}

impl Object for Vec<Member> {
    fn members<'a>(&'a self, out: &mut dyn Sink<'a>) -> Flow {
        self.iter().try_for_each(|(name, value)| out.put(name, value))
    }
}
