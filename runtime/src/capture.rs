//! The JSON of any `Serialize` value.
//!
//! `serde_json::to_value` would change some values: it writes NaN as `null` and keeps the last of two members
//! of one name. It also has no limit on depth, and its errors have no pointer.

use std::fmt;

use serde_core::ser::{self, Serialize, Serializer};
use serde_json::Value;

use crate::MAX_DEPTH;
use crate::error::{Error, Rule};
use crate::number::Num;
use crate::number::PlainNumber;
use crate::read::text::from_json;
use crate::value::preview::error_about;
use crate::write::serde::take_refusal;

/// Under some of serde_json's features, a struct whose name starts so holds JSON text in its one field.
const JSON_TEXT: &str = "$serde_json::private::";

pub(crate) fn to_value(value: &(impl Serialize + ?Sized)) -> Result<Value, Error> {
    value.serialize(Capture { depth: 0 }).map_err(|refusal| refusal.0)
}

#[derive(Debug)]
struct Refusal(Error);

impl ser::Error for Refusal {
    fn custom<T: fmt::Display>(message: T) -> Self {
        Self(take_refusal().unwrap_or_else(|| Error::new(Rule::Custom, message)))
    }
}

impl fmt::Display for Refusal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

impl std::error::Error for Refusal {}

type Outcome<T = Value> = Result<T, Refusal>;

#[derive(Clone, Copy)]
struct Capture {
    depth: usize,
}

impl Capture {
    /// An array or object, inside an object of one member if it is an enum's `variant`.
    fn open<T: Default>(self, variant: Option<&'static str>) -> Outcome<Open<T>> {
        let depth = self.depth + 1 + usize::from(variant.is_some());
        if depth > MAX_DEPTH {
            return Err(Refusal(Error::too_deep()));
        }
        Ok(Open { inner: Self { depth }, variant, parts: T::default() })
    }
}

fn number(value: impl PlainNumber) -> Outcome {
    value.plain_number().and_then(Num::to_value).map_err(Refusal)
}

fn integer<T: Copy + fmt::Display + TryInto<i64> + TryInto<u64>>(value: T) -> Outcome {
    let fitting = TryInto::<u64>::try_into(value).map(Value::from).ok();
    let fitting = fitting.or_else(|| TryInto::<i64>::try_into(value).map(Value::from).ok());
    fitting.ok_or_else(|| Refusal(Error::new(Rule::NumberRange, format_args!("{value} is an integer beyond 64 bits"))))
}

macro_rules! scalars {
    ($($method:ident($value:ident: $type:ty) => $json:expr;)*) => {$(
        fn $method(self, $value: $type) -> Outcome {
            $json
        }
    )*};
}

impl Serializer for Capture {
    type Ok = Value;
    type Error = Refusal;
    type SerializeSeq = Open<Vec<Value>>;
    type SerializeTuple = Open<Vec<Value>>;
    type SerializeTupleStruct = Open<Vec<Value>>;
    type SerializeTupleVariant = Open<Vec<Value>>;
    type SerializeMap = Open<Members>;
    type SerializeStruct = Open<Members>;
    type SerializeStructVariant = Open<Members>;

    scalars! {
        serialize_bool(value: bool) => Ok(value.into());
        serialize_i8(value: i8) => number(value);
        serialize_i16(value: i16) => number(value);
        serialize_i32(value: i32) => number(value);
        serialize_i64(value: i64) => number(value);
        serialize_i128(value: i128) => integer(value);
        serialize_u8(value: u8) => number(value);
        serialize_u16(value: u16) => number(value);
        serialize_u32(value: u32) => number(value);
        serialize_u64(value: u64) => number(value);
        serialize_u128(value: u128) => integer(value);
        serialize_f32(value: f32) => number(value);
        serialize_f64(value: f64) => number(value);
        serialize_char(value: char) => Ok(value.to_string().into());
        serialize_str(value: &str) => Ok(value.into());
        serialize_bytes(value: &[u8]) => Ok(value.into());
        serialize_unit_struct(_name: &'static str) => Ok(Value::Null);
    }

    fn serialize_unit(self) -> Outcome {
        Ok(Value::Null)
    }

    fn serialize_none(self) -> Outcome {
        Ok(Value::Null)
    }

    fn serialize_some<T: Serialize + ?Sized>(self, value: &T) -> Outcome {
        value.serialize(self)
    }

    fn serialize_newtype_struct<T: Serialize + ?Sized>(self, _: &'static str, value: &T) -> Outcome {
        value.serialize(self)
    }

    fn serialize_unit_variant(self, _: &'static str, _: u32, variant: &'static str) -> Outcome {
        Ok(variant.into())
    }

    fn serialize_newtype_variant<T: Serialize + ?Sized>(
        self,
        _: &'static str,
        _: u32,
        variant: &'static str,
        value: &T,
    ) -> Outcome {
        self.collect_map([(variant, value)])
    }

    fn serialize_seq(self, _: Option<usize>) -> Outcome<Open<Vec<Value>>> {
        self.open(None)
    }

    fn serialize_tuple(self, _: usize) -> Outcome<Open<Vec<Value>>> {
        self.open(None)
    }

    fn serialize_tuple_struct(self, _: &'static str, _: usize) -> Outcome<Open<Vec<Value>>> {
        self.open(None)
    }

    fn serialize_tuple_variant(
        self,
        _: &'static str,
        _: u32,
        variant: &'static str,
        _: usize,
    ) -> Outcome<Open<Vec<Value>>> {
        self.open(Some(variant))
    }

    fn serialize_map(self, _: Option<usize>) -> Outcome<Open<Members>> {
        self.open(None)
    }

    fn serialize_struct(self, name: &'static str, _: usize) -> Outcome<Open<Members>> {
        if name.starts_with(JSON_TEXT) {
            return Ok(Open {
                inner: self,
                variant: None,
                parts: Members { is_json_text: true, ..Members::default() },
            });
        }
        self.open(None)
    }

    fn serialize_struct_variant(
        self,
        _: &'static str,
        _: u32,
        variant: &'static str,
        _: usize,
    ) -> Outcome<Open<Members>> {
        self.open(Some(variant))
    }
}

/// An array or object that is being filled.
struct Open<T> {
    inner: Capture,
    variant: Option<&'static str>,
    parts: T,
}

#[derive(Default)]
struct Members {
    members: serde_json::Map<String, Value>,
    /// The name whose value comes next.
    name: String,
    is_json_text: bool,
}

fn in_variant(variant: Option<&str>, value: Value) -> Value {
    match variant {
        Some(variant) => Value::from_iter([(variant, value)]),
        None => value,
    }
}

impl<T> Open<T> {
    fn refusal(&self, error: Error) -> Refusal {
        Refusal(self.variant.into_iter().fold(error, Error::within))
    }
}

impl Open<Vec<Value>> {
    fn push(&mut self, item: &(impl Serialize + ?Sized)) -> Outcome<()> {
        let item = item.serialize(self.inner).map_err(|refusal| self.refusal(refusal.0.at_index(self.parts.len())))?;
        self.parts.push(item);
        Ok(())
    }
}

impl Open<Members> {
    fn insert(&mut self, name: String, value: &(impl Serialize + ?Sized)) -> Outcome<()> {
        let value = value.serialize(self.inner).map_err(|refusal| self.refusal(refusal.0.within(&name)))?;
        if self.parts.members.contains_key(&name) {
            return Err(self.refusal(Error::duplicate_key().within(&name)));
        }
        self.parts.members.insert(name, value);
        Ok(())
    }

    fn close(self) -> Outcome {
        match self.parts.members.values().next() {
            Some(Value::String(text)) if self.parts.is_json_text => {
                from_json(text.as_bytes()).map_err(|error| Refusal(error.without_position()))
            }
            _ => Ok(in_variant(self.variant, self.parts.members.into())),
        }
    }
}

macro_rules! arrays {
    ($($trait:ident::$method:ident),*) => {$(
        impl ser::$trait for Open<Vec<Value>> {
            type Ok = Value;
            type Error = Refusal;

            fn $method<T: Serialize + ?Sized>(&mut self, item: &T) -> Outcome<()> {
                self.push(item)
            }

            fn end(self) -> Outcome {
                Ok(in_variant(self.variant, self.parts.into()))
            }
        }
    )*};
}

arrays!(
    SerializeSeq::serialize_element,
    SerializeTuple::serialize_element,
    SerializeTupleStruct::serialize_field,
    SerializeTupleVariant::serialize_field
);

macro_rules! structs {
    ($($trait:ident),*) => {$(
        impl ser::$trait for Open<Members> {
            type Ok = Value;
            type Error = Refusal;

            fn serialize_field<T: Serialize + ?Sized>(&mut self, name: &'static str, value: &T) -> Outcome<()> {
                self.insert(name.to_owned(), value)
            }

            fn end(self) -> Outcome {
                self.close()
            }
        }
    )*};
}

structs!(SerializeStruct, SerializeStructVariant);

impl ser::SerializeMap for Open<Members> {
    type Ok = Value;
    type Error = Refusal;

    fn serialize_key<T: Serialize + ?Sized>(&mut self, key: &T) -> Outcome<()> {
        self.parts.name = match key.serialize(self.inner)? {
            Value::String(name) => name,
            key @ (Value::Number(_) | Value::Bool(_)) => key.to_string(),
            key => return Err(Refusal(error_about(&key, Rule::Type, "cannot be the name of a member"))),
        };
        Ok(())
    }

    fn serialize_value<T: Serialize + ?Sized>(&mut self, value: &T) -> Outcome<()> {
        let name = std::mem::take(&mut self.parts.name);
        self.insert(name, value)
    }

    fn end(self) -> Outcome {
        self.close()
    }
}
