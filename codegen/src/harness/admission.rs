//! What the API server does to a custom resource before it validates it.

use serde_json::{Map, Value};

use crate::document::child;

/// The members that every resource has, and that its schema does not prune.
const RESOURCE_MEMBERS: [&str; 3] = ["apiVersion", "kind", "metadata"];

/// Prunes `value` and fills in its defaults. Gives the pointers of the unknown members, which are gone.
pub(super) fn admit(value: &mut Value, schema: &Value, is_resource: bool) -> Vec<String> {
    let mut pruned = Vec::new();
    prune(value, schema, Within { is_resource, is_preserved: false }, "", &mut pruned);
    fill(value, schema);
    pruned
}

/// What holds for a value beyond what its own schema says.
#[derive(Clone, Copy, Default)]
struct Within {
    is_resource: bool,
    /// The items of a list keep their unknown members if the list says so.
    is_preserved: bool,
}

fn prune(value: &mut Value, schema: &Value, within: Within, pointer: &str, pruned: &mut Vec<String>) {
    let is_preserved = within.is_preserved || schema["x-kubernetes-preserve-unknown-fields"] == true;
    let is_resource = within.is_resource || schema["x-kubernetes-embedded-resource"] == true;
    match value {
        Value::Object(members) => members.retain(|name, member| {
            if is_resource && RESOURCE_MEMBERS.contains(&name.as_str()) {
                return !member.is_null();
            }
            match schema_of(name, schema) {
                Some(inner) => prune(member, inner, Within::default(), &child(pointer, name), pruned),
                None if is_preserved => {}
                None => {
                    pruned.push(child(pointer, name));
                    return false;
                }
            }
            true
        }),
        Value::Array(items) => {
            let within = Within { is_resource: false, is_preserved };
            for (index, item) in items.iter_mut().enumerate() {
                prune(item, &schema["items"], within, &child(pointer, index), pruned);
            }
        }
        _ => {}
    }
}

/// A null that is not `nullable` counts as absent, except in a list with no default for it.
fn fill(value: &mut Value, schema: &Value) {
    if is_stray_null(value, schema) {
        *value = schema["default"].clone();
    }
    match value {
        Value::Object(members) => fill_members(members, schema),
        Value::Array(items) => items.iter_mut().for_each(|item| fill(item, &schema["items"])),
        _ => {}
    }
}

fn fill_members(members: &mut Map<String, Value>, schema: &Value) {
    for (name, inner) in schema["properties"].as_object().into_iter().flatten() {
        if !inner["default"].is_null() && !members.contains_key(name) {
            members.insert(name.clone(), inner["default"].clone());
        }
    }
    members.retain(|name, member| {
        let Some(inner) = schema_of(name, schema) else { return true };
        fill(member, inner);
        !is_stray_null(member, inner)
    });
}

fn is_stray_null(value: &Value, schema: &Value) -> bool {
    value.is_null() && schema.is_object() && schema["nullable"] != true
}

/// What `allOf` and the like declare does not count.
fn schema_of<'s>(name: &str, object: &'s Value) -> Option<&'s Value> {
    object["properties"].get(name).or_else(|| object.get("additionalProperties"))
}
