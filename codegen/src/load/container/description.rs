//! The schemas of an OpenAPI or Swagger description: its components, and the bodies of its operations.

use std::collections::HashSet;

use indexmap::{IndexMap, IndexSet};
use serde_json::Value;

use super::{Entry, Role};
use crate::load::catalog::Catalog;
use crate::load::family::Family;
use crate::load::keywords::is_structural;
use crate::load::root_of;
use crate::schema::{FileId, Origin};

const METHODS: &[&str] = &["get", "put", "post", "delete", "options", "head", "patch", "trace"];

struct Walk<'w, 'c> {
    catalog: &'w mut Catalog<'c>,
    entries: Vec<Entry>,
    /// The operations, bodies and responses so far. One that is shared is named where it is first met.
    seen: HashSet<Origin>,
}

pub(super) fn schemas(catalog: &mut Catalog<'_>, file: FileId, family: Family, pointer: Option<&str>) -> Vec<Entry> {
    let (root, mut walk) = (root_of(file), Walk { catalog, entries: Vec::new(), seen: HashSet::new() });
    let (components, schemas) = match family {
        Family::Swagger => (root.clone(), root.child("definitions")),
        _ => {
            let components = walk.resolved(root.child("components"));
            (components.clone(), components.child("schemas"))
        }
    };
    let members = walk.members(schemas.clone());
    let mut named: HashSet<Origin> = members.values().cloned().collect();
    for (name, origin) in members {
        let target = walk.in_another_part(&origin).filter(|target| named.insert(target.clone()));
        if target.is_some() {
            // The name is the target's, so the reference gets no type.
            walk.catalog.index_referenced(&origin);
            walk.catalog.resources.subschemas.insert(origin.clone(), false);
        }
        walk.add(target.unwrap_or(origin), Some(name), Role::Component);
    }
    if pointer.is_some_and(|pointer| pointer.starts_with(&schemas.pointer)) {
        return walk.entries;
    }
    // The components' other schemas are found by reference, and have to be told from their parts before that.
    walk.entries.iter().for_each(|entry| walk.catalog.index_referenced(&entry.origin));
    for (section, suffix) in [("requestBodies", "request"), ("parameters", "request"), ("responses", "response")] {
        for (name, origin) in walk.members(components.child(section)) {
            let has_suffix = [suffix, "body"].iter().any(|suffix| name.to_lowercase().ends_with(suffix));
            let name = if has_suffix { name } else { format!("{name} {suffix}") };
            if section == "parameters" { walk.parameter(origin, &name) } else { walk.body(origin, &name) }
        }
    }
    for items in [root.child("paths"), root.child("webhooks"), components.child("pathItems")] {
        walk.path_items(items);
    }
    for (_, callback) in walk.members(components.child("callbacks")) {
        walk.path_items(callback);
    }
    walk.entries
}

impl Walk<'_, '_> {
    fn add(&mut self, origin: Origin, name: Option<String>, role: Role) {
        if matches!(self.catalog.value(&origin), Value::Object(_) | Value::Bool(_)) {
            self.entries.push(Entry { origin, name, role });
        } else {
            self.catalog.report(&origin, "this is not a schema", "write an object, which may be empty");
        }
    }

    /// The schema that `origin` only refers to, if that is in another file of the same description.
    fn in_another_part(&mut self, origin: &Origin) -> Option<Origin> {
        let reference = plain_reference(self.catalog.value(origin)).filter(|it| !it.starts_with('#'))?.to_owned();
        let target = self.catalog.follow(origin, "$ref", &reference)?.origin;
        let [here, there] = [origin.file, target.file].map(|file| self.catalog.files[file.0].home);
        (here == there && target.file != there).then_some(target)
    }

    /// `origin`, and each place that its references lead to, which need not be a schema.
    fn chain(&mut self, origin: Origin) -> IndexSet<Origin> {
        let (mut chain, mut last) = (IndexSet::from([origin.clone()]), origin);
        while let Some(reference) = self.catalog.value(&last)["$ref"].as_str().map(str::to_owned) {
            let Some(target) = self.catalog.locate(&last, "$ref", &reference) else { break };
            if !chain.insert(target.origin.clone()) {
                self.catalog.report(&last.child("$ref"), "this reference leads back to itself", "correct it");
                break;
            }
            last = target.origin;
        }
        chain
    }

    /// Where the references at `origin` end.
    fn resolved(&mut self, origin: Origin) -> Origin {
        self.chain(origin.clone()).pop().unwrap_or(origin)
    }

    /// The members of the object at `origin`, if there is one: those that it refers to, and those beside its `$ref`.
    fn members(&mut self, origin: Origin) -> IndexMap<String, Origin> {
        let mut found = IndexMap::new();
        for origin in self.chain(origin).into_iter().rev() {
            match self.catalog.value(&origin) {
                Value::Object(members) => {
                    let keys = members.keys().filter(|&key| key != "$ref");
                    found.extend(keys.map(|key| (key.clone(), origin.child(key))));
                }
                Value::Null => {}
                _ => self.catalog.report(&origin, "not a valid description: this has to be an object", "correct it"),
            }
        }
        found
    }

    fn unseen(&mut self, origin: Origin) -> Option<Origin> {
        let origin = self.resolved(origin);
        (!self.catalog.value(&origin).is_null() && self.seen.insert(origin.clone())).then_some(origin)
    }

    fn path_items(&mut self, origin: Origin) {
        for (path, item) in self.members(origin).into_iter().filter(|(path, _)| !path.starts_with("x-")) {
            let members = self.members(item);
            for (method, operation) in members.iter().filter(|(method, _)| METHODS.contains(&method.as_str())) {
                let Some(operation) = self.unseen(operation.clone()) else { continue };
                let id = self.catalog.value(&operation)["operationId"].as_str();
                let name = id.map_or_else(|| format!("{method} {path}"), str::to_owned);
                self.operation(&operation, members.get("parameters"), &name);
            }
        }
    }

    /// `shared` are the parameters of its path.
    fn operation(&mut self, operation: &Origin, shared: Option<&Origin>, name: &str) {
        let request = format!("{name} request");
        self.body(operation.child("requestBody"), &request);
        for parameters in [operation.child("parameters")].iter().chain(shared) {
            let count = self.catalog.value(parameters).as_array().map_or(0, Vec::len);
            (0..count).for_each(|index| self.parameter(parameters.child(index), &request));
        }
        let responses = self.members(operation.child("responses"));
        let usual = responses.keys().filter(|status| status.starts_with('2')).min().cloned();
        for (status, response) in responses.into_iter().filter(|(status, _)| !status.starts_with("x-")) {
            let status = if Some(&status) == usual.as_ref() { "" } else { &status };
            self.body(response, &format!("{name} {status} response"));
        }
        for (_, callback) in self.members(operation.child("callbacks")) {
            self.path_items(callback);
        }
    }

    /// In Swagger a request's body is a parameter.
    fn parameter(&mut self, origin: Origin, name: &str) {
        if self.catalog.family(origin.file) == Family::Swagger {
            let origin = self.resolved(origin);
            if self.catalog.value(&origin)["in"] == "body" {
                self.body(origin, name);
            }
        }
    }

    /// A request's body or a response. Its schema for JSON has the plain `name`.
    fn body(&mut self, origin: Origin, name: &str) {
        let Some(origin) = self.unseen(origin) else { return };
        let mut media = Vec::from_iter(self.members(origin.child("content")));
        media.push((String::new(), origin));
        media.sort_by_key(|(media_type, _)| (media_type != "application/json", !media_type.contains("json")));
        let mut taken: Vec<Value> = Vec::new();
        for (media_type, holder) in media {
            let origin = holder.child("schema");
            let schema = self.catalog.value(&origin).clone();
            if schema.is_null() || taken.contains(&schema) {
                continue;
            }
            let subtype = media_type.split(';').next().and_then(|it| it.rsplit(['/', '+']).next()).unwrap_or_default();
            let subtype = if taken.is_empty() { "" } else { subtype };
            // A dot would make a module.
            let name = format!("{name} {subtype}").replace('.', " ").split_whitespace().collect::<Vec<_>>().join(" ");
            match plain_reference(&schema) {
                Some(reference) => {
                    let target = self.catalog.follow(&origin, "$ref", reference);
                    self.entries.extend(target.map(|it| Entry { origin: it.origin, name: None, role: Role::Body }));
                }
                None => self.add(origin, Some(name), Role::Body),
            }
            taken.push(schema);
        }
    }
}

/// The `$ref` of a schema that asserts nothing else.
fn plain_reference(schema: &Value) -> Option<&str> {
    let is_plain = schema.as_object()?.keys().all(|key| key == "$ref" || !is_structural(key));
    schema["$ref"].as_str().filter(|_| is_plain)
}
