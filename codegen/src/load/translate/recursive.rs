//! Draft 2019-09's `$recursiveAnchor` and `$recursiveRef` in another draft.

use serde_json::Value;

use super::Subschema;
use crate::config::Draft;
use crate::load::family::Family;
use crate::load::files::fragment;
use crate::load::keywords::subschemas;

pub(super) fn repair(schema: &mut Subschema<'_>) {
    let (draft, family) = (schema.reading.draft, schema.reading.family);
    if draft == Draft::Draft2019_09 {
        return;
    }
    let is_resource = schema.origin.pointer.is_empty() || schema.has("$id");
    if let Some(flag) = schema.take_if("$recursiveAnchor", Value::is_boolean) {
        schema.warn("$recursiveAnchor", "draft 2019-09's `$recursiveAnchor` marks where a `$recursiveRef` leads");
        if flag == true {
            // In a description `#` is the whole file, and the author means this schema.
            let reference = if is_resource { "#".to_owned() } else { fragment(&schema.origin.pointer) };
            let mut whole = Value::Object(std::mem::take(schema.keywords));
            resolve(&mut whole, &reference, draft);
            *schema.keywords = whole.as_object_mut().map(std::mem::take).unwrap_or_default();
        }
    }
    if family == Family::JsonSchema && schema.get("$recursiveRef") == "#" && !schema.has("$ref") {
        schema.take("$recursiveRef");
        schema.set("$ref", "#");
        schema.warn("$recursiveRef", "draft 2019-09's `$recursiveRef` is read as `$ref`");
    }
}

/// Makes a `$ref` to `reference` of each `$recursiveRef` under `schema` that has no anchor nearer to it.
fn resolve(schema: &mut Value, reference: &str, draft: Draft) {
    let paths: Vec<String> = subschemas(schema, draft).into_iter().map(|(path, ..)| path).collect();
    for path in paths {
        let Some(inner) = schema.pointer_mut(&path) else { continue };
        if inner["$recursiveAnchor"] == true || inner.get("$id").is_some() {
            continue;
        }
        if inner["$recursiveRef"] == "#" && inner.get("$ref").is_none() {
            inner.as_object_mut().and_then(|keywords| keywords.shift_remove("$recursiveRef"));
            inner["$ref"] = reference.into();
        }
        resolve(inner, reference, draft);
    }
}
