//! Inputs from any self-describing serde format.
//!
//! Two errors travel up together: ours, which gathers the pointer, and the deserializer's, which it expects back.

use std::any::TypeId;
use std::cell::Cell;
use std::fmt;

use serde_core::de::{self, DeserializeSeed, Deserializer, MapAccess, SeqAccess, Visitor};
use serde_json::de::{SliceRead, StrRead};

use super::buffer::{Repeats, buffer_member};
use super::context::{Context, stack_position};
use super::exact::Exact;
use super::input::{Input, Items, Members, Reader, unreadable};
use super::strings_only;
use super::tree::Replay;
use crate::error::{Error, Rule};
use crate::number::{ARBITRARY_PRECISION, Num};
use crate::shape::Kinds;

/// With `arbitrary_precision` a number reaches a visitor as a map with this key.
const NUMBER_KEY: &str = "$serde_json::private::Number";

/// A TOML date or time reaches a visitor as a map with this key.
const TOML_DATE_KEY: &str = "$__toml_private_datetime";

/// Whether the input is JSON. The error type tells even behind serde's `flatten` and `untagged`.
#[inline(always)]
fn is_json<E>() -> bool {
    typeid::of::<E>() == TypeId::of::<serde_json::Error>()
}

/// Whether the input has strings in the place of numbers and booleans.
#[inline(always)]
fn is_text<E>() -> bool {
    !is_json::<E>() && strings_only::has_only_strings::<E>()
}

/// Whether `D` puts the path before a message itself, as the deserializer behind axum's `Json` does.
fn tells_the_path<D>() -> bool {
    type Tracked<R> = serde_path_to_error::Deserializer<'static, 'static, &'static mut serde_json::Deserializer<R>>;
    [TypeId::of::<Tracked<SliceRead<'static>>>(), TypeId::of::<Tracked<StrRead<'static>>>()]
        .contains(&typeid::of::<D>())
}

thread_local! {
    /// Where the stack was at the outermost [`deserialize`], or zero. A type of the user's may lead back into a generated
    /// one, and serde has no way to pass the context on.
    static STACK_START: Cell<usize> = const { Cell::new(0) };
}

/// Restores [`STACK_START`], also if a user's type panics.
struct Outer(usize);

impl Drop for Outer {
    #[inline]
    fn drop(&mut self) {
        STACK_START.set(self.0);
    }
}

/// The body of every `Deserialize` implementation.
#[inline]
pub fn deserialize<'de, T: Exact, D: Deserializer<'de>>(deserializer: D) -> Result<T, D::Error> {
    // A stream cannot be read twice. In a buffer nothing would say which strings are numbers.
    if const { T::IS_TOLERANT } && !is_text::<D::Error>() {
        return super::tolerant::read(&deserialize::<crate::value::Node, D>(deserializer)?).map_err(de::Error::custom);
    }
    let mut slot = None;
    read_stream(deserializer, &mut slot, T::SECRET_KEYS)?;
    slot.ok_or_else(|| de::Error::custom(unreadable()))
}

fn read_stream<'de, D: Deserializer<'de>>(
    deserializer: D,
    reader: &mut dyn Reader,
    secret_keys: &[&str],
) -> Result<(), D::Error> {
    let outer = Outer(STACK_START.get());
    let start = if outer.0 == 0 { stack_position() } else { outer.0 };
    STACK_START.set(start);
    let cx = &mut Context::since(start);
    drive(deserializer, reader, cx).map_err(|(cause, ours)| match ours {
        // The cause has the message as it was, so it is left out, and its line with it.
        Some(ours) if ours.clone().without_secrets(secret_keys).message() != ours.message() => {
            de::Error::custom(ours.hidden())
        }
        // `serde_json` reads its line and column back from the end of the message.
        Some(ours) if ours.rule() != Rule::Syntax && !ours.pointer().is_empty() => {
            let told = if tells_the_path::<D>() { cx.failed_at_depth } else { 0 };
            de::Error::custom(format_args!("{}{cause}", ours.place(told)))
        }
        _ => cause,
    })
}

/// Hands one value to `reader`. It fails with the deserializer's error, and with ours if there is one.
pub(super) fn drive<'de, D: Deserializer<'de>>(
    deserializer: D,
    reader: &mut dyn Reader,
    cx: &mut Context,
) -> Result<(), (D::Error, Option<Error>)> {
    let mut level = Level::at(0);
    Seed { reader, level: &mut level, cx }.deserialize(deserializer).map_err(|cause| (cause, level.ours))
}

/// What the values in one array or object share.
struct Level {
    depth: usize,
    ours: Option<Error>,
    /// Whether the last string was a part of the input, under `arbitrary_precision`.
    was_borrowed: bool,
}

impl Level {
    #[inline]
    fn at(depth: usize) -> Self {
        Self { depth, ours: None, was_borrowed: false }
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
    cx: &'s mut Context,
}

impl Seed<'_> {
    #[inline]
    fn give<E: de::Error>(&mut self, input: Input<'_>) -> Result<(), E> {
        self.reader.accept(input, self.cx).map_err(|error| self.fail(error, None))
    }

    #[inline]
    fn give_text<E: de::Error>(&mut self, text: &str) -> Result<(), E> {
        self.give(if is_text::<E>() { strings_only::input(text, self.reader.kinds()) } else { Input::Str(text) })
    }

    fn give_number<E: de::Error>(&mut self, number: Result<Num, Error>) -> Result<(), E> {
        match number {
            Ok(number) => self.give(Input::Number(number)),
            Err(error) => Err(self.fail(error, None)),
        }
    }

    /// Reads a map whose first key is [`NUMBER_KEY`]. serde_json lends that key and makes the digits anew, while a
    /// document that has such a member lends both its name and its value, or neither.
    fn number_or_object<'de, A: MapAccess<'de>>(&mut self, members: &mut StreamMembers<'de, A>) -> Result<(), Error> {
        members.key();
        let first = [buffer_member(members, Repeats::Refused, self.cx)?];
        match first[0].1.as_str() {
            Some(digits) if !members.level.was_borrowed => {
                self.reader.accept(Input::Number(Num::parse_json(digits)?), self.cx)
            }
            _ => {
                self.cx.expect_room_at(self.level.depth)?;
                self.reader.accept(Input::Object(&mut Replay::new(&first, members)), self.cx)
            }
        }
    }

    #[cold]
    #[inline(never)]
    fn fail<E: de::Error>(&mut self, error: Error, cause: Option<E>) -> E {
        let cause = cause.unwrap_or_else(|| {
            self.cx.failed_at_depth = self.level.depth;
            E::custom(error.message())
        });
        self.level.ours = Some(error);
        cause
    }
}

impl<'de> DeserializeSeed<'de> for &mut Seed<'_> {
    type Value = ();

    #[inline(always)]
    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<(), D::Error> {
        if !is_text::<D::Error>() || self.level.depth > 0 {
            return deserializer.deserialize_any(self);
        }
        // The root of a path or a query has to be told what it is.
        match self.reader.kinds().without(Kinds::NULL) {
            Kinds::OBJECT => deserializer.deserialize_map(self),
            kinds if kinds.meets(Kinds::OBJECT.or(Kinds::ARRAY)) => deserializer.deserialize_any(self),
            _ => deserializer.deserialize_str(self),
        }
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
        self.give_text(text)
    }

    #[inline]
    fn visit_borrowed_str<E: de::Error>(self, text: &'de str) -> Result<(), E> {
        if ARBITRARY_PRECISION {
            self.level.was_borrowed = true;
        }
        self.give_text(text)
    }

    fn visit_seq<A: SeqAccess<'de>>(self, access: A) -> Result<(), A::Error> {
        self.cx.expect_room_at(self.level.depth).map_err(|error| self.fail(error, None))?;
        let mut items = StreamItems { access, level: Level::at(self.level.depth + 1), index: Some(0), cause: None };
        self.reader.accept(Input::Array(&mut items), self.cx).map_err(|error| self.fail(error, items.cause))
    }

    fn visit_map<A: MapAccess<'de>>(self, mut access: A) -> Result<(), A::Error> {
        let (mut name, mut ahead) = (Name::default(), None);
        if may_be_marked::<A::Error>() {
            ahead = Some(access.next_key_seed(&mut name)?.map(drop));
            if !is_json::<A::Error>() && name.as_str() == TOML_DATE_KEY {
                return self.give(Input::Str(&access.next_value::<String>()?));
            }
        }
        let mut members = StreamMembers { access, level: Level::at(self.level.depth + 1), name, ahead, cause: None };
        let outcome = if ARBITRARY_PRECISION && members.name.borrowed == Some(NUMBER_KEY) {
            self.number_or_object(&mut members)
        } else {
            self.cx
                .expect_room_at(self.level.depth)
                .and_then(|()| self.reader.accept(Input::Object(&mut members), self.cx))
        };
        match (outcome, members.cause) {
            // To its reader the object only seemed to end.
            (_, Some(Cause::Name(cause))) => Err(self.fail(unreadable(), Some(cause))),
            (Err(error), Some(Cause::Value(cause))) => Err(self.fail(error, Some(cause))),
            (result, _) => result.map_err(|error| self.fail(error, None)),
        }
    }
}

/// Whether a map may stand for a number or a date, which only its first key tells.
#[inline(always)]
fn may_be_marked<E>() -> bool {
    ARBITRARY_PRECISION || !is_json::<E>()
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
    fn next(&mut self, reader: &mut dyn Reader, cx: &mut Context) -> Result<bool, Error> {
        let Some(index) = self.index else { return Ok(false) };
        match self.access.next_element_seed(&mut Seed { reader, level: &mut self.level, cx }) {
            Ok(item) => {
                self.index = item.map(|()| index + 1);
                Ok(item.is_some())
            }
            Err(cause) => Err(self.fail(cause, index)),
        }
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
        if may_be_marked::<A::Error>()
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
    fn value(&mut self, reader: &mut dyn Reader, cx: &mut Context) -> Result<(), Error> {
        self.access
            .next_value_seed(&mut Seed { reader, level: &mut self.level, cx })
            .map_err(|cause| self.fail_in_value(cause))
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
