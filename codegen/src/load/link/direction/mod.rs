//! A required member that is `readOnly` is required in responses only. One that is `writeOnly` is required in requests
//! only, and a response has none.
//!
//! Requiring less must refuse nothing more. So what only tests a value, as `not` and `if` do, is read as it is written,
//! and [`overlap`] keeps apart the branches of a `oneOf`.

mod overlap;
mod readings;

use std::collections::HashSet;

use indexmap::IndexMap;
use serde_json::{Map, Value, json};

use self::readings::{Reading, Readings, Spared};
use super::copies::{add_rule, redirect};
use super::parts::{has_flag, inner, is_flagged, is_only_a_reference, lister, parts, required, target};
use crate::config::Direction;
use crate::document::parent;
use crate::load::catalog::Catalog;
use crate::schema::Origin;

/// Rewrites those of the `reached` subschemas that are `described` by OpenAPI. False if none has to change.
pub(super) fn translate(
    catalog: &mut Catalog<'_>,
    reached: &[Origin],
    described: &[Origin],
    direction: Direction,
) -> bool {
    let is_flag = |origin: &Origin| ["readOnly", "writeOnly"].iter().any(|&flag| catalog.value(origin)[flag] == true);
    if described.is_empty() || !reached.iter().any(is_flag) {
        return false;
    }
    let tests = tests(catalog, reached);
    let (mut spared, mut secrets) = (IndexMap::new(), Vec::new());
    for origin in described.iter().filter(|origin| !tests.contains(origin)) {
        spared.extend(spared_by(catalog, origin, direction).map(|names| (origin.clone(), names)));
        if direction == Direction::Response {
            secrets.extend(without_secrets(catalog, origin).map(|rule| (origin, rule)));
        }
    }
    if spared.is_empty() && secrets.is_empty() {
        return false;
    }

    // The copies are made from the schemas as they are written, so nothing changes until all are known.
    let mut readings = Readings::new(catalog, reached, &tests, spared);
    let guards = overlap::guards(catalog, &mut readings, reached, &tests);
    let mut redirections = Vec::new();
    for origin in reached.iter().filter(|origin| tests.contains(origin)) {
        if let Some(target) = target(catalog, origin).filter(|target| readings.varies(target)) {
            redirections.push((origin, readings.of(&target, Reading::AsWritten)));
        }
    }
    let spared = readings.write(catalog);

    for (origin, copy) in redirections {
        redirect(catalog, origin, &copy);
    }
    for (origin, Spared { read_only, write_only }) in spared {
        if let Some(Value::Array(names)) = catalog.edit(&origin.child("required")) {
            names.retain(|name| !read_only.iter().chain(&write_only).any(|spared| name == spared));
        }
    }
    for (origin, rule) in secrets {
        add_rule(catalog, origin, rule);
    }
    overlap::write(catalog, guards);
    true
}

/// The subschemas that a value is tested by and not held to, with all that is written in them.
fn tests(catalog: &Catalog<'_>, reached: &[Origin]) -> HashSet<Origin> {
    let mut left = Vec::new();
    for origin in reached {
        let schema = catalog.value(origin);
        let keywords: &[&str] =
            if schema.get("maxContains").is_some() { &["not", "if", "contains"] } else { &["not", "if"] };
        left.extend(keywords.iter().filter(|&&it| schema.get(it).is_some()).map(|keyword| origin.child(keyword)));
    }
    let mut tests = HashSet::new();
    while let Some(origin) = left.pop() {
        if tests.insert(origin.clone()) {
            left.extend(inner(catalog, &origin));
        }
    }
    tests
}

/// The names in the `required` at `origin` that `direction` does not require, if there are any.
fn spared_by(catalog: &mut Catalog<'_>, origin: &Origin, direction: Direction) -> Option<Spared> {
    let names = required(catalog, [origin]);
    if names.is_empty() {
        return None;
    }
    // The member may be declared by any schema that applies to the same object.
    let mut declaring = parts(catalog, origin);
    let mut outer = origin.clone();
    while let Some(next) = applier(catalog, &outer) {
        declaring.extend(parts(catalog, &next));
        outer = next;
    }
    let mut spared = Spared::default();
    for name in names {
        if direction != Direction::Response && is_flagged(catalog, &declaring, &name, "readOnly") {
            spared.read_only.push(name.clone());
        }
        if direction != Direction::Request && is_flagged(catalog, &declaring, &name, "writeOnly") {
            spared.write_only.push(name);
        }
    }
    if spared.read_only.is_empty() && spared.write_only.is_empty() { None } else { Some(spared) }
}

/// The schema in which `origin` is written as a part, a branch or an outcome.
fn applier(catalog: &Catalog<'_>, origin: &Origin) -> Option<Origin> {
    let above = Origin { file: origin.file, pointer: parent(&origin.pointer).to_owned() };
    let is_outcome = ["then", "else"].iter().any(|keyword| above.child(keyword) == *origin);
    if is_outcome && !above.pointer.ends_with("/properties") && catalog.value(&above).get("if").is_some() {
        return Some(above);
    }
    ["allOf", "anyOf", "oneOf"].iter().find_map(|keyword| lister(catalog, origin, keyword))
}

/// A rule against the `writeOnly` members that the subschema at `origin` declares, if there are any.
fn without_secrets(catalog: &mut Catalog<'_>, origin: &Origin) -> Option<Value> {
    if is_only_a_reference(catalog, origin) {
        return None;
    }
    let names: Vec<String> = catalog.value(origin)["properties"].as_object()?.keys().cloned().collect();
    let secrets =
        names.into_iter().filter(|name| has_flag(catalog, &origin.child("properties").child(name), "writeOnly"));
    let forbidden: Map<String, Value> = secrets.map(|name| (name, json!(false))).collect();
    if forbidden.is_empty() { None } else { Some(json!({ "properties": forbidden })) }
}
