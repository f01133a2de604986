//! The members of a multipart body that are files. JSON Schema has them as strings, which no Rust string could hold.

use std::collections::HashSet;

use serde_json::Value;

use super::Describer;
use super::media_type::is_json;
use crate::schema::Origin;

pub(super) fn is_binary(schema: &Value) -> bool {
    let media_type = schema["contentMediaType"].as_str().filter(|_| schema.get("contentEncoding").is_none());
    schema["format"] == "binary"
        || schema["type"] == "file"
        || media_type.is_some_and(|it| !is_json(it) && it != "text/plain")
}

/// Notes the files among the members of the object that the schema at `origin` is for.
pub(super) fn mark_files(describer: &mut Describer<'_, '_, '_>, origin: &Origin) {
    describer.walk.catalog.index_referenced(origin);
    // Each with whether it is of a member, and not of the object.
    let (mut left, mut seen) = (vec![(origin.clone(), false)], HashSet::new());
    while let Some((origin, is_member)) = left.pop() {
        let schema = describer.walk.resolved(origin.clone());
        if is_member && is_binary(describer.value(&schema)) {
            describer.binaries.insert(origin);
            continue;
        } else if !seen.insert((schema.clone(), is_member)) {
            continue;
        }
        let parts = ["allOf", "anyOf", "oneOf"].map(|keyword| describer.walk.items(&schema.child(keyword))).concat();
        left.extend(parts.into_iter().map(|part| (part, is_member)));
        let inner = match is_member {
            true => vec![schema.child("items")],
            false => describer
                .walk
                .members(schema.child("properties"))
                .into_values()
                .chain([schema.child("additionalProperties")])
                .collect(),
        };
        left.extend(inner.into_iter().filter(|it| describer.value(it).is_object()).map(|it| (it, true)));
    }
}
