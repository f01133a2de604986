//! Where the Schema Object of OpenAPI differs from JSON Schema. A CRD's schema is that of OpenAPI 3.0.

use serde_json::Value;

use super::drafts::{BOUNDS, drop_bad_annotations, drop_repeats, flag_as_bound};
use super::{Subschema, TRY_LENIENT};
use crate::load::family::Family;

/// The keywords of JSON Schema that would assert something, and that OpenAPI has only from 3.1 on.
#[rustfmt::skip]
const UNSUPPORTED: &[&str] = &[
    "const", "contains", "patternProperties", "propertyNames", "dependencies", "dependentRequired", "dependentSchemas",
    "if", "prefixItems", "additionalItems", "unevaluatedItems", "unevaluatedProperties",
];

pub(super) fn translate(schema: &mut Subschema<'_>) {
    match schema.reading.family {
        Family::JsonSchema => return,
        // Its dialect adds only annotations to 2020-12.
        Family::OpenApi31 => drop(schema.take_if("$schema", |uri| uri.as_str().is_some_and(is_openapi_dialect))),
        Family::AsyncApi | Family::OpenRpc => {}
        Family::Swagger | Family::OpenApi30 | Family::Kubernetes => before_3_1(schema),
    }
    // One slip in the prose of a large description is no reason to give no types.
    drop_bad_annotations(schema);
}

pub(in crate::load) fn is_openapi_dialect(uri: &str) -> bool {
    ["3.1", "3.2"].iter().any(|version| uri.starts_with(&format!("https://spec.openapis.org/oas/{version}/dialect/")))
}

fn before_3_1(schema: &mut Subschema<'_>) {
    let family = schema.reading.family;
    for keyword in ["$schema", "$id", "examples"] {
        schema.take(keyword);
    }
    for keyword in UNSUPPORTED.iter().copied().filter(|&keyword| schema.has(keyword)).collect::<Vec<_>>() {
        if schema.reading.lenient {
            schema.warn(keyword, format_args!("{family} has no `{keyword}`, so it is read as in JSON Schema"));
        } else {
            schema.take(keyword);
            let message = format!("{family} has no `{keyword}`, so it has no effect");
            schema.warn_at(schema.origin.child(keyword), message, Some(format!("remove it, {TRY_LENIENT}")));
        }
    }
    for (inclusive, exclusive) in BOUNDS {
        if schema.get(exclusive).is_number() {
            schema.warn(
                exclusive,
                format_args!("in {family} `{exclusive}` is a boolean; this number is read as a bound"),
            );
        }
        flag_as_bound(schema, inclusive, exclusive);
    }
    drop_repeats(schema, "enum");
    drop_repeats(schema, "required");
    if family == Family::Swagger && schema.get("type") == "file" {
        schema.set("type", "string");
    }
    if schema.get("$ref").is_string() && family != Family::Kubernetes {
        // A Reference Object ignores what is beside it, well-formed or not.
        schema.take_if("required", Value::is_boolean);
    }
}
