//! The schemas of the bodies in an OpenAPI or Swagger description.

use serde_json::Value;

use super::walk::Walk;
use crate::load::family::Family;
use crate::schema::Origin;

const METHODS: &[&str] = &["get", "put", "post", "delete", "options", "head", "patch", "trace", "query"];

pub(super) fn bodies(walk: &mut Walk<'_, '_>, root: &Origin, components: &Origin) {
    for (section, suffix) in [("requestBodies", "request"), ("parameters", "request"), ("responses", "response")] {
        for (name, origin) in walk.members(components.child(section)) {
            let has_suffix = [suffix, "body"].iter().any(|suffix| name.to_lowercase().ends_with(suffix));
            let name = if has_suffix { name } else { format!("{name} {suffix}") };
            if section == "parameters" { parameter(walk, origin, &name) } else { body(walk, origin, &name) }
        }
    }
    for items in [root.child("paths"), root.child("webhooks"), components.child("pathItems")] {
        path_items(walk, items);
    }
    for (_, callback) in walk.members(components.child("callbacks")) {
        path_items(walk, callback);
    }
}

/// The operations of the path item at `item` by their methods, and the parameters that they share.
pub(super) fn operations_of(walk: &mut Walk<'_, '_>, item: Origin) -> (Vec<(String, Origin)>, Option<Origin>) {
    let members = walk.members(item);
    let mut operations =
        Vec::from_iter(members.clone().into_iter().filter(|(method, _)| METHODS.contains(&method.as_str())));
    if let Some(others) = members.get("additionalOperations") {
        operations.extend(walk.members(others.clone()));
    }
    (operations, members.get("parameters").cloned())
}

fn path_items(walk: &mut Walk<'_, '_>, origin: Origin) {
    for (path, item) in walk.members(origin).into_iter().filter(|(path, _)| !path.starts_with("x-")) {
        let (operations, shared) = operations_of(walk, item);
        for (method, origin) in operations {
            let Some(origin) = walk.unseen(origin) else { continue };
            let id = walk.catalog.value(&origin)["operationId"].as_str();
            let name = id.map_or_else(|| format!("{} {path}", method.to_lowercase()), str::to_owned);
            operation(walk, &origin, shared.as_ref(), &name);
        }
    }
}

/// `shared` are the parameters of its path.
fn operation(walk: &mut Walk<'_, '_>, operation: &Origin, shared: Option<&Origin>, name: &str) {
    let request = format!("{name} request");
    body(walk, operation.child("requestBody"), &request);
    for parameters in [operation.child("parameters")].iter().chain(shared) {
        walk.items(parameters).into_iter().for_each(|origin| parameter(walk, origin, &request));
    }
    let responses = walk.members(operation.child("responses"));
    let usual = responses.keys().filter(|status| status.starts_with('2')).min().cloned();
    for (status, response) in responses.into_iter().filter(|(status, _)| !status.starts_with("x-")) {
        let status = if Some(&status) == usual.as_ref() { "" } else { &status };
        body(walk, response, &format!("{name} {status} response"));
    }
    for (_, callback) in walk.members(operation.child("callbacks")) {
        path_items(walk, callback);
    }
}

/// In Swagger a request's body is a parameter.
fn parameter(walk: &mut Walk<'_, '_>, origin: Origin, name: &str) {
    if walk.catalog.family(origin.file) == Family::Swagger {
        let origin = walk.resolved(origin);
        if walk.catalog.value(&origin)["in"] == "body" {
            body(walk, origin, name);
        }
    }
}

/// A request's body or a response. Its schema for JSON has the plain `name`.
fn body(walk: &mut Walk<'_, '_>, origin: Origin, name: &str) {
    let Some(origin) = walk.unseen(origin) else { return };
    let mut media = Vec::from_iter(walk.members(origin.child("content")));
    media.push((String::new(), origin));
    media.sort_by_key(|(media_type, _)| (media_type != "application/json", !media_type.contains("json")));
    for (keyword, suffix) in [("schema", ""), ("itemSchema", "item")] {
        let mut taken: Vec<Value> = Vec::new();
        for (media_type, holder) in &media {
            let origin = walk.resolved(holder.clone()).child(keyword);
            let schema = walk.catalog.value(&origin).clone();
            if schema.is_null() || taken.contains(&schema) {
                continue;
            }
            let subtype = media_type.split(';').next().and_then(|it| it.rsplit(['/', '+']).next()).unwrap_or_default();
            walk.inline(origin, &format!("{name} {} {suffix}", if taken.is_empty() { "" } else { subtype }));
            taken.push(schema);
        }
    }
}
