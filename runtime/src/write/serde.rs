//! Writing to any serde format.

use std::cell::Cell;

use serde_core::ser::{Serialize, SerializeMap, SerializeSeq, Serializer};

use crate::check::walk;
use crate::error::{Error, Rule};
use crate::number::{ARBITRARY_PRECISION, Decimal, Num};
use crate::shape::Member;
use crate::value::preview::error_about;
use crate::value::{Array, Data, Flow, Object, Sink, Values, View, Walk, put_each};

/// The body of every `Serialize` implementation.
pub fn serialize<S: Serializer>(value: &dyn Data, serializer: S) -> Result<S::Ok, S::Error> {
    let refused = Cell::new(false);
    let written = Item { value, level: Level { walk: Walk::default(), refused: &refused } }.serialize(serializer);
    if refused.get()
        && let Err(located) = walk(value, &expect_carried)
    {
        return Err(hand_over(located));
    }
    written
}

thread_local! {
    /// serde passes an error on as text. While it does, this crate's own serializer can get the whole of it from here.
    static REFUSAL: Cell<Option<Error>> = const { Cell::new(None) };
}

#[cold]
fn hand_over<E: serde_core::ser::Error>(error: Error) -> E {
    let _ = REFUSAL.try_with(|refusal| refusal.set(Some(error.clone())));
    let handed = E::custom(error);
    take_refusal();
    handed
}

/// The error that [`serialize`] is handing over just now, if it is.
pub(crate) fn take_refusal() -> Option<Error> {
    REFUSAL.try_with(Cell::take).ok().flatten()
}

/// Fails for a number that serde would round.
fn expect_carried(scalar: View<'_>) -> Result<(), Error> {
    let View::Number(number) = scalar else { return Ok(()) };
    let Some(decimal) = number.beyond_float() else { return Ok(()) };
    if ARBITRARY_PRECISION || decimal.is_written_as_integer() && decimal.to_i128().is_some() {
        return Ok(());
    }
    let cure = "write it with `to_json`, or turn on serde_json's feature `arbitrary_precision`";
    Err(error_about(&number, Rule::NumberRange, format_args!("would be rounded by serde: {cure}")))
}

/// Where a value is written.
#[derive(Clone, Copy)]
struct Level<'a> {
    walk: Walk,
    refused: &'a Cell<bool>,
}

/// A value that has yet to be checked.
struct Item<'a> {
    value: &'a dyn Data,
    level: Level<'a>,
}

impl Serialize for Item<'_> {
    #[inline(always)]
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        // A `Level` around the same walk would be copied whole just after it is written in parts, which is slow.
        let (mut walk, refused) = (self.level.walk, self.level.refused);
        match self.value.checked_view(&mut walk) {
            Ok(View::Str(text)) => serializer.serialize_str(text),
            Ok(View::Object(object)) => Level { walk, refused }.inner()?.object(object, serializer),
            Ok(View::Array(array)) => Level { walk, refused }.inner()?.array(array, serializer),
            Ok(View::Null) => serializer.serialize_unit(),
            Ok(View::Bool(value)) => serializer.serialize_bool(value),
            Ok(View::Number(Num::Unsigned(value))) => serializer.serialize_u64(value),
            Ok(View::Number(Num::Signed(value))) => serializer.serialize_i64(value),
            Ok(View::Number(Num::Float(value))) => serializer.serialize_f64(value),
            Ok(View::Number(Num::Decimal(decimal))) => self.level.decimal(decimal, serializer),
            Err(error) => Err(self.level.refuse(error)),
        }
    }
}

// Binary formats put the length first; text formats are spared the count.
impl Level<'_> {
    #[inline]
    fn inner<E: serde_core::ser::Error>(self) -> Result<Self, E> {
        Ok(Self { walk: self.walk.inner().map_err(|error| self.refuse(error))?, ..self })
    }

    fn array<S: Serializer>(self, array: &dyn Array, serializer: S) -> Result<S::Ok, S::Error> {
        let length = (!serializer.is_human_readable()).then(|| array.iter().count());
        let mut out = serializer.serialize_seq(length)?;
        for value in array.iter() {
            out.serialize_element(&Item { value, level: self })?;
        }
        out.end()
    }

    fn object<S: Serializer>(self, object: &dyn Object, serializer: S) -> Result<S::Ok, S::Error> {
        let length = (!serializer.is_human_readable()).then(|| object.count());
        let mut entries = Entries { level: self, out: serializer.serialize_map(length)?, failure: None };
        let _ = object.members(&mut entries);
        entries.failure.map_or_else(|| entries.out.end(), Err)
    }

    #[cold]
    fn decimal<S: Serializer>(self, decimal: Decimal, serializer: S) -> Result<S::Ok, S::Error> {
        if decimal.is_float() {
            return serializer.serialize_f64(decimal.to_f64());
        }
        expect_carried(View::Number(Num::Decimal(decimal))).map_err(|error| self.refuse(error))?;
        match decimal.to_i128() {
            Some(integer) if decimal.is_written_as_integer() => serializer.serialize_i128(integer),
            _ => Num::Decimal(decimal).to_value().map_err(|error| self.refuse(error))?.serialize(serializer),
        }
    }

    #[cold]
    #[inline(never)]
    fn refuse<E: serde_core::ser::Error>(self, error: Error) -> E {
        self.refused.set(true);
        E::custom(error)
    }
}

struct Entries<'a, M: SerializeMap> {
    level: Level<'a>,
    out: M,
    failure: Option<M::Error>,
}

impl<M: SerializeMap> Entries<'_, M> {
    #[inline(always)]
    fn write(&mut self, name: &str, value: &(impl Serialize + ?Sized)) -> Flow {
        // `serialize_entry` would be one more call.
        match self.out.serialize_key(name).and_then(|()| self.out.serialize_value(value)) {
            Ok(()) => Flow::Continue(()),
            Err(error) => self.fail(error),
        }
    }

    #[cold]
    #[inline(never)]
    fn fail(&mut self, error: M::Error) -> Flow {
        self.failure = Some(error);
        Flow::Break(())
    }
}

impl<'a, M: SerializeMap> Sink<'a> for Entries<'_, M> {
    #[inline(always)]
    fn put(&mut self, name: &'a str, value: &'a dyn Data) -> Flow {
        self.write(name, &Item { value, level: self.level })
    }

    #[inline(always)]
    fn put_text(&mut self, member: &'static Member, text: &'a str, _: &'a dyn Data) -> Flow {
        self.write(member.key, text)
    }

    fn put_all(&mut self, members: &'static [Member], values: Values<'_, 'a>) -> Flow {
        put_each(members, values, self)
    }
}
