//! Inputs from any self-describing serde format.
//!
//! Two errors travel up together: ours, which gathers the pointer, and the deserializer's, which it expects back.

use std::fmt;

use serde_core::de::{self, DeserializeSeed, Deserializer, MapAccess, SeqAccess, Visitor};

use super::stack::{Budget, expect_room_at};
use super::tree::Tree;
use super::{Exact, Input, Items, Members, Reader};
use crate::error::{Error, Rule};
use crate::locate;
use crate::num::{ARBITRARY_PRECISION, Num};
use crate::pattern::guarded;

/// With `arbitrary_precision` a number reaches a visitor as a map with this key.
const NUMBER_KEY: &str = "$serde_json::private::Number";

/// A TOML date or time reaches a visitor as a map with this key.
const TOML_DATE_KEY: &str = "$__toml_private_datetime";

/// Whether the input is TOML. The error type tells even behind serde's `flatten` and `untagged`.
#[inline(always)]
fn is_toml<E>() -> bool {
    std::any::type_name::<E>().starts_with("toml")
}

/// The body of every `Deserialize` implementation.
#[inline]
pub fn deserialize<'de, T: Exact, D: Deserializer<'de>>(deserializer: D) -> Result<T, D::Error> {
    let mut slot = None;
    guarded(|| drive(deserializer, &mut slot, T::SECRET_KEYS), de::Error::custom)?;
    slot.ok_or_else(|| de::Error::custom(unreadable()))
}

fn drive<'de, D: Deserializer<'de>>(
    deserializer: D,
    reader: &mut dyn Reader,
    secret_keys: &[&str],
) -> Result<(), D::Error> {
    let (mut level, _budget) = (Level::at(0), Budget::start());
    Seed { reader, level: &mut level }.deserialize(deserializer).map_err(|cause| match level.ours {
        // The cause has the message as it was, so it is left out, and its line with it.
        Some(ours) if ours.clone().without_secrets(secret_keys).message() != ours.message() => {
            de::Error::custom(ours.hidden())
        }
        // `serde_json` reads its line and column back from the end of the message.
        Some(ours) if ours.rule() != Rule::Syntax && !ours.pointer().is_empty() => {
            de::Error::custom(format_args!("{}{cause}", ours.place()))
        }
        _ => cause,
    })
}

/// Reads a whole text with serde_json, and locates an error in it.
pub(super) fn parse(text: &str, reader: &mut dyn Reader) -> Result<(), Error> {
    let json = text.as_bytes();
    let mut deserializer = serde_json::Deserializer::from_str(text);
    let (mut level, _budget) = (Level::at(0), Budget::start());
    let result = Seed { reader, level: &mut level }.deserialize(&mut deserializer);
    result.and_then(|()| deserializer.end()).map_err(|cause| match level.ours {
        Some(ours) if ours.rule() != Rule::Syntax => locate::in_text(ours, json),
        ours => locate::syntax_error(&cause, json, ours.as_ref().map_or("", Error::pointer)),
    })
}

/// Stands in for an error of the deserializer's own.
#[cold]
pub(super) fn unreadable() -> Error {
    Error::new(Rule::Syntax, "the input cannot be read")
}

/// What the values in one array or object share.
struct Level {
    depth: usize,
    ours: Option<Error>,
}

impl Level {
    #[inline]
    fn at(depth: usize) -> Self {
        Self { depth, ours: None }
    }

    /// Why the last value failed.
    fn failure(&mut self) -> Error {
        self.ours.take().unwrap_or_else(unreadable)
    }
}

/// Passed by reference, since a deserializer would copy it twice for every value.
struct Seed<'s> {
    reader: &'s mut dyn Reader,
    level: &'s mut Level,
}

impl Seed<'_> {
    #[inline]
    fn give<E: de::Error>(&mut self, input: Input<'_>) -> Result<(), E> {
        self.reader.accept(input).map_err(|error| self.fail(error, None))
    }

    fn give_number<E: de::Error>(&mut self, number: Result<Num, Error>) -> Result<(), E> {
        match number {
            Ok(number) => self.give(Input::Number(number)),
            Err(error) => Err(self.fail(error, None)),
        }
    }

    #[cold]
    #[inline(never)]
    fn fail<E: de::Error>(&mut self, error: Error, cause: Option<E>) -> E {
        let cause = cause.unwrap_or_else(|| E::custom(error.message()));
        self.level.ours = Some(error);
        cause
    }
}

impl<'de> DeserializeSeed<'de> for &mut Seed<'_> {
    type Value = ();

    #[inline(always)]
    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<(), D::Error> {
        deserializer.deserialize_any(self)
    }
}

impl<'de> Visitor<'de> for &mut Seed<'_> {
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
        self.give_number(Num::from_wide(value))
    }

    fn visit_u128<E: de::Error>(self, value: u128) -> Result<(), E> {
        self.give_number(Num::from_wide(value))
    }

    fn visit_f64<E: de::Error>(self, value: f64) -> Result<(), E> {
        self.give_number(Num::from_f64(value))
    }

    #[inline]
    fn visit_str<E: de::Error>(self, text: &str) -> Result<(), E> {
        self.give(Input::Str(text))
    }

    fn visit_seq<A: SeqAccess<'de>>(self, access: A) -> Result<(), A::Error> {
        expect_room_at(self.level.depth).map_err(|error| self.fail(error, None))?;
        let mut items = StreamItems { access, level: Level::at(self.level.depth + 1), index: Some(0), cause: None };
        self.reader.accept(Input::Array(&mut items)).map_err(|error| self.fail(error, items.cause))
    }

    fn visit_map<A: MapAccess<'de>>(self, mut access: A) -> Result<(), A::Error> {
        let (mut name, mut ahead) = (Name::default(), None);
        if is_toml::<A::Error>() {
            ahead = Some(access.next_key_seed(&mut name)?.map(drop));
            if name.as_str() == TOML_DATE_KEY {
                return self.give(Input::Str(&access.next_value::<String>()?));
            }
        } else if ARBITRARY_PRECISION {
            match access.next_key_seed(FirstKey(&mut name))? {
                Some(First::Number) => return self.give_number(Num::parse_json(&access.next_value::<String>()?)),
                first => ahead = Some(first.map(drop)),
            }
        }
        expect_room_at(self.level.depth).map_err(|error| self.fail(error, None))?;
        let mut members = StreamMembers { access, level: Level::at(self.level.depth + 1), name, ahead, cause: None };
        match (self.reader.accept(Input::Object(&mut members)), members.cause) {
            // To its reader the object only seemed to end.
            (_, Some(Cause::Name(cause))) => Err(self.fail(unreadable(), Some(cause))),
            (Err(error), Some(Cause::Value(cause))) => Err(self.fail(error, Some(cause))),
            (result, _) => result.map_err(|error| self.fail(error, None)),
        }
    }
}

struct StreamItems<A, E> {
    access: A,
    level: Level,
    /// `None` past the end, where some deserializers must not be asked again.
    index: Option<usize>,
    cause: Option<E>,
}

impl<A, E> StreamItems<A, E> {
    #[cold]
    #[inline(never)]
    fn fail(&mut self, cause: E, index: usize) -> Error {
        self.cause = Some(cause);
        self.level.failure().at_index(index)
    }
}

impl<'de, A: SeqAccess<'de>> Items for StreamItems<A, A::Error> {
    fn next(&mut self, reader: &mut dyn Reader) -> Result<bool, Error> {
        let Some(index) = self.index else { return Ok(false) };
        match self.access.next_element_seed(&mut Seed { reader, level: &mut self.level }) {
            Ok(item) => {
                self.index = item.map(|()| index + 1);
                Ok(item.is_some())
            }
            Err(cause) => Err(self.fail(cause, index)),
        }
    }

    fn tree(&self) -> Option<Tree<'_>> {
        None
    }
}

/// The deserializer's error, by the part of a member that it was reading.
enum Cause<E> {
    Name(E),
    Value(E),
}

struct StreamMembers<'de, A: MapAccess<'de>> {
    access: A,
    level: Level,
    name: Name<'de>,
    /// Whether there was a first key, where it had to be read to tell an object from a number or a date.
    ahead: Option<Option<()>>,
    cause: Option<Cause<A::Error>>,
}

// Out of line, so that the two methods that every member passes through save few registers.
impl<'de, A: MapAccess<'de>> StreamMembers<'de, A> {
    #[cold]
    #[inline(never)]
    fn fail_in_name(&mut self, cause: A::Error) -> Option<&str> {
        self.cause = Some(Cause::Name(cause));
        None
    }

    #[cold]
    #[inline(never)]
    fn fail_in_value(&mut self, cause: A::Error) -> Error {
        self.cause = Some(Cause::Value(cause));
        self.level.failure().within(self.name.as_str())
    }
}

impl<'de, A: MapAccess<'de>> Members for StreamMembers<'de, A> {
    #[inline(always)]
    fn key(&mut self) -> Option<&str> {
        if (ARBITRARY_PRECISION || is_toml::<A::Error>())
            && let Some(first) = self.ahead.take()
        {
            return first.map(|()| self.name.as_str());
        }
        match self.access.next_key_seed(&mut self.name) {
            Ok(Some(Some(borrowed))) => Some(borrowed),
            Ok(Some(None)) => Some(&self.name.copied),
            Ok(None) => None,
            Err(cause) => self.fail_in_name(cause),
        }
    }

    fn current(&self) -> &str {
        self.name.as_str()
    }

    #[inline(always)]
    fn value(&mut self, reader: &mut dyn Reader) -> Result<(), Error> {
        self.access
            .next_value_seed(&mut Seed { reader, level: &mut self.level })
            .map_err(|cause| self.fail_in_value(cause))
    }

    fn tree(&self) -> Option<Tree<'_>> {
        None
    }
}

/// The current key. As a seed it gives a borrowed one back too, which then stays in registers.
#[derive(Default)]
struct Name<'de> {
    borrowed: Option<&'de str>,
    copied: String,
}

impl Name<'_> {
    #[inline]
    fn as_str(&self) -> &str {
        self.borrowed.unwrap_or(&self.copied)
    }

    #[inline(never)]
    fn copy(&mut self, name: &str) {
        self.borrowed = None;
        name.clone_into(&mut self.copied);
    }
}

impl<'de> DeserializeSeed<'de> for &mut Name<'de> {
    type Value = Option<&'de str>;

    #[inline]
    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<Self::Value, D::Error> {
        deserializer.deserialize_string(self)
    }
}

impl<'de> Visitor<'de> for &mut Name<'de> {
    type Value = Option<&'de str>;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a string key")
    }

    #[inline]
    fn visit_borrowed_str<E>(self, name: &'de str) -> Result<Self::Value, E> {
        self.borrowed = Some(name);
        Ok(Some(name))
    }

    #[inline]
    fn visit_str<E>(self, name: &str) -> Result<Self::Value, E> {
        self.copy(name);
        Ok(None)
    }
}

/// Tells the key that marks a number from a real member of the same name.
///
/// Asked for an option, a real key answers `Some`, while the marker answers with its text.
struct FirstKey<'k, 'de>(&'k mut Name<'de>);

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
        Visitor::expecting(&self.0, f)
    }

    fn visit_some<D: Deserializer<'de>>(self, deserializer: D) -> Result<First, D::Error> {
        self.0.deserialize(deserializer).map(|_| First::Name)
    }

    fn visit_str<E: de::Error>(self, name: &str) -> Result<First, E> {
        if name == NUMBER_KEY { Ok(First::Number) } else { self.0.visit_str(name).map(|_| First::Name) }
    }
}
