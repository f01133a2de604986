//! `nullable`. OpenAPI 3.0.3 lets it add null to a `type` beside it and no more, but authors mean "or null", and their
//! servers send that.

use serde_json::{Map, Value, json};

use super::{Subschema, TRY_LENIENT};
use crate::config::Draft;
use crate::document::segments;
use crate::load::family::Family;
use crate::load::keywords::{Holds, is_structural, lookup};

/// The keywords that may refuse null from inside a subschema.
const LOGIC: &[&str] = &["$ref", "allOf", "anyOf", "oneOf", "not", "if", "then", "else"];

const FLAGS: [&str; 2] = ["nullable", "x-nullable"];

pub(super) fn translate(schema: &mut Subschema<'_>) {
    lift_from_part(schema);
    let Some(keyword) = FLAGS.into_iter().find(|keyword| schema.get(keyword) == true) else {
        return;
    };
    match (schema.reading.family, keyword) {
        (Family::OpenApi30, "nullable") | (Family::Swagger, "x-nullable") => drop(allow_null(schema)),
        // The API server judges null by `type` and `enum` alone.
        (Family::Kubernetes, "nullable") => drop((widen_type(schema), spare_from_logic(schema))),
        _ => {}
    }
    if schema.reading.lenient && allow_null(schema) {
        schema.warn(keyword, format_args!("`{keyword}` is read as allowing null, whatever else the schema says"));
    }
}

/// `allOf: [{$ref: Pet}, {nullable: true}]` is how some authors get a keyword beside a reference.
fn lift_from_part(schema: &mut Subschema<'_>) {
    let only_allows_null = |part: &Value| {
        part["nullable"] == true && part.as_object().is_some_and(|it| !it.keys().any(|key| is_structural(key)))
    };
    let found = schema.get("allOf").as_array().and_then(|parts| parts.iter().position(only_allows_null));
    let (Some(index), false) = (found, schema.has("nullable")) else { return };
    let at = schema.origin.child("allOf").child(index).child("nullable");
    if schema.reading.lenient {
        schema.keywords["allOf"][index].as_object_mut().and_then(|part| part.shift_remove("nullable"));
        schema.set("nullable", true);
        schema.warn_at(at, "this `nullable` is read as if it stood beside its `allOf`", None);
    } else if schema.reading.family == Family::OpenApi30 {
        let help = format!("put it beside the `allOf`, {TRY_LENIENT}");
        schema.warn_at(at, "this `nullable` does not reach the other parts of its `allOf`", Some(help));
    }
}

/// Whether `nullable` may move this keyword.
pub(in crate::load) fn is_logic(keyword: &str) -> bool {
    LOGIC.contains(&keyword)
}

/// Whether `schema` is nullable, and its `anyOf` is one other schema or null.
pub(in crate::load) fn is_or_null(schema: &Value) -> bool {
    is_nullable(schema)
        && matches!(schema["anyOf"].as_array().map(Vec::as_slice), Some([_, null]) if null["type"] == "null")
}

pub(in crate::load) fn is_nullable(schema: &Value) -> bool {
    FLAGS.iter().any(|&flag| schema[flag] == true)
}

/// Where the place that was written at `pointer` is in `file`, once `nullable` has moved keywords under an `anyOf`.
pub(crate) fn moved_pointer(file: &Value, pointer: &str) -> String {
    if file.pointer(pointer).is_some() {
        return pointer.to_owned();
    }
    let mut moved = String::new();
    for segment in segments(pointer) {
        let is_moved = |schema: &Value| {
            is_or_null(schema) && schema.get(&segment).is_none() && schema["anyOf"][0].get(&segment).is_some()
        };
        if file.pointer(&moved).is_some_and(is_moved) {
            moved += "/anyOf/0";
        }
        moved = crate::document::child(&moved, segment);
    }
    moved
}

/// Whether the keywords of the subschema that was `written` are `now` under its `anyOf`.
#[cfg(feature = "cli")]
pub(crate) fn was_moved(written: &Value, now: &Value) -> bool {
    is_or_null(now) && LOGIC.iter().any(|&keyword| keyword != "anyOf" && written.get(keyword).is_some())
}

/// Like the functions below, it tells whether it changed anything.
fn allow_null(schema: &mut Subschema<'_>) -> bool {
    [spare_from_logic(schema), widen_type(schema), widen_values(schema)].contains(&true)
}

fn widen_type(schema: &mut Subschema<'_>) -> bool {
    let mut names = match schema.get("type") {
        Value::Array(names) => names.clone(),
        name @ Value::String(_) => vec![name.clone()],
        _ => return false,
    };
    let is_new = !names.contains(&json!("null"));
    if is_new {
        names.push(json!("null"));
        schema.set("type", names);
    }
    is_new
}

fn widen_values(schema: &mut Subschema<'_>) -> bool {
    if !schema.has("enum")
        && let Some(value) = schema.take("const")
    {
        schema.set("enum", json!([value]));
    }
    let is_new = schema.get("enum").as_array().is_some_and(|values| !values.contains(&Value::Null));
    if is_new {
        schema.push("enum", Value::Null);
    }
    is_new
}

fn spare_from_logic(schema: &mut Subschema<'_>) -> bool {
    let null = json!({ "type": "null" });
    let present: Vec<&str> = LOGIC.iter().copied().filter(|keyword| schema.has(keyword)).collect();
    match (&present[..], schema.get("anyOf")) {
        ([], _) => return false,
        (["anyOf"], Value::Array(branches)) if branches.contains(&null) => return false,
        (["anyOf"], _) => schema.push("anyOf", null),
        _ => {
            // What a `$ref` hides has to stay beside it.
            let hides = schema.has("$ref") && schema.reading.draft <= Draft::Draft7;
            let is_hidden = |keyword: &str| hides && lookup(keyword).is_some_and(|it| it.holds != Holds::Definitions);
            let (moved, kept): (Map<_, _>, _) = std::mem::take(schema.keywords)
                .into_iter()
                .partition(|(keyword, _)| LOGIC.contains(&keyword.as_str()) || is_hidden(keyword));
            *schema.keywords = kept;
            schema.set("anyOf", vec![moved.into(), null]);
        }
    }
    true
}
