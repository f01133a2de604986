//! Inputs from any self-describing serde format.
//!
//! Two errors travel up together: ours, which gathers the pointer, and the deserializer's, which it expects back.

use std::borrow::Cow;
use std::fmt;

use serde_core::de::{self, DeserializeSeed, Deserializer, MapAccess, SeqAccess, Visitor};

use super::tree::Tree;
use super::{Exact, Input, Items, Members, Reader};
use crate::error::{Error, Rule};
use crate::num::{ARBITRARY_PRECISION, Num};
use crate::{MAX_DEPTH, locate};

/// With `arbitrary_precision` a number reaches a visitor as a map with this key.
const NUMBER_KEY: &str = "$serde_json::private::Number";

/// The body of every `Deserialize` implementation.
#[inline]
pub fn deserialize<'de, T: Exact, D: Deserializer<'de>>(deserializer: D) -> Result<T, D::Error> {
    let mut slot = None;
    drive(deserializer, &mut |input| {
        slot = Some(T::read(input)?);
        Ok(())
    })?;
    slot.ok_or_else(|| de::Error::custom(unreadable()))
}

fn drive<'de, D: Deserializer<'de>>(deserializer: D, reader: &mut Reader<'_>) -> Result<(), D::Error> {
    let mut ours = None;
    Seed { reader, depth: 0, ours: &mut ours }.deserialize(deserializer).map_err(|cause| match ours {
        // `serde_json` reads its line and column back from the end of the message.
        Some(ours) if ours.rule() != Rule::Syntax && !ours.pointer().is_empty() => {
            de::Error::custom(format_args!("{}{cause}", ours.place()))
        }
        _ => cause,
    })
}

/// The body of every `from_json`.
#[inline]
pub fn from_json<T: Exact>(json: &[u8]) -> Result<T, Error> {
    let mut slot = None;
    parse(json, &mut |input| {
        slot = Some(T::read(input)?);
        Ok(())
    })?;
    slot.ok_or_else(unreadable)
}

fn parse(json: &[u8], reader: &mut Reader<'_>) -> Result<(), Error> {
    let json = json.strip_prefix(b"\xef\xbb\xbf").unwrap_or(json);
    // One pass over the whole text is much faster than one for each string.
    let text = std::str::from_utf8(json).map_err(|error| {
        let cause = de::Error::custom("the text is not UTF-8");
        locate::syntax_error(&cause, json, "").at_position(locate::line_and_column(json, error.valid_up_to()))
    })?;
    let mut deserializer = serde_json::Deserializer::from_str(text);
    let mut ours = None;
    let result = Seed { reader, depth: 0, ours: &mut ours }.deserialize(&mut deserializer);
    result.and_then(|()| deserializer.end()).map_err(|cause| match ours {
        Some(ours) if ours.rule() != Rule::Syntax => locate::in_text(ours, json),
        ours => locate::syntax_error(&cause, json, ours.as_ref().map_or("", Error::pointer)),
    })
}

/// Stands in for an error of the deserializer's own.
#[cold]
pub(super) fn unreadable() -> Error {
    Error::new(Rule::Syntax, "the input cannot be read")
}

struct Seed<'s, 'r> {
    reader: &'s mut Reader<'r>,
    depth: usize,
    ours: &'s mut Option<Error>,
}

impl Seed<'_, '_> {
    #[inline]
    fn give<E: de::Error>(self, input: Input<'_>) -> Result<(), E> {
        (self.reader)(input).map_err(|error| self.fail(error, None))
    }

    fn give_number<E: de::Error>(self, number: Result<Num, Error>) -> Result<(), E> {
        match number {
            Ok(number) => self.give(Input::Number(number)),
            Err(error) => Err(self.fail(error, None)),
        }
    }

    #[cold]
    fn fail<E: de::Error>(self, error: Error, cause: Option<E>) -> E {
        let cause = cause.unwrap_or_else(|| E::custom(error.message()));
        *self.ours = Some(error);
        cause
    }
}

impl<'de> DeserializeSeed<'de> for Seed<'_, '_> {
    type Value = ();

    #[inline(always)]
    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<(), D::Error> {
        deserializer.deserialize_any(self)
    }
}

impl<'de> Visitor<'de> for Seed<'_, '_> {
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a value that JSON can hold")
    }

    fn visit_unit<E: de::Error>(self) -> Result<(), E> {
        self.give(Input::Null)
    }

    fn visit_none<E: de::Error>(self) -> Result<(), E> {
        self.give(Input::Null)
    }

    fn visit_some<D: Deserializer<'de>>(self, deserializer: D) -> Result<(), D::Error> {
        self.deserialize(deserializer)
    }

    fn visit_bool<E: de::Error>(self, value: bool) -> Result<(), E> {
        self.give(Input::Bool(value))
    }

    fn visit_u64<E: de::Error>(self, value: u64) -> Result<(), E> {
        self.give(Input::Number(Num::Unsigned(value)))
    }

    fn visit_i64<E: de::Error>(self, value: i64) -> Result<(), E> {
        self.give(Input::Number(Num::from_i128(value.into())))
    }

    fn visit_i128<E: de::Error>(self, value: i128) -> Result<(), E> {
        self.give(Input::Number(Num::from_i128(value)))
    }

    fn visit_u128<E: de::Error>(self, value: u128) -> Result<(), E> {
        self.give(Input::Number(u64::try_from(value).map_or(Num::Float(value as f64), Num::Unsigned)))
    }

    fn visit_f64<E: de::Error>(self, value: f64) -> Result<(), E> {
        self.give_number(Num::from_f64(value))
    }

    #[inline]
    fn visit_str<E: de::Error>(self, text: &str) -> Result<(), E> {
        self.give(Input::Str(text))
    }

    fn visit_seq<A: SeqAccess<'de>>(self, access: A) -> Result<(), A::Error> {
        if self.depth >= MAX_DEPTH {
            return Err(self.fail(Error::too_deep(), None));
        }
        let mut items = StreamItems { access, depth: self.depth + 1, index: Some(0), cause: None };
        (self.reader)(Input::Array(&mut items)).map_err(|error| self.fail(error, items.cause))
    }

    fn visit_map<A: MapAccess<'de>>(self, mut access: A) -> Result<(), A::Error> {
        let (mut name, mut ahead) = (Cow::Borrowed(""), None);
        if ARBITRARY_PRECISION {
            match access.next_key_seed(FirstKey(Key(&mut name)))? {
                Some(First::Number) => return self.give_number(Num::parse(&access.next_value::<String>()?)),
                first => ahead = Some(first.map(drop)),
            }
        }
        if self.depth >= MAX_DEPTH {
            return Err(self.fail(Error::too_deep(), None));
        }
        let mut members = StreamMembers { access, depth: self.depth + 1, name, ahead, cause: None };
        (self.reader)(Input::Object(&mut members)).map_err(|error| self.fail(error, members.cause))
    }
}

struct StreamItems<A, E> {
    access: A,
    depth: usize,
    /// `None` past the end, where some deserializers must not be asked again.
    index: Option<usize>,
    cause: Option<E>,
}

impl<'de, A: SeqAccess<'de>> Items for StreamItems<A, A::Error> {
    fn next(&mut self, reader: &mut Reader<'_>) -> Result<bool, Error> {
        let Some(index) = self.index else { return Ok(false) };
        let mut ours = None;
        match self.access.next_element_seed(Seed { reader, depth: self.depth, ours: &mut ours }) {
            Ok(item) => {
                self.index = item.map(|()| index + 1);
                Ok(item.is_some())
            }
            Err(cause) => {
                self.cause = Some(cause);
                Err(ours.unwrap_or_else(unreadable).at_index(index))
            }
        }
    }

    fn tree(&self) -> Option<Tree<'_>> {
        None
    }
}

struct StreamMembers<'de, A: MapAccess<'de>> {
    access: A,
    depth: usize,
    name: Cow<'de, str>,
    /// Whether there was a first key, where it had to be read to tell an object from a number.
    ahead: Option<Option<()>>,
    cause: Option<A::Error>,
}

impl<'de, A: MapAccess<'de>> Members for StreamMembers<'de, A> {
    fn advance(&mut self, failed: &mut bool) -> Option<&str> {
        let ahead = if ARBITRARY_PRECISION { self.ahead.take() } else { None };
        match ahead.map_or_else(|| self.access.next_key_seed(Key(&mut self.name)), Ok) {
            Ok(found) => found.map(|()| &*self.name),
            Err(cause) => {
                (self.cause, *failed) = (Some(cause), true);
                None
            }
        }
    }

    fn current(&self) -> &str {
        &self.name
    }

    fn value(&mut self, reader: &mut Reader<'_>) -> Result<(), Error> {
        let mut ours = None;
        self.access.next_value_seed(Seed { reader, depth: self.depth, ours: &mut ours }).map_err(|cause| {
            self.cause = Some(cause);
            ours.unwrap_or_else(unreadable).within(&self.name)
        })
    }

    fn tree(&self) -> Option<Tree<'_>> {
        None
    }
}

/// Stores a key in place. Returned by value, it would be copied through three layers for every member.
struct Key<'k, 'de>(&'k mut Cow<'de, str>);

impl<'de> DeserializeSeed<'de> for Key<'_, 'de> {
    type Value = ();

    #[inline]
    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<(), D::Error> {
        deserializer.deserialize_string(self)
    }
}

impl<'de> Visitor<'de> for Key<'_, 'de> {
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a string key")
    }

    #[inline]
    fn visit_borrowed_str<E>(self, name: &'de str) -> Result<(), E> {
        *self.0 = Cow::Borrowed(name);
        Ok(())
    }

    fn visit_str<E>(self, name: &str) -> Result<(), E> {
        match self.0 {
            Cow::Owned(buffer) => name.clone_into(buffer),
            borrowed => *borrowed = Cow::Owned(name.to_owned()),
        }
        Ok(())
    }
}

/// Tells the key that marks a number from a real member of the same name.
///
/// Asked for an option, a real key answers `Some`, while the marker answers with its text.
struct FirstKey<'k, 'de>(Key<'k, 'de>);

enum First {
    Number,
    Name,
}

impl<'de> DeserializeSeed<'de> for FirstKey<'_, 'de> {
    type Value = First;

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<First, D::Error> {
        // Behind a caller's `flatten` or `untagged`, serde's buffer has made the two alike; numbers are the likelier.
        if std::any::type_name::<D>().contains("::content::") {
            deserializer.deserialize_str(self)
        } else {
            deserializer.deserialize_option(self)
        }
    }
}

impl<'de> Visitor<'de> for FirstKey<'_, 'de> {
    type Value = First;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.expecting(f)
    }

    fn visit_some<D: Deserializer<'de>>(self, deserializer: D) -> Result<First, D::Error> {
        self.0.deserialize(deserializer).map(|()| First::Name)
    }

    fn visit_str<E: de::Error>(self, name: &str) -> Result<First, E> {
        if name == NUMBER_KEY { Ok(First::Number) } else { self.0.visit_str(name).map(|()| First::Name) }
    }
}
