//! One level of a typed value, as JSON.

use std::any::TypeId;
use std::ops::ControlFlow;

use super::layout::Layout;
use crate::error::Error;
use crate::number::Num;
use crate::shape::{Kinds, Member};

/// A value that stands for JSON.
pub trait Data {
    /// The outermost level of the JSON.
    fn view(&self) -> View<'_>;

    /// The rules of this level that the type cannot hold. Members and items have their own.
    #[inline]
    fn check(&self, _walk: &mut Walk) -> Result<(), Error> {
        Ok(())
    }

    /// [`check`](Self::check) and [`view`](Self::view) for the price of one dynamic call.
    #[inline]
    fn checked_view(&self, walk: &mut Walk) -> Result<View<'_>, Error> {
        self.check(walk)?;
        Ok(self.view())
    }

    fn identity(&self) -> Identity<'_> {
        Identity::Plain
    }
}

/// What a value is, besides its JSON.
pub enum Identity<'a> {
    /// Its type is not a generated one.
    Plain,
    Type(TypeId),
    /// It has this type, and stands for the same JSON as the value inside.
    Wrapper(TypeId, &'a dyn Data),
    /// It is free-form, or did not fit its type.
    Untyped,
    /// A password, which no error shows.
    Secret,
}

/// What a walk over a value knows at one level. The members and items there each start from a copy.
#[derive(Clone, Copy, Default)]
pub struct Walk {
    /// How many arrays and objects enclose the value.
    pub(crate) depth: u32,
    /// Whether a union around the value has been read again, which covers every union in it.
    pub(crate) is_read_back: bool,
}

/// One level of JSON.
#[derive(Clone, Copy)]
// With a tag of one byte it would be copied in misaligned pieces, which stalls the processor.
#[repr(usize)]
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

    /// True only for a map that holds nothing, not even an order.
    fn is_blank(&self) -> bool {
        false
    }

    /// For a map that keeps its order: the order of the whole object that it is a part of, which may be empty.
    fn layout(&self) -> Option<&Layout> {
        None
    }

    /// For an enum of cases: whether its variant declares the member `name`, present or not. For what a tolerant struct
    /// has kept: whether that speaks for the member.
    fn declares(&self, _name: &str) -> bool {
        false
    }
}

/// The fields of one struct, for its descriptor to name.
#[derive(Clone, Copy)]
pub struct Values<'v, 'a> {
    pub required: &'v [Lent<'a>],
    pub optional: &'v [Option<Lent<'a>>],
    /// The maps of undeclared members, each unless it is blank; or the list of a tuple's other items.
    pub rest: &'v [Option<&'a dyn Data>],
}

/// The value of one field.
#[derive(Clone, Copy)]
pub struct Lent<'a> {
    pub(crate) value: &'a dyn Data,
    /// The same, if its type is one of strings and it is valid. Most are, and this saves a writer the dynamic call.
    pub(crate) text: Option<&'a str>,
}

/// Whether a walk over members goes on.
pub type Flow = ControlFlow<()>;

/// Receives the members of an [`Object`].
pub trait Sink<'a> {
    /// Takes one member.
    fn put(&mut self, name: &'a str, value: &'a dyn Data) -> Flow;

    /// The same for one that its struct declares.
    #[inline(always)]
    fn put_declared(&mut self, member: &'static Member, value: &'a dyn Data) -> Flow {
        self.put(member.key, value)
    }

    /// The same for a valid string, whose `text` is at hand.
    #[inline(always)]
    fn put_text(&mut self, member: &'static Member, _text: &'a str, value: &'a dyn Data) -> Flow {
        self.put_declared(member, value)
    }

    /// Takes all those of a struct, for the price of one dynamic call.
    fn put_all(&mut self, members: &'static [Member], values: Values<'_, 'a>) -> Flow;

    /// Is told that the members which follow are those of one map.
    fn start_map(&mut self) {}
}

impl Walk {
    /// The walk at the members or items of this level, unless they are nested too deep.
    #[inline]
    pub(crate) fn inner(self) -> Result<Self, Error> {
        if self.depth as usize >= crate::MAX_DEPTH {
            Err(Error::too_deep())
        } else {
            Ok(Self { depth: self.depth + 1, ..self })
        }
    }
}

impl dyn Data + '_ {
    /// Whether this is a value of the type `wanted`, in a box or another wrapper or not.
    pub(crate) fn is(&self, wanted: TypeId) -> bool {
        match self.identity() {
            Identity::Type(own) => own == wanted,
            Identity::Wrapper(own, inner) => own == wanted || inner.is(wanted),
            Identity::Plain | Identity::Untyped | Identity::Secret => false,
        }
    }

    pub(crate) fn is_secret(&self) -> bool {
        match self.identity() {
            Identity::Plain | Identity::Untyped | Identity::Type(_) => false,
            Identity::Wrapper(_, inner) => inner.is_secret(),
            Identity::Secret => true,
        }
    }
}

impl dyn Array + '_ {
    pub(crate) fn iter(&self) -> impl Iterator<Item = &dyn Data> {
        (0..).map_while(|index| self.item(index))
    }
}

#[doc(hidden)]
impl Kinds {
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
}
