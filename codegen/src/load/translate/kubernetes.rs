//! The `x-kubernetes-*` keywords that decide a verdict.
//!
//! `preserve-unknown-fields` is not among them: the API server prunes unknown members and does not refuse them, and
//! the generated types keep them either way.

use serde_json::{Map, Value, json};

use super::Subschema;
use crate::load::family::Family;
use crate::schema::{FORMATS, LEFT_OUT, UNIQUE_BY, kubernetes_format};

pub(super) fn translate(schema: &mut Subschema<'_>) {
    let is_crd = schema.reading.family == Family::Kubernetes;
    if !is_crd && !schema.reading.lenient {
        return;
    }
    let used = [int_or_string(schema, is_crd), list_type(schema), embedded_resource(schema)];
    for keyword in used.into_iter().flatten().filter(|_| !is_crd) {
        schema.warn(keyword, format_args!("`{keyword}` is read as Kubernetes reads it"));
    }
    if is_crd {
        drop_unchecked(schema);
    }
}

/// Takes out what would refuse a value in JSON Schema, and does not in the API server.
fn drop_unchecked(schema: &mut Subschema<'_>) {
    // It cannot tell an empty list from none.
    for keyword in ["enum", "allOf", "anyOf", "oneOf"] {
        schema.take_if(keyword, |list| *list == json!([]));
    }
    // It counts an object's members once it has filled in their defaults.
    let members = schema.get("properties").as_object().into_iter().flatten();
    let defaults = members.filter(|(_, member)| !member["default"].is_null()).count() as u64;
    schema.take_if("minProperties", |min| min.as_u64().is_some_and(|min| min <= defaults));
    let is_unchecked = |name: &str| {
        (FORMATS.iter().any(|it| it.name == name) || LEFT_OUT.contains(&name)) && kubernetes_format(name).is_none()
    };
    if let Some(format) = schema.take_if("format", |format| format.as_str().is_some_and(is_unchecked)) {
        schema.warn("format", format_args!("the format {format} is not checked, as the API server ignores it"));
    }
}

/// Like the two below, it gives the keyword that it acted on.
fn int_or_string(schema: &mut Subschema<'_>, is_crd: bool) -> Option<&'static str> {
    let keyword = match schema.get("x-kubernetes-int-or-string") {
        Value::Bool(true) => "x-kubernetes-int-or-string",
        _ if !is_crd && schema.get("format") == "int-or-string" => "format",
        _ => return None,
    };
    // The two ways in which a structural schema may say it again.
    let both = json!([{ "type": "integer" }, { "type": "string" }]);
    schema.take_if("anyOf", |branches| *branches == both);
    schema.take_if("allOf", |parts| *parts == json!([{ "anyOf": both }]));
    schema.set("type", json!(["integer", "string"]));
    Some(keyword)
}

fn list_type(schema: &mut Subschema<'_>) -> Option<&'static str> {
    match schema.get("x-kubernetes-list-type").as_str()? {
        "set" => schema.set("uniqueItems", true),
        "map" => {
            // The server fills in defaults before it compares.
            let default = |name: &str| schema.get("items")["properties"][name]["default"].clone();
            let names = schema.get("x-kubernetes-list-map-keys").as_array().into_iter().flatten();
            let keys: Map<_, _> =
                names.filter_map(Value::as_str).map(|name| (name.to_owned(), default(name))).collect();
            if keys.is_empty() {
                let message = "a list of type `map` has no `x-kubernetes-list-map-keys`, so its items may repeat";
                schema.warn("x-kubernetes-list-type", message);
                return None;
            }
            schema.set(UNIQUE_BY, keys);
        }
        _ => return None,
    }
    Some("x-kubernetes-list-type")
}

fn embedded_resource(schema: &mut Subschema<'_>) -> Option<&'static str> {
    if schema.get("x-kubernetes-embedded-resource") != true {
        return None;
    }
    declare_resource(schema.keywords);
    for (name, pattern) in [("apiVersion", "^[^/]*/?[^/]*$"), ("kind", "^[A-Za-z]([-A-Za-z0-9]{0,61}[A-Za-z0-9])?$")] {
        if let Some(Value::Object(member)) = schema.keywords.get_mut("properties").and_then(|it| it.get_mut(name)) {
            member.entry("minLength").or_insert(1.into());
            if *member.entry("pattern").or_insert(pattern.into()) != pattern
                && let Value::Array(parts) = member.entry("allOf").or_insert(json!([]))
            {
                parts.push(json!({ "pattern": pattern }));
            }
        }
    }
    Some("x-kubernetes-embedded-resource")
}

/// Declares what every resource has. `None` if `schema` is malformed.
pub(in crate::load) fn declare_resource(schema: &mut Map<String, Value>) -> Option<()> {
    const REQUIRED: [&str; 2] = ["apiVersion", "kind"];
    schema.entry("type").or_insert("object".into());
    let required = schema.entry("required").or_insert(json!([])).as_array_mut()?;
    *required = super::drafts::without_repeats(REQUIRED.into_iter().map(Value::from).chain(required.drain(..)));
    let properties = schema.entry("properties").or_insert(json!({})).as_object_mut()?;
    for (name, kind) in [("metadata", "object"), ("kind", "string"), ("apiVersion", "string")] {
        if !properties.contains_key(name) {
            properties.shift_insert(0, name.to_owned(), json!({ "type": kind }));
        }
    }
    Some(())
}
