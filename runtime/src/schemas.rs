//! The table from which each generated type gets its `JsonSchema`. It is empty unless the `schemars` feature is on.
//!
//! An entry is JSON text, or the address of a subschema in an embedded schema, such as `common#/$defs/id`. Most are
//! addresses: the generator spells out only those subschemas for which [`subschema`] would be wrong.

use serde_json::{Map, Value, json};

use crate::error::escape_segment;

/// In an entry, an object with just this member stands for the entry that it names. So does a string in the place of a
/// subschema, and one in the place of several stands for all that are at that address.
pub const REFERENCE: &str = "$exactify:entry";

/// An entry of a table, if there is one.
pub type SchemaKey = Option<(&'static Schemas, &'static str)>;

#[cfg(feature = "schemars")]
pub use crate::ecosystem::schemars::Schemas;

/// A table that holds nothing.
#[cfg(not(feature = "schemars"))]
pub struct Schemas;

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

#[cfg(not(feature = "schemars"))]
#[doc(hidden)]
#[macro_export]
macro_rules! __schemas {
    ($table:ident; $($unused:tt)*) => {
        static $table: $crate::__impl::Schemas = $crate::__impl::Schemas;
    };
}

/// ```text
/// SCHEMAS;
/// files { "" = SCHEMA, }                              the embedded schemas, by what their addresses start with
/// types { Order = "#", }
/// shared { "Id" = "#/$defs/id", }                     what has no type, and is defined once all the same
/// rewritten { "#/properties/size" = "{…}", }          the subschemas that do not mean the same in 2020-12
/// ```
#[cfg(feature = "schemars")]
#[doc(hidden)]
#[macro_export]
macro_rules! __schemas {
    (
        $table:ident;
        files { $($file:literal = $text:expr,)* }
        $(types { $($first:ident $(:: $rest:ident)* = $entry:literal,)* })?
        $(shared { $($name:literal = $shared:literal,)* })?
        $(rewritten { $($address:literal = $rewritten:literal,)* })?
    ) => {
        static $table: $crate::__impl::Schemas = $crate::__impl::Schemas::new(
            ::core::module_path!(),
            &[$(($file, $text),)*],
            &[$($((
                ::core::concat!(::core::stringify!($first) $(, "::", ::core::stringify!($rest))*),
                $entry,
                $crate::__impl::schemars::SchemaGenerator::subschema_for::<$first $(:: $rest)*>,
            ),)*)?],
            &[$($(($name, $shared),)*)?],
            &[$($(($address, $rewritten),)*)?],
        );

        $($(const _: () = {
            const NAME: &str = ::core::concat!(::core::stringify!($first) $(, "::", ::core::stringify!($rest))*);

            impl $crate::__impl::schemars::JsonSchema for $first $(:: $rest)* {
                fn schema_name() -> ::std::borrow::Cow<'static, str> {
                    NAME.rsplit("::").next().unwrap_or(NAME).into()
                }

                fn schema_id() -> ::std::borrow::Cow<'static, str> {
                    ::std::format!("{}::{NAME}", ::core::module_path!()).into()
                }

                fn json_schema(generator: &mut $crate::__impl::schemars::SchemaGenerator) -> $crate::__impl::schemars::Schema {
                    $table.schema(NAME, generator)
                }
            }
        };)*)?
    };
}
