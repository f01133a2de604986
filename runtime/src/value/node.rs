//! A JSON value in memory. Unlike a `Value`, it keeps the order of members and the digits of numbers.

use compact_str::CompactString;

use super::view::{Data, Flow, Identity, Object, Sink, View};
use crate::MAX_DEPTH;
use crate::error::Error;
use crate::number::Num;
use crate::shape::Kind;

/// A value that has to be read later, or more than once.
#[derive(Clone)]
pub enum Node {
    Null,
    Bool(bool),
    Number(Num),
    Str(CompactString),
    Array(Vec<Node>),
    Object(Vec<NodeMember>),
}

/// A name and its value.
pub type NodeMember = (CompactString, Node);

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

    pub(crate) fn kind(&self) -> Kind {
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
    pub(crate) fn get(&self, name: &str) -> Option<&Self> {
        let Self::Object(members) = self else { return None };
        members.iter().find_map(|(key, value)| (key == name).then_some(value))
    }

    /// How many values it is made of.
    pub(crate) fn size(&self) -> usize {
        match self {
            Self::Array(items) => 1 + items.iter().map(Self::size).sum::<usize>(),
            Self::Object(members) => 1 + members.iter().map(|(_, value)| value.size()).sum::<usize>(),
            _ => 1,
        }
    }

    pub(crate) fn as_str(&self) -> Option<&str> {
        if let Self::Str(text) = self { Some(text) } else { None }
    }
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

    fn identity(&self) -> Identity<'_> {
        Identity::Untyped
    }
}

impl Object for Vec<NodeMember> {
    fn members<'a>(&'a self, out: &mut dyn Sink<'a>) -> Flow {
        self.iter().try_for_each(|(name, value)| out.put(name, value))
    }
}
