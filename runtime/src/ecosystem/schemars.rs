//! `JsonSchema` for this crate's own types, from their parameters.

use std::borrow::Cow;

use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};

#[cfg(feature = "indexmap")]
use crate::OrderedMap;
use crate::format::Format;

use crate::{
    Checked, Constraint, Custom, Expected, Int, Integer, List, Loose, Never, Null, Nullable, Number, Text, UInt,
    UNBOUNDED, UniqueList,
};

/// `keywords` without those that are null.
fn stated(mut keywords: Schema) -> Schema {
    keywords.ensure_object().retain(|_, value| !value.is_null());
    keywords
}

fn unless<T: PartialEq>(limit: T, none: T) -> Option<T> {
    Some(limit).filter(|limit| *limit != none)
}

fn integer(min: i128, max: i128) -> Schema {
    let (min, max) = (unless(min, i64::MIN.into()), unless(max, u64::MAX.into()));
    stated(json_schema!({ "type": "integer", "minimum": min, "maximum": max }))
}

fn list<T: JsonSchema>(generator: &mut SchemaGenerator, min: usize, max: usize, unique: bool) -> Schema {
    stated(json_schema!({
        "type": "array",
        "items": generator.subschema_for::<T>(),
        "minItems": unless(min, 0),
        "maxItems": unless(max, UNBOUNDED),
        "uniqueItems": unless(unique, false),
    }))
}

/// Each type is written in place. A constraint that the generator made knows the whole schema, and takes over.
macro_rules! in_place {
    ($([$($generics:tt)*] $name:ident $(<$($argument:tt),*>)?, $constraint:ty, |$generator:pat_param| $schema:expr;)*) => {$(
        impl<$($generics)*> JsonSchema for $name $(<$($argument),*>)? {
            fn inline_schema() -> bool {
                true
            }

            fn schema_name() -> Cow<'static, str> {
                stringify!($name).into()
            }

            fn schema_id() -> Cow<'static, str> {
                std::any::type_name::<Self>().into()
            }

            fn json_schema(generator: &mut SchemaGenerator) -> Schema {
                match (<$constraint>::SCHEMA, generator) {
                    (Some((table, key)), generator) => table.schema(key, generator),
                    (None, $generator) => $schema,
                }
            }
        }
    )*};
}

#[cfg(feature = "indexmap")]
in_place! {
    [T: JsonSchema] OrderedMap<T>, (), |generator| crate::Map::<T>::json_schema(generator);
}

in_place! {
    [const MIN: usize, const MAX: usize, C: Constraint, F: Format] Text<MIN, MAX, C, F>, C, |_| stated(json_schema!({
        "type": "string", "minLength": unless(MIN, 0), "maxLength": unless(MAX, UNBOUNDED), "format": unless(F::NAME, ""),
    }));
    [const MIN: u64, const MAX: u64, C: Constraint] UInt<MIN, MAX, C>, C, |_| integer(MIN.into(), MAX.into());
    [const MIN: i64, const MAX: i64, C: Constraint] Int<MIN, MAX, C>, C, |_| integer(MIN.into(), MAX.into());
    [const MIN: i128, const MAX: i128, C: Constraint] Integer<MIN, MAX, C>, C, |_| integer(MIN, MAX);
    [const MIN: i64, const MAX: i64, C: Constraint] Number<MIN, MAX, C>, C, |_| stated(json_schema!({
        "type": "number", "minimum": unless(MIN, i64::MIN), "maximum": unless(MAX, i64::MAX),
    }));
    [T: JsonSchema, const MIN: usize, const MAX: usize] List<T, MIN, MAX>, (), |generator| list::<T>(generator, MIN, MAX, false);
    [T: JsonSchema, const MIN: usize, const MAX: usize] UniqueList<T, MIN, MAX>, (), |generator| list::<T>(generator, MIN, MAX, true);
    [T: JsonSchema, C: Constraint] Checked<T, C>, C, |generator| generator.subschema_for::<T>();
    [T: JsonSchema] Custom<T>, (), |generator| generator.subschema_for::<T>();
    [T: JsonSchema] Expected<T>, (), |generator| generator.subschema_for::<T>();
    [T: JsonSchema] Loose<T>, (), |generator| generator.subschema_for::<T>();
    [T: JsonSchema] Nullable<T>, (), |generator| json_schema!({ "anyOf": [{ "type": "null" }, generator.subschema_for::<T>()] });
    [] Null, (), |_| json_schema!({ "type": "null" });
    [] Never, (), |_| false.into();
}
