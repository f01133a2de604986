//! Subschemas that are written here: references, added rules, and copies of a schema for when it has to mean two things.

use serde_json::{Map, Value, json};

use super::parts::{inner, is_only_a_reference, target};
use crate::load::catalog::Catalog;
use crate::load::keywords::{Holds, lookup};
use crate::schema::Origin;

/// A subschema for the place `from` that refers to `to`, which gets no name by that.
pub(super) fn reference(catalog: &mut Catalog<'_>, from: &Origin, to: &Origin) -> Value {
    catalog.resources.subschemas.entry(to.clone()).or_insert(false);
    json!({ "$ref": catalog.reference(from, to) })
}

/// Points the `$ref` at `origin` at `to`.
pub(super) fn redirect(catalog: &mut Catalog<'_>, origin: &Origin, to: &Origin) {
    let reference = reference(catalog, origin, to)["$ref"].take();
    if let Some(written) = catalog.edit(&origin.child("$ref")) {
        *written = reference;
    }
}

/// Adds `rule` to the `allOf` of the subschema at `origin`.
pub(super) fn add_rule(catalog: &mut Catalog<'_>, origin: &Origin, rule: Value) {
    let is_closed_to_rules = is_only_a_reference(catalog, origin);
    let Some(schema) = catalog.edit(origin) else { return };
    if is_closed_to_rules || schema.is_boolean() {
        *schema = json!({ "allOf": [schema.take()] });
    }
    if let Some(Value::Array(all)) = schema.as_object_mut().map(|it| it.entry("allOf").or_insert_with(|| json!([]))) {
        all.push(rule);
    }
}

/// Where the subschema at `origin` keeps what was written for it under `label`.
pub(super) fn place(origin: &Origin, label: &str) -> Origin {
    origin.child("$defs").child(format_args!("exactify-{label}"))
}

/// Puts `schema` at the [`place`] for `label`.
pub(super) fn keep(catalog: &mut Catalog<'_>, origin: &Origin, label: &str, schema: Value) {
    let Some(Value::Object(keywords)) = catalog.edit(origin) else { return };
    if let Value::Object(definitions) = keywords.entry("$defs").or_insert_with(|| json!({})) {
        definitions.insert(format!("exactify-{label}"), schema);
    }
}

/// The keywords of the subschema at `origin` that judge a value. Each subschema in them, and the target of its `$ref`,
/// is a reference to where `lead` says, so a copy takes no more room than one level.
pub(super) fn shallow_copy(catalog: &mut Catalog<'_>, origin: &Origin, lead: impl Fn(Origin) -> Origin) -> Value {
    let judges = |keyword: &str| match lookup(keyword) {
        Some(entry) => entry.holds != Holds::Definitions && !keyword.ends_with("nchor"),
        None => keyword == "format",
    };
    let mut keywords = Map::new();
    if !is_only_a_reference(catalog, origin) {
        let written = catalog.value(origin).as_object().into_iter().flatten();
        keywords
            .extend(written.filter(|(keyword, _)| judges(keyword)).map(|(key, value)| (key.clone(), value.clone())));
    }
    let mut copy = Value::Object(keywords);
    if let Some(target) = target(catalog, origin) {
        copy["$ref"] = reference(catalog, origin, &lead(target))["$ref"].take();
    }
    for subschema in inner(catalog, origin) {
        if let Some(written @ Value::Object(_)) = copy.pointer_mut(&subschema.pointer[origin.pointer.len()..]) {
            *written = reference(catalog, origin, &lead(subschema));
        }
    }
    copy
}
