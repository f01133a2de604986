//! An entry of the table: JSON text, or the address of a subschema in an embedded schema, such as `common#/$defs/id`.
//!
//! Most are addresses: the generator spells out only those subschemas for which [`subschema`] would be wrong.

use serde_json::{Map, Value, json};

use crate::error::escape_segment;

/// In an entry, an object with just this member stands for the entry that it names. So does a string in the place of a
/// subschema, and one in the place of several stands for all that are at that address.
pub const REFERENCE: &str = "$exactify:entry";

/// What the value of a keyword of 2020-12 is.
#[derive(Clone, Copy)]
#[doc(hidden)]
pub enum Holds {
    Data,
    Schema,
    /// An array or an object of them.
    Schemas,
}

/// `None` for a keyword that says nothing about values.
pub fn holds(keyword: &str) -> Option<Holds> {
    match keyword {
        "title" | "description" | "default" | "deprecated" | "type" | "enum" | "const" | "minimum" | "maximum"
        | "exclusiveMinimum" | "exclusiveMaximum" | "multipleOf" | "minLength" | "maxLength" | "pattern" | "format"
        | "minItems" | "maxItems" | "uniqueItems" | "minContains" | "maxContains" | "required" | "minProperties"
        | "maxProperties" | "dependentRequired" => Some(Holds::Data),
        "items"
        | "contains"
        | "unevaluatedItems"
        | "additionalProperties"
        | "propertyNames"
        | "unevaluatedProperties"
        | "not"
        | "if"
        | "then"
        | "else" => Some(Holds::Schema),
        "prefixItems" | "properties" | "patternProperties" | "dependentSchemas" | "allOf" | "anyOf" | "oneOf" => {
            Some(Holds::Schemas)
        }
        _ => None,
    }
}

/// References to each subschema of the array or object `source`, which is at `address`.
pub fn subschemas(source: &Value, address: &str) -> Value {
    match source {
        Value::Object(map) => {
            map.keys().map(|key| (key, entry(format!("{address}/{}", escape_segment(key))))).collect()
        }
        _ => (0..source.as_array().map_or(0, Vec::len)).map(|index| entry(format!("{address}/{index}"))).collect(),
    }
}

fn entry(address: String) -> Value {
    json!({ REFERENCE: address })
}

/// The outermost level of `source`, which is at `address`, read as 2020-12. Its subschemas are references to entries.
pub fn subschema(source: &Value, address: &str) -> Value {
    let Value::Object(source) = source else { return source.clone() };
    let has_old_tuple = source.get("items").is_some_and(Value::is_array);
    let keywords = source.iter().filter_map(|(written, value)| {
        let keyword = match written.as_str() {
            "items" if has_old_tuple => "prefixItems",
            "additionalItems" if has_old_tuple => "items",
            same => same,
        };
        let value = match holds(keyword)? {
            Holds::Data => value.clone(),
            Holds::Schema => entry(format!("{address}/{written}")),
            Holds::Schemas => subschemas(value, &format!("{address}/{written}")),
        };
        Some((keyword.to_owned(), value))
    });
    let mut schema: Map<String, Value> = keywords.collect();
    if let Some(target) = source.get("$ref").and_then(Value::as_str) {
        let target = entry(format!("{}{target}", address.split('#').next().unwrap_or_default()));
        if schema.is_empty() {
            return target;
        }
        if let Value::Array(parts) = schema.entry("allOf").or_insert(json!([])) {
            parts.insert(0, target);
        }
    }
    schema.into()
}
