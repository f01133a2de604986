//! Reading. A type sees one [`Input`], whether it comes from JSON text, a serde stream or a buffered tree.
//!
//! Inputs are trait objects, so each reader is compiled once and not once for each deserializer.

pub(crate) mod cases;
pub(crate) mod enums;
pub(crate) mod facet;
pub(crate) mod fields;
pub(crate) mod likely;
pub(crate) mod map_builder;
pub(crate) mod names;
pub(crate) mod node;
pub(crate) mod outline;
pub(crate) mod place;
pub(crate) mod scalar;
mod stack;
pub(crate) mod stream;
pub(crate) mod survey;
pub(crate) mod text;
pub(crate) mod tree;
pub(crate) mod trial;
pub(crate) mod union;

use std::any::TypeId;
use std::fmt::Display;

use compact_str::CompactString;

use self::fields::Fields;
use self::node::Node;
use self::outline::{Outline, Peek, Surface};
use self::place::{Blank, with_blank};
use self::tree::Tree;
use crate::error::{Error, Rule};
use crate::num::Num;
use crate::view::{Data, Flow, Kind, Kinds, Literal, equal};

/// A type that reads exactly the JSON that its schema accepts, and writes it back without loss.
///
/// Every generated type has this trait. Use it as a bound; its methods are not part of the API.
pub trait Exact: Data + serde_core::Serialize + Sized + 'static {
    /// With [`OUTLINE`](Self::OUTLINE), what lets a union rule the type out without reading it.
    #[doc(hidden)]
    const SURFACE: Surface = Surface::of(Kinds::ALL);

    #[doc(hidden)]
    const OUTLINE: Outline = Outline::Any;

    /// The names of the members that hold a password, in any type of its file.
    #[doc(hidden)]
    const SECRET_KEYS: &'static [&'static str] = &[];

    /// Consumes the whole of `input`, or fails.
    #[doc(hidden)]
    fn read(input: Input<'_>) -> Result<Self, Error>;

    /// A value that owns no memory, for a type that is faster to [`read_into`](Self::read_into) than to move.
    #[doc(hidden)]
    const BLANK: Option<fn() -> Self> = None;

    /// `blank` has to be a fresh [`BLANK`](Self::BLANK), and after a failure it may be partly filled. It is not `self`,
    /// so that this hides no method of a user's.
    #[doc(hidden)]
    fn read_into(blank: &mut Self, input: Input<'_>) -> Result<(), Error> {
        Self::read(input).map(|value| *blank = value)
    }
}

/// One JSON value on its way in.
// A whole word for the tag, as in `View`.
#[repr(usize)]
#[doc(hidden)]
pub enum Input<'a> {
    Null,
    Bool(bool),
    Number(Num),
    Str(&'a str),
    Array(&'a mut dyn Items),
    Object(&'a mut dyn Members),
}

/// The place that a value is read into.
pub trait Reader {
    /// Consumes the whole of `input`, or fails.
    fn accept(&mut self, input: Input<'_>) -> Result<(), Error>;
}

/// The items of an array on its way in.
pub trait Items {
    /// Hands the next item to `reader`, and adds its index to an error. False at the end.
    fn next(&mut self, reader: &mut dyn Reader) -> Result<bool, Error>;
    /// The whole array, if it is in memory already.
    fn tree(&self) -> Option<Tree<'_>>;

    /// Hands every item that is left to `reader`, and fails after the first one past `max_items`.
    fn read_all(&mut self, reader: &mut dyn Reader, max_items: usize) -> Result<(), Error> {
        let mut count = 0;
        while self.next(reader)? {
            if count == max_items {
                return Err(too_many(max_items));
            }
            count += 1;
        }
        Ok(())
    }
}

/// The members of an object on its way in.
pub trait Members {
    /// Moves to the next member, and gives its name. It must not be called again after `None`.
    ///
    /// A name that cannot be read ends the object too. Its source then fails, whatever the reader makes of the object.
    fn key(&mut self) -> Option<&str>;
    /// The name that [`key`](Self::key) gave last.
    fn current(&self) -> &str;
    /// Hands the current member's value to `reader`, and adds its name to an error.
    fn value(&mut self, reader: &mut dyn Reader) -> Result<(), Error>;
    /// The whole object, if it is in memory already.
    fn tree(&self) -> Option<Tree<'_>>;

    /// As [`value`](Self::value), for a member that has no field. A union counts those.
    fn left_over(&mut self, reader: &mut dyn Reader, is_free_form: bool) -> Result<(), Error> {
        if let Some(tree) = self.tree() {
            tree.left_over(is_free_form);
        }
        self.value(reader)
    }

    /// Reads members into their fields, and gives true at one that has none, which is then the current one.
    fn read_fields(&mut self, fields: &mut Fields<'_, '_>) -> Result<bool, Error> {
        while let Some(key) = self.key() {
            let Some(slot) = fields.slot(key) else { return Ok(true) };
            self.value(slot)?;
        }
        Ok(false)
    }

    /// The same, and adds the name of each member that it reads to `names`.
    fn read_and_list_fields(
        &mut self,
        fields: &mut Fields<'_, '_>,
        names: &mut Vec<CompactString>,
    ) -> Result<bool, Error> {
        while let Some(key) = self.key() {
            let Some(slot) = fields.slot(key) else { return Ok(true) };
            names.push(key.into());
            self.value(slot)?;
        }
        Ok(false)
    }

    /// As [`read_fields`](Self::read_fields), for a struct with no facets and its enum of cases. It may also stop at a
    /// member that has a field.
    fn read_fields_beside(&mut self, cases: &mut Fields<'_, '_>, record: &mut Fields<'_, '_>) -> Result<bool, Error> {
        while let Some(key) = self.key() {
            let Some(slot) = cases.case_slot(key).or_else(|| record.slot(key)) else { return Ok(true) };
            self.value(slot)?;
        }
        Ok(false)
    }

    /// Shows the members to `visit` until it breaks, in any order and some perhaps twice, and leaves them all unread.
    /// It must come before the first [`key`](Self::key), and counts as a [`guess`](Self::guess). A stream cannot do
    /// it, and gives nothing.
    fn look_ahead(&mut self, _visit: &mut Visit<'_>) -> Option<()> {
        None
    }

    /// Whether the reader may take a way that fails for some valid objects, or fails with another error. If this says
    /// yes and the document then fails, it is read again with no guesses.
    fn guess(&mut self) -> bool {
        false
    }
}

/// Looks at one member's name and value.
pub type Visit<'a> = dyn FnMut(&str, Peek<'_>) -> Flow + 'a;

impl<'a> Input<'a> {
    /// The JSON type.
    #[inline]
    pub fn kind(&self) -> Kind {
        match self {
            Self::Null => Kind::Null,
            Self::Bool(_) => Kind::Boolean,
            Self::Number(_) => Kind::Number,
            Self::Str(_) => Kind::String,
            Self::Array(_) => Kind::Array,
            Self::Object(_) => Kind::Object,
        }
    }

    /// The whole array or object, if it is in memory already.
    #[inline]
    pub(crate) fn tree(&self) -> Option<Tree<'_>> {
        match self {
            Self::Array(items) => items.tree(),
            Self::Object(members) => members.tree(),
            _ => None,
        }
    }

    /// Reads the value as a `T`.
    #[inline]
    pub fn read<T: Exact>(self) -> Result<T, Error> {
        T::read(self)
    }

    /// The members, if this is an object.
    #[inline]
    pub fn object(self) -> Result<&'a mut dyn Members, Error> {
        match self {
            Self::Object(members) => Ok(members),
            other => Err(other.wrong_type(Kinds::OBJECT)),
        }
    }

    /// The items, if this is an array.
    #[inline]
    pub fn array(self) -> Result<&'a mut dyn Items, Error> {
        match self {
            Self::Array(items) => Ok(items),
            other => Err(other.wrong_type(Kinds::ARRAY)),
        }
    }

    /// Reads a value that must equal `expected`.
    #[inline]
    pub fn constant(self, expected: &Literal) -> Result<(), Error> {
        match (&self, expected) {
            (Self::Str(text), Literal::Str(wanted)) if text == wanted => Ok(()),
            _ => {
                let value = Node::read(self)?;
                if equal(&value, expected) { Ok(()) } else { Err(enums::not_among(&value, &[expected])) }
            }
        }
    }

    /// The error for a value of none of the `expected` types.
    #[cold]
    pub fn wrong_type(self, expected: Kinds) -> Error {
        self.refuse(Rule::Type, format_args!("is not of type {expected}"))
    }

    #[cold]
    pub(crate) fn refuse(self, rule: Rule, complaint: impl Display) -> Error {
        match self {
            Self::Null => Error::about(&Literal::Null, rule, complaint),
            Self::Bool(value) => Error::about(&value, rule, complaint),
            Self::Number(number) => Error::about(&number, rule, complaint),
            Self::Str(text) => Error::about(&text, rule, complaint),
            Self::Array(_) => Error::new(rule, format_args!("this array {complaint}")),
            Self::Object(_) => Error::new(rule, format_args!("this object {complaint}")),
        }
    }
}

impl dyn Members + '_ {
    /// Refuses the current member, which a closed object does not declare.
    #[cold]
    pub fn unknown_field(&mut self) -> Result<(), Error> {
        self.fail(unknown_member().within(self.current()))
    }

    /// Refuses the current member, which the schema declares and forbids.
    #[cold]
    pub fn forbidden_field(&mut self) -> Result<(), Error> {
        self.value(&mut None::<crate::Never>)
    }

    /// What `select` makes of the member `name`, if the object can be looked at and that member is a string.
    pub(crate) fn find_tag<T>(&mut self, name: &str, select: impl Fn(&str) -> Option<T>) -> Option<T> {
        let mut selected = None;
        self.look_ahead(&mut |key, value| {
            if key != name {
                return Flow::Continue(());
            }
            if let Peek::Str(text) = value {
                selected = select(text);
            }
            Flow::Break(())
        })?;
        selected
    }

    /// Fails, unless a survey notes `error` and goes on.
    #[cold]
    pub(crate) fn fail(&self, error: Error) -> Result<(), Error> {
        let Some(faults) = self.tree().and_then(|tree| tree.faults) else { return Err(error) };
        faults.note(error);
        Ok(())
    }

    /// Reads the current member, which has no field, into the place in a map that `insert` gives.
    #[inline]
    pub(crate) fn undeclared<'m, T: Exact>(&mut self, insert: impl FnOnce(T) -> &'m mut T) -> Result<(), Error> {
        let is_free_form = TypeId::of::<T>() == TypeId::of::<crate::Value>();
        with_blank!(T, |blank| self.left_over(&mut Blank(insert(blank())), is_free_form));
        let mut slot = None;
        self.left_over(&mut slot, is_free_form)?;
        // In a survey a faulty one gives nothing.
        if let Some(value) = slot {
            insert(value);
        }
        Ok(())
    }

    pub(crate) fn take<T: Exact>(&mut self) -> Result<T, Error> {
        let mut slot = None;
        self.value(&mut slot)?;
        required(slot, self.current())
    }
}

impl dyn Items + '_ {
    /// Reads the next item, if there is one.
    pub fn optional<T: Exact>(&mut self) -> Result<Option<T>, Error> {
        let mut slot = None;
        self.next(&mut slot)?;
        Ok(slot)
    }

    /// Reads all the items that are left.
    #[inline]
    pub fn rest<T: Exact>(&mut self) -> Result<Vec<T>, Error> {
        Input::Array(self).read()
    }

    /// Expects the end of an array that has at most `max_items`.
    pub fn end(&mut self, max_items: usize) -> Result<(), Error> {
        self.optional::<Node>()?.map_or(Ok(()), |_| Err(too_many(max_items)))
    }
}

#[cold]
pub(crate) fn unknown_member() -> Error {
    Error::new(Rule::AdditionalProperties, "this member is unknown, and additionalProperties is false")
}

#[cold]
pub(crate) fn too_few(min_items: usize) -> Error {
    Error::new(Rule::MinItems, format_args!("this array has fewer items than the minItems {min_items}"))
}

#[cold]
pub(crate) fn too_many(max_items: usize) -> Error {
    Error::new(Rule::MaxItems, format_args!("this array has more items than the maxItems {max_items}"))
}

/// The error for an object that lacks the required member `name`.
#[cold]
pub fn missing(name: &str) -> Error {
    Error::missing(name)
}

/// The value of the required member `name`.
#[inline]
pub fn required<T>(slot: Option<T>, name: &str) -> Result<T, Error> {
    match slot {
        Some(value) => Ok(value),
        None => Err(Error::missing(name)),
    }
}
