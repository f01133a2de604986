//! Writing to any serde format.

use std::cell::Cell;

use serde_core::ser::{Serialize, SerializeMap, SerializeSeq, Serializer};

use crate::MAX_DEPTH;
use crate::decimal::Decimal;
use crate::error::{Error, Rule};
use crate::num::{ARBITRARY_PRECISION, Num};
use crate::overlap::Walk;
use crate::pattern::guarded;
use crate::validate::walk;
use crate::view::{Array, Data, Flow, Object, Sink, View};

/// The body of every `Serialize` implementation.
pub fn serialize<S: Serializer>(value: &dyn Data, serializer: S) -> Result<S::Ok, S::Error> {
    let (refused, _walk) = (Cell::new(false), Walk::start());
    let locate = |error| {
        if refused.get()
            && let Err(located) = walk(value, &expect_carried)
        {
            return hand_over(located);
        }
        error
    };
    let writer = Writer { value, level: Level { depth: 0, refused: &refused } };
    guarded(|| writer.serialize(serializer), hand_over).map_err(locate)
}

thread_local! {
    /// serde passes an error on as text. `capture` gets its rule and pointer back from here.
    static REFUSAL: Cell<Option<Error>> = const { Cell::new(None) };
}

#[cold]
fn hand_over<E: serde_core::ser::Error>(error: Error) -> E {
    let _ = REFUSAL.try_with(|refusal| refusal.set(Some(error.clone())));
    E::custom(error)
}

/// The last error that [`serialize`] gave on this thread.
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
    Err(Error::about(&number, Rule::NumberRange, format_args!("would be rounded by serde: {cure}")))
}

struct Writer<'a> {
    value: &'a dyn Data,
    level: Level<'a>,
}

/// What the values in one array or object share.
#[derive(Clone, Copy)]
struct Level<'a> {
    depth: usize,
    refused: &'a Cell<bool>,
}

impl Serialize for Writer<'_> {
    #[inline(always)]
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let inner = Level { depth: self.level.depth + 1, ..self.level };
        match self.value.checked_view().map_err(|error| inner.refuse(error))? {
            View::Null => serializer.serialize_unit(),
            View::Bool(value) => serializer.serialize_bool(value),
            View::Number(Num::Unsigned(value)) => serializer.serialize_u64(value),
            View::Number(Num::Signed(value)) => serializer.serialize_i64(value),
            View::Number(Num::Float(value)) => serializer.serialize_f64(value),
            View::Number(Num::Decimal(decimal)) => inner.decimal(decimal, serializer),
            View::Str(text) => serializer.serialize_str(text),
            _ if inner.depth > MAX_DEPTH => Err(inner.refuse(Error::too_deep())),
            View::Array(array) => inner.array(array, serializer),
            View::Object(object) => inner.object(object, serializer),
        }
    }
}

// Binary formats put the length first; text formats are spared the count.
impl Level<'_> {
    #[inline]
    fn array<S: Serializer>(self, array: &dyn Array, serializer: S) -> Result<S::Ok, S::Error> {
        let length = (!serializer.is_human_readable()).then(|| array.iter().count());
        let mut out = serializer.serialize_seq(length)?;
        for value in array.iter() {
            out.serialize_element(&Writer { value, level: self })?;
        }
        out.end()
    }

    #[inline(always)]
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
    fn put(&mut self, name: &'a str, value: &'a dyn Data) -> Flow {
        self.write(name, &Writer { value, level: self.level })
    }

    fn put_text(&mut self, name: &'a str, text: &'a str, _: &'a dyn Data) -> Flow {
        self.write(name, text)
    }
}
