//! `JsonSchema` for generated types, from their table, and for this crate's own, from their parameters.

use std::borrow::Cow;

use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde_json::Value;

use crate::format::Format;
use crate::schemas::{REFERENCE, Schemas};
use crate::{
    Checked, Constraint, Custom, Int, Integer, List, Never, Null, Nullable, Number, Text, UInt, UNBOUNDED, UniqueList,
};

impl Schemas {
    /// The schema of the entry `key`, with what it refers to added to `generator`.
    pub fn schema(&self, key: &str, generator: &mut SchemaGenerator) -> Schema {
        let text = self.entries.iter().find(|(name, ..)| *name == key).map_or("false", |&(_, text, _)| text);
        let mut schema = parse(text).unwrap_or(Value::Bool(false));
        self.resolve(&mut schema, generator);
        Schema::try_from(schema).unwrap_or_else(|_| false.into())
    }

    fn resolve(&self, schema: &mut Value, generator: &mut SchemaGenerator) {
        if let Some(key) = schema.get(REFERENCE).and_then(Value::as_str) {
            let refer = self.entries.iter().find(|(name, ..)| *name == key).and_then(|&(.., refer)| refer);
            *schema = match refer {
                Some(refer) => refer(generator).to_value(),
                None => self.refer_to_part(key, generator).to_value(),
            };
        } else if let Value::Array(items) = schema {
            items.iter_mut().for_each(|item| self.resolve(item, generator));
        } else if let Value::Object(members) = schema {
            members.values_mut().for_each(|member| self.resolve(member, generator));
        }
    }

    fn refer_to_part(&self, key: &str, generator: &mut SchemaGenerator) -> Schema {
        let name = format!("{}.{key}", self.module).replace("::", ".");
        // The placeholder ends a part's references to itself.
        if !generator.definitions().contains_key(&name) {
            generator.definitions_mut().insert(name.clone(), true.into());
            let schema = self.schema(key, generator).to_value();
            generator.definitions_mut().insert(name.clone(), schema);
        }
        let path = generator.settings().definitions_path.trim_start_matches('#').trim_end_matches('/');
        Schema::new_ref(format!("#{path}/{name}"))
    }
}

/// The start of the keys that `Value`'s `Deserialize` misreads under some of serde_json's features, and a disguise.
const RESERVED: &str = "$serde_json::private::";
const DISGUISED: &str = "$$serde_json::private::";

fn parse(text: &str) -> Option<Value> {
    let text = text.replace(RESERVED, DISGUISED);
    // The text nests about twice as deep as its source, which may itself be at the parser's limit.
    let mut parser = serde_json::Deserializer::from_str(&text);
    parser.disable_recursion_limit();
    parser.into_iter().next()?.ok().map(undisguised)
}

fn undisguised(value: Value) -> Value {
    let restore = |text: String| text.replace(DISGUISED, RESERVED);
    match value {
        Value::String(text) => restore(text).into(),
        Value::Array(items) => items.into_iter().map(undisguised).collect(),
        Value::Object(members) => members.into_iter().map(|(key, value)| (restore(key), undisguised(value))).collect(),
        scalar => scalar,
    }
}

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
    [T: JsonSchema] Nullable<T>, (), |generator| json_schema!({ "anyOf": [{ "type": "null" }, generator.subschema_for::<T>()] });
    [] Null, (), |_| json_schema!({ "type": "null" });
    [] Never, (), |_| false.into();
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    #[test]
    fn a_schema_may_have_the_keys_that_serde_json_reserves() {
        for key in ["$serde_json::private::RawValue", "$serde_json::private::Number", "$$serde_json::private::"] {
            let schema = json!({ "properties": { key: { "const": { key: "1" } } }, "required": [key] });
            assert_eq!(super::parse(&schema.to_string()), Some(schema));
        }
    }
}
